/* Making any arithmetic instruction encodable. Its first source is a register of its own datapath,
 * and so are all others but one, which for most opcodes must be the second. */
#include "compiler/nv/select/selection.h"

#define DATA_SOURCES 3

/* A bit for each source that may be the one that is not a register. */
static unsigned flexible_sources(const struct nv_template *instr)
{
    switch (instr->op) {
    case NV_MOV:
    case NV_MUFU:
    case NV_IABS:
    case NV_BREV:
    case NV_FLO:
    case NV_POPC:
    case NV_F2F:
    case NV_F2I:
    case NV_I2F:
    case NV_I2FP:
    case NV_FRND:
        return instr->src[0].value.kind != MACH_CONSTANT && !instr->src[0].swizzle;
    case NV_FFMA:
    case NV_DFMA:
    case NV_HFMA2:
    case NV_IMAD:
    case NV_PRMT:
    case NV_SHF:
        return 1U << 1 | 1U << 2;
    case NV_IMAD_WIDE:
    case NV_IMAD_HI:
        return instr->src[2].value.kind == MACH_CONSTANT ? 1U << 1 : 1U << 1 | 1U << 2;
    case NV_IDP:
        return 0;
    default:
        return 1U << 1;
    }
}

static bool is_register(const struct nv_selection *s, const struct nv_template *instr,
                        unsigned index)
{
    struct mach_operand source = instr->src[index].value;

    if (source.kind == MACH_CONSTANT)
        return !mach_constant_bits(s->walk.mach, source);
    return source.kind == MACH_UNDEFINED ||
           nv_is_in(s, source, instr->uniform ? NV_UGPRS : NV_GPRS);
}

static void make_register(struct nv_selection *s, struct nv_template *instr, unsigned index)
{
    struct mach_operand *source = &instr->src[index].value;
    *source = instr->uniform ? nv_to_uniform(s, *source) : nv_to_gpr(s, *source);
}

/* The truth table that gives the same result once the second source and another are exchanged. */
static uint8_t exchange_in_lut(uint8_t lut, unsigned other)
{
    unsigned other_bit = 4U >> other;
    uint8_t exchanged = 0;

    for (unsigned row = 0; row < 8; row++) {
        bool differs = !(row & 2) != !(row & other_bit);
        exchanged |= (lut >> (differs ? row ^ 2 ^ other_bit : row) & 1) << row;
    }
    return exchanged;
}

/* Exchanges the second source with another, if the opcode has a way to. */
static void exchange_with_second(struct nv_template *instr, unsigned other)
{
    uint8_t *compare = &instr->modifiers.compare;
    bool compares = instr->op == NV_ISETP || instr->op == NV_FSETP || instr->op == NV_DSETP ||
                    instr->op == NV_HSETP2;

    if (instr->op == NV_LOP3)
        instr->modifiers.lut = exchange_in_lut(instr->modifiers.lut, other);
    else if (instr->op == NV_SEL)
        instr->src[NV_SRC_P0].neg ^= true;
    else if (compares)
        *compare ^= !(*compare & NV_LESS) != !(*compare & NV_GREATER) ? NV_LESS | NV_GREATER : 0;
    else if (instr->op != NV_IADD3 && (other || !nv_op_has(instr->op, NV_OP_COMMUTATIVE)))
        return;

    struct nv_input second = instr->src[1];
    instr->src[1] = instr->src[other];
    instr->src[other] = second;
}

/* An immediate takes no modifiers, and of a double it is the upper half. */
static bool can_be_immediate(const struct nv_selection *s, struct nv_input source)
{
    return !source.neg && !source.abs && !source.swizzle &&
           (source.value.words == 1 || !(uint32_t)mach_constant_bits(s->walk.mach, source.value));
}

static void legalise(struct nv_selection *s, struct nv_template *instr)
{
    for (unsigned i = 0; i < DATA_SOURCES; i++) {
        struct nv_input source = instr->src[i];

        if (source.value.kind == MACH_BANK
                ? instr->uniform || !nv_has_bank_operands(s)
                : source.value.kind == MACH_CONSTANT && !can_be_immediate(s, source))
            make_register(s, instr, i);
    }

    for (unsigned other = 0; other < DATA_SOURCES; other += 2) {
        if (!is_register(s, instr, other) && is_register(s, instr, 1) &&
            !(flexible_sources(instr) >> other & 1))
            exchange_with_second(instr, other);
    }

    unsigned flexible = flexible_sources(instr);
    for (unsigned i = 0; i < DATA_SOURCES; i++) {
        if (is_register(s, instr, i))
            continue;

        if (flexible >> i & 1)
            flexible = 0;
        else
            make_register(s, instr, i);
    }
}

static bool can_be_uniform(const struct nv_selection *s, const struct nv_template *instr)
{
    for (unsigned i = 0; i < NV_MAX_SOURCES; i++) {
        if (nv_is_in(s, instr->src[i].value, NV_GPRS) || nv_is_in(s, instr->src[i].value, NV_PREDS))
            return false;
    }
    return nv_op_has(instr->op, NV_OP_HAS_UNIFORM);
}

static unsigned result_words(const struct nv_template *instr)
{
    return nv_dst_dwords(&(struct nv_instr){.op = instr->op, .modifiers = instr->modifiers},
                         NV_DST);
}

static void emit(struct nv_selection *s, struct nv_template *instr, bool has_register,
                 bool has_predicate)
{
    instr->uniform = s->wants_uniform && can_be_uniform(s, instr);
    legalise(s, instr);

    if (has_register)
        instr->dst[NV_DST] =
            mach_new_temp(s->walk.mach, instr->uniform ? NV_UGPRS : NV_GPRS, result_words(instr));
    if (has_predicate)
        instr->dst[NV_DST_P0] =
            mach_new_temp(s->walk.mach, instr->uniform ? NV_UPREDS : NV_PREDS, 1);
    nv_emit(s, instr);
}

struct mach_operand nv_compute(struct nv_selection *s, struct nv_template instr)
{
    emit(s, &instr, true, false);
    return instr.dst[NV_DST];
}

struct nv_input nv_test(struct nv_selection *s, struct nv_template instr)
{
    emit(s, &instr, false, true);
    return nv_plain(instr.dst[NV_DST_P0]);
}

struct mach_operand nv_compute_with_carry(struct nv_selection *s, struct nv_template instr,
                                          struct nv_input *carry)
{
    emit(s, &instr, true, true);
    *carry = nv_plain(instr.dst[NV_DST_P0]);

    /* What takes the carry has to be on the same datapath. */
    s->wants_uniform = instr.uniform;
    return instr.dst[NV_DST];
}

struct mach_operand nv_add(struct nv_selection *s, struct nv_input x, struct nv_input y)
{
    return nv_compute(s, (struct nv_template){.op = NV_IADD3, .src = {x, y}});
}

struct mach_operand nv_mask(struct nv_selection *s, struct nv_input x, uint32_t mask)
{
    return nv_compute(s, (struct nv_template){
                             .op = NV_LOP3,
                             .src = {x, nv_number(mask)},
                             .modifiers.lut = NV_LUT_A & NV_LUT_B,
                         });
}

struct mach_operand nv_shift(struct nv_selection *s, enum ir_op op, struct nv_input x,
                             struct nv_input count)
{
    struct nv_template shift = {.op = NV_SHF, .modifiers.flags = NV_WRAP};

    shift.src[op == IR_ISHL ? 0 : 2] = x;
    shift.src[1] = count;
    if (op != IR_ISHL)
        shift.modifiers.flags |= NV_RIGHT | NV_HI;
    if (op == IR_ISHR)
        shift.modifiers.type = NV_TYPE_S32;
    return nv_compute(s, shift);
}

struct mach_operand nv_multiply_wide(struct nv_selection *s, bool is_signed, struct nv_input x,
                                     struct nv_input y, struct mach_operand addend)
{
    return nv_compute(s, (struct nv_template){
                             .op = NV_IMAD_WIDE,
                             .src = {x, y, nv_plain(addend)},
                             .modifiers.type = is_signed ? NV_TYPE_S32 : NV_TYPE_U32,
                         });
}
