/* What the GPU can do with each format, where an image's texels lie, and in what pages. */
#include "icd/nv/image.h"

#include "hw/nv/formats.h"
#include "hw/nv/page_kinds.h"
#include "icd/vk/device.h"

_Static_assert(sizeof(struct nv_layout) <= PLANE_VENDOR_DATA_B, "a plane holds its layout");

#define LARGEST_BLOCK_SHIFT 4
#define PAGE_B 4096 /* Each page has a kind, which a depth image sets. */

static uint32_t depth_abilities(const struct format *format)
{
    bool is_interleaved =
        count_bits(format->aspects) == 1 || texel_has_depth_and_stencil(format->texel);
    return is_interleaved && nv_zeta_format_code(format->texel)
               ? FORMAT_CAN_SAMPLE | FORMAT_CAN_RENDER
               : 0;
}

uint32_t nv_format_abilities(const struct format *format, bool is_linear)
{
    struct texel_format texel = format->texel;
    if (format->aspects != VK_IMAGE_ASPECT_COLOR_BIT)
        return depth_abilities(format);

    uint32_t abilities = 0;
    if (nv_vertex_format_codes(texel).component_bit_widths)
        abilities |= FORMAT_CAN_FETCH_VERTICES;

    /* No driver that we know of relies on the conversion of a green that has no blue beside it. */
    bool is_odd_srgb = texel.layout == TEXEL_8_8 && texel.type == TEXEL_SRGB;
    if (format_is_for_vertices(format) || is_odd_srgb || !nv_texture_format_word(texel, false))
        return abilities;

    bool is_plain = texel.type != TEXEL_SRGB && texel_layouts[texel.layout].bits[0] >= 8;
    if (is_plain && !texel_is_compressed(texel))
        abilities |= FORMAT_CAN_FETCH_TEXELS;
    if (is_power_of_two(format->block_B))
        abilities |= FORMAT_CAN_SAMPLE;
    if (!nv_color_format_code(texel))
        return abilities;

    if (is_plain && (texel.swizzle[0] == TEXEL_FROM_X || texel.layout == TEXEL_8_8_8_8))
        abilities |= FORMAT_CAN_STORE | FORMAT_CAN_STORE_TEXELS;

    /* A linear colour target cannot stand beside a block-linear one, or beside depth. */
    if (!is_linear)
        abilities |= FORMAT_CAN_RENDER | (texel_is_integer(texel) ? 0 : FORMAT_CAN_BLEND);
    return abilities;
}

/* The largest block of which the image fills more than two thirds. */
static uint8_t block_shift(uint32_t length, uint32_t gob_length)
{
    uint8_t shift = LARGEST_BLOCK_SHIFT;
    while (shift && 3 * length <= 2 * (gob_length << shift))
        shift--;
    return shift;
}

static struct nv_tiling choose_tiling(const struct image *image)
{
    uint64_t row_B = (uint64_t)image->extent.width * image->format->block_B;
    if (image->is_linear)
        return (struct nv_tiling){.pitch_B = align_up(row_B, NV_PITCH_ALIGNMENT_B)};

    /* A view can start at any slice only if blocks are one slice deep. */
    if (image->type == VK_IMAGE_TYPE_3D &&
        !(image->flags & VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT))
        return (struct nv_tiling){.depth_shift = block_shift(image->extent.depth, 1)};

    return (struct nv_tiling){.height_shift = block_shift(image->extent.height, NV_GOB_ROWS)};
}

void nv_lay_out_image(struct image *image)
{
    struct image_plane *plane = &image->planes[0];
    struct nv_layout *layout = (struct nv_layout *)plane->vendor_data;
    const struct nv_image_shape shape = {
        .format = image->format->texel,
        .tiling = choose_tiling(image),
        .sample_mode = nv_sample_mode_of(image->sample_count),
        .is_3d = image->type == VK_IMAGE_TYPE_3D,
        .width = image->extent.width,
        .height = image->extent.height,
        .depth = image->extent.depth * image->layer_count,
        .levels = image->level_count,
    };

    nv_layout_init(layout, &shape);
    layout->shape.tiling = layout->levels[0].tiling;

    image->has_flat_views = image->is_linear;
    image->plane_count = 1;
    plane->format = image->format;
    plane->alignment_B = image->is_linear ? layout->alignment_B : MAX(layout->alignment_B, PAGE_B);
    plane->size_B = align_up(layout->size_B, plane->alignment_B);
}

struct surface nv_linear_level(const struct image *image, uint32_t level)
{
    return nv_layout_surface(nv_image_layout(image), 0, level);
}

static bool is_zeta(const struct image *image)
{
    return !(image->format->aspects & VK_IMAGE_ASPECT_COLOR_BIT);
}

VkResult nv_bind_image(struct device *device, struct image *image, struct winsys_memory *memory)
{
    if (image->is_linear)
        return VK_SUCCESS;

    enum nv_page_kind kind =
        is_zeta(image)
            ? nv_zeta_page_kind(nv_zeta_format_code(nv_image_layout(image)->shape.format))
            : NV_MMU_PTE_KIND_GENERIC_MEMORY;
    uint64_t start;
    enum winsys_result result = winsys_memory_alias(device->winsys, memory, kind, &start);
    if (result == WINSYS_SUCCESS)
        image->planes[0].address += start - memory->range.address;

    return result_from_winsys(result, VK_ERROR_OUT_OF_DEVICE_MEMORY);
}
