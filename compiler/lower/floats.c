/* Float operations that the target lacks: halves are computed as singles, and the rest is made of
 * arithmetic and of the bits of the format. */
#include "compiler/lower/expand.h"

struct format {
    unsigned bits;
    unsigned fraction_bits;
    int bias;
};

static struct format format_of(const struct ir_builder *b, ir_value x)
{
    return ir_bits(b, x) == 64 ? (struct format){64, 52, 1023} : (struct format){32, 23, 127};
}

/* The exponent is in the range of normal numbers. */
static ir_value power_of_two(struct ir_builder *b, struct format format, ir_value exponent)
{
    ir_value biased = ir_op_const(b, IR_IADD, exponent, format.bias);
    ir_value top = ir_op_const(b, IR_ISHL, biased, format.fraction_bits % 32);
    return format.bits == 64 ? ir_pack(b, ir_u32(b, 0), top) : top;
}

/* Two steps bring any exponent that matters into range. A step down stops short of the denormals
 * by the precision, so that only the last multiplication rounds what does not end as zero. */
static ir_value scale(struct ir_builder *b, ir_value x, ir_value exponent)
{
    struct format format = format_of(b, x);
    int lowest = 1 - format.bias;
    if (ir_range_of(b, exponent).max <= (uint32_t)format.bias)
        return ir_op2(b, IR_FMUL, x, power_of_two(b, format, exponent));

    for (unsigned i = 0; i < 2; i++) {
        ir_value too_high = ir_op_const(b, IR_IGE, exponent, format.bias + 1);
        ir_value too_low = ir_op_const(b, IR_ILT, exponent, lowest);
        ir_value step = ir_select(b, too_high, ir_u32(b, format.bias), ir_u32(b, 0));
        step = ir_select(b, too_low, ir_u32(b, lowest + format.fraction_bits + 1), step);

        x = ir_op2(b, IR_FMUL, x, power_of_two(b, format, step));
        exponent = ir_op2(b, IR_ISUB, exponent, step);
    }

    exponent = ir_op_const(b, IR_IMIN, ir_op_const(b, IR_IMAX, exponent, lowest), format.bias);
    return ir_op2(b, IR_FMUL, x, power_of_two(b, format, exponent));
}

struct parts {
    ir_value fraction;
    ir_value exponent;
};

static ir_value exponent_field(struct ir_builder *b, struct format format, ir_value x)
{
    ir_value top = format.bits == 64 ? ir_high(b, x) : x;
    ir_value field = ir_op_const(b, IR_USHR, top, format.fraction_bits % 32);
    return ir_op_const(b, IR_IAND, field, 2 * format.bias + 1);
}

/* As C's frexp. A zero, an infinity or a NaN is its own fraction, with an exponent of 0. */
static struct parts take_apart(struct ir_builder *b, ir_value x)
{
    struct format format = format_of(b, x);
    uint64_t all_ones = 2 * format.bias + 1;

    ir_value is_tiny = ir_op_const(b, IR_IEQ, exponent_field(b, format, x), 0);
    ir_value raised_by = ir_select(b, is_tiny, ir_u32(b, format.fraction_bits), ir_u32(b, 0));
    ir_value normal = ir_op2(b, IR_FMUL, x, power_of_two(b, format, raised_by));

    ir_value field = exponent_field(b, format, normal);
    ir_value is_ordinary = ir_op_const(b, IR_ULT, ir_op_const(b, IR_ISUB, field, 1), all_ones - 1);
    ir_value exponent =
        ir_op2(b, IR_ISUB, ir_op_const(b, IR_ISUB, field, format.bias - 1), raised_by);
    ir_value fraction = ir_op_const(b, IR_IAND, normal, ~(all_ones << format.fraction_bits));
    fraction = ir_op2(b, IR_IOR, fraction, ir_float(b, format.bits, 0.5));

    fraction = ir_select(b, is_ordinary, fraction, normal);
    return (struct parts){fraction, ir_select(b, is_ordinary, exponent, ir_u32(b, 0))};
}

/* A tiny negative number would round up to 1. */
static ir_value fractional_part(struct ir_builder *b, ir_value x)
{
    ir_value one = ir_float(b, ir_bits(b, x), 1);
    ir_value rest = ir_op2(b, IR_FADD, x, ir_op1(b, IR_FNEG, ir_op1(b, IR_FFLOOR, x)));
    return ir_select(b, ir_op2(b, IR_FGE, rest, one), ir_op_const(b, IR_ISUB, one, 1), rest);
}

/* Equal numbers differ at most in the sign of zero, which logic on their bits settles. */
static ir_value choose_double(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y)
{
    ir_value x_wins = op == IR_FMIN ? ir_op2(b, IR_FLT, x, y) : ir_op2(b, IR_FLT, y, x);
    x_wins = ir_op2(b, IR_IOR, x_wins, ir_op2(b, IR_FNE, y, y));

    ir_value winner = ir_select(b, x_wins, x, y);
    ir_value either = ir_op2(b, op == IR_FMIN ? IR_IOR : IR_IAND, x, y);
    return ir_select(b, ir_op2(b, IR_FEQ, x, y), either, winner);
}

/* The function of the fraction in single precision, which is all that these need, scaled back. */
static ir_value double_function(struct ir_builder *b, enum ir_op op, ir_value x)
{
    struct parts parts = take_apart(b, x);
    ir_value single = ir_convert(b, IR_F2F, 32, parts.fraction);

    if (op != IR_FRCP) {
        ir_value odd = ir_op_const(b, IR_IAND, parts.exponent, 1);
        single = scale(b, single, odd);
        parts.exponent = ir_op_const(b, IR_ISHR, parts.exponent, 1);
    }
    if (op != IR_FSQRT)
        parts.exponent = ir_op2(b, IR_ISUB, ir_u32(b, 0), parts.exponent);

    /* Half of the exponent is always in range, and the first product exact. */
    struct format format = format_of(b, x);
    ir_value result = ir_convert(b, IR_F2F, 64, ir_op1(b, op, single));
    if (op == IR_FRCP) {
        ir_value half = ir_op_const(b, IR_ISHR, parts.exponent, 1);
        result = ir_op2(b, IR_FMUL, result, power_of_two(b, format, half));
        parts.exponent = ir_op2(b, IR_ISUB, parts.exponent, half);
    }
    return ir_op2(b, IR_FMUL, result, power_of_two(b, format, parts.exponent));
}

static ir_value expand_double(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value x = instr->src[0];
    switch (instr->op) {
    case IR_FMIN:
    case IR_FMAX:
        return choose_double(b, instr->op, x, instr->src[1]);
    case IR_FSAT: {
        ir_value zero = ir_float(b, 64, 0);
        ir_value one = ir_float(b, 64, 1);
        ir_value capped = ir_select(b, ir_op2(b, IR_FLT, x, one), x, one);
        return ir_select(b, ir_op2(b, IR_FLT, zero, x), capped, zero);
    }
    case IR_FRCP:
    case IR_FRSQ:
    case IR_FSQRT:
        return double_function(b, instr->op, x);
    default:
        return IR_NONE;
    }
}

static bool has_for_halves(const struct target *target, enum ir_op op)
{
    switch (op) {
    case IR_FADD:
    case IR_FMUL:
    case IR_FFMA:
    case IR_FNEG:
    case IR_FABS:
    case IR_FSAT:
        return true;
    case IR_FMIN:
    case IR_FMAX:
        return target->has_half_functions || target->has_half_min_max;
    case IR_LDEXP:
    case IR_FREXP_FRACTION:
    case IR_FREXP_EXPONENT:
        return target->has_half_functions && target->has_float_parts;
    default:
        return target->has_half_functions || ir_ops[op].result == IR_RESULT_BOOL;
    }
}

static ir_value compute_in_single(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value x = ir_convert(b, IR_F2F, 32, instr->src[0]);
    ir_value y = instr->src[1];
    if (y && !ir_takes_count(instr->op))
        y = ir_convert(b, IR_F2F, 32, y);

    ir_value result = ir_op2(b, instr->op, x, y);
    return instr->bits == 16 ? ir_convert(b, IR_F2F, 16, result) : result;
}

ir_value expand_float(struct ir_builder *b, const struct ir_instr *instr)
{
    const struct target *target = b->shader->compile->target;
    ir_value x = instr->src[0];

    if (instr->op == IR_FFRACT && !target->has_float_parts)
        return fractional_part(b, x);
    if (ir_bits(b, x) == 16)
        return has_for_halves(target, instr->op) ? IR_NONE : compute_in_single(b, instr);

    if (instr->op == IR_LDEXP && !target->has_float_parts)
        return scale(b, x, instr->src[1]);
    if (instr->op == IR_FREXP_FRACTION && !target->has_float_parts)
        return take_apart(b, x).fraction;
    if (instr->op == IR_FREXP_EXPONENT && !target->has_float_parts)
        return take_apart(b, x).exponent;
    return instr->bits == 64 && !target->has_double_functions ? expand_double(b, instr) : IR_NONE;
}
