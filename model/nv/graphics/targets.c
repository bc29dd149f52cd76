/* Colour and zeta targets: where they are, and CLEAR_SURFACE. */
#include "hw/nv/formats.h"
#include "hw/nv/layout.h"
#include "hw/nv/page_kinds.h"
#include "model/nv/graphics/engine.h"

#include <inttypes.h>

enum {
    PITCH_ALIGNMENT_B = 128,
    CLEAR_COLOR_SHIFT = FIELD_SHIFT(NVC597_CLEAR_SURFACE__R_ENABLE),
};

/* A target as its methods give it, with sizes in samples. */
struct target {
    struct nv_image_shape shape;
    uint64_t address;
    uint64_t layer_B;
    uint32_t first_layer;
    unsigned page_kinds; /* A bit for each that it may lie in */
};

/* ---- Rectangles ---- */

struct raster_rectangle need_bounds(struct channel *channel, uint32_t horizontal_method)
{
    uint32_t x = need(channel, horizontal_method);
    uint32_t y = need(channel, horizontal_method + sizeof(uint32_t));

    return (struct raster_rectangle){
        .left = FIELD_GET(NVC597_SET_SCISSOR_HORIZONTAL__XMIN, x),
        .right = FIELD_GET(NVC597_SET_SCISSOR_HORIZONTAL__XMAX, x),
        .top = FIELD_GET(NVC597_SET_SCISSOR_VERTICAL__YMIN, y),
        .bottom = FIELD_GET(NVC597_SET_SCISSOR_VERTICAL__YMAX, y),
    };
}

struct raster_rectangle need_extent(struct channel *channel, uint32_t horizontal_method)
{
    struct raster_rectangle rectangle = need_bounds(channel, horizontal_method);

    rectangle.right += rectangle.left;
    rectangle.bottom += rectangle.top;
    return rectangle;
}

/* ---- Targets ---- */

static bool check_page_kind(struct channel *channel, const struct target *target, uint64_t address)
{
    struct front_end *front = &channel->front;
    unsigned kind;
    if (!memory_page_kind(front->port, address, &kind, front->fault))
        return false;

    return (kind < NV_MMU_PTE_KIND_INVALID && target->page_kinds >> kind & 1) ||
           fault_set(front->fault, "page-kind",
                     "the target at 0x%" PRIx64 " lies in pages of kind %u, and needs kind %u",
                     address, kind, highest_bit(target->page_kinds));
}

static bool make_surface(struct channel *channel, struct target *target, struct surface *surface)
{
    struct nv_image_shape *shape = &target->shape;
    shape->sample_mode = need(channel, NVC597_SET_ANTI_ALIAS);
    shape->levels = 1;
    shape->width >>= nv_sample_grids[shape->sample_mode].x_shift;
    shape->height >>= nv_sample_grids[shape->sample_mode].y_shift;
    if (!is_faultless(channel))
        return false;

    if (shape->format.layout == TEXEL_NONE || target->first_layer >= shape->depth ||
        (shape->tiling.pitch_B && shape->sample_mode != NV_SAMPLES_1X1))
        return fault_set(channel->front.fault, "unknown-value",
                         "the target at 0x%" PRIx64
                         " cannot have that format, layer or sample count",
                         target->address);

    *surface = nv_surface(shape, target->address, target->layer_B);
    surface->z.origin += target->first_layer;
    surface->depth -= target->first_layer;

    return front_end_check_alignment(&channel->front, target->address | shape->tiling.pitch_B,
                                     shape->tiling.pitch_B ? PITCH_ALIGNMENT_B : NV_GOB_B) &&
           check_page_kind(channel, target, surface_address(surface, 0, 0, 0, 0));
}

bool read_color_target(struct channel *channel, unsigned index, struct surface *surface)
{
    uint32_t format = need(channel, NV_AT(NVC597_SET_COLOR_TARGET_FORMAT, index));
    *surface = (struct surface){0};
    if (format == NVC597_SET_COLOR_TARGET_FORMAT__V_DISABLED)
        return is_faultless(channel);

    uint32_t memory = need(channel, NV_AT(NVC597_SET_COLOR_TARGET_MEMORY, index));
    struct target target = {
        .shape.format = nv_color_format(format),
        .shape.tiling.height_shift =
            FIELD_GET(NVC597_SET_COLOR_TARGET_MEMORY__BLOCK_HEIGHT, memory),
        .shape.tiling.depth_shift = FIELD_GET(NVC597_SET_COLOR_TARGET_MEMORY__BLOCK_DEPTH, memory),
        .shape.is_3d = FIELD_GET(NVC597_SET_COLOR_TARGET_MEMORY__THIRD_DIMENSION_CONTROL, memory),
        .shape.width = need(channel, NV_AT(NVC597_SET_COLOR_TARGET_WIDTH, index)),
        .shape.height = need(channel, NV_AT(NVC597_SET_COLOR_TARGET_HEIGHT, index)),
        .shape.depth = need(channel, NV_AT(NVC597_SET_COLOR_TARGET_THIRD_DIMENSION, index)),
        .address = need_pair(channel, NV_AT(NVC597_SET_COLOR_TARGET_A, index)),
        .layer_B = (uint64_t)need(channel, NV_AT(NVC597_SET_COLOR_TARGET_ARRAY_PITCH, index))
                   << NV_ARRAY_PITCH_SHIFT,
        .first_layer = need(channel, NV_AT(NVC597_SET_COLOR_TARGET_LAYER, index)),
        .page_kinds = 1U << NV_MMU_PTE_KIND_PITCH | 1U << NV_MMU_PTE_KIND_GENERIC_MEMORY,
    };

    if (NV_VALUE_IS(NVC597_SET_COLOR_TARGET_MEMORY__LAYOUT, PITCH, memory)) {
        target.shape.tiling = (struct nv_tiling){.pitch_B = target.shape.width};
        target.shape.width /= MAX(texel_size_B(target.shape.format), 1);
        if (need(channel, NVC597_SET_ZT_SELECT))
            fault_set(channel->front.fault, "unknown-value",
                      "a colour target in pitch layout cannot go with a zeta target");
    }
    return make_surface(channel, &target, surface);
}

bool read_zeta_target(struct channel *channel, struct surface *surface)
{
    *surface = (struct surface){0};
    if (!need(channel, NVC597_SET_ZT_SELECT))
        return is_faultless(channel);

    uint32_t format = need(channel, NVC597_SET_ZT_FORMAT);
    struct target target = {
        .shape.format = nv_zeta_format(format),
        .shape.tiling.height_shift = NEED_FIELD(channel, NVC597_SET_ZT_BLOCK_SIZE, HEIGHT),
        .shape.width = need(channel, NVC597_SET_ZT_SIZE_A),
        .shape.height = need(channel, NVC597_SET_ZT_SIZE_B),
        .shape.depth = NEED_FIELD(channel, NVC597_SET_ZT_SIZE_C, THIRD_DIMENSION),
        .address = need_pair(channel, NVC597_SET_ZT_A),
        .layer_B = (uint64_t)need(channel, NVC597_SET_ZT_ARRAY_PITCH) << NV_ARRAY_PITCH_SHIFT,
        .first_layer = need(channel, NVC597_SET_ZT_LAYER),
        .page_kinds = 1U << nv_zeta_page_kind(format),
    };

    if (NEED_FIELD(channel, NVC597_SET_ZT_SIZE_C, CONTROL))
        target.shape.depth = target.first_layer + 1;
    return make_surface(channel, &target, surface);
}

/* ---- Clears ---- */

/* Each byte of an element becomes (byte & kept) | bits, and this says so for a row of a GOB. */
struct pattern {
    uint8_t bits[NV_GOB_WIDTH_B];
    uint8_t kept[NV_GOB_WIDTH_B];
};

/* Packing into zeros and into ones shows which bits the channels cover. */
static struct pattern pattern_of(struct texel_format format, union texel_value value,
                                 unsigned channels)
{
    union texel_value values[2] = {value, value};
    struct pattern pattern = {0};
    memset(pattern.kept, 0xff, sizeof(pattern.kept));
    texel_pack(format, values, 2, channels, (uint8_t *[]){pattern.bits, pattern.kept});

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

/* A mapping ends between two elements, and the pattern starts again with each. */
static bool fill_run(struct front_end *front, enum access access, uint64_t address, uint64_t size_B,
                     const struct pattern *pattern)
{
    for (uint64_t done_B = 0, part_B; done_B < size_B; done_B += part_B) {
        part_B = size_B - done_B;
        uint8_t *host = memory_part(front->port, access, address + done_B, &part_B, front->fault);
        if (!host)
            return false;

        for (uint64_t row = 0; row < part_B / NV_GOB_WIDTH_B; row++, host += NV_GOB_WIDTH_B)
            apply_pattern(host, pattern, NV_GOB_WIDTH_B);
        apply_pattern(host, pattern, part_B % NV_GOB_WIDTH_B);
    }
    return true;
}

/* Fills an area that lies in one column of blocks. A pixel's samples are in neighbouring rows. */
static bool fill_column(struct front_end *front, const struct surface *surface, enum access access,
                        struct raster_rectangle area, uint32_t layer, const struct pattern *pattern)
{
    uint64_t sample_rows = surface->samples * texel_size_B(surface->format) / surface->x.step_B;
    uint64_t width_B = (uint64_t)(area.right - area.left) * surface->x.step_B;
    uint32_t block_rows = 1U << surface->y.block_shift;
    bool rows_adjoin = width_B * sample_rows == surface->y.step_B;

    for (uint32_t y = area.top, rows; y < (uint32_t)area.bottom; y += rows) {
        uint64_t address =
            surface_address(surface, area.left, y, layer, 0) - surface->sample_offsets_B[0];
        rows = rows_adjoin ? MIN(area.bottom - y, block_rows - y % block_rows) : 1;

        for (uint64_t row = 0; row < (rows_adjoin ? 1 : sample_rows); row++) {
            if (!fill_run(front, access, address + row * NV_GOB_WIDTH_B,
                          rows_adjoin ? (uint64_t)rows * surface->y.step_B : width_B, pattern))
                return false;
        }
    }
    return true;
}

static bool fill(struct channel *channel, const struct surface *surface, enum access access,
                 struct raster_rectangle area, uint32_t layer, const struct pattern *pattern)
{
    area =
        raster_intersection(area, (struct raster_rectangle){0, 0, surface->width, surface->height});

    struct raster_rectangle column = area;
    for (; column.left < area.right && layer < surface->depth; column.left = column.right) {
        column.right = column.left +
                       MIN(surface_run(surface, column.left), (uint32_t)(area.right - column.left));
        if (!fill_column(&channel->front, surface, access, column, layer, pattern))
            return false;
    }
    return true;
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

    struct pattern pattern = pattern_of(surface.format, value, channels);
    struct raster_rectangle area = clear_area(channel);
    return is_faultless(channel) &&
           fill(channel, &surface, ACCESS_WRITE_COLOR, area,
                FIELD_GET(NVC597_CLEAR_SURFACE__RT_ARRAY_INDEX, word), &pattern);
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

    struct pattern pattern = pattern_of(surface.format, value, depth | stencil << stencil_channel);
    struct raster_rectangle area = clear_area(channel);
    return is_faultless(channel) &&
           fill(channel, &surface, ACCESS_WRITE_DEPTH, area,
                FIELD_GET(NVC597_CLEAR_SURFACE__RT_ARRAY_INDEX, word), &pattern);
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
