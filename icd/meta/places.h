/* Boxes of texels in images and buffers, and the two ways to get from one to another: a dispatch
 * that moves bits, and a draw that converts colours. */
#ifndef ICD_META_PLACES_H
#define ICD_META_PLACES_H

#include "icd/meta/work.h"

/* As in places.glsl. */
enum place_kind {
    PLACE_IN_BUFFER,
    PLACE_IN_1D,
    PLACE_IN_2D,
    PLACE_IN_3D,
    PLACE_IN_SAMPLES,
    PLACE_EVERYWHERE, /* one value */
};

/* The first corner of a box. The third dimension is an image's layers, or its depth. */
struct place {
    const struct image *image; /* NULL for a buffer, or one value */
    VkFormat format;           /* for colours that are converted */
    uint32_t level;
    VkOffset3D offset; /* in texels; z is the layer of an array */

    /* In a buffer. The lengths count the image's texels, as in VkBufferImageCopy. */
    uint64_t address;
    uint32_t row_length;
    uint32_t image_height;

    const VkClearValue *value;
};

/* Where in the source a point of the destination lies: at point * scale + offset. */
struct stretch {
    float scale[4];
    float offset[4];
};

struct transfer {
    struct place source;
    struct place destination;
    VkImageAspectFlags aspects;
    VkExtent3D
        extent; /* in the texels of the source if that is an image, else of the destination */

    VkResolveModeFlagBits resolve_mode;

    /* If this is set, the source's offset counts only for its layer. It is in texels, and the
     * layers of an array count from the box's first. */
    const struct stretch *stretch;
    VkFilter filter;
};

struct place place_in_image(VkImage handle, const VkImageSubresourceLayers *layers,
                            VkOffset3D offset);

enum place_kind place_kind(const struct place *place);

/* A view of one level, and of `layer_count` layers from the place's on. A 3D image is seen whole,
 * except as an attachment or with flat views. VK_NULL_HANDLE after an error. */
VkImageView place_view(struct command_buffer *commands, const struct place *place,
                       VkImageAspectFlags aspect, VkFormat format, VkImageUsageFlags usage,
                       uint32_t layer_count);

/* Works on any queue and on any format. It filters by the nearest texel, and cannot average. */
void move_texels(struct command_buffer *commands, const struct transfer *transfer);

/* From an image to one that can be a colour attachment. It stretches or resolves. */
void draw_texels(struct command_buffer *commands, const struct transfer *transfer);

#endif
