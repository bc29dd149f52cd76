/* Where the samples of a wave's pixels lie in an attachment. */
#include "model/raster/shape.h"

#include <inttypes.h>

uint64_t lanes_with_samples(const uint8_t *coverage, unsigned quad_count, unsigned samples)
{
    const uint32_t each_byte = 0x01010101;
    uint64_t lanes = 0;

    for (unsigned quad = 0; quad < quad_count; quad++) {
        uint32_t bytes;
        memcpy(&bytes, &coverage[4 * quad], sizeof(bytes));
        bytes &= samples * each_byte;

        /* Folds each byte into its lowest bit, and then multiplies those four together. */
        bytes |= bytes >> 4;
        bytes |= bytes >> 2;
        bytes |= bytes >> 1;
        lanes |= (uint64_t)((bytes & each_byte) * 0x10204080U >> 28) << 4 * quad;
    }
    return lanes;
}

static bool touch_run(struct tile_worker *worker, enum access access, uint64_t address,
                      uint64_t size_B, uint8_t **host)
{
    enum memory_result result =
        memory_range(worker->port, access, address, size_B, host, worker->fault);

    if (result == MEMORY_SPLIT)
        return fault_set(worker->fault, "misaligned",
                         "an attachment's element at 0x%" PRIx64 " lies in two mappings", address);
    return result == MEMORY_OK;
}

/* The pixels of one row of a wave, whose bytes follow each other. */
struct run {
    uint64_t address;
    unsigned count;
    uint8_t slots[RASTER_MAX_LANES]; /* Where in `hosts` each belongs */
};

static bool finish_run(struct tile_worker *worker, const struct attachment_access *access,
                       struct run *run, uint8_t **hosts)
{
    unsigned count = run->count;
    size_t size_B = access->size_B;
    uint8_t *host;

    run->count = 0;
    if (count == 0)
        return true;

    enum memory_result result = memory_range(worker->port, access->access, run->address,
                                             count * size_B, &host, worker->fault);
    for (unsigned i = 0; i < count && result == MEMORY_OK; i++)
        hosts[run->slots[i]] = host + i * size_B;
    if (result != MEMORY_SPLIT)
        return result == MEMORY_OK;

    for (unsigned i = 0; i < count; i++) {
        if (!touch_run(worker, access->access, run->address + i * size_B, size_B,
                       &hosts[run->slots[i]]))
            return false;
    }
    return true;
}

bool locate_samples(struct tile_worker *worker, const struct attachment_access *access,
                    const struct raster_quad *quads, uint64_t lanes, unsigned sample,
                    uint8_t **hosts)
{
    const struct surface *surface = access->surface;
    uint64_t base = surface->address + surface->sample_offsets_B[sample] + access->offset_B;
    unsigned slot = 0;

    /* A wave's quads mostly lie side by side, so its upper and its lower pixels make long runs. */
    struct run runs[2];
    runs[0].count = 0;
    runs[1].count = 0;

    for (const struct raster_quad *quad = quads; lanes; quad++, lanes >>= 4) {
        uint32_t layer = MIN(quad->source->layer, MAX(surface->depth, 1) - 1);
        uint64_t slice = base + surface_axis_offset_B(&surface->z, layer);
        const uint64_t columns[] = {surface_axis_offset_B(&surface->x, quad->x),
                                    surface_axis_offset_B(&surface->x, quad->x + 1)};
        const uint64_t rows[] = {slice + surface_axis_offset_B(&surface->y, quad->y),
                                 slice + surface_axis_offset_B(&surface->y, quad->y + 1)};

        for (uint64_t rest = lanes & low_bits(4); rest;) {
            unsigned lane = take_lowest_bit(&rest);
            uint64_t address = rows[lane / 2] + columns[lane % 2];
            struct run *run = &runs[lane / 2];

            if (!run->count || address != run->address + (uint64_t)run->count * access->size_B) {
                if (!finish_run(worker, access, run, hosts))
                    return false;
                run->address = address;
            }
            run->slots[run->count++] = slot++;
        }
    }
    return finish_run(worker, access, &runs[0], hosts) &&
           finish_run(worker, access, &runs[1], hosts);
}
