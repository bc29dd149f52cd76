/* Where finished primitives go: to the buffers of stream output, and to the rasteriser. */
#include "model/nv/graphics/engine.h"

/* ---- State ---- */

static void read_stream_buffer(struct channel *channel, unsigned index,
                               struct stream_buffer *buffer)
{
    buffer->components = need(channel, NV_AT(NVC597_SET_STREAM_OUT_CONTROL_COMPONENT_COUNT, index));
    if (!channel_value(channel, NV_SUBCHANNEL_3D,
                       NV_AT(NVC597_SET_STREAM_OUT_BUFFER_ENABLE, index)))
        buffer->components = 0;
    if (!buffer->components)
        return;

    buffer->stream = need(channel, NV_AT(NVC597_SET_STREAM_OUT_CONTROL_STREAM, index));
    buffer->stride_B = need(channel, NV_AT(NVC597_SET_STREAM_OUT_CONTROL_STRIDE, index));
    buffer->address = need_pair(channel, NV_AT(NVC597_SET_STREAM_OUT_BUFFER_ADDRESS_A, index));
    buffer->size_B = need(channel, NV_AT(NVC597_SET_STREAM_OUT_BUFFER_SIZE, index));
    need(channel, NV_AT(NVC597_SET_STREAM_OUT_BUFFER_LOAD_WRITE_POINTER, index));

    if (buffer->components > ARRAY_LENGTH(buffer->attributes) ||
        buffer->components * sizeof(uint32_t) > buffer->stride_B) {
        fault_set(channel->front.fault, "unknown-value",
                  "stream buffer %u cannot have %u components in %u bytes", index,
                  buffer->components, buffer->stride_B);
        return;
    }

    for (unsigned i = 0; i < buffer->components; i++) {
        unsigned word = index * NV_STREAM_OUT_LAYOUT_WORDS + i / 4;
        buffer->attributes[i] =
            need(channel, NV_AT(NVC597_SET_STREAM_OUT_LAYOUT_SELECT, word)) >> i % 4 * 8;
    }
}

/* A new channel has stream output off. */
bool read_output_state(struct channel *channel, struct draw *draw)
{
    draw->streams_out = channel_value(channel, NV_SUBCHANNEL_3D, NVC597_SET_STREAM_OUTPUT);
    for (unsigned i = 0; draw->streams_out && i < NV_STREAM_OUT_BUFFERS; i++)
        read_stream_buffer(channel, i, &draw->buffers[i]);

    draw->raster_stream = need(channel, NVC597_SET_RASTER_INPUT);
    draw->shader_selects_layer = NEED_FIELD(channel, NVC597_SET_RT_LAYER, CONTROL);
    draw->layer = NEED_FIELD(channel, NVC597_SET_RT_LAYER, V);
    draw->point_size = need_float(channel, NVC597_SET_POINT_SIZE);
    draw->shader_sets_point_size = NEED_FIELD(channel, NVC597_SET_ATTRIBUTE_POINT_SIZE, ENABLE) &&
                                   sass_has_attribute(draw->outputs, NV_ATTRIBUTE_POINT_SIZE);

    const struct sass_stage *pixel = draw->stages[NV_SHADER_PIXEL];
    draw->pixel_input_count = 0;
    for (unsigned address = 0; pixel && address < NV_ATTRIBUTE_END; address += sizeof(uint32_t)) {
        if (sass_has_attribute(&pixel->inputs, address))
            draw->pixel_inputs[draw->pixel_input_count++] = address;
    }
    return is_faultless(channel);
}

/* ---- Stream output ---- */

static bool takes_stream(const struct stream_buffer *buffer, unsigned stream)
{
    return buffer->components && buffer->stream == stream;
}

static bool stream_vertex(struct channel *channel, unsigned index, const uint32_t *record)
{
    struct graphics *graphics = channel->graphics;
    const struct stream_buffer *buffer = &graphics->draw.buffers[index];
    uint64_t address = buffer->address + graphics->stream_offsets_B[index];

    graphics->stream_offsets_B[index] += buffer->stride_B;
    for (unsigned i = 0; i < buffer->components; i++) {
        if (buffer->attributes[i] == NV_STREAM_OUT_SKIP)
            continue;

        uint32_t word =
            sass_attribute(graphics->draw.outputs, record, buffer->attributes[i] * sizeof(word));
        if (!memory_write(channel->front.port, ACCESS_WRITE, address + i * sizeof(word), &word,
                          sizeof(word), channel->front.fault))
            return false;
    }
    return true;
}

/* A primitive goes to all of its stream's buffers, or to none. */
static bool stream_out(struct channel *channel, const struct primitive *primitive, unsigned size,
                       unsigned stream)
{
    const struct graphics *graphics = channel->graphics;
    const struct stream_buffer *buffers = graphics->draw.buffers;

    count_in_stream(channel, REPORT(STREAMING_PRIMITIVES_NEEDED), stream, 1);
    for (unsigned i = 0; i < NV_STREAM_OUT_BUFFERS; i++) {
        if (takes_stream(&buffers[i], stream) &&
            graphics->stream_offsets_B[i] + (uint64_t)size * buffers[i].stride_B >
                buffers[i].size_B)
            return true;
    }

    count_in_stream(channel, REPORT(STREAMING_PRIMITIVES_SUCCEEDED), stream, 1);
    for (unsigned i = 0; i < NV_STREAM_OUT_BUFFERS; i++) {
        for (unsigned vertex = 0; takes_stream(&buffers[i], stream) && vertex < size; vertex++) {
            if (!stream_vertex(channel, i, primitive->vertices[vertex]))
                return false;
        }
    }
    return true;
}

/* ---- The rasteriser ---- */

static float float_attribute(const struct draw *draw, const uint32_t *record, unsigned address,
                             unsigned index)
{
    return float_from_bits(sass_attribute(draw->outputs, record, address + index * sizeof(float)));
}

/* The pixel shader's record goes in `inputs`. */
static void prepare_vertex(const struct draw *draw, const uint32_t *record, uint32_t primitive_id,
                           uint32_t *inputs, struct raster_vertex *vertex)
{
    uint64_t distances = draw->raster.clip.clip_distances | draw->raster.clip.cull_distances;

    for (unsigned i = 0; i < 4; i++)
        vertex->position[i] = float_attribute(draw, record, NV_ATTRIBUTE_POSITION, i);
    while (distances) {
        unsigned i = take_lowest_bit(&distances);
        vertex->distances[i] = float_attribute(draw, record, NV_ATTRIBUTE_CLIP_DISTANCE, i);
    }
    vertex->point_size = draw->shader_sets_point_size
                             ? float_attribute(draw, record, NV_ATTRIBUTE_POINT_SIZE, 0)
                             : draw->point_size;
    vertex->point_size = CLAMP(vertex->point_size, 1, NV_MAX_POINT_SIZE);

    vertex->attributes = inputs;
    for (unsigned i = 0; i < draw->pixel_input_count; i++) {
        unsigned address = draw->pixel_inputs[i];
        bool is_generated =
            address == NV_ATTRIBUTE_PRIMITIVE_ID && !sass_has_attribute(draw->outputs, address);
        inputs[i] = is_generated ? primitive_id : sass_attribute(draw->outputs, record, address);
    }
}

static bool rasterise(struct channel *channel, const struct primitive *primitive, unsigned size)
{
    const struct draw *draw = &channel->graphics->draw;
    struct raster *raster = channel->graphics->raster;
    size_t words = draw->pixel_input_count;

    uint32_t *inputs = raster_allocate(raster, (size * words + 1) * sizeof(*inputs));
    if (!inputs)
        return fault_set(channel->front.fault, "out-of-memory",
                         "the host has no memory for a draw");

    unsigned provoking = draw->provoking_last ? size - 1 : 0;
    const uint32_t *record = primitive->vertices[provoking];
    struct raster_vertex vertices[3];
    struct raster_primitive converted = {
        .vertex_count = size,
        .provoking = provoking,
        .layer = draw->shader_selects_layer
                     ? sass_attribute(draw->outputs, record, NV_ATTRIBUTE_RT_ARRAY_INDEX)
                     : draw->layer,
        .viewport = sass_attribute(draw->outputs, record, NV_ATTRIBUTE_VIEWPORT_INDEX),
        .id = primitive->id,
        .continues_stipple = !primitive->starts_strip,
    };

    for (unsigned i = 0; i < size; i++) {
        prepare_vertex(draw, primitive->vertices[i], primitive->id, inputs + i * words,
                       &vertices[i]);
        converted.vertices[i] = &vertices[i];
    }

    raster_add(raster, &converted);
    return !raster_is_full(raster) || raster_flush(raster, channel->front.fault);
}

bool output_primitive(struct channel *channel, const struct primitive *primitive, unsigned size,
                      unsigned stream)
{
    const struct draw *draw = &channel->graphics->draw;

    count_in_stream(channel, REPORT(VTG_PRIMITIVES_OUT), stream, 1);
    if (draw->streams_out && !stream_out(channel, primitive, size, stream))
        return false;
    return stream != draw->raster_stream || rasterise(channel, primitive, size);
}
