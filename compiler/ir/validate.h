/* The part of validation that judges one instruction by itself. ir.h has the rest. */
#ifndef COMPILER_IR_VALIDATE_H
#define COMPILER_IR_VALIDATE_H

#include "compiler/ir/ir.h"

/* What is wrong with the widths of an instruction whose sources index `values`, or NULL. */
const char *ir_check_types(const struct ir_shader *shader, const struct ir_instr *values,
                           const struct ir_instr *instr);

#endif
