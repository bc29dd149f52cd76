/* A stream with all the state that a draw on AMD's model needs. Each of its pipelines turns three
 * vertices into a triangle that fills a small target with SEED. */
#ifndef TESTS_MODEL_AMD_CANVAS_H
#define TESTS_MODEL_AMD_CANVAS_H

#include "tests/model/commands.h"

enum pipeline {
    NGG,
    LEGACY,
    GEOMETRY,     /* A legacy geometry shader and its copy shader */
    TESSELLATION, /* With a legacy vertex stage */
};

enum stage {
    HULL,
    MERGED,
    VERTEX,
    PIXEL,
    STAGE_COUNT,
};

enum {
    CANVAS_SIDE = 8,
    CANVAS_ROW_WORDS = 64,
    MAX_SOURCE_B = 1024,
};

/* The first two SGPRs of each stage point to `scene.data`, which also serves as the rings. */
struct amd_canvas {
    struct scene scene;
    struct gpu_buffer code;
    struct gpu_buffer target;
    struct gpu_buffer depth;
    char sources[STAGE_COUNT][MAX_SOURCE_B];
};

void canvas_begin(struct amd_canvas *canvas, enum pipeline pipeline);

/* Changes to another pipeline's registers. All draws run the shaders that each stage has last. */
void canvas_bind(struct amd_canvas *canvas, enum pipeline pipeline);

/* Writes a register of any space. */
void canvas_set(struct amd_canvas *canvas, uint32_t address, uint32_t value);

/* Replaces the first `old` in a shader's text. */
void canvas_edit(struct amd_canvas *canvas, enum stage stage, const char *old, const char *new);

/* Adds a depth target that every pixel passes and writes. */
void canvas_add_depth(struct amd_canvas *canvas);

void canvas_draw(struct amd_canvas *canvas);
void canvas_event(struct amd_canvas *canvas, enum pm4_event event, unsigned index);

/* Assembles the shaders and runs the stream; gives what the model printed. */
const char *canvas_run(struct amd_canvas *canvas);

/* How many pixels hold SEED. */
unsigned canvas_count_drawn(const struct amd_canvas *canvas);

#endif
