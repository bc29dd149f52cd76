#include "compiler/lower/bytes.h"

unsigned scatter_bytes(const struct ir_builder *b, ir_value value, struct byte_source *bytes)
{
    unsigned size_B = ir_bits(b, value) / 8;
    for (unsigned i = 0; i < size_B; i++)
        bytes[i] = (struct byte_source){value, i};
    return size_B;
}

/* Whether the bytes follow each other in one scalar. */
static bool is_slice(const struct byte_source *bytes, unsigned size_B)
{
    for (unsigned i = 1; i < size_B; i++) {
        if (bytes[i].value != bytes[0].value || bytes[i].index != bytes[0].index + i)
            return false;
    }
    return true;
}

static ir_value slice(struct ir_builder *b, ir_value value, unsigned first, unsigned size_B)
{
    if (ir_bits(b, value) == 64 && first + size_B <= 4) {
        value = ir_low(b, value);
    } else if (ir_bits(b, value) == 64 && first >= 4) {
        value = ir_high(b, value);
        first -= 4;
    }

    if (ir_bits(b, value) == 32 && first == 2 && size_B == 2)
        return ir_high(b, value);
    if (first)
        value = ir_op_const(b, IR_USHR, value, first * 8);
    return ir_bits(b, value) == size_B * 8 ? value : ir_convert(b, IR_TRUNC, size_B * 8, value);
}

ir_value gather_bytes(struct ir_builder *b, const struct byte_source *bytes, unsigned size_B)
{
    if (is_slice(bytes, size_B))
        return slice(b, bytes->value, bytes->index, size_B);

    unsigned half_B = size_B / 2;
    if (size_B == 8 || (size_B == 4 && is_slice(bytes, 2) && is_slice(bytes + 2, 2))) {
        ir_value low = gather_bytes(b, bytes, half_B);
        return ir_pack(b, low, gather_bytes(b, bytes + half_B, half_B));
    }

    ir_value word = ir_u32(b, 0);
    for (unsigned i = 0; i < size_B; i++) {
        ir_value byte = ir_convert(b, IR_ZEXT, 32, slice(b, bytes[i].value, bytes[i].index, 1));
        word = ir_op2(b, IR_IOR, word, ir_op_const(b, IR_ISHL, byte, i * 8));
    }
    return ir_convert(b, IR_ZEXT, size_B * 8, word);
}
