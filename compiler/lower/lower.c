/* The hooks of lower.h, which hand each instruction to the file that lowers it. */
#include "compiler/lower/expand.h"

ir_value lower_operations(struct ir_builder *b, const struct ir_instr *instr)
{
    if (ir_has(instr, IR_IS_ARITHMETIC))
        return lower_arithmetic(b, instr);
    return instr->op == IR_ATOMIC ? expand_atomic(b, instr) : lower_subgroups(b, instr);
}

static ir_value lower_for_target(struct ir_builder *b, const struct ir_instr *instr)
{
    const struct target *target = b->shader->compile->target;
    ir_value value = instr->op == IR_SAMPLE_GRADIENT ? lower_gradients(b, instr) : IR_NONE;
    return !value && target->lower ? target->lower(b, instr) : value;
}

ir_value bind_and_lower(struct ir_builder *b, const struct ir_instr *instr)
{
    if (ir_has(instr, IR_IS_ARITHMETIC))
        return lower_arithmetic(b, instr);

    ir_value value = IR_NONE;
    if (ir_has(instr, IR_IS_IMAGE | IR_IS_STAGE) || instr->op == IR_SYSTEM)
        value = lower_for_target(b, instr);
    if (!value)
        value = lower_descriptors(b, instr);
    return value ? value : lower_operations(b, instr);
}
