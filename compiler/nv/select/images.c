/* Texture and surface instructions. A handle is in a GPR or, for a texture, in a bank. */
#include "compiler/nv/graphics/ir.h"
#include "compiler/nv/select/selection.h"

#define CHANNELS 4

static const uint8_t *find_used_components(const struct nv_selection *s)
{
    uint8_t *masks = ARENA_NEW(s->walk.mach->arena, uint8_t, s->walk.shader->instrs.count);

    for (uint32_t at = 1; at < s->walk.shader->instrs.count; at++) {
        const struct ir_instr *user = nv_def(s, at);

        for (unsigned i = 0; i < ir_ops[user->op].source_count; i++)
            masks[user->src[i]] |= user->op == IR_EXTRACT ? 1U << user->index : UINT8_MAX;
    }
    return masks;
}

/* A mask of the channels of the value at s->walk.at that something uses; never empty. */
static unsigned used_channels(struct nv_selection *s)
{
    unsigned count = nv_def(s, s->walk.at)->components;
    if (count == 1)
        return 1;
    if (!s->used_components)
        s->used_components = find_used_components(s);

    return MAX(s->used_components[s->walk.at] & low_bits(count), 1);
}

static struct nv_input in_gprs(struct nv_selection *s, const struct mach_operand *words,
                               unsigned count)
{
    if (!count)
        return (struct nv_input){0};

    /* These instructions do not take RZ. */
    bool is_ready = count == 1 && (words->kind != MACH_CONSTANT || words->value);
    return nv_plain(is_ready ? nv_to_gpr(s, *words)
                             : mach_emit_collect(&s->walk, NV_GPRS, words, count));
}

static unsigned list_words(const struct nv_selection *s, ir_value list, struct mach_operand *words)
{
    ir_value items[NV_ARGUMENT_COUNT];
    unsigned count = ir_list_items(s->walk.shader->instrs.at, list, items);

    for (unsigned i = 0; i < count; i++)
        words[i] = nv_value(s, items[i]).value;
    return count;
}

static void emit_access(struct nv_selection *s, const struct ir_instr *instr,
                        struct nv_template *access)
{
    access->guard = s->guard;
    s->has_partial_values |= s->guard.value.kind != MACH_UNDEFINED;

    struct mach_instr *emitted = nv_emit(s, access);
    if (instr->flags & IR_REORDERABLE)
        emitted->flags |= MACH_IS_REORDERABLE;
    if (ir_has(instr, IR_NEEDS_QUAD))
        emitted->reads |= MACH_ACTIVE_LANES;
}

/* Defines the channels in `mask`, which lie one after another in the results. */
static void define_channels(struct nv_selection *s, const struct nv_template *access, unsigned mask)
{
    const struct mach_operand results[] = {access->dst[NV_DST], access->dst[NV_DST_UPPER]};
    struct mach_operand packed[CHANNELS];
    struct mach_operand channels[CHANNELS];
    unsigned count = 0;

    for (unsigned i = 0; i < 2 && results[i].kind == MACH_TEMP; count += results[i++].words)
        mach_emit_split(&s->walk, results[i], &packed[count]);

    for (unsigned channel = 0, next = 0; channel < CHANNELS; channel++)
        channels[channel] = mask >> channel & 1 ? packed[next++] : mach_constant(0);
    nv_define_words(s, s->walk.at, channels);
}

/* Two arguments need not be neighbours if each has a source of its own. */
static bool suits_scalar_form(enum nv_op op, unsigned argument_count)
{
    return argument_count == 2 && (op == NV_TEX || op == NV_TLD || op == NV_TLD4);
}

static void place_arguments(struct nv_selection *s, const struct ir_instr *instr,
                            struct nv_template *texture)
{
    struct mach_operand handle = nv_value(s, instr->src[NV_IMAGE_HANDLE]).value;
    struct mach_operand listed[NV_ARGUMENT_COUNT];
    unsigned count = list_words(s, instr->src[NV_IMAGE_ARGUMENTS], listed);

    bool is_in_bank = handle.kind == MACH_BANK && texture->op != NV_TXQ;
    if (is_in_bank)
        texture->src[NV_SRC_HANDLE] = nv_plain(handle);
    if (is_in_bank && suits_scalar_form(texture->op, count))
        texture->modifiers.flags |= NV_SCR;

    struct nv_arguments order = nv_texture_arguments(texture->op, &texture->modifiers, !is_in_bank);
    for (unsigned source = 0, next = 0; source < 2; source++) {
        struct mach_operand words[NV_MAX_TEXTURE_SOURCE_DWORDS];

        for (unsigned i = 0; i < order.counts[source]; i++)
            words[i] = order.at[source][i] == NV_ARGUMENT_HANDLE ? handle : listed[next++];
        texture->src[source] = in_gprs(s, words, order.counts[source]);
    }
}

void nv_select_texture(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_ir_fields fields = nv_ir_fields(instr);
    struct nv_template texture = {.op = fields.op, .modifiers = nv_texture_modifiers(fields)};
    place_arguments(s, instr, &texture);

    unsigned mask = used_channels(s);
    unsigned count = count_bits(mask);
    texture.modifiers.mask = mask;
    texture.dst[NV_DST] = mach_new_temp(s->walk.mach, NV_GPRS, MIN(count, 2));
    if (count > 2)
        texture.dst[NV_DST_UPPER] = mach_new_temp(s->walk.mach, NV_GPRS, count - 2);

    emit_access(s, instr, &texture);
    define_channels(s, &texture, mask);
}

void nv_select_layer(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template convert = {
        .op = NV_F2I,
        .src = {nv_float_source(s, instr->src[0], false)},
        .modifiers = {.type = NV_TYPE_U16, .src_type = NV_TYPE_F32, .flags = NV_NTZ},
    };
    nv_define(s, s->walk.at, nv_compute(s, convert));
}

static void select_surface_load(struct nv_selection *s, const struct ir_instr *instr,
                                struct nv_template *load)
{
    unsigned last = highest_bit(used_channels(s));
    unsigned count = last < 2 ? last + 1 : CHANNELS;

    load->op = NV_SULD;
    load->modifiers.mask = low_bits(count);
    load->dst[NV_DST] = mach_new_temp(s->walk.mach, NV_GPRS, count);
    emit_access(s, instr, load);

    if (count == instr->components)
        nv_define(s, s->walk.at, load->dst[NV_DST]);
    else
        define_channels(s, load, load->modifiers.mask);
}

static void select_surface_atomic(struct nv_selection *s, const struct ir_instr *instr,
                                  struct nv_template *atomic)
{
    enum ir_atomic kind = nv_ir_fields(instr).function;
    bool is_used = ir_uses(&s->walk.ir, s->walk.at);

    if (kind == IR_ATOMIC_COMPARE_SWAP)
        atomic->op = NV_SUATOM_CAS;
    else
        atomic->op = is_used || kind == IR_ATOMIC_SWAP ? NV_SUATOM : NV_SURED;

    nv_describe_atomic(kind, instr->bits, &atomic->modifiers);
    if (is_used)
        atomic->dst[NV_DST] = mach_new_temp(s->walk.mach, NV_GPRS, 1);

    emit_access(s, instr, atomic);
    if (is_used)
        nv_define(s, s->walk.at, atomic->dst[NV_DST]);
}

void nv_select_surface(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template access = {.modifiers.dimension = nv_ir_fields(instr).dimension};
    struct mach_operand handle = nv_value(s, instr->src[NV_IMAGE_HANDLE]).value;
    struct mach_operand position[NV_ARGUMENT_COUNT];
    unsigned count = list_words(s, instr->src[NV_IMAGE_ARGUMENTS], position);

    access.src[NV_SRC_ADDRESS] = in_gprs(s, position, count);
    access.src[NV_SRC_HANDLE] = in_gprs(s, &handle, 1);
    if (instr->src[NV_IMAGE_DATA])
        access.src[NV_SRC_DATA] = nv_plain(nv_gprs(s, instr->src[NV_IMAGE_DATA]));

    if (instr->op == IR_NV_SURFACE_ATOMIC || instr->flags & (IR_COHERENT | IR_VOLATILE)) {
        access.modifiers.order = NV_ORDER_STRONG;
        access.modifiers.scope = NV_SCOPE_GPU;
    }

    if (instr->op == IR_NV_SURFACE_LOAD) {
        select_surface_load(s, instr, &access);
    } else if (instr->op == IR_NV_SURFACE_ATOMIC) {
        select_surface_atomic(s, instr, &access);
    } else {
        access.op = NV_SUST;
        access.modifiers.mask = low_bits(CHANNELS);
        emit_access(s, instr, &access);
    }
}
