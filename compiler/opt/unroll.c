/* Loop unrolling. A loop is unrolled by copying its body until the builder finds that a break is
 * certain, so the result is right whatever was predicted: if the end can still be reached after the
 * predicted trips, a real loop makes the rest.
 *
 * Trips are predicted by running the exit's condition on constants. That is done as the sweep
 * reaches the loop, so the index of an unrolled outer loop is a constant by then. */
#include "compiler/ir/fold.h"
#include "compiler/lower/access.h"
#include "compiler/opt/passes.h"

/* Limits on trips, and on trips times the cost of the body. */
#define MAX_TRIPS 32
#define MAX_COST 832
#define MAX_INDEXING_TRIPS 64 /* for a loop that indexes a private variable */
#define MAX_INDEXING_COST 4096
#define MAX_REQUESTED_TRIPS 4096 /* with IR_UNROLL */
#define MAX_REQUESTED_COST 65536

/* Once this many instructions have been repeated, or trips predicted, loops stay rolled. */
#define MAX_WORK 400000

#define MAX_EXITS 4
#define MAX_COUNTERS 8
#define MAX_EXPRESSION_DEPTH 5
#define UNKNOWN_TRIPS UINT32_MAX

struct loop_exit {
    ir_value condition;
    bool leaves_if;
};

struct loop {
    struct loop_exit exits[MAX_EXITS];
    uint32_t exit_count;
    uint32_t cost; /* of one trip, with inner loops unrolled as far as can be foreseen */
    bool indexes_variable;
    bool holds_rolled_loop;

    bool is_unrolling;
    uint32_t repeats_left;
};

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
};

/* Only at the top of a loop does a phi have an operand that comes after it. */
static bool is_loop_phi(const struct ir_shader *shader, ir_value value)
{
    const struct ir_instr *instr = ir_at(shader, value);
    return instr->op == IR_PHI && instr->list.count == 2 && ir_sources(shader, instr).at[1] > value;
}

static bool evaluate(const struct simulation *s, ir_value value, unsigned depth, uint64_t *result)
{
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

static uint32_t max_repeats(const struct ir_instr *marker, const struct loop *loop)
{
    uint32_t cost = MAX(loop->cost, 1);
    if (marker->flags & IR_DONT_UNROLL)
        return 0;

    /* The time goes into the inner loop, so more copies of it would gain little. */
    if (loop->holds_rolled_loop && !loop->indexes_variable)
        return 1;
    if (marker->flags & IR_UNROLL)
        return CLAMP(MAX_REQUESTED_COST / cost, 1, MAX_REQUESTED_TRIPS);
    if (loop->indexes_variable)
        return CLAMP(MAX_INDEXING_COST / cost, 1, MAX_INDEXING_TRIPS);
    return CLAMP(MAX_COST / cost, 1, MAX_TRIPS);
}

/* How often the loop's end is reached at most, if that is known and few enough to unroll. */
static uint32_t predict_repeats(const struct ir_shader *shader, const struct ir_rewriter *rw,
                                uint32_t begin, const struct loop *loop)
{
    struct simulation s = {.shader = shader, .rw = rw, .begin = begin};
    uint32_t limit = max_repeats(ir_at(shader, begin), loop);
    find_counters(&s);

    for (uint32_t repeats = 0; repeats <= limit; repeats++) {
        bool any_is_known = false;

        for (uint32_t i = 0; i < loop->exit_count; i++) {
            uint64_t condition;
            if (!evaluate(&s, loop->exits[i].condition, 0, &condition))
                continue;
            if (condition == loop->exits[i].leaves_if)
                return repeats;
            any_is_known = true;
        }

        if (!any_is_known)
            break;
        advance(&s);
    }
    return UNKNOWN_TRIPS;
}

/* Either half of `a || b` is enough to leave, and only one of them may be predictable. */
static void add_exit(const struct ir_shader *shader, struct loop *loop, struct loop_exit exit,
                     unsigned depth)
{
    const struct ir_instr *condition = ir_at(shader, exit.condition);
    if (depth == MAX_EXPRESSION_DEPTH || loop->exit_count == MAX_EXITS)
        return;

    if (condition->op == IR_INOT) {
        add_exit(shader, loop, (struct loop_exit){condition->src[0], !exit.leaves_if}, depth + 1);
    } else if (condition->op == (exit.leaves_if ? IR_IOR : IR_IAND)) {
        add_exit(shader, loop, (struct loop_exit){condition->src[0], exit.leaves_if}, depth + 1);
        add_exit(shader, loop, (struct loop_exit){condition->src[1], exit.leaves_if}, depth + 1);
    } else {
        loop->exits[loop->exit_count++] = exit;
    }
}

/* Notes a break, if it ends a side of an if and leaves the loop. */
static void note_exit(const struct ir_shader *shader, uint32_t at, uint32_t index,
                      struct loop *loop)
{
    const struct ir_construct *branch = ir_construct_of(shader, at + 1);
    const struct ir_instr *marker = ir_at(shader, branch->begin);
    bool leaves_loop = ir_at(shader, at)->index <= index;

    if (leaves_loop && marker->op == IR_IF)
        add_exit(shader, loop, (struct loop_exit){marker->src[0], at < branch->middle}, 0);
}

/* Visits a loop's own instructions; its inner loops have been measured. */
static void measure(const struct ir_shader *shader, struct loop *loops, uint32_t index)
{
    const struct ir_construct *construct = &shader->constructs.at[index];
    struct loop *loop = &loops[index];
    uint64_t cost = 0;

    for (uint32_t at = construct->begin + 1; at < construct->end; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        cost += estimate_cost(shader, instr);

        if (instr->op == IR_LOOP) {
            const struct loop *inner = &loops[instr->index];
            uint32_t repeats = predict_repeats(shader, NULL, at, inner);
            cost += (uint64_t)inner->cost * (repeats == UNKNOWN_TRIPS ? 1 : repeats);
            loop->indexes_variable |= inner->indexes_variable;
            loop->holds_rolled_loop |= inner->holds_rolled_loop || repeats == UNKNOWN_TRIPS;
            at = ir_construct_of(shader, at)->end;
        } else if (instr->op == IR_BREAK) {
            note_exit(shader, at, index, loop);
        } else if (is_variable_access(instr) && instr->src[IR_OFFSET] > construct->begin) {
            loop->indexes_variable = true;
        }
    }
    loop->cost = (uint32_t)MIN(cost, UINT32_MAX);
}

static uint32_t begin_loop(struct ir_rewriter *rw, struct loop *loop, uint32_t at, uint32_t *work)
{
    loop->repeats_left = UNKNOWN_TRIPS;
    if (rw->b->reachable && *work < MAX_WORK) {
        loop->repeats_left = predict_repeats(rw->from, rw, at, loop);
        *work += MIN(loop->repeats_left, max_repeats(ir_at(rw->from, at), loop));
    }

    loop->is_unrolling = loop->repeats_left != UNKNOWN_TRIPS;
    return loop->is_unrolling ? ir_rewrite_begin_unrolled(rw, at) : ir_rewrite_copy(rw, at);
}

static uint32_t end_trip(struct ir_rewriter *rw, struct loop *loop, uint32_t at, uint32_t *work)
{
    if (!loop->is_unrolling || !rw->b->reachable)
        return ir_rewrite_copy(rw, at);

    if (loop->repeats_left && *work < MAX_WORK) {
        *work += at - ir_construct_of(rw->from, at)->begin;
        loop->repeats_left--;
        return ir_rewrite_repeat(rw, at);
    }

    loop->is_unrolling = false;
    return ir_rewrite_roll_rest(rw, at);
}

void unroll_loops(struct ir_shader *shader)
{
    struct loop *loops = ARENA_NEW(&shader->compile->arena, struct loop, shader->constructs.count);
    bool any = false;

    for (uint32_t index = shader->constructs.count; index-- > 1;) {
        uint32_t begin = shader->constructs.at[index].begin;
        if (ir_at(shader, begin)->op != IR_LOOP)
            continue;

        measure(shader, loops, index);
        any = any || predict_repeats(shader, NULL, begin, &loops[index]) != UNKNOWN_TRIPS;
    }
    if (!any)
        return;

    struct ir_rewriter rw = ir_rewrite_begin(shader);
    uint32_t work = 0;

    for (uint32_t at = 1; at < shader->instrs.count;) {
        const struct ir_instr *instr = ir_at(shader, at);
        if (instr->op == IR_LOOP)
            at = begin_loop(&rw, &loops[instr->index], at, &work);
        else if (instr->op == IR_END)
            at = end_trip(&rw, &loops[instr->index], at, &work);
        else
            at = ir_rewrite_copy(&rw, at);
    }
    ir_rewrite_finish(&rw);
}
