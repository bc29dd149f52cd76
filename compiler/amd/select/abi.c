/* What a wave starts with: its registers and its float mode. */
#include "compiler/amd/select/selection.h"

#define SCRATCH_RING_SGPRS 2
#define ROOT_WORDS (COMPILER_MAX_ROOT_B / 4)

/* Where the SGPR of COMPUTE_PGM_RSRC2.TG_SIZE_EN has the wave's number in its workgroup. */
#define WAVE_ID_OFFSET 20
#define WAVE_ID_BITS 5

/* The fields of FLOAT_MODE. 16- and 64-bit floats share theirs. */
#define FP_ROUND_32_SHIFT 0
#define FP_ROUND_16_64_SHIFT 2
#define FP_DENORM_32_SHIFT 4
#define FP_DENORM_16_64_SHIFT 6
#define FP_ROUND_TO_ZERO 3
#define FP_DENORM_KEEP 3

static uint32_t choose_float_mode(const struct ir_shader *shader)
{
    unsigned single = ir_float_mode(shader, 32);
    unsigned others = ir_float_mode(shader, 16) | ir_float_mode(shader, 64);
    uint32_t mode = 0;

    if (single & IR_FLOAT_TOWARD_ZERO)
        mode |= FP_ROUND_TO_ZERO << FP_ROUND_32_SHIFT;
    if (others & IR_FLOAT_TOWARD_ZERO)
        mode |= FP_ROUND_TO_ZERO << FP_ROUND_16_64_SHIFT;
    if (single & IR_FLOAT_KEEP_DENORMALS)
        mode |= FP_DENORM_KEEP << FP_DENORM_32_SHIFT;
    if (!(others & IR_FLOAT_FLUSH_DENORMALS))
        mode |= FP_DENORM_KEEP << FP_DENORM_16_64_SHIFT;
    return mode;
}

/* ---- The root ---- */

struct root_reads {
    bool is_read[ROOT_WORDS];
    uint16_t words[ROOT_WORDS]; /* in the order of their first use */
    unsigned count;
    bool is_indexed;
};

static void note_root_word(struct root_reads *reads, uint32_t word)
{
    if (word < ROOT_WORDS && !reads->is_read[word]) {
        reads->is_read[word] = true;
        reads->words[reads->count++] = word;
    }
}

static bool is_fixed_root_load(const struct ir_instr *instr)
{
    return instr->op == IR_LOAD && instr->space == IR_SPACE_ROOT && !instr->src[IR_OFFSET];
}

static void note_system_value(struct amd_selection *s, enum ir_system_value value)
{
    struct compiler_amd_info *info = &s->program->info;

    if (value <= IR_SYSTEM_LOCAL_ID_Z)
        info->local_id_count = MAX(info->local_id_count, value - IR_SYSTEM_LOCAL_ID_X + 1U);
    else if (value <= IR_SYSTEM_WORKGROUP_ID_Z)
        info->uses_workgroup_id[value - IR_SYSTEM_WORKGROUP_ID_X] = true;
    else if (value == IR_SYSTEM_SUBGROUP_ID)
        info->uses_workgroup_info = true;
}

static void find_reads(struct amd_selection *s, struct root_reads *reads)
{
    for (uint32_t at = 1; at < s->shader->instrs.count; at++) {
        const struct ir_instr *instr = amd_def(s, at);

        if (instr->op == IR_SYSTEM)
            note_system_value(s, instr->index);
        else if (instr->op == IR_LOAD && instr->space == IR_SPACE_ROOT && instr->src[IR_OFFSET])
            reads->is_indexed = true;

        struct ir_sources sources = ir_sources(s->shader, instr);
        for (unsigned i = 0; i < sources.count; i++) {
            const struct ir_instr *load = amd_def(s, sources.at[i]);
            if (!is_fixed_root_load(load))
                continue;

            for (unsigned word = 0; word < ir_word_count(load); word++) {
                if (instr->op != IR_EXTRACT || instr->index == word)
                    note_root_word(reads, load->offset_B / 4 + word);
            }
        }
    }
}

static unsigned add_user_sgpr(struct amd_selection *s, uint16_t content)
{
    struct compiler_amd_info *info = &s->program->info;

    info->user_sgprs[info->user_sgpr_count] = content;
    s->inputs.user_sgprs[info->user_sgpr_count] = mach_new_temp(s->mach, AMD_SGPR, 1);
    return info->user_sgpr_count++;
}

static void hold_root_word(struct amd_selection *s, uint32_t word)
{
    if (word < ROOT_WORDS && !s->inputs.holders[word] &&
        s->program->info.user_sgpr_count < COMPILER_AMD_MAX_USER_SGPRS)
        s->inputs.holders[word] = add_user_sgpr(s, word) + 1;
}

static bool reads_group_count(const struct root_reads *reads, const struct compiler_layout *layout)
{
    uint32_t first = layout->group_count_offset_B / 4;
    return first + 3 <= ROOT_WORDS && memchr(&reads->is_read[first], true, 3);
}

/* If the words that the code reads do not all fit, one SGPR gets the root's address. The sets'
 * addresses then come first, since other loads wait for them, and then the words needed soonest.
 * Returns that SGPR, or undefined. */
static struct mach_operand assign_user_sgprs(struct amd_selection *s, struct root_reads *reads)
{
    const struct compiler_layout *layout = s->shader->compile->input->layout;
    struct compiler_amd_info *info = &s->program->info;
    struct mach_operand address = mach_undefined(1);

    for (unsigned i = 0; s->program->uses_scratch && i < SCRATCH_RING_SGPRS; i++)
        add_user_sgpr(s, 0);

    bool has_group_count = reads_group_count(reads, layout);
    for (unsigned i = 0; has_group_count && i < 3; i++)
        note_root_word(reads, layout->group_count_offset_B / 4 + i);

    if (reads->is_indexed || info->user_sgpr_count + reads->count > COMPILER_AMD_MAX_USER_SGPRS)
        address = s->inputs.user_sgprs[add_user_sgpr(s, COMPILER_AMD_ROOT_ADDRESS)];

    for (unsigned i = 0; has_group_count && i < 3; i++)
        hold_root_word(s, layout->group_count_offset_B / 4 + i);

    for (unsigned i = 0; i < layout->set_count; i++) {
        uint32_t word = layout->sets[i].address_offset_B / 4;
        if (word < ROOT_WORDS && reads->is_read[word])
            hold_root_word(s, word);
    }

    for (unsigned i = 0; i < reads->count; i++)
        hold_root_word(s, reads->words[i]);

    return address;
}

/* ---- The first instructions ---- */

struct input_list {
    struct mach_operand defs[COMPILER_AMD_MAX_USER_SGPRS + 8];
    unsigned count;
};

static struct mach_operand add_input(struct input_list *list, struct mach_operand temp,
                                     unsigned reg)
{
    list->defs[list->count] = temp;
    list->defs[list->count++].reg = reg;
    return temp;
}

/* The hardware puts the SGPRs that are enabled one after another. */
static struct mach_operand add_system_sgpr(struct amd_selection *s, struct input_list *list,
                                           bool is_enabled)
{
    if (!is_enabled)
        return mach_undefined(1);
    return add_input(list, mach_new_temp(s->mach, AMD_SGPR, 1), AMD_REG_SGPR0 + list->count);
}

static void set_up_scratch(struct amd_selection *s, struct mach_operand wave_offset)
{
    const struct mach_operand *ring = s->inputs.user_sgprs;
    struct mach_operand halves[2];

    halves[0] = amd_salu(s, AMD_S_ADD_U32, AMD_LIST(ring[0], wave_offset));
    halves[1] = amd_salu(s, AMD_S_ADDC_U32, AMD_LIST(ring[1], mach_constant(0)));

    for (unsigned i = 0; i < 2; i++) {
        struct mach_instr *set = amd_emit(s, AMD_S_SETREG_B32, AMD_NO_OPERANDS, &halves[i], 1);
        set->flags |= MACH_IS_FIXED;
        amd_fields(set)->immediate =
            amd_hwreg_pack((struct amd_hwreg){AMD_HWREG_FLAT_SCR_LO + i, 0, 32});
    }

    /* No VGPR may spill before this. */
    amd_emit(s, MACH_LOGICAL_START, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
}

void amd_begin_abi(struct amd_selection *s)
{
    struct compiler_amd_info *info = &s->program->info;
    struct amd_inputs *inputs = &s->inputs;
    struct root_reads reads = {0};
    struct input_list list = {0};

    info->float_mode = choose_float_mode(s->shader);
    info->local_id_count = 1;
    find_reads(s, &reads);
    struct mach_operand root_address = assign_user_sgprs(s, &reads);

    for (unsigned i = 0; i < info->user_sgpr_count; i++)
        add_input(&list, inputs->user_sgprs[i], AMD_REG_SGPR0 + i);
    for (unsigned i = 0; i < 3; i++)
        inputs->workgroup_id[i] = add_system_sgpr(s, &list, info->uses_workgroup_id[i]);
    inputs->workgroup_info = add_system_sgpr(s, &list, info->uses_workgroup_info);
    struct mach_operand wave_offset = add_system_sgpr(s, &list, s->program->uses_scratch);

    for (unsigned i = 0; i < info->local_id_count; i++)
        inputs->local_id[i] =
            add_input(&list, mach_new_temp(s->mach, AMD_VGPR, 1), AMD_REG_VGPR0 + i);
    amd_emit(s, MACH_INPUT, list.defs, list.count, AMD_NO_OPERANDS);

    if (s->program->uses_scratch)
        set_up_scratch(s, wave_offset);

    if (root_address.kind == MACH_TEMP) {
        struct mach_operand high = mach_constant(s->shader->compile->input->layout->address_high);
        inputs->root_address = amd_collect(s, AMD_SGPR, AMD_LIST(root_address, high));
    }
}

/* ---- System values ---- */

struct mach_operand amd_lane_id(struct amd_selection *s)
{
    uint32_t lanes = ir_workgroup_lanes(s->shader);
    struct mach_operand all = mach_constant(UINT32_MAX);

    if (lanes == s->shader->workgroup_size[0] && lanes <= s->program->wave_size)
        return s->inputs.local_id[0];

    struct mach_operand id = amd_valu(s, AMD_V_MBCNT_LO_U32_B32, AMD_LIST(all, mach_constant(0)));
    if (s->program->wave_size == 64)
        id = amd_valu(s, AMD_V_MBCNT_HI_U32_B32, AMD_LIST(all, id));
    return id;
}

void amd_select_system_value(struct amd_selection *s, const struct ir_instr *instr)
{
    const struct amd_inputs *inputs = &s->inputs;
    enum ir_system_value value = instr->index;

    if (value <= IR_SYSTEM_LOCAL_ID_Z) {
        amd_define(s, s->at, inputs->local_id[value - IR_SYSTEM_LOCAL_ID_X]);
    } else if (value <= IR_SYSTEM_WORKGROUP_ID_Z) {
        amd_define(s, s->at, inputs->workgroup_id[value - IR_SYSTEM_WORKGROUP_ID_X]);
    } else if (value == IR_SYSTEM_LANE_ID) {
        amd_define(s, s->at, amd_lane_id(s));
    } else if (value == IR_SYSTEM_SUBGROUP_ID) {
        struct mach_operand field = amd_scalar_field(WAVE_ID_OFFSET, WAVE_ID_BITS);
        amd_define(s, s->at, amd_salu(s, AMD_S_BFE_U32, AMD_LIST(inputs->workgroup_info, field)));
    } else {
        amd_reject(s);
    }
}
