/* The 3D engine: what its files share.
 *
 *     draw.c -> vertices.c -> primitives.c -> output.c -> model/raster/
 *     methods   fetch, and    tessellation    stream      with the state that
 *               the vertex    and geometry    output      raster_state.c and
 *               shader                                    targets.c translate
 *
 * State is the last word of each method, and is translated anew for each draw. Functions that give
 * false or NULL have set the channel's fault. */
#ifndef MODEL_NV_GRAPHICS_ENGINE_H
#define MODEL_NV_GRAPHICS_ENGINE_H

#include "model/nv/channel/state.h"
#include "model/nv/shader/stage.h"
#include "model/raster/assembler.h"
#include "model/raster/tessellator.h"

enum {
    STREAMS = SASS_MARK_STREAM + 1,
    REPORT_KINDS = FIELD_MAX(NVC5C0_SET_REPORT_SEMAPHORE_D__REPORT) + 1,

    BATCH_VERTICES = 1024,
    BATCH_CORNERS = 3 * BATCH_VERTICES, /* Uses of a vertex by a primitive */
};

#define REPORT(name) NVC5C0_SET_REPORT_SEMAPHORE_D__REPORT_##name

/* Memory that only grows, and whose contents last until it is reserved again. */
struct scratch {
    void *data;
    size_t capacity_B;
};

struct stage_scratch {
    struct scratch threads;
    struct scratch records;
    struct scratch extra; /* Fetched vertices, patches, or the marks of emitted vertices */
};

struct primitive {
    const uint32_t *const *vertices; /* Records */
    uint32_t id;
    bool starts_strip;
};

/* Primitives on their way from one stage to the next. */
struct primitives {
    const struct primitive *items;
    size_t count;
    unsigned size; /* In vertices */
};

/* The primitives whose vertices are shaded together. */
struct batch {
    unsigned vertex_count;
    uint32_t indices[BATCH_VERTICES];
    uint32_t instances[BATCH_VERTICES];
    uint16_t recent[BATCH_VERTICES]; /* By the low bits of an index, a vertex that may be it */

    unsigned corner_count;
    uint16_t corners[BATCH_CORNERS];
    const uint32_t *corner_records[BATCH_CORNERS];

    unsigned primitive_count;
    struct primitive primitives[BATCH_CORNERS];
};

struct stream_buffer {
    unsigned components; /* 0 if it takes nothing */
    unsigned stream;
    uint32_t stride_B;
    uint64_t address;
    uint32_t size_B;
    uint8_t attributes[NV_STREAM_OUT_LAYOUT_WORDS * sizeof(uint32_t)];
};

/* The state of the current draw, translated. */
struct draw {
    struct sass_stage storage[NV_PIPELINE_SLOTS];
    const struct sass_stage *stages[NV_PIPELINE_SLOTS]; /* NULL for a slot that is off */
    const struct sass_layout *outputs; /* Of the last stage before the rasteriser */

    uint32_t base_vertex;
    uint32_t base_instance;
    uint32_t vertex_id_base;
    bool provoking_last;

    bool streams_out;
    struct stream_buffer buffers[NV_STREAM_OUT_BUFFERS];

    unsigned raster_stream;
    bool shader_selects_layer;
    uint32_t layer;
    bool shader_sets_point_size;
    float point_size;
    unsigned pixel_input_count;
    uint16_t pixel_inputs[SASS_ATTRIBUTE_WORDS]; /* Their addresses, in the order of a record */

    struct raster_state raster;
    struct sass_pixel_job job;
};

/* Between BEGIN and END, or as SET_DRAW_CONTROL_A says. */
struct draw_control {
    unsigned topology;
    uint32_t instance;
    uint32_t instance_count;
    bool ignores_base_vertex;
    bool ignores_base_instance;
};

struct graphics {
    struct sass_constant_bank banks[NV_BIND_GROUPS][NV_BIND_GROUP_SLOTS];
    uint32_t root_tables[NV_ROOT_TABLES][NV_ROOT_TABLE_SIZE_B / sizeof(uint32_t)];
    uint32_t root_offset_B;

    bool has_begun;
    struct draw_control control;
    uint32_t stream_offsets_B[NV_STREAM_OUT_BUFFERS];
    uint64_t counters[REPORT_KINDS][STREAMS];

    bool records_state;
    struct raster *raster;
    struct draw draw;
    struct batch batch;
    struct tessellation tessellation;
    struct scratch indices;
    struct scratch tessellated;
    struct stage_scratch scratch[NV_PIPELINE_SLOTS];
};

/* engine.c */

/* The word of a method that must have been set. If it was not, the channel has a fault. */
uint32_t need(struct channel *channel, uint32_t method);
float need_float(struct channel *channel, uint32_t method);
uint64_t need_pair(struct channel *channel, uint32_t upper_method);

#define NEED_FIELD(channel, method, field) FIELD_GET(method##__##field, need(channel, method))
#define NEED_FIELD_AT(channel, method, index, field) \
    FIELD_GET(method##__##field, need(channel, NV_AT(method, index)))

static inline bool is_faultless(const struct channel *channel)
{
    return !channel->front.fault->check;
}

void *scratch_reserve(struct channel *channel, struct scratch *scratch, size_t size_B);

/* counters.c */

/* `type` is a value of CLEAR_REPORT_VALUE. */
void clear_counter(struct graphics *graphics, unsigned type);

/* Adds to a counter, if it is switched on. Most have only the first stream. */
void count_in_stream(struct channel *channel, unsigned report, unsigned stream, uint64_t amount);

static inline void count(struct channel *channel, unsigned report, uint64_t amount)
{
    count_in_stream(channel, report, 0, amount);
}

/* draw.c: the methods that begin, make and end draws. It ignores the others. */
bool draw_execute(struct channel *channel, struct method method);

/* record.c */
void record_draw(const struct channel *channel, uint32_t vertex_count);

/* programs.c */
bool read_programs(struct channel *channel, struct draw *draw);

/* Runs threads of a stage, of which `together` must share a warp. */
bool launch_stage(struct channel *channel, enum nv_shader_type type, unsigned primitive_size,
                  struct sass_thread *threads, size_t thread_count, unsigned together);

/* Zeroed threads of a stage, each with `records` poisoned records for its outputs. */
struct sass_thread *reserve_threads(struct channel *channel, enum nv_shader_type type,
                                    size_t thread_count, size_t records);

/* vertices.c: sends instances of an assembler's primitives down the pipeline. `first` is added to
 * the numbers of a draw without indices. */
bool run_vertices(struct channel *channel, const struct assembler *assembler, uint32_t first,
                  const struct draw_control *control);

/* primitives.c: the stages after the vertex shader, and then output_primitive. */
bool run_primitives(struct channel *channel, const struct primitives *primitives);

/* output.c */
bool read_output_state(struct channel *channel, struct draw *draw);
bool output_primitive(struct channel *channel, const struct primitive *primitive, unsigned size,
                      unsigned stream);

/* raster_state.c */
bool read_raster_state(struct channel *channel, struct draw *draw);

/* targets.c. A target that is off has TEXEL_NONE for a format. */
bool read_color_target(struct channel *channel, unsigned index, struct surface *surface);
bool read_zeta_target(struct channel *channel, struct surface *surface);

/* One of the pairs of methods that have a least and a greatest x or y, or a start and a length. */
struct raster_rectangle need_bounds(struct channel *channel, uint32_t horizontal_method);
struct raster_rectangle need_extent(struct channel *channel, uint32_t horizontal_method);

/* clear.c */
bool clear_surface(struct channel *channel, uint32_t word);

#endif
