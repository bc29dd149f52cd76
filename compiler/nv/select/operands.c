/* Where values are, and how they get into registers. */
#include "compiler/nv/select/selection.h"

/* How many IR instructions may share a copy. */
#define COPY_REACH 96

/* ---- Copies ---- */

static const struct nv_copy *find_copy(const struct nv_selection *s, struct mach_operand from,
                                       enum nv_mach_file file)
{
    for (unsigned i = 0; i < NV_CACHED_COPIES; i++) {
        const struct nv_copy *copy = &s->copies[i];

        if (copy->from.value == from.value && s->walk.at < copy->usable_before &&
            copy->from.kind == from.kind && copy->from.words == from.words &&
            copy->from.reg == from.reg && nv_is_in(s, copy->to, file))
            return copy;
    }
    return NULL;
}

static struct mach_operand load_from_bank(struct nv_selection *s, struct mach_operand from,
                                          enum nv_mach_file file)
{
    bool is_move = file == NV_GPRS && nv_has_bank_operands(s);

    if (is_move && from.words == 2)
        return mach_emit_copy(&s->walk, file, from);

    struct nv_template load = {
        .op = is_move ? NV_MOV : NV_LDC,
        .uniform = file == NV_UGPRS,
        .dst = {mach_new_temp(s->walk.mach, file, from.words)},
        .src = {nv_plain(from)},
        .modifiers.type = from.words == 2 ? NV_TYPE_U64 : NV_TYPE_U32,
    };
    nv_emit(s, &load);
    return load.dst[NV_DST];
}

static struct mach_operand copy_to(struct nv_selection *s, struct mach_operand from,
                                   enum nv_mach_file file)
{
    if (nv_is_in(s, from, file))
        return from;

    const struct nv_copy *known = find_copy(s, from, file);
    if (known)
        return known->to;

    struct mach_operand to;
    if (from.kind == MACH_BANK) {
        to = load_from_bank(s, from, file);
    } else if (nv_is_in(s, from, NV_GPRS)) {
        to = mach_new_temp(s->walk.mach, NV_UGPRS, 1);
        nv_emit(s, &(struct nv_template){.op = NV_R2UR, .dst = {to}, .src = {nv_plain(from)}});
    } else {
        to = mach_emit_copy(&s->walk, file, from);
    }

    uint32_t usable_before = mach_share_until(&s->walk, COPY_REACH);
    s->copies[s->copy_count++ % NV_CACHED_COPIES] = (struct nv_copy){from, to, usable_before};
    return to;
}

static bool is_zero(const struct nv_selection *s, struct mach_operand operand)
{
    return operand.kind == MACH_CONSTANT && !mach_constant_bits(s->walk.mach, operand);
}

struct mach_operand nv_to_gpr(struct nv_selection *s, struct mach_operand operand)
{
    return is_zero(s, operand) ? operand : copy_to(s, operand, NV_GPRS);
}

struct mach_operand nv_to_uniform(struct nv_selection *s, struct mach_operand operand)
{
    return is_zero(s, operand) ? operand : copy_to(s, operand, NV_UGPRS);
}

bool nv_needs_uniform_load(const struct nv_selection *s, struct mach_operand operand)
{
    return operand.kind == MACH_BANK && !find_copy(s, operand, NV_UGPRS);
}

struct mach_operand nv_gprs(struct nv_selection *s, ir_value value)
{
    const struct nv_value *held = &s->values[value];
    unsigned count = ir_word_count(nv_def(s, value));

    if (count > 1 && !nv_is_in(s, held->whole, NV_GPRS))
        return mach_emit_collect(&s->walk, NV_GPRS, held->words, count);
    return nv_to_gpr(s, held->whole);
}

/* ---- Values ---- */

struct nv_input nv_word(const struct nv_selection *s, ir_value value, unsigned index)
{
    const struct nv_value *held = &s->values[value];
    return held->words ? nv_plain(held->words[index]) : nv_value(s, value);
}

/* A uniform address is worth a pair of uniform registers, which an access can add to its offset.
 * They can be filled only here, where the warp is known to be together; unused, they go later. */
static void offer_uniform_pair(struct nv_selection *s, ir_value value)
{
    struct nv_value *held = &s->values[value];

    if (nv_def(s, value)->bits != 64 || s->walk.divergent[value] || !nv_may_define_uniform(s) ||
        s->has_partial_values)
        return;

    if (held->whole.kind == MACH_BANK || nv_is_in(s, held->whole, NV_UGPRS)) {
        held->uniform_pair = nv_to_uniform(s, held->whole);
        return;
    }

    struct mach_operand words[2];
    for (unsigned i = 0; i < 2; i++) {
        bool is_constant = held->words[i].kind == MACH_CONSTANT;
        words[i] = is_constant ? held->words[i] : nv_to_uniform(s, held->words[i]);
    }
    held->uniform_pair = mach_emit_collect(&s->walk, NV_UGPRS, words, 2);
}

void nv_define(struct nv_selection *s, ir_value value, struct mach_operand whole)
{
    struct nv_value *held = &s->values[value];

    held->whole = whole;
    if (whole.words > 1) {
        held->words = ARENA_RAW(s->walk.mach->arena, struct mach_operand, whole.words);
        mach_emit_split(&s->walk, whole, held->words);
        offer_uniform_pair(s, value);
    }
}

static bool is_bank_pair(const struct mach_operand *words)
{
    return words[0].kind == MACH_BANK && words[1].kind == MACH_BANK &&
           words[0].reg == words[1].reg && words[0].value % 8 == 0 &&
           words[1].value == words[0].value + 4;
}

void nv_define_words(struct nv_selection *s, ir_value value, const struct mach_operand *words)
{
    struct nv_value *held = &s->values[value];
    unsigned count = ir_word_count(nv_def(s, value));

    if (count == 1) {
        held->whole = words[0];
        return;
    }

    held->words = memcpy(ARENA_RAW(s->walk.mach->arena, struct mach_operand, count), words,
                         count * sizeof(*words));
    if (count == 2 && is_bank_pair(words))
        held->whole = mach_bank(words[0].reg, words[0].value, 2);
    else
        held->whole = mach_emit_collect(&s->walk, NV_GPRS, words, count);
    offer_uniform_pair(s, value);

    bool is_in_gprs = nv_is_in(s, words[0], NV_GPRS) || nv_is_in(s, words[1], NV_GPRS);
    if (held->uniform_pair.kind == MACH_TEMP && held->whole.kind == MACH_TEMP && !is_in_gprs)
        held->whole = held->uniform_pair;
}

void nv_define_pair(struct nv_selection *s, struct mach_operand low, struct mach_operand high)
{
    nv_define_words(s, s->walk.at, (const struct mach_operand[]){low, high});
}

void nv_define_boolean(struct nv_selection *s, ir_value value, struct nv_input predicate)
{
    s->values[value].whole = predicate.value;
    s->values[value].is_negated = predicate.neg;
}
