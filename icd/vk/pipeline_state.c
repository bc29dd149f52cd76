/* Vulkan lets a pointer be anything where its state does not apply, so each is read only once that
 * has been ruled out. */
#include "icd/vk/pipeline_state.h"

#include "icd/vk/render_pass.h"
#include "util/log.h"

/* A pipeline lacks the states of a pointer that is ignored, and binding it leaves them alone. */
#define VIEWPORT_STATES                                                          \
    (STATE_BIT(VIEWPORT) | STATE_BIT(VIEWPORT_WITH_COUNT) | STATE_BIT(SCISSOR) | \
     STATE_BIT(SCISSOR_WITH_COUNT))
#define DEPTH_STENCIL_STATES                                                                       \
    (STATE_BIT(DEPTH_TEST_ENABLE) | STATE_BIT(DEPTH_WRITE_ENABLE) |                                \
     STATE_BIT(DEPTH_BOUNDS_TEST_ENABLE) | STATE_BIT(DEPTH_COMPARE_OP) | STATE_BIT(DEPTH_BOUNDS) | \
     STATE_BIT(STENCIL_TEST_ENABLE) | STATE_BIT(STENCIL_OP) | STATE_BIT(STENCIL_COMPARE_MASK) |    \
     STATE_BIT(STENCIL_WRITE_MASK) | STATE_BIT(STENCIL_REFERENCE))
#define BLENDING_STATES STATE_BIT(BLEND_CONSTANTS)

#define STATE_CASE(name, ...)     \
    case VK_DYNAMIC_STATE_##name: \
        return STATE_BIT(name);

static uint32_t state_bit(VkDynamicState state)
{
    switch (state) {
        STATE_CASE(VIEWPORT, )
        STATE_CASE(SCISSOR, )
        SIMPLE_STATES(STATE_CASE)
    default:
        return 0;
    }
}

static uint32_t read_static_mask(const VkPipelineDynamicStateCreateInfo *info)
{
    uint32_t dynamic = 0;
    for (uint32_t i = 0; info && i < info->dynamicStateCount; i++)
        dynamic |= state_bit(info->pDynamicStates[i]);

    if (dynamic & STATE_BIT(VIEWPORT_WITH_COUNT))
        dynamic |= STATE_BIT(VIEWPORT);
    if (dynamic & STATE_BIT(SCISSOR_WITH_COUNT))
        dynamic |= STATE_BIT(SCISSOR);
    return low_bits(STATE_COUNT) & ~dynamic;
}

static void read_vertex_bindings(const VkPipelineVertexInputStateCreateInfo *info,
                                 struct graphics_pipeline *pipeline)
{
    struct vertex_input *input = &pipeline->fixed.vertex_input;
    for (uint32_t i = 0; i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *binding = &info->pVertexBindingDescriptions[i];
        pipeline->static_state.vertex_strides_B[binding->binding] = binding->stride;
        input->binding_mask |= 1u << binding->binding;
        input->divisors[binding->binding] = 1;
        if (binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE)
            input->instanced_mask |= 1u << binding->binding;
    }

    const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors =
        FIND_IN_CHAIN(info, PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++) {
        const VkVertexInputBindingDivisorDescriptionEXT *divisor =
            &divisors->pVertexBindingDivisors[i];
        input->divisors[divisor->binding] = divisor->divisor;
    }
}

static VkResult read_vertex_attributes(const struct physical_device *physical,
                                       const VkPipelineVertexInputStateCreateInfo *info,
                                       struct vertex_input *input)
{
    for (uint32_t i = 0; i < info->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *given = &info->pVertexAttributeDescriptions[i];
        VkFormatFeatureFlags2 features = format_features(physical, given->format).bufferFeatures;
        if (!(features & VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT)) {
            log_line("cannot make a pipeline: vertices of format %d are not supported",
                     given->format);
            return VK_ERROR_UNKNOWN;
        }

        input->attribute_mask |= 1u << given->location;
        input->attributes[given->location] =
            (struct vertex_attribute){find_format(given->format), given->binding, given->offset};
    }
    return VK_SUCCESS;
}

static void read_primitives(const VkGraphicsPipelineCreateInfo *info,
                            struct graphics_pipeline *pipeline)
{
    struct fixed_state *fixed = &pipeline->fixed;
    fixed->topology = info->pInputAssemblyState->topology;
    pipeline->static_state.topology = fixed->topology;
    pipeline->static_state.primitive_restart = info->pInputAssemblyState->primitiveRestartEnable;
    if (!(fixed->stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT))
        return;

    const VkPipelineTessellationDomainOriginStateCreateInfo *origin = FIND_IN_CHAIN(
        info->pTessellationState, PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO);
    fixed->patch_control_points = info->pTessellationState->patchControlPoints;
    fixed->is_domain_lower_left =
        origin && origin->domainOrigin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT;
}

static void read_rasterization_chain(const VkPipelineRasterizationStateCreateInfo *info,
                                     struct graphics_pipeline *pipeline)
{
    const VkPipelineRasterizationDepthClipStateCreateInfoEXT *clip =
        FIND_IN_CHAIN(info, PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT);
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT *provoking =
        FIND_IN_CHAIN(info, PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT);
    const VkPipelineRasterizationStateStreamCreateInfoEXT *stream =
        FIND_IN_CHAIN(info, PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT);
    const VkPipelineRasterizationLineStateCreateInfoEXT *lines =
        FIND_IN_CHAIN(info, PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT);

    struct fixed_state *fixed = &pipeline->fixed;
    fixed->clips_depth = clip ? clip->depthClipEnable : !info->depthClampEnable;
    fixed->is_provoking_last =
        provoking && provoking->provokingVertexMode == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
    fixed->rasterized_stream = stream ? stream->rasterizationStream : 0;
    fixed->line_mode = lines ? lines->lineRasterizationMode : 0;
    fixed->stipples_lines = lines && lines->stippledLineEnable;
    if (fixed->stipples_lines)
        pipeline->static_state.line_stipple =
            (struct line_stipple){lines->lineStippleFactor, lines->lineStipplePattern};
}

static void read_rasterization(const VkPipelineRasterizationStateCreateInfo *info,
                               struct graphics_pipeline *pipeline)
{
    pipeline->fixed.polygon_mode = info->polygonMode;
    pipeline->fixed.clamps_depth = info->depthClampEnable;
    read_rasterization_chain(info, pipeline);

    struct dynamic_state *state = &pipeline->static_state;
    state->discards_primitives = info->rasterizerDiscardEnable;
    state->cull_mode = info->cullMode;
    state->front_face = info->frontFace;
    state->has_depth_bias = info->depthBiasEnable;
    state->depth_bias = (struct depth_bias){info->depthBiasConstantFactor, info->depthBiasClamp,
                                            info->depthBiasSlopeFactor};
    state->line_width = info->lineWidth;
}

static void read_viewports(const VkPipelineViewportStateCreateInfo *info,
                           struct graphics_pipeline *pipeline)
{
    struct dynamic_state *state = &pipeline->static_state;
    if (!info)
        return;

    state->viewport_count = MIN(info->viewportCount, MAX_VIEWPORTS);
    state->scissor_count = MIN(info->scissorCount, MAX_VIEWPORTS);
    if (pipeline->static_mask & STATE_BIT(VIEWPORT))
        memcpy(state->viewports, info->pViewports, state->viewport_count * sizeof(VkViewport));
    if (pipeline->static_mask & STATE_BIT(SCISSOR))
        memcpy(state->scissors, info->pScissors, state->scissor_count * sizeof(VkRect2D));
}

static void read_multisampling(const VkPipelineMultisampleStateCreateInfo *info,
                               struct fixed_state *fixed)
{
    fixed->sample_count = info->rasterizationSamples;
    fixed->alpha_to_coverage = info->alphaToCoverageEnable;
    fixed->alpha_to_one = info->alphaToOneEnable;
    if (info->pSampleMask)
        fixed->sample_mask = info->pSampleMask[0];
    if (info->sampleShadingEnable && info->minSampleShading * (float)fixed->sample_count > 1)
        fixed->shaded_samples = fixed->sample_count;
}

static void read_stencil_face(const VkStencilOpState *info, enum stencil_face face,
                              struct dynamic_state *state)
{
    state->stencil_operations[face] =
        (struct stencil_operations){info->failOp, info->passOp, info->depthFailOp, info->compareOp};
    state->stencil_compare_masks[face] = info->compareMask;
    state->stencil_write_masks[face] = info->writeMask;
    state->stencil_references[face] = info->reference;
}

static void read_depth_and_stencil(const VkPipelineDepthStencilStateCreateInfo *info,
                                   struct dynamic_state *state)
{
    state->tests_depth = info->depthTestEnable;
    state->writes_depth = info->depthWriteEnable;
    state->tests_depth_bounds = info->depthBoundsTestEnable;
    state->depth_compare = info->depthCompareOp;
    state->depth_bounds[0] = info->minDepthBounds;
    state->depth_bounds[1] = info->maxDepthBounds;

    state->tests_stencil = info->stencilTestEnable;
    read_stencil_face(&info->front, STENCIL_FRONT, state);
    read_stencil_face(&info->back, STENCIL_BACK, state);
}

static bool uses_second_source(const VkPipelineColorBlendAttachmentState *blend)
{
    const VkBlendFactor factors[] = {blend->srcColorBlendFactor, blend->dstColorBlendFactor,
                                     blend->srcAlphaBlendFactor, blend->dstAlphaBlendFactor};
    for (size_t i = 0; i < ARRAY_LENGTH(factors); i++) {
        if (factors[i] >= VK_BLEND_FACTOR_SRC1_COLOR)
            return true;
    }
    return false;
}

static void read_blending(const VkPipelineColorBlendStateCreateInfo *info,
                          struct graphics_pipeline *pipeline)
{
    struct fixed_state *fixed = &pipeline->fixed;
    fixed->has_logic_op = info->logicOpEnable;
    fixed->logic_op = info->logicOpEnable ? info->logicOp : VK_LOGIC_OP_COPY;
    memcpy(pipeline->static_state.blend_constants, info->blendConstants,
           sizeof(info->blendConstants));

    for (uint32_t i = 0; i < MIN(info->attachmentCount, fixed->formats.color_count); i++) {
        const VkPipelineColorBlendAttachmentState *blend = &info->pAttachments[i];
        const struct format *format = find_format(fixed->formats.colors[i]);
        if (!format || !blend->colorWriteMask)
            continue;

        if (blend->blendEnable && !fixed->has_logic_op && !format_is_integer(format))
            fixed->blends[i] = *blend;
        else
            fixed->blends[i].colorWriteMask = blend->colorWriteMask;
    }
    fixed->has_dual_source = uses_second_source(&fixed->blends[0]);
}

static struct attachment_formats read_formats(const VkGraphicsPipelineCreateInfo *info,
                                              bool has_fragments)
{
    if (info->renderPass)
        return render_pass_from_handle(info->renderPass)->subpasses[info->subpass].formats;

    const VkPipelineRenderingCreateInfo *rendering =
        FIND_IN_CHAIN(info, PIPELINE_RENDERING_CREATE_INFO);
    if (!rendering || !has_fragments)
        return (struct attachment_formats){.view_mask = rendering ? rendering->viewMask : 0};
    return attachment_formats_of(
        rendering->viewMask, rendering->colorAttachmentCount, rendering->pColorAttachmentFormats,
        rendering->depthAttachmentFormat, rendering->stencilAttachmentFormat);
}

static void read_fragment_state(const VkGraphicsPipelineCreateInfo *info,
                                struct graphics_pipeline *pipeline)
{
    const struct attachment_formats *formats = &pipeline->fixed.formats;
    read_viewports(info->pViewportState, pipeline);
    if (info->pMultisampleState)
        read_multisampling(info->pMultisampleState, &pipeline->fixed);

    if ((formats->depth || formats->stencil) && info->pDepthStencilState)
        read_depth_and_stencil(info->pDepthStencilState, &pipeline->static_state);
    else
        pipeline->static_mask &= ~DEPTH_STENCIL_STATES;

    if (has_colors(formats) && info->pColorBlendState)
        read_blending(info->pColorBlendState, pipeline);
    else
        pipeline->static_mask &= ~BLENDING_STATES;
}

VkResult read_pipeline_state(const struct physical_device *physical,
                             const VkGraphicsPipelineCreateInfo *info,
                             struct graphics_pipeline *pipeline)
{
    pipeline->static_mask = read_static_mask(info->pDynamicState);
    bool has_fragments = !(pipeline->static_mask & STATE_BIT(RASTERIZER_DISCARD_ENABLE)) ||
                         !info->pRasterizationState->rasterizerDiscardEnable;

    struct fixed_state *fixed = &pipeline->fixed;
    *fixed = (struct fixed_state){
        .sample_count = 1,
        .sample_mask = UINT32_MAX,
        .shaded_samples = 1,
        .formats = read_formats(info, has_fragments),
        .logic_op = VK_LOGIC_OP_COPY,
    };
    for (uint32_t i = 0; i < info->stageCount; i++)
        fixed->stages |= info->pStages[i].stage & VK_SHADER_STAGE_ALL_GRAPHICS;

    read_primitives(info, pipeline);
    read_rasterization(info->pRasterizationState, pipeline);
    if (has_fragments) {
        read_fragment_state(info, pipeline);
    } else {
        fixed->stages &= ~VK_SHADER_STAGE_FRAGMENT_BIT;
        pipeline->static_mask &= ~(VIEWPORT_STATES | DEPTH_STENCIL_STATES | BLENDING_STATES);
    }

    read_vertex_bindings(info->pVertexInputState, pipeline);
    return read_vertex_attributes(physical, info->pVertexInputState, &fixed->vertex_input);
}
