#include "model/nv/shader/step.h"

#include "hw/nv/occupancy.h"
#include "model/nv/shader/warp.h"

#include <stdio.h>

unsigned sass_register_row(struct nv_operand operand)
{
    switch (operand.file) {
    case NV_FILE_GPR:
        return operand.reg == NV_RZ ? ROW_COUNT : ROW_GPR + operand.reg;
    case NV_FILE_UGPR:
        return operand.reg == NV_URZ ? ROW_COUNT : ROW_UGPR + operand.reg;
    case NV_FILE_PRED:
        return operand.reg == NV_PT ? ROW_COUNT : ROW_PRED + operand.reg;
    case NV_FILE_UPRED:
        return operand.reg == NV_PT ? ROW_COUNT : ROW_UPRED + operand.reg;
    case NV_FILE_BARRIER:
        return ROW_BARRIER + operand.reg;
    default:
        return ROW_COUNT;
    }
}

bool sass_falls_through(const struct nv_instr *instr)
{
    if (instr->op != NV_BRA && instr->op != NV_EXIT && instr->op != NV_RET)
        return instr->op != NV_OP_NONE;

    return sass_may_be_false(instr->guard) || sass_may_be_false(instr->src[NV_SRC_P0]) ||
           (instr->op == NV_BRA && (sass_may_be_false(instr->src[0]) || instr->modifiers.function));
}

static const struct sass_step *run_refused(struct warp *warp, const struct sass_step *step,
                                           MAYBE_UNUSED uint32_t lanes)
{
    warp_fault(warp, step->check, "%s", step->reason);
}

void sass_refuse(struct sass_step *step, const char *check, const char *format, ...)
{
    if (step->check)
        return;

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step->reason, sizeof(step->reason), format, arguments);
    va_end(arguments);

    step->check = check;
    step->run = run_refused;
}

static unsigned source_row(struct nv_operand operand)
{
    unsigned row = sass_register_row(operand);

    if (row != ROW_COUNT)
        return row;
    return sass_is_predicate(operand) ? ROW_TRUE : ROW_ZERO;
}

static void resolve_rows(struct sass_step *step)
{
    const struct nv_instr *instr = &step->instr;

    step->guard_row = sass_is_predicate(instr->guard) ? source_row(instr->guard) : ROW_TRUE;
    step->guard_flip = instr->guard.neg ? UINT32_MAX : 0;
    step->dst_dwords = nv_dst_dwords(instr, NV_DST);

    for (unsigned i = 0; i < NV_MAX_SOURCES; i++)
        step->sources[i] = source_row(instr->src[i]);

    for (unsigned i = 0; i < NV_MAX_DSTS; i++) {
        unsigned row = sass_register_row(instr->dst[i]);
        step->dsts[i] = row == ROW_COUNT ? sass_result_rows[i] : row;
    }

    step->writes_uniform = instr->uniform || instr->dst[NV_DST].file == NV_FILE_UGPR;
}

static void check_gpr(struct sass_step *step, struct nv_operand operand, unsigned dwords,
                      unsigned register_count)
{
    unsigned end = operand.reg + dwords;

    if (operand.file == NV_FILE_GPR && operand.reg != NV_RZ &&
        end + NV_HARDWARE_GPRS > register_count)
        sass_refuse(step, "register-limit",
                    "R%u needs a count of %u registers, and the shader declares %u", end - 1,
                    end + NV_HARDWARE_GPRS, register_count);
}

static void prepare_lanes(struct sass_step *step, MAYBE_UNUSED bool portable)
{
#ifdef __x86_64__
    if (code_can_use_avx2(portable)) {
        sass_lanes_prepare_avx2(step);
        return;
    }
#endif
    sass_lanes_prepare_portable(step);
}

void sass_prepare(struct sass_step *step, const struct sass_program *program, bool checks,
                  bool portable)
{
    const struct nv_instr *instr = &step->instr;

    resolve_rows(step);
    sass_control_prepare(step);
    if (!step->run)
        prepare_lanes(step, portable);
    if (!step->run)
        sass_refuse(step, "unknown-instruction", "the model does not execute this opcode");

    if (checks) {
        for (unsigned i = 0; i < NV_MAX_DSTS; i++)
            check_gpr(step, instr->dst[i], nv_dst_dwords(instr, i), program->register_count);
        for (unsigned i = 0; i < NV_SRC_P0; i++)
            check_gpr(step, instr->src[i], nv_source_dwords(instr, i), program->register_count);
    }
}
