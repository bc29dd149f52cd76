/* Expressions of any type: their leaves, what moves values about, and conversions. */
#include "tests/random/generator/generator.h"

#define MAX_EXPRESSION_DEPTH 3
#define RECENT_VALUES 4
#define CHECKSUM_FACTOR 33

static struct value convert_count(struct generator *g, struct value value, unsigned count)
{
    if (value.type.count == count)
        return value;
    if (count == 1)
        return component(g, value, pick(g, value.type.count));

    struct type type = with_count(value.type, count);
    if (value.type.count == 1)
        return apply(g, SpvOpCompositeConstruct, type,
                     (const struct value[]){value, value, value, value}, count);

    uint32_t operands[2 + MAX_COMPONENTS] = {value.id, value.id};
    for (unsigned i = 0; i < count; i++)
        operands[2 + i] = pick(g, value.type.count);
    value.id = emit(g, SpvOpVectorShuffle, type_id(g, type), operands, 2 + count);
    value.type = type;
    return value;
}

static struct value to_boolean(struct generator *g, struct value value)
{
    static const SpvOp tests[] = {SpvOpINotEqual, SpvOpULessThan, SpvOpSLessThan};
    struct value bound = pick_constant(g, value.type);
    if (value.type.is_float)
        return compare(g, SpvOpFOrdLessThan, value, bound);
    if (one_in(g, 2))
        return compare(g, PICK_FROM(g, tests), value, bound);

    value = with_number(g, SpvOpBitwiseAnd, value, UINT64_C(1) << pick(g, 8));
    return compare(g, SpvOpINotEqual, value, constant(g, value.type, 0));
}

struct value convert(struct generator *g, struct value value, struct type type)
{
    if (value.type.aggregate || type.aggregate)
        return convert_aggregate(g, value, type);

    value = convert_count(g, value, type.count);
    if (is_same_type(value.type, type))
        return value;
    if (type.bits == 1)
        return to_boolean(g, value);

    if (value.type.bits == 1) {
        struct value if_true = pick_constant(g, type);
        struct value if_false = pick_constant(g, type);
        return choose(g, value, if_true, if_false);
    }

    bool is_signed = one_in(g, 2);
    if (value.type.is_float == type.is_float)
        return type.is_float ? float_resize(g, value, type.bits)
                             : resize(g, value, type.bits, is_signed);

    bool keeps_bits = one_in(g, 3);
    if (type.is_float)
        return keeps_bits ? float_from_pattern(g, resize(g, value, type.bits, is_signed))
                          : float_from_integer(g, value, type.bits, is_signed);
    return keeps_bits ? resize(g, float_to_pattern(g, value), type.bits, is_signed)
                      : float_to_integer(g, value, type.bits, is_signed);
}

static struct value specialisation(struct generator *g, struct type type)
{
    static const SpvOp operations[] = {SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpBitwiseAnd};
    uint32_t which = pick(g, PROGRAM_SPECIALISATIONS);
    uint32_t word = type_id(g, U32);

    uint32_t *declared = declared_id(g, SpvOpSpecConstant, which);
    if (!*declared) {
        *declared =
            module_define(&g->module, &g->module.globals, SpvOpSpecConstant, word, WORDS(0));
        DECORATE(&g->module, *declared, SpvDecorationSpecId, which);
    }

    struct value value = {*declared, U32, .is_uniform = true};
    if (one_in(g, 2)) {
        SpvOp op = PICK_FROM(g, operations);
        struct value other = pick_constant(g, U32);
        value.id =
            module_share(&g->module, SpvOpSpecConstantOp, word, WORDS(op, value.id, other.id));
    }
    return convert(g, value, type);
}

static struct value identity(struct generator *g, struct type type)
{
    uint32_t which = pick(g, 8);
    uint32_t dimension = pick(g, 3);
    struct value value = g->body->lane;

    if (which == 7)
        value = built_in(g, SpvBuiltInNumWorkgroups, dimension);
    else if (which == 6 || g->wants_uniform)
        value = built_in(g, SpvBuiltInWorkgroupId, 0);
    else if (which == 5 && !has(g, FEATURE_FULL_SUBGROUPS))
        value = built_in(g, SpvBuiltInLocalInvocationId, dimension);
    else if (which == 4)
        value = g->body->invocation;
    return convert(g, value, type);
}

/* Mostly one of the last few of the type, so that expressions have operands in common. */
static struct value earlier_value(struct generator *g, struct type type)
{
    const struct body *body = g->body;
    bool is_recent = !one_in(g, 3);
    bool takes_any_type = one_in(g, 4);
    uint32_t skipped = pick(g, is_recent ? RECENT_VALUES : MAX(body->values.count, 1));

    const struct value *found = NULL;
    for (unsigned pass = takes_any_type; pass < 2 && !found; pass++) {
        for (uint32_t i = body->values.count; i--;) {
            const struct value *value = &body->values.at[i];
            if ((g->wants_uniform && !value->is_uniform) ||
                (pass == 0 && !is_same_type(value->type, type)))
                continue;
            found = value;
            if (!skipped--)
                break;
        }
    }
    return found ? convert(g, *found, type) : identity(g, type);
}

static struct value operation(struct generator *g, struct type type)
{
    if (type.is_float)
        return float_expression(g, type);
    return type.bits == 1 ? boolean_expression(g, type) : integer_expression(g, type);
}

static struct value selection(struct generator *g, struct type type)
{
    unsigned count = one_in(g, 2) ? type.count : 1;
    struct value condition = any_expression(g, with_count(BOOL, count));
    struct value a = expression(g, type);
    struct value b = expression(g, type);
    return choose(g, condition, a, b);
}

static struct value conversion(struct generator *g, struct type type)
{
    struct type from = pick_value_type(g);
    return convert(g, expression(g, from), type);
}

/* Takes a vector apart, or puts one together. */
static struct value vector_operation(struct generator *g, struct type type)
{
    if (!has(g, FEATURE_VECTORS))
        return operation(g, type);

    if (type.count == 1) {
        struct value vector = expression(g, with_count(type, 2 + pick(g, 3)));
        struct value index = expression_below(g, vector.type.count);
        return APPLY(g, SpvOpVectorExtractDynamic, type, vector, index);
    }

    struct value parts[MAX_COMPONENTS];
    if (one_in(g, 3)) {
        parts[0] = expression(g, type);
        parts[1] = expression(g, with_count(type, 1));
        parts[2] = expression_below(g, type.count);
        return apply(g, SpvOpVectorInsertDynamic, type, parts, 3);
    }

    for (unsigned i = 0; i < type.count; i++)
        parts[i] = expression(g, with_count(type, 1));
    return apply(g, SpvOpCompositeConstruct, type, parts, type.count);
}

typedef struct value expression_kind(struct generator *g, struct type type);

/* The deeper an expression lies, the fewer of these lists it may come from. */
static expression_kind *pick_kind(struct generator *g)
{
    static expression_kind *const plain[] = {
        pick_constant, earlier_value, earlier_value, earlier_value, earlier_value, earlier_value,
    };
    static expression_kind *const indexed[] = {load_variable, load_variable, identity,
                                               specialisation};
    static expression_kind *const compound[] = {
        load_expression,
        load_expression,
        operation,
        operation,
        operation,
        operation,
        operation,
        operation,
        operation,
        idiom,
        idiom,
        selection,
        conversion,
        vector_operation,
        subgroup_expression,
        subgroup_expression,
    };
    const uint32_t leaves = ARRAY_LENGTH(plain) + ARRAY_LENGTH(indexed);

    uint32_t kind = pick_to_taste(g, leaves + ARRAY_LENGTH(compound), g->tastes.expression);
    if (g->expression_depth > 2 * MAX_EXPRESSION_DEPTH)
        kind %= ARRAY_LENGTH(plain);
    else if (g->expression_depth > (g->tastes.likes_control ? 1 : MAX_EXPRESSION_DEPTH))
        kind %= leaves;

    if (kind >= leaves)
        return compound[kind - leaves];
    return kind < ARRAY_LENGTH(plain) ? plain[kind] : indexed[kind - ARRAY_LENGTH(plain)];
}

static expression_kind *pick_aggregate_kind(struct generator *g)
{
    static expression_kind *const plain[] = {pick_constant, earlier_value, earlier_value};
    static expression_kind *const others[] = {
        load_variable, load_record, load_record, construction, insertion, insertion, selection,
    };
    if (g->expression_depth > MAX_EXPRESSION_DEPTH + 1 || !pick(g, 4))
        return PICK_FROM(g, plain);
    return PICK_FROM(g, others);
}

struct value expression(struct generator *g, struct type type)
{
    choices_enter(&g->choices, TOKEN_EXPRESSION);
    g->expression_depth++;
    expression_kind *kind = type.aggregate ? pick_aggregate_kind(g) : pick_kind(g);
    struct value value = kind(g, type);
    g->expression_depth--;
    choices_leave(&g->choices);
    return value;
}

struct value uniform_expression(struct generator *g, struct type type)
{
    bool wanted_uniform = g->wants_uniform;
    g->wants_uniform = true;
    struct value value = expression(g, type);
    g->wants_uniform = wanted_uniform;
    return value;
}

struct value any_expression(struct generator *g, struct type type)
{
    return one_in(g, 4) ? uniform_expression(g, type) : expression(g, type);
}

struct value expression_below(struct generator *g, uint32_t count)
{
    uint32_t way = pick(g, 4);
    if (way == 0 || count == 1)
        return constant(g, U32, pick(g, count));

    struct value value = any_expression(g, U32);
    if (way == 1)
        return with_number(g, GLSL(UMin), value, count - 1);
    if (way == 2)
        return with_number(g, SpvOpUMod, value, count);
    return with_number(g, SpvOpBitwiseAnd, value, low_bits(highest_bit(count)));
}

void keep(struct generator *g, struct value value)
{
    *ARRAY_ADD(&g->module.arena, &g->body->values) = value;
}

static struct value take_in(struct generator *g, struct value sum, struct value word)
{
    return binary(g, SpvOpIAdd, with_number(g, SpvOpIMul, sum, CHECKSUM_FACTOR), word);
}

void observe(struct generator *g, struct value value)
{
    if (value.type.aggregate) {
        observe_aggregate(g, value);
        return;
    }

    struct type words = integers_like(value.type, 32);
    if (value.type.is_float && value.type.bits == 16 && value.type.count % 2 == 0 &&
        !has(g, FEATURE_ALL_FLOATS) && one_in(g, 2)) {
        /* As words, which invites arithmetic on pairs. That loses the signs. */
        value = APPLY(g, SpvOpBitcast, with_count(U32, value.type.count / 2), value);
        value = with_number(g, SpvOpBitwiseAnd, value, ~SIGNS_OF_HALVES);
    } else if (value.type.is_float) {
        value = float_to_pattern(g, value);
    } else if (value.type.bits == 1) {
        value = choose(g, value, constant(g, words, 1), constant(g, words, 0));
    }

    struct value sum = load(g, g->checksum, U32);
    for (unsigned i = 0; i < value.type.count; i++) {
        struct value part = component(g, value, i);
        sum = take_in(g, sum, resize(g, part, 32, false));
        if (part.type.bits == 64) {
            part = with_number(g, SpvOpShiftRightLogical, part, 32);
            sum = take_in(g, sum, resize(g, part, 32, false));
        }
    }
    emit_void(g, SpvOpStore, WORDS(g->checksum, sum.id));
}
