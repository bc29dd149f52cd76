/* Barriers: whatever two accesses a shader's barriers order, the simplified ones order too.
 *
 * Barriers with no access or branch between them become one that does what each did. A workgroup
 * that is one subgroup has nobody else to wait for, so its scope narrows to the subgroup. */
#include "compiler/opt/passes.h"

static void narrow_to_subgroup(struct ir_instr *barrier)
{
    if (barrier->barrier.control == IR_SCOPE_WORKGROUP)
        barrier->barrier.control = IR_SCOPE_SUBGROUP;
    if (barrier->barrier.memory == IR_SCOPE_WORKGROUP)
        barrier->barrier.memory = IR_SCOPE_SUBGROUP;
}

static void absorb(struct ir_instr *barrier, const struct ir_instr *other)
{
    barrier->barrier.control = MAX(barrier->barrier.control, other->barrier.control);
    barrier->barrier.memory = MAX(barrier->barrier.memory, other->barrier.memory);
    barrier->barrier.spaces |= other->barrier.spaces;
    barrier->barrier.acquire |= other->barrier.acquire;
    barrier->barrier.release |= other->barrier.release;
}

/* One barrier releases, waits and then acquires. Two that wait in turn can hand on what a third
 * lane released, which one cannot, unless the second orders nothing that the first did not. */
static bool can_absorb(const struct ir_instr *first, const struct ir_instr *second)
{
    return first->barrier.control == IR_SCOPE_NONE || second->barrier.control == IR_SCOPE_NONE ||
           !memcmp(&first->barrier, &second->barrier, sizeof(first->barrier));
}

void simplify_barriers(struct ir_shader *shader)
{
    bool is_one_subgroup = shader->stage == COMPILER_STAGE_COMPUTE &&
                           ir_workgroup_lanes(shader) <= shader->subgroup_size;
    struct ir_instr *previous = NULL;
    bool *is_absorbed = NULL;

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        struct ir_instr *instr = ir_at(shader, at);
        if (instr->op != IR_BARRIER) {
            if (!ir_has(instr, IR_IS_PURE))
                previous = NULL;
            continue;
        }

        if (is_one_subgroup)
            narrow_to_subgroup(instr);
        if (!previous || !can_absorb(previous, instr)) {
            previous = instr;
            continue;
        }

        if (!is_absorbed)
            is_absorbed = ARENA_NEW(&shader->compile->arena, bool, shader->instrs.count);
        absorb(previous, instr);
        is_absorbed[at] = true;
    }

    if (!is_absorbed)
        return;

    struct ir_rewriter rw = ir_rewrite_begin(shader);
    for (uint32_t at = 1; at < shader->instrs.count;)
        at = is_absorbed[at] ? at + 1 : ir_rewrite_copy(&rw, at);
    ir_rewrite_finish(&rw);
}
