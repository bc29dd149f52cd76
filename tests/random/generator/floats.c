/* Floats whose results every implementation must agree on.
 *
 * Each value has a span (see generator.h), which keeps it clear of denormals and infinities. An
 * operation whose span fits the significand is exact however it is fused or reordered, so it is
 * left to the optimiser; any other is NoContraction, and rounds to nearest. The sign of a zero is
 * never observed.
 *
 * With FEATURE_ALL_FLOATS a float is any bits, and the module asks for denormals, infinities, NaNs
 * and signed zeros to be kept. Only the payload of a NaN is not observed then. */
#include "tests/random/generator/generator.h"
#include "util/half.h"

#include <math.h>

struct float_format {
    int precision;
    int max_exponent;
};

static struct float_format format_of(unsigned bits)
{
    static const struct float_format formats[] = {{11, 15}, {24, 127}, {53, 1023}};
    return formats[bits / 32];
}

static bool is_normal(struct span span, unsigned bits)
{
    int max_exponent = format_of(bits).max_exponent;
    return span.high <= max_exponent && span.low > -max_exponent;
}

static bool is_exact(struct span span, unsigned bits)
{
    return span.high - span.low <= format_of(bits).precision;
}

static struct span sum_span(struct span a, struct span b)
{
    return (struct span){MIN(a.low, b.low), MAX(a.high, b.high) + 1};
}

static struct span product_span(struct span a, struct span b)
{
    return (struct span){a.low + b.low, a.high + b.high};
}

struct value float_constant(struct generator *g, struct type type, double number)
{
    uint64_t bits = type.bits == 16   ? half_from_double(number)
                    : type.bits == 32 ? float_to_bits((float)number)
                                      : double_to_bits(number);
    struct value value = constant(g, type, bits);

    while (ldexp(1, value.span.high) < fabs(number))
        value.span.high++;
    while (fmod(number, ldexp(1, value.span.low)) != 0)
        value.span.low--;
    return value;
}

struct value pick_float_constant(struct generator *g, struct type type)
{
    static const double numbers[] = {0, 1, -1, 2, 0.5, -2, 4, -0.5, 3, -0.0, 1.5, -7, 10, 31};
    if (has(g, FEATURE_ALL_FLOATS) && one_in(g, 3))
        return constant(g, type, pick_number(g, type.bits));
    return float_constant(g, type, PICK_FROM(g, numbers));
}

static struct value clamp(struct generator *g, struct value value, int high)
{
    struct value least = float_constant(g, value.type, -ldexp(1, high));
    struct value most = float_constant(g, value.type, ldexp(1, high));
    struct value clamped = APPLY(g, GLSL(FClamp), value.type, value, least, most);
    clamped.span = (struct span){MIN(value.span.low, high), high};
    return clamped;
}

/* Rounds and clamps a value as far as it takes to bring it into a span that includes 1. */
static struct value fit(struct generator *g, struct value value, struct span span)
{
    if (has(g, FEATURE_ALL_FLOATS))
        return value;

    if (value.span.low < span.low)
        value = float_operation(g, GLSL(Floor), &value);
    return value.span.high > span.high ? clamp(g, value, span.high) : value;
}

struct value storable(struct generator *g, struct value value)
{
    return value.type.is_float ? fit(g, value, STORED_SPAN) : value;
}

struct value stored_value(uint32_t id, struct type type)
{
    return (struct value){id, type, .span = STORED_SPAN};
}

/* Otherwise a compiler may go on with the value as it was before it was rounded. */
static struct value keep_rounding(struct generator *g, struct value result)
{
    if (has(g, FEATURE_ALL_FLOATS) || !is_exact(result.span, result.type.bits))
        DECORATE(&g->module, result.id, SpvDecorationNoContraction);
    return result;
}

static struct value rounded_operation(struct generator *g, SpvOp op, struct value a, struct value b)
{
    bool is_product = op == SpvOpFMul;
    struct span span = is_product ? product_span(a.span, b.span) : sum_span(a.span, b.span);
    bool has_all = has(g, FEATURE_ALL_FLOATS);
    if (!has_all && !is_normal(span, a.type.bits)) {
        a = storable(g, a);
        return rounded_operation(g, op, a, storable(g, b));
    }

    struct value result = binary(g, op, a, b);
    result.span = has_all ? STORED_SPAN : span;
    return keep_rounding(g, result);
}

/* Vulkan lets it round once or twice, so it is only used where it does not round at all. */
static struct value multiply_add(struct generator *g, const struct value *sources)
{
    struct type type = sources[0].type;
    struct span span = sum_span(product_span(sources[0].span, sources[1].span), sources[2].span);
    if (has(g, FEATURE_ALL_FLOATS) || !is_exact(span, type.bits) || !is_normal(span, type.bits))
        return rounded_operation(g, SpvOpFAdd, float_operation(g, SpvOpFMul, sources), sources[2]);

    struct value result = apply(g, GLSL(Fma), type, sources, 3);
    result.span = span;
    return result;
}

struct value float_operation(struct generator *g, uint32_t op, const struct value *sources)
{
    struct value a = sources[0];
    bool has_all = has(g, FEATURE_ALL_FLOATS);

    switch (op) {
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
        return rounded_operation(g, op, a, sources[1]);
    case GLSL(Fma):
        return multiply_add(g, sources);
    case SpvOpFNegate:
    case GLSL(FAbs):
        return APPLY(g, op, a.type, a);
    case GLSL(FMin):
    case GLSL(FMax):
    case GLSL(NMin):
    case GLSL(NMax):
        /* Which zero these give is open. */
        if (has_all)
            return choose(g, compare(g, SpvOpFOrdLessThan, a, sources[1]), a, sources[1]);
        return binary(g, op, a, sources[1]);
    case GLSL(FClamp):
        if (has_all)
            return a;
        return APPLY(g, op, a.type, a, float_constant(g, a.type, 0), float_constant(g, a.type, 1));
    case GLSL(Fract):
        if (has_all || !is_exact((struct span){a.span.low, 0}, a.type.bits))
            return a;
        a = APPLY(g, op, a.type, a);
        a.span = (struct span){MIN(a.span.low, 0), 0};
        return a;
    case GLSL(FSign):
        if (has_all)
            return a;
        a = APPLY(g, op, a.type, a);
        a.span = (struct span){0, 0};
        return a;
    default:
        a = APPLY(g, op, a.type, a);
        a.span = (struct span){MAX(a.span.low, 0), MAX(a.span.high, 0)};
        return a;
    }
}

static struct value dot(struct generator *g, struct type type)
{
    struct type vectors = with_count(type, 2 + pick(g, 3));
    struct value a = expression(g, vectors);
    struct value b = expression(g, vectors);

    struct span span = product_span(a.span, b.span);
    span.high += 2;
    if (has(g, FEATURE_ALL_FLOATS) || !is_exact(span, type.bits) || !is_normal(span, type.bits))
        return convert(g, rounded_operation(g, SpvOpFMul, a, b), type);

    struct value result = APPLY(g, SpvOpDot, with_count(type, 1), a, b);
    result.span = span;
    return convert(g, result, type);
}

static struct value scale(struct generator *g, struct type type)
{
    struct value value = storable(g, expression(g, type));
    struct value exponent = with_number(g, SpvOpISub, expression_below(g, 4), 2);
    struct span span = {value.span.low - 2, value.span.high + 1};

    /* Vulkan lets it flush a denormal, and leaves an overflow open. */
    if (has(g, FEATURE_ALL_FLOATS))
        return value;
    value = binary(g, GLSL(Ldexp), value, convert(g, exponent, integers_like(type, 32)));
    value.span = span;
    return value;
}

/* Numbers from 1 to 1.5 with either sign, so that many products of them add up exactly. They may
 * come from halves that are packed in words, as a matrix's weights do. */
static struct value factor(struct generator *g, struct type type)
{
    static const uint32_t modifiers[] = {SpvOpFNegate, GLSL(FAbs)};
    const uint32_t half_bits = 0x02000200;
    const uint32_t ones = 0x3c003c00;
    struct value value;

    if (one_in(g, 3) || !has(g, FEATURE_HALVES)) {
        value = storable(g, expression(g, type));
    } else {
        struct value words = expression(g, with_count(U32, divide_round_up(type.count, 2)));
        words = with_number(g, SpvOpBitwiseAnd, words, SIGNS_OF_HALVES | half_bits);
        words = with_number(g, SpvOpBitwiseOr, words, ones);
        value =
            APPLY(g, SpvOpBitcast, floats_like(with_count(type, 2 * words.type.count), 16), words);
        value.span = (struct span){-1, 1};
        value = convert(g, value, type);
    }
    return one_in(g, 4) ? float_operation(g, PICK_FROM(g, modifiers), &value) : value;
}

static struct value sum_of_products(struct generator *g, struct type type)
{
    struct type computed = one_in(g, 3) ? floats_like(type, 32) : type;
    g->expression_depth++;
    struct value sources[3] = {[2] = factor(g, computed)};

    for (uint32_t left = 1 + pick(g, 3); left; left--) {
        sources[0] = factor(g, computed);
        sources[1] = one_in(g, 4) ? pick_float_constant(g, computed) : factor(g, computed);
        if (one_in(g, 2)) {
            sources[2] = multiply_add(g, sources);
        } else {
            struct value product = float_operation(g, SpvOpFMul, sources);
            sources[2] =
                rounded_operation(g, one_in(g, 3) ? SpvOpFSub : SpvOpFAdd, sources[2], product);
        }
    }
    g->expression_depth--;
    return float_resize(g, sources[2], type.bits);
}

struct value float_expression(struct generator *g, struct type type)
{
    static const struct {
        uint32_t op;
        unsigned source_count;
    } operations[] = {
        {SpvOpFAdd, 2},    {SpvOpFAdd, 2},       {SpvOpFAdd, 2},   {SpvOpFSub, 2},
        {SpvOpFSub, 2},    {SpvOpFMul, 2},       {SpvOpFMul, 2},   {SpvOpFMul, 2},
        {SpvOpFMul, 2},    {GLSL(Fma), 3},       {GLSL(Fma), 3},   {SpvOpFNegate, 1},
        {SpvOpFNegate, 1}, {GLSL(FAbs), 1},      {GLSL(FMin), 2},  {GLSL(FMax), 2},
        {GLSL(NMin), 2},   {GLSL(NMax), 2},      {GLSL(Floor), 1}, {GLSL(Ceil), 1},
        {GLSL(Trunc), 1},  {GLSL(RoundEven), 1}, {GLSL(Fract), 1}, {GLSL(FSign), 1},
        {GLSL(FClamp), 1},
    };
    static struct value (*const others[])(struct generator * g, struct type type) = {
        sum_of_products, sum_of_products, sum_of_products, dot, scale,
    };
    if (has(g, FEATURE_AGGREGATES) && !has(g, FEATURE_ALL_FLOATS) && one_in(g, 3))
        return matrix_product(g, type);
    if (one_in(g, 3))
        return PICK_FROM(g, others)(g, type);

    uint32_t which = pick(g, ARRAY_LENGTH(operations));
    struct value sources[3];
    for (unsigned i = 0; i < operations[which].source_count; i++)
        sources[i] = expression(g, type);
    return float_operation(g, operations[which].op, sources);
}

struct value float_from_integer(struct generator *g, struct value integer, unsigned bits,
                                bool is_signed)
{
    static const uint8_t widths[] = {3, 4, 5, 8, 11, 15, 24, 64};
    int width = PICK_FROM(g, widths);
    width = MIN(width, MIN(integer.type.bits, format_of(bits).max_exponent));

    if (width < integer.type.bits && is_signed)
        integer = with_number(g, SpvOpShiftRightArithmetic, integer, integer.type.bits - width);
    else if (width < integer.type.bits)
        integer = with_number(g, SpvOpBitwiseAnd, integer, low_bits(width));

    struct type type = floats_like(integer.type, bits);
    struct value value = APPLY(g, is_signed ? SpvOpConvertSToF : SpvOpConvertUToF, type, integer);
    value.span = (struct span){0, width};
    return keep_rounding(g, value);
}

struct value float_from_pattern(struct generator *g, struct value integer)
{
    struct type type = floats_like(integer.type, integer.type.bits);
    struct float_format format = format_of(type.bits);
    int fraction_bits = format.precision - 1;
    int exponent = (int)pick(g, 4);
    int used_bits = one_in(g, 2) ? fraction_bits : 4;

    if (!has(g, FEATURE_ALL_FLOATS)) {
        uint64_t sign = UINT64_C(1) << (type.bits - 1);
        uint64_t fraction = low_bits(used_bits) << (fraction_bits - used_bits);
        integer = with_number(g, SpvOpBitwiseAnd, integer, sign | fraction);
        integer = with_number(g, SpvOpBitwiseOr, integer,
                              (uint64_t)(format.max_exponent + exponent) << fraction_bits);
    }

    struct value value = APPLY(g, SpvOpBitcast, type, integer);
    value.span = (struct span){exponent - used_bits, exponent + 1};
    return value;
}

struct value float_resize(struct generator *g, struct value value, unsigned bits)
{
    if (value.type.bits == bits)
        return value;
    if (!is_normal(value.span, bits))
        value = storable(g, value);

    struct type type = floats_like(value.type, bits);
    return keep_rounding(g, APPLY(g, SpvOpFConvert, type, value));
}

struct value float_to_integer(struct generator *g, struct value value, unsigned bits,
                              bool is_signed)
{
    if (has(g, FEATURE_ALL_FLOATS))
        return resize(g, float_to_pattern(g, value), bits, is_signed);

    value = fit(g, value, (struct span){value.span.low, (int)bits - 1 - is_signed});
    if (!is_signed)
        value = float_operation(g, GLSL(FAbs), &value);
    return APPLY(g, is_signed ? SpvOpConvertFToS : SpvOpConvertFToU,
                 integers_like(value.type, bits), value);
}

struct value float_to_pattern(struct generator *g, struct value value)
{
    struct type integers = integers_like(value.type, value.type.bits);
    struct value is_open =
        has(g, FEATURE_ALL_FLOATS)
            ? APPLY(g, SpvOpIsNan, with_count(BOOL, value.type.count), value)
            : compare(g, SpvOpFOrdEqual, value, float_constant(g, value.type, 0));
    return choose(g, is_open, constant(g, integers, 0), APPLY(g, SpvOpBitcast, integers, value));
}
