#include "hw/nv/layout.h"

enum {
    GOB_ROW_SHIFT = 3
};

/* They move x4 to bit 6 and x5 to bit 8; and y2 to bit 7 and what is above it to bit 9. */
static const struct surface_gap gob_column_gaps[SURFACE_GAPS] = {{48, 4}, {128, 5}};
static const struct surface_gap gob_row_gaps[SURFACE_GAPS] = {{64, 6}, {256, 7}};

const struct nv_sample_grid nv_sample_grids[NV_SAMPLE_MODE_COUNT] = {
    [NV_SAMPLES_1X1] = {1, 0, 0, {{0, 0}}},
    [NV_SAMPLES_2X1] = {2, 1, 0, {{0, 0}, {1, 0}}},
    [NV_SAMPLES_2X1_D3D] = {2, 1, 0, {{1, 0}, {0, 0}}},
    [NV_SAMPLES_2X2] = {4, 1, 1, {{0, 0}, {1, 0}, {0, 1}, {1, 1}}},
    [NV_SAMPLES_4X2] = {8, 2, 1, {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {0, 1}, {1, 1}, {2, 1}, {3, 1}}},
    [NV_SAMPLES_4X2_D3D] = {8,
                            2,
                            1,
                            {{2, 0}, {1, 1}, {3, 1}, {1, 0}, {0, 1}, {0, 0}, {2, 1}, {3, 0}}},
};

/* In elements, each with all its samples */
static void level_extent(const struct nv_image_shape *shape, unsigned level, uint32_t extent[3])
{
    unsigned side = texel_block_side(shape->format);

    extent[0] = divide_round_up(minify(shape->width, level), side);
    extent[1] = divide_round_up(minify(shape->height, level), side);
    extent[2] = shape->is_3d ? minify(shape->depth, level) : shape->depth;
}

static uint8_t shrink_to_fit(uint8_t shift, uint32_t gobs)
{
    while (shift && gobs <= 1U << (shift - 1))
        shift--;
    return shift;
}

static uint32_t block_size_B(struct nv_tiling tiling)
{
    return NV_GOB_B << tiling.height_shift << tiling.depth_shift;
}

static uint32_t padded_row_B(const struct nv_image_shape *shape, uint32_t width)
{
    if (shape->tiling.pitch_B)
        return shape->tiling.pitch_B;

    unsigned x_shift = nv_sample_grids[shape->sample_mode].x_shift;
    return align_up((uint64_t)texel_size_B(shape->format) * width << x_shift, NV_GOB_WIDTH_B);
}

void nv_layout_init(struct nv_layout *layout, const struct nv_image_shape *shape)
{
    *layout = (struct nv_layout){.shape = *shape};

    for (unsigned level = 0; level < shape->levels; level++) {
        uint32_t extent[3];
        level_extent(shape, level, extent);

        struct nv_tiling tiling = shape->tiling;
        uint64_t rows = extent[1] << nv_sample_grids[shape->sample_mode].y_shift;
        uint64_t slices = shape->is_3d ? extent[2] : 1;

        if (!tiling.pitch_B) {
            tiling.height_shift =
                shrink_to_fit(tiling.height_shift, divide_round_up(rows, NV_GOB_ROWS));
            tiling.depth_shift = shrink_to_fit(tiling.depth_shift, slices);
            rows = align_up(rows, NV_GOB_ROWS << tiling.height_shift);
            slices = align_up(slices, 1U << tiling.depth_shift);
        }

        uint32_t row_B = padded_row_B(shape, extent[0]);
        layout->levels[level] = (struct nv_level){layout->layer_B, tiling, row_B};
        layout->layer_B += row_B * rows * slices;
    }

    layout->alignment_B =
        shape->tiling.pitch_B ? NV_PITCH_ALIGNMENT_B : block_size_B(layout->levels[0].tiling);
    layout->layer_B = align_up(layout->layer_B, layout->alignment_B);
    layout->size_B = layout->layer_B * (shape->is_3d ? 1 : shape->depth);
}

static struct surface level_surface(const struct nv_image_shape *shape, unsigned level,
                                    struct nv_tiling tiling, uint64_t address, uint64_t layer_B)
{
    uint32_t extent[3];
    level_extent(shape, level, extent);

    uint64_t row_B = padded_row_B(shape, extent[0]);
    uint64_t slice_B = shape->is_3d ? row_B * extent[1] : layer_B;
    struct surface surface = surface_linear(address, shape->format, extent, row_B, slice_B);
    if (tiling.pitch_B)
        return surface;

    const struct nv_sample_grid *grid = &nv_sample_grids[shape->sample_mode];
    uint32_t element_B = texel_size_B(shape->format);
    uint32_t pixel_row_B = element_B << grid->x_shift;

    surface.x = (struct surface_axis){
        .block_B = block_size_B(tiling),
        .step_B = pixel_row_B,
        .block_shift = highest_bit(NV_GOB_WIDTH_B / pixel_row_B),
        .gaps = {gob_column_gaps[0], gob_column_gaps[1]},
    };
    surface.y = (struct surface_axis){
        .block_B = row_B / NV_GOB_WIDTH_B * block_size_B(tiling),
        .step_B = NV_GOB_LINE_B << grid->y_shift,
        .block_shift = GOB_ROW_SHIFT + tiling.height_shift - grid->y_shift,
        .gaps = {gob_row_gaps[0], gob_row_gaps[1]},
    };
    if (shape->is_3d) {
        surface.z = (struct surface_axis){
            .block_B = surface.y.block_B * divide_round_up(extent[1], 1U << surface.y.block_shift),
            .step_B = NV_GOB_B << tiling.height_shift,
            .block_shift = tiling.depth_shift,
        };
    }

    surface.samples = grid->count;
    for (unsigned sample = 0; sample < grid->count; sample++)
        surface.sample_offsets_B[sample] =
            surface_add_gaps(&surface.x, grid->places[sample][0] * element_B) +
            grid->places[sample][1] * NV_GOB_LINE_B;
    return surface;
}

struct surface nv_layout_surface(const struct nv_layout *layout, uint64_t address, unsigned level)
{
    const struct nv_level *place = &layout->levels[level];
    return level_surface(&layout->shape, level, place->tiling, address + place->offset_B,
                         layout->layer_B);
}

struct surface nv_surface(const struct nv_image_shape *shape, uint64_t address, uint64_t layer_B)
{
    return level_surface(shape, 0, shape->tiling, address, layer_B);
}
