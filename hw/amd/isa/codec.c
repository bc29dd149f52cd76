/* The encoder and the decoder. Each layout below is one function that runs in both directions, with
 * bit ranges numbered as in AMD's manual: bits 63 to 32 are the second dword. */
#include "hw/amd/isa/fields.h"
#include "hw/amd/isa/graphics_layouts.h"
#include "hw/amd/isa/internal.h"

/* How the first dword names its encoding, and where the opcode is. */
struct signature {
    uint32_t mask;
    uint32_t match;
    uint8_t op_high;
    uint8_t op_low;
    uint8_t dwords;
};

static const struct signature signatures[AMD_ENC_COUNT] = {
    [AMD_ENC_SOP1] = {0xff800000, 0xbe800000, 15, 8, 1},
    [AMD_ENC_SOP2] = {0xc0000000, 0x80000000, 29, 23, 1},
    [AMD_ENC_SOPK] = {0xf0000000, 0xb0000000, 27, 23, 1},
    [AMD_ENC_SOPC] = {0xff800000, 0xbf000000, 22, 16, 1},
    [AMD_ENC_SOPP] = {0xff800000, 0xbf800000, 22, 16, 1},
    [AMD_ENC_SMEM] = {0xfc000000, 0xf4000000, 25, 18, 2},
    [AMD_ENC_VOP1] = {0xfe000000, 0x7e000000, 16, 9, 1},
    [AMD_ENC_VOP2] = {0x80000000, 0x00000000, 30, 25, 1},
    [AMD_ENC_VOPC] = {0xfe000000, 0x7c000000, 24, 17, 1},
    [AMD_ENC_VOP3] = {0xfc000000, 0xd4000000, 25, 16, 2},
    [AMD_ENC_VOP3P] = {0xfc000000, 0xcc000000, 22, 16, 2},
    [AMD_ENC_DS] = {0xfc000000, 0xd8000000, 25, 18, 2},
    [AMD_ENC_MUBUF] = {0xfc000000, 0xe0000000, 25, 18, 2},
    [AMD_ENC_MTBUF] = {0xfc000000, 0xe8000000, 18, 16, 2},
    [AMD_ENC_FLAT] = {0xfc00c000, 0xdc000000, 24, 18, 2},
    [AMD_ENC_SCRATCH] = {0xfc00c000, 0xdc004000, 24, 18, 2},
    [AMD_ENC_GLOBAL] = {0xfc00c000, 0xdc008000, 24, 18, 2},
    [AMD_ENC_MIMG] = {0xfc000000, 0xf0000000, 24, 18, 2},
    [AMD_ENC_EXP] = {0xfc000000, 0xf8000000, 0, 0, 2},
    [AMD_ENC_VINTRP] = {0xfc000000, 0xc8000000, 17, 16, 1},
};

enum {
    /* Where the shorter encodings' opcodes lie among VOP3's. VOPC's start at 0. */
    VOP3_FIRST_VOP2 = 0x100,
    VOP3_FIRST_OWN = 0x140,
    VOP3_FIRST_VOP1 = 0x180,
    VOP3_AFTER_VOP1 = 0x200,

    /* Values of source 0 that announce a second dword, which holds the real source. */
    SRC0_DPP8 = 233,
    SRC0_DPP8_FETCH_INACTIVE = 234,
    SRC0_SDWA = 249,
    SRC0_DPP16 = 250,

    /* As a scratch access's scalar offset: neither a scalar nor a vector address. */
    SADDR_NO_ADDRESS = 127,

    MTBUF_OP_LOW_BITS = 3,
    MIMG_OP_LOW_BITS = 7,
};

static unsigned opcode_field(struct codec *codec, enum amd_encoding encoding, unsigned number)
{
    const struct signature *signature = &signatures[encoding];

    if (encoding == AMD_ENC_EXP)
        return 0;
    if (encoding != AMD_ENC_MTBUF && encoding != AMD_ENC_MIMG)
        return field(codec, signature->op_high, signature->op_low, number);

    /* The opcode's top bit lies apart. */
    unsigned width = encoding == AMD_ENC_MTBUF ? MTBUF_OP_LOW_BITS : MIMG_OP_LOW_BITS;
    unsigned top = encoding == AMD_ENC_MTBUF ? 53 : 0;
    return field(codec, signature->op_high, signature->op_low, number & low_bits(width)) |
           field(codec, top, top, number >> width) << width;
}

/* ---- Scalar layouts ---- */

static void sopk_layout(struct codec *codec, struct amd_instr *instr)
{
    if (instr->op == AMD_S_SETREG_IMM32_B32) {
        implied(codec, &instr->src[0], AMD_REG_LITERAL);
        operand(codec, 22, 16, &instr->dst);
    } else {
        operand(codec, 22, 16, amd_op_infos[instr->op].source_count ? instr->src : &instr->dst);
    }

    FIELD(codec, 15, 0, instr->immediate);
}

static void salu_layout(struct codec *codec, struct amd_instr *instr, enum amd_encoding encoding)
{
    operand(codec, 7, 0, &instr->src[0]);
    if (encoding != AMD_ENC_SOP1)
        operand(codec, 15, 8, &instr->src[1]);
    if (encoding != AMD_ENC_SOPC)
        operand(codec, 22, 16, &instr->dst);
}

static void smem_layout(struct codec *codec, struct amd_instr *instr)
{
    sgpr_group(codec, 5, 0, &instr->src[AMD_SRC_BASE], 2);
    operand(codec, 12, 6, &instr->dst);
    FLAG(codec, 14, instr->memory.dlc);
    FLAG(codec, 16, instr->memory.glc);
    signed_field(codec, 52, 32, &instr->memory.offset);
    operand(codec, 63, 57, &instr->src[AMD_SRC_SOFFSET]);
}

/* ---- Vector layouts ---- */

static void vector_dst(struct codec *codec, unsigned high, unsigned low, struct amd_instr *instr)
{
    /* v_cmpx ignores the field, in which assemblers name EXEC. */
    if (codec->encoding && amd_op_has(instr->op, AMD_OP_WRITES_EXEC))
        instr->dst = AMD_REG_EXEC_LO;

    if (amd_op_has(instr->op, AMD_OP_SCALAR_DST | AMD_OP_WRITES_EXEC))
        operand(codec, high, low, &instr->dst);
    else
        vgpr(codec, high, low, &instr->dst);
}

/* SDWA keeps the low 8 bits of a source and, apart from them, whether it is scalar. */
static void sdwa_source(struct codec *codec, struct amd_instr *instr, unsigned source)
{
    unsigned reg_low = source == 0 ? 32 : 9;
    unsigned low = 48 + 8 * source;

    if (field(codec, low + 7, low + 7, !amd_reg_is_vgpr(instr->src[source])))
        operand(codec, reg_low + 7, reg_low, &instr->src[source]);
    else
        vgpr(codec, reg_low + 7, reg_low, &instr->src[source]);

    FIELD(codec, low + 2, low, instr->sdwa.src_sel[source]);
    source_flag(codec, low + 3, &instr->sdwa.sext, source);
    source_flag(codec, low + 4, &instr->neg, source);
    source_flag(codec, low + 5, &instr->abs, source);
}

static void sdwa_compare_dst(struct codec *codec, struct amd_instr *instr)
{
    uint16_t unused = ABSENT;
    bool named = field(codec, 47, 47, instr->dst != AMD_REG_VCC_LO && instr->dst != ABSENT);

    operand(codec, 46, 40, named ? &instr->dst : &unused);
    if (!named)
        instr->dst = AMD_REG_VCC_LO;
}

static void sdwa_layout(struct codec *codec, struct amd_instr *instr, enum amd_encoding encoding)
{
    field(codec, 8, 0, SRC0_SDWA);
    sdwa_source(codec, instr, 0);

    /* Assemblers leave different things in the second source's selector when there is none. */
    if (encoding == AMD_ENC_VOP1)
        field(codec, 58, 56, 0);
    else
        sdwa_source(codec, instr, 1);

    if (encoding == AMD_ENC_VOPC) {
        sdwa_compare_dst(codec, instr);
        return;
    }

    FIELD(codec, 42, 40, instr->sdwa.dst_sel);
    FIELD(codec, 44, 43, instr->sdwa.dst_unused);
    FLAG(codec, 45, instr->clamp);
    FIELD(codec, 47, 46, instr->omod);
}

static void dpp16_layout(struct codec *codec, struct amd_instr *instr)
{
    field(codec, 8, 0, SRC0_DPP16);
    vgpr(codec, 39, 32, &instr->src[0]);
    FIELD(codec, 48, 40, instr->dpp.control);
    FLAG(codec, 50, instr->dpp.fetch_inactive);
    FLAG(codec, 51, instr->dpp.bound_ctrl);
    source_flag(codec, 52, &instr->neg, 0);
    source_flag(codec, 53, &instr->abs, 0);
    source_flag(codec, 54, &instr->neg, 1);
    source_flag(codec, 55, &instr->abs, 1);
    FIELD(codec, 59, 56, instr->dpp.bank_mask);
    FIELD(codec, 63, 60, instr->dpp.row_mask);
}

static void dpp8_layout(struct codec *codec, struct amd_instr *instr)
{
    unsigned marker = instr->dpp.fetch_inactive ? SRC0_DPP8_FETCH_INACTIVE : SRC0_DPP8;

    instr->dpp.fetch_inactive = field(codec, 8, 0, marker) == SRC0_DPP8_FETCH_INACTIVE;
    vgpr(codec, 39, 32, &instr->src[0]);
    FIELD(codec, 63, 40, instr->dpp.control);
}

/* The sources of VOP2 and VOPC after the first. */
static void short_later_sources(struct codec *codec, struct amd_instr *instr)
{
    if (instr->op == AMD_V_FMAMK_F32 || instr->op == AMD_V_FMAMK_F16) {
        implied(codec, &instr->src[1], AMD_REG_LITERAL);
        vgpr(codec, 16, 9, &instr->src[2]);
        return;
    }

    bool is_mask = amd_op_infos[instr->op].src_types[2] == AMD_TYPE_MASK;
    implied(codec, &instr->src[2], is_mask ? AMD_REG_VCC_LO : AMD_REG_LITERAL);
    if (instr->form != AMD_FORM_SDWA)
        vgpr(codec, 16, 9, &instr->src[1]);
}

/* VOP1, VOP2 and VOPC, in every form but VOP3. */
static void short_layout(struct codec *codec, struct amd_instr *instr, enum amd_encoding encoding)
{
    if (instr->form == AMD_FORM_SDWA)
        sdwa_layout(codec, instr, encoding);
    else if (instr->form == AMD_FORM_DPP16)
        dpp16_layout(codec, instr);
    else if (instr->form == AMD_FORM_DPP8)
        dpp8_layout(codec, instr);
    else
        operand(codec, 8, 0, &instr->src[0]);

    if (encoding != AMD_ENC_VOP1)
        short_later_sources(codec, instr);

    implied(codec, &instr->carry, AMD_REG_VCC_LO);
    if (encoding != AMD_ENC_VOPC)
        vector_dst(codec, 24, 17, instr);
    else if (instr->form != AMD_FORM_SDWA)
        implied(codec, &instr->dst, AMD_REG_VCC_LO);
}

/* What VOP3 and VOP3P have in common. */
static void long_operands(struct codec *codec, struct amd_instr *instr)
{
    vector_dst(codec, 7, 0, instr);
    FLAG(codec, 15, instr->clamp);
    if (amd_op_has(instr->op, AMD_OP_INTERPOLATES))
        long_attribute(codec, instr);
    else
        operand(codec, 40, 32, &instr->src[0]);
    operand(codec, 49, 41, &instr->src[1]);
    operand(codec, 58, 50, &instr->src[2]);
    FIELD(codec, 63, 61, instr->neg);
}

static void vop3_layout(struct codec *codec, struct amd_instr *instr)
{
    long_operands(codec, instr);
    FIELD(codec, 60, 59, instr->omod);

    if (amd_op_has(instr->op, AMD_OP_CARRY_OUT)) {
        operand(codec, 14, 8, &instr->carry);
    } else {
        FIELD(codec, 10, 8, instr->abs);
        FIELD(codec, 14, 11, instr->op_sel);
    }
}

static void vop3p_layout(struct codec *codec, struct amd_instr *instr)
{
    long_operands(codec, instr);
    FIELD(codec, 10, 8, instr->neg_hi);
    FIELD(codec, 13, 11, instr->op_sel);
    source_flag(codec, 59, &instr->op_sel_hi, 0);
    source_flag(codec, 60, &instr->op_sel_hi, 1);

    if (amd_op_infos[instr->op].source_count == 3)
        source_flag(codec, 14, &instr->op_sel_hi, 2);
    else
        field(codec, 14, 14, 1);
}

/* ---- Vector memory layouts ---- */

static void ds_layout(struct codec *codec, struct amd_instr *instr)
{
    if (amd_op_has(instr->op, AMD_OP_PAIR)) {
        FIELD(codec, 7, 0, instr->memory.offset);
        FIELD(codec, 15, 8, instr->memory.offset1);
    } else {
        FIELD(codec, 15, 0, instr->memory.offset);
    }

    FLAG(codec, 17, instr->memory.gds);
    vgpr(codec, 39, 32, &instr->src[AMD_SRC_ADDRESS]);
    vgpr(codec, 47, 40, &instr->src[AMD_SRC_DATA]);
    vgpr(codec, 55, 48, &instr->src[AMD_SRC_DATA1]);
    vgpr(codec, 63, 56, &instr->dst);
}

static void buffer_layout(struct codec *codec, struct amd_instr *instr, enum amd_encoding encoding)
{
    FIELD(codec, 11, 0, instr->memory.offset);
    FLAG(codec, 12, instr->memory.offen);
    FLAG(codec, 13, instr->memory.idxen);
    FLAG(codec, 14, instr->memory.glc);
    FLAG(codec, 15, instr->memory.dlc);
    if (encoding == AMD_ENC_MTBUF)
        FIELD(codec, 25, 19, instr->memory.format);

    vgpr(codec, 39, 32, &instr->src[AMD_SRC_ADDRESS]);
    buffer_data(codec, instr);
    sgpr_group(codec, 52, 48, &instr->src[AMD_SRC_BASE], 4);
    FLAG(codec, 54, instr->memory.slc);
    operand(codec, 63, 56, &instr->src[AMD_SRC_SOFFSET]);
}

static void flat_address(struct codec *codec, struct amd_instr *instr, enum amd_encoding encoding)
{
    uint16_t *address = &instr->src[AMD_SRC_ADDRESS];
    uint16_t *base = &instr->src[AMD_SRC_BASE];

    if (*base == ABSENT)
        *base = *address == ABSENT ? SADDR_NO_ADDRESS : AMD_REG_NULL;

    vgpr(codec, 39, 32, address);
    operand(codec, 54, 48, base);

    if (encoding == AMD_ENC_SCRATCH && *base != AMD_REG_NULL)
        *address = AMD_REG_NULL;
    if (encoding == AMD_ENC_SCRATCH && *base == SADDR_NO_ADDRESS)
        *base = AMD_REG_NULL;
}

static void flat_layout(struct codec *codec, struct amd_instr *instr, enum amd_encoding encoding)
{
    if (encoding == AMD_ENC_FLAT)
        FIELD(codec, 10, 0, instr->memory.offset);
    else
        signed_field(codec, 11, 0, &instr->memory.offset);

    FLAG(codec, 12, instr->memory.dlc);
    FLAG(codec, 16, instr->memory.glc);
    FLAG(codec, 17, instr->memory.slc);
    flat_address(codec, instr, encoding);
    vgpr(codec, 47, 40, &instr->src[AMD_SRC_DATA]);
    vgpr(codec, 63, 56, &instr->dst);
}

/* ---- Both directions ---- */

static void layout(struct codec *codec, struct amd_instr *instr, enum amd_encoding encoding)
{
    switch (encoding) {
    case AMD_ENC_SOP1:
    case AMD_ENC_SOP2:
    case AMD_ENC_SOPC:
        salu_layout(codec, instr, encoding);
        break;
    case AMD_ENC_SOPK:
        sopk_layout(codec, instr);
        break;
    case AMD_ENC_SOPP:
        FIELD(codec, 15, 0, instr->immediate);
        break;
    case AMD_ENC_SMEM:
        smem_layout(codec, instr);
        break;
    case AMD_ENC_VOP1:
    case AMD_ENC_VOP2:
    case AMD_ENC_VOPC:
        short_layout(codec, instr, encoding);
        break;
    case AMD_ENC_VOP3:
        vop3_layout(codec, instr);
        break;
    case AMD_ENC_VOP3P:
        vop3p_layout(codec, instr);
        break;
    case AMD_ENC_DS:
        ds_layout(codec, instr);
        break;
    case AMD_ENC_MUBUF:
    case AMD_ENC_MTBUF:
        buffer_layout(codec, instr, encoding);
        break;
    case AMD_ENC_MIMG:
        image_layout(codec, instr);
        break;
    case AMD_ENC_EXP:
        export_layout(codec, instr);
        break;
    case AMD_ENC_VINTRP:
        interpolation_layout(codec, instr);
        break;
    default:
        flat_layout(codec, instr, encoding);
        break;
    }
}

/* Gives the operands that an instruction lacks a known value. Returns whether it has a literal. */
static bool fill_absent(struct amd_instr *instr, const struct amd_operand_dwords *dwords,
                        uint16_t absent)
{
    bool has_literal = false;

    instr->dst = dwords->dst ? instr->dst : absent;
    instr->carry = dwords->carry ? instr->carry : absent;
    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++) {
        instr->src[i] = dwords->src[i] ? instr->src[i] : absent;
        has_literal |= instr->src[i] == AMD_REG_LITERAL;
    }

    return has_literal;
}

static unsigned dwords_before_literal(enum amd_encoding encoding, enum amd_form form)
{
    return form == AMD_FORM_BASE ? signatures[encoding].dwords : 2;
}

static unsigned fail(const char **reason, const char *text)
{
    *reason = text;
    return 0;
}

/* ---- Encoding ---- */

static unsigned vop3_number(const struct amd_op_info *info)
{
    if (info->encoding == AMD_ENC_VOP1)
        return VOP3_FIRST_VOP1 + info->hardware_op;

    return (info->encoding == AMD_ENC_VOP2 ? VOP3_FIRST_VOP2 : 0) + info->hardware_op;
}

/* Flattening folds the direction and the bit positions into straight code. */
__attribute__((flatten)) unsigned amd_encode(const struct amd_instr *instr, unsigned wave_size,
                                             uint32_t words[AMD_MAX_INSTR_DWORDS],
                                             const char **reason)
{
    if (instr->op == AMD_OP_NONE || instr->op >= AMD_OP_COUNT)
        return fail(reason, "unknown opcode");
    if (instr->form >= AMD_FORM_COUNT || !amd_op_has_form(instr->op, instr->form))
        return fail(reason, "the opcode does not have this form");

    const struct amd_op_info *info = &amd_op_infos[instr->op];
    bool promoted = instr->form == AMD_FORM_VOP3;
    enum amd_encoding encoding = promoted ? AMD_ENC_VOP3 : info->encoding;
    struct codec codec = {.encoding = true, .bits = {signatures[encoding].match}};

    struct amd_operand_dwords dwords = amd_operand_dwords(instr, wave_size);
    refuse(&codec, amd_check_operands(instr, &dwords));
    refuse(&codec, amd_check_modifiers(instr));
    if (instr->form > AMD_FORM_VOP3)
        refuse(&codec, amd_check_selectors(instr));

    struct amd_instr fields = *instr;
    bool has_literal = fill_absent(&fields, &dwords, ABSENT);
    opcode_field(&codec, encoding, promoted ? vop3_number(info) : info->hardware_op);
    layout(&codec, &fields, encoding);
    if (codec.error)
        return fail(reason, codec.error);

    unsigned length = dwords_before_literal(encoding, instr->form);
    words[0] = (uint32_t)codec.bits[0];
    if (length == 2)
        words[1] = codec.bits[0] >> 32;
    if (has_literal)
        words[length++] = instr->literal;
    if (encoding == AMD_ENC_MIMG)
        length += write_address_list(instr, dwords.src[AMD_SRC_ADDRESS], words + length);

    return length;
}

/* ---- Decoding ---- */

/* Some signatures are the beginning of others, so the longest one that matches decides. */
static enum amd_encoding find_encoding(uint32_t word)
{
    enum amd_encoding found = AMD_ENC_COUNT;

    for (unsigned i = 0; i < AMD_ENC_COUNT; i++) {
        bool longer = found == AMD_ENC_COUNT || signatures[i].mask > signatures[found].mask;
        if (longer && (word & signatures[i].mask) == signatures[i].match)
            found = i;
    }

    return found;
}

static enum amd_op find_op(enum amd_encoding encoding, unsigned number)
{
    const struct amd_op_index *index = &amd_op_indices[encoding];

    return number < index->length ? index->ops[number] : AMD_OP_NONE;
}

static enum amd_op find_vop3_op(unsigned number)
{
    if (number < VOP3_FIRST_VOP2)
        return find_op(AMD_ENC_VOPC, number);
    if (number < VOP3_FIRST_OWN)
        return find_op(AMD_ENC_VOP2, number - VOP3_FIRST_VOP2);
    if (number >= VOP3_FIRST_VOP1 && number < VOP3_AFTER_VOP1)
        return find_op(AMD_ENC_VOP1, number - VOP3_FIRST_VOP1);

    return find_op(AMD_ENC_VOP3, number);
}

static enum amd_form find_form(struct codec *codec, enum amd_encoding encoding, enum amd_op op)
{
    if (encoding != amd_op_infos[op].encoding)
        return AMD_FORM_VOP3;
    if (encoding < AMD_ENC_VOP1 || encoding > AMD_ENC_VOPC)
        return AMD_FORM_BASE;

    switch (field(codec, 8, 0, 0)) {
    case SRC0_SDWA:
        return AMD_FORM_SDWA;
    case SRC0_DPP16:
        return AMD_FORM_DPP16;
    case SRC0_DPP8:
    case SRC0_DPP8_FETCH_INACTIVE:
        return AMD_FORM_DPP8;
    default:
        return AMD_FORM_BASE;
    }
}

/* The tables list the forms that LLVM can assemble. The hardware has DPP on a few more opcodes, and
 * RADV uses it there. */
static bool hardware_has_form(enum amd_op op, enum amd_form form)
{
    if (amd_op_has_form(op, form))
        return true;
    if (form != AMD_FORM_DPP16 && form != AMD_FORM_DPP8)
        return false;

    return amd_op_has_form(op, AMD_FORM_SDWA) || op == AMD_V_PK_FMAC_F16 ||
           op == AMD_V_FMAC_LEGACY_F32;
}

/* Finds the opcode and the form. */
static const char *identify(struct codec *codec, enum amd_encoding encoding,
                            struct amd_instr *instr)
{
    if (encoding == AMD_ENC_COUNT)
        return "unknown encoding";

    codec->known[0] = signatures[encoding].mask;
    unsigned number = opcode_field(codec, encoding, 0);
    instr->op = encoding == AMD_ENC_VOP3 ? find_vop3_op(number) : find_op(encoding, number);
    if (instr->op == AMD_OP_NONE)
        return "unknown opcode";

    instr->form = find_form(codec, encoding, instr->op);
    return hardware_has_form(instr->op, instr->form) ? NULL : "the opcode does not have this form";
}

unsigned amd_decode(const uint32_t *words, size_t word_count, unsigned wave_size,
                    struct amd_instr *instr, const char **reason)
{
    static const char truncated[] = "the code ends inside an instruction";

    memset(instr, 0, sizeof(*instr));
    if (word_count == 0)
        return fail(reason, truncated);

    enum amd_encoding encoding = find_encoding(words[0]);
    struct codec codec = {.bits = {words[0] | (word_count > 1 ? (uint64_t)words[1] << 32 : 0)}};
    const char *unknown = identify(&codec, encoding, instr);
    if (unknown)
        return fail(reason, unknown);

    unsigned length = dwords_before_literal(encoding, instr->form);
    if (length > word_count)
        return fail(reason, truncated);

    layout(&codec, instr, encoding);
    if (codec.bits[0] & ~codec.known[0] & low_bits(32 * length))
        return fail(reason, "reserved or unsupported bits are set");

    struct amd_operand_dwords dwords = amd_operand_dwords(instr, wave_size);
    bool has_literal = fill_absent(instr, &dwords, AMD_REG_NULL);
    refuse(&codec, amd_check_operands(instr, &dwords));
    refuse(&codec, amd_check_selectors(instr));
    if (codec.error)
        return fail(reason, codec.error);

    if (has_literal && length == word_count)
        return fail(reason, truncated);
    if (has_literal)
        instr->literal = words[length++];
    if (encoding == AMD_ENC_MIMG)
        return read_address_list(words, word_count, dwords.src[AMD_SRC_ADDRESS], instr, reason);

    return length;
}
