/* Gives edges blocks of their own for copies, and later removes the blocks that stayed empty. */
#include "compiler/mach/internal.h"

#define UNPLACED UINT32_MAX

static struct mach_block *split_edge(struct mach_program *program, struct mach_block *from,
                                     struct mach_block *to)
{
    struct mach_block *middle = mach_block_create(program);
    middle->index = UNPLACED;
    *ARRAY_ADD(program->arena, &middle->predecessors[MACH_LINEAR]) = from;
    *ARRAY_ADD(program->arena, &middle->successors[MACH_LINEAR]) = to;

    struct mach_block **successor = from->successors[MACH_LINEAR].at;
    while (*successor != to)
        successor++;
    *successor = middle;
    return middle;
}

static void prepare_edges_into(struct mach_program *program, struct mach_block *block)
{
    struct mach_edges *linear = &block->predecessors[MACH_LINEAR];
    bool needs_copies = linear->count > 1 || mach_phi_count(block);

    for (uint32_t i = 0; needs_copies && i < linear->count; i++) {
        if (linear->at[i]->successors[MACH_LINEAR].count > 1)
            linear->at[i] = split_edge(program, linear->at[i], block);
    }

    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
        for (uint32_t i = 0; i < block->predecessors[graph].count; i++)
            block->predecessors[graph].at[i]->phi_source[graph] = i;
    }
}

static void find_loops(struct mach_program *program)
{
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        const struct mach_edges *successors = &program->blocks.at[b]->successors[MACH_LINEAR];

        for (uint32_t i = 0; i < successors->count; i++) {
            if (successors->at[i]->index <= b)
                successors->at[i]->loop_end = b + 1;
        }
    }
}

void mach_split_edges(struct mach_program *program)
{
    struct mach_block **blocks = program->blocks.at;
    uint32_t block_count = program->blocks.count;
    for (uint32_t b = 0; b < block_count; b++)
        prepare_edges_into(program, blocks[b]);

    /* Right after its predecessor, a new block is in order whichever way its edge goes. */
    memset(&program->blocks, 0, sizeof(program->blocks));
    for (uint32_t b = 0; b < block_count; b++) {
        const struct mach_edges *successors = &blocks[b]->successors[MACH_LINEAR];
        mach_block_place(program, blocks[b], blocks[b]->loop_depth);

        for (uint32_t i = 0; i < successors->count; i++) {
            if (successors->at[i]->index == UNPLACED)
                mach_block_place(program, successors->at[i], blocks[b]->loop_depth);
        }
    }

    find_loops(program);
}

/* Sets, for each block, the first block with code that control comes to from its start. */
static void lead_past_empty_blocks(struct mach_program *program, struct mach_block **targets)
{
    for (uint32_t b = program->blocks.count; b-- > 0;) {
        struct mach_block *block = program->blocks.at[b];
        struct mach_edges *successors = &block->successors[MACH_LINEAR];

        for (uint32_t i = 0; i < successors->count; i++) {
            if (successors->at[i]->index > b)
                successors->at[i] = targets[successors->at[i]->index];
        }
        if (successors->count == 2 && successors->at[0] == successors->at[1]) {
            block->instrs.count--;
            successors->count = 1;
        }

        targets[b] = !block->instrs.count && successors->count ? successors->at[0] : block;
    }
}

void mach_remove_empty_blocks(struct mach_program *program)
{
    uint32_t block_count = program->blocks.count;
    struct mach_block **targets = ARENA_RAW(program->arena, struct mach_block *, block_count);
    lead_past_empty_blocks(program, targets);

    bool *is_reached = ARENA_NEW(program->arena, bool, block_count);
    ARRAY(struct mach_block *) pending = {0};
    is_reached[0] = true;
    *ARRAY_ADD(program->arena, &pending) = program->blocks.at[0];

    while (pending.count) {
        struct mach_edges *successors = &pending.at[--pending.count]->successors[MACH_LINEAR];

        for (uint32_t i = 0; i < successors->count; i++) {
            /* A loop's first block may be empty too. */
            struct mach_block *to = successors->at[i] = targets[successors->at[i]->index];
            if (!is_reached[to->index])
                *ARRAY_ADD(program->arena, &pending) = to;
            is_reached[to->index] = true;
        }
    }

    program->blocks.count = 0;
    for (uint32_t b = 0; b < block_count; b++) {
        struct mach_block *block = program->blocks.at[b];
        if (is_reached[b])
            mach_block_place(program, block, block->loop_depth);
    }
}
