#include "model/sampler/elements.h"

#include "model/sampler/compressed.h"
#include "util/vectorised.h"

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
                   const uint64_t *addresses, const uint32_t *const *coordinates, uint64_t inside,
                   unsigned count, struct texel_rows *values)
{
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

    if (!texel_is_compressed(format)) {
        texel_unpack_rows(format, (const uint8_t *const *)hosts, inside, count, values);
        return true;
    }

    uint8_t texels[SAMPLER_MAX_LANES];
    for (unsigned lane = 0; lane < count; lane++)
        texels[lane] =
            texel_in_block(row_or_zeros(coordinates[0])[lane], row_or_zeros(coordinates[1])[lane]);
    compressed_unpack(format, (const uint8_t *const *)hosts, texels, inside, count, values);
    return true;
}

/* Two commands may store the same texel in either order, if they store the same bytes. */
static bool write_each(const struct texture_port *port, struct texel_format format,
                       const uint64_t *addresses, uint64_t lanes, const struct texel_rows *values)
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
        texel_pack(format, texel_of_lane(values, lane), TEXEL_ALL_CHANNELS, after);

        bool is_same = is_known && memcmp(before, after, size_B) == 0;
        if (!memory_write(port->port, is_same ? ACCESS_REWRITE : ACCESS_WRITE, addresses[lane],
                          after, size_B, port->fault))
            return false;
    }
    return true;
}

bool elements_write(const struct texture_port *port, struct texel_format format,
                    const uint64_t *addresses, uint64_t lanes, const struct texel_rows *values)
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

    texel_pack_rows(format, values, lanes, TEXEL_ALL_CHANNELS, hosts);
    return true;
}

static inline void add_offsets(struct surface_axis axis, const uint32_t *restrict row,
                               unsigned block_shift, size_t count, uint64_t *restrict addresses)
{
    for (size_t i = 0; i < count; i++)
        addresses[i] += surface_axis_offset_B(&axis, row[i] >> block_shift);
}

/* What a coordinate adds to each lane's address. Most axes but x are the same for all lanes. */
VECTORISED static void add_axis(struct surface_axis axis, const uint32_t *restrict row,
                                unsigned block_shift, size_t count, uint64_t *restrict addresses)
{
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= row[i] ^ row[0];

    if (!differences) {
        uint64_t offset_B = surface_axis_offset_B(&axis, row[0] >> block_shift);
        for (size_t i = 0; i < count; i++)
            addresses[i] += offset_B;
    } else if (!axis.gaps[0].size_B) {
        /* Now the compiler knows that it can leave the gaps out. */
        memset(axis.gaps, 0, sizeof(axis.gaps));
        add_offsets(axis, row, block_shift, count, addresses);
    } else {
        add_offsets(axis, row, block_shift, count, addresses);
    }
}

void level_addresses(const struct texture *texture, unsigned level,
                     const uint32_t *const coordinates[3], uint64_t lanes, uint64_t *addresses)
{
    const struct surface *surface = &texture->levels[level];
    unsigned block_shift = lowest_bit(texel_block_side(texture->format));
    size_t count = lane_span(lanes);

    for (size_t i = 0; i < count; i++)
        addresses[i] = surface->address + surface->sample_offsets_B[0];

    add_axis(surface->x, row_or_zeros(coordinates[0]), block_shift, count, addresses);
    add_axis(surface->y, row_or_zeros(coordinates[1]), block_shift, count, addresses);
    add_axis(surface->z, row_or_zeros(coordinates[2]), 0, count, addresses);
}
