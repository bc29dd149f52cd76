/* The meaning of arithmetic, which the builder and the evaluator share. */
#ifndef COMPILER_IR_FOLD_H
#define COMPILER_IR_FOLD_H

#include "compiler/ir/ir.h"

/* The result of an IR_IS_ARITHMETIC instruction, under the shader's float controls. `source_bits`
 * is the width of source 0. Sources and result are zero-extended. */
uint64_t ir_fold(const struct ir_shader *shader, const struct ir_instr *instr, unsigned source_bits,
                 const uint64_t sources[3]);

double ir_float_value(unsigned bits, uint64_t constant);

/* The nearest float of that width. */
uint64_t ir_float_constant(unsigned bits, double value);

#endif
