/* Work on all the lanes of a wave at once. A register is a row of MAX_LANES dwords, a constant that
 * the vendor's header must have declared.
 *
 * A core compiles its lane code twice: for any host, and with LANES_AVX2 for x86-64 with AVX2.
 * VARIANT keeps the two sets of names apart. The loops are plain C for the compiler to vectorise;
 * what it cannot find by itself is in host.h. */
#ifndef MODEL_SHADER_LANES_H
#define MODEL_SHADER_LANES_H

#include "model/shader/bits.h"
#include "model/shader/float_mode.h"

#include <fenv.h>

#ifdef LANES_AVX2
#define VARIANT(name) name##_avx2
#else
#define VARIANT(name) name##_portable
#endif

/* A loop over `count` lanes, a multiple of 32, in which no lane depends on another. */
#define FOR_LANES(lane, count)                           \
    for (size_t block = 0; block < (count); block += 32) \
    _Pragma("omp simd") for (size_t lane = block; lane < block + 32; lane++)

/* A temporary register, or several in a row. */
#define ROWS(name, count) _Alignas(64) uint32_t name[(count)*MAX_LANES]

/* The halves of a row, in the order of a little-endian host's memory. */
typedef uint16_t __attribute__((may_alias)) half_bits;

enum {
    F16_SIGN = 0x8000,
    F16_EXPONENT = 0x7c00,
    F32_EXPONENT = 0x7f800000,
    F64_HIGH_EXPONENT = 0x7ff00000,
};

/* What pick_bytes takes. The bytes of the low row come first. */
enum byte_selector {
    BYTE_IN_ROW = 0x3,
    BYTE_OF_HIGH_ROW = 0x4,
    BYTE_SIGN = 0x8, /* All eight bits become the byte's highest. */
};

#define F32_SIGN UINT32_C(0x80000000)

static inline uint64_t lane_64(const uint32_t *rows, size_t lane)
{
    return join_halves(rows[lane], rows[lane + MAX_LANES]);
}

static inline void set_lane_64(uint32_t *rows, size_t lane, uint64_t value)
{
    rows[lane] = (uint32_t)value;
    rows[lane + MAX_LANES] = value >> 32;
}

ALWAYS_INLINE void fill_row(uint32_t *row, uint32_t value, unsigned count)
{
    FOR_LANES (lane, count)
        row[lane] = value;
}

/* All ones if a lane's bit is set in the mask of the 32 lanes from `block` on. */
ALWAYS_INLINE uint32_t lane_select(uint64_t mask, size_t block, size_t lane)
{
    static const uint32_t lane_bits[32] = {
        1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
        1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
        1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
        1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31,
    };
    return (uint32_t)(mask >> block) & lane_bits[lane - block] ? UINT32_MAX : 0;
}

/* Each lane becomes all ones or zero, as its bit says. */
ALWAYS_INLINE void expand_mask(uint32_t *row, uint64_t mask, unsigned count)
{
    FOR_LANES (lane, count)
        row[lane] = lane_select(mask, block, lane);
}

/* Copies the lanes that are in the mask. */
ALWAYS_INLINE void merge_row(uint32_t *to, const uint32_t *from, uint64_t mask, unsigned count)
{
    FOR_LANES (lane, count) {
        uint32_t select = lane_select(mask, block, lane);
        to[lane] = (from[lane] & select) | (to[lane] & ~select);
    }
}

/* Lane `i` of a row, as each type. */
#define U32(row) ((row)[i])
#define I32(row) ((int32_t)(row)[i])
#define F32(row) float_from_bits((row)[i])
#define U64(row) lane_64(row, i)
#define I64(row) ((int64_t)lane_64(row, i))
#define F64(row) double_from_bits(lane_64(row, i))

/* How a kernel gives a condition or a carry. */
static inline uint32_t all_ones_if(bool condition)
{
    return condition ? UINT32_MAX : 0;
}

/* Gives the host the rounding of an enum host_float_mode. */
static inline void set_standard_rounding(unsigned mode)
{
    static const int roundings[] = {
        [HOST_ROUNDS_TO_EVEN] = FE_TONEAREST,
        [HOST_ROUNDS_UP] = FE_UPWARD,
        [HOST_ROUNDS_DOWN] = FE_DOWNWARD,
        [HOST_ROUNDS_TO_ZERO] = FE_TOWARDZERO,
    };

    fesetround(roundings[mode & HOST_ROUNDING_MASK]);
}

static inline uint32_t flush_f32_bits(uint32_t bits)
{
    return bits & F32_EXPONENT ? bits : bits & F32_SIGN;
}

static inline float flush_f32(float value)
{
    return float_from_bits(flush_f32_bits(float_to_bits(value)));
}

ALWAYS_INLINE void flush_f32_row(uint32_t *to, const uint32_t *from, unsigned count)
{
    FOR_LANES (i, count)
        to[i] = flush_f32_bits(from[i]);
}

/* Flushes both halves of each lane. */
ALWAYS_INLINE void flush_f16_row(uint32_t *to, const uint32_t *from, unsigned count)
{
    const half_bits *halves = (const half_bits *)from;

    FOR_LANES (i, 2 * count)
        ((half_bits *)to)[i] = halves[i] & F16_EXPONENT ? halves[i] : halves[i] & F16_SIGN;
}

#endif
