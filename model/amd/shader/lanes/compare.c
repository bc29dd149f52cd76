/* Kernels for v_cmp and v_cmpx. */
#include "model/amd/shader/lanes/valu.h"

/* The bits of v_cmp_class. Each positive class mirrors a negative one. */
enum {
    CLASS_SIGNALLING_NAN,
    CLASS_QUIET_NAN,
    CLASS_MINUS_INFINITY,
    CLASS_MINUS_NORMAL,
    CLASS_MINUS_DENORMAL,
    CLASS_MINUS_ZERO,
    CLASS_PLUS_ZERO,
};

KERNEL_32(compare_f32, all_ones_if(RELATION(F32(a), F32(b)) & U32(c)))
KERNEL_32(compare_f64, all_ones_if(RELATION(F64(a), F64(b)) & U32(c)))
KERNEL_32(compare_u32, all_ones_if(ORDER(U32(a), U32(b)) & U32(c)))
KERNEL_32(compare_i32, all_ones_if(ORDER(I32(a), I32(b)) & U32(c)))
KERNEL_32(compare_u64, all_ones_if(ORDER(U64(a), U64(b)) & U32(c)))
KERNEL_32(compare_i64, all_ones_if(ORDER(I64(a), I64(b)) & U32(c)))

static inline unsigned class_of(uint64_t value, unsigned bits, unsigned fraction_bits)
{
    uint64_t magnitude = value & low_bits(bits - 1);
    uint64_t infinity = low_bits(bits - 1) & ~low_bits(fraction_bits);

    if (magnitude > infinity)
        return magnitude >> (fraction_bits - 1) & 1 ? CLASS_QUIET_NAN : CLASS_SIGNALLING_NAN;

    unsigned from_zero =
        (magnitude > 0) + (magnitude >> fraction_bits > 0) + (magnitude == infinity);
    return value >> (bits - 1) & 1 ? CLASS_MINUS_ZERO - from_zero : CLASS_PLUS_ZERO + from_zero;
}

KERNEL_32(class_f16, all_ones_if(U32(b) >> class_of(U32(a), 16, 10) & 1))
KERNEL_32(class_f32, all_ones_if(U32(b) >> class_of(U32(a), 32, 23) & 1))
KERNEL_32(class_f64, all_ones_if(U32(b) >> class_of(U64(a), 64, 52) & 1))

struct kernel_row compare_kernel(const struct amd_op_info *info)
{
    static lane_kernel *const comparisons[AMD_TYPE_COUNT] = {
        [AMD_TYPE_F16] = compare_f32, [AMD_TYPE_F32] = compare_f32, [AMD_TYPE_F64] = compare_f64,
        [AMD_TYPE_U16] = compare_u32, [AMD_TYPE_U32] = compare_u32, [AMD_TYPE_U64] = compare_u64,
        [AMD_TYPE_I16] = compare_i32, [AMD_TYPE_I32] = compare_i32, [AMD_TYPE_I64] = compare_i64,
    };
    static lane_kernel *const class_tests[AMD_TYPE_COUNT] = {
        [AMD_TYPE_F16] = class_f16,
        [AMD_TYPE_F32] = class_f32,
        [AMD_TYPE_F64] = class_f64,
    };

    if (info->relations)
        return (struct kernel_row){.plain = comparisons[info->src_types[0]]};

    return (struct kernel_row){
        .plain = class_tests[info->src_types[0]],
        .flags = KERNEL_RAW_SOURCES | KERNEL_TAKES_DENORMALS,
    };
}
