#include "icd/vk/buffer.h"
#include "icd/vk/command_buffer.h"

void scoria_CmdCopyBuffer(VkCommandBuffer handle, VkBuffer source, VkBuffer destination,
                          uint32_t count, const VkBufferCopy *regions)
{
    for (uint32_t i = 0; i < count; i++)
        meta_copy(command_buffer_from_handle(handle),
                  buffer_address(destination, regions[i].dstOffset),
                  buffer_address(source, regions[i].srcOffset), regions[i].size);
}

void scoria_CmdCopyBuffer2(VkCommandBuffer handle, const VkCopyBufferInfo2 *info)
{
    for (uint32_t i = 0; i < info->regionCount; i++) {
        const VkBufferCopy2 *region = &info->pRegions[i];
        scoria_CmdCopyBuffer(handle, info->srcBuffer, info->dstBuffer, 1,
                             &(VkBufferCopy){region->srcOffset, region->dstOffset, region->size});
    }
}

void scoria_CmdFillBuffer(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset_B,
                          VkDeviceSize size_B, uint32_t word)
{
    meta_fill(command_buffer_from_handle(handle), buffer_address(buffer, offset_B), word,
              align_down(buffer_range(buffer, offset_B, size_B), sizeof(word)));
}

void scoria_CmdUpdateBuffer(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset_B,
                            VkDeviceSize size_B, const void *data)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    uint64_t source = size_B ? command_buffer_upload(commands, data, size_B) : 0;
    if (source)
        meta_copy(commands, buffer_address(buffer, offset_B), source, size_B);
}
