/* Scenes of fences and semaphores, and of objects that are shared as files. */
#include "tests/vulkan/adder.h"
#include "tests/vulkan/faults/scenes.h"

static VkCommandBuffer record_addition(const struct adder *adder)
{
    VkCommandBuffer commands;
    do {
        commands = gpu_begin(adder->gpu);
        adder_record(adder, commands, 1);
    } while (must_record_again(adder->gpu, commands));
    return commands;
}

/* The sum shows that a submit which reports an error has run none of its batches. */
SCENE(several_batches, )
{
    struct adder adder = adder_create(gpu, NULL);
    VkCommandBuffer commands = record_addition(&adder);
    VkSemaphore between = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);
    VkFence fence = gpu_fence(gpu, VK_FENCE_CREATE_SIGNALED_BIT);
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo batches[] = {
        INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands,
             .signalSemaphoreCount = 1, .pSignalSemaphores = &between),
        INFO(SUBMIT_INFO, .waitSemaphoreCount = 1, .pWaitSemaphores = &between,
             .pWaitDstStageMask = &stages, .commandBufferCount = 1, .pCommandBuffers = &commands),
    };

    CHECK_VK(vkResetFences(gpu->device, 1, &fence));
    CHECK_VK(vkQueueSubmit(gpu->queues[0], ARRAY_LENGTH(batches), batches, fence));
    CHECK_VK(vkWaitForFences(gpu->device, 1, &fence, true, UINT64_MAX));
    CHECK_VK(vkGetFenceStatus(gpu->device, fence));
    if (!judge_device_is_lost())
        CHECK_EQUAL(adder_sum(&adder), ARRAY_LENGTH(batches));
}

SCENE(waits_before_signals, )
{
    struct adder adder = adder_create(gpu, NULL);
    VkCommandBuffer commands = record_addition(&adder);
    VkSemaphore timeline = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, 1);

    CHECK_SUBMIT(gpu->queues[0], timeline, 3, commands, timeline, 4, NULL);
    CHECK_SUBMIT(gpu->queues[1], timeline, 2, commands, timeline, 3, NULL);
    signal_value(gpu, timeline, 2);
    CHECK_VK_AS("vkWaitSemaphores", wait_for_value(gpu, timeline, 4, UINT64_MAX));

    uint64_t value;
    CHECK_VK(vkGetSemaphoreCounterValue(gpu->device, timeline, &value));
    if (!judge_device_is_lost()) {
        CHECK_EQUAL(value, 4);
        CHECK_EQUAL(adder_sum(&adder), 2);
    }
}

/* The first submission is held back, and the queue's thread makes the ring for the second. */
SCENE(scratch_behind_a_wait, .may_lose_device = true)
{
    struct adder adder = adder_create(gpu, NULL);
    VkCommandBuffer addition = record_addition(&adder);
    adder.pipeline = gpu_pipeline(gpu, "shaders/scratch", NULL);
    VkCommandBuffer with_scratch = record_addition(&adder);
    VkSemaphore timeline = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, 0);

    CHECK_SUBMIT(gpu->queues[0], .wait = timeline, .wait_value = 1, .commands = addition);
    CHECK_SUBMIT(gpu->queues[0], .commands = with_scratch);
    signal_value(gpu, timeline, 1);
    if (run_commands(gpu, VK_NULL_HANDLE))
        CHECK_EQUAL(adder.sums.words[2], 2 + 1);
}

SCENE(shared_memory, .needs_files = true)
{
    GPU_LOAD(gpu, vkGetMemoryFdPropertiesKHR);
    const VkExternalMemoryHandleTypeFlagBits type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT;
    VkExportMemoryAllocateInfo exportable = INFO(EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = type);
    VkImportMemoryFdInfoKHR import =
        INFO(IMPORT_MEMORY_FD_INFO_KHR, .handleType = type,
             .fd = export_memory(gpu, gpu_small_memory(gpu, &exportable), type));
    VkMemoryFdPropertiesKHR properties = INFO(MEMORY_FD_PROPERTIES_KHR, .pNext = NULL);

    CHECK_VK(vkGetMemoryFdPropertiesKHR(gpu->device, type, import.fd, &properties));
    CHECK(properties.memoryTypeBits & 1);
    gpu_small_memory(gpu, &import);

    /* On amdgpu, a submission lists the shared buffers. */
    run_commands(gpu, VK_NULL_HANDLE);
}

static void pass_on_semaphore(struct gpu *gpu, VkExternalSemaphoreHandleTypeFlagBits type)
{
    VkSemaphore from = gpu_shared_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, type);
    VkSemaphore to = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);

    CHECK_SUBMIT(gpu->queues[0], .signal = from);
    import_semaphore(gpu, to, type, export_semaphore(gpu, from, type));
    CHECK_SUBMIT(gpu->queues[1], .wait = to);
}

SCENE(shared_semaphores, .needs_files = true, .may_lose_device = true)
{
    pass_on_semaphore(gpu, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT);
    pass_on_semaphore(gpu, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT);
}

SCENE(shared_timelines, .needs_files = true)
{
    const VkExternalSemaphoreHandleTypeFlagBits type =
        VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkSemaphore from = gpu_shared_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, type);
    VkSemaphore to = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, 0);

    import_semaphore(gpu, to, type, export_semaphore(gpu, from, type));
    CHECK_SUBMIT(gpu->queues[0], .signal = from, .signal_value = 1);
    CHECK_VK_AS("vkWaitSemaphores", wait_for_value(gpu, to, 1, UINT64_MAX));
}

SCENE(shared_fences, .needs_files = true)
{
    const VkExternalFenceHandleTypeFlagBits type = VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT;
    VkFence from = gpu_shared_fence(gpu, type | VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT);
    VkFence to = gpu_fence(gpu, 0);

    CHECK_VK(vkResetFences(gpu->device, 1, &from));
    CHECK_SUBMIT(gpu->queues[0], .fence = from);
    int fd = export_fence(gpu, from, type);
    CHECK_VK_AS("vkImportFenceFdKHR", import_fence(gpu, to, type, fd));
    CHECK_VK(vkWaitForFences(gpu->device, 1, &to, true, UINT64_MAX));
}
