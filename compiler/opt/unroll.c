/* Loop unrolling, as far as it gains.
 *
 * Unrolling saves a few instructions a trip, which counts only where the body is small, and lets
 * neighbouring trips share loads. It saves far more if the counter indexes a private variable,
 * which can then live in registers with no selects. Its price is code, and the time to compile
 * that. So each kind of loop has an allowance, and a loop that asks for more gets a few copies of
 * its body inside a real loop.
 *
 * A loop is unrolled whole by copying its body until the builder finds that a break is certain, so
 * the result is right whatever was predicted: if the end can still be reached after the predicted
 * trips, a real loop makes the rest. Trips are counted as the sweep reaches the loop, so the index
 * of an unrolled outer loop is a constant by then. */
#include "compiler/lower/access.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/trips.h"

enum loop_trait {
    LOOP_IS_ASKED_FOR = 1 << 0,     /* with IR_UNROLL */
    LOOP_INDEXES_VARIABLE = 1 << 1, /* with its own counters, or through an inner loop's bound */
    LOOP_IS_EVEN = 1 << 2,          /* its trips steer no other loop's, and none steers its own */
    LOOP_HOLDS_NO_LOOP = 1 << 3,    /* once those inside it are unrolled */
};

/* A loop with these traits is unrolled whole up to this many trips and instructions. */
static const struct allowance {
    unsigned traits;
    uint32_t trips;
    uint32_t cost;
} allowances[] = {
    {0, 1, UINT32_MAX},
    {LOOP_HOLDS_NO_LOOP, 32, 704},
    {LOOP_HOLDS_NO_LOOP | LOOP_IS_ASKED_FOR | LOOP_IS_EVEN, 4096, 3072},
    {LOOP_INDEXES_VARIABLE, 4, 4096},
    {LOOP_INDEXES_VARIABLE, 64, 1280},
    {LOOP_INDEXES_VARIABLE | LOOP_HOLDS_NO_LOOP, 32, 4096},
    {LOOP_INDEXES_VARIABLE | LOOP_IS_ASKED_FOR, 4096, 1792},
    {LOOP_INDEXES_VARIABLE | LOOP_IS_ASKED_FOR | LOOP_HOLDS_NO_LOOP, 4096, 65536},
};

/* The same for a loop that is unrolled in part; `trips` is for one round of the real loop. */
static const struct allowance partial_allowance = {
    LOOP_HOLDS_NO_LOOP | LOOP_IS_ASKED_FOR | LOOP_IS_EVEN, 16, 1024};
#define MAX_COUNTED_TRIPS 4096

/* A real loop's blocks take as long to compile as this many instructions. */
#define ROLLED_LOOP_COST 16

/* Once a shader has had this many instructions repeated, or trips counted, loops stay rolled. */
#define BASE_BUDGET 131072
#define BUDGET_PER_INSTRUCTION 8

/* The same for the values computed in counting, of which one trip can take thousands. */
#define COUNTING_STEPS (1u << 23)

/* A set of the loops around an instruction, with a bit for each depth. The deepest share one. */
typedef uint32_t loop_set;
#define DEEPEST_BIT 30

/* Beside the loops that a value depends on: it stays unknown however they are unrolled. */
#define NEVER_CONSTANT (1u << 31)

struct loop {
    struct loop_exits exits;
    unsigned traits;
    uint32_t outer; /* the loop around it, or 0 */
    uint32_t depth;

    /* Of what unrolling leaves of one trip, as far as can be foreseen. That leaves out the inner
     * loops whose trips it steers, which have the cost of one of their trips in `steered_cost`. */
    uint64_t cost;
    uint64_t steered_cost;

    loop_set indexing; /* the loops whose counters index a variable in it */
    loop_set steering; /* the loops whose counters decide when it, or a loop in it, ends */

    /* During the sweep. */
    struct trips trips;
    uint32_t copies; /* of the body in a real loop; 0 if it is unrolled whole */
    uint32_t trip;
};

struct unroller {
    const struct ir_shader *shader;
    struct loop *loops; /* by construct */
    struct ir_rewriter rw;
    int64_t budget;
    uint32_t counting_steps;    /* that are left */
    const struct loop *partial; /* the last one that was unrolled in part, or NULL */
};

/* ---- The plan for one loop ---- */

static bool applies(const struct allowance *allowance, const struct loop *loop)
{
    return !(allowance->traits & ~loop->traits);
}

/* A steered loop is taken to make as many trips as the one that steers it. */
static uint64_t cost_of_trips(const struct loop *loop, uint64_t trips)
{
    return trips * (loop->cost + trips * loop->steered_cost);
}

static bool fits(const struct allowance *allowance, const struct loop *loop, uint32_t trips)
{
    return applies(allowance, loop) && trips <= allowance->trips &&
           cost_of_trips(loop, trips) <= allowance->cost;
}

static uint32_t most_trips_to_count(const struct loop *loop)
{
    uint32_t most = applies(&partial_allowance, loop) ? MAX_COUNTED_TRIPS : 0;
    for (unsigned i = 0; i < ARRAY_LENGTH(allowances); i++) {
        if (applies(&allowances[i], loop))
            most = MAX(most, allowances[i].trips);
    }
    return most;
}

static uint32_t choose_copies(const struct loop *loop)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(allowances); i++) {
        if (fits(&allowances[i], loop, loop->trips.repeats))
            return 0;
    }

    /* A power of two keeps the alignment of what the counter indexes. */
    uint32_t copies = 1;
    while (loop->trips.is_sure && fits(&partial_allowance, loop, copies * 2))
        copies *= 2;
    return copies;
}

/* Returns how many trips it has counted. */
static uint32_t plan_loop(struct unroller *u, const struct ir_rewriter *rw, uint32_t begin,
                          struct loop *loop)
{
    const struct ir_shader *shader = u->shader;
    uint32_t most = ir_at(shader, begin)->flags & IR_DONT_UNROLL ? 0 : most_trips_to_count(loop);
    loop->trips = count_trips(shader, rw, begin, &loop->exits, most, &u->counting_steps);
    loop->copies = loop->trips.repeats == UNKNOWN_REPEATS ? 1 : choose_copies(loop);
    return MIN(loop->trips.repeats, most);
}

/* ---- Measuring ---- */

static loop_set own_bit(const struct loop *loop)
{
    return 1u << MIN(loop->depth - 1, DEEPEST_BIT);
}

static loop_set loops_around(const struct loop *loop)
{
    return own_bit(loop) - 1;
}

static void add_to_outer_loop(struct loop *outer, const struct loop *loop, loop_set steering)
{
    uint64_t cost = MIN(loop->cost + loop->steered_cost, UINT32_MAX);
    if (loop->copies)
        outer->cost += cost * loop->copies + ROLLED_LOOP_COST;
    else if (steering)
        outer->steered_cost += cost;
    else
        outer->cost += cost_of_trips(loop, loop->trips.repeats);

    if (loop->copies || !(loop->traits & LOOP_HOLDS_NO_LOOP))
        outer->traits &= ~LOOP_HOLDS_NO_LOOP;
    outer->indexing |= loop->indexing & loops_around(loop);
    outer->steering |= loop->steering & loops_around(loop);
}

/* `counted_by` has, for each value, the loops on whose phis it depends. */
static void finish_measuring(struct unroller *u, uint32_t index, const loop_set *counted_by)
{
    struct loop *loop = &u->loops[index];
    if (loop->indexing & own_bit(loop))
        loop->traits |= LOOP_INDEXES_VARIABLE;
    if (!(loop->steering & own_bit(loop)))
        loop->traits |= LOOP_IS_EVEN;
    plan_loop(u, NULL, u->shader->constructs.at[index].begin, loop);

    const struct loop_exit *exit = loop->trips.exit;
    loop_set steering = exit ? counted_by[exit->condition] & loops_around(loop) : 0;
    loop->steering |= steering;
    if (steering)
        loop->traits &= ~LOOP_IS_EVEN;
    if (loop->traits & LOOP_INDEXES_VARIABLE)
        loop->indexing |= steering;

    if (loop->outer)
        add_to_outer_loop(&u->loops[loop->outer], loop, steering);
}

/* A loop's phi is taken to be a counter if it starts as one. */
static loop_set find_counting_loops(const struct ir_shader *shader, const loop_set *counted_by,
                                    uint32_t at, const struct loop *loop)
{
    const struct ir_instr *instr = ir_at(shader, at);
    struct ir_sources sources = ir_sources(shader, instr);
    if (is_loop_phi(shader, at)) {
        bool is_float = ir_has(ir_at(shader, sources.at[1]), IR_IS_FLOAT);
        return counted_by[sources.at[0]] | own_bit(loop) | (is_float ? NEVER_CONSTANT : 0);
    }

    loop_set set = ir_has(instr, IR_IS_ARITHMETIC) || instr->op == IR_IF ? 0 : NEVER_CONSTANT;
    for (uint32_t i = 0; i < sources.count; i++)
        set |= counted_by[sources.at[i]];
    return set & (NEVER_CONSTANT | own_bit(loop) | loops_around(loop));
}

/* Unrolling leaves nothing of arithmetic on counters, nor of the accesses to variables that it
 * gives a place. A break is counted with its `if`. */
static void measure_instruction(const struct ir_shader *shader, const loop_set *counted_by,
                                uint32_t at, struct loop *loop)
{
    const struct ir_instr *instr = ir_at(shader, at);
    loop_set needs = counted_by[at];

    if (instr->op == IR_BREAK) {
        needs = 0;
    } else if (is_variable_access(instr)) {
        needs = counted_by[instr->src[IR_OFFSET]];
        loop->indexing |= needs;
    }

    if (needs & NEVER_CONSTANT)
        loop->cost += estimate_cost(shader, instr);
}

/* Returns whether any loop is likely to be unrolled. */
static bool measure_loops(struct unroller *u)
{
    const struct ir_shader *shader = u->shader;
    struct arena_mark mark = arena_mark(&shader->compile->arena);
    loop_set *counted_by = ARENA_NEW(&shader->compile->arena, loop_set, shader->instrs.count);
    uint32_t index = 0;
    bool any = false;

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        struct loop *loop = &u->loops[index];

        if (instr->op == IR_LOOP) {
            u->loops[instr->index] = (struct loop){
                .traits = LOOP_HOLDS_NO_LOOP | (instr->flags & IR_UNROLL ? LOOP_IS_ASKED_FOR : 0),
                .outer = index,
                .depth = loop->depth + 1,
                .cost = 1,
            };
            index = instr->index;
        } else if (index && instr->op == IR_END && instr->index == index) {
            finish_measuring(u, index, counted_by);
            any |= loop->copies != 1;
            index = loop->outer;
        } else if (index) {
            counted_by[at] = find_counting_loops(shader, counted_by, at, loop);
            measure_instruction(shader, counted_by, at, loop);
            if (instr->op == IR_BREAK)
                note_loop_exits(shader, at, index, &loop->exits);
        } else {
            counted_by[at] = instr->op == IR_CONST ? 0 : NEVER_CONSTANT;
        }
    }

    arena_rewind(&shader->compile->arena, mark);
    return any;
}

/* ---- The sweep ---- */

static uint32_t begin_loop(struct unroller *u, struct loop *loop, uint32_t at)
{
    loop->trip = 0;
    loop->copies = 1;
    if (u->rw.b->reachable && u->budget > 0)
        u->budget -= plan_loop(u, &u->rw, at, loop);
    if (loop->copies > 1)
        u->partial = loop;

    return loop->copies ? ir_rewrite_copy(&u->rw, at) : ir_rewrite_begin_unrolled(&u->rw, at);
}

static uint32_t end_trip(struct unroller *u, struct loop *loop, uint32_t at)
{
    if (!u->rw.b->reachable || ++loop->trip == loop->copies)
        return ir_rewrite_copy(&u->rw, at);

    if (loop->copies || (loop->trip <= loop->trips.repeats && u->budget > 0)) {
        u->budget -= at - ir_construct_of(u->shader, at)->begin;
        return ir_rewrite_repeat(&u->rw, at);
    }

    loop->trip = 0;
    loop->copies = 1;
    return ir_rewrite_roll_rest(&u->rw, at);
}

/* Of the copies in a real loop, only the one that makes the last trip needs the counted exit.
 * `at` is any instruction, and this is true only for the condition of that exit. */
static bool is_never_taken(const struct loop *loop, uint32_t at)
{
    return loop->copies > 1 && loop->trips.exit->condition == at &&
           loop->trip != loop->trips.repeats % loop->copies;
}

static uint32_t copy_instruction(struct unroller *u, uint32_t at)
{
    const struct ir_instr *instr = ir_at(u->shader, at);
    if (instr->op == IR_LOOP)
        return begin_loop(u, &u->loops[instr->index], at);
    if (instr->op == IR_END && u->loops[instr->index].depth)
        return end_trip(u, &u->loops[instr->index], at);

    if (!u->partial || !is_never_taken(u->partial, at))
        return ir_rewrite_copy(&u->rw, at);

    u->rw.map[at] = ir_const(u->rw.b, 1, !u->partial->trips.exit->leaves_if);
    return at + 1;
}

static bool has_loops(const struct ir_shader *shader)
{
    for (uint32_t index = 1; index < shader->constructs.count; index++) {
        if (ir_at(shader, shader->constructs.at[index].begin)->op == IR_LOOP)
            return true;
    }
    return false;
}

void unroll_loops(struct ir_shader *shader)
{
    if (!has_loops(shader))
        return;

    struct unroller u = {
        .shader = shader,
        .loops = ARENA_NEW(&shader->compile->arena, struct loop, shader->constructs.count),
        .budget = BASE_BUDGET + (int64_t)BUDGET_PER_INSTRUCTION * shader->instrs.count,
        .counting_steps = COUNTING_STEPS,
    };
    if (!measure_loops(&u))
        return;

    u.rw = ir_rewrite_begin(shader);
    for (uint32_t at = 1; at < shader->instrs.count;)
        at = copy_instruction(&u, at);
    ir_rewrite_finish(&u.rw);
}
