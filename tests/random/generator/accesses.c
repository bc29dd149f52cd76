/* Loads, stores and atomics, alone or in runs that the compiler can merge.
 *
 * An invocation writes only its own cell, through either binding or by its address, and as any
 * type. So accesses alias all the time, and never race. */
#include "tests/random/generator/generator.h"

#define MAX_REACH 8

/* Some elements that follow each other, in a buffer or in an array. */
struct place {
    struct view view;
    struct object object; /* if its id is set */
    struct type type;
    struct value first;
    uint32_t reach;
    bool is_physical;
    bool is_writable;
};

struct value load_through(struct generator *g, struct pointer pointer, struct type type)
{
    const uint32_t operands[] = {pointer.id, SpvMemoryAccessAlignedMask, pointer.alignment_B};
    uint32_t id = emit(g, SpvOpLoad, type_id(g, type), operands, pointer.alignment_B ? 3 : 1);
    return stored_value(id, type);
}

struct value load(struct generator *g, uint32_t pointer, struct type type)
{
    return load_through(g, (struct pointer){.id = pointer}, type);
}

void store_through(struct generator *g, struct pointer pointer, struct value value)
{
    const uint32_t operands[] = {pointer.id, value.id, SpvMemoryAccessAlignedMask,
                                 pointer.alignment_B};
    emit_void(g, SpvOpStore, operands, pointer.alignment_B ? 4 : 2);
}

static const SpvOp commuting_atomics[COUNTER_OPERATIONS] = {
    SpvOpAtomicIAdd, SpvOpAtomicUMin, SpvOpAtomicUMax, SpvOpAtomicSMin,
    SpvOpAtomicSMax, SpvOpAtomicAnd,  SpvOpAtomicOr,   SpvOpAtomicXor,
};

SpvOp pick_commuting_atomic(struct generator *g)
{
    return PICK_FROM(g, commuting_atomics);
}

struct value atomic(struct generator *g, SpvOp op, uint32_t pointer, SpvScope scope,
                    struct value data)
{
    if (data.type.bits == 64)
        module_require(&g->module, SpvCapabilityInt64Atomics);

    uint32_t type = type_id(g, data.type);
    uint32_t scope_id = word_id(g, scope);
    uint32_t relaxed = word_id(g, SpvMemorySemanticsMaskNone);
    if (op != SpvOpAtomicCompareExchange)
        return stored_value(emit(g, op, type, WORDS(pointer, scope_id, relaxed, data.id)),
                            data.type);

    struct value expected = constant(g, data.type, pick(g, 2));
    uint32_t id =
        emit(g, op, type, WORDS(pointer, scope_id, relaxed, relaxed, data.id, expected.id));
    return stored_value(id, data.type);
}

void update_counter(struct generator *g)
{
    if (!has(g, FEATURE_ATOMICS))
        return;

    uint32_t which = pick(g, COUNTER_OPERATIONS);
    bool is_wide = has(g, FEATURE_64_BITS) && one_in(g, 3);
    struct view view = {BINDING_COUNTERS, is_wide ? U64 : U32, .descriptor = constant(g, U32, 0)};
    uint32_t length = COUNTER_B / stride_B(view.type);

    struct value index = expression_below(g, length);
    index = with_number(g, SpvOpIAdd, index, (2 * which + is_wide) * length);
    struct value data = any_expression(g, view.type);
    atomic(g, commuting_atomics[which], view_pointer(g, &view, index), SpvScopeDevice, data);
}

/* Chooses some of `count` elements. */
static void pick_elements(struct generator *g, struct place *place, uint32_t count)
{
    place->reach = 1 + pick(g, MIN(count, MAX_REACH));
    uint32_t starts = count - place->reach + 1;

    /* Aligned, or at the start, where the places of other statements overlap it. */
    uint32_t step = is_power_of_two(place->reach) && one_in(g, 2) ? place->reach : 1;
    place->first = constant(g, U32, 0);
    if (one_in(g, 2))
        place->first = expression_below(g, divide_round_up(starts, step));
    if (step > 1 && !place->first.is_constant)
        place->first = with_number(g, SpvOpIMul, place->first, step);
}

static struct place place_in_buffer(struct generator *g, enum binding binding, struct type type)
{
    struct place place = {.view = pick_view(g, binding, type), .type = type};
    bool is_cell = binding == BINDING_CELLS;
    bool has_address = is_cell ? !has(g, FEATURE_COHERENT) : binding == BINDING_INPUT;
    place.is_physical = one_in(g, 2) && has(g, FEATURE_ADDRESSES) && has_address;

    uint32_t size_B = is_cell ? CELL_B : INPUT_B;
    pick_elements(g, &place, (size_B - place.view.skew_B) / stride_B(type));
    if (!is_cell)
        return place;

    struct value owner = g->body->invocation;
    bool is_shared = g->flow.reads_others && has(g, FEATURE_COHERENT);
    if (is_shared) {
        struct value lane = expression_below(g, g->launch.group_size);
        owner = binary(g, SpvOpIAdd, binary(g, SpvOpISub, owner, g->body->lane), lane);
    }
    owner = with_number(g, SpvOpIMul, owner, CELL_B / stride_B(type));
    place.first = binary(g, SpvOpIAdd, owner, place.first);
    place.is_writable = !is_shared;
    return place;
}

static struct place pick_place(struct generator *g, struct type type, bool wants_to_write)
{
    static const enum binding bindings[] = {BINDING_INPUT, BINDING_CELLS, BINDING_UNIFORMS,
                                            BINDING_CELLS, BINDING_INPUT};
    enum binding binding = PICK_FROM(g, bindings);
    if (wants_to_write)
        binding = BINDING_CELLS;
    else if (g->wants_uniform && binding == BINDING_CELLS)
        binding = BINDING_UNIFORMS;

    struct place place = {0};
    struct object *object = &place.object;
    if (one_in(g, 2) && pick_object(g, false, object) && object->length && !object->atomic &&
        !g->wants_uniform) {
        place.type = object->type;
        place.is_writable = may_write(g, object);
        pick_elements(g, &place, object->length);
        place.first = binary(g, SpvOpIAdd, first_own_element(g, object), place.first);
    } else {
        place = place_in_buffer(g, binding, integers_like(type, MAX(type.bits, 8)));
    }

    if (one_in(g, 6))
        place.first = disguise(g, place.first);
    return place;
}

/* Either of two pointers into the cells, which may be to the same element. */
static uint32_t variable_pointer(struct generator *g, const struct place *place, struct value index)
{
    module_require(&g->module, SpvCapabilityVariablePointers);
    struct view alias = place->view;
    alias.binding = BINDING_ALIAS;

    struct value condition = any_expression(g, BOOL);
    uint32_t a = view_pointer(g, &place->view, index);
    uint32_t b = view_pointer(g, &alias, place->first);
    uint32_t type =
        module_pointer_type(&g->module, SpvStorageClassStorageBuffer, type_id(g, place->type));
    return emit(g, SpvOpSelect, type, WORDS(condition.id, a, b));
}

static struct pointer pointer_into(struct generator *g, const struct place *place, uint32_t element)
{
    struct value index = place->first;
    if (element)
        index = with_number(g, SpvOpIAdd, index, element);
    if (place->object.id)
        return (struct pointer){element_pointer(g, &place->object, index), 0};

    struct view view = place->view;
    uint32_t way = pick(g, 12);
    if (place->is_physical && way != 11) {
        uint32_t known_B = view.skew_B || way == 10 ? view.type.bits / 8u : stride_B(view.type);
        return (struct pointer){physical_pointer(g, &view, index), MIN(known_B, 16)};
    }

    if (view.binding == BINDING_CELLS && way == 9 && has(g, FEATURE_VARIABLE_POINTERS))
        return (struct pointer){variable_pointer(g, place, index), 0};
    if (view.binding == BINDING_CELLS && way >= 9)
        view.binding = BINDING_ALIAS;
    if (way == 8 && has(g, FEATURE_64_BITS))
        index = resize(g, index, 64, false);
    return (struct pointer){view_pointer(g, &view, index), 0};
}

static struct value load_from(struct generator *g, const struct place *place, uint32_t element)
{
    struct value value = load_through(g, pointer_into(g, place, element), place->type);
    value.is_uniform = !place->object.id && place->view.binding != BINDING_CELLS &&
                       place->first.is_uniform && place->view.descriptor.is_uniform;
    return value;
}

static void store_to(struct generator *g, const struct place *place, uint32_t element)
{
    struct value value = storable(g, any_expression(g, place->type));
    store_through(g, pointer_into(g, place, element), value);
}

struct value load_expression(struct generator *g, struct type type)
{
    if (has(g, FEATURE_AGGREGATES) && one_in(g, 3))
        return load_record(g, type);

    if (one_in(g, 12)) {
        /* Vulkan wants this index to be uniform. */
        struct value index = constant(g, U32, pick(g, PUSHED_WORDS));
        if (one_in(g, 2))
            index = with_number(g, SpvOpUMod, load_pushed(g, PUSHED_RANDOM, index), PUSHED_WORDS);
        return convert(g, load_pushed(g, PUSHED_RANDOM, index), type);
    }

    struct place place = pick_place(g, type, false);
    struct value value = load_from(g, &place, pick(g, place.reach));
    return convert(g, value, type);
}

static bool takes_atomics(const struct generator *g, const struct place *place)
{
    bool is_private = place->object.id && place->object.storage != SpvStorageClassWorkgroup;
    return has(g, FEATURE_ATOMICS) && !is_private && is_integer(place->type) &&
           place->type.bits >= 32 && place->type.count == 1;
}

/* Nobody else touches the element, so any atomic will do, and its result is defined. */
static void update_own_element(struct generator *g, const struct place *place, uint32_t element)
{
    static const SpvOp others[] = {SpvOpAtomicExchange, SpvOpAtomicCompareExchange,
                                   SpvOpAtomicISub};
    SpvOp op = one_in(g, 3) ? PICK_FROM(g, others) : pick_commuting_atomic(g);
    struct value data = any_expression(g, place->type);
    uint32_t pointer = pointer_into(g, place, element).id;

    struct value old =
        atomic(g, op, pointer, place->object.id ? SpvScopeWorkgroup : SpvScopeDevice, data);
    if (one_in(g, 2))
        keep(g, old);
}

void access_neighbours(struct generator *g)
{
    struct type type = pick_integer_type(g);
    type.count = pick_count(g);
    bool mostly_stores = one_in(g, 2);
    struct place place = pick_place(g, type, mostly_stores);
    uint32_t element = 0;

    g->expression_depth += 2;
    choices_enter(&g->choices, TOKEN_LIST);
    for (unsigned percent = 100; more(g, percent); percent = 70) {
        choices_enter(&g->choices, TOKEN_OTHER);
        uint32_t kind = pick(g, 12);
        if (one_in(g, 4))
            element = pick(g, place.reach);

        if (kind == 11 && g->expression_depth <= 2)
            access_neighbours(g);
        else if (kind == 10 && place.is_writable && takes_atomics(g, &place))
            update_own_element(g, &place, element);
        else if (place.is_writable && (kind < 8) == mostly_stores)
            store_to(g, &place, element);
        else
            keep(g, load_from(g, &place, element));

        element = (element + 1) % place.reach;
        choices_leave(&g->choices);
    }
    choices_leave(&g->choices);
    g->expression_depth -= 2;
}
