/* One mip level of an image, with all its layers or slices, and where its elements lie.
 *
 * Tiled memory is a grid of blocks. The blocks have the hardware's shapes and places. The order of
 * the elements inside a block is something that a driver cannot see, so it is a simple one: row
 * after row. That makes an address the sum of one term for each coordinate. */
#ifndef HW_SURFACE_H
#define HW_SURFACE_H

#include "hw/texel.h"

enum {
    SURFACE_MAX_SAMPLES = 16,
    SURFACE_MAX_LEVELS = 16,
    CUBE_FACES = 6,
    SURFACE_UNBLOCKED = 31, /* The `block_shift` of an axis that is not divided into blocks. */
};

struct surface_axis {
    uint64_t block_B;    /* From one block to the next */
    uint32_t step_B;     /* From one element to the next inside a block */
    uint32_t origin;     /* Where coordinate 0 is: levels may share a block. */
    uint8_t block_shift; /* A block is 2 to this power elements long. */
    uint8_t flip;        /* Reorders a block, so that two tilings of one shape differ. 0 for x. */
};

struct surface {
    uint64_t address;
    struct texel_format format;
    uint32_t width; /* In elements */
    uint32_t height;
    uint32_t depth; /* Slices or layers */
    uint32_t samples;

    struct surface_axis x;
    struct surface_axis y;
    struct surface_axis z;
    uint16_t sample_offsets_B[SURFACE_MAX_SAMPLES];
};

static inline uint64_t surface_axis_offset_B(const struct surface_axis *axis, uint32_t coordinate)
{
    uint32_t place = coordinate + axis->origin;
    uint32_t inside = (place ^ axis->flip) & ((1U << axis->block_shift) - 1);

    return (place >> axis->block_shift) * axis->block_B + (uint64_t)inside * axis->step_B;
}

/* The coordinates are within the surface. */
static inline uint64_t surface_address(const struct surface *surface, uint32_t x, uint32_t y,
                                       uint32_t z, unsigned sample)
{
    return surface->address + surface_axis_offset_B(&surface->x, x) +
           surface_axis_offset_B(&surface->y, y) + surface_axis_offset_B(&surface->z, z) +
           surface->sample_offsets_B[sample];
}

/* How many elements of a row, from `x` on, are `surface->x.step_B` apart: those up to the end of
 * the block. With one sample, their bytes are consecutive. */
static inline uint32_t surface_run(const struct surface *surface, uint32_t x)
{
    uint32_t length = 1U << surface->x.block_shift;
    return length - ((x + surface->x.origin) & (length - 1));
}

/* Rows after each other, with one sample. */
static inline struct surface surface_linear(uint64_t address, struct texel_format format,
                                            const uint32_t extent[3], uint32_t row_B,
                                            uint64_t slice_B)
{
    return (struct surface){
        .address = address,
        .format = format,
        .width = extent[0],
        .height = extent[1],
        .depth = extent[2],
        .samples = 1,
        .x = {.step_B = texel_size_B(format), .block_shift = SURFACE_UNBLOCKED},
        .y = {.step_B = row_B, .block_shift = SURFACE_UNBLOCKED},
        .z = {.block_B = slice_B},
    };
}

/* The length of a side at a mip level. */
static inline uint32_t minify(uint32_t length, unsigned level)
{
    return MAX(length >> level, 1);
}

#endif
