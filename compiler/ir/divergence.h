/* Which values may differ between the active lanes of a subgroup, and which branches may part
 * them. */
#ifndef COMPILER_IR_DIVERGENCE_H
#define COMPILER_IR_DIVERGENCE_H

#include "compiler/ir/ir.h"

/* One entry for each instruction, in the arena. It is true for:
 *
 *   - a value that may differ between the lanes that compute it together;
 *   - an `if` whose condition may;
 *   - a break that may be taken by only some of the lanes still inside its target;
 *   - a block or loop whose end lanes may reach at different times. */
bool *ir_analyse_divergence(const struct ir_shader *shader);

#endif
