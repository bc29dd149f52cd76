/* Arithmetic, comparisons and conversions that work on each component of a vector. */
#include "compiler/spirv/maths.h"

#include <math.h>

#define SMALLEST_NORMAL_HALF 0x1p-14

enum form {
    UNARY = 1 << 0,
    SWAPPED = 1 << 1, /* the operands are exchanged */
    NEGATED = 1 << 2, /* the boolean result is inverted */
    SHIFT = 1 << 3,   /* the second operand has a width of its own */
    CONVERSION = 1 << 4,
    EXPANDED = 1 << 5, /* see expand() */
};

struct operation {
    uint8_t operands; /* enum spv_number */
    uint8_t op;       /* enum ir_op */
    uint8_t form;     /* enum form */
};

static const struct operation operations[] = {
    [SpvOpConvertFToU] = {SPV_FLOAT, IR_F2U, UNARY | CONVERSION},
    [SpvOpConvertFToS] = {SPV_FLOAT, IR_F2I, UNARY | CONVERSION},
    [SpvOpConvertSToF] = {SPV_INT, IR_I2F, UNARY | CONVERSION},
    [SpvOpConvertUToF] = {SPV_INT, IR_U2F, UNARY | CONVERSION},
    [SpvOpUConvert] = {SPV_INT, IR_ZEXT, UNARY | CONVERSION},
    [SpvOpSConvert] = {SPV_INT, IR_SEXT, UNARY | CONVERSION},
    [SpvOpFConvert] = {SPV_FLOAT, IR_F2F, UNARY | CONVERSION},
    [SpvOpQuantizeToF16] = {SPV_FLOAT, IR_NOP, UNARY | EXPANDED},

    [SpvOpSNegate] = {SPV_INT, IR_NOP, UNARY | EXPANDED},
    [SpvOpIAdd] = {SPV_INT, IR_IADD, 0},
    [SpvOpISub] = {SPV_INT, IR_ISUB, 0},
    [SpvOpIMul] = {SPV_INT, IR_IMUL, 0},
    [SpvOpUDiv] = {SPV_INT, IR_UDIV, 0},
    [SpvOpSDiv] = {SPV_INT, IR_IDIV, 0},
    [SpvOpUMod] = {SPV_INT, IR_UREM, 0},
    [SpvOpSRem] = {SPV_INT, IR_IREM, 0},
    [SpvOpSMod] = {SPV_INT, IR_IMOD, 0},

    [SpvOpFNegate] = {SPV_FLOAT, IR_FNEG, UNARY},
    [SpvOpFAdd] = {SPV_FLOAT, IR_FADD, 0},
    [SpvOpFSub] = {SPV_FLOAT, IR_NOP, EXPANDED},
    [SpvOpFMul] = {SPV_FLOAT, IR_FMUL, 0},
    [SpvOpFDiv] = {SPV_FLOAT, IR_FDIV, 0},
    [SpvOpFRem] = {SPV_FLOAT, IR_NOP, EXPANDED},
    [SpvOpFMod] = {SPV_FLOAT, IR_NOP, EXPANDED},

    [SpvOpLogicalEqual] = {SPV_BOOL, IR_IXOR, NEGATED},
    [SpvOpLogicalNotEqual] = {SPV_BOOL, IR_IXOR, 0},
    [SpvOpLogicalOr] = {SPV_BOOL, IR_IOR, 0},
    [SpvOpLogicalAnd] = {SPV_BOOL, IR_IAND, 0},
    [SpvOpLogicalNot] = {SPV_BOOL, IR_INOT, UNARY},

    [SpvOpIEqual] = {SPV_INT, IR_IEQ, 0},
    [SpvOpINotEqual] = {SPV_INT, IR_INE, 0},
    [SpvOpUGreaterThan] = {SPV_INT, IR_ULT, SWAPPED},
    [SpvOpSGreaterThan] = {SPV_INT, IR_ILT, SWAPPED},
    [SpvOpUGreaterThanEqual] = {SPV_INT, IR_UGE, 0},
    [SpvOpSGreaterThanEqual] = {SPV_INT, IR_IGE, 0},
    [SpvOpULessThan] = {SPV_INT, IR_ULT, 0},
    [SpvOpSLessThan] = {SPV_INT, IR_ILT, 0},
    [SpvOpULessThanEqual] = {SPV_INT, IR_UGE, SWAPPED},
    [SpvOpSLessThanEqual] = {SPV_INT, IR_IGE, SWAPPED},

    [SpvOpIsNan] = {SPV_FLOAT, IR_NOP, UNARY | EXPANDED},
    [SpvOpIsInf] = {SPV_FLOAT, IR_NOP, UNARY | EXPANDED},
    [SpvOpFOrdEqual] = {SPV_FLOAT, IR_FEQ, 0},
    [SpvOpFUnordEqual] = {SPV_FLOAT, IR_NOP, EXPANDED | NEGATED},
    [SpvOpFOrdNotEqual] = {SPV_FLOAT, IR_NOP, EXPANDED},
    [SpvOpFUnordNotEqual] = {SPV_FLOAT, IR_FNE, 0},
    [SpvOpFOrdLessThan] = {SPV_FLOAT, IR_FLT, 0},
    [SpvOpFUnordLessThan] = {SPV_FLOAT, IR_FGE, NEGATED},
    [SpvOpFOrdGreaterThan] = {SPV_FLOAT, IR_FLT, SWAPPED},
    [SpvOpFUnordGreaterThan] = {SPV_FLOAT, IR_FGE, SWAPPED | NEGATED},
    [SpvOpFOrdLessThanEqual] = {SPV_FLOAT, IR_FGE, SWAPPED},
    [SpvOpFUnordLessThanEqual] = {SPV_FLOAT, IR_FLT, SWAPPED | NEGATED},
    [SpvOpFOrdGreaterThanEqual] = {SPV_FLOAT, IR_FGE, 0},
    [SpvOpFUnordGreaterThanEqual] = {SPV_FLOAT, IR_FLT, NEGATED},

    [SpvOpShiftRightLogical] = {SPV_INT, IR_USHR, SHIFT},
    [SpvOpShiftRightArithmetic] = {SPV_INT, IR_ISHR, SHIFT},
    [SpvOpShiftLeftLogical] = {SPV_INT, IR_ISHL, SHIFT},
    [SpvOpBitwiseOr] = {SPV_INT, IR_IOR, 0},
    [SpvOpBitwiseXor] = {SPV_INT, IR_IXOR, 0},
    [SpvOpBitwiseAnd] = {SPV_INT, IR_IAND, 0},
    [SpvOpNot] = {SPV_INT, IR_INOT, UNARY},
    [SpvOpBitReverse] = {SPV_INT, IR_BIT_REVERSE, UNARY},
    [SpvOpBitCount] = {SPV_INT, IR_NOP, UNARY | EXPANDED},
};

ir_value spv_is_infinite(struct ir_builder *b, ir_value x)
{
    return spv_exact(b, IR_FEQ, ir_op1(b, IR_FABS, x), spv_float_like(b, x, INFINITY));
}

static ir_value quantize(struct spv_reader *r, ir_value x)
{
    struct ir_builder *b = r->b;
    if (ir_bits(b, x) != 32)
        spv_fail(r, "the operand does not have 32 bits");

    b->float_flags = IR_EXACT;
    ir_value rounded = ir_convert(b, IR_F2F, 32, ir_convert(b, IR_F2F16_RTE, 16, x));
    ir_value is_tiny = spv_float_op(b, IR_FLT, ir_op1(b, IR_FABS, x), SMALLEST_NORMAL_HALF);
    return ir_select(b, is_tiny, spv_sign_of(b, x), rounded);
}

/* x - y * round(x / y) */
static ir_value float_remainder(struct ir_builder *b, enum ir_op round, ir_value x, ir_value y)
{
    ir_value quotient = ir_op1(b, round, ir_op2(b, IR_FDIV, x, y));
    return spv_multiply_add(b, ir_op1(b, IR_FNEG, y), quotient, x);
}

static ir_value expand(struct spv_reader *r, ir_value x, ir_value y)
{
    struct ir_builder *b = r->b;
    switch (r->instr.opcode) {
    case SpvOpFSub:
        return spv_subtract(b, x, y);
    case SpvOpSNegate:
        return ir_op2(b, IR_ISUB, ir_const(b, ir_bits(b, x), 0), x);
    case SpvOpFRem:
        return float_remainder(b, IR_FTRUNC, x, y);
    case SpvOpFMod:
        return float_remainder(b, IR_FFLOOR, x, y);
    case SpvOpQuantizeToF16:
        return quantize(r, x);
    case SpvOpIsNan:
        return spv_exact(b, IR_FNE, x, x);
    case SpvOpIsInf:
        return spv_is_infinite(b, x);
    case SpvOpBitCount:
        return ir_convert(b, IR_ZEXT, spv_numeric_result(r, SPV_INT)->bits,
                          ir_op1(b, IR_BIT_COUNT, x));
    default:
        /* OpFOrdNotEqual, and OpFUnordEqual before it is negated. */
        return ir_op2(b, IR_IOR, spv_exact(b, IR_FLT, x, y), spv_exact(b, IR_FLT, y, x));
    }
}

static ir_value convert(struct spv_reader *r, enum ir_op op, ir_value x)
{
    bool makes_float = op == IR_F2F || op == IR_I2F || op == IR_U2F;
    unsigned bits = spv_numeric_result(r, makes_float ? SPV_FLOAT : SPV_INT)->bits;
    if (op != IR_F2F)
        return ir_convert(r->b, op, bits, x);
    if (bits == ir_bits(r->b, x))
        return x;

    const struct spv_decoration *rounding =
        spv_find_decoration(r, r->instr.result, SpvDecorationFPRoundingMode);
    if (rounding && bits < ir_bits(r->b, x)) {
        if (bits != 16 || rounding->value > SpvFPRoundingModeRTZ)
            spv_fail(r, "FPRoundingMode is supported only as RTE or RTZ, to 16 bits");
        op = rounding->value == SpvFPRoundingModeRTE ? IR_F2F16_RTE : IR_F2F16_RTZ;
    }
    return ir_convert(r->b, op, bits, x);
}

static ir_value apply(struct spv_reader *r, struct operation operation, ir_value x, ir_value y)
{
    struct ir_builder *b = r->b;
    if (operation.form & CONVERSION)
        return convert(r, operation.op, x);
    if (operation.form & EXPANDED)
        return expand(r, x, y);
    if (operation.form & UNARY)
        return ir_op1(b, operation.op, x);
    if (operation.form & SHIFT)
        return ir_op2(b, operation.op, x, ir_convert(b, IR_ZEXT, 32, y));

    /* Shaders test for NaNs with plain comparisons, whatever their float controls. */
    if (operation.operands == SPV_FLOAT && ir_ops[operation.op].result == IR_RESULT_BOOL)
        b->float_flags = IR_EXACT;
    return operation.form & SWAPPED ? ir_op2(b, operation.op, y, x) : ir_op2(b, operation.op, x, y);
}

static void emit_operation(struct spv_reader *r, struct operation operation)
{
    struct spv_vector x = spv_operand(r, 0, operation.operands);
    struct spv_vector y = x;
    if (!(operation.form & UNARY)) {
        unsigned bits = operation.form & SHIFT ? 0 : x.bits;
        y = spv_shaped_operand(r, 1, operation.operands, x.count, bits);
    }

    for (uint32_t i = 0; i < x.count; i++) {
        x.at[i] = apply(r, operation, x.at[i], y.at[i]);
        if (operation.form & NEGATED)
            x.at[i] = ir_op1(r->b, IR_INOT, x.at[i]);
    }
    spv_define_checked(r, x.at, x.count);
}

uint32_t spv_regroup(struct spv_reader *r, const ir_value *scalars, uint32_t count, unsigned bits,
                     ir_value result[SPV_MAX_COMPONENTS])
{
    struct ir_builder *b = r->b;
    unsigned from_bits = ir_bits(b, scalars[0]);
    uint32_t total_bits = count * from_bits;
    if (total_bits % bits || total_bits / bits > SPV_MAX_COMPONENTS)
        spv_fail(r, "%u bits do not make a vector of %u-bit components", total_bits, bits);

    for (uint32_t i = 0; i < count; i++)
        result[i] = ir_reach(b, scalars[i]);

    for (; from_bits < bits; from_bits *= 2) {
        count /= 2;
        for (uint32_t i = 0; i < count; i++)
            result[i] = ir_pack(b, result[2 * i], result[2 * i + 1]);
    }
    for (; from_bits > bits; from_bits /= 2) {
        for (uint32_t i = count; i--;) {
            ir_value whole = result[i];
            result[2 * i] = ir_low(b, whole);
            result[2 * i + 1] = ir_high(b, whole);
        }
        count *= 2;
    }
    return count;
}

static void check_castable(struct spv_reader *r, const struct spv_type *type)
{
    if (!(type->number & (SPV_INT | SPV_FLOAT)) &&
        type->storage != SpvStorageClassPhysicalStorageBuffer)
        spv_fail(r, "only numbers and device addresses can be cast");
}

static void emit_bitcast(struct spv_reader *r)
{
    struct spv_value from = spv_value(r, spv_word(r, 0));
    const struct spv_type *to = spv_result_type(r);
    check_castable(r, from.type);
    check_castable(r, to);

    ir_value result[SPV_MAX_COMPONENTS];
    uint32_t count = spv_regroup(r, from.scalars, from.type->scalars, to->bits, result);
    spv_define_checked(r, result, count);
}

static void emit_any_or_all(struct spv_reader *r, enum ir_op op)
{
    struct spv_vector x = spv_operand(r, 0, SPV_BOOL);
    for (uint32_t i = 1; i < x.count; i++)
        x.at[0] = ir_op2(r->b, op, x.at[0], x.at[i]);
    spv_define_scalar(r, x.at[0]);
}

static void emit_select(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct spv_type *type = spv_result_type(r);
    struct spv_vector condition = spv_operand(r, 0, SPV_BOOL);
    if (condition.count != 1 && condition.count != type->scalars)
        spv_fail(r, "the condition has %u components, not %u", condition.count, type->scalars);

    const ir_value *if_true = spv_value_as(r, spv_word(r, 1), type);
    const ir_value *if_false = spv_value_as(r, spv_word(r, 2), type);
    ir_value *result = spv_new_scalars(r, type);
    for (uint32_t i = 0; i < type->scalars; i++) {
        ir_value first = ir_reach(b, if_true[i]);
        ir_value second = ir_reach(b, if_false[i]);
        result[i] = ir_select(b, condition.at[condition.count > 1 ? i : 0], first, second);
    }
    spv_define(r, result);
}

bool spv_emit_arithmetic(struct spv_reader *r)
{
    SpvOp opcode = r->instr.opcode;
    if (opcode < ARRAY_LENGTH(operations) && operations[opcode].operands) {
        emit_operation(r, operations[opcode]);
        return true;
    }

    switch (opcode) {
    case SpvOpBitcast:
        emit_bitcast(r);
        return true;
    case SpvOpSelect:
        emit_select(r);
        return true;
    case SpvOpAny:
        emit_any_or_all(r, IR_IOR);
        return true;
    case SpvOpAll:
        emit_any_or_all(r, IR_IAND);
        return true;
    default:
        return false;
    }
}
