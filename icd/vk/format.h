/* What Vulkan says of each format, in a table that generate.py makes from vk.xml. What a GPU can do
 * with one is the vendor's to say. */
#ifndef ICD_VK_FORMAT_H
#define ICD_VK_FORMAT_H

#include "hw/texel.h"
#include "icd/vk/object.h"

struct physical_device;

/* What a GPU can do with a format. Vulkan's features follow from these. */
enum format_abilities {
    FORMAT_CAN_SAMPLE = 1 << 0, /* linear filtering and copies follow from it */
    FORMAT_CAN_STORE = 1 << 1,  /* as a storage image, with or without a format in the shader */
    FORMAT_CAN_RENDER = 1 << 2, /* as a colour attachment, or as a depth and stencil one */
    FORMAT_CAN_BLEND = 1 << 3,
    FORMAT_CAN_FETCH_TEXELS = 1 << 4, /* as a uniform texel buffer */
    FORMAT_CAN_STORE_TEXELS = 1 << 5, /* as a storage texel buffer */
    FORMAT_CAN_FETCH_VERTICES = 1 << 6,
};

struct format {
    VkFormat name;
    VkImageAspectFlags aspects;

    /* With depth and stencil, red is the depth and green, if hw/texel.h has such a layout, the
     * stencil. An image may keep those apart: see its planes. */
    struct texel_format texel;
    uint8_t block_B;
    uint8_t block_width; /* 1 unless it is compressed */
    uint8_t block_height;
    uint8_t depth_bits;
};

/* NULL for VK_FORMAT_UNDEFINED, and for a format that no GPU of Scoria's has. */
const struct format *find_format(VkFormat name);

static inline bool format_is_compressed(const struct format *format)
{
    return format->block_width > 1;
}

static inline bool format_is_integer(const struct format *format)
{
    return texel_is_integer(format->texel);
}

/* Scaled numbers, and a signed alpha of two bits, which neither vendor's textures are known to get
 * right. */
static inline bool format_is_for_vertices(const struct format *format)
{
    enum texel_type type = format->texel.type;
    bool is_signed = type == TEXEL_SNORM || type == TEXEL_SINT;

    return type == TEXEL_USCALED || type == TEXEL_SSCALED ||
           (is_signed && format->texel.layout == TEXEL_10_10_10_2);
}

VkFormatProperties3 format_features(const struct physical_device *physical, VkFormat name);

#endif
