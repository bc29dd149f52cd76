/* Scratch back to variables: a variable stays in scratch only if it is read, and one of its indices
 * can still reach more bytes than the target indexes behind selects.
 *
 * Unrolling and folding make offsets constant, or their ranges small. Each variable is judged
 * alone, so one dynamic index pins no other variable. */
#include "compiler/lower/access.h"
#include "compiler/opt/passes.h"

static bool reaches_far(const struct ir_shader *shader, const struct ir_instr *access)
{
    if (!access->src[IR_OFFSET])
        return false;

    uint64_t reach_B = shader->ranges.at[access->src[IR_OFFSET]].max;
    reach_B += access_size(shader, access);
    return reach_B > shader->compile->target->indexed_registers_B;
}

void move_scratch_to_variables(struct ir_shader *shader)
{
    if (!shader->scratch_B || !shader->variables.count)
        return;

    struct arena *arena = &shader->compile->arena;
    bool *in_scratch = ARENA_NEW(arena, bool, shader->variables.count);
    bool *is_read = ARENA_NEW(arena, bool, shader->variables.count);

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *access = ir_at(shader, at);
        if (!is_variable_access(access) || access->space != IR_SPACE_SCRATCH)
            continue;

        in_scratch[access->variable] |= reaches_far(shader, access);
        is_read[access->variable] |= access->op == IR_LOAD;
    }

    for (uint32_t index = 0; index < shader->variables.count; index++)
        in_scratch[index] &= is_read[index];
    lay_out_scratch(shader, in_scratch);
}
