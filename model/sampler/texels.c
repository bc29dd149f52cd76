/* Requests that name texels by their integer coordinates: fetches, stores, atomics and sizes. */
#include "model/sampler/elements.h"
#include "model/shader/bits.h"

#include <inttypes.h>

/* Gives the addresses of those of `lanes` that are inside the level, and returns them. */
static uint64_t locate_in_level(const struct texture *texture, const struct texel_request *request,
                                unsigned level, uint64_t lanes, uint64_t *addresses)
{
    const struct surface *surface = &texture->levels[level];
    size_t count = lane_span(lanes);

    for (unsigned axis = 0; axis < 3; axis++)
        lanes &= ~lanes_not_below(row_or_zeros(request->coordinates[axis]),
                                  texture->extents[level][axis], count);
    if (request->sample)
        lanes &= ~lanes_not_below(request->sample, surface->samples, count);

    level_addresses(texture, level, request->coordinates, lanes, addresses);
    for (uint64_t rest = request->sample ? lanes : 0; rest;) {
        unsigned lane = take_lowest_bit(&rest);
        addresses[lane] +=
            surface->sample_offsets_B[request->sample[lane]] - surface->sample_offsets_B[0];
    }
    return lanes;
}

/* Gives the address of each lane that is inside the texture, and returns those lanes. */
static uint64_t texture_addresses(const struct texture *texture,
                                  const struct texel_request *request, uint64_t *addresses)
{
    const uint32_t *levels = row_or_zeros(request->level);
    uint32_t first_level = (uint32_t)MAX(texture->min_lod, 0);
    uint64_t inside = 0;

    for (uint64_t rest = request->lanes, lanes; rest; rest &= ~lanes) {
        uint32_t level = levels[lowest_bit(rest)];
        lanes = rest & lanes_equal(levels, level, lane_span(rest));
        if (level < first_level || level >= texture->level_count)
            continue;

        if (!inside) {
            inside = locate_in_level(texture, request, level, lanes, addresses);
            continue;
        }

        uint64_t others[SAMPLER_MAX_LANES];
        for (uint64_t found = locate_in_level(texture, request, level, lanes, others); found;) {
            unsigned lane = take_lowest_bit(&found);
            addresses[lane] = others[lane];
            inside |= UINT64_C(1) << lane;
        }
    }
    return inside;
}

bool texture_load(const struct texture_port *port, const struct texture *texture,
                  const struct texel_request *request, struct texel_rows *results)
{
    if (texture->kind == TEXTURE_NULL) {
        *results = (struct texel_rows){0};
        return true;
    }

    uint64_t addresses[SAMPLER_MAX_LANES];
    uint64_t inside = texture_addresses(texture, request, addresses);
    return elements_read(port, texture->format, addresses, request->coordinates, inside,
                         lane_span(request->lanes), results);
}

bool texture_store(const struct texture_port *port, const struct texture *texture,
                   const struct texel_request *request, const struct texel_rows *values)
{
    uint64_t addresses[SAMPLER_MAX_LANES];
    uint64_t inside = texture_addresses(texture, request, addresses);

    return !inside || elements_write(port, texture->format, addresses, inside, values);
}

bool texture_atomic(const struct texture_port *port, const struct texture *texture,
                    const struct texel_request *request, struct atomic_update update,
                    struct texel_rows *values)
{
    uint64_t addresses[SAMPLER_MAX_LANES];
    uint64_t inside = texture_addresses(texture, request, addresses);

    if (inside && texel_size_B(texture->format) != update.size_B)
        return fault_set(port->fault, "bad-descriptor",
                         "an atomic of %u bytes on an image of the format %s", update.size_B,
                         texel_layouts[texture->format.layout].name);

    for (uint64_t lanes = request->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        uint64_t old = 0;
        uint8_t *host;

        if (inside >> lane & 1) {
            if (addresses[lane] % update.size_B)
                return fault_set(port->fault, "unaligned-atomic",
                                 "lane %u updates a texel at 0x%" PRIx64, lane, addresses[lane]);
            if (memory_range(port->port, ACCESS_ATOMIC, addresses[lane], update.size_B, &host,
                             port->fault) != MEMORY_OK)
                return false;

            union texel_value data = texel_of_lane(values, lane);
            update.data = join_halves(data.u[0], data.u[1]) & low_bits(8 * update.size_B);
            update.second_data = join_halves(data.u[2], data.u[3]) & low_bits(8 * update.size_B);
            old = atomic_apply(&update, host);
        }
        values->channels[0][lane] = (uint32_t)old;
        values->channels[1][lane] = old >> 32;
    }
    return true;
}

union texel_value texture_query_size(const struct texture *texture, uint32_t level)
{
    union texel_value size = {.u[3] = texture->level_count};

    if (level < texture->level_count)
        memcpy(size.u, texture->extents[level], sizeof(texture->extents[level]));
    return size;
}
