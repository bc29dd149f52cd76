/* Sampling. Each lane's filter becomes a list of taps: texels with weights. The taps of all lanes
 * wait in one batch, which is read, converted and added to the results whenever it is full. */
#include "model/sampler/compressed.h"
#include "model/sampler/elements.h"
#include "model/sampler/footprint.h"

#include <math.h>

enum {
    BATCH_TAPS = SAMPLER_MAX_LANES,
    SUBTEXEL_BITS = 8, /* The precision of a linear filter's weights, on both vendors */
    SUBTEXEL_STEPS = 1 << SUBTEXEL_BITS,
    BORDER = INT32_MIN, /* As a texel's coordinate */
    NOT_GATHERING = 4,
};

/* No texture is nearly as large as this, and it keeps sums within an int32_t. */
#define LARGEST_TEXEL_COORDINATE 0x1p29
#define LARGEST_LOD 128.0f

struct batch {
    const struct texture_port *port;
    const struct texture *texture;
    const struct sampler *sampler;
    const struct sample_request *request;
    union texel_value *results;
    unsigned gathered_channel;
    unsigned block_shift;
    bool failed;

    /* For the taps that are being added */
    unsigned lane;
    unsigned slot; /* Of a gather's result */
    bool is_first; /* The result has nothing in it yet. */

    unsigned count;
    uint64_t inside; /* The taps that are not the border's */
    uint64_t firsts;
    uint64_t addresses[BATCH_TAPS];
    float weights[BATCH_TAPS];
    uint8_t texels[BATCH_TAPS];
    uint8_t lanes[BATCH_TAPS];
    uint8_t slots[BATCH_TAPS];
};

/* NaN becomes `low`. */
static inline float clamp_float(float value, float low, float high)
{
    return value > low ? MIN(value, high) : low;
}

/* Finishing a batch */

static void replace_borders(const struct batch *batch, union texel_value *values)
{
    struct texel_format format = batch->texture->format;
    bool is_normalized =
        format.type == TEXEL_UNORM || format.type == TEXEL_SNORM || format.type == TEXEL_SRGB;
    float lowest = format.type == TEXEL_SNORM ? -1 : 0;

    for (unsigned channel = 0; channel < 4; channel++) {
        if (texel_channel_source(format, channel) > TEXEL_FROM_W)
            continue;

        uint32_t bits = batch->sampler->border.u[channel];
        if (is_normalized)
            bits = float_to_bits(clamp_float(float_from_bits(bits), lowest, 1));

        for (uint64_t taps = low_bits(batch->count) & ~batch->inside; taps;)
            values[take_lowest_bit(&taps)].u[channel] = bits;
    }
}

static void compare_with_references(const struct batch *batch, union texel_value *values)
{
    struct texel_format format = batch->texture->format;

    for (unsigned channel = 0; channel < 4; channel++) {
        if (texel_channel_source(format, channel) > TEXEL_FROM_W)
            continue;

        for (unsigned i = 0; i < batch->count; i++) {
            float reference = row_float(batch->request->reference, batch->lanes[i]);
            float depth = values[i].f[channel];
            if (format.type == TEXEL_UNORM)
                reference = clamp_float(reference, 0, 1);

            unsigned outcome = (reference < depth ? PASS_IF_LESS : 0) |
                               (reference == depth ? PASS_IF_EQUAL : 0) |
                               (reference > depth ? PASS_IF_GREATER : 0);
            values[i].f[channel] = outcome & batch->sampler->comparison ? 1 : 0;
        }
    }
}

static void add_gathered(const struct batch *batch, const union texel_value *values)
{
    for (unsigned i = 0; i < batch->count; i++) {
        union texel_value *result = &batch->results[batch->lanes[i]];
        unsigned slot = batch->slots[i];
        float sum = batch->firsts >> i & 1 ? 0 : result->f[slot];

        if (batch->weights[i] == 1 || texel_is_integer(batch->texture->format))
            result->u[slot] = values[i].u[batch->gathered_channel];
        else
            result->f[slot] = sum + batch->weights[i] * values[i].f[batch->gathered_channel];
    }
}

/* A lone tap keeps its bits, which may be an integer's. */
static void add_weighted(const struct batch *batch, const union texel_value *values)
{
    for (unsigned i = 0; i < batch->count; i++) {
        union texel_value *result = &batch->results[batch->lanes[i]];
        union texel_value sum = batch->firsts >> i & 1 ? (union texel_value){0} : *result;

        for (unsigned channel = 0; channel < 4; channel++)
            sum.f[channel] += batch->weights[i] * values[i].f[channel];
        *result = batch->weights[i] == 1 ? values[i] : sum;
    }
}

static void add_extremes(const struct batch *batch, const union texel_value *values)
{
    float (*choose)(float, float) = batch->sampler->reduction == REDUCTION_MIN ? fminf : fmaxf;

    for (unsigned i = 0; i < batch->count; i++) {
        union texel_value *result = &batch->results[batch->lanes[i]];

        if (batch->firsts >> i & 1) {
            *result = values[i];
            continue;
        }
        for (unsigned channel = 0; channel < 4; channel++)
            result->f[channel] = choose(result->f[channel], values[i].f[channel]);
    }
}

static bool finish_batch(struct batch *batch)
{
    union texel_value values[BATCH_TAPS];

    batch->failed =
        batch->failed || !elements_read(batch->port, batch->texture->format, batch->addresses,
                                        batch->texels, batch->inside, batch->count, values);
    if (!batch->failed) {
        if (batch->inside != low_bits(batch->count))
            replace_borders(batch, values);
        if (batch->request->reference)
            compare_with_references(batch, values);

        if (batch->gathered_channel != NOT_GATHERING)
            add_gathered(batch, values);
        else if (batch->sampler->reduction == REDUCTION_AVERAGE)
            add_weighted(batch, values);
        else
            add_extremes(batch, values);
    }

    batch->count = 0;
    batch->inside = 0;
    batch->firsts = 0;
    return !batch->failed;
}

/* Taps */

static inline void add_tap(struct batch *batch, unsigned level, int32_t x, int32_t y, int32_t z,
                           float weight)
{
    unsigned i = batch->count++;

    batch->weights[i] = weight;
    batch->lanes[i] = batch->lane;
    batch->slots[i] = batch->slot;
    batch->texels[i] = texel_in_block(x, y);
    batch->firsts |= (uint64_t)batch->is_first << i;
    batch->is_first = false;

    if ((x | y | z) >= 0) {
        batch->inside |= UINT64_C(1) << i;
        batch->addresses[i] = surface_address(
            &batch->texture->levels[level], x >> batch->block_shift, y >> batch->block_shift, z, 0);
    }
    if (batch->count == BATCH_TAPS)
        finish_batch(batch);
}

/* A texel beyond a corner of a face is the mean of the three that meet there. */
static void add_cube_tap(struct batch *batch, const struct sample_point *point, unsigned level,
                         int32_t x, int32_t y, float weight)
{
    int32_t size = (int32_t)batch->texture->extents[level][0];
    int32_t nearest[2] = {CLAMP(x, 0, size - 1), CLAMP(y, 0, size - 1)};
    bool is_over[2] = {nearest[0] != x, nearest[1] != y};

    if (is_over[0] && is_over[1])
        weight /= 3;
    if (is_over[0] == is_over[1])
        add_tap(batch, level, nearest[0], nearest[1], (int32_t)(point->layer + point->face),
                weight);

    for (unsigned axis = 0; axis < 2; axis++) {
        if (!is_over[axis])
            continue;

        int32_t texel[2] = {nearest[0], nearest[1]};
        unsigned face = point->face;

        texel[axis] = (axis ? y : x) < 0 ? -1 : size;
        cube_cross_edge(size, &face, texel);
        add_tap(batch, level, texel[0], texel[1], (int32_t)(point->layer + face), weight);
    }
}

static inline int32_t wrap(enum wrap_mode mode, int32_t texel, int32_t size)
{
    if (LIKELY((uint32_t)texel < (uint32_t)size))
        return texel;

    int32_t mirrored = texel < 0 ? -1 - texel : texel;
    switch (mode) {
    case WRAP_REPEAT:
        return (texel % size + size) % size;
    case WRAP_MIRROR:
        return mirrored / size % 2 ? size - 1 - mirrored % size : mirrored % size;
    case WRAP_CLAMP_TO_EDGE:
        return texel < 0 ? 0 : size - 1;
    case WRAP_CLAMP_TO_BORDER:
        return BORDER;
    default:
        return MIN(mirrored, size - 1);
    }
}

/* The one or two texels that a filter reads along an axis */
struct span {
    int32_t texels[2];
    float weights[2];
};

static inline int64_t floor_to_integer(double value)
{
    int64_t truncated = (int64_t)value;
    return truncated - ((double)truncated > value);
}

static inline struct span find_span(const struct batch *batch, unsigned level, unsigned axis,
                                    float coordinate, bool is_linear)
{
    const struct sampler *sampler = batch->sampler;
    int32_t size = (int32_t)batch->texture->extents[level][axis];
    int32_t offset = (int32_t)row_integer(batch->request->offsets[axis], batch->lane);

    double place = sampler->unnormalized ? coordinate : coordinate * (float)size;
    if (UNLIKELY(!(fabs(place) < LARGEST_TEXEL_COORDINATE)))
        place = isnan(place) ? 0 : copysign(LARGEST_TEXEL_COORDINATE, place);

    int64_t steps = is_linear ? floor_to_integer((place - 0.5) * SUBTEXEL_STEPS + 0.5)
                              : floor_to_integer(place) * SUBTEXEL_STEPS;
    int32_t first = (int32_t)(steps >> SUBTEXEL_BITS) + offset;
    float fraction = (float)(steps & (SUBTEXEL_STEPS - 1)) / SUBTEXEL_STEPS;
    struct span span = {{first, first + 1}, {1 - fraction, fraction}};

    bool is_seamless = batch->texture->kind == TEXTURE_CUBE && sampler->seamless;
    if (is_seamless && is_linear)
        return span;

    enum wrap_mode mode = is_seamless ? WRAP_CLAMP_TO_EDGE : sampler->wraps[axis];
    span.texels[0] = wrap(mode, first, size);
    if (is_linear)
        span.texels[1] = wrap(mode, first + 1, size);
    return span;
}

static inline void find_spans(const struct batch *batch, const struct sample_point *point,
                              unsigned level, bool is_linear, struct span spans[3])
{
    spans[1] = (struct span){{0}, {1}};
    spans[2] = (struct span){{(int32_t)(point->layer + point->face)}, {1}};

    for (unsigned axis = 0; axis < texture_dimensions(batch->texture); axis++)
        spans[axis] = find_span(batch, level, axis, point->coordinates[axis], is_linear);
}

static inline void add_texel(struct batch *batch, const struct sample_point *point, unsigned level,
                             int32_t x, int32_t y, int32_t z, float weight)
{
    if (batch->texture->kind == TEXTURE_CUBE && batch->sampler->seamless)
        add_cube_tap(batch, point, level, x, y, weight);
    else
        add_tap(batch, level, x, y, z, weight);
}

/* A texel with no weight is not read, so that it counts neither as an extreme nor as a NaN. */
static void filter_level(struct batch *batch, const struct sample_point *point, unsigned level,
                         bool is_linear, float weight)
{
    struct span spans[3];
    find_spans(batch, point, level, is_linear, spans);

    for (unsigned k = 0; k < 2 && spans[2].weights[k] > 0; k++) {
        for (unsigned j = 0; j < 2 && spans[1].weights[j] > 0; j++) {
            float row_weight = weight * spans[2].weights[k] * spans[1].weights[j];

            for (unsigned i = 0; i < 2 && spans[0].weights[i] > 0; i++)
                add_texel(batch, point, level, spans[0].texels[i], spans[1].texels[j],
                          spans[2].texels[k], row_weight * spans[0].weights[i]);
        }
    }
}

/* Levels */

static float clamp_lod(const struct sampler *sampler, const struct sample_request *request,
                       unsigned lane, float lod)
{
    float lowest = sampler->min_lod;
    if (request->min_lod)
        lowest = fmaxf(lowest, row_float(request->min_lod, lane));

    return clamp_float(lod, MIN(lowest, sampler->max_lod), sampler->max_lod);
}

/* The level to read, and as its fraction the share of the next. */
static float choose_level(const struct texture *texture, enum mip_filter filter, float lod)
{
    float last = (float)(texture->level_count - 1);
    float level = filter == MIP_FILTER_NONE ? 0 : lod;

    level = clamp_float(MAX(level, texture->min_lod), 0, last);
    if (filter == MIP_FILTER_LINEAR)
        return (float)floor_to_integer(level * SUBTEXEL_STEPS + 0.5) / SUBTEXEL_STEPS;
    return (float)-floor_to_integer(0.5 - level);
}

static void sample_lane(struct batch *batch, const struct sample_point *centre)
{
    const struct sampler *sampler = batch->sampler;
    float lod = clamp_lod(sampler, batch->request, batch->lane, centre->lod);
    bool is_linear = lod > 0 ? sampler->minifies_linearly : sampler->magnifies_linearly;

    float place = choose_level(batch->texture, sampler->mip_filter, lod);
    unsigned level = (unsigned)place;
    float fraction = place - (float)level;
    float weight = 1 / (float)centre->probes;
    struct sample_point point = *centre;

    for (unsigned probe = 0; probe < centre->probes; probe++) {
        float steps = (float)probe - (float)(centre->probes - 1) / 2;
        for (unsigned axis = 0; axis < 3 && centre->probes > 1; axis++)
            point.coordinates[axis] = centre->coordinates[axis] + steps * centre->probe_step[axis];

        filter_level(batch, &point, level, is_linear, weight * (1 - fraction));
        if (fraction > 0)
            filter_level(batch, &point, level + 1, is_linear, weight * fraction);
    }
}

static void gather_lane(struct batch *batch, const struct sample_point *point)
{
    static const uint8_t corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    float lod = batch->request->lod ? row_float(batch->request->lod, batch->lane) : 0;
    unsigned level = (unsigned)choose_level(batch->texture, MIP_FILTER_NEAREST, lod);

    struct span spans[3];
    find_spans(batch, point, level, true, spans);

    for (batch->slot = 0; batch->slot < 4; batch->slot++) {
        const uint8_t *corner = corners[batch->slot];

        batch->is_first = true;
        add_texel(batch, point, level, spans[0].texels[corner[0]], spans[1].texels[corner[1]],
                  spans[2].texels[0], 1);
    }
}

static bool filter_lanes(const struct texture_port *port, const struct texture *texture,
                         const struct sampler *sampler, const struct sample_request *request,
                         unsigned gathered_channel, union texel_value *results)
{
    if (texture->kind == TEXTURE_NULL) {
        memset(results, 0, lane_span(request->lanes) * sizeof(results[0]));
        return true;
    }

    struct sample_point points[SAMPLER_MAX_LANES];
    find_sample_points(texture, sampler, request, points);

    struct batch batch = {
        .port = port,
        .texture = texture,
        .sampler = sampler,
        .request = request,
        .results = results,
        .gathered_channel = gathered_channel,
        .block_shift = lowest_bit(texel_block_side(texture->format)),
    };
    for (uint64_t lanes = request->lanes; lanes;) {
        batch.lane = take_lowest_bit(&lanes);
        batch.is_first = true;

        if (gathered_channel == NOT_GATHERING)
            sample_lane(&batch, &points[batch.lane]);
        else
            gather_lane(&batch, &points[batch.lane]);
    }
    return batch.count ? finish_batch(&batch) : !batch.failed;
}

bool texture_sample(const struct texture_port *port, const struct texture *texture,
                    const struct sampler *sampler, const struct sample_request *request,
                    union texel_value *results)
{
    /* Integers are never blended. */
    struct sampler usable = *sampler;
    if (texel_is_integer(texture->format)) {
        usable.magnifies_linearly = false;
        usable.minifies_linearly = false;
        usable.mip_filter = MIN(usable.mip_filter, MIP_FILTER_NEAREST);
        usable.max_anisotropy = 1;
    }
    return filter_lanes(port, texture, &usable, request, NOT_GATHERING, results);
}

bool texture_gather(const struct texture_port *port, const struct texture *texture,
                    const struct sampler *sampler, const struct sample_request *request,
                    unsigned channel, union texel_value *results)
{
    return filter_lanes(port, texture, sampler, request, channel, results);
}

void texture_query_lod(const struct texture *texture, const struct sampler *sampler,
                       const struct sample_request *request, union texel_value *results)
{
    memset(results, 0, lane_span(request->lanes) * sizeof(results[0]));
    if (texture->kind == TEXTURE_NULL)
        return;

    struct sample_point points[SAMPLER_MAX_LANES];
    find_sample_points(texture, sampler, request, points);

    for (uint64_t lanes = request->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        float lod = clamp_lod(sampler, request, lane, points[lane].lod);

        results[lane].f[0] = choose_level(texture, sampler->mip_filter, lod);
        results[lane].f[1] = clamp_float(points[lane].lod, -LARGEST_LOD, LARGEST_LOD);
    }
}
