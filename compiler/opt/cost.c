/* The estimate that the passes weigh code by. It steers choices, and nothing correct rests on it.
 */
#include "compiler/opt/passes.h"

#define DIVISION_COST 16
#define CONSTANT_DIVISION_COST 2

unsigned estimate_cost(const struct ir_shader *shader, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_BLOCK:
    case IR_ELSE:
    case IR_END:
    case IR_PHI:
    case IR_CONST:
    case IR_UNDEF:
    case IR_VECTOR:
    case IR_EXTRACT:
    case IR_TRUNC:
    case IR_FNEG:
    case IR_FABS:
    case IR_LIST:
    case IR_BUFFER:
    case IR_IMAGE:
    case IR_SAMPLER:
    case IR_TEXEL_BUFFER:
        return 0;
    case IR_LOAD:
        return instr->space != IR_SPACE_ROOT;
    case IR_UDIV:
    case IR_IDIV:
    case IR_UREM:
    case IR_IREM:
    case IR_IMOD:
        return ir_at(shader, instr->src[1])->op == IR_CONST ? CONSTANT_DIVISION_COST
                                                            : DIVISION_COST;
    default:
        return 1;
    }
}
