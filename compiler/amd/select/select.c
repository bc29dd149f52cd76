/* Hands each instruction of the walk to the part that selects its kind. */
#include "compiler/amd/select/selection.h"

/* An undefined value is zero, but for the phis and vectors that can leave it out. */
static void select_constant(struct amd_selection *s, const struct ir_instr *instr)
{
    struct amd_value *value = &s->values[s->walk.at];
    uint64_t bits = instr->op == IR_CONST ? instr->constant : 0;

    if (instr->components > 1) {
        struct mach_operand words[IR_MAX_COMPONENTS];
        for (unsigned i = 0; i < ir_word_count(instr); i++)
            words[i] = mach_constant(0);
        amd_define_words(s, s->walk.at, words);
    } else if (instr->bits == 1) {
        value->whole = amd_mask_constant(s, bits);
    } else if (instr->bits == 64) {
        value->whole = mach_constant64(s->walk.mach, bits);
    } else {
        value->whole = mach_constant(bits);
        value->upper = MACH_UPPER_ZERO;
    }
}

static void select_clock(struct amd_selection *s, const struct ir_instr *instr)
{
    enum amd_op op = instr->index == IR_SCOPE_DEVICE ? AMD_S_MEMREALTIME : AMD_S_MEMTIME;
    struct mach_operand time = mach_new_temp(s->walk.mach, AMD_SGPR, 2);

    amd_emit(s, op, AMD_LIST(time), AMD_NO_OPERANDS)->flags |= MACH_IS_FIXED;
    amd_define(s, s->walk.at, time);
}

static void select_arithmetic(struct amd_selection *s, const struct ir_instr *instr)
{
    if (ir_ops[instr->op].result == IR_RESULT_BOOL)
        amd_select_comparison(s, instr);
    else if (instr->bits == 1)
        amd_select_boolean(s, instr);
    else if (ir_has(instr, IR_IS_FLOAT))
        amd_select_float(s, instr);
    else if (instr->op == IR_SELECT)
        amd_select_choice(s, instr);
    else if (instr->bits == 64 || amd_def(s, instr->src[0])->bits == 64)
        amd_select_wide_integer(s, instr);
    else if (instr->op == IR_PACK)
        amd_select_packing(s, instr);
    else if (!amd_select_field(s, instr))
        amd_select_integer(s, instr);
}

static void select_instr(struct mach_walk *walk, const struct ir_instr *instr)
{
    struct amd_selection *s = CONTAINER_OF(walk, struct amd_selection, walk);

    if (ir_has(instr, IR_IS_ARITHMETIC)) {
        select_arithmetic(s, instr);
        return;
    }

    switch (instr->op) {
    case IR_CONST:
    case IR_UNDEF:
        select_constant(s, instr);
        break;
    case IR_VECTOR:
    case IR_EXTRACT:
        amd_select_packing(s, instr);
        break;
    case IR_SYSTEM:
        amd_select_system_value(s, instr);
        break;
    case IR_CLOCK:
        select_clock(s, instr);
        break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC:
        amd_select_access(s, instr);
        break;
    case IR_BARRIER:
        amd_select_barrier(s, instr);
        break;
    case IR_LIST:
        break;
    default:
        if (ir_has(instr, IR_IS_IMAGE))
            amd_select_image(s, instr);
        else if (ir_has(instr, IR_IS_STAGE) || ir_is_own(instr))
            amd_select_stage_operation(s, instr);
        else
            amd_select_subgroup(s, instr);
    }
}

void amd_select(struct amd_program *program, const struct ir_shader *shader)
{
    struct amd_selection s = {
        .walk = mach_begin_walk(&program->mach, shader),
        .program = program,
        .values = ARENA_NEW(program->mach.arena, struct amd_value, shader->instrs.count),
    };

    amd_begin_control(&s);
    amd_begin_abi(&s);
    mach_run_walk(&s.walk, amd_select_control, select_instr);
    amd_finish_control(&s);
}
