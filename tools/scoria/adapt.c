/* A captured pipeline may come from a driver with other extensions, or have been edited. Drivers do
 * not check what they are given, so whatever would crash one is mended or refused here. */
#include "tools/scoria/capture.h"
#include "tools/scoria/module.h"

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

static bool has_in_chain(const VkBaseInStructure *link, VkStructureType type)
{
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

static bool is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state)
{
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++) {
        if (info->pDynamicState->pDynamicStates[i] == state)
            return true;
    }
    return false;
}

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

/* Returns the name of an extension that the device lacks, if a state had to go. */
static const char *make_static(struct objects *objects, VkGraphicsPipelineCreateInfo *info)
{
    VkPipelineDynamicStateCreateInfo *dynamic = (void *)info->pDynamicState;
    VkPipelineColorBlendStateCreateInfo *blend = (void *)info->pColorBlendState;
    bool had_vertices = is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    bool had_masks = is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    const char *lacking = NULL;

    for (size_t i = 0; dynamic && i < ARRAY_LENGTH(dynamic_extensions); i++) {
        if (!gpu_has_extension(objects->gpu, dynamic_extensions[i].name) &&
            remove_states_of(dynamic, dynamic_extensions[i].any_state) && !lacking)
            lacking = dynamic_extensions[i].name;
    }

    if (had_vertices && !is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
        info->pVertexInputState = wide_vertices(objects);
    if (had_masks && !is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT) && blend)
        blend->pAttachments = plain_blends(objects, blend->attachmentCount);
    return lacking;
}

static void require(struct json_reader *reader, bool is_there, const char *name)
{
    if (!is_there)
        json_reader_fail(reader, "the pipeline lacks %s", name);
}

static void check_stage(struct json_reader *reader, const VkPipelineShaderStageCreateInfo *stage)
{
    require(reader,
            stage->module ||
                has_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO),
            "the module of a stage");
    if (count_bits(stage->stage) != 1)
        json_reader_fail(reader, "%d is not one stage", stage->stage);

    const VkSpecializationInfo *constants = stage->pSpecializationInfo;
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        if (entry->size > constants->dataSize || entry->offset > constants->dataSize - entry->size)
            json_reader_fail(reader, "the constant %u lies outside pData", entry->constantID);
    }
}

static void check_whole_pipeline(struct json_reader *reader,
                                 const VkGraphicsPipelineCreateInfo *info,
                                 VkShaderStageFlags stages)
{
    require(reader, info->layout, "layout");
    require(reader, stages & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT),
            "a vertex shader");

    /* Enough dynamic state can stand for each of the other parts. */
    if (is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT))
        return;

    require(reader, info->pRasterizationState, "pRasterizationState");
    if (stages & VK_SHADER_STAGE_VERTEX_BIT) {
        require(reader, info->pInputAssemblyState, "pInputAssemblyState");
        require(reader,
                info->pVertexInputState || is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT),
                "pVertexInputState");
    }
    if (info->pColorBlendState && info->pColorBlendState->attachmentCount)
        require(reader, info->pColorBlendState->pAttachments, "the blend state's pAttachments");
}

static const char *adapt_graphics(struct json_reader *reader, struct objects *objects,
                                  VkGraphicsPipelineCreateInfo *info)
{
    VkShaderStageFlags stages = 0;
    if (info->stageCount && !info->pStages)
        json_reader_fail(reader, "the pipeline lacks pStages");

    for (uint32_t i = 0; i < info->stageCount; i++) {
        check_stage(reader, &info->pStages[i]);
        stages |= info->pStages[i].stage;
    }

    bool has_parts = info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ||
                     has_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (has_parts &&
        !gpu_has_extension(objects->gpu, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME))
        json_reader_fail(reader, "it needs pipeline libraries, which this device lacks");
    if (stages & VK_SHADER_STAGE_MESH_BIT_EXT &&
        !gpu_has_extension(objects->gpu, VK_EXT_MESH_SHADER_EXTENSION_NAME))
        json_reader_fail(reader, "it needs mesh shaders, which this device lacks");

    const char *lacking = make_static(objects, info);
    if (!has_parts)
        check_whole_pipeline(reader, info, stages);
    return lacking;
}

const char *adapt_pipeline(struct json_reader *reader, struct objects *objects, void *info)
{
    const VkComputePipelineCreateInfo *compute = info;

    if (compute->sType == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO)
        return adapt_graphics(reader, objects, info);
    if (compute->sType != VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO)
        json_reader_fail(reader, "it holds no pipeline");

    check_stage(reader, &compute->stage);
    require(reader, compute->layout, "layout");
    return NULL;
}
