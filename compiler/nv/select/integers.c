/* Integer arithmetic of 32 and 64 bits. */
#include "compiler/nv/select/selection.h"

static struct nv_input negate(struct nv_input term)
{
    return term.value.kind == MACH_CONSTANT ? nv_number(-term.value.value) : nv_negated(term);
}

/* ---- 32 bits ---- */

static bool is_in_gpr(const struct nv_selection *s, struct nv_input input)
{
    return nv_is_in(s, input.value, NV_GPRS);
}

/* An instruction that takes in the one before saves nothing if a source then has to be moved. */
static bool is_worth_fusing(const struct nv_selection *s, const struct nv_template *fused)
{
    unsigned others = 0;
    for (unsigned i = 0; i < 3; i++)
        others += fused->src[i].value.kind != MACH_UNDEFINED && !is_in_gpr(s, fused->src[i]);
    return s->wants_uniform || others <= 1;
}

/* Finds one instruction for `other + inner`, or with `subtracts` for `other - inner`. */
static bool fuse_term(const struct nv_selection *s, ir_value term, bool subtracts,
                      struct nv_input other, struct nv_template *fused)
{
    const struct ir_instr *inner = nv_def(s, term);
    if (ir_uses(&s->walk.ir, term) > 1 || ir_ops[inner->op].source_count != 2)
        return false;

    struct nv_input x = nv_value(s, inner->src[0]);
    struct nv_input y = nv_value(s, inner->src[1]);
    bool is_by_constant = y.value.kind == MACH_CONSTANT;

    if (inner->op == IR_IMUL && (!subtracts || is_by_constant)) {
        *fused = (struct nv_template){.op = NV_IMAD, .src = {x, subtracts ? negate(y) : y, other}};
    } else if (inner->op == IR_ISHL && is_by_constant && !(subtracts && other.neg) &&
               (s->wants_uniform || is_in_gpr(s, x))) {
        *fused = (struct nv_template){.op = NV_LEA, .src = {subtracts ? nv_negated(x) : x, other}};
        fused->modifiers.shift = y.value.value % 32;
    } else if (inner->op == IR_ISHL && is_by_constant && !subtracts) {
        *fused = (struct nv_template){.op = NV_IMAD,
                                      .src = {x, nv_number(1U << y.value.value % 32), other}};
    } else if (inner->op == IR_IADD && !subtracts) {
        *fused = (struct nv_template){.op = NV_IADD3, .src = {x, y, other}};
    } else if (inner->op == IR_ISUB && !other.neg) {
        *fused = (struct nv_template){
            .op = NV_IADD3, .src = {subtracts ? negate(x) : x, subtracts ? y : negate(y), other}};
    } else {
        return false;
    }
    return is_worth_fusing(s, fused);
}

static struct mach_operand select_sum(struct nv_selection *s, const struct ir_instr *instr)
{
    bool subtracts = instr->op == IR_ISUB;
    struct nv_input first = nv_value(s, instr->src[0]);
    struct nv_input second = nv_value(s, instr->src[1]);
    struct nv_template fused;

    if (subtracts)
        second = negate(second);
    if (fuse_term(s, instr->src[1], subtracts, first, &fused) ||
        fuse_term(s, instr->src[0], false, second, &fused))
        return nv_compute(s, fused);
    return nv_add(s, first, second);
}

static struct mach_operand select_high_product(struct nv_selection *s, const struct ir_instr *instr)
{
    bool is_signed = instr->op == IR_IMUL_HIGH;
    struct nv_template product = {.op = NV_IMAD_HI,
                                  .src = {nv_value(s, instr->src[0]), nv_value(s, instr->src[1])}};

    product.modifiers.type = is_signed ? NV_TYPE_S32 : NV_TYPE_U32;
    if (!s->wants_uniform)
        return nv_compute(s, product);

    struct mach_operand halves[2];
    mach_emit_split(
        &s->walk, nv_multiply_wide(s, is_signed, product.src[0], product.src[1], mach_undefined(2)),
        halves);
    return halves[1];
}

/* The instruction for an opcode that has one of its own, with the same sources. */
static struct nv_template direct_form(struct nv_selection *s, const struct ir_instr *instr)
{
    static const uint8_t ops[IR_OP_COUNT] = {
        [IR_IMUL] = NV_IMAD,        [IR_IABS] = NV_IABS,      [IR_UMIN] = NV_IMNMX,
        [IR_UMAX] = NV_IMNMX,       [IR_IMIN] = NV_IMNMX,     [IR_IMAX] = NV_IMNMX,
        [IR_UDOT4] = NV_IDP,        [IR_SDOT4] = NV_IDP,      [IR_SUDOT4] = NV_IDP,
        [IR_BIT_REVERSE] = NV_BREV, [IR_BIT_COUNT] = NV_POPC, [IR_FIND_MSB] = NV_FLO,
    };

    struct nv_template form = {.op = ops[instr->op]};
    if (!form.op)
        nv_reject(s);

    for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++)
        form.src[i] = nv_value(s, instr->src[i]);

    if (form.op == NV_IMNMX) {
        form.src[NV_SRC_P0] = nv_number(instr->op == IR_UMIN || instr->op == IR_IMIN);
        form.modifiers.type =
            instr->op == IR_IMIN || instr->op == IR_IMAX ? NV_TYPE_S32 : NV_TYPE_U32;
    } else if (form.op == NV_IDP) {
        form.modifiers.type = instr->op == IR_UDOT4 ? NV_TYPE_U8 : NV_TYPE_S8;
        form.modifiers.src_type = instr->op == IR_SDOT4 ? NV_TYPE_S8 : NV_TYPE_U8;
    }
    return form;
}

static struct mach_operand select_word(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_input first = nv_value(s, instr->src[0]);

    switch (instr->op) {
    case IR_IADD:
    case IR_ISUB:
        return select_sum(s, instr);
    case IR_UMUL_HIGH:
    case IR_IMUL_HIGH:
        return select_high_product(s, instr);
    case IR_ISHL:
    case IR_USHR:
    case IR_ISHR:
        return nv_shift(s, instr->op, first, nv_value(s, instr->src[1]));
    case IR_FIND_LSB:
        first = nv_plain(nv_compute(s, (struct nv_template){.op = NV_BREV, .src = {first}}));
        return nv_compute(
            s, (struct nv_template){.op = NV_FLO, .src = {first}, .modifiers.flags = NV_SH});
    default:
        return nv_compute(s, direct_form(s, instr));
    }
}

void nv_select_integer(struct nv_selection *s, const struct ir_instr *instr)
{
    if (instr->bits != 32)
        nv_reject(s);
    nv_define(s, s->walk.at, select_word(s, instr));
}

/* ---- 64 bits ---- */

/* A 64-bit value as the product of two words. */
struct wide_product {
    struct nv_input factors[2];
    bool is_signed;
};

static bool find_product(const struct nv_selection *s, ir_value value, struct wide_product *found)
{
    const struct ir_instr *def = nv_def(s, value);
    const struct ir_instr *high = ir_find_wide_product(&s->walk.ir, value);
    unsigned shift = 0;

    if (high) {
        *found = (struct wide_product){{nv_value(s, high->src[0]), nv_value(s, high->src[1])},
                                       high->op == IR_IMUL_HIGH};
        return true;
    }

    if (def->op == IR_ISHL && ir_is_constant(&s->walk.ir, def->src[1]) &&
        nv_def(s, def->src[1])->constant < 31) {
        shift = nv_def(s, def->src[1])->constant;
        value = def->src[0];
        def = nv_def(s, value);
    }
    if (def->op != IR_ZEXT && def->op != IR_SEXT)
        return false;

    *found =
        (struct wide_product){{nv_word(s, value, 0), nv_number(1U << shift)}, def->op == IR_SEXT};
    return true;
}

static void multiply_add(struct nv_selection *s, struct wide_product product,
                         struct mach_operand addend)
{
    nv_define(
        s, s->walk.at,
        nv_multiply_wide(s, product.is_signed, product.factors[0], product.factors[1], addend));
}

static void select_wide_sum(struct nv_selection *s, const struct ir_instr *instr)
{
    struct wide_product product;

    for (unsigned i = 0; i < 2 && instr->op == IR_IADD; i++) {
        if (!ir_is_constant(&s->walk.ir, instr->src[1 - i]) &&
            find_product(s, instr->src[i], &product)) {
            multiply_add(s, product, nv_value(s, instr->src[1 - i]).value);
            return;
        }
    }

    struct nv_template halves[2];
    for (unsigned i = 0; i < 2; i++) {
        halves[i] = (struct nv_template){
            .op = NV_IADD3, .src = {nv_word(s, instr->src[0], i), nv_word(s, instr->src[1], i)}};
        halves[i].src[1].neg = instr->op == IR_ISUB;
    }

    struct mach_operand low = nv_compute_with_carry(s, halves[0], &halves[1].src[NV_SRC_P0]);
    halves[1].modifiers.flags = NV_X;
    nv_define_pair(s, low, nv_compute(s, halves[1]));
}

/* The word that gets bits of the other is a funnel shift. A count of 32 or more, clamped, leaves
 * nothing in the other word. */
static void select_wide_shift(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_input low = nv_word(s, instr->src[0], 0);
    struct nv_input high = nv_word(s, instr->src[0], 1);
    struct nv_input count = nv_value(s, instr->src[1]);
    bool is_signed = instr->op == IR_ISHR;

    if (s->walk.shader->ranges.at[instr->src[1]].max >= 64)
        count = nv_plain(nv_mask(s, count, 63));

    struct nv_template funnel = {.op = NV_SHF, .src = {low, count, high}};
    struct nv_template single = {.op = NV_SHF};
    funnel.modifiers.type = is_signed ? NV_TYPE_S64 : NV_TYPE_U64;
    single.modifiers.type = is_signed ? NV_TYPE_S32 : NV_TYPE_U32;
    single.src[1] = count;

    if (instr->op == IR_ISHL) {
        funnel.modifiers.flags = NV_HI;
        single.src[0] = low;
    } else {
        funnel.modifiers.flags = NV_RIGHT;
        single.modifiers.flags = NV_RIGHT | NV_HI;
        single.src[2] = high;
    }

    struct mach_operand words[2];
    words[instr->op == IR_ISHL] = nv_compute(s, funnel);
    words[instr->op != IR_ISHL] = nv_compute(s, single);
    nv_define_words(s, s->walk.at, words);
}

static void select_extension(struct nv_selection *s, const struct ir_instr *instr)
{
    const struct nv_value *source = &s->values[instr->src[0]];
    unsigned bits = nv_def(s, instr->src[0])->bits;
    bool is_signed = instr->op == IR_SEXT;
    struct nv_input low = nv_value(s, instr->src[0]);

    if (bits < 32 && source->upper != mach_extension(is_signed)) {
        struct nv_template extend = {.op = NV_SGXT, .src = {low, nv_number(bits)}};
        extend.modifiers.type = is_signed ? NV_TYPE_S32 : NV_TYPE_U32;
        low = nv_plain(nv_compute(s, extend));
    }
    nv_define_pair(s, low.value,
                   is_signed ? nv_shift(s, IR_ISHR, low, nv_number(31)) : mach_constant(0));
}

static void select_pack(struct nv_selection *s, const struct ir_instr *instr)
{
    ir_value vector = ir_find_packed_vector(&s->walk.ir, s->walk.at);

    nv_define_pair(s, nv_value(s, instr->src[0]).value, nv_value(s, instr->src[1]).value);
    if (vector)
        s->values[s->walk.at].whole = s->values[vector].whole;
}

void nv_select_wide_integer(struct nv_selection *s, const struct ir_instr *instr)
{
    struct wide_product product;

    if (instr->op == IR_TRUNC || instr->op == IR_HIGH)
        nv_define(s, s->walk.at, nv_word(s, instr->src[0], instr->op == IR_HIGH).value);
    else if (instr->op == IR_ZEXT || instr->op == IR_SEXT)
        select_extension(s, instr);
    else if (instr->op == IR_IADD || instr->op == IR_ISUB)
        select_wide_sum(s, instr);
    else if (instr->bits == 64 && find_product(s, s->walk.at, &product))
        multiply_add(s, product, mach_undefined(2));
    else if (instr->op == IR_PACK)
        select_pack(s, instr);
    else if (instr->op == IR_ISHL || instr->op == IR_USHR || instr->op == IR_ISHR)
        select_wide_shift(s, instr);
    else
        nv_reject(s);
}
