/* Loads, stores, atomics and barriers. */
#include "compiler/amd/select/selection.h"

/* The largest constant offsets that the instructions hold. */
#define MAX_SMEM_OFFSET_B 0xfffff
#define MAX_MUBUF_OFFSET_B 0xfff
#define MAX_DS_OFFSET_B 0xffff
#define MAX_DS_PAIR_OFFSET 0xff
#define MAX_FLAT_OFFSET_B 0x7ff
#define MIN_FLAT_OFFSET_B (-0x800)

/* How many IR instructions may share the sum of an address and a constant. */
#define SUM_REACH 512

enum path {
    THROUGH_MUBUF,
    THROUGH_GLOBAL,
    THROUGH_DS,
    THROUGH_SCRATCH,
    PATH_COUNT,
};

enum size {
    BYTE,
    SHORT,
    ONE_WORD,
    TWO_WORDS,
    THREE_WORDS,
    FOUR_WORDS,
    SIZE_COUNT,
};

#define VMEM_LOADS(stem)                                                                          \
    {                                                                                             \
        stem##_UBYTE, stem##_USHORT, stem##_DWORD, stem##_DWORDX2, stem##_DWORDX3, stem##_DWORDX4 \
    }
#define VMEM_STORES(stem)                                                                       \
    {                                                                                           \
        stem##_BYTE, stem##_SHORT, stem##_DWORD, stem##_DWORDX2, stem##_DWORDX3, stem##_DWORDX4 \
    }

static const uint16_t loads[PATH_COUNT][SIZE_COUNT] = {
    VMEM_LOADS(AMD_BUFFER_LOAD),
    VMEM_LOADS(AMD_GLOBAL_LOAD),
    {AMD_DS_READ_U8, AMD_DS_READ_U16, AMD_DS_READ_B32, AMD_DS_READ_B64, AMD_DS_READ_B96,
     AMD_DS_READ_B128},
    VMEM_LOADS(AMD_SCRATCH_LOAD),
};

static const uint16_t stores[PATH_COUNT][SIZE_COUNT] = {
    VMEM_STORES(AMD_BUFFER_STORE),
    VMEM_STORES(AMD_GLOBAL_STORE),
    {AMD_DS_WRITE_B8, AMD_DS_WRITE_B16, AMD_DS_WRITE_B32, AMD_DS_WRITE_B64, AMD_DS_WRITE_B96,
     AMD_DS_WRITE_B128},
    VMEM_STORES(AMD_SCRATCH_STORE),
};

static const uint16_t signed_loads[PATH_COUNT][ONE_WORD] = {
    {AMD_BUFFER_LOAD_SBYTE, AMD_BUFFER_LOAD_SSHORT},
    {AMD_GLOBAL_LOAD_SBYTE, AMD_GLOBAL_LOAD_SSHORT},
    {AMD_DS_READ_I8, AMD_DS_READ_I16},
    {AMD_SCRATCH_LOAD_SBYTE, AMD_SCRATCH_LOAD_SSHORT},
};

/* These store from the upper half of their register. */
static const uint16_t high_stores[PATH_COUNT][ONE_WORD] = {
    {AMD_BUFFER_STORE_BYTE_D16_HI, AMD_BUFFER_STORE_SHORT_D16_HI},
    {AMD_GLOBAL_STORE_BYTE_D16_HI, AMD_GLOBAL_STORE_SHORT_D16_HI},
    {AMD_DS_WRITE_B8_D16_HI, AMD_DS_WRITE_B16_D16_HI},
    {AMD_SCRATCH_STORE_BYTE_D16_HI, AMD_SCRATCH_STORE_SHORT_D16_HI},
};

/* Each for 32 and 64 bits. */
struct atomic_ops {
    uint16_t buffer[2];
    uint16_t global[2];
    uint16_t shared[2];
    uint16_t shared_returning[2];
};

#define ATOMIC(name, ds_name, ds_type)                                                    \
    {                                                                                     \
        {AMD_BUFFER_ATOMIC_##name, AMD_BUFFER_ATOMIC_##name##_X2},                        \
            {AMD_GLOBAL_ATOMIC_##name, AMD_GLOBAL_ATOMIC_##name##_X2},                    \
            {AMD_DS_##ds_name##_##ds_type##32, AMD_DS_##ds_name##_##ds_type##64},         \
            {AMD_DS_##ds_name##_RTN_##ds_type##32, AMD_DS_##ds_name##_RTN_##ds_type##64}, \
    }

static const struct atomic_ops atomics[IR_ATOMIC_COUNT] = {
    [IR_ATOMIC_ADD] = ATOMIC(ADD, ADD, U),
    [IR_ATOMIC_UMIN] = ATOMIC(UMIN, MIN, U),
    [IR_ATOMIC_UMAX] = ATOMIC(UMAX, MAX, U),
    [IR_ATOMIC_IMIN] = ATOMIC(SMIN, MIN, I),
    [IR_ATOMIC_IMAX] = ATOMIC(SMAX, MAX, I),
    [IR_ATOMIC_AND] = ATOMIC(AND, AND, B),
    [IR_ATOMIC_OR] = ATOMIC(OR, OR, B),
    [IR_ATOMIC_XOR] = ATOMIC(XOR, XOR, B),
    [IR_ATOMIC_COMPARE_SWAP] = ATOMIC(CMPSWAP, CMPST, B),
    [IR_ATOMIC_SWAP] = {.buffer = {AMD_BUFFER_ATOMIC_SWAP, AMD_BUFFER_ATOMIC_SWAP_X2},
                        .global = {AMD_GLOBAL_ATOMIC_SWAP, AMD_GLOBAL_ATOMIC_SWAP_X2},
                        .shared_returning = {AMD_DS_WRXCHG_RTN_B32, AMD_DS_WRXCHG_RTN_B64}},
};

/* A memory instruction in the making. */
struct access {
    enum path path;
    struct mach_operand sources[AMD_MAX_SOURCES];
    struct amd_memory memory;
};

/* ---- Addresses ---- */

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
    amd_split(s, address, halves);

    if (!amd_is_vgpr(s, address)) {
        halves[0] = amd_salu(s, AMD_S_ADD_U32, AMD_LIST(halves[0], word));
        halves[1] = amd_salu(s, AMD_S_ADDC_U32, AMD_LIST(halves[1], mach_constant(high)));
        return amd_collect(s, AMD_SGPR, halves, 2);
    }

    halves[0] = amd_valu(s, AMD_V_ADD_CO_U32, AMD_LIST(word, halves[0]));
    halves[1] = amd_valu(s, AMD_V_ADD_CO_CI_U32,
                         AMD_LIST(mach_constant(high), halves[1], amd_last_carry(s)));
    return amd_collect(s, AMD_VGPR, halves, 2);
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
            s->at < cached->sum.usable_before)
            return cached->sum.operand;
    }

    struct mach_operand word = mach_constant(addend);
    struct mach_operand sum = operand.words == 1
                                  ? add_words(s, operand, word)
                                  : add_to_address(s, operand, word, addend < 0 ? UINT32_MAX : 0);
    struct amd_copy shared = {sum, MIN(s->scope_end, s->at + SUM_REACH)};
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
        uint32_t end_B = instr->offset_B + 4 * ir_word_count(instr);
        uint32_t root_B = s->shader->compile->input->layout->root_B;
        uint32_t *read_B = &s->program->info.root_read_B;

        *read_B = MAX(*read_B, instr->src[IR_OFFSET] ? root_B : MIN(end_B, root_B));
        return s->inputs.root_address;
    }

    if (instr->space == IR_SPACE_DATA) {
        if (s->at >= s->data_address.usable_before) {
            s->data_address = (struct amd_copy){mach_new_temp(s->mach, AMD_SGPR, 2), s->scope_end};
            amd_emit(s, AMD_DATA_ADDRESS, AMD_LIST(s->data_address.operand), AMD_NO_OPERANDS);
        }
        return s->data_address.operand;
    }

    ir_value base = instr->src[IR_BASE];
    return s->divergent[base] ? amd_vgprs(s, base) : amd_sgprs(s, base);
}

static void address_global(struct amd_selection *s, const struct ir_instr *instr,
                           struct access *access)
{
    struct mach_operand base = base_of(s, instr);
    struct mach_operand offset = offset_of(s, instr);
    int32_t offset_B = instr->offset_B;

    if (offset_B < MIN_FLAT_OFFSET_B || offset_B > MAX_FLAT_OFFSET_B) {
        base = add_constant(s, base, offset_B & ~MAX_FLAT_OFFSET_B);
        offset_B &= MAX_FLAT_OFFSET_B;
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
    const struct ir_instr *sum = ir_foldable(&s->ir, offset, IR_IADD);

    if (!amd_is_vgpr(s, *vector)) {
        *scalar = *vector;
        *vector = mach_undefined(1);
        return;
    }

    for (unsigned i = 0; i < 2 && sum && ir_cannot_wrap(&s->ir, sum); i++) {
        if (!amd_is_vgpr(s, amd_value(s, sum->src[i]))) {
            *scalar = amd_value(s, sum->src[i]);
            *vector = amd_value(s, sum->src[1 - i]);
        }
    }
}

/* Only the VGPR and the instruction's own offset are sure to count towards a buffer's bounds. So
 * under robust access the scalar offset stays zero, and a sum saturates instead of wrapping. */
static void address_buffer(struct amd_selection *s, const struct ir_instr *instr, bool may_share,
                           struct access *access)
{
    struct mach_operand vector = offset_of(s, instr);
    struct mach_operand scalar = mach_undefined(1);
    struct mach_operand excess = mach_constant(instr->offset_B & ~MAX_MUBUF_OFFSET_B);

    if (!s->shader->compile->input->robust_buffer_access) {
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
    access->memory.offset = instr->offset_B & MAX_MUBUF_OFFSET_B;
    access->memory.offen = vector.kind != MACH_UNDEFINED;
    if (access->memory.offen)
        access->sources[AMD_SRC_ADDRESS] = amd_to_vgpr(s, vector);
}

/* Leaves in the instruction the bits of the constant that `held_bits` names, and adds the others.
 */
static struct mach_operand offset_holding(struct amd_selection *s, const struct ir_instr *instr,
                                          uint32_t held_bits, struct access *access)
{
    struct mach_operand offset = offset_of(s, instr);
    uint32_t excess = instr->offset_B & ~held_bits;

    access->memory.offset = instr->offset_B & held_bits;
    if (excess || offset.kind == MACH_UNDEFINED)
        return add_constant(s, offset, excess);
    return offset;
}

static void address_scratch(struct amd_selection *s, const struct ir_instr *instr,
                            struct access *access)
{
    struct mach_operand offset = offset_holding(s, instr, MAX_FLAT_OFFSET_B, access);

    if (amd_is_vgpr(s, offset))
        access->sources[AMD_SRC_ADDRESS] = offset;
    else if (offset.kind != MACH_CONSTANT || offset.value)
        access->sources[AMD_SRC_BASE] = amd_to_sgpr(s, offset);
}

/* The size of each half of an access to shared memory that is too little aligned to be whole. */
static unsigned pair_element_B(const struct ir_instr *instr, unsigned words)
{
    bool is_pair = instr->space == IR_SPACE_SHARED && (words == 2 || words == 4) &&
                   instr->align_B < 4 * words && instr->op != IR_ATOMIC;
    return is_pair ? 2 * words : 0;
}

static void address_shared(struct amd_selection *s, const struct ir_instr *instr, unsigned words,
                           struct access *access)
{
    unsigned element_B = pair_element_B(instr, words);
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
 * so that offset can take in a constant even from a sum that may wrap. */
static struct ir_instr fold_constant_offset(const struct amd_selection *s, struct ir_instr access,
                                            uint32_t max_offset_B)
{
    const struct ir_instr *sum = amd_def(s, access.src[IR_OFFSET]);

    if (sum->op == IR_IADD && ir_is_constant(&s->ir, sum->src[1]) &&
        amd_is_vgpr(s, amd_value(s, sum->src[0])) &&
        amd_def(s, sum->src[1])->constant + access.offset_B <= max_offset_B) {
        access.src[IR_OFFSET] = sum->src[0];
        access.offset_B += (int32_t)amd_def(s, sum->src[1])->constant;
    }
    return access;
}

static struct access begin_access(struct amd_selection *s, const struct ir_instr *instr,
                                  unsigned words)
{
    struct access access = {.path = THROUGH_GLOBAL};
    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++)
        access.sources[i] = mach_undefined(1);

    if (instr->space == IR_SPACE_BUFFER) {
        access.path = THROUGH_MUBUF;
        struct ir_instr folded = fold_constant_offset(s, *instr, MAX_MUBUF_OFFSET_B);
        address_buffer(s, &folded, folded.offset_B == instr->offset_B, &access);
    } else if (instr->space == IR_SPACE_SHARED) {
        access.path = THROUGH_DS;
        struct ir_instr folded = fold_constant_offset(s, *instr, MAX_DS_OFFSET_B);
        address_shared(s, &folded, words, &access);
    } else if (instr->space == IR_SPACE_SCRATCH) {
        access.path = THROUGH_SCRATCH;
        address_scratch(s, instr, &access);
    } else if (instr->space == IR_SPACE_PRIVATE) {
        amd_reject(s);
    } else {
        address_global(s, instr, &access);
    }
    return access;
}

/* ---- Instructions ---- */

static bool is_reorderable(const struct ir_instr *instr)
{
    return instr->flags & IR_REORDERABLE || instr->space == IR_SPACE_ROOT ||
           instr->space == IR_SPACE_DATA;
}

/* Whether an access must go past the caches that only this part of the GPU sees. */
static bool bypasses_caches(const struct ir_instr *instr)
{
    return instr->flags & (IR_COHERENT | IR_VOLATILE) &&
           (instr->space == IR_SPACE_BUFFER || instr->space == IR_SPACE_GLOBAL);
}

/* `result` is undefined if there is none. */
static void finish_access(struct amd_selection *s, const struct ir_instr *instr, enum amd_op op,
                          struct mach_operand result, const struct access *access)
{
    struct mach_instr *emitted = amd_emit(s, op, &result, result.kind == MACH_TEMP, access->sources,
                                          amd_op_infos[op].source_count);

    amd_fields(emitted)->memory = access->memory;
    if (instr->flags & (IR_COHERENT | IR_VOLATILE))
        emitted->writes |= emitted->reads & MACH_ALL_MEMORY;
    else if (instr->op == IR_LOAD && is_reorderable(instr))
        emitted->flags |= MACH_IS_REORDERABLE;
}

static enum size size_of(const struct ir_instr *value)
{
    return value->bits < 32 ? value->bits / 16 : ONE_WORD + ir_word_count(value) - 1;
}

static void select_vector_load(struct amd_selection *s, const struct ir_instr *instr)
{
    struct amd_value *value = &s->values[s->at];
    unsigned words = ir_word_count(instr);
    if (words > 4)
        amd_reject(s);

    struct access access = begin_access(s, instr, words);
    enum amd_op op = loads[access.path][size_of(instr)];
    value->upper = AMD_UPPER_ZERO;

    if (instr->bits < 32 && amd_def(s, s->ir.last_users[s->at])->op == IR_SEXT) {
        op = signed_loads[access.path][size_of(instr)];
        value->upper = AMD_UPPER_SIGN;
    } else if (pair_element_B(instr, words)) {
        op = words == 2 ? AMD_DS_READ2_B32 : AMD_DS_READ2_B64;
    }

    struct mach_operand result = mach_new_temp(s->mach, AMD_VGPR, words);
    access.memory.glc = bypasses_caches(instr);
    access.memory.dlc = access.memory.glc;
    finish_access(s, instr, op, result, &access);
    amd_define(s, s->at, result);
}

/* Loads a power of two of words, from word `first` of the access on. */
static struct mach_operand load_scalars(struct amd_selection *s, const struct ir_instr *instr,
                                        struct access access, unsigned first, unsigned count)
{
    enum amd_op op = instr->space == IR_SPACE_BUFFER ? AMD_S_BUFFER_LOAD_DWORD : AMD_S_LOAD_DWORD;
    struct mach_operand result = mach_new_temp(s->mach, AMD_SGPR, count);

    access.memory.offset += 4 * first;
    finish_access(s, instr, op + lowest_bit(count), result, &access);
    return result;
}

static struct access begin_scalar_access(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand base = base_of(s, instr);
    struct mach_operand offset = amd_to_scalar(s, offset_of(s, instr));
    struct access access = {.sources = {mach_undefined(1), mach_undefined(1)}};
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
        s->shader->ranges.at[instr->src[IR_OFFSET]].low_zeros < 2) {
        base = add_to_address(s, base, offset, 0);
        offset = mach_undefined(1);
    }

    access.sources[AMD_SRC_BASE] = base;
    access.sources[AMD_SRC_SOFFSET] = amd_to_sgpr(s, offset);
    return access;
}

static void select_scalar_load(struct amd_selection *s, const struct ir_instr *instr)
{
    struct access access = begin_scalar_access(s, instr);
    unsigned count = ir_word_count(instr);

    if (count != 3) {
        amd_define(s, s->at, load_scalars(s, instr, access, 0, count));
        return;
    }

    struct mach_operand words[3];
    amd_split(s, load_scalars(s, instr, access, 0, 2), words);
    words[2] = load_scalars(s, instr, access, 2, 1);
    amd_define_words(s, s->at, words);
}

/* Takes the words that user SGPRs hold from there. A load that is left with no use goes later. */
static void select_root_load(struct amd_selection *s, const struct ir_instr *instr)
{
    const struct amd_inputs *inputs = &s->inputs;
    unsigned count = ir_word_count(instr);
    struct mach_operand words[IR_MAX_COMPONENTS];
    bool needs_memory = false;

    for (unsigned i = 0; i < count; i++) {
        size_t word = instr->offset_B / 4 + i;
        unsigned holder = word < ARRAY_LENGTH(inputs->holders) ? inputs->holders[word] : 0;

        words[i] = holder ? inputs->user_sgprs[holder - 1] : mach_undefined(1);
        needs_memory |= !holder && inputs->root_address.kind == MACH_TEMP;
    }

    if (needs_memory) {
        select_scalar_load(s, instr);

        bool is_all_loaded = true;
        for (unsigned i = 0; i < count; i++) {
            is_all_loaded &= words[i].kind == MACH_UNDEFINED;
            if (words[i].kind == MACH_UNDEFINED)
                words[i] = amd_word(s, s->at, i);
        }
        if (is_all_loaded)
            return;
    }
    amd_define_words(s, s->at, words);
}

bool amd_is_scalar_load(const struct amd_selection *s, ir_value value)
{
    const struct ir_instr *instr = amd_def(s, value);

    return instr->op == IR_LOAD && !s->divergent[value] && instr->bits >= 32 &&
           instr->space != IR_SPACE_SHARED && is_reorderable(instr);
}

static struct mach_operand collect_words(struct amd_selection *s, ir_value value, unsigned first,
                                         unsigned count)
{
    if (count == 1)
        return amd_to_vgpr(s, amd_word(s, value, first));
    return amd_collect(s, AMD_VGPR,
                       AMD_LIST(amd_word(s, value, first), amd_word(s, value, first + 1)));
}

static void select_store(struct amd_selection *s, const struct ir_instr *instr)
{
    ir_value data = instr->src[IR_DATA];
    unsigned words = ir_word_count(amd_def(s, data));
    enum size size = size_of(amd_def(s, data));
    struct access access = begin_access(s, instr, words);
    enum amd_op op = stores[access.path][size];

    if (size < ONE_WORD) {
        struct ir_field field = ir_find_field(&s->ir, data, true);
        if (field.offset == 16 && field.count == amd_def(s, data)->bits) {
            op = high_stores[access.path][size];
            data = field.value;
        }
    }

    if (pair_element_B(instr, words)) {
        op = words == 2 ? AMD_DS_WRITE2_B32 : AMD_DS_WRITE2_B64;
        access.sources[AMD_SRC_DATA] = collect_words(s, data, 0, words / 2);
        access.sources[AMD_SRC_DATA1] = collect_words(s, data, words / 2, words / 2);
    } else {
        access.sources[AMD_SRC_DATA] = amd_vgprs(s, data);
    }

    access.memory.glc = bypasses_caches(instr);
    finish_access(s, instr, op, mach_undefined(1), &access);
}

static void select_shared_atomic(struct amd_selection *s, const struct ir_instr *instr,
                                 struct access *access)
{
    const struct atomic_ops *ops = &atomics[instr->atomic];
    unsigned words = ir_word_count(instr);
    bool returns = ir_uses(&s->ir, s->at) || !ops->shared[words - 1];

    access->sources[AMD_SRC_DATA] = amd_vgprs(s, instr->src[IR_DATA]);
    if (instr->atomic == IR_ATOMIC_COMPARE_SWAP) {
        access->sources[AMD_SRC_DATA1] = access->sources[AMD_SRC_DATA];
        access->sources[AMD_SRC_DATA] = amd_vgprs(s, instr->src[IR_COMPARE]);
    }

    if (returns) {
        struct mach_operand result = mach_new_temp(s->mach, AMD_VGPR, words);
        finish_access(s, instr, ops->shared_returning[words - 1], result, access);
        amd_define(s, s->at, result);
    } else {
        finish_access(s, instr, ops->shared[words - 1], mach_undefined(1), access);
    }
}

static void select_memory_atomic(struct amd_selection *s, const struct ir_instr *instr,
                                 struct access *access)
{
    const struct atomic_ops *ops = &atomics[instr->atomic];
    unsigned words = ir_word_count(instr);
    enum amd_op op = (access->path == THROUGH_MUBUF ? ops->buffer : ops->global)[words - 1];
    struct mach_operand *data = &access->sources[AMD_SRC_DATA];
    struct mach_operand parts[4];

    if (instr->atomic == IR_ATOMIC_COMPARE_SWAP) {
        for (unsigned i = 0; i < 2 * words; i++)
            parts[i] = amd_word(s, instr->src[IR_DATA + i / words], i % words);
        *data = amd_collect(s, AMD_VGPR, parts, 2 * words);
    } else {
        *data = amd_vgprs(s, instr->src[IR_DATA]);
    }

    if (!ir_uses(&s->ir, s->at)) {
        finish_access(s, instr, op, mach_undefined(1), access);
        return;
    }

    /* A buffer atomic returns in the registers of its data. */
    bool is_tied = access->path == THROUGH_MUBUF;
    struct mach_operand result = mach_new_temp(s->mach, AMD_VGPR, is_tied ? data->words : words);
    *data = mach_with(*data, is_tied ? MACH_TIED : 0);
    access->memory.glc = true;
    finish_access(s, instr, op, result, access);

    amd_split(s, result, parts);
    amd_define_words(s, s->at, parts);
}

void amd_select_access(struct amd_selection *s, const struct ir_instr *instr)
{
    if (instr->op == IR_STORE) {
        select_store(s, instr);
    } else if (instr->op == IR_ATOMIC) {
        struct access access = begin_access(s, instr, ir_word_count(instr));
        if (access.path == THROUGH_SCRATCH)
            amd_reject(s);
        else if (access.path == THROUGH_DS)
            select_shared_atomic(s, instr, &access);
        else
            select_memory_atomic(s, instr, &access);
    } else if (instr->space == IR_SPACE_ROOT && !instr->src[IR_OFFSET]) {
        select_root_load(s, instr);
    } else if (amd_is_scalar_load(s, s->at)) {
        select_scalar_load(s, instr);
    } else {
        select_vector_load(s, instr);
    }
}

void amd_select_barrier(struct amd_selection *s, const struct ir_instr *instr)
{
    bool has_several_waves = ir_workgroup_lanes(s->shader) > s->program->wave_size;
    struct amd_barrier barrier = {
        .control = instr->barrier.control >= IR_SCOPE_WORKGROUP && has_several_waves,
        .scope = instr->barrier.memory,
        .acquire = instr->barrier.acquire,
        .release = instr->barrier.release,
    };

    if (barrier.scope == IR_SCOPE_WORKGROUP && !has_several_waves)
        barrier.scope = IR_SCOPE_SUBGROUP;
    if (instr->barrier.spaces & 1U << IR_SPACE_SHARED)
        barrier.memory |= MACH_SHARED_MEMORY;
    if (instr->barrier.spaces & 1U << IR_SPACE_GLOBAL)
        barrier.memory |= MACH_GLOBAL_MEMORY;

    amd_fields(amd_emit(s, AMD_BARRIER, AMD_NO_OPERANDS, AMD_NO_OPERANDS))->barrier = barrier;
}
