/* Kernels for f32, and for f16, which arrives widened. A sum, product, quotient or root that is
 * rounded to f32 and then to f16 is the same as one rounded once; a fused one needs care. */
#include "model/amd/shader/lanes/valu.h"

#include <math.h>

/* ---- Arithmetic ---- */

static inline float dot2(const uint32_t *a, const uint32_t *b, float c)
{
    double low = float_from_bits(a[0]) * float_from_bits(b[0]);
    double high = float_from_bits(a[1]) * float_from_bits(b[1]);
    return (float)(low + high + c);
}

KERNEL_F32(add, F32(a) + F32(b))
KERNEL_F32(sub, F32(a) - F32(b))
KERNEL_F32(subrev, F32(b) - F32(a))
KERNEL_F32(mul, F32(a) * F32(b))
KERNEL_F32(fused, fmaf(F32(a), F32(b), F32(c)))
KERNEL_32(fused_16, fused_for_f16(F32(a), F32(b), F32(c)))
KERNEL_F32(mul_legacy, legacy_factor(F32(a), F32(b)) * legacy_factor(F32(b), F32(a)))
KERNEL_F32(fused_legacy, fmaf(legacy_factor(F32(a), F32(b)), legacy_factor(F32(b), F32(a)), F32(c)))
KERNEL_F32(dot, dot2(a + 2 * i, b + 2 * i, F32(c)))

/* ---- Ordering ---- */

static inline float median(float a, float b, float c)
{
    if (isunordered(a, b) | (c != c))
        return minimum(minimum(a, b), c);
    return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

KERNEL_F32(min, minimum(F32(a), F32(b)))
KERNEL_F32(max, maximum(F32(a), F32(b)))
KERNEL_F32(min3, minimum(minimum(F32(a), F32(b)), F32(c)))
KERNEL_F32(max3, maximum(maximum(F32(a), F32(b)), F32(c)))
KERNEL_F32(med3, median(F32(a), F32(b), F32(c)))

/* ---- Rounding, and the parts of a number ---- */

static inline float fraction(float value, float below_one)
{
    float rest = fabsf(value - floorf(value));
    return rest > below_one ? below_one : rest;
}

static inline float mantissa_of(float value)
{
    int exponent;
    return frexpf(value, &exponent);
}

static inline int exponent_of(float value)
{
    int exponent = 0;
    if (isfinite(value))
        frexpf(value, &exponent);
    return exponent;
}

/* The product is exact in f64, so it is rounded once. */
static inline float scaled(float value, int32_t exponent)
{
    uint64_t biased = CLAMP(exponent, -512, 512) + 1023;
    return (float)(value * double_from_bits(biased << 52));
}

KERNEL_F32(round_down, floorf(F32(a)))
KERNEL_F32(round_up, ceilf(F32(a)))
KERNEL_F32(round_to_zero, truncf(F32(a)))
KERNEL_F32(round_to_even, nearbyintf(F32(a)))
KERNEL_F32(fract, fraction(F32(a), 1 - 0x1p-24F))
KERNEL_F32(fract_16, fraction(F32(a), 1 - 0x1p-11F))
KERNEL_F32(get_mantissa, mantissa_of(F32(a)))
KERNEL_32(get_exponent, exponent_of(F32(a)))
KERNEL_F32(scale, scaled(F32(a), I32(b)))
KERNEL_F32(scale_16, scaled(F32(a), CLAMP(I32(b), -64, 64)))

/* ---- Transcendental functions ---- */

/* In f32 these five take and give no denormals, whatever MODE says. */
KERNEL_F32(reciprocal, flush_f32(1 / flush_f32(F32(a))))
KERNEL_F32(root, sqrtf(flush_f32(F32(a))))
KERNEL_F32(reciprocal_root, (float)(1 / sqrt((double)flush_f32(F32(a)))))
KERNEL_F32(exponential, flush_f32(exp2f(F32(a))))
KERNEL_F32(logarithm, log2f(flush_f32(F32(a))))
KERNEL_F32(sine, sine_of_turns(F32(a)))
KERNEL_F32(cosine, cosine_of_turns(F32(a)))

/* ---- Cube maps ---- */

struct cube_point {
    float face;
    float s;
    float t;
    float major;
};

static inline struct cube_point on_cube(float x, float y, float z)
{
    if (fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y))
        return (struct cube_point){z < 0 ? 5 : 4, z < 0 ? -x : x, -y, z};
    if (fabsf(y) >= fabsf(x))
        return (struct cube_point){y < 0 ? 3 : 2, x, y < 0 ? -z : z, y};
    return (struct cube_point){x < 0 ? 1 : 0, x < 0 ? z : -z, -y, x};
}

KERNEL_F32(cube_face, on_cube(F32(a), F32(b), F32(c)).face)
KERNEL_F32(cube_s, on_cube(F32(a), F32(b), F32(c)).s)
KERNEL_F32(cube_t, on_cube(F32(a), F32(b), F32(c)).t)
KERNEL_F32(cube_major, on_cube(F32(a), F32(b), F32(c)).major * 2)

const struct kernel_row float_kernels[AMD_OP_COUNT] = {
    [AMD_V_ADD_F32] = {.plain = add},
    [AMD_V_ADD_F16] = {.plain = add},
    [AMD_V_PK_ADD_F16] = {.plain = add},
    [AMD_V_SUB_F32] = {.plain = sub},
    [AMD_V_SUB_F16] = {.plain = sub},
    [AMD_V_SUBREV_F32] = {.plain = subrev},
    [AMD_V_SUBREV_F16] = {.plain = subrev},
    [AMD_V_MUL_F32] = {.plain = mul},
    [AMD_V_MUL_F16] = {.plain = mul},
    [AMD_V_PK_MUL_F16] = {.plain = mul},
    [AMD_V_FMA_F32] = {.plain = fused},
    [AMD_V_FMAC_F32] = {.plain = fused},
    [AMD_V_FMAMK_F32] = {.plain = fused},
    [AMD_V_FMAAK_F32] = {.plain = fused},
    [AMD_V_FMA_MIX_F32] = {.plain = fused},
    [AMD_V_FMA_MIXLO_F16] = {.plain = fused},
    [AMD_V_FMA_MIXHI_F16] = {.plain = fused},
    [AMD_V_FMA_F16] = {.plain = fused_16},
    [AMD_V_FMAC_F16] = {.plain = fused_16},
    [AMD_V_FMAMK_F16] = {.plain = fused_16},
    [AMD_V_FMAAK_F16] = {.plain = fused_16},
    [AMD_V_PK_FMA_F16] = {.plain = fused_16},
    [AMD_V_PK_FMAC_F16] = {.plain = fused_16},
    [AMD_V_MUL_LEGACY_F32] = {.plain = mul_legacy},
    [AMD_V_FMA_LEGACY_F32] = {.plain = fused_legacy},
    [AMD_V_FMAC_LEGACY_F32] = {.plain = fused_legacy},
    [AMD_V_DOT2_F32_F16] = {.plain = dot},
    [AMD_V_DOT2C_F32_F16] = {.plain = dot},

    [AMD_V_MIN_F32] = {.plain = min, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MIN_F16] = {.plain = min, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_PK_MIN_F16] = {.plain = min, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MAX_F32] = {.plain = max, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MAX_F16] = {.plain = max, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_PK_MAX_F16] = {.plain = max, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MIN3_F32] = {.plain = min3, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MIN3_F16] = {.plain = min3, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MAX3_F32] = {.plain = max3, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MAX3_F16] = {.plain = max3, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MED3_F32] = {.plain = med3, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_MED3_F16] = {.plain = med3, .flags = KERNEL_COPIES_FLOATS},

    [AMD_V_FLOOR_F32] = {.plain = round_down},
    [AMD_V_FLOOR_F16] = {.plain = round_down},
    [AMD_V_CEIL_F32] = {.plain = round_up},
    [AMD_V_CEIL_F16] = {.plain = round_up},
    [AMD_V_TRUNC_F32] = {.plain = round_to_zero},
    [AMD_V_TRUNC_F16] = {.plain = round_to_zero},
    [AMD_V_RNDNE_F32] = {.plain = round_to_even, .flags = KERNEL_NEAREST},
    [AMD_V_RNDNE_F16] = {.plain = round_to_even, .flags = KERNEL_NEAREST},
    [AMD_V_FRACT_F32] = {.plain = fract},
    [AMD_V_FRACT_F16] = {.plain = fract_16},
    [AMD_V_FREXP_MANT_F32] = {.plain = get_mantissa, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_FREXP_MANT_F16] = {.plain = get_mantissa, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_FREXP_EXP_I32_F32] = {.plain = get_exponent, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_FREXP_EXP_I16_F16] = {.plain = get_exponent, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_LDEXP_F32] = {.plain = scale},
    [AMD_V_LDEXP_F16] = {.plain = scale_16},

    [AMD_V_RCP_F32] = {.plain = reciprocal, .flags = KERNEL_NEAREST},
    [AMD_V_RCP_IFLAG_F32] = {.plain = reciprocal, .flags = KERNEL_NEAREST},
    [AMD_V_RCP_F16] = {.plain = reciprocal, .flags = KERNEL_NEAREST},
    [AMD_V_SQRT_F32] = {.plain = root, .flags = KERNEL_NEAREST},
    [AMD_V_SQRT_F16] = {.plain = root, .flags = KERNEL_NEAREST},
    [AMD_V_RSQ_F32] = {.plain = reciprocal_root, .flags = KERNEL_NEAREST},
    [AMD_V_RSQ_F16] = {.plain = reciprocal_root, .flags = KERNEL_NEAREST},
    [AMD_V_EXP_F32] = {.plain = exponential, .flags = KERNEL_NEAREST},
    [AMD_V_EXP_F16] = {.plain = exponential, .flags = KERNEL_NEAREST},
    [AMD_V_LOG_F32] = {.plain = logarithm, .flags = KERNEL_NEAREST},
    [AMD_V_LOG_F16] = {.plain = logarithm, .flags = KERNEL_NEAREST},
    [AMD_V_SIN_F32] = {.plain = sine, .flags = KERNEL_NEAREST},
    [AMD_V_SIN_F16] = {.plain = sine, .flags = KERNEL_NEAREST},
    [AMD_V_COS_F32] = {.plain = cosine, .flags = KERNEL_NEAREST},
    [AMD_V_COS_F16] = {.plain = cosine, .flags = KERNEL_NEAREST},

    [AMD_V_CUBEID_F32] = {.plain = cube_face, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_CUBESC_F32] = {.plain = cube_s, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_CUBETC_F32] = {.plain = cube_t, .flags = KERNEL_COPIES_FLOATS},
    [AMD_V_CUBEMA_F32] = {.plain = cube_major, .flags = KERNEL_COPIES_FLOATS},
};
