/* Integer operations that take several of the IR's: bit fields, carries and dot products. */
#include "compiler/spirv/maths.h"

/* A mask of the low `count` bits, where `count` may be the whole width. */
static ir_value field_mask(struct ir_builder *b, unsigned bits, ir_value count)
{
    ir_value ones = ir_const(b, bits, UINT64_MAX);
    ir_value partial = ir_op1(b, IR_INOT, ir_op2(b, IR_ISHL, ones, count));
    return ir_select(b, ir_op_const(b, IR_UGE, count, bits), ones, partial);
}

static void emit_field_insert(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct spv_vector base = spv_operand(r, 0, SPV_INT);
    struct spv_vector insert = spv_shaped_operand(r, 1, SPV_INT, base.count, base.bits);
    ir_value offset = spv_word_operand(r, 2);
    ir_value mask = ir_op2(b, IR_ISHL, field_mask(b, base.bits, spv_word_operand(r, 3)), offset);

    for (uint32_t i = 0; i < base.count; i++) {
        ir_value field = ir_op2(b, IR_IAND, ir_op2(b, IR_ISHL, insert.at[i], offset), mask);
        ir_value rest = ir_op2(b, IR_IAND, base.at[i], ir_op1(b, IR_INOT, mask));
        base.at[i] = ir_op2(b, IR_IOR, field, rest);
    }
    spv_define_checked(r, base.at, base.count);
}

static ir_value extract_field(struct ir_builder *b, bool is_signed, ir_value x, ir_value offset,
                              ir_value count)
{
    unsigned bits = ir_bits(b, x);
    if (bits <= 32) {
        ir_value word = ir_convert(b, IR_ZEXT, 32, x);
        ir_value field = ir_op3(b, is_signed ? IR_IBFE : IR_UBFE, word, offset, count);
        if (bits == 32)
            return ir_select(b, ir_op_const(b, IR_UGE, count, 32), x, field);
        return ir_convert(b, IR_ZEXT, bits, field);
    }

    /* Moves the field to the top, and from there to the bottom. */
    ir_value down = ir_op2(b, IR_ISUB, ir_u32(b, bits), count);
    ir_value top = ir_op2(b, IR_ISHL, x, ir_op2(b, IR_ISUB, down, offset));
    ir_value field = ir_op2(b, is_signed ? IR_ISHR : IR_USHR, top, down);
    return ir_select(b, ir_op_const(b, IR_IEQ, count, 0), ir_const(b, bits, 0), field);
}

static void emit_field_extract(struct spv_reader *r, bool is_signed)
{
    struct spv_vector base = spv_operand(r, 0, SPV_INT);
    ir_value offset = spv_word_operand(r, 1);
    ir_value count = spv_word_operand(r, 2);
    for (uint32_t i = 0; i < base.count; i++)
        base.at[i] = extract_field(r->b, is_signed, base.at[i], offset, count);
    spv_define_checked(r, base.at, base.count);
}

/* The operations whose result is a struct of a low part and of a carry or a high part. */
static void emit_extended(struct spv_reader *r, enum ir_op op)
{
    struct ir_builder *b = r->b;
    struct spv_vector x = spv_operand(r, 0, SPV_INT);
    struct spv_vector y = spv_shaped_operand(r, 1, SPV_INT, x.count, x.bits);

    ir_value result[2 * SPV_MAX_COMPONENTS];
    ir_value *high = result + x.count;
    for (uint32_t i = 0; i < x.count; i++) {
        result[i] = ir_op2(b, op, x.at[i], y.at[i]);
        if (op == IR_IMUL) {
            bool is_signed = r->instr.opcode == SpvOpSMulExtended;
            high[i] = ir_op2(b, is_signed ? IR_IMUL_HIGH : IR_UMUL_HIGH, x.at[i], y.at[i]);
        } else {
            ir_value carries = ir_op2(b, IR_ULT, op == IR_IADD ? result[i] : x.at[i], y.at[i]);
            ir_value one = ir_const(b, x.bits, 1);
            high[i] = ir_select(b, carries, one, ir_const(b, x.bits, 0));
        }
    }
    spv_define_checked(r, result, 2 * x.count);
}

/* An operand of four bytes, packed or not, as one word. */
static ir_value pack_bytes(struct spv_reader *r, const struct spv_vector *bytes)
{
    ir_value word[SPV_MAX_COMPONENTS];
    spv_regroup(r, bytes->at, bytes->count, 32, word);
    return word[0];
}

static ir_value integer_dot(struct spv_reader *r, bool x_is_signed, bool y_is_signed, unsigned bits)
{
    struct ir_builder *b = r->b;
    struct spv_vector x = spv_operand(r, 0, SPV_INT);
    struct spv_vector y = spv_shaped_operand(r, 1, SPV_INT, x.count, x.bits);
    enum ir_op extend_x = x_is_signed ? IR_SEXT : IR_ZEXT;
    enum ir_op extend_y = y_is_signed ? IR_SEXT : IR_ZEXT;

    if ((x.count == 1 && x.bits == 32) || (x.count == 4 && x.bits == 8)) {
        enum ir_op op = y_is_signed ? IR_SDOT4 : x_is_signed ? IR_SUDOT4 : IR_UDOT4;
        ir_value x_word = pack_bytes(r, &x);
        ir_value y_word = pack_bytes(r, &y);
        return ir_convert(b, extend_x, bits, ir_op3(b, op, x_word, y_word, ir_u32(b, 0)));
    }

    ir_value sum = ir_const(b, bits, 0);
    for (uint32_t i = 0; i < x.count; i++) {
        ir_value wide_x = ir_convert(b, extend_x, bits, x.at[i]);
        ir_value wide_y = ir_convert(b, extend_y, bits, y.at[i]);
        sum = ir_op2(b, IR_IADD, sum, ir_op2(b, IR_IMUL, wide_x, wide_y));
    }
    return sum;
}

static void emit_dot(struct spv_reader *r, bool x_is_signed, bool y_is_signed)
{
    unsigned bits = spv_numeric_result(r, SPV_INT)->bits;
    ir_value result = integer_dot(r, x_is_signed, y_is_signed, bits);
    if (r->instr.opcode >= SpvOpSDotAccSat) {
        ir_value accumulator = spv_shaped_operand(r, 2, SPV_INT, 1, bits).at[0];
        result = ir_op2(r->b, x_is_signed ? IR_IADD_SAT : IR_UADD_SAT, result, accumulator);
    }
    spv_define_scalar(r, result);
}

bool spv_emit_integer(struct spv_reader *r)
{
    switch (r->instr.opcode) {
    case SpvOpBitFieldInsert:
        emit_field_insert(r);
        return true;
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        emit_field_extract(r, r->instr.opcode == SpvOpBitFieldSExtract);
        return true;
    case SpvOpIAddCarry:
        emit_extended(r, IR_IADD);
        return true;
    case SpvOpISubBorrow:
        emit_extended(r, IR_ISUB);
        return true;
    case SpvOpSMulExtended:
    case SpvOpUMulExtended:
        emit_extended(r, IR_IMUL);
        return true;
    case SpvOpSDot:
    case SpvOpSDotAccSat:
        emit_dot(r, true, true);
        return true;
    case SpvOpUDot:
    case SpvOpUDotAccSat:
        emit_dot(r, false, false);
        return true;
    case SpvOpSUDot:
    case SpvOpSUDotAccSat:
        emit_dot(r, true, false);
        return true;
    default:
        return false;
    }
}
