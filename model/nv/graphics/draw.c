/* The methods that draw: from their words to an assembler, and a draw from its start to its end. */
#include "model/nv/graphics/engine.h"

/* Which vertices a method asks for. */
struct range {
    bool is_indexed;
    uint32_t first;
    uint32_t count;
};

/* ---- Assembly ---- */

#define IN_BEGIN(name) NVC597_BEGIN__OP_##name
#define AS_STATE(name) NVC597_SET_PRIMITIVE_TOPOLOGY__V_##name

static enum topology topology_of(struct channel *channel, unsigned in_begin)
{
    static const uint16_t codes[][2] = {
        [TOPOLOGY_POINT_LIST] = {IN_BEGIN(POINTS), AS_STATE(POINTLIST)},
        [TOPOLOGY_LINE_LIST] = {IN_BEGIN(LINES), AS_STATE(LINELIST)},
        [TOPOLOGY_LINE_STRIP] = {IN_BEGIN(LINE_STRIP), AS_STATE(LINESTRIP)},
        [TOPOLOGY_TRIANGLE_LIST] = {IN_BEGIN(TRIANGLES), AS_STATE(TRIANGLELIST)},
        [TOPOLOGY_TRIANGLE_STRIP] = {IN_BEGIN(TRIANGLE_STRIP), AS_STATE(TRIANGLESTRIP)},
        [TOPOLOGY_TRIANGLE_FAN] = {IN_BEGIN(TRIANGLE_FAN), AS_STATE(LEGACY_TRIANGLEFAN)},
        [TOPOLOGY_LINE_LIST_ADJACENCY] = {IN_BEGIN(LINELIST_ADJCY), AS_STATE(LINELIST_ADJCY)},
        [TOPOLOGY_LINE_STRIP_ADJACENCY] = {IN_BEGIN(LINESTRIP_ADJCY), AS_STATE(LINESTRIP_ADJCY)},
        [TOPOLOGY_TRIANGLE_LIST_ADJACENCY] = {IN_BEGIN(TRIANGLELIST_ADJCY),
                                              AS_STATE(TRIANGLELIST_ADJCY)},
        [TOPOLOGY_TRIANGLE_STRIP_ADJACENCY] = {IN_BEGIN(TRIANGLESTRIP_ADJCY),
                                               AS_STATE(TRIANGLESTRIP_ADJCY)},
        [TOPOLOGY_PATCH_LIST] = {IN_BEGIN(PATCH), AS_STATE(PATCHLIST)},
    };
    bool is_separate = need(channel, NVC597_SET_PRIMITIVE_TOPOLOGY_CONTROL);
    unsigned code = is_separate ? need(channel, NVC597_SET_PRIMITIVE_TOPOLOGY) : in_begin;

    enum topology topology = TOPOLOGY_PATCH_LIST;
    while (topology && codes[topology][is_separate] != code)
        topology--;
    return topology;
}

/* Indices beyond the buffer's size read as 0. */
static bool read_indices(struct channel *channel, struct range range, struct assembler *assembler)
{
    unsigned index_B = 1U << need(channel, NVC597_SET_INDEX_BUFFER_E);
    uint64_t address = need_pair(channel, NVC597_SET_INDEX_BUFFER_A);
    uint64_t present = need_pair(channel, NVC597_SET_INDEX_BUFFER_SIZE_A) / index_B;

    assembler->index_size_B = index_B;
    assembler->readable_count = range.first < present ? MIN(present - range.first, range.count) : 0;
    assembler->restarts = need(channel, NVC597_SET_DA_PRIMITIVE_RESTART);
    if (assembler->restarts)
        assembler->restart_index = need(channel, NVC597_SET_DA_PRIMITIVE_RESTART_INDEX);

    size_t size_B = (size_t)assembler->readable_count * index_B;
    void *indices = scratch_reserve(channel, &channel->graphics->indices, size_B);
    assembler->indices = indices;
    return is_faultless(channel) && front_end_check_alignment(&channel->front, address, index_B) &&
           memory_read(channel->front.port, ACCESS_READ_COHERENT,
                       address + (uint64_t)range.first * index_B, indices, size_B,
                       channel->front.fault);
}

static bool set_up_assembler(struct channel *channel, struct range range,
                             struct assembler *assembler)
{
    const struct draw *draw = &channel->graphics->draw;
    *assembler = (struct assembler){
        .topology = topology_of(channel, channel->graphics->control.topology),
        .provoking_last = draw->provoking_last,
        .keeps_adjacency = draw->stages[NV_SHADER_GEOMETRY],
        .count = range.count,
    };

    bool has_patches = assembler->topology == TOPOLOGY_PATCH_LIST;
    if (has_patches)
        assembler->patch_vertices = need(channel, NVC597_SET_PATCH);
    if (!is_faultless(channel))
        return false;

    if (has_patches != (draw->stages[NV_SHADER_TESSELLATION] != NULL))
        return fault_set(channel->front.fault, "unknown-value",
                         "patches and tessellation go only with each other");
    if (has_patches && assembler->patch_vertices - 1 >= MAX_PATCH_VERTICES)
        return fault_set(channel->front.fault, "unknown-value", "a patch cannot have %u vertices",
                         assembler->patch_vertices);
    return !range.is_indexed || read_indices(channel, range, assembler);
}

/* ---- A draw ---- */

static bool read_draw_state(struct channel *channel, struct range range, struct draw *draw)
{
    const struct draw_control *control = &channel->graphics->control;

    draw->provoking_last = need(channel, NVC597_SET_PROVOKING_VERTEX);
    draw->base_vertex =
        control->ignores_base_vertex ? 0 : need(channel, NVC597_SET_GLOBAL_BASE_VERTEX_INDEX);
    draw->base_instance =
        control->ignores_base_instance ? 0 : need(channel, NVC597_SET_GLOBAL_BASE_INSTANCE_INDEX);

    draw->vertex_id_base = need(channel, NVC597_SET_VERTEX_ID_BASE);
    if (!range.is_indexed && !NEED_FIELD(channel, NVC597_SET_DA_OUTPUT, VERTEX_ID_USES_ARRAY_START))
        draw->vertex_id_base -= range.first;

    return read_programs(channel, draw) && read_output_state(channel, draw) &&
           read_raster_state(channel, draw);
}

static void count_rasterised(struct channel *channel, struct raster_counters before)
{
    struct raster_counters now = raster_counters(channel->graphics->raster);

    count(channel, REPORT(CLIPPER_INVOCATIONS),
          now.clipper_invocations - before.clipper_invocations);
    count(channel, REPORT(CLIPPER_PRIMITIVES_GENERATED),
          now.clipper_primitives - before.clipper_primitives);
    count(channel, REPORT(PS_INVOCATIONS), now.fragment_invocations - before.fragment_invocations);
    count(channel, REPORT(ZPASS_PIXEL_CNT64), now.samples_passed - before.samples_passed);
}

static bool run_draw(struct channel *channel, struct range range, uint32_t ordinal)
{
    struct graphics *graphics = channel->graphics;
    struct draw *draw = &graphics->draw;
    struct assembler assembler;

    if (!front_end_begin_command(&channel->front, "draw", ordinal, UNIT_GEOMETRY) ||
        !read_draw_state(channel, range, draw) || !set_up_assembler(channel, range, &assembler))
        return false;

    if (graphics->records_state)
        record_draw(channel, range.count);

    struct raster_counters before = raster_counters(graphics->raster);
    raster_begin(graphics->raster, &draw->raster, &draw->job.raster);
    if (!run_vertices(channel, &assembler, range.is_indexed ? 0 : range.first,
                      &graphics->control) ||
        !raster_flush(graphics->raster, channel->front.fault))
        return false;

    count(channel, REPORT(DA_VERTICES_GENERATED),
          (uint64_t)range.count * graphics->control.instance_count);
    count_rasterised(channel, before);
    return true;
}

static bool draw(struct channel *channel, struct range range)
{
    uint32_t ordinal = channel->state.draw_count++;
    bool is_empty = !range.count || !channel->graphics->control.instance_count;
    bool enabled;

    if (is_faultless(channel) && channel_test_render_enable(channel, NV_SUBCHANNEL_3D, &enabled) &&
        (!enabled || is_empty || run_draw(channel, range, ordinal)))
        return true;

    fault_add_place(channel->front.fault, "in draw %u, of %u vertices", ordinal, range.count);
    return false;
}

/* ---- Methods ---- */

/* `step` is a value of BEGIN's INSTANCE_ID. */
static bool begin(struct channel *channel, unsigned topology, unsigned step,
                  uint32_t instance_count)
{
    struct graphics *graphics = channel->graphics;
    if (graphics->has_begun)
        return fault_set(channel->front.fault, "malformed-packet", "the last BEGIN has had no END");

    uint32_t instance = graphics->control.instance;
    if (step != NVC597_BEGIN__INSTANCE_ID_UNCHANGED)
        instance = step == NVC597_BEGIN__INSTANCE_ID_SUBSEQUENT ? instance + 1 : 0;

    graphics->control = (struct draw_control){
        .topology = topology, .instance = instance, .instance_count = instance_count};
    return is_faultless(channel);
}

static bool begin_with_word(struct channel *channel, uint32_t word)
{
    bool iterates = FIELD_GET(NVC597_BEGIN__INSTANCE_ITERATE_ENABLE, word);

    channel->graphics->has_begun = begin(channel, FIELD_GET(NVC597_BEGIN__OP, word),
                                         FIELD_GET(NVC597_BEGIN__INSTANCE_ID, word),
                                         iterates ? need(channel, NVC597_SET_INSTANCE_COUNT) : 1);
    return channel->graphics->has_begun;
}

static bool check_begun(struct channel *channel)
{
    return channel->graphics->has_begun ||
           fault_set(channel->front.fault, "malformed-packet", "there has been no BEGIN");
}

static bool draw_with_control(struct channel *channel, struct range range)
{
    uint32_t word = need(channel, NVC597_SET_DRAW_CONTROL_A);
    bool iterates = FIELD_GET(NVC597_SET_DRAW_CONTROL_A__INSTANCE_ITERATE_ENABLE, word);
    if (!begin(channel, FIELD_GET(NVC597_SET_DRAW_CONTROL_A__TOPOLOGY, word),
               FIELD_GET(NVC597_SET_DRAW_CONTROL_A__INSTANCE_ID, word),
               iterates ? need(channel, NVC597_SET_DRAW_CONTROL_B) : 1))
        return false;

    struct draw_control *control = &channel->graphics->control;
    control->ignores_base_vertex =
        FIELD_GET(NVC597_SET_DRAW_CONTROL_A__IGNORE_GLOBAL_BASE_VERTEX_INDEX, word);
    control->ignores_base_instance =
        FIELD_GET(NVC597_SET_DRAW_CONTROL_A__IGNORE_GLOBAL_BASE_INSTANCE_INDEX, word);
    return draw(channel, range);
}

/* Both of these methods have the same fields. */
static bool draw_in_one_word(struct channel *channel, uint32_t word, unsigned step)
{
    struct range range = {
        .first = FIELD_GET(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST__START_INDEX, word),
        .count = FIELD_GET(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST__COUNT, word),
    };
    unsigned topology =
        FIELD_GET(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST__TOPOLOGY, word);

    return begin(channel, topology, step, 1) && draw(channel, range);
}

static bool draw_bytes(struct channel *channel, uint32_t size_B)
{
    uint32_t start_B = need(channel, NVC597_SET_DRAW_AUTO_START);
    uint32_t stride_B = need(channel, NVC597_SET_DRAW_AUTO_STRIDE);
    uint32_t vertices = stride_B && size_B > start_B ? (size_B - start_B) / stride_B : 0;

    return check_begun(channel) && draw(channel, (struct range){.count = vertices});
}

static struct range range_of(struct channel *channel, bool is_indexed, uint32_t first_method,
                             uint32_t vertices)
{
    return (struct range){is_indexed, need(channel, first_method), vertices};
}

bool draw_execute(struct channel *channel, struct method method)
{
    uint32_t word = method.value;

    switch (method.address) {
    case NVC597_BEGIN:
        return begin_with_word(channel, word);
    case NVC597_END:
        check_begun(channel);
        channel->graphics->has_begun = false;
        return is_faultless(channel);
    case NVC597_DRAW_VERTEX_ARRAY:
        return check_begun(channel) &&
               draw(channel, range_of(channel, false, NVC597_SET_VERTEX_ARRAY_START, word));
    case NVC597_DRAW_INDEX_BUFFER:
        return check_begun(channel) &&
               draw(channel, range_of(channel, true, NVC597_SET_INDEX_BUFFER_F, word));
    case NVC597_DRAW_AUTO:
        return draw_bytes(channel, word);
    case NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_B:
        return draw_with_control(
            channel, range_of(channel, false, NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_A, word));
    case NVC597_DRAW_INDEX_BUFFER_BEGIN_END_B:
        return draw_with_control(
            channel, range_of(channel, true, NVC597_DRAW_INDEX_BUFFER_BEGIN_END_A, word));
    case NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST:
        return draw_in_one_word(channel, word, NVC597_BEGIN__INSTANCE_ID_FIRST);
    case NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_SUBSEQUENT:
        return draw_in_one_word(channel, word, NVC597_BEGIN__INSTANCE_ID_SUBSEQUENT);
    default:
        return true;
    }
}
