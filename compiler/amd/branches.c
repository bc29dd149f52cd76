/* Removes the branches and blocks that turn out to be needless once the copies are known. */
#include "compiler/amd/passes.h"

/* In arithmetic instructions. With no lane active an access still takes its turn in the queue, and
 * a scalar load is really carried out. */
#define MAX_SKIPPED_COST 12
#define ACCESS_COST 4

static uint32_t cost_of(const struct mach_instr *instr)
{
    if (instr->op >= AMD_FIRST_PSEUDO_OP || (instr->flags & MACH_IS_FIXED) ||
        instr->latency == MACH_LATENCY_CONSTANT)
        return MAX_SKIPPED_COST + 1;
    return instr->latency == MACH_LATENCY_ARITHMETIC ? 1 : ACCESS_COST;
}

static bool skips_little(const struct mach_block *block)
{
    const struct mach_block *join = block->successors[MACH_LINEAR].at[0];
    if (join->predecessors[MACH_LINEAR].count == 1 && join->successors[MACH_LINEAR].count == 1)
        join = join->successors[MACH_LINEAR].at[0];

    uint32_t cost = 0;
    const struct mach_block *next = block->successors[MACH_LINEAR].at[1];
    for (; next != join; next = next->successors[MACH_LINEAR].at[0]) {
        if (next->index <= block->index || next->successors[MACH_LINEAR].count != 1)
            return false;

        for (uint32_t i = 0; i < next->instrs.count; i++) {
            cost += cost_of(next->instrs.at[i]);
            if (cost > MAX_SKIPPED_COST)
                return false;
        }
        block = next;
    }
    return true;
}

void amd_drop_short_skips(struct amd_program *program)
{
    /* Backwards, so that inner branches go first. */
    for (uint32_t b = program->mach.blocks.count; b-- > 0;) {
        struct mach_block *block = program->mach.blocks.at[b];
        struct mach_edges *successors = &block->successors[MACH_LINEAR];
        if (successors->count != 2)
            continue;

        const struct mach_instr *branch = ARRAY_LAST(&block->instrs);
        if (branch->op == AMD_S_CBRANCH_EXECZ && amd_fields(branch)->is_optional &&
            skips_little(block)) {
            block->instrs.count--;
            successors->at[0] = successors->at[1];
            successors->count = 1;
        }
    }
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

void amd_remove_empty_blocks(struct amd_program *program)
{
    struct mach_program *mach = &program->mach;
    uint32_t block_count = mach->blocks.count;
    struct mach_block **targets = ARENA_RAW(mach->arena, struct mach_block *, block_count);
    lead_past_empty_blocks(mach, targets);

    bool *is_reached = ARENA_NEW(mach->arena, bool, block_count);
    ARRAY(struct mach_block *) pending = {0};
    is_reached[0] = true;
    *ARRAY_ADD(mach->arena, &pending) = mach->blocks.at[0];

    while (pending.count) {
        struct mach_edges *successors = &pending.at[--pending.count]->successors[MACH_LINEAR];

        for (uint32_t i = 0; i < successors->count; i++) {
            /* A loop's first block may be empty too. */
            struct mach_block *to = successors->at[i] = targets[successors->at[i]->index];
            if (!is_reached[to->index])
                *ARRAY_ADD(mach->arena, &pending) = to;
            is_reached[to->index] = true;
        }
    }

    mach->blocks.count = 0;
    for (uint32_t b = 0; b < block_count; b++) {
        struct mach_block *block = mach->blocks.at[b];
        if (is_reached[b])
            mach_block_place(mach, block, block->loop_depth);
    }
}
