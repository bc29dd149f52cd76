/* Sets of small integers, as arrays of 64-bit words that the caller owns. */
#ifndef UTIL_BITSET_H
#define UTIL_BITSET_H

#include "util/macros.h"

#define BITSET_WORDS(bits) (((size_t)(bits) + 63) / 64)

static inline bool bitset_has(const uint64_t *set, size_t index)
{
    return set[index / 64] >> index % 64 & 1;
}

static inline void bitset_add(uint64_t *set, size_t index)
{
    set[index / 64] |= UINT64_C(1) << index % 64;
}

static inline void bitset_remove(uint64_t *set, size_t index)
{
    set[index / 64] &= ~(UINT64_C(1) << index % 64);
}

/* Adds the members of `other`, and returns whether any were new. */
static inline bool bitset_unite(uint64_t *set, const uint64_t *other, size_t word_count)
{
    uint64_t added = 0;
    for (size_t i = 0; i < word_count; i++) {
        added |= other[i] & ~set[i];
        set[i] |= other[i];
    }
    return added;
}

/* The first member at or after `from`, or `size` if there is none. */
static inline size_t bitset_next(const uint64_t *set, size_t from, size_t size)
{
    while (from < size) {
        uint64_t rest = set[from / 64] >> from % 64;
        if (rest)
            return MIN(from + lowest_bit(rest), size);
        from = align_down(from, 64) + 64;
    }
    return size;
}

#endif
