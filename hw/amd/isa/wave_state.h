/* The fields of a wave's MODE register, and of the SGPR that COMPUTE_PGM_RSRC2.TG_SIZE_EN adds.
 * See hw/field.h for how to use a field. */
#ifndef HW_AMD_ISA_WAVE_STATE_H
#define HW_AMD_ISA_WAVE_STATE_H

#include "hw/field.h"

/* X(register, field, lowest bit, width). FLOAT_MODE, FP_ROUND and FP_DENORM cover other fields.
 * Without ordered append, ORDERED_APPEND_ID is the same as WAVE_ID. */
#define AMD_WAVE_FIELDS(X)                 \
    X(SQ_WAVE_MODE, FLOAT_MODE, 0, 8)      \
    X(SQ_WAVE_MODE, FP_ROUND, 0, 4)        \
    X(SQ_WAVE_MODE, FP_ROUND_32, 0, 2)     \
    X(SQ_WAVE_MODE, FP_ROUND_16_64, 2, 2)  \
    X(SQ_WAVE_MODE, FP_DENORM, 4, 4)       \
    X(SQ_WAVE_MODE, FP_DENORM_32, 4, 2)    \
    X(SQ_WAVE_MODE, FP_DENORM_16_64, 6, 2) \
    X(SQ_WAVE_MODE, DX10_CLAMP, 8, 1)      \
    X(TG_SIZE, WAVE_COUNT, 0, 6)           \
    X(TG_SIZE, ORDERED_APPEND_ID, 6, 6)    \
    X(TG_SIZE, WAVE_ID, 20, 5)             \
    X(TG_SIZE, FIRST_WAVE, 31, 1)

enum {
    AMD_WAVE_FIELDS(FIELD_ENUMERATOR)
};

/* FP_ROUND_32 and FP_ROUND_16_64 */
enum {
    SQ_ROUND_NEAREST_EVEN = 0,
    SQ_ROUND_PLUS_INFINITY = 1,
    SQ_ROUND_MINUS_INFINITY = 2,
    SQ_ROUND_TO_ZERO = 3,
};

/* The bits of FP_DENORM_32 and FP_DENORM_16_64. Denormals that are not allowed count as zero. */
enum {
    SQ_DENORM_ALLOW_INPUT = 1 << 0,
    SQ_DENORM_ALLOW_OUTPUT = 1 << 1,
};

#endif
