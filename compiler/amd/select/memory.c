/* Loads, stores, atomics and barriers. */
#include "compiler/amd/select/addresses.h"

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

static const uint16_t loads[AMD_PATH_COUNT][SIZE_COUNT] = {
    VMEM_LOADS(AMD_BUFFER_LOAD),
    VMEM_LOADS(AMD_GLOBAL_LOAD),
    {AMD_DS_READ_U8, AMD_DS_READ_U16, AMD_DS_READ_B32, AMD_DS_READ_B64, AMD_DS_READ_B96,
     AMD_DS_READ_B128},
    VMEM_LOADS(AMD_SCRATCH_LOAD),
};

static const uint16_t stores[AMD_PATH_COUNT][SIZE_COUNT] = {
    VMEM_STORES(AMD_BUFFER_STORE),
    VMEM_STORES(AMD_GLOBAL_STORE),
    {AMD_DS_WRITE_B8, AMD_DS_WRITE_B16, AMD_DS_WRITE_B32, AMD_DS_WRITE_B64, AMD_DS_WRITE_B96,
     AMD_DS_WRITE_B128},
    VMEM_STORES(AMD_SCRATCH_STORE),
};

static const uint16_t signed_loads[AMD_PATH_COUNT][ONE_WORD] = {
    {AMD_BUFFER_LOAD_SBYTE, AMD_BUFFER_LOAD_SSHORT},
    {AMD_GLOBAL_LOAD_SBYTE, AMD_GLOBAL_LOAD_SSHORT},
    {AMD_DS_READ_I8, AMD_DS_READ_I16},
    {AMD_SCRATCH_LOAD_SBYTE, AMD_SCRATCH_LOAD_SSHORT},
};

/* These store from the upper half of their register. */
static const uint16_t high_stores[AMD_PATH_COUNT][ONE_WORD] = {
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
                          struct mach_operand result, const struct amd_access *access)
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

/* A wave64 accesses memory half by half, so another wave's store may come between the halves. */
static bool may_tear(const struct amd_selection *s, const struct ir_instr *load)
{
    return s->program->wave_size == 64 && load->flags & (IR_COHERENT | IR_VOLATILE);
}

static void define_from_first_lane(struct amd_selection *s, struct mach_operand loaded)
{
    struct mach_operand words[MACH_MAX_WORDS];

    mach_emit_split(&s->walk, loaded, words);
    for (unsigned i = 0; i < loaded.words; i++)
        words[i] = amd_to_scalar(s, words[i]);
    amd_define_words(s, s->walk.at, words);
}

static void select_vector_load(struct amd_selection *s, const struct ir_instr *instr)
{
    struct amd_value *value = &s->values[s->walk.at];
    unsigned words = ir_word_count(instr);
    if (words > 4)
        amd_reject(s);

    struct amd_access access = amd_begin_access(s, instr, words);
    enum amd_op op = loads[access.path][size_of(instr)];
    value->upper = MACH_UPPER_ZERO;

    if (instr->bits < 32 && amd_def(s, s->walk.ir.last_users[s->walk.at])->op == IR_SEXT) {
        op = signed_loads[access.path][size_of(instr)];
        value->upper = MACH_UPPER_SIGN;
    } else if (amd_pair_element_B(instr, words)) {
        op = words == 2 ? AMD_DS_READ2_B32 : AMD_DS_READ2_B64;
    }

    struct mach_operand result = mach_new_temp(s->walk.mach, AMD_VGPR, words);
    access.memory.glc = bypasses_caches(instr);
    access.memory.dlc = access.memory.glc;
    finish_access(s, instr, op, result, &access);

    if (!s->walk.divergent[s->walk.at] && may_tear(s, instr))
        define_from_first_lane(s, result);
    else
        amd_define(s, s->walk.at, result);
}

/* Loads a power of two of words, from word `first` of the access on. */
static struct mach_operand load_scalars(struct amd_selection *s, const struct ir_instr *instr,
                                        struct amd_access access, unsigned first, unsigned count)
{
    enum amd_op op = instr->space == IR_SPACE_BUFFER ? AMD_S_BUFFER_LOAD_DWORD : AMD_S_LOAD_DWORD;
    struct mach_operand result = mach_new_temp(s->walk.mach, AMD_SGPR, count);

    access.memory.offset += 4 * first;
    finish_access(s, instr, op + lowest_bit(count), result, &access);
    return result;
}

static void select_scalar_load(struct amd_selection *s, const struct ir_instr *instr)
{
    struct amd_access access = amd_begin_scalar_access(s, instr);
    unsigned count = ir_word_count(instr);

    if (count != 3) {
        amd_define(s, s->walk.at, load_scalars(s, instr, access, 0, count));
        return;
    }

    /* There is no load of three words. Only a buffer may be read past them. */
    struct mach_operand words[4];
    if (instr->space == IR_SPACE_BUFFER) {
        mach_emit_split(&s->walk, load_scalars(s, instr, access, 0, 4), words);
    } else {
        mach_emit_split(&s->walk, load_scalars(s, instr, access, 0, 2), words);
        words[2] = load_scalars(s, instr, access, 2, 1);
    }
    amd_define_words(s, s->walk.at, words);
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
                words[i] = amd_word(s, s->walk.at, i);
        }
        if (is_all_loaded)
            return;
    }
    amd_define_words(s, s->walk.at, words);
}

bool amd_is_scalar_load(const struct amd_selection *s, ir_value value)
{
    const struct ir_instr *instr = amd_def(s, value);

    return instr->op == IR_LOAD && !s->walk.divergent[value] && instr->bits >= 32 &&
           instr->space != IR_SPACE_SHARED && is_reorderable(instr);
}

static struct mach_operand collect_words(struct amd_selection *s, ir_value value, unsigned first,
                                         unsigned count)
{
    if (count == 1)
        return amd_to_vgpr(s, amd_word(s, value, first));
    return mach_emit_collect(&s->walk, AMD_VGPR,
                             AMD_LIST(amd_word(s, value, first), amd_word(s, value, first + 1)));
}

static void select_store(struct amd_selection *s, const struct ir_instr *instr)
{
    ir_value data = instr->src[IR_DATA];
    unsigned words = ir_word_count(amd_def(s, data));
    enum size size = size_of(amd_def(s, data));
    struct amd_access access = amd_begin_access(s, instr, words);
    enum amd_op op = stores[access.path][size];

    if (size < ONE_WORD) {
        struct ir_field field = ir_find_field(&s->walk.ir, data, true);
        if (field.offset == 16 && field.count == amd_def(s, data)->bits) {
            op = high_stores[access.path][size];
            data = field.value;
        }
    }

    if (amd_pair_element_B(instr, words)) {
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
                                 struct amd_access *access)
{
    const struct atomic_ops *ops = &atomics[instr->atomic];
    unsigned words = ir_word_count(instr);
    bool returns = ir_uses(&s->walk.ir, s->walk.at) || !ops->shared[words - 1];

    access->sources[AMD_SRC_DATA] = amd_vgprs(s, instr->src[IR_DATA]);
    if (instr->atomic == IR_ATOMIC_COMPARE_SWAP) {
        access->sources[AMD_SRC_DATA1] = access->sources[AMD_SRC_DATA];
        access->sources[AMD_SRC_DATA] = amd_vgprs(s, instr->src[IR_COMPARE]);
    }

    if (returns) {
        struct mach_operand result = mach_new_temp(s->walk.mach, AMD_VGPR, words);
        finish_access(s, instr, ops->shared_returning[words - 1], result, access);
        amd_define(s, s->walk.at, result);
    } else {
        finish_access(s, instr, ops->shared[words - 1], mach_undefined(1), access);
    }
}

static void select_memory_atomic(struct amd_selection *s, const struct ir_instr *instr,
                                 struct amd_access *access)
{
    const struct atomic_ops *ops = &atomics[instr->atomic];
    unsigned words = ir_word_count(instr);
    enum amd_op op = (access->path == AMD_THROUGH_MUBUF ? ops->buffer : ops->global)[words - 1];
    struct mach_operand *data = &access->sources[AMD_SRC_DATA];
    struct mach_operand parts[4];

    if (instr->atomic == IR_ATOMIC_COMPARE_SWAP) {
        for (unsigned i = 0; i < 2 * words; i++)
            parts[i] = amd_word(s, instr->src[IR_DATA + i / words], i % words);
        *data = mach_emit_collect(&s->walk, AMD_VGPR, parts, 2 * words);
    } else {
        *data = amd_vgprs(s, instr->src[IR_DATA]);
    }

    if (!ir_uses(&s->walk.ir, s->walk.at)) {
        finish_access(s, instr, op, mach_undefined(1), access);
        return;
    }

    /* A buffer atomic returns in the registers of its data. */
    bool is_tied = access->path == AMD_THROUGH_MUBUF;
    struct mach_operand result =
        mach_new_temp(s->walk.mach, AMD_VGPR, is_tied ? data->words : words);
    *data = mach_with(*data, is_tied ? MACH_TIED : 0);
    access->memory.glc = true;
    finish_access(s, instr, op, result, access);

    mach_emit_split(&s->walk, result, parts);
    amd_define_words(s, s->walk.at, parts);
}

void amd_select_access(struct amd_selection *s, const struct ir_instr *instr)
{
    if (instr->op == IR_STORE) {
        select_store(s, instr);
    } else if (instr->op == IR_ATOMIC) {
        struct amd_access access = amd_begin_access(s, instr, ir_word_count(instr));
        if (access.path == AMD_THROUGH_SCRATCH)
            amd_reject(s);
        else if (access.path == AMD_THROUGH_DS)
            select_shared_atomic(s, instr, &access);
        else
            select_memory_atomic(s, instr, &access);
    } else if (instr->space == IR_SPACE_ROOT && !instr->src[IR_OFFSET]) {
        select_root_load(s, instr);
    } else if (amd_is_scalar_load(s, s->walk.at)) {
        select_scalar_load(s, instr);
    } else {
        select_vector_load(s, instr);
    }
}

void amd_select_barrier(struct amd_selection *s, const struct ir_instr *instr)
{
    bool has_several_waves = ir_workgroup_lanes(s->walk.shader) > s->program->wave_size;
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
