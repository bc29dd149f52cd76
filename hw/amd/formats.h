/* AMD's codes for texel formats. A code that the hardware lacks gives a format with TEXEL_NONE, and
 * a format that it lacks gives the code 0, which is INVALID in every field. */
#ifndef HW_AMD_FORMATS_H
#define HW_AMD_FORMATS_H

#include "hw/texel.h"

/* FORMAT of an image descriptor. The swizzle is not part of it. */
struct texel_format amd_image_format(unsigned code);
unsigned amd_image_format_code(struct texel_format format);

/* FORMAT of a buffer descriptor or of a typed buffer instruction */
struct texel_format amd_buffer_format(unsigned code);
unsigned amd_buffer_format_code(struct texel_format format);

/* The fields of CB_COLOR_INFO */
struct amd_color_codes {
    uint8_t format;
    uint8_t number_type;
    uint8_t comp_swap;
};

struct texel_format amd_color_format(struct amd_color_codes codes);
struct amd_color_codes amd_color_format_codes(struct texel_format format);

/* DST_SEL_X to DST_SEL_W, the low 12 bits of word 3 in both kinds of descriptor. False for a
 * reserved value. */
bool amd_swizzle_from_selects(uint32_t word3, uint8_t swizzle[4]);
uint32_t amd_selects(struct texel_format format);

#endif
