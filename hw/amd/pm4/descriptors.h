/* The buffer descriptor of gfx10.3, under AMD's names. See hw/field.h for how to use a field.
 *
 * Word 0 is the low half of the address, and word 2 is NUM_RECORDS. */
#ifndef HW_AMD_PM4_DESCRIPTORS_H
#define HW_AMD_PM4_DESCRIPTORS_H

#include "hw/field.h"

enum {
    SQ_BUF_RSRC_WORDS = 4
};

/* X(word, field, lowest bit, width) */
#define AMD_DESCRIPTOR_FIELDS(X)                 \
    X(SQ_BUF_RSRC_WORD1, BASE_ADDRESS_HI, 0, 16) \
    X(SQ_BUF_RSRC_WORD1, STRIDE, 16, 14)         \
    X(SQ_BUF_RSRC_WORD1, CACHE_SWIZZLE, 30, 1)   \
    X(SQ_BUF_RSRC_WORD1, SWIZZLE_ENABLE, 31, 1)  \
    X(SQ_BUF_RSRC_WORD3, DST_SEL_X, 0, 3)        \
    X(SQ_BUF_RSRC_WORD3, DST_SEL_Y, 3, 3)        \
    X(SQ_BUF_RSRC_WORD3, DST_SEL_Z, 6, 3)        \
    X(SQ_BUF_RSRC_WORD3, DST_SEL_W, 9, 3)        \
    X(SQ_BUF_RSRC_WORD3, FORMAT, 12, 7)          \
    X(SQ_BUF_RSRC_WORD3, INDEX_STRIDE, 21, 2)    \
    X(SQ_BUF_RSRC_WORD3, ADD_TID_ENABLE, 23, 1)  \
    X(SQ_BUF_RSRC_WORD3, RESOURCE_LEVEL, 24, 1)  \
    X(SQ_BUF_RSRC_WORD3, LLC_NOALLOC, 26, 2)     \
    X(SQ_BUF_RSRC_WORD3, OOB_SELECT, 28, 2)      \
    X(SQ_BUF_RSRC_WORD3, TYPE, 30, 2)

enum {
    AMD_DESCRIPTOR_FIELDS(FIELD_ENUMERATOR)
};

/* DST_SEL_X to DST_SEL_W */
enum {
    SQ_SEL_0 = 0,
    SQ_SEL_1 = 1,
    SQ_SEL_X = 4,
    SQ_SEL_Y = 5,
    SQ_SEL_Z = 6,
    SQ_SEL_W = 7,
};

/* FORMAT. An access through BUF_FMT_INVALID is out of bounds, even if it uses no format. */
enum {
    BUF_FMT_INVALID = 0,
    BUF_FMT_32_UINT = 20,
    BUF_FMT_32_FLOAT = 22,
};

/* OOB_SELECT: what is compared with NUM_RECORDS. */
enum {
    SQ_OOB_INDEX_AND_OFFSET = 0, /* The index; and the offset with STRIDE. */
    SQ_OOB_INDEX_ONLY = 1,
    SQ_OOB_NUM_RECORDS_0 = 2, /* Nothing: only a NUM_RECORDS of 0 is out of bounds. */
    SQ_OOB_COMPLETE = 3,      /* The offset in bytes, for raw buffers. */
};

/* Word 3 of a buffer that is accessed without a format, but for OOB_SELECT. */
#define SQ_BUF_RSRC_WORD3_PLAIN                      \
    (FIELD(SQ_BUF_RSRC_WORD3__DST_SEL_X, SQ_SEL_X) | \
     FIELD(SQ_BUF_RSRC_WORD3__DST_SEL_Y, SQ_SEL_Y) | \
     FIELD(SQ_BUF_RSRC_WORD3__DST_SEL_Z, SQ_SEL_Z) | \
     FIELD(SQ_BUF_RSRC_WORD3__DST_SEL_W, SQ_SEL_W) | \
     FIELD(SQ_BUF_RSRC_WORD3__FORMAT, BUF_FMT_32_FLOAT) | FLAG(SQ_BUF_RSRC_WORD3__RESOURCE_LEVEL))

/* TYPE */
enum {
    SQ_RSRC_BUF = 0
};

#endif
