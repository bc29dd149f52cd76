#include "model/nv/texture_header.h"

#include "hw/nv/classes/method.h"

#define SAMPLER(word, field) FIELD_GET(TEXSAMP##word##__##field, words[word])

static float lod_from_fixed(int64_t fixed)
{
    return (float)fixed / (1 << TEX_LOD_FRACTION_BITS);
}

static void fill_texture(struct nv_texture_header *header, struct texture *texture)
{
    static const enum texture_kind kinds[] = {
        [TEXHEAD_ONE_D] = TEXTURE_1D,           [TEXHEAD_TWO_D] = TEXTURE_2D,
        [TEXHEAD_THREE_D] = TEXTURE_3D,         [TEXHEAD_CUBEMAP] = TEXTURE_CUBE,
        [TEXHEAD_ONE_D_ARRAY] = TEXTURE_1D,     [TEXHEAD_TWO_D_ARRAY] = TEXTURE_2D,
        [TEXHEAD_ONE_D_BUFFER] = TEXTURE_1D,    [TEXHEAD_TWO_D_NO_MIPMAP] = TEXTURE_2D,
        [TEXHEAD_CUBEMAP_ARRAY] = TEXTURE_CUBE,
    };
    struct nv_image_shape *shape = &header->shape;

    texture->kind = kinds[header->type];
    if (texture->kind == TEXTURE_CUBE)
        shape->depth *= CUBE_FACES;

    texture->format = shape->format;
    texture->level_count = header->last_level - header->first_level + 1;
    texture->layer_count = shape->is_3d ? 1 : shape->depth;
    texture->min_lod = lod_from_fixed(header->min_lod);

    /* A buffer is one row, so its pitch is never used. */
    if (header->type == TEXHEAD_ONE_D_BUFFER)
        shape->tiling.pitch_B = 1;

    struct nv_layout layout;
    nv_layout_init(&layout, shape);

    for (unsigned level = header->first_level; level <= header->last_level; level++) {
        struct surface surface = nv_layout_surface(&layout, header->address, level);
        texture_set_level(texture, level - header->first_level, &surface,
                          minify(shape->width, level), minify(shape->height, level));
    }
}

struct cache_entry {
    uint32_t words[TEXHEAD_WORDS];
    bool is_hopper;
    bool is_surface;
    struct nv_texture texture;
};

static const struct nv_texture *decode(const uint32_t *words, unsigned graphics_class,
                                       bool is_surface, struct fault *fault)
{
    /* A zeroed entry is the null header. */
    static _Thread_local struct cache_entry cache[TEXTURE_CACHE_SLOTS];

    struct cache_entry *entry = &cache[texture_cache_slot(words) ^ is_surface];
    bool is_hopper = graphics_class >= HOPPER_A;
    if (memcmp(entry->words, words, sizeof(entry->words)) == 0 && entry->is_hopper == is_hopper &&
        entry->is_surface == is_surface)
        return &entry->texture;

    struct nv_texture_header header;
    const char *problem = nv_read_texture_header(words, is_hopper, &header);
    if (problem) {
        fault_set(fault, "bad-descriptor",
                  "the texture header %08x %08x %08x %08x %08x %08x %08x %08x has %s", words[0],
                  words[1], words[2], words[3], words[4], words[5], words[6], words[7], problem);
        return NULL;
    }

    *entry = (struct cache_entry){.is_hopper = is_hopper, .is_surface = is_surface};
    memcpy(entry->words, words, sizeof(entry->words));
    if (!header.shape.format.layout)
        return &entry->texture;

    struct nv_texture *texture = &entry->texture;
    texture->is_normalized = header.is_normalized;
    texture->has_levels = header.shape.levels > 1;
    texture->sample_mode = header.shape.sample_mode;

    if (is_surface)
        header.shape.sample_mode = NV_SAMPLES_1X1;
    fill_texture(&header, &texture->texture);
    return texture;
}

const struct nv_texture *nv_decode_texture(const uint32_t words[TEXHEAD_WORDS],
                                           unsigned graphics_class, struct fault *fault)
{
    return decode(words, graphics_class, false, fault);
}

const struct nv_texture *nv_decode_surface(const uint32_t words[TEXHEAD_WORDS],
                                           unsigned graphics_class, struct fault *fault)
{
    return decode(words, graphics_class, true, fault);
}

/* Samplers */

static bool decode_wrap(unsigned code, enum wrap_mode *mode)
{
    static const uint8_t codes[] = {
        [WRAP_REPEAT] = TEXSAMP_WRAP,
        [WRAP_MIRROR] = TEXSAMP_MIRROR,
        [WRAP_CLAMP_TO_EDGE] = TEXSAMP_CLAMP_TO_EDGE,
        [WRAP_CLAMP_TO_BORDER] = TEXSAMP_BORDER,
        [WRAP_MIRROR_ONCE_TO_EDGE] = TEXSAMP_MIRROR_ONCE_CLAMP_TO_EDGE,
    };
    return find_wrap_mode(codes, code, mode);
}

/* An sRGB texture has a border colour of its own, but for the alpha. */
static union texel_value decode_border(const uint32_t *words, struct texel_format format)
{
    union texel_value border;
    memcpy(&border, &words[TEXSAMP_BORDER_WORD], sizeof(border));
    if (format.type != TEXEL_SRGB)
        return border;

    const uint8_t codes[] = {SAMPLER(2, S_R_G_B_BORDER_COLOR_R), SAMPLER(3, S_R_G_B_BORDER_COLOR_G),
                             SAMPLER(3, S_R_G_B_BORDER_COLOR_B)};
    union texel_value color = texel_unpack(texel_format_of(TEXEL_8_8_8, TEXEL_SRGB), codes);

    for (unsigned channel = 0; channel < 3; channel++) {
        if (format.swizzle[channel] != TEXEL_FROM_W)
            border.f[channel] = color.f[channel];
    }
    return border;
}

bool nv_decode_sampler(const uint32_t words[TEXSAMP_WORDS], const struct nv_texture *texture,
                       struct sampler *sampler, struct fault *fault)
{
    static const enum mip_filter mip_filters[] = {
        [TEXSAMP_MIP_NONE] = MIP_FILTER_NONE,
        [TEXSAMP_MIP_POINT] = MIP_FILTER_NEAREST,
        [TEXSAMP_MIP_LINEAR] = MIP_FILTER_LINEAR,
    };
    static const enum reduction reductions[] = {REDUCTION_AVERAGE, REDUCTION_MIN, REDUCTION_MAX};

    *sampler = (struct sampler){
        .magnifies_linearly = SAMPLER(1, MAG_FILTER) == TEXSAMP_LINEAR,
        .minifies_linearly = SAMPLER(1, MIN_FILTER) >= TEXSAMP_LINEAR,
        .mip_filter = mip_filters[SAMPLER(1, MIP_FILTER)],
        .comparison = SAMPLER(0, DEPTH_COMPARE_FUNC),
        .max_anisotropy = nv_anisotropy(SAMPLER(0, MAX_ANISOTROPY)),

        /* The hardware ignores the sampler's wish for a texture that has several levels. */
        .unnormalized = !texture->is_normalized ||
                        (SAMPLER(1, FLOAT_COORD_NORMALIZATION) && !texture->has_levels),
        .seamless = SAMPLER(1, CUBEMAP_INTERFACE_FILTERING) >= TEXSAMP_AUTO_SPAN_SEAM,
        .lod_bias = lod_from_fixed(
            sign_extend(SAMPLER(1, MIP_LOD_BIAS), FIELD_WIDTH(TEXSAMP1__MIP_LOD_BIAS))),
        .min_lod = lod_from_fixed(SAMPLER(2, MIN_LOD_CLAMP)),
        .max_lod = lod_from_fixed(SAMPLER(2, MAX_LOD_CLAMP)),
    };

    if (!decode_wrap(SAMPLER(0, ADDRESS_U), &sampler->wraps[0]) ||
        !decode_wrap(SAMPLER(0, ADDRESS_V), &sampler->wraps[1]) ||
        !decode_wrap(SAMPLER(0, ADDRESS_P), &sampler->wraps[2]) ||
        SAMPLER(1, MAG_FILTER) > TEXSAMP_LINEAR ||
        SAMPLER(1, REDUCTION_FILTER) > TEXSAMP_RED_MAXIMUM)
        return fault_set(fault, "bad-descriptor",
                         "the sampler %08x %08x has an unknown address mode or filter", words[0],
                         words[1]);

    sampler->reduction = reductions[SAMPLER(1, REDUCTION_FILTER)];
    if (sampler_has_border(sampler))
        sampler->border = decode_border(words, texture->texture.format);
    return true;
}
