/* The registers that the hardware fills in for a wave of each stage, and its first instructions. */
#include "compiler/amd/select/selection.h"
#include "hw/amd/pm4/registers.h"

/* The barycentric coordinates are pairs of VGPRs. The pull model, which has three, is not used. */
#define BARYCENTRIC_INPUTS (FLAG(SPI_PS_INPUT_ENA__LINE_STIPPLE_TEX_ENA) - 1)
#define PERSPECTIVE_INPUTS (FLAG(SPI_PS_INPUT_ENA__PERSP_PULL_MODEL_ENA) - 1)

struct input_list {
    struct mach_operand
        defs[COMPILER_AMD_MAX_USER_SGPRS + AMD_SGPR_LAUNCH_COUNT + AMD_VGPR_LAUNCH_COUNT];
    unsigned count;
};

static void place_input(struct input_list *list, struct mach_operand temp, unsigned reg)
{
    list->defs[list->count] = temp;
    list->defs[list->count++].reg = reg;
}

static struct mach_operand add_input(struct amd_selection *s, struct input_list *list, unsigned reg)
{
    struct mach_operand temp =
        mach_new_temp(s->walk.mach, amd_reg_is_vgpr(reg) ? AMD_VGPR : AMD_SGPR, 1);

    place_input(list, temp, reg);
    if (amd_reg_is_vgpr(reg))
        s->program->input_vgpr_count = MAX(s->program->input_vgpr_count, reg - AMD_REG_VGPR0 + 1);
    return temp;
}

static void set_up_scratch(struct amd_selection *s, struct mach_operand low,
                           struct mach_operand high, struct mach_operand wave_offset)
{
    struct mach_operand halves[2];

    halves[0] = amd_salu(s, AMD_S_ADD_U32, AMD_LIST(low, wave_offset));
    halves[1] = amd_salu(s, AMD_S_ADDC_U32, AMD_LIST(high, mach_constant(0)));

    for (unsigned i = 0; i < 2; i++) {
        struct mach_instr *set = amd_emit(s, AMD_S_SETREG_B32, AMD_NO_OPERANDS, &halves[i], 1);
        set->flags |= MACH_IS_FIXED;
        amd_fields(set)->immediate =
            amd_hwreg_pack((struct amd_hwreg){AMD_HWREG_FLAT_SCR_LO + i, 0, 32});
    }
}

/* ---- Compute ---- */

/* The hardware puts the SGPRs that are enabled one after another. */
static struct mach_operand add_system_sgpr(struct amd_selection *s, struct input_list *list,
                                           bool is_enabled)
{
    return is_enabled ? add_input(s, list, AMD_REG_SGPR0 + list->count) : mach_undefined(1);
}

static void launch_compute(struct amd_selection *s)
{
    struct compiler_amd_info *info = &s->program->info;
    struct amd_inputs *inputs = &s->inputs;
    struct input_list list = {.count = 0};

    for (unsigned i = 0; i < info->user_sgpr_count; i++)
        place_input(&list, inputs->user_sgprs[i], AMD_REG_SGPR0 + i);
    for (unsigned i = 0; i < 3; i++)
        inputs->workgroup_id[i] = add_system_sgpr(s, &list, info->uses_workgroup_id[i]);
    inputs->workgroup_info = add_system_sgpr(s, &list, info->uses_workgroup_info);
    struct mach_operand wave_offset = add_system_sgpr(s, &list, s->program->uses_scratch);

    info->input_vgprs |= 1;
    for (unsigned i = 0; i <= highest_bit(info->input_vgprs); i++)
        inputs->launch_vgprs[i] = add_input(s, &list, AMD_REG_VGPR0 + i);
    amd_emit(s, MACH_INPUT, list.defs, list.count, AMD_NO_OPERANDS);

    if (s->program->uses_scratch)
        set_up_scratch(s, inputs->user_sgprs[0], inputs->user_sgprs[1], wave_offset);
}

/* ---- Graphics ---- */

/* Only the enabled inputs get VGPRs. The hardware needs some barycentric coordinates, and
 * perspective ones for W. */
static void add_fragment_vgprs(struct amd_selection *s, struct input_list *list)
{
    uint32_t read = s->program->info.input_vgprs;
    uint32_t enabled = 0;

    for (uint64_t rest = read; rest;)
        enabled |= 1U << take_lowest_bit(&rest) / 2;

    bool has_w = FIELD_GET(SPI_PS_INPUT_ENA__POS_W_FLOAT_ENA, enabled);
    if (!(enabled & (has_w ? PERSPECTIVE_INPUTS : BARYCENTRIC_INPUTS)))
        enabled |= FLAG(SPI_PS_INPUT_ENA__PERSP_CENTER_ENA);
    s->program->info.input_vgprs = enabled;

    unsigned reg = AMD_REG_VGPR0;
    for (uint64_t rest = enabled; rest;) {
        unsigned bit = take_lowest_bit(&rest);

        s->inputs.launch_vgprs[2 * bit] = add_input(s, list, reg++);
        if (BARYCENTRIC_INPUTS >> bit & 1)
            s->inputs.launch_vgprs[2 * bit + 1] = add_input(s, list, reg++);
    }
}

/* The hardware fills in a run of VGPRs even for a program that reads none of them. */
static void add_vertex_vgprs(struct amd_selection *s, struct input_list *list)
{
    static const uint8_t most[COMPILER_AMD_STAGE_COUNT] = {
        [COMPILER_AMD_HS] = 6,
        [COMPILER_AMD_GS] = 9,
        [COMPILER_AMD_NGG] = 9,
        [COMPILER_AMD_VS] = 4,
    };

    s->program->input_vgpr_count = most[s->program->info.stage];
    for (uint64_t rest = s->program->info.input_vgprs; rest;) {
        unsigned index = take_lowest_bit(&rest);
        s->inputs.launch_vgprs[index] = add_input(s, list, AMD_REG_VGPR0 + index);
    }
}

static void add_graphics_sgprs(struct amd_selection *s, struct input_list *list, uint32_t read)
{
    const struct compiler_amd_info *info = &s->program->info;
    bool is_merged = amd_is_merged(info->stage);

    for (unsigned i = info->ring_sgprs; i < info->user_sgpr_count; i++)
        place_input(list, s->inputs.user_sgprs[i], (is_merged ? AMD_SGPR_MERGED_USER : 0) + i);

    for (uint64_t rest = read; rest;) {
        unsigned index = take_lowest_bit(&rest);
        bool is_fixed = is_merged || index < AMD_SGPR_SYSTEM;

        s->inputs.launch_sgprs[index] =
            add_input(s, list, is_fixed ? index : info->user_sgpr_count + index - AMD_SGPR_SYSTEM);
    }
}

static void launch_graphics(struct amd_selection *s)
{
    const struct amd_launch *launch = s->walk.shader->back_end;
    const struct mach_operand *sgprs = s->inputs.launch_sgprs;
    enum compiler_amd_stage stage = s->program->info.stage;
    uint32_t sgprs_read = s->inputs.sgprs_read;
    struct input_list list = {.count = 0};

    unsigned wave_offset = amd_is_merged(stage) ? AMD_SGPR_MERGED_SCRATCH_OFFSET
                                                : AMD_SGPR_SYSTEM + launch->system_sgprs;
    if (s->program->uses_scratch)
        sgprs_read |= 1U << AMD_SGPR_SCRATCH_RING | 1U << wave_offset;
    if (stage == COMPILER_AMD_PS)
        sgprs_read |= 1U << AMD_SGPR_PS_PRIMITIVE_MASK;

    add_graphics_sgprs(s, &list, sgprs_read);
    if (stage == COMPILER_AMD_PS)
        add_fragment_vgprs(s, &list);
    else
        add_vertex_vgprs(s, &list);
    amd_emit(s, MACH_INPUT, list.defs, list.count, AMD_NO_OPERANDS);

    if (s->program->uses_scratch) {
        struct mach_operand ring = sgprs[AMD_SGPR_SCRATCH_RING];
        struct mach_operand low =
            amd_salu(s, AMD_S_LSHL_B32, AMD_LIST(ring, mach_constant(COMPILER_AMD_RING_SHIFT)));
        struct mach_operand high = amd_salu(
            s, AMD_S_ASHR_I32, AMD_LIST(ring, mach_constant(32 - COMPILER_AMD_RING_SHIFT)));
        set_up_scratch(s, low, high, sgprs[wave_offset]);
    }

    /* Both are removed later if nothing needs them. A merged wave starts with EXEC undefined. */
    if (stage == COMPILER_AMD_PS)
        amd_emit(s, AMD_S_MOV_B32, AMD_LIST(mach_register(AMD_REG_M0, 1)),
                 AMD_LIST(sgprs[AMD_SGPR_PS_PRIMITIVE_MASK]));
    if (amd_is_merged(stage))
        amd_emit(s, AMD_S_MOV_B64, AMD_LIST(amd_exec(s->program)),
                 AMD_LIST(amd_mask_constant(s, true)));

    if (s->inputs.needs_helpers)
        s->inputs.launched_lanes = amd_add_helper_lanes(s);
}

void amd_launch_wave(struct amd_selection *s)
{
    if (s->program->info.stage == COMPILER_AMD_CS)
        launch_compute(s);
    else
        launch_graphics(s);

    /* No VGPR may move or spill before scratch is set up and all the lanes that need it are on. */
    if (s->program->uses_scratch || amd_is_merged(s->program->info.stage))
        amd_emit(s, MACH_LOGICAL_START, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
}
