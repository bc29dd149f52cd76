/* Conditional discard: an `if` that does nothing but demote becomes the demote's condition.
 *
 * One that also terminates loses its break, if the lanes can do no harm by running on as helpers.
 * That spares a branch and the phis of all outputs, and keeps the quad whole for derivatives. */
#include "compiler/opt/passes.h"

/* Whether a lane that was meant to have ended could fault here, never leave, or be seen. */
static bool is_unsafe_for_ended_lanes(const struct ir_shader *shader, uint32_t at)
{
    const struct ir_instr *instr = ir_at(shader, at);
    if (instr->op == IR_END)
        return ir_at(shader, ir_construct_of(shader, at)->begin)->op == IR_LOOP;
    if (ir_is_descriptor(instr))
        return ir_at(shader, instr->src[0])->op != IR_CONST;
    if (instr->op == IR_LOAD && instr->space != IR_SPACE_PRIVATE)
        return instr->space == IR_SPACE_GLOBAL || instr->src[IR_OFFSET];
    return ir_writes_device_memory(instr) ||
           (ir_has(instr, IR_IS_CONVERGENT) && !ir_has(instr, IR_NEEDS_QUAD));
}

static bool only_demotes(const struct ir_shader *shader, uint32_t at, uint32_t last_unsafe)
{
    if (ir_at(shader, at)->op != IR_IF || ir_at(shader, at + 1)->op != IR_DEMOTE)
        return false;

    const struct ir_construct *branch = ir_construct_of(shader, at);
    if (branch->middle + 1 != branch->end || ir_skip_phis(shader, branch->end) != branch->end + 1)
        return false;

    bool ends =
        ir_at(shader, at + 1)->flags & IR_TERMINATES && ir_at(shader, at + 2)->op == IR_BREAK;
    return ends ? at > last_unsafe : branch->middle == at + 2;
}

void simplify_demotes(struct ir_shader *shader)
{
    if (shader->stage != COMPILER_STAGE_FRAGMENT)
        return;

    uint32_t last_unsafe = shader->instrs.count - 1;
    while (last_unsafe && !is_unsafe_for_ended_lanes(shader, last_unsafe))
        last_unsafe--;

    uint32_t first = 1;
    while (first < shader->instrs.count && !only_demotes(shader, first, last_unsafe))
        first++;
    if (first == shader->instrs.count)
        return;

    struct ir_rewriter rw = ir_rewrite_begin(shader);
    for (uint32_t at = 1; at < shader->instrs.count;) {
        if (!only_demotes(shader, at, last_unsafe)) {
            at = ir_rewrite_copy(&rw, at);
            continue;
        }

        ir_value outer = rw.map[ir_at(shader, at)->src[0]];
        ir_value inner = rw.map[ir_at(shader, at + 1)->src[0]];
        ir_op1(rw.b, IR_DEMOTE, ir_op2(rw.b, IR_IAND, outer, inner));
        at = ir_construct_of(shader, at)->end + 1;
    }
    ir_rewrite_finish(&rw);
}
