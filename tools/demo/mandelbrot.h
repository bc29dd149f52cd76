/* The Mandelbrot set, from a compute shader and from the CPU. Both work in fixed point, so they
 * must agree exactly. */
#ifndef TOOLS_DEMO_MANDELBROT_H
#define TOOLS_DEMO_MANDELBROT_H

#include "tools/demo/gpu.h"

/* A point that is still inside the circle after this many steps belongs to the set. */
#define STEP_LIMIT 200

/* Writes each pixel's number of steps, row by row, and returns how many differ from the CPU's. */
unsigned mandelbrot_compute(const struct gpu *gpu, int width, int height, uint32_t *steps);

#endif
