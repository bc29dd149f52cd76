#include "compiler/mach/affinity.h"

/* Some temps that can hold a file's favoured registers one after another, as a list. */
struct succession {
    uint32_t gain; /* how many of their operands are favoured */
    uint32_t first;
};

/* A temp that asks for the favoured registers, and the best that can follow its last use. */
struct claim {
    uint32_t temp;
    uint32_t gain;
    struct succession after;
};

struct grouping {
    const struct mach_program *program;
    struct mach_affinity *temps;
    bool *is_phi_source; /* for each temp, as far as the walk has come */

    uint32_t *claim_of; /* for each temp; claim 0 is none */
    ARRAY(struct claim) claims;
    struct succession best[MACH_MAX_FILES]; /* from the point of the walk on */
};

/* Until the end, `leader` is only a step towards the leader. This halves the way. */
static uint32_t find_leader(struct mach_affinity *temps, uint32_t temp, unsigned *offset)
{
    *offset = 0;
    while (temps[temp].leader != temp) {
        const struct mach_affinity *next = &temps[temps[temp].leader];
        temps[temp].offset += next->offset;
        temps[temp].leader = next->leader;

        *offset += temps[temp].offset;
        temp = temps[temp].leader;
    }
    return temp;
}

/* Makes `part` wish for the words of `whole` from `offset` on, unless it has a wish already. */
static void join(struct grouping *g, struct mach_operand part, struct mach_operand whole,
                 unsigned offset)
{
    if (part.kind != MACH_TEMP || whole.kind != MACH_TEMP ||
        mach_file_of(g->program, part) != mach_file_of(g->program, whole))
        return;

    unsigned part_offset;
    unsigned whole_offset;
    uint32_t from = find_leader(g->temps, part.value, &part_offset);
    uint32_t to = find_leader(g->temps, whole.value, &whole_offset);
    if (from == to || from != part.value)
        return;

    offset += whole_offset;
    if (offset % g->program->temps.at[from].alignment)
        return;

    g->temps[from].leader = to;
    g->temps[from].offset = offset;
    g->temps[to].unplaced += g->temps[from].unplaced;
}

/* Where parts of a vector go to phis, the phis' other sources are to lie as the vector does. */
static void join_phis_of_parts(struct grouping *g, const struct mach_instr *split)
{
    unsigned offset = 0;

    for (uint32_t d = 0; d < split->def_count; offset += mach_defs(split)[d++].words) {
        struct mach_operand part = mach_defs(split)[d];
        if (part.kind != MACH_TEMP || !g->is_phi_source[part.value])
            continue;

        unsigned part_offset;
        part.value = find_leader(g->temps, part.value, &part_offset);
        if (g->program->temps.at[part.value].words == part.words)
            join(g, part, mach_sources(split)[0], offset);
    }
}

static void join_sources(struct grouping *g, const struct mach_instr *instr)
{
    const struct mach_operand *defs = mach_defs(instr);
    unsigned offset = 0;

    if (instr->op == MACH_SPLIT && (mach_sources(instr)->flags & MACH_DIES))
        join_phis_of_parts(g, instr);

    for (uint32_t s = 0; s < instr->source_count; s++) {
        struct mach_operand source = mach_sources(instr)[s];
        bool dies = source.flags & MACH_DIES;
        if (instr->op == MACH_PHI && source.kind == MACH_TEMP)
            g->is_phi_source[source.value] = true;

        if (instr->op == MACH_PHI)
            join(g, source, defs[0], 0);
        else if (dies && instr->op == MACH_COLLECT)
            join(g, source, defs[0], offset);
        else if (dies && instr->op == MACH_COPY)
            join(g, source, defs[s], 0);
        else if (dies && (source.flags & (MACH_TIED | MACH_REUSE)) && source.words == defs->words)
            join(g, source, defs[0], 0);
        offset += source.words;
    }
}

/* Gives a home to the sources that an instruction wants in place, and to what they are split from.
 */
static void pass_on_homes(struct grouping *g, const struct mach_instr *instr)
{
    const struct mach_operand *sources = mach_sources(instr);

    if (instr->op == MACH_SPLIT && sources->kind == MACH_TEMP) {
        unsigned home = g->temps[mach_defs(instr)->value].home;
        if (home % g->program->temps.at[sources->value].alignment == 0)
            g->temps[sources->value].home = home;
    }

    for (uint32_t s = 0; instr->flags & MACH_WANTS_FIRST_REGISTERS && s < instr->source_count;
         s++) {
        if (mach_is_temp_of(g->program, sources[s], 0))
            g->temps[sources[s].value].home = g->program->target->files[0].first + s;
    }
}

/* Finds the succession with the most gain, as in weighted interval scheduling. It takes a temp to
 * live from its definition to its last use in program order. */
static void weigh_claims(struct grouping *g, const struct mach_instr *instr)
{
    for (uint32_t i = 0; i < instr->def_count + instr->source_count; i++) {
        struct mach_operand operand = instr->operands[i];
        if (operand.kind != MACH_TEMP)
            continue;

        unsigned file = mach_file_of(g->program, operand);
        uint32_t *index = &g->claim_of[operand.value];
        if (operand.words != g->program->target->files[file].favoured_words)
            continue;

        if (!*index && (operand.flags & (MACH_LAST_USE | MACH_DIES))) {
            *index = g->claims.count;
            *ARRAY_ADD(g->program->arena, &g->claims) =
                (struct claim){.temp = operand.value, .after = g->best[file]};
        }
        if (!*index)
            continue;

        struct claim *claim = &g->claims.at[*index];
        claim->gain += (operand.flags & MACH_FAVOURED) != 0;
        if (i >= instr->def_count)
            continue;

        if (claim->gain + claim->after.gain > g->best[file].gain)
            g->best[file] = (struct succession){claim->gain + claim->after.gain, *index};
        *index = 0;
    }
}

struct mach_affinity *mach_find_affinities(const struct mach_program *program)
{
    struct grouping g = {
        .program = program,
        .temps = ARENA_RAW(program->arena, struct mach_affinity, program->temps.count),
        .is_phi_source = ARENA_NEW(program->arena, bool, program->temps.count),
        .claim_of = ARENA_NEW(program->arena, uint32_t, program->temps.count),
    };
    *ARRAY_ADD(program->arena, &g.claims) = (struct claim){0};
    for (uint32_t temp = 0; temp < program->temps.count; temp++)
        g.temps[temp] =
            (struct mach_affinity){.leader = temp, .home = MACH_NO_REGISTER, .unplaced = 1};

    /* Backwards, so that of a temp's wishes the last, at which it dies, wins. */
    for (uint32_t b = program->blocks.count; b-- > 0;) {
        const struct mach_list *instrs = &program->blocks.at[b]->instrs;
        for (uint32_t i = instrs->count; i-- > 0;) {
            join_sources(&g, instrs->at[i]);
            pass_on_homes(&g, instrs->at[i]);
            weigh_claims(&g, instrs->at[i]);
        }
    }

    for (unsigned file = 0; file < MACH_MAX_FILES; file++) {
        for (uint32_t i = g.best[file].first; i; i = g.claims.at[i].after.first)
            g.temps[g.claims.at[i].temp].is_favoured = true;
    }

    for (uint32_t temp = 0; temp < program->temps.count; temp++) {
        unsigned offset;
        uint32_t leader = find_leader(g.temps, temp, &offset);
        g.temps[temp].leader = leader;
        g.temps[temp].offset = offset;
    }
    return g.temps;
}
