/* Chooses the shape of each construct. Only what is_speculatable allows is ever made to run where
 * it did not, so no store, no load that may fault and nothing convergent leaves its guard. */
#include "compiler/opt/control_flow.h"
#include "compiler/opt/passes.h"

/* About what a branch costs where lanes may part. */
#define MAX_SPECULATED_COST 10

/* Bounds how much deeper the shader gets when the rest of a block becomes a side of an if. */
#define MAX_ADDED_NESTING 64

static const ir_value *operands_of(const struct ir_shader *shader, uint32_t phi)
{
    return ir_sources(shader, ir_at(shader, phi)).at;
}

/* Adds up the code that may always run, from `at` on, and returns where it ends. */
static uint32_t skip_cheap_code(const struct ir_shader *shader, const struct construct_plan *plans,
                                uint32_t at, uint32_t *cost)
{
    while (at < shader->instrs.count && *cost <= MAX_SPECULATED_COST) {
        const struct ir_instr *instr = ir_at(shader, at);

        if (instr->op == IR_IF && plans[instr->index].shape == SHAPE_SELECT) {
            *cost += plans[instr->index].cost;
            at = ir_skip_phis(shader, ir_construct_of(shader, at)->end);
        } else if (is_speculatable(instr)) {
            *cost += estimate_cost(shader, instr);
            at++;
        } else {
            break;
        }
    }
    return at;
}

static bool plan_select(const struct ir_shader *shader, struct construct_plan *plans,
                        uint32_t index)
{
    const struct ir_construct *branch = &shader->constructs.at[index];
    uint32_t cost = ir_skip_phis(shader, branch->end) - (branch->end + 1);

    if (skip_cheap_code(shader, plans, branch->begin + 1, &cost) != branch->middle ||
        skip_cheap_code(shader, plans, branch->middle + 1, &cost) != branch->end ||
        cost > MAX_SPECULATED_COST)
        return false;

    plans[index] = (struct construct_plan){.shape = SHAPE_SELECT, .cost = cost};
    return true;
}

static bool has_one_side(const struct ir_construct *branch)
{
    return branch->middle + 1 == branch->end;
}

bool is_phi_of_inner_if(const struct ir_shader *shader, const struct construct_plan *plan,
                        uint32_t phi)
{
    const ir_value *operands = operands_of(shader, phi);
    if (ir_at(shader, operands[1])->op == IR_UNDEF)
        return true;
    return operands[0] > shader->constructs.at[plan->partner].end &&
           operands_of(shader, operands[0])[1] == operands[1];
}

static bool plan_guard(const struct ir_shader *shader, struct construct_plan *plans, uint32_t index)
{
    const struct ir_construct *outer = &shader->constructs.at[index];
    uint32_t cost = 0;
    uint32_t begin = skip_cheap_code(shader, plans, outer->begin + 1, &cost);
    if (!has_one_side(outer) || ir_at(shader, begin)->op != IR_IF)
        return false;

    const struct ir_construct *inner = ir_construct_of(shader, begin);
    struct construct_plan plan = {.shape = SHAPE_GUARD, .partner = ir_at(shader, begin)->index};
    if (!has_one_side(inner) || ir_skip_phis(shader, inner->end) != outer->middle ||
        plans[plan.partner].shape == SHAPE_SELECT)
        return false;

    uint32_t past_phis = ir_skip_phis(shader, outer->end);
    for (uint32_t phi = outer->end + 1; phi < past_phis; phi++)
        cost += !is_phi_of_inner_if(shader, &plan, phi);
    if (cost > MAX_SPECULATED_COST)
        return false;

    plans[index] = plan;
    return true;
}

/* The break of `if c { break }`, or NULL for any other instruction. */
static const struct ir_instr *only_break(const struct ir_shader *shader, uint32_t at)
{
    if (at == shader->instrs.count || ir_at(shader, at)->op != IR_IF)
        return NULL;

    const struct ir_instr *first = ir_at(shader, at + 1);
    return first->op == IR_BREAK && has_one_side(ir_construct_of(shader, at)) ? first : NULL;
}

static bool plan_chain(const struct ir_shader *shader, struct construct_plan *plans, uint32_t index)
{
    const struct ir_construct *branch = &shader->constructs.at[index];
    const struct ir_instr *first = only_break(shader, branch->begin);
    if (!first)
        return false;

    uint32_t cost = 0;
    uint32_t next = skip_cheap_code(shader, plans, branch->end + 1, &cost);
    const struct ir_instr *second = only_break(shader, next);
    if (!second || second->index != first->index || cost > MAX_SPECULATED_COST)
        return false;

    uint32_t end = shader->constructs.at[first->index].end;
    uint32_t past_phis = ir_skip_phis(shader, end);
    for (uint32_t phi = end + 1; phi < past_phis; phi++) {
        if (operands_of(shader, phi)[first->edge] != operands_of(shader, phi)[second->edge])
            return false;
    }

    plans[index].shape = SHAPE_CHAIN;
    plans[index].partner = ir_at(shader, next)->index;
    return true;
}

static void plan_exit(const struct ir_shader *shader, struct construct_plan *plans, uint32_t index)
{
    const struct ir_construct *branch = &shader->constructs.at[index];
    const struct ir_instr *first = ir_at(shader, branch->middle - 1);
    const struct ir_instr *second = ir_at(shader, branch->end - 1);
    if (first->op != IR_BREAK && second->op != IR_BREAK)
        return;

    /* Of two breaks, the nearer one may then be at the very end of its block. */
    plans[index].shape = SHAPE_EXIT;
    plans[index].exits_first =
        first->op == IR_BREAK && (second->op != IR_BREAK || first->index <= second->index);
}

uint32_t find_threaded_break(const struct ir_shader *shader, uint32_t at)
{
    uint32_t end = ir_construct_of(shader, at)->end;
    uint32_t test = ir_skip_phis(shader, end);
    if (test == shader->instrs.count || ir_at(shader, test)->op != IR_IF)
        return 0;

    ir_value condition = ir_at(shader, test)->src[0];
    if (condition < end)
        return 0;

    ir_value operand = operands_of(shader, condition)[ir_at(shader, at)->edge];
    if (ir_at(shader, operand)->op != IR_CONST)
        return 0;

    uint32_t side = ir_at(shader, operand)->constant ? test : ir_construct_of(shader, test)->middle;
    return ir_at(shader, side + 1)->op == IR_BREAK ? side + 1 : 0;
}

/* Outer constructs first: finds the homes, and the exits that leave theirs. Returns whether
 * anything changes. */
static bool settle_exits(const struct ir_shader *shader, struct construct_plan *plans)
{
    uint32_t *depths = ARENA_NEW(&shader->compile->arena, uint32_t, shader->constructs.count);
    bool changes = false;

    for (uint32_t index = 1; index < shader->constructs.count; index++) {
        const struct ir_construct *construct = &shader->constructs.at[index];
        struct construct_plan *plan = &plans[index];
        plan->home = home_of(shader, plans, construct->parent, construct->begin);
        depths[index] = depths[plan->home] + 1;

        if (plan->shape != SHAPE_EXIT) {
            changes |= plan->shape != SHAPE_KEEP;
            continue;
        }

        uint32_t last = (plan->exits_first ? construct->middle : construct->end) - 1;
        bool leaves_home = ir_at(shader, last)->index == plan->home &&
                           ir_at(shader, ir_construct_of(shader, last)->begin)->op == IR_BLOCK;
        if (leaves_home && depths[index] < MAX_ADDED_NESTING) {
            plan->shape = SHAPE_EXIT_TO_ELSE;
            depths[plan->home]++;
        }

        changes |= plan->shape == SHAPE_EXIT_TO_ELSE || !has_one_side(construct) ||
                   find_threaded_break(shader, last);
    }
    return changes;
}

struct construct_plan *plan_control_flow(const struct ir_shader *shader)
{
    struct construct_plan *plans =
        ARENA_NEW(&shader->compile->arena, struct construct_plan, shader->constructs.count);

    /* Backward, so that what is inside an if and what follows it have their shapes. */
    for (uint32_t index = shader->constructs.count; index-- > 1;) {
        if (ir_at(shader, shader->constructs.at[index].begin)->op != IR_IF)
            continue;
        if (!plan_select(shader, plans, index) && !plan_guard(shader, plans, index) &&
            !plan_chain(shader, plans, index))
            plan_exit(shader, plans, index);
    }
    return settle_exits(shader, plans) ? plans : NULL;
}
