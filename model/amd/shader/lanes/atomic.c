/* Atomics, in LDS and in memory. They are atomic on the host too, since workgroups run in parallel.
 */
#include "model/amd/shader/lanes/host.h"
#include "model/amd/shader/lanes/transfer.h"

#include <math.h>

struct update {
    enum amd_atomic atomic;
    enum amd_type type;
    bool flushes; /* f32 denormals */
    uint64_t data;
    uint64_t second_data;
};

static double float_value(const struct update *update, uint64_t bits)
{
    if (update->type == AMD_TYPE_F64)
        return double_from_bits(bits);
    return float_from_bits(update->flushes ? flush_f32_bits(bits) : bits);
}

static bool is_equal(const struct update *update, uint64_t a, uint64_t b)
{
    if (amd_type_is_float(update->type))
        return float_value(update, a) == float_value(update, b);
    return a == b;
}

/* Whether a minimum or a maximum takes the data. A NaN loses, and -0 is below +0. */
static bool data_wins(const struct update *update, uint64_t old)
{
    bool wants_less = update->atomic == AMD_ATOMIC_MIN;
    unsigned bits = amd_type_sizes_B[update->type] * 8;

    if (amd_type_is_float(update->type)) {
        double data = float_value(update, update->data);
        double other = float_value(update, old);
        if (isunordered(data, other))
            return !isnan(data);
        return (data == other ? signbit(data) != 0 : data < other) == wants_less;
    }

    if (amd_type_is_signed(update->type))
        return (sign_extend(update->data, bits) < sign_extend(old, bits)) == wants_less;
    return (update->data < old) == wants_less;
}

static uint64_t sum(const struct update *update, uint64_t old)
{
    if (update->type != AMD_TYPE_F32)
        return old + update->data;

    float value = (float)float_value(update, old) + (float)float_value(update, update->data);
    return float_to_bits(update->flushes ? flush_f32(value) : value);
}

static uint64_t new_value(const struct update *update, uint64_t old)
{
    uint64_t data = update->data;

    switch (update->atomic) {
    case AMD_ATOMIC_CMPSWAP:
        return is_equal(update, old, update->second_data) ? data : old;
    case AMD_ATOMIC_CMPST:
        return is_equal(update, old, data) ? update->second_data : old;
    case AMD_ATOMIC_ADD:
        return sum(update, old);
    case AMD_ATOMIC_SUB:
        return old - data;
    case AMD_ATOMIC_RSUB:
        return data - old;
    case AMD_ATOMIC_CSUB:
        return old - MIN(old, data);
    case AMD_ATOMIC_MIN:
    case AMD_ATOMIC_MAX:
        return data_wins(update, old) ? data : old;
    case AMD_ATOMIC_AND:
        return old & data;
    case AMD_ATOMIC_OR:
        return old | data;
    case AMD_ATOMIC_XOR:
        return old ^ data;
    case AMD_ATOMIC_MSKOR:
        return (old & ~data) | update->second_data;
    case AMD_ATOMIC_INC:
        return old >= data ? 0 : old + 1;
    case AMD_ATOMIC_DEC:
        return old == 0 || old > data ? data : old - 1;
    default:
        return data;
    }
}

static uint64_t update_32(const struct update *update, void *host)
{
    _Atomic uint32_t *word = host;
    uint32_t old = atomic_load_explicit(word, memory_order_relaxed);

    while (!atomic_compare_exchange_weak(word, &old, (uint32_t)new_value(update, old)))
        continue;
    return old;
}

static uint64_t update_64(const struct update *update, void *host)
{
    _Atomic uint64_t *word = host;
    uint64_t old = atomic_load_explicit(word, memory_order_relaxed);

    while (!atomic_compare_exchange_weak(word, &old, new_value(update, old)))
        continue;
    return old;
}

void update_atomically(struct transfer *transfer, const struct piece *piece, uint32_t *old_values)
{
    struct wave *wave = transfer->wave;
    const struct amd_op_info *info = step_info(transfer->step);
    struct update update = {
        .atomic = info->atomic,
        .type = info->memory_type,
        .flushes = !(FIELD_GET(SQ_WAVE_MODE__FP_DENORM_32, wave->mode) & SQ_DENORM_ALLOW_INPUT),
    };

    unsigned second_reg = piece->data_reg;
    if (info->atomic == AMD_ATOMIC_CMPSWAP)
        second_reg += piece->size_B / 4;
    else if (info->atomic == AMD_ATOMIC_CMPST || info->atomic == AMD_ATOMIC_MSKOR)
        second_reg = transfer->step->instr.src[AMD_SRC_DATA1];
    const uint32_t *data = wave_vgpr(wave, piece->data_reg);
    const uint32_t *second_data = wave_vgpr(wave, second_reg);

    if (amd_type_is_float(update.type))
        use_float_unit(wave, update.type == AMD_TYPE_F64 ? FLOAT_UNIT_64 : FLOAT_UNIT_NEAREST);

    for (uint64_t lanes = piece->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);

        if (piece->size_B == 8) {
            update.data = lane_64(data, lane);
            update.second_data = lane_64(second_data, lane);
            set_lane_64(old_values, lane, update_64(&update, piece->hosts[lane]));
        } else {
            update.data = data[lane];
            update.second_data = second_data[lane];
            old_values[lane] = update_32(&update, piece->hosts[lane]);
        }
    }
}
