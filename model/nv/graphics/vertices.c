/* The data assembler: it gathers primitives in batches, and fetches and shades their vertices. */
#include "hw/nv/formats.h"
#include "model/nv/graphics/engine.h"

enum {
    FETCH_VERTICES = TEXEL_ROW_LANES
};

/* An attribute, with its stream. */
struct source {
    struct texel_format format;
    uint32_t offset_B;
    uint64_t address;
    uint64_t size_B; /* 0 if it is off */
    uint32_t stride_B;
    bool is_instanced;
    uint32_t divisor;
};

/* ---- Fetching ---- */

static void read_stream(struct channel *channel, unsigned stream, struct source *source)
{
    uint32_t format = need(channel, NV_AT(NVC597_SET_VERTEX_STREAM_A_FORMAT, stream));
    if (!FIELD_GET(NVC597_SET_VERTEX_STREAM_A_FORMAT__ENABLE, format))
        return;

    source->stride_B = FIELD_GET(NVC597_SET_VERTEX_STREAM_A_FORMAT__STRIDE, format);
    source->address = need_pair(channel, NV_AT(NVC597_SET_VERTEX_STREAM_A_LOCATION_A, stream));
    source->size_B = need_pair(channel, NV_AT(NVC597_SET_VERTEX_STREAM_SIZE_A, stream));
    source->is_instanced = need(channel, NV_AT(NVC597_SET_VERTEX_STREAM_INSTANCE_A, stream));
    if (source->is_instanced)
        source->divisor = need(channel, NV_AT(NVC597_SET_VERTEX_STREAM_A_FREQUENCY, stream));
}

static bool read_source(struct channel *channel, unsigned attribute, struct source *source)
{
    uint32_t word = need(channel, NV_AT(NVC597_SET_VERTEX_ATTRIBUTE_A, attribute));
    struct nv_vertex_codes codes = {
        FIELD_GET(NVC597_SET_VERTEX_ATTRIBUTE_A__COMPONENT_BIT_WIDTHS, word),
        FIELD_GET(NVC597_SET_VERTEX_ATTRIBUTE_A__NUMERICAL_TYPE, word),
        FIELD_GET(NVC597_SET_VERTEX_ATTRIBUTE_A__SWAP_R_AND_B, word),
    };
    *source = (struct source){
        .format = nv_vertex_format(codes),
        .offset_B = FIELD_GET(NVC597_SET_VERTEX_ATTRIBUTE_A__OFFSET, word),
    };

    if (source->format.layout == TEXEL_NONE)
        fault_set(channel->front.fault, "unknown-value",
                  "vertex attribute %u has a format that is not modelled: 0x%08x", attribute, word);
    if (NV_VALUE_IS(NVC597_SET_VERTEX_ATTRIBUTE_A__SOURCE, ACTIVE, word))
        read_stream(channel, FIELD_GET(NVC597_SET_VERTEX_ATTRIBUTE_A__STREAM, word), source);
    return is_faultless(channel);
}

static uint32_t element_of(const struct graphics *graphics, const struct source *source,
                           unsigned vertex)
{
    if (!source->is_instanced)
        return graphics->batch.indices[vertex] + graphics->draw.base_vertex;

    uint32_t instance = graphics->batch.instances[vertex];
    return graphics->draw.base_instance + (source->divisor ? instance / source->divisor : 0);
}

/* An element that is not wholly inside its stream reads as bytes of zero. */
static bool fetch(struct channel *channel, const struct source *source, unsigned first,
                  unsigned vertices, struct texel_rows *values)
{
    uint8_t bytes[FETCH_VERTICES][TEXEL_MAX_ELEMENT_B] = {0};
    const uint8_t *elements[FETCH_VERTICES];
    unsigned element_B = texel_size_B(source->format);

    for (unsigned i = 0; i < vertices; i++) {
        uint64_t offset_B =
            (uint64_t)element_of(channel->graphics, source, first + i) * source->stride_B +
            source->offset_B;

        elements[i] = bytes[i];
        if (offset_B + element_B <= source->size_B &&
            !memory_read(channel->front.port, ACCESS_READ_COHERENT, source->address + offset_B,
                         bytes[i], element_B, channel->front.fault))
            return false;
    }

    texel_unpack_rows(source->format, elements, low_bits(vertices), vertices, values);
    return true;
}

static bool fetch_attribute(struct channel *channel, unsigned attribute, uint32_t *records)
{
    const struct graphics *graphics = channel->graphics;
    const struct sass_layout *layout = &graphics->draw.stages[NV_SHADER_VERTEX]->inputs;
    const uint8_t *slots =
        &layout
             ->slots[(NV_ATTRIBUTE_GENERIC + attribute * NV_ATTRIBUTE_VECTOR_B) / sizeof(uint32_t)];
    if ((slots[0] & slots[1] & slots[2] & slots[3]) == SASS_NO_SLOT)
        return true;

    struct source source;
    if (!read_source(channel, attribute, &source))
        return false;

    for (unsigned first = 0; first < graphics->batch.vertex_count; first += FETCH_VERTICES) {
        unsigned vertices = MIN(graphics->batch.vertex_count - first, FETCH_VERTICES);
        struct texel_rows values;
        if (!fetch(channel, &source, first, vertices, &values))
            return false;

        for (unsigned channel_index = 0; channel_index < 4; channel_index++) {
            for (size_t i = 0; slots[channel_index] != SASS_NO_SLOT && i < vertices; i++)
                records[(first + i) * layout->words + slots[channel_index]] =
                    values.channels[channel_index][i];
        }
    }
    return true;
}

static void set_attribute(const struct sass_layout *layout, uint32_t *record, unsigned address,
                          uint32_t value)
{
    if (sass_has_attribute(layout, address))
        record[layout->slots[address / sizeof(uint32_t)]] = value;
}

/* Gives a record for each vertex of the batch. */
static const uint32_t *fetch_vertices(struct channel *channel)
{
    struct graphics *graphics = channel->graphics;
    const struct batch *batch = &graphics->batch;
    const struct sass_layout *layout = &graphics->draw.stages[NV_SHADER_VERTEX]->inputs;
    size_t size_B = (size_t)batch->vertex_count * layout->words * sizeof(uint32_t);

    uint32_t *records =
        scratch_reserve(channel, &graphics->scratch[NV_SHADER_VERTEX].extra, size_B);
    if (!records)
        return NULL;

    fill_with_poison(records, size_B);
    for (size_t i = 0; i < batch->vertex_count; i++) {
        uint32_t *record = records + i * layout->words;
        set_attribute(layout, record, NV_ATTRIBUTE_INSTANCE_ID, batch->instances[i]);
        set_attribute(layout, record, NV_ATTRIBUTE_VERTEX_ID,
                      batch->indices[i] + graphics->draw.vertex_id_base);
    }

    for (unsigned attribute = 0; attribute < NV_VERTEX_ATTRIBUTES; attribute++) {
        if (!fetch_attribute(channel, attribute, records))
            return NULL;
    }
    return records;
}

/* ---- Batches ---- */

static bool run_batch(struct channel *channel, unsigned primitive_size)
{
    struct batch *batch = &channel->graphics->batch;
    unsigned input_words = channel->graphics->draw.stages[NV_SHADER_VERTEX]->inputs.words;
    const uint32_t *inputs[BATCH_VERTICES];

    const uint32_t *records = fetch_vertices(channel);
    struct sass_thread *threads =
        reserve_threads(channel, NV_SHADER_VERTEX, batch->vertex_count, 1);
    if (!records || !threads)
        return false;

    for (size_t i = 0; i < batch->vertex_count; i++) {
        inputs[i] = records + i * input_words;
        threads[i].vertices = &inputs[i];
    }
    if (!launch_stage(channel, NV_SHADER_VERTEX, 1, threads, batch->vertex_count, 1))
        return false;

    for (unsigned i = 0; i < batch->corner_count; i++)
        batch->corner_records[i] = threads[batch->corners[i]].outputs;

    struct primitives primitives = {batch->primitives, batch->primitive_count, primitive_size};
    count(channel, REPORT(DA_PRIMITIVES_GENERATED), batch->primitive_count);
    count(channel, REPORT(VS_INVOCATIONS), batch->vertex_count);
    batch->vertex_count = batch->corner_count = batch->primitive_count = 0;
    return run_primitives(channel, &primitives);
}

static unsigned add_vertex(struct batch *batch, uint32_t index, uint32_t instance)
{
    uint16_t *recent = &batch->recent[index % BATCH_VERTICES];
    if (*recent < batch->vertex_count && batch->indices[*recent] == index &&
        batch->instances[*recent] == instance)
        return *recent;

    *recent = batch->vertex_count++;
    batch->indices[*recent] = index;
    batch->instances[*recent] = instance;
    return *recent;
}

static bool add_instance(struct channel *channel, struct assembler assembler, uint32_t first,
                         uint32_t instance)
{
    struct batch *batch = &channel->graphics->batch;
    unsigned size = assembler_primitive_size(&assembler);
    struct assembled primitive;

    while (assembler_next(&assembler, &primitive)) {
        bool is_full = batch->vertex_count + size > BATCH_VERTICES ||
                       batch->corner_count + size > BATCH_CORNERS;
        if (is_full && !run_batch(channel, size))
            return false;

        batch->primitives[batch->primitive_count++] = (struct primitive){
            &batch->corner_records[batch->corner_count], primitive.id, primitive.starts_strip};
        for (unsigned i = 0; i < size; i++)
            batch->corners[batch->corner_count++] =
                add_vertex(batch, first + primitive.indices[i], instance);
    }
    return front_end_may_go_on(&channel->front);
}

bool run_vertices(struct channel *channel, const struct assembler *assembler, uint32_t first,
                  const struct draw_control *control)
{
    struct batch *batch = &channel->graphics->batch;
    batch->vertex_count = batch->corner_count = batch->primitive_count = 0;

    for (uint32_t i = 0; i < control->instance_count; i++) {
        if (!add_instance(channel, *assembler, first, control->instance + i))
            return false;
    }
    return !batch->primitive_count || run_batch(channel, assembler_primitive_size(assembler));
}
