/* The graphics pipeline of gfx10.3, as the command processor sees it: it runs one draw.
 *
 * The hardware has four stages, of which a draw uses some:
 *
 *     hull (LS-HS)      the vertex and control shaders, merged; then the tessellator
 *     merged (ES-GS)    a primitive shader (NGG), which exports; or a legacy geometry shader, which
 *                       writes a ring
 *     vertex (VS)       without NGG: the last shader before the rasteriser, or one that copies
 *                       from that ring. Only this stage streams out.
 *     pixel (PS)
 *
 * An engine belongs to one queue, like the shader core that it uses. */
#ifndef MODEL_AMD_DRAW_DRAW_H
#define MODEL_AMD_DRAW_DRAW_H

#include "hw/amd/pm4/packets.h"
#include "model/amd/shader/ports.h"
#include "model/amd/shader/stage.h"
#include "model/kernel/front_end.h"
#include "model/raster/assembler.h"
#include "model/raster/tessellator.h"

enum {
    STREAMOUT_BUFFER_COUNT = 4
};

/* A stage before the rasteriser. */
struct geometry_stage {
    bool enabled;
    struct shader_stage shader;
    uint64_t user_data_address; /* The first two SGPRs of a merged stage */
    unsigned last_vertex_vgpr;  /* Of the four that describe a vertex */
    bool loads_offchip_offset;
};

struct draw_tessellation {
    unsigned patches_per_group;
    unsigned output_points;
    struct tess_mode mode;
    float max_level;

    uint64_t factor_ring;
    uint32_t factor_ring_B;
    unsigned offchip_buffers;
    uint32_t offchip_buffer_B;
};

/* How the merged stage is cut into subgroups, and what it makes of them. */
struct draw_subgroups {
    unsigned max_vertices;
    unsigned max_primitives; /* Before instancing */
    unsigned last_primitive_vgpr;
    unsigned vertex_stride; /* What a vertex's index is multiplied by */
    bool passes_through;
    bool has_own_provoking_vertices;

    bool has_geometry_shader;
    unsigned instances;
    bool separates_instances;
    unsigned max_emitted_vertices;
    unsigned amplification; /* The primitives that NGG reckons with for each of the input's */

    /* A legacy geometry shader's ring; the last offset is the size of all that a thread writes. */
    uint64_t ring_B;
    uint32_t stream_offsets_dwords[STREAM_COUNT + 1];
};

struct draw_streamout {
    unsigned streams; /* A bit for each */
    unsigned rasterised_stream;
    uint8_t buffers[STREAM_COUNT]; /* A bit for each */
    uint32_t sizes_dwords[STREAMOUT_BUFFER_COUNT];
    uint32_t strides_dwords[STREAMOUT_BUFFER_COUNT];

    bool loads_config;
    unsigned loaded_offsets; /* A bit for each buffer */
};

/* How exports become the rasteriser's primitives. */
struct draw_output {
    struct export_layout layout;
    unsigned primitive_size;
    bool has_rectangles;  /* Each triangle stands for the rectangle round it. */
    uint32_t vs_out_cntl; /* PA_CL_VS_OUT_CNTL */
    bool provoking_last;
    bool resets_stipple_each_line;

    float point_size; /* Unless the vertices have their own, which these two limit */
    float min_point_size;
    float max_point_size;
};

struct draw_pixels {
    bool enabled;
    struct shader_stage shader;
    struct pixel_layout layout;
    unsigned needed_exports; /* A bit for each enum amd_export_target */
    bool coverage_follows_depth;

    /* The SPI_* registers of these names */
    uint32_t input_ena;
    uint32_t input_addr;
    uint32_t baryc_cntl;
};

struct draw {
    struct assembler assembler;
    uint32_t index_offset;
    uint32_t instance_count;
    bool loads_primitive_id; /* Into the vertices of the vertex stage */

    struct geometry_stage hull;
    struct geometry_stage merged;
    struct geometry_stage vertex;
    struct draw_tessellation tessellation;
    struct draw_subgroups subgroups;
    struct draw_streamout streamout;
    struct draw_output output;
    struct draw_pixels pixels;
    struct raster_state raster;
};

struct draw_counts {
    uint64_t statistics[PIPELINESTAT_COUNT];
    uint64_t samples_passed;
    uint64_t streamout[STREAM_COUNT][STREAMOUTSTAT_COUNT];
};

/* What a draw takes over from those before it. */
struct draw_progress {
    uint32_t filled_dwords[STREAMOUT_BUFFER_COUNT];
    uint32_t next_factors_B;
    uint32_t next_offchip_buffer;
};

/* How many vertices the primitives have that leave the input assembler or the tessellator. */
unsigned draw_input_primitive_size(const struct draw *draw);

/* NULL if the host is out of memory. The core and the front end must outlive it. */
struct draw_engine *draw_engine_create(struct runner *core, struct front_end *front);
void draw_engine_destroy(struct draw_engine *engine);

/* Runs a draw to its end, as the front end's current command. False means a fault. */
bool draw_engine_run(struct draw_engine *engine, const struct draw *draw,
                     struct draw_progress *progress, struct draw_counts *counts);

#endif
