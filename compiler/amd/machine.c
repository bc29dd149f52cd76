/* RDNA 2 as the shared passes see it: its register files, and the properties of instructions. */
#include "compiler/amd/machine.h"

static void print_op(const struct mach_instr *instr, FILE *stream)
{
    const struct amd_fields *fields = amd_fields(instr);

    if (instr->op >= AMD_FIRST_SELECTED_OP) {
        fprintf(stream, "selected.%u", instr->op - AMD_FIRST_SELECTED_OP);
        return;
    }
    if (instr->op >= AMD_FIRST_PSEUDO_OP) {
        fputs(instr->op == AMD_BARRIER ? "barrier" : "data_address", stream);
        return;
    }

    static const char *const form_names[AMD_FORM_COUNT] = {"", ".vop3", ".sdwa", ".dpp", ".dpp8"};
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    fprintf(stream, "%s%s", info->name, form_names[fields->form]);

    if (fields->neg | fields->abs)
        fprintf(stream, ".neg%x.abs%x", fields->neg, fields->abs);
    if (instr->latency != MACH_LATENCY_ARITHMETIC && info->encoding != AMD_ENC_MIMG &&
        fields->memory.offset)
        fprintf(stream, "%+d", fields->memory.offset);
    if ((info->flags & AMD_OP_IMMEDIATE) && !(info->flags & AMD_OP_BRANCH))
        fprintf(stream, ".0x%x", fields->immediate);
}

/* The latencies are those of LLVM's scheduling model for gfx1030. */
static struct mach_timing timing(const struct mach_program *mach, const struct mach_instr *instr)
{
    static const struct mach_timing scalar = {1, 2};
    static const struct mach_timing vector = {1, 5};
    static const struct mach_timing transcendental = {4, 10};
    static const struct mach_timing wide_float = {16, 22};
    static const struct mach_timing accesses[] = {
        [MACH_LATENCY_SHARED] = {2, 24},
        [MACH_LATENCY_CONSTANT] = {1, 24},
        [MACH_LATENCY_MEMORY] = {2, 320},
    };

    if (instr->latency != MACH_LATENCY_ARITHMETIC)
        return accesses[instr->latency];
    if (instr->op >= AMD_FIRST_PSEUDO_OP || amd_is_salu(amd_op_infos[instr->op].encoding))
        return scalar;

    const struct amd_op_info *info = &amd_op_infos[instr->op];
    struct mach_timing half_wave = vector;
    if (info->dst_type == AMD_TYPE_F64)
        half_wave = wide_float;
    else if (info->flags & AMD_OP_TRANSCENDENTAL)
        half_wave = transcendental;

    half_wave.issue_cycles *= amd_mask_words(CONTAINER_OF(mach, struct amd_program, mach));
    return half_wave;
}

void amd_program_init(struct amd_program *program, struct compile *compile, unsigned wave_size)
{
    struct mach_target *target = ARENA_NEW(&compile->arena, struct mach_target, 1);
    target->file_count = AMD_FILE_COUNT;
    target->fields_B = sizeof(struct amd_fields);
    target->print_op = print_op;
    target->timing = timing;

    target->files[AMD_SGPR] = (struct mach_file){
        .prefix = "s",
        .graph = MACH_LINEAR,
        .alignment = 4,
        .first = AMD_REG_SGPR0,
        .favoured = AMD_REG_VCC_LO,
        .favoured_words = wave_size / 32,
    };
    target->files[AMD_VGPR] = (struct mach_file){
        .prefix = "v",
        .graph = MACH_LOGICAL,
        .alignment = 1,
        .first = AMD_REG_VGPR0,
    };

    /* The padding is cleared too, because `info` ends up in caches. */
    memset(program, 0, sizeof(*program));
    program->wave_size = wave_size;
    mach_program_init(&program->mach, compile, target);
}

/* ---- State ---- */

static unsigned state_of_register(unsigned reg)
{
    switch (reg) {
    case AMD_REG_NULL:
        return 0;
    case AMD_REG_EXEC_LO:
    case AMD_REG_EXEC_HI:
        return MACH_ACTIVE_LANES;
    default:
        return MACH_OTHER_STATE;
    }
}

static void describe_access(struct mach_instr *instr, const struct amd_op_info *info)
{
    unsigned memory = MACH_GLOBAL_MEMORY;
    instr->latency = MACH_LATENCY_MEMORY;

    if (info->encoding == AMD_ENC_SCRATCH) {
        memory = MACH_SCRATCH_MEMORY;
    } else if (info->encoding == AMD_ENC_DS) {
        memory = MACH_SHARED_MEMORY;
        instr->latency = MACH_LATENCY_SHARED;
    } else if (info->encoding == AMD_ENC_SMEM) {
        instr->latency = MACH_LATENCY_CONSTANT;
        instr->flags |= MACH_IS_REORDERABLE;
    }

    if (info->flags & (AMD_OP_LOAD | AMD_OP_ATOMIC))
        instr->reads |= memory;
    if (info->flags & (AMD_OP_STORE | AMD_OP_ATOMIC))
        instr->writes |= memory;
    if (!(info->flags & (AMD_OP_LOAD | AMD_OP_STORE | AMD_OP_ATOMIC | AMD_OP_CROSS_LANE)))
        instr->flags |= MACH_IS_FIXED;
}

static void describe_hardware_op(struct mach_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];

    instr->reads |= (info->flags & AMD_OP_READS_SCC ? MACH_FLAGS : 0) |
                    (info->flags & AMD_OP_READS_EXEC ? MACH_ACTIVE_LANES : 0) |
                    (info->flags & AMD_OP_READS_M0 ? MACH_OTHER_STATE : 0);
    instr->writes |= (info->flags & AMD_OP_WRITES_SCC ? MACH_FLAGS : 0) |
                     (info->flags & AMD_OP_WRITES_EXEC ? MACH_ACTIVE_LANES : 0);
    instr->flags |= info->flags & AMD_OP_CROSS_LANE ? MACH_READS_OTHER_LANES : 0;

    if (info->flags & AMD_OP_BRANCH)
        instr->flags |= MACH_IS_BRANCH | MACH_IS_FIXED;
    else if (info->encoding == AMD_ENC_EXP)
        instr->writes |= MACH_OTHER_STATE;
    else if (info->encoding == AMD_ENC_SMEM || info->encoding == AMD_ENC_DS ||
             amd_is_vmem(info->encoding))
        describe_access(instr, info);
    else if (!instr->def_count && !instr->writes)
        instr->flags |= MACH_IS_FIXED; /* waits, messages and modes */
}

/* ---- Wishes that allow short encodings ---- */

/* The short forms need a VGPR as source 1, and VCC for each lane mask. */
static void wish_for_vcc(const struct amd_program *program, struct mach_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    struct mach_operand *sources = mach_sources(instr);
    bool can_swap = info->swapped != AMD_OP_NONE || (info->flags & AMD_OP_COMMUTATIVE);

    if (!mach_is_temp_of(&program->mach, sources[1], AMD_VGPR) &&
        !(can_swap && mach_is_temp_of(&program->mach, sources[0], AMD_VGPR)))
        return;

    if (info->encoding == AMD_ENC_VOP2)
        sources[2].flags |= MACH_FAVOURED;
    if (instr->def_count && (info->encoding == AMD_ENC_VOPC || (info->flags & AMD_OP_CARRY_OUT)))
        mach_defs(instr)[instr->def_count - 1].flags |= MACH_FAVOURED;
}

static void add_wishes(const struct amd_program *program, struct mach_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    struct mach_operand *sources = mach_sources(instr);

    switch (instr->op) {
    case AMD_V_FMA_F32:
    case AMD_V_FMA_F16:
    case AMD_V_PK_FMA_F16:
    case AMD_V_DOT4_I32_I8:
        sources[2].flags |= MACH_REUSE;
        break;
    case AMD_S_ADD_U32:
    case AMD_S_ADD_I32:
    case AMD_S_MUL_I32:
        if (sources[0].kind == MACH_CONSTANT || sources[1].kind == MACH_CONSTANT)
            sources[sources[0].kind == MACH_CONSTANT].flags |= MACH_REUSE;
        break;
    default:
        if (info->encoding == AMD_ENC_VOPC ||
            (info->encoding == AMD_ENC_VOP2 && info->src_types[2] == AMD_TYPE_MASK))
            wish_for_vcc(program, instr);
    }
}

struct mach_instr *amd_build(struct amd_builder *b, unsigned op, const struct mach_operand *defs,
                             unsigned def_count, const struct mach_operand *sources,
                             unsigned source_count)
{
    struct mach_instr *instr = mach_instr_create(&b->program->mach, op, def_count, source_count);

    for (unsigned d = 0; d < def_count; d++) {
        mach_defs(instr)[d] = defs[d];
        if (defs[d].kind == MACH_REGISTER)
            instr->writes |= state_of_register(defs[d].reg);
    }
    for (unsigned s = 0; s < source_count; s++) {
        mach_sources(instr)[s] = sources[s];
        if (sources[s].kind == MACH_REGISTER)
            instr->reads |= state_of_register(sources[s].reg);
    }

    if (op < AMD_FIRST_PSEUDO_OP) {
        describe_hardware_op(instr);
        add_wishes(b->program, instr);
    } else if (op == AMD_BARRIER) {
        instr->writes |= MACH_ALL_MEMORY;
    } else if (op < MACH_FIRST_OP) {
        instr->reads |= op == AMD_DATA_ADDRESS ? 0 : MACH_ACTIVE_LANES;
        instr->writes |= MACH_FLAGS;
    }

    mach_append(&b->program->mach, b->list, instr);
    return instr;
}
