/* CLEAR_SURFACE. */
#include "hw/nv/layout.h"
#include "model/nv/graphics/engine.h"

enum {
    CLEAR_COLOR_SHIFT = FIELD_SHIFT(NVC597_CLEAR_SURFACE__R_ENABLE)
};

/* Each byte of an element becomes (byte & kept) | bits, and this says so for a row of a GOB. */
struct pattern {
    uint8_t bits[NV_GOB_WIDTH_B];
    uint8_t kept[NV_GOB_WIDTH_B];
};

/* Packing into zeros and into ones shows which bits the channels cover. */
static struct pattern pattern_of(struct texel_format format, union texel_value value,
                                 unsigned channels)
{
    struct pattern pattern = {0};
    memset(pattern.kept, 0xff, sizeof(pattern.kept));
    texel_pack(format, value, channels, pattern.bits);
    texel_pack(format, value, channels, pattern.kept);

    for (unsigned i = 0; i < NV_GOB_WIDTH_B; i++) {
        unsigned first = i % texel_size_B(format);
        pattern.kept[i] = pattern.kept[first] & ~pattern.bits[first];
        pattern.bits[i] = pattern.bits[first];
    }
    return pattern;
}

static inline void apply_pattern(uint8_t *restrict host, const struct pattern *pattern,
                                 unsigned size_B)
{
    for (unsigned i = 0; i < size_B; i++)
        host[i] = (host[i] & pattern->kept[i]) | pattern->bits[i];
}

/* What one clear does to one layer */
struct fill {
    struct front_end *front;
    const struct surface *surface;
    enum access access;
    uint32_t layer;
    struct pattern pattern;
};

/* A mapping ends between two elements, and the pattern starts again with each. */
static bool fill_run(const struct fill *fill, uint64_t address, uint64_t size_B)
{
    for (uint64_t done_B = 0, part_B; done_B < size_B; done_B += part_B) {
        part_B = size_B - done_B;
        uint8_t *host = memory_part(fill->front->port, fill->access, address + done_B, &part_B,
                                    fill->front->fault);
        if (!host)
            return false;

        for (uint64_t row = 0; row < part_B / NV_GOB_WIDTH_B; row++, host += NV_GOB_WIDTH_B)
            apply_pattern(host, &fill->pattern, NV_GOB_WIDTH_B);
        apply_pattern(host, &fill->pattern, part_B % NV_GOB_WIDTH_B);
    }
    return true;
}

static bool fill_rows(const struct fill *fill, struct raster_rectangle area)
{
    uint64_t width_B = (uint64_t)(area.right - area.left) * fill->surface->x.step_B;

    for (int32_t y = area.top; y < area.bottom; y++) {
        if (!fill_run(fill, surface_address(fill->surface, area.left, y, fill->layer, 0), width_B))
            return false;
    }
    return true;
}

static bool fill_each_sample(const struct fill *fill, struct raster_rectangle area)
{
    const struct surface *surface = fill->surface;

    for (int32_t y = area.top; y < area.bottom; y++) {
        for (int32_t x = area.left; x < area.right; x++) {
            for (unsigned sample = 0; sample < surface->samples; sample++) {
                if (!fill_run(fill, surface_address(surface, x, y, fill->layer, sample),
                              texel_size_B(surface->format)))
                    return false;
            }
        }
    }
    return true;
}

static bool fill_gobs(const struct fill *fill, struct raster_rectangle area)
{
    const struct surface *surface = fill->surface;
    int32_t width = 1 << surface->x.block_shift;
    int32_t height = NV_GOB_ROWS * NV_GOB_LINE_B / surface->y.step_B;

    for (int32_t y = align_down(area.top, height); y < area.bottom; y += height) {
        for (int32_t x = align_down(area.left, width); x < area.right; x += width) {
            struct raster_rectangle part =
                raster_intersection(area, (struct raster_rectangle){x, y, x + width, y + height});
            bool is_whole = part.right - part.left == width && part.bottom - part.top == height;
            uint64_t gob =
                surface_address(surface, x, y, fill->layer, 0) - surface->sample_offsets_B[0];

            if (is_whole ? !fill_run(fill, gob, NV_GOB_B) : !fill_each_sample(fill, part))
                return false;
        }
    }
    return true;
}

static bool fill_area(const struct fill *fill, struct raster_rectangle area)
{
    const struct surface *surface = fill->surface;
    area =
        raster_intersection(area, (struct raster_rectangle){0, 0, surface->width, surface->height});
    if (area.left >= area.right || area.top >= area.bottom || fill->layer >= surface->depth)
        return true;

    return surface->x.block_shift == SURFACE_UNBLOCKED ? fill_rows(fill, area)
                                                       : fill_gobs(fill, area);
}

static struct raster_rectangle clear_area(struct channel *channel)
{
    uint32_t control = need(channel, NVC597_SET_CLEAR_SURFACE_CONTROL);
    struct raster_rectangle area = need_extent(channel, NVC597_SET_SURFACE_CLIP_HORIZONTAL);

    if (FIELD_GET(NVC597_SET_CLEAR_SURFACE_CONTROL__USE_CLEAR_RECT, control))
        area = raster_intersection(area, need_bounds(channel, NVC597_SET_CLEAR_RECT_HORIZONTAL));
    if (FIELD_GET(NVC597_SET_CLEAR_SURFACE_CONTROL__USE_SCISSOR0, control) &&
        need(channel, NVC597_SET_SCISSOR_ENABLE))
        area = raster_intersection(area, need_bounds(channel, NVC597_SET_SCISSOR_HORIZONTAL));
    if (FIELD_GET(NVC597_SET_CLEAR_SURFACE_CONTROL__USE_VIEWPORT_CLIP0, control))
        area = raster_intersection(area, need_extent(channel, NVC597_SET_VIEWPORT_CLIP_HORIZONTAL));
    return area;
}

static bool clear_color(struct channel *channel, uint32_t word)
{
    unsigned channels = word >> CLEAR_COLOR_SHIFT & TEXEL_ALL_CHANNELS;
    unsigned index = FIELD_GET(NVC597_CLEAR_SURFACE__MRT_SELECT, word);
    if (!channels)
        return true;
    if (index >= NV_COLOR_TARGETS)
        return fault_set(channel->front.fault, "unknown-value", "there is no target %u", index);

    struct surface surface;
    if (!read_color_target(channel, index, &surface) || surface.format.layout == TEXEL_NONE)
        return is_faultless(channel);

    union texel_value value;
    for (unsigned i = 0; i < 4; i++)
        value.u[i] = need(channel, NV_AT(NVC597_SET_COLOR_CLEAR_VALUE, i));

    struct fill fill = {
        .front = &channel->front,
        .surface = &surface,
        .access = ACCESS_WRITE_COLOR,
        .layer = FIELD_GET(NVC597_CLEAR_SURFACE__RT_ARRAY_INDEX, word),
        .pattern = pattern_of(surface.format, value, channels),
    };
    struct raster_rectangle area = clear_area(channel);
    return is_faultless(channel) && fill_area(&fill, area);
}

static bool clear_zeta(struct channel *channel, uint32_t word)
{
    bool depth = FIELD_GET(NVC597_CLEAR_SURFACE__Z_ENABLE, word);
    bool stencil = FIELD_GET(NVC597_CLEAR_SURFACE__STENCIL_ENABLE, word);
    struct surface surface;
    if ((!depth && !stencil) || !read_zeta_target(channel, &surface) ||
        surface.format.layout == TEXEL_NONE)
        return is_faultless(channel);

    if (stencil && NEED_FIELD(channel, NVC597_SET_CLEAR_SURFACE_CONTROL, RESPECT_STENCIL_MASK))
        return fault_set(channel->front.fault, "unknown-value", "a masked clear is not modelled");

    /* Stencil alone is the first field, and otherwise the second. */
    unsigned stencil_channel = surface.format.layout != TEXEL_8;
    union texel_value value = {0};
    depth &= stencil_channel;
    if (depth)
        value.u[0] = need(channel, NVC597_SET_Z_CLEAR_VALUE);
    if (stencil)
        value.u[stencil_channel] = need(channel, NVC597_SET_STENCIL_CLEAR_VALUE);

    struct fill fill = {
        .front = &channel->front,
        .surface = &surface,
        .access = ACCESS_WRITE_DEPTH,
        .layer = FIELD_GET(NVC597_CLEAR_SURFACE__RT_ARRAY_INDEX, word),
        .pattern = pattern_of(surface.format, value, depth | stencil << stencil_channel),
    };
    struct raster_rectangle area = clear_area(channel);
    return is_faultless(channel) && fill_area(&fill, area);
}

bool clear_surface(struct channel *channel, uint32_t word)
{
    bool enabled;
    if (!channel_test_render_enable(channel, NV_SUBCHANNEL_3D, &enabled))
        return false;

    return !enabled || (front_end_begin_command(&channel->front, "clear",
                                                channel->state.clear_count++, UNIT_FRAGMENT) &&
                        clear_color(channel, word) && clear_zeta(channel, word));
}
