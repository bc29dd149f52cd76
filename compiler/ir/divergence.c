/* Everything starts uniform. One walk finds what is divergent by its nature or its sources, and
 * notes for the rest what it depends on; a work list then carries late news, which comes through
 * loops and breaks, along those dependences. Each instruction turns divergent at most once. */
#include "compiler/ir/divergence.h"

struct dependent {
    uint32_t instr;
    uint32_t next; /* 0 ends the list */
};

struct analysis {
    const struct ir_shader *shader;
    struct arena *arena;
    bool *divergent;

    uint32_t *first_dependent;
    ARRAY(struct dependent) dependents;
    ARRAY(uint32_t) news;

    uint32_t *next_break;   /* the first break at or after each instruction */
    uint32_t *break_parent; /* the innermost construct around each break */
    struct ir_parting *partings;
};

static void mark(struct analysis *a, uint32_t at)
{
    if (a->divergent[at])
        return;

    a->divergent[at] = true;
    *ARRAY_ADD(a->arena, &a->news) = at;
}

static bool has_one_row_per_subgroup(const struct ir_shader *shader)
{
    return shader->workgroup_size[0] % shader->subgroup_size == 0 ||
           shader->workgroup_size[0] == ir_workgroup_lanes(shader);
}

static bool is_divergent_system_value(const struct ir_shader *shader, enum ir_system_value value)
{
    const uint32_t *size = shader->workgroup_size;

    switch (value) {
    case IR_SYSTEM_LOCAL_ID_X:
        return size[0] > 1;
    case IR_SYSTEM_LOCAL_ID_Y:
        return size[1] > 1 && size[0] % shader->subgroup_size != 0;
    case IR_SYSTEM_LOCAL_ID_Z:
        return size[2] > 1 && size[0] * size[1] % shader->subgroup_size != 0;
    default:
        return value == IR_SYSTEM_LANE_ID || value >= IR_SYSTEM_VERTEX_INDEX;
    }
}

/* Whether this shifts out of the local id all the bits in which a subgroup's lanes differ. */
static bool is_subgroup_part_of_id(const struct ir_shader *shader, const struct ir_instr *shift)
{
    const struct ir_instr *value = ir_at(shader, shift->src[0]);
    const struct ir_instr *count = ir_at(shader, shift->src[1]);

    return value->op == IR_SYSTEM && value->index == IR_SYSTEM_LOCAL_ID_X &&
           count->op == IR_CONST && 1U << count->constant % 32 >= shader->subgroup_size &&
           has_one_row_per_subgroup(shader);
}

enum nature {
    ALWAYS_UNIFORM,
    ALWAYS_DIVERGENT,
    AS_SOURCES,
    AS_SECOND_SOURCE,
};

static enum nature nature_of(const struct ir_shader *shader, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_BALLOT:
    case IR_READ_FIRST:
    case IR_READ_LANE:
    case IR_STORE:
        return ALWAYS_UNIFORM;
    case IR_ATOMIC:
    case IR_INVERSE_BALLOT:
    case IR_COUNT_BELOW:
    case IR_INCLUSIVE_SCAN:
    case IR_EXCLUSIVE_SCAN:
        return ALWAYS_DIVERGENT;
    case IR_REDUCE:
        return instr->reduction.cluster < shader->subgroup_size ? ALWAYS_DIVERGENT : ALWAYS_UNIFORM;
    case IR_SYSTEM:
        return is_divergent_system_value(shader, instr->index) ? ALWAYS_DIVERGENT : ALWAYS_UNIFORM;
    case IR_LOAD:
        if (instr->space == IR_SPACE_PRIVATE || instr->space == IR_SPACE_SCRATCH)
            return ALWAYS_DIVERGENT;

        /* So wide a load is made only from an address that was found uniform. Later rules and
         * lowerings may hide the reason, but cannot make lanes differ. */
        return instr->components > IR_MAX_SOURCES ? ALWAYS_UNIFORM : AS_SOURCES;
    case IR_SHUFFLE:
        return AS_SECOND_SOURCE;
    case IR_USHR:
        return is_subgroup_part_of_id(shader, instr) ? ALWAYS_UNIFORM : AS_SOURCES;
    default:
        if (ir_has(instr, IR_IS_DIVERGENT))
            return ALWAYS_DIVERGENT;
        return ir_has(instr, IR_IS_UNIFORM) ? ALWAYS_UNIFORM : AS_SOURCES;
    }
}

static void depend_on(struct analysis *a, uint32_t at, struct ir_sources sources)
{
    for (uint32_t i = 0; i < sources.count; i++) {
        if (a->divergent[sources.at[i]]) {
            mark(a, at);
            return;
        }
    }

    for (uint32_t i = 0; i < sources.count; i++) {
        uint32_t *first = &a->first_dependent[sources.at[i]];
        *ARRAY_ADD(a->arena, &a->dependents) = (struct dependent){at, *first};
        *first = a->dependents.count - 1;
    }
}

static void walk(struct analysis *a)
{
    const struct ir_shader *shader = a->shader;
    uint32_t open = 0;
    uint32_t before_next_break = 0;
    bool is_reachable = true;

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);

        if (instr->op == IR_BLOCK || instr->op == IR_LOOP || instr->op == IR_IF) {
            open = instr->index;
        } else if (instr->op == IR_ELSE) {
            a->partings[open].arrivals += is_reachable;
            is_reachable = true;
        } else if (instr->op == IR_END) {
            bool is_loop = ir_at(shader, shader->constructs.at[open].begin)->op == IR_LOOP;
            a->partings[open].arrivals += is_reachable && !is_loop;
            is_reachable = a->partings[open].arrivals;
            open = shader->constructs.at[open].parent;
        } else if (instr->op == IR_BREAK) {
            a->partings[instr->index].arrivals++;
            is_reachable = false;
            a->break_parent[at] = open;
            while (before_next_break <= at)
                a->next_break[before_next_break++] = at;
        }

        enum nature nature = nature_of(shader, instr);
        if (nature == ALWAYS_DIVERGENT)
            mark(a, at);
        else if (nature == AS_SOURCES)
            depend_on(a, at, ir_sources(shader, instr));
        else if (nature == AS_SECOND_SOURCE)
            depend_on(a, at, (struct ir_sources){&instr->src[1], 1});
    }

    while (before_next_break <= shader->instrs.count)
        a->next_break[before_next_break++] = shader->instrs.count;
}

/* Whether lanes that reach a phi at different times still bring the same value. */
static bool merges_one_value(const struct analysis *a, uint32_t construct, uint32_t phi)
{
    struct ir_sources operands = ir_sources(a->shader, ir_at(a->shader, phi));
    ir_value only = IR_NONE;

    for (uint32_t i = 0; i < operands.count; i++) {
        if (ir_at(a->shader, operands.at[i])->op == IR_UNDEF)
            continue;
        if (only && only != operands.at[i])
            return false;
        only = operands.at[i];
    }

    return only < a->shader->constructs.at[construct].begin ||
           (a->partings[construct].arrivals == 1 &&
            !a->partings[construct].left_on_different_trips);
}

static void mark_merging_phis(struct analysis *a, uint32_t construct)
{
    uint32_t end = a->shader->constructs.at[construct].end;
    uint32_t past_phis = ir_skip_phis(a->shader, end);

    for (uint32_t phi = end + 1; phi < past_phis; phi++) {
        if (!merges_one_value(a, construct, phi))
            mark(a, phi);
    }
}

/* Lanes wait in a construct from `from` on, so a later break out of it leaves them behind. */
static void part_from(struct analysis *a, uint32_t construct, uint32_t from)
{
    struct ir_parting *parting = &a->partings[construct];

    for (uint32_t at = a->next_break[from]; at < parting->from; at = a->next_break[at + 1]) {
        if (ir_at(a->shader, at)->index < construct)
            mark(a, at);
    }

    parting->from = MIN(parting->from, from);
}

static void note_escape(struct ir_parting *parting, uint32_t at)
{
    if (!parting->first_escape || at < parting->first_escape)
        parting->first_escape = at;
    parting->last_escape = MAX(parting->last_escape, at);
}

static void spread_from_break(struct analysis *a, uint32_t at)
{
    const struct ir_shader *shader = a->shader;
    uint32_t target = ir_at(shader, at)->index;
    struct ir_parting *parting = &a->partings[target];

    /* The lanes wait through all later trips of the loops that they leave. */
    uint32_t from = at;
    for (uint32_t left = a->break_parent[at]; left >= target;) {
        const struct ir_construct *construct = &shader->constructs.at[left];
        if (ir_at(shader, construct->begin)->op == IR_LOOP)
            from = construct->begin;
        if (left != target)
            note_escape(&a->partings[left], at);
        left = construct->parent;
    }
    part_from(a, target, from);

    bool *is_divergent = &a->divergent[shader->constructs.at[target].begin];
    bool leaves_loop = from != at;
    if (!*is_divergent || (leaves_loop && !parting->left_on_different_trips)) {
        *is_divergent = true;
        parting->left_on_different_trips |= leaves_loop;
        mark_merging_phis(a, target);
    }
}

static void spread_from(struct analysis *a, uint32_t at)
{
    const struct ir_instr *instr = ir_at(a->shader, at);

    if (instr->op == IR_IF) {
        part_from(a, instr->index, at);
        mark_merging_phis(a, instr->index);
    } else if (instr->op == IR_BREAK) {
        spread_from_break(a, at);
    }

    for (uint32_t i = a->first_dependent[at]; i; i = a->dependents.at[i].next)
        mark(a, a->dependents.at[i].instr);
}

bool *ir_analyse_partings(const struct ir_shader *shader, struct ir_parting *partings)
{
    struct arena *arena = &shader->compile->arena;
    uint32_t count = shader->instrs.count;
    bool *divergent = ARENA_NEW(arena, bool, count);
    struct arena_mark temporaries = arena_mark(arena);

    struct analysis a = {
        .shader = shader,
        .arena = arena,
        .divergent = divergent,
        .first_dependent = ARENA_NEW(arena, uint32_t, count),
        .next_break = ARENA_RAW(arena, uint32_t, count + 1),
        .break_parent = ARENA_RAW(arena, uint32_t, count),
        .partings = partings,
    };
    ARRAY_RESERVE(arena, &a.news, count);
    ARRAY_RESERVE(arena, &a.dependents, count);
    a.dependents.count = 1;
    for (uint32_t i = 0; i < shader->constructs.count; i++)
        partings[i] = (struct ir_parting){.from = shader->constructs.at[i].end};

    walk(&a);
    while (a.news.count)
        spread_from(&a, a.news.at[--a.news.count]);

    arena_rewind(arena, temporaries);
    return divergent;
}

bool ir_is_last(const struct ir_shader *shader, uint32_t construct, bool parent_is_last,
                bool sides_take_turns)
{
    const struct ir_construct *extent = &shader->constructs.at[construct];
    const struct ir_construct *outer = &shader->constructs.at[extent->parent];
    uint32_t next = extent->end + 1;

    if (!extent->parent)
        return next == shader->instrs.count;
    if (!parent_is_last || ir_at(shader, outer->begin)->op == IR_LOOP)
        return false;
    if (next == outer->end)
        return true;

    return ir_at(shader, outer->begin)->op == IR_IF && next == outer->middle &&
           (!sides_take_turns || outer->middle + 1 == outer->end);
}

bool *ir_analyse_divergence(const struct ir_shader *shader)
{
    struct arena *arena = &shader->compile->arena;
    return ir_analyse_partings(shader,
                               ARENA_RAW(arena, struct ir_parting, shader->constructs.count));
}
