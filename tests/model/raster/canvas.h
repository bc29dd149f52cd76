/* The rasteriser on its own: linear attachments in host memory, and a C function for a shader. */
#ifndef TESTS_MODEL_RASTER_CANVAS_H
#define TESTS_MODEL_RASTER_CANVAS_H

#include "model/kernel/hazards.h"
#include "model/raster/raster.h"
#include "tests/harness/check.h"

enum {
    /* More than one tile, and not a whole number of them or of quads. */
    SIDE = 101,
    LAYERS = 2,
};

struct canvas_memory {
    uint32_t code[4];
    union texel_value colors[LAYERS][SIDE][SIDE][RASTER_MAX_SAMPLES];
    struct {
        float depth;
        uint32_t stencil;
    } depths[LAYERS][SIDE][SIDE][RASTER_MAX_SAMPLES];
};

struct canvas {
    struct raster_job job;
    struct raster_state state;
    struct raster *raster;
    struct fault fault;

    /* Runs after the wave's colours have been set to `color`. It may be NULL. */
    void (*shader)(struct raster_wave *wave);
    union texel_value color;

    struct runner runner;
    struct hazards hazards;
    struct mapping mapping;
    struct canvas_memory *memory;
};

/* It starts with one sample and no depth tests. Clip space is the screen, in pixels. A fragment
 * adds 1 to each channel of a target of floats, so that those count how often they were drawn. */
struct canvas *canvas_create(void);
void canvas_destroy(struct canvas *canvas);

/* With Vulkan's standard locations. */
void canvas_set_samples(struct canvas *canvas, unsigned samples);

/* One draw of a list of primitives. False means a fault. */
bool canvas_try_draw(struct canvas *canvas, unsigned primitive_size,
                     const struct raster_vertex *vertices, unsigned vertex_count);
void canvas_draw(struct canvas *canvas, unsigned primitive_size,
                 const struct raster_vertex *vertices, unsigned vertex_count);

/* Draws one clockwise triangle over everything. */
void canvas_fill(struct canvas *canvas, float depth);

static inline struct raster_vertex vertex_at(float x, float y, float z, float w)
{
    return (struct raster_vertex){.position = {x * w, y * w, z * w, w}, .point_size = 1};
}

static inline union texel_value *color_at(struct canvas *canvas, unsigned x, unsigned y)
{
    return canvas->memory->colors[0][y][x];
}

/* The sum of red over all samples of the first layer. */
double canvas_total(struct canvas *canvas);

/* Compares the upper left pixels with rows such as ".#.", in which '#' is a red of 1. No other
 * pixel may be drawn. The list ends with NULL. */
void canvas_expect(struct canvas *canvas, const char *const *rows);

#endif
