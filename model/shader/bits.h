/* Operations on bits that several kinds of instruction have. `bits` is 32 or 64. */
#ifndef MODEL_SHADER_BITS_H
#define MODEL_SHADER_BITS_H

#include "util/macros.h"

static inline uint64_t join_halves(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

static inline uint64_t reversed_bits(uint64_t value, unsigned bits)
{
    value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
    value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
    value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(value) >> (64 - bits);
}

/* These three give all ones if they find nothing. */
static inline uint32_t first_one_from_bottom(uint64_t value)
{
    return value ? lowest_bit(value) : UINT32_MAX;
}

static inline uint32_t first_one_from_top(uint64_t value, unsigned bits)
{
    return value ? bits - 1 - highest_bit(value) : UINT32_MAX;
}

static inline uint32_t first_change_from_top(uint64_t value, unsigned bits)
{
    int64_t number = sign_extend(value, bits);
    return first_one_from_top(number < 0 ? ~number : number, bits);
}

#endif
