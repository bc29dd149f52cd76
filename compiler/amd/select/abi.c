/* What a wave asks of the driver: its user SGPRs and its float mode. */
#include "compiler/amd/select/selection.h"
#include "hw/amd/isa/wave_state.h"

#define ROOT_WORDS (COMPILER_MAX_ROOT_B / 4)

#define KEEP_DENORMALS (SQ_DENORM_ALLOW_INPUT | SQ_DENORM_ALLOW_OUTPUT)

/* 16- and 64-bit floats share their fields. */
static uint32_t choose_float_mode(const struct ir_shader *shader)
{
    unsigned single = ir_float_mode(shader, 32);
    unsigned others = ir_float_mode(shader, 16) | ir_float_mode(shader, 64);
    uint32_t mode = 0;

    if (single & IR_FLOAT_TOWARD_ZERO)
        mode |= FIELD(SQ_WAVE_MODE__FP_ROUND_32, SQ_ROUND_TO_ZERO);
    if (others & IR_FLOAT_TOWARD_ZERO)
        mode |= FIELD(SQ_WAVE_MODE__FP_ROUND_16_64, SQ_ROUND_TO_ZERO);
    if (single & IR_FLOAT_KEEP_DENORMALS)
        mode |= FIELD(SQ_WAVE_MODE__FP_DENORM_32, KEEP_DENORMALS);
    if (!(others & IR_FLOAT_FLUSH_DENORMALS))
        mode |= FIELD(SQ_WAVE_MODE__FP_DENORM_16_64, KEEP_DENORMALS);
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
        info->input_vgprs |= 1U << (value - IR_SYSTEM_LOCAL_ID_X);
    else if (value <= IR_SYSTEM_WORKGROUP_ID_Z)
        info->uses_workgroup_id[value - IR_SYSTEM_WORKGROUP_ID_X] = true;
    else if (value == IR_SYSTEM_SUBGROUP_ID)
        info->uses_workgroup_info = true;
}

static void find_reads(struct amd_selection *s, struct root_reads *reads)
{
    for (uint32_t at = 1; at < s->walk.shader->instrs.count; at++) {
        const struct ir_instr *instr = amd_def(s, at);

        if (instr->op == IR_SYSTEM)
            note_system_value(s, instr->index);
        else if (instr->op == IR_AMD_SGPR)
            s->inputs.sgprs_read |= 1U << instr->index;
        else if (instr->op == IR_AMD_WHOLE_QUADS)
            s->inputs.needs_helpers = true;
        else if (instr->op == IR_AMD_VGPR)
            s->program->info.input_vgprs |= 1U << instr->index;
        else if (instr->op == IR_LOAD && instr->space == IR_SPACE_ROOT && instr->src[IR_OFFSET])
            reads->is_indexed = true;

        struct ir_sources sources = ir_sources(s->walk.shader, instr);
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
    s->inputs.user_sgprs[info->user_sgpr_count] = mach_new_temp(s->walk.mach, AMD_SGPR, 1);
    return info->user_sgpr_count++;
}

static unsigned user_sgpr_limit(const struct amd_selection *s)
{
    bool has_few = compile_has_debug(s->walk.shader->compile, COMPILER_FEW_REGISTERS);
    return s->program->info.stage == COMPILER_AMD_CS || has_few
               ? COMPILER_AMD_MAX_COMPUTE_USER_SGPRS
               : COMPILER_AMD_MAX_USER_SGPRS;
}

static void hold_root_word(struct amd_selection *s, uint32_t word)
{
    if (word < ROOT_WORDS && !s->inputs.holders[word] &&
        s->program->info.user_sgpr_count < user_sgpr_limit(s))
        s->inputs.holders[word] = add_user_sgpr(s, word) + 1;
}

static bool reads_group_count(const struct root_reads *reads, const struct compiler_layout *layout)
{
    uint32_t first = layout->group_count_offset_B / 4;
    return first + 3 <= ROOT_WORDS && memchr(&reads->is_read[first], true, 3);
}

/* Returns how many of the words that it holds are read. An indirect draw always writes the first.
 */
static unsigned hold_draw_words(struct amd_selection *s, const struct root_reads *reads)
{
    const struct amd_launch *launch = s->walk.shader->back_end;
    const uint32_t first = s->walk.shader->compile->input->layout->draw_offset_B / 4;
    struct compiler_amd_info *info = &s->program->info;
    unsigned read = 0;

    if (!launch || !(launch->stages >> COMPILER_STAGE_VERTEX & 1))
        return 0;

    for (unsigned i = 0; i <= COMPILER_DRAW_INDEX; i++)
        read |= (unsigned)reads->is_read[first + i] << i;
    info->draw_sgprs = highest_bit(read | 1) + 1;
    for (unsigned i = 0; i < info->draw_sgprs; i++)
        hold_root_word(s, first + i);
    return count_bits(read);
}

/* If the words that the code reads do not all fit, one SGPR gets the root's address. The sets'
 * addresses then come first, since other loads wait for them, and then the words needed soonest.
 * Returns that SGPR, or undefined. */
static struct mach_operand assign_user_sgprs(struct amd_selection *s, struct root_reads *reads)
{
    const struct compiler_layout *layout = s->walk.shader->compile->input->layout;
    struct compiler_amd_info *info = &s->program->info;
    struct mach_operand address = mach_undefined(1);

    if (info->stage == COMPILER_AMD_CS ? s->program->uses_scratch : !amd_is_merged(info->stage))
        info->ring_sgprs = COMPILER_AMD_RING_SGPRS;
    for (unsigned i = 0; i < info->ring_sgprs; i++)
        add_user_sgpr(s, 0);
    unsigned held = hold_draw_words(s, reads);

    bool has_group_count = reads_group_count(reads, layout);
    for (unsigned i = 0; has_group_count && i < 3; i++)
        note_root_word(reads, layout->group_count_offset_B / 4 + i);

    if (reads->is_indexed || info->user_sgpr_count + reads->count - held > user_sgpr_limit(s))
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

void amd_begin_abi(struct amd_selection *s)
{
    struct compiler_amd_info *info = &s->program->info;
    struct amd_inputs *inputs = &s->inputs;
    struct root_reads reads = {0};

    if (s->walk.shader->back_end)
        *info = ((const struct amd_launch *)s->walk.shader->back_end)->info;
    info->float_mode = choose_float_mode(s->walk.shader);

    find_reads(s, &reads);
    struct mach_operand root_address = assign_user_sgprs(s, &reads);
    amd_launch_wave(s);

    if (root_address.kind == MACH_TEMP) {
        struct mach_operand high =
            mach_constant(s->walk.shader->compile->input->layout->address_high);
        inputs->root_address = mach_emit_collect(&s->walk, AMD_SGPR, AMD_LIST(root_address, high));
    }
}

/* ---- System values ---- */

struct mach_operand amd_lane_id(struct amd_selection *s)
{
    uint32_t lanes = ir_workgroup_lanes(s->walk.shader);
    struct mach_operand all = mach_constant(UINT32_MAX);

    if (s->program->info.stage == COMPILER_AMD_CS && lanes == s->walk.shader->workgroup_size[0] &&
        lanes <= s->program->wave_size)
        return s->inputs.launch_vgprs[0];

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
        amd_define(s, s->walk.at, inputs->launch_vgprs[value - IR_SYSTEM_LOCAL_ID_X]);
    } else if (value <= IR_SYSTEM_WORKGROUP_ID_Z) {
        amd_define(s, s->walk.at, inputs->workgroup_id[value - IR_SYSTEM_WORKGROUP_ID_X]);
    } else if (value == IR_SYSTEM_LANE_ID) {
        amd_define(s, s->walk.at, amd_lane_id(s));
    } else if (value == IR_SYSTEM_SUBGROUP_ID) {
        struct mach_operand field =
            amd_scalar_field(FIELD_SHIFT(TG_SIZE__WAVE_ID), FIELD_WIDTH(TG_SIZE__WAVE_ID));
        amd_define(s, s->walk.at,
                   amd_salu(s, AMD_S_BFE_U32, AMD_LIST(inputs->workgroup_info, field)));
    } else {
        amd_reject(s);
    }
}
