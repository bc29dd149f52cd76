/* Hands each instruction of the walk to the part that selects its kind. */
#include "compiler/nv/select/selection.h"

/* An undefined value is zero. */
static void select_constant(struct nv_selection *s, const struct ir_instr *instr)
{
    uint64_t bits = instr->op == IR_CONST ? instr->constant : 0;
    struct nv_value *value = &s->values[s->walk.at];
    unsigned count = ir_word_count(instr);

    value->whole = count == 1 ? mach_constant(bits) : mach_constant64(s->walk.mach, bits);
    value->upper = MACH_UPPER_ZERO;
    if (count == 1)
        return;

    value->words = ARENA_RAW(s->walk.mach->arena, struct mach_operand, count);
    for (unsigned i = 0; i < count; i++)
        value->words[i] = mach_constant(i < 2 ? bits >> 32 * i : 0);
}

/* The uniform datapath reads no GPR and no bank. So it costs no instructions only while a load
 * stands in for the move that a second operand would need, and its user can read the result. */
static bool suits_uniform_datapath(const struct nv_selection *s, const struct ir_instr *instr)
{
    enum ir_op user = nv_def(s, s->walk.ir.last_users[s->walk.at])->op;
    unsigned loads = 0;
    unsigned operands = 0;

    if (!nv_may_define_uniform(s) || s->walk.divergent[s->walk.at] || instr->bits == 1 ||
        user == IR_PHI)
        return false;

    for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++) {
        for (unsigned word = 0; word < ir_word_count(nv_def(s, instr->src[i])); word++) {
            struct mach_operand source = nv_word(s, instr->src[i], word).value;
            if (nv_is_in(s, source, NV_GPRS))
                return false;
            loads += nv_needs_uniform_load(s, source);
            operands += source.kind != MACH_CONSTANT || source.value;
        }
    }
    return loads < operands && loads <= ir_word_count(instr);
}

static bool is_logic(enum ir_op op)
{
    return op == IR_IAND || op == IR_IOR || op == IR_IXOR || op == IR_INOT;
}

static void select_arithmetic(struct nv_selection *s, const struct ir_instr *instr)
{
    bool is_wide = instr->bits == 64 || nv_def(s, instr->src[0])->bits == 64;

    s->wants_uniform = suits_uniform_datapath(s, instr);

    if (ir_ops[instr->op].result == IR_RESULT_BOOL)
        nv_select_comparison(s, instr);
    else if (ir_has(instr, IR_IS_FLOAT))
        nv_select_float(s, instr);
    else if (instr->op == IR_SELECT)
        nv_select_choice(s, instr->src[0], instr->src[1], instr->src[2]);
    else if (is_logic(instr->op))
        nv_select_logic(s, instr);
    else if (is_wide)
        nv_select_wide_integer(s, instr);
    else if (instr->op == IR_PACK)
        nv_select_packing(s, instr);
    else if (!nv_select_field(s, instr))
        nv_select_integer(s, instr);

    s->wants_uniform = false;
}

void nv_select_instr(struct nv_selection *s, const struct ir_instr *instr)
{
    if (ir_has(instr, IR_IS_ARITHMETIC))
        select_arithmetic(s, instr);
    else if (instr->op == IR_CONST || instr->op == IR_UNDEF)
        select_constant(s, instr);
    else if (instr->op == IR_VECTOR || instr->op == IR_EXTRACT)
        nv_select_packing(s, instr);
    else if (ir_is_access(instr))
        nv_select_access(s, instr);
    else if (instr->op == IR_SYSTEM)
        nv_select_system_value(s, instr);
    else if (instr->op == IR_CLOCK)
        nv_select_clock(s, instr);
    else if (instr->op == IR_BARRIER)
        nv_select_barrier(s, instr);
    else if (instr->op == IR_NV_SAMPLE || instr->op == IR_NV_TEXTURE)
        nv_select_texture(s, instr);
    else if (instr->op >= IR_NV_SURFACE_LOAD && instr->op <= IR_NV_SURFACE_ATOMIC)
        nv_select_surface(s, instr);
    else if (instr->op == IR_NV_LAYER)
        nv_select_layer(s, instr);
    else if (instr->op != IR_LIST && !nv_select_stage(s, instr))
        nv_select_subgroup(s, instr);
}

static void select_unless_hoisted(struct mach_walk *walk, const struct ir_instr *instr)
{
    struct nv_selection *s = CONTAINER_OF(walk, struct nv_selection, walk);

    if (!s->values[walk->at].is_hoisted)
        nv_select_instr(s, instr);
}

void nv_select(struct nv_program *program, const struct ir_shader *shader)
{
    struct nv_selection s = {
        .walk = mach_begin_walk(&program->mach, shader),
        .program = program,
        .values = ARENA_NEW(program->mach.arena, struct nv_value, shader->instrs.count),
        .is_converged = true,
        .helper_plan = nv_plan_helpers(shader),
    };

    nv_begin_control(&s);
    mach_run_walk(&s.walk, nv_select_control, select_unless_hoisted);
    nv_finish_control(&s);
}
