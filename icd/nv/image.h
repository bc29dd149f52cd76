/* Formats, image layouts, and the descriptors of views and samplers: see icd/vk/vendor.h. An image
 * has one plane. */
#ifndef ICD_NV_IMAGE_H
#define ICD_NV_IMAGE_H

#include "hw/nv/texture_header.h"
#include "icd/vk/sampler.h"
#include "icd/vk/view.h"

/* The sizes of the pools. A handle has room for no more samplers, and for four times the headers.
 */
#define NV_TEXTURE_HEADER_COUNT (1U << 18)
#define NV_SAMPLER_COUNT (1U << 12)

static inline const struct nv_layout *nv_image_layout(const struct image *image)
{
    return (const struct nv_layout *)image->planes[0].vendor_data;
}

uint32_t nv_format_abilities(const struct format *format, bool is_linear);
void nv_lay_out_image(struct image *image);
struct surface nv_linear_level(const struct image *image, uint32_t level);
VkResult nv_bind_image(struct device *device, struct image *image, struct winsys_memory *memory);

VkResult nv_init_image_view(struct device *device, struct image_view *view);
VkResult nv_init_buffer_view(struct device *device, struct buffer_view *view);
VkResult nv_init_sampler(struct device *device, const struct sampler_state *state,
                         struct sampler *sampler);

#endif
