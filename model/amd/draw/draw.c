/* The input assembler, and the order of the stages. */
#include "model/amd/draw/engine.h"

#include <stdlib.h>

struct draw_engine *draw_engine_create(struct runner *core, struct front_end *front)
{
    struct draw_engine *engine = calloc(1, sizeof(*engine));
    if (!engine)
        return NULL;

    engine->runner = core;
    engine->front = front;
    engine->raster = raster_create();
    if (engine->raster)
        return engine;

    free(engine);
    return NULL;
}

void draw_engine_destroy(struct draw_engine *engine)
{
    for (unsigned group = 0; group < BATCH_GROUPS; group++) {
        for (unsigned wave = 0; wave < MAX_SUBGROUP_WAVES; wave++)
            free(engine->merged.groups[group].logs[wave].messages);
    }
    raster_destroy(engine->raster);
    free(engine);
}

static struct batch *first_batch(struct draw_engine *engine)
{
    return engine->draw->merged.enabled ? &engine->merged : &engine->vertices;
}

bool engine_add_primitive(struct draw_engine *engine, const struct input_primitive *primitive)
{
    return batch_add(engine, first_batch(engine), primitive);
}

bool engine_flush_primitives(struct draw_engine *engine)
{
    return batch_flush(engine, first_batch(engine));
}

unsigned draw_input_primitive_size(const struct draw *draw)
{
    if (!draw->hull.enabled)
        return assembler_primitive_size(&draw->assembler);
    if (draw->tessellation.mode.points)
        return 1;
    return draw->tessellation.mode.domain == TESS_ISOLINES ? 2 : 3;
}

static bool begin_stages(struct draw_engine *engine)
{
    const struct draw *draw = engine->draw;
    unsigned size = draw_input_primitive_size(draw);

    if (draw->vertex.enabled)
        vertex_begin(engine, draw->output.primitive_size);
    return (!draw->hull.enabled || hull_begin(engine)) &&
           (!draw->merged.enabled || merged_begin(engine, size)) && pixel_begin(engine);
}

static void describe_vertices(const struct draw *draw, const struct assembled *assembled,
                              uint32_t instance, struct input_vertex *vertices)
{
    for (unsigned i = 0; i < assembler_primitive_size(&draw->assembler); i++) {
        vertices[i].vgprs[VERTEX_INDEX] = assembled->indices[i] + draw->index_offset;
        vertices[i].vgprs[VERTEX_THREAD] = POISON;
        vertices[i].vgprs[VERTEX_PRIMITIVE_ID] = draw->loads_primitive_id ? assembled->id : POISON;
        vertices[i].vgprs[VERTEX_INSTANCE] = instance;
    }
}

static bool add_assembled(struct draw_engine *engine, const struct assembled *assembled,
                          uint32_t instance)
{
    if (engine->draw->hull.enabled) {
        struct input_vertex vertices[MAX_PATCH_VERTICES];
        describe_vertices(engine->draw, assembled, instance, vertices);
        return hull_add_patch(engine, vertices, assembled->id);
    }

    struct input_primitive primitive = {
        .id = assembled->id,
        .starts_strip = assembled->starts_strip,
    };
    describe_vertices(engine->draw, assembled, instance, primitive.vertices);
    return engine_add_primitive(engine, &primitive);
}

static bool assemble(struct draw_engine *engine)
{
    const struct draw *draw = engine->draw;
    uint64_t *statistics = engine->counts->statistics;

    statistics[PIPELINESTAT_IA_VERTICES] = (uint64_t)draw->assembler.count * draw->instance_count;
    for (uint32_t instance = 0; instance < draw->instance_count; instance++) {
        struct assembler assembler = draw->assembler;
        struct assembled assembled;

        while (assembler_next(&assembler, &assembled)) {
            statistics[PIPELINESTAT_IA_PRIMITIVES]++;
            if (!add_assembled(engine, &assembled, instance))
                return false;
        }

        /* The other instances have no whole primitive either. */
        if (!statistics[PIPELINESTAT_IA_PRIMITIVES])
            break;
    }
    return (!draw->hull.enabled || hull_flush(engine)) && engine_flush_primitives(engine);
}

static void count_rasterised(struct draw_engine *engine, struct raster_counters before)
{
    struct raster_counters after = raster_counters(engine->raster);
    uint64_t *statistics = engine->counts->statistics;

    statistics[PIPELINESTAT_C_INVOCATIONS] = after.clipper_invocations - before.clipper_invocations;
    statistics[PIPELINESTAT_C_PRIMITIVES] = after.clipper_primitives - before.clipper_primitives;
    statistics[PIPELINESTAT_PS_INVOCATIONS] =
        after.fragment_invocations - before.fragment_invocations;
    engine->counts->samples_passed = after.samples_passed - before.samples_passed;
}

bool draw_engine_run(struct draw_engine *engine, const struct draw *draw,
                     struct draw_progress *progress, struct draw_counts *counts)
{
    engine->draw = draw;
    engine->progress = progress;
    engine->counts = counts;
    *counts = (struct draw_counts){0};
    if (!begin_stages(engine))
        return false;

    struct raster_counters before = raster_counters(engine->raster);
    raster_begin(engine->raster, &draw->raster, &engine->pixel_job);
    if (!assemble(engine) || !raster_flush(engine->raster, engine->front->fault))
        return false;

    count_rasterised(engine, before);
    return true;
}
