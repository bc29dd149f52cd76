/* Helper lanes, and what to do where the hardware skips their global loads.
 *
 * A helper that lacks a value spoils more than derivatives. It may never leave a loop, part from
 * the warp at a uniform branch, or be the thread that R2UR reads. So if no lane looks at another,
 * the helpers exit before a load. Otherwise they load through the constant cache, which serves
 * them, or another lane loads for them. That fails only in a branch that no such lane takes. */
#include "compiler/nv/select/selection.h"

/* A bank starts at a multiple of this on every chip. */
#define BANK_ALIGNMENT_B 64

#define QUAD_LANES 4

enum nv_helper_plan nv_plan_helpers(const struct ir_shader *shader)
{
    if (shader->stage != COMPILER_STAGE_FRAGMENT || !shader->compile->input->helpers_skip_loads)
        return NV_HELPERS_LOAD;

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        if (ir_has(ir_at(shader, at), IR_IS_CONVERGENT))
            return NV_HELPERS_ARE_SERVED;
    }
    return NV_HELPERS_EXIT;
}

static struct nv_input is_not_zero(struct nv_selection *s, struct nv_input word)
{
    struct nv_template test = {
        .op = NV_ISETP,
        .src = {word, nv_number(0)},
        .modifiers.compare = NV_LESS | NV_GREATER,
    };
    return nv_test(s, test);
}

struct nv_input nv_is_helper(struct nv_selection *s)
{
    return is_not_zero(s, nv_read_special(s, NV_SR_THREAD_KILL));
}

/* ---- Exiting ---- */

void nv_select_demotion(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_input condition = nv_value(s, instr->src[0]);

    nv_emit(s, &(struct nv_template){.op = NV_KILL, .guard = condition});
    if (s->helper_plan == NV_HELPERS_EXIT)
        nv_emit(s, &(struct nv_template){.op = NV_EXIT, .guard = condition});
}

static void dismiss_helpers(struct nv_selection *s)
{
    if (s->walk.at < s->has_no_helpers_before)
        return;

    nv_emit(s, &(struct nv_template){.op = NV_EXIT, .guard = nv_is_helper(s)});
    s->has_no_helpers_before = s->walk.scope_end;
}

/* ---- The constant cache ---- */

static struct nv_bindless_bank make_bank(struct nv_selection *s, struct mach_operand base)
{
    struct nv_bindless_format format = nv_bindless_format(s->program->sm);
    struct nv_input unit_shift = nv_number(lowest_bit(format.address_unit_B));
    uint32_t size_units = NV_BANK_B / NV_BINDLESS_SIZE_UNIT_B;
    uint32_t size_field = size_units << (format.address_bits - 32);
    struct mach_operand address[2];
    mach_emit_split(&s->walk, base, address);

    struct nv_input low = nv_plain(address[0]);
    struct nv_input high = nv_plain(address[1]);
    struct mach_operand start_B = nv_mask(s, low, BANK_ALIGNMENT_B - 1);

    s->wants_uniform = true;
    struct nv_template funnel = {
        .op = NV_SHF,
        .src = {nv_plain(nv_mask(s, low, -BANK_ALIGNMENT_B)), unit_shift, high},
        .modifiers = {.flags = NV_RIGHT, .type = NV_TYPE_U64},
    };
    struct mach_operand words[2];
    words[0] = nv_compute(s, funnel);
    words[1] = nv_add(s, nv_plain(nv_shift(s, IR_USHR, high, unit_shift)), nv_number(size_field));
    s->wants_uniform = false;

    struct mach_operand handle = mach_emit_collect(&s->walk, NV_UGPRS, words, 2);
    return (struct nv_bindless_bank){handle, start_B, s->walk.scope_end};
}

/* NULL if there is none, and none can be made here. */
static const struct nv_bindless_bank *find_bank(struct nv_selection *s, ir_value base)
{
    if (!s->bindless_banks)
        s->bindless_banks =
            ARENA_NEW(s->walk.mach->arena, struct nv_bindless_bank, s->walk.shader->instrs.count);

    struct nv_bindless_bank *bank = &s->bindless_banks[base];
    if (s->walk.at < bank->usable_before)
        return bank;
    if (s->values[base].uniform_pair.kind != MACH_TEMP || !nv_may_define_uniform(s))
        return NULL;

    *bank = make_bank(s, s->values[base].uniform_pair);
    return bank;
}

static bool suits_bank(const struct nv_selection *s, const struct ir_instr *load)
{
    uint64_t last_B = s->walk.shader->ranges.at[load->src[IR_OFFSET]].max;

    return load->flags & IR_REORDERABLE && load->bits >= 32 && load->offset_B >= 0 &&
           load->offset_B + 4 * ir_word_count(load) <= NV_MAX_LDC_OFFSET_B &&
           BANK_ALIGNMENT_B + last_B + load->offset_B + UINT64_C(4) * ir_word_count(load) <=
               NV_BANK_B;
}

static void load_through_bank(struct nv_selection *s, const struct ir_instr *instr,
                              const struct nv_bindless_bank *bank)
{
    const struct mach_operand zeros[] = {mach_constant(0), mach_constant(0)};
    unsigned count = ir_word_count(instr);
    struct mach_operand words[IR_MAX_SOURCES];
    struct nv_template load = {
        .op = NV_LDC,
        .src = {nv_plain(bank->handle), nv_plain(bank->start_B)},
        .guard = nv_access_guard(s, instr),
        .modifiers.type = count > 1 ? NV_TYPE_U64 : NV_TYPE_U32,
    };
    if (instr->src[IR_OFFSET])
        load.src[1] = nv_plain(nv_add(s, load.src[1], nv_value(s, instr->src[IR_OFFSET])));

    for (unsigned first = 0; first < count; first += 2) {
        load.dst[NV_DST] = mach_new_temp(s->walk.mach, NV_GPRS, MIN(count, 2));
        load.offset = instr->offset_B + (int32_t)(4 * first);
        if (instr->src[IR_GUARD])
            load.old = mach_emit_collect(&s->walk, NV_GPRS, zeros, MIN(count, 2));
        nv_emit(s, &load);
        mach_emit_split(&s->walk, load.dst[NV_DST], &words[first]);
    }

    s->has_partial_values |= s->guard.value.kind != MACH_UNDEFINED;
    nv_define_words(s, s->walk.at, words);
}

/* ---- Another lane's value ---- */

/* Gives all active lanes the uniform value that the last of those which are no helpers has loaded.
 */
static void share_loaded_value(struct nv_selection *s, const struct ir_instr *load)
{
    struct nv_input has_loaded = nv_under_guard(s, nv_negated(nv_is_helper(s)), s->guard);
    struct nv_input any_has;
    struct nv_input lanes = nv_plain(nv_compute_with_carry(s, nv_vote(has_loaded), &any_has));
    struct mach_operand lane = nv_compute(s, (struct nv_template){.op = NV_FLO, .src = {lanes}});
    struct mach_operand words[IR_MAX_SOURCES];

    for (unsigned i = 0; i < ir_word_count(load); i++) {
        struct mach_operand own = nv_word(s, s->walk.at, i).value;
        struct nv_template read = nv_shuffle(s, NV_SHUFFLE_IDX, own, lane);

        read.guard = any_has;
        read.old = own;
        nv_emit(s, &read);
        words[i] = read.dst[NV_DST];
    }
    nv_define_words(s, s->walk.at, words);
}

/* ---- Loads by the other lanes of the quad ---- */

/* Whether a wrong source of this instruction in a helper can show in other lanes, or send the
 * helper astray. What it stores in its own memory may come to do either. */
static bool exposes_sources(const struct ir_instr *instr)
{
    return instr->op == IR_IF || ir_has(instr, IR_IS_CONVERGENT) ||
           (instr->op == IR_STORE && instr->space == IR_SPACE_SCRATCH);
}

static const bool *find_what_matters(const struct nv_selection *s)
{
    const struct ir_shader *shader = s->walk.shader;
    bool *matters = ARENA_NEW(s->walk.mach->arena, bool, shader->instrs.count);
    ir_value *pending = ARENA_RAW(s->walk.mach->arena, ir_value, shader->instrs.count);
    uint32_t count = 0;

    for (ir_value value = 1; value < shader->instrs.count; value++) {
        matters[value] = exposes_sources(nv_def(s, value));
        if (matters[value])
            pending[count++] = value;
    }

    while (count) {
        struct ir_sources sources = ir_sources(shader, nv_def(s, pending[--count]));
        for (uint32_t i = 0; i < sources.count; i++) {
            if (!matters[sources.at[i]])
                pending[count++] = sources.at[i];
            matters[sources.at[i]] = true;
        }
    }
    return matters;
}

static bool matters_in_helpers(struct nv_selection *s, ir_value value)
{
    if (!s->matters_in_helpers)
        s->matters_in_helpers = find_what_matters(s);
    return s->matters_in_helpers[value];
}

/* Each lane's partner is the one whose id differs from its own by the bits of `distance`. */
static struct mach_operand from_partner(struct nv_selection *s, struct mach_operand word,
                                        unsigned distance)
{
    struct nv_template read = nv_shuffle(s, NV_SHUFFLE_BFLY, word, mach_constant(distance));

    nv_emit(s, &read);
    return read.dst[NV_DST];
}

static struct nv_input partner_id(struct nv_selection *s, struct nv_input lane, unsigned distance)
{
    struct nv_template flip = {
        .op = NV_LOP3,
        .src = {lane, nv_number(distance)},
        .modifiers.lut = NV_LUT_A ^ NV_LUT_B,
    };
    return nv_plain(nv_compute(s, flip));
}

static struct nv_input is_among(struct nv_selection *s, struct nv_input lane,
                                struct mach_operand lanes)
{
    struct nv_input shifted = nv_plain(nv_shift(s, IR_USHR, nv_plain(lanes), lane));
    return is_not_zero(s, nv_plain(nv_mask(s, shifted, 1)));
}

/* Returns the words that each lane has loaded from its partner's address. */
static struct mach_operand load_for_partner(struct nv_selection *s, const struct ir_instr *load,
                                            unsigned distance, struct nv_input is_asked)
{
    struct mach_operand address[2];
    mach_emit_split(&s->walk, nv_global_address(s, load), address);
    for (unsigned i = 0; i < ARRAY_LENGTH(address); i++)
        address[i] = from_partner(s, address[i], distance);

    return nv_load_elsewhere(s, load, mach_emit_collect(&s->walk, NV_GPRS, address, 2), is_asked);
}

/* In three rounds each helper has each other lane of its quad as a partner. An active one that is
 * no helper loads for it. */
static void serve_quads(struct nv_selection *s, const struct ir_instr *load)
{
    struct nv_input is_helper = nv_is_helper(s);
    struct nv_input asks = nv_under_guard(s, is_helper, nv_access_guard(s, load));
    struct mach_operand askers = nv_compute(s, nv_vote(asks));
    struct mach_operand servers = nv_compute(s, nv_vote(nv_negated(is_helper)));
    struct nv_input lane = nv_read_special(s, NV_SR_LANEID);

    struct mach_operand words[IR_MAX_SOURCES];
    for (unsigned i = 0; i < ir_word_count(load); i++)
        words[i] = nv_word(s, s->walk.at, i).value;

    for (unsigned distance = 1; distance < QUAD_LANES; distance++) {
        struct nv_input partner = partner_id(s, lane, distance);
        struct mach_operand loaded[IR_MAX_SOURCES];
        mach_emit_split(&s->walk, load_for_partner(s, load, distance, is_among(s, partner, askers)),
                        loaded);

        struct nv_template choice = {.op = NV_SEL};
        choice.src[NV_SRC_P0] =
            nv_combine(s, NV_LUT_A & NV_LUT_B, is_helper, is_among(s, partner, servers));
        for (unsigned i = 0; i < ir_word_count(load); i++) {
            choice.src[0] = nv_plain(from_partner(s, loaded[i], distance));
            choice.src[1] = nv_plain(words[i]);
            words[i] = nv_compute(s, choice);
        }
    }
    nv_define_words(s, s->walk.at, words);
}

void nv_select_load_for_helpers(struct nv_selection *s, const struct ir_instr *instr)
{
    if (s->helper_plan == NV_HELPERS_EXIT) {
        dismiss_helpers(s);
        nv_select_plain_load(s, instr);
        return;
    }

    const struct nv_bindless_bank *bank =
        suits_bank(s, instr) ? find_bank(s, instr->src[IR_BASE]) : NULL;
    if (bank) {
        load_through_bank(s, instr, bank);
        return;
    }

    nv_select_plain_load(s, instr);
    if (!s->walk.divergent[s->walk.at])
        share_loaded_value(s, instr);
    else if (matters_in_helpers(s, s->walk.at))
        serve_quads(s, instr);
}
