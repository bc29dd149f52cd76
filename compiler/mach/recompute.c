/* Lowers the demand for registers by computing values again where they are used.
 *
 * That pays only where a few registers keep a program from more waves, so nothing changes unless
 * every block can meet the goal. A value qualifies if one instruction makes it from what is live
 * anyway, as is usual for the addresses that have been hoisted out of a loop. */
#include "compiler/mach/internal.h"

#define MAX_EXCESS 8

/* A use that comes this soon after another shares its copy. */
#define SHARING_DISTANCE 6

/* A loop is taken to make 2 to this power trips. */
#define TRIPS_LOG2 3
#define MAX_COUNTED_DEPTH 6

enum choice {
    UNDECIDED,
    RECOMPUTED,
    KEPT, /* because a phi reads it, or the instruction of one that is recomputed */
};

struct value {
    const struct mach_instr *maker; /* NULL unless it can be repeated */
    uint64_t cost;                  /* how often it is read */
    uint32_t outlives;              /* one more than the index of the last block found so */
    uint8_t choice;                 /* enum choice */
    bool is_from_entry;

    /* The last copy, and the position up to which it is shared. */
    uint32_t copy;
    uint32_t copy_until;
};

struct recomputer {
    struct mach_program *program;
    unsigned file;
    struct value *values;
    ARRAY(uint32_t) survivors; /* temps; with some that have turned out not to be */
    uint32_t position;
};

/* A temp of another file may not reach all the places that this one does, unless the entry makes
 * it. */
static bool can_repeat(const struct recomputer *r, const struct mach_instr *instr)
{
    if (!mach_is_repeatable(r->program, instr) ||
        mach_file_of(r->program, *mach_defs(instr)) != r->file || mach_defs(instr)->words != 1)
        return false;

    for (uint32_t i = 0; i < instr->source_count; i++) {
        struct mach_operand source = mach_sources(instr)[i];
        if (source.kind == MACH_REGISTER ||
            (source.kind == MACH_TEMP && mach_file_of(r->program, source) != r->file &&
             !r->values[source.value].is_from_entry))
            return false;
    }
    return true;
}

static void survey_block(struct recomputer *r, const struct mach_block *block)
{
    uint64_t trips = UINT64_C(1) << TRIPS_LOG2 * MIN(block->loop_depth, MAX_COUNTED_DEPTH);

    for (uint32_t i = 0; i < block->instrs.count; i++) {
        const struct mach_instr *instr = block->instrs.at[i];

        for (uint32_t o = 0; o < instr->def_count + instr->source_count; o++) {
            if (instr->operands[o].kind != MACH_TEMP)
                continue;

            struct value *value = &r->values[instr->operands[o].value];
            if (o < instr->def_count) {
                value->is_from_entry = block->index == 0;
                value->maker = can_repeat(r, instr) ? instr : NULL;
            } else if (instr->op == MACH_PHI) {
                value->choice = KEPT;
            } else {
                value->cost += trips;
            }
        }
    }
}

/* ---- Choosing ---- */

/* Lists and marks the temps that outlive a block, as far as its own marks of last uses tell. */
static void find_survivors(struct recomputer *r, const struct mach_block *block)
{
    struct arena *arena = r->program->arena;
    uint32_t phi_count = mach_phi_count(block);
    r->survivors.count = 0;

    for (uint32_t i = 0; i < block->live_in.count; i++) {
        *ARRAY_ADD(arena, &r->survivors) = block->live_in.at[i];
        r->values[block->live_in.at[i]].outlives = block->index + 1;
    }

    for (uint32_t i = 0; i < block->instrs.count; i++) {
        const struct mach_instr *instr = block->instrs.at[i];
        uint32_t count = instr->def_count + (i < phi_count ? 0 : instr->source_count);

        for (uint32_t o = 0; o < count; o++) {
            struct mach_operand operand = instr->operands[o];
            if (operand.kind == MACH_TEMP && (operand.flags & MACH_LAST_USE)) {
                r->values[operand.value].outlives = 0;
            } else if (operand.kind == MACH_TEMP && o < instr->def_count) {
                *ARRAY_ADD(arena, &r->survivors) = operand.value;
                r->values[operand.value].outlives = block->index + 1;
            }
        }
    }
}

/* Whether a block has one register more at its end without a temp. */
static bool frees_register(const struct recomputer *r, const struct mach_block *block,
                           const struct value *value)
{
    if (!value->maker || value->choice == KEPT || value->outlives != block->index + 1)
        return false;

    for (uint32_t i = 0; i < value->maker->source_count; i++) {
        struct mach_operand source = mach_sources(value->maker)[i];
        if (!mach_is_temp_of(r->program, source, r->file))
            continue;

        const struct value *needed = &r->values[source.value];
        if (needed->outlives != block->index + 1 || needed->choice == RECOMPUTED)
            return false;
    }
    return true;
}

static bool choose_one(struct recomputer *r, const struct mach_block *block)
{
    struct value *best = NULL;
    for (uint32_t i = 0; i < block->live_in.count; i++) {
        struct value *value = &r->values[block->live_in.at[i]];
        if (value->choice == UNDECIDED && (!best || value->cost < best->cost) &&
            frees_register(r, block, value))
            best = value;
    }
    if (!best)
        return false;

    best->choice = RECOMPUTED;
    for (uint32_t i = 0; i < best->maker->source_count; i++) {
        if (mach_sources(best->maker)[i].kind == MACH_TEMP)
            r->values[mach_sources(best->maker)[i].value].choice = KEPT;
    }
    return true;
}

static bool choose_for_block(struct recomputer *r, const struct mach_block *block, uint32_t goal)
{
    uint32_t demand = block->demand[r->file];
    if (demand <= goal)
        return true;

    find_survivors(r, block);
    for (uint32_t i = 0; i < r->survivors.count; i++) {
        const struct value *value = &r->values[r->survivors.at[i]];
        demand -= value->choice == RECOMPUTED && frees_register(r, block, value);
    }

    for (; demand > goal; demand--) {
        if (!choose_one(r, block))
            return false;
    }
    return true;
}

/* ---- Rewriting ---- */

static void read_from_copy(struct recomputer *r, struct mach_operand *source,
                           struct mach_list *output)
{
    struct value *value = &r->values[source->value];

    if (r->position >= value->copy_until) {
        struct mach_instr *copy = mach_instr_clone(r->program, value->maker);
        value->copy = mach_new_temp(r->program, r->file, 1).value;
        mach_defs(copy)->value = value->copy;
        mach_append(r->program, output, copy);
    }
    value->copy_until = r->position + SHARING_DISTANCE;
    source->value = value->copy;
}

static void rewrite_block(struct recomputer *r, struct mach_block *block)
{
    struct mach_list output = {0};
    ARRAY_RESERVE(r->program->arena, &output, block->instrs.count);
    r->position += SHARING_DISTANCE;

    for (uint32_t i = 0; i < block->instrs.count; i++) {
        struct mach_instr *instr = block->instrs.at[i];
        for (uint32_t s = 0; s < instr->source_count; s++) {
            struct mach_operand *source = &mach_sources(instr)[s];
            if (source->kind == MACH_TEMP && r->values[source->value].choice == RECOMPUTED)
                read_from_copy(r, source, &output);
        }

        mach_append(r->program, &output, instr);
        r->position += mach_is_fence(instr) ? SHARING_DISTANCE : 1;
    }
    block->instrs = output;
}

void mach_recompute(struct mach_program *program, unsigned file, uint32_t goal)
{
    if (program->has_spilled || program->demand[file] <= goal ||
        program->demand[file] > goal + MAX_EXCESS)
        return;

    struct recomputer r = {
        .program = program,
        .file = file,
        .values = ARENA_NEW(program->arena, struct value, program->temps.count),
    };
    for (uint32_t b = 0; b < program->blocks.count; b++)
        survey_block(&r, program->blocks.at[b]);

    /* Backwards, so that a block which makes a value knows whether later ones will keep it. */
    for (uint32_t b = program->blocks.count; b-- > 0;) {
        if (!choose_for_block(&r, program->blocks.at[b], goal))
            return;
    }

    for (uint32_t b = 0; b < program->blocks.count; b++)
        rewrite_block(&r, program->blocks.at[b]);
    mach_remove_dead_code(program);
    mach_find_liveness(program);
}
