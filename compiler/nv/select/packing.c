/* Putting values together and taking them apart: vectors, halves, bytes and bit fields. */
#include "compiler/nv/select/selection.h"

#define WORD_BYTES 4

/* In a selector of PRMT: the bytes of its last source follow those of its first, and this bit gives
 * copies of the byte's sign instead. */
#define PRMT_LAST_SOURCE 4
#define PRMT_SIGN 8

static struct mach_operand permute(struct nv_selection *s, struct nv_input first,
                                   struct nv_input last, uint32_t selectors)
{
    return nv_compute(
        s, (struct nv_template){.op = NV_PRMT, .src = {first, nv_number(selectors), last}});
}

bool nv_select_permutation(struct nv_selection *s, unsigned least_replaced)
{
    struct ir_permutation found;
    if (!ir_find_permutation(&s->walk.ir, s->walk.at, &found) || found.replaced < least_replaced)
        return false;

    /* Zeros have to come from the second source. */
    unsigned size_B = nv_def(s, s->walk.at)->bits / 8;
    uint32_t selectors = 0;
    for (unsigned i = 0; i < size_B; i++) {
        if (found.bytes[i] == IR_ZERO_BYTE && found.sources[1])
            return false;
        selectors |= (found.bytes[i] == IR_ZERO_BYTE ? PRMT_LAST_SOURCE : found.bytes[i]) << 4 * i;
    }

    struct nv_input last = found.sources[1] ? nv_value(s, found.sources[1]) : nv_number(0);
    nv_define(s, s->walk.at, permute(s, nv_value(s, found.sources[0]), last, selectors));
    return true;
}

static struct mach_operand cut_out_bytes(struct nv_selection *s, struct ir_field field)
{
    unsigned first = field.offset / 8;
    unsigned count = field.count / 8;
    unsigned filling = field.is_signed ? (first + count - 1) | PRMT_SIGN : PRMT_LAST_SOURCE;
    uint32_t selectors = 0;

    for (unsigned i = 0; i < WORD_BYTES; i++)
        selectors |= (i < count ? first + i : filling) << 4 * i;
    return permute(s, nv_value(s, field.value), nv_number(0), selectors);
}

static struct mach_operand shift_down(struct nv_selection *s, struct ir_field field)
{
    struct nv_input source = nv_value(s, field.value);

    if (!field.offset)
        return source.value;
    return nv_shift(s, field.is_signed ? IR_ISHR : IR_USHR, source, nv_number(field.offset));
}

static struct mach_operand cut_out(struct nv_selection *s, struct ir_field field)
{
    if ((field.offset | field.count) % 8 == 0 && (field.offset || field.is_signed))
        return cut_out_bytes(s, field);

    struct nv_input low = nv_plain(shift_down(s, field));
    if (!field.is_signed)
        return nv_mask(s, low, low_bits(field.count));

    return nv_compute(s, (struct nv_template){
                             .op = NV_SGXT,
                             .src = {low, nv_number(field.count)},
                             .modifiers.type = NV_TYPE_S32,
                         });
}

bool nv_select_field(struct nv_selection *s, const struct ir_instr *instr)
{
    struct ir_field field = ir_find_field(&s->walk.ir, s->walk.at, true);
    if (field.value == s->walk.at)
        return false;

    /* Any other field takes two instructions, of which the shift may be there already. */
    bool is_extended = mach_is_extended(&s->walk, field, s->values[field.value].upper);
    bool is_one_step = is_extended || field.count >= instr->bits || !field.offset ||
                       (field.offset | field.count) % 8 == 0;
    if (!is_one_step) {
        field = ir_find_field(&s->walk.ir, s->walk.at, false);
        is_extended = mach_is_extended(&s->walk, field, s->values[field.value].upper);
    }

    /* A plain mask may join other logic. */
    if (instr->op == IR_IAND && field.value == instr->src[0] && !is_extended)
        return false;

    bool needs_cut = !is_extended && field.count < instr->bits;
    nv_define(s, s->walk.at, needs_cut ? cut_out(s, field) : shift_down(s, field));
    if (is_extended || needs_cut)
        s->values[s->walk.at].upper = mach_extension(field.is_signed);
    return true;
}

/* F2FP rounds two floats at once. */
static bool pack_conversions(struct nv_selection *s, const struct ir_instr *instr)
{
    const struct mach_instr *low = s->values[instr->src[0]].maker;
    const struct mach_instr *high = s->values[instr->src[1]].maker;

    if (!low || !high || low->op != NV_F2FP || high->op != NV_F2FP ||
        nv_fields(low)->modifiers.round != nv_fields(high)->modifiers.round)
        return false;

    struct nv_template pack = {.op = NV_F2FP, .modifiers = nv_fields(low)->modifiers};
    for (unsigned i = 0; i < 2; i++)
        pack.src[i] = nv_value(s, nv_def(s, instr->src[1 - i])->src[0]);
    nv_define(s, s->walk.at, nv_compute(s, pack));
    return true;
}

static void pack_halves(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_input sources[2];
    uint32_t selectors = 0;

    for (unsigned i = 0; i < 2; i++) {
        struct ir_field half = ir_find_field(&s->walk.ir, instr->src[i], true);
        if (half.count != 16 || half.offset % 8)
            half = (struct ir_field){.value = instr->src[i]};

        unsigned byte = i * PRMT_LAST_SOURCE + half.offset / 8;
        selectors |= (byte | (byte + 1) << 4) << 8 * i;
        sources[i] = nv_value(s, half.value);
    }
    nv_define(s, s->walk.at, permute(s, sources[0], sources[1], selectors));
}

void nv_select_packing(struct nv_selection *s, const struct ir_instr *instr)
{
    struct mach_operand words[IR_MAX_SOURCES];

    if (instr->bits != 32)
        nv_reject(s);

    if (instr->op == IR_EXTRACT) {
        nv_define(s, s->walk.at, nv_word(s, instr->src[0], instr->index).value);
    } else if (instr->op == IR_VECTOR) {
        for (unsigned i = 0; i < instr->components; i++)
            words[i] = nv_value(s, instr->src[i]).value;
        nv_define_words(s, s->walk.at, words);
    } else if (!pack_conversions(s, instr) && !nv_select_permutation(s, 1)) {
        pack_halves(s, instr);
    }
}
