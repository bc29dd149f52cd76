/* The host's side of blit.frag. */
#include "icd/meta/places.h"

#include <math.h>

enum blit_constant {
    SOURCE_KIND,
    AVERAGED_SAMPLES,
    BLENDS_SLICES,
};

/* From a pixel and its layer in the attachment, to what the shader's lookup takes. */
static struct stretch lookup_for(const struct transfer *transfer)
{
    const struct place *source = &transfer->source;
    const struct place *destination = &transfer->destination;

    if (!transfer->stretch)
        return (struct stretch){
            .scale = {1, 1},
            .offset = {(float)(source->offset.x - destination->offset.x),
                       (float)(source->offset.y - destination->offset.y)},
        };

    struct stretch lookup = *transfer->stretch;
    if (place_kind(destination) == PLACE_IN_3D)
        lookup.offset[2] += lookup.scale[2] * (float)destination->offset.z;

    VkExtent3D extent = image_level_extent(source->image, source->level);
    const uint32_t sizes[] = {extent.width, extent.height, extent.depth};
    for (size_t axis = 0; axis < ARRAY_LENGTH(sizes); axis++) {
        lookup.scale[axis] /= (float)sizes[axis];
        lookup.offset[axis] /= (float)sizes[axis];
    }
    return lookup;
}

static void draw_layers(struct command_buffer *commands, const struct transfer *transfer,
                        const struct stretch *lookup, uint32_t source_layers)
{
    const struct place *source = &transfer->source;
    const struct place *destination = &transfer->destination;
    bool averages = transfer->resolve_mode == VK_RESOLVE_MODE_AVERAGE_BIT;

    const struct meta_work work = {
        .key.program = META_BLIT,
        .key.constants = {[SOURCE_KIND] = place_kind(source),
                          [AVERAGED_SAMPLES] = averages ? source->image->sample_count : 1,
                          [BLENDS_SLICES] = source->image->has_flat_views && source_layers > 1},
        .arguments = lookup,
        .arguments_B = sizeof(*lookup),
        .source = place_view(commands, source, VK_IMAGE_ASPECT_COLOR_BIT, source->format,
                             VK_IMAGE_USAGE_SAMPLED_BIT, source_layers),
        .filter = transfer->filter,
    };
    const VkRect2D area = {{destination->offset.x, destination->offset.y},
                           {transfer->extent.width, transfer->extent.height}};
    VkImageView target =
        place_view(commands, destination, VK_IMAGE_ASPECT_COLOR_BIT, destination->format,
                   VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, transfer->extent.depth);

    meta_draw_to_view(commands, work, target, area);
}

/* Fills one layer from the slice of a 3D source that it falls in, or the two that it lies between.
 */
static void draw_from_slices(struct command_buffer *commands, struct transfer part,
                             struct stretch lookup, uint32_t layer)
{
    VkExtent3D extent = image_level_extent(part.source.image, part.source.level);
    float z = (lookup.scale[2] * ((float)layer + 0.5f) + lookup.offset[2]) * (float)extent.depth;
    z = part.filter == VK_FILTER_LINEAR ? z - 0.5f : floorf(z);
    z = fminf(fmaxf(z, 0), (float)(extent.depth - 1));

    float weight = z - floorf(z);
    lookup.scale[2] = 0;
    lookup.offset[2] = weight;
    lookup.offset[3] = 0.5f / (float)extent.height;
    part.source.offset.z = (int32_t)z;
    draw_layers(commands, &part, &lookup, weight > 0 ? 2 : 1);
}

void draw_texels(struct command_buffer *commands, const struct transfer *transfer)
{
    const struct place *source = &transfer->source;
    struct stretch lookup = lookup_for(transfer);

    /* A blit to a 3D image has one layer as its source, however many slices it fills. */
    bool fills_slices = transfer->stretch && transfer->destination.image->type == VK_IMAGE_TYPE_3D;
    uint32_t source_layers = fills_slices ? 1 : transfer->extent.depth;
    if (!source->image->has_flat_views) {
        draw_layers(commands, transfer, &lookup, source_layers);
        return;
    }

    for (uint32_t layer = 0; layer < transfer->extent.depth; layer++) {
        struct transfer part = *transfer;
        part.extent.depth = 1;
        part.source.offset.z += (int32_t)MIN(layer, source_layers - 1);
        part.destination.offset.z += (int32_t)layer;

        if (source->image->type == VK_IMAGE_TYPE_3D)
            draw_from_slices(commands, part, lookup, layer);
        else
            draw_layers(commands, &part, &lookup, 1);
    }
}
