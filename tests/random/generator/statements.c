/* Statements, with all control flow but loops and calls. */
#include "tests/random/generator/generator.h"

#define MAX_PHIS 2
#define MAX_CASES 5
#define MAX_LITERALS 2 /* of one case */
#define SELECTOR_MASK 15

void forbid_jumps(struct generator *g)
{
    g->flow.may_return = false;
    g->flow.break_label = 0;
    g->flow.continue_label = 0;
}

void diverge(struct generator *g)
{
    if (g->flow.is_uniform)
        forbid_jumps(g);
    g->flow.is_uniform = false;
}

/* A scope starts at a number of the body's values. This observes and forgets those that follow. */
static void close_scope(struct generator *g, uint32_t start)
{
    for (uint32_t i = start; i < g->body->values.count; i++)
        observe(g, g->body->values.at[i]);
    g->body->values.count = start;
}

/* Ends the open block with a break, a continue or a return. False if there is none to make. */
static bool jump(struct generator *g)
{
    const uint32_t labels[] = {g->flow.break_label, g->flow.continue_label, g->flow.break_label, 0};
    uint32_t label = PICK_FROM(g, labels);
    if (label)
        emit_void(g, SpvOpBranch, &label, 1);
    else if (g->flow.may_return && is_in_main(g) && one_in(g, 4))
        emit_void(g, SpvOpReturn, NULL, 0);
    else if (g->flow.may_return && one_in(g, 2))
        return_from_function(g);
    else
        return false;
    return true;
}

/* One side of an if, with what it gives to the phis. */
struct side {
    uint32_t label;
    uint32_t last_label; /* 0 if it jumps away */
    struct value values[MAX_PHIS];
};

struct branch {
    uint32_t merge;
    uint32_t phi_count;
    struct type phi_types[MAX_PHIS];
    struct side sides[2];
};

static void write_side(struct generator *g, const struct branch *branch, struct side *side,
                       bool may_jump)
{
    begin_block(g, side->label);
    statements(g, 45);

    choices_enter(&g->choices, TOKEN_OTHER);
    if (!may_jump || !one_in(g, 2) || !jump(g)) {
        for (uint32_t i = 0; i < branch->phi_count; i++)
            side->values[i] = storable(g, any_expression(g, branch->phi_types[i]));
        side->last_label = g->body->label;
        emit_void(g, SpvOpBranch, &branch->merge, 1);
    }
    choices_leave(&g->choices);
}

static void write_phis(struct generator *g, const struct branch *branch, bool is_uniform)
{
    for (uint32_t i = 0; i < branch->phi_count; i++) {
        uint32_t operands[4];
        size_t count = 0;
        bool all_uniform = is_uniform;

        for (const struct side *side = branch->sides; side < branch->sides + 2; side++) {
            if (!side->last_label)
                continue;
            operands[count++] = side->values[i].id;
            operands[count++] = side->last_label;
            all_uniform &= side->values[i].is_uniform;
        }

        struct type type = branch->phi_types[i];
        struct value phi = stored_value(emit(g, SpvOpPhi, type_id(g, type), operands, count), type);
        phi.is_uniform = all_uniform;
        keep(g, phi);
    }
}

static void if_statement(struct generator *g)
{
    static const SpvSelectionControlMask controls[] = {0, 0, SpvSelectionControlFlattenMask,
                                                       SpvSelectionControlDontFlattenMask};
    struct value condition = any_expression(g, BOOL);
    bool has_else = one_in(g, 2);
    struct branch branch = {.merge = module_id(&g->module)};
    branch.sides[0].label = module_id(&g->module);
    branch.sides[1].label = has_else ? module_id(&g->module) : branch.merge;
    branch.phi_count = has_else ? pick(g, MAX_PHIS + 1) : 0;
    for (uint32_t i = 0; i < branch.phi_count; i++)
        branch.phi_types[i] = pick_value_type(g);

    emit_void(g, SpvOpSelectionMerge, WORDS(branch.merge, PICK_FROM(g, controls)));
    emit_void(g, SpvOpBranchConditional,
              WORDS(condition.id, branch.sides[0].label, branch.sides[1].label));

    struct flow outer = g->flow;
    if (!condition.is_uniform)
        diverge(g);
    write_side(g, &branch, &branch.sides[0], true);
    if (has_else)
        write_side(g, &branch, &branch.sides[1], branch.sides[0].last_label);
    g->flow = outer;

    begin_block(g, branch.merge);
    write_phis(g, &branch, condition.is_uniform);
}

static void write_switch(struct generator *g, struct value selector, const uint32_t *labels,
                         uint32_t case_count)
{
    uint32_t default_case = pick(g, case_count + 1);
    uint32_t operands[2 + MAX_CASES * MAX_LITERALS * 3] = {selector.id, labels[default_case]};
    size_t count = 2;
    uint32_t literal = 0;

    for (uint32_t i = 0; i < case_count; i++) {
        for (uint32_t left = 1 + pick(g, MAX_LITERALS); left; left--) {
            literal += pick(g, 2);
            operands[count++] = literal++;
            count += selector.type.bits == 64;
            operands[count++] = labels[i];
        }
    }
    emit_void(g, SpvOpSelectionMerge, WORDS(labels[case_count], SpvSelectionControlMaskNone));
    emit_void(g, SpvOpSwitch, operands, count);
}

static void switch_statement(struct generator *g)
{
    struct value selector = any_expression(g, pick_integer_type(g));
    selector = with_number(g, SpvOpBitwiseAnd, selector, SELECTOR_MASK >> pick(g, 3));

    /* The merge block comes after the cases. */
    uint32_t case_count = 1 + pick(g, MAX_CASES);
    uint32_t labels[MAX_CASES + 1];
    for (uint32_t i = 0; i <= case_count; i++)
        labels[i] = module_id(&g->module);
    write_switch(g, selector, labels, case_count);

    struct flow outer = g->flow;
    if (!selector.is_uniform)
        diverge(g);
    g->flow.break_label = labels[case_count];

    for (uint32_t i = 0; i < case_count; i++) {
        begin_block(g, labels[i]);
        statements(g, 30);

        uint32_t ending = pick(g, 4);
        if (ending != 3 || i == case_count - 1 || !jump(g))
            emit_void(g, SpvOpBranch, &labels[ending == 2 ? i + 1 : case_count], 1);
    }
    g->flow = outer;
    begin_block(g, labels[case_count]);
}

void barrier(struct generator *g)
{
    uint32_t semantics =
        SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
    if (has(g, FEATURE_COHERENT))
        semantics |= SpvMemorySemanticsUniformMemoryMask;

    uint32_t workgroup = word_id(g, SpvScopeWorkgroup);
    emit_void(g, SpvOpControlBarrier, WORDS(workgroup, workgroup, word_id(g, semantics)));
}

static void read_others(struct generator *g)
{
    if (!g->flow.is_uniform || g->flow.reads_others)
        return;

    struct flow outer = g->flow;
    forbid_jumps(g);
    g->flow.reads_others = true;
    barrier(g);

    statements(g, 50);
    for (uint32_t i = 0; i < g->globals.count; i++) {
        if (g->globals.at[i].storage == SpvStorageClassWorkgroup)
            observe_variable(g, &g->globals.at[i]);
    }
    barrier(g);
    g->flow = outer;
}

/* Many values that stay live until the end of the scope. */
static void press_registers(struct generator *g)
{
    bool are_uniform = one_in(g, 4);
    struct type type = pick_type(g);

    g->expression_depth += 2;
    choices_enter(&g->choices, TOKEN_LIST);
    while (more(g, 88))
        keep(g, are_uniform ? uniform_expression(g, type) : expression(g, type));
    choices_leave(&g->choices);
    g->expression_depth -= 2;
}

static void define_value(struct generator *g)
{
    struct type type = pick_value_type(g);
    keep(g, any_expression(g, type));
}

static void define_idiom(struct generator *g)
{
    struct type type = pick_type(g);
    unsigned depth = one_in(g, 4) ? 1 : 2;
    g->wants_uniform = one_in(g, 5);
    g->expression_depth += depth;
    keep(g, idiom(g, with_count(type, 1)));
    g->expression_depth -= depth;
    g->wants_uniform = false;
}

typedef void statement_kind(struct generator *g);

static statement_kind *pick_kind(struct generator *g)
{
    static statement_kind *const simple[] = {
        define_value,      define_value,      define_value,    define_idiom,
        define_idiom,      define_idiom,      define_idiom,    assign_variable,
        assign_variable,   assign_variable,   assign_variable, access_neighbours,
        access_neighbours, access_neighbours, update_counter,  press_registers,
    };
    static statement_kind *const compound[] = {
        if_statement,  if_statement,   if_statement,   if_statement,   if_statement,
        if_statement,  loop_statement, loop_statement, loop_statement, switch_statement,
        call_function, read_others,    subgroup_loop,
    };
    const uint32_t simple_count = ARRAY_LENGTH(simple);

    uint32_t kind = pick_to_taste(g, simple_count + ARRAY_LENGTH(compound), g->tastes.statement);
    if (g->tastes.likes_control && one_in(g, 3))
        kind = simple_count + pick(g, ARRAY_LENGTH(compound));
    if (g->flow.depth > g->tastes.max_depth)
        kind %= simple_count;

    if (one_in(g, 3) && g->launch.robustness != ROBUSTNESS_NONE)
        return access_out_of_range;
    if (g->record.is_in_buffers && one_in(g, 6))
        return update_record;
    return kind < simple_count ? simple[kind] : compound[kind - simple_count];
}

void statements(struct generator *g, unsigned percent)
{
    uint32_t scope = g->body->values.count;
    g->flow.depth++;

    choices_enter(&g->choices, TOKEN_LIST);
    for (unsigned next = MAX(percent, 90); more(g, next); next = percent) {
        choices_enter(&g->choices, TOKEN_STATEMENT);
        pick_kind(g)(g);
        choices_leave(&g->choices);
    }
    choices_leave(&g->choices);

    g->flow.depth--;
    close_scope(g, scope);
}
