#include "compiler/opt/trips.h"

#include "compiler/ir/fold.h"

#define MAX_COUNTERS 8
#define MAX_EXPRESSION_DEPTH 5

/* The state of a loop on one trip, as far as it is constant. */
struct simulation {
    const struct ir_shader *shader;
    const struct ir_rewriter *rw; /* NULL before the sweep; outer loops are then on trip 0 */
    uint32_t begin;

    struct {
        ir_value phi;
        uint64_t value;
    } counters[MAX_COUNTERS];
    uint32_t counter_count;
    uint32_t steps;  /* how many values it has looked at */
    bool is_inexact; /* it has computed with floats, which a GPU may round otherwise */
};

static bool evaluate(struct simulation *s, ir_value value, unsigned depth, uint64_t *result)
{
    s->steps++;

    const struct ir_instr *instr = ir_at(s->shader, value);
    if (value < s->begin && s->rw)
        instr = ir_def(s->rw->b, s->rw->map[value]);

    if (instr->op == IR_CONST) {
        *result = instr->constant;
        return true;
    }

    for (uint32_t i = 0; i < s->counter_count; i++) {
        if (s->counters[i].phi == value) {
            *result = s->counters[i].value;
            return true;
        }
    }

    if ((value < s->begin && s->rw) || depth == MAX_EXPRESSION_DEPTH)
        return false;
    if (value < s->begin && is_loop_phi(s->shader, value))
        return evaluate(s, ir_sources(s->shader, instr).at[0], depth + 1, result);
    if (!ir_has(instr, IR_IS_ARITHMETIC))
        return false;

    uint64_t sources[3] = {0};
    for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++) {
        if (!evaluate(s, instr->src[i], depth + 1, &sources[i]))
            return false;
    }
    s->is_inexact |= ir_has(instr, IR_IS_FLOAT);
    *result = ir_fold(s->shader, instr, ir_at(s->shader, instr->src[0])->bits, sources);
    return true;
}

/* Takes the phis that start as a constant and whose next value follows from the counters. */
static void find_counters(struct simulation *s)
{
    for (uint32_t at = s->begin + 1; ir_at(s->shader, at)->op == IR_PHI; at++) {
        const ir_value *operands = ir_sources(s->shader, ir_at(s->shader, at)).at;
        uint64_t value;
        if (s->counter_count == MAX_COUNTERS || !evaluate(s, operands[0], 0, &value))
            continue;

        s->counters[s->counter_count].phi = at;
        s->counters[s->counter_count++].value = value;
        if (!evaluate(s, operands[1], 0, &value))
            s->counter_count--;
    }
}

static void advance(struct simulation *s)
{
    uint64_t next[MAX_COUNTERS] = {0};
    for (uint32_t i = 0; i < s->counter_count; i++)
        evaluate(s, ir_sources(s->shader, ir_at(s->shader, s->counters[i].phi)).at[1], 0, &next[i]);
    for (uint32_t i = 0; i < s->counter_count; i++)
        s->counters[i].value = next[i];
}

static struct trips run_trips(struct simulation *s, const struct loop_exits *exits,
                              uint32_t max_repeats, uint32_t max_steps)
{
    for (uint32_t repeats = 0; repeats <= max_repeats && s->steps < max_steps; repeats++) {
        bool any_is_known = false;
        for (const struct loop_exit *exit = exits->at; exit < exits->at + exits->count; exit++) {
            uint64_t condition;
            if (!evaluate(s, exit->condition, 0, &condition))
                continue;
            if (condition == exit->leaves_if)
                return (struct trips){repeats, exit, exit->is_on_every_trip && !s->is_inexact};
            any_is_known = true;
        }

        if (!any_is_known)
            break;
        advance(s);
    }
    return (struct trips){.repeats = UNKNOWN_REPEATS};
}

struct trips count_trips(const struct ir_shader *shader, const struct ir_rewriter *rw,
                         uint32_t begin, const struct loop_exits *exits, uint32_t max_repeats,
                         uint32_t *steps_left)
{
    struct simulation s = {.shader = shader, .rw = rw, .begin = begin};
    if (*steps_left)
        find_counters(&s);

    struct trips trips = run_trips(&s, exits, max_repeats, *steps_left);
    *steps_left -= MIN(*steps_left, s.steps);
    return trips;
}

/* Either half of `a || b` is enough to leave, and only one of them may be predictable. */
static void add_exit(const struct ir_shader *shader, struct loop_exits *exits,
                     struct loop_exit exit, unsigned depth)
{
    const struct ir_instr *condition = ir_at(shader, exit.condition);
    if (depth == MAX_EXPRESSION_DEPTH || exits->count == MAX_LOOP_EXITS)
        return;

    bool is_either = condition->op == (exit.leaves_if ? IR_IOR : IR_IAND);
    if (!is_either && condition->op != IR_INOT) {
        exits->at[exits->count++] = exit;
        return;
    }

    exit.leaves_if ^= !is_either;
    for (unsigned i = 0; i < ir_ops[condition->op].source_count; i++) {
        exit.condition = condition->src[i];
        add_exit(shader, exits, exit, depth + 1);
    }
}

void note_loop_exits(const struct ir_shader *shader, uint32_t at, uint32_t loop,
                     struct loop_exits *exits)
{
    /* A break is the last instruction of its side. */
    const struct ir_construct *branch = ir_construct_of(shader, at + 1);
    const struct ir_instr *marker = ir_at(shader, branch->begin);
    if (ir_at(shader, at)->index > loop || marker->op != IR_IF)
        return;

    struct loop_exit exit = {
        .condition = marker->src[0],
        .leaves_if = at < branch->middle,
        .is_on_every_trip = branch->parent == loop,
    };
    add_exit(shader, exits, exit, 0);
}
