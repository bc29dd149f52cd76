/* Resolves of images and of attachments. Colours are drawn; depth and stencil are moved. */
#include "icd/meta/places.h"

void scoria_CmdResolveImage(VkCommandBuffer handle, VkImage source,
                            MAYBE_UNUSED VkImageLayout source_layout, VkImage destination,
                            MAYBE_UNUSED VkImageLayout destination_layout, uint32_t count,
                            const VkImageResolve *regions)
{
    bool is_integer = format_is_integer(image_from_handle(source)->format);

    for (const VkImageResolve *region = regions; region < regions + count; region++) {
        const struct transfer transfer = {
            .source = place_in_image(source, &region->srcSubresource, region->srcOffset),
            .destination = place_in_image(destination, &region->dstSubresource, region->dstOffset),
            .aspects = VK_IMAGE_ASPECT_COLOR_BIT,
            .extent = {region->extent.width, region->extent.height,
                       region->srcSubresource.layerCount},
            .resolve_mode =
                is_integer ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT : VK_RESOLVE_MODE_AVERAGE_BIT,
        };
        draw_texels(command_buffer_from_handle(handle), &transfer);
    }
}

void scoria_CmdResolveImage2(VkCommandBuffer handle, const VkResolveImageInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        const VkImageResolve2 *region = &info->pRegions[i];
        const VkImageResolve plain = {region->srcSubresource, region->srcOffset,
                                      region->dstSubresource, region->dstOffset, region->extent};
        scoria_CmdResolveImage(handle, info->srcImage, info->srcImageLayout, info->dstImage,
                               info->dstImageLayout, 1, &plain);
    }
}

static struct place place_in_view(const struct image_view *view, VkOffset2D offset)
{
    return (struct place){
        .image = view->image,
        .format = view->format->name,
        .level = view->first_level,
        .offset = {offset.x, offset.y, (int32_t)view->first_layer},
    };
}

static void resolve_layers(struct command_buffer *commands, struct transfer transfer,
                           uint32_t first, uint32_t count)
{
    transfer.source.offset.z += (int32_t)first;
    transfer.destination.offset.z += (int32_t)first;
    transfer.extent.depth = count;

    if (transfer.aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        draw_texels(commands, &transfer);
    else
        move_texels(commands, &transfer);
}

void meta_resolve_view(struct command_buffer *commands, const struct image_view *source,
                       const struct image_view *destination, VkImageAspectFlags aspect,
                       VkResolveModeFlagBits mode, VkRect2D area, uint32_t layer_count,
                       uint32_t view_mask)
{
    const struct transfer transfer = {
        .source = place_in_view(source, area.offset),
        .destination = place_in_view(destination, area.offset),
        .aspects = aspect,
        .extent = {area.extent.width, area.extent.height, 1},
        .resolve_mode = mode,
    };
    meta_wait(commands);

    if (!view_mask)
        resolve_layers(commands, transfer, 0, layer_count);

    for (uint64_t views = view_mask; views;)
        resolve_layers(commands, transfer, take_lowest_bit(&views), 1);

    /* Later draws to the source would need no barrier, had its samples been read as an attachment.
     */
    meta_wait(commands);
}
