#include "tests/vulkan/syncs.h"

static VkFence create_fence(struct gpu *gpu, VkFenceCreateFlags flags, const void *chain)
{
    VkFenceCreateInfo info = INFO(FENCE_CREATE_INFO, .pNext = chain, .flags = flags);
    VkFence fence;
    CHECK_VK(vkCreateFence(gpu->device, &info, NULL, &fence));
    GPU_OWN(gpu, FENCE, fence);
    return fence;
}

VkFence gpu_fence(struct gpu *gpu, VkFenceCreateFlags flags)
{
    return create_fence(gpu, flags, NULL);
}

VkFence gpu_shared_fence(struct gpu *gpu, VkExternalFenceHandleTypeFlags types)
{
    VkExportFenceCreateInfo export = INFO(EXPORT_FENCE_CREATE_INFO, .handleTypes = types);
    return create_fence(gpu, 0, &export);
}

static VkSemaphore create_semaphore(struct gpu *gpu, VkSemaphoreType type, uint64_t value,
                                    const void *chain)
{
    VkSemaphoreTypeCreateInfo type_info = INFO(SEMAPHORE_TYPE_CREATE_INFO, .pNext = chain,
                                               .semaphoreType = type, .initialValue = value);
    VkSemaphoreCreateInfo info = INFO(SEMAPHORE_CREATE_INFO, .pNext = &type_info);
    VkSemaphore semaphore;
    CHECK_VK(vkCreateSemaphore(gpu->device, &info, NULL, &semaphore));
    GPU_OWN(gpu, SEMAPHORE, semaphore);
    return semaphore;
}

VkSemaphore gpu_semaphore(struct gpu *gpu, VkSemaphoreType type, uint64_t value)
{
    return create_semaphore(gpu, type, value, NULL);
}

VkSemaphore gpu_shared_semaphore(struct gpu *gpu, VkSemaphoreType type,
                                 VkExternalSemaphoreHandleTypeFlags types)
{
    VkExportSemaphoreCreateInfo export = INFO(EXPORT_SEMAPHORE_CREATE_INFO, .handleTypes = types);
    return create_semaphore(gpu, type, 0, &export);
}

int export_semaphore(struct gpu *gpu, VkSemaphore semaphore,
                     VkExternalSemaphoreHandleTypeFlagBits type)
{
    GPU_LOAD(gpu, vkGetSemaphoreFdKHR);
    VkSemaphoreGetFdInfoKHR info =
        INFO(SEMAPHORE_GET_FD_INFO_KHR, .semaphore = semaphore, .handleType = type);
    int fd;
    CHECK_VK(vkGetSemaphoreFdKHR(gpu->device, &info, &fd));
    return fd;
}

void import_semaphore(struct gpu *gpu, VkSemaphore semaphore,
                      VkExternalSemaphoreHandleTypeFlagBits type, int fd)
{
    GPU_LOAD(gpu, vkImportSemaphoreFdKHR);
    bool is_temporary = type == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;
    VkImportSemaphoreFdInfoKHR info =
        INFO(IMPORT_SEMAPHORE_FD_INFO_KHR, .semaphore = semaphore, .handleType = type, .fd = fd,
             .flags = is_temporary ? VK_SEMAPHORE_IMPORT_TEMPORARY_BIT : 0);
    CHECK_VK(vkImportSemaphoreFdKHR(gpu->device, &info));
}

int export_fence(struct gpu *gpu, VkFence fence, VkExternalFenceHandleTypeFlagBits type)
{
    GPU_LOAD(gpu, vkGetFenceFdKHR);
    VkFenceGetFdInfoKHR info = INFO(FENCE_GET_FD_INFO_KHR, .fence = fence, .handleType = type);
    int fd;
    CHECK_VK(vkGetFenceFdKHR(gpu->device, &info, &fd));
    return fd;
}

VkResult import_fence(struct gpu *gpu, VkFence fence, VkExternalFenceHandleTypeFlagBits type,
                      int fd)
{
    GPU_LOAD(gpu, vkImportFenceFdKHR);
    bool is_temporary = type == VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT;
    VkImportFenceFdInfoKHR info =
        INFO(IMPORT_FENCE_FD_INFO_KHR, .fence = fence, .handleType = type, .fd = fd,
             .flags = is_temporary ? VK_FENCE_IMPORT_TEMPORARY_BIT : 0);
    return vkImportFenceFdKHR(gpu->device, &info);
}

VkEvent gpu_event(struct gpu *gpu)
{
    VkEventCreateInfo info = INFO(EVENT_CREATE_INFO, .flags = 0);
    VkEvent event;
    CHECK_VK(vkCreateEvent(gpu->device, &info, NULL, &event));
    GPU_OWN(gpu, EVENT, event);
    return event;
}

VkQueryPool gpu_query_pool(struct gpu *gpu, VkQueryType type, uint32_t count)
{
    VkQueryPoolCreateInfo info =
        INFO(QUERY_POOL_CREATE_INFO, .queryType = type, .queryCount = count);
    VkQueryPool pool;
    CHECK_VK(vkCreateQueryPool(gpu->device, &info, NULL, &pool));
    GPU_OWN(gpu, QUERY_POOL, pool);
    vkResetQueryPool(gpu->device, pool, 0, count);
    return pool;
}

VkResult submit_batch(VkQueue queue, struct batch batch)
{
    const VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    VkSemaphoreSubmitInfo wait = INFO(SEMAPHORE_SUBMIT_INFO, .semaphore = batch.wait,
                                      .value = batch.wait_value, .stageMask = stages);
    VkSemaphoreSubmitInfo signal = INFO(SEMAPHORE_SUBMIT_INFO, .semaphore = batch.signal,
                                        .value = batch.signal_value, .stageMask = stages);
    VkCommandBufferSubmitInfo commands =
        INFO(COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = batch.commands);
    VkSubmitInfo2 info =
        INFO(SUBMIT_INFO_2, .waitSemaphoreInfoCount = !!batch.wait, .pWaitSemaphoreInfos = &wait,
             .commandBufferInfoCount = !!batch.commands, .pCommandBufferInfos = &commands,
             .signalSemaphoreInfoCount = !!batch.signal, .pSignalSemaphoreInfos = &signal);
    return vkQueueSubmit2(queue, 1, &info, batch.fence);
}

VkResult wait_for_value(struct gpu *gpu, VkSemaphore semaphore, uint64_t value, uint64_t timeout_ns)
{
    VkSemaphoreWaitInfo info = INFO(SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                    .pSemaphores = &semaphore, .pValues = &value);
    return vkWaitSemaphores(gpu->device, &info, timeout_ns);
}

void signal_value(struct gpu *gpu, VkSemaphore semaphore, uint64_t value)
{
    VkSemaphoreSignalInfo info =
        INFO(SEMAPHORE_SIGNAL_INFO, .semaphore = semaphore, .value = value);
    CHECK_VK(vkSignalSemaphore(gpu->device, &info));
}
