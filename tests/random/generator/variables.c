/* Variables and arrays in private and workgroup memory.
 *
 * An invocation writes only its own part of a shared array, or only updates it atomically. It reads
 * the others' parts between two barriers, where nobody writes. */
#include "tests/random/generator/generator.h"

#define MAX_LENGTH 70
#define MAX_SHARED_SCALARS 1024 /* of an array of aggregates */
#define WILD_SHARED_LENGTH 2

static bool is_shared(const struct object *object)
{
    return object->storage == SpvStorageClassWorkgroup;
}

static uint32_t object_type_id(struct generator *g, const struct object *object)
{
    uint32_t element = type_id(g, object->type);
    uint32_t length = object->length * (is_shared(object) ? g->launch.group_size : 1);
    return length ? array_type_id(g, element, length) : element;
}

static void add_object(struct generator *g, struct object *object, uint32_t initialiser)
{
    struct module *module = &g->module;
    uint32_t type = object_type_id(g, object);

    if (object->storage == SpvStorageClassFunction) {
        uint32_t pointer = module_pointer_type(module, object->storage, type);
        object->id = module_define(module, &g->body->variables, SpvOpVariable, pointer,
                                   WORDS(object->storage, initialiser));
        *ARRAY_ADD(&module->arena, &g->body->objects) = *object;
    } else {
        object->id = module_variable(module, object->storage, type, initialiser);
        *ARRAY_ADD(&module->arena, &g->globals) = *object;
    }
}

static uint32_t pick_initialiser(struct generator *g, const struct object *object)
{
    if (!object->length)
        return pick_constant(g, object->type).id;
    if (!object->is_table && (object->is_wild || !one_in(g, 2)))
        return module_share(&g->module, SpvOpConstantNull, object_type_id(g, object), NULL, 0);

    uint32_t elements[MAX_LENGTH];
    for (uint32_t i = 0; i < object->length; i++) {
        elements[i] =
            object->is_wild ? constant(g, object->type, i).id : pick_constant(g, object->type).id;
    }
    return module_share(&g->module, SpvOpConstantComposite, object_type_id(g, object), elements,
                        object->length);
}

static uint32_t pick_length(struct generator *g, struct type type)
{
    static const uint8_t lengths[] = {2, 3, 4, 4, 5, 8, 8, 13, 16, 33, MAX_LENGTH};
    uint32_t length = PICK_FROM(g, lengths);
    return divide_round_up(length, scalar_count(type));
}

struct object add_word_variable(struct generator *g)
{
    struct object object = {.storage = SpvStorageClassFunction, .type = U32};
    add_object(g, &object, pick_initialiser(g, &object));
    return object;
}

void declare_variable(struct generator *g)
{
    struct object object = {.type = pick_variable_type(g)};
    object.storage = one_in(g, 4) ? SpvStorageClassPrivate : SpvStorageClassFunction;
    object.prefers_uniform = one_in(g, 3);
    if (one_in(g, 4)) {
        object.length = pick_length(g, object.type);
        object.is_table = one_in(g, 4);
    }
    add_object(g, &object, pick_initialiser(g, &object));
}

struct value first_own_element(struct generator *g, const struct object *object)
{
    if (!is_shared(object))
        return constant(g, U32, 0);
    return with_number(g, SpvOpIMul, g->body->lane, object->length);
}

uint32_t element_pointer(struct generator *g, const struct object *object, struct value index)
{
    if (!object->length)
        return object->id;

    uint32_t pointer = module_pointer_type(&g->module, object->storage, type_id(g, object->type));
    return emit(g, SpvOpAccessChain, pointer, WORDS(object->id, index.id));
}

static void fill_own_part(struct generator *g, const struct object *object, struct value value)
{
    struct value first = first_own_element(g, object);
    for (uint32_t i = 0; i < object->length; i++) {
        uint32_t pointer = element_pointer(g, object, with_number(g, SpvOpIAdd, first, i));
        emit_void(g, SpvOpStore, WORDS(pointer, value.id));
    }
}

/* The caller adds a barrier. */
void declare_shared_array(struct generator *g)
{
    struct object object = {.storage = SpvStorageClassWorkgroup, .type = pick_variable_type(g)};
    if (scalar_count(object.type) * g->launch.group_size > MAX_SHARED_SCALARS)
        object.type = pick_type(g);

    object.length = divide_round_up(1 + pick(g, 6), scalar_count(object.type));
    if (has(g, FEATURE_ATOMICS) && one_in(g, 3)) {
        object.type = has(g, FEATURE_64_BITS) && one_in(g, 2) ? U64 : U32;
        object.length = 1;
        object.atomic = pick_commuting_atomic(g);
    }

    struct value value = storable(g, convert(g, g->body->lane, object.type));
    add_object(g, &object, 0);
    fill_own_part(g, &object, value);
}

/* The caller adds a barrier. */
void declare_wild_arrays(struct generator *g)
{
    struct object object = {.storage = SpvStorageClassPrivate, .is_wild = true};
    object.type = pick_integer_type(g);
    object.type.count = pick_count(g);

    /* Whole words, because a variable's padding is its own, and holds anything. */
    object.length = align_down(pick_length(g, object.type), sizeof(uint32_t));
    object.length = MAX(object.length, sizeof(uint32_t));
    add_object(g, &object, pick_initialiser(g, &object));

    struct object table = object;
    table.is_table = true;
    add_object(g, &table, pick_initialiser(g, &table));
    if (g->launch.robustness != ROBUSTNESS_2)
        return;

    object.storage = SpvStorageClassWorkgroup;
    object.length = WILD_SHARED_LENGTH;
    add_object(g, &object, 0);
    fill_own_part(g, &object, constant(g, object.type, 0));
}

bool pick_object(struct generator *g, bool is_wild, struct object *object)
{
    uint32_t own_count = g->body->objects.count;
    uint32_t count = own_count + g->globals.count;
    uint32_t first = pick(g, MAX(count, 1));

    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = (first + i) % count;
        *object = at < own_count ? g->body->objects.at[at] : g->globals.at[at - own_count];
        if (object->is_wild == is_wild)
            return true;
    }
    return false;
}

static bool may_read(const struct generator *g, const struct object *object)
{
    if (g->wants_uniform)
        return object->is_table;
    return !object->atomic || g->flow.reads_others;
}

bool may_write(const struct generator *g, const struct object *object)
{
    return !object->is_table && !(is_shared(object) && g->flow.reads_others);
}

static struct value pick_element(struct generator *g, const struct object *object, bool is_any)
{
    if (!object->length)
        return constant(g, U32, 0);
    if (is_any && is_shared(object))
        return expression_below(g, object->length * g->launch.group_size);

    struct value index = expression_below(g, object->length);
    return is_shared(object) ? binary(g, SpvOpIAdd, first_own_element(g, object), index) : index;
}

static struct value load_element(struct generator *g, const struct object *object, struct type type)
{
    struct value index = pick_element(g, object, g->flow.reads_others);
    struct part_pointer pointer = {element_pointer(g, object, index), object->type, object->storage,
                                   .is_uniform = object->is_table && index.is_uniform};
    if (object->type.aggregate)
        return load_part(g, pointer, type);

    struct value value = load(g, pointer.id, object->type);
    value.is_uniform = pointer.is_uniform;
    return convert(g, value, type);
}

struct value load_variable(struct generator *g, struct type type)
{
    struct object object;
    if (pick_object(g, false, &object) && may_read(g, &object))
        return load_element(g, &object, type);

    struct value index = constant(g, U32, pick(g, PUSHED_WORDS));
    return convert(g, load_pushed(g, PUSHED_RANDOM, index), type);
}

/* So that a variable's value depends on all that was ever assigned to it. */
static struct value accumulate(struct generator *g, struct value old, struct value value)
{
    static const SpvOp ops[] = {SpvOpBitwiseXor, SpvOpIAdd, SpvOpISub, SpvOpBitwiseOr};
    if (old.type.is_float)
        return float_operation(g, SpvOpFAdd, (const struct value[]){old, value});
    return integer_operation(g, PICK_FROM(g, ops), old, value);
}

void assign_variable(struct generator *g)
{
    struct object object;
    if (!pick_object(g, false, &object) || !may_write(g, &object))
        return;

    struct value index = pick_element(g, &object, object.atomic);
    uint32_t pointer = element_pointer(g, &object, index);
    if (object.type.aggregate) {
        store_part(g, (struct part_pointer){pointer, object.type, .storage = object.storage});
        return;
    }

    if (object.type.count > 1 && one_in(g, 3)) {
        index = expression_below(g, object.type.count);
        pointer = component_pointer(g, object.storage, pointer, object.type, index);
        object.type.count = 1;
    }

    struct value value = object.prefers_uniform ? uniform_expression(g, object.type)
                                                : any_expression(g, object.type);
    if (object.atomic) {
        atomic(g, object.atomic, pointer, SpvScopeWorkgroup, value);
        return;
    }

    if (one_in(g, 2))
        value = accumulate(g, load(g, pointer, object.type), value);
    emit_void(g, SpvOpStore, WORDS(pointer, storable(g, value).id));
}

void observe_variable(struct generator *g, const struct object *object)
{
    if (object->is_table || object->is_wild || !may_read(g, object))
        return;

    /* Between them, the invocations see all of an array. */
    struct value index = g->body->lane;
    if (object->length && one_in(g, 3))
        index = constant(g, U32, pick(g, object->length));
    else if (object->length)
        index = with_number(g, SpvOpUMod, index, object->length);

    if (is_shared(object))
        index = binary(g, SpvOpIAdd, first_own_element(g, object), index);
    if (is_shared(object) && g->flow.reads_others) {
        struct value last = constant(g, U32, object->length * g->launch.group_size - 1);
        index = binary(g, SpvOpISub, last, index);
    }
    observe(g, load(g, element_pointer(g, object, index), object->type));
}
