/* Conversions that the target lacks go by way of 32 bits, rounding only once. */
#include "compiler/lower/expand.h"

#define TWO_TO_THE_32 0x1p32

static ir_value bytes_to_half_word(struct ir_builder *b, ir_value low, ir_value high)
{
    ir_value shifted = ir_op_const(b, IR_ISHL, expand_to_word(b, high), 8);
    ir_value word = ir_op2(b, IR_IOR, ir_convert(b, IR_ZEXT, 32, low), shifted);
    return ir_convert(b, IR_TRUNC, 16, word);
}

/* The top 32 bits are converted, with the lowest of them set if any bit below them is. That is all
 * that rounding to 24 bits needs to know. */
static ir_value unsigned_64_to_float(struct ir_builder *b, ir_value x)
{
    ir_value dropped = ir_op_const(b, IR_IADD, ir_op1(b, IR_FIND_MSB, ir_high(b, x)), 1);
    ir_value top = ir_op2(b, IR_USHR, x, dropped);
    ir_value inexact = ir_op2(b, IR_INE, ir_op2(b, IR_ISHL, top, dropped), x);

    ir_value sticky = ir_select(b, inexact, ir_u32(b, 1), ir_u32(b, 0));
    ir_value rounded = ir_convert(b, IR_U2F, 32, ir_op2(b, IR_IOR, ir_low(b, top), sticky));
    return ir_op2(b, IR_LDEXP, rounded, dropped);
}

static ir_value integer_to_float(struct ir_builder *b, enum ir_op op, unsigned bits, ir_value x)
{
    if (bits == 16)
        return ir_convert(b, IR_F2F, 16, ir_convert(b, op, 32, x));
    if (ir_bits(b, x) < 32)
        return ir_convert(b, op, bits, ir_convert(b, op == IR_I2F ? IR_SEXT : IR_ZEXT, 32, x));
    if (ir_bits(b, x) == 32)
        return IR_NONE;

    if (bits == 64) {
        ir_value high = ir_convert(b, op, 64, ir_high(b, x));
        ir_value low = ir_convert(b, IR_U2F, 64, ir_low(b, x));
        return ir_op3(b, IR_FFMA, high, ir_float(b, 64, TWO_TO_THE_32), low);
    }
    if (op == IR_U2F)
        return unsigned_64_to_float(b, x);

    ir_value size = unsigned_64_to_float(b, ir_op1(b, IR_IABS, x));
    ir_value negative = emit_is_negative(b, x);
    return ir_select(b, negative, ir_op1(b, IR_FNEG, size), size);
}

static ir_value float_to_integer(struct ir_builder *b, enum ir_op op, unsigned bits, ir_value x)
{
    if (ir_bits(b, x) == 16)
        return ir_convert(b, op, bits, ir_convert(b, IR_F2F, 32, x));
    if (bits < 32)
        return ir_convert(b, IR_TRUNC, bits, ir_convert(b, op, 32, x));
    if (bits == 32)
        return IR_NONE;

    ir_value whole = ir_convert(b, IR_F2F, 64, ir_op1(b, IR_FTRUNC, x));
    ir_value scaled = ir_op2(b, IR_FMUL, whole, ir_float(b, 64, 1 / TWO_TO_THE_32));
    ir_value high = ir_op1(b, IR_FFLOOR, scaled);
    ir_value low = ir_op3(b, IR_FFMA, high, ir_float(b, 64, -TWO_TO_THE_32), whole);

    ir_value low_word = ir_convert(b, IR_F2U, 32, low);
    return ir_pack(b, low_word, ir_convert(b, op, 32, high));
}

/* Rounding to odd: toward zero, with the last bit set if anything was lost. Rounding the result
 * again, to a narrower float and in any mode, is the same as rounding once. */
static ir_value double_to_odd_float(struct ir_builder *b, ir_value x)
{
    ir_value near = ir_convert(b, IR_F2F, 32, x);
    ir_value near_size = ir_op1(b, IR_FABS, ir_convert(b, IR_F2F, 64, near));
    ir_value size = ir_op1(b, IR_FABS, x);
    ir_value went_up = ir_op2(b, IR_FLT, size, near_size);
    ir_value went_down = ir_op2(b, IR_FLT, near_size, size);

    ir_value below = ir_select(b, went_up, ir_op_const(b, IR_ISUB, near, 1), near);
    ir_value inexact = ir_op2(b, IR_IOR, went_up, went_down);
    return ir_select(b, inexact, ir_op_const(b, IR_IOR, below, 1), near);
}

static ir_value float_to_float(struct ir_builder *b, enum ir_op op, unsigned bits, ir_value x)
{
    if (bits == 16 && ir_bits(b, x) == 64)
        return ir_convert(b, op, 16, double_to_odd_float(b, x));
    if (bits == 64 && ir_bits(b, x) == 16)
        return ir_convert(b, IR_F2F, 64, ir_convert(b, IR_F2F, 32, x));
    return IR_NONE;
}

ir_value expand_conversion(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value x = instr->src[0];
    switch (instr->op) {
    case IR_PACK:
        return instr->bits == 16 ? bytes_to_half_word(b, x, instr->src[1]) : IR_NONE;
    case IR_HIGH:
        if (instr->bits != 8)
            return IR_NONE;
        return ir_convert(b, IR_TRUNC, 8, ir_op_const(b, IR_USHR, expand_to_word(b, x), 8));
    case IR_U2F:
    case IR_I2F:
        return integer_to_float(b, instr->op, instr->bits, x);
    case IR_F2U:
    case IR_F2I:
        return float_to_integer(b, instr->op, instr->bits, x);
    case IR_F2F:
    case IR_F2F16_RTE:
    case IR_F2F16_RTZ:
        return float_to_float(b, instr->op, instr->bits, x);
    default:
        return IR_NONE;
    }
}
