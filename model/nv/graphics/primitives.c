/* Tessellation and geometry. Each takes a few primitives at a time, and sends what it makes of them
 * all the way down before it takes more, which keeps their order and bounds the memory. */
#include "model/nv/graphics/engine.h"

enum {
    PATCHES_AT_ONCE = 64,
    GEOMETRY_WORDS_AT_ONCE = 1 << 18,
};

/* ---- Geometry ---- */

/* The vertices of a strip are all in one stream, since only points may go to several. */
static bool output_strip(struct channel *channel, const struct sass_thread *thread, uint32_t first,
                         uint32_t vertices, enum topology topology)
{
    const struct draw *draw = &channel->graphics->draw;
    struct assembler assembler = {
        .topology = topology, .provoking_last = draw->provoking_last, .count = vertices};
    unsigned size = assembler_primitive_size(&assembler);
    struct assembled assembled;

    while (assembler_next(&assembler, &assembled)) {
        const uint32_t *records[3];
        for (unsigned i = 0; i < size; i++)
            records[i] =
                thread->outputs + (size_t)(first + assembled.indices[i]) * draw->outputs->words;

        struct primitive primitive = {records, thread->primitive_id, assembled.starts_strip};
        count(channel, REPORT(GS_PRIMITIVES_GENERATED), 1);
        if (!output_primitive(channel, &primitive, size,
                              thread->marks[first + assembled.indices[0]] & SASS_MARK_STREAM))
            return false;
    }
    return true;
}

static bool output_emitted(struct channel *channel, const struct sass_thread *thread)
{
    const struct nv_sph *header = &channel->graphics->draw.stages[NV_SHADER_GEOMETRY]->header;
    uint32_t output = nv_sph_get(header, NV_SPH_OUTPUT_TOPOLOGY);
    enum topology topology = output == NV_SPH_OUTPUT_TOPOLOGY_POINTLIST   ? TOPOLOGY_POINT_LIST
                             : output == NV_SPH_OUTPUT_TOPOLOGY_LINESTRIP ? TOPOLOGY_LINE_STRIP
                                                                          : TOPOLOGY_TRIANGLE_STRIP;

    for (uint32_t first = 0, end = 1; end <= thread->emitted; end++) {
        if (end < thread->emitted && !(thread->marks[end - 1] & SASS_MARK_ENDS_STRIP))
            continue;
        if (!output_strip(channel, thread, first, end - first, topology))
            return false;
        first = end;
    }
    return true;
}

static bool shade_geometry(struct channel *channel, const struct primitives *primitives)
{
    struct graphics *graphics = channel->graphics;
    const struct nv_sph *header = &graphics->draw.stages[NV_SHADER_GEOMETRY]->header;
    size_t invocations = nv_sph_get(header, NV_SPH_THREADS_PER_INPUT_PRIMITIVE);
    size_t most_vertices = nv_sph_get(header, NV_SPH_MAX_OUTPUT_VERTEX_COUNT);
    size_t thread_count = primitives->count * invocations;

    struct sass_thread *threads =
        reserve_threads(channel, NV_SHADER_GEOMETRY, thread_count, most_vertices);
    uint8_t *marks = scratch_reserve(channel, &graphics->scratch[NV_SHADER_GEOMETRY].extra,
                                     thread_count * most_vertices);
    if (!threads || !marks)
        return false;

    for (size_t i = 0; i < thread_count; i++) {
        threads[i].vertices = primitives->items[i / invocations].vertices;
        threads[i].primitive_id = primitives->items[i / invocations].id;
        threads[i].invocation = i % invocations;
        threads[i].marks = marks + i * most_vertices;
    }

    count(channel, REPORT(GS_INVOCATIONS), thread_count);
    bool succeeded =
        launch_stage(channel, NV_SHADER_GEOMETRY, primitives->size, threads, thread_count, 1);
    for (size_t i = 0; succeeded && i < thread_count; i++)
        succeeded = output_emitted(channel, &threads[i]);
    return succeeded;
}

static bool in_parts(struct channel *channel, const struct primitives *primitives, size_t most,
                     bool (*run)(struct channel *, const struct primitives *))
{
    for (size_t first = 0; first < primitives->count; first += most) {
        struct primitives part = {primitives->items + first, MIN(primitives->count - first, most),
                                  primitives->size};
        if (!run(channel, &part))
            return false;
    }
    return true;
}

static bool run_geometry(struct channel *channel, const struct primitives *primitives)
{
    const struct sass_stage *stage = channel->graphics->draw.stages[NV_SHADER_GEOMETRY];

    if (stage) {
        size_t words = (size_t)nv_sph_get(&stage->header, NV_SPH_THREADS_PER_INPUT_PRIMITIVE) *
                       nv_sph_get(&stage->header, NV_SPH_MAX_OUTPUT_VERTEX_COUNT) *
                       stage->outputs.words;
        return in_parts(channel, primitives, divide_round_up(GEOMETRY_WORDS_AT_ONCE, words + 1),
                        shade_geometry);
    }

    for (size_t i = 0; i < primitives->count; i++) {
        if (!output_primitive(channel, &primitives->items[i], primitives->size, 0))
            return false;
    }
    return true;
}

/* ---- Tessellation ---- */

static struct tess_mode read_mode(struct channel *channel)
{
    static const enum tess_domain domains[] = {
        [NVC597_SET_TESSELLATION_PARAMETERS__DOMAIN_TYPE_ISOLINE] = TESS_ISOLINES,
        [NVC597_SET_TESSELLATION_PARAMETERS__DOMAIN_TYPE_TRIANGLE] = TESS_TRIANGLES,
        [NVC597_SET_TESSELLATION_PARAMETERS__DOMAIN_TYPE_QUAD] = TESS_QUADS,
    };
    static const enum tess_spacing spacings[] = {
        [NVC597_SET_TESSELLATION_PARAMETERS__SPACING_INTEGER] = TESS_EQUAL,
        [NVC597_SET_TESSELLATION_PARAMETERS__SPACING_FRACTIONAL_ODD] = TESS_FRACTIONAL_ODD,
        [NVC597_SET_TESSELLATION_PARAMETERS__SPACING_FRACTIONAL_EVEN] = TESS_FRACTIONAL_EVEN,
    };
    uint32_t word = need(channel, NVC597_SET_TESSELLATION_PARAMETERS);

    return (struct tess_mode){
        .domain = domains[FIELD_GET(NVC597_SET_TESSELLATION_PARAMETERS__DOMAIN_TYPE, word)],
        .spacing = spacings[FIELD_GET(NVC597_SET_TESSELLATION_PARAMETERS__SPACING, word)],
        .points = NV_VALUE_IS(NVC597_SET_TESSELLATION_PARAMETERS__OUTPUT_PRIMITIVES, POINTS, word),
        .clockwise =
            NV_VALUE_IS(NVC597_SET_TESSELLATION_PARAMETERS__OUTPUT_PRIMITIVES, TRIANGLES_CW, word),
    };
}

static bool connect_points(struct channel *channel, const struct sass_thread *points)
{
    const struct tessellation *tessellation = &channel->graphics->tessellation;
    size_t primitive_count = tessellation->primitive_count;
    unsigned size = tessellation->primitive_size;

    struct primitive *items =
        scratch_reserve(channel, &channel->graphics->tessellated,
                        primitive_count * (sizeof(*items) + size * sizeof(*items->vertices)));
    if (!items)
        return false;

    const uint32_t **corners = (const uint32_t **)(items + primitive_count);
    for (size_t i = 0; i < primitive_count * size; i++)
        corners[i] = points[tessellation->indices[i]].outputs;
    for (size_t i = 0; i < primitive_count; i++)
        items[i] = (struct primitive){corners + i * size, points->primitive_id, true};

    count(channel, REPORT(TS_PRIMITIVES_GENERATED), primitive_count);
    return run_geometry(channel, &(struct primitives){items, primitive_count, size});
}

/* `controls` are the threads that made the patch. */
static bool evaluate_patch(struct channel *channel, const struct sass_thread *controls,
                           unsigned control_count)
{
    struct tessellation *tessellation = &channel->graphics->tessellation;
    struct tess_mode mode = read_mode(channel);
    float outer[4];
    float inner[2];

    memcpy(outer, controls->patch + NV_ATTRIBUTE_TESSELLATION_LOD / sizeof(float), sizeof(outer));
    memcpy(inner, controls->patch + NV_ATTRIBUTE_TESSELLATION_INTERIOR / sizeof(float),
           sizeof(inner));
    tessellate(&mode, outer, inner, tessellation);

    struct sass_thread *points =
        reserve_threads(channel, NV_SHADER_TESSELLATION, tessellation->point_count, 1);
    if (!is_faultless(channel) || !tessellation->point_count)
        return is_faultless(channel);

    const uint32_t *vertices[MAX_PATCH_VERTICES];
    for (unsigned i = 0; i < control_count; i++)
        vertices[i] = controls[i].outputs;

    for (unsigned i = 0; i < tessellation->point_count; i++) {
        points[i].vertices = vertices;
        points[i].patch = controls->patch;
        points[i].primitive_id = controls->primitive_id;
        points[i].domain_point[0] = tessellation->u[i];
        points[i].domain_point[1] = tessellation->v[i];
    }

    count(channel, REPORT(TS_INVOCATIONS), tessellation->point_count);
    return launch_stage(channel, NV_SHADER_TESSELLATION, control_count, points,
                        tessellation->point_count, 1) &&
           connect_points(channel, points);
}

static bool run_patches(struct channel *channel, const struct primitives *patches)
{
    struct graphics *graphics = channel->graphics;
    const struct sass_stage *stage = graphics->draw.stages[NV_SHADER_TESSELLATION_INIT];
    size_t together = nv_sph_get(&stage->header, NV_SPH_THREADS_PER_INPUT_PRIMITIVE);
    size_t thread_count = patches->count * together;
    size_t patch_words = graphics->draw.stages[NV_SHADER_TESSELLATION]->patch_words;
    size_t patches_B = patches->count * patch_words * sizeof(uint32_t);

    struct sass_thread *threads = reserve_threads(channel, stage->type, thread_count, 1);
    uint32_t *words = scratch_reserve(channel, &graphics->scratch[stage->type].extra, patches_B);
    if (!threads || !words)
        return false;

    fill_with_poison(words, patches_B);
    for (size_t i = 0; i < thread_count; i++) {
        threads[i].vertices = patches->items[i / together].vertices;
        threads[i].primitive_id = patches->items[i / together].id;
        threads[i].invocation = i % together;
        threads[i].patch = words + i / together * patch_words;
    }

    count(channel, REPORT(TI_INVOCATIONS), patches->count);
    bool succeeded =
        launch_stage(channel, stage->type, patches->size, threads, thread_count, together);
    for (size_t i = 0; succeeded && i < thread_count; i += together)
        succeeded = evaluate_patch(channel, &threads[i], together);
    return succeeded;
}

bool run_primitives(struct channel *channel, const struct primitives *primitives)
{
    if (channel->graphics->draw.stages[NV_SHADER_TESSELLATION])
        return in_parts(channel, primitives, PATCHES_AT_ONCE, run_patches);
    return run_geometry(channel, primitives);
}
