/* A captured pipeline may come from a driver with other extensions. */
#include "tools/scoria/capture.h"
#include "tools/scoria/plain_state.h"

/* The values that an extension adds to an enumeration lie in one block of this size. */
#define EXTENSION_BLOCK 1000

/* Extensions whose dynamic states let a program leave out a part of the create info. */
static const struct {
    const char *name;
    VkDynamicState any_state;
} dynamic_extensions[] = {
    {VK_EXT_VERTEX_INPUT_DYNAMIC_STATE_EXTENSION_NAME, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT},
    {VK_EXT_EXTENDED_DYNAMIC_STATE_3_EXTENSION_NAME, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT},
    {VK_EXT_COLOR_WRITE_ENABLE_EXTENSION_NAME, VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT},
};

static bool remove_states_of(VkPipelineDynamicStateCreateInfo *dynamic, VkDynamicState any_state)
{
    VkDynamicState *states = (VkDynamicState *)dynamic->pDynamicStates;
    uint32_t count = dynamic->dynamicStateCount;

    dynamic->dynamicStateCount = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (states[i] / EXTENSION_BLOCK != any_state / EXTENSION_BLOCK)
            states[dynamic->dynamicStateCount++] = states[i];
    }
    return dynamic->dynamicStateCount < count;
}

/* A program need not give a value that it sets when it draws, but this driver may read it. */
static void fill_in_values(struct objects *objects, VkGraphicsPipelineCreateInfo *info)
{
    VkPipelineMultisampleStateCreateInfo *multisample = (void *)info->pMultisampleState;
    if (multisample && !multisample->rasterizationSamples &&
        has_dynamic_state(info, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT))
        multisample->rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;

    if (!info->pTessellationState &&
        has_dynamic_state(info, VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT))
        info->pTessellationState = plain_patches(objects);
}

/* Returns the name of an extension that the device lacks, if a state had to go. */
static const char *make_static(struct objects *objects, VkGraphicsPipelineCreateInfo *info)
{
    VkPipelineDynamicStateCreateInfo *dynamic = (void *)info->pDynamicState;
    VkPipelineColorBlendStateCreateInfo *blend = (void *)info->pColorBlendState;
    bool had_vertices = has_dynamic_state(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    bool had_masks = has_dynamic_state(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    const char *lacking = NULL;

    for (size_t i = 0; dynamic && i < ARRAY_LENGTH(dynamic_extensions); i++) {
        if (!gpu_has_extension(objects->gpu, dynamic_extensions[i].name) &&
            remove_states_of(dynamic, dynamic_extensions[i].any_state) && !lacking)
            lacking = dynamic_extensions[i].name;
    }

    if (had_vertices && !has_dynamic_state(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
        info->pVertexInputState = wide_vertices(objects);
    if (had_masks && !has_dynamic_state(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT) && blend)
        blend->pAttachments = plain_blends(objects, blend->attachmentCount);
    return lacking;
}

bool has_libraries(const VkGraphicsPipelineCreateInfo *info)
{
    return info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ||
           FIND_IN_CHAIN(info, PIPELINE_LIBRARY_CREATE_INFO_KHR);
}

const char *adapt_pipeline(struct json_reader *reader, struct objects *objects, void *info)
{
    VkGraphicsPipelineCreateInfo *graphics = info;
    if (graphics->sType == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO)
        return NULL;
    if (graphics->sType != VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO)
        json_reader_fail(reader, "it holds no pipeline");

    const struct gpu *gpu = objects->gpu;
    if (has_libraries(graphics) &&
        !gpu_has_extension(gpu, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME))
        json_reader_fail(reader, "it needs pipeline libraries, which this device lacks");

    const VkPipelineColorBlendStateCreateInfo *blend = graphics->pColorBlendState;
    if (blend && blend->attachmentCount > gpu->properties.limits.maxColorAttachments)
        json_reader_fail(reader, "it blends more attachments than this device has");

    fill_in_values(objects, graphics);
    return make_static(objects, graphics);
}
