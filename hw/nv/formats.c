/* NVIDIA names a packed layout from its highest bit down, and hw/texel.h from the lowest up. */
#include "hw/nv/formats.h"

#include "hw/nv/classes/targets.h"
#include "hw/nv/classes/vertices.h"
#include "hw/nv/texture_header.h"

struct format_code {
    uint8_t code;
    struct texel_format format;
};

#define COLOR(name) NVC597_SET_COLOR_TARGET_FORMAT__V_##name
#define ZETA(name) NVC597_SET_ZT_FORMAT__V_##name
#define WIDTHS(name) NVC597_SET_VERTEX_ATTRIBUTE_A__COMPONENT_BIT_WIDTHS_##name

#define RGBA(layout, type) TEXEL_FORMAT(layout, type)
#define RGBX(layout, type) TEXEL_FORMAT_SWIZZLED(layout, type, X, Y, Z, 1)
#define BGRA(layout, type) TEXEL_FORMAT_SWIZZLED(layout, type, Z, Y, X, W)
#define BGRX(layout, type) TEXEL_FORMAT_SWIZZLED(layout, type, Z, Y, X, 1)

static const struct format_code color_formats[] = {
    {COLOR(RF32_GF32_BF32_AF32), RGBA(32_32_32_32, FLOAT)},
    {COLOR(RS32_GS32_BS32_AS32), RGBA(32_32_32_32, SINT)},
    {COLOR(RU32_GU32_BU32_AU32), RGBA(32_32_32_32, UINT)},
    {COLOR(R16_G16_B16_A16), RGBA(16_16_16_16, UNORM)},
    {COLOR(RN16_GN16_BN16_AN16), RGBA(16_16_16_16, SNORM)},
    {COLOR(RS16_GS16_BS16_AS16), RGBA(16_16_16_16, SINT)},
    {COLOR(RU16_GU16_BU16_AU16), RGBA(16_16_16_16, UINT)},
    {COLOR(RF16_GF16_BF16_AF16), RGBA(16_16_16_16, FLOAT)},
    {COLOR(RF32_GF32), RGBA(32_32, FLOAT)},
    {COLOR(RS32_GS32), RGBA(32_32, SINT)},
    {COLOR(RU32_GU32), RGBA(32_32, UINT)},
    {COLOR(A8R8G8B8), BGRA(8_8_8_8, UNORM)},
    {COLOR(A8RL8GL8BL8), BGRA(8_8_8_8, SRGB)},
    {COLOR(A2B10G10R10), RGBA(10_10_10_2, UNORM)},
    {COLOR(AU2BU10GU10RU10), RGBA(10_10_10_2, UINT)},
    {COLOR(A8B8G8R8), RGBA(8_8_8_8, UNORM)},
    {COLOR(A8BL8GL8RL8), RGBA(8_8_8_8, SRGB)},
    {COLOR(AN8BN8GN8RN8), RGBA(8_8_8_8, SNORM)},
    {COLOR(AS8BS8GS8RS8), RGBA(8_8_8_8, SINT)},
    {COLOR(AU8BU8GU8RU8), RGBA(8_8_8_8, UINT)},
    {COLOR(R16_G16), RGBA(16_16, UNORM)},
    {COLOR(RN16_GN16), RGBA(16_16, SNORM)},
    {COLOR(RS16_GS16), RGBA(16_16, SINT)},
    {COLOR(RU16_GU16), RGBA(16_16, UINT)},
    {COLOR(RF16_GF16), RGBA(16_16, FLOAT)},
    {COLOR(A2R10G10B10), BGRA(10_10_10_2, UNORM)},
    {COLOR(BF10GF11RF11), RGBA(11_11_10, UFLOAT)},
    {COLOR(RS32), RGBA(32, SINT)},
    {COLOR(RU32), RGBA(32, UINT)},
    {COLOR(RF32), RGBA(32, FLOAT)},
    {COLOR(X8R8G8B8), BGRX(8_8_8_8, UNORM)},
    {COLOR(X8RL8GL8BL8), BGRX(8_8_8_8, SRGB)},
    {COLOR(R5G6B5), BGRA(5_6_5, UNORM)},
    {COLOR(A1R5G5B5), BGRA(5_5_5_1, UNORM)},
    {COLOR(G8R8), RGBA(8_8, UNORM)},
    {COLOR(GN8RN8), RGBA(8_8, SNORM)},
    {COLOR(GS8RS8), RGBA(8_8, SINT)},
    {COLOR(GU8RU8), RGBA(8_8, UINT)},
    {COLOR(R16), RGBA(16, UNORM)},
    {COLOR(RN16), RGBA(16, SNORM)},
    {COLOR(RS16), RGBA(16, SINT)},
    {COLOR(RU16), RGBA(16, UINT)},
    {COLOR(RF16), RGBA(16, FLOAT)},
    {COLOR(R8), RGBA(8, UNORM)},
    {COLOR(RN8), RGBA(8, SNORM)},
    {COLOR(RS8), RGBA(8, SINT)},
    {COLOR(RU8), RGBA(8, UINT)},
    {COLOR(A8), TEXEL_FORMAT_SWIZZLED(8, UNORM, 0, 0, 0, X)},
    {COLOR(X1R5G5B5), BGRX(5_5_5_1, UNORM)},
    {COLOR(X8B8G8R8), RGBX(8_8_8_8, UNORM)},
    {COLOR(X8BL8GL8RL8), RGBX(8_8_8_8, SRGB)},
};

static const struct format_code zeta_formats[] = {
    {ZETA(ZF32), TEXEL_FORMAT(32, FLOAT)},
    {ZETA(Z16), TEXEL_FORMAT(16, UNORM)},
    {ZETA(Z24S8), TEXEL_FORMAT(S8_Z24, UNORM)},
    {ZETA(X8Z24), TEXEL_FORMAT_SWIZZLED(Z24_S8, UNORM, X, 0, 0, 1)},
    {ZETA(S8Z24), TEXEL_FORMAT(Z24_S8, UNORM)},
    {ZETA(S8), TEXEL_FORMAT(8, UINT)},
    {ZETA(ZF32_X24S8), TEXEL_FORMAT(Z32_S8_X24, FLOAT)},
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

static const uint8_t vertex_layouts[] = {
    [WIDTHS(R32_G32_B32_A32)] = TEXEL_32_32_32_32,
    [WIDTHS(R32_G32_B32)] = TEXEL_32_32_32,
    [WIDTHS(R16_G16_B16_A16)] = TEXEL_16_16_16_16,
    [WIDTHS(R32_G32)] = TEXEL_32_32,
    [WIDTHS(R16_G16_B16)] = TEXEL_16_16_16,
    [WIDTHS(R8_G8_B8_A8)] = TEXEL_8_8_8_8,
    [WIDTHS(R16_G16)] = TEXEL_16_16,
    [WIDTHS(R32)] = TEXEL_32,
    [WIDTHS(R8_G8_B8)] = TEXEL_8_8_8,
    [WIDTHS(R8_G8)] = TEXEL_8_8,
    [WIDTHS(R16)] = TEXEL_16,
    [WIDTHS(R8)] = TEXEL_8,
    [WIDTHS(A8B8G8R8)] = TEXEL_8_8_8_8,
    [WIDTHS(A2B10G10R10)] = TEXEL_10_10_10_2,
    [WIDTHS(B10G11R11)] = TEXEL_11_11_10,
    [WIDTHS(G8R8)] = TEXEL_8_8,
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

/* A texture header's COMPONENTS */
enum {
    TEXHEAD_R32_G32_B32_A32 = 0x01,
    TEXHEAD_R32_G32_B32 = 0x02,
    TEXHEAD_R16_G16_B16_A16 = 0x03,
    TEXHEAD_R32_G32 = 0x04,
    TEXHEAD_R32_B24G8 = 0x05,
    TEXHEAD_A8B8G8R8 = 0x08,
    TEXHEAD_A2B10G10R10 = 0x09,
    TEXHEAD_R16_G16 = 0x0c,
    TEXHEAD_G8R24 = 0x0d,
    TEXHEAD_G24R8 = 0x0e,
    TEXHEAD_R32 = 0x0f,
    TEXHEAD_BC6H_SF16 = 0x10,
    TEXHEAD_BC6H_UF16 = 0x11,
    TEXHEAD_A4B4G4R4 = 0x12,
    TEXHEAD_A5B5G5R1 = 0x13,
    TEXHEAD_A1B5G5R5 = 0x14,
    TEXHEAD_B5G6R5 = 0x15,
    TEXHEAD_BC7U = 0x17,
    TEXHEAD_G8R8 = 0x18,
    TEXHEAD_R16 = 0x1b,
    TEXHEAD_R8 = 0x1d,
    TEXHEAD_G4R4 = 0x1e,
    TEXHEAD_E5B9G9R9_SHAREDEXP = 0x20,
    TEXHEAD_BF10GF11RF11 = 0x21,
    TEXHEAD_DXT1 = 0x24,
    TEXHEAD_DXT23 = 0x25,
    TEXHEAD_DXT45 = 0x26,
    TEXHEAD_DXN1 = 0x27,
    TEXHEAD_DXN2 = 0x28,
    TEXHEAD_Z24S8 = 0x29,
    TEXHEAD_X8Z24 = 0x2a,
    TEXHEAD_S8Z24 = 0x2b,
    TEXHEAD_ZF32 = 0x2f,
    TEXHEAD_ZF32_X24S8 = 0x30,
    TEXHEAD_Z16 = 0x3a,
};

/* A layout's first code is its colour one. */
static const uint8_t texture_layouts[] = {
    [TEXHEAD_R32_G32_B32_A32] = TEXEL_32_32_32_32,
    [TEXHEAD_R32_G32_B32] = TEXEL_32_32_32,
    [TEXHEAD_R16_G16_B16_A16] = TEXEL_16_16_16_16,
    [TEXHEAD_R32_G32] = TEXEL_32_32,
    [TEXHEAD_R32_B24G8] = TEXEL_Z32_S8_X24,
    [TEXHEAD_A8B8G8R8] = TEXEL_8_8_8_8,
    [TEXHEAD_A2B10G10R10] = TEXEL_10_10_10_2,
    [TEXHEAD_R16_G16] = TEXEL_16_16,
    [TEXHEAD_G8R24] = TEXEL_Z24_S8,
    [TEXHEAD_G24R8] = TEXEL_S8_Z24,
    [TEXHEAD_R32] = TEXEL_32,
    [TEXHEAD_BC6H_SF16] = TEXEL_BC6,
    [TEXHEAD_BC6H_UF16] = TEXEL_BC6,
    [TEXHEAD_A4B4G4R4] = TEXEL_4_4_4_4,
    [TEXHEAD_A5B5G5R1] = TEXEL_1_5_5_5,
    [TEXHEAD_A1B5G5R5] = TEXEL_5_5_5_1,
    [TEXHEAD_B5G6R5] = TEXEL_5_6_5,
    [TEXHEAD_BC7U] = TEXEL_BC7,
    [TEXHEAD_G8R8] = TEXEL_8_8,
    [TEXHEAD_R16] = TEXEL_16,
    [TEXHEAD_R8] = TEXEL_8,
    [TEXHEAD_G4R4] = TEXEL_4_4,
    [TEXHEAD_E5B9G9R9_SHAREDEXP] = TEXEL_9_9_9_E5,
    [TEXHEAD_BF10GF11RF11] = TEXEL_11_11_10,
    [TEXHEAD_DXT1] = TEXEL_BC1,
    [TEXHEAD_DXT23] = TEXEL_BC2,
    [TEXHEAD_DXT45] = TEXEL_BC3,
    [TEXHEAD_DXN1] = TEXEL_BC4,
    [TEXHEAD_DXN2] = TEXEL_BC5,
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
