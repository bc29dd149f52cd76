/* The pattern of ds_swizzle_b32, which says what lane each of 32 reads. See hw/field.h for how to
 * use a field. */
#ifndef HW_AMD_ISA_SWIZZLE_H
#define HW_AMD_ISA_SWIZZLE_H

#include "hw/field.h"

/* The first pattern of each kind. Those below them all have masks. */
enum {
    DS_SWIZZLE_QUAD_PERM = 0x8000, /* Plus four 2-bit lanes of a quad */
    DS_SWIZZLE_ROTATE = 0xc000,
    DS_SWIZZLE_FFT = 0xe000,
};

/* X(kind, field, lowest bit, width). With masks, a lane reads ((lane & AND) | OR) ^ XOR. A rotation
 * leaves those bits of a lane's number alone that are in FIXED. */
#define AMD_SWIZZLE_FIELDS(X)            \
    X(DS_SWIZZLE_MASKS, AND, 0, 5)       \
    X(DS_SWIZZLE_MASKS, OR, 5, 5)        \
    X(DS_SWIZZLE_MASKS, XOR, 10, 5)      \
    X(DS_SWIZZLE_ROTATE, FIXED, 0, 5)    \
    X(DS_SWIZZLE_ROTATE, DISTANCE, 5, 5) \
    X(DS_SWIZZLE_ROTATE, RIGHT, 10, 1)

enum {
    AMD_SWIZZLE_FIELDS(FIELD_ENUMERATOR)
};

#endif
