/* Liveness and register demand.
 *
 * Each temp that is used outside the block that defines it is traced back from its uses to its
 * definitions, along the edges of its file's graph. That needs no iteration, and costs as much as
 * the live sets that it finds (Brandner and others, "Computing liveness sets for SSA-form
 * programs"). It also holds once a temp has several definitions. */
#include "compiler/mach/internal.h"

enum mention_kind {
    DEFINED,       /* besides the temp's first definition */
    USED_ON_ENTRY, /* before any definition in the block */
    USED_ON_EXIT,  /* by a phi of a successor */
};

/* What one block does with a temp. Index 0 ends a list. */
struct mention {
    uint32_t next;
    uint32_t block : 30;
    uint32_t kind : 2;
};

/* Block numbers here are one more than the index, so that zero is none. */
struct temp_summary {
    uint32_t defined_in;
    uint32_t last_seen_in;
    uint32_t mentions;
};

/* The last temp, plus one, that was found to be so in a block. */
struct block_marks {
    uint32_t defines;
    uint32_t live_in;
};

struct tracer {
    struct mach_program *program;
    struct temp_summary *temps;
    ARRAY(struct mention) mentions;

    struct block_marks *marks;
    struct mach_block **stack;
    uint32_t stack_count;
};

static void add_mention(struct tracer *t, uint32_t temp, uint32_t block, enum mention_kind kind)
{
    *ARRAY_ADD(t->program->arena, &t->mentions) =
        (struct mention){.next = t->temps[temp].mentions, .block = block, .kind = kind};
    t->temps[temp].mentions = t->mentions.count - 1;
}

static void summarise_phi(struct tracer *t, const struct mach_block *block,
                          const struct mach_instr *phi)
{
    enum mach_graph graph = mach_graph_of(t->program, mach_defs(phi)->value);

    for (uint32_t s = 0; s < phi->source_count; s++) {
        const struct mach_operand *source = &mach_sources(phi)[s];
        if (source->kind == MACH_TEMP)
            add_mention(t, source->value, block->predecessors[graph].at[s]->index, USED_ON_EXIT);
    }
}

static void summarise_block(struct tracer *t, const struct mach_block *block)
{
    uint32_t number = block->index + 1;

    for (uint32_t i = 0; i < block->instrs.count; i++) {
        const struct mach_instr *instr = block->instrs.at[i];
        const struct mach_operand *sources = mach_sources(instr);

        if (instr->op == MACH_PHI)
            summarise_phi(t, block, instr);

        for (uint32_t s = 0; instr->op != MACH_PHI && s < instr->source_count; s++) {
            if (sources[s].kind == MACH_TEMP && t->temps[sources[s].value].last_seen_in != number) {
                t->temps[sources[s].value].last_seen_in = number;
                add_mention(t, sources[s].value, block->index, USED_ON_ENTRY);
            }
        }

        for (uint32_t d = 0; d < instr->def_count; d++) {
            const struct mach_operand *def = &mach_defs(instr)[d];
            if (def->kind != MACH_TEMP)
                continue;

            t->temps[def->value].last_seen_in = number;
            if (t->temps[def->value].defined_in)
                add_mention(t, def->value, block->index, DEFINED);
            else
                t->temps[def->value].defined_in = number;
        }
    }
}

static void mark_live_in(struct tracer *t, struct mach_block *block, uint32_t temp)
{
    if (t->marks[block->index].live_in == temp + 1)
        return;

    t->marks[block->index].live_in = temp + 1;
    *ARRAY_ADD(t->program->arena, &block->live_in) = temp;
    t->stack[t->stack_count++] = block;
}

static void mark_live_out(struct tracer *t, struct mach_block *block, uint32_t temp)
{
    if (t->marks[block->index].defines != temp + 1)
        mark_live_in(t, block, temp);
}

static void trace_temp(struct tracer *t, uint32_t temp)
{
    const struct temp_summary *summary = &t->temps[temp];
    const struct mention *mentions = t->mentions.at;

    if (summary->defined_in)
        t->marks[summary->defined_in - 1].defines = temp + 1;
    for (uint32_t m = summary->mentions; m; m = mentions[m].next) {
        if (mentions[m].kind == DEFINED)
            t->marks[mentions[m].block].defines = temp + 1;
    }

    for (uint32_t m = summary->mentions; m; m = mentions[m].next) {
        struct mach_block *block = t->program->blocks.at[mentions[m].block];
        if (mentions[m].kind == USED_ON_ENTRY)
            mark_live_in(t, block, temp);
        else if (mentions[m].kind == USED_ON_EXIT)
            mark_live_out(t, block, temp);
    }

    enum mach_graph graph = mach_graph_of(t->program, temp);
    while (t->stack_count) {
        const struct mach_edges *predecessors = &t->stack[--t->stack_count]->predecessors[graph];
        for (uint32_t i = 0; i < predecessors->count; i++)
            mark_live_out(t, predecessors->at[i], temp);
    }
}

void mach_find_liveness(struct mach_program *program)
{
    struct tracer t = {
        .program = program,
        .temps = ARENA_NEW(program->arena, struct temp_summary, program->temps.count),
        .marks = ARENA_NEW(program->arena, struct block_marks, program->blocks.count),
        .stack = ARENA_RAW(program->arena, struct mach_block *, program->blocks.count),
    };
    *ARRAY_ADD(program->arena, &t.mentions) = (struct mention){0};

    for (uint32_t b = 0; b < program->blocks.count; b++) {
        program->blocks.at[b]->live_in.count = 0;
        program->blocks.at[b]->is_reordered = true;
        summarise_block(&t, program->blocks.at[b]);
    }

    for (uint32_t temp = 0; temp < program->temps.count; temp++) {
        if (t.temps[temp].mentions)
            trace_temp(&t, temp);
    }

    mach_update_demand(program);
}

/* ---- Last uses and demand ---- */

/* A walk from the end of each block to its start. The clock ticks at each step, and a temp is live
 * if it came to life during the walk of this block. */
struct walk {
    const struct mach_program *program;
    uint32_t *live_since;
    uint32_t clock;
    uint32_t block_started;
    struct mach_demand live;
};

static inline bool make_live(struct walk *w, uint32_t temp)
{
    if (w->live_since[temp] >= w->block_started)
        return false;

    const struct mach_temp *info = &w->program->temps.at[temp];
    w->live_since[temp] = w->clock;
    w->live.of[info->file] += info->footprint;
    return true;
}

static void add_live_out(struct walk *w, const struct mach_block *block,
                         const struct mach_block *successor, enum mach_graph graph)
{
    for (uint32_t i = 0; i < successor->live_in.count; i++) {
        if (mach_graph_of(w->program, successor->live_in.at[i]) == graph)
            make_live(w, successor->live_in.at[i]);
    }

    uint32_t phi_count = mach_phi_count(successor);
    uint32_t edge = block->phi_source[graph];

    for (uint32_t i = 0; i < phi_count; i++) {
        const struct mach_instr *phi = successor->instrs.at[i];
        if (mach_graph_of(w->program, mach_defs(phi)->value) == graph &&
            mach_sources(phi)[edge].kind == MACH_TEMP)
            make_live(w, mach_sources(phi)[edge].value);
    }
}

static inline void raise_to(uint32_t *demand, const struct mach_demand *other)
{
    for (unsigned file = 0; file < MACH_MAX_FILES; file++)
        demand[file] = MAX(demand[file], other->of[file]);
}

/* Returns whether a definition is written early. */
static inline bool step_over_defs(struct walk *w, struct mach_instr *instr, uint32_t *demand)
{
    unsigned all_flags = 0;

    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand *def = &mach_defs(instr)[d];
        def->flags &= ~MACH_LAST_USE;
        if (def->kind == MACH_TEMP && make_live(w, def->value))
            def->flags |= MACH_LAST_USE;
        all_flags |= def->flags;
    }

    for (uint32_t d = 0; d < instr->def_count; d++) {
        const struct mach_operand *def = &mach_defs(instr)[d];
        if (def->kind != MACH_TEMP)
            continue;

        const struct mach_temp *info = &w->program->temps.at[def->value];
        demand[info->file] = MAX(demand[info->file], w->live.of[info->file]);
        if (instr->op != MACH_PHI) {
            w->live.of[info->file] -= info->footprint;
            w->live_since[def->value] = 0;
        }
    }
    return all_flags & MACH_EARLY;
}

/* Returns whether a tied source lives on, which makes its copy an early definition. */
static inline bool step_over_sources(struct walk *w, struct mach_instr *instr)
{
    bool copies_tied = false;

    for (uint32_t s = 0; s < instr->source_count; s++) {
        struct mach_operand *source = &mach_sources(instr)[s];
        if (source->kind != MACH_TEMP)
            continue;

        source->flags &= ~(MACH_LAST_USE | MACH_DIES);
        if (make_live(w, source->value))
            source->flags |= MACH_LAST_USE | MACH_DIES;
        else if (w->live_since[source->value] == w->clock)
            source->flags |= MACH_DIES;
        else
            copies_tied |= (source->flags & MACH_TIED) != 0;
    }
    return copies_tied;
}

static void walk_block(struct walk *w, struct mach_block *block)
{
    w->block_started = ++w->clock;
    w->live = (struct mach_demand){0};

    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
        for (uint32_t i = 0; i < block->successors[graph].count; i++)
            add_live_out(w, block, block->successors[graph].at[i], graph);
    }

    /* Demand rises only at definitions, so its peak is at one of them or at the block's start. */
    memset(block->demand, 0, sizeof(block->demand));
    for (uint32_t i = block->instrs.count; i-- > 0;) {
        struct mach_instr *instr = block->instrs.at[i];
        w->clock++;

        bool overlaps = step_over_defs(w, instr, block->demand);
        if (instr->op != MACH_PHI)
            overlaps |= step_over_sources(w, instr);

        if (overlaps) {
            struct mach_demand live = w->live;
            struct mach_demand peak = mach_step_demand(w->program, instr, &live);
            raise_to(block->demand, &peak);
        }
    }
    raise_to(block->demand, &w->live);
}

void mach_update_demand(struct mach_program *program)
{
    struct arena_mark mark = arena_mark(program->arena);
    struct walk w = {
        .program = program,
        .live_since = ARENA_NEW(program->arena, uint32_t, program->temps.count),
    };

    memset(program->demand, 0, sizeof(program->demand));
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        struct mach_block *block = program->blocks.at[b];
        if (block->is_reordered)
            walk_block(&w, block);
        block->is_reordered = false;

        for (unsigned file = 0; file < MACH_MAX_FILES; file++)
            program->demand[file] = MAX(program->demand[file], block->demand[file]);
    }
    arena_rewind(program->arena, mark);
}

struct mach_demand mach_entry_demand(const struct mach_program *program,
                                     const struct mach_block *block)
{
    struct mach_demand live = {0};

    for (uint32_t i = 0; i < block->live_in.count; i++) {
        const struct mach_temp *info = &program->temps.at[block->live_in.at[i]];
        live.of[info->file] += info->footprint;
    }
    return live;
}

struct mach_demand mach_step_demand(const struct mach_program *program,
                                    const struct mach_instr *instr, struct mach_demand *live)
{
    struct mach_demand peak = *live;

    for (uint32_t s = 0; instr->op != MACH_PHI && s < instr->source_count; s++) {
        const struct mach_operand *source = &mach_sources(instr)[s];
        if (source->kind != MACH_TEMP)
            continue;

        const struct mach_temp *info = &program->temps.at[source->value];
        if (source->flags & MACH_LAST_USE)
            live->of[info->file] -= info->footprint;
        if ((source->flags & (MACH_TIED | MACH_DIES)) == MACH_TIED)
            peak.of[info->file] += info->footprint;
    }

    struct mach_demand written = *live;
    for (uint32_t d = 0; d < instr->def_count; d++) {
        const struct mach_operand *def = &mach_defs(instr)[d];
        if (def->kind != MACH_TEMP)
            continue;

        const struct mach_temp *info = &program->temps.at[def->value];
        written.of[info->file] += info->footprint;
        if (def->flags & MACH_EARLY)
            peak.of[info->file] += info->footprint;
        if (!(def->flags & MACH_LAST_USE))
            live->of[info->file] += info->footprint;
    }

    raise_to(peak.of, &written);
    return peak;
}
