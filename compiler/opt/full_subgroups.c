/* Marks the subgroup operations that every lane of the subgroup is sure to reach together, so that
 * their lowering need not look at which lanes are active. */
#include "compiler/ir/divergence.h"
#include "compiler/opt/passes.h"

static bool gains(const struct target *target, const struct ir_instr *instr)
{
    if (instr->op == IR_REDUCE)
        return !target->has_reductions || instr->bits == 64;
    return instr->op == IR_READ_FIRST && !target->has_lane_operations;
}

void find_full_subgroups(struct ir_shader *shader)
{
    const struct target *target = shader->compile->target;
    uint32_t first = 1;
    while (first < shader->instrs.count && !gains(target, ir_at(shader, first)))
        first++;
    if (first == shader->instrs.count || shader->stage != COMPILER_STAGE_COMPUTE ||
        ir_workgroup_lanes(shader) % shader->subgroup_size)
        return;

    struct arena *arena = &shader->compile->arena;
    struct ir_parting *partings = ARENA_NEW(arena, struct ir_parting, shader->constructs.count);
    const bool *divergent = ir_analyse_partings(shader, partings);

    /* For each construct: from where on lanes may be waiting, in it or in one around it. */
    uint32_t *parted_from = ARENA_RAW(arena, uint32_t, shader->constructs.count);
    uint32_t open = 0;
    parted_from[0] = UINT32_MAX;

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        struct ir_instr *instr = ir_at(shader, at);

        if (instr->op == IR_BLOCK || instr->op == IR_LOOP || instr->op == IR_IF) {
            uint32_t from = instr->op == IR_IF && divergent[at] ? at : partings[instr->index].from;
            parted_from[instr->index] = MIN(parted_from[open], from);
            open = instr->index;
        } else if (instr->op == IR_END) {
            open = shader->constructs.at[open].parent;
        } else if (gains(target, instr) && at < parted_from[open]) {
            instr->flags |= IR_ALL_LANES;
        }
    }
}
