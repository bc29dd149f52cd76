#include "tests/hw/isa_samples.h"

#include "tests/harness/check.h"

#include <stdlib.h>

#define SAMPLES_PER_FORM 6
#define ATTEMPTS 20000

struct sampler {
    uint64_t seed;
    unsigned wave_size;
    struct isa_sample sample;
};

static unsigned below(struct sampler *sampler, unsigned limit)
{
    return check_random(&sampler->seed) % limit;
}

static unsigned random_register(struct sampler *sampler)
{
    static const uint16_t special[] = {
        AMD_REG_VCC_LO, AMD_REG_VCC_HI, AMD_REG_M0, AMD_REG_EXEC_LO, AMD_REG_EXEC_HI, AMD_REG_TTMP0,
    };

    switch (below(sampler, 8)) {
    case 0:
        return special[below(sampler, ARRAY_LENGTH(special))];
    case 1:
        return AMD_REG_VCC_LO;
    case 2:
        return below(sampler, AMD_SGPR_COUNT);
    case 3:
        return align_down(below(sampler, AMD_SGPR_COUNT), 4);
    default:
        return AMD_REG_VGPR0 + below(sampler, AMD_VGPR_COUNT);
    }
}

static unsigned random_source(struct sampler *sampler, enum amd_type type)
{
    bool takes_floats = type != AMD_TYPE_U16 && type != AMD_TYPE_I16;

    switch (type == AMD_TYPE_MASK ? UINT8_MAX : below(sampler, 10)) {
    case 0:
        return AMD_REG_LITERAL;
    case 1:
        return AMD_REG_INT_0 + below(sampler, AMD_REG_INT_MINUS_16 - AMD_REG_INT_0 + 1);
    case 2:
        return takes_floats ? AMD_REG_FLOAT_HALF + below(sampler, 9) : AMD_REG_INT_0;
    case 3:
        return AMD_REG_NULL;
    default:
        return random_register(sampler);
    }
}

/* Never a value that an inline constant has, for the text would not tell them apart. */
static uint32_t random_literal(struct sampler *sampler, const struct amd_op_info *info)
{
    uint32_t low = 0x4501 + below(sampler, 0x3000);

    for (unsigned i = 0; i < info->source_count; i++) {
        if (amd_type_sizes_B[info->src_types[i]] == 2 || info->flags & AMD_OP_MIX)
            return low;
    }

    return low | (uint32_t)check_random(&sampler->seed) << 16;
}

static uint16_t random_immediate(struct sampler *sampler, enum amd_op op)
{
    if (op == AMD_S_WAITCNT) {
        return amd_waitcnt_pack((struct amd_waitcnt){
            .vmcnt = below(sampler, 100),
            .expcnt = below(sampler, 12),
            .lgkmcnt = below(sampler, 100),
        });
    }

    return below(sampler, below(sampler, 2) ? UINT16_MAX + 1 : 64);
}

static void randomise_memory(struct sampler *sampler, struct amd_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    struct amd_memory *memory = &instr->memory;
    bool buffer = info->encoding == AMD_ENC_MUBUF || info->encoding == AMD_ENC_MTBUF;

    memory->offset = (int32_t)sign_extend(check_random(&sampler->seed), 1 + below(sampler, 22));
    memory->offset1 = info->flags & AMD_OP_PAIR ? below(sampler, 256) : 0;
    memory->format = info->encoding == AMD_ENC_MTBUF ? below(sampler, 128) : 0;
    memory->idxen = buffer && below(sampler, 2);
    memory->offen = buffer && below(sampler, 2);

    if (info->encoding == AMD_ENC_DS) {
        memory->gds = !(info->flags & AMD_OP_CROSS_LANE) && below(sampler, 2);
    } else {
        memory->glc = below(sampler, 2);
        memory->slc = info->encoding != AMD_ENC_SMEM && below(sampler, 2);
        memory->dlc = !info->atomic && below(sampler, 2);
    }
}

/* LLVM takes only the masks and dimensions that make sense for an opcode. */
static void randomise_image(struct sampler *sampler, struct amd_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    bool samples = info->src_types[AMD_SRC_SAMPLER] != AMD_TYPE_NONE;

    instr->memory.offset = 0;
    instr->image.dim = below(sampler, samples ? AMD_DIM_2D_MSAA : AMD_DIM_COUNT);
    instr->image.unorm = below(sampler, 2);
    instr->image.a16 = below(sampler, 4) == 0;
    instr->image.d16 = info->flags & AMD_OP_FORMAT && below(sampler, 4) == 0;
    instr->image.tfe = info->flags & AMD_OP_LOAD && below(sampler, 4) == 0;

    if (info->atomic)
        instr->image.dmask = info->atomic == AMD_ATOMIC_CMPSWAP ? 0x3 : 0x1;
    else if (info->image & AMD_IMAGE_GATHER)
        instr->image.dmask = 1U << below(sampler, 4);
    else
        instr->image.dmask = 1 + below(sampler, 15);
}

static void randomise_addresses(struct sampler *sampler, struct amd_instr *instr)
{
    unsigned count = amd_source_dwords(instr, AMD_SRC_ADDRESS, sampler->wave_size);
    unsigned first = AMD_REG_VGPR0 + below(sampler, AMD_VGPR_COUNT - AMD_MAX_IMAGE_ADDRESSES);
    bool is_scattered = below(sampler, 2);

    instr->src[AMD_SRC_ADDRESS] = first;
    for (unsigned i = 0; i < count; i++)
        instr->addresses[i] =
            is_scattered && i ? AMD_REG_VGPR0 + below(sampler, AMD_VGPR_COUNT) : first + i;
}

static void randomise_export(struct sampler *sampler, struct amd_export *export)
{
    export->target = below(sampler, 64);
    export->compressed = below(sampler, 2);
    export->enabled = below(sampler, 16);
    export->done = below(sampler, 2);
    export->valid_mask = below(sampler, 2);

    if (export->compressed)
        export->enabled = (export->enabled & 0x5) * 3;
}

static void randomise_interpolation(struct sampler *sampler, struct amd_instr *instr)
{
    instr->interpolation.attribute = below(sampler, 32);
    instr->interpolation.channel = below(sampler, 4);
    instr->interpolation.parameter = instr->op == AMD_V_INTERP_MOV_F32 ? below(sampler, 3) : 0;
    instr->interpolation.high =
        amd_op_infos[instr->op].encoding == AMD_ENC_VOP3 && below(sampler, 2);
}

static void randomise_fields(struct sampler *sampler, struct amd_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];

    if (info->flags & AMD_OP_IMMEDIATE)
        instr->immediate = random_immediate(sampler, instr->op);
    else if (info->flags & AMD_OP_INTERPOLATES)
        randomise_interpolation(sampler, instr);
    else if (info->encoding == AMD_ENC_EXP)
        randomise_export(sampler, &instr->export);
    else if (!amd_is_salu(info->encoding) && !amd_is_valu(info->encoding) && info->source_count)
        randomise_memory(sampler, instr);

    if (info->encoding == AMD_ENC_MIMG)
        randomise_image(sampler, instr);
}

static void randomise_form(struct sampler *sampler, struct amd_instr *instr)
{
    enum amd_encoding encoding = amd_op_infos[instr->op].encoding;

    if (instr->form == AMD_FORM_SDWA) {
        instr->sdwa.src_sel[0] = below(sampler, 8);
        instr->sdwa.src_sel[1] = encoding == AMD_ENC_VOP1 ? 0 : below(sampler, 8);
        instr->sdwa.dst_sel = encoding == AMD_ENC_VOPC ? 0 : below(sampler, 8);
        instr->sdwa.dst_unused = encoding == AMD_ENC_VOPC ? 0 : below(sampler, 4);
    } else if (instr->form == AMD_FORM_DPP16) {
        instr->dpp.control = below(sampler, 512);
        instr->dpp.row_mask = below(sampler, 16);
        instr->dpp.bank_mask = below(sampler, 16);
        instr->dpp.bound_ctrl = below(sampler, 2);
    } else if (instr->form == AMD_FORM_DPP8) {
        instr->dpp.control = below(sampler, 1 << 24);
    }

    instr->dpp.fetch_inactive = instr->form >= AMD_FORM_DPP16 && below(sampler, 2);
}

static void randomise_operands(struct sampler *sampler, struct amd_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    bool shares_data =
        (info->encoding == AMD_ENC_MUBUF || info->encoding == AMD_ENC_MIMG) && info->atomic;

    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++)
        instr->src[i] = random_source(sampler, info->src_types[i]);

    if (info->encoding == AMD_ENC_MIMG)
        randomise_addresses(sampler, instr);

    instr->dst = shares_data ? instr->src[AMD_SRC_DATA] : random_register(sampler);
    instr->carry = info->flags & AMD_OP_CARRY_OUT ? random_register(sampler) : AMD_REG_NULL;
    if (!amd_dst_dwords(instr, sampler->wave_size))
        instr->dst = AMD_REG_NULL;

    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++) {
        if (!amd_source_dwords(instr, i, sampler->wave_size))
            instr->src[i] = AMD_REG_NULL;
        if (instr->src[i] == AMD_REG_LITERAL)
            instr->literal = random_literal(sampler, info);
    }
}

static bool is_plain_sgpr(unsigned reg)
{
    return reg < AMD_SGPR_COUNT;
}

static bool runs_into_vcc(unsigned reg, unsigned dwords)
{
    return is_plain_sgpr(reg) && reg + dwords > AMD_SGPR_COUNT;
}

/* LLVM narrows some scalar operands to the registers that make sense in them. */
static bool llvm_takes_operands(const struct amd_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    unsigned base = instr->src[AMD_SRC_BASE];

    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++) {
        if (runs_into_vcc(instr->src[i], amd_source_dwords(instr, i, 32)))
            return false;
    }
    if (runs_into_vcc(instr->dst, amd_dst_dwords(instr, 32)))
        return false;

    if (info->encoding == AMD_ENC_MIMG)
        return is_plain_sgpr(base) &&
               (!info->src_types[AMD_SRC_SAMPLER] || is_plain_sgpr(instr->src[AMD_SRC_SAMPLER]));
    if (info->flags & AMD_OP_INTERPOLATES && info->encoding == AMD_ENC_VOP3)
        return amd_reg_is_vgpr(instr->src[1]) &&
               (amd_reg_is_vgpr(instr->src[2]) || info->source_count == 2);

    if (info->encoding == AMD_ENC_SMEM || amd_is_vmem(info->encoding)) {
        bool plain_dst =
            info->encoding != AMD_ENC_SMEM || !info->dst_type || is_plain_sgpr(instr->dst);
        return plain_dst && (is_plain_sgpr(base) || base == AMD_REG_NULL);
    }

    if (info->flags & (AMD_OP_JUMP | AMD_OP_READS_M0) && info->src_types[0] != AMD_TYPE_NONE)
        return is_plain_sgpr(instr->src[0]) || amd_reg_is_vgpr(instr->src[0]);

    return info->src_types[2] != AMD_TYPE_MASK || instr->src[2] < AMD_REG_EXEC_LO;
}

static bool try_encode(struct sampler *sampler)
{
    struct isa_sample *sample = &sampler->sample;
    const char *reason;

    sample->word_count = amd_encode(&sample->instr, sampler->wave_size, sample->words, &reason);
    return sample->word_count != 0;
}

/* LLVM has no syntax for this, which a compiler would fold into the literal anyway. */
static bool modifies_f64_literal(const struct amd_instr *instr)
{
    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++) {
        if (amd_op_infos[instr->op].src_types[i] == AMD_TYPE_F64 &&
            instr->src[i] == AMD_REG_LITERAL && ((instr->neg | instr->abs) >> i) & 1)
            return true;
    }

    return false;
}

/* Keeps each random modifier that the encoder allows, so that LLVM judges the encoder's rules. */
static void add_modifiers(struct sampler *sampler)
{
    struct amd_instr *instr = &sampler->sample.instr;
    uint8_t *masks[] = {&instr->neg,    &instr->abs,  &instr->op_sel,
                        &instr->neg_hi, &instr->omod, &instr->sdwa.sext};

    for (unsigned i = 0; i < 2 * ARRAY_LENGTH(masks); i++) {
        uint8_t *mask = masks[i / 2];
        uint8_t before = *mask;

        *mask |= 1U << below(sampler, 4);
        if (modifies_f64_literal(instr) || !try_encode(sampler))
            *mask = before;
    }

    if (amd_op_infos[instr->op].encoding == AMD_ENC_VOP3P)
        instr->op_sel_hi = below(sampler, 1U << amd_op_infos[instr->op].source_count);

    instr->clamp = below(sampler, 2);
    instr->clamp &= try_encode(sampler);
    CHECK(try_encode(sampler));
}

static void make_sample(struct sampler *sampler, enum amd_op op, enum amd_form form)
{
    const struct amd_op_info *info = &amd_op_infos[op];
    struct amd_instr *instr = &sampler->sample.instr;

    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        memset(instr, 0, sizeof(*instr));
        instr->op = op;
        instr->form = form;

        randomise_fields(sampler, instr);
        randomise_form(sampler, instr);
        randomise_operands(sampler, instr);
        if (llvm_takes_operands(instr) && try_encode(sampler)) {
            add_modifiers(sampler);
            return;
        }
    }

    FAIL("the encoder accepts no %s in form %u", info->name, form);
}

struct isa_sample *isa_make_samples(unsigned wave_size, size_t *count)
{
    struct sampler sampler = {.seed = wave_size, .wave_size = wave_size};
    struct isa_sample *samples =
        calloc((size_t)AMD_OP_COUNT * AMD_FORM_COUNT * SAMPLES_PER_FORM, sizeof(*samples));
    CHECK(samples);

    *count = 0;
    for (unsigned op = AMD_OP_NONE + 1; op < AMD_OP_COUNT; op++) {
        for (unsigned i = 0; i < AMD_FORM_COUNT * SAMPLES_PER_FORM; i++) {
            if (amd_op_has_form(op, i / SAMPLES_PER_FORM)) {
                make_sample(&sampler, op, i / SAMPLES_PER_FORM);
                memcpy(&samples[(*count)++], &sampler.sample, sizeof(*samples));
            }
        }
    }

    return samples;
}
