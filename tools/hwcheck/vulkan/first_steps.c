/* The first steps on the winsys. Each needs one thing more than the one before. */
#include "tools/hwcheck/step.h"
#include "tools/hwcheck/vulkan/device.h"

#include <inttypes.h>
#include <stdio.h>

#define ALLOCATION_B (4 << 20)

/* Below the size from which a shader does the copying. */
#define COPY_WORDS 256

GPU_TEST(open)
{
    device_describe(gpu);

    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    CHECK(memory.memoryHeapCount > 0);
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        printf(STEP_NOTE "heap %u: %" PRIu64 " MiB of %s memory\n", i,
               memory.memoryHeaps[i].size >> 20,
               memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT ? "device" : "host");
}

static void check_mapping(struct gpu *gpu, VkDeviceMemory memory)
{
    const uint32_t stride = 1021;
    void *map;
    CHECK_VK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &map));
    for (uint32_t i = 0; i < ALLOCATION_B / sizeof(uint32_t); i += stride)
        ((uint32_t *)map)[i] = ~i;

    vkUnmapMemory(gpu->device, memory);
    CHECK_VK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &map));
    for (uint32_t i = 0; i < ALLOCATION_B / sizeof(uint32_t); i += stride)
        CHECK_EQUAL(((uint32_t *)map)[i], ~i);
}

GPU_TEST(allocate)
{
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offered);

    for (uint32_t type = 0; type < offered.memoryTypeCount; type++) {
        VkMemoryPropertyFlags flags = offered.memoryTypes[type].propertyFlags;
        printf("memory type %u, flags %#x\n", type, flags);

        VkMemoryRequirements needs = {.size = ALLOCATION_B, .memoryTypeBits = 1u << type};
        VkDeviceMemory memory = gpu_memory(gpu, needs, flags);
        if (flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
            check_mapping(gpu, memory);
    }
}

/* An event is a word that the GPU's front end writes. */
GPU_TEST(semaphore)
{
    VkEventCreateInfo info = INFO(EVENT_CREATE_INFO, .flags = 0);
    VkEvent event;
    CHECK_VK(vkCreateEvent(gpu->device, &info, NULL, &event));
    GPU_OWN(gpu, EVENT, event);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdSetEvent(commands, event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    CHECK_EQUAL(vkGetEventStatus(gpu->device, event), VK_EVENT_RESET);
    gpu_finish(gpu, commands);
    CHECK_EQUAL(vkGetEventStatus(gpu->device, event), VK_EVENT_SET);
}

GPU_TEST(copy)
{
    const VkBufferCopy region = {.size = COPY_WORDS * sizeof(uint32_t)};
    struct buffer source = gpu_buffer(gpu, region.size);
    struct buffer on_device = gpu_device_buffer(gpu, region.size);
    struct buffer destination = gpu_buffer(gpu, region.size);
    for (uint32_t i = 0; i < COPY_WORDS; i++)
        source.words[i] = ~i;

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdCopyBuffer(commands, source.handle, on_device.handle, 1, &region);
    gpu_barrier(commands);
    vkCmdCopyBuffer(commands, on_device.handle, destination.handle, 1, &region);
    gpu_finish(gpu, commands);

    for (uint32_t i = 0; i < COPY_WORDS; i++)
        CHECK_EQUAL(destination.words[i], ~i);
}

GPU_TEST(empty_dispatch)
{
    gpu_run(gpu, gpu_pipeline(gpu, "shaders/empty", NULL), NULL, 0, 1);
}

GPU_TEST(store)
{
    struct buffer word = gpu_buffer(gpu, sizeof(uint32_t));
    gpu_run(gpu, gpu_pipeline(gpu, "shaders/store_at_address", NULL), &word, 1, 1);
    CHECK_EQUAL(word.words[0], 42);
}
