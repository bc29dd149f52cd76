/* The merged stage (ES-GS): primitive shaders, and legacy geometry shaders. */
#include "model/amd/draw/engine.h"

#include <inttypes.h>

enum {
    SGPR_GROUP_INFO = 2,  /* With NGG */
    SGPR_RING_OFFSET = 2, /* Without */
    SGPR_OFFCHIP_OFFSET = 4,

    VGPR_VERTICES_0_1 = 0,
    VGPR_VERTICES_2_3 = 1,
    VGPR_PRIMITIVE_ID = 2,
    VGPR_INSTANCE = 3,
    VGPR_VERTICES_4_5 = 4,
    VGPR_FIRST_OF_VERTEX = 5,
};

/* What a primitive shader is told to reckon with: its input, or the most that it can emit. */
static unsigned expected_vertices(const struct draw_subgroups *limits, const struct subgroup *group)
{
    return limits->has_geometry_shader ? group->primitive_count * limits->max_emitted_vertices
                                       : group->vertex_count;
}

static unsigned expected_primitives(const struct draw_subgroups *limits,
                                    const struct subgroup *group)
{
    return group->primitive_count * (limits->has_geometry_shader ? limits->amplification : 1);
}

static unsigned count_threads(const struct draw_engine *engine, unsigned number)
{
    const struct draw_subgroups *limits = &engine->draw->subgroups;
    const struct subgroup *group = &engine->merged.groups[number];
    unsigned input = MAX(group->vertex_count, group->primitive_count);

    if (!engine->draw->output.layout.is_ngg)
        return input;
    return MAX(input, MAX(expected_vertices(limits, group), expected_primitives(limits, group)));
}

static uint32_t pack_for_export(const struct subgroup_primitive *primitive, unsigned size)
{
    uint32_t word = 0;

    for (unsigned i = 0; i < size; i++)
        word |= (uint32_t)primitive->vertices[i] << i * PRIM_EXPORT_VERTEX_STRIDE;
    return word;
}

static uint32_t pack_pair(const struct subgroup_primitive *primitive, unsigned first,
                          unsigned stride)
{
    return (uint16_t)(primitive->vertices[first] * stride) | primitive->vertices[first + 1] * stride
                                                                 << 16;
}

static void load_primitives(const struct draw_engine *engine, const struct subgroup *group,
                            struct wave *wave)
{
    const struct draw_subgroups *limits = &engine->draw->subgroups;

    /* The last two VGPRs come together, and always for a primitive that needs the second. */
    unsigned last = limits->last_primitive_vgpr;
    if (last == VGPR_INSTANCE || engine->merged.primitive_size == MAX_PRIMITIVE_VERTICES)
        last = VGPR_VERTICES_4_5;

    for (unsigned lane = 0; lane < threads_in_wave(wave, group->primitive_count); lane++) {
        const struct subgroup_primitive *primitive =
            &group->primitives[wave->index * wave->size + lane];
        uint32_t values[] = {
            [VGPR_VERTICES_0_1] = limits->passes_through
                                      ? pack_for_export(primitive, engine->merged.primitive_size)
                                      : pack_pair(primitive, 0, limits->vertex_stride),
            [VGPR_VERTICES_2_3] = pack_pair(primitive, 2, limits->vertex_stride),
            [VGPR_PRIMITIVE_ID] = primitive->id,
            [VGPR_INSTANCE] = primitive->instance,
            [VGPR_VERTICES_4_5] = pack_pair(primitive, 4, limits->vertex_stride),
        };

        for (unsigned vgpr = 0; vgpr <= last; vgpr++)
            wave->vgprs[vgpr][lane] = values[vgpr];
    }
}

static void connect_legacy(const struct draw *draw, struct subgroup *group, unsigned number,
                           struct wave *wave)
{
    struct gs_log *log = &group->logs[wave->index];

    *log = (struct gs_log){
        .wave_id = number * MAX_SUBGROUP_WAVES + wave->index,
        .capacity = log->capacity,
        .messages = log->messages,
    };

    wave->group->ports.gs_logs = group->logs;
    wave->scalars[SGPR_RING_OFFSET] = gs_ring_offset_B(draw, number, wave->index);
    wave->scalars[MERGED_SGPR_WAVE_INFO] |= FIELD(MERGED_WAVE_INFO__GS_WAVE_ID, log->wave_id);
}

static unsigned load(struct draw_engine *engine, unsigned number, struct wave *wave)
{
    const struct draw *draw = engine->draw;
    struct subgroup *group = &engine->merged.groups[number];

    load_merged_scalars(&draw->merged, wave, group->vertex_count, group->primitive_count);
    if (draw->merged.loads_offchip_offset)
        wave->scalars[SGPR_OFFCHIP_OFFSET] = group->origin.offchip_offset_B;

    if (draw->output.layout.is_ngg) {
        wave->group->ports.geometry = &group->port;
        wave->scalars[SGPR_GROUP_INFO] =
            FIELD(GS_TG_INFO__VERTICES, expected_vertices(&draw->subgroups, group)) |
            FIELD(GS_TG_INFO__PRIMITIVES, expected_primitives(&draw->subgroups, group));
    } else {
        connect_legacy(draw, group, number, wave);
    }

    load_primitives(engine, group, wave);
    load_vertices(&draw->merged, wave, VGPR_FIRST_OF_VERTEX, group->vertices, group->vertex_count);
    return MERGED_SGPR_SCRATCH_OFFSET;
}

static void count_invocations(struct draw_engine *engine)
{
    const struct draw *draw = engine->draw;
    uint64_t *statistics = engine->counts->statistics;

    for (unsigned number = 0; number < engine->merged.count; number++) {
        const struct subgroup *group = &engine->merged.groups[number];

        statistics[draw->hull.enabled ? PIPELINESTAT_DS_INVOCATIONS
                                      : PIPELINESTAT_VS_INVOCATIONS] += group->vertex_count;
        if (draw->subgroups.has_geometry_shader)
            statistics[PIPELINESTAT_GS_INVOCATIONS] += group->primitive_count;
    }
}

static bool run_primitive_shader(struct draw_engine *engine)
{
    static const struct launcher launcher = {"primitive shader", count_threads, load};
    struct batch *batch = &engine->merged;
    unsigned wave_size = engine->draw->merged.shader.shape.wave_size;

    for (unsigned number = 0; number < batch->count; number++) {
        if (!output_open(engine, &batch->groups[number],
                         align_up(count_threads(engine, number), wave_size)))
            return false;
    }

    count_invocations(engine);
    return launch_groups(engine, &launcher, &engine->draw->merged, batch->count) &&
           output_batch(engine, batch);
}

/* A wave that only has vertices need not send it. */
static bool check_done(struct draw_engine *engine, unsigned number)
{
    unsigned waves = divide_round_up(engine->merged.groups[number].primitive_count,
                                     engine->draw->merged.shader.shape.wave_size);

    for (unsigned wave = 0; wave < waves; wave++) {
        if (!engine->merged.groups[number].logs[wave].done)
            return fault_set(engine->front->fault, "missing-export",
                             "a wave of the geometry shader has ended without GS_DONE");
    }
    return true;
}

static bool run_geometry_shader(struct draw_engine *engine)
{
    static const struct launcher launcher = {"geometry shader", count_threads, load};

    count_invocations(engine);
    if (!launch_groups(engine, &launcher, &engine->draw->merged, engine->merged.count))
        return false;

    for (unsigned number = 0; number < engine->merged.count; number++) {
        if (!check_done(engine, number))
            return false;
    }
    return gs_ring_copy(engine);
}

static bool check_sizes(struct draw_engine *engine)
{
    const struct draw_subgroups *limits = &engine->draw->subgroups;
    uint64_t threads = limits->separates_instances ? 1 : limits->max_primitives * limits->instances;

    if (limits->has_geometry_shader && engine->draw->output.layout.is_ngg)
        threads *= MAX(MAX(limits->max_emitted_vertices, limits->amplification), 1);

    if (threads && MAX(threads, limits->max_vertices) <= MAX_SUBGROUP_THREADS)
        return true;
    return fault_set(engine->front->fault, "workgroup-size",
                     "a subgroup cannot have %u threads for vertices and %" PRIu64
                     " for primitives",
                     limits->max_vertices, threads);
}

bool merged_begin(struct draw_engine *engine, unsigned primitive_size)
{
    const struct draw *draw = engine->draw;
    const struct draw_subgroups *limits = &draw->subgroups;
    struct batch *batch = &engine->merged;
    if (!check_sizes(engine))
        return false;

    batch->run = draw->output.layout.is_ngg ? run_primitive_shader : run_geometry_shader;
    batch->primitive_size = primitive_size;
    batch->max_vertices = limits->max_vertices;
    batch->max_primitives = limits->max_primitives;
    batch->max_groups = BATCH_GROUPS;
    batch->instances = limits->instances;
    batch->separates_instances = limits->separates_instances;
    batch->reused_vertices = low_bits(primitive_size);
    batch->count = 0;

    if (limits->has_own_provoking_vertices)
        batch->reused_vertices &= ~(1U << (draw->output.provoking_last ? primitive_size - 1 : 0));

    if (!draw->output.layout.is_ngg && gs_ring_subgroup_B(draw))
        batch->max_groups = MIN(batch->max_groups, limits->ring_B / gs_ring_subgroup_B(draw));
    return batch->max_groups || fault_set(engine->front->fault, "ring-size",
                                          "VGT_GSVS_RING_SIZE is too small for one subgroup");
}
