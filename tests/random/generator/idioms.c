/* Expressions in the shape of the patterns of compiler/ir/rules.txt, so that a new rule is tried
 * from the day it is written. Operands and constants are random, so a rule's condition holds for
 * some and not for others, and now and then an operation or an operand is swapped for another. */
#include "tests/harness/check.h"
#include "tests/random/generator/generator.h"
#include "util/file.h"

#include <ctype.h>
#include <stdlib.h>

#define MAX_RULES 2048
#define MAX_RULES_B (1 << 20)
#define MAX_OPERANDS 3
#define LETTERS 26

enum shape {
    SHAPE_INTEGER,
    SHAPE_LOGIC, /* integers or booleans */
    SHAPE_SHIFT,
    SHAPE_COMPARISON,
    SHAPE_FLOAT,
    SHAPE_FLOAT_COMPARISON,
    SHAPE_SELECT,
    SHAPE_FIELD,
    SHAPE_DOT,
    SHAPE_WIDEN,
    SHAPE_NARROW,
    SHAPE_PACK,
    SHAPE_TO_FLOAT,
    SHAPE_FROM_FLOAT,
    SHAPE_FLOAT_TO_FLOAT,
    SHAPE_UNKNOWN, /* stands for its first operand */
};

static const struct operation {
    const char *name;
    enum shape shape;
    uint32_t op;
    unsigned source_count;
} operations[] = {
    {"", SHAPE_UNKNOWN, SpvOpNop, 1},
    {"iadd", SHAPE_INTEGER, SpvOpIAdd, 2},
    {"isub", SHAPE_INTEGER, SpvOpISub, 2},
    {"imul", SHAPE_INTEGER, SpvOpIMul, 2},
    {"umul_high", SHAPE_INTEGER, SpvOpUMulExtended, 2},
    {"imul_high", SHAPE_INTEGER, SpvOpSMulExtended, 2},
    {"udiv", SHAPE_INTEGER, SpvOpUDiv, 2},
    {"idiv", SHAPE_INTEGER, SpvOpSDiv, 2},
    {"urem", SHAPE_INTEGER, SpvOpUMod, 2},
    {"irem", SHAPE_INTEGER, SpvOpSRem, 2},
    {"imod", SHAPE_INTEGER, SpvOpSMod, 2},
    {"umin", SHAPE_INTEGER, GLSL(UMin), 2},
    {"imin", SHAPE_INTEGER, GLSL(SMin), 2},
    {"umax", SHAPE_INTEGER, GLSL(UMax), 2},
    {"imax", SHAPE_INTEGER, GLSL(SMax), 2},
    {"iabs", SHAPE_INTEGER, GLSL(SAbs), 1},
    {"bit_count", SHAPE_INTEGER, SpvOpBitCount, 1},
    {"bit_reverse", SHAPE_INTEGER, SpvOpBitReverse, 1},
    {"find_lsb", SHAPE_INTEGER, GLSL(FindILsb), 1},
    {"find_msb", SHAPE_INTEGER, GLSL(FindUMsb), 1},
    {"iand", SHAPE_LOGIC, SpvOpBitwiseAnd, 2},
    {"ior", SHAPE_LOGIC, SpvOpBitwiseOr, 2},
    {"ixor", SHAPE_LOGIC, SpvOpBitwiseXor, 2},
    {"inot", SHAPE_LOGIC, SpvOpNot, 1},
    {"ishl", SHAPE_SHIFT, SpvOpShiftLeftLogical, 2},
    {"ushr", SHAPE_SHIFT, SpvOpShiftRightLogical, 2},
    {"ishr", SHAPE_SHIFT, SpvOpShiftRightArithmetic, 2},
    {"ieq", SHAPE_COMPARISON, SpvOpIEqual, 2},
    {"ine", SHAPE_COMPARISON, SpvOpINotEqual, 2},
    {"ult", SHAPE_COMPARISON, SpvOpULessThan, 2},
    {"ilt", SHAPE_COMPARISON, SpvOpSLessThan, 2},
    {"uge", SHAPE_COMPARISON, SpvOpUGreaterThanEqual, 2},
    {"ige", SHAPE_COMPARISON, SpvOpSGreaterThanEqual, 2},
    {"fadd", SHAPE_FLOAT, SpvOpFAdd, 2},
    {"fmul", SHAPE_FLOAT, SpvOpFMul, 2},
    {"fmin", SHAPE_FLOAT, GLSL(FMin), 2},
    {"fmax", SHAPE_FLOAT, GLSL(FMax), 2},
    {"ffma", SHAPE_FLOAT, GLSL(Fma), 3},
    {"fneg", SHAPE_FLOAT, SpvOpFNegate, 1},
    {"fabs", SHAPE_FLOAT, GLSL(FAbs), 1},
    {"fsat", SHAPE_FLOAT, GLSL(FClamp), 1},
    {"ffloor", SHAPE_FLOAT, GLSL(Floor), 1},
    {"fceil", SHAPE_FLOAT, GLSL(Ceil), 1},
    {"ftrunc", SHAPE_FLOAT, GLSL(Trunc), 1},
    {"ffract", SHAPE_FLOAT, GLSL(Fract), 1},
    {"feq", SHAPE_FLOAT_COMPARISON, SpvOpFOrdEqual, 2},
    {"fne", SHAPE_FLOAT_COMPARISON, SpvOpFUnordNotEqual, 2},
    {"flt", SHAPE_FLOAT_COMPARISON, SpvOpFOrdLessThan, 2},
    {"fge", SHAPE_FLOAT_COMPARISON, SpvOpFOrdGreaterThanEqual, 2},
    {"select", SHAPE_SELECT, SpvOpSelect, 3},
    {"ubfe", SHAPE_FIELD, SpvOpBitFieldUExtract, 3},
    {"ibfe", SHAPE_FIELD, SpvOpBitFieldSExtract, 3},
    {"udot4", SHAPE_DOT, SpvOpUDot, 3},
    {"sdot4", SHAPE_DOT, SpvOpSDot, 3},
    {"sudot4", SHAPE_DOT, SpvOpSUDot, 3},
    {"zext", SHAPE_WIDEN, SpvOpUConvert, 1},
    {"sext", SHAPE_WIDEN, SpvOpSConvert, 1},
    {"trunc", SHAPE_NARROW, SpvOpUConvert, 1},
    {"high", SHAPE_NARROW, SpvOpBitcast, 1},
    {"pack", SHAPE_PACK, SpvOpBitcast, 2},
    {"u2f", SHAPE_TO_FLOAT, SpvOpConvertUToF, 1},
    {"i2f", SHAPE_TO_FLOAT, SpvOpConvertSToF, 1},
    {"f2u", SHAPE_FROM_FLOAT, SpvOpConvertFToU, 1},
    {"f2i", SHAPE_FROM_FLOAT, SpvOpConvertFToS, 1},
    {"f2f", SHAPE_FLOAT_TO_FLOAT, SpvOpFConvert, 1},
};

struct reader {
    struct generator *g;
    const char *at;
    struct value letters[LETTERS];

    bool has_number;
    uint64_t number;       /* the last constant, which the next one is often made from */
    unsigned shifted_bits; /* while a shift's count is read, the width of what it shifts */
};

static const char *patterns[MAX_RULES];
static uint32_t pattern_count;

static void read_patterns(void)
{
    size_t size_B;
    static char *text;
    text = file_read(RULES_FILE, MAX_RULES_B, &size_B);
    if (!text)
        FAIL("cannot read %s", RULES_FILE);

    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, "\n~");
        if (*line == '(' && pattern_count < MAX_RULES)
            patterns[pattern_count++] = line;
    }
    CHECK(pattern_count);
}

/* The width after a name, or 0. */
static unsigned read_width(struct reader *r)
{
    unsigned bits = *r->at == '.' ? strtoul(r->at + 1, NULL, 10) : 0;
    r->at += strcspn(r->at, " ()\n");
    return bits;
}

static const struct operation *read_operation(struct reader *r)
{
    size_t length = strcspn(r->at, " .)");
    const struct operation *found = operations;
    for (size_t i = 1; i < ARRAY_LENGTH(operations); i++) {
        if (strlen(operations[i].name) == length && !strncmp(operations[i].name, r->at, length))
            found = &operations[i];
    }
    r->at += length;

    /* The table has operations that are easily confused next to each other. */
    if (found == operations || !one_in(r->g, 8))
        return found;
    const struct operation *other = one_in(r->g, 2) ? found - 1 : found + 1;
    bool fits = other < operations + ARRAY_LENGTH(operations) && other->shape == found->shape &&
                other->source_count == found->source_count;
    return fits ? other : found;
}

static struct type with_width(struct type type, unsigned bits)
{
    if (!bits)
        return type;
    return type.is_float && bits >= 16 ? floats_like(F32, bits) : integers_like(U32, bits);
}

static struct value read_term(struct reader *r, struct type hint);

static struct value read_as(struct reader *r, struct type type)
{
    struct value value = read_term(r, type);
    return convert(r->g, value, type);
}

/* The first operand decides on the width, so that one which states its own can have it. */
static struct value read_integer(struct reader *r, struct type hint)
{
    hint = is_integer(hint) ? hint : pick_integer_type(r->g);
    struct value value = read_term(r, hint);
    return is_integer(value.type) ? value : convert(r->g, value, hint);
}

static struct type float_type(struct generator *g, struct type hint)
{
    hint = hint.is_float ? hint : pick_float_type(g);
    return hint.is_float ? hint : F32;
}

static struct value read_conversion(struct reader *r, const struct operation *operation,
                                    struct type hint)
{
    struct generator *g = r->g;
    SpvOp op = operation->op;
    unsigned bits = is_integer(hint) ? hint.bits : 32;
    unsigned step = one_in(g, 3) ? 4 : 2;
    struct value parts[2];

    switch (operation->shape) {
    case SHAPE_WIDEN:
        parts[0] = read_integer(r, integers_like(U32, MAX(bits / step, 8)));
        return resize(g, parts[0], bits, op == SpvOpSConvert);
    case SHAPE_NARROW:
        parts[0] = read_integer(r, integers_like(U32, MIN(bits * step, 64)));
        if (op != SpvOpBitcast || parts[0].type.bits == 8)
            return resize(g, parts[0], bits, false);
        hint = integers_like(with_count(U32, 2), parts[0].type.bits / 2);
        return component(g, APPLY(g, op, hint, parts[0]), 1);
    case SHAPE_PACK:
        bits = MAX(bits, 16);
        parts[0] = read_as(r, integers_like(U32, bits / 2));
        parts[1] = read_as(r, parts[0].type);
        parts[0] = apply(g, SpvOpCompositeConstruct, with_count(parts[0].type, 2), parts, 2);
        return APPLY(g, op, integers_like(U32, bits), parts[0]);
    case SHAPE_TO_FLOAT:
        hint = float_type(g, hint);
        parts[0] = read_integer(r, hint);
        return float_from_integer(g, parts[0], hint.bits, op == SpvOpConvertSToF);
    case SHAPE_FROM_FLOAT:
        parts[0] = read_as(r, float_type(g, U32));
        return float_to_integer(g, parts[0], bits, op == SpvOpConvertFToS);
    default:
        hint = float_type(g, hint);
        parts[0] = read_as(r, float_type(g, U32));
        return float_resize(g, parts[0], hint.bits);
    }
}

/* The type that the first source is to have, and the others with it. */
static struct value read_first_source(struct reader *r, enum shape shape, struct type hint)
{
    switch (shape) {
    case SHAPE_LOGIC:
        return hint.bits == 1 ? read_as(r, BOOL) : read_integer(r, hint);
    case SHAPE_COMPARISON:
        return one_in(r->g, 8) ? read_as(r, BOOL) : read_integer(r, BOOL);
    case SHAPE_FLOAT:
    case SHAPE_FLOAT_COMPARISON:
        return read_as(r, float_type(r->g, hint));
    case SHAPE_SELECT:
        return read_as(r, BOOL);
    case SHAPE_FIELD:
    case SHAPE_DOT:
        return read_as(r, U32);
    case SHAPE_UNKNOWN:
        return read_as(r, hint);
    default:
        return read_integer(r, hint);
    }
}

static struct value read_application(struct reader *r, const struct operation *operation,
                                     struct type hint)
{
    struct generator *g = r->g;
    enum shape shape = operation->shape;
    if (shape >= SHAPE_WIDEN && shape != SHAPE_UNKNOWN)
        return read_conversion(r, operation, hint);

    struct value sources[MAX_OPERANDS] = {read_first_source(r, shape, hint)};
    struct type type = shape == SHAPE_SELECT ? hint : shape == SHAPE_SHIFT ? U32 : sources[0].type;
    r->shifted_bits = shape == SHAPE_SHIFT || shape == SHAPE_FIELD ? sources[0].type.bits : 0;
    for (unsigned i = 1; i < operation->source_count; i++)
        sources[i] = read_as(r, type);
    r->shifted_bits = 0;

    switch (shape) {
    case SHAPE_FLOAT:
        return float_operation(g, operation->op, sources);
    case SHAPE_FLOAT_COMPARISON:
        return compare(g, operation->op, sources[0], sources[1]);
    case SHAPE_SELECT:
        return choose(g, sources[0], sources[1], sources[2]);
    case SHAPE_FIELD:
        return bit_field(g, operation->op, sources[0], sources[1], sources[2]);
    case SHAPE_DOT:
        return binary(g, SpvOpIAdd, dot_product(g, operation->op, sources[0], sources[1]),
                      sources[2]);
    case SHAPE_UNKNOWN:
        return sources[0];
    default:
        return integer_operation(g, operation->op, sources[0], sources[1]);
    }
}

/* A rule's condition mostly turns on how two constants compare, or add up. */
static struct value related_constant(struct reader *r, struct type type)
{
    struct generator *g = r->g;
    if (!is_integer(type))
        return pick_constant(g, type);

    uint64_t last = r->number;
    unsigned bits = r->shifted_bits ? r->shifted_bits : type.bits;
    uint64_t significant = last ? highest_bit(last) + 1 : 0;
    const uint64_t counts[] = {last, bits - last, bits - last, significant, bits - significant};
    const uint64_t others[] = {last, last, last + 1, ~last, -last, low_bits(last % bits)};

    if (r->has_number && !one_in(g, 3)) {
        r->number = r->shifted_bits ? PICK_FROM(g, counts) : PICK_FROM(g, others);
        r->number += one_in(g, 3) ? 2 * (uint64_t)pick(g, 2) - 1 : 0;
    } else {
        r->number = pick_number(g, type.bits);
    }

    r->number = r->shifted_bits ? r->number % bits : r->number & low_bits(bits);
    r->has_number = true;
    return constant(g, type, r->number);
}

/* Some have bits that the compiler knows, which many conditions ask about. */
static struct value operand(struct reader *r, struct type type)
{
    struct generator *g = r->g;
    static const uint32_t limits[] = {SpvOpBitwiseAnd, SpvOpShiftRightLogical, GLSL(UMin),
                                      SpvOpShiftLeftLogical};
    struct value value = expression(g, type);
    if (!is_integer(type) || !one_in(g, 3))
        return value;

    uint32_t op = PICK_FROM(g, limits);
    struct value limit = related_constant(r, type);
    if (op == SpvOpShiftRightLogical)
        r->number = low_bits(type.bits) >> limit.constant % type.bits;
    return integer_operation(g, op, value, limit);
}

static struct value read_letter(struct reader *r, struct type hint)
{
    bool is_constant = *r->at == '$';
    r->at += is_constant;
    struct value *value = &r->letters[(unsigned)(tolower(*r->at++) - 'a') % LETTERS];
    hint = with_width(hint, read_width(r));

    if (!value->id || one_in(r->g, 10))
        *value = is_constant ? related_constant(r, hint) : operand(r, hint);
    return *value;
}

static struct value read_term(struct reader *r, struct type hint)
{
    r->at += strspn(r->at, " ");
    if (*r->at == '$' || isalpha(*r->at))
        return read_letter(r, hint);

    if (*r->at != '(') {
        double number = strtod(r->at, NULL);
        read_width(r);
        if (one_in(r->g, 8))
            return pick_constant(r->g, hint);
        return hint.is_float ? float_constant(r->g, hint, number)
                             : constant(r->g, hint, (uint64_t)(int64_t)number);
    }

    r->at++;
    const struct operation *operation = read_operation(r);
    hint = with_width(hint, read_width(r));
    struct value value = read_application(r, operation, hint);

    for (int depth = 1; depth && *r->at; r->at++)
        depth += (*r->at == '(') - (*r->at == ')');
    return value;
}

struct value idiom(struct generator *g, struct type type)
{
    if (!pattern_count)
        read_patterns();

    struct reader reader = {.g = g, .at = patterns[pick(g, pattern_count)]};
    g->expression_depth++;
    struct value value = read_term(&reader, with_count(type, 1));
    g->expression_depth--;
    return convert(g, value, type);
}
