/* Views of images and of buffers. Each keeps its descriptors ready to be copied into a set.
 *
 * The driver's own image views may do more than an application's. With the aspect
 * VK_IMAGE_ASPECT_PLANE_0_BIT or _1_BIT, one shows that plane of any image as a colour format whose
 * texels are as large as the plane's blocks. With VkImageViewUsageCreateInfo, it may have any usage
 * that its format supports, whatever the image was made for. */
#ifndef ICD_VK_VIEW_H
#define ICD_VK_VIEW_H

#include "icd/vk/image.h"

#define SAMPLED_USAGES (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT)

#define MAX_VIEW_DESCRIPTOR_WORDS 8

/* What vendor's init_image_view or init_buffer_view makes. */
struct view_descriptor {
    uint32_t words[MAX_VIEW_DESCRIPTOR_WORDS]; /* what a set holds */
    uint32_t slot; /* in the device's TABLE_IMAGES, or 0. It is freed with the view. */
};

struct image_view {
    struct object base;
    struct image_view *next_temporary; /* of the command buffer that owns it */

    const struct image *image;
    VkImageViewType type;
    const struct format *format;
    VkImageAspectFlags aspects; /* colour, depth, stencil or the last two; never a plane's */
    uint32_t plane;             /* that shaders see. An attachment has all planes of the image. */
    VkImageUsageFlags usage;
    VkComponentSwizzle swizzle[4]; /* never VK_COMPONENT_SWIZZLE_IDENTITY */

    /* The layers of a 2D view of a 3D image are its slices. A 3D view has one layer. */
    uint32_t first_level;
    uint32_t level_count;
    uint32_t first_layer;
    uint32_t layer_count;

    /* Of the first level, in the view's texels: those may be a compressed image's blocks. */
    VkExtent3D extent;

    /* The vendor fills each of these if the usage has it. */
    struct view_descriptor sampled; /* also for an input attachment */
    struct view_descriptor storage;
};
DEFINE_HANDLE(image_view, VkImageView)

/* A format with the view's swizzle on top of its own. */
struct texel_format image_view_swizzled(const struct image_view *view, struct texel_format format);

struct buffer_view {
    struct object base;
    const struct format *format;
    uint64_t address;
    uint32_t texel_count;
    struct view_descriptor descriptor; /* for both kinds of texel buffer */
};
DEFINE_HANDLE(buffer_view, VkBufferView)

#endif
