/* Formats, image layouts, and the descriptors of views and samplers: see icd/vk/vendor.h. */
#ifndef ICD_AMD_IMAGE_H
#define ICD_AMD_IMAGE_H

#include "hw/amd/image_descriptors.h"
#include "hw/amd/layout.h"
#include "icd/vk/sampler.h"
#include "icd/vk/view.h"

/* The device's TABLE_SAMPLERS holds the custom border colours. */
#define AMD_BORDER_COLOR_COUNT (FIELD_MAX(SQ_IMG_SAMP_WORD3__BORDER_COLOR_PTR) + 1)

static inline const struct amd_layout *amd_plane_layout(const struct image_plane *plane)
{
    return (const struct amd_layout *)plane->vendor_data;
}

/* What the hardware is told about a view's plane. For a view of compressed blocks as texels it is
 * not the image's own shape, but one that has the view's level in the same place. */
struct amd_view_shape {
    struct amd_image_shape shape; /* with the plane's format, or the view's if that is a colour */
    uint64_t address;
    uint32_t first_level;
    uint32_t first_layer;
};

struct amd_view_shape amd_view_shape(const struct image_view *view, uint32_t plane);

uint32_t amd_format_abilities(const struct format *format, bool is_linear);
void amd_lay_out_image(struct image *image);
struct surface amd_linear_level(const struct image *image, uint32_t level);

VkResult amd_init_image_view(struct device *device, struct image_view *view);
VkResult amd_init_buffer_view(struct device *device, struct buffer_view *view);
VkResult amd_init_sampler(struct device *device, const struct sampler_state *state,
                          struct sampler *sampler);

#endif
