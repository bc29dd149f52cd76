/* The image and sampler descriptors of gfx10.3, under AMD's names. See hw/field.h for how to use a
 * field.
 *
 * Word 0 of an image is bits 8 to 39 of its address, and word 3 begins with the same four selects
 * as a buffer's. Sizes are stored less one. */
#ifndef HW_AMD_IMAGE_DESCRIPTORS_H
#define HW_AMD_IMAGE_DESCRIPTORS_H

#include "hw/field.h"

enum {
    SQ_IMG_RSRC_WORDS = 8,
    SQ_IMG_SAMP_WORDS = 4,
    SQ_IMG_ADDRESS_SHIFT = 8,
    SQ_LOD_FRACTION_BITS = 8,
    SQ_CUBE_LAYER_STRIDE = 8, /* The third coordinate of a cube is its face plus this each layer. */
};

/* X(word, field, lowest bit, width) */
#define AMD_IMAGE_FIELDS(X)                         \
    X(SQ_IMG_RSRC_WORD1, BASE_ADDRESS_HI, 0, 8)     \
    X(SQ_IMG_RSRC_WORD1, MIN_LOD, 8, 12)            \
    X(SQ_IMG_RSRC_WORD1, FORMAT, 20, 9)             \
    X(SQ_IMG_RSRC_WORD1, WIDTH_LO, 30, 2)           \
    X(SQ_IMG_RSRC_WORD2, WIDTH_HI, 0, 12)           \
    X(SQ_IMG_RSRC_WORD2, HEIGHT, 14, 14)            \
    X(SQ_IMG_RSRC_WORD2, RESOURCE_LEVEL, 31, 1)     \
    X(SQ_IMG_RSRC_WORD3, BASE_LEVEL, 12, 4)         \
    X(SQ_IMG_RSRC_WORD3, LAST_LEVEL, 16, 4)         \
    X(SQ_IMG_RSRC_WORD3, SW_MODE, 20, 5)            \
    X(SQ_IMG_RSRC_WORD3, BC_SWIZZLE, 25, 3)         \
    X(SQ_IMG_RSRC_WORD3, TYPE, 28, 4)               \
    X(SQ_IMG_RSRC_WORD4, DEPTH, 0, 13)              \
    X(SQ_IMG_RSRC_WORD4, PITCH, 0, 14)              \
    X(SQ_IMG_RSRC_WORD4, BASE_ARRAY, 16, 13)        \
    X(SQ_IMG_RSRC_WORD5, ARRAY_PITCH, 0, 4)         \
    X(SQ_IMG_RSRC_WORD5, MAX_MIP, 4, 4)             \
    X(SQ_IMG_RSRC_WORD5, PERF_MOD, 20, 3)           \
    X(SQ_IMG_RSRC_WORD6, COMPRESSION_EN, 21, 1)     \
    X(SQ_IMG_SAMP_WORD0, CLAMP_X, 0, 3)             \
    X(SQ_IMG_SAMP_WORD0, CLAMP_Y, 3, 3)             \
    X(SQ_IMG_SAMP_WORD0, CLAMP_Z, 6, 3)             \
    X(SQ_IMG_SAMP_WORD0, MAX_ANISO_RATIO, 9, 3)     \
    X(SQ_IMG_SAMP_WORD0, DEPTH_COMPARE_FUNC, 12, 3) \
    X(SQ_IMG_SAMP_WORD0, FORCE_UNNORMALIZED, 15, 1) \
    X(SQ_IMG_SAMP_WORD0, ANISO_THRESHOLD, 16, 3)    \
    X(SQ_IMG_SAMP_WORD0, ANISO_BIAS, 21, 6)         \
    X(SQ_IMG_SAMP_WORD0, TRUNC_COORD, 27, 1)        \
    X(SQ_IMG_SAMP_WORD0, DISABLE_CUBE_WRAP, 28, 1)  \
    X(SQ_IMG_SAMP_WORD0, FILTER_MODE, 29, 2)        \
    X(SQ_IMG_SAMP_WORD1, MIN_LOD, 0, 12)            \
    X(SQ_IMG_SAMP_WORD1, MAX_LOD, 12, 12)           \
    X(SQ_IMG_SAMP_WORD1, PERF_MIP, 24, 4)           \
    X(SQ_IMG_SAMP_WORD2, LOD_BIAS, 0, 14)           \
    X(SQ_IMG_SAMP_WORD2, XY_MAG_FILTER, 20, 2)      \
    X(SQ_IMG_SAMP_WORD2, XY_MIN_FILTER, 22, 2)      \
    X(SQ_IMG_SAMP_WORD2, Z_FILTER, 24, 2)           \
    X(SQ_IMG_SAMP_WORD2, MIP_FILTER, 26, 2)         \
    X(SQ_IMG_SAMP_WORD2, ANISO_OVERRIDE, 29, 1)     \
    X(SQ_IMG_SAMP_WORD3, BORDER_COLOR_PTR, 0, 12)   \
    X(SQ_IMG_SAMP_WORD3, BORDER_COLOR_TYPE, 30, 2)

enum {
    AMD_IMAGE_FIELDS(FIELD_ENUMERATOR)
};

/* TYPE. With several samples, LAST_LEVEL and MAX_MIP are their number as a power of 2. DEPTH is the
 * last layer of an array, and the PITCH of a linear image without layers, unless it is 0. A 3D
 * image with an ARRAY_PITCH of 1 shows the slices from BASE_ARRAY to DEPTH of one level. */
enum {
    SQ_RSRC_IMG_1D = 8,
    SQ_RSRC_IMG_2D = 9,
    SQ_RSRC_IMG_3D = 10,
    SQ_RSRC_IMG_CUBE = 11,
    SQ_RSRC_IMG_1D_ARRAY = 12,
    SQ_RSRC_IMG_2D_ARRAY = 13,
    SQ_RSRC_IMG_2D_MSAA = 14,
    SQ_RSRC_IMG_2D_MSAA_ARRAY = 15,
};

/* BC_SWIZZLE: the channels of the border colour that the fields take */
enum {
    TEX_BC_SWIZZLE_XYZW,
    TEX_BC_SWIZZLE_XWYZ,
    TEX_BC_SWIZZLE_WZYX,
    TEX_BC_SWIZZLE_WXYZ,
    TEX_BC_SWIZZLE_ZYXW,
    TEX_BC_SWIZZLE_YXWZ,
    TEX_BC_SWIZZLE_COUNT,
};

/* CLAMP_X to CLAMP_Z */
enum {
    SQ_TEX_WRAP = 0,
    SQ_TEX_MIRROR = 1,
    SQ_TEX_CLAMP_LAST_TEXEL = 2,
    SQ_TEX_MIRROR_ONCE_LAST_TEXEL = 3,
    SQ_TEX_CLAMP_BORDER = 6,
};

/* The bits of XY_MAG_FILTER and XY_MIN_FILTER */
enum {
    SQ_TEX_XY_FILTER_BILINEAR = 1 << 0,
    SQ_TEX_XY_FILTER_ANISO = 1 << 1,
};

/* MIP_FILTER */
enum {
    SQ_TEX_MIP_FILTER_NONE,
    SQ_TEX_MIP_FILTER_POINT,
    SQ_TEX_MIP_FILTER_LINEAR,
};

/* FILTER_MODE */
enum {
    SQ_IMG_FILTER_MODE_BLEND,
    SQ_IMG_FILTER_MODE_MIN,
    SQ_IMG_FILTER_MODE_MAX,
};

/* BORDER_COLOR_TYPE. The last takes an entry of four words from the table at TA_BC_BASE_ADDR. */
enum {
    SQ_TEX_BORDER_COLOR_TRANS_BLACK,
    SQ_TEX_BORDER_COLOR_OPAQUE_BLACK,
    SQ_TEX_BORDER_COLOR_OPAQUE_WHITE,
    SQ_TEX_BORDER_COLOR_REGISTER,
};

#endif
