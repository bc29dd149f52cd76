/* The fixed-function state of a draw, in no vendor's terms. Where Vulkan has the same enumeration,
 * the values are in Vulkan's order. Zero means "off" wherever it can. */
#ifndef MODEL_RASTER_STATE_H
#define MODEL_RASTER_STATE_H

#include "hw/surface.h"

enum {
    RASTER_MAX_TARGETS = 8,
    RASTER_MAX_VIEWPORTS = 16,
    RASTER_MAX_DISTANCES = 8,
    RASTER_MAX_SAMPLES = 8,
    RASTER_MAX_SIZE = 16384, /* Nothing is drawn beyond this many pixels. */
};

enum raster_compare {
    RASTER_NEVER,
    RASTER_LESS,
    RASTER_EQUAL,
    RASTER_LESS_EQUAL,
    RASTER_GREATER,
    RASTER_NOT_EQUAL,
    RASTER_GREATER_EQUAL,
    RASTER_ALWAYS,
};

/* ---- Primitives ---- */

struct raster_rectangle {
    int32_t left;
    int32_t top;
    int32_t right; /* This and the bottom are outside. */
    int32_t bottom;
};

static inline struct raster_rectangle raster_intersection(struct raster_rectangle first,
                                                          struct raster_rectangle second)
{
    return (struct raster_rectangle){
        .left = MAX(first.left, second.left),
        .top = MAX(first.top, second.top),
        .right = MIN(first.right, second.right),
        .bottom = MIN(first.bottom, second.bottom),
    };
}

/* Triangles and lines are clipped in x and y only to a guard band, as on silicon. So the scissor
 * must be the intersection of all rectangles that the vendor has. */
struct raster_viewport {
    float scale[3];
    float offset[3];
    float min_depth; /* A fragment's depth is always clamped to these, which may be infinite. */
    float max_depth;
    struct raster_rectangle scissor;
};

struct raster_clip {
    bool near;
    bool far;
    bool near_is_minus_w;   /* Else the near plane is z = 0. */
    uint8_t clip_distances; /* Masks of a vertex's distances */
    uint8_t cull_distances;

    /* A primitive whose vertices are all beyond x or y = ±discard * w is dropped; 0 for none. */
    float discard[2];
};

enum raster_polygon_mode {
    RASTER_POLYGON_FILL,
    RASTER_POLYGON_LINE,
    RASTER_POLYGON_POINT,
    RASTER_POLYGON_BOUNDING_BOX, /* Fills the rectangle round the triangle. */
};

/* In Vulkan's units. It applies to triangles, in every polygon mode. */
struct raster_depth_bias {
    float constant;
    float slope;
    float clamp;
};

enum raster_line_mode {
    RASTER_LINE_PARALLELOGRAM,
    RASTER_LINE_RECTANGLE,
    RASTER_LINE_BRESENHAM, /* A pixel is covered in all its samples or in none. */
};

struct raster_lines {
    enum raster_line_mode mode;
    float width;
    uint32_t stipple_factor; /* 0 for no stipple */
    uint16_t stipple_pattern;
};

/* ---- Depth and stencil ---- */

enum raster_stencil_op {
    RASTER_STENCIL_KEEP,
    RASTER_STENCIL_ZERO,
    RASTER_STENCIL_REPLACE,
    RASTER_STENCIL_INCREMENT_CLAMP,
    RASTER_STENCIL_DECREMENT_CLAMP,
    RASTER_STENCIL_INVERT,
    RASTER_STENCIL_INCREMENT_WRAP,
    RASTER_STENCIL_DECREMENT_WRAP,
};

struct raster_stencil_face {
    enum raster_compare compare;
    enum raster_stencil_op fail;
    enum raster_stencil_op depth_fail;
    enum raster_stencil_op pass;
    uint8_t reference;
    uint8_t compare_mask;
    uint8_t write_mask;
};

/* Points and lines face the front. */
struct raster_face {
    bool culled;
    enum raster_polygon_mode polygon_mode;
    struct raster_depth_bias bias;
    struct raster_stencil_face stencil;
};

/* Depth and stencil may share a surface. Without one (TEXEL_NONE), their tests pass. */
struct raster_depth {
    struct surface surface; /* 16, 32, or a layout with depth and stencil */

    bool test;
    bool write; /* Only with `test` */
    enum raster_compare compare;
    bool bounds_test;
    float min_bound;
    float max_bound;
};

struct raster_stencil {
    struct surface surface; /* 8, or a layout with depth and stencil */
    bool test;
};

/* ---- Colour ---- */

enum raster_blend_factor {
    RASTER_ZERO,
    RASTER_ONE,
    RASTER_SOURCE_COLOR,
    RASTER_ONE_MINUS_SOURCE_COLOR,
    RASTER_DESTINATION_COLOR,
    RASTER_ONE_MINUS_DESTINATION_COLOR,
    RASTER_SOURCE_ALPHA,
    RASTER_ONE_MINUS_SOURCE_ALPHA,
    RASTER_DESTINATION_ALPHA,
    RASTER_ONE_MINUS_DESTINATION_ALPHA,
    RASTER_CONSTANT_COLOR,
    RASTER_ONE_MINUS_CONSTANT_COLOR,
    RASTER_CONSTANT_ALPHA,
    RASTER_ONE_MINUS_CONSTANT_ALPHA,
    RASTER_SOURCE_ALPHA_SATURATE,
    RASTER_SOURCE1_COLOR,
    RASTER_ONE_MINUS_SOURCE1_COLOR,
    RASTER_SOURCE1_ALPHA,
    RASTER_ONE_MINUS_SOURCE1_ALPHA,
};

enum raster_blend_op {
    RASTER_BLEND_ADD,
    RASTER_BLEND_SUBTRACT,
    RASTER_BLEND_REVERSE_SUBTRACT,
    RASTER_BLEND_MIN,
    RASTER_BLEND_MAX,
};

struct raster_blend {
    enum raster_blend_op op;
    enum raster_blend_factor source;
    enum raster_blend_factor destination;
};

struct raster_target {
    uint8_t write_mask; /* Bits for red, green, blue and alpha; 0 if there is no target. */
    struct surface surface;

    bool blends; /* Ignored for integers. */
    struct raster_blend color;
    struct raster_blend alpha;

    /* A logic operation replaces blending, and leaves floats and sRGB as the shader gave them. Its
     * value is Vulkan's, which is a truth table: the result for source s and destination d is bit
     * 3 - 2s - d. */
    bool has_logic_op;
    uint8_t logic_op;
};

/* ---- Samples and the shader ---- */

struct raster_multisample {
    unsigned samples; /* 1, 2, 4 or 8, as every attachment has */

    /* In sixteenths of a pixel from its upper left corner, by the pixel's lane in its quad, the
     * sample, and x or y. A single sample is normally at (8, 8). */
    uint8_t locations[4][RASTER_MAX_SAMPLES][2];
    uint8_t mask;

    /* The shader runs once for each of these sets of samples; for none, once for the pixel. */
    unsigned group_count;
    uint8_t groups[RASTER_MAX_SAMPLES];

    bool alpha_to_coverage; /* From colors[0][3] */
    bool alpha_to_one;
};

/* What the hardware has been told of the fragment shader. Depth and stencil are tested before it
 * runs if it has early tests, or none of the other properties and no alpha to coverage. */
struct raster_shader {
    bool early_tests;
    bool kills;
    bool has_side_effects;
    bool writes_depth;
    bool writes_stencil_reference;
    bool writes_sample_mask;
};

struct raster_state {
    struct raster_clip clip;
    struct raster_viewport viewports[RASTER_MAX_VIEWPORTS];
    bool discards; /* Primitives are counted and dropped. */

    bool front_is_clockwise; /* As in Vulkan: seen with y downwards. */
    struct raster_face front;
    struct raster_face back;
    struct raster_lines lines;

    struct raster_multisample multisample;
    struct raster_shader shader;
    struct raster_depth depth;
    struct raster_stencil stencil;
    struct raster_target targets[RASTER_MAX_TARGETS];
    float blend_constants[4];
};

#endif
