/* What the GPU can do with each format, and where an image's texels lie. */
#include "icd/amd/image.h"

#include "hw/amd/formats.h"

_Static_assert(sizeof(struct amd_layout) <= PLANE_VENDOR_DATA_B, "a plane holds its layout");

/* Formats */

/* The shader fetches the channels of 8_8_8 and 16_16_16 one by one. */
static bool is_vertex_format(struct texel_format texel)
{
    if (texel.layout == TEXEL_8_8_8)
        texel.layout = TEXEL_8;
    if (texel.layout == TEXEL_16_16_16)
        texel.layout = TEXEL_16;
    return amd_buffer_format_code(texel);
}

uint32_t amd_format_abilities(const struct format *format, MAYBE_UNUSED bool is_linear)
{
    struct texel_format texel = format->texel;
    if (format->aspects != VK_IMAGE_ASPECT_COLOR_BIT)
        return format->depth_bits == 24 ? 0 : FORMAT_CAN_SAMPLE | FORMAT_CAN_RENDER;

    uint32_t abilities = is_vertex_format(texel) ? FORMAT_CAN_FETCH_VERTICES : 0;
    if (format_is_for_vertices(format))
        return abilities;
    if (amd_buffer_format_code(texel))
        abilities |= FORMAT_CAN_FETCH_TEXELS | FORMAT_CAN_STORE_TEXELS;
    if (!amd_image_format_code(texel) || !is_power_of_two(format->block_B))
        return abilities;

    abilities |= FORMAT_CAN_SAMPLE;
    if (texel_is_compressed(texel) || texel.layout == TEXEL_9_9_9_E5)
        return abilities;

    if (texel.type != TEXEL_SRGB)
        abilities |= FORMAT_CAN_STORE;
    if (amd_color_format_codes(texel).format)
        abilities |= FORMAT_CAN_RENDER | (texel_is_integer(texel) ? 0 : FORMAT_CAN_BLEND);
    return abilities;
}

/* Views of blocks as texels.
 *
 * The hardware halves a size in texels to get a level's, and rounds down. Done to a size in blocks,
 * that can lose a level's last block. */

static struct amd_image_shape shape_in_blocks(const struct amd_image_shape *shape)
{
    struct amd_image_shape blocks = *shape;

    blocks.format = texel_raw_format(texel_size_B(shape->format));
    blocks.width = divide_round_up(shape->width, TEXEL_BC_SIDE);
    blocks.height = divide_round_up(shape->height, TEXEL_BC_SIDE);
    return blocks;
}

/* A shape that is just large enough for the whole of a level. False if that moves the level, or
 * the layers. */
static bool widen_for_level(const struct amd_layout *layout, uint32_t level,
                            struct amd_image_shape *wide)
{
    struct surface surface = amd_layout_surface(layout, 0, level);
    struct amd_layout widened;

    *wide = shape_in_blocks(&layout->shape);
    if (surface.width > minify(wide->width, level))
        wide->width = surface.width << level;
    if (surface.height > minify(wide->height, level))
        wide->height = surface.height << level;
    amd_layout_init(&widened, wide);

    const struct amd_level *before = &layout->levels[level];
    const struct amd_level *after = &widened.levels[level];
    return widened.slab_B == layout->slab_B &&
           widened.first_tail_level == layout->first_tail_level &&
           after->offset_B == before->offset_B && after->pitch == before->pitch;
}

static bool can_widen_for_all_levels(const struct amd_layout *layout)
{
    struct amd_image_shape wide;

    for (uint32_t level = 0; level < layout->shape.levels; level++) {
        if (!widen_for_level(layout, level, &wide))
            return false;
    }
    return true;
}

/* One layer of one level, as the last level of a small image that starts where it does. */
static void isolate_level(const struct amd_layout *layout, struct amd_view_shape *view)
{
    uint32_t level = view->first_level;
    struct surface surface = amd_layout_surface(layout, 0, level);
    struct amd_image_shape *shape = &view->shape;

    *shape = shape_in_blocks(&layout->shape);
    shape->depth = 1;
    view->address += layout->levels[level].offset_B + view->first_layer * layout->slab_B;
    view->first_layer = 0;

    if (level >= layout->first_tail_level) {
        view->first_level = level - layout->first_tail_level;
        shape->levels = MAX(shape->levels - layout->first_tail_level, 2);
        shape->width = surface.width > 1 ? surface.width << view->first_level : 1;
        shape->height = surface.height > 1 ? surface.height << view->first_level : 1;
        return;
    }

    /* Half of this is the level's size if rounded down, and the room that it takes if rounded up.
     */
    view->first_level = 1;
    shape->levels = 2;
    shape->width = surface.width + divide_round_up(shape->width, 1U << level);
    shape->height = surface.height + divide_round_up(shape->height, 1U << level);
}

struct amd_view_shape amd_view_shape(const struct image_view *view, uint32_t plane)
{
    const struct image *image = view->image;
    const struct amd_layout *layout = amd_plane_layout(&image->planes[plane]);
    struct amd_view_shape result = {layout->shape, image->planes[plane].address, view->first_level,
                                    view->first_layer};

    if (format_is_compressed(image->format) && !format_is_compressed(view->format) &&
        !widen_for_level(layout, view->first_level, &result.shape))
        isolate_level(layout, &result);

    if (view->aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        result.shape.format = view->format->texel;
    return result;
}

/* Layouts */

/* Between two modes, the second with larger blocks. Those are faster, and worth half as much memory
 * again. A single row of elements may also stay linear. */
static void choose_mode(struct amd_layout *layout, struct amd_image_shape shape,
                        enum amd_swizzle_mode small, enum amd_swizzle_mode large)
{
    const enum amd_swizzle_mode modes[] = {SW_LINEAR, small, large};
    size_t first = shape.height > texel_block_side(shape.format);

    for (size_t i = first; i < ARRAY_LENGTH(modes); i++) {
        struct amd_layout candidate;

        shape.mode = modes[i];
        amd_layout_init(&candidate, &shape);
        if (i == first || 2 * candidate.size_B <= 3 * layout->size_B)
            *layout = candidate;
    }
}

static void use_mode(struct amd_layout *layout, struct amd_image_shape shape,
                     enum amd_swizzle_mode mode)
{
    shape.mode = mode;
    amd_layout_init(layout, &shape);
}

/* Where widen_for_level fails, isolate_level moves the address to a layer. Then the mode must
 * neither mix layers nor permute blocks by them. */
static void lay_out_compressed(struct amd_layout *layout, struct amd_image_shape shape)
{
    if (shape.is_3d)
        choose_mode(layout, shape, SW_4KB_S_X, SW_64KB_S_X);
    else
        choose_mode(layout, shape, SW_4KB_D_X, SW_64KB_D_X);
    if (can_widen_for_all_levels(layout))
        return;

    if (!shape.is_3d) {
        choose_mode(layout, shape, SW_4KB_D, SW_64KB_D);
        return;
    }

    use_mode(layout, shape, SW_64KB_R_X);
    if (!can_widen_for_all_levels(layout))
        use_mode(layout, shape, SW_LINEAR);
}

static void lay_out_plane(const struct image *image, const struct format *format,
                          struct amd_layout *layout)
{
    struct amd_image_shape shape = {
        .format = format->texel,
        .is_3d = image->type == VK_IMAGE_TYPE_3D,
        .width = image->extent.width,
        .height = image->extent.height,
        .depth = image->extent.depth * image->layer_count,
        .levels = image->level_count,
        .samples = image->sample_count,
    };

    if (format->aspects != VK_IMAGE_ASPECT_COLOR_BIT)
        use_mode(layout, shape, SW_64KB_Z_X);
    else if (shape.samples > 1)
        use_mode(layout, shape, SW_64KB_R_X);
    else if (image->is_linear || image->type == VK_IMAGE_TYPE_1D)
        use_mode(layout, shape, SW_LINEAR);
    else if (format_is_compressed(format))
        lay_out_compressed(layout, shape);
    else if (shape.is_3d)
        choose_mode(layout, shape, SW_4KB_S_X, shape.depth > 1 ? SW_64KB_D_X : SW_64KB_R_X);
    else
        choose_mode(layout, shape, SW_4KB_D_X, SW_64KB_R_X);
}

void amd_lay_out_image(struct image *image)
{
    image->plane_count = count_bits(image->format->aspects);
    image->planes[0].format = image->format;
    if (image->plane_count > 1) {
        bool is_short = image->format->depth_bits == 16;
        image->planes[0].format =
            find_format(is_short ? VK_FORMAT_D16_UNORM : VK_FORMAT_D32_SFLOAT);
        image->planes[1].format = find_format(VK_FORMAT_S8_UINT);
    }

    for (uint32_t i = 0; i < image->plane_count; i++) {
        struct image_plane *plane = &image->planes[i];
        struct amd_layout *layout = (struct amd_layout *)plane->vendor_data;

        lay_out_plane(image, plane->format, layout);
        plane->size_B = layout->size_B;
        plane->alignment_B = layout->alignment_B;
    }

    image->has_lone_slices = format_is_compressed(image->format) &&
                             image->type == VK_IMAGE_TYPE_3D &&
                             !can_widen_for_all_levels(amd_plane_layout(&image->planes[0]));
}

struct surface amd_linear_level(const struct image *image, uint32_t level)
{
    return amd_layout_surface(amd_plane_layout(&image->planes[0]), 0, level);
}
