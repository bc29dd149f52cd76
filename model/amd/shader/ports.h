/* What connects the waves of a draw with the fixed-function units: where their exports and messages
 * go, and what they interpolate. The stage that launches a group sets these up, and reads them once
 * the group has ended. */
#ifndef MODEL_AMD_SHADER_PORTS_H
#define MODEL_AMD_SHADER_PORTS_H

#include "hw/amd/pm4/registers.h"
#include "model/raster/raster.h"
#include "util/bitset.h"

enum {
    MAX_SUBGROUP_THREADS = 256,
    MAX_POSITION_EXPORTS = 4,
    STREAM_COUNT = 4,
    NO_COLOR_TARGET = RASTER_MAX_TARGETS,
};

/* ---- Vertices and primitives ---- */

/* What one thread has exported, for its vertex and for its primitive. */
struct export_record {
    uint32_t thread;
    float positions[MAX_POSITION_EXPORTS][4];
    uint32_t parameters[][4];
};

struct export_layout {
    bool is_ngg;
    unsigned position_count;
    unsigned vertex_parameters;
    unsigned all_parameters; /* Those of the primitive follow those of the vertex. */
    size_t record_B;
};

struct geometry_port {
    const struct export_layout *layout;
    uint8_t *records; /* One for each thread of the subgroup */
    unsigned thread_count;

    /* Set by GS_ALLOC_REQ, or at the launch of a legacy vertex shader. */
    bool allocated;
    unsigned vertex_count;
    unsigned primitive_count;

    uint64_t has_position[BITSET_WORDS(MAX_SUBGROUP_THREADS)];
    uint64_t has_primitive[BITSET_WORDS(MAX_SUBGROUP_THREADS)];
    uint32_t primitives[MAX_SUBGROUP_THREADS];
};

static inline struct export_record *port_record(const struct geometry_port *port, unsigned thread)
{
    return (struct export_record *)(port->records + thread * port->layout->record_B);
}

/* Makes room for that many exports, which the subgroup's threads must then make. */
void port_allocate(struct geometry_port *port, unsigned vertex_count, unsigned primitive_count);

/* ---- A legacy geometry shader ---- */

struct gs_message {
    uint64_t lanes;
    uint8_t stream;
    bool emits;
    bool cuts;
};

/* What one wave has sent. The messages are on the heap, and stay there for the next wave. */
struct gs_log {
    uint32_t wave_id;
    bool done;
    uint64_t lanes_in_strip[STREAM_COUNT]; /* They have emitted since their last cut. */
    size_t count;
    size_t capacity;
    struct gs_message *messages;
};

/* ---- Pixels ---- */

/* A target's part of CB_TARGET_MASK, CB_SHADER_MASK or SPI_SHADER_COL_FORMAT. */
static inline unsigned target_field(uint32_t word, unsigned target)
{
    return word >> target * TARGET_FIELD_BITS & low_bits(TARGET_FIELD_BITS);
}

/* The registers of these names, but for those of the last group. */
struct pixel_layout {
    uint32_t input_cntl[SPI_PS_INPUT_CNTL_0_COUNT];
    uint32_t interp_control;
    uint32_t col_format;
    uint32_t z_format;

    unsigned vertex_inputs;
    unsigned all_inputs;                 /* Those of the primitive follow those of the vertices. */
    uint8_t targets[RASTER_MAX_TARGETS]; /* By export; or NO_COLOR_TARGET */
    bool kills;
};

struct pixel_port {
    const struct pixel_layout *layout;
    const struct export_layout *exports;
    struct raster_wave *wave; /* A source's `id` is the thread that exported its primitive. */
    uint32_t prim_mask;       /* What M0 must hold for interpolation */

    unsigned exported; /* A bit for each enum amd_export_target */
    bool done;
};

#endif
