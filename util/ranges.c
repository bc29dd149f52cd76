#include "util/ranges.h"

#include <stdlib.h>

#define FIRST_CAPACITY 4

struct range_hole {
    uint64_t start;
    uint64_t end;
};

bool ranges_init(struct ranges *ranges, uint64_t start, uint64_t size)
{
    *ranges = (struct ranges){
        .holes = malloc(FIRST_CAPACITY * sizeof(struct range_hole)),
        .hole_count = size ? 1 : 0,
        .hole_capacity = FIRST_CAPACITY,
    };
    if (!ranges->holes)
        return false;

    ranges->holes[0] = (struct range_hole){start, start + size};
    return true;
}

void ranges_finish(struct ranges *ranges)
{
    free(ranges->holes);
}

/* There is at most one more hole than there are parts, so making room for that many as a part is
 * taken means that giving one back never allocates. */
static bool make_room_for_another_part(struct ranges *ranges)
{
    if (ranges->taken_count + 2 <= ranges->hole_capacity)
        return true;

    size_t capacity = 2 * ranges->hole_capacity;
    struct range_hole *holes = reallocarray(ranges->holes, capacity, sizeof(*holes));
    if (!holes)
        return false;

    ranges->holes = holes;
    ranges->hole_capacity = capacity;
    return true;
}

/* Replaces `old_count` holes, from `index` on, with `new_count` others. */
static void splice(struct ranges *ranges, size_t index, size_t old_count,
                   const struct range_hole *holes, size_t new_count)
{
    struct range_hole *at = &ranges->holes[index];
    if (new_count != old_count)
        memmove(at + new_count, at + old_count,
                (ranges->hole_count - index - old_count) * sizeof(*at));
    memcpy(at, holes, new_count * sizeof(*at));
    ranges->hole_count += new_count - old_count;
}

enum ranges_result ranges_take(struct ranges *ranges, uint64_t size, uint64_t alignment,
                               uint64_t *start)
{
    if (!make_room_for_another_part(ranges))
        return RANGES_NO_MEMORY;

    for (size_t i = 0; i < ranges->hole_count; i++) {
        struct range_hole hole = ranges->holes[i];
        uint64_t first = align_up(hole.start, alignment);
        if (first > hole.end || size > hole.end - first)
            continue;

        struct range_hole rest[2];
        size_t rest_count = 0;
        if (first > hole.start)
            rest[rest_count++] = (struct range_hole){hole.start, first};
        if (first + size < hole.end)
            rest[rest_count++] = (struct range_hole){first + size, hole.end};
        splice(ranges, i, 1, rest, rest_count);

        ranges->taken_count++;
        *start = first;
        return RANGES_SUCCESS;
    }
    return RANGES_FULL;
}

static size_t count_holes_before(const struct ranges *ranges, uint64_t start)
{
    size_t low = 0;
    size_t high = ranges->hole_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges->holes[middle].start < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void ranges_give_back(struct ranges *ranges, uint64_t start, uint64_t size)
{
    struct range_hole hole = {start, start + size};
    size_t first = count_holes_before(ranges, start);
    size_t last = first;

    if (first > 0 && ranges->holes[first - 1].end == hole.start)
        hole.start = ranges->holes[--first].start;
    if (last < ranges->hole_count && ranges->holes[last].start == hole.end)
        hole.end = ranges->holes[last++].end;

    splice(ranges, first, last - first, &hole, 1);
    ranges->taken_count--;
}
