/* The entry point, and the functions that it calls. One is written at its first call, for a flow
 * that is not uniform, so that it can be called again from anywhere. */
#include "tests/random/generator/generator.h"

#define POINTER_PARAMETERS 2

static void identify_invocation(struct generator *g)
{
    struct body *body = g->body;
    if (has(g, FEATURE_FULL_SUBGROUPS)) {
        /* Which invocations share a subgroup is open, so they are numbered by their subgroups. */
        struct value first = built_in(g, SpvBuiltInSubgroupId, 0);
        first = binary(g, SpvOpIMul, first, built_in(g, SpvBuiltInSubgroupSize, 0));
        body->lane =
            binary(g, SpvOpIAdd, first, built_in(g, SpvBuiltInSubgroupLocalInvocationId, 0));
    } else {
        body->lane = built_in(g, SpvBuiltInLocalInvocationIndex, 0);
    }

    body->invocation = body->lane;
    if (g->launch.group_count > 1) {
        struct value group = built_in(g, SpvBuiltInWorkgroupId, 0);
        body->invocation = binary(g, SpvOpIAdd, body->lane,
                                  with_number(g, SpvOpIMul, group, g->launch.group_size));
    }
}

static void declarations(struct generator *g, void (*declare)(struct generator *g),
                         unsigned percent, unsigned max_count)
{
    choices_enter(&g->choices, TOKEN_LIST);
    for (unsigned i = 0; i < max_count && more(g, percent); i++) {
        choices_enter(&g->choices, TOKEN_OTHER);
        declare(g);
        choices_leave(&g->choices);
    }
    choices_leave(&g->choices);
}

static uint32_t result_type_id(struct generator *g)
{
    return is_in_main(g) ? module_share(&g->module, SpvOpTypeVoid, 0, NULL, 0)
                         : type_id(g, g->body->function.result);
}

static void add_parameter(struct generator *g, uint32_t type, uint32_t index)
{
    struct body *body = g->body;
    uint32_t id =
        module_define(&g->module, &body->variables, SpvOpFunctionParameter, type, NULL, 0);
    if (index < body->function.parameter_count) {
        keep(g, stored_value(id, body->function.parameters[index]));
        return;
    }

    DECORATE(&g->module, id, SpvDecorationAliased);
    *ARRAY_ADD(&g->module.arena, &body->objects) =
        (struct object){.id = id, .storage = SpvStorageClassFunction, .type = U32};
}

static void begin_function(struct generator *g)
{
    struct module *module = &g->module;
    struct body *body = g->body;
    const struct function *function = &body->function;

    uint32_t types[1 + MAX_PARAMETERS + POINTER_PARAMETERS] = {result_type_id(g)};
    uint32_t count = 0;
    for (; count < function->parameter_count; count++)
        types[1 + count] = type_id(g, function->parameters[count]);
    for (unsigned i = 0; i < POINTER_PARAMETERS && function->takes_pointers; i++)
        types[1 + count++] = module_pointer_type(module, SpvStorageClassFunction, type_id(g, U32));

    uint32_t type = module_share(module, SpvOpTypeFunction, 0, types, 1 + count);
    module_add(module, &body->variables, SpvOpFunction,
               WORDS(types[0], function->id, SpvFunctionControlMaskNone, type));
    for (uint32_t i = 0; i < count; i++)
        add_parameter(g, types[1 + i], i);

    body->label = module_define(module, &body->variables, SpvOpLabel, 0, NULL, 0);
    identify_invocation(g);
}

void return_from_function(struct generator *g)
{
    struct type result = g->body->function.result;
    if (!is_in_main(g)) {
        emit_void(g, SpvOpReturnValue, WORDS(storable(g, any_expression(g, result)).id));
        return;
    }

    struct view results = {BINDING_RESULTS, U32, .descriptor = constant(g, U32, 0)};
    struct value checksum = load(g, g->checksum, U32);
    emit_void(g, SpvOpStore, WORDS(view_pointer(g, &results, g->body->invocation), checksum.id));
    emit_void(g, SpvOpReturn, NULL, 0);
}

static void end_function(struct generator *g)
{
    struct module *module = &g->module;
    struct body *body = g->body;

    choices_enter(&g->choices, TOKEN_OTHER);
    for (uint32_t i = 0; i < body->objects.count; i++)
        observe_variable(g, &body->objects.at[i]);
    for (uint32_t i = 0; i < g->globals.count && is_in_main(g); i++)
        observe_variable(g, &g->globals.at[i]);
    return_from_function(g);
    choices_leave(&g->choices);

    emit_void(g, SpvOpFunctionEnd, NULL, 0);
    module_append(module, &module->functions, body->variables.at, body->variables.count);
    module_append(module, &module->functions, body->code.at, body->code.count);
}

static struct function write_function(struct generator *g)
{
    struct body body = {.function.id = module_id(&g->module)};
    struct function *function = &body.function;
    function->result = pick_value_type(g);
    function->takes_pointers = one_in(g, 2);
    function->reads_others = g->flow.reads_others;
    function->repeats = g->flow.repeats;
    function->parameter_count = pick(g, MAX_PARAMETERS + 1);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        function->parameters[i] = pick_value_type(g);

    struct body *caller = g->body;
    struct flow outer = g->flow;
    uint32_t size_before = g->size;
    g->body = &body;
    diverge(g);
    forbid_jumps(g);
    g->flow.may_return = true;
    g->flow.is_in_loop = true;

    begin_function(g);
    declarations(g, declare_variable, 40, 2);
    statements(g, 70);
    end_function(g);

    g->body = caller;
    g->flow = outer;
    function->size = g->size - size_before;
    *ARRAY_ADD(&g->module.arena, &g->functions) = *function;
    return *function;
}

static struct function pick_function(struct generator *g)
{
    uint32_t which = pick(g, g->functions.count + 1);
    if (which == g->functions.count)
        return write_function(g);

    struct function function = g->functions.at[which];
    if (function.reads_others != g->flow.reads_others || 2 * function.repeats < g->flow.repeats ||
        function.size > g->max_size / 2)
        return write_function(g);

    g->size += function.size;
    return function;
}

static uint32_t pick_word_variable(struct generator *g)
{
    struct object object;
    if (pick_object(g, false, &object) && object.storage == SpvStorageClassFunction &&
        !object.length && is_same_type(object.type, U32))
        return object.id;
    return add_word_variable(g).id;
}

void call_function(struct generator *g)
{
    choices_enter(&g->choices, TOKEN_OTHER);
    struct function function = pick_function(g);
    choices_leave(&g->choices);

    uint32_t operands[1 + MAX_PARAMETERS + POINTER_PARAMETERS] = {function.id};
    size_t count = 1;
    for (uint32_t i = 0; i < function.parameter_count; i++)
        operands[count++] = storable(g, any_expression(g, function.parameters[i])).id;

    if (function.takes_pointers) {
        uint32_t first = pick_word_variable(g);
        operands[count++] = first;
        operands[count++] = one_in(g, 2) ? pick_word_variable(g) : first;
    }

    uint32_t id = emit(g, SpvOpFunctionCall, type_id(g, function.result), operands, count);
    keep(g, stored_value(id, function.result));
}

void write_main(struct generator *g)
{
    struct body body = {.function.id = g->module.main};
    g->body = &body;
    g->flow = (struct flow){.is_uniform = true, .repeats = 1};
    g->checksum =
        module_variable(&g->module, SpvStorageClassPrivate, type_id(g, U32), word_id(g, 0));
    begin_function(g);

    declarations(g, declare_shared_array, 40, 3);
    if (has(g, FEATURE_WILD_ARRAYS))
        declare_wild_arrays(g);
    if (g->globals.count)
        barrier(g);
    declarations(g, declare_variable, 80, 8);

    /* Invocations may return early only in the last part, where no barrier waits for them. */
    uint32_t max_size = g->max_size;
    g->max_size -= max_size / 4 * pick(g, 3);
    statements(g, 100);

    g->max_size = max_size;
    diverge(g);
    g->flow.may_return = true;
    statements(g, 100);

    end_function(g);
    g->body = NULL;
}
