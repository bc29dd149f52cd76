/* Branches: which ones become guards, and the jumps that the others need. */
#include "compiler/mach/passes.h"
#include "compiler/nv/passes.h"

static void negate_guard(struct mach_instr *instr)
{
    nv_fields(instr)->neg ^= 1U << NV_SLOT_GUARD;
}

static bool only_exits(const struct mach_block *block)
{
    return block->instrs.count == 1 && block->instrs.at[0]->op == NV_EXIT &&
           !block->instrs.at[0]->source_count;
}

/* Exits in place instead of going to a block that does. */
static void exit_in_place(struct nv_program *program, struct mach_block *block)
{
    struct mach_edges *successors = &block->successors[MACH_LINEAR];

    if (successors->count == 2 && nv_is_plain_branch(ARRAY_LAST(&block->instrs)) &&
        (only_exits(successors->at[0]) || only_exits(successors->at[1]))) {
        struct mach_instr *branch = ARRAY_LAST(&block->instrs);
        branch->op = NV_EXIT;
        branch->flags = MACH_IS_FIXED;

        if (only_exits(successors->at[1]))
            negate_guard(branch);
        else
            successors->at[0] = successors->at[1];
        successors->count = 1;
    }

    if (successors->count == 1 && only_exits(successors->at[0])) {
        nv_build(&(struct nv_builder){program, &block->instrs},
                 &(struct nv_template){.op = NV_EXIT});
        successors->count = 0;
    }
}

void nv_simplify_branches(struct nv_program *program)
{
    mach_remove_empty_blocks(&program->mach);
    for (uint32_t b = 0; b < program->mach.blocks.count; b++)
        exit_in_place(program, program->mach.blocks.at[b]);
    mach_remove_empty_blocks(&program->mach);
}

/* ---- Layout ---- */

static void add_jumps(struct nv_builder *b, const struct mach_block *block)
{
    const struct mach_edges *successors = &block->successors[MACH_LINEAR];
    if (!successors->count)
        return;

    const struct mach_block *otherwise = ARRAY_LAST(successors);
    if (successors->count == 2) {
        struct mach_instr *branch = ARRAY_LAST(&block->instrs);
        nv_fields(branch)->target = successors->at[0];

        if (successors->at[0]->index == block->index + 1 && nv_is_plain_branch(branch)) {
            negate_guard(branch);
            nv_fields(branch)->target = otherwise;
            return;
        }
    }

    if (otherwise->index != block->index + 1)
        nv_build(b, &(struct nv_template){.op = NV_BRA, .target = otherwise});
}

/* The index of the instruction that a branch or a BSSY names. `starts` has each block's first. */
static uint32_t find_target(const struct nv_program *program, const struct mach_list *instrs,
                            uint32_t index, const uint32_t *starts)
{
    const struct mach_instr *instr = instrs->at[index];
    const struct mach_block *target = nv_fields(instr)->target;
    if (instr->op != NV_BSSY)
        return starts[target->index];

    /* If no thread gets to the BSYNC it is gone, and any address will do. */
    if (target->index >= program->mach.blocks.count ||
        program->mach.blocks.at[target->index] != target)
        return index + 1;

    uint32_t sync = starts[target->index];
    while (instrs->at[sync]->op != NV_BSYNC ||
           mach_sources(instrs->at[sync])->reg != mach_defs(instr)->reg)
        sync++;
    return sync + 1;
}

struct mach_list nv_lay_out(struct nv_program *program)
{
    struct mach_program *mach = &program->mach;
    uint32_t *starts = ARENA_RAW(mach->arena, uint32_t, mach->blocks.count);
    struct mach_list instrs = {0};
    struct nv_builder b = {program, &instrs};

    for (uint32_t index = 0; index < mach->blocks.count; index++) {
        const struct mach_block *block = mach->blocks.at[index];
        starts[index] = instrs.count;
        for (uint32_t i = 0; i < block->instrs.count; i++)
            mach_append(mach, &instrs, block->instrs.at[i]);
        add_jumps(&b, block);
    }

    for (uint32_t i = 0; i < instrs.count; i++) {
        if (nv_op_has(instrs.at[i]->op, NV_OP_TARGET))
            nv_fields(instrs.at[i])->offset =
                (int32_t)(find_target(program, &instrs, i, starts) - (i + 1)) * NV_INSTR_SIZE_B;
    }
    return instrs;
}
