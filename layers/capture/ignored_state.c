/* Whole parts of a pipeline are dropped from a copy of its create info. Single members, wherever
 * they stand in a chain, are skipped as the JSON is written. */
#include "layers/capture/capture.h"

#define VERTEX_INPUT VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT
#define PRE_RASTERISATION VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT
#define FRAGMENT_SHADER VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
#define FRAGMENT_OUTPUT VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT

/* These say how to create a pipeline, not what it is. */
#define MANNER_FLAGS                                                                \
    (VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT | VK_PIPELINE_CREATE_DERIVATIVE_BIT | \
     VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |                     \
     VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)

/* Copies without what is ignored. `rendering` is all zero if the create info has none. */
struct tidy_pipeline {
    VkGraphicsPipelineCreateInfo info;
    VkPipelineRenderingCreateInfo rendering;
};

struct attachments {
    bool has_color;
    bool has_depth_or_stencil;
};

/* Members that a dynamic state replaces. */
static const struct {
    const char *name;
    VkDynamicState state;
} dynamic_members[] = {
    {"lineStippleFactor", VK_DYNAMIC_STATE_LINE_STIPPLE_EXT},
    {"lineStipplePattern", VK_DYNAMIC_STATE_LINE_STIPPLE_EXT},
    {"pCoverageModulationTable", VK_DYNAMIC_STATE_COVERAGE_MODULATION_TABLE_NV},
    {"pDiscardRectangles", VK_DYNAMIC_STATE_DISCARD_RECTANGLE_EXT},
    {"pExclusiveScissors", VK_DYNAMIC_STATE_EXCLUSIVE_SCISSOR_NV},
    {"pSampleMask", VK_DYNAMIC_STATE_SAMPLE_MASK_EXT},
    {"pScissors", VK_DYNAMIC_STATE_SCISSOR},
    {"pScissors", VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT},
    {"pShadingRatePalettes", VK_DYNAMIC_STATE_VIEWPORT_SHADING_RATE_PALETTE_NV},
    {"pViewportWScalings", VK_DYNAMIC_STATE_VIEWPORT_W_SCALING_NV},
    {"pViewports", VK_DYNAMIC_STATE_VIEWPORT},
    {"pViewports", VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT},
    {"sampleLocationsInfo", VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT},
};

/* Members that count only if another is set, or may be set when the program draws. Zink leaves an
 * unused stipple pattern unset, which would give one pipeline a new name in each run. */
static const struct {
    const char *name;
    const char *enable;
    VkDynamicState dynamic_enable;
} enabled_members[] = {
    {"lineStippleFactor", "stippledLineEnable", VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT},
    {"lineStipplePattern", "stippledLineEnable", VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT},
    {"pCoverageModulationTable", "coverageModulationTableEnable",
     VK_DYNAMIC_STATE_COVERAGE_MODULATION_TABLE_ENABLE_NV},
    {"sampleLocationsInfo", "sampleLocationsEnable", VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_ENABLE_EXT},
};

static bool is_state_ignored(const struct tidy_pipeline *tidy, const struct structure *structure,
                             const char *name, const void *parent)
{
    const VkGraphicsPipelineCreateInfo *info = &tidy->info;

    for (size_t i = 0; i < ARRAY_LENGTH(dynamic_members); i++) {
        if (!strcmp(name, dynamic_members[i].name) &&
            has_dynamic_state(info, dynamic_members[i].state))
            return true;
    }

    for (size_t i = 0; i < ARRAY_LENGTH(enabled_members); i++) {
        if (!strcmp(name, enabled_members[i].name))
            return !member_is_set(structure, enabled_members[i].enable, parent) &&
                   !has_dynamic_state(info, enabled_members[i].dynamic_enable);
    }

    if (!strcmp(name, "pColorAttachmentSamples"))
        return !tidy->rendering.colorAttachmentCount;

    return !strcmp(name, "pAttachments") &&
           has_dynamic_state(info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) &&
           has_dynamic_state(info, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) &&
           has_dynamic_state(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
}

bool is_member_ignored(struct json_writer *writer, const struct structure *structure,
                       const struct member *member, const void *parent)
{
    if (!strcmp(member->name, "pImmutableSamplers")) {
        VkDescriptorType type = ((const VkDescriptorSetLayoutBinding *)parent)->descriptorType;
        return type != VK_DESCRIPTOR_TYPE_SAMPLER &&
               type != VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    }

    const struct tidy_pipeline *tidy = capture_of(writer)->pipeline;
    return tidy && is_state_ignored(tidy, structure, member->name, parent);
}

/* The parts of a pipeline that the create info itself describes, and not its libraries. */
static VkGraphicsPipelineLibraryFlagsEXT own_parts(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *libraries =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);

    if (parts)
        return parts->flags;
    if (info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR || (libraries && libraries->libraryCount))
        return 0;
    return VERTEX_INPUT | PRE_RASTERISATION | FRAGMENT_SHADER | FRAGMENT_OUTPUT;
}

static bool is_used(json_object *reference)
{
    json_object *attachment = json_object_object_get(reference, "attachment");
    return reference && json_object_get_uint64(attachment) != VK_ATTACHMENT_UNUSED;
}

/* Both versions of a render pass have these members. */
static struct attachments attachments_of_subpass(json_object *render_pass, uint32_t index)
{
    json_object *subpasses = json_object_object_get(render_pass, "pSubpasses");
    json_object *subpass = subpasses ? json_object_array_get_idx(subpasses, index) : NULL;
    json_object *colors = json_object_object_get(subpass, "pColorAttachments");

    struct attachments used = {
        .has_depth_or_stencil = is_used(json_object_object_get(subpass, "pDepthStencilAttachment")),
    };
    for (size_t i = 0; colors && i < json_object_array_length(colors); i++)
        used.has_color |= is_used(json_object_array_get_idx(colors, i));
    return used;
}

/* Puts a copy of the rendering info at the front of the chain, where it hides the original. */
static struct attachments tidy_rendering(const struct capture *capture, struct tidy_pipeline *tidy,
                                         bool has_output)
{
    VkGraphicsPipelineCreateInfo *info = &tidy->info;
    const VkStructureType type = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO;
    const VkPipelineRenderingCreateInfo *given = find_in_chain(info->pNext, type);
    VkPipelineRenderingCreateInfo *copy = &tidy->rendering;

    if (given && !info->renderPass)
        *copy = has_output ? *given : (VkPipelineRenderingCreateInfo){.viewMask = given->viewMask};
    if (given) {
        copy->sType = type;
        copy->pNext = info->pNext;
        info->pNext = copy;
    }

    if (info->renderPass) {
        json_object *pass = capture_find(capture, OBJECT_RENDER_PASS, HANDLE_KEY(info->renderPass));
        return attachments_of_subpass(pass, info->subpass);
    }

    return (struct attachments){
        .has_color = copy->colorAttachmentCount > 0,
        .has_depth_or_stencil =
            !has_output || copy->depthAttachmentFormat || copy->stencilAttachmentFormat,
    };
}

static void tidy_front(VkGraphicsPipelineCreateInfo *info, VkGraphicsPipelineLibraryFlagsEXT parts)
{
    if (!(parts & (PRE_RASTERISATION | FRAGMENT_SHADER)))
        info->stageCount = 0;

    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; i < info->stageCount; i++)
        stages |= info->pStages[i].stage;

    bool has_vertices = parts & VERTEX_INPUT && !(stages & VK_SHADER_STAGE_MESH_BIT_EXT);
    if (!has_vertices || has_dynamic_state(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
        info->pVertexInputState = NULL;
    if (!has_vertices)
        info->pInputAssemblyState = NULL;
    if (!(stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT))
        info->pTessellationState = NULL;
    if (!(parts & PRE_RASTERISATION))
        info->pRasterizationState = NULL;
}

json_object *graphics_pipeline_to_json(struct capture *capture,
                                       const VkGraphicsPipelineCreateInfo *given)
{
    struct tidy_pipeline tidy = {.info = *given};
    VkGraphicsPipelineCreateInfo *info = &tidy.info;
    info->flags &= ~MANNER_FLAGS;
    info->basePipelineHandle = VK_NULL_HANDLE;
    info->basePipelineIndex = 0;

    VkGraphicsPipelineLibraryFlagsEXT parts = own_parts(info);
    tidy_front(info, parts);

    if (info->pRasterizationState && info->pRasterizationState->rasterizerDiscardEnable &&
        !has_dynamic_state(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE))
        parts = 0;

    struct attachments used = tidy_rendering(capture, &tidy, parts & FRAGMENT_OUTPUT);
    if (!(parts & PRE_RASTERISATION))
        info->pViewportState = NULL;
    if (!(parts & (FRAGMENT_SHADER | FRAGMENT_OUTPUT)))
        info->pMultisampleState = NULL;
    if (!(parts & FRAGMENT_SHADER) || !used.has_depth_or_stencil)
        info->pDepthStencilState = NULL;
    if (!(parts & FRAGMENT_OUTPUT) || !used.has_color)
        info->pColorBlendState = NULL;

    capture->pipeline = &tidy;
    json_object *json = chain_to_json(&capture->writer, info);
    capture->pipeline = NULL;
    return json;
}

json_object *compute_pipeline_to_json(struct capture *capture,
                                      const VkComputePipelineCreateInfo *given)
{
    VkComputePipelineCreateInfo info = *given;
    info.flags &= ~MANNER_FLAGS;
    info.basePipelineHandle = VK_NULL_HANDLE;
    info.basePipelineIndex = 0;
    return chain_to_json(&capture->writer, &info);
}
