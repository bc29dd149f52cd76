#include "tests/vulkan/isolation/guarded.h"

/* The buffer is bound after this many bytes, and as many follow its range. */
#define GUARD_B 4096
#define BEFORE_B (GUARD_B + GUARDED_OFFSET_B)

#define GUARD_BYTE ((uint8_t)GUARD_WORD)

struct guarded guarded_create(struct gpu *gpu, uint32_t size_B)
{
    VkBufferCreateInfo info = INFO(BUFFER_CREATE_INFO, .size = GUARDED_OFFSET_B + size_B);
    info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    VkBuffer buffer;
    CHECK_VK(vkCreateBuffer(gpu->device, &info, NULL, &buffer));
    GPU_OWN(gpu, BUFFER, buffer);

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer, &needs);
    needs.size = BEFORE_B + size_B + GUARD_B;
    VkDeviceMemory memory = gpu_memory(
        gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK_VK(vkBindBufferMemory(gpu->device, buffer, memory, GUARD_B));

    void *map;
    CHECK_VK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &map));
    memset(map, GUARD_BYTE, needs.size);

    uint8_t *bytes = (uint8_t *)map + BEFORE_B;
    CHECK(size_B < GUARD_BYTE);
    for (uint32_t i = 0; i < size_B; i++)
        bytes[i] = guarded_value(i, 1);
    return (struct guarded){buffer, bytes, size_B};
}

uint32_t guarded_value(uint64_t offset_B, uint32_t size_B)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < size_B; i++)
        value |= (uint32_t)(offset_B + i + 1) << 8 * i;
    return value;
}

void guarded_check(const struct guarded *guarded)
{
    for (int i = -BEFORE_B; i < (int)guarded->size_B + GUARD_B; i++) {
        if ((uint32_t)i >= guarded->size_B && guarded->bytes[i] != GUARD_BYTE)
            FAIL("byte %d of a range of %u has been written", i, guarded->size_B);
    }
}

const void *reopen_with_robustness(struct gpu *gpu, enum robustness robustness)
{
    static VkPipelineRobustnessCreateInfoEXT info =
        INFO(PIPELINE_ROBUSTNESS_CREATE_INFO_EXT, .pNext = NULL);

    gpu_reopen(gpu, robustness == ROBUST_DEVICE);
    if (robustness == ROBUST_DEVICE)
        return NULL;

    info.storageBuffers = robustness == ROBUST_PIPELINE
                              ? VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT
                              : VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT;
    info.uniformBuffers = info.storageBuffers;
    info.vertexInputs = info.storageBuffers;
    return &info;
}

void describe_bare_drawing(struct gpu *gpu, VkDescriptorSetLayout set, const void *chain,
                           struct drawing *drawing)
{
    canvas_describe(gpu, set, drawing);
    drawing->rendering.pNext = chain;
    drawing->rendering.colorAttachmentCount = 0;
    drawing->blending.attachmentCount = 0;
}

void begin_bare_rendering(VkCommandBuffer commands)
{
    VkRenderingInfo info = INFO(RENDERING_INFO, .renderArea.extent = {1, 1}, .layerCount = 1);
    vkCmdBeginRendering(commands, &info);
}
