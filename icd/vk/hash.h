/* The 128-bit hashes that name shaders and check cached ones. */
#ifndef ICD_VK_HASH_H
#define ICD_VK_HASH_H

#include "util/macros.h"

struct hash {
    uint64_t low;
    uint64_t high;
};

struct hash hash_bytes(const void *bytes, size_t size_B);

/* A hash of everything that went into `first`, and then of the bytes. */
struct hash hash_extend(struct hash first, const void *bytes, size_t size_B);

/* Differs between any two builds of the driver. */
struct hash hash_of_build(void);

static inline bool hash_equal(struct hash a, struct hash b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
