/* Texture headers (TEXHEAD) and samplers (TEXSAMP), eight words each, under NVIDIA's names.
 *
 * Hopper moves the fields of a header about, so a header is read and written as a struct. Its
 * format is what earlier chips have in word 0. A sampler is the same on all chips; the number after
 * its name is the word's, and words 4 to 7 are the border colour. See hw/field.h for how to use a
 * field. */
#ifndef HW_NV_TEXTURE_HEADER_H
#define HW_NV_TEXTURE_HEADER_H

#include "hw/field.h"
#include "hw/nv/layout.h"

enum {
    TEXHEAD_WORDS = 8,
    TEXSAMP_WORDS = 8,
    TEXSAMP_BORDER_WORD = 4,
    TEX_LOD_FRACTION_BITS = 8,
};

/* X(word, field, lowest bit, width) */
#define NV_TEXTURE_FIELDS(X)                       \
    X(TEXHEAD0, COMPONENTS, 0, 7)                  \
    X(TEXHEAD0, R_DATA_TYPE, 7, 3)                 \
    X(TEXHEAD0, X_SOURCE, 19, 3)                   \
    X(TEXSAMP0, ADDRESS_U, 0, 3)                   \
    X(TEXSAMP0, ADDRESS_V, 3, 3)                   \
    X(TEXSAMP0, ADDRESS_P, 6, 3)                   \
    X(TEXSAMP0, DEPTH_COMPARE, 9, 1)               \
    X(TEXSAMP0, DEPTH_COMPARE_FUNC, 10, 3)         \
    X(TEXSAMP0, S_R_G_B_CONVERSION, 13, 1)         \
    X(TEXSAMP0, RESERVED0A, 14, 3)                 \
    X(TEXSAMP0, RESERVED0B, 17, 3)                 \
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

/* X_SOURCE to W_SOURCE */
enum {
    TEXHEAD_IN_ZERO = 0,
    TEXHEAD_IN_R = 2,
    TEXHEAD_IN_A = 5,
    TEXHEAD_IN_ONE_INT = 6,
    TEXHEAD_IN_ONE_FLOAT = 7,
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

/* A header of zeros is the null one, whose format is TEXEL_NONE. */
struct nv_texture_header {
    uint64_t address;
    unsigned type; /* TEXTURE_TYPE */

    /* A buffer has a width only, and the depth of a cube map counts cubes. */
    struct nv_image_shape shape;
    bool is_depth; /* It can be compared. Not read back. */
    bool is_normalized;
    unsigned first_level;
    unsigned last_level;
    unsigned min_lod; /* With TEX_LOD_FRACTION_BITS, from the first level */
};

/* `is_hopper` stands for a SET_TEXTURE_HEADER_VERSION of 1. */
void nv_write_texture_header(const struct nv_texture_header *header, bool is_hopper,
                             uint32_t words[TEXHEAD_WORDS]);

/* Returns NULL, or a static text that says what the header has and this module does not know. */
const char *nv_read_texture_header(const uint32_t words[TEXHEAD_WORDS], bool is_hopper,
                                   struct nv_texture_header *header);

#endif
