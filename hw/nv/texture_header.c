#include "hw/nv/texture_header.h"

#include "hw/nv/formats.h"

/* X(name, lowest bit and width up to Ada, the same from Hopper on). No field crosses a word. */
#define HEADER_FIELDS(X)                        \
    X(ADDRESS_LOW, 32, 32, 0, 32)               \
    X(ADDRESS_HIGH, 64, 17, 32, 25)             \
    X(HEADER_VERSION, 85, 3, 124, 4)            \
    X(COMPONENTS, 0, 7, 112, 7)                 \
    X(DATA_TYPES, 7, 12, 108, 4)                \
    X(SOURCES, 19, 12, 96, 12)                  \
    X(BUFFER_WIDTH_LOW, 128, 16, 64, 16)        \
    X(BUFFER_WIDTH_HIGH, 96, 16, 80, 16)        \
    X(PITCH_BITS20TO5, 96, 16, 64, 16)          \
    X(PITCH_LOD_QUALITIES, 112, 3, 81, 3)       \
    X(GOBS_PER_BLOCK_WIDTH, 96, 3, 64, 3)       \
    X(GOBS_PER_BLOCK_HEIGHT, 99, 3, 67, 3)      \
    X(GOBS_PER_BLOCK_DEPTH, 102, 3, 70, 3)      \
    X(TILE_WIDTH_IN_GOBS, 106, 3, 74, 3)        \
    X(LOD_QUALITIES, 112, 3, 80, 3)             \
    X(MAX_MIP_LEVEL, 124, 4, 92, 4)             \
    X(WIDTH_MINUS_ONE, 128, 17, 128, 17)        \
    X(S_R_G_B_CONVERSION, 150, 1, 149, 1)       \
    X(TEXTURE_TYPE, 151, 4, 150, 4)             \
    X(BORDER_SOURCE, 157, 3, 156, 1)            \
    X(HEIGHT_MINUS_ONE, 160, 16, 160, 17)       \
    X(DEPTH_MINUS_ONE, 176, 14, 177, 15)        \
    X(NORMALIZED_COORDS, 191, 1, 145, 1)        \
    X(ANISO_FINE_SPREAD_FUNC, 215, 2, 215, 2)   \
    X(ANISO_COARSE_SPREAD_FUNC, 217, 2, 217, 2) \
    X(RES_VIEW_MIN_MIP_LEVEL, 224, 4, 224, 4)   \
    X(RES_VIEW_MAX_MIP_LEVEL, 228, 4, 228, 4)   \
    X(MULTI_SAMPLE_COUNT, 232, 4, 232, 4)       \
    X(MIN_LOD_CLAMP, 236, 12, 236, 12)

#define FIELD_NAME(name, ...) name,
#define FIELD_PLACES(name, bit, width, hopper_bit, hopper_width) \
    {{bit, width}, {hopper_bit, hopper_width}},

enum header_field {
    HEADER_FIELDS(FIELD_NAME)
};

static const struct place {
    uint8_t bit;
    uint8_t width;
} places[][2] = {HEADER_FIELDS(FIELD_PLACES)};

/* HEADER_VERSION */
enum {
    SELECT_ONE_D_BUFFER = 0,
    SELECT_PITCH = 2,
    SELECT_BLOCKLINEAR = 3,
    SELECT_ONE_D_RAW_TYPED = 5, /* Hopper's buffer */
};

enum {
    PITCH_SHIFT = 5,
    SPREAD_FUNC_ONE = 1,
    SPREAD_FUNC_TWO = 2,
    ALL_ONES = 0xff, /* The highest quality in LOD_QUALITIES; the sampler's in BORDER_SOURCE */
};

/* The types of a header's components */
enum {
    NUM_SNORM = 1,
    NUM_UNORM = 2,
    NUM_SINT = 3,
    NUM_UINT = 4,
    NUM_FLOAT = 7,
};

#define TYPES(red, green, others) \
    (NUM_##red | NUM_##green << 3 | NUM_##others << 6 | NUM_##others << 9)

/* Hopper has one code for the types of all components. The last three are ZS, SZ and ZFS. */
static const uint16_t hopper_data_types[16] = {
    [0] = TYPES(UNORM, UNORM, UNORM), [1] = TYPES(SNORM, SNORM, SNORM),
    [2] = TYPES(FLOAT, FLOAT, FLOAT), [6] = TYPES(UINT, UINT, UINT),
    [7] = TYPES(SINT, SINT, SINT),    [8] = TYPES(UINT, UNORM, UNORM),
    [9] = TYPES(UNORM, UINT, UNORM),  [10] = TYPES(FLOAT, UINT, FLOAT),
};

#define GET(field) get_field(words, places[field][is_hopper])
#define SET(field, value) set_field(words, places[field][is_hopper], value)

static uint32_t get_field(const uint32_t *words, struct place place)
{
    return words[place.bit / 32] >> place.bit % 32 & low_bits(place.width);
}

static void set_field(uint32_t *words, struct place place, uint64_t value)
{
    words[place.bit / 32] |= (value & low_bits(place.width)) << place.bit % 32;
}

static void write_format(const struct nv_texture_header *header, bool is_hopper, uint32_t *words)
{
    uint32_t word0 = nv_texture_format_word(header->shape.format, header->is_depth);
    uint32_t types = get_field(&word0, places[DATA_TYPES][0]);

    unsigned code = 0;
    while (code < ARRAY_LENGTH(hopper_data_types) && hopper_data_types[code] != types)
        code++;

    SET(COMPONENTS, get_field(&word0, places[COMPONENTS][0]));
    SET(SOURCES, get_field(&word0, places[SOURCES][0]));
    SET(DATA_TYPES, is_hopper ? code : types);
}

static void write_image(const struct nv_texture_header *header, bool is_hopper, uint32_t *words)
{
    const struct nv_image_shape *shape = &header->shape;

    if (shape->tiling.pitch_B) {
        SET(HEADER_VERSION, SELECT_PITCH);
        SET(PITCH_BITS20TO5, shape->tiling.pitch_B >> PITCH_SHIFT);
        SET(PITCH_LOD_QUALITIES, ALL_ONES);
    } else {
        SET(HEADER_VERSION, SELECT_BLOCKLINEAR);
        SET(GOBS_PER_BLOCK_HEIGHT, shape->tiling.height_shift);
        SET(GOBS_PER_BLOCK_DEPTH, shape->tiling.depth_shift);
        SET(LOD_QUALITIES, ALL_ONES);
    }

    SET(TEXTURE_TYPE, header->type);
    SET(WIDTH_MINUS_ONE, shape->width - 1);
    SET(HEIGHT_MINUS_ONE, shape->height - 1);
    SET(DEPTH_MINUS_ONE, shape->depth - 1);
    SET(MULTI_SAMPLE_COUNT, shape->sample_mode);
    SET(S_R_G_B_CONVERSION, shape->format.type == TEXEL_SRGB);
    SET(NORMALIZED_COORDS, header->is_normalized);
    SET(BORDER_SOURCE, ALL_ONES);
    SET(ANISO_FINE_SPREAD_FUNC, SPREAD_FUNC_TWO);
    SET(ANISO_COARSE_SPREAD_FUNC, SPREAD_FUNC_ONE);

    SET(MAX_MIP_LEVEL, shape->levels - 1);
    SET(RES_VIEW_MIN_MIP_LEVEL, header->first_level);
    SET(RES_VIEW_MAX_MIP_LEVEL, header->last_level);
    SET(MIN_LOD_CLAMP, header->min_lod);
}

void nv_write_texture_header(const struct nv_texture_header *header, bool is_hopper,
                             uint32_t words[TEXHEAD_WORDS])
{
    memset(words, 0, TEXHEAD_WORDS * sizeof(words[0]));
    if (!header->shape.format.layout)
        return;

    write_format(header, is_hopper, words);
    SET(ADDRESS_LOW, header->address);
    SET(ADDRESS_HIGH, header->address >> 32);

    if (header->type != TEXHEAD_ONE_D_BUFFER) {
        write_image(header, is_hopper, words);
        return;
    }

    SET(HEADER_VERSION, is_hopper ? SELECT_ONE_D_RAW_TYPED : SELECT_ONE_D_BUFFER);
    SET(TEXTURE_TYPE, is_hopper ? 0 : TEXHEAD_ONE_D_BUFFER);
    SET(BUFFER_WIDTH_LOW, header->shape.width - 1);
    SET(BUFFER_WIDTH_HIGH, (header->shape.width - 1) >> 16);
}

static struct texel_format read_format(const uint32_t *words, bool is_hopper)
{
    uint32_t word0 = 0;

    set_field(&word0, places[COMPONENTS][0], GET(COMPONENTS));
    set_field(&word0, places[SOURCES][0], GET(SOURCES));
    set_field(&word0, places[DATA_TYPES][0],
              is_hopper ? hopper_data_types[GET(DATA_TYPES)] : GET(DATA_TYPES));
    return nv_texture_format(word0, GET(S_R_G_B_CONVERSION));
}

static const char *read_tiling(const uint32_t *words, bool is_hopper,
                               struct nv_texture_header *header)
{
    struct nv_image_shape *shape = &header->shape;

    if (GET(HEADER_VERSION) == SELECT_PITCH) {
        shape->tiling.pitch_B = GET(PITCH_BITS20TO5) << PITCH_SHIFT;
        bool is_flat = header->type == TEXHEAD_TWO_D_NO_MIPMAP && shape->levels == 1 &&
                       shape->sample_mode == NV_SAMPLES_1X1;
        bool is_aligned = header->address % (1U << PITCH_SHIFT) == 0 && shape->tiling.pitch_B;
        return is_flat && is_aligned ? NULL : "a pitch layout that does not suit it";
    }
    if (GET(HEADER_VERSION) != SELECT_BLOCKLINEAR)
        return "an unknown HEADER_VERSION";

    shape->tiling.height_shift = GET(GOBS_PER_BLOCK_HEIGHT);
    shape->tiling.depth_shift = GET(GOBS_PER_BLOCK_DEPTH);
    if (GET(GOBS_PER_BLOCK_WIDTH) || GET(TILE_WIDTH_IN_GOBS) ||
        MAX(shape->tiling.height_shift, shape->tiling.depth_shift) > NV_MAX_BLOCK_SHIFT)
        return "an unknown shape of blocks";
    if (header->address % NV_GOB_B || !is_power_of_two(texel_size_B(shape->format)))
        return "an address or a format that does not suit blocks";
    return NULL;
}

const char *nv_read_texture_header(const uint32_t words[TEXHEAD_WORDS], bool is_hopper,
                                   struct nv_texture_header *header)
{
    *header = (struct nv_texture_header){
        .address = (uint64_t)GET(ADDRESS_HIGH) << 32 | GET(ADDRESS_LOW),
        .type = TEXHEAD_ONE_D_BUFFER,
        .shape = {.format = read_format(words, is_hopper), .height = 1, .depth = 1, .levels = 1},
    };
    struct nv_image_shape *shape = &header->shape;

    if (!shape->format.layout)
        return GET(COMPONENTS) ? "unknown components or types" : NULL;
    if (GET(HEADER_VERSION) == (is_hopper ? SELECT_ONE_D_RAW_TYPED : SELECT_ONE_D_BUFFER)) {
        shape->width = (GET(BUFFER_WIDTH_HIGH) << 16 | GET(BUFFER_WIDTH_LOW)) + 1;
        return NULL;
    }

    header->type = GET(TEXTURE_TYPE);
    header->is_normalized = GET(NORMALIZED_COORDS);
    header->first_level = GET(RES_VIEW_MIN_MIP_LEVEL);
    header->last_level = GET(RES_VIEW_MAX_MIP_LEVEL);
    header->min_lod = GET(MIN_LOD_CLAMP);
    shape->sample_mode = GET(MULTI_SAMPLE_COUNT);
    shape->is_3d = header->type == TEXHEAD_THREE_D;
    shape->width = GET(WIDTH_MINUS_ONE) + 1;
    shape->height = GET(HEIGHT_MINUS_ONE) + 1;
    shape->depth = GET(DEPTH_MINUS_ONE) + 1;
    shape->levels = GET(MAX_MIP_LEVEL) + 1;

    if (header->type > TEXHEAD_CUBEMAP_ARRAY || header->type == TEXHEAD_ONE_D_BUFFER ||
        shape->sample_mode >= NV_SAMPLE_MODE_COUNT)
        return "an unknown TEXTURE_TYPE or MULTI_SAMPLE_COUNT";
    if (header->first_level > header->last_level || header->last_level >= shape->levels)
        return "a view of levels that it lacks";
    return read_tiling(words, is_hopper, header);
}
