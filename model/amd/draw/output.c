/* From exported vertices and primitives to the rasteriser. */
#include "model/amd/draw/engine.h"

enum {
    MAX_RASTERISED_VERTICES = 3,
    MISC_POINT_SIZE = 0,
    MISC_LAYER_AND_VIEWPORT = 2,
};

bool output_open(struct draw_engine *engine, struct subgroup *group, unsigned thread_count)
{
    struct geometry_port *port = &group->port;

    port->layout = &engine->draw->output.layout;
    port->records = raster_allocate(engine->raster, thread_count * port->layout->record_B);
    port->thread_count = thread_count;
    port->allocated = false;
    return port->records ||
           fault_set(engine->front->fault, "out-of-memory", "the host has no memory for vertices");
}

/* The positions that PA_CL_VS_OUT_CNTL enables follow the first without gaps. */
static void read_vertex(const struct draw_output *output, const struct export_record *record,
                        struct raster_vertex *vertex)
{
    uint32_t control = output->vs_out_cntl;
    unsigned next = 1 + FIELD_GET(PA_CL_VS_OUT_CNTL__VS_OUT_MISC_VEC_ENA, control);

    memcpy(vertex->position, record->positions[0], sizeof(vertex->position));
    if (FIELD_GET(PA_CL_VS_OUT_CNTL__VS_OUT_CCDIST0_VEC_ENA, control))
        memcpy(&vertex->distances[0], record->positions[next++], sizeof(record->positions[0]));
    if (FIELD_GET(PA_CL_VS_OUT_CNTL__VS_OUT_CCDIST1_VEC_ENA, control))
        memcpy(&vertex->distances[4], record->positions[next], sizeof(record->positions[0]));

    vertex->point_size = output->point_size;
    if (FIELD_GET(PA_CL_VS_OUT_CNTL__USE_VTX_POINT_SIZE, control))
        vertex->point_size = CLAMP(record->positions[1][MISC_POINT_SIZE], output->min_point_size,
                                   output->max_point_size);
    vertex->attributes = record;
}

static void add_primitive(struct draw_engine *engine, const struct geometry_port *port,
                          const uint8_t *threads, unsigned number, bool starts_strip)
{
    const struct draw_output *output = &engine->draw->output;
    struct raster_vertex vertices[MAX_RASTERISED_VERTICES];
    struct raster_primitive primitive = {
        .vertex_count = output->primitive_size,
        .provoking = output->provoking_last ? output->primitive_size - 1 : 0,
        .id = number,
        .continues_stipple = !starts_strip && !output->resets_stipple_each_line,
    };

    for (unsigned i = 0; i < primitive.vertex_count; i++) {
        read_vertex(output, port_record(port, threads[i]), &vertices[i]);
        primitive.vertices[i] = &vertices[i];
    }

    const struct export_record *provoking = port_record(port, threads[primitive.provoking]);
    uint32_t indices = float_to_bits(provoking->positions[1][MISC_LAYER_AND_VIEWPORT]);
    if (FIELD_GET(PA_CL_VS_OUT_CNTL__USE_VTX_RENDER_TARGET_INDX, output->vs_out_cntl))
        primitive.layer = FIELD_GET(MISC_EXPORT_Z__LAYER, indices);
    if (FIELD_GET(PA_CL_VS_OUT_CNTL__USE_VTX_VIEWPORT_INDX, output->vs_out_cntl))
        primitive.viewport = FIELD_GET(MISC_EXPORT_Z__VIEWPORT, indices);

    raster_add(engine->raster, &primitive);
}

/* Silicon waits for ever for an export that it has made room for. */
static bool check_exported(struct draw_engine *engine, const uint64_t *threads, unsigned count,
                           const char *what)
{
    for (unsigned thread = 0; thread < count; thread++) {
        if (!bitset_has(threads, thread))
            return fault_set(engine->front->fault, "missing-export",
                             "thread %u of %u has ended without exporting its %s", thread, count,
                             what);
    }
    return true;
}

static bool unpack_primitive(struct draw_engine *engine, const struct geometry_port *port,
                             unsigned number, uint8_t *threads)
{
    for (unsigned i = 0; i < engine->draw->output.primitive_size; i++) {
        unsigned thread = FIELD_GET(PRIM_EXPORT__VERTEX,
                                    port->primitives[number] >> i * PRIM_EXPORT_VERTEX_STRIDE);
        if (thread >= port->vertex_count)
            return fault_set(engine->front->fault, "bad-export",
                             "primitive %u has vertex %u, and the subgroup has %u", number, thread,
                             port->vertex_count);
        threads[i] = thread;
    }
    return true;
}

static bool add_exported_primitives(struct draw_engine *engine, const struct subgroup *group)
{
    const struct geometry_port *port = &group->port;
    bool follows_input = !engine->draw->subgroups.has_geometry_shader &&
                         port->primitive_count == group->primitive_count;
    unsigned strip_end = MAX_SUBGROUP_THREADS;

    for (unsigned number = 0; number < port->primitive_count; number++) {
        uint8_t threads[MAX_RASTERISED_VERTICES] = {0};
        if (FIELD_GET(PRIM_EXPORT__NULL_PRIMITIVE, port->primitives[number]))
            continue;
        if (!unpack_primitive(engine, port, number, threads))
            return false;

        add_primitive(engine, port, threads, number,
                      follows_input ? group->primitives[number].starts_strip
                                    : threads[0] != strip_end);
        strip_end = threads[1];
    }
    return true;
}

static bool output_subgroup(struct draw_engine *engine, const struct subgroup *group)
{
    const struct geometry_port *port = &group->port;

    if (group->origin.stream != engine->draw->streamout.rasterised_stream)
        return true;
    if (!port->allocated)
        return fault_set(engine->front->fault, "missing-export",
                         "the primitive shader has ended without GS_ALLOC_REQ");
    if (!check_exported(engine, port->has_position, port->vertex_count, "position") ||
        !check_exported(engine, port->has_primitive, port->primitive_count, "primitive"))
        return false;

    if (port->layout->is_ngg)
        return add_exported_primitives(engine, group);

    for (unsigned number = 0; number < group->primitive_count; number++)
        add_primitive(engine, port, group->primitives[number].vertices, 0,
                      group->primitives[number].starts_strip);
    return true;
}

bool output_batch(struct draw_engine *engine, const struct batch *batch)
{
    for (unsigned number = 0; number < batch->count; number++) {
        if (!output_subgroup(engine, &batch->groups[number]))
            return false;
    }
    return !raster_is_full(engine->raster) || raster_flush(engine->raster, engine->front->fault);
}
