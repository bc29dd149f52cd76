/* Loops. Each has a counter that ends it, and may carry other values from trip to trip. */
#include "tests/random/generator/generator.h"

#define MAX_CARRIED 3
#define MAX_REPEATS 40 /* of the innermost statement of a nest */
#define DYNAMIC_TRIPS 4

/* The loop goes on while `counter test limit` holds. */
struct counting {
    struct value start;
    struct value limit;
    uint64_t step;
    SpvOp test;
    uint32_t trips; /* at most */
};

struct loop {
    uint32_t header;
    uint32_t next;
    uint32_t merge;
    struct counting counting;
    bool tests_at_end;

    /* The first is the counter. */
    uint32_t phi_count;
    struct value phis[1 + MAX_CARRIED];
    uint32_t next_ids[1 + MAX_CARRIED];
};

static bool holds(SpvOp test, uint64_t a, uint64_t b, unsigned bits)
{
    bool is_signed = (test - SpvOpUGreaterThan) % 2;
    uint64_t flip = is_signed ? UINT64_C(1) << (bits - 1) : 0;
    a = (a ^ flip) & low_bits(bits);
    b = (b ^ flip) & low_bits(bits);

    switch (test - is_signed) {
    case SpvOpUGreaterThan:
        return a > b;
    case SpvOpUGreaterThanEqual:
        return a >= b;
    case SpvOpULessThan:
        return a < b;
    default:
        return a <= b;
    }
}

/* From any number, up or down, and perhaps through a wrap, with any test that then ends it. */
static struct counting constant_counting(struct generator *g, struct type type, uint32_t max_trips)
{
    static const uint8_t trip_counts[] = {1, 2, 2, 3, 3, 4, 4, 5, 8, 33};
    static const int8_t steps[] = {1, 1, 1, -1, 2, 3, -4};
    uint32_t trips = PICK_FROM(g, trip_counts);
    struct counting counting = {.trips = MIN(trips, max_trips), .step = PICK_FROM(g, steps)};

    uint64_t start = one_in(g, 3) ? pick_number(g, type.bits) : 0;
    uint64_t limit = start + counting.step * counting.trips;
    counting.start = constant(g, type, start);
    counting.limit = constant(g, type, limit);

    counting.test = SpvOpUGreaterThan + pick(g, SpvOpSLessThanEqual - SpvOpUGreaterThan + 1);

    /* A test that still holds at the limit adds a trip. */
    unsigned extra = holds(counting.test, limit, limit, type.bits);
    bool ends = !holds(counting.test, limit + extra * counting.step, limit, type.bits);
    if (ends && counting.trips + extra <= max_trips &&
        holds(counting.test, start, limit, type.bits))
        counting.trips += extra;
    else
        counting.test = SpvOpINotEqual;
    return counting;
}

static struct counting pick_counting(struct generator *g)
{
    uint32_t max_trips = MAX(MAX_REPEATS / g->flow.repeats, 1);
    struct type type = pick_integer_type(g);
    if (!one_in(g, 2) || max_trips < DYNAMIC_TRIPS)
        return constant_counting(g, type, max_trips);

    struct counting counting = {constant(g, type, 0), .step = 1, .test = SpvOpULessThan,
                                .trips = DYNAMIC_TRIPS};
    counting.limit = g->flow.is_uniform ? uniform_expression(g, type) : any_expression(g, type);
    counting.limit = with_number(g, SpvOpBitwiseAnd, counting.limit, DYNAMIC_TRIPS - 1);
    if (one_in(g, 2))
        counting.limit = with_number(g, SpvOpIAdd, counting.limit, 1);
    return counting;
}

static void write_header(struct generator *g, struct loop *loop)
{
    struct value starts[1 + MAX_CARRIED] = {loop->counting.start};
    loop->phi_count = 1 + pick(g, MAX_CARRIED + 1);
    struct type type = pick_value_type(g);
    g->expression_depth += 2;
    for (uint32_t i = 1; i < loop->phi_count; i++)
        starts[i] = storable(g, any_expression(g, type));
    g->expression_depth -= 2;

    uint32_t before = g->body->label;
    emit_void(g, SpvOpBranch, &loop->header, 1);
    begin_block(g, loop->header);

    for (uint32_t i = 0; i < loop->phi_count; i++) {
        loop->next_ids[i] = module_id(&g->module);
        uint32_t id = emit(g, SpvOpPhi, type_id(g, starts[i].type),
                           WORDS(starts[i].id, before, loop->next_ids[i], loop->next));
        loop->phis[i] = stored_value(id, starts[i].type);
        loop->phis[i].is_uniform = starts[i].is_uniform && (i == 0 || one_in(g, 2));
        keep(g, loop->phis[i]);
    }
}

static void write_next_trip(struct generator *g, const struct loop *loop)
{
    const struct counting *counting = &loop->counting;
    struct value counter = with_number(g, SpvOpIAdd, loop->phis[0], counting->step);

    for (uint32_t i = 0; i < loop->phi_count; i++) {
        struct value phi = loop->phis[i];
        struct value other = loop->phis[i % MAX(loop->phi_count - 1, 1) + (loop->phi_count > 1)];
        struct value value = counter;

        /* Phis that take each other's values make cycles of copies. */
        if (i && one_in(g, 3) && (other.is_uniform || !phi.is_uniform))
            value = other;
        else if (i)
            value = phi.is_uniform ? uniform_expression(g, phi.type) : expression(g, phi.type);
        value = storable(g, value);
        emit_void(g, SpvOpCopyObject, WORDS(type_id(g, phi.type), loop->next_ids[i], value.id));
    }

    if (!loop->tests_at_end) {
        emit_void(g, SpvOpBranch, &loop->header, 1);
        return;
    }
    struct value goes_on = compare(g, counting->test, counter, counting->limit);
    emit_void(g, SpvOpBranchConditional, WORDS(goes_on.id, loop->header, loop->merge));
}

void loop_statement(struct generator *g)
{
    static const SpvLoopControlMask controls[] = {0, 0, SpvLoopControlUnrollMask,
                                                  SpvLoopControlDontUnrollMask};
    struct flow outer = g->flow;
    if (!one_in(g, 3))
        diverge(g);

    struct loop loop = {.counting = pick_counting(g)};
    loop.tests_at_end = one_in(g, 3);
    loop.header = module_id(&g->module);
    loop.next = module_id(&g->module);
    loop.merge = module_id(&g->module);
    write_header(g, &loop);
    uint32_t scope = g->body->values.count;

    uint32_t body = module_id(&g->module);
    struct value goes_on = constant(g, BOOL, true);
    if (!loop.tests_at_end)
        goes_on = compare(g, loop.counting.test, loop.phis[0], loop.counting.limit);
    emit_void(g, SpvOpLoopMerge, WORDS(loop.merge, loop.next, PICK_FROM(g, controls)));
    if (loop.tests_at_end)
        emit_void(g, SpvOpBranch, &body, 1);
    else
        emit_void(g, SpvOpBranchConditional, WORDS(goes_on.id, body, loop.merge));

    g->flow.is_in_loop = true;
    g->flow.break_label = loop.merge;
    g->flow.continue_label = loop.next;
    g->flow.repeats *= loop.counting.trips;
    begin_block(g, body);
    statements(g, 65);
    emit_void(g, SpvOpBranch, &loop.next, 1);

    begin_block(g, loop.next);
    write_next_trip(g, &loop);
    begin_block(g, loop.merge);

    /* The phis stay in scope, but lanes that left at different trips no longer agree on them. */
    for (uint32_t i = scope - loop.phi_count; i < scope; i++)
        g->body->values.at[i].is_uniform &= g->flow.is_uniform;
    g->flow = outer;
}
