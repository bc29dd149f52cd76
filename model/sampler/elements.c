/* Accesses to single texels: what the filter is built on, and what storage images and fetches are.
 */
#include "model/sampler/elements.h"

#include "model/sampler/compressed.h"

#include <inttypes.h>

/* One aspect of depth and stencil may be read while a draw writes the other, so the checks must see
 * only the bytes of the fields that the format takes. An element never lies in two mappings. */
static enum memory_result find_aspects(const struct texture_port *port, struct texel_format format,
                                       const uint64_t *addresses, uint64_t inside, uint8_t **hosts)
{
    const struct texel_layout_info *layout = &texel_layouts[format.layout];
    unsigned start_B = layout->size_B;
    unsigned end_B = 0;
    for (unsigned channel = 0; channel < 4; channel++) {
        unsigned field = format.swizzle[channel];
        if (texel_channel_bits(format, channel)) {
            start_B = MIN(start_B, layout->shifts[field] / 8U);
            end_B = MAX(end_B, (layout->shifts[field] + layout->bits[field]) / 8U);
        }
    }
    start_B = MIN(start_B, end_B);

    for (uint64_t rest = inside; rest;) {
        unsigned i = take_lowest_bit(&rest);
        uint64_t size_B = MAX(end_B - start_B, 1);
        uint8_t *host =
            memory_part(port->port, port->read, addresses[i] + start_B, &size_B, port->fault);
        if (!host)
            return MEMORY_FAULT;
        hosts[i] = host - start_B;
    }
    return MEMORY_OK;
}

bool elements_read(const struct texture_port *port, struct texel_format format,
                   const uint64_t *addresses, const uint8_t *texels, uint64_t inside,
                   unsigned count, union texel_value *values)
{
    static const uint8_t zeros[TEXEL_MAX_ELEMENT_B];
    unsigned size_B = texel_size_B(format);
    uint8_t *hosts[SAMPLER_MAX_LANES];
    uint8_t copies[SAMPLER_MAX_LANES][TEXEL_MAX_ELEMENT_B];

    enum memory_result result =
        texel_has_depth_and_stencil(format)
            ? find_aspects(port, format, addresses, inside, hosts)
            : memory_lanes(port->port, port->read, addresses, inside, size_B, hosts, port->fault);
    if (result == MEMORY_FAULT)
        return false;

    for (uint64_t rest = result == MEMORY_SPLIT ? inside : 0; rest;) {
        unsigned i = take_lowest_bit(&rest);
        if (hosts[i])
            continue;

        hosts[i] = copies[i];
        if (!memory_read(port->port, port->read, addresses[i], copies[i], size_B, port->fault))
            return false;
    }

    uint64_t outside = low_bits(count) & ~inside;
    for (uint64_t rest = outside; rest;)
        hosts[take_lowest_bit(&rest)] = (uint8_t *)zeros;

    if (!texel_is_compressed(format)) {
        texel_unpack(format, (const uint8_t *const *)hosts, count, values);
        return true;
    }

    /* A block of zeros may be opaque. */
    union texel_value nothing = {0};
    texel_apply_swizzle(format, &nothing, 1);
    compressed_unpack(format, (const uint8_t *const *)hosts, texels, count, values);
    while (outside)
        values[take_lowest_bit(&outside)] = nothing;
    return true;
}

/* Two commands may store the same texel in either order, if they store the same bytes. */
static bool write_each(const struct texture_port *port, struct texel_format format,
                       const uint64_t *addresses, uint64_t lanes, const union texel_value *values)
{
    unsigned size_B = texel_size_B(format);

    while (lanes) {
        unsigned lane = take_lowest_bit(&lanes);
        uint8_t before[TEXEL_MAX_ELEMENT_B] = {0};
        uint8_t after[TEXEL_MAX_ELEMENT_B];

        /* The checks do not see this read. If it faults, so does the write. */
        struct fault ignored = {0};
        bool is_known =
            memory_read(port->port, ACCESS_SCRATCH, addresses[lane], before, size_B, &ignored);
        memcpy(after, before, size_B);
        texel_pack(format, &values[lane], 1, TEXEL_ALL_CHANNELS, (uint8_t *[]){after});

        bool is_same = is_known && memcmp(before, after, size_B) == 0;
        if (!memory_write(port->port, is_same ? ACCESS_REWRITE : ACCESS_WRITE, addresses[lane],
                          after, size_B, port->fault))
            return false;
    }
    return true;
}

bool elements_write(const struct texture_port *port, struct texel_format format,
                    const uint64_t *addresses, uint64_t lanes, const union texel_value *values)
{
    if (lanes && texel_is_compressed(format))
        return fault_set(port->fault, "bad-descriptor", "a store to an image of the format %s",
                         texel_layouts[format.layout].name);

    uint8_t *hosts[SAMPLER_MAX_LANES];
    struct fault conflict;
    conflict.check = NULL;
    if (memory_lanes(port->port, ACCESS_WRITE, addresses, lanes, texel_size_B(format), hosts,
                     &conflict) != MEMORY_OK)
        return write_each(port, format, addresses, lanes, values);

    uint8_t unused[TEXEL_MAX_ELEMENT_B] = {0};
    for (uint64_t idle = low_bits(lane_span(lanes)) & ~lanes; idle;)
        hosts[take_lowest_bit(&idle)] = unused;
    texel_pack(format, values, lane_span(lanes), TEXEL_ALL_CHANNELS, hosts);
    return true;
}

uint64_t texture_addresses(const struct texture *texture, const struct texel_request *request,
                           uint64_t *addresses)
{
    unsigned block_shift = lowest_bit(texel_block_side(texture->format));
    uint32_t first_level = (uint32_t)MAX(texture->min_lod, 0);
    uint64_t inside = 0;

    for (uint64_t lanes = request->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        uint32_t level = row_integer(request->level, lane);
        if (level < first_level || level >= texture->level_count)
            continue;

        const struct surface *surface = &texture->levels[level];
        const uint32_t *extent = texture->extents[level];
        uint32_t x = row_integer(request->coordinates[0], lane);
        uint32_t y = row_integer(request->coordinates[1], lane);
        uint32_t z = row_integer(request->coordinates[2], lane);
        uint32_t sample = row_integer(request->sample, lane);

        if (x < extent[0] && y < extent[1] && z < extent[2] && sample < surface->samples) {
            addresses[lane] =
                surface_address(surface, x >> block_shift, y >> block_shift, z, sample);
            inside |= UINT64_C(1) << lane;
        }
    }
    return inside;
}

bool texture_load(const struct texture_port *port, const struct texture *texture,
                  const struct texel_request *request, union texel_value *results)
{
    unsigned count = lane_span(request->lanes);
    if (texture->kind == TEXTURE_NULL) {
        memset(results, 0, count * sizeof(results[0]));
        return true;
    }

    uint8_t texels[SAMPLER_MAX_LANES] = {0};
    for (unsigned lane = 0; lane < count && texel_is_compressed(texture->format); lane++)
        texels[lane] = texel_in_block(row_integer(request->coordinates[0], lane),
                                      row_integer(request->coordinates[1], lane));

    uint64_t addresses[SAMPLER_MAX_LANES];
    uint64_t inside = texture_addresses(texture, request, addresses);
    return elements_read(port, texture->format, addresses, texels, inside, count, results);
}

bool texture_store(const struct texture_port *port, const struct texture *texture,
                   const struct texel_request *request, const union texel_value *values)
{
    uint64_t addresses[SAMPLER_MAX_LANES];
    uint64_t inside = texture_addresses(texture, request, addresses);

    return !inside || elements_write(port, texture->format, addresses, inside, values);
}

bool texture_atomic(const struct texture_port *port, const struct texture *texture,
                    const struct texel_request *request, struct atomic_update update,
                    union texel_value *values)
{
    uint64_t addresses[SAMPLER_MAX_LANES];
    uint64_t inside = texture_addresses(texture, request, addresses);

    if (inside && texel_size_B(texture->format) != update.size_B)
        return fault_set(port->fault, "bad-descriptor",
                         "an atomic of %u bytes on an image of the format %s", update.size_B,
                         texel_layouts[texture->format.layout].name);

    for (uint64_t lanes = request->lanes; lanes;) {
        unsigned lane = take_lowest_bit(&lanes);
        uint64_t data[2];
        uint64_t old = 0;
        uint8_t *host;

        if (inside >> lane & 1) {
            if (addresses[lane] % update.size_B)
                return fault_set(port->fault, "unaligned-atomic",
                                 "lane %u updates a texel at 0x%" PRIx64, lane, addresses[lane]);
            if (memory_range(port->port, ACCESS_ATOMIC, addresses[lane], update.size_B, &host,
                             port->fault) != MEMORY_OK)
                return false;

            memcpy(data, &values[lane], sizeof(data));
            update.data = data[0] & low_bits(8 * update.size_B);
            update.second_data = data[1] & low_bits(8 * update.size_B);
            old = atomic_apply(&update, host);
        }
        memcpy(&values[lane], &old, sizeof(old));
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
