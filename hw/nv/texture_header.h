/* Texture headers (TEXHEAD) and samplers (TEXSAMP), eight words each, under NVIDIA's names. The
 * number after the name is the word's. See hw/field.h for how to use a field.
 *
 * Word 1 of a header is the low half of the address, and words 4 to 7 of a sampler are its border
 * colour. */
#ifndef HW_NV_TEXTURE_HEADER_H
#define HW_NV_TEXTURE_HEADER_H

#include "hw/field.h"

enum {
    TEXHEAD_WORDS = 8,
    TEXSAMP_WORDS = 8,
    TEXSAMP_BORDER_WORD = 4,
    TEX_LOD_FRACTION_BITS = 8,
    TEXHEAD_PITCH_SHIFT = 5,
};

/* X(word, field, lowest bit, width) */
#define NV_TEXTURE_FIELDS(X)                       \
    X(TEXHEAD0, COMPONENTS, 0, 7)                  \
    X(TEXHEAD0, R_DATA_TYPE, 7, 3)                 \
    X(TEXHEAD0, X_SOURCE, 19, 3)                   \
    X(TEXHEAD0, PACK_COMPONENTS, 31, 1)            \
    X(TEXHEAD1, GOB_DEPTH_OFFSET, 5, 2)            \
    X(TEXHEAD2, ADDRESS_BITS48TO32, 0, 17)         \
    X(TEXHEAD2, HEADER_VERSION, 21, 3)             \
    X(TEXHEAD3, WIDTH_MINUS_ONE_BITS31TO16, 0, 16) \
    X(TEXHEAD3, PITCH_BITS20TO5, 0, 16)            \
    X(TEXHEAD3, GOBS_PER_BLOCK_WIDTH, 0, 3)        \
    X(TEXHEAD3, GOBS_PER_BLOCK_HEIGHT, 3, 3)       \
    X(TEXHEAD3, GOBS_PER_BLOCK_DEPTH, 6, 3)        \
    X(TEXHEAD3, TILE_WIDTH_IN_GOBS, 10, 3)         \
    X(TEXHEAD3, GOB3D, 13, 1)                      \
    X(TEXHEAD3, LOD_ANISO_QUALITY2, 16, 1)         \
    X(TEXHEAD3, LOD_ANISO_QUALITY, 17, 1)          \
    X(TEXHEAD3, LOD_ISO_QUALITY, 18, 1)            \
    X(TEXHEAD3, DEPTH_TEXTURE, 27, 1)              \
    X(TEXHEAD3, MAX_MIP_LEVEL, 28, 4)              \
    X(TEXHEAD4, WIDTH_MINUS_ONE_BITS15TO0, 0, 16)  \
    X(TEXHEAD4, WIDTH_MINUS_ONE, 0, 17)            \
    X(TEXHEAD4, DEPTH_MINUS_ONE_BIT14, 17, 1)      \
    X(TEXHEAD4, HEIGHT_MINUS_ONE_BIT16, 18, 1)     \
    X(TEXHEAD4, S_R_G_B_CONVERSION, 22, 1)         \
    X(TEXHEAD4, TEXTURE_TYPE, 23, 4)               \
    X(TEXHEAD4, SECTOR_PROMOTION, 27, 2)           \
    X(TEXHEAD4, BORDER_SIZE, 29, 3)                \
    X(TEXHEAD5, HEIGHT_MINUS_ONE, 0, 16)           \
    X(TEXHEAD5, DEPTH_MINUS_ONE, 16, 14)           \
    X(TEXHEAD5, NORMALIZED_COORDS, 31, 1)          \
    X(TEXHEAD6, ANISO_FINE_SPREAD_FUNC, 23, 2)     \
    X(TEXHEAD6, ANISO_COARSE_SPREAD_FUNC, 25, 2)   \
    X(TEXHEAD7, RES_VIEW_MIN_MIP_LEVEL, 0, 4)      \
    X(TEXHEAD7, RES_VIEW_MAX_MIP_LEVEL, 4, 4)      \
    X(TEXHEAD7, MULTI_SAMPLE_COUNT, 8, 4)          \
    X(TEXHEAD7, MIN_LOD_CLAMP, 12, 12)             \
    X(TEXSAMP0, ADDRESS_U, 0, 3)                   \
    X(TEXSAMP0, ADDRESS_V, 3, 3)                   \
    X(TEXSAMP0, ADDRESS_P, 6, 3)                   \
    X(TEXSAMP0, DEPTH_COMPARE, 9, 1)               \
    X(TEXSAMP0, DEPTH_COMPARE_FUNC, 10, 3)         \
    X(TEXSAMP0, S_R_G_B_CONVERSION, 13, 1)         \
    X(TEXSAMP0, MAX_ANISOTROPY, 20, 3)             \
    X(TEXSAMP1, MAG_FILTER, 0, 3)                  \
    X(TEXSAMP1, MIN_FILTER, 4, 2)                  \
    X(TEXSAMP1, MIP_FILTER, 6, 2)                  \
    X(TEXSAMP1, CUBEMAP_INTERFACE_FILTERING, 8, 2) \
    X(TEXSAMP1, REDUCTION_FILTER, 10, 2)           \
    X(TEXSAMP1, MIP_LOD_BIAS, 12, 13)              \
    X(TEXSAMP1, FLOAT_COORD_NORMALIZATION, 25, 1)  \
    X(TEXSAMP2, MIN_LOD_CLAMP, 0, 12)              \
    X(TEXSAMP2, MAX_LOD_CLAMP, 12, 12)             \
    X(TEXSAMP2, S_R_G_B_BORDER_COLOR_R, 24, 8)     \
    X(TEXSAMP3, S_R_G_B_BORDER_COLOR_G, 12, 8)     \
    X(TEXSAMP3, S_R_G_B_BORDER_COLOR_B, 20, 8)

enum {
    NV_TEXTURE_FIELDS(FIELD_ENUMERATOR)
};

/* COMPONENTS: those that code has to tell apart. hw/nv/formats.c has them all. */
enum {
    TEXHEAD_R32_B24G8 = 0x05,
    TEXHEAD_G8R24 = 0x0d,
    TEXHEAD_G24R8 = 0x0e,
    TEXHEAD_BC6H_SF16 = 0x10,
    TEXHEAD_BC6H_UF16 = 0x11,
    TEXHEAD_Z24S8 = 0x29,
    TEXHEAD_X8Z24 = 0x2a,
    TEXHEAD_S8Z24 = 0x2b,
    TEXHEAD_ZF32 = 0x2f,
    TEXHEAD_ZF32_X24S8 = 0x30,
    TEXHEAD_Z16 = 0x3a,
};

/* X_SOURCE to W_SOURCE */
enum {
    TEXHEAD_IN_ZERO = 0,
    TEXHEAD_IN_R = 2,
    TEXHEAD_IN_A = 5,
    TEXHEAD_IN_ONE_INT = 6,
    TEXHEAD_IN_ONE_FLOAT = 7,
};

/* HEADER_VERSION */
enum {
    TEXHEAD_SELECT_ONE_D_BUFFER = 0,
    TEXHEAD_SELECT_PITCH = 2,
    TEXHEAD_SELECT_BLOCKLINEAR = 3,
};

/* TEXTURE_TYPE */
enum {
    TEXHEAD_ONE_D = 0,
    TEXHEAD_TWO_D = 1,
    TEXHEAD_THREE_D = 2,
    TEXHEAD_CUBEMAP = 3,
    TEXHEAD_ONE_D_ARRAY = 4,
    TEXHEAD_TWO_D_ARRAY = 5,
    TEXHEAD_ONE_D_BUFFER = 6,
    TEXHEAD_TWO_D_NO_MIPMAP = 7,
    TEXHEAD_CUBEMAP_ARRAY = 8,
};

/* SECTOR_PROMOTION, BORDER_SIZE and the two SPREAD_FUNC fields */
enum {
    TEXHEAD_PROMOTE_TO_2_V = 1,
    TEXHEAD_BORDER_SAMPLER_COLOR = 7,
    TEXHEAD_SPREAD_FUNC_ONE = 1,
    TEXHEAD_SPREAD_FUNC_TWO = 2,
};

/* ADDRESS_U to ADDRESS_P */
enum {
    TEXSAMP_WRAP = 0,
    TEXSAMP_MIRROR = 1,
    TEXSAMP_CLAMP_TO_EDGE = 2,
    TEXSAMP_BORDER = 3,
    TEXSAMP_MIRROR_ONCE_CLAMP_TO_EDGE = 5,
};

/* MAG_FILTER and MIN_FILTER */
enum {
    TEXSAMP_POINT = 1,
    TEXSAMP_LINEAR = 2,
    TEXSAMP_MIN_ANISO = 3,
};

/* MIP_FILTER */
enum {
    TEXSAMP_MIP_NONE = 1,
    TEXSAMP_MIP_POINT = 2,
    TEXSAMP_MIP_LINEAR = 3,
};

/* CUBEMAP_INTERFACE_FILTERING */
enum {
    TEXSAMP_USE_WRAP = 0,
    TEXSAMP_AUTO_SPAN_SEAM = 2,
};

/* REDUCTION_FILTER */
enum {
    TEXSAMP_RED_NONE = 0,
    TEXSAMP_RED_MINIMUM = 1,
    TEXSAMP_RED_MAXIMUM = 2,
};

/* The ratio that a value of MAX_ANISOTROPY stands for */
static inline unsigned nv_anisotropy(unsigned code)
{
    static const uint8_t ratios[] = {1, 2, 4, 6, 8, 10, 12, 16};
    return ratios[code];
}

#endif
