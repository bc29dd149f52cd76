/* NVIDIA's codes for texel formats. A code that the hardware lacks gives a format with TEXEL_NONE,
 * and a format that it lacks gives the code 0. */
#ifndef HW_NV_FORMATS_H
#define HW_NV_FORMATS_H

#include "hw/texel.h"

/* SET_COLOR_TARGET_FORMAT, and the formats of the 2D engine */
struct texel_format nv_color_format(unsigned code);
unsigned nv_color_format_code(struct texel_format format);

/* SET_ZT_FORMAT. Stencil alone is TEXEL_FORMAT(8, UINT), and depth alone has one field or, for
 * X8Z24, a green that is TEXEL_FROM_0. */
struct texel_format nv_zeta_format(unsigned code);
unsigned nv_zeta_format_code(struct texel_format format);

/* The fields of SET_VERTEX_ATTRIBUTE_A */
struct nv_vertex_codes {
    uint8_t component_bit_widths;
    uint8_t numerical_type;
    bool swap_r_and_b;
};

struct texel_format nv_vertex_format(struct nv_vertex_codes codes);
struct nv_vertex_codes nv_vertex_format_codes(struct texel_format format);

/* Word 0 of a texture header: the components, their types and the swizzle. `is_srgb` is the
 * header's S_R_G_B_CONVERSION, and `is_depth` asks for the components that can be compared. */
struct texel_format nv_texture_format(uint32_t word0, bool is_srgb);
uint32_t nv_texture_format_word(struct texel_format format, bool is_depth);

#endif
