/* The sizes of operands, and the rules about operands and modifiers that field widths do not
 * express. */
#include "hw/amd/isa/internal.h"

/* The distinct scalar values that one vector instruction can read. */
#define CONSTANT_BUS_WIDTH 2

unsigned amd_image_coordinates(enum amd_image_dim dim)
{
    static const uint8_t counts[AMD_DIM_COUNT] = {1, 2, 3, 3, 2, 3, 3, 4};
    return counts[dim % AMD_DIM_COUNT];
}

unsigned amd_image_gradients(enum amd_image_dim dim)
{
    static const uint8_t counts[AMD_DIM_COUNT] = {1, 2, 3, 2, 1, 2, 2, 2};
    return counts[dim % AMD_DIM_COUNT];
}

static unsigned image_address_dwords(const struct amd_instr *instr)
{
    unsigned flags = amd_op_infos[instr->op].image;
    unsigned extras = count_bits(flags & (AMD_IMAGE_OFFSET | AMD_IMAGE_BIAS | AMD_IMAGE_COMPARE));
    unsigned gradients = flags & AMD_IMAGE_GRADIENTS ? amd_image_gradients(instr->image.dim) : 0;
    unsigned coordinates = flags & AMD_IMAGE_SIZE ? 0 : amd_image_coordinates(instr->image.dim);

    coordinates += (flags & (AMD_IMAGE_LOD | AMD_IMAGE_CLAMP)) != 0;
    if (flags & AMD_IMAGE_G16)
        gradients = divide_round_up(gradients, 2);
    if (instr->image.a16)
        coordinates = divide_round_up(coordinates, 2);
    return extras + 2 * gradients + coordinates;
}

static unsigned image_data_dwords(const struct amd_instr *instr)
{
    bool gathers = amd_op_infos[instr->op].image & AMD_IMAGE_GATHER;
    unsigned channels = gathers ? 4 : MAX(count_bits(instr->image.dmask), 1);

    return (instr->image.d16 ? divide_round_up(channels, 2) : channels) + instr->image.tfe;
}

bool amd_has_scattered_address(const struct amd_instr *instr, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        if (instr->addresses[i] != instr->src[AMD_SRC_ADDRESS] + i)
            return true;
    }
    return false;
}

static bool is_exported(const struct amd_export *export, unsigned source)
{
    if (export->compressed)
        return source < 2 && (export->enabled >> 2 * source) % 4 != 0;
    return (export->enabled >> source) & 1;
}

unsigned amd_dst_dwords(const struct amd_instr *instr, unsigned wave_size)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];

    if (info->atomic && info->encoding != AMD_ENC_DS && !instr->memory.glc)
        return 0;
    if (info->encoding == AMD_ENC_MIMG && info->dst_type != AMD_TYPE_NONE)
        return image_data_dwords(instr);

    return amd_type_dwords(info->dst_type, wave_size);
}

static unsigned address_dwords(const struct amd_instr *instr, enum amd_encoding encoding)
{
    if (encoding == AMD_ENC_GLOBAL)
        return instr->src[AMD_SRC_BASE] == AMD_REG_NULL ? 2 : 1;
    if (encoding == AMD_ENC_SCRATCH)
        return instr->src[AMD_SRC_ADDRESS] != AMD_REG_NULL;
    if (encoding == AMD_ENC_FLAT)
        return 2;
    if (encoding == AMD_ENC_MIMG)
        return image_address_dwords(instr);

    return instr->memory.idxen + instr->memory.offen;
}

unsigned amd_source_dwords(const struct amd_instr *instr, unsigned source, unsigned wave_size)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    unsigned dwords = amd_type_dwords(info->src_types[source], wave_size);

    if (!amd_is_vmem(info->encoding) || dwords == 0)
        return info->encoding == AMD_ENC_EXP ? is_exported(&instr->export, source) : dwords;
    if (source == AMD_SRC_ADDRESS)
        return address_dwords(instr, info->encoding);
    if (info->encoding == AMD_ENC_MIMG)
        return source == AMD_SRC_DATA ? image_data_dwords(instr) : dwords;

    bool optional = source == AMD_SRC_BASE && info->encoding >= AMD_ENC_FLAT;
    return optional && instr->src[source] == AMD_REG_NULL ? 0 : dwords;
}

struct amd_operand_dwords amd_operand_dwords(const struct amd_instr *instr, unsigned wave_size)
{
    struct amd_operand_dwords dwords = {.dst = amd_dst_dwords(instr, wave_size)};

    if (amd_op_has(instr->op, AMD_OP_CARRY_OUT))
        dwords.carry = amd_type_dwords(AMD_TYPE_MASK, wave_size);
    for (unsigned i = 0; i < amd_op_infos[instr->op].source_count; i++)
        dwords.src[i] = amd_source_dwords(instr, i, wave_size);

    return dwords;
}

unsigned amd_modifiable_sources(enum amd_op op)
{
    const struct amd_op_info *info = &amd_op_infos[op];
    unsigned mask = 0;

    if (!(info->flags & AMD_OP_NEG_ABS))
        return 0;

    for (unsigned i = 0; i < info->source_count; i++) {
        bool selected = op == AMD_V_CNDMASK_B32 && info->src_types[i] != AMD_TYPE_MASK;
        if (selected || amd_type_is_float(info->src_types[i]))
            mask |= 1U << i;
    }

    return mask;
}

/* ---- Operands ---- */

static const char *check_scalar_range(unsigned reg, unsigned dwords)
{
    if (dwords == 1 || (reg == AMD_REG_NULL && dwords == 2))
        return NULL;
    if (reg % MIN(dwords, 4))
        return "scalar registers are not aligned";

    /* VCC follows the last SGPRs, and RADV uses the four as one operand. */
    unsigned end = reg < AMD_REG_TTMP0     ? AMD_REG_TTMP0
                   : reg < AMD_REG_EXEC_LO ? AMD_REG_M0
                                           : AMD_REG_INT_0;
    return reg + dwords > end ? "an operand runs past the end of its registers" : NULL;
}

static const char *check_range(unsigned reg, unsigned dwords)
{
    if (amd_reg_is_vgpr(reg)) {
        bool inside = reg + dwords <= AMD_REG_VGPR0 + AMD_VGPR_COUNT;
        return inside ? NULL : "an operand runs past the end of its registers";
    }

    if (amd_reg_is_scalar(reg))
        return check_scalar_range(reg, dwords);

    bool named = reg <= AMD_REG_INT_MINUS_16 || reg == AMD_REG_LITERAL ||
                 (reg >= AMD_REG_SHARED_BASE && reg <= AMD_REG_FLOAT_INV_2PI) ||
                 (reg >= AMD_REG_VCCZ && reg <= AMD_REG_SCC);
    return named ? NULL : "a reserved operand number";
}

static bool uses_constant_bus(unsigned reg)
{
    return !amd_reg_is_vgpr(reg) && !amd_reg_is_inline_constant(reg) && reg != AMD_REG_NULL;
}

static const char *check_constant_bus(const struct amd_instr *instr,
                                      const struct amd_operand_dwords *dwords)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    unsigned used = (info->flags & (AMD_OP_READS_VCC | AMD_OP_READS_M0)) != 0;

    for (unsigned i = 0; i < info->source_count; i++) {
        bool counts = dwords->src[i] && uses_constant_bus(instr->src[i]);

        for (unsigned earlier = 0; counts && earlier < i; earlier++)
            counts = instr->src[earlier] != instr->src[i] || dwords->src[earlier] != dwords->src[i];

        used += counts;
    }

    unsigned width = info->flags & AMD_OP_ONE_SCALAR ? 1 : CONSTANT_BUS_WIDTH;
    return used > width ? "more scalar sources than the constant bus carries" : NULL;
}

/* A bit for each source that is restricted more than its field is. */
struct source_limits {
    uint8_t only_vgpr;
    uint8_t no_vgpr;
    uint8_t no_literal;
};

static struct source_limits source_limits(const struct amd_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];

    switch (instr->op) {
    case AMD_V_READFIRSTLANE_B32:
    case AMD_V_SWAP_B32:
    case AMD_V_MOVRELS_B32:
    case AMD_V_MOVRELSD_B32:
    case AMD_V_READLANE_B32:
        return (struct source_limits){.only_vgpr = 1 << 0, .no_vgpr = 1 << 1, .no_literal = 1 << 1};
    case AMD_V_WRITELANE_B32:
        return (struct source_limits){.no_vgpr = 1 << 0 | 1 << 1, .no_literal = 1 << 1};
    case AMD_V_PERMLANE16_B32:
    case AMD_V_PERMLANEX16_B32:
        return (struct source_limits){.only_vgpr = 1 << 0, .no_vgpr = 1 << 1 | 1 << 2};
    default:
        break;
    }

    uint8_t lane_mask = info->src_types[2] == AMD_TYPE_MASK ? 1 << 2 : 0;
    bool takes_literal = instr->form <= AMD_FORM_VOP3 && !amd_is_vmem(info->encoding);
    return (struct source_limits){
        .no_vgpr = lane_mask,
        .no_literal = takes_literal ? lane_mask : UINT8_MAX,
    };
}

static const char *check_sources(const struct amd_instr *instr,
                                 const struct amd_operand_dwords *dwords)
{
    struct source_limits limits = source_limits(instr);

    for (unsigned i = 0; i < amd_op_infos[instr->op].source_count; i++) {
        unsigned reg = instr->src[i];
        if (!dwords->src[i])
            continue;

        bool is_scattered =
            i == AMD_SRC_ADDRESS && amd_op_infos[instr->op].encoding == AMD_ENC_MIMG;
        const char *error = check_range(reg, is_scattered ? 1 : dwords->src[i]);
        if (error)
            return error;
        if (amd_reg_is_vgpr(reg) ? (limits.no_vgpr >> i) & 1 : (limits.only_vgpr >> i) & 1)
            return "a source is in the wrong register file";
        if (reg == AMD_REG_LITERAL && (limits.no_literal >> i) & 1)
            return "this source cannot be a literal";
    }

    return NULL;
}

static const char *check_dst(unsigned reg, unsigned dwords)
{
    if (dwords == 0)
        return NULL;
    if (!amd_reg_is_vgpr(reg) && !amd_reg_is_scalar(reg))
        return "a destination is not a register";

    return check_range(reg, dwords);
}

const char *amd_check_operands(const struct amd_instr *instr,
                               const struct amd_operand_dwords *dwords)
{
    enum amd_encoding encoding = amd_op_infos[instr->op].encoding;
    const char *error = check_dst(instr->dst, dwords->dst);

    if (!error)
        error = check_dst(instr->carry, dwords->carry);
    if (!error)
        error = check_sources(instr, dwords);
    if (error)
        return error;

    if (amd_is_valu(encoding))
        return check_constant_bus(instr, dwords);
    if (encoding == AMD_ENC_SCRATCH && dwords->src[AMD_SRC_ADDRESS] && dwords->src[AMD_SRC_BASE])
        return "a scratch access has a vector address or a scalar one, not both";
    if (encoding == AMD_ENC_SMEM && dwords->src[AMD_SRC_BASE] == 4 && instr->memory.offset < 0)
        return "a scalar buffer load's offset is negative";

    return NULL;
}

/* ---- Modifiers ---- */

static bool is_dpp_control(unsigned control)
{
    unsigned amount = control % 16;

    switch (control - amount) {
    case AMD_DPP_ROW_SHL:
    case AMD_DPP_ROW_SHR:
    case AMD_DPP_ROW_ROR:
        return amount != 0;
    case AMD_DPP_ROW_SHARE:
    case AMD_DPP_ROW_XMASK:
        return true;
    default:
        return control < AMD_DPP_ROW_SHL || control == AMD_DPP_ROW_MIRROR ||
               control == AMD_DPP_ROW_HALF_MIRROR;
    }
}

const char *amd_check_selectors(const struct amd_instr *instr)
{
    const struct amd_sdwa *sdwa = &instr->sdwa;

    if (instr->form == AMD_FORM_DPP16 && !is_dpp_control(instr->dpp.control))
        return "a reserved DPP control";
    if (instr->form != AMD_FORM_SDWA)
        return NULL;

    bool valid = sdwa->dst_sel <= AMD_SDWA_DWORD && sdwa->dst_unused <= AMD_SDWA_UNUSED_PRESERVE &&
                 sdwa->src_sel[0] <= AMD_SDWA_DWORD && sdwa->src_sel[1] <= AMD_SDWA_DWORD;
    return valid ? NULL : "a reserved SDWA selector";
}

static const char *check_source_modifiers(const struct amd_instr *instr, bool is_long)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];
    bool packed = info->encoding == AMD_ENC_VOP3P;
    bool has_fields = is_long || instr->form == AMD_FORM_SDWA || instr->form == AMD_FORM_DPP16;
    unsigned modifiable = has_fields ? amd_modifiable_sources(instr->op) : 0;

    if ((instr->neg | instr->abs | instr->neg_hi) & ~modifiable)
        return "this source takes no neg or abs";
    if (instr->abs && (packed || info->flags & AMD_OP_CARRY_OUT))
        return "this encoding has no abs";
    if (!packed && (instr->neg_hi || instr->op_sel_hi))
        return "only VOP3P has neg_hi and op_sel_hi";

    unsigned extendable = low_bits(MIN(info->source_count, 2)) & ~modifiable;
    if (instr->sdwa.sext & ~(instr->form == AMD_FORM_SDWA ? extendable : 0))
        return "this source takes no sext";

    unsigned selectable = low_bits(info->source_count) | (packed ? 0 : AMD_OP_SEL_DST);
    if (info->flags & AMD_OP_CROSS_LANE)
        selectable = AMD_PERMLANE_FETCH_INACTIVE | AMD_PERMLANE_BOUND_CTRL;
    if (instr->op_sel & ~(info->flags & AMD_OP_OP_SEL ? selectable : 0))
        return "this operand takes no op_sel";

    return NULL;
}

const char *amd_check_modifiers(const struct amd_instr *instr)
{
    const struct amd_op_info *info = &amd_op_infos[instr->op];

    if (!(instr->neg | instr->abs | instr->neg_hi | instr->op_sel | instr->op_sel_hi | instr->omod |
          instr->clamp | instr->sdwa.sext))
        return NULL;

    bool is_long = instr->form == AMD_FORM_VOP3 || info->encoding == AMD_ENC_VOP3 ||
                   info->encoding == AMD_ENC_VOP3P;
    bool sdwa_result = instr->form == AMD_FORM_SDWA && info->encoding != AMD_ENC_VOPC;

    if (instr->clamp && !((is_long || sdwa_result) && info->flags & AMD_OP_CLAMP))
        return "this result takes no clamp";

    bool has_omod = is_long || (sdwa_result && amd_type_is_float(info->dst_type));
    if (instr->omod && !(has_omod && info->flags & AMD_OP_OMOD))
        return "this result takes no omod";

    return check_source_modifiers(instr, is_long);
}
