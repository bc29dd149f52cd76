#include "hw/amd/layout.h"

enum {
    MICRO_BLOCK_SHIFT = 8, /* 256 bytes */
    LINEAR_ALIGNMENT_B = 256,
    LAST_SMALL_TAIL_SLOT = 6,
};

/* The low two bits of a mode */
enum element_order {
    ORDER_DEPTH,
    ORDER_STANDARD,
    ORDER_DISPLAY,
    ORDER_RENDER,
};

/* A block has 2 to this power bytes. 0 for a mode that is linear or does not exist. */
static const uint8_t block_size_shifts[] = {
    [SW_256B_S] = 8,    [SW_256B_D] = 8,    [SW_4KB_S] = 12,    [SW_4KB_D] = 12,
    [SW_64KB_S] = 16,   [SW_64KB_D] = 16,   [SW_64KB_S_T] = 16, [SW_64KB_D_T] = 16,
    [SW_4KB_S_X] = 12,  [SW_4KB_D_X] = 12,  [SW_64KB_Z_X] = 16, [SW_64KB_S_X] = 16,
    [SW_64KB_D_X] = 16, [SW_64KB_R_X] = 16,
};

/* The sides, as powers of 2, of 1 KiB and of 256 bytes of a thick block, by the element's size. */
static const uint8_t thick_1k_shifts[][3] = {{4, 3, 3}, {3, 3, 3}, {3, 3, 2}, {3, 2, 2}, {2, 2, 2}};
static const uint8_t thick_micro_shifts[][2] = {{3, 2}, {2, 2}, {2, 2}, {2, 1}, {1, 1}};

static enum element_order element_order(const struct amd_image_shape *shape)
{
    return shape->mode % 4;
}

/* A thick block holds several slices. */
static bool is_thick(const struct amd_image_shape *shape)
{
    enum element_order order = element_order(shape);
    return shape->is_3d && (order == ORDER_STANDARD || order == ORDER_DISPLAY);
}

static unsigned element_shift(const struct amd_image_shape *shape)
{
    return lowest_bit(texel_size_B(shape->format));
}

/* The room that a level takes along a side, in elements. Unlike its size, this is rounded up. */
static uint32_t level_room(const struct amd_image_shape *shape, uint32_t texels, unsigned level)
{
    return divide_round_up(divide_round_up(texels, texel_block_side(shape->format)), 1U << level);
}

static bool is_possible(const struct amd_image_shape *shape)
{
    if (!shape->format.layout || shape->levels > SURFACE_MAX_LEVELS ||
        shape->samples > SURFACE_MAX_SAMPLES || (shape->samples > 1 && shape->levels > 1))
        return false;
    if (shape->mode == SW_LINEAR)
        return shape->samples == 1;
    if (shape->mode >= ARRAY_LENGTH(block_size_shifts) || !block_size_shifts[shape->mode] ||
        !is_power_of_two(texel_size_B(shape->format)))
        return false;
    if (shape->samples > 1)
        return !shape->is_3d && (shape->mode == SW_64KB_Z_X || shape->mode == SW_64KB_R_X);

    return !shape->is_3d || block_size_shifts[shape->mode] > MICRO_BLOCK_SHIFT;
}

static void choose_block(struct amd_layout *layout)
{
    const struct amd_image_shape *shape = &layout->shape;
    uint8_t *shifts = layout->block_shifts;

    if (shape->mode == SW_LINEAR) {
        layout->alignment_B = LINEAR_ALIGNMENT_B;
        shifts[0] = MICRO_BLOCK_SHIFT - element_shift(shape);
        return;
    }

    unsigned size_shift = block_size_shifts[shape->mode];
    layout->alignment_B = 1U << size_shift;

    if (is_thick(shape)) {
        /* Each doubling from 1 KiB goes to the depth, the height and the width in turn. */
        unsigned doublings = size_shift - 10;
        for (unsigned axis = 0; axis < 3; axis++)
            shifts[axis] = thick_1k_shifts[element_shift(shape)][axis] + (doublings + axis) / 3;
        return;
    }

    unsigned sample_shift = lowest_bit(shape->samples);
    unsigned pixel_shift = size_shift - element_shift(shape) - sample_shift;
    shifts[0] = (pixel_shift + (sample_shift % 2 == 0)) / 2;
    shifts[1] = pixel_shift - shifts[0];
}

static unsigned tail_slot_count(const struct amd_image_shape *shape)
{
    unsigned shift = block_size_shifts[shape->mode];
    if (is_thick(shape))
        shift -= (shift - MICRO_BLOCK_SHIFT) / 3;

    return shift <= 11 ? 1 + (1U << (shift - 9)) : shift - 4;
}

static unsigned find_first_tail_level(const struct amd_layout *layout)
{
    const struct amd_image_shape *shape = &layout->shape;
    if (shape->levels == 1 || layout->alignment_B <= 1U << MICRO_BLOCK_SHIFT)
        return shape->levels;

    bool halves_height = is_thick(shape) && block_size_shifts[shape->mode] % 3 == 0;
    uint32_t width = 1U << (layout->block_shifts[0] - !halves_height);
    uint32_t height = 1U << (layout->block_shifts[1] - halves_height);

    /* Stencil and short depth start their tails where depth of 4 bytes would. */
    if (element_order(shape) == ORDER_DEPTH && texel_size_B(shape->format) < 4) {
        width /= 2;
        height /= texel_size_B(shape->format) == 1 ? 2 : 1;
    }

    unsigned level = shape->levels - MIN(shape->levels, tail_slot_count(shape));
    while (level < shape->levels && (level_room(shape, shape->width, level) > width ||
                                     level_room(shape, shape->height, level) > height))
        level++;
    return level;
}

/* Every other bit of a number, from the lowest. */
static unsigned even_bits(unsigned value)
{
    unsigned result = 0;
    for (unsigned bit = 0; value >> 2 * bit; bit++)
        result |= (value >> 2 * bit & 1) << bit;
    return result;
}

/* A slot of the tail is a run of micro blocks, whose index interleaves the bits of y and x. */
static void place_in_tail(struct amd_layout *layout, unsigned level)
{
    const struct amd_image_shape *shape = &layout->shape;
    unsigned slot = tail_slot_count(shape) - 1 - (level - layout->first_tail_level);
    unsigned index = slot > LAST_SMALL_TAIL_SLOT ? 16U << slot >> MICRO_BLOCK_SHIFT : slot;

    unsigned element = element_shift(shape);
    unsigned x_shift = is_thick(shape) ? thick_micro_shifts[element][0] : 4 - element / 2;
    unsigned y_shift = is_thick(shape) ? thick_micro_shifts[element][1] : 4 - (element + 1) / 2;

    layout->levels[level] = (struct amd_level){
        .pitch = 1U << layout->block_shifts[0],
        .rows = 1U << layout->block_shifts[1],
        .origin = {even_bits(index >> 1) << x_shift, even_bits(index) << y_shift},
    };
}

bool amd_layout_init(struct amd_layout *layout, const struct amd_image_shape *shape)
{
    if (!is_possible(shape))
        return false;

    *layout = (struct amd_layout){.shape = *shape};
    choose_block(layout);
    layout->first_tail_level = find_first_tail_level(layout);

    for (unsigned level = layout->first_tail_level; level < shape->levels; level++) {
        place_in_tail(layout, level);
        layout->slab_B = layout->alignment_B;
    }

    const uint8_t *shifts = layout->block_shifts;
    uint64_t pixel_B = (uint64_t)texel_size_B(shape->format) * shape->samples;
    bool has_own_pitch = shape->mode == SW_LINEAR && shape->levels == 1 && shape->pitch;

    for (unsigned level = layout->first_tail_level; level--;) {
        uint32_t pitch = has_own_pitch ? shape->pitch : level_room(shape, shape->width, level);
        struct amd_level *place = &layout->levels[level];

        place->offset_B = layout->slab_B;
        place->pitch = align_up(pitch, 1U << shifts[0]);
        place->rows = align_up(level_room(shape, shape->height, level), 1U << shifts[1]);
        layout->slab_B += pixel_B * place->pitch * place->rows << shifts[2];
    }

    layout->size_B = layout->slab_B * divide_round_up(shape->depth, 1U << shifts[2]);
    return true;
}

struct surface amd_layout_surface(const struct amd_layout *layout, uint64_t address, unsigned level)
{
    const struct amd_image_shape *shape = &layout->shape;
    const struct amd_level *place = &layout->levels[level];
    const uint8_t *shifts = layout->block_shifts;
    unsigned side = texel_block_side(shape->format);
    uint32_t element_B = texel_size_B(shape->format);

    uint32_t extent[3] = {
        divide_round_up(minify(shape->width, level), side),
        divide_round_up(minify(shape->height, level), side),
        shape->is_3d ? minify(shape->depth, level) : shape->depth,
    };
    struct surface surface =
        surface_linear(align_down(address, layout->alignment_B) + place->offset_B, shape->format,
                       extent, place->pitch * element_B, layout->slab_B);
    if (shape->mode == SW_LINEAR)
        return surface;

    uint32_t pixel_B = element_B * shape->samples;
    surface.x = (struct surface_axis){
        .block_B = layout->alignment_B,
        .step_B = pixel_B,
        .origin = place->origin[0],
        .block_shift = shifts[0],
    };
    surface.y = (struct surface_axis){
        .block_B = (uint64_t)layout->alignment_B * (place->pitch >> shifts[0]),
        .step_B = pixel_B << shifts[0],
        .origin = place->origin[1],
        .block_shift = shifts[1],
        .flip = element_order(shape),
    };
    surface.z = (struct surface_axis){
        .block_B = layout->slab_B,
        .step_B = surface.y.step_B << shifts[1],
        .block_shift = shifts[2],
    };

    surface.samples = shape->samples;
    for (unsigned sample = 0; sample < shape->samples; sample++)
        surface.sample_offsets_B[sample] = sample * element_B;
    return surface;
}
