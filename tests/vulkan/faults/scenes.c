#include "tests/vulkan/faults/scenes.h"

bool has_recording_failed(struct gpu *gpu, VkCommandBuffer commands)
{
    if (!gpu_must_repeat(__FILE__, __LINE__, "vkEndCommandBuffer", vkEndCommandBuffer(commands)))
        return false;

    vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &commands);
    return true;
}

bool must_record_again(struct gpu *gpu, VkCommandBuffer commands)
{
    gpu_barrier(commands);
    return has_recording_failed(gpu, commands);
}

bool run_commands(struct gpu *gpu, VkCommandBuffer commands)
{
    CHECK_SUBMIT(gpu->queues[0], .commands = commands);
    CHECK_VK(vkQueueWaitIdle(gpu->queues[0]));
    return !judge_device_is_lost();
}

struct picture make_picture(struct gpu *gpu, VkFormat format, VkSampleCountFlagBits samples)
{
    VkCommandBuffer commands;
    struct picture picture;
    do {
        commands = gpu_begin(gpu);
        picture = canvas_picture(gpu, commands, format, samples, 1);
    } while (must_record_again(gpu, commands));

    CHECK_SUBMIT(gpu->queues[0], .commands = commands);
    return picture;
}
