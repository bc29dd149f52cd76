#include "tests/harness/check.h"
#include "util/ranges.h"

#define START 1000
#define SIZE 4096
#define PARTS 200

struct part {
    uint64_t start;
    uint64_t size;
};

static void mark(bool *is_taken, struct part part, bool value)
{
    CHECK(part.start >= START && part.start + part.size <= START + SIZE);
    for (uint64_t i = part.start - START; i < part.start - START + part.size; i++) {
        CHECK(is_taken[i] != value);
        is_taken[i] = value;
    }
}

TEST(parts_never_overlap_and_join_up_again)
{
    struct ranges ranges;
    struct part parts[PARTS] = {0};
    bool is_taken[SIZE] = {0};
    uint64_t seed = 1;
    CHECK(ranges_init(&ranges, START, SIZE));

    for (unsigned step = 0; step < 20000; step++) {
        struct part *part = &parts[check_random(&seed) % PARTS];
        uint64_t size = 1 + check_random(&seed) % 64;
        uint64_t alignment = UINT64_C(1) << check_random(&seed) % 5;

        if (part->size) {
            mark(is_taken, *part, false);
            ranges_give_back(&ranges, part->start, part->size);
            part->size = 0;
        } else if (ranges_take(&ranges, size, alignment, &part->start) == RANGES_SUCCESS) {
            part->size = size;
            CHECK_EQUAL(part->start % alignment, 0);
            mark(is_taken, *part, true);
        }
    }

    for (unsigned i = 0; i < PARTS; i++) {
        if (parts[i].size)
            ranges_give_back(&ranges, parts[i].start, parts[i].size);
    }

    uint64_t start;
    CHECK_EQUAL(ranges_take(&ranges, SIZE, 1, &start), RANGES_SUCCESS);
    CHECK_EQUAL(ranges_take(&ranges, 1, 1, &start), RANGES_FULL);
    ranges_finish(&ranges);
}
