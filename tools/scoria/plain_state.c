#include "tools/scoria/plain_state.h"

#define LOCATIONS 32
#define COLORS 8
#define PATCH_POINTS 3
#define ALL_COMPONENTS 0xf
#define WIDE_FORMAT VK_FORMAT_R32G32B32A32_SFLOAT

VkPipelineVertexInputStateCreateInfo *wide_vertices(struct objects *objects)
{
    const uint32_t attribute_B = 4 * sizeof(float);
    VkVertexInputAttributeDescription *attributes =
        ARENA_NEW(&objects->arena, VkVertexInputAttributeDescription, LOCATIONS);

    for (uint32_t i = 0; i < LOCATIONS; i++)
        attributes[i] = (VkVertexInputAttributeDescription){i, 0, WIDE_FORMAT, i * attribute_B};

    return KEEP(objects, VkPipelineVertexInputStateCreateInfo,
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                .vertexBindingDescriptionCount = 1,
                .pVertexBindingDescriptions = KEEP(objects, VkVertexInputBindingDescription,
                                                   .stride = LOCATIONS * attribute_B),
                .vertexAttributeDescriptionCount = LOCATIONS,
                .pVertexAttributeDescriptions = attributes);
}

VkPipelineColorBlendAttachmentState *plain_blends(struct objects *objects, uint32_t count)
{
    VkPipelineColorBlendAttachmentState *blends =
        ARENA_NEW(&objects->arena, VkPipelineColorBlendAttachmentState, count);

    for (uint32_t i = 0; i < count; i++)
        blends[i].colorWriteMask = ALL_COMPONENTS;
    return blends;
}

VkPipelineTessellationStateCreateInfo *plain_patches(struct objects *objects)
{
    return KEEP(objects, VkPipelineTessellationStateCreateInfo,
                .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                .patchControlPoints = PATCH_POINTS);
}

/* SPIR-V does not say how many points a patch has on its way in. Most keep their number. */
static void set_primitives(struct objects *objects, VkGraphicsPipelineCreateInfo *info,
                           const struct module *modules, size_t count)
{
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    uint32_t patch_points = 0;

    for (const struct module *module = modules; module < modules + count; module++) {
        if (module->stage == VK_SHADER_STAGE_GEOMETRY_BIT)
            topology = module->topology;
        if (module->stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
            patch_points = module->output_vertices ? module->output_vertices : PATCH_POINTS;
    }

    info->pInputAssemblyState =
        KEEP(objects, VkPipelineInputAssemblyStateCreateInfo,
             .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
             .topology = patch_points ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : topology);
    info->pTessellationState =
        KEEP(objects, VkPipelineTessellationStateCreateInfo,
             .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
             .patchControlPoints = patch_points);
}

static void set_attachments(struct objects *objects, VkGraphicsPipelineCreateInfo *info)
{
    VkFormat *formats = ARENA_NEW(&objects->arena, VkFormat, COLORS);
    for (uint32_t i = 0; i < COLORS; i++)
        formats[i] = WIDE_FORMAT;

    info->pNext = KEEP(objects, VkPipelineRenderingCreateInfo,
                       .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                       .colorAttachmentCount = COLORS, .pColorAttachmentFormats = formats,
                       .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT);
    info->pColorBlendState =
        KEEP(objects, VkPipelineColorBlendStateCreateInfo,
             .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
             .attachmentCount = COLORS, .pAttachments = plain_blends(objects, COLORS));
}

static const VkGraphicsPipelineCreateInfo fixed_state = {
    .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
    .pViewportState =
        &(VkPipelineViewportStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = 1,
            .pViewports = &(VkViewport){.width = 1, .height = 1},
            .scissorCount = 1,
            .pScissors = &(VkRect2D){.extent = {1, 1}},
        },
    .pRasterizationState =
        &(VkPipelineRasterizationStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .lineWidth = 1,
        },
    .pMultisampleState =
        &(VkPipelineMultisampleStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
        },
    .pDepthStencilState =
        &(VkPipelineDepthStencilStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        },
};

VkGraphicsPipelineCreateInfo *plain_state(struct objects *objects, const struct module *modules,
                                          size_t count)
{
    VkGraphicsPipelineCreateInfo *info =
        ARENA_RAW(&objects->arena, VkGraphicsPipelineCreateInfo, 1);

    *info = fixed_state;
    info->pVertexInputState = wide_vertices(objects);
    set_primitives(objects, info, modules, count);
    set_attachments(objects, info);
    return info;
}
