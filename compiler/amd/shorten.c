/* Chooses encodings, once the registers are known. */
#include "compiler/amd/passes.h"

enum amd_reg amd_source_field(const struct amd_program *program, struct mach_operand source,
                              enum amd_type type, uint32_t *literal)
{
    if (mach_has_registers(source))
        return source.reg;
    if (source.kind == MACH_UNDEFINED)
        return AMD_REG_INT_0;

    uint64_t bits = mach_constant_bits(&program->mach, source);
    if (type == AMD_TYPE_MASK && source.words == 1)
        type = AMD_TYPE_U32;

    enum amd_reg field = amd_inline_constant(bits, type);
    if (field == AMD_REG_LITERAL)
        *literal = type == AMD_TYPE_F64          ? bits >> 32
                   : amd_type_sizes_B[type] == 2 ? (uint16_t)bits
                                                 : bits;
    return field;
}

static bool is_vgpr(struct mach_operand operand)
{
    return mach_has_registers(operand) && amd_reg_is_vgpr(operand.reg);
}

static bool is_in(struct mach_operand operand, unsigned reg)
{
    return mach_has_registers(operand) && operand.reg == reg;
}

static bool is_literal(struct mach_operand operand, enum amd_type type)
{
    return operand.kind == MACH_CONSTANT && operand.words == 1 &&
           amd_inline_constant(operand.value, type) == AMD_REG_LITERAL;
}

static void swap_sources(struct mach_instr *instr)
{
    struct mach_operand *sources = mach_sources(instr);
    struct mach_operand first = sources[0];
    sources[0] = sources[1];
    sources[1] = first;

    if (amd_op_infos[instr->op].swapped != AMD_OP_NONE)
        instr->op = amd_op_infos[instr->op].swapped;
}

static uint32_t reverse_bits(uint32_t value)
{
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

/* Makes a move of a literal one that computes it from an inline constant, if that can be done. */
static bool compute_literal(struct mach_instr *instr, enum amd_op op, uint32_t input)
{
    if (amd_inline_constant(input, AMD_TYPE_U32) == AMD_REG_LITERAL)
        return false;

    instr->op = op;
    mach_sources(instr)[0] = mach_constant(input);
    return true;
}

/* ---- Vector instructions ---- */

static bool has_modifiers(const struct amd_fields *fields)
{
    return fields->neg | fields->abs | fields->op_sel | fields->neg_hi | fields->omod |
           fields->clamp;
}

/* Whether source 1 is a VGPR, after a swap if need be. */
static bool put_vgpr_second(struct mach_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    if (is_vgpr(mach_sources(instr)[1]))
        return true;
    if (!is_vgpr(mach_sources(instr)[0]) ||
        (info->swapped == AMD_OP_NONE && !(info->flags & AMD_OP_COMMUTATIVE)))
        return false;

    swap_sources(instr);
    return true;
}

/* The forms of a multiply-add that fit VOP2. */
struct accumulation {
    enum amd_op in_place;       /* adds to its destination */
    enum amd_op literal_factor; /* or AMD_OP_NONE */
    enum amd_op literal_addend;
};

static void shorten_accumulation(struct mach_instr *instr, struct accumulation forms)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    struct amd_fields *fields = amd_fields(instr);
    struct mach_operand *sources = mach_sources(instr);
    enum amd_type type = info->src_types[0];

    /* Packed halves read a constant differently in VOP2. */
    bool has_constant = sources[0].kind == MACH_CONSTANT || sources[1].kind == MACH_CONSTANT;
    if (has_modifiers(fields) ||
        (type == AMD_TYPE_F16X2 && (has_constant || fields->op_sel_hi != low_bits(3))))
        return;

    if (is_in(sources[2], mach_defs(instr)->reg) && put_vgpr_second(instr)) {
        instr->op = forms.in_place;
        fields->op_sel_hi = 0;
    } else if (forms.literal_factor == AMD_OP_NONE) {
        return;
    } else if (is_literal(sources[2], type)) {
        if (put_vgpr_second(instr))
            instr->op = forms.literal_addend;
    } else if (is_vgpr(sources[2]) &&
               is_literal(sources[0], type) != is_literal(sources[1], type)) {
        if (is_literal(sources[0], type))
            swap_sources(instr);
        instr->op = forms.literal_factor;
    }
}

static bool fits_short_form(const struct amd_program *program, struct mach_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    struct mach_operand *defs = mach_defs(instr);
    const struct mach_operand *sources = mach_sources(instr);

    if (has_modifiers(amd_fields(instr)))
        return false;
    if (info->encoding == AMD_ENC_VOP1)
        return true;
    if (info->encoding == AMD_ENC_VOPC && instr->def_count && defs[0].reg != AMD_REG_VCC_LO)
        return false;
    if (info->src_types[2] == AMD_TYPE_MASK && !is_in(sources[2], AMD_REG_VCC_LO))
        return false;
    if (!(info->flags & AMD_OP_CARRY_OUT))
        return put_vgpr_second(instr);

    /* A carry that nobody wants may go to VCC if the carry that comes in ends there. */
    bool may_clobber = defs[1].reg == AMD_REG_NULL && (sources[2].flags & MACH_DIES);
    if ((defs[1].reg != AMD_REG_VCC_LO && !may_clobber) || !put_vgpr_second(instr))
        return false;
    defs[1] = mach_register(AMD_REG_VCC_LO, amd_mask_words(program));
    return true;
}

static void shorten_vector(const struct amd_program *program, struct mach_instr *instr)
{
    switch (instr->op) {
    case AMD_V_FMA_F32:
        shorten_accumulation(
            instr, (struct accumulation){AMD_V_FMAC_F32, AMD_V_FMAMK_F32, AMD_V_FMAAK_F32});
        return;
    case AMD_V_FMA_F16:
        shorten_accumulation(
            instr, (struct accumulation){AMD_V_FMAC_F16, AMD_V_FMAMK_F16, AMD_V_FMAAK_F16});
        return;
    case AMD_V_PK_FMA_F16:
        shorten_accumulation(instr, (struct accumulation){.in_place = AMD_V_PK_FMAC_F16});
        return;
    case AMD_V_DOT4_I32_I8:
        shorten_accumulation(instr, (struct accumulation){.in_place = AMD_V_DOT4C_I32_I8});
        return;
    case AMD_V_MOV_B32:
        if (is_literal(mach_sources(instr)[0], AMD_TYPE_U32))
            compute_literal(instr, AMD_V_BFREV_B32, reverse_bits(mach_sources(instr)->value));
        return;
    default:
        if (amd_op_has_form(instr->op, AMD_FORM_VOP3) && !fits_short_form(program, instr))
            amd_fields(instr)->form = AMD_FORM_VOP3;
    }
}

/* ---- Scalar instructions ---- */

static bool fits_signed_immediate(uint32_t value)
{
    return value == (uint32_t)sign_extend(value, 16);
}

static void use_immediate(struct mach_instr *instr, enum amd_op op, unsigned source)
{
    amd_fields(instr)->immediate = mach_sources(instr)[source].value;
    instr->op = op;
    instr->source_count = source;
}

static void shorten_scalar_move(struct mach_instr *instr)
{
    uint32_t value = mach_sources(instr)->value;

    if (fits_signed_immediate(value))
        use_immediate(instr, AMD_S_MOVK_I32, 0);
    else
        compute_literal(instr, AMD_S_BREV_B32, reverse_bits(value));
}

static void shorten_scalar_comparison(struct mach_instr *instr)
{
    /* By the set of relations that hold. */
    static const enum amd_op signed_ops[] = {
        [AMD_LESS] = AMD_S_CMPK_LT_I32,
        [AMD_EQUAL] = AMD_S_CMPK_EQ_I32,
        [AMD_GREATER] = AMD_S_CMPK_GT_I32,
        [AMD_LESS | AMD_EQUAL] = AMD_S_CMPK_LE_I32,
        [AMD_LESS | AMD_GREATER] = AMD_S_CMPK_LG_I32,
        [AMD_GREATER | AMD_EQUAL] = AMD_S_CMPK_GE_I32,
    };
    static const enum amd_op unsigned_ops[] = {
        [AMD_LESS] = AMD_S_CMPK_LT_U32,
        [AMD_EQUAL] = AMD_S_CMPK_EQ_U32,
        [AMD_GREATER] = AMD_S_CMPK_GT_U32,
        [AMD_LESS | AMD_EQUAL] = AMD_S_CMPK_LE_U32,
        [AMD_LESS | AMD_GREATER] = AMD_S_CMPK_LG_U32,
        [AMD_GREATER | AMD_EQUAL] = AMD_S_CMPK_GE_U32,
    };

    const struct amd_op_info *info = &amd_op_infos[instr->op];
    unsigned relations = info->relations & (AMD_LESS | AMD_EQUAL | AMD_GREATER);
    bool ignores_sign = relations == AMD_EQUAL || relations == (AMD_LESS | AMD_GREATER);
    bool is_signed = amd_type_is_signed(info->src_types[0]);
    uint32_t value = mach_sources(instr)[1].value;

    if ((is_signed || ignores_sign) && fits_signed_immediate(value))
        use_immediate(instr, signed_ops[relations], 1);
    else if ((!is_signed || ignores_sign) && value <= UINT16_MAX)
        use_immediate(instr, unsigned_ops[relations], 1);
}

static void shorten_scalar(struct mach_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    const struct mach_operand *sources = mach_sources(instr);

    if (instr->op == AMD_S_MOV_B32 && is_literal(sources[0], AMD_TYPE_U32)) {
        shorten_scalar_move(instr);
        return;
    }

    bool is_sum = instr->op == AMD_S_ADD_I32 ||
                  (instr->op == AMD_S_ADD_U32 && (instr->flags & MACH_FLAGS_ARE_UNREAD));
    bool compares = info->encoding == AMD_ENC_SOPC && info->relations && sources[0].words == 1;
    if (!is_sum && !compares && instr->op != AMD_S_MUL_I32)
        return;

    if (is_literal(sources[0], AMD_TYPE_U32))
        swap_sources(instr);
    if (!is_literal(sources[1], AMD_TYPE_U32) || !mach_has_registers(sources[0]))
        return;

    if (compares)
        shorten_scalar_comparison(instr);
    else if (sources[0].reg == mach_defs(instr)->reg && fits_signed_immediate(sources[1].value))
        use_immediate(instr, is_sum ? AMD_S_ADDK_I32 : AMD_S_MULK_I32, 1);
}

void amd_shorten(const struct amd_program *program, struct mach_instr *instr)
{
    if (instr->op >= AMD_FIRST_PSEUDO_OP || amd_fields(instr)->form != AMD_FORM_BASE)
        return;

    enum amd_encoding encoding = amd_op_infos[instr->op].encoding;
    if (amd_is_valu(encoding))
        shorten_vector(program, instr);
    else if (amd_is_salu(encoding))
        shorten_scalar(instr);
}
