/* The hull stage (LS-HS), its two rings, and the tessellator after it. */
#include "model/amd/draw/engine.h"

enum {
    SGPR_OFFCHIP_OFFSET = 2,
    SGPR_FACTORS_OFFSET = 4,

    VGPR_PATCH_ID = 0,
    VGPR_REL_IDS = 1,
    VGPR_FIRST_OF_VERTEX = 2,

    MAX_OUTER_FACTORS = 4,
    MAX_INNER_FACTORS = 2,
};

/* In the ring, a patch's outer factors come before its inner ones. */
static const struct {
    unsigned outer;
    unsigned inner;
} factor_counts[] = {[TESS_ISOLINES] = {2, 0}, [TESS_TRIANGLES] = {3, 1}, [TESS_QUADS] = {4, 2}};

static unsigned patch_factors_B(const struct draw_tessellation *tessellation)
{
    enum tess_domain domain = tessellation->mode.domain;
    return (factor_counts[domain].outer + factor_counts[domain].inner) * sizeof(float);
}

static unsigned group_factors_B(const struct draw_tessellation *tessellation)
{
    return tessellation->patches_per_group * patch_factors_B(tessellation);
}

bool hull_begin(struct draw_engine *engine)
{
    const struct draw_tessellation *tessellation = &engine->draw->tessellation;
    unsigned points = MAX(engine->draw->assembler.patch_vertices, tessellation->output_points);
    unsigned threads = tessellation->patches_per_group * points;

    if (!threads || threads > MAX_SUBGROUP_THREADS)
        return fault_set(engine->front->fault, "workgroup-size",
                         "VGT_LS_HS_CONFIG asks for groups of %u threads", threads);

    unsigned factor_groups = tessellation->factor_ring_B / group_factors_B(tessellation);
    if (!factor_groups)
        return fault_set(engine->front->fault, "ring-size",
                         "VGT_TF_RING_SIZE is too small for the factors of one group");

    engine->patches.max_groups =
        MIN(MIN(factor_groups, tessellation->offchip_buffers), (unsigned)BATCH_GROUPS);
    engine->patches.count = 0;
    return true;
}

bool hull_add_patch(struct draw_engine *engine, const struct input_vertex *vertices, uint32_t id)
{
    struct patch_batch *batch = &engine->patches;
    unsigned size = engine->draw->assembler.patch_vertices;

    if (!batch->count || batch->groups[batch->count - 1].patch_count ==
                             engine->draw->tessellation.patches_per_group) {
        if (batch->count == batch->max_groups && !hull_flush(engine))
            return false;
        batch->groups[batch->count++].patch_count = 0;
    }

    struct patch_group *group = &batch->groups[batch->count - 1];
    for (unsigned i = 0; i < size; i++) {
        unsigned thread = group->patch_count * size + i;
        group->vertices[thread] = vertices[i];
        group->vertices[thread].vgprs[VERTEX_THREAD] = thread;
    }
    group->ids[group->patch_count++] = id;
    return true;
}

/* ---- The shader ---- */

static unsigned count_threads(const struct draw_engine *engine, unsigned number)
{
    const struct draw *draw = engine->draw;
    return engine->patches.groups[number].patch_count *
           MAX(draw->assembler.patch_vertices, draw->tessellation.output_points);
}

static unsigned load(struct draw_engine *engine, unsigned number, struct wave *wave)
{
    const struct draw *draw = engine->draw;
    const struct patch_group *group = &engine->patches.groups[number];
    unsigned points = draw->tessellation.output_points;
    unsigned vertex_count = group->patch_count * draw->assembler.patch_vertices;

    load_merged_scalars(&draw->hull, wave, vertex_count, group->patch_count * points);
    wave->scalars[SGPR_OFFCHIP_OFFSET] = group->offchip_offset_B;
    wave->scalars[SGPR_FACTORS_OFFSET] = group->factors_B;

    load_vertices(&draw->hull, wave, VGPR_FIRST_OF_VERTEX, group->vertices, vertex_count);
    for (unsigned lane = 0; lane < threads_in_wave(wave, group->patch_count * points); lane++) {
        unsigned thread = wave->index * wave->size + lane;
        wave->vgprs[VGPR_PATCH_ID][lane] = group->ids[thread / points];
        wave->vgprs[VGPR_REL_IDS][lane] = FIELD(HS_REL_IDS__PATCH, thread / points) |
                                          FIELD(HS_REL_IDS__CONTROL_POINT, thread % points);
    }
    return MERGED_SGPR_SCRATCH_OFFSET;
}

static const struct launcher launcher = {"hull shader", count_threads, load};

/* Before the hardware uses a ring's start again, it waits for the draws that had it. */
static void wait_for_earlier_draws(struct hazards *hazards)
{
    struct progress mark = hazards->finished;

    mark.before[UNIT_GEOMETRY] = hazards->command.number;
    hazards_finish(hazards, mark);
}

static void place_in_rings(struct draw_engine *engine)
{
    const struct draw_tessellation *tessellation = &engine->draw->tessellation;
    struct patch_batch *batch = &engine->patches;
    struct draw_progress *progress = engine->progress;

    if (progress->next_offchip_buffer + batch->count > tessellation->offchip_buffers ||
        progress->next_factors_B + batch->count * group_factors_B(tessellation) >
            tessellation->factor_ring_B) {
        progress->next_offchip_buffer = 0;
        progress->next_factors_B = 0;
        wait_for_earlier_draws(&engine->front->hazards);
    }

    for (unsigned i = 0; i < batch->count; i++) {
        batch->groups[i].factors_B = progress->next_factors_B;
        batch->groups[i].offchip_offset_B =
            progress->next_offchip_buffer++ * tessellation->offchip_buffer_B;
        progress->next_factors_B += group_factors_B(tessellation);
    }
}

/* ---- The tessellator ---- */

static bool read_levels(struct draw_engine *engine, const struct patch_group *group, unsigned patch,
                        float *outer, float *inner)
{
    const struct draw_tessellation *tessellation = &engine->draw->tessellation;
    enum tess_domain domain = tessellation->mode.domain;
    unsigned size_B = patch_factors_B(tessellation);
    float factors[MAX_OUTER_FACTORS + MAX_INNER_FACTORS];

    if (!memory_read(engine->front->port, ACCESS_READ_COHERENT,
                     tessellation->factor_ring + group->factors_B + patch * size_B, factors, size_B,
                     engine->front->fault))
        return false;

    for (unsigned i = 0; i < size_B / sizeof(float); i++) {
        if (factors[i] > tessellation->max_level)
            factors[i] = tessellation->max_level;
    }

    memcpy(outer, factors, factor_counts[domain].outer * sizeof(float));
    memcpy(inner, factors + factor_counts[domain].outer,
           factor_counts[domain].inner * sizeof(float));

    /* The ring has the number of segments before that of the lines. */
    if (domain == TESS_ISOLINES) {
        outer[0] = factors[1];
        outer[1] = factors[0];
    }
    return true;
}

static bool tessellate_patch(struct draw_engine *engine, const struct patch_group *group,
                             unsigned patch)
{
    struct tessellation *result = &engine->patches.tessellation;
    float outer[MAX_OUTER_FACTORS] = {0};
    float inner[MAX_INNER_FACTORS] = {0};

    if (!read_levels(engine, group, patch, outer, inner))
        return false;
    tessellate(&engine->draw->tessellation.mode, outer, inner, result);

    struct input_primitive primitive = {
        .id = group->ids[patch],
        .starts_strip = true,
        .origin = {.offchip_offset_B = group->offchip_offset_B},
    };
    for (unsigned number = 0; number < result->primitive_count; number++) {
        for (unsigned i = 0; i < result->primitive_size; i++) {
            unsigned point = result->indices[number * result->primitive_size + i];
            primitive.vertices[i] = (struct input_vertex){{
                [VERTEX_U] = float_to_bits(result->u[point]),
                [VERTEX_V] = float_to_bits(result->v[point]),
                [VERTEX_PATCH_IN_GROUP] = patch,
                [VERTEX_PATCH_ID] = group->ids[patch],
            }};
        }

        if (!engine_add_primitive(engine, &primitive))
            return false;
    }
    return true;
}

bool hull_flush(struct draw_engine *engine)
{
    struct patch_batch *batch = &engine->patches;
    uint64_t *statistics = engine->counts->statistics;
    unsigned count = batch->count;
    if (!count)
        return true;

    place_in_rings(engine);
    batch->count = 0;
    if (!launch_groups(engine, &launcher, &engine->draw->hull, count))
        return false;

    for (const struct patch_group *group = batch->groups; group < batch->groups + count; group++) {
        statistics[PIPELINESTAT_HS_INVOCATIONS] += group->patch_count;
        statistics[PIPELINESTAT_VS_INVOCATIONS] +=
            group->patch_count * engine->draw->assembler.patch_vertices;

        for (unsigned patch = 0; patch < group->patch_count; patch++) {
            if (!tessellate_patch(engine, group, patch))
                return false;
        }
    }

    /* The next batch may take these groups' places in the rings. */
    return engine_flush_primitives(engine);
}
