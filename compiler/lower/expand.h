/* The parts of the hooks of lower.h. Each returns IR_NONE for an instruction that needs no
 * lowering. */
#ifndef COMPILER_LOWER_EXPAND_H
#define COMPILER_LOWER_EXPAND_H

#include "compiler/lower/lower.h"

/* Binds descriptors: they and the values that the driver knows become loads, as the input's layout
 * says, and a load from an inline uniform block becomes a global load. */
ir_value lower_descriptors(struct ir_builder *b, const struct ir_instr *instr);

ir_value lower_gradients(struct ir_builder *b, const struct ir_instr *sample);
ir_value lower_arithmetic(struct ir_builder *b, const struct ir_instr *instr);
ir_value lower_subgroups(struct ir_builder *b, const struct ir_instr *instr);
ir_value expand_conversion(struct ir_builder *b, const struct ir_instr *instr);

ir_value expand_float(struct ir_builder *b, const struct ir_instr *instr);
ir_value expand_atomic(struct ir_builder *b, const struct ir_instr *atomic);

/* Of 32- and 64-bit integers. */
ir_value expand_division(struct ir_builder *b, const struct ir_instr *instr);

/* A 32-bit value whose low bits are `x`, and whose others are whatever costs least. */
ir_value expand_to_word(struct ir_builder *b, ir_value x);

static inline ir_value emit_is_negative(struct ir_builder *b, ir_value x)
{
    return ir_op_const(b, IR_ILT, ir_bits(b, x) == 64 ? ir_high(b, x) : x, 0);
}

static inline ir_value emit_negate_if(struct ir_builder *b, ir_value condition, ir_value x)
{
    return ir_select(b, condition, ir_op2(b, IR_ISUB, ir_const(b, ir_bits(b, x), 0), x), x);
}

#endif
