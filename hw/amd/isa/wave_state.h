/* The fields of a wave's MODE register, and of the registers that the hardware fills in for it.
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

/* The registers with which the waves of a draw start, and the words that they send. In a merged
 * stage the first half is the vertex shader's. A primitive's export has a VERTEX for each. */
#define AMD_DRAW_WAVE_FIELDS(X)                    \
    X(MERGED_WAVE_INFO, FIRST_HALF_THREADS, 0, 8)  \
    X(MERGED_WAVE_INFO, SECOND_HALF_THREADS, 8, 8) \
    X(MERGED_WAVE_INFO, GS_WAVE_ID, 16, 8)         \
    X(MERGED_WAVE_INFO, WAVE_INDEX, 24, 4)         \
    X(MERGED_WAVE_INFO, WAVE_COUNT, 28, 4)         \
    X(GS_TG_INFO, VERTICES, 12, 9)                 \
    X(GS_TG_INFO, PRIMITIVES, 22, 9)               \
    X(HS_REL_IDS, PATCH, 0, 8)                     \
    X(HS_REL_IDS, CONTROL_POINT, 8, 5)             \
    X(STREAMOUT_CONFIG, VERTICES, 16, 7)           \
    X(STREAMOUT_CONFIG, STREAM, 24, 2)             \
    X(PRIM_MASK, LDS_OFFSET, 0, 16)                \
    X(PRIM_MASK, NEW_PRIMITIVES, 16, 15)           \
    X(ANCILLARY, SAMPLE, 8, 4)                     \
    X(ANCILLARY, LAYER, 16, 13)                    \
    X(SENDMSG, MESSAGE, 0, 4)                      \
    X(SENDMSG, GS_CUT, 4, 1)                       \
    X(SENDMSG, GS_EMIT, 5, 1)                      \
    X(SENDMSG, STREAM, 8, 2)                       \
    X(GS_ALLOC_REQ, VERTICES, 0, 11)               \
    X(GS_ALLOC_REQ, PRIMITIVES, 12, 11)            \
    X(PRIM_EXPORT, VERTEX, 0, 9)                   \
    X(PRIM_EXPORT, NULL_PRIMITIVE, 31, 1)          \
    X(MISC_EXPORT_Z, LAYER, 0, 16)                 \
    X(MISC_EXPORT_Z, VIEWPORT, 16, 4)

enum {
    AMD_WAVE_FIELDS(FIELD_ENUMERATOR)
};
enum {
    AMD_DRAW_WAVE_FIELDS(FIELD_ENUMERATOR)
};

enum {
    PRIM_EXPORT_VERTEX_STRIDE = 10 /* In bits */
};

/* SENDMSG's MESSAGE */
enum {
    MSG_GS = 2,
    MSG_GS_DONE = 3,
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
