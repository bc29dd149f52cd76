#include "model/amd/shader/step.h"

#include "model/amd/shader/wave.h"
#include "util/bitset.h"

struct scalar_source scalar_source(const struct amd_instr *instr, unsigned reg, enum amd_type type,
                                   unsigned wave_size)
{
    struct scalar_source source = {.low = AMD_REG_NULL, .high = AMD_REG_NULL};

    if (reg == AMD_REG_LITERAL) {
        /* op_sel can reach the high half of a literal, whatever the type. */
        bool wide = amd_type_sizes_B[type] == 8;
        source.constant = wide ? amd_literal_bits(instr->literal, type) : instr->literal;
    } else if (amd_reg_is_inline_constant(reg)) {
        /* Integers fill the whole dword even where only half of it counts. */
        bool narrow_integer = reg < AMD_REG_FLOAT_HALF && amd_type_sizes_B[type] == 2;
        source.constant = amd_inline_constant_bits(reg, narrow_integer ? AMD_TYPE_U32 : type);
    } else if (!amd_reg_is_vgpr(reg) && reg != AMD_REG_NULL) {
        source.low = reg;
        if (reg < AMD_REG_EXEC_HI && amd_type_dwords(type, wave_size) >= 2)
            source.high = reg + 1;
    }
    return source;
}

struct scalar_target scalar_target(unsigned reg, unsigned dwords)
{
    if (reg == AMD_REG_NULL || dwords == 0)
        return (struct scalar_target){SCALAR_SINK, SCALAR_SINK};

    bool has_high = dwords >= 2 && reg + 1 != AMD_REG_NULL;
    return (struct scalar_target){reg, has_high ? reg + 1 : SCALAR_SINK};
}

void step_plan_memory(struct step *step, unsigned wave_size)
{
    const struct amd_instr *instr = &step->instr;
    const struct amd_op_info *info = step_info(step);

    step->memory = (struct memory_plan){
        .base = scalar_source(instr, instr->src[AMD_SRC_BASE], info->src_types[AMD_SRC_BASE],
                              wave_size),
        .offset = scalar_source(instr, instr->src[AMD_SRC_SOFFSET], AMD_TYPE_U32, wave_size),
        .size_B = amd_type_sizes_B[info->memory_type],
    };
}

static void add_registers(struct register_set *set, unsigned reg, unsigned dwords)
{
    if (reg == AMD_REG_NULL || (!amd_reg_is_scalar(reg) && !amd_reg_is_vgpr(reg)))
        return;

    unsigned end = MIN(register_id(reg) + dwords, REGISTER_IDS);
    for (unsigned id = register_id(reg); id < end; id++)
        bitset_add(set->words, id);
}

struct register_set step_sources(const struct step *step, unsigned wave_size)
{
    struct register_set set = {0};

    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++) {
        unsigned dwords = amd_source_dwords(&step->instr, i, wave_size);
        bool is_scattered = i == AMD_SRC_ADDRESS && step_info(step)->encoding == AMD_ENC_MIMG;

        add_registers(&set, step->instr.src[i], is_scattered ? 0 : dwords);
        for (unsigned dword = 0; dword < dwords && is_scattered; dword++)
            add_registers(&set, step->instr.addresses[dword], 1);
    }

    if (step_has(step, AMD_OP_READS_VCC))
        add_registers(&set, AMD_REG_VCC_LO, wave_size / 32);
    if (step_has(step, AMD_OP_READS_M0))
        add_registers(&set, AMD_REG_M0, 1);
    return set;
}

static const struct step *run_refused(struct wave *wave, const struct step *step)
{
    wave_fault(wave, step->refusal.check, "%s", step->refusal.reason);
}

void step_refuse(struct step *step, const char *check, const char *reason)
{
    step->run = run_refused;
    step->refusal.check = check;
    step->refusal.reason = reason;
}

/* ---- Wrappers, which keep rare features out of the handlers ---- */

/* Both halves of a shared VGPR are stored, and kept equal. The high half runs last, so it wins. */
static const struct step *run_on_shared_vgpr(struct wave *wave, const struct step *step)
{
    uint32_t *row = wave_vgpr(wave, step->instr.dst);
    uint32_t before[32];
    memcpy(before, row, sizeof(before));

    const struct step *next = step->inner(wave, step);

    for (unsigned lane = 0; lane < 32; lane++) {
        if (row[lane + 32] != before[lane])
            row[lane] = row[lane + 32];
        row[lane + 32] = row[lane];
    }
    return next;
}

static const struct step *run_with_zero_flags(struct wave *wave, const struct step *step)
{
    wave->scalars[AMD_REG_VCCZ] = wave_vcc(wave) == 0;
    wave->scalars[AMD_REG_EXECZ] = wave_exec(wave) == 0;
    return step->inner(wave, step);
}

static bool has_source_between(const struct step *step, unsigned first, unsigned last)
{
    for (unsigned i = 0; i < step_info(step)->source_count; i++) {
        if (step->instr.src[i] >= first && step->instr.src[i] <= last)
            return true;
    }
    return false;
}

static void wrap_handler(struct step *step, const struct program_shape *shape)
{
    bool reads_zero_flag = has_source_between(step, AMD_REG_VCCZ, AMD_REG_EXECZ);
    bool writes_shared = shape->shared_vgprs && step->dst_dwords &&
                         step->dst_id + step->dst_dwords > FIRST_VGPR_ID + shape->private_vgprs;

    if (writes_shared && (step->dst_dwords > 1 || reads_zero_flag)) {
        step_refuse(step, "unknown-operand", "the model lacks this way to write shared VGPRs");
    } else if (writes_shared || reads_zero_flag) {
        step->inner = step->run;
        step->run = writes_shared ? run_on_shared_vgpr : run_with_zero_flags;
    }
}

/* ---- Preparation ---- */

static enum wait_queue_id queue_of(const struct step *step)
{
    enum amd_encoding encoding = step_info(step)->encoding;

    if (encoding == AMD_ENC_SMEM)
        return QUEUE_SCALAR;
    if (encoding == AMD_ENC_DS)
        return QUEUE_LDS;
    if (encoding == AMD_ENC_EXP)
        return QUEUE_EXPORTS;
    if (step_has(step, AMD_OP_LOAD | AMD_OP_STORE | AMD_OP_ATOMIC))
        return step->dst_dwords ? QUEUE_LOADS : QUEUE_STORES;
    return QUEUE_NONE;
}

static void describe_registers(struct step *step, unsigned wave_size)
{
    const struct amd_instr *instr = &step->instr;

    if (instr->dst != AMD_REG_NULL) {
        step->dst_id = register_id(instr->dst);
        step->dst_dwords = amd_dst_dwords(instr, wave_size);
    }

    step->touched = step_sources(step, wave_size);
    add_registers(&step->touched, instr->dst, step->dst_dwords);
    if (step_has(step, AMD_OP_CARRY_OUT))
        add_registers(&step->touched, instr->carry, wave_size / 32);
}

static void prepare_vector(struct step *step, unsigned wave_size, MAYBE_UNUSED bool portable)
{
#ifdef __x86_64__
    if (code_can_use_avx2(portable)) {
        vector_prepare_avx2(step, wave_size);
        return;
    }
#endif
    vector_prepare_portable(step, wave_size);
}

static void choose_handler(struct step *step, unsigned wave_size, bool portable)
{
    enum amd_encoding encoding = step_info(step)->encoding;

    if (encoding == AMD_ENC_EXP) {
        export_prepare(step);
    } else if (step->instr.op == AMD_S_SENDMSG) {
        message_prepare(step);
    } else if (amd_is_salu(encoding)) {
        control_prepare(step, wave_size);
        if (!step->run)
            scalar_prepare(step, wave_size);
    } else if (encoding == AMD_ENC_SMEM) {
        scalar_memory_prepare(step, wave_size);
    } else {
        step->weight = wave_size / 32;
        prepare_vector(step, wave_size, portable);
    }
}

void step_prepare(struct step *step, const struct program_shape *shape, bool checks, bool portable)
{
    describe_registers(step, shape->wave_size);
    step->queue = queue_of(step);
    step->weight = 1;
    choose_handler(step, shape->wave_size, portable);

    unsigned end_id = FIRST_VGPR_ID + shape->private_vgprs + shape->shared_vgprs;
    bool exceeds_vgprs = bitset_next(step->touched.words, end_id, REGISTER_IDS) < REGISTER_IDS;

    if (!step->run)
        step_refuse(step, "unknown-instruction", "the model does not execute this opcode");
    else if (has_source_between(step, AMD_REG_SHARED_BASE, AMD_REG_POPS_EXITING_WAVE_ID))
        step_refuse(step, "unknown-operand", "the model has no apertures and no ordered pixels");
    else if (checks && exceeds_vgprs)
        step_refuse(step, "vgpr-limit", "the instruction uses more VGPRs than the shader declares");
    else
        wrap_handler(step, shape);
}
