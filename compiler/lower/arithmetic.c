/* Arithmetic that the target lacks: narrow integers widen, 64-bit ones split into words, and a
 * float division becomes a reciprocal. */
#include "compiler/lower/expand.h"

ir_value expand_to_word(struct ir_builder *b, ir_value x)
{
    const struct ir_instr *def = ir_def(b, x);
    if (def->op == IR_TRUNC && ir_bits(b, def->src[0]) == 32)
        return def->src[0];
    return ir_convert(b, IR_ZEXT, 32, x);
}

static bool is_native_at_16_bits(enum ir_op op)
{
    switch (op) {
    case IR_IADD:
    case IR_ISUB:
    case IR_IMUL:
    case IR_ISHL:
    case IR_USHR:
    case IR_ISHR:
    case IR_UMIN:
    case IR_UMAX:
    case IR_IMIN:
    case IR_IMAX:
        return true;
    default:
        return ir_ops[op].result == IR_RESULT_BOOL;
    }
}

/* Extends a source as far as the opcode looks at the new bits. */
static ir_value widen_source(struct ir_builder *b, enum ir_op op, ir_value x)
{
    switch (op) {
    case IR_IADD:
    case IR_ISUB:
    case IR_IMUL:
    case IR_ISHL:
    case IR_BIT_REVERSE:
        return expand_to_word(b, x);
    case IR_IMUL_HIGH:
    case IR_IABS:
    case IR_IDIV:
    case IR_IREM:
    case IR_IMOD:
    case IR_IMIN:
    case IR_IMAX:
    case IR_IADD_SAT:
    case IR_ISHR:
    case IR_ILT:
    case IR_IGE:
        return ir_convert(b, IR_SEXT, 32, x);
    default:
        return ir_convert(b, IR_ZEXT, 32, x);
    }
}

static ir_value compute_in_word(struct ir_builder *b, enum ir_op op, unsigned bits, ir_value x,
                                ir_value y)
{
    switch (op) {
    case IR_UMUL_HIGH:
    case IR_IMUL_HIGH:
        return ir_op_const(b, IR_USHR, ir_op2(b, IR_IMUL, x, y), bits);
    case IR_UADD_SAT:
        return ir_op_const(b, IR_UMIN, ir_op2(b, IR_IADD, x, y), low_bits(bits));
    case IR_IADD_SAT: {
        ir_value below = ir_op_const(b, IR_IMIN, ir_op2(b, IR_IADD, x, y), low_bits(bits - 1));
        return ir_op_const(b, IR_IMAX, below, ~low_bits(bits - 1));
    }
    case IR_BIT_REVERSE:
        return ir_op_const(b, IR_USHR, ir_op1(b, op, x), 32 - bits);
    default:
        return ir_op2(b, op, x, y);
    }
}

static ir_value widen(struct ir_builder *b, const struct ir_instr *instr, unsigned bits)
{
    ir_value x = widen_source(b, instr->op, instr->src[0]);
    ir_value y = instr->src[1];
    if (ir_takes_count(instr->op))
        y = ir_op_const(b, IR_IAND, y, bits - 1);
    else if (y)
        y = widen_source(b, instr->op, y);

    ir_value result = compute_in_word(b, instr->op, bits, x, y);
    return instr->bits == bits ? ir_convert(b, IR_TRUNC, bits, result) : result;
}

/* The whole product of two words. */
static ir_value multiply_words(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value low = ir_op2(b, IR_IMUL, x, y);
    return ir_pack(b, low, ir_op2(b, IR_UMUL_HIGH, x, y));
}

static bool is_signed_word(const struct ir_builder *b, ir_value x)
{
    const struct ir_instr *def = ir_def(b, x);
    if (def->op == IR_CONST)
        return sign_extend(def->constant, 32) == (int64_t)def->constant;
    return def->op == IR_SEXT;
}

static ir_value multiply_64(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value x_low = ir_low(b, x);
    ir_value y_low = ir_low(b, y);
    ir_value low = ir_op2(b, IR_IMUL, x_low, y_low);
    if (is_signed_word(b, x) && is_signed_word(b, y))
        return ir_pack(b, low, ir_op2(b, IR_IMUL_HIGH, x_low, y_low));

    ir_value high = ir_op2(b, IR_UMUL_HIGH, x_low, y_low);
    high = ir_op2(b, IR_IADD, high, ir_op2(b, IR_IMUL, x_low, ir_high(b, y)));
    high = ir_op2(b, IR_IADD, high, ir_op2(b, IR_IMUL, ir_high(b, x), y_low));
    return ir_pack(b, low, high);
}

static ir_value add_word(struct ir_builder *b, ir_value sum, ir_value word)
{
    return ir_op2(b, IR_IADD, sum, ir_convert(b, IR_ZEXT, 64, word));
}

/* Long multiplication in words. None of the sums can pass 64 bits. */
static ir_value unsigned_high_64(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value x_low = ir_low(b, x);
    ir_value x_high = ir_high(b, x);
    ir_value y_low = ir_low(b, y);
    ir_value y_high = ir_high(b, y);

    ir_value carry = ir_op2(b, IR_UMUL_HIGH, x_low, y_low);
    ir_value first = add_word(b, multiply_words(b, x_high, y_low), carry);
    ir_value second = multiply_words(b, x_low, y_high);
    second = add_word(b, second, ir_low(b, first));

    ir_value high = multiply_words(b, x_high, y_high);
    high = add_word(b, high, ir_high(b, first));
    return add_word(b, high, ir_high(b, second));
}

/* Read as unsigned, a negative factor is 2^64 too large, which adds the other to the high half. */
static ir_value signed_high_64(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value zero = ir_const(b, 64, 0);
    ir_value high = unsigned_high_64(b, x, y);
    high = ir_op2(b, IR_ISUB, high, ir_select(b, emit_is_negative(b, x), y, zero));
    return ir_op2(b, IR_ISUB, high, ir_select(b, emit_is_negative(b, y), x, zero));
}

/* The sum has wrapped if it moved against the sign of `y`. */
static ir_value signed_saturating_add(struct ir_builder *b, ir_value x, ir_value y)
{
    unsigned bits = ir_bits(b, x);
    ir_value sum = ir_op2(b, IR_IADD, x, y);
    ir_value downward = emit_is_negative(b, y);
    ir_value wrapped = ir_op2(b, IR_IXOR, downward, ir_op2(b, IR_ILT, sum, x));

    ir_value smallest = ir_const(b, bits, ~low_bits(bits - 1));
    ir_value limit = ir_select(b, downward, smallest, ir_const(b, bits, low_bits(bits - 1)));
    return ir_select(b, wrapped, limit, sum);
}

/* No more is added to `x` than there is room for. */
static ir_value unsigned_saturating_add(struct ir_builder *b, ir_value x, ir_value y)
{
    return ir_op2(b, IR_IADD, ir_op2(b, IR_UMIN, x, ir_op1(b, IR_INOT, y)), y);
}

/* A scan gives -1 for a word of zeros. That survives the `or`, and loses to any real position when
 * it is read as unsigned in a minimum, or as signed in a maximum. */
static ir_value scan_words(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value low = ir_op1(b, instr->op, ir_low(b, instr->src[0]));
    ir_value high = ir_op1(b, instr->op, ir_high(b, instr->src[0]));
    if (instr->op == IR_BIT_COUNT)
        return ir_op2(b, IR_IADD, low, high);

    high = ir_op_const(b, IR_IOR, high, 32);
    return ir_op2(b, instr->op == IR_FIND_LSB ? IR_UMIN : IR_IMAX, low, high);
}

static ir_value extract_field(struct ir_builder *b, const struct ir_instr *instr)
{
    bool is_signed = instr->op == IR_IBFE;
    if (is_signed && ir_is_const(b, instr->src[1]) && ir_is_const(b, instr->src[2]))
        return IR_NONE;

    ir_value shifted = ir_op2(b, is_signed ? IR_ISHR : IR_USHR, instr->src[0], instr->src[1]);
    ir_value past = ir_op2(b, IR_ISHL, ir_u32(b, 1), instr->src[2]);
    ir_value field = ir_op2(b, IR_IAND, shifted, ir_op_const(b, IR_ISUB, past, 1));
    if (!is_signed)
        return field;

    ir_value sign = ir_op_const(b, IR_USHR, past, 1);
    return ir_op2(b, IR_ISUB, ir_op2(b, IR_IXOR, field, sign), sign);
}

static ir_value split(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value x = instr->src[0];
    ir_value y = instr->src[1];

    switch (instr->op) {
    case IR_IMUL:
        return multiply_64(b, x, y);
    case IR_UMUL_HIGH:
        return unsigned_high_64(b, x, y);
    case IR_IMUL_HIGH:
        return signed_high_64(b, x, y);
    case IR_IABS:
        return emit_negate_if(b, emit_is_negative(b, x), x);
    case IR_UMIN:
    case IR_IMIN:
        return ir_select(b, ir_op2(b, instr->op == IR_UMIN ? IR_ULT : IR_ILT, x, y), x, y);
    case IR_UMAX:
    case IR_IMAX:
        return ir_select(b, ir_op2(b, instr->op == IR_UMAX ? IR_ULT : IR_ILT, x, y), y, x);
    case IR_BIT_COUNT:
    case IR_FIND_LSB:
    case IR_FIND_MSB:
        return b->shader->compile->target->has_wide_bit_scans ? IR_NONE : scan_words(b, instr);
    case IR_BIT_REVERSE: {
        ir_value low = ir_op1(b, IR_BIT_REVERSE, ir_high(b, x));
        return ir_pack(b, low, ir_op1(b, IR_BIT_REVERSE, ir_low(b, x)));
    }
    default:
        return IR_NONE;
    }
}

/* An unsigned byte is its low seven bits plus twice 64 times its top bit, and both parts fit in a
 * signed byte. */
static ir_value mixed_dot(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value x = instr->src[0];
    ir_value low = ir_op_const(b, IR_IAND, instr->src[1], 0x7f7f7f7f);
    ir_value top = ir_op_const(b, IR_USHR, ir_op_const(b, IR_IAND, instr->src[1], 0x80808080), 1);

    ir_value sum = ir_op3(b, IR_SDOT4, x, low, instr->src[2]);
    sum = ir_op3(b, IR_SDOT4, x, top, sum);
    return ir_op3(b, IR_SDOT4, x, top, sum);
}

/* The hardware's 64-bit reciprocal has only single precision, so Newton's method refines it. Those
 * steps turn infinities into NaNs and lose the sign of zero, where the first guess is exact. */
static ir_value divide_doubles(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value one = ir_float(b, 64, 1);
    ir_value minus_y = ir_op1(b, IR_FNEG, y);
    ir_value reciprocal = ir_op1(b, IR_FRCP, y);
    ir_value guess = ir_op2(b, IR_FMUL, x, reciprocal);

    for (unsigned step = 0; step < 2; step++) {
        ir_value error = ir_op3(b, IR_FFMA, minus_y, reciprocal, one);
        reciprocal = ir_op3(b, IR_FFMA, reciprocal, error, reciprocal);
    }
    ir_value quotient = ir_op2(b, IR_FMUL, x, reciprocal);
    ir_value rest = ir_op3(b, IR_FFMA, minus_y, quotient, x);
    quotient = ir_op3(b, IR_FFMA, rest, reciprocal, quotient);

    ir_value size = ir_op1(b, IR_FABS, quotient);
    return ir_select(b, ir_op2(b, IR_FLT, ir_float(b, 64, 0), size), quotient, guess);
}

static ir_value divide_floats(struct ir_builder *b, const struct ir_instr *instr)
{
    if (instr->bits == 64)
        return divide_doubles(b, instr->src[0], instr->src[1]);

    b->float_flags = instr->flags;
    return ir_op2(b, IR_FMUL, instr->src[0], ir_op1(b, IR_FRCP, instr->src[1]));
}

static bool is_division(enum ir_op op)
{
    return op == IR_UDIV || op == IR_UREM || op == IR_IDIV || op == IR_IREM || op == IR_IMOD;
}

static ir_value expand(struct ir_builder *b, const struct ir_instr *instr)
{
    const struct target *target = b->shader->compile->target;
    unsigned bits = ir_bits(b, instr->src[0]);

    if (ir_ops[instr->op].result == IR_RESULT_GIVEN)
        return expand_conversion(b, instr);
    if (ir_has(instr, IR_IS_FLOAT))
        return instr->op == IR_FDIV ? divide_floats(b, instr) : expand_float(b, instr);

    switch (instr->op) {
    case IR_SELECT:
    case IR_IAND:
    case IR_IOR:
    case IR_IXOR:
    case IR_INOT:
        return IR_NONE;
    case IR_SUDOT4:
        return target->has_mixed_dot ? IR_NONE : mixed_dot(b, instr);
    case IR_UBFE:
    case IR_IBFE:
        return target->has_bit_fields ? IR_NONE : extract_field(b, instr);
    case IR_UADD_SAT:
    case IR_IADD_SAT:
        if (bits < 32 || (bits == 32 && target->has_saturating_add))
            break;
        return instr->op == IR_UADD_SAT ? unsigned_saturating_add(b, instr->src[0], instr->src[1])
                                        : signed_saturating_add(b, instr->src[0], instr->src[1]);
    default:
        break;
    }

    if (bits == 16 && target->has_16_bit_integers && is_native_at_16_bits(instr->op))
        return IR_NONE;
    if (bits < 32)
        return widen(b, instr, bits);
    if (is_division(instr->op))
        return expand_division(b, instr);
    return bits == 64 ? split(b, instr) : IR_NONE;
}

ir_value lower_arithmetic(struct ir_builder *b, const struct ir_instr *instr)
{
    /* The expansions depend on how each of their steps rounds. */
    uint16_t outer_flags = b->float_flags;
    b->float_flags = IR_EXACT;
    ir_value value = expand(b, instr);
    b->float_flags = outer_flags;
    return value;
}
