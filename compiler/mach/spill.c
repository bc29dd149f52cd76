/* The spiller, for any register file (after Braun and Hack, "Register spilling and live-range
 * splitting for SSA-form programs").
 *
 * It walks the blocks with a set of the temps that are in registers, and when the set is full it
 * drops the one whose next use is furthest. Each block starts with a set of its own choosing, which
 * the edges into it reload. A temp that is ever reloaded is stored once, where it is defined; a
 * constant is computed again instead. A phi that finds no room lives in its slot, which the edges
 * write. */
#include "compiler/mach/internal.h"
#include "compiler/mach/next_use.h"

#include <stdlib.h>

/* A temp that can be computed again comes back for so much less than a load. */
#define RECIPE_DISCOUNT 8

struct temp_state {
    const struct mach_instr *recipe; /* computes it from constants alone */
    uint32_t inbox;   /* of a phi in memory: the temp whose slot the edges write, or MACH_NO_TEMP */
    uint32_t held_on; /* while a block chooses: on how many of its edges it is in a register */
    bool is_held;
    bool is_reloaded;
};

struct temp_list {
    uint32_t *at;
    uint32_t count;
    uint32_t capacity;
};

struct candidate {
    uint32_t temp;
    uint32_t next_use;
};

struct spiller {
    struct mach_program *program;
    unsigned file;
    enum mach_graph graph;
    uint32_t limit;

    struct next_uses uses;
    struct temp_state *temps; /* for the temps that were there at the start */
    uint32_t temp_count;
    struct temp_list *held_on_entry; /* for each block; without its phis */
    struct temp_list *held_on_exit;
    ARRAY(struct candidate) candidates;

    struct temp_list held;
    uint32_t held_words;
};

static bool is_of_file(const struct spiller *s, struct mach_operand operand)
{
    return mach_is_temp_of(s->program, operand, s->file);
}

static uint32_t footprint(const struct spiller *s, uint32_t temp)
{
    return s->program->temps.at[temp].footprint;
}

/* ---- The set of temps in registers ---- */

static void hold(struct spiller *s, uint32_t temp)
{
    s->temps[temp].is_held = true;
    s->held_words += footprint(s, temp);
    *ARRAY_ADD(s->program->arena, &s->held) = temp;
}

static void drop(struct spiller *s, uint32_t temp)
{
    uint32_t index = s->held.count - 1;
    while (s->held.at[index] != temp)
        index--;

    s->held.at[index] = s->held.at[--s->held.count];
    s->temps[temp].is_held = false;
    s->held_words -= footprint(s, temp);
}

static void drop_all(struct spiller *s)
{
    while (s->held.count)
        drop(s, ARRAY_LAST(&s->held));
}

static struct temp_list copy_held(const struct spiller *s)
{
    struct temp_list copy = {.count = s->held.count, .capacity = s->held.count};
    copy.at = ARENA_RAW(s->program->arena, uint32_t, copy.count);
    for (uint32_t i = 0; i < copy.count; i++)
        copy.at[i] = s->held.at[i];
    return copy;
}

/* Drops temps until `words` more fit. Those whose next use is at `position` stay. */
static void make_room(struct spiller *s, uint32_t words, uint32_t position)
{
    while (s->held_words + words > s->limit) {
        uint32_t victim = MACH_NO_TEMP;
        uint64_t furthest = 0;

        for (uint32_t i = 0; i < s->held.count; i++) {
            uint32_t temp = s->held.at[i];
            uint64_t distance = s->uses.of_temp[temp] - position;
            if (s->temps[temp].recipe)
                distance *= RECIPE_DISCOUNT;

            if (distance > furthest) {
                victim = temp;
                furthest = distance;
            }
        }

        if (victim == MACH_NO_TEMP)
            compile_fail(s->program->compile, "an instruction needs more than %u registers",
                         s->limit);
        drop(s, victim);
    }
}

/* ---- Spill code ---- */

static struct mach_instr *make_reload(struct spiller *s, uint32_t temp)
{
    if (temp < s->temp_count) {
        if (s->temps[temp].recipe)
            return mach_instr_clone(s->program, s->temps[temp].recipe);
        s->temps[temp].is_reloaded = true;
    }

    return mach_make_reload(s->program, temp, temp);
}

static bool is_recipe(const struct mach_program *program, const struct mach_instr *instr)
{
    /* The stand-in of a long range is never stored, and does not outlive its block. */
    if (instr->op == MACH_RELOAD)
        return true;
    if (!mach_is_repeatable(program, instr))
        return false;

    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (mach_sources(instr)[i].kind != MACH_CONSTANT &&
            mach_sources(instr)[i].kind != MACH_BANK)
            return false;
    }
    return true;
}

/* ---- Within a block ---- */

static void reload_sources(struct spiller *s, const struct mach_instr *instr, uint32_t position,
                           struct mach_list *output)
{
    uint32_t early_words = 0;

    for (uint32_t i = 0; i < instr->source_count; i++) {
        struct mach_operand source = mach_sources(instr)[i];
        if (!is_of_file(s, source))
            continue;

        if ((source.flags & (MACH_TIED | MACH_DIES)) == MACH_TIED)
            early_words += footprint(s, source.value);
        if (!s->temps[source.value].is_held) {
            s->uses.of_temp[source.value] = position;
            hold(s, source.value);
            mach_append(s->program, output, make_reload(s, source.value));
        }
    }

    for (uint32_t d = 0; d < instr->def_count; d++) {
        if (is_of_file(s, mach_defs(instr)[d]) && (mach_defs(instr)[d].flags & MACH_EARLY))
            early_words += footprint(s, mach_defs(instr)[d].value);
    }
    make_room(s, early_words, position);
}

static void spill_around(struct spiller *s, struct mach_instr *instr, uint32_t position,
                         struct mach_list *output)
{
    reload_sources(s, instr, position, output);
    mach_append(s->program, output, instr);

    uint32_t def_words = 0;
    for (uint32_t o = 0; o < instr->def_count + instr->source_count; o++) {
        struct mach_operand operand = instr->operands[o];
        if (!is_of_file(s, operand))
            continue;

        s->uses.of_temp[operand.value] = s->uses.following.at[--s->uses.following.count];
        if (o < instr->def_count)
            def_words += footprint(s, operand.value);
        else if (operand.flags & MACH_LAST_USE)
            drop(s, operand.value);
    }
    make_room(s, def_words, position);

    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];
        if (!is_of_file(s, def) || (def.flags & MACH_LAST_USE))
            continue;

        hold(s, def.value);
        if (is_recipe(s->program, instr))
            s->temps[def.value].recipe = instr;
    }
}

/* ---- The start of a block ---- */

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;

    if (a->next_use != b->next_use)
        return a->next_use < b->next_use ? -1 : 1;
    return (a->temp > b->temp) - (a->temp < b->temp);
}

static void add_candidate(struct spiller *s, uint32_t temp)
{
    *ARRAY_ADD(s->program->arena, &s->candidates) = (struct candidate){temp, s->uses.of_temp[temp]};
}

/* Adds `step` to `held_on` for each earlier edge, and returns how many of those there are. */
static uint32_t count_holding_edges(struct spiller *s, const struct mach_block *block, int step)
{
    const struct mach_edges *predecessors = &block->predecessors[s->graph];
    uint32_t edge_count = 0;

    for (uint32_t e = 0; e < predecessors->count; e++) {
        if (predecessors->at[e]->index >= block->index)
            continue;

        const struct temp_list *held = &s->held_on_exit[predecessors->at[e]->index];
        for (uint32_t i = 0; i < held->count; i++)
            s->temps[held->at[i]].held_on += step;
        edge_count++;
    }
    return edge_count;
}

/* How many words of the temps that only pass through a loop have to make way for it. */
static uint32_t excess_of_loop(const struct spiller *s, const struct mach_block *header)
{
    uint32_t demand = 0;
    for (uint32_t b = header->index; b < header->loop_end; b++)
        demand = MAX(demand, s->program->blocks.at[b]->demand[s->file]);
    return demand > s->limit ? demand - s->limit : 0;
}

/* A loop starts with what it uses. Any other block takes only what all its edges bring, so that
 * nothing is reloaded before it is needed. */
static void list_candidates(struct spiller *s, const struct mach_block *block)
{
    uint32_t edge_count = count_holding_edges(s, block, 1);
    uint32_t excess = excess_of_loop(s, block);
    s->candidates.count = 0;

    for (uint32_t i = 0; i < block->live_in.count; i++) {
        uint32_t temp = block->live_in.at[i];
        if (s->program->temps.at[temp].file != s->file)
            continue;

        bool is_used_by_loop = block->loop_end && s->uses.of_temp[temp] < NEXT_USE_AFTER_LOOP;
        if (is_used_by_loop || s->temps[temp].held_on == edge_count)
            add_candidate(s, temp);
        else
            excess -= MIN(excess, footprint(s, temp));
    }
    count_holding_edges(s, block, -1);

    for (uint32_t i = 0, phi_count = mach_phi_count(block); i < phi_count; i++) {
        if (is_of_file(s, *mach_defs(block->instrs.at[i])))
            add_candidate(s, mach_defs(block->instrs.at[i])->value);
    }

    /* The order matters only if some have to go. */
    uint32_t words = 0;
    for (uint32_t i = 0; i < s->candidates.count; i++)
        words += footprint(s, s->candidates.at[i].temp);
    if (s->candidates.count && (excess || words > s->limit))
        qsort(s->candidates.at, s->candidates.count, sizeof(struct candidate), compare_candidates);
    while (excess && s->candidates.count &&
           ARRAY_LAST(&s->candidates).next_use >= NEXT_USE_AFTER_LOOP) {
        uint32_t passer_by = s->candidates.at[--s->candidates.count].temp;
        excess -= MIN(excess, footprint(s, passer_by));
    }
}

static void hold_candidates(struct spiller *s, uint32_t limit)
{
    drop_all(s);
    for (uint32_t i = 0; i < s->candidates.count; i++) {
        if (s->held_words + footprint(s, s->candidates.at[i].temp) <= limit)
            hold(s, s->candidates.at[i].temp);
    }
}

/* A phi in memory that another phi of its block reads must keep its old value while the edge
 * writes the new one, so the edge writes a second slot. */
static void give_phis_slots(struct spiller *s, const struct mach_block *block, uint32_t phi_count)
{
    for (uint32_t i = 0; i < phi_count; i++) {
        struct mach_operand def = *mach_defs(block->instrs.at[i]);
        if (is_of_file(s, def) && !s->temps[def.value].is_held) {
            s->temps[def.value].inbox = def.value;
            s->temps[def.value].held_on = 1; /* marks it as this block's */
        }
    }

    for (uint32_t i = 0; i < phi_count; i++) {
        const struct mach_instr *phi = block->instrs.at[i];
        for (uint32_t e = 0; e < phi->source_count; e++) {
            struct mach_operand source = mach_sources(phi)[e];
            if (is_of_file(s, source) && s->temps[source.value].held_on &&
                s->temps[source.value].inbox == source.value)
                s->temps[source.value].inbox =
                    mach_new_temp(s->program, s->file, source.words).value;
        }
    }

    for (uint32_t i = 0; i < phi_count; i++)
        s->temps[mach_defs(block->instrs.at[i])->value].held_on = 0;
}

static void choose_entry(struct spiller *s, const struct mach_block *block, uint32_t phi_count)
{
    list_candidates(s, block);
    hold_candidates(s, s->limit);

    /* A value passes through registers on its way to a phi's slot, so that needs some room. */
    uint32_t widest_phi = 0;
    bool phis_fit = true;
    for (uint32_t i = 0; i < phi_count; i++) {
        struct mach_operand def = *mach_defs(block->instrs.at[i]);
        if (is_of_file(s, def)) {
            widest_phi = MAX(widest_phi, footprint(s, def.value));
            phis_fit &= s->temps[def.value].is_held;
        }
    }

    if (!phis_fit) {
        hold_candidates(s, s->limit - widest_phi);
        give_phis_slots(s, block, phi_count);
    }

    struct temp_list *entry = &s->held_on_entry[block->index];
    for (uint32_t i = 0; i < block->live_in.count; i++) {
        if (s->temps[block->live_in.at[i]].is_held)
            *ARRAY_ADD(s->program->arena, entry) = block->live_in.at[i];
    }
}

static void spill_block(struct spiller *s, struct mach_block *block)
{
    uint32_t phi_count = mach_phi_count(block);
    next_uses_measure(&s->uses, block);
    choose_entry(s, block, phi_count);

    struct mach_list output = {0};
    ARRAY_RESERVE(s->program->arena, &output, block->instrs.count);
    mach_insert(s->program, &output, 0, block->instrs.at, phi_count);

    for (uint32_t i = 0; i < phi_count; i++) {
        struct mach_operand def = *mach_defs(block->instrs.at[i]);
        if ((def.flags & MACH_LAST_USE) && s->temps[def.value].is_held)
            drop(s, def.value);
    }

    for (uint32_t i = phi_count; i < block->instrs.count; i++)
        spill_around(s, block->instrs.at[i], i, &output);

    block->instrs = output;
    s->held_on_exit[block->index] = copy_held(s);
}

/* ---- Edges ---- */

static bool is_in_memory(const struct spiller *s, const struct mach_instr *phi)
{
    return phi->op == MACH_PHI && is_of_file(s, *mach_defs(phi)) &&
           s->temps[mach_defs(phi)->value].inbox != MACH_NO_TEMP;
}

static void store_phi_source(struct spiller *s, const struct mach_instr *phi,
                             struct mach_operand source, struct mach_list *code)
{
    if (source.kind != MACH_TEMP) {
        struct mach_operand copy = mach_new_temp(s->program, s->file, source.words);
        mach_append_op(s->program, code, MACH_COPY, &copy, 1, &source, 1);
        source = copy;
    } else if (!s->temps[source.value].is_held) {
        mach_append(s->program, code, make_reload(s, source.value));
    }

    uint32_t inbox = s->temps[mach_defs(phi)->value].inbox;
    mach_append(s->program, code, mach_make_spill(s->program, source.value, inbox));
}

static void reload_unless_held(struct spiller *s, uint32_t temp, struct mach_list *code)
{
    if (!s->temps[temp].is_held) {
        hold(s, temp);
        mach_append(s->program, code, make_reload(s, temp));
    }
}

static void repair_edge(struct spiller *s, const struct mach_block *to, uint32_t edge)
{
    struct mach_block *from = to->predecessors[s->graph].at[edge];
    uint32_t phi_count = mach_phi_count(to);
    struct mach_list code = {0};

    drop_all(s);
    for (uint32_t i = 0; i < s->held_on_exit[from->index].count; i++)
        hold(s, s->held_on_exit[from->index].at[i]);

    /* The sources that are in registers go first, which frees those for the others. */
    for (unsigned round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < phi_count; i++) {
            const struct mach_instr *phi = to->instrs.at[i];
            if (!is_in_memory(s, phi) || mach_sources(phi)[edge].kind == MACH_UNDEFINED)
                continue;

            struct mach_operand source = mach_sources(phi)[edge];
            bool is_held = source.kind == MACH_TEMP && s->temps[source.value].is_held;
            if (is_held == (round == 0))
                store_phi_source(s, phi, source, &code);
        }
    }

    for (uint32_t i = 0; i < phi_count; i++) {
        const struct mach_instr *phi = to->instrs.at[i];
        if (is_of_file(s, *mach_defs(phi)) && !is_in_memory(s, phi) &&
            mach_sources(phi)[edge].kind == MACH_TEMP)
            reload_unless_held(s, mach_sources(phi)[edge].value, &code);
    }
    for (uint32_t i = 0; i < s->held_on_entry[to->index].count; i++)
        reload_unless_held(s, s->held_on_entry[to->index].at[i], &code);

    if (code.count)
        mach_insert(s->program, &from->instrs, mach_last_insertion(from, s->graph), code.at,
                    code.count);
}

/* ---- Stores ---- */

static void store_defs(struct spiller *s, const struct mach_instr *instr, struct mach_list *output)
{
    for (uint32_t d = 0; instr->op != MACH_RELOAD && d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];
        if (!is_of_file(s, def) || def.value >= s->temp_count)
            continue;

        const struct temp_state *state = &s->temps[def.value];
        s->program->spilled_temps[s->file] += state->is_reloaded;
        if (!state->is_reloaded || state->inbox == def.value)
            continue;

        uint32_t value = def.value;
        if (state->inbox != MACH_NO_TEMP) {
            value = state->inbox;
            mach_append(s->program, output, make_reload(s, value));
        }
        mach_append(s->program, output, mach_make_spill(s->program, value, def.value));
    }
}

static void add_stores(struct spiller *s, struct mach_block *block)
{
    const struct mach_list *instrs = &block->instrs;
    uint32_t start = mach_first_insertion(block, s->graph);
    struct mach_list output = {0};

    for (uint32_t i = 0; i < start; i++) {
        if (!is_in_memory(s, instrs->at[i]))
            mach_append(s->program, &output, instrs->at[i]);
    }
    for (uint32_t i = 0; i < start; i++)
        store_defs(s, instrs->at[i], &output);

    for (uint32_t i = start; i < instrs->count; i++) {
        mach_append(s->program, &output, instrs->at[i]);
        store_defs(s, instrs->at[i], &output);
    }
    block->instrs = output;
}

static bool fits_in_every_block(const struct mach_program *program, unsigned file, uint32_t limit)
{
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        if (program->blocks.at[b]->demand[file] > limit)
            return false;
    }
    return true;
}

uint32_t mach_least_spill_words(const struct mach_program *program, unsigned file, uint32_t limit)
{
    if (program->demand[file] <= MAX(limit, MACH_MAX_REGISTERS))
        return program->stored_words[file];

    uint32_t slotless_words = limit;
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        const struct mach_list *instrs = &program->blocks.at[b]->instrs;
        for (uint32_t i = 0; i < instrs->count; i++) {
            if (is_recipe(program, instrs->at[i]))
                slotless_words += program->temps.at[mach_defs(instrs->at[i])->value].footprint;
        }
    }
    uint32_t excess = program->demand[file] - MIN(program->demand[file], slotless_words);
    return MAX(excess, program->stored_words[file]);
}

void mach_spill(struct mach_program *program, unsigned file, uint32_t limit)
{
    if (program->demand[file] <= limit)
        return;

    /* Storing the long ranges may have been enough. */
    if (fits_in_every_block(program, file, limit)) {
        program->has_spilled = true;
        mach_assign_slots(program, file);
        mach_update_demand(program);
        return;
    }

    struct spiller s = {
        .program = program,
        .file = file,
        .graph = program->target->files[file].graph,
        .limit = limit,
        .temps = ARENA_RAW(program->arena, struct temp_state, program->temps.count),
        .temp_count = program->temps.count,
        .held_on_entry = ARENA_NEW(program->arena, struct temp_list, program->blocks.count),
        .held_on_exit = ARENA_NEW(program->arena, struct temp_list, program->blocks.count),
    };
    for (uint32_t temp = 0; temp < s.temp_count; temp++)
        s.temps[temp] = (struct temp_state){.inbox = MACH_NO_TEMP};
    next_uses_init(&s.uses, program, file);

    for (uint32_t b = 0; b < program->blocks.count; b++)
        spill_block(&s, program->blocks.at[b]);

    for (uint32_t b = 0; b < program->blocks.count; b++) {
        const struct mach_block *block = program->blocks.at[b];
        for (uint32_t edge = 0; edge < block->predecessors[s.graph].count; edge++)
            repair_edge(&s, block, edge);
    }

    for (uint32_t b = 0; b < program->blocks.count; b++)
        add_stores(&s, program->blocks.at[b]);

    program->has_spilled = true;
    mach_assign_slots(program, file);
    mach_find_liveness(program);
}
