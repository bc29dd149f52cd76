/* Code motion: each value is computed as seldom as it can be, from the same sources.
 *
 * An invariant leaves its loops if it may run where it was not asked for, and while the values that
 * this keeps alive through a loop are few. A value that only one side of an if uses sinks into that
 * side, but never into a loop. Nothing convergent moves, nor any load that a write may affect; a
 * load that is reorderable only because it is NonWritable does not sink. */
#include "compiler/opt/motion.h"

#include "compiler/ir/divergence.h"
#include "compiler/lower/lower.h"
#include "compiler/opt/passes.h"

enum register_kind {
    KIND_UNIFORM,
    KIND_DIVERGENT,
    KIND_COUNT,
};

/* How many more words may be live through a loop. */
static const int32_t hoisting_budgets[KIND_COUNT] = {[KIND_UNIFORM] = 48, [KIND_DIVERGENT] = 8};

struct loop_state {
    uint32_t outer; /* the loop around it, or 0 */
    int32_t hoisted_words[KIND_COUNT];
};

struct motion {
    const struct ir_shader *shader;
    struct placement *placements;
    struct loop_state *loops; /* by construct */
    const bool *divergent;
    uint32_t *uses_left; /* of a hoisted value: by instructions that were not hoisted as far */
    bool any_moves;
};

/* A divergent boolean is a mask, which is held like a uniform value. */
static void count_words(const struct motion *m, ir_value value, int sign, int32_t *words)
{
    const struct ir_instr *instr = ir_at(m->shader, value);
    if (instr->bits == 1)
        words[KIND_UNIFORM] += sign * (int32_t)m->shader->subgroup_size / 32;
    else
        words[m->divergent[value] ? KIND_DIVERGENT : KIND_UNIFORM] +=
            sign * instr->components * (int32_t)divide_round_up(instr->bits, 32);
}

/* Hoists out of one loop, if the value fits the budget once the sources that it frees are off. */
static bool try_to_hoist(struct motion *m, uint32_t at, uint32_t loop)
{
    const struct ir_instr *instr = ir_at(m->shader, at);
    uint32_t begin = m->shader->constructs.at[loop].begin;
    int32_t change[KIND_COUNT] = {0};
    count_words(m, at, 1, change);

    for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++) {
        ir_value source = instr->src[i];
        if (m->placements[source].place > begin)
            return false;
        if (source > begin && m->uses_left[source] == 1)
            count_words(m, source, -1, change);
    }

    int32_t *words = m->loops[loop].hoisted_words;
    for (unsigned kind = 0; kind < KIND_COUNT; kind++) {
        if (change[kind] > 0 && words[kind] + change[kind] > hoisting_budgets[kind])
            return false;
    }

    for (unsigned kind = 0; kind < KIND_COUNT; kind++)
        words[kind] += change[kind];
    m->placements[at].place = begin;
    return true;
}

static void hoist(struct motion *m, uint32_t at, uint32_t loop)
{
    const struct ir_instr *instr = ir_at(m->shader, at);
    if (!m->divergent) {
        m->divergent = ir_analyse_divergence(m->shader);
        m->uses_left = ir_count_uses(m->shader);
    }

    while (loop && try_to_hoist(m, at, loop))
        loop = m->loops[loop].outer;

    if (m->placements[at].place != at) {
        for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++)
            m->uses_left[instr->src[i]]--;
    }
}

/* Also notes the construct that each instruction is in. */
static void plan_hoisting(struct motion *m)
{
    const struct ir_shader *shader = m->shader;
    uint32_t construct = 0;
    uint32_t loop = 0;

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        m->placements[at] =
            (struct placement){.place = at, .construct = construct, .first_use = UINT32_MAX};

        if (instr->op == IR_LOOP) {
            m->loops[instr->index].outer = loop;
            loop = construct = instr->index;
        } else if (instr->op == IR_BLOCK || instr->op == IR_IF) {
            construct = instr->index;
        } else if (instr->op == IR_END) {
            loop = loop == construct ? m->loops[loop].outer : loop;
            construct = shader->constructs.at[construct].parent;
        } else if (loop && is_speculatable(instr)) {
            hoist(m, at, loop);
        }
    }
}

static bool can_sink(const struct ir_instr *instr)
{
    if (instr->op == IR_LOAD)
        return instr->flags & IR_REORDERABLE && !(instr->flags & IR_NON_WRITABLE);
    return ir_has(instr, IR_IS_PURE) && instr->op != IR_CONST && instr->op != IR_UNDEF;
}

/* The start of the innermost side of an if that holds all uses and is in no deeper loop, or 0. */
static uint32_t find_side(const struct motion *m, const struct placement *value)
{
    const struct ir_shader *shader = m->shader;
    uint32_t side = 0;

    for (uint32_t index = m->placements[value->first_use].construct; index > value->construct;) {
        const struct ir_construct *construct = &shader->constructs.at[index];
        enum ir_op op = ir_at(shader, construct->begin)->op;

        if (op == IR_LOOP)
            side = 0;
        else if (op == IR_IF && !side && value->last_use <= construct->middle)
            side = construct->begin + 1;
        else if (op == IR_IF && !side && value->first_use > construct->middle &&
                 value->last_use <= construct->end)
            side = construct->middle + 1;
        index = construct->parent;
    }
    return side;
}

static void note_use(struct motion *m, ir_value value, uint32_t at)
{
    struct placement *placement = &m->placements[value];
    placement->first_use = MIN(placement->first_use, at);
    placement->last_use = MAX(placement->last_use, at);
}

static void pin_operands(struct motion *m, uint32_t marker, uint32_t first)
{
    uint32_t past_phis = ir_skip_phis(m->shader, marker);
    for (uint32_t phi = marker + 1; phi < past_phis; phi++) {
        struct ir_sources operands = ir_sources(m->shader, ir_at(m->shader, phi));
        for (uint32_t i = first; i < operands.count; i++)
            note_use(m, operands.at[i], operands.at[i]);
    }
}

/* What a break carries may sink to that break. Other operands of phis stay where they are, so that
 * an empty side stays empty. */
static void note_operands(struct motion *m, uint32_t at)
{
    const struct ir_shader *shader = m->shader;
    const struct ir_instr *instr = ir_at(shader, at);
    const struct ir_construct *construct = ir_construct_of(shader, at);

    if (instr->op == IR_END) {
        pin_operands(m, construct->begin, 0);
        pin_operands(m, at, construct->break_count);
        return;
    }

    uint32_t past_phis = ir_skip_phis(shader, construct->end);
    for (uint32_t phi = construct->end + 1; phi < past_phis; phi++)
        note_use(m, ir_sources(shader, ir_at(shader, phi)).at[instr->edge], at);
}

/* Goes backward, so that a value follows its users, and the lists end up in program order. */
static void plan_sinking(struct motion *m)
{
    const struct ir_shader *shader = m->shader;

    for (uint32_t at = shader->instrs.count; at-- > 1;) {
        const struct ir_instr *instr = ir_at(shader, at);
        struct placement *placement = &m->placements[at];

        if (placement->place == at && placement->last_use && can_sink(instr)) {
            uint32_t side = find_side(m, placement);
            placement->place = side ? side : at;
        }

        for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++)
            note_use(m, instr->src[i], placement->place);
        if (instr->op == IR_END || instr->op == IR_BREAK)
            note_operands(m, at);

        if (placement->place != at) {
            placement->next = m->placements[placement->place].first;
            m->placements[placement->place].first = at;
            m->any_moves = true;
        }
    }
}

void move_code(struct ir_shader *shader)
{
    if (shader->constructs.count == 1)
        return;

    struct arena *arena = &shader->compile->arena;
    struct motion m = {
        .shader = shader,
        .placements = ARENA_RAW(arena, struct placement, shader->instrs.count),
        .loops = ARENA_NEW(arena, struct loop_state, shader->constructs.count),
    };
    m.placements[IR_NONE] = (struct placement){0};

    plan_hoisting(&m);
    m.any_moves = plan_sharing(shader, m.placements);
    plan_sinking(&m);
    if (!m.any_moves)
        return;

    struct ir_rewriter rw = ir_rewrite_begin(shader);
    rw.b->lower = lower_operations;

    for (uint32_t at = 1; at < shader->instrs.count;) {
        for (uint32_t moved = m.placements[at].first; moved; moved = m.placements[moved].next)
            rw.map[moved] = ir_emit(rw.b, ir_rewrite_sources(&rw, moved));
        at = m.placements[at].place == at ? ir_rewrite_copy(&rw, at) : at + 1;
    }
    ir_rewrite_finish(&rw);
}
