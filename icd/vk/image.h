/* An image, which only transfers can use. Whatever its tiling, it is rows of texels with no
 * padding; each layer holds all its levels. */
#ifndef ICD_VK_IMAGE_H
#define ICD_VK_IMAGE_H

#include "icd/vk/format.h"

struct image {
    struct object base;
    const struct format *format;
    VkExtent3D extent;
    uint32_t level_count;
    uint32_t layer_count;
    uint64_t address;
};
DEFINE_HANDLE(image, VkImage)

VkSubresourceLayout image_layout(const struct image *image, uint32_t level, uint32_t layer);

#endif
