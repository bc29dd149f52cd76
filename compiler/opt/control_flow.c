/* Control-flow simplification: each instruction that is not speculatable runs for the same lanes as
 * before, in the same order, and lanes meet again no later than they did.
 *
 * control_flow.h lists the shapes. This file emits them. */
#include "compiler/opt/control_flow.h"

#include "compiler/opt/passes.h"

struct construct_state {
    ir_value guard;      /* it is entered only if this holds too */
    ir_value also_if;    /* it is entered if this holds, too */
    ir_value condition;  /* with those two */
    uint32_t open_elses; /* of a block: the ifs that its end closes */
    bool has_last_edge;  /* of a block: a break at its end has set its phis */
};

struct reshaper {
    struct ir_rewriter rw;
    const struct construct_plan *plans;
    struct construct_state *states;
};

static ir_value combine_condition(struct reshaper *r, uint32_t at)
{
    const struct ir_instr *marker = ir_at(r->rw.from, at);
    struct construct_state *state = &r->states[marker->index];

    state->condition = r->rw.map[marker->src[0]];
    if (state->guard)
        state->condition = ir_op2(r->rw.b, IR_IAND, state->guard, state->condition);
    if (state->also_if)
        state->condition = ir_op2(r->rw.b, IR_IOR, state->also_if, state->condition);
    return state->condition;
}

static uint32_t copy_if(struct ir_rewriter *rw, uint32_t at, ir_value condition)
{
    ir_value *mapped = &rw->map[ir_at(rw->from, at)->src[0]];
    ir_value original = *mapped;

    *mapped = condition;
    uint32_t next = ir_rewrite_copy(rw, at);
    *mapped = original;
    return next;
}

static uint32_t begin_if(struct reshaper *r, uint32_t at)
{
    const struct ir_construct *branch = ir_construct_of(r->rw.from, at);
    const struct construct_plan *plan = &r->plans[ir_at(r->rw.from, at)->index];
    ir_value condition = combine_condition(r, at);

    switch (plan->shape) {
    case SHAPE_KEEP:
        return copy_if(&r->rw, at, condition);
    case SHAPE_SELECT:
        return at + 1;
    case SHAPE_GUARD:
        r->states[plan->partner].guard = condition;
        return at + 1;
    case SHAPE_CHAIN:
        r->states[plan->partner].also_if = condition;
        return branch->end + 1;
    default:
        ir_begin_if(r->rw.b, plan->exits_first ? condition : ir_op1(r->rw.b, IR_INOT, condition));
        return (plan->exits_first ? at : branch->middle) + 1;
    }
}

/* Gives the phis after `end` the values of one edge, and returns the index past them. */
static uint32_t map_phis(struct ir_rewriter *rw, uint32_t end, uint32_t edge)
{
    uint32_t past_phis = ir_skip_phis(rw->from, end);
    for (uint32_t phi = end + 1; phi < past_phis; phi++)
        rw->map[phi] = rw->map[ir_sources(rw->from, ir_at(rw->from, phi)).at[edge]];
    return past_phis;
}

static uint32_t select_phis(struct reshaper *r, uint32_t end)
{
    const struct ir_shader *shader = r->rw.from;
    uint32_t index = ir_at(shader, end)->index;
    uint32_t past_phis = map_phis(&r->rw, end, 0);

    for (uint32_t phi = end + 1; phi < past_phis && r->rw.b->reachable; phi++) {
        if (r->plans[index].shape == SHAPE_GUARD &&
            is_phi_of_inner_if(shader, &r->plans[index], phi))
            continue;

        ir_value otherwise = r->rw.map[ir_sources(shader, ir_at(shader, phi)).at[1]];
        r->rw.map[phi] = ir_select(r->rw.b, r->states[index].condition, r->rw.map[phi], otherwise);
    }
    return past_phis;
}

static uint32_t end_side_of_exit(struct reshaper *r, uint32_t at)
{
    const struct ir_construct *branch = ir_construct_of(r->rw.from, at);
    const struct construct_plan *plan = &r->plans[ir_at(r->rw.from, at)->index];

    if (plan->exits_first != (at == branch->middle))
        return map_phis(&r->rw, branch->end, plan->exits_first);

    if (plan->shape == SHAPE_EXIT_TO_ELSE) {
        ir_begin_else(r->rw.b);
        r->states[plan->home].open_elses++;
    } else {
        ir_end(r->rw.b);
    }
    return (plan->exits_first ? branch->middle : branch->begin) + 1;
}

static uint32_t end_block(struct reshaper *r, uint32_t at)
{
    const struct construct_state *state = &r->states[ir_at(r->rw.from, at)->index];
    if (!state->has_last_edge)
        ir_rewrite_set_phis(&r->rw, at, ir_construct_of(r->rw.from, at)->break_count);

    for (uint32_t i = 0; i < state->open_elses; i++)
        ir_end(r->rw.b);
    return ir_rewrite_close(&r->rw, at);
}

static uint32_t end_side(struct reshaper *r, uint32_t at)
{
    const struct ir_shader *shader = r->rw.from;
    const struct ir_instr *marker = ir_at(shader, at);
    const struct construct_plan *plan = &r->plans[marker->index];

    if (is_exit(plan))
        return end_side_of_exit(r, at);
    if (plan->shape != SHAPE_KEEP)
        return marker->op == IR_ELSE ? at + 1 : select_phis(r, at);
    if (ir_at(shader, ir_construct_of(shader, at)->begin)->op == IR_BLOCK)
        return end_block(r, at);
    return ir_rewrite_copy(&r->rw, at);
}

static uint32_t copy_break(struct reshaper *r, uint32_t at)
{
    const struct ir_shader *shader = r->rw.from;
    const struct ir_instr *jump = ir_at(shader, at);
    const struct ir_construct *target = ir_construct_of(shader, at);

    /* A break is the last instruction of its side. */
    uint32_t around = ir_at(shader, at + 1)->index;
    uint32_t home = home_of(shader, r->plans, around, at);

    bool ends_block = home == jump->index && ir_at(shader, target->begin)->op == IR_BLOCK;
    if (ends_block || (home == around && r->plans[around].shape == SHAPE_EXIT_TO_ELSE)) {
        ir_rewrite_set_phis(&r->rw, target->end, jump->edge);
        r->states[jump->index].has_last_edge |= ends_block;
        return at + 1;
    }

    uint32_t taken = at;
    for (uint32_t next; (next = find_threaded_break(shader, taken)); taken = next)
        map_phis(&r->rw, ir_construct_of(shader, taken)->end, ir_at(shader, taken)->edge);
    ir_rewrite_copy(&r->rw, taken);
    return at + 1;
}

static uint32_t reshape(struct reshaper *r, uint32_t at)
{
    enum ir_op op = ir_at(r->rw.from, at)->op;
    if (op == IR_ELSE || op == IR_END)
        return end_side(r, at);

    if (!r->rw.b->reachable) {
        bool opens = op == IR_BLOCK || op == IR_LOOP || op == IR_IF;
        return (opens ? ir_construct_of(r->rw.from, at)->end : at) + 1;
    }

    if (op == IR_IF)
        return begin_if(r, at);
    return op == IR_BREAK ? copy_break(r, at) : ir_rewrite_copy(&r->rw, at);
}

void simplify_control_flow(struct ir_shader *shader)
{
    const struct construct_plan *plans = plan_control_flow(shader);
    if (!plans)
        return;

    struct arena *arena = &shader->compile->arena;
    struct reshaper r = {
        .plans = plans,
        .states = ARENA_NEW(arena, struct construct_state, shader->constructs.count),
        .rw = ir_rewrite_begin(shader),
    };

    for (uint32_t at = 1; at < shader->instrs.count;)
        at = reshape(&r, at);
    ir_rewrite_finish(&r.rw);
}
