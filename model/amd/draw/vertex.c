/* The legacy vertex stage, and the bookkeeping for what it streams out. The shader makes the stores
 * itself, and is told how many vertices fit and where they go. */
#include "model/amd/draw/engine.h"

static unsigned count_threads(const struct draw_engine *engine, unsigned number)
{
    return engine->vertices.groups[number].vertex_count;
}

static unsigned load_streamout(const struct draw_engine *engine, const struct subgroup *group,
                               struct wave *wave, unsigned next)
{
    const struct draw *draw = engine->draw;

    if (draw->streamout.loads_config || draw->vertex.loads_offchip_offset)
        wave->scalars[next++] = FIELD(STREAMOUT_CONFIG__VERTICES, group->streamed_vertices) |
                                FIELD(STREAMOUT_CONFIG__STREAM, group->origin.stream);
    if (draw->streamout.loads_config)
        wave->scalars[next++] = group->first_streamed_vertex;

    for (uint64_t buffers = draw->streamout.loaded_offsets; buffers;)
        wave->scalars[next++] = engine->first_filled_dwords[take_lowest_bit(&buffers)];
    return next;
}

static unsigned load(struct draw_engine *engine, unsigned number, struct wave *wave)
{
    const struct geometry_stage *stage = &engine->draw->vertex;
    struct subgroup *group = &engine->vertices.groups[number];

    unsigned next = stage_load_user_data(&stage->shader, wave, 0);
    next = load_streamout(engine, group, wave, next);
    if (stage->loads_offchip_offset)
        wave->scalars[next++] = group->origin.offchip_offset_B;

    load_vertices(stage, wave, 0, group->vertices, group->vertex_count);
    wave_set_exec(wave, low_bits(group->vertex_count));

    wave->group->ports.geometry = &group->port;
    port_allocate(&group->port, group->vertex_count, 0);
    return next;
}

/* Only whole primitives are written, and only if all of the stream's buffers have room. */
static unsigned fitting_primitives(const struct draw_engine *engine, const struct subgroup *group)
{
    const struct draw_streamout *streamout = &engine->draw->streamout;
    uint64_t buffers = streamout->buffers[group->origin.stream];
    unsigned count = buffers ? group->primitive_count : 0;

    while (buffers) {
        unsigned buffer = take_lowest_bit(&buffers);
        uint32_t size = streamout->sizes_dwords[buffer];
        uint32_t room = size - MIN(engine->progress->filled_dwords[buffer], size);

        if (streamout->strides_dwords[buffer])
            count = MIN(count,
                        room / streamout->strides_dwords[buffer] / engine->vertices.primitive_size);
    }
    return count;
}

static void reserve_streamout(struct draw_engine *engine, struct subgroup *group)
{
    const struct draw_streamout *streamout = &engine->draw->streamout;
    unsigned stream = group->origin.stream;

    group->streamed_vertices = 0;
    group->first_streamed_vertex = engine->streamed_vertices[stream];
    if (!(streamout->streams >> stream & 1))
        return;

    unsigned written = fitting_primitives(engine, group);
    engine->counts->streamout[stream][STREAMOUTSTAT_PRIMITIVES_NEEDED] += group->primitive_count;
    engine->counts->streamout[stream][STREAMOUTSTAT_PRIMITIVES_WRITTEN] += written;

    group->streamed_vertices = written * engine->vertices.primitive_size;
    engine->streamed_vertices[stream] += group->streamed_vertices;
    for (uint64_t buffers = streamout->buffers[stream]; buffers;) {
        unsigned buffer = take_lowest_bit(&buffers);
        engine->progress->filled_dwords[buffer] +=
            group->streamed_vertices * streamout->strides_dwords[buffer];
    }
}

static bool run(struct draw_engine *engine)
{
    static const struct launcher launcher = {"vertex stage", count_threads, load};
    const struct draw *draw = engine->draw;
    struct batch *batch = &engine->vertices;
    unsigned counter =
        draw->hull.enabled ? PIPELINESTAT_DS_INVOCATIONS : PIPELINESTAT_VS_INVOCATIONS;

    for (struct subgroup *group = batch->groups; group < batch->groups + batch->count; group++) {
        if (!output_open(engine, group, group->vertex_count))
            return false;

        reserve_streamout(engine, group);
        if (!draw->merged.enabled)
            engine->counts->statistics[counter] += group->vertex_count;
    }

    return launch_groups(engine, &launcher, &draw->vertex, batch->count) &&
           output_batch(engine, batch);
}

void vertex_begin(struct draw_engine *engine, unsigned primitive_size)
{
    const struct draw *draw = engine->draw;
    struct batch *batch = &engine->vertices;

    batch->run = run;
    batch->primitive_size = primitive_size;
    batch->max_vertices = draw->vertex.shader.shape.wave_size;
    batch->max_primitives = MAX_SUBGROUP_THREADS;
    batch->max_groups = BATCH_GROUPS;
    batch->instances = 1;
    batch->count = 0;

    /* Each vertex that is streamed out needs a thread. */
    batch->reused_vertices = draw->streamout.streams ? 0 : low_bits(primitive_size);

    memcpy(engine->first_filled_dwords, engine->progress->filled_dwords,
           sizeof(engine->first_filled_dwords));
    memset(engine->streamed_vertices, 0, sizeof(engine->streamed_vertices));
}
