/* Vulkan's standard positions of the samples in a pixel. */
#ifndef HW_SAMPLE_POSITIONS_H
#define HW_SAMPLE_POSITIONS_H

#include <stdint.h>

/* In sixteenths of a pixel, from its upper left corner. */
struct sample_position {
    uint8_t x;
    uint8_t y;
};

/* `count` is 1, 2, 4 or 8. */
static inline struct sample_position standard_sample_position(unsigned count, unsigned index)
{
    /* clang-format off */
    static const struct sample_position positions[] = {
        {8, 8},
        {12, 12}, {4, 4},
        {6, 2}, {14, 6}, {2, 10}, {10, 14},
        {9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1},
    };
    /* clang-format on */

    return positions[count - 1 + index];
}

#endif
