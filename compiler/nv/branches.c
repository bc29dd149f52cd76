/* Branches: which ones become guards, and the jumps that the others need. */
#include "compiler/mach/passes.h"
#include "compiler/nv/passes.h"

/* A guarded instruction takes its turn even if no thread runs it. */
#define MAX_GUARDED 8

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

    if (successors->count == 2 &&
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

static bool can_guard(const struct mach_instr *instr, struct mach_operand predicate)
{
    const struct nv_fields *fields = nv_fields(instr);
    if (nv_op_has(instr->op, NV_OP_CONTROL | NV_OP_FENCE | NV_OP_CROSS_LANE) || fields->uniform ||
        (fields->source_slots >> NV_SLOT_GUARD & 1))
        return false;

    for (uint32_t d = 0; d < instr->def_count; d++) {
        if (mach_overlap(mach_defs(instr)[d], predicate))
            return false;
    }
    return true;
}

/* The block after one side of a branch, if guards can do for that side; else the side itself. */
static struct mach_block *skip_guardable(struct mach_block *side, struct mach_operand predicate,
                                         const uint32_t *entry_counts)
{
    if (entry_counts[side->index] != 1 || side->successors[MACH_LINEAR].count != 1 ||
        side->instrs.count > MAX_GUARDED)
        return side;

    for (uint32_t i = 0; i < side->instrs.count; i++) {
        if (!can_guard(side->instrs.at[i], predicate))
            return side;
    }
    return side->successors[MACH_LINEAR].at[0];
}

static void remove_instr(struct mach_list *instrs, uint32_t index)
{
    instrs->count--;
    memmove(&instrs->at[index], &instrs->at[index + 1],
            (instrs->count - index) * sizeof(*instrs->at));
}

static uint32_t find_sync(const struct mach_list *instrs, uint32_t from,
                          const struct mach_instr *start)
{
    while (instrs->at[from]->op != NV_BSYNC ||
           mach_sources(instrs->at[from])->reg != mach_defs(start)->reg)
        from++;
    return from;
}

/* Threads that no longer part on the only way to `join` need not be gathered there. */
static void drop_reconvergence(struct mach_block *block, struct mach_block *join)
{
    uint32_t end = block->instrs.count;
    while (end && !nv_op_has(block->instrs.at[end - 1]->op, NV_OP_CONTROL))
        end--;
    if (!end || block->instrs.at[end - 1]->op != NV_BSSY ||
        nv_fields(block->instrs.at[end - 1])->target != join)
        return;

    remove_instr(&join->instrs, find_sync(&join->instrs, 0, block->instrs.at[end - 1]));
    remove_instr(&block->instrs, end - 1);
}

/* Replaces a branch around one or two short sides with guards on their instructions. */
static void guard_sides(struct nv_program *program, struct mach_block *block,
                        uint32_t *entry_counts)
{
    struct mach_edges *sides = &block->successors[MACH_LINEAR];
    if (sides->count != 2)
        return;

    struct nv_input taken = nv_template_of(ARRAY_LAST(&block->instrs)).guard;
    if (!mach_has_registers(taken.value) || nv_file_of_reg(taken.value.reg) != NV_FILE_PRED)
        return;

    struct mach_block *join = skip_guardable(sides->at[0], taken.value, entry_counts);
    if (join != skip_guardable(sides->at[1], taken.value, entry_counts))
        return;

    struct nv_builder b = {program, &block->instrs};
    block->instrs.count--;
    for (unsigned s = 0; s < 2; s++) {
        for (uint32_t i = 0; sides->at[s] != join && i < sides->at[s]->instrs.count; i++) {
            struct nv_template guarded = nv_template_of(sides->at[s]->instrs.at[i]);
            guarded.guard = (struct nv_input){.value = taken.value, .neg = taken.neg ^ s};
            nv_build(&b, &guarded);
        }
    }

    sides->at[0] = join;
    sides->count = 1;
    if (--entry_counts[join->index] == 1)
        drop_reconvergence(block, join);
}

void nv_simplify_branches(struct nv_program *program)
{
    struct mach_program *mach = &program->mach;
    mach_remove_empty_blocks(mach);

    uint32_t *entry_counts = ARENA_NEW(mach->arena, uint32_t, mach->blocks.count);
    for (uint32_t b = 0; b < mach->blocks.count; b++) {
        const struct mach_edges *successors = &mach->blocks.at[b]->successors[MACH_LINEAR];
        for (uint32_t i = 0; i < successors->count; i++)
            entry_counts[successors->at[i]->index]++;
    }

    for (uint32_t b = 0; b < mach->blocks.count; b++) {
        guard_sides(program, mach->blocks.at[b], entry_counts);
        exit_in_place(program, mach->blocks.at[b]);
    }
    mach_remove_empty_blocks(mach);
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

        if (successors->at[0]->index == block->index + 1) {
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

    return find_sync(instrs, starts[target->index], instr) + 1;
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
