/* NVIDIA names a packed layout from its highest bit down, and hw/texel.h from the lowest up. */
#include "hw/nv/formats.h"

#include "hw/nv/texture_header.h"

struct format_code {
    uint8_t code;
    struct texel_format format;
};

#define RGBA(layout, type) TEXEL_FORMAT(layout, type)
#define RGBX(layout, type) TEXEL_FORMAT_SWIZZLED(layout, type, X, Y, Z, 1)
#define BGRA(layout, type) TEXEL_FORMAT_SWIZZLED(layout, type, Z, Y, X, W)
#define BGRX(layout, type) TEXEL_FORMAT_SWIZZLED(layout, type, Z, Y, X, 1)

static const struct format_code color_formats[] = {
    {0xc0, RGBA(32_32_32_32, FLOAT)},
    {0xc1, RGBA(32_32_32_32, SINT)},
    {0xc2, RGBA(32_32_32_32, UINT)},
    {0xc6, RGBA(16_16_16_16, UNORM)},
    {0xc7, RGBA(16_16_16_16, SNORM)},
    {0xc8, RGBA(16_16_16_16, SINT)},
    {0xc9, RGBA(16_16_16_16, UINT)},
    {0xca, RGBA(16_16_16_16, FLOAT)},
    {0xcb, RGBA(32_32, FLOAT)},
    {0xcc, RGBA(32_32, SINT)},
    {0xcd, RGBA(32_32, UINT)},
    {0xcf, BGRA(8_8_8_8, UNORM)},
    {0xd0, BGRA(8_8_8_8, SRGB)},
    {0xd1, RGBA(10_10_10_2, UNORM)},
    {0xd2, RGBA(10_10_10_2, UINT)},
    {0xd5, RGBA(8_8_8_8, UNORM)},
    {0xd6, RGBA(8_8_8_8, SRGB)},
    {0xd7, RGBA(8_8_8_8, SNORM)},
    {0xd8, RGBA(8_8_8_8, SINT)},
    {0xd9, RGBA(8_8_8_8, UINT)},
    {0xda, RGBA(16_16, UNORM)},
    {0xdb, RGBA(16_16, SNORM)},
    {0xdc, RGBA(16_16, SINT)},
    {0xdd, RGBA(16_16, UINT)},
    {0xde, RGBA(16_16, FLOAT)},
    {0xdf, BGRA(10_10_10_2, UNORM)},
    {0xe0, RGBA(11_11_10, UFLOAT)},
    {0xe3, RGBA(32, SINT)},
    {0xe4, RGBA(32, UINT)},
    {0xe5, RGBA(32, FLOAT)},
    {0xe6, BGRX(8_8_8_8, UNORM)},
    {0xe7, BGRX(8_8_8_8, SRGB)},
    {0xe8, BGRA(5_6_5, UNORM)},
    {0xe9, BGRA(5_5_5_1, UNORM)},
    {0xea, RGBA(8_8, UNORM)},
    {0xeb, RGBA(8_8, SNORM)},
    {0xec, RGBA(8_8, SINT)},
    {0xed, RGBA(8_8, UINT)},
    {0xee, RGBA(16, UNORM)},
    {0xef, RGBA(16, SNORM)},
    {0xf0, RGBA(16, SINT)},
    {0xf1, RGBA(16, UINT)},
    {0xf2, RGBA(16, FLOAT)},
    {0xf3, RGBA(8, UNORM)},
    {0xf4, RGBA(8, SNORM)},
    {0xf5, RGBA(8, SINT)},
    {0xf6, RGBA(8, UINT)},
    {0xf7, TEXEL_FORMAT_SWIZZLED(8, UNORM, 0, 0, 0, X)},
    {0xf8, BGRX(5_5_5_1, UNORM)},
    {0xf9, RGBX(8_8_8_8, UNORM)},
    {0xfa, RGBX(8_8_8_8, SRGB)},
};

static const struct format_code zeta_formats[] = {
    {0x0a, TEXEL_FORMAT(32, FLOAT)},
    {0x13, TEXEL_FORMAT(16, UNORM)},
    {0x14, TEXEL_FORMAT(S8_Z24, UNORM)},
    {0x15, TEXEL_FORMAT_SWIZZLED(Z24_S8, UNORM, X, 0, 0, 1)},
    {0x16, TEXEL_FORMAT(Z24_S8, UNORM)},
    {0x17, TEXEL_FORMAT(8, UINT)},
    {0x19, TEXEL_FORMAT(Z32_S8_X24, FLOAT)},
};

static struct texel_format find_format(const struct format_code *rows, size_t count, unsigned code)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i].code == code)
            return rows[i].format;
    }
    return (struct texel_format){0};
}

static unsigned find_code(const struct format_code *rows, size_t count, struct texel_format format)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i].format.layout == format.layout && texel_formats_equal(rows[i].format, format))
            return rows[i].code;
    }
    return 0;
}

struct texel_format nv_color_format(unsigned code)
{
    return find_format(color_formats, ARRAY_LENGTH(color_formats), code);
}

unsigned nv_color_format_code(struct texel_format format)
{
    return find_code(color_formats, ARRAY_LENGTH(color_formats), format);
}

struct texel_format nv_zeta_format(unsigned code)
{
    return find_format(zeta_formats, ARRAY_LENGTH(zeta_formats), code);
}

unsigned nv_zeta_format_code(struct texel_format format)
{
    return find_code(zeta_formats, ARRAY_LENGTH(zeta_formats), format);
}

/* Vertices and textures have a code for the layout, and another for the type. */

/* By COMPONENT_BIT_WIDTHS */
static const uint8_t vertex_layouts[] = {
    [0x01] = TEXEL_32_32_32_32, [0x02] = TEXEL_32_32_32,   [0x03] = TEXEL_16_16_16_16,
    [0x04] = TEXEL_32_32,       [0x05] = TEXEL_16_16_16,   [0x0a] = TEXEL_8_8_8_8,
    [0x0f] = TEXEL_16_16,       [0x12] = TEXEL_32,         [0x13] = TEXEL_8_8_8,
    [0x18] = TEXEL_8_8,         [0x1b] = TEXEL_16,         [0x1d] = TEXEL_8,
    [0x2f] = TEXEL_8_8_8_8,     [0x30] = TEXEL_10_10_10_2, [0x31] = TEXEL_11_11_10,
    [0x32] = TEXEL_8_8,
};

/* By NUMERICAL_TYPE, and by a texture's DATA_TYPE, which has no scaled types */
static const uint8_t number_types[] = {TEXEL_TYPE_COUNT, TEXEL_SNORM,   TEXEL_UNORM,   TEXEL_SINT,
                                       TEXEL_UINT,       TEXEL_USCALED, TEXEL_SSCALED, TEXEL_FLOAT};

/* 0 if the table lacks the value. */
static unsigned index_of(const uint8_t *table, size_t count, uint8_t value)
{
    const uint8_t *row = memchr(table, value, count);
    return row ? row - table : 0;
}

static unsigned number_type_code(enum texel_type type)
{
    if (type == TEXEL_UFLOAT)
        type = TEXEL_FLOAT;
    if (type == TEXEL_SRGB)
        type = TEXEL_UNORM;
    return index_of(number_types, sizeof(number_types), type);
}

/* TEXEL_NONE unless the layout's fields can hold the type. */
static struct texel_format typed_format(enum texel_layout layout, unsigned type_code)
{
    enum texel_type type = number_types[type_code % sizeof(number_types)];
    unsigned bits = texel_layouts[layout].bits[0];
    bool is_valid = type != TEXEL_TYPE_COUNT;

    if (layout == TEXEL_11_11_10 || layout == TEXEL_9_9_9_E5)
        return texel_format_of(type == TEXEL_FLOAT ? layout : TEXEL_NONE, TEXEL_UFLOAT);

    if (type == TEXEL_FLOAT)
        is_valid = bits == 16 || bits == 32;
    else if (type < TEXEL_UINT)
        is_valid = bits < 32;
    return texel_format_of(is_valid ? layout : TEXEL_NONE, type);
}

static void swap_sources(struct texel_format *format, enum texel_source a, enum texel_source b)
{
    for (unsigned channel = 0; channel < 4; channel++) {
        if (format->swizzle[channel] == a || format->swizzle[channel] == b)
            format->swizzle[channel] ^= a ^ b;
    }
}

struct texel_format nv_vertex_format(struct nv_vertex_codes codes)
{
    if (codes.component_bit_widths >= sizeof(vertex_layouts))
        return (struct texel_format){0};

    struct texel_format format =
        typed_format(vertex_layouts[codes.component_bit_widths], codes.numerical_type);
    if (codes.swap_r_and_b)
        swap_sources(&format, TEXEL_FROM_X, TEXEL_FROM_Z);
    return format;
}

struct nv_vertex_codes nv_vertex_format_codes(struct texel_format format)
{
    struct nv_vertex_codes codes = {
        .component_bit_widths = index_of(vertex_layouts, sizeof(vertex_layouts), format.layout),
        .numerical_type = number_type_code(format.type),
        .swap_r_and_b = format.swizzle[0] == TEXEL_FROM_Z,
    };
    return texel_formats_equal(nv_vertex_format(codes), format) ? codes
                                                                : (struct nv_vertex_codes){0};
}

/* By COMPONENTS. A layout's first code is its colour one. */
static const uint8_t texture_layouts[] = {
    [0x01] = TEXEL_32_32_32_32,
    [0x02] = TEXEL_32_32_32,
    [0x03] = TEXEL_16_16_16_16,
    [0x04] = TEXEL_32_32,
    [TEXHEAD_R32_B24G8] = TEXEL_Z32_S8_X24,
    [0x08] = TEXEL_8_8_8_8,
    [0x09] = TEXEL_10_10_10_2,
    [0x0c] = TEXEL_16_16,
    [TEXHEAD_G8R24] = TEXEL_Z24_S8,
    [TEXHEAD_G24R8] = TEXEL_S8_Z24,
    [0x0f] = TEXEL_32,
    [TEXHEAD_BC6H_SF16] = TEXEL_BC6,
    [TEXHEAD_BC6H_UF16] = TEXEL_BC6,
    [0x12] = TEXEL_4_4_4_4,
    [0x13] = TEXEL_1_5_5_5,
    [0x14] = TEXEL_5_5_5_1,
    [0x15] = TEXEL_5_6_5,
    [0x17] = TEXEL_BC7,
    [0x18] = TEXEL_8_8,
    [0x1b] = TEXEL_16,
    [0x1d] = TEXEL_8,
    [0x1e] = TEXEL_4_4,
    [0x20] = TEXEL_9_9_9_E5,
    [0x21] = TEXEL_11_11_10,
    [0x24] = TEXEL_BC1,
    [0x25] = TEXEL_BC2,
    [0x26] = TEXEL_BC3,
    [0x27] = TEXEL_BC4,
    [0x28] = TEXEL_BC5,
    [TEXHEAD_Z24S8] = TEXEL_S8_Z24,
    [TEXHEAD_X8Z24] = TEXEL_Z24_S8,
    [TEXHEAD_S8Z24] = TEXEL_Z24_S8,
    [TEXHEAD_ZF32] = TEXEL_32,
    [TEXHEAD_ZF32_X24S8] = TEXEL_Z32_S8_X24,
    [TEXHEAD_Z16] = TEXEL_16,
};

#define SOURCE_BITS FIELD_WIDTH(TEXHEAD0__X_SOURCE)
#define TYPE_BITS FIELD_WIDTH(TEXHEAD0__R_DATA_TYPE)

struct texel_format nv_texture_format(uint32_t word0, bool is_srgb)
{
    unsigned components = FIELD_GET(TEXHEAD0__COMPONENTS, word0);
    if (components >= sizeof(texture_layouts))
        return (struct texel_format){0};

    /* Depth and stencil have a type each. The first component that is read says which counts. */
    uint8_t swizzle[4];
    unsigned typed_component = 0;
    for (unsigned channel = 4; channel--;) {
        unsigned source = FIELD_GET(TEXHEAD0__X_SOURCE, word0 >> channel * SOURCE_BITS);

        swizzle[channel] = source == TEXHEAD_IN_ZERO ? TEXEL_FROM_0 : TEXEL_FROM_1;
        if (source >= TEXHEAD_IN_R && source <= TEXHEAD_IN_A)
            typed_component = swizzle[channel] = source - TEXHEAD_IN_R;
    }

    unsigned type_code = FIELD_GET(TEXHEAD0__R_DATA_TYPE, word0 >> typed_component * TYPE_BITS);
    struct texel_format format = typed_format(texture_layouts[components], type_code);
    memcpy(format.swizzle, swizzle, sizeof(swizzle));

    if (format.layout == TEXEL_S8_Z24)
        swap_sources(&format, TEXEL_FROM_X, TEXEL_FROM_Y);
    if (components == TEXHEAD_BC6H_UF16)
        format.type = TEXEL_UFLOAT;
    if (is_srgb && format.type == TEXEL_UNORM && texel_layouts[format.layout].bits[0] == 8)
        format.type = TEXEL_SRGB;
    if (format.type == TEXEL_USCALED || format.type == TEXEL_SSCALED)
        format.layout = TEXEL_NONE;
    return format;
}

static unsigned depth_components(enum texel_layout layout)
{
    switch (layout) {
    case TEXEL_16:
        return TEXHEAD_Z16;
    case TEXEL_32:
        return TEXHEAD_ZF32;
    case TEXEL_Z24_S8:
        return TEXHEAD_S8Z24;
    case TEXEL_S8_Z24:
        return TEXHEAD_Z24S8;
    case TEXEL_Z32_S8_X24:
        return TEXHEAD_ZF32_X24S8;
    default:
        return 0;
    }
}

uint32_t nv_texture_format_word(struct texel_format format, bool is_depth)
{
    unsigned components = is_depth
                              ? depth_components(format.layout)
                              : index_of(texture_layouts, sizeof(texture_layouts), format.layout);
    if (!components || format.type == TEXEL_USCALED || format.type == TEXEL_SSCALED)
        return 0;

    if (format.layout == TEXEL_BC6 && format.type == TEXEL_UFLOAT)
        components = TEXHEAD_BC6H_UF16;
    if (format.layout == TEXEL_S8_Z24)
        swap_sources(&format, TEXEL_FROM_X, TEXEL_FROM_Y);

    uint32_t word = FIELD(TEXHEAD0__COMPONENTS, components);
    unsigned stencil_component = format.layout != TEXEL_S8_Z24;
    unsigned one = texel_is_integer(format) ? TEXHEAD_IN_ONE_INT : TEXHEAD_IN_ONE_FLOAT;

    for (unsigned i = 0; i < 4; i++) {
        enum texel_source from = texel_channel_source(format, i);
        unsigned constant = from == TEXEL_FROM_1 ? one : TEXHEAD_IN_ZERO;
        unsigned source = from <= TEXEL_FROM_W ? TEXHEAD_IN_R + from : constant;
        bool is_stencil = texel_has_depth_and_stencil(format) && i == stencil_component;
        enum texel_type type = is_stencil ? TEXEL_UINT : format.type;

        word |= FIELD(TEXHEAD0__X_SOURCE, source) << i * SOURCE_BITS;
        word |= FIELD(TEXHEAD0__R_DATA_TYPE, number_type_code(type)) << i * TYPE_BITS;
    }
    return word;
}
