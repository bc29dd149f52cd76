#include "model/sampler/taps.h"

#include "model/sampler/cube.h"
#include "model/sampler/elements.h"
#include "util/vectorised.h"

#include <math.h>

/* ---- Reading ---- */

static void replace_borders(const struct filter *filter, uint64_t lanes, unsigned channel,
                            uint32_t *row)
{
    enum texel_type type = filter->texture->format.type;
    uint32_t bits = filter->sampler->border.u[channel];

    if (type == TEXEL_UNORM || type == TEXEL_SNORM || type == TEXEL_SRGB)
        bits = float_to_bits(clamp_float(float_from_bits(bits), type == TEXEL_SNORM ? -1 : 0, 1));
    while (lanes)
        row[take_lowest_bit(&lanes)] = bits;
}

static void compare_with_references(const struct filter *filter, uint32_t *restrict row)
{
    const uint32_t *references = filter->request->reference;
    bool clamps = filter->texture->format.type == TEXEL_UNORM;
    unsigned comparison = filter->sampler->comparison;
    size_t count = filter->count;

    for (size_t i = 0; i < count; i++) {
        float reference = float_from_bits(references[i]);
        float depth = float_from_bits(row[i]);
        if (clamps)
            reference = clamp_float(reference, 0, 1);

        /* A NaN is both less and greater, so it passes only "not equal" and "always". */
        unsigned outcome = (reference >= depth ? 0 : PASS_IF_LESS) |
                           (reference == depth ? PASS_IF_EQUAL : 0) |
                           (reference <= depth ? 0 : PASS_IF_GREATER);
        row[i] = float_to_bits(outcome & ~comparison ? 0 : 1);
    }
}

static bool read_tap(const struct filter *filter, const struct tap *tap, struct texel_rows *values)
{
    const struct texture *texture = filter->texture;
    const uint32_t *const coordinates[3] = {(const uint32_t *)tap->texels[0],
                                            (const uint32_t *)tap->texels[1],
                                            (const uint32_t *)tap->texels[2]};
    uint64_t addresses[SAMPLER_MAX_LANES];

    level_addresses(texture, tap->level, coordinates, tap->lanes, addresses);
    if (!elements_read(filter->port, texture->format, addresses, coordinates, tap->lanes,
                       filter->count, values))
        return false;

    uint64_t borders =
        sampler_has_border(filter->sampler) ? filter->request->lanes & ~tap->lanes : 0;
    for (unsigned channel = 0; channel < 4 && (borders || filter->request->reference); channel++) {
        if (texel_channel_source(texture->format, channel) > TEXEL_FROM_W)
            continue;

        replace_borders(filter, borders, channel, values->channels[channel]);
        if (filter->request->reference)
            compare_with_references(filter, values->channels[channel]);
    }
    return true;
}

/* ---- Adding ---- */

/* A lone texel keeps its bits, which may be an integer's. One with no weight is not even a NaN. */
VECTORISED static void add_weighted(const float *restrict weights, const uint32_t *restrict values,
                                    size_t count, uint32_t *restrict sums)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t before = sums[i];
        uint32_t value = values[i];
        float sum = float_from_bits(before) + weights[i] * float_from_bits(value);
        uint32_t after = weights[i] > 0 ? float_to_bits(sum) : before;

        sums[i] = weights[i] == 1 ? value : after;
    }
}

static void add_extremes(struct filter *filter, const float *weights,
                         const struct texel_rows *values)
{
    float (*choose)(float, float) = filter->sampler->reduction == REDUCTION_MIN ? fminf : fmaxf;

    for (unsigned lane = 0; lane < filter->count; lane++) {
        if (weights[lane] == 0)
            continue;

        union texel_value value = texel_of_lane(values, lane);
        union texel_value before = texel_of_lane(filter->results, lane);
        for (unsigned channel = 0; channel < 4 && filter->started >> lane & 1; channel++)
            value.f[channel] = choose(before.f[channel], value.f[channel]);

        texel_set_lane(filter->results, lane, value);
        filter->started |= UINT64_C(1) << lane;
    }
}

bool add_tap(struct filter *filter, const struct tap *tap)
{
    struct texel_rows values;
    if (!read_tap(filter, tap, &values))
        return false;

    if (filter->gathers) {
        add_weighted(tap->weights, values.channels[filter->gathered_channel], filter->count,
                     filter->results->channels[filter->gathered_row]);
    } else if (filter->sampler->reduction == REDUCTION_AVERAGE) {
        for (unsigned channel = 0; channel < 4; channel++)
            add_weighted(tap->weights, values.channels[channel], filter->count,
                         filter->results->channels[channel]);
    } else {
        add_extremes(filter, tap->weights, &values);
    }
    return true;
}

/* ---- Cubes ---- */

/* A tap with rows of its own. */
struct moved_tap {
    uint64_t lanes;
    int32_t texels[3][SAMPLER_MAX_LANES];
    float weights[SAMPLER_MAX_LANES];
};

static void move_lane(struct moved_tap *moved, unsigned lane, const int32_t texel[2], int32_t layer,
                      float weight)
{
    moved->lanes |= UINT64_C(1) << lane;
    moved->texels[0][lane] = texel[0];
    moved->texels[1][lane] = texel[1];
    moved->texels[2][lane] = layer;
    moved->weights[lane] = weight;
}

/* `moved` are the texels on the lanes' own faces, over their left or right, and over their top or
 * bottom. A texel beyond a corner is the mean of the three that meet there; of integers, the last.
 */
static void place_on_cube(const struct filter *filter, const struct tap *tap, unsigned lane,
                          struct moved_tap moved[3])
{
    int32_t size = (int32_t)filter->texture->extents[tap->level][0];
    int32_t layer = tap->texels[2][lane];
    int32_t wanted[2] = {tap->texels[0][lane], tap->texels[1][lane]};
    int32_t nearest[2] = {CLAMP(wanted[0], 0, size - 1), CLAMP(wanted[1], 0, size - 1)};
    bool is_over[2] = {nearest[0] != wanted[0], nearest[1] != wanted[1]};
    float weight = tap->weights[lane];

    if (is_over[0] && is_over[1] && !texel_is_integer(filter->texture->format))
        weight /= 3;
    if (is_over[0] == is_over[1])
        move_lane(&moved[0], lane, nearest, layer, weight);

    for (unsigned axis = 0; axis < 2; axis++) {
        if (!is_over[axis])
            continue;

        int32_t texel[2] = {nearest[0], nearest[1]};
        unsigned face = layer % CUBE_FACES;

        texel[axis] = wanted[axis] < 0 ? -1 : size;
        cube_cross_edge(size, &face, texel);
        move_lane(&moved[1 + axis], lane, texel, layer - layer % CUBE_FACES + (int32_t)face,
                  weight);
    }
}

bool add_cube_tap(struct filter *filter, const struct tap *tap)
{
    struct moved_tap moved[3] = {0};

    for (uint64_t lanes = tap->lanes; lanes;)
        place_on_cube(filter, tap, take_lowest_bit(&lanes), moved);

    for (const struct moved_tap *part = moved; part < moved + ARRAY_LENGTH(moved); part++) {
        const struct tap on_faces = {
            .level = tap->level,
            .lanes = part->lanes,
            .texels = {part->texels[0], part->texels[1], part->texels[2]},
            .weights = part->weights,
        };
        if (part->lanes && !add_tap(filter, &on_faces))
            return false;
    }
    return true;
}
