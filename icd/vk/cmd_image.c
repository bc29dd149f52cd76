/* Copies and clears of images, as copies and fills of their rows. */
#include "icd/vk/buffer.h"
#include "icd/vk/command_buffer.h"
#include "icd/vk/image.h"

/* The first texel of a box. Its slices are an image's layers, or its depth. */
struct corner {
    uint64_t address;
    uint64_t row_pitch_B;
    uint64_t slice_pitch_B;
};

static struct corner image_corner(VkImage handle, const VkImageSubresourceLayers *layers,
                                  VkOffset3D offset)
{
    const struct image *image = image_from_handle(handle);
    VkSubresourceLayout layout = image_layout(image, layers->mipLevel, layers->baseArrayLayer);
    return (struct corner){
        .address = image->address + layout.offset + offset.z * layout.depthPitch +
                   offset.y * layout.rowPitch + (uint64_t)offset.x * TEXEL_B,
        .row_pitch_B = layout.rowPitch,
        .slice_pitch_B = image->extent.depth > 1 ? layout.depthPitch : layout.arrayPitch,
    };
}

static struct corner buffer_corner(VkBuffer handle, const VkBufferImageCopy *region)
{
    uint64_t width = region->bufferRowLength ? region->bufferRowLength : region->imageExtent.width;
    uint64_t height =
        region->bufferImageHeight ? region->bufferImageHeight : region->imageExtent.height;
    return (struct corner){buffer_address(handle, region->bufferOffset), width * TEXEL_B,
                           width * height * TEXEL_B};
}

static void copy_box(VkCommandBuffer handle, struct corner to, struct corner from,
                     VkExtent3D extent, uint32_t layer_count)
{
    uint64_t run_B = (uint64_t)extent.width * TEXEL_B;
    uint32_t run_count = extent.height;
    if (to.row_pitch_B == run_B && from.row_pitch_B == run_B) {
        run_B *= run_count;
        run_count = 1;
    }

    for (uint32_t slice = 0; slice < MAX(extent.depth, layer_count); slice++) {
        for (uint32_t run = 0; run < run_count; run++)
            meta_copy(command_buffer_from_handle(handle),
                      to.address + slice * to.slice_pitch_B + run * to.row_pitch_B,
                      from.address + slice * from.slice_pitch_B + run * from.row_pitch_B, run_B);
    }
}

void scoria_CmdCopyImage(VkCommandBuffer handle, VkImage source,
                         MAYBE_UNUSED VkImageLayout source_layout, VkImage destination,
                         MAYBE_UNUSED VkImageLayout destination_layout, uint32_t count,
                         const VkImageCopy *regions)
{
    for (const VkImageCopy *region = regions; region < regions + count; region++)
        copy_box(handle, image_corner(destination, &region->dstSubresource, region->dstOffset),
                 image_corner(source, &region->srcSubresource, region->srcOffset), region->extent,
                 region->srcSubresource.layerCount);
}

void scoria_CmdCopyBufferToImage(VkCommandBuffer handle, VkBuffer buffer, VkImage image,
                                 MAYBE_UNUSED VkImageLayout layout, uint32_t count,
                                 const VkBufferImageCopy *regions)
{
    for (const VkBufferImageCopy *region = regions; region < regions + count; region++)
        copy_box(handle, image_corner(image, &region->imageSubresource, region->imageOffset),
                 buffer_corner(buffer, region), region->imageExtent,
                 region->imageSubresource.layerCount);
}

void scoria_CmdCopyImageToBuffer(VkCommandBuffer handle, VkImage image,
                                 MAYBE_UNUSED VkImageLayout layout, VkBuffer buffer, uint32_t count,
                                 const VkBufferImageCopy *regions)
{
    for (const VkBufferImageCopy *region = regions; region < regions + count; region++)
        copy_box(handle, buffer_corner(buffer, region),
                 image_corner(image, &region->imageSubresource, region->imageOffset),
                 region->imageExtent, region->imageSubresource.layerCount);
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

static void clear_range(struct command_buffer *commands, const struct image *image,
                        const VkImageSubresourceRange *range, uint32_t texel)
{
    /* A count of all that remain is the largest number. */
    uint32_t level_count = MIN(range->levelCount, image->level_count - range->baseMipLevel);
    uint32_t layer_count = MIN(range->layerCount, image->layer_count - range->baseArrayLayer);

    for (uint32_t layer = 0; layer < layer_count; layer++) {
        for (uint32_t level = 0; level < level_count; level++) {
            VkSubresourceLayout layout =
                image_layout(image, range->baseMipLevel + level, range->baseArrayLayer + layer);
            meta_fill(commands, image->address + layout.offset, texel, layout.size);
        }
    }
}

void scoria_CmdClearColorImage(VkCommandBuffer handle, VkImage image_handle,
                               MAYBE_UNUSED VkImageLayout layout, const VkClearColorValue *colour,
                               uint32_t count, const VkImageSubresourceRange *ranges)
{
    const struct image *image = image_from_handle(image_handle);
    for (uint32_t i = 0; i < count; i++)
        clear_range(command_buffer_from_handle(handle), image, &ranges[i],
                    format_pack(image->format, colour));
}
