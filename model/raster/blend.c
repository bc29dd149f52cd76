/* From the shader's colours to the attachments: blending, logic operations and write masks. */
#include "model/raster/shape.h"

enum {
    ALPHA = 3
};

/* What blending chooses from, for one sample. */
struct operands {
    const float *source;
    const float *second_source;
    const float *destination;
    const float *constant;
};

/* One target's samples that are being written, in the order of their lanes. */
struct batch {
    const struct raster_target *target;
    unsigned count;
    uint8_t *hosts[RASTER_MAX_LANES];
    union texel_value sources[RASTER_MAX_LANES];
    union texel_value second_sources[RASTER_MAX_LANES];
};

/* ---- Blending ---- */

static float factor_of(enum raster_blend_factor factor, const struct operands *operands,
                       unsigned channel)
{
    switch (factor) {
    case RASTER_ZERO:
        break;
    case RASTER_ONE:
        return 1;
    case RASTER_SOURCE_COLOR:
        return operands->source[channel];
    case RASTER_ONE_MINUS_SOURCE_COLOR:
        return 1 - operands->source[channel];
    case RASTER_DESTINATION_COLOR:
        return operands->destination[channel];
    case RASTER_ONE_MINUS_DESTINATION_COLOR:
        return 1 - operands->destination[channel];
    case RASTER_SOURCE_ALPHA:
        return operands->source[ALPHA];
    case RASTER_ONE_MINUS_SOURCE_ALPHA:
        return 1 - operands->source[ALPHA];
    case RASTER_DESTINATION_ALPHA:
        return operands->destination[ALPHA];
    case RASTER_ONE_MINUS_DESTINATION_ALPHA:
        return 1 - operands->destination[ALPHA];
    case RASTER_CONSTANT_COLOR:
        return operands->constant[channel];
    case RASTER_ONE_MINUS_CONSTANT_COLOR:
        return 1 - operands->constant[channel];
    case RASTER_CONSTANT_ALPHA:
        return operands->constant[ALPHA];
    case RASTER_ONE_MINUS_CONSTANT_ALPHA:
        return 1 - operands->constant[ALPHA];
    case RASTER_SOURCE_ALPHA_SATURATE:
        return channel == ALPHA ? 1
                                : MIN(operands->source[ALPHA], 1 - operands->destination[ALPHA]);
    case RASTER_SOURCE1_COLOR:
        return operands->second_source[channel];
    case RASTER_ONE_MINUS_SOURCE1_COLOR:
        return 1 - operands->second_source[channel];
    case RASTER_SOURCE1_ALPHA:
        return operands->second_source[ALPHA];
    case RASTER_ONE_MINUS_SOURCE1_ALPHA:
        return 1 - operands->second_source[ALPHA];
    }
    return 0;
}

/* The factor ZERO drops even a NaN, such as the poison of an attachment that nobody cleared. */
static float weigh(float value, enum raster_blend_factor factor, const struct operands *operands,
                   unsigned channel)
{
    return factor == RASTER_ZERO ? 0 : value * factor_of(factor, operands, channel);
}

static float blend_channel(const struct raster_blend *blend, const struct operands *operands,
                           unsigned channel)
{
    float source = operands->source[channel];
    float destination = operands->destination[channel];

    if (blend->op == RASTER_BLEND_MIN)
        return MIN(source, destination);
    if (blend->op == RASTER_BLEND_MAX)
        return MAX(source, destination);

    source = weigh(source, blend->source, operands, channel);
    destination = weigh(destination, blend->destination, operands, channel);
    if (blend->op == RASTER_BLEND_ADD)
        return source + destination;
    return blend->op == RASTER_BLEND_SUBTRACT ? source - destination : destination - source;
}

/* A normalised target blends values of its own range. */
static void clamp_to_format(struct texel_format format, union texel_value *values, unsigned count)
{
    if (format.type != TEXEL_UNORM && format.type != TEXEL_SNORM && format.type != TEXEL_SRGB)
        return;

    float least = format.type == TEXEL_SNORM ? -1 : 0;
    for (unsigned i = 0; i < count; i++) {
        for (unsigned channel = 0; channel < 4; channel++)
            values[i].f[channel] = CLAMP(values[i].f[channel], least, 1);
    }
}

static bool has_second_source(const struct raster_target *target)
{
    return MAX(MAX(target->color.source, target->color.destination),
               MAX(target->alpha.source, target->alpha.destination)) >= RASTER_SOURCE1_COLOR;
}

/* The samples from `first` up to `end` are all different ones. */
static void blend_range(struct batch *batch, const union texel_value *constant, unsigned first,
                        unsigned end)
{
    const struct raster_target *target = batch->target;
    union texel_value values[RASTER_MAX_LANES];

    texel_unpack(target->surface.format, (const uint8_t *const *)&batch->hosts[first], end - first,
                 values);

    for (unsigned i = first; i < end; i++) {
        union texel_value destination = values[i - first];
        const struct operands operands = {batch->sources[i].f, batch->second_sources[i].f,
                                          destination.f, constant->f};

        for (unsigned channel = 0; channel < 4; channel++) {
            const struct raster_blend *blend = channel == ALPHA ? &target->alpha : &target->color;
            values[i - first].f[channel] = blend_channel(blend, &operands, channel);
        }
    }

    texel_pack(target->surface.format, values, end - first, target->write_mask,
               &batch->hosts[first]);
}

/* The end of the longest range from `first` in which no sample comes twice. */
static unsigned end_of_distinct(const struct batch *batch, unsigned first)
{
    for (unsigned end = first + 1; end < batch->count; end++) {
        for (unsigned earlier = first; earlier < end; earlier++) {
            if (batch->hosts[earlier] == batch->hosts[end])
                return end;
        }
    }
    return batch->count;
}

static void blend_batch(const struct raster_wave *wave, struct batch *batch)
{
    struct texel_format format = batch->target->surface.format;
    bool is_one_shape = wave->quads[0].source == wave->quads[wave->quad_count - 1].source;
    union texel_value constant;

    memcpy(constant.f, wave->state->blend_constants, sizeof(constant.f));
    clamp_to_format(format, &constant, 1);
    clamp_to_format(format, batch->sources, batch->count);
    if (has_second_source(batch->target))
        clamp_to_format(format, batch->second_sources, batch->count);

    for (unsigned first = 0; first < batch->count;) {
        unsigned end = is_one_shape ? batch->count : end_of_distinct(batch, first);
        blend_range(batch, &constant, first, end);
        first = end;
    }
}

/* ---- Logic operations ---- */

static uint8_t combine_bits(unsigned truth_table, uint8_t source, uint8_t destination)
{
    return (truth_table & 1 ? source & destination : 0) |
           (truth_table & 2 ? source & ~destination : 0) |
           (truth_table & 4 ? ~source & destination : 0) |
           (truth_table & 8 ? ~source & ~destination : 0);
}

static void combine_batch(const struct batch *batch)
{
    const struct raster_target *target = batch->target;
    struct texel_format format = target->surface.format;

    /* Packing the largest integers into nothing shows the bits that the write mask leaves open. */
    const union texel_value largest = {.u = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    struct texel_format as_integers = format;
    uint8_t open[TEXEL_MAX_ELEMENT_B] = {0};
    as_integers.type = TEXEL_UINT;
    texel_pack(as_integers, &largest, 1, target->write_mask, (uint8_t *[]){open});

    for (unsigned i = 0; i < batch->count; i++) {
        uint8_t source[TEXEL_MAX_ELEMENT_B] = {0};
        uint8_t *host = batch->hosts[i];

        texel_pack(format, &batch->sources[i], 1, target->write_mask, (uint8_t *[]){source});
        for (unsigned byte = 0; byte < texel_size_B(format); byte++) {
            uint8_t result = combine_bits(target->logic_op, source[byte], host[byte]);
            host[byte] ^= (host[byte] ^ result) & open[byte];
        }
    }
}

/* ---- Targets ---- */

static void gather_colors(const struct raster_wave *wave, unsigned index, uint64_t lanes,
                          bool alpha_to_one, union texel_value *values)
{
    for (; lanes; values++) {
        unsigned lane = take_lowest_bit(&lanes);

        for (unsigned channel = 0; channel < 4; channel++)
            values->u[channel] = wave->colors[index][channel][lane];
        if (alpha_to_one)
            values->f[ALPHA] = 1;
    }
}

static bool write_target(struct tile_worker *worker, unsigned index, uint64_t lanes,
                         unsigned sample)
{
    const struct raster_wave *wave = &worker->wave;
    const struct raster_target *target = &wave->state->targets[index];
    struct texel_format format = target->surface.format;
    struct attachment_access access = {&target->surface, ACCESS_WRITE_COLOR, 0,
                                       texel_size_B(format)};

    struct batch batch;
    batch.target = target;
    batch.count = count_bits(lanes);
    if (!locate_samples(worker, &access, wave->quads, lanes, sample, batch.hosts))
        return false;

    bool is_integer = texel_is_integer(format);
    bool has_bits = is_integer || format.type == TEXEL_UNORM || format.type == TEXEL_SNORM;
    bool alpha_to_one = wave->state->multisample.alpha_to_one && !is_integer;
    gather_colors(wave, index, lanes, alpha_to_one, batch.sources);

    if (target->has_logic_op && has_bits) {
        combine_batch(&batch);
    } else if (target->blends && !target->has_logic_op && !is_integer) {
        if (has_second_source(target))
            gather_colors(wave, 1, lanes, alpha_to_one, batch.second_sources);
        blend_batch(wave, &batch);
    } else {
        texel_pack(format, batch.sources, batch.count, target->write_mask, batch.hosts);
    }
    return true;
}

bool write_colors(struct tile_worker *worker)
{
    const struct raster_wave *wave = &worker->wave;
    const struct raster_state *state = wave->state;

    for (unsigned sample = 0; sample < state->multisample.samples; sample++) {
        uint64_t lanes = lanes_with_samples(wave->coverage, wave->quad_count, 1U << sample);

        for (unsigned i = 0; lanes && i < RASTER_MAX_TARGETS; i++) {
            if (state->targets[i].write_mask && !write_target(worker, i, lanes, sample))
                return false;
        }
    }
    return true;
}
