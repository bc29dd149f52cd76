/* What a graphics pipeline's code depends on, and what the driver learns from it. A part of
 * compiler.h. Both are plain data without padding of any meaning: a cache may hash and store the
 * bytes, so whoever fills one in zeroes it first. */
#ifndef COMPILER_GRAPHICS_H
#define COMPILER_GRAPHICS_H

#include "hw/texel.h"

#define COMPILER_MAX_ATTRIBUTES 32
#define COMPILER_MAX_VERTEX_BINDINGS 32
#define COMPILER_MAX_COLOUR_TARGETS 8
#define COMPILER_MAX_PATCH_VERTICES 32
#define COMPILER_MAX_DISTANCES 8 /* clip and cull together */
#define COMPILER_MAX_STREAMS 4
#define COMPILER_MAX_FEEDBACK_BUFFERS 4
#define COMPILER_MAX_FEEDBACK_WORDS 128 /* that a vertex writes to one buffer */

enum compiler_primitive {
    COMPILER_PRIMITIVE_POINTS,
    COMPILER_PRIMITIVE_LINES,
    COMPILER_PRIMITIVE_TRIANGLES,
    COMPILER_PRIMITIVE_LINES_ADJACENCY,
    COMPILER_PRIMITIVE_TRIANGLES_ADJACENCY,
    COMPILER_PRIMITIVE_PATCHES,
};

struct compiler_attribute {
    struct texel_format format; /* zeroed if the pipeline has no attribute at this location */
    uint16_t binding;
    uint32_t offset_B;
};

/* A stride is dynamic state, so no code depends on it. */
struct compiler_vertex_binding {
    uint32_t is_per_instance;
    uint32_t divisor; /* of the instance; 0 gives every instance the first one's element */
};

struct compiler_colour_target {
    struct texel_format format; /* zeroed if there is no attachment */
    uint8_t write_mask;         /* red is bit 0 */
    bool is_blended;
    bool reads_source_alpha; /* in a blend factor */
};

struct compiler_graphics_state {
    /* Only AMD fetches vertices in the shader. For NVIDIA the driver may leave these zero. */
    struct compiler_attribute attributes[COMPILER_MAX_ATTRIBUTES];
    struct compiler_vertex_binding bindings[COMPILER_MAX_VERTEX_BINDINGS];

    struct compiler_colour_target targets[COMPILER_MAX_COLOUR_TARGETS];

    /* enum compiler_primitive. A dynamic topology stays in its class, with or without adjacency. */
    uint8_t topology;
    uint8_t patch_vertices;
    bool has_lower_left_domain;     /* the tessellation domain's origin */
    bool draws_points_for_polygons; /* the polygon mode, which makes the point size matter */

    /* The view index is in the root, and the last stage before the rasteriser writes it to the
     * layer. Without this it is 0. */
    bool is_multiview;

    uint8_t samples;     /* at the standard positions; 0 means 1 */
    bool shades_samples; /* the state asks for more than one invocation for each pixel */
    bool has_alpha_to_coverage;
    bool has_alpha_to_one;
    bool has_dual_source_blend;
    bool has_depth;
};

enum compiler_tess_domain {
    COMPILER_DOMAIN_NONE,
    COMPILER_DOMAIN_ISOLINES,
    COMPILER_DOMAIN_TRIANGLES,
    COMPILER_DOMAIN_QUADS,
};

enum compiler_tess_spacing {
    COMPILER_SPACING_NONE,
    COMPILER_SPACING_EQUAL,
    COMPILER_SPACING_FRACTIONAL_ODD,
    COMPILER_SPACING_FRACTIONAL_EVEN,
};

/* The execution modes of both tessellation stages together. */
struct compiler_tess_info {
    uint8_t domain;  /* enum compiler_tess_domain */
    uint8_t spacing; /* enum compiler_tess_spacing */
    uint8_t output_vertices;
    bool is_point_mode;

    /* As Vulkan means it with the domain's origin at the upper left. The state's origin has been
     * taken into account. */
    bool is_clockwise;
};

struct compiler_geometry_info {
    uint8_t input;  /* enum compiler_primitive */
    uint8_t output; /* points, or strips of lines or triangles */
    uint8_t invocations;
    uint8_t streams; /* a mask of those that it emits to */
    uint16_t max_vertices;
};

enum compiler_depth_change {
    COMPILER_DEPTH_ANY,
    COMPILER_DEPTH_GREATER,
    COMPILER_DEPTH_LESS,
    COMPILER_DEPTH_UNCHANGED,
};

struct compiler_fragment_info {
    /* For each target, a mask of the channels written. The second source of a dual-source blend is
     * target 1. */
    uint8_t colours[COMPILER_MAX_COLOUR_TARGETS];
    bool writes_depth;
    uint8_t depth_change; /* enum compiler_depth_change */
    bool writes_sample_mask;
    bool writes_memory;
    bool demotes;
    bool has_early_tests;
    bool shades_samples; /* once for each sample, because the state or the shader asks for it */
};

#define COMPILER_FEEDBACK_SKIP UINT8_MAX

/* What transform feedback writes to one buffer for each vertex. */
struct compiler_feedback_buffer {
    uint16_t stride_B;
    uint8_t stream;
    uint8_t word_count; /* 0 if it writes nothing */

    /* For each word, the output: 4 * slot + component (see ir/stage.h), or COMPILER_FEEDBACK_SKIP.
     */
    uint8_t outputs[COMPILER_MAX_FEEDBACK_WORDS];
};

struct compiler_graphics_info {
    struct compiler_tess_info tess;
    struct compiler_geometry_info geometry;
    struct compiler_fragment_info fragment;

    /* Of the last stage before the rasteriser. */
    uint8_t primitive; /* points, lines or triangles */
    uint8_t clip_distances;
    uint8_t cull_distances; /* these follow the clip distances */
    bool writes_point_size;
    bool writes_layer;
    bool writes_viewport;
    bool has_feedback;
    struct compiler_feedback_buffer feedback[COMPILER_MAX_FEEDBACK_BUFFERS];
};

#endif
