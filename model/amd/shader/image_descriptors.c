#include "model/amd/shader/image_descriptors.h"

#include "hw/amd/formats.h"
#include "hw/amd/layout.h"
#include "model/shader/bits.h"

#define IMAGE(word, field) FIELD_GET(SQ_IMG_RSRC_WORD##word##__##field, words[word])
#define SAMPLER(word, field) FIELD_GET(SQ_IMG_SAMP_WORD##word##__##field, words[word])

static float lod_from_fixed(int64_t fixed)
{
    return (float)fixed / (1 << SQ_LOD_FRACTION_BITS);
}

static bool refuse_image(const uint32_t *words, const char *reason, struct fault *fault)
{
    return fault_set(fault, "bad-descriptor",
                     "the image descriptor %08x %08x %08x %08x %08x %08x %08x %08x has %s",
                     words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7],
                     reason);
}

static enum texture_kind kind_of(unsigned type)
{
    if (type == SQ_RSRC_IMG_1D || type == SQ_RSRC_IMG_1D_ARRAY)
        return TEXTURE_1D;
    if (type == SQ_RSRC_IMG_3D)
        return TEXTURE_3D;
    return type == SQ_RSRC_IMG_CUBE ? TEXTURE_CUBE : TEXTURE_2D;
}

static struct amd_image_shape shape_of(const uint32_t *words)
{
    unsigned type = IMAGE(3, TYPE);
    bool is_multisampled = type >= SQ_RSRC_IMG_2D_MSAA;
    bool has_pitch = type <= SQ_RSRC_IMG_2D && IMAGE(3, SW_MODE) == SW_LINEAR;

    return (struct amd_image_shape){
        .format = amd_image_format(IMAGE(1, FORMAT)),
        .mode = IMAGE(3, SW_MODE),
        .is_3d = type == SQ_RSRC_IMG_3D,
        .width =
            (IMAGE(2, WIDTH_HI) << FIELD_WIDTH(SQ_IMG_RSRC_WORD1__WIDTH_LO) | IMAGE(1, WIDTH_LO)) +
            1,
        .height = IMAGE(2, HEIGHT) + 1,
        .depth = has_pitch ? IMAGE(4, BASE_ARRAY) + 1 : IMAGE(4, DEPTH) + 1,
        .levels = is_multisampled ? 1 : IMAGE(5, MAX_MIP) + 1,
        .samples = is_multisampled ? 1U << IMAGE(3, LAST_LEVEL) : 1,
        .pitch = has_pitch && IMAGE(4, PITCH) ? IMAGE(4, PITCH) + 1 : 0,
    };
}

static bool fill_levels(const uint32_t *words, const struct amd_layout *layout,
                        struct texture *texture, struct fault *fault)
{
    const struct amd_image_shape *shape = &layout->shape;
    uint64_t address = join_halves(words[0], IMAGE(1, BASE_ADDRESS_HI)) << SQ_IMG_ADDRESS_SHIFT;
    unsigned first_level = shape->samples > 1 ? 0 : IMAGE(3, BASE_LEVEL);
    unsigned last_level = MIN(IMAGE(3, LAST_LEVEL), shape->levels - 1);
    bool is_whole_volume = shape->is_3d && !IMAGE(5, ARRAY_PITCH);
    uint32_t first_layer = is_whole_volume ? 0 : IMAGE(4, BASE_ARRAY);

    if (first_level > last_level || first_layer >= shape->depth)
        return refuse_image(words, "no level or no layer", fault);

    texture->level_count = last_level - first_level + 1;
    texture->layer_count = shape->is_3d ? 1 : shape->depth - first_layer;
    texture->min_lod = lod_from_fixed(IMAGE(1, MIN_LOD)) - (float)first_level;

    for (unsigned level = first_level; level <= last_level; level++) {
        struct surface surface = amd_layout_surface(layout, address, level);

        surface.z.origin = first_layer;
        if (!is_whole_volume)
            surface.depth = shape->depth - first_layer;
        texture_set_level(texture, level - first_level, &surface, minify(shape->width, level),
                          minify(shape->height, level));
    }

    /* Without a whole cube, only the faces that are there can be reached, as layers. */
    if (texture->kind == TEXTURE_CUBE && texture->layer_count < CUBE_FACES)
        texture->kind = TEXTURE_2D;
    return true;
}

static bool decode_image(const uint32_t *words, struct amd_texture *decoded, struct fault *fault)
{
    struct texture *texture = &decoded->texture;
    texture->kind = TEXTURE_NULL;
    texture->format = (struct texel_format){0};
    texture->level_count = 0;
    decoded->border_swizzle = TEX_BC_SWIZZLE_XYZW;
    if (!IMAGE(1, FORMAT))
        return true;

    struct amd_image_shape shape = shape_of(words);
    struct amd_layout layout;

    if (IMAGE(3, TYPE) < SQ_RSRC_IMG_1D || !IMAGE(2, RESOURCE_LEVEL))
        return refuse_image(words, "the TYPE or RESOURCE_LEVEL of something else", fault);
    if (IMAGE(6, COMPRESSION_EN))
        return refuse_image(words, "compression, which the model lacks", fault);
    if (!shape.format.layout)
        return refuse_image(words, "an unknown FORMAT", fault);
    if (!amd_swizzle_from_selects(words[3], shape.format.swizzle) ||
        IMAGE(3, BC_SWIZZLE) >= TEX_BC_SWIZZLE_COUNT)
        return refuse_image(words, "a reserved swizzle", fault);
    if (!amd_layout_init(&layout, &shape))
        return refuse_image(words, "a SW_MODE that does not suit it", fault);

    decoded->border_swizzle = IMAGE(3, BC_SWIZZLE);
    texture->kind = kind_of(IMAGE(3, TYPE));
    texture->format = shape.format;
    return fill_levels(words, &layout, texture, fault);
}

const struct amd_texture *amd_decode_image(const uint32_t words[SQ_IMG_RSRC_WORDS],
                                           struct fault *fault)
{
    /* A zeroed entry is the null descriptor. */
    static _Thread_local struct entry {
        uint32_t words[SQ_IMG_RSRC_WORDS];
        struct amd_texture texture;
    } cache[TEXTURE_CACHE_SLOTS];

    struct entry *entry = &cache[texture_cache_slot(words)];
    if (memcmp(entry->words, words, sizeof(entry->words)) == 0)
        return &entry->texture;

    if (!decode_image(words, &entry->texture, fault)) {
        memset(entry, 0, sizeof(*entry));
        return NULL;
    }
    memcpy(entry->words, words, sizeof(entry->words));
    return &entry->texture;
}

/* Samplers */

static bool decode_wrap(unsigned clamp, enum wrap_mode *mode)
{
    static const uint8_t clamps[] = {
        [WRAP_REPEAT] = SQ_TEX_WRAP,
        [WRAP_MIRROR] = SQ_TEX_MIRROR,
        [WRAP_CLAMP_TO_EDGE] = SQ_TEX_CLAMP_LAST_TEXEL,
        [WRAP_CLAMP_TO_BORDER] = SQ_TEX_CLAMP_BORDER,
        [WRAP_MIRROR_ONCE_TO_EDGE] = SQ_TEX_MIRROR_ONCE_LAST_TEXEL,
    };
    return find_wrap_mode(clamps, clamp, mode);
}

static bool decode_border(const struct texture_port *port, const uint32_t *words,
                          const struct amd_texture *texture, uint64_t table,
                          union texel_value *border)
{
    static const uint8_t orders[TEX_BC_SWIZZLE_COUNT][4] = {
        [TEX_BC_SWIZZLE_XYZW] = {0, 1, 2, 3}, [TEX_BC_SWIZZLE_XWYZ] = {0, 3, 1, 2},
        [TEX_BC_SWIZZLE_WZYX] = {3, 2, 1, 0}, [TEX_BC_SWIZZLE_WXYZ] = {3, 0, 1, 2},
        [TEX_BC_SWIZZLE_ZYXW] = {2, 1, 0, 3}, [TEX_BC_SWIZZLE_YXWZ] = {1, 0, 3, 2},
    };
    struct texel_format format = texture->texture.format;
    unsigned type = SAMPLER(3, BORDER_COLOR_TYPE);
    uint32_t one = texel_is_integer(format) ? 1 : float_to_bits(1);
    uint32_t grey = type == SQ_TEX_BORDER_COLOR_OPAQUE_WHITE ? one : 0;
    uint32_t color[4] = {grey, grey, grey, type == SQ_TEX_BORDER_COLOR_TRANS_BLACK ? 0 : one};

    if (type == SQ_TEX_BORDER_COLOR_REGISTER) {
        if (!table)
            return fault_set(port->fault, "unset-state",
                             "a sampler has a custom border colour, and there is no table of them");
        if (!memory_read(port->port, ACCESS_READ_COHERENT,
                         table + SAMPLER(3, BORDER_COLOR_PTR) * sizeof(color), color, sizeof(color),
                         port->fault))
            return false;
    }

    for (unsigned channel = 0; channel < 4; channel++) {
        if (format.swizzle[channel] <= TEXEL_FROM_W)
            border->u[channel] = color[orders[texture->border_swizzle][format.swizzle[channel]]];
    }
    return true;
}

bool amd_decode_sampler(const struct texture_port *port, const uint32_t words[SQ_IMG_SAMP_WORDS],
                        const struct amd_texture *texture, uint64_t border_colors,
                        struct sampler *sampler)
{
    static const enum mip_filter mip_filters[] = {MIP_FILTER_NONE, MIP_FILTER_NEAREST,
                                                  MIP_FILTER_LINEAR};
    static const enum reduction reductions[] = {REDUCTION_AVERAGE, REDUCTION_MIN, REDUCTION_MAX};

    bool is_anisotropic = SAMPLER(2, XY_MIN_FILTER) & SQ_TEX_XY_FILTER_ANISO &&
                          !(SAMPLER(2, ANISO_OVERRIDE) && texture->texture.level_count == 1);
    *sampler = (struct sampler){
        .magnifies_linearly = SAMPLER(2, XY_MAG_FILTER) & SQ_TEX_XY_FILTER_BILINEAR,
        .minifies_linearly = SAMPLER(2, XY_MIN_FILTER) & SQ_TEX_XY_FILTER_BILINEAR,
        .comparison = SAMPLER(0, DEPTH_COMPARE_FUNC),
        .max_anisotropy = is_anisotropic ? MIN(1U << SAMPLER(0, MAX_ANISO_RATIO), 16) : 1,
        .unnormalized = SAMPLER(0, FORCE_UNNORMALIZED),
        .seamless = !SAMPLER(0, DISABLE_CUBE_WRAP),
        .lod_bias = lod_from_fixed(
            sign_extend(SAMPLER(2, LOD_BIAS), FIELD_WIDTH(SQ_IMG_SAMP_WORD2__LOD_BIAS))),
        .min_lod = lod_from_fixed(SAMPLER(1, MIN_LOD)),
        .max_lod = lod_from_fixed(SAMPLER(1, MAX_LOD)),
    };

    if (!decode_wrap(SAMPLER(0, CLAMP_X), &sampler->wraps[0]) ||
        !decode_wrap(SAMPLER(0, CLAMP_Y), &sampler->wraps[1]) ||
        !decode_wrap(SAMPLER(0, CLAMP_Z), &sampler->wraps[2]) || SAMPLER(2, Z_FILTER) ||
        SAMPLER(2, MIP_FILTER) > SQ_TEX_MIP_FILTER_LINEAR ||
        SAMPLER(0, FILTER_MODE) > SQ_IMG_FILTER_MODE_MAX)
        return fault_set(port->fault, "bad-descriptor",
                         "the sampler %08x %08x %08x %08x has an unknown clamp or filter", words[0],
                         words[1], words[2], words[3]);

    sampler->mip_filter = mip_filters[SAMPLER(2, MIP_FILTER)];
    sampler->reduction = reductions[SAMPLER(0, FILTER_MODE)];
    return !sampler_has_border(sampler) ||
           decode_border(port, words, texture, border_colors, &sampler->border);
}
