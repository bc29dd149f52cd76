/* Primitive assembly: cuts a stream of indices into points, lines, triangles or patches. */
#ifndef MODEL_RASTER_ASSEMBLER_H
#define MODEL_RASTER_ASSEMBLER_H

#include "util/macros.h"

enum {
    MAX_PATCH_VERTICES = 32
};

enum topology {
    TOPOLOGY_POINT_LIST,
    TOPOLOGY_LINE_LIST,
    TOPOLOGY_LINE_STRIP,
    TOPOLOGY_TRIANGLE_LIST,
    TOPOLOGY_TRIANGLE_STRIP,
    TOPOLOGY_TRIANGLE_FAN,
    TOPOLOGY_LINE_LIST_ADJACENCY,
    TOPOLOGY_LINE_STRIP_ADJACENCY,
    TOPOLOGY_TRIANGLE_LIST_ADJACENCY,
    TOPOLOGY_TRIANGLE_STRIP_ADJACENCY,
    TOPOLOGY_PATCH_LIST,
};

/* The caller sets the first group of fields and zeroes the rest. A copy made before the first
 * assembler_next starts again, for the next instance. */
struct assembler {
    enum topology topology;
    unsigned patch_vertices;
    bool provoking_last;  /* Turns triangles so that the provoking vertex is last, not first. */
    bool keeps_adjacency; /* Else the adjacent vertices are dropped, as without a geometry stage. */

    uint32_t count;
    unsigned index_size_B; /* 1, 2 or 4; or 0 for the indices 0, 1, 2 and so on */
    const void *indices;
    uint32_t readable_count; /* The indices from here on read as 0. */
    bool restarts;
    uint32_t restart_index;

    uint32_t run_start; /* A run is the indices between two restarts. */
    uint32_t run_length;
    uint32_t next_in_run;
    uint64_t next_run_start;
    uint32_t next_id;
};

struct assembled {
    uint32_t id;                          /* Counts from 0, and through restarts. */
    bool starts_strip;                    /* Also true for each primitive of a list. */
    uint32_t indices[MAX_PATCH_VERTICES]; /* In the order in which a geometry stage sees them */
};

/* How many indices each primitive has. */
unsigned assembler_primitive_size(const struct assembler *assembler);

/* False when there is no whole primitive left. */
bool assembler_next(struct assembler *assembler, struct assembled *primitive);

#endif
