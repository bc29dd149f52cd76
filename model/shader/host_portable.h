/* host.h in standard C. */
#ifndef MODEL_SHADER_HOST_PORTABLE_H
#define MODEL_SHADER_HOST_PORTABLE_H

#include "model/shader/lanes.h"
#include "util/half.h"

#include <math.h>

#define HOST_FLUSHES false

static inline void host_set_mode(unsigned mode)
{
    set_standard_rounding(mode);
}

static inline uint64_t pack_mask(const uint32_t *row, unsigned count)
{
    uint64_t mask = 0;

    for (unsigned lane = 0; lane < count; lane++)
        mask |= (uint64_t)(row[lane] >> 31) << lane;
    return mask;
}

static inline uint16_t narrow_half(float value, int rounding)
{
    if (rounding == FE_TONEAREST)
        return half_from_double(value);

    uint16_t half = half_from_double_toward_zero(value);
    bool away_from_zero = rounding == (signbit(value) ? FE_DOWNWARD : FE_UPWARD);
    return half + (away_from_zero && fabsf(half_to_float(half)) < fabsf(value));
}

static inline void widen_halves(uint32_t *to, const half_bits *from, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        to[i] = float_to_bits(half_to_float(from[i]));
}

static inline void narrow_halves(half_bits *to, const uint32_t *from, unsigned count)
{
    int rounding = fegetround();

    for (unsigned i = 0; i < count; i++)
        to[i] = narrow_half(float_from_bits(from[i]), rounding);
}

static inline void widen_low(uint32_t *to, const uint32_t *from, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        to[i] = float_to_bits(half_to_float(from[i]));
}

static inline void narrow_low(uint32_t *row, unsigned count)
{
    int rounding = fegetround();

    for (unsigned i = 0; i < count; i++)
        row[i] = narrow_half(float_from_bits(row[i]), rounding);
}

static inline void gather_2(uint32_t *rows, uint8_t *const *hosts, unsigned count)
{
    for (unsigned lane = 0; lane < count; lane++) {
        /* In one load, since another thread may be storing all 64 bits. */
        uint64_t value;
        memcpy(&value, hosts[lane], sizeof(value));
        set_lane_64(rows, lane, value);
    }
}

static inline void gather_4(uint32_t *rows, uint8_t *const *hosts, unsigned count)
{
    for (unsigned lane = 0; lane < count; lane++) {
        for (unsigned i = 0; i < 4; i++)
            memcpy(&rows[i * MAX_LANES + lane], hosts[lane] + i * 4, 4);
    }
}

#endif
