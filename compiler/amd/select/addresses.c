#include "compiler/amd/select/addresses.h"

/* The largest constant offsets that scalar loads and shared accesses hold. */
#define MAX_SMEM_OFFSET_B 0xfffff
#define MAX_DS_OFFSET_B 0xffff
#define MAX_DS_PAIR_OFFSET 0xff

/* How many IR instructions may share the sum of an address and a constant. */
#define SUM_REACH 512

static struct mach_operand add_words(struct amd_selection *s, struct mach_operand first,
                                     struct mach_operand second)
{
    if (amd_is_vgpr(s, first) || amd_is_vgpr(s, second))
        return amd_valu(s, AMD_V_ADD_NC_U32, AMD_LIST(second, first));
    return amd_salu(s, AMD_S_ADD_I32, AMD_LIST(first, second));
}

/* Adds a word to an address. `high` extends the word. */
static struct mach_operand add_to_address(struct amd_selection *s, struct mach_operand address,
                                          struct mach_operand word, uint32_t high)
{
    struct mach_operand halves[2];

    if (address.kind == MACH_CONSTANT)
        address = amd_to_sgpr(s, address);
    mach_emit_split(&s->walk, address, halves);

    if (!amd_is_vgpr(s, address)) {
        halves[0] = amd_salu(s, AMD_S_ADD_U32, AMD_LIST(halves[0], word));
        halves[1] = amd_salu(s, AMD_S_ADDC_U32, AMD_LIST(halves[1], mach_constant(high)));
        return mach_emit_collect(&s->walk, AMD_SGPR, halves, 2);
    }

    halves[0] = amd_valu(s, AMD_V_ADD_CO_U32, AMD_LIST(word, halves[0]));
    halves[1] = amd_valu(s, AMD_V_ADD_CO_CI_U32,
                         AMD_LIST(mach_constant(high), halves[1], amd_last_carry(s)));
    return mach_emit_collect(&s->walk, AMD_VGPR, halves, 2);
}

/* Adds a constant to an offset, which may be undefined, or to an address. Neighbouring accesses
 * share the sum. */
static struct mach_operand add_constant(struct amd_selection *s, struct mach_operand operand,
                                        int32_t addend)
{
    if (operand.kind == MACH_UNDEFINED)
        return mach_constant(addend);
    if (operand.kind == MACH_CONSTANT)
        operand = amd_to_sgpr(s, operand);

    for (unsigned i = 0; i < AMD_CACHED_SUMS; i++) {
        const struct amd_cached_sum *cached = &s->sums[i];
        if (cached->temp == operand.value && cached->addend == addend &&
            s->walk.at < cached->sum.usable_before)
            return cached->sum.operand;
    }

    struct mach_operand word = mach_constant(addend);
    struct mach_operand sum = operand.words == 1
                                  ? add_words(s, operand, word)
                                  : add_to_address(s, operand, word, addend < 0 ? UINT32_MAX : 0);
    struct amd_copy shared = {sum, mach_share_until(&s->walk, SUM_REACH)};
    s->sums[s->sum_count++ % AMD_CACHED_SUMS] =
        (struct amd_cached_sum){operand.value, addend, shared};
    return sum;
}

static struct mach_operand offset_of(const struct amd_selection *s, const struct ir_instr *instr)
{
    return instr->src[IR_OFFSET] ? amd_value(s, instr->src[IR_OFFSET]) : mach_undefined(1);
}

/* The base of an access to a space that lies in global memory. */
static struct mach_operand base_of(struct amd_selection *s, const struct ir_instr *instr)
{
    if (instr->space == IR_SPACE_ROOT) {
        struct compile *compile = s->walk.shader->compile;
        uint32_t start_B =
            instr->src[IR_OFFSET] ? compile_indexed_root_size(compile) : (uint32_t)instr->offset_B;
        uint32_t end_B = start_B + 4 * ir_word_count(instr);
        uint32_t *read_B = &s->program->info.root_read_B;

        *read_B = MAX(*read_B, MIN(end_B, compile->input->layout->root_B));
        return s->inputs.root_address;
    }

    if (instr->space == IR_SPACE_DATA) {
        if (s->walk.at >= s->data_address.usable_before) {
            s->data_address =
                (struct amd_copy){mach_new_temp(s->walk.mach, AMD_SGPR, 2), s->walk.scope_end};
            amd_emit(s, AMD_DATA_ADDRESS, AMD_LIST(s->data_address.operand), AMD_NO_OPERANDS);
        }
        return s->data_address.operand;
    }

    ir_value base = instr->src[IR_BASE];
    return s->walk.divergent[base] ? amd_vgprs(s, base) : amd_sgprs(s, base);
}

static void address_global(struct amd_selection *s, const struct ir_instr *instr,
                           struct amd_access *access)
{
    struct mach_operand base = base_of(s, instr);
    struct mach_operand offset = offset_of(s, instr);
    int32_t offset_B = instr->offset_B;

    if (offset_B < AMD_MIN_FLAT_OFFSET_B || offset_B > AMD_MAX_FLAT_OFFSET_B) {
        base = add_constant(s, base, offset_B & ~AMD_MAX_FLAT_OFFSET_B);
        offset_B &= AMD_MAX_FLAT_OFFSET_B;
    }
    access->memory.offset = offset_B;

    if (amd_is_vgpr(s, base)) {
        bool has_offset = offset.kind != MACH_UNDEFINED;
        access->sources[AMD_SRC_ADDRESS] = has_offset ? add_to_address(s, base, offset, 0) : base;
    } else {
        access->sources[AMD_SRC_BASE] = base;
        access->sources[AMD_SRC_ADDRESS] =
            amd_to_vgpr(s, offset.kind == MACH_UNDEFINED ? mach_constant(0) : offset);
    }
}

/* Shares a buffer's offset between a VGPR and an SGPR, which the hardware adds without wrapping. */
static void share_offset(const struct amd_selection *s, ir_value offset,
                         struct mach_operand *vector, struct mach_operand *scalar)
{
    const struct ir_instr *sum = ir_foldable(&s->walk.ir, offset, IR_IADD);

    if (!amd_is_vgpr(s, *vector)) {
        *scalar = *vector;
        *vector = mach_undefined(1);
        return;
    }

    for (unsigned i = 0; i < 2 && sum && ir_cannot_wrap(&s->walk.ir, sum); i++) {
        if (!amd_is_vgpr(s, amd_value(s, sum->src[i]))) {
            *scalar = amd_value(s, sum->src[i]);
            *vector = amd_value(s, sum->src[1 - i]);
        }
    }
}

/* Only the VGPR and the instruction's own offset are sure to count towards a buffer's bounds. So
 * under robust access the scalar offset stays zero, and a sum saturates instead of wrapping. */
static void address_buffer(struct amd_selection *s, const struct ir_instr *instr, bool may_share,
                           struct amd_access *access)
{
    struct mach_operand vector = offset_of(s, instr);
    struct mach_operand scalar = mach_undefined(1);
    struct mach_operand excess = mach_constant(instr->offset_B & ~AMD_MAX_MUBUF_OFFSET_B);

    if (!s->walk.shader->compile->input->robust_buffer_access) {
        if (instr->src[IR_OFFSET] && may_share)
            share_offset(s, instr->src[IR_OFFSET], &vector, &scalar);
        if (excess.value)
            scalar = add_constant(s, scalar, excess.value);
    } else if (excess.value && vector.kind == MACH_UNDEFINED) {
        vector = excess;
    } else if (excess.value) {
        vector = amd_valu(s, AMD_V_ADD_NC_U32, AMD_LIST(excess, vector));
        amd_fields(amd_last(s))->clamp = true;
    }

    if (scalar.kind == MACH_UNDEFINED)
        scalar = mach_constant(0);
    access->sources[AMD_SRC_SOFFSET] =
        amd_is_inline(scalar, AMD_TYPE_U32) ? scalar : amd_to_sgpr(s, scalar);
    access->sources[AMD_SRC_BASE] = amd_sgprs(s, instr->src[IR_BASE]);
    access->memory.offset = instr->offset_B & AMD_MAX_MUBUF_OFFSET_B;
    access->memory.offen = vector.kind != MACH_UNDEFINED;
    if (access->memory.offen)
        access->sources[AMD_SRC_ADDRESS] = amd_to_vgpr(s, vector);
}

/* Leaves in the instruction the bits of the constant that `held_bits` names, and adds the others.
 */
static struct mach_operand offset_holding(struct amd_selection *s, const struct ir_instr *instr,
                                          uint32_t held_bits, struct amd_access *access)
{
    struct mach_operand offset = offset_of(s, instr);
    uint32_t excess = instr->offset_B & ~held_bits;

    access->memory.offset = instr->offset_B & held_bits;
    if (excess || offset.kind == MACH_UNDEFINED)
        return add_constant(s, offset, excess);
    return offset;
}

static void address_scratch(struct amd_selection *s, const struct ir_instr *instr,
                            struct amd_access *access)
{
    struct mach_operand offset = offset_holding(s, instr, AMD_MAX_FLAT_OFFSET_B, access);

    if (amd_is_vgpr(s, offset))
        access->sources[AMD_SRC_ADDRESS] = offset;
    else if (offset.kind != MACH_CONSTANT || offset.value)
        access->sources[AMD_SRC_BASE] = amd_to_sgpr(s, offset);
}

unsigned amd_pair_element_B(const struct ir_instr *instr, unsigned words)
{
    bool is_pair = instr->space == IR_SPACE_SHARED && (words == 2 || words == 4) &&
                   instr->align_B < 4 * words && instr->op != IR_ATOMIC;
    return is_pair ? 2 * words : 0;
}

static void address_shared(struct amd_selection *s, const struct ir_instr *instr, unsigned words,
                           struct amd_access *access)
{
    unsigned element_B = amd_pair_element_B(instr, words);
    uint32_t held_bits = element_B ? MAX_DS_PAIR_OFFSET * element_B : MAX_DS_OFFSET_B;

    /* The second element of a pair needs an offset that fits as well. */
    if (element_B && (instr->offset_B & held_bits) == held_bits)
        held_bits -= element_B;

    access->sources[AMD_SRC_ADDRESS] = amd_to_vgpr(s, offset_holding(s, instr, held_bits, access));
    if (element_B) {
        access->memory.offset /= (int32_t)element_B;
        access->memory.offset1 = access->memory.offset + 1;
    }
}

/* For a buffer or shared memory the hardware adds a VGPR and the instruction's offset in 32 bits,
 * so that offset can take in a constant even from a sum that may wrap. Whether a buffer's bound is
 * checked before or after such a wrap is not known, so exact robustness keeps those sums. */
static struct ir_instr fold_constant_offset(const struct amd_selection *s, struct ir_instr access,
                                            uint32_t max_offset_B)
{
    const struct ir_instr *sum = amd_def(s, access.src[IR_OFFSET]);
    bool may_wrap =
        access.space != IR_SPACE_BUFFER || !s->walk.shader->compile->input->robust_buffer_access2;

    if (sum->op == IR_IADD && ir_is_constant(&s->walk.ir, sum->src[1]) &&
        (may_wrap || ir_cannot_wrap(&s->walk.ir, sum)) &&
        amd_is_vgpr(s, amd_value(s, sum->src[0])) &&
        amd_def(s, sum->src[1])->constant + access.offset_B <= max_offset_B) {
        access.src[IR_OFFSET] = sum->src[0];
        access.offset_B += (int32_t)amd_def(s, sum->src[1])->constant;
    }
    return access;
}

struct amd_access amd_begin_access(struct amd_selection *s, const struct ir_instr *instr,
                                   unsigned words)
{
    struct amd_access access = {.path = AMD_THROUGH_GLOBAL};
    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++)
        access.sources[i] = mach_undefined(1);

    if (instr->space == IR_SPACE_BUFFER) {
        access.path = AMD_THROUGH_MUBUF;
        struct ir_instr folded = fold_constant_offset(s, *instr, AMD_MAX_MUBUF_OFFSET_B);
        address_buffer(s, &folded, folded.offset_B == instr->offset_B, &access);
    } else if (instr->space == IR_SPACE_SHARED) {
        access.path = AMD_THROUGH_DS;
        struct ir_instr folded = fold_constant_offset(s, *instr, MAX_DS_OFFSET_B);
        address_shared(s, &folded, words, &access);
    } else if (instr->space == IR_SPACE_SCRATCH) {
        access.path = AMD_THROUGH_SCRATCH;
        address_scratch(s, instr, &access);
    } else if (instr->space == IR_SPACE_PRIVATE) {
        amd_reject(s);
    } else {
        address_global(s, instr, &access);
    }
    return access;
}

/* A scalar load from a buffer needs no instruction to round its offset down to a word. */
static struct mach_operand scalar_offset_of(struct amd_selection *s, const struct ir_instr *instr)
{
    const struct ir_instr *mask = ir_foldable(&s->walk.ir, instr->src[IR_OFFSET], IR_IAND);
    if (mask && instr->space == IR_SPACE_BUFFER && instr->offset_B % 4 == 0 &&
        ir_is_constant_of(&s->walk.ir, mask->src[1], ~3U) && amd_is_scalar(s, mask->src[0]))
        return amd_scalar(s, mask->src[0]);

    return amd_to_scalar(s, offset_of(s, instr));
}

struct amd_access amd_begin_scalar_access(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand base = base_of(s, instr);
    struct mach_operand offset = scalar_offset_of(s, instr);
    struct amd_access access = {.sources = {mach_undefined(1), mach_undefined(1)}};
    int32_t offset_B = instr->offset_B;

    /* The hardware drops the two lowest bits of each part of the address. */
    if (offset_B >= 0 && offset_B <= MAX_SMEM_OFFSET_B - 4 * IR_MAX_COMPONENTS && offset_B % 4 == 0)
        access.memory.offset = offset_B;
    else if (instr->space == IR_SPACE_BUFFER)
        offset = add_constant(s, offset, offset_B);
    else
        base = add_constant(s, base, offset_B);

    bool is_base_aligned =
        instr->space == IR_SPACE_BUFFER || (instr->space != IR_SPACE_GLOBAL && offset_B % 4 == 0);
    if (!is_base_aligned && instr->src[IR_OFFSET] &&
        s->walk.shader->ranges.at[instr->src[IR_OFFSET]].low_zeros < 2) {
        base = add_to_address(s, base, offset, 0);
        offset = mach_undefined(1);
    }

    access.sources[AMD_SRC_BASE] = base;
    access.sources[AMD_SRC_SOFFSET] = amd_to_sgpr(s, offset);
    return access;
}
