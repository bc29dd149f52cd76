/* An atomic that the target lacks is a loop that swaps in the result, until no other lane has
 * changed the value in between. */
#include "compiler/lower/expand.h"

static ir_value swap_until_unchanged(struct ir_builder *b, const struct ir_instr *atomic)
{
    struct ir_instr swap = *atomic;
    swap.atomic = IR_ATOMIC_COMPARE_SWAP;

    /* The first try only finds out the value, unless the guess is right. */
    ir_var expected = ir_new_var(b, atomic->bits);
    ir_set(b, expected, ir_const(b, atomic->bits, 0));

    ir_label loop = ir_begin_loop(b, IR_DONT_UNROLL);
    swap.src[IR_COMPARE] = ir_get(b, expected);
    swap.src[IR_DATA] =
        ir_op2(b, ir_atomic_opcode(atomic->atomic), swap.src[IR_COMPARE], atomic->src[IR_DATA]);

    ir_value found = ir_emit(b, swap);
    ir_set(b, expected, found);
    ir_begin_if(b, ir_op2(b, IR_IEQ, found, swap.src[IR_COMPARE]));
    ir_break(b, loop);
    ir_end(b);

    ir_end(b);
    return ir_get(b, expected);
}

ir_value expand_atomic(struct ir_builder *b, const struct ir_instr *atomic)
{
    bool is_missing = atomic->space == IR_SPACE_SHARED && atomic->bits == 64 &&
                      ir_atomic_opcode(atomic->atomic) != IR_NOP &&
                      !b->shader->compile->target->has_wide_shared_atomics;
    return is_missing ? swap_until_unchanged(b, atomic) : IR_NONE;
}
