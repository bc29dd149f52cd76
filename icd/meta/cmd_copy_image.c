/* Copies to, from and between images. */
#include "icd/meta/places.h"
#include "icd/vk/buffer.h"

static struct transfer buffer_to_image(VkBuffer buffer, VkImage image,
                                       const VkBufferImageCopy *region)
{
    VkExtent3D extent = region->imageExtent;
    extent.depth = MAX(extent.depth, region->imageSubresource.layerCount);

    return (struct transfer){
        .source.address = buffer_address(buffer, region->bufferOffset),
        .source.row_length = MAX(region->bufferRowLength, extent.width),
        .source.image_height = MAX(region->bufferImageHeight, extent.height),
        .destination = place_in_image(image, &region->imageSubresource, region->imageOffset),
        .aspects = region->imageSubresource.aspectMask,
        .extent = extent,
    };
}

void scoria_CmdCopyBufferToImage(VkCommandBuffer handle, VkBuffer buffer, VkImage image,
                                 MAYBE_UNUSED VkImageLayout layout, uint32_t count,
                                 const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        struct transfer transfer = buffer_to_image(buffer, image, &regions[i]);
        move_texels(command_buffer_from_handle(handle), &transfer);
    }
}

void scoria_CmdCopyImageToBuffer(VkCommandBuffer handle, VkImage image,
                                 MAYBE_UNUSED VkImageLayout layout, VkBuffer buffer, uint32_t count,
                                 const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct transfer reverse = buffer_to_image(buffer, image, &regions[i]);
        struct transfer transfer = reverse;
        transfer.source = reverse.destination;
        transfer.destination = reverse.source;
        move_texels(command_buffer_from_handle(handle), &transfer);
    }
}

void scoria_CmdCopyImage(VkCommandBuffer handle, VkImage source,
                         MAYBE_UNUSED VkImageLayout source_layout, VkImage destination,
                         MAYBE_UNUSED VkImageLayout destination_layout, uint32_t count,
                         const VkImageCopy *regions)
{
    for (const VkImageCopy *region = regions; region < regions + count; region++) {
        const struct transfer transfer = {
            .source = place_in_image(source, &region->srcSubresource, region->srcOffset),
            .destination = place_in_image(destination, &region->dstSubresource, region->dstOffset),
            .aspects = region->srcSubresource.aspectMask,
            .extent = {region->extent.width, region->extent.height,
                       MAX(region->extent.depth, region->srcSubresource.layerCount)},
        };
        move_texels(command_buffer_from_handle(handle), &transfer);
    }
}

void scoria_CmdCopyImage2(VkCommandBuffer handle, const VkCopyImageInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        const VkImageCopy2 *region = &info->pRegions[i];
        VkImageCopy plain = {region->srcSubresource, region->srcOffset, region->dstSubresource,
                             region->dstOffset, region->extent};
        scoria_CmdCopyImage(handle, info->srcImage, info->srcImageLayout, info->dstImage,
                            info->dstImageLayout, 1, &plain);
    }
}

static VkBufferImageCopy plain_region(const VkBufferImageCopy2 *region)
{
    return (VkBufferImageCopy){region->bufferOffset,      region->bufferRowLength,
                               region->bufferImageHeight, region->imageSubresource,
                               region->imageOffset,       region->imageExtent};
}

void scoria_CmdCopyBufferToImage2(VkCommandBuffer handle, const VkCopyBufferToImageInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        VkBufferImageCopy plain = plain_region(&info->pRegions[i]);
        scoria_CmdCopyBufferToImage(handle, info->srcBuffer, info->dstImage, info->dstImageLayout,
                                    1, &plain);
    }
}

void scoria_CmdCopyImageToBuffer2(VkCommandBuffer handle, const VkCopyImageToBufferInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        VkBufferImageCopy plain = plain_region(&info->pRegions[i]);
        scoria_CmdCopyImageToBuffer(handle, info->srcImage, info->srcImageLayout, info->dstBuffer,
                                    1, &plain);
    }
}
