/* How NVIDIA's GPUs lay an image out in memory: by pitch, or block-linear.
 *
 * A block is a stack of GOBs, which are 64 bytes wide and 8 rows high. From the lowest, the bits of
 * an offset in a GOB are x0 x1 x2 x3 y0 y1 x4 y2 x5, as since Turing. A layer holds all its
 * levels, the largest first, and the blocks of a small level shrink to fit it. The samples of a
 * pixel are a small grid of elements, so a multisampled image is just a larger one. */
#ifndef HW_NV_LAYOUT_H
#define HW_NV_LAYOUT_H

#include "hw/surface.h"

enum {
    NV_GOB_WIDTH_B = 64,
    NV_GOB_LINE_B = 16, /* The bytes of a row that stay together */
    NV_GOB_ROWS = 8,
    NV_GOB_B = NV_GOB_WIDTH_B * NV_GOB_ROWS,
    NV_MAX_BLOCK_SHIFT = 5,
    NV_PITCH_ALIGNMENT_B = 128, /* Of a colour target in pitch layout, and of its rows */
};

/* As SET_ANTI_ALIAS and a texture header's MULTI_SAMPLE_COUNT number them */
enum nv_sample_mode {
    NV_SAMPLES_1X1 = 0,
    NV_SAMPLES_2X1 = 1,
    NV_SAMPLES_2X2 = 2,
    NV_SAMPLES_4X2 = 3,
    NV_SAMPLES_4X2_D3D = 4,
    NV_SAMPLES_2X1_D3D = 5,
    NV_SAMPLE_MODE_COUNT,
};

/* The mode that has the standard positions. */
static inline enum nv_sample_mode nv_sample_mode_of(uint32_t sample_count)
{
    static const enum nv_sample_mode modes[] = {NV_SAMPLES_1X1, NV_SAMPLES_2X1_D3D, NV_SAMPLES_2X2,
                                                NV_SAMPLES_4X2_D3D};
    return modes[highest_bit(sample_count)];
}

struct nv_sample_grid {
    uint8_t count;
    uint8_t x_shift; /* The grid's sides, as powers of 2 */
    uint8_t y_shift;
    uint8_t places[SURFACE_MAX_SAMPLES][2]; /* Each sample's column and row */
};

extern const struct nv_sample_grid nv_sample_grids[NV_SAMPLE_MODE_COUNT];

/* A grid in one word, for a shader that finds samples itself. It starts with an entry for each
 * sample: its column, and then its row. */
enum {
    NV_SAMPLE_MAP_COLUMN_BITS = 2,
    NV_SAMPLE_MAP_ENTRY_BITS = 3,
    NV_SAMPLE_MAP_X_SHIFT_BIT = 24,
    NV_SAMPLE_MAP_Y_SHIFT_BIT = 26,
};

struct nv_tiling {
    uint32_t pitch_B;     /* 0 for block-linear */
    uint8_t height_shift; /* A block's height and depth in GOBs, as powers of 2 */
    uint8_t depth_shift;
};

struct nv_image_shape {
    struct texel_format format;
    struct nv_tiling tiling; /* Of level 0 */
    enum nv_sample_mode sample_mode;
    bool is_3d;
    uint32_t width; /* Of level 0, in texels and not in samples */
    uint32_t height;
    uint32_t depth; /* Slices, or layers */
    uint32_t levels;
};

struct nv_level {
    uint64_t offset_B; /* From the start of a layer */
    struct nv_tiling tiling;
    uint32_t row_B; /* Padded */
};

struct nv_layout {
    struct nv_image_shape shape;
    uint32_t alignment_B;
    uint64_t layer_B; /* From one layer to the next */
    uint64_t size_B;
    struct nv_level levels[SURFACE_MAX_LEVELS];
};

void nv_layout_init(struct nv_layout *layout, const struct nv_image_shape *shape);

/* A level, with all layers, of the image at `address`. */
struct surface nv_layout_surface(const struct nv_layout *layout, uint64_t address, unsigned level);

/* A surface of one level, as the methods of a colour target, a zeta target or a copy describe it.
 * Its blocks are as the shape says, even if they are larger than it. `layer_B` is not used for 3D.
 * For a copy that counts bytes, take a format of one byte. */
struct surface nv_surface(const struct nv_image_shape *shape, uint64_t address, uint64_t layer_B);

#endif
