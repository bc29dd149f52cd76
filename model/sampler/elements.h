/* Reading and writing elements by their GPU addresses, up to SAMPLER_MAX_LANES at a time. */
#ifndef MODEL_SAMPLER_ELEMENTS_H
#define MODEL_SAMPLER_ELEMENTS_H

#include "model/sampler/sampler.h"

/* Gives a value for each of `count` places. Those that are not in `inside` read as zeros in the
 * format's fields. `texels` says which of a block to take, and is needed for compressed formats
 * only. False means a fault. */
bool elements_read(const struct texture_port *port, struct texel_format format,
                   const uint64_t *addresses, const uint8_t *texels, uint64_t inside,
                   unsigned count, union texel_value *values);

bool elements_write(const struct texture_port *port, struct texel_format format,
                    const uint64_t *addresses, uint64_t lanes, const union texel_value *values);

static inline uint32_t row_integer(const uint32_t *row, unsigned lane)
{
    return row ? row[lane] : 0;
}

static inline float row_float(const uint32_t *row, unsigned lane)
{
    return float_from_bits(row_integer(row, lane));
}

/* One more than the highest lane */
static inline unsigned lane_span(uint64_t lanes)
{
    return lanes ? highest_bit(lanes) + 1 : 0;
}

#endif
