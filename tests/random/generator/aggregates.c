/* Structures, arrays and matrices as values, and pointers to their parts.
 *
 * A float inside one is only ever moved. It goes in as the bits of an ordinary number and comes out
 * as an integer, so it needs no span, and memory holds exactly what was stored. */
#include "tests/random/generator/generator.h"

#define OBSERVED_LEAVES 3

/* For those who will take any part. */
#define ANY_PART ((struct type){0})

/* Whether both are aggregates that differ at most in their layouts. */
static bool is_like(struct type type, struct type other)
{
    return type.aggregate && other.aggregate && type.aggregate->plain == other.aggregate->plain;
}

static bool holds(struct type type, struct type wanted)
{
    for (uint32_t i = 0; type.aggregate && i < type.aggregate->length; i++) {
        if (holds(type.aggregate->parts[i], wanted))
            return true;
    }
    return is_like(type, wanted);
}

/* One that holds an aggregate like `wanted`, if there is one. */
static uint32_t pick_part(struct generator *g, const struct aggregate *whole, struct type wanted)
{
    uint32_t first = pick(g, whole->length);
    for (uint32_t i = 0; i < whole->length; i++) {
        uint32_t part = (first + i) % whole->length;
        if (holds(whole->parts[part], wanted))
            return part;
    }
    return first;
}

/* ---- Leaves: the scalars and vectors inside ---- */

static struct value from_leaf(struct generator *g, struct value leaf)
{
    if (!leaf.type.is_float)
        return leaf;
    return APPLY(g, SpvOpBitcast, integers_like(leaf.type, leaf.type.bits), leaf);
}

static struct value to_leaf(struct generator *g, struct value value, struct type type)
{
    if (!type.is_float)
        return convert(g, value, type);

    value = convert(g, value, integers_like(type, type.bits));
    value = with_number(g, SpvOpBitwiseAnd, value, ORDINARY_FLOATS_KEPT);
    value = with_number(g, SpvOpBitwiseOr, value, ORDINARY_FLOATS_SET);
    return APPLY(g, SpvOpBitcast, type, value);
}

/* What may be put in the place of a part of this type. */
static struct value part_expression(struct generator *g, struct type type)
{
    g->expression_depth++;
    struct value value = expression(g, type.is_float ? integers_like(type, type.bits) : type);
    g->expression_depth--;
    return to_leaf(g, value, type);
}

/* ---- Values ---- */

static uint32_t pick_constant_part(struct generator *g, struct type type)
{
    if (!type.is_float)
        return pick_constant(g, type).id;

    uint64_t bits = pick_number(g, type.bits);
    return constant(g, type, (bits & ORDINARY_FLOATS_KEPT) | ORDINARY_FLOATS_SET).id;
}

struct value pick_aggregate_constant(struct generator *g, struct type type)
{
    const struct aggregate *aggregate = type.aggregate;
    uint32_t parts[MAX_PARTS];
    uint32_t count = pick(g, 4) ? aggregate->length : 0;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = pick_constant_part(g, aggregate->parts[i]);

    SpvOp op = count ? SpvOpConstantComposite : SpvOpConstantNull;
    uint32_t id = module_share(&g->module, op, aggregate->id, parts, count);
    return (struct value){id, type, .is_uniform = true};
}

/* An instruction's operands, which end with the indices of a part. */
struct path {
    uint32_t operands[2 + MAX_NESTING + 1];
    size_t count;
    struct type type; /* of that part */
};

/* Goes inwards to an aggregate like `wanted`, or else to a leaf or one of its components. */
static void follow(struct generator *g, struct path *path, struct type wanted)
{
    while (path->type.aggregate && !is_like(path->type, wanted)) {
        uint32_t part = pick_part(g, path->type.aggregate, wanted);
        path->operands[path->count++] = part;
        path->type = path->type.aggregate->parts[part];
    }

    if (path->type.count > 1 && one_in(g, 3)) {
        path->operands[path->count++] = pick(g, path->type.count);
        path->type.count = 1;
    }
}

static struct value extract(struct generator *g, struct value whole, struct type wanted)
{
    struct path path = {{whole.id}, 1, whole.type};
    follow(g, &path, wanted);

    uint32_t id = emit(g, SpvOpCompositeExtract, type_id(g, path.type), path.operands, path.count);
    return from_leaf(g, (struct value){id, path.type, .is_uniform = whole.is_uniform});
}

/* Puts `part` in a place that suits it, or something made from it in a leaf. */
static struct value insert(struct generator *g, struct value whole, struct value part)
{
    struct path path = {{0, whole.id}, 2, whole.type};
    follow(g, &path, part.type);
    part = to_leaf(g, part, path.type);

    path.operands[0] = part.id;
    whole.id = emit(g, SpvOpCompositeInsert, type_id(g, whole.type), path.operands, path.count);
    whole.is_uniform &= part.is_uniform;
    return whole;
}

struct value convert_aggregate(struct generator *g, struct value value, struct type type)
{
    if (is_like(value.type, type)) {
        if (value.type.aggregate->id != type.aggregate->id)
            return APPLY(g, SpvOpCopyLogical, type, value);
        value.type = type;
        return value;
    }

    if (type.aggregate && !holds(value.type, type))
        return insert(g, pick_aggregate_constant(g, type), value);
    return convert(g, extract(g, value, type), type);
}

struct value construction(struct generator *g, struct type type)
{
    struct value parts[MAX_PARTS];
    for (uint32_t i = 0; i < type.aggregate->length; i++)
        parts[i] = part_expression(g, type.aggregate->parts[i]);
    return apply(g, SpvOpCompositeConstruct, type, parts, type.aggregate->length);
}

struct value insertion(struct generator *g, struct type type)
{
    struct value whole = expression(g, type);
    struct type part = type.aggregate->parts[pick(g, type.aggregate->length)];
    if (!part.aggregate || one_in(g, 2))
        part = pick_type(g);
    return insert(g, whole, expression(g, part));
}

void observe_aggregate(struct generator *g, struct value value)
{
    for (uint32_t i = 0; i < MIN(scalar_count(value.type), OBSERVED_LEAVES); i++)
        observe(g, extract(g, value, ANY_PART));
}

/* ---- Pointers ---- */

/* Like follow, but the indices need not be constants, and it may stop on the way. */
static struct part_pointer descend(struct generator *g, struct part_pointer pointer,
                                   struct type wanted)
{
    struct path path = {{pointer.id}, 1, pointer.type};
    while (path.type.aggregate || path.type.count > 1) {
        const struct aggregate *whole = path.type.aggregate;
        if (holds(path.type, wanted) ? is_like(path.type, wanted) : !pick(g, 3))
            break;

        uint32_t part = whole ? pick_part(g, whole, wanted) : 0;
        struct value index = constant(g, U32, part);
        if (!whole || whole->op != SpvOpTypeStruct)
            index = expression_below(g, whole ? whole->length : path.type.count);

        path.operands[path.count++] = index.id;
        path.type = whole ? whole->parts[part] : with_count(path.type, 1);
        pointer.is_uniform &= index.is_uniform;
    }

    if (path.count > 1) {
        uint32_t type = module_pointer_type(&g->module, pointer.storage, type_id(g, path.type));
        pointer.id = emit(g, SpvOpAccessChain, type, path.operands, path.count);
        pointer.type = path.type;
    }
    return pointer;
}

static bool is_physical(struct part_pointer pointer)
{
    return pointer.storage == SpvStorageClassPhysicalStorageBuffer;
}

/* What an access through it must say. */
static struct pointer access_through(struct part_pointer pointer)
{
    return (struct pointer){pointer.id, is_physical(pointer) ? alignment_B(pointer.type) : 0};
}

static struct value load_whole(struct generator *g, struct part_pointer pointer)
{
    struct value value = load_through(g, access_through(pointer), pointer.type);
    value.is_uniform = pointer.is_uniform;
    return from_leaf(g, value);
}

struct value load_part(struct generator *g, struct part_pointer pointer, struct type type)
{
    return convert(g, load_whole(g, descend(g, pointer, type)), type);
}

/* An invocation writes only its own record, and reads no other's. */
static struct part_pointer own_record(struct generator *g)
{
    struct view view = {BINDING_RECORDS, g->record.stored, .descriptor = constant(g, U32, 0)};
    if (has(g, FEATURE_ADDRESSES) && one_in(g, 3))
        return (struct part_pointer){physical_pointer(g, &view, g->body->invocation), view.type,
                                     .storage = SpvStorageClassPhysicalStorageBuffer};
    return (struct part_pointer){view_pointer(g, &view, g->body->invocation), view.type,
                                 .storage = SpvStorageClassStorageBuffer};
}

static struct part_pointer readable_record(struct generator *g)
{
    if (!g->wants_uniform && one_in(g, 2))
        return own_record(g);

    struct view view = {BINDING_RECORD_UNIFORMS, g->record.uniform,
                        .descriptor = constant(g, U32, 0)};
    struct value index = expression_below(g, UNIFORM_RECORDS);
    return (struct part_pointer){view_pointer(g, &view, index), view.type, SpvStorageClassUniform,
                                 index.is_uniform};
}

struct value load_record(struct generator *g, struct type type)
{
    if (!g->record.is_in_buffers)
        return load_variable(g, type);
    return load_part(g, readable_record(g), type);
}

/* Two parts of one type are the same or lie apart, so a copy between them is defined. */
static void copy_from_record(struct generator *g, struct part_pointer to)
{
    struct part_pointer from = descend(g, readable_record(g), to.type);
    if (type_id(g, from.type) == type_id(g, to.type) && !is_physical(from) && !is_physical(to))
        emit_void(g, SpvOpCopyMemory, WORDS(to.id, from.id));
    else
        store_through(g, access_through(to), convert(g, load_whole(g, from), to.type));
}

void store_part(struct generator *g, struct part_pointer pointer)
{
    pointer = descend(g, pointer, ANY_PART);
    if (pointer.type.aggregate && g->record.is_in_buffers && one_in(g, 3))
        copy_from_record(g, pointer);
    else
        store_through(g, access_through(pointer), part_expression(g, pointer.type));
}

void update_record(struct generator *g)
{
    store_part(g, own_record(g));
}
