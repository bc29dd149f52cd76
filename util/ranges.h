/* Hands out parts of a span of addresses or offsets, lowest first.
 *
 * The span is only numbers: nothing is stored in it. The caller does the locking. */
#ifndef UTIL_RANGES_H
#define UTIL_RANGES_H

#include "util/macros.h"

struct ranges {
    struct range_hole *holes; /* in order, and never adjacent */
    size_t hole_count;
    size_t hole_capacity;
    size_t taken_count;
};

enum ranges_result {
    RANGES_SUCCESS,
    RANGES_FULL,
    RANGES_NO_MEMORY,
};

/* False if the host has no memory. */
bool ranges_init(struct ranges *ranges, uint64_t start, uint64_t size);
void ranges_finish(struct ranges *ranges);

/* `size` is not zero, and `alignment` is a power of two. */
enum ranges_result ranges_take(struct ranges *ranges, uint64_t size, uint64_t alignment,
                               uint64_t *start);

/* Gives back exactly what one call of ranges_take gave. This cannot fail. */
void ranges_give_back(struct ranges *ranges, uint64_t start, uint64_t size);

#endif
