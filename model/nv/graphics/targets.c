/* Colour and zeta targets: where they are, and the rectangles that bound what goes to them. */
#include "hw/nv/formats.h"
#include "hw/nv/layout.h"
#include "hw/nv/page_kinds.h"
#include "model/nv/graphics/engine.h"

#include <inttypes.h>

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
                                     shape->tiling.pitch_B ? NV_PITCH_ALIGNMENT_B : NV_GOB_B) &&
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
