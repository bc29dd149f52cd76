/* Turns the form and the modifiers of a vector ALU instruction into stages: see valu.h. */
#include "model/amd/shader/lanes/valu.h"

struct bit_range {
    unsigned first;
    unsigned count;
};

/* One source, with the modifiers that apply to it. */
struct operand {
    unsigned reg;
    enum amd_type type;
    struct bit_range bits;
    bool sign_extends;
    bool neg;
    bool abs;
};

static struct kernel_row find_kernel(enum amd_op op)
{
    static const struct kernel_row *const tables[] = {
        integer_kernels, float_kernels, double_kernels, convert_kernels, divide_kernels,
    };
    const struct amd_op_info *info = &amd_op_infos[op];

    if (info->encoding == AMD_ENC_VOPC)
        return compare_kernel(info);

    for (unsigned i = 0; i < ARRAY_LENGTH(tables); i++) {
        if (tables[i][op].plain)
            return tables[i][op];
    }
    return (struct kernel_row){0};
}

static bool is_16_bit(enum amd_type type)
{
    return amd_type_sizes_B[type] == 2;
}

static struct bit_range sdwa_bits(enum amd_sdwa_sel sel)
{
    if (sel <= AMD_SDWA_BYTE_3)
        return (struct bit_range){(sel - AMD_SDWA_BYTE_0) * 8, 8};
    if (sel <= AMD_SDWA_WORD_1)
        return (struct bit_range){(sel - AMD_SDWA_WORD_0) * 16, 16};
    return (struct bit_range){0, 32};
}

/* Whether the model must flush a value of this type, because the host will not. */
static bool flushes_in_software(const struct step *step, enum amd_type type, unsigned flags)
{
    if (type != AMD_TYPE_F32)
        return amd_type_is_float(type);

    enum float_unit unit = step->valu.float_unit;
    return !HOST_FLUSHES || flags & KERNEL_COPIES_FLOATS || unit == FLOAT_UNIT_64 ||
           unit == FLOAT_UNIT_NARROW;
}

/* ---- Sources ---- */

static struct operand named_operand(const struct step *step, unsigned index)
{
    const struct amd_instr *instr = &step->instr;
    struct operand operand = {
        .reg = instr->src[index],
        .type = step_info(step)->src_types[index],
        .bits = {0, 32},
        .neg = instr->neg >> index & 1,
        .abs = instr->abs >> index & 1,
    };

    if (step_has(step, AMD_OP_MIX)) {
        operand.type = instr->op_sel_hi >> index & 1 ? AMD_TYPE_F16 : AMD_TYPE_F32;
        operand.abs = instr->neg_hi >> index & 1;
    }

    if (instr->form == AMD_FORM_SDWA && index < 2) {
        operand.bits = sdwa_bits(instr->sdwa.src_sel[index]);
        operand.sign_extends = instr->sdwa.sext >> index & 1;
    } else if (is_16_bit(operand.type) && instr->op_sel >> index & 1) {
        operand.bits = (struct bit_range){16, 16};
    }
    return operand;
}

static struct operand accumulator(const struct step *step)
{
    enum amd_type type = step_info(step)->dst_type;
    bool high = is_16_bit(type) && step->instr.op_sel & AMD_OP_SEL_DST;

    return (struct operand){
        .reg = step->instr.dst,
        .type = type,
        .bits = high ? (struct bit_range){16, 16} : (struct bit_range){0, 32},
    };
}

static void plan_single_bits(struct valu_source *source, struct operand operand)
{
    struct bit_range bits = operand.bits;
    uint32_t sign = operand.type == AMD_TYPE_F16 ? F16_SIGN : F32_SIGN;

    if (is_16_bit(operand.type) && bits.count >= 16) {
        bits.count = 16;
        operand.sign_extends = operand.type == AMD_TYPE_I16;
    }

    source->left_shift = 32 - bits.first - bits.count;
    source->right_shift = 32 - bits.count;
    source->and_mask = operand.sign_extends ? UINT32_MAX : low_bits(bits.count);
    if (operand.type == AMD_TYPE_U16)
        source->and_mask &= UINT16_MAX;
    if (operand.abs)
        source->and_mask &= ~sign;
    source->xor_mask = operand.neg ? sign : 0;

    /* Widening an f16 ignores the high half anyway. */
    bool whole = bits.count == 32 || (source->stages & STAGE_WIDTH && bits.count == 16);
    if (!whole || bits.first || operand.neg || operand.abs)
        source->stages |= STAGE_BITS;
}

static void plan_packed_bits(struct valu_source *source, const struct step *step, unsigned index,
                             struct operand operand)
{
    const struct amd_instr *instr = &step->instr;
    bool has_op_sel = step_info(step)->encoding == AMD_ENC_VOP3P;
    bool neg_high = has_op_sel ? instr->neg_hi >> index & 1 : operand.neg;

    source->half_shifts[0] = has_op_sel && instr->op_sel >> index & 1 ? 16 : 0;
    source->half_shifts[1] = !has_op_sel || instr->op_sel_hi >> index & 1 ? 16 : 0;
    source->and_mask = operand.abs ? ~(F32_SIGN | F16_SIGN) : UINT32_MAX;
    source->xor_mask = (operand.neg ? F16_SIGN : 0) | (neg_high ? F32_SIGN : 0);

    if (source->half_shifts[0] || !source->half_shifts[1] || source->xor_mask || operand.abs)
        source->stages |= STAGE_BITS;
}

static void plan_source(struct step *step, unsigned index, struct operand operand, unsigned flags,
                        unsigned wave_size)
{
    struct valu_source *source = &step->valu.sources[index];
    enum amd_type type = operand.type;
    source->type = type;

    if (amd_reg_is_vgpr(operand.reg)) {
        step->valu.vgprs[index] = operand.reg - AMD_REG_VGPR0;
    } else {
        source->scalar = scalar_source(&step->instr, operand.reg, type, wave_size);
        source->stages |= STAGE_BROADCAST;
    }

    if ((type == AMD_TYPE_F16 || is_packed(type)) && !(flags & KERNEL_RAW_SOURCES))
        source->stages |= STAGE_WIDTH;
    if (flushes_in_software(step, type, flags) && !(flags & KERNEL_TAKES_DENORMALS))
        source->stages |= STAGE_FLUSH;

    if (is_packed(type))
        plan_packed_bits(source, step, index, operand);
    else
        plan_single_bits(source, operand);
}

/* The lane of its row that a lane reads, or ROW_LANES if that would lie outside. */
static unsigned dpp16_lane(unsigned control, unsigned lane)
{
    unsigned amount = control % ROW_LANES;

    if (control < AMD_DPP_ROW_SHL)
        return align_down(lane, 4) + (control >> lane % 4 * 2 & 3);
    if (control == AMD_DPP_ROW_MIRROR)
        return lane ^ 15;
    if (control == AMD_DPP_ROW_HALF_MIRROR)
        return lane ^ 7;

    switch (control - amount) {
    case AMD_DPP_ROW_SHL:
        return MIN(lane + amount, ROW_LANES);
    case AMD_DPP_ROW_SHR:
        return lane >= amount ? lane - amount : ROW_LANES;
    case AMD_DPP_ROW_ROR:
        return (lane - amount) % ROW_LANES;
    case AMD_DPP_ROW_SHARE:
        return amount;
    default:
        return lane ^ amount;
    }
}

static void plan_dpp(struct step *step)
{
    uint32_t control = step->instr.dpp.control;

    step->valu.sources[0].stages |= STAGE_DPP;
    for (unsigned lane = 0; lane < ROW_LANES; lane++) {
        step->valu.dpp_lanes[lane] = step->instr.form == AMD_FORM_DPP8
                                         ? align_down(lane, 8) + (control >> lane % 8 * 3 & 7)
                                         : dpp16_lane(control, lane);
    }
}

static void plan_sources(struct step *step, unsigned flags, unsigned wave_size)
{
    const struct amd_op_info *info = step_info(step);
    struct valu_plan *plan = &step->valu;

    for (unsigned i = 0; i < info->source_count; i++)
        plan_source(step, i, named_operand(step, i), flags, wave_size);

    if (step_has(step, AMD_OP_READS_DST) && info->source_count == 2)
        plan_source(step, 2, accumulator(step), flags, wave_size);

    if (info->relations) {
        plan->sources[2] = (struct valu_source){
            .scalar = {info->relations, AMD_REG_NULL, AMD_REG_NULL},
            .type = AMD_TYPE_U32,
            .stages = STAGE_BROADCAST,
        };
    }

    if (step->instr.form == AMD_FORM_DPP16 || step->instr.form == AMD_FORM_DPP8)
        plan_dpp(step);

    for (unsigned i = 0; i < VALU_SOURCES; i++)
        plan->staged_sources |= (plan->sources[i].stages != 0) << i;
}

/* ---- Results ---- */

/* On gfx10 a 16-bit result leaves the other half of its register alone, unless SDWA says no. */
static void plan_placement(struct valu_result *result, const struct step *step)
{
    const struct amd_instr *instr = &step->instr;
    struct bit_range bits = {0, 32};
    bool preserves = true;

    if (instr->form == AMD_FORM_SDWA) {
        bits = sdwa_bits(instr->sdwa.dst_sel);
        preserves = instr->sdwa.dst_unused == AMD_SDWA_UNUSED_PRESERVE;
        result->sign_extends = instr->sdwa.dst_unused == AMD_SDWA_UNUSED_SEXT;
    } else if (is_16_bit(result->type)) {
        bool high = step_has(step, AMD_OP_MIX) ? instr->op == AMD_V_FMA_MIXHI_F16
                                               : instr->op_sel & AMD_OP_SEL_DST;
        bits.first = high ? 16 : 0;
    }

    if (is_16_bit(result->type))
        bits.count = MIN(bits.count, 16);
    if (bits.count == 32)
        return;

    result->stages |= STAGE_BITS;
    result->first_bit = bits.first;
    result->bit_count = bits.count;
    result->kept_bits = preserves ? ~(low_bits(bits.count) << bits.first) : 0;
}

static void plan_vgpr_result(struct step *step, unsigned flags)
{
    const struct amd_instr *instr = &step->instr;
    struct valu_result *result = &step->valu.result;
    enum amd_type type = result->type;
    bool widened = (is_16_bit(type) || is_packed(type)) && !(flags & KERNEL_RAW_RESULT);
    bool is_number = widened || type == AMD_TYPE_F32 || type == AMD_TYPE_F64;

    step->valu.dst = instr->dst - AMD_REG_VGPR0;
    step->valu.packed = widened && is_packed(type);

    if (instr->omod && is_number && amd_type_is_float(type))
        result->stages |= STAGE_OMOD;
    if ((instr->clamp || flags & KERNEL_SATURATES) && is_number)
        result->stages |= STAGE_CLAMP;
    if (step->valu.packed || (widened && type == AMD_TYPE_F16))
        result->stages |= STAGE_WIDTH;
    if (flushes_in_software(step, type, flags))
        result->stages |= STAGE_FLUSH;
    plan_placement(result, step);
}

static void plan_result(struct step *step, unsigned flags, unsigned wave_size)
{
    struct valu_result *result = &step->valu.result;
    unsigned mask = AMD_REG_NULL;

    if (step_has(step, AMD_OP_WRITES_EXEC))
        mask = AMD_REG_EXEC_LO;
    else if (step_has(step, AMD_OP_CARRY_OUT))
        mask = step->instr.carry;
    else if (step_has(step, AMD_OP_SCALAR_DST))
        mask = step->instr.dst;

    result->mask = scalar_target(mask, wave_size / 32);
    result->type = step_info(step)->dst_type;
    if (step->dst_id >= FIRST_VGPR_ID)
        plan_vgpr_result(step, flags);
}

/* ---- The whole instruction ---- */

static enum float_unit float_unit_of(const struct amd_op_info *info, unsigned flags)
{
    enum amd_type source = info->src_types[0];

    if (info->dst_type == AMD_TYPE_F32 && source == AMD_TYPE_F64)
        return FLOAT_UNIT_NARROW;
    if (info->dst_type == AMD_TYPE_F64 || source == AMD_TYPE_F64)
        return FLOAT_UNIT_64;
    if (flags & KERNEL_NEAREST)
        return FLOAT_UNIT_NEAREST;
    if (info->dst_type == AMD_TYPE_F16 || info->dst_type == AMD_TYPE_F16X2)
        return FLOAT_UNIT_16;
    if (amd_type_is_float(info->dst_type) || amd_type_is_float(source))
        return FLOAT_UNIT_32;
    return FLOAT_UNIT_NONE;
}

/* Where the sources are floats, `clamp` on an integer result is only about exceptions. */
static bool drops_output_modifiers(const struct step *step, struct kernel_row kernel)
{
    const struct amd_op_info *info = step_info(step);
    unsigned stages = step->valu.result.stages;

    if (amd_type_is_float(info->dst_type) || step->instr.op == AMD_V_PACK_B32_F16)
        return (step->instr.clamp && !(stages & STAGE_CLAMP)) ||
               (step->instr.omod && !(stages & STAGE_OMOD));

    return step->instr.clamp && !(stages & STAGE_CLAMP) && !kernel.clamped &&
           !amd_type_is_float(info->src_types[0]);
}

void valu_prepare(struct step *step, unsigned wave_size)
{
    struct kernel_row kernel = find_kernel(step->instr.op);
    if (!kernel.plain)
        return;

    step->valu = (struct valu_plan){
        .kernel = step->instr.clamp && kernel.clamped ? kernel.clamped : kernel.plain,
        .float_unit = float_unit_of(step_info(step), kernel.flags),
    };
    plan_sources(step, kernel.flags, wave_size);
    plan_result(step, kernel.flags, wave_size);

    if (drops_output_modifiers(step, kernel))
        step_refuse(step, "unknown-operand", "the model lacks clamp and omod on this opcode");
    else
        step->run = valu_handler(step);
}
