/* NVIDIA's streaming multiprocessors, as the 3D engine sees them: they run the stages of a draw.
 *
 * A vertex is a record of words, with only the attributes that a program header declares. The
 * engine owns all records, and says which of them each thread reads and writes. */
#ifndef MODEL_NV_SHADER_STAGE_H
#define MODEL_NV_SHADER_STAGE_H

#include "hw/nv/sph.h"
#include "model/nv/shader/dispatch.h"
#include "model/raster/raster.h"

enum {
    SASS_ATTRIBUTE_WORDS = NV_ATTRIBUTE_END / sizeof(uint32_t),
    SASS_NO_SLOT = UINT8_MAX,

    /* What a geometry thread says of each vertex that it emits. */
    SASS_MARK_STREAM = 0x3,
    SASS_MARK_ENDS_STRIP = 0x4,
};

/* Where the attributes are in a record. */
struct sass_layout {
    unsigned words;
    uint8_t slots[SASS_ATTRIBUTE_WORDS]; /* By an attribute's address in words */
};

struct sass_stage {
    struct sass_dispatch dispatch; /* It has no grid, shared memory or barriers. */
    struct nv_sph header;
    enum nv_shader_type type;
    struct sass_layout inputs;
    struct sass_layout outputs;

    /* That of the records which it reads. A vertex and a pixel shader get records made for them. */
    const struct sass_layout *earlier;
    unsigned patch_words;
    bool helpers_skip_loads; /* Of global memory */
};

/* A thread of a stage before the rasteriser. */
struct sass_thread {
    const uint32_t *const *vertices; /* Those of its primitive; for a vertex shader, its own */
    uint32_t *outputs;               /* A record; for geometry, room for as many as it may emit. */
    uint32_t *patch;
    uint8_t *marks;

    uint32_t primitive_id;
    uint32_t invocation;
    float domain_point[2];

    uint32_t emitted; /* A geometry thread sets these two. */
    bool is_final;
};

struct sass_launch {
    const struct sass_stage *stage;
    unsigned primitive_size; /* In vertices */
    struct sass_thread *threads;
    size_t thread_count;
    unsigned threads_together; /* Each run of this many shares a warp. */
};

struct sass_pixel_job {
    struct raster_job raster;
    const struct sass_core *core;
    const struct sass_stage *stage;
    bool centroid_is_sample;
    bool coverage_is_tested; /* The shader sees only the samples that pass depth and stencil. */
};

/* Fills in the rest of a stage that has its dispatch and its header. */
void sass_stage_init(struct sass_stage *stage);

/* Runs the threads, as sass_core_dispatch does a grid's. */
bool sass_core_launch(struct sass_core *core, const struct sass_launch *launch,
                      struct memory *memory, struct fault *fault);

/* A job for the rasteriser, without a shader if `stage` is NULL. */
struct sass_pixel_job sass_pixel_job(struct sass_core *core, const struct sass_stage *stage,
                                     struct memory *memory, const atomic_bool *cancel);

static inline bool sass_has_attribute(const struct sass_layout *layout, unsigned address)
{
    return layout->slots[address / sizeof(uint32_t)] != SASS_NO_SLOT;
}

/* A vector that a record lacks reads as (0, 0, 0, 1). */
static inline uint32_t sass_attribute(const struct sass_layout *layout, const uint32_t *record,
                                      unsigned address)
{
    unsigned word = address / sizeof(uint32_t);
    if (layout->slots[word] != SASS_NO_SLOT)
        return record[layout->slots[word]];

    bool is_vector = address >= NV_ATTRIBUTE_POSITION && address < NV_ATTRIBUTE_GENERIC_END;
    return is_vector && word % 4 == 3 ? float_to_bits(1) : 0;
}

#endif
