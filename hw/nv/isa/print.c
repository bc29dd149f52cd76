/* Instructions as text, in nvdisasm's syntax. */
#include "hw/instr_text.h"
#include "hw/nv/isa/layout.h"
#include "util/half.h"

#include <math.h>

/* nvdisasm writes floats of this size and above with an exponent. */
#define FIRST_WITH_EXPONENT 1e9

struct printer {
    struct instr_text text;
    struct nv_instr instr;
    unsigned sm;
    uint32_t address_B;
};

static void append_signed(struct instr_text *text, const char *before, int64_t value)
{
    instr_append(text, "%s%s0x%llx", before, value < 0 ? "-" : "",
                 (unsigned long long)(value < 0 ? -value : value));
}

/* ---- Immediates ---- */

static void append_float(struct instr_text *text, double value, bool negative, bool quiet)
{
    if (isnan(value))
        instr_append(text, "%c%cNAN", negative ? '-' : '+', quiet ? 'Q' : 'S');
    else if (isinf(value))
        instr_append(text, "%cINF", negative ? '-' : '+');
    else if (value == 0)
        instr_append(text, "%s", negative ? "-0.0" : "0");
    else
        instr_append(text, fabs(value) >= FIRST_WITH_EXPONENT ? "%.20e" : "%.20g", value);
}

static void append_half(struct instr_text *text, uint16_t bits)
{
    append_float(text, half_to_float(bits), bits >> 15, (bits >> 9) & 1);
}

static void append_immediate(struct instr_text *text, uint32_t bits, enum nv_type type)
{
    switch (type) {
    case NV_TYPE_F16X2:
        append_half(text, bits >> 16);
        instr_append(text, ", ");
        FALLTHROUGH;
    case NV_TYPE_F16:
        append_half(text, (uint16_t)bits);
        break;
    case NV_TYPE_F32:
        append_float(text, float_from_bits(bits), bits >> 31, (bits >> 22) & 1);
        break;
    case NV_TYPE_F64:
        append_float(text, double_from_bits((uint64_t)bits << 32), bits >> 31, (bits >> 19) & 1);
        break;
    default:
        append_signed(text, "", nv_type_is_signed(type) ? sign_extend(bits, 32) : bits);
        break;
    }
}

/* ---- Operands ---- */

const char *const nv_file_names[] = {
    [NV_FILE_GPR] = "R",    [NV_FILE_UGPR] = "UR",   [NV_FILE_PRED] = "P",
    [NV_FILE_UPRED] = "UP", [NV_FILE_BARRIER] = "B",
};

static void append_register(struct instr_text *text, struct nv_operand operand)
{
    const char *name = nv_file_names[operand.file];

    if (nv_is_zero_register(operand))
        instr_append(text, "%s%c", name, operand.file >= NV_FILE_PRED ? 'T' : 'Z');
    else
        instr_append(text, "%s%u", name, operand.reg);
}

/* `index` is NULL for an operand of arithmetic. */
static void append_constant(struct instr_text *text, struct nv_operand constant,
                            const struct nv_operand *index)
{
    bool is_signed = constant.file == NV_FILE_CONSTANT || (index && !nv_is_zero_register(*index));
    int64_t offset_B = is_signed ? sign_extend(constant.value, 16) : constant.value;
    bool indexed = index && (!nv_is_zero_register(*index) || offset_B == 0);

    if (constant.file == NV_FILE_BINDLESS) {
        instr_append(text, "cx[");
        append_register(text, nv_register(NV_FILE_UGPR, constant.reg));
        instr_append(text, "][");
    } else {
        instr_append(text, "c[0x%x][", constant.reg);
    }

    if (indexed)
        append_register(text, *index);
    if (offset_B || !indexed)
        append_signed(text, indexed ? "+" : "", offset_B);

    instr_append(text, "]");
}

static const char *swizzle_name(enum nv_swizzle swizzle, enum nv_type type)
{
    static const char *const names[] = {"", ".H0_H0", ".H1_H1", ".B1", ".B2", ".B3"};

    return swizzle == NV_SWIZZLE_H1_H1 && type != NV_TYPE_F16X2 ? ".H1" : names[swizzle];
}

static enum nv_type written_type(const struct printer *printer, const struct nv_field *field)
{
    const struct nv_instr *instr = &printer->instr;
    bool widens_immediate =
        instr->modifiers.flags & NV_F32 && instr->src[field->slot].file == NV_FILE_IMMEDIATE;

    if (widens_immediate && printer->sm >= 86)
        return NV_TYPE_F16;

    return nv_is_64h(instr) ? NV_TYPE_F64 : nv_source_type(field, &instr->modifiers);
}

static void print_operand(struct printer *printer, const struct nv_field *field,
                          struct nv_operand operand)
{
    struct instr_text *text = &printer->text;
    enum nv_type type = written_type(printer, field);
    bool is_predicate = operand.file == NV_FILE_PRED || operand.file == NV_FILE_UPRED;

    if (field->options & NV_FIELD_OPTIONAL && nv_is_zero_register(operand) && !operand.neg)
        return;

    instr_begin_operand(text);
    if (operand.neg)
        instr_append(text, "%c", is_predicate ? '!' : field->options & NV_FIELD_NOT ? '~' : '-');

    /* A swizzle stands inside the bars, except on a GPR's pair of halves. */
    const char *swizzle = swizzle_name(operand.swizzle, type);
    bool swizzle_last = operand.file == NV_FILE_GPR && type == NV_TYPE_F16X2;
    const char *bar = operand.abs ? "|" : "";

    instr_append(text, "%s", bar);
    if (operand.file == NV_FILE_IMMEDIATE)
        append_immediate(text, operand.value, type);
    else if (operand.file >= NV_FILE_CONSTANT)
        append_constant(text, operand, NULL);
    else
        append_register(text, operand);

    instr_append(text, "%s%s", swizzle_last ? bar : swizzle, swizzle_last ? swizzle : bar);
}

static void print_address(struct printer *printer)
{
    struct instr_text *text = &printer->text;
    const struct nv_instr *instr = &printer->instr;
    struct nv_operand address = instr->src[NV_SRC_ADDRESS];
    struct nv_operand base = instr->src[NV_SRC_BASE];

    bool descriptor = instr->modifiers.flags & NV_DESCRIPTOR;
    bool has_base =
        base.file == NV_FILE_UGPR && instr->op != NV_ATOMG_CAS && instr->op != NV_ATOMS_CAS;
    bool adds_base = has_base && !descriptor;
    bool sized = has_base && nv_op_has(instr->op, NV_OP_GLOBAL);
    bool wide = instr->modifiers.flags & NV_WIDE;
    bool keeps_zero =
        adds_base ? (sized && printer->sm >= 90) || instr->modifiers.shift : !instr->offset;
    bool has_register = !nv_is_zero_register(address) || keeps_zero;

    instr_begin_operand(text);
    if (descriptor && printer->sm >= 90) {
        instr_append(text, "desc[");
        append_register(text, base);
        instr_append(text, "]");
    }

    instr_append(text, "[");
    if (has_register) {
        append_register(text, address);
        if (sized)
            instr_append(text, "%s", wide ? ".64" : ".U32");
        if (instr->modifiers.shift)
            instr_append(text, ".X%u", 1U << instr->modifiers.shift);
    }

    if (adds_base) {
        instr_append(text, "%s", has_register ? "+" : "");
        append_register(text, base);
    }

    if (instr->offset && (has_register || adds_base))
        append_signed(text, "+", instr->offset);
    else if (instr->offset)
        instr_append(text, "0x%x", (unsigned)(instr->offset & low_bits(24)));

    instr_append(text, "]");
}

static void print_place(struct printer *printer)
{
    struct instr_text *text = &printer->text;
    const struct nv_instr *instr = &printer->instr;
    bool has_register = !instr->offset || !nv_is_zero_register(instr->src[NV_SRC_ADDRESS]);

    instr_begin_operand(text);
    instr_append(text, "[");
    if (has_register)
        append_register(text, instr->src[NV_SRC_ADDRESS]);
    if (instr->offset)
        append_signed(text, has_register ? "+" : "", instr->offset);
    instr_append(text, "]");
}

static void print_attribute(struct printer *printer, const struct nv_field *field)
{
    struct instr_text *text = &printer->text;
    const struct nv_instr *instr = &printer->instr;
    bool is_indexed = field->extra_bit && !nv_is_zero_register(instr->src[NV_SRC_ADDRESS]);

    instr_begin_operand(text);
    instr_append(text, "a[");
    if (is_indexed)
        append_register(text, instr->src[NV_SRC_ADDRESS]);
    if (field->text && !instr->offset)
        instr_append(text, "%s", field->text);
    else if (instr->offset || !is_indexed)
        append_signed(text, is_indexed ? "+" : "", instr->offset);
    instr_append(text, "]");
}

static void append_special(struct printer *printer, unsigned number)
{
    static const char *const names[UINT8_MAX + 1] = {
        [NV_SR_LANEID] = "_LANEID",
        [NV_SR_VIRTCFG] = "_VIRTCFG",
        [NV_SR_VIRTID] = "_VIRTID",
        [NV_SR_PRIM_TYPE] = "_PRIM_TYPE",
        [NV_SR_INVOCATION_ID] = "_INVOCATION_ID",
        [NV_SR_THREAD_KILL] = "_THREAD_KILL",
        [NV_SR_INVOCATION_INFO] = "_INVOCATION_INFO",
        [NV_SR_TID] = "_TID",
        [NV_SR_TID_X] = "_TID.X",
        [NV_SR_TID_Y] = "_TID.Y",
        [NV_SR_TID_Z] = "_TID.Z",
        [NV_SR_CTAID_X] = "_CTAID.X",
        [NV_SR_CTAID_Y] = "_CTAID.Y",
        [NV_SR_CTAID_Z] = "_CTAID.Z",
        [NV_SR_EQMASK] = "_EQMASK",
        [NV_SR_LTMASK] = "_LTMASK",
        [NV_SR_LEMASK] = "_LEMASK",
        [NV_SR_GTMASK] = "_GTMASK",
        [NV_SR_GEMASK] = "_GEMASK",
        [NV_SR_VIRTUALSMID] = "_VIRTUALSMID",
        [NV_SR_CLOCKLO] = "_CLOCKLO",
        [NV_SR_CLOCKHI] = "_CLOCKHI",
        [NV_SR_GLOBALTIMERLO] = "_GLOBALTIMERLO",
        [NV_SR_GLOBALTIMERHI] = "_GLOBALTIMERHI",
        [NV_SR_CGA_CTA_ID] = "_CgaCtaId",
        [NV_SR_ZERO] = "Z",
    };

    if (names[number] && (number != NV_SR_CGA_CTA_ID || printer->sm >= 90))
        instr_append(&printer->text, "SR%s", names[number]);
    else
        instr_append(&printer->text, "SR%u", number);
}

static void print_number(struct printer *printer, const struct nv_field *field)
{
    static const char *const quad_operations[] = {"PP", "PN", "NP", "ZP"};
    struct instr_text *text = &printer->text;
    uint64_t number = ((const uint8_t *)&printer->instr.modifiers)[field->slot];

    if ((field->format == NV_FORMAT_SCOREBOARD_SET && number == 0) ||
        (field->format == NV_FORMAT_CHANNELS && number == low_bits(4)))
        return;

    instr_begin_operand(text);
    switch (field->format) {
    case NV_FORMAT_SPECIAL:
        append_special(printer, number);
        break;
    case NV_FORMAT_QUAD_OPERATIONS:
        for (int shift = 6; shift >= 0; shift -= 2)
            instr_append(text, "%s", quad_operations[(number >> shift) % 4]);
        break;
    case NV_FORMAT_SCOREBOARD:
        instr_append(text, "SB%u", (unsigned)number);
        break;
    case NV_FORMAT_SCOREBOARD_SET:
        for (char before = '{'; number; before = ',') {
            instr_append(text, "%c%u", before, highest_bit(number));
            number &= low_bits(highest_bit(number));
        }
        instr_append(text, "}");
        break;
    default:
        append_signed(text, "", (int64_t)number);
        break;
    }
}

/* ---- Whole instructions ---- */

/* nvdisasm names the multiplications that only move, add or shift. */
static const char *imad_alias(const struct nv_instr *instr)
{
    const uint32_t unnamed_shifts = 1U << 16 | 1U << 31;
    struct nv_operand factor = instr->src[1];
    bool by_immediate = factor.file == NV_FILE_IMMEDIATE;
    bool adds = !nv_is_zero_register(instr->src[2]);

    for (unsigned i = 1; i <= 2; i++) {
        if (instr->uniform || instr->src[i].file == NV_FILE_UGPR ||
            instr->src[i].file == NV_FILE_BINDLESS)
            return "";
    }

    if (nv_is_zero_register(instr->src[0]) || nv_is_zero_register(factor) ||
        (by_immediate && factor.value == 0))
        return ".MOV";
    if (by_immediate && factor.value == 1)
        return adds ? ".IADD" : ".MOV";

    bool shifts = by_immediate && is_power_of_two(factor.value) && !(factor.value & unnamed_shifts);
    return shifts && !adds ? ".SHL" : "";
}

static void print_suffix(struct printer *printer, const struct nv_field *field)
{
    const struct nv_modifiers *modifiers = &printer->instr.modifiers;
    const char *text = field->text;

    if (field->kind == NV_FIELD_FLAG && !(modifiers->flags & field->value))
        text = field->text_if_clear;
    if (field->choices)
        text = nv_find_choice(field, modifiers)->text;
    if (field->kind == NV_FIELD_IMAD_ALIAS)
        text = imad_alias(&printer->instr);

    if (text)
        instr_append(&printer->text, "%s", text);
}

static bool writes_index(const struct printer *printer, const struct nv_field *field)
{
    bool hides_zero = field->value == NV_FILE_BINDLESS && printer->sm >= 90;

    return field->bit && !(hides_zero && nv_is_zero_register(printer->instr.src[1]));
}

static void print_field(struct printer *printer, const struct nv_field *field)
{
    struct instr_text *text = &printer->text;
    const struct nv_instr *instr = &printer->instr;

    switch (field->kind) {
    case NV_FIELD_DST:
        print_operand(printer, field, instr->dst[field->slot]);
        break;
    case NV_FIELD_CONSTANT:
        instr_begin_operand(text);
        append_constant(text, instr->src[0], writes_index(printer, field) ? &instr->src[1] : NULL);
        break;
    case NV_FIELD_ADDRESS:
        print_address(printer);
        break;
    case NV_FIELD_HANDLE:
        instr_begin_operand(text);
        instr_append(text, "0x%x, 0x%x", instr->src[NV_SRC_HANDLE].reg,
                     instr->src[NV_SRC_HANDLE].value / 4);
        break;
    case NV_FIELD_COORDINATES:
    case NV_FIELD_PLACE:
        print_place(printer);
        break;
    case NV_FIELD_ATTRIBUTE:
        print_attribute(printer, field);
        break;
    case NV_FIELD_OFFSET:
        instr_begin_operand(text);
        append_signed(text, "", instr->offset);
        break;
    case NV_FIELD_TARGET:
        if (instr->op == NV_RET)
            instr_append(text, " ");
        else
            instr_begin_operand(text);
        append_signed(text, "", (int64_t)printer->address_B + NV_INSTR_SIZE_B + instr->offset);
        break;
    case NV_FIELD_NUMBER:
        print_number(printer, field);
        break;
    case NV_FIELD_WORD:
        instr_begin_operand(text);
        instr_append(text, "%s", field->text);
        break;
    default:
        if (field->kind < NV_FIELD_DST)
            print_suffix(printer, field);
        else
            print_operand(printer, field, instr->src[field->slot]);
        break;
    }
}

size_t nv_print(const struct nv_instr *instr, unsigned sm, uint32_t address_B,
                char text[NV_MAX_INSTR_TEXT_B])
{
    struct printer printer = {
        .text = {.characters = text, .capacity_B = NV_MAX_INSTR_TEXT_B},
        .instr = *instr,
        .sm = sm,
        .address_B = address_B,
    };
    struct codec codec;

    const struct nv_instr_layout *layout = nv_encode_bits(&printer.instr, sm, &codec);
    if (!layout) {
        const char *name = instr->op < NV_OP_COUNT ? nv_op_infos[instr->op].name : "?";
        instr_append(&printer.text, "%s (%s)", name, codec.error);
        return printer.text.length;
    }

    struct nv_operand guard = printer.instr.guard;
    if (guard.neg || guard.reg != NV_PT) {
        instr_append(&printer.text, "@%s", guard.neg ? "!" : "");
        append_register(&printer.text, guard);
        instr_append(&printer.text, " ");
    }

    if (layout->name)
        instr_append(&printer.text, "%s", layout->name);
    else
        instr_append(&printer.text, "%s%s", instr->uniform ? "U" : "", nv_op_infos[instr->op].name);

    for (const struct nv_field *field = layout->fields; field->kind; field++) {
        if (nv_sm_within(sm, field->first_sm, field->last_sm))
            print_field(&printer, field);
    }

    return printer.text.length;
}
