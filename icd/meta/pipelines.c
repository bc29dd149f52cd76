/* The pipelines of the driver's own work, and the layout and samplers that all of them share. */
#include "icd/meta/work.h"

#include "icd/vk/pipeline.h"

#include <search.h>

#define ALL_COMPONENTS                                                                \
    (VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | \
     VK_COLOR_COMPONENT_A_BIT)

#include "icd/meta/blit_frag.h"
#include "icd/meta/clear_frag.h"
#include "icd/meta/copy_comp.h"
#include "icd/meta/copy_queries_comp.h"
#include "icd/meta/fill_comp.h"
#include "icd/meta/move_texels_comp.h"
#include "icd/meta/rectangle_vert.h"

struct program {
    VkShaderStageFlagBits stage;
    const uint32_t *spirv;
    size_t spirv_B;
};

#define PROGRAM(stage, spirv)                               \
    {                                                       \
        VK_SHADER_STAGE_##stage##_BIT, spirv, sizeof(spirv) \
    }

static const struct program rectangle = PROGRAM(VERTEX, rectangle_vert);
static const struct program programs[META_PROGRAM_COUNT] = {
    [META_COPY] = PROGRAM(COMPUTE, copy_comp),
    [META_FILL] = PROGRAM(COMPUTE, fill_comp),
    [META_COPY_QUERIES] = PROGRAM(COMPUTE, copy_queries_comp),
    [META_MOVE_TEXELS] = PROGRAM(COMPUTE, move_texels_comp),
    [META_CLEAR] = PROGRAM(FRAGMENT, clear_frag),
    [META_BLIT] = PROGRAM(FRAGMENT, blit_frag),
};

struct cached_pipeline {
    struct meta_key key;
    struct device *device;
    VkPipeline pipeline;
};

/* A stage, with what it points to. */
struct stage {
    VkPipelineShaderStageCreateInfo info;
    VkSpecializationInfo specialisation;
    VkSpecializationMapEntry entries[META_MAX_CONSTANTS];
};

static VkResult create_layout(VkDevice device, struct meta *meta)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {META_BINDING_SOURCE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL,
         NULL},
        {META_BINDING_DESTINATION, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_ALL, NULL},
    };
    const VkDescriptorSetLayoutCreateInfo set_info = {
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
        .bindingCount = ARRAY_LENGTH(bindings),
        .pBindings = bindings,
    };
    const VkPipelineLayoutCreateInfo info = {
        .setLayoutCount = 1,
        .pSetLayouts = &meta->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, MAX_PUSH_CONSTANTS_B},
    };

    VkResult result = VK_SUCCESS;
    if (!meta->set_layout)
        result = scoria_CreateDescriptorSetLayout(device, &set_info, NULL, &meta->set_layout);
    if (result == VK_SUCCESS && !meta->layout)
        result = scoria_CreatePipelineLayout(device, &info, NULL, &meta->layout);
    return result;
}

static VkResult create_sampler(VkDevice device, struct meta *meta, VkFilter filter)
{
    const VkSamplerCreateInfo info = {
        .magFilter = filter,
        .minFilter = filter,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    };
    if (meta->samplers[filter])
        return VK_SUCCESS;

    return scoria_CreateSampler(device, &info, NULL, &meta->samplers[filter]);
}

/* Makes those that an earlier call did not. */
static VkResult create_shared_objects(VkDevice device, struct meta *meta)
{
    VkResult result = create_layout(device, meta);
    if (result == VK_SUCCESS)
        result = create_sampler(device, meta, VK_FILTER_NEAREST);
    if (result == VK_SUCCESS)
        result = create_sampler(device, meta, VK_FILTER_LINEAR);
    return result;
}

static VkResult create_stage(VkDevice device, const struct program *program,
                             const uint32_t *constants, uint32_t count, struct stage *stage)
{
    for (uint32_t id = 0; id < count; id++)
        stage->entries[id] =
            (VkSpecializationMapEntry){id, id * sizeof(uint32_t), sizeof(uint32_t)};

    stage->specialisation =
        (VkSpecializationInfo){count, stage->entries, count * sizeof(uint32_t), constants};
    stage->info = (VkPipelineShaderStageCreateInfo){
        .stage = program->stage,
        .pName = "main",
        .pSpecializationInfo = &stage->specialisation,
    };

    const VkShaderModuleCreateInfo info = {.codeSize = program->spirv_B, .pCode = program->spirv};
    return scoria_CreateShaderModule(device, &info, NULL, &stage->info.module);
}

static VkPipelineDepthStencilStateCreateInfo replace_depth_and_stencil(VkImageAspectFlags aspects)
{
    const VkStencilOpState replace = {
        .passOp = VK_STENCIL_OP_REPLACE,
        .compareOp = VK_COMPARE_OP_ALWAYS,
        .compareMask = UINT8_MAX,
        .writeMask = UINT8_MAX,
    };
    return (VkPipelineDepthStencilStateCreateInfo){
        .depthTestEnable = (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) != 0,
        .depthWriteEnable = (aspects & VK_IMAGE_ASPECT_DEPTH_BIT) != 0,
        .depthCompareOp = VK_COMPARE_OP_ALWAYS,
        .stencilTestEnable = (aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0,
        .front = replace,
        .back = replace,
    };
}

static VkResult create_drawing_pipeline(VkDevice device, VkPipelineLayout layout,
                                        const VkPipelineShaderStageCreateInfo stages[2],
                                        struct cached_pipeline *entry)
{
    const struct meta_key *key = &entry->key;
    VkPipelineColorBlendAttachmentState blends[MAX_COLOR_ATTACHMENTS] = {0};
    for (uint32_t i = 0; i < key->formats.color_count; i++)
        blends[i].colorWriteMask = key->color_mask & (1U << i) ? ALL_COMPONENTS : 0;

    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .viewMask = key->formats.view_mask,
        .colorAttachmentCount = key->formats.color_count,
        .pColorAttachmentFormats = key->formats.colors,
        .depthAttachmentFormat = key->formats.depth,
        .stencilAttachmentFormat = key->formats.stencil,
    };
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                      VK_DYNAMIC_STATE_STENCIL_REFERENCE};
    const VkPipelineDepthStencilStateCreateInfo depth = replace_depth_and_stencil(key->aspects);

    const VkGraphicsPipelineCreateInfo info = {
        .pNext = &rendering,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){0},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){.topology =
                                                          VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){.viewportCount = 1, .scissorCount = 1},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){.lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){.rasterizationSamples = key->sample_count},
        .pDepthStencilState = &depth,
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){.attachmentCount = key->formats.color_count,
                                                   .pAttachments = blends},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){.dynamicStateCount = ARRAY_LENGTH(dynamic),
                                                .pDynamicStates = dynamic},
        .layout = layout,
    };
    return scoria_CreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &entry->pipeline);
}

static VkResult create_from_stage(VkDevice device, VkPipelineLayout layout,
                                  const struct stage *stage, struct cached_pipeline *entry)
{
    if (stage->info.stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        const VkComputePipelineCreateInfo info = {.stage = stage->info, .layout = layout};
        return scoria_CreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL,
                                             &entry->pipeline);
    }

    struct stage vertex;
    VkResult result = create_stage(device, &rectangle, &entry->key.is_layered, 1, &vertex);
    if (result != VK_SUCCESS)
        return result;

    const VkPipelineShaderStageCreateInfo stages[] = {vertex.info, stage->info};
    result = create_drawing_pipeline(device, layout, stages, entry);
    scoria_DestroyShaderModule(device, vertex.info.module, NULL);
    return result;
}

static VkResult create_pipeline(struct cached_pipeline *entry)
{
    VkDevice device = device_to_handle(entry->device);
    struct meta *meta = &entry->device->meta;
    VkResult result = create_shared_objects(device, meta);
    if (result != VK_SUCCESS)
        return result;

    struct stage stage;
    result = create_stage(device, &programs[entry->key.program], entry->key.constants,
                          META_MAX_CONSTANTS, &stage);
    if (result != VK_SUCCESS)
        return result;

    result = create_from_stage(device, meta->layout, &stage, entry);
    scoria_DestroyShaderModule(device, stage.info.module, NULL);
    if (result == VK_SUCCESS)
        pipeline_from_handle(entry->pipeline)->is_internal = true;
    return result;
}

/* An entry starts with its key. */
static int compare_keys(const void *key, const void *other)
{
    return memcmp(key, other, sizeof(struct meta_key));
}

static void destroy_entry(void *node)
{
    struct cached_pipeline *entry = node;
    scoria_DestroyPipeline(device_to_handle(entry->device), entry->pipeline, NULL);
    host_free(&entry->device->allocator, entry);
}

static VkResult find_or_create(struct device *device, const struct meta_key *key,
                               VkPipeline *pipeline)
{
    struct cached_pipeline **found = tfind(key, &device->meta.pipelines, compare_keys);
    if (found) {
        *pipeline = (*found)->pipeline;
        return VK_SUCCESS;
    }

    struct cached_pipeline *entry =
        host_alloc(&device->allocator, sizeof(*entry), VK_SYSTEM_ALLOCATION_SCOPE_DEVICE);
    if (!entry)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    *entry = (struct cached_pipeline){.key = *key, .device = device};
    VkResult result = create_pipeline(entry);
    if (result == VK_SUCCESS && !tsearch(entry, &device->meta.pipelines, compare_keys))
        result = VK_ERROR_OUT_OF_HOST_MEMORY;

    if (result == VK_SUCCESS)
        *pipeline = entry->pipeline;
    else
        destroy_entry(entry);
    return result;
}

VkPipeline meta_pipeline(struct command_buffer *commands, const struct meta_key *key)
{
    struct meta *meta = &commands->device->meta;
    VkPipeline pipeline = VK_NULL_HANDLE;

    pthread_mutex_lock(&meta->lock);
    VkResult result = find_or_create(commands->device, key, &pipeline);
    pthread_mutex_unlock(&meta->lock);

    command_buffer_fail(commands, result);
    return pipeline;
}

void meta_init(struct meta *meta)
{
    pthread_mutex_init(&meta->lock, NULL);
}

void meta_finish(struct meta *meta, struct device *device)
{
    VkDevice handle = device_to_handle(device);

    tdestroy(meta->pipelines, destroy_entry);
    for (size_t i = 0; i < ARRAY_LENGTH(meta->samplers); i++)
        scoria_DestroySampler(handle, meta->samplers[i], NULL);

    scoria_DestroyPipelineLayout(handle, meta->layout, NULL);
    scoria_DestroyDescriptorSetLayout(handle, meta->set_layout, NULL);
    pthread_mutex_destroy(&meta->lock);
}
