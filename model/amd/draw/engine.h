/* What the files of the draw engine share. Functions that give false have set the fault.
 *
 * Each stage gathers a batch of groups, runs them on the pool's threads, and then hands their
 * results to the next stage in order. */
#ifndef MODEL_AMD_DRAW_ENGINE_H
#define MODEL_AMD_DRAW_ENGINE_H

#include "model/amd/draw/draw.h"

enum {
    BATCH_GROUPS = 32,
    VERTEX_VGPRS = 4,
    MAX_PRIMITIVE_VERTICES = 6,
    MAX_SUBGROUP_WAVES = MAX_SUBGROUP_THREADS / 32,
};

/* The VGPRs that describe a vertex from the index buffer... */
enum {
    VERTEX_INDEX = 0,
    VERTEX_THREAD = 1,       /* In the hull stage */
    VERTEX_PRIMITIVE_ID = 2, /* In the vertex stage */
    VERTEX_INSTANCE = 3,
};

/* ...and one from the tessellator. */
enum {
    VERTEX_U,
    VERTEX_V,
    VERTEX_PATCH_IN_GROUP,
    VERTEX_PATCH_ID,
};

struct input_vertex {
    uint32_t vgprs[VERTEX_VGPRS];
};

/* What all primitives of a subgroup have in common. */
struct origin {
    uint32_t offchip_offset_B;
    uint32_t stream;
};

struct input_primitive {
    struct input_vertex vertices[MAX_PRIMITIVE_VERTICES];
    uint32_t id;
    bool starts_strip;
    struct origin origin;
};

struct subgroup_primitive {
    uint8_t vertices[MAX_PRIMITIVE_VERTICES];
    uint8_t instance;
    bool starts_strip;
    uint32_t id;
};

/* The vertex stage's subgroups are single waves. */
struct subgroup {
    struct origin origin;
    unsigned vertex_count;
    unsigned primitive_count;
    struct input_vertex vertices[MAX_SUBGROUP_THREADS];
    struct subgroup_primitive primitives[MAX_SUBGROUP_THREADS];

    struct geometry_port port;
    struct gs_log logs[MAX_SUBGROUP_WAVES];

    unsigned streamed_vertices;
    uint32_t first_streamed_vertex;
};

/* The subgroups that wait for a stage. The last takes more primitives until it is full. */
struct batch {
    bool (*run)(struct draw_engine *engine);
    unsigned primitive_size;
    unsigned max_vertices;
    unsigned max_primitives;
    unsigned max_groups;
    unsigned instances;
    bool separates_instances;
    unsigned reused_vertices; /* A bit for each vertex of a primitive that may share a thread */

    unsigned count;
    struct subgroup groups[BATCH_GROUPS];
};

struct patch_group {
    unsigned patch_count;
    uint32_t ids[MAX_SUBGROUP_THREADS];
    struct input_vertex vertices[MAX_SUBGROUP_THREADS];
    uint32_t factors_B;
    uint32_t offchip_offset_B;
};

struct patch_batch {
    unsigned max_groups;
    unsigned count;
    struct patch_group groups[BATCH_GROUPS];
    struct tessellation tessellation;
};

struct draw_engine {
    struct runner *runner;
    struct front_end *front;
    struct raster *raster;

    /* The rest is the current draw's. */
    const struct draw *draw;
    struct draw_progress *progress;
    struct draw_counts *counts;
    struct raster_job pixel_job;
    uint32_t first_filled_dwords[STREAMOUT_BUFFER_COUNT];
    uint32_t streamed_vertices[STREAM_COUNT];

    struct patch_batch patches;
    struct batch merged;
    struct batch vertices;
};

/* launch.c */

/* How the groups of a stage start. Each function takes a group's number in its batch. */
struct launcher {
    const char *name;
    unsigned (*count_threads)(const struct draw_engine *engine, unsigned number);

    /* Fills in a wave's registers and its group's ports. Returns the scratch offset's SGPR. */
    unsigned (*load)(struct draw_engine *engine, unsigned number, struct wave *wave);
};

bool launch_groups(struct draw_engine *engine, const struct launcher *launcher,
                   const struct geometry_stage *stage, unsigned group_count);

/* How many of a group's first `threads` threads are in this wave. */
unsigned threads_in_wave(const struct wave *wave, unsigned threads);

/* Gives the wave's threads their vertices, of the group's `count`, from that VGPR on. */
void load_vertices(const struct geometry_stage *stage, struct wave *wave, unsigned first_vgpr,
                   const struct input_vertex *vertices, unsigned count);

/* The SGPRs of a merged stage. Those that are not named here have one use in each stage. */
enum {
    MERGED_SGPR_WAVE_INFO = 3,
    MERGED_SGPR_SCRATCH_OFFSET = 5,
    MERGED_SGPR_USER_DATA = 8,
};

/* Fills in those that both have, for the group's numbers of threads in each half. */
void load_merged_scalars(const struct geometry_stage *stage, struct wave *wave,
                         unsigned first_half_threads, unsigned second_half_threads);

/* batch.c */
bool batch_add(struct draw_engine *engine, struct batch *batch,
               const struct input_primitive *primitive);
bool batch_flush(struct draw_engine *engine, struct batch *batch);

/* draw.c: the stages that follow the input assembler or the tessellator */
bool engine_add_primitive(struct draw_engine *engine, const struct input_primitive *primitive);
bool engine_flush_primitives(struct draw_engine *engine);

/* hull.c */
bool hull_begin(struct draw_engine *engine);
bool hull_add_patch(struct draw_engine *engine, const struct input_vertex *vertices, uint32_t id);
bool hull_flush(struct draw_engine *engine);

/* merged.c and vertex.c, for input primitives of that many vertices */
bool merged_begin(struct draw_engine *engine, unsigned primitive_size);
void vertex_begin(struct draw_engine *engine, unsigned primitive_size);

/* gs_ring.c */

/* The bytes of the ring that each subgroup of a legacy geometry shader has, and where a wave's are.
 */
uint64_t gs_ring_subgroup_B(const struct draw *draw);
uint32_t gs_ring_offset_B(const struct draw *draw, unsigned number, unsigned wave);

/* Runs the copy shader on all that the merged stage's batch has emitted. */
bool gs_ring_copy(struct draw_engine *engine);

/* output.c */

/* Gives a subgroup of `thread_count` threads a port. */
bool output_open(struct draw_engine *engine, struct subgroup *group, unsigned thread_count);

/* Hands the rasteriser all that a batch has exported. */
bool output_batch(struct draw_engine *engine, const struct batch *batch);

/* pixel.c */
bool pixel_begin(struct draw_engine *engine);

#endif
