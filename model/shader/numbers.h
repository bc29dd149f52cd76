/* Arithmetic on one lane that both vendors' GPUs do alike. */
#ifndef MODEL_SHADER_NUMBERS_H
#define MODEL_SHADER_NUMBERS_H

#include "model/shader/lanes.h"

#include <math.h>

/* The rule of Direct3D 9: zero times anything is zero. */
static inline float legacy_factor(float value, float other)
{
    return value == 0 || other == 0 ? 0.0F : value;
}

/* The product of two f16 is exact. The sum is rounded to odd, which keeps what the second rounding
 * needs to know: whether anything was lost. */
static inline uint32_t fused_for_f16(float a, float b, float c)
{
    float product = a * b;
    float sum = product + c;
    float from_c = sum - product;
    float error = (product - (sum - from_c)) + (c - from_c);

    uint32_t bits = float_to_bits(sum);
    uint32_t rounded_away = (bits ^ float_to_bits(error)) >> 31;
    return fabsf(error) > 0 ? (bits - rounded_away) | 1 : bits;
}

/* A NaN loses, and -0 is below +0. */
static inline float minimum(float a, float b)
{
    float tie = float_from_bits(float_to_bits(a) | float_to_bits(b));
    return a == b ? tie : ((a < b) | (b != b)) ? a : b;
}

static inline float maximum(float a, float b)
{
    float tie = float_from_bits(float_to_bits(a) & float_to_bits(b));
    return a == b ? tie : ((a > b) | (b != b)) ? a : b;
}

/* The argument counts whole turns. Folding it into a quarter turn keeps the zeros exact. */
static inline float sine_of_turns(double turns)
{
    double rest = turns == 0 ? turns : turns - nearbyint(turns);

    if (fabs(rest) > 0.25)
        rest = copysign(0.5, rest) - rest;
    return (float)sin(rest * 2 * M_PI);
}

static inline float cosine_of_turns(double turns)
{
    return sine_of_turns(0.25 - fabs(turns - nearbyint(turns)));
}

/* A float becomes an integer by truncation. It saturates, and a NaN gives zero. */
static inline int32_t to_i32(double value)
{
    return (int32_t)(value == value ? CLAMP(value, INT32_MIN, INT32_MAX) : 0);
}

static inline uint32_t to_u32(double value)
{
    return (uint32_t)(value > 0 ? MIN(value, UINT32_MAX) : 0);
}

/* One of the parts of a dword, extended. */
ALWAYS_INLINE int32_t part(uint32_t word, unsigned first, unsigned bits, bool is_signed)
{
    uint32_t at_top = word << (32 - first - bits);
    return is_signed ? (int32_t)at_top >> (32 - bits) : (int32_t)(at_top >> (32 - bits));
}

/* Limits an f32 to the range from 0 to 1. It works on the bits, since the host may be taking
 * denormals for zero. */
static inline uint32_t saturate_f32_bits(uint32_t bits, bool keeps_nan)
{
    uint32_t clamped = CLAMP((int32_t)bits, 0, (int32_t)float_to_bits(1));
    uint32_t for_nan = keeps_nan ? bits : 0;
    return (bits & ~F32_SIGN) > F32_EXPONENT ? for_nan : clamped;
}

/* How two numbers relate: one of the bits 1, 2, 4 and 8, for less, equal, greater and unordered.
 * Both vendors encode a comparison as a set of these. */
#define ORDER(x, y) ((x) < (y) ? 1 : (x) == (y) ? 2 : 4)
#define RELATION(x, y) ((x) < (y) ? 1 : (x) == (y) ? 2 : (x) > (y) ? 4 : 8)

#endif
