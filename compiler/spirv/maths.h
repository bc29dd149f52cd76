/* Float arithmetic that several of the reader's expansions share. */
#ifndef COMPILER_SPIRV_MATHS_H
#define COMPILER_SPIRV_MATHS_H

#include "compiler/spirv/reader.h"

#include <spirv/unified1/GLSL.std.450.h>

/* The first two operands of an OpExtInst name the set and the instruction. */
#define SPV_FIRST_ARGUMENT 2

static inline ir_value spv_float_like(struct ir_builder *b, ir_value x, double value)
{
    return ir_float(b, ir_bits(b, x), value);
}

/* `x op value` */
static inline ir_value spv_float_op(struct ir_builder *b, enum ir_op op, ir_value x, double value)
{
    return ir_op2(b, op, x, spv_float_like(b, x, value));
}

static inline ir_value spv_subtract(struct ir_builder *b, ir_value x, ir_value y)
{
    return ir_op2(b, IR_FADD, x, ir_op1(b, IR_FNEG, y));
}

/* x * y + z, fused unless the instruction is decorated NoContraction. */
static inline ir_value spv_multiply_add(struct ir_builder *b, ir_value x, ir_value y, ir_value z)
{
    if (b->float_flags & IR_EXACT)
        return ir_op2(b, IR_FADD, ir_op2(b, IR_FMUL, x, y), z);
    return ir_op3(b, IR_FFMA, x, y, z);
}

/* An operation that no rule may change on the assumption that there are no NaNs. */
static inline ir_value spv_exact(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y)
{
    return ir_emit(b, (struct ir_instr){.op = op, .flags = IR_EXACT, .src = {x, y}});
}

/* The sign bit of a float, in its place. */
static inline ir_value spv_sign_of(struct ir_builder *b, ir_value x)
{
    return ir_op_const(b, IR_IAND, x, UINT64_C(1) << (ir_bits(b, x) - 1));
}

/* arithmetic.c */

ir_value spv_is_infinite(struct ir_builder *b, ir_value x);

/* Deals the bits of some scalars of one width out to scalars of another. Returns their count. */
uint32_t spv_regroup(struct spv_reader *r, const ir_value *scalars, uint32_t count, unsigned bits,
                     ir_value result[SPV_MAX_COMPONENTS]);

/* transcendental.c */

/* IR_FSQRT or IR_FRSQ. For doubles those have single precision only, so this refines them. */
ir_value spv_root(struct ir_builder *b, enum ir_op op, ir_value x);

/* linear_algebra.c and transcendental.c. Each emits the current instruction and returns true, if
 * it is one of its own. */

bool spv_emit_glsl_geometry(struct spv_reader *r, enum GLSLstd450 function);
bool spv_emit_glsl_transcendental(struct spv_reader *r, enum GLSLstd450 function);

#endif
