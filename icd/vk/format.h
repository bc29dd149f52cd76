/* The formats of images. Each has four normalised bytes, and serves transfers alone. */
#ifndef ICD_VK_FORMAT_H
#define ICD_VK_FORMAT_H

#include "icd/vk/object.h"

#define TEXEL_B 4

struct format {
    VkFormat name;
    uint8_t channels[TEXEL_B]; /* which of red, green, blue and alpha each byte holds */
};

/* NULL for a format that is not supported. */
const struct format *find_format(VkFormat name);

uint32_t format_pack(const struct format *format, const VkClearColorValue *colour);

#endif
