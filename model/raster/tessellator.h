/* The fixed-function tessellator: from a patch's levels to points of its domain and primitives.
 *
 * Coordinates are multiples of 2^-16, so 1 - u and 1 - u - v are exact, and the points of an outer
 * edge depend on its level alone and are symmetric, as Vulkan's invariance rules demand. */
#ifndef MODEL_RASTER_TESSELLATOR_H
#define MODEL_RASTER_TESSELLATOR_H

#include "util/macros.h"

enum {
    TESS_MAX_LEVEL = 64,
    TESS_MAX_POINTS = (TESS_MAX_LEVEL + 1) * (TESS_MAX_LEVEL + 1),
    TESS_MAX_INDICES = TESS_MAX_LEVEL * TESS_MAX_LEVEL * 2 * 3,
};

enum tess_domain {
    TESS_ISOLINES,
    TESS_TRIANGLES,
    TESS_QUADS,
};

enum tess_spacing {
    TESS_EQUAL,
    TESS_FRACTIONAL_ODD,
    TESS_FRACTIONAL_EVEN,
};

struct tess_mode {
    enum tess_domain domain;
    enum tess_spacing spacing;
    bool points;
    bool clockwise; /* As Vulkan means it with the domain's origin at the upper left. */
};

/* About 80 KiB. */
struct tessellation {
    unsigned point_count;
    float u[TESS_MAX_POINTS];
    float v[TESS_MAX_POINTS];

    unsigned primitive_size; /* 1, 2 or 3 indices */
    unsigned primitive_count;
    uint16_t indices[TESS_MAX_INDICES];
};

/* The levels are in Vulkan's order: for isolines outer[0] is the number of lines, and outer[1] that
 * of their segments. A patch that is discarded has no points and no primitives. */
void tessellate(const struct tess_mode *mode, const float outer[4], const float inner[2],
                struct tessellation *result);

#endif
