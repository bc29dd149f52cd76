/* The fixture's memory, buffers, pipelines, descriptors and annotations. */
#include "tests/vulkan/fixture.h"

#include "util/file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define POOL_DESCRIPTORS 256
#define MAX_SHADER_B (16 << 20)

static VkDeviceMemory allocate(struct gpu *gpu, const void *chain, uint64_t size_B, uint32_t type)
{
    VkMemoryAllocateInfo info = INFO(MEMORY_ALLOCATE_INFO, .pNext = chain, .allocationSize = size_B,
                                     .memoryTypeIndex = type);
    VkDeviceMemory memory;
    CHECK_VK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    GPU_OWN(gpu, DEVICE_MEMORY, memory);
    return memory;
}

VkDeviceMemory gpu_memory(struct gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags)
{
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offered);

    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (offered.memoryTypes[type].propertyFlags & flags) != flags)
        CHECK(++type < offered.memoryTypeCount);

    VkMemoryAllocateFlagsInfo addressable =
        INFO(MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    return allocate(gpu, &addressable, needs.size, type);
}

VkDeviceMemory gpu_small_memory(struct gpu *gpu, const void *chain)
{
    return allocate(gpu, chain, 1, 0);
}

int export_memory(struct gpu *gpu, VkDeviceMemory memory, VkExternalMemoryHandleTypeFlagBits type)
{
    GPU_LOAD(gpu, vkGetMemoryFdKHR);
    VkMemoryGetFdInfoKHR info = INFO(MEMORY_GET_FD_INFO_KHR, .memory = memory, .handleType = type);
    int fd;

    CHECK_VK(vkGetMemoryFdKHR(gpu->device, &info, &fd));
    return fd;
}

struct buffer gpu_buffer_in(struct gpu *gpu, uint64_t size_B, VkMemoryPropertyFlags flags)
{
    VkBufferCreateInfo info = INFO(BUFFER_CREATE_INFO, .size = size_B);
    info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | gpu->extension_usages;
    struct buffer buffer = {0};
    CHECK_VK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
    GPU_OWN(gpu, BUFFER, buffer.handle);

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
    VkDeviceMemory memory = gpu_memory(gpu, needs, flags);
    CHECK_VK(vkBindBufferMemory(gpu->device, buffer.handle, memory, 0));
    VkBufferDeviceAddressInfo address = INFO(BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.handle);
    buffer.address = vkGetBufferDeviceAddress(gpu->device, &address);

    if (flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) {
        void *map;
        CHECK_VK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &map));
        buffer.words = memset(map, 0, size_B);
    }
    return buffer;
}

struct buffer gpu_buffer(struct gpu *gpu, uint64_t size_B)
{
    return gpu_buffer_in(
        gpu, size_B, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
}

struct buffer gpu_buffer_with(struct gpu *gpu, const void *data, size_t size_B)
{
    struct buffer buffer = gpu_buffer(gpu, size_B);
    memcpy(buffer.bytes, data, size_B);
    return buffer;
}

struct buffer gpu_device_buffer(struct gpu *gpu, uint64_t size_B)
{
    return gpu_buffer_in(gpu, size_B, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

VkShaderModuleCreateInfo gpu_read_shader(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s.spv", SHADER_FOLDER, name);

    size_t size_B;
    const uint32_t *words = file_read(path, MAX_SHADER_B, &size_B);
    if (!words)
        FAIL("cannot read %s", path);

    return (VkShaderModuleCreateInfo)INFO(SHADER_MODULE_CREATE_INFO, .codeSize = size_B,
                                          .pCode = words);
}

VkResult gpu_try_pipeline(struct gpu *gpu, const VkShaderModuleCreateInfo *code,
                          const struct pipeline_options *options, VkPipeline *pipeline)
{
    static const struct pipeline_options defaults;
    options = options ? options : &defaults;

    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup =
        INFO(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
             .requiredSubgroupSize = options->subgroup_size);
    VkPipelineShaderStageCreateInfo stage =
        INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .pNext = options->subgroup_size ? &subgroup : NULL,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main",
             .pSpecializationInfo = options->specialisation);
    CHECK_VK(vkCreateShaderModule(gpu->device, code, NULL, &stage.module));

    VkComputePipelineCreateInfo info =
        INFO(COMPUTE_PIPELINE_CREATE_INFO, .pNext = options->next, .flags = options->flags,
             .stage = stage, .layout = options->layout ? options->layout : gpu->layout);
    VkResult result =
        vkCreateComputePipelines(gpu->device, options->cache, 1, &info, NULL, pipeline);

    vkDestroyShaderModule(gpu->device, stage.module, NULL);
    GPU_OWN(gpu, PIPELINE, *pipeline);
    return result;
}

VkPipeline gpu_pipeline(struct gpu *gpu, const char *name, const struct pipeline_options *options)
{
    VkShaderModuleCreateInfo code = gpu_read_shader(name);
    VkPipeline pipeline;
    CHECK_VK_AS("vkCreateComputePipelines", gpu_try_pipeline(gpu, &code, options, &pipeline));
    free((void *)code.pCode);
    return pipeline;
}

VkPipelineCache gpu_pipeline_cache(struct gpu *gpu, const void *data, size_t size_B)
{
    VkPipelineCacheCreateInfo info =
        INFO(PIPELINE_CACHE_CREATE_INFO, .initialDataSize = size_B, .pInitialData = data);
    VkPipelineCache cache;
    CHECK_VK(vkCreatePipelineCache(gpu->device, &info, NULL, &cache));
    GPU_OWN(gpu, PIPELINE_CACHE, cache);
    return cache;
}

VkDescriptorSetLayout gpu_set_layout(struct gpu *gpu, const VkDescriptorSetLayoutCreateInfo *info)
{
    VkDescriptorSetLayout layout;
    CHECK_VK(vkCreateDescriptorSetLayout(gpu->device, info, NULL, &layout));
    GPU_OWN(gpu, DESCRIPTOR_SET_LAYOUT, layout);
    return layout;
}

VkDescriptorSetLayout
gpu_plain_set_layout(struct gpu *gpu, const VkDescriptorSetLayoutBinding *bindings, uint32_t count)
{
    VkDescriptorSetLayoutCreateInfo info =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings);
    return gpu_set_layout(gpu, &info);
}

VkPipelineLayout gpu_pipeline_layout(struct gpu *gpu, const VkDescriptorSetLayout *sets,
                                     uint32_t count)
{
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, GPU_PUSH_CONSTANTS_B};
    VkPipelineLayoutCreateInfo info =
        INFO(PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = count, .pSetLayouts = sets,
             .pushConstantRangeCount = 1, .pPushConstantRanges = &constants);
    VkPipelineLayout layout;
    CHECK_VK(vkCreatePipelineLayout(gpu->device, &info, NULL, &layout));
    GPU_OWN(gpu, PIPELINE_LAYOUT, layout);
    return layout;
}

VkDescriptorPool gpu_descriptor_pool(struct gpu *gpu, const VkDescriptorPoolCreateInfo *info)
{
    VkDescriptorPool pool;
    CHECK_VK(vkCreateDescriptorPool(gpu->device, info, NULL, &pool));
    GPU_OWN(gpu, DESCRIPTOR_POOL, pool);
    return pool;
}

VkDescriptorUpdateTemplate gpu_update_template(struct gpu *gpu,
                                               const VkDescriptorUpdateTemplateCreateInfo *info)
{
    VkDescriptorUpdateTemplate template;
    CHECK_VK(vkCreateDescriptorUpdateTemplate(gpu->device, info, NULL, &template));
    GPU_OWN(gpu, DESCRIPTOR_UPDATE_TEMPLATE, template);
    return template;
}

VkDescriptorSet gpu_set(struct gpu *gpu, VkDescriptorSetLayout layout, uint32_t variable_count)
{
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, POOL_DESCRIPTORS},
        {VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, POOL_DESCRIPTORS},
    };
    VkDescriptorPoolInlineUniformBlockCreateInfo blocks =
        INFO(DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
             .maxInlineUniformBlockBindings = GPU_BINDINGS);
    VkDescriptorPoolCreateInfo pool_info =
        INFO(DESCRIPTOR_POOL_CREATE_INFO, .pNext = &blocks,
             .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, .maxSets = 1,
             .poolSizeCount = ARRAY_LENGTH(sizes), .pPoolSizes = sizes);
    VkDescriptorPool pool = gpu_descriptor_pool(gpu, &pool_info);

    VkDescriptorSetVariableDescriptorCountAllocateInfo counts =
        INFO(DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, .descriptorSetCount = 1,
             .pDescriptorCounts = &variable_count);
    VkDescriptorSetAllocateInfo info =
        INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .pNext = &counts, .descriptorPool = pool,
             .descriptorSetCount = 1, .pSetLayouts = &layout);
    VkDescriptorSet set;
    CHECK_VK(vkAllocateDescriptorSets(gpu->device, &info, &set));
    return set;
}

void gpu_write_buffer(struct gpu *gpu, VkDescriptorSet set, uint32_t binding, uint32_t element,
                      VkDescriptorType type, VkDescriptorBufferInfo range)
{
    VkWriteDescriptorSet write =
        INFO(WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = binding, .dstArrayElement = element,
             .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &range);
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

void gpu_set_name(struct gpu *gpu, VkObjectType type, uint64_t handle, const char *name)
{
    GPU_LOAD(gpu, vkSetDebugUtilsObjectNameEXT);
    VkDebugUtilsObjectNameInfoEXT info = INFO(DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .objectType = type,
                                              .objectHandle = handle, .pObjectName = name);
    CHECK_VK(vkSetDebugUtilsObjectNameEXT(gpu->device, &info));
}

VkPrivateDataSlot gpu_private_data_slot(struct gpu *gpu)
{
    VkPrivateDataSlotCreateInfo info = INFO(PRIVATE_DATA_SLOT_CREATE_INFO, .flags = 0);
    VkPrivateDataSlot slot;
    CHECK_VK(vkCreatePrivateDataSlot(gpu->device, &info, NULL, &slot));
    GPU_OWN(gpu, PRIVATE_DATA_SLOT, slot);
    return slot;
}
