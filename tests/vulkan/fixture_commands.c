/* The fixture's command buffers. */
#include "tests/vulkan/fixture.h"

/* A buffer that inherits is secondary. */
static VkCommandBuffer begin(struct gpu *gpu, VkCommandBufferUsageFlags flags,
                             const VkCommandBufferInheritanceInfo *inheritance)
{
    VkCommandBufferLevel level =
        inheritance ? VK_COMMAND_BUFFER_LEVEL_SECONDARY : VK_COMMAND_BUFFER_LEVEL_PRIMARY;
    VkCommandBufferAllocateInfo info =
        INFO(COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = gpu->command_pool, .level = level,
             .commandBufferCount = 1);
    VkCommandBuffer commands;
    CHECK_VK(vkAllocateCommandBuffers(gpu->device, &info, &commands));

    VkCommandBufferBeginInfo begin_info = INFO(
        COMMAND_BUFFER_BEGIN_INFO, .flags = flags | VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
        .pInheritanceInfo = inheritance);
    CHECK_VK(vkBeginCommandBuffer(commands, &begin_info));
    return commands;
}

VkCommandBuffer gpu_begin(struct gpu *gpu)
{
    return begin(gpu, 0, NULL);
}

VkCommandBuffer gpu_begin_secondary(struct gpu *gpu)
{
    VkCommandBufferInheritanceInfo nothing = INFO(COMMAND_BUFFER_INHERITANCE_INFO, .pNext = NULL);
    return begin(gpu, 0, &nothing);
}

VkCommandBuffer gpu_begin_continuation(struct gpu *gpu,
                                       const VkCommandBufferInheritanceInfo *inheritance)
{
    return begin(gpu, VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, inheritance);
}

void gpu_begin_label(struct gpu *gpu, VkCommandBuffer commands, const char *text)
{
    GPU_LOAD(gpu, vkCmdBeginDebugUtilsLabelEXT);
    VkDebugUtilsLabelEXT label = INFO(DEBUG_UTILS_LABEL_EXT, .pLabelName = text);
    vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

void gpu_end_label(struct gpu *gpu, VkCommandBuffer commands)
{
    GPU_LOAD(gpu, vkCmdEndDebugUtilsLabelEXT);
    vkCmdEndDebugUtilsLabelEXT(commands);
}

void gpu_bind_buffers(struct gpu *gpu, VkCommandBuffer commands, const struct buffer *buffers,
                      uint32_t count)
{
    VkDescriptorSet set = gpu_set(gpu, gpu->set_layout, 0);
    for (uint32_t i = 0; i < count; i++)
        gpu_write_buffer(gpu, set, i, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         (VkDescriptorBufferInfo){buffers[i].handle, 0, VK_WHOLE_SIZE});
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->layout, 0, 1, &set, 0,
                            NULL);
}

void gpu_record_store(struct gpu *gpu, VkCommandBuffer commands, VkDeviceAddress address)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      gpu_pipeline(gpu, "shaders/store_at_address", NULL));
    vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(address),
                       &address);
    vkCmdDispatch(commands, 1, 1, 1);
}

void gpu_barrier(VkCommandBuffer commands)
{
    VkMemoryBarrier barrier =
        INFO(MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void gpu_end(VkCommandBuffer commands)
{
    gpu_barrier(commands);
    CHECK_VK(vkEndCommandBuffer(commands));
}

VkResult gpu_submit(struct gpu *gpu, VkCommandBuffer commands)
{
    VkSubmitInfo info = INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
    VkResult result = vkQueueSubmit(gpu->queues[0], 1, &info, VK_NULL_HANDLE);
    return result == VK_SUCCESS ? vkQueueWaitIdle(gpu->queues[0]) : result;
}

void gpu_finish(struct gpu *gpu, VkCommandBuffer commands)
{
    gpu_end(commands);
    CHECK_VK(gpu_submit(gpu, commands));
}

void gpu_run(struct gpu *gpu, VkPipeline pipeline, const struct buffer *buffers, uint32_t count,
             uint32_t group_count)
{
    VkDeviceAddress addresses[GPU_BINDINGS] = {0};
    for (uint32_t i = 0; i < count; i++)
        addresses[i] = buffers[i].address;

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    gpu_bind_buffers(gpu, commands, buffers, count);
    vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(addresses),
                       addresses);
    vkCmdDispatch(commands, group_count, 1, 1);
    gpu_finish(gpu, commands);
}
