/* Integer division, which no GPU has.
 *
 * A constant divisor becomes a multiplication (Granlund and Montgomery, "Division by invariant
 * integers using multiplication"). Otherwise 32 bits start from a float's reciprocal (Rodeheffer,
 * "Software integer division"), and 64 bits are divided a bit at a time. Signed operations are
 * unsigned ones on the operands' sizes. */
#include "compiler/lower/expand.h"

typedef unsigned __int128 uint128;

/* A little under 2^32, so that the reciprocal is never too large in any rounding mode. */
#define RECIPROCAL_SCALE (0x1p32 - 1024)

struct division {
    ir_value quotient;
    ir_value remainder;
};

static ir_value quotient_by_constant(struct ir_builder *b, ir_value x, uint64_t x_max,
                                     uint64_t divisor)
{
    unsigned bits = ir_bits(b, x);
    unsigned log = highest_bit(divisor);
    if (is_power_of_two(divisor))
        return ir_op_const(b, IR_USHR, x, log);

    /* The multiplier is rounded up; its error must not add up to a whole step over all of x. */
    for (unsigned shift = 0; shift <= log; shift++) {
        uint128 power = (uint128)1 << (bits + shift);
        uint64_t multiplier = (uint64_t)(power / divisor) + 1;
        uint128 error = (uint128)multiplier * divisor - power;
        if (error * x_max < power)
            return ir_op_const(b, IR_USHR, ir_op_const(b, IR_UMUL_HIGH, x, multiplier), shift);
    }

    /* The multiplier needs one bit more than there is, which is added back as x itself. */
    uint128 excess = ((uint128)2 << log) - divisor;
    ir_value high = ir_op_const(b, IR_UMUL_HIGH, x, (uint64_t)((excess << bits) / divisor) + 1);
    ir_value half = ir_op_const(b, IR_USHR, ir_op2(b, IR_ISUB, x, high), 1);
    return ir_op_const(b, IR_USHR, ir_op2(b, IR_IADD, high, half), log);
}

static struct division divide_by_constant(struct ir_builder *b, ir_value x, uint64_t x_max,
                                          ir_value y)
{
    uint64_t divisor = ir_def(b, y)->constant;
    ir_value quotient = quotient_by_constant(b, x, MIN(x_max, ir_max_of(b, x)), divisor);
    if (is_power_of_two(divisor))
        return (struct division){quotient, ir_op_const(b, IR_IAND, x, divisor - 1)};
    return (struct division){quotient, ir_op2(b, IR_ISUB, x, ir_op2(b, IR_IMUL, quotient, y))};
}

static struct division divide_32(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value estimate = ir_op1(b, IR_FRCP, ir_convert(b, IR_U2F, 32, y));
    estimate = ir_op2(b, IR_FMUL, estimate, ir_float(b, 32, RECIPROCAL_SCALE));
    ir_value reciprocal = ir_convert(b, IR_F2U, 32, estimate);

    /* After one step of Newton's method, the quotient is too small by two at most. */
    ir_value error = ir_op2(b, IR_IMUL, ir_op2(b, IR_ISUB, ir_u32(b, 0), y), reciprocal);
    reciprocal = ir_op2(b, IR_IADD, reciprocal, ir_op2(b, IR_UMUL_HIGH, reciprocal, error));
    ir_value quotient = ir_op2(b, IR_UMUL_HIGH, x, reciprocal);
    ir_value rest = ir_op2(b, IR_ISUB, x, ir_op2(b, IR_IMUL, quotient, y));

    for (unsigned step = 0; step < 2; step++) {
        ir_value fits = ir_op2(b, IR_UGE, rest, y);
        quotient = ir_select(b, fits, ir_op_const(b, IR_IADD, quotient, 1), quotient);
        rest = ir_op2(b, IR_UMIN, rest, ir_op2(b, IR_ISUB, rest, y));
    }
    return (struct division){quotient, rest};
}

/* Subtracts the divisor at each place where it fits, from the highest one down. */
static void divide_bit_by_bit(struct ir_builder *b, ir_value y, ir_var quotient, ir_var rest)
{
    ir_var place = ir_new_var(b, 32);
    ir_value x_top = ir_op1(b, IR_FIND_MSB, ir_get(b, rest));
    ir_set(b, place, ir_op2(b, IR_ISUB, x_top, ir_op1(b, IR_FIND_MSB, y)));

    ir_label loop = ir_begin_loop(b, IR_DONT_UNROLL);
    ir_begin_if(b, emit_is_negative(b, ir_get(b, place)));
    ir_break(b, loop);
    ir_end(b);

    ir_value shifted = ir_op2(b, IR_ISHL, y, ir_get(b, place));
    ir_value before = ir_get(b, rest);
    ir_value fits = ir_op2(b, IR_UGE, before, shifted);
    ir_set(b, rest, ir_select(b, fits, ir_op2(b, IR_ISUB, before, shifted), before));

    ir_value digit = ir_convert(b, IR_ZEXT, 64, ir_select(b, fits, ir_u32(b, 1), ir_u32(b, 0)));
    ir_set(b, quotient, ir_op2(b, IR_IOR, ir_op_const(b, IR_ISHL, ir_get(b, quotient), 1), digit));
    ir_set(b, place, ir_op_const(b, IR_ISUB, ir_get(b, place), 1));
    ir_end(b);
}

static struct division divide_64(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_var quotient = ir_new_var(b, 64);
    ir_var rest = ir_new_var(b, 64);

    /* Most 64-bit values are sizes and indices that would fit in 32 bits. */
    ir_value x_high = ir_high(b, x);
    ir_begin_if(b, ir_op_const(b, IR_IEQ, ir_op2(b, IR_IOR, x_high, ir_high(b, y)), 0));
    ir_value x_low = ir_low(b, x);
    struct division words = divide_32(b, x_low, ir_low(b, y));
    ir_set(b, quotient, ir_convert(b, IR_ZEXT, 64, words.quotient));
    ir_set(b, rest, ir_convert(b, IR_ZEXT, 64, words.remainder));

    ir_begin_else(b);
    ir_set(b, quotient, ir_const(b, 64, 0));
    ir_set(b, rest, x);
    divide_bit_by_bit(b, y, quotient, rest);
    ir_end(b);

    ir_value whole = ir_get(b, quotient);
    return (struct division){whole, ir_get(b, rest)};
}

static struct division divide_unsigned(struct ir_builder *b, ir_value x, uint64_t x_max, ir_value y)
{
    if (ir_is_const(b, y) && ir_def(b, y)->constant)
        return divide_by_constant(b, x, x_max, y);
    return ir_bits(b, x) == 32 ? divide_32(b, x, y) : divide_64(b, x, y);
}

/* A shift rounds down, so a negative number is first raised by all but one of a step. */
static ir_value signed_by_power_of_two(struct ir_builder *b, enum ir_op op, ir_value x,
                                       unsigned log)
{
    ir_value sign = ir_op_const(b, IR_ISHR, x, ir_bits(b, x) - 1);
    ir_value raised = ir_op2(b, IR_IADD, x, ir_op_const(b, IR_IAND, sign, low_bits(log)));
    if (op == IR_IDIV)
        return ir_op_const(b, IR_ISHR, raised, log);
    return ir_op2(b, IR_ISUB, x, ir_op_const(b, IR_IAND, raised, ~low_bits(log)));
}

static ir_value divide_signed(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y)
{
    uint64_t largest_size = UINT64_C(1) << (ir_bits(b, x) - 1);
    uint64_t constant = ir_is_const(b, y) ? ir_def(b, y)->constant : 0;
    if (op != IR_IMOD && is_power_of_two(constant) && constant < largest_size)
        return signed_by_power_of_two(b, op, x, lowest_bit(constant));

    ir_value x_size = ir_op1(b, IR_IABS, x);
    struct division sizes = divide_unsigned(b, x_size, largest_size, ir_op1(b, IR_IABS, y));
    ir_value signs_differ = emit_is_negative(b, ir_op2(b, IR_IXOR, x, y));
    if (op == IR_IDIV)
        return emit_negate_if(b, signs_differ, sizes.quotient);

    ir_value rest = emit_negate_if(b, emit_is_negative(b, x), sizes.remainder);
    if (op == IR_IREM)
        return rest;

    ir_value adjusts = ir_op2(b, IR_IAND, signs_differ, ir_op_const(b, IR_INE, rest, 0));
    return ir_select(b, adjusts, ir_op2(b, IR_IADD, rest, y), rest);
}

ir_value expand_division(struct ir_builder *b, const struct ir_instr *instr)
{
    if (instr->op != IR_UDIV && instr->op != IR_UREM)
        return divide_signed(b, instr->op, instr->src[0], instr->src[1]);

    struct division result =
        divide_unsigned(b, instr->src[0], low_bits(instr->bits), instr->src[1]);
    return instr->op == IR_UDIV ? result.quotient : result.remainder;
}
