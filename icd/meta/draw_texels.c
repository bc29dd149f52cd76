/* The host's side of blit.frag. */
#include "icd/meta/places.h"

enum blit_constant {
    SOURCE_KIND,
    AVERAGED_SAMPLES,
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

void draw_texels(struct command_buffer *commands, const struct transfer *transfer)
{
    const struct place *source = &transfer->source;
    const struct place *destination = &transfer->destination;
    const struct stretch lookup = lookup_for(transfer);

    /* Each slice of a 3D image that is made from a flat one shows its only layer. */
    uint32_t source_layers =
        MIN(transfer->extent.depth, source->image->layer_count - source->offset.z);
    bool averages = transfer->resolve_mode == VK_RESOLVE_MODE_AVERAGE_BIT;

    const struct meta_work work = {
        .key.program = META_BLIT,
        .key.constants = {[SOURCE_KIND] = place_kind(source),
                          [AVERAGED_SAMPLES] = averages ? source->image->sample_count : 1},
        .arguments = &lookup,
        .arguments_B = sizeof(lookup),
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
