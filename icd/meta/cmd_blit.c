/* Blits. Colours are drawn. Depth and stencil are never converted or filtered, so they are moved.
 */
#include "icd/meta/places.h"

#include <stdlib.h>

static void stretch_axis(struct stretch *stretch, unsigned axis, int32_t source_start,
                         int32_t source_end, int32_t destination_start, int32_t destination_end)
{
    double scale = (double)(source_end - source_start) / (destination_end - destination_start);

    stretch->scale[axis] = (float)scale;
    stretch->offset[axis] = (float)(source_start - destination_start * scale);
}

static void blit(struct command_buffer *commands, VkImage source, VkImage destination,
                 const VkImageBlit *region, VkFilter filter)
{
    /* Either box may be mirrored. */
    const VkOffset3D *from = region->srcOffsets;
    const VkOffset3D *to = region->dstOffsets;
    const VkOffset3D corner = {MIN(to[0].x, to[1].x), MIN(to[0].y, to[1].y), MIN(to[0].z, to[1].z)};
    const VkExtent3D extent = {abs(to[1].x - to[0].x), abs(to[1].y - to[0].y),
                               abs(to[1].z - to[0].z) * region->dstSubresource.layerCount};
    if (!extent.width || !extent.height || !extent.depth)
        return;

    struct stretch stretch = {0};
    stretch_axis(&stretch, 0, from[0].x, from[1].x, to[0].x, to[1].x);
    stretch_axis(&stretch, 1, from[0].y, from[1].y, to[0].y, to[1].y);
    stretch_axis(&stretch, 2, from[0].z, from[1].z, to[0].z, to[1].z);

    const struct transfer transfer = {
        .source = place_in_image(source, &region->srcSubresource, (VkOffset3D){0}),
        .destination = place_in_image(destination, &region->dstSubresource, corner),
        .aspects = region->srcSubresource.aspectMask,
        .extent = extent,
        .stretch = &stretch,
        .filter = filter,
    };
    if (transfer.aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        draw_texels(commands, &transfer);
    else
        move_texels(commands, &transfer);
}

void scoria_CmdBlitImage(VkCommandBuffer handle, VkImage source,
                         MAYBE_UNUSED VkImageLayout source_layout, VkImage destination,
                         MAYBE_UNUSED VkImageLayout destination_layout, uint32_t count,
                         const VkImageBlit *regions, VkFilter filter)
{
    for (uint32_t i = 0; i < count; i++)
        blit(command_buffer_from_handle(handle), source, destination, &regions[i], filter);
}

void scoria_CmdBlitImage2(VkCommandBuffer handle, const VkBlitImageInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        const VkImageBlit2 *region = &info->pRegions[i];
        const VkImageBlit plain = {region->srcSubresource,
                                   {region->srcOffsets[0], region->srcOffsets[1]},
                                   region->dstSubresource,
                                   {region->dstOffsets[0], region->dstOffsets[1]}};
        blit(command_buffer_from_handle(handle), info->srcImage, info->dstImage, &plain,
             info->filter);
    }
}
