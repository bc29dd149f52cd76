#include "model/shader/atomic.h"

#include "util/half.h"

#include <math.h>
#include <stdatomic.h>

static uint32_t flushed(const struct atomic_update *update, uint32_t bits)
{
    uint32_t sign = bits & float_to_bits(-0.0F);
    return update->flushes && !(bits & float_to_bits(INFINITY)) ? sign : bits;
}

static double float_value(const struct atomic_update *update, uint64_t bits)
{
    if (update->size_B == 8)
        return double_from_bits(bits);
    return float_from_bits(flushed(update, bits));
}

static bool is_equal(const struct atomic_update *update, uint64_t a, uint64_t b)
{
    if (update->is_float)
        return float_value(update, a) == float_value(update, b);
    return a == b;
}

/* Whether a minimum or a maximum takes the data. A NaN loses, and -0 is below +0. */
static bool data_wins(const struct atomic_update *update, uint64_t old)
{
    bool wants_less = update->operation == ATOMIC_MIN;
    unsigned bits = update->size_B * 8;

    if (update->is_float) {
        double data = float_value(update, update->data);
        double other = float_value(update, old);
        if (isunordered(data, other))
            return !isnan(data);
        return (data == other ? signbit(data) != 0 : data < other) == wants_less;
    }

    if (update->is_signed)
        return (sign_extend(update->data, bits) < sign_extend(old, bits)) == wants_less;
    return (update->data < old) == wants_less;
}

static uint64_t sum(const struct atomic_update *update, uint64_t old)
{
    if (!update->is_float)
        return old + update->data;
    if (update->size_B == 8)
        return double_to_bits(double_from_bits(old) + double_from_bits(update->data));

    float value = (float)float_value(update, old) + (float)float_value(update, update->data);
    return flushed(update, float_to_bits(value));
}

static uint32_t sum_of_halves(uint16_t a, uint16_t b)
{
    return half_from_double((double)half_to_float(a) + half_to_float(b));
}

static uint64_t new_value(const struct atomic_update *update, uint64_t old)
{
    uint64_t data = update->data;

    switch (update->operation) {
    case ATOMIC_ADD_HALVES:
        return sum_of_halves(old, data) | sum_of_halves(old >> 16, data >> 16) << 16;
    case ATOMIC_SWAP_IF_EQUAL_TO_SECOND:
        return is_equal(update, old, update->second_data) ? data : old;
    case ATOMIC_STORE_SECOND_IF_EQUAL:
        return is_equal(update, old, data) ? update->second_data : old;
    case ATOMIC_ADD:
        return sum(update, old);
    case ATOMIC_SUB:
        return old - data;
    case ATOMIC_SUB_FROM:
        return data - old;
    case ATOMIC_SUB_CLAMPED:
        return old - MIN(old, data);
    case ATOMIC_MIN:
    case ATOMIC_MAX:
        return data_wins(update, old) ? data : old;
    case ATOMIC_AND:
        return old & data;
    case ATOMIC_OR:
        return old | data;
    case ATOMIC_XOR:
        return old ^ data;
    case ATOMIC_CLEAR_AND_SET:
        return (old & ~data) | update->second_data;
    case ATOMIC_INC:
        return old >= data ? 0 : old + 1;
    case ATOMIC_DEC:
        return old == 0 || old > data ? data : old - 1;
    default:
        return data;
    }
}

static uint64_t update_32(const struct atomic_update *update, void *host)
{
    _Atomic uint32_t *word = host;
    uint32_t old = atomic_load_explicit(word, memory_order_relaxed);

    while (!atomic_compare_exchange_weak(word, &old, (uint32_t)new_value(update, old)))
        continue;
    return old;
}

static uint64_t update_64(const struct atomic_update *update, void *host)
{
    _Atomic uint64_t *word = host;
    uint64_t old = atomic_load_explicit(word, memory_order_relaxed);

    while (!atomic_compare_exchange_weak(word, &old, new_value(update, old)))
        continue;
    return old;
}

uint64_t atomic_apply(const struct atomic_update *update, void *host)
{
    return update->size_B == 8 ? update_64(update, host) : update_32(update, host);
}
