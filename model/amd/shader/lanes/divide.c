/* The three instructions around an exact division.
 *
 * v_div_scale moves the operands to where the refinement can neither overflow nor lose bits to
 * denormals, v_div_fmas makes its last step and scales the quotient back, and v_div_fixup handles
 * zeros, infinities and NaNs. All three compute in a type that is wider than their own. */
#include "model/amd/shader/lanes/valu.h"

#include <float.h>
#include <math.h>

struct format {
    long double smallest_normal;
    int huge_quotient_exponent;
    int tiny_numerator_exponent;
    int scale_exponent;
};

static const struct format f32 = {FLT_MIN, 96, 23 - 127, 64};
static const struct format f64 = {DBL_MIN, 768, 53 - 1023, 128};

/* `value` is the numerator or the denominator. `carry` is set if the quotient changes. */
static long double scale(const struct format *format, long double value, long double denominator,
                         long double numerator, uint32_t *carry)
{
    long double up = scalbnl(value, format->scale_exponent);
    long double down = scalbnl(value, -format->scale_exponent);

    *carry = 0;
    if (numerator == 0 || denominator == 0)
        return NAN;
    if (!isfinite(numerator) || !isfinite(denominator))
        return value;

    if (ilogbl(numerator) - ilogbl(denominator) >= format->huge_quotient_exponent) {
        *carry = UINT32_MAX;
        return value == denominator ? up : value;
    }
    if (fabsl(denominator) < format->smallest_normal)
        return up;

    bool tiny_reciprocal = fabsl(1 / denominator) < format->smallest_normal;
    if (fabsl(numerator / denominator) < format->smallest_normal) {
        *carry = UINT32_MAX;
        if (tiny_reciprocal)
            return value == denominator ? down : value;
        return value == numerator ? up : value;
    }

    if (tiny_reciprocal)
        return down;
    return ilogbl(numerator) <= format->tiny_numerator_exponent ? up : value;
}

/* A quotient that was scaled is either far above one or far below it. */
static long double last_step(const struct format *format, long double a, long double b,
                             long double quotient, bool was_scaled)
{
    int exponent = fabsl(quotient) >= 2 ? format->scale_exponent : -format->scale_exponent;
    return scalbnl(fmal(a, b, quotient), was_scaled ? exponent : 0);
}

static double fix_up(double quotient, double denominator, double numerator)
{
    double sign = copysign(1, denominator) * copysign(1, numerator);

    if (isnan(numerator) || isnan(denominator))
        return isnan(numerator) ? numerator : denominator;
    if ((denominator == 0 && numerator == 0) || (isinf(denominator) && isinf(numerator)))
        return -NAN;
    if (denominator == 0 || isinf(numerator))
        return sign * INFINITY;
    if (isinf(denominator) || numerator == 0)
        return sign * 0;

    /* The refinement gives a NaN only if it has overflowed. */
    return copysign(isnan(quotient) ? INFINITY : quotient, sign);
}

KERNEL_F32(scale_32, (float)scale(&f32, F32(a), F32(b), F32(c), &d[i + MAX_LANES]))
KERNEL_F64(scale_64, (double)scale(&f64, F64(a), F64(b), F64(c), &d[i + 2 * MAX_LANES]))
KERNEL_F32(last_step_32, (float)last_step(&f32, F32(a), F32(b), F32(c), U32(d)))
KERNEL_F64(last_step_64, U32(d) ? (double)last_step(&f64, F64(a), F64(b), F64(c), true)
                                : fma(F64(a), F64(b), F64(c)))
KERNEL_F32(fix_up_32, (float)fix_up(F32(a), F32(b), F32(c)))
KERNEL_F64(fix_up_64, fix_up(F64(a), F64(b), F64(c)))

const struct kernel_row divide_kernels[AMD_OP_COUNT] = {
    [AMD_V_DIV_SCALE_F32] = {.plain = scale_32, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_DIV_SCALE_F64] = {.plain = scale_64},
    [AMD_V_DIV_FMAS_F32] = {.plain = last_step_32,
                            .flags = KERNEL_COPIES_FLOATS | KERNEL_TAKES_DENORMALS},
    [AMD_V_DIV_FMAS_F64] = {.plain = last_step_64, .flags = KERNEL_TAKES_DENORMALS},
    [AMD_V_DIV_FIXUP_F16] = {.plain = fix_up_32, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_DIV_FIXUP_F32] = {.plain = fix_up_32, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_DIV_FIXUP_F64] = {.plain = fix_up_64},
};
