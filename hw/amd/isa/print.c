/* Instructions as text, in the syntax of LLVM's assembler. */
#include "hw/amd/isa/internal.h"

/* The format of MTBUF that LLVM leaves out. */
#define DEFAULT_BUFFER_FORMAT 1

struct printer {
    struct instr_text text;
    const struct amd_instr *instr;
    const struct amd_op_info *info;
    struct amd_operand_dwords dwords;
};

static void append_if(struct printer *printer, bool condition, const char *words)
{
    if (condition)
        instr_append(&printer->text, "%s", words);
}

/* ---- Operands ---- */

static void append_registers(struct instr_text *text, const char *file, unsigned first,
                             unsigned count)
{
    if (count == 1)
        instr_append(text, "%s%u", file, first);
    else
        instr_append(text, "%s[%u:%u]", file, first, first + count - 1);
}

static const char *special_name(unsigned reg, unsigned dwords)
{
    static const char *const names[AMD_REG_VGPR0] = {
        [AMD_REG_VCC_LO] = "vcc_lo",
        [AMD_REG_VCC_HI] = "vcc_hi",
        [AMD_REG_M0] = "m0",
        [AMD_REG_NULL] = "null",
        [AMD_REG_EXEC_LO] = "exec_lo",
        [AMD_REG_EXEC_HI] = "exec_hi",
        [AMD_REG_SHARED_BASE] = "src_shared_base",
        [AMD_REG_SHARED_LIMIT] = "src_shared_limit",
        [AMD_REG_PRIVATE_BASE] = "src_private_base",
        [AMD_REG_PRIVATE_LIMIT] = "src_private_limit",
        [AMD_REG_POPS_EXITING_WAVE_ID] = "src_pops_exiting_wave_id",
        [AMD_REG_FLOAT_HALF] = "0.5",
        [AMD_REG_FLOAT_MINUS_HALF] = "-0.5",
        [AMD_REG_FLOAT_1] = "1.0",
        [AMD_REG_FLOAT_MINUS_1] = "-1.0",
        [AMD_REG_FLOAT_2] = "2.0",
        [AMD_REG_FLOAT_MINUS_2] = "-2.0",
        [AMD_REG_FLOAT_4] = "4.0",
        [AMD_REG_FLOAT_MINUS_4] = "-4.0",
        [AMD_REG_FLOAT_INV_2PI] = "0.15915494",
        [AMD_REG_VCCZ] = "src_vccz",
        [AMD_REG_EXECZ] = "src_execz",
        [AMD_REG_SCC] = "src_scc",
    };

    if (dwords == 2 && reg == AMD_REG_VCC_LO)
        return "vcc";
    if (dwords == 2 && reg == AMD_REG_EXEC_LO)
        return "exec";
    if (dwords == 2 && reg == AMD_REG_FLOAT_INV_2PI)
        return "0.15915494309189532";

    return names[reg] ? names[reg] : "reserved";
}

static void append_operand(struct printer *printer, unsigned reg, unsigned dwords)
{
    struct instr_text *text = &printer->text;

    if (amd_reg_is_vgpr(reg))
        append_registers(text, "v", reg - AMD_REG_VGPR0, dwords);
    else if (reg < AMD_SGPR_COUNT)
        append_registers(text, "s", reg, dwords);
    else if (reg >= AMD_REG_TTMP0 && reg < AMD_REG_M0)
        append_registers(text, "ttmp", reg - AMD_REG_TTMP0, dwords);
    else if (reg >= AMD_REG_INT_0 && reg <= AMD_REG_INT_MINUS_16)
        instr_append(text, "%d", (int32_t)amd_inline_constant_bits(reg, AMD_TYPE_I32));
    else if (reg == AMD_REG_LITERAL)
        instr_append(text, "0x%x", printer->instr->literal);
    else
        instr_append(text, "%s", special_name(reg, dwords));
}

/* The next operand, if the instruction has it. */
static void print_operand(struct printer *printer, unsigned reg, unsigned dwords)
{
    if (dwords) {
        instr_begin_operand(&printer->text);
        append_operand(printer, reg, dwords);
    }
}

static void print_source(struct printer *printer, unsigned source)
{
    print_operand(printer, printer->instr->src[source], printer->dwords.src[source]);
}

static void print_source_or_off(struct printer *printer, unsigned source)
{
    if (printer->dwords.src[source]) {
        print_source(printer, source);
    } else {
        instr_begin_operand(&printer->text);
        instr_append(&printer->text, "off");
    }
}

/* ---- Arithmetic ---- */

static void print_modified_source(struct printer *printer, unsigned source)
{
    const struct amd_instr *instr = printer->instr;
    unsigned reg = instr->src[source];
    bool mix = printer->info->flags & AMD_OP_MIX;
    bool inline_modifiers = mix || printer->info->encoding != AMD_ENC_VOP3P;

    bool neg = inline_modifiers && (instr->neg >> source) & 1;
    bool abs = ((mix ? instr->neg_hi : instr->abs) >> source) & 1;
    bool sext = (instr->sdwa.sext >> source) & 1;

    /* A minus sign would become part of a constant. */
    bool neg_call = neg && !abs && (amd_reg_is_inline_constant(reg) || reg == AMD_REG_LITERAL);

    instr_begin_operand(&printer->text);
    append_if(printer, neg, neg_call ? "neg(" : "-");
    append_if(printer, sext, "sext(");
    append_if(printer, abs, "|");
    append_operand(printer, reg, printer->dwords.src[source]);
    append_if(printer, abs, "|");
    append_if(printer, sext, ")");
    append_if(printer, neg_call, ")");
}

static void print_bit_list(struct printer *printer, const char *name, unsigned bits, unsigned count)
{
    instr_append(&printer->text, " %s:[", name);
    for (unsigned i = 0; i < count; i++)
        instr_append(&printer->text, "%u%s", (bits >> i) & 1, i + 1 < count ? "," : "]");
}

static void print_vop3p_modifiers(struct printer *printer)
{
    const struct amd_instr *instr = printer->instr;
    unsigned count = printer->info->source_count;
    bool mix = printer->info->flags & AMD_OP_MIX;

    if (instr->op_sel)
        print_bit_list(printer, "op_sel", instr->op_sel, count);
    if ((instr->op_sel_hi & low_bits(count)) != (mix ? 0 : low_bits(count)))
        print_bit_list(printer, "op_sel_hi", instr->op_sel_hi, count);
    if (instr->neg && !mix)
        print_bit_list(printer, "neg_lo", instr->neg, count);
    if (instr->neg_hi && !mix)
        print_bit_list(printer, "neg_hi", instr->neg_hi, count);
}

static void print_vop3_op_sel(struct printer *printer)
{
    unsigned op_sel = printer->instr->op_sel;
    unsigned count = printer->info->source_count;
    unsigned dst_bit = op_sel & AMD_OP_SEL_DST ? 1U << count : 0;

    if (printer->info->flags & AMD_OP_CROSS_LANE)
        print_bit_list(printer, "op_sel", op_sel, 2);
    else
        print_bit_list(printer, "op_sel", (op_sel & low_bits(count)) | dst_bit, count + 1);
}

static void print_sdwa(struct printer *printer)
{
    static const char *const parts[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                        "WORD_0", "WORD_1", "DWORD"};
    static const char *const unused[] = {"PAD", "SEXT", "PRESERVE"};
    const struct amd_sdwa *sdwa = &printer->instr->sdwa;

    if (printer->info->encoding != AMD_ENC_VOPC) {
        instr_append(&printer->text, " dst_sel:%s dst_unused:UNUSED_%s", parts[sdwa->dst_sel],
                     unused[sdwa->dst_unused]);
    }

    for (unsigned i = 0; i < MIN(printer->info->source_count, 2); i++)
        instr_append(&printer->text, " src%u_sel:%s", i, parts[sdwa->src_sel[i]]);
}

static void print_lanes(struct printer *printer, const char *name, unsigned lane_bits)
{
    unsigned count = 1U << lane_bits;

    instr_append(&printer->text, " %s:[", name);
    for (unsigned i = 0; i < count; i++) {
        unsigned lane = (printer->instr->dpp.control >> (i * lane_bits)) % count;
        instr_append(&printer->text, "%u%s", lane, i + 1 < count ? "," : "]");
    }
}

static void print_dpp16(struct printer *printer)
{
    static const char *const names[] = {
        [AMD_DPP_ROW_SHL / 16] = "row_shl",     [AMD_DPP_ROW_SHR / 16] = "row_shr",
        [AMD_DPP_ROW_ROR / 16] = "row_ror",     [AMD_DPP_ROW_SHARE / 16] = "row_share",
        [AMD_DPP_ROW_XMASK / 16] = "row_xmask",
    };
    const struct amd_dpp *dpp = &printer->instr->dpp;

    if (dpp->control < AMD_DPP_ROW_SHL)
        print_lanes(printer, "quad_perm", 2);
    else if (dpp->control == AMD_DPP_ROW_MIRROR)
        instr_append(&printer->text, " row_mirror");
    else if (dpp->control == AMD_DPP_ROW_HALF_MIRROR)
        instr_append(&printer->text, " row_half_mirror");
    else
        instr_append(&printer->text, " %s:%u", names[dpp->control / 16], dpp->control % 16);

    instr_append(&printer->text, " row_mask:0x%x bank_mask:0x%x", dpp->row_mask, dpp->bank_mask);
    append_if(printer, dpp->bound_ctrl, " bound_ctrl:1");
}

static void print_alu(struct printer *printer)
{
    static const char *const omods[] = {"", " mul:2", " mul:4", " div:2"};
    const struct amd_instr *instr = printer->instr;

    print_operand(printer, instr->dst, printer->dwords.dst);
    print_operand(printer, instr->carry, printer->dwords.carry);
    for (unsigned i = 0; i < printer->info->source_count; i++)
        print_modified_source(printer, i);

    if (printer->info->encoding == AMD_ENC_VOP3P)
        print_vop3p_modifiers(printer);
    else if (instr->op_sel)
        print_vop3_op_sel(printer);

    append_if(printer, instr->clamp, " clamp");
    append_if(printer, instr->omod, omods[instr->omod]);

    if (instr->form == AMD_FORM_SDWA)
        print_sdwa(printer);
    if (instr->form == AMD_FORM_DPP16)
        print_dpp16(printer);
    if (instr->form == AMD_FORM_DPP8)
        print_lanes(printer, "dpp8", 3);

    append_if(printer, instr->form >= AMD_FORM_DPP16 && instr->dpp.fetch_inactive, " fi:1");
}

/* SOPK and SOPP. */
static void print_with_immediate(struct printer *printer)
{
    const struct amd_instr *instr = printer->instr;
    bool source_last = instr->op == AMD_S_SETREG_B32 || instr->op == AMD_S_SETREG_IMM32_B32;

    print_operand(printer, instr->dst, printer->dwords.dst);
    if (!source_last)
        print_source(printer, 0);

    if (printer->info->flags & AMD_OP_IMMEDIATE || instr->immediate) {
        instr_begin_operand(&printer->text);
        amd_append_immediate(&printer->text, instr);
    }

    if (source_last)
        print_source(printer, 0);
}

/* ---- Memory ---- */

static void print_offset(struct printer *printer, const char *name, int32_t offset)
{
    if (offset)
        instr_append(&printer->text, " %s:%d", name, offset);
}

static void print_cache_policy(struct printer *printer)
{
    const struct amd_memory *memory = &printer->instr->memory;

    append_if(printer, memory->glc, " glc");
    append_if(printer, memory->slc, " slc");
    append_if(printer, memory->dlc, " dlc");
}

static void print_smem(struct printer *printer)
{
    const struct amd_instr *instr = printer->instr;
    int32_t offset = instr->memory.offset;
    bool has_soffset = instr->src[AMD_SRC_SOFFSET] != AMD_REG_NULL;

    print_operand(printer, instr->dst, printer->dwords.dst);
    if (!printer->dwords.src[AMD_SRC_BASE])
        return;

    print_source(printer, AMD_SRC_BASE);
    if (has_soffset || offset == 0)
        print_source(printer, AMD_SRC_SOFFSET);

    if (offset) {
        instr_append(&printer->text, "%s%s0x%x", has_soffset ? " offset:" : ", ",
                     offset < 0 ? "-" : "", offset < 0 ? -offset : offset);
    }

    print_cache_policy(printer);
}

static void print_ds(struct printer *printer)
{
    const struct amd_instr *instr = printer->instr;

    print_operand(printer, instr->dst, printer->dwords.dst);
    for (unsigned i = 0; i < printer->info->source_count; i++)
        print_source(printer, i);

    if (instr->op == AMD_DS_SWIZZLE_B32 && instr->memory.offset) {
        instr_append(&printer->text, " offset:");
        amd_append_swizzle(&printer->text, instr->memory.offset);
    } else if (printer->info->flags & AMD_OP_PAIR) {
        print_offset(printer, "offset0", instr->memory.offset);
        print_offset(printer, "offset1", instr->memory.offset1);
    } else {
        print_offset(printer, "offset", instr->memory.offset);
    }

    append_if(printer, instr->memory.gds, " gds");
}

static void print_data_or_dst(struct printer *printer)
{
    if (printer->dwords.src[AMD_SRC_DATA])
        print_source(printer, AMD_SRC_DATA);
    else
        print_operand(printer, printer->instr->dst, printer->dwords.dst);
}

static void print_buffer(struct printer *printer)
{
    const struct amd_instr *instr = printer->instr;

    if (printer->info->source_count == 0)
        return;

    print_data_or_dst(printer);
    print_source_or_off(printer, AMD_SRC_ADDRESS);
    print_source(printer, AMD_SRC_BASE);
    print_source(printer, AMD_SRC_SOFFSET);

    if (printer->info->encoding == AMD_ENC_MTBUF && instr->memory.format != DEFAULT_BUFFER_FORMAT) {
        instr_append(&printer->text, " format:");
        amd_append_buffer_format(&printer->text, instr->memory.format);
    }

    append_if(printer, instr->memory.idxen, " idxen");
    append_if(printer, instr->memory.offen, " offen");
    print_offset(printer, "offset", instr->memory.offset);
    print_cache_policy(printer);
}

static void print_flat(struct printer *printer)
{
    print_operand(printer, printer->instr->dst, printer->dwords.dst);
    print_source_or_off(printer, AMD_SRC_ADDRESS);
    print_source(printer, AMD_SRC_DATA);
    if (printer->info->encoding != AMD_ENC_FLAT)
        print_source_or_off(printer, AMD_SRC_BASE);

    print_offset(printer, "offset", printer->instr->memory.offset);
    print_cache_policy(printer);
}

/* ---- Graphics ---- */

static void print_image_address(struct printer *printer)
{
    const struct amd_instr *instr = printer->instr;
    unsigned count = printer->dwords.src[AMD_SRC_ADDRESS];

    if (!amd_has_scattered_address(instr, count)) {
        print_source(printer, AMD_SRC_ADDRESS);
        return;
    }

    instr_begin_operand(&printer->text);
    for (unsigned i = 0; i < count; i++)
        instr_append(&printer->text, "%sv%u", i ? ", " : "[", instr->addresses[i] - AMD_REG_VGPR0);
    instr_append(&printer->text, "]");
}

static void print_image(struct printer *printer)
{
    static const char *const dims[AMD_DIM_COUNT] = {
        "1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY",
    };
    const struct amd_image *image = &printer->instr->image;

    print_data_or_dst(printer);
    print_image_address(printer);
    print_source(printer, AMD_SRC_BASE);
    print_source(printer, AMD_SRC_SAMPLER);

    if (image->dmask)
        instr_append(&printer->text, " dmask:0x%x", image->dmask);
    instr_append(&printer->text, " dim:SQ_RSRC_IMG_%s", dims[image->dim]);
    append_if(printer, image->unorm, " unorm");
    print_cache_policy(printer);
    append_if(printer, image->a16, " a16");
    append_if(printer, image->tfe, " tfe");
    append_if(printer, image->d16, " d16");
}

static void print_export(struct printer *printer)
{
    const struct amd_export *export = &printer->instr->export;

    amd_append_export_target(&printer->text, export->target);
    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++) {
        unsigned source = export->compressed ? i / 2 : i;

        instr_append(&printer->text, i ? ", " : " ");
        if ((export->enabled >> i) & 1)
            append_operand(printer, printer->instr->src[source], 1);
        else
            instr_append(&printer->text, "off");
    }

    append_if(printer, export->done, " done");
    append_if(printer, export->compressed, " compr");
    append_if(printer, export->valid_mask, " vm");
}

static void print_interpolation(struct printer *printer)
{
    static const char *const parameters[] = {"p10", "p20", "p0"};
    const struct amd_instr *instr = printer->instr;
    const struct amd_interpolation *from = &instr->interpolation;

    print_operand(printer, instr->dst, printer->dwords.dst);
    if (instr->op == AMD_V_INTERP_MOV_F32)
        instr_append(&printer->text, ", %s", parameters[from->parameter]);
    print_source(printer, 0);
    print_source(printer, 1);

    instr_append(&printer->text, ", attr%u.%c", from->attribute, "xyzw"[from->channel]);
    print_source(printer, 2);
    append_if(printer, from->high, " high");
}

/* ---- The whole ---- */

static const char *form_suffix(const struct amd_instr *instr)
{
    static const char *const suffixes[AMD_FORM_COUNT] = {"_e32", "_e64", "_sdwa", "_dpp", "_dpp"};
    bool unambiguous = instr->form == AMD_FORM_BASE && !amd_op_has_form(instr->op, AMD_FORM_VOP3);

    if (amd_op_infos[instr->op].encoding == AMD_ENC_VINTRP)
        return suffixes[AMD_FORM_BASE];
    return unambiguous ? "" : suffixes[instr->form];
}

size_t amd_print(const struct amd_instr *instr, unsigned wave_size, char text[AMD_MAX_INSTR_TEXT_B])
{
    struct printer printer = {
        .text = {.characters = text, .capacity_B = AMD_MAX_INSTR_TEXT_B},
        .instr = instr,
        .info = &amd_op_infos[instr->op],
        .dwords = amd_operand_dwords(instr, wave_size),
    };
    enum amd_encoding encoding = printer.info->encoding;

    instr_append(&printer.text, "%s%s", printer.info->name, form_suffix(instr));

    if (encoding == AMD_ENC_SOPK || encoding == AMD_ENC_SOPP)
        print_with_immediate(&printer);
    else if (printer.info->flags & AMD_OP_INTERPOLATES)
        print_interpolation(&printer);
    else if (amd_is_salu(encoding) || amd_is_valu(encoding))
        print_alu(&printer);
    else if (encoding == AMD_ENC_SMEM)
        print_smem(&printer);
    else if (encoding == AMD_ENC_DS)
        print_ds(&printer);
    else if (encoding == AMD_ENC_MUBUF || encoding == AMD_ENC_MTBUF)
        print_buffer(&printer);
    else if (encoding == AMD_ENC_MIMG)
        print_image(&printer);
    else if (encoding == AMD_ENC_EXP)
        print_export(&printer);
    else
        print_flat(&printer);

    return printer.text.length;
}
