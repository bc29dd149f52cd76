#include "model/raster/assembler.h"

/* A primitive has `size` indices, and the next one starts `step` further on. */
static const struct {
    uint8_t size;
    uint8_t step;
    uint8_t plain_size; /* Without the adjacent vertices */
} topologies[] = {
    [TOPOLOGY_POINT_LIST] = {1, 1, 1},
    [TOPOLOGY_LINE_LIST] = {2, 2, 2},
    [TOPOLOGY_LINE_STRIP] = {2, 1, 2},
    [TOPOLOGY_TRIANGLE_LIST] = {3, 3, 3},
    [TOPOLOGY_TRIANGLE_STRIP] = {3, 1, 3},
    [TOPOLOGY_TRIANGLE_FAN] = {3, 1, 3},
    [TOPOLOGY_LINE_LIST_ADJACENCY] = {4, 4, 2},
    [TOPOLOGY_LINE_STRIP_ADJACENCY] = {4, 1, 2},
    [TOPOLOGY_TRIANGLE_LIST_ADJACENCY] = {6, 6, 3},
    [TOPOLOGY_TRIANGLE_STRIP_ADJACENCY] = {6, 2, 3},
};

unsigned assembler_primitive_size(const struct assembler *assembler)
{
    if (assembler->topology == TOPOLOGY_PATCH_LIST)
        return assembler->patch_vertices;

    return assembler->keeps_adjacency ? topologies[assembler->topology].size
                                      : topologies[assembler->topology].plain_size;
}

static uint32_t index_at(const struct assembler *assembler, uint32_t position)
{
    if (!assembler->index_size_B)
        return position;
    if (position >= assembler->readable_count)
        return 0;

    const uint8_t *bytes = assembler->indices;
    bytes += (size_t)position * assembler->index_size_B;
    if (assembler->index_size_B == sizeof(uint8_t))
        return *bytes;

    if (assembler->index_size_B == sizeof(uint16_t)) {
        uint16_t narrow;
        memcpy(&narrow, bytes, sizeof(narrow));
        return narrow;
    }

    uint32_t wide;
    memcpy(&wide, bytes, sizeof(wide));
    return wide;
}

static bool begin_run(struct assembler *assembler)
{
    if (assembler->next_run_start >= assembler->count)
        return false;

    uint32_t start = assembler->next_run_start;
    uint32_t end = assembler->count;
    if (assembler->restarts && assembler->index_size_B) {
        end = start;
        while (end < assembler->count && index_at(assembler, end) != assembler->restart_index)
            end++;
    }

    assembler->run_start = start;
    assembler->run_length = end - start;
    assembler->next_in_run = 0;
    assembler->next_run_start = (uint64_t)end + 1;
    return true;
}

/* Moves the first `count` places to the front by `turn`, which keeps a triangle's winding. */
static void rotate(uint32_t *places, unsigned count, unsigned turn)
{
    uint32_t before[6];

    memcpy(before, places, count * sizeof(*places));
    for (unsigned i = 0; i < count; i++)
        places[i] = before[(i + turn) % count];
}

static void place_in_adjacency_strip(const struct assembler *assembler, uint32_t *places)
{
    uint32_t first = assembler->next_in_run;
    bool is_last = assembler->run_length - first < 8;
    uint32_t behind = first ? first - 2 : 1;
    uint32_t ahead = first + (is_last ? 5 : 6);

    if (first / 2 % 2 == 0) {
        const uint32_t even[] = {first, behind, first + 2, ahead, first + 4, first + 3};
        memcpy(places, even, sizeof(even));
        return;
    }

    const uint32_t odd[] = {first, first + 3, first + 4, ahead, first + 2, behind};
    memcpy(places, odd, sizeof(odd));
    if (assembler->provoking_last)
        rotate(places, 6, 4);
}

/* The places in the run of the next primitive's vertices. */
static void place_vertices(const struct assembler *assembler, unsigned size, uint32_t *places)
{
    uint32_t first = assembler->next_in_run;

    for (unsigned i = 0; i < size; i++)
        places[i] = first + i;

    if (assembler->topology == TOPOLOGY_TRIANGLE_STRIP && first % 2) {
        places[1] = first + 2;
        places[2] = first + 1;
        if (assembler->provoking_last)
            rotate(places, 3, 2);
    } else if (assembler->topology == TOPOLOGY_TRIANGLE_FAN) {
        places[0] = 0;
        if (!assembler->provoking_last)
            rotate(places, 3, 1);
    } else if (assembler->topology == TOPOLOGY_TRIANGLE_STRIP_ADJACENCY) {
        place_in_adjacency_strip(assembler, places);
    }
}

static void drop_adjacency(unsigned plain_size, uint32_t *places)
{
    if (plain_size == 2) {
        places[0] = places[1];
        places[1] = places[2];
    } else {
        places[1] = places[2];
        places[2] = places[4];
    }
}

bool assembler_next(struct assembler *assembler, struct assembled *primitive)
{
    bool is_patch = assembler->topology == TOPOLOGY_PATCH_LIST;
    unsigned size = is_patch ? assembler->patch_vertices : topologies[assembler->topology].size;
    unsigned step = is_patch ? size : topologies[assembler->topology].step;
    if (size == 0 || size > MAX_PATCH_VERTICES)
        return false;

    while (assembler->run_length - assembler->next_in_run < size) {
        if (!begin_run(assembler))
            return false;
    }

    unsigned kept = assembler_primitive_size(assembler);
    place_vertices(assembler, size, primitive->indices);
    if (kept < size)
        drop_adjacency(kept, primitive->indices);
    for (unsigned i = 0; i < kept; i++)
        primitive->indices[i] = index_at(assembler, assembler->run_start + primitive->indices[i]);

    primitive->id = assembler->next_id++;
    primitive->starts_strip = assembler->next_in_run == 0 || step == size;
    assembler->next_in_run += step;
    return true;
}
