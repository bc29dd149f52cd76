/* Makes graphics pipelines: tells the compiler the state that the code depends on, and lets the
 * vendor prepare its commands. */
#include "icd/vk/device.h"
#include "icd/vk/pipeline_build.h"
#include "icd/vk/pipeline_state.h"

static enum compiler_primitive primitive_of(VkPrimitiveTopology topology)
{
    switch (topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST:
        return COMPILER_PRIMITIVE_POINTS;
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP:
        return COMPILER_PRIMITIVE_LINES;
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY:
        return COMPILER_PRIMITIVE_LINES_ADJACENCY;
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY:
        return COMPILER_PRIMITIVE_TRIANGLES_ADJACENCY;
    case VK_PRIMITIVE_TOPOLOGY_PATCH_LIST:
        return COMPILER_PRIMITIVE_PATCHES;
    default:
        return COMPILER_PRIMITIVE_TRIANGLES;
    }
}

static void describe_vertices(const struct vertex_input *input,
                              struct compiler_graphics_state *state)
{
    for (uint64_t left = input->attribute_mask; left;) {
        unsigned location = take_lowest_bit(&left);
        const struct vertex_attribute *attribute = &input->attributes[location];
        state->attributes[location].format = attribute->format->texel;
        state->attributes[location].binding = attribute->binding;
        state->attributes[location].offset_B = attribute->offset_B;
    }

    for (uint64_t left = input->instanced_mask; left;) {
        unsigned binding = take_lowest_bit(&left);
        state->bindings[binding].is_per_instance = true;
        state->bindings[binding].divisor = input->divisors[binding];
    }
}

static bool is_source_alpha(VkBlendFactor factor)
{
    return factor == VK_BLEND_FACTOR_SRC_ALPHA || factor == VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA ||
           factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE || factor == VK_BLEND_FACTOR_SRC1_ALPHA ||
           factor == VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA;
}

static void describe_targets(const struct fixed_state *fixed, struct compiler_graphics_state *state)
{
    for (uint32_t i = 0; i < fixed->formats.color_count; i++) {
        const struct format *format = find_format(fixed->formats.colors[i]);
        const VkPipelineColorBlendAttachmentState *blend = &fixed->blends[i];
        if (!format)
            continue;

        struct compiler_colour_target *target = &state->targets[i];
        target->format = format->texel;
        target->write_mask = blend->colorWriteMask;
        target->is_blended = blend->blendEnable;
        target->reads_source_alpha = is_source_alpha(blend->srcColorBlendFactor) ||
                                     is_source_alpha(blend->dstColorBlendFactor);
    }
}

static void describe_to_compiler(const struct fixed_state *fixed,
                                 struct compiler_graphics_state *state)
{
    /* The padding is hashed too. */
    memset(state, 0, sizeof(*state));
    describe_vertices(&fixed->vertex_input, state);
    describe_targets(fixed, state);

    state->topology = primitive_of(fixed->topology);
    state->patch_vertices = fixed->patch_control_points;
    state->has_lower_left_domain = fixed->is_domain_lower_left;
    state->draws_points_for_polygons = fixed->polygon_mode == VK_POLYGON_MODE_POINT;
    state->is_multiview = fixed->formats.view_mask;

    state->samples = fixed->sample_count;
    state->shades_samples = fixed->shaded_samples > 1;
    state->has_alpha_to_coverage = fixed->alpha_to_coverage;
    state->has_alpha_to_one = fixed->alpha_to_one;
    state->has_dual_source_blend = fixed->has_dual_source;
    state->has_depth = fixed->formats.depth != VK_FORMAT_UNDEFINED;
}

static void finish_pipeline(const struct device *device, struct graphics_pipeline *pipeline)
{
    for (uint32_t i = 0; i < pipeline->base.program_count; i++) {
        const struct shader *program = &pipeline->base.programs[i];
        pipeline->by_stage[highest_bit(program->info.stages)] = program;
        pipeline->subgroup_scratch_B =
            MAX(pipeline->subgroup_scratch_B, subgroup_scratch_size(&program->info));
    }

    if (pipeline->info.fragment.shades_samples)
        pipeline->fixed.shaded_samples = pipeline->fixed.sample_count;
    device->vendor->prepare_pipeline(pipeline);
}

static VkResult build(struct pipeline_request *request, const VkGraphicsPipelineCreateInfo *info,
                      struct graphics_pipeline *pipeline)
{
    VkResult result = read_pipeline_state(request->device->physical, info, pipeline);
    if (result != VK_SUCCESS)
        return result;

    for (uint32_t i = 0; i < info->stageCount; i++) {
        const VkPipelineShaderStageCreateInfo *stage = &info->pStages[i];
        if (stage->stage & pipeline->fixed.stages)
            request->stages[COMPILER_STAGE_VERTEX + lowest_bit(stage->stage)] = stage;
    }

    struct compiler_graphics_state state;
    describe_to_compiler(&pipeline->fixed, &state);

    struct pipeline_request whole = *request;
    whole.graphics = &state;
    return pipeline_build(&whole, &pipeline->base, &pipeline->info);
}

static VkResult create_pipeline(struct device *device, VkPipelineCache cache,
                                const VkGraphicsPipelineCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkPipeline *handle)
{
    if (!family_can_draw(device->physical, 0))
        return refuse_command("vkCreateGraphicsPipelines");

    struct graphics_pipeline *pipeline =
        object_create(device, allocator, sizeof(*pipeline) + device->vendor->pipeline_data_B);
    if (!pipeline)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    struct pipeline_request request = {
        .device = device,
        .allocator = allocator,
        .cache = cache,
        .chain = info->pNext,
        .flags = info->flags,
        .layout = info->layout,
    };
    VkResult result = build(&request, info, pipeline);
    if (result != VK_SUCCESS) {
        scoria_DestroyPipeline(device_to_handle(device), pipeline_to_handle(&pipeline->base),
                               allocator);
        return result;
    }

    finish_pipeline(device, pipeline);
    *handle = pipeline_to_handle(&pipeline->base);
    return VK_SUCCESS;
}

VkResult scoria_CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkGraphicsPipelineCreateInfo *infos,
                                        const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    memset(handles, 0, count * sizeof(*handles));

    VkResult overall = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        VkResult result =
            create_pipeline(device_from_handle(device), cache, &infos[i], allocator, &handles[i]);
        if (!add_pipeline_result(&overall, result, infos[i].flags))
            break;
    }
    return overall;
}
