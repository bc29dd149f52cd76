/* The descriptors of image views, buffer views and samplers. */
#include "hw/amd/formats.h"
#include "hw/amd/pm4/descriptors.h"
#include "icd/amd/image.h"
#include "icd/vk/device.h"

/* How much the sampler's PERF fields and ANISO_THRESHOLD may trade quality for speed. */
#define DEFAULT_PERF_MOD 4
#define PERF_MIP_BASE 6

/* Where the format's field X goes says which of the hardware's orders it has. */
static unsigned border_swizzle(const struct image_view *view, struct texel_format format)
{
    const uint8_t *swizzle = format.swizzle;

    if (view->aspects == VK_IMAGE_ASPECT_STENCIL_BIT)
        return TEX_BC_SWIZZLE_XYZW;
    if (swizzle[3] == TEXEL_FROM_X)
        return swizzle[2] == TEXEL_FROM_Y ? TEX_BC_SWIZZLE_WZYX : TEX_BC_SWIZZLE_WXYZ;
    if (swizzle[0] == TEXEL_FROM_X)
        return swizzle[1] == TEXEL_FROM_Y ? TEX_BC_SWIZZLE_XYZW : TEX_BC_SWIZZLE_XWYZ;
    return swizzle[1] == TEXEL_FROM_X ? TEX_BC_SWIZZLE_YXWZ : TEX_BC_SWIZZLE_ZYXW;
}

/* The type follows the image more than the view, since only an array has a first layer. */
static unsigned type_of(const struct image_view *view, const struct amd_image_shape *shape,
                        bool is_storage)
{
    bool is_cube =
        view->type == VK_IMAGE_VIEW_TYPE_CUBE || view->type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    bool is_array = shape->depth > 1;

    if (shape->is_3d)
        return SQ_RSRC_IMG_3D;
    if (is_cube && !is_storage)
        return SQ_RSRC_IMG_CUBE;
    if (view->image->type == VK_IMAGE_TYPE_1D)
        return is_array ? SQ_RSRC_IMG_1D_ARRAY : SQ_RSRC_IMG_1D;
    if (shape->samples > 1)
        return is_array ? SQ_RSRC_IMG_2D_MSAA_ARRAY : SQ_RSRC_IMG_2D_MSAA;
    return is_array ? SQ_RSRC_IMG_2D_ARRAY : SQ_RSRC_IMG_2D;
}

static void write_image_descriptor(const struct image_view *view, bool is_storage, uint32_t *words)
{
    struct amd_view_shape shown = amd_view_shape(view, view->plane);
    const struct amd_image_shape *shape = &shown.shape;
    uint64_t address = shown.address >> SQ_IMG_ADDRESS_SHIFT;

    bool is_volume = view->type == VK_IMAGE_VIEW_TYPE_3D;
    uint32_t last_layer = is_volume ? shape->depth - 1 : shown.first_layer + view->layer_count - 1;

    uint32_t last_level = MIN(shown.first_level + view->level_count, shape->levels) - 1;
    uint32_t max_mip = shape->levels - 1;
    if (shape->samples > 1)
        last_level = max_mip = lowest_bit(shape->samples);

    words[0] = (uint32_t)address;
    words[1] = FIELD(SQ_IMG_RSRC_WORD1__BASE_ADDRESS_HI, address >> 32) |
               FIELD(SQ_IMG_RSRC_WORD1__FORMAT, amd_image_format_code(shape->format)) |
               FIELD(SQ_IMG_RSRC_WORD1__WIDTH_LO, shape->width - 1);
    words[2] = FIELD(SQ_IMG_RSRC_WORD2__WIDTH_HI,
                     (shape->width - 1) >> FIELD_WIDTH(SQ_IMG_RSRC_WORD1__WIDTH_LO)) |
               FIELD(SQ_IMG_RSRC_WORD2__HEIGHT, shape->height - 1) |
               FLAG(SQ_IMG_RSRC_WORD2__RESOURCE_LEVEL);
    words[3] = amd_selects(image_view_swizzled(view, shape->format)) |
               FIELD(SQ_IMG_RSRC_WORD3__BASE_LEVEL, shown.first_level) |
               FIELD(SQ_IMG_RSRC_WORD3__LAST_LEVEL, last_level) |
               FIELD(SQ_IMG_RSRC_WORD3__SW_MODE, shape->mode) |
               FIELD(SQ_IMG_RSRC_WORD3__BC_SWIZZLE, border_swizzle(view, shape->format)) |
               FIELD(SQ_IMG_RSRC_WORD3__TYPE, type_of(view, shape, is_storage));
    words[4] = FIELD(SQ_IMG_RSRC_WORD4__DEPTH, last_layer) |
               FIELD(SQ_IMG_RSRC_WORD4__BASE_ARRAY, shown.first_layer);
    words[5] = FIELD(SQ_IMG_RSRC_WORD5__ARRAY_PITCH, shape->is_3d && !is_volume) |
               FIELD(SQ_IMG_RSRC_WORD5__MAX_MIP, max_mip) |
               FIELD(SQ_IMG_RSRC_WORD5__PERF_MOD, DEFAULT_PERF_MOD);
}

VkResult amd_init_image_view(MAYBE_UNUSED struct device *device, struct image_view *view)
{
    if (view->usage & SAMPLED_USAGES)
        write_image_descriptor(view, false, view->sampled.words);
    if (view->usage & VK_IMAGE_USAGE_STORAGE_BIT)
        write_image_descriptor(view, true, view->storage.words);
    return VK_SUCCESS;
}

VkResult amd_init_buffer_view(MAYBE_UNUSED struct device *device, struct buffer_view *view)
{
    struct texel_format format = view->format->texel;
    uint32_t *words = view->descriptor.words;

    words[0] = (uint32_t)view->address;
    words[1] = FIELD(SQ_BUF_RSRC_WORD1__BASE_ADDRESS_HI, view->address >> 32) |
               FIELD(SQ_BUF_RSRC_WORD1__STRIDE, view->format->block_B);
    words[2] = view->texel_count;
    words[3] = amd_selects(format) |
               FIELD(SQ_BUF_RSRC_WORD3__FORMAT, amd_buffer_format_code(format)) |
               FLAG(SQ_BUF_RSRC_WORD3__RESOURCE_LEVEL) |
               FIELD(SQ_BUF_RSRC_WORD3__OOB_SELECT, SQ_OOB_INDEX_AND_OFFSET);
    return VK_SUCCESS;
}

/* Samplers */

static const uint8_t clamps[] = {
    [VK_SAMPLER_ADDRESS_MODE_REPEAT] = SQ_TEX_WRAP,
    [VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT] = SQ_TEX_MIRROR,
    [VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE] = SQ_TEX_CLAMP_LAST_TEXEL,
    [VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER] = SQ_TEX_CLAMP_BORDER,
    [VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE] = SQ_TEX_MIRROR_ONCE_LAST_TEXEL,
};

static const uint8_t filter_modes[] = {
    [VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE] = SQ_IMG_FILTER_MODE_BLEND,
    [VK_SAMPLER_REDUCTION_MODE_MIN] = SQ_IMG_FILTER_MODE_MIN,
    [VK_SAMPLER_REDUCTION_MODE_MAX] = SQ_IMG_FILTER_MODE_MAX,
};

static unsigned xy_filter(VkFilter filter, unsigned ratio_shift)
{
    return (filter == VK_FILTER_LINEAR ? SQ_TEX_XY_FILTER_BILINEAR : 0) |
           (ratio_shift ? SQ_TEX_XY_FILTER_ANISO : 0);
}

static unsigned border_type(const struct sampler_state *state)
{
    if (state->has_custom_border)
        return SQ_TEX_BORDER_COLOR_REGISTER;
    if (state->border.uint32[0])
        return SQ_TEX_BORDER_COLOR_OPAQUE_WHITE;
    return state->border.uint32[3] ? SQ_TEX_BORDER_COLOR_OPAQUE_BLACK
                                   : SQ_TEX_BORDER_COLOR_TRANS_BLACK;
}

VkResult amd_init_sampler(struct device *device, const struct sampler_state *state,
                          struct sampler *sampler)
{
    if (state->has_custom_border) {
        VkResult result =
            slot_table_add(&device->tables[TABLE_SAMPLERS], &state->border, &sampler->slot);
        if (result != VK_SUCCESS)
            return result;
    }

    const VkSamplerCreateInfo *info = state->info;
    unsigned ratio_shift = highest_bit(state->anisotropy);
    bool is_nearest = info->minFilter == VK_FILTER_NEAREST && info->magFilter == VK_FILTER_NEAREST;
    bool blends_levels = info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR;

    sampler->words[0] =
        FIELD(SQ_IMG_SAMP_WORD0__CLAMP_X, clamps[info->addressModeU]) |
        FIELD(SQ_IMG_SAMP_WORD0__CLAMP_Y, clamps[info->addressModeV]) |
        FIELD(SQ_IMG_SAMP_WORD0__CLAMP_Z, clamps[info->addressModeW]) |
        FIELD(SQ_IMG_SAMP_WORD0__MAX_ANISO_RATIO, ratio_shift) |
        FIELD(SQ_IMG_SAMP_WORD0__DEPTH_COMPARE_FUNC, info->compareEnable ? info->compareOp : 0) |
        FIELD(SQ_IMG_SAMP_WORD0__FORCE_UNNORMALIZED, info->unnormalizedCoordinates) |
        FIELD(SQ_IMG_SAMP_WORD0__ANISO_THRESHOLD, ratio_shift / 2) |
        FIELD(SQ_IMG_SAMP_WORD0__ANISO_BIAS, ratio_shift) |
        FIELD(SQ_IMG_SAMP_WORD0__TRUNC_COORD, is_nearest) |
        FIELD(SQ_IMG_SAMP_WORD0__FILTER_MODE, filter_modes[state->reduction]);
    sampler->words[1] =
        FIELD(SQ_IMG_SAMP_WORD1__MIN_LOD, state->min_lod) |
        FIELD(SQ_IMG_SAMP_WORD1__MAX_LOD, state->max_lod) |
        FIELD(SQ_IMG_SAMP_WORD1__PERF_MIP, ratio_shift ? PERF_MIP_BASE + ratio_shift : 0);
    sampler->words[2] =
        FIELD(SQ_IMG_SAMP_WORD2__LOD_BIAS, state->lod_bias) |
        FIELD(SQ_IMG_SAMP_WORD2__XY_MAG_FILTER, xy_filter(info->magFilter, ratio_shift)) |
        FIELD(SQ_IMG_SAMP_WORD2__XY_MIN_FILTER, xy_filter(info->minFilter, ratio_shift)) |
        FIELD(SQ_IMG_SAMP_WORD2__MIP_FILTER,
              blends_levels ? SQ_TEX_MIP_FILTER_LINEAR : SQ_TEX_MIP_FILTER_POINT);
    sampler->words[3] = FIELD(SQ_IMG_SAMP_WORD3__BORDER_COLOR_PTR, sampler->slot) |
                        FIELD(SQ_IMG_SAMP_WORD3__BORDER_COLOR_TYPE, border_type(state));
    return VK_SUCCESS;
}
