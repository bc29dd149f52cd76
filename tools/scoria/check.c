/* A capture may have been edited, or come from a GPU with other limits. Drivers do not check what
 * they are given, so the rules of Vulkan whose breach would crash one are checked here. */
#include "tools/scoria/bounds.h"
#include "tools/scoria/capture.h"

/* Drivers keep a set's bindings in an array. */
#define MAX_BINDING ((1u << 20) - 1)

static void require(struct json_reader *reader, bool is_there, const char *name)
{
    if (!is_there)
        json_reader_fail(reader, "the pipeline lacks %s", name);
}

/* ---- What pipelines are made of ---- */

static void check_sampler(struct json_reader *reader, const struct gpu *gpu, const void *info)
{
    static const struct bound bounds[] = {
        BOUND(VkSampler, addressModeU, VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE + 1),
        BOUND(VkSampler, addressModeV, VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE + 1),
        BOUND(VkSampler, addressModeW, VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE + 1),
        BOUND(VkSampler, compareOp, VK_COMPARE_OP_ALWAYS + 1, .enable = "compareEnable"),
        BOUND(VkSampler, reductionMode, VK_SAMPLER_REDUCTION_MODE_MAX + 1),
    };
    check_bounds(reader, gpu, info, bounds, ARRAY_LENGTH(bounds));
}

static void check_immutable_samplers(struct json_reader *reader,
                                     const VkDescriptorSetLayoutBinding *binding)
{
    for (uint32_t i = 0; binding->pImmutableSamplers && i < binding->descriptorCount; i++)
        require(reader, binding->pImmutableSamplers[i], "an immutable sampler");
}

static void check_set_layout(struct json_reader *reader, const struct gpu *gpu,
                             const VkDescriptorSetLayoutCreateInfo *info)
{
    static const struct bound bounds[] = {
        BOUND(VkDescriptorSetLayoutBinding, binding, MAX_BINDING + 1),
    };
    check_bounds(reader, gpu, info, bounds, ARRAY_LENGTH(bounds));

    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        FIND_IN_CHAIN(info, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    if (flags && flags->bindingCount)
        require(reader, flags->bindingCount == info->bindingCount && flags->pBindingFlags,
                "the flags of each binding");

    uint64_t dynamic_count = 0;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        check_immutable_samplers(reader, binding);
        if (binding->descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
            binding->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)
            dynamic_count += binding->descriptorCount;
    }

    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    if (dynamic_count > (uint64_t)limits->maxDescriptorSetUniformBuffersDynamic +
                            limits->maxDescriptorSetStorageBuffersDynamic)
        json_reader_fail(reader, "a set has more dynamic buffers than this device allows");
}

static void check_pipeline_layout(struct json_reader *reader, const struct gpu *gpu,
                                  const VkPipelineLayoutCreateInfo *info)
{
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    const struct bound bounds[] = {
        BOUND(VkPipelineLayout, setLayoutCount, limits->maxBoundDescriptorSets + UINT64_C(1)),
        BOUND(VkPushConstantRange, offset, limits->maxPushConstantsSize),
        BOUND(VkPushConstantRange, size, limits->maxPushConstantsSize + UINT64_C(1)),
    };
    check_bounds(reader, gpu, info, bounds, ARRAY_LENGTH(bounds));

    for (uint32_t i = 0; i < info->setLayoutCount; i++) {
        require(reader, info->pSetLayouts, "pSetLayouts");
        require(reader,
                info->pSetLayouts[i] ||
                    gpu_has_extension(gpu, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME),
                "the layout of a set");
    }
}

/* The two versions differ only past these members. */
#define SAME_PLACE(member) \
    (offsetof(VkRenderPassCreateInfo, member) == offsetof(VkRenderPassCreateInfo2, member))
_Static_assert(SAME_PLACE(attachmentCount) && SAME_PLACE(subpassCount), "the counts stay in place");

static void check_render_pass(struct json_reader *reader, const struct gpu *gpu,
                              const VkRenderPassCreateInfo *info)
{
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    const struct bound bounds[] = {
        BOUND(VkAttachmentReference, attachment, info->attachmentCount, .may_be_unused = true),
        BOUND(VkSubpassDescription, colorAttachmentCount, limits->maxColorAttachments + 1),
        BOUND(VkSubpassDependency, srcSubpass, info->subpassCount, .may_be_unused = true),
        BOUND(VkSubpassDependency, dstSubpass, info->subpassCount, .may_be_unused = true),
    };
    check_bounds(reader, gpu, info, bounds, ARRAY_LENGTH(bounds));

    const VkRenderPassMultiviewCreateInfo *views =
        FIND_IN_CHAIN(info, RENDER_PASS_MULTIVIEW_CREATE_INFO);
    if (views && views->subpassCount)
        require(reader, views->subpassCount == info->subpassCount, "a view mask for each subpass");
}

void check_object(struct json_reader *reader, const struct gpu *gpu, const void *info)
{
    VkStructureType type = ((const VkBaseInStructure *)info)->sType;

    if (type == VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO)
        check_sampler(reader, gpu, info);
    else if (type == VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO)
        check_set_layout(reader, gpu, info);
    else if (type == VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO)
        check_pipeline_layout(reader, gpu, info);
    else if (type == VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO ||
             type == VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2)
        check_render_pass(reader, gpu, info);
}

/* ---- Pipelines ---- */

static void check_stage(struct json_reader *reader, const struct gpu *gpu,
                        const VkPipelineShaderStageCreateInfo *stage, VkShaderStageFlags allowed)
{
    require(reader, stage->module || FIND_IN_CHAIN(stage, SHADER_MODULE_CREATE_INFO),
            "the module of a stage");
    require(reader, stage->pName, "pName");
    if (count_bits(stage->stage) != 1 || !(stage->stage & allowed))
        json_reader_fail(reader, "%d is not one stage of this pipeline", stage->stage);

    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required =
        FIND_IN_CHAIN(stage, PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    if (required && !gpu_has_subgroup_size(gpu, required->requiredSubgroupSize))
        json_reader_fail(reader, "it needs subgroups of %u lanes, which this device lacks",
                         required->requiredSubgroupSize);

    const VkSpecializationInfo *constants = stage->pSpecializationInfo;
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        if (entry->size > constants->dataSize || entry->offset > constants->dataSize - entry->size)
            json_reader_fail(reader, "the constant %u lies outside pData", entry->constantID);
    }
}

static VkShaderStageFlags check_stages(struct json_reader *reader, const struct gpu *gpu,
                                       const VkGraphicsPipelineCreateInfo *info)
{
    const VkShaderStageFlags mesh = VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    VkShaderStageFlags stages = 0;

    for (uint32_t i = 0; i < info->stageCount; i++) {
        require(reader, info->pStages, "pStages");
        check_stage(reader, gpu, &info->pStages[i],
                    (VK_SHADER_STAGE_ALL_GRAPHICS | mesh) & ~stages);
        stages |= info->pStages[i].stage;
    }

    if (stages & mesh && !gpu_has_extension(gpu, VK_EXT_MESH_SHADER_EXTENSION_NAME))
        json_reader_fail(reader, "it needs mesh shaders, which this device lacks");
    return stages;
}

#define BLEND_FACTOR(name)                                                                \
    BOUND(VkPipelineColorBlendAttachment, name, VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA + 1, \
          .enable = "blendEnable")
#define BLEND_OP(name)                                                                        \
    BOUND(VkPipelineColorBlendAttachment, name, VK_BLEND_OP_MAX + 1, .enable = "blendEnable", \
          .extension = VK_EXT_BLEND_OPERATION_ADVANCED_EXTENSION_NAME)

static void check_state(struct json_reader *reader, const struct gpu *gpu,
                        const VkGraphicsPipelineCreateInfo *info)
{
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    VkSampleCountFlags samples =
        limits->framebufferColorSampleCounts | limits->framebufferNoAttachmentsSampleCounts;

    const struct bound bounds[] = {
        BOUND(VkVertexInput, binding, limits->maxVertexInputBindings),
        BOUND(VkVertexInput, location, limits->maxVertexInputAttributes),
        BOUND(VkVertexInput, offset, limits->maxVertexInputAttributeOffset + UINT64_C(1)),
        BOUND(VkPipelineInputAssembly, topology, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST + 1),
        BOUND(VkPipelineTessellation, patchControlPoints, limits->maxTessellationPatchSize + 1),
        BOUND(VkPipelineViewport, viewportCount, limits->maxViewports + 1),
        BOUND(VkPipelineViewport, scissorCount, limits->maxViewports + 1),
        BOUND(VkPipelineRasterization, polygonMode, VK_POLYGON_MODE_POINT + 1,
              .extension = VK_NV_FILL_RECTANGLE_EXTENSION_NAME),
        BOUND(VkPipelineMultisample, rasterizationSamples, samples + 1,
              .is_one_bit = !has_dynamic_state(info, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT)),
        BOUND(VkPipelineColorBlend, logicOp, VK_LOGIC_OP_SET + 1, .enable = "logicOpEnable"),
        BLEND_FACTOR(srcColorBlendFactor),
        BLEND_FACTOR(dstColorBlendFactor),
        BLEND_FACTOR(srcAlphaBlendFactor),
        BLEND_FACTOR(dstAlphaBlendFactor),
        BLEND_OP(colorBlendOp),
        BLEND_OP(alphaBlendOp),
        BOUND(VkPipelineRendering, colorAttachmentCount, limits->maxColorAttachments + 1),
    };
    check_bounds(reader, gpu, info, bounds, ARRAY_LENGTH(bounds));
}

static void check_color_format(struct json_reader *reader, const struct gpu *gpu, VkFormat format)
{
    if (format == VK_FORMAT_UNDEFINED)
        return;

    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(gpu->physical_device, format, &properties);
    if (!((properties.linearTilingFeatures | properties.optimalTilingFeatures) &
          VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
        json_reader_fail(reader, "this device cannot draw to format %d", format);
}

/* For either version of a render pass. */
#define CHECK_SUBPASS_FORMATS(reader, gpu, pass, subpass)                             \
    for (uint32_t i = 0; i < (pass)->pSubpasses[subpass].colorAttachmentCount; i++) { \
        uint32_t index = (pass)->pSubpasses[subpass].pColorAttachments[i].attachment; \
        if (index != VK_ATTACHMENT_UNUSED)                                            \
            check_color_format(reader, gpu, (pass)->pAttachments[index].format);      \
    }

static void check_attachments(struct json_reader *reader, const struct objects *objects,
                              const VkGraphicsPipelineCreateInfo *info)
{
    const struct gpu *gpu = objects->gpu;
    if (!info->renderPass) {
        const VkPipelineRenderingCreateInfo *rendering =
            FIND_IN_CHAIN(info, PIPELINE_RENDERING_CREATE_INFO);
        for (uint32_t i = 0; rendering && i < rendering->colorAttachmentCount; i++) {
            require(reader, rendering->pColorAttachmentFormats, "pColorAttachmentFormats");
            check_color_format(reader, gpu, rendering->pColorAttachmentFormats[i]);
        }
        return;
    }

    const VkRenderPassCreateInfo *pass =
        objects_info(objects, OBJECT_RENDER_PASS, (uint64_t)info->renderPass);
    require(reader, info->subpass < pass->subpassCount, "its subpass");
    if (pass->sType == VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO) {
        CHECK_SUBPASS_FORMATS(reader, gpu, pass, info->subpass)
    } else {
        CHECK_SUBPASS_FORMATS(reader, gpu, (const VkRenderPassCreateInfo2 *)pass, info->subpass)
    }
}

static void check_viewports(struct json_reader *reader, const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineViewportStateCreateInfo *state = info->pViewportState;
    require(reader,
            state->pViewports || has_dynamic_state(info, VK_DYNAMIC_STATE_VIEWPORT) ||
                has_dynamic_state(info, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT),
            "pViewports");
    require(reader,
            state->pScissors || has_dynamic_state(info, VK_DYNAMIC_STATE_SCISSOR) ||
                has_dynamic_state(info, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT),
            "pScissors");
}

static void check_whole_pipeline(struct json_reader *reader,
                                 const VkGraphicsPipelineCreateInfo *info,
                                 VkShaderStageFlags stages)
{
    require(reader, info->layout, "layout");
    require(reader, stages & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT),
            "a vertex shader");

    /* Enough dynamic state can stand for each of the other parts. */
    if (has_dynamic_state(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT))
        return;

    require(reader, info->pRasterizationState, "pRasterizationState");
    if (stages & VK_SHADER_STAGE_VERTEX_BIT) {
        require(reader, info->pInputAssemblyState, "pInputAssemblyState");
        require(reader,
                info->pVertexInputState ||
                    has_dynamic_state(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT),
                "pVertexInputState");
    }
    if (stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
        require(reader, info->pTessellationState, "pTessellationState");
    if (info->pViewportState)
        check_viewports(reader, info);
    if (info->pColorBlendState && info->pColorBlendState->attachmentCount)
        require(reader, info->pColorBlendState->pAttachments, "the blend state's pAttachments");
}

/* The layer writes null for a library that it did not see as one. */
static void check_libraries(struct json_reader *reader, const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineLibraryCreateInfoKHR *libraries =
        FIND_IN_CHAIN(info, PIPELINE_LIBRARY_CREATE_INFO_KHR);

    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++)
        require(reader, libraries->pLibraries[i], "one of its libraries");
}

void check_pipeline(struct json_reader *reader, const struct objects *objects, const void *info)
{
    const VkComputePipelineCreateInfo *compute = info;
    if (compute->sType == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO) {
        check_stage(reader, objects->gpu, &compute->stage, VK_SHADER_STAGE_COMPUTE_BIT);
        require(reader, compute->layout, "layout");
        return;
    }

    VkShaderStageFlags stages = check_stages(reader, objects->gpu, info);
    check_state(reader, objects->gpu, info);
    check_attachments(reader, objects, info);
    if (has_libraries(info))
        check_libraries(reader, info);
    else
        check_whole_pipeline(reader, info, stages);
}
