/* The sampler, on textures of floats that say where they are. */
#include "model/kernel/hazards.h"
#include "model/sampler/compressed.h"
#include "model/sampler/sampler.h"
#include "tests/harness/check.h"

#include <math.h>

enum {
    SIDE = 4,
    LEVELS = 3,
    ADDRESS = 0x10000,
    ROUNDS = 200,
};

/* The texel (x, y) of layer z at level l holds 1000 l + 100 z + 10 y + x. */
static float texels[LEVELS][CUBE_FACES][SIDE][SIDE];

struct bench {
    struct memory *memory; /* A bench is static, and keeps it until the test's process ends. */
    struct fault fault;
    struct texture_port port;
    struct texture texture;
    struct sampler sampler;
    struct sample_request request;
    uint32_t coordinates[3][4];
    struct texel_rows results;
};

#define ROW(value) ((const uint32_t[]){float_to_bits(value)})
#define CHECK_NEAR(actual, expected) \
    (fabsf((actual) - (expected)) < 1e-3f ? (void)0 : FAIL("%s is %g", #actual, actual))

static const struct mapping mapping = {ADDRESS, sizeof(texels), (uint8_t *)texels,
                                       .rights = RIGHT_READ | RIGHT_WRITE};

static void set_up(struct bench *bench, enum texture_kind kind)
{
    struct memory *memory = memory_create(NULL);
    memory_set_mappings(memory, &mapping, 1);

    *bench = (struct bench){
        .memory = memory,
        .port = {memory_port(memory, 0), ACCESS_READ_VECTOR, &bench->fault},
        .texture = {.kind = kind,
                    .format = TEXEL_FORMAT(32, FLOAT),
                    .level_count = LEVELS,
                    .layer_count = kind == TEXTURE_3D ? 1 : CUBE_FACES},
        .sampler = {.max_anisotropy = 1, .max_lod = 15, .seamless = true},
        .request = {.lanes = 1, .lod_source = LOD_EXPLICIT},
    };

    for (unsigned level = 0; level < LEVELS; level++) {
        uint32_t side = minify(SIDE, level);
        uint32_t extent[3] = {side, side, kind == TEXTURE_3D ? side : CUBE_FACES};
        struct surface surface =
            surface_linear(ADDRESS + level * sizeof(texels[0]), bench->texture.format, extent,
                           sizeof(texels[0][0][0]), sizeof(texels[0][0]));
        texture_set_level(&bench->texture, level, &surface, side, side);

        for (unsigned i = 0; i < CUBE_FACES * SIDE * SIDE; i++) {
            unsigned x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
            texels[level][z][y][x] = (float)(1000 * level + 100 * z + 10 * y + x);
        }
    }
}

static void place_lane(struct bench *bench, unsigned lane, float u, float v, float w)
{
    const float values[] = {u, v, w};

    for (unsigned axis = 0; axis < 3; axis++) {
        bench->coordinates[axis][lane] = float_to_bits(values[axis]);
        bench->request.coordinates[axis] = bench->coordinates[axis];
    }
}

static union texel_value result(const struct bench *bench, unsigned lane)
{
    return texel_of_lane(&bench->results, lane);
}

static float sample(struct bench *bench, float u, float v, float w)
{
    place_lane(bench, 0, u, v, w);
    CHECK(texture_sample(&bench->port, &bench->texture, &bench->sampler, &bench->request,
                         &bench->results));
    return result(bench, 0).f[0];
}

static void filter_linearly(struct bench *bench)
{
    bench->sampler.magnifies_linearly = true;
    bench->sampler.minifies_linearly = true;
}

TEST(filters_weigh_texels_or_take_an_extreme)
{
    static struct bench bench;
    set_up(&bench, TEXTURE_3D);
    CHECK_NEAR(sample(&bench, 0.3f, 0.6f, 0.8f), 321);

    filter_linearly(&bench);
    CHECK_NEAR(sample(&bench, 0.25f, 0.5f, 0.4375f), 125 + 15 + 0.5f);

    bench.sampler.reduction = REDUCTION_MAX;
    CHECK_NEAR(sample(&bench, 0.25f, 0.5f, 0.375f), 121);
    bench.sampler.reduction = REDUCTION_MIN;
    CHECK_NEAR(sample(&bench, 0.25f, 0.5f, 0.375f), 110);
}

TEST(coordinates_wrap)
{
    static const float expected[WRAP_MODE_COUNT][2] = {
        [WRAP_REPEAT] = {2, 1},
        [WRAP_MIRROR] = {1, 2},
        [WRAP_CLAMP_TO_EDGE] = {0, 3},
        [WRAP_CLAMP_TO_BORDER] = {-7, -7},
        [WRAP_MIRROR_ONCE_TO_EDGE] = {1, 3},
    };
    static struct bench bench;
    set_up(&bench, TEXTURE_1D);
    bench.sampler.border.f[0] = -7;

    for (enum wrap_mode mode = 0; mode < WRAP_MODE_COUNT; mode++) {
        bench.sampler.wraps[0] = mode;
        CHECK_NEAR(sample(&bench, -0.3f, 0, 0), expected[mode][0]);
        CHECK_NEAR(sample(&bench, 1.3f, 0, 0), expected[mode][1]);
        CHECK(sample(&bench, INFINITY, 0, 0) < SIDE && sample(&bench, NAN, 0, 0) == 0);
    }
}

TEST(offsets_layers_and_unnormalized_coordinates_move_the_texel)
{
    static struct bench bench;
    set_up(&bench, TEXTURE_2D);
    bench.sampler.unnormalized = true;
    bench.request.offsets[1] = (const uint32_t[]){(uint32_t)-2};
    bench.request.layer = (const uint32_t[]){9};
    CHECK_NEAR(sample(&bench, 2.5f, 3.5f, 0), 512);
}

TEST(the_level_follows_the_quad_the_bias_and_the_clamps)
{
    static struct bench bench;
    set_up(&bench, TEXTURE_2D);
    bench.sampler.mip_filter = MIP_FILTER_LINEAR;
    bench.request.lod_source = LOD_FROM_QUAD;
    place_lane(&bench, 1, 0.5f, 0, 0);
    place_lane(&bench, 2, 0, 0.25f, 0);
    CHECK_NEAR(sample(&bench, 0, 0, 0), 1000);

    bench.sampler.lod_bias = 0.25f;
    bench.request.lod = ROW(0.5f);
    CHECK_NEAR(sample(&bench, 0, 0, 0), 1750);

    bench.sampler.max_lod = 0.5f;
    CHECK_NEAR(sample(&bench, 0, 0, 0), 500);
    texture_query_lod(&bench.texture, &bench.sampler, &bench.request, &bench.results);
    CHECK(result(&bench, 0).f[0] == 0.5f && result(&bench, 0).f[1] == 1.75f);

    bench.sampler.mip_filter = MIP_FILTER_NEAREST;
    CHECK_NEAR(sample(&bench, 0, 0, 0), 0);
}

TEST(anisotropy_averages_along_the_longer_gradient_of_a_finer_level)
{
    static struct bench bench;
    set_up(&bench, TEXTURE_2D);
    bench.sampler.mip_filter = MIP_FILTER_NEAREST;
    bench.request.lod_source = LOD_FROM_GRADIENTS;
    bench.request.gradients[0][1] = ROW(1);
    bench.request.gradients[1][0] = ROW(0.25f);
    CHECK_NEAR(sample(&bench, 0.3f, 0.5f, 0), 2000);

    bench.sampler.max_anisotropy = 16;
    CHECK_NEAR(sample(&bench, 0.3f, 0.5f, 0), 16);
}

TEST(cubes_filter_across_edges_and_corners)
{
    static struct bench bench;
    set_up(&bench, TEXTURE_CUBE);
    CHECK_NEAR(sample(&bench, -2, 1.5f, 0.5f), 102);

    filter_linearly(&bench);
    CHECK_NEAR(sample(&bench, 1, 0.25f, 1), (413 + 10) / 2.0f);
    CHECK_NEAR(sample(&bench, 1, 1, 1), (403 + 0 + 233) / 3.0f);

    bench.sampler.seamless = false;
    bench.sampler.wraps[0] = WRAP_CLAMP_TO_EDGE;
    CHECK_NEAR(sample(&bench, 1, 0.25f, 1), 413);
}

TEST(gathers_and_comparisons_see_each_texel)
{
    static struct bench bench;
    set_up(&bench, TEXTURE_2D);
    place_lane(&bench, 0, 0.5f, 0.25f, 0);
    CHECK(texture_gather(&bench.port, &bench.texture, &bench.sampler, &bench.request, 0,
                         &bench.results));

    union texel_value four = result(&bench, 0);
    CHECK(four.f[0] == 11 && four.f[1] == 12 && four.f[2] == 2 && four.f[3] == 1);

    filter_linearly(&bench);
    bench.sampler.comparison = PASS_IF_LESS | PASS_IF_EQUAL;
    bench.request.reference = ROW(2);
    CHECK_NEAR(sample(&bench, 0.5f, 0.25f, 0), 0.75f);

    bench.request.reference = ROW(NAN);
    CHECK_NEAR(sample(&bench, 0.5f, 0.25f, 0), 0);
    bench.sampler.comparison = PASS_IF_LESS | PASS_IF_GREATER;
    CHECK_NEAR(sample(&bench, 0.5f, 0.25f, 0), 1);
    bench.sampler.comparison = PASS_IF_LESS | PASS_IF_EQUAL | PASS_IF_GREATER;
    CHECK_NEAR(sample(&bench, 0.5f, 0.25f, 0), 1);
}

static void choose_sampler(struct sampler *sampler, uint64_t *seed)
{
    for (unsigned axis = 0; axis < 3; axis++)
        sampler->wraps[axis] = check_random(seed) % WRAP_MODE_COUNT;
    sampler->magnifies_linearly = check_random(seed) % 2;
    sampler->minifies_linearly = check_random(seed) % 2;
    sampler->mip_filter = check_random(seed) % (MIP_FILTER_LINEAR + 1);
    sampler->reduction = check_random(seed) % (REDUCTION_MAX + 1);
    sampler->max_anisotropy = 1 + check_random(seed) % 4;
    sampler->border.f[0] = -7;
}

TEST(each_lane_of_a_wave_samples_as_it_would_alone)
{
    static struct bench bench;
    static uint32_t rows[3][3][SAMPLER_MAX_LANES];
    uint64_t seed = 1;

    set_up(&bench, TEXTURE_2D);
    bench.request.lod_source = LOD_FROM_GRADIENTS;
    for (unsigned axis = 0; axis < 3; axis++) {
        bench.request.coordinates[axis] = rows[0][axis];
        bench.request.gradients[0][axis] = rows[1][axis];
        bench.request.gradients[1][axis] = rows[2][axis];
    }

    for (unsigned round = 0; round < ROUNDS; round++) {
        bench.texture.kind = round % 2 ? TEXTURE_2D : TEXTURE_CUBE;
        choose_sampler(&bench.sampler, &seed);
        for (unsigned i = 0; i < 3 * 3 * SAMPLER_MAX_LANES; i++)
            rows[i % 3][i / 3 % 3][i / 9] =
                float_to_bits((float)(check_random(&seed) % 65) / 32 - 1);

        struct texel_rows together;
        uint64_t lanes = check_random(&seed);
        bench.request.lanes = lanes;
        CHECK(
            texture_sample(&bench.port, &bench.texture, &bench.sampler, &bench.request, &together));

        while (lanes) {
            unsigned lane = take_lowest_bit(&lanes);
            bench.request.lanes = UINT64_C(1) << lane;
            CHECK(texture_sample(&bench.port, &bench.texture, &bench.sampler, &bench.request,
                                 &bench.results));
            CHECK_EQUAL(together.channels[0][lane], bench.results.channels[0][lane]);
        }
    }
}

TEST(texels_outside_read_as_zero_and_are_not_written)
{
    static struct bench bench;
    set_up(&bench, TEXTURE_2D);
    const struct texel_request request = {
        .lanes = 3,
        .coordinates = {(const uint32_t[]){1, 2}},
        .level = (const uint32_t[]){1, 1},
    };

    CHECK(texture_load(&bench.port, &bench.texture, &request, &bench.results));
    CHECK(result(&bench, 0).f[0] == 1001 && result(&bench, 1).f[0] == 0);
    CHECK(result(&bench, 1).f[3] == 1);

    bench.results.channels[0][0] = float_to_bits(5);
    CHECK(texture_store(&bench.port, &bench.texture, &request, &bench.results));
    CHECK(texels[1][0][0][1] == 5 && texels[1][0][0][2] == 1002);
}

TEST(only_stores_of_the_same_value_need_no_barrier)
{
    static struct bench bench;
    static struct hazards hazards;
    const struct texel_request request = {.lanes = 1};
    const float values[] = {5, 5, 5, 6};

    set_up(&bench, TEXTURE_2D);
    struct memory *memory = memory_create(&hazards);
    memory_set_mappings(memory, &mapping, 1);
    bench.port.port = memory_port(memory, 0);

    for (unsigned i = 0; i < ARRAY_LENGTH(values); i++) {
        hazards_begin(&hazards, (struct command){.name = "draw", .unit = UNIT_FRAGMENT});
        bench.results.channels[0][0] = float_to_bits(values[i]);
        CHECK(texture_store(&bench.port, &bench.texture, &request, &bench.results) ==
              (values[i] == values[0]));
        CHECK(memory_end_command(memory, &bench.fault));
    }
    CHECK_CONTAINS(bench.fault.check, "missing-barrier");

    memory_destroy(memory);
    hazards_clear(&hazards);
}

TEST(wrong_accesses_are_faults)
{
    static struct bench bench;
    const struct texel_request request = {.lanes = 1};
    struct atomic_update update = {.operation = ATOMIC_ADD, .size_B = 8};

    set_up(&bench, TEXTURE_2D);
    CHECK(!texture_atomic(&bench.port, &bench.texture, &request, update, &bench.results));
    CHECK_CONTAINS(bench.fault.text, "an atomic of 8 bytes");

    bench.fault.check = NULL;
    bench.texture.format.layout = TEXEL_BC1;
    CHECK(!texture_store(&bench.port, &bench.texture, &request, &bench.results));
    CHECK_CONTAINS(bench.fault.text, "a store to an image of the format BC1");

    bench.fault.check = NULL;
    bench.texture.levels[0].address = 0;
    CHECK(!texture_sample(&bench.port, &bench.texture, &bench.sampler, &bench.request,
                          &bench.results));
    CHECK_CONTAINS(bench.fault.check, "unmapped-address");
}

TEST(compressed_blocks_are_decoded)
{
    static const struct {
        struct texel_format format;
        uint64_t block[2];
        uint8_t texel;
        float value[4];
    } examples[] = {
        {TEXEL_FORMAT(BC1, UNORM), {0x00000008001ff800}, 1, {2 / 3.0f, 0, 1 / 3.0f, 1}},
        {TEXEL_FORMAT(BC1, UNORM), {0xc0000000f800001f}, 15, {0, 0, 0, 0}},
        {TEXEL_FORMAT(BC2, UNORM), {0x50, 0x07e0}, 1, {0, 1, 0, 1 / 3.0f}},
        {TEXEL_FORMAT(BC3, UNORM), {0x02ff00, 0xffff}, 0, {1, 1, 1, 0.2f}},
        {TEXEL_FORMAT(BC5, SNORM), {0x02807f, 0x067f00}, 0, {5 / 7.0f, -1, 0, 1}},

        /* Mode 11: red is at its largest at the first end, and green at the second. */
        {TEXEL_FORMAT(BC6, UFLOAT), {0x007fe00000007fe3, 0xf0}, 0, {65504, 0, 0, 1}},
        {TEXEL_FORMAT(BC6, UFLOAT), {0x007fe00000007fe3, 0xf0}, 1, {0, 65504, 0, 1}},

        /* Mode 6: the first end has 127 as its red, and a low bit of 1. */
        {TEXEL_FORMAT(BC7, UNORM),
         {0x8000000000003fc0},
         0,
         {1, 1 / 255.0f, 1 / 255.0f, 1 / 255.0f}},
    };

    for (size_t i = 0; i < ARRAY_LENGTH(examples); i++) {
        struct texel_rows rows;
        compressed_unpack(examples[i].format,
                          &(const uint8_t *){(const uint8_t *)examples[i].block},
                          &examples[i].texel, 1, 1, &rows);

        union texel_value value = texel_of_lane(&rows, 0);
        for (unsigned channel = 0; channel < 4; channel++)
            CHECK_NEAR(value.f[channel], examples[i].value[channel]);
    }
}
