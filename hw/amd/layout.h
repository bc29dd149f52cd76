/* How gfx10.3 lays an image out in memory. The hardware works the places of levels and layers out
 * from the same few numbers, so the driver and the model both use this.
 *
 * A layer holds all its levels, the smallest first; those that fit in half a block share one, the
 * mip tail. Depth and stencil are two images. */
#ifndef HW_AMD_LAYOUT_H
#define HW_AMD_LAYOUT_H

#include "hw/surface.h"

/* SW_MODE, in descriptors and in the registers of colour and depth targets */
enum amd_swizzle_mode {
    SW_LINEAR = 0,
    SW_256B_S = 1,
    SW_256B_D = 2,
    SW_4KB_S = 5,
    SW_4KB_D = 6,
    SW_64KB_S = 9,
    SW_64KB_D = 10,
    SW_64KB_S_T = 17,
    SW_64KB_D_T = 18,
    SW_4KB_S_X = 21,
    SW_4KB_D_X = 22,
    SW_64KB_Z_X = 24,
    SW_64KB_S_X = 25,
    SW_64KB_D_X = 26,
    SW_64KB_R_X = 27,
};

struct amd_image_shape {
    struct texel_format format;
    enum amd_swizzle_mode mode;
    bool is_3d;
    uint32_t width; /* Of level 0, in texels */
    uint32_t height;
    uint32_t depth; /* Slices, or layers */
    uint32_t levels;
    uint32_t samples;
    uint32_t pitch; /* In elements, for a linear image of one level; 0 for the natural one. */
};

struct amd_level {
    uint64_t offset_B; /* From the start of a slab */
    uint32_t pitch;    /* In elements, padded */
    uint32_t rows;
    uint16_t origin[2]; /* In the block of the mip tail */
};

struct amd_layout {
    struct amd_image_shape shape;
    uint8_t block_shifts[3]; /* A block's sides in elements, as powers of 2 */
    uint32_t first_tail_level;
    uint32_t alignment_B; /* The size of a block */
    uint64_t slab_B;      /* All levels of one layer, or of as many slices as a block is deep */
    uint64_t size_B;
    struct amd_level levels[SURFACE_MAX_LEVELS];
};

/* False if the hardware has no such mode, or not for this shape. */
bool amd_layout_init(struct amd_layout *layout, const struct amd_image_shape *shape);

/* A level, with all layers, of the image at `address`. The bits of the address below a block's size
 * only permute the inside of blocks, and are dropped. */
struct surface amd_layout_surface(const struct amd_layout *layout, uint64_t address,
                                  unsigned level);

#endif
