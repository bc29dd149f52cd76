/* Kernels for f64. */
#include "model/amd/shader/lanes/valu.h"

#include <math.h>

enum {
    /* The hardware's reciprocals and roots are only good to 2^29 units in the last place. */
    INEXACT_BITS = 29,
};

/* A NaN loses, and -0 is below +0. */
static inline double minimum_64(double a, double b)
{
    if (a == b)
        return signbit(a) ? a : b;
    return a < b || isnan(b) ? a : b;
}

static inline double maximum_64(double a, double b)
{
    return -minimum_64(-a, -b);
}

static inline double fraction(double value)
{
    double rest = fabs(value - floor(value));
    return rest >= 1 ? 1 - 0x1p-53 : rest;
}

static inline double mantissa_of(double value)
{
    int exponent;
    return frexp(value, &exponent);
}

static inline int exponent_of(double value)
{
    int exponent = 0;
    if (isfinite(value))
        frexp(value, &exponent);
    return exponent;
}

/* Rounds away the bits that silicon does not promise, so that a missing refinement shows. */
static inline double approximate(double value)
{
    uint64_t rounded = double_to_bits(value) + (UINT64_C(1) << (INEXACT_BITS - 1));
    return isnormal(value) ? double_from_bits(rounded & ~low_bits(INEXACT_BITS)) : value;
}

KERNEL_F64(add, F64(a) + F64(b))
KERNEL_F64(mul, F64(a) * F64(b))
KERNEL_F64(fused, fma(F64(a), F64(b), F64(c)))
KERNEL_F64(min, minimum_64(F64(a), F64(b)))
KERNEL_F64(max, maximum_64(F64(a), F64(b)))
KERNEL_F64(round_down, floor(F64(a)))
KERNEL_F64(round_up, ceil(F64(a)))
KERNEL_F64(round_to_zero, trunc(F64(a)))
KERNEL_F64(round_to_even, roundeven(F64(a)))
KERNEL_F64(fract, fraction(F64(a)))
KERNEL_F64(get_mantissa, mantissa_of(F64(a)))
KERNEL_32(get_exponent, exponent_of(F64(a)))
KERNEL_F64(scale, scalbn(F64(a), I32(b)))
KERNEL_F64(reciprocal, approximate(1 / F64(a)))
KERNEL_F64(root, approximate(sqrt(F64(a))))
KERNEL_F64(reciprocal_root, approximate(1 / sqrt(F64(a))))

const struct kernel_row double_kernels[AMD_OP_COUNT] = {
    [AMD_V_ADD_F64] = {.plain = add},
    [AMD_V_MUL_F64] = {.plain = mul},
    [AMD_V_FMA_F64] = {.plain = fused},
    [AMD_V_MIN_F64] = {.plain = min},
    [AMD_V_MAX_F64] = {.plain = max},
    [AMD_V_FLOOR_F64] = {.plain = round_down},
    [AMD_V_CEIL_F64] = {.plain = round_up},
    [AMD_V_TRUNC_F64] = {.plain = round_to_zero},
    [AMD_V_RNDNE_F64] = {.plain = round_to_even},
    [AMD_V_FRACT_F64] = {.plain = fract},
    [AMD_V_FREXP_MANT_F64] = {.plain = get_mantissa},
    [AMD_V_FREXP_EXP_I32_F64] = {.plain = get_exponent},
    [AMD_V_LDEXP_F64] = {.plain = scale},
    [AMD_V_RCP_F64] = {.plain = reciprocal},
    [AMD_V_SQRT_F64] = {.plain = root},
    [AMD_V_RSQ_F64] = {.plain = reciprocal_root},
};
