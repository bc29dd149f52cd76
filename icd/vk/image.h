/* An image is one or two planes in memory, which the vendor lays out. Nothing is compressed, so
 * Vulkan's image layouts are all the same. */
#ifndef ICD_VK_IMAGE_H
#define ICD_VK_IMAGE_H

#include "icd/vk/format.h"
#include "icd/vk/loss.h"

#define MAX_IMAGE_PLANES 2
#define PLANE_VENDOR_DATA_B 1024

struct image_plane {
    /* Vendor's lay_out_image sets these. The format is the image's, unless there are two planes:
     * then the first has a format of depth alone, and the second VK_FORMAT_S8_UINT. */
    const struct format *format;
    uint64_t size_B;
    uint64_t alignment_B;
    _Alignas(8) unsigned char vendor_data[PLANE_VENDOR_DATA_B];

    uint64_t offset_B; /* from the start of the image */
    uint64_t address;  /* 0 until it is bound */
};

struct image {
    struct object base;
    VkImageType type;
    const struct format *format;
    VkExtent3D extent;
    uint32_t level_count;
    uint32_t layer_count;
    uint32_t sample_count;
    VkImageCreateFlags flags;
    VkImageUsageFlags usage; /* with the stencil's. It must not affect an optimal layout. */

    /* A linear image has colours that are not compressed, and one sample. Unless it is only for
     * transfers, it also has two dimensions, one level and one layer. */
    bool is_linear;

    /* Vendor's lay_out_image sets this if shaders see every view as 2D, of one level and one layer.
     * A view of several slices of a 3D image has each below the last. None is an attachment. */
    bool has_flat_views;

    /* Vendor's lay_out_image sets this if a view of the blocks of a compressed 3D image as texels
     * must be of one slice, as a layer. Shaders still see it as 3D. */
    bool has_lone_slices;

    uint64_t size_B;
    uint64_t alignment_B;
    struct resident resident;
    uint32_t plane_count;
    struct image_plane planes[MAX_IMAGE_PLANES];
};
DEFINE_HANDLE(image, VkImage)

/* The index of the plane that holds one aspect. */
static inline uint32_t image_plane_of(const struct image *image, VkImageAspectFlags aspect)
{
    bool is_second = aspect == VK_IMAGE_ASPECT_STENCIL_BIT || aspect == VK_IMAGE_ASPECT_PLANE_1_BIT;
    return is_second ? image->plane_count - 1 : 0;
}

/* In texels. */
static inline VkExtent3D image_level_extent(const struct image *image, uint32_t level)
{
    return (VkExtent3D){MAX(image->extent.width >> level, 1), MAX(image->extent.height >> level, 1),
                        MAX(image->extent.depth >> level, 1)};
}

#endif
