#include "tools/scoria/pipeline.h"

#include "tools/scoria/plain_state.h"

#include "tools/scoria/stand_in_frag.h"
#include "tools/scoria/stand_in_vert.h"

#define MAX_STAGES 5

static uint64_t create(struct objects *objects, enum object_kind kind, const void *info)
{
    uint64_t handle = 0;
    VkResult result = objects_create(objects, kind, info, &handle);
    if (result != VK_SUCCESS)
        fail(STATUS_FAILURE, "the driver refuses the module's layout (VkResult %d)", result);
    return handle;
}

/* Several variables may share a binding. */
static void add_binding(VkDescriptorSetLayoutBinding *bindings, uint32_t *count,
                        VkDescriptorSetLayoutBinding added)
{
    uint32_t i = 0;
    while (i < *count && bindings[i].binding != added.binding)
        i++;

    if (i == *count)
        bindings[(*count)++] = added;
    else if (bindings[i].descriptorType != added.descriptorType &&
             MAX(bindings[i].descriptorType, added.descriptorType) <=
                 VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE)
        bindings[i].descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;

    bindings[i].descriptorCount = MAX(bindings[i].descriptorCount, added.descriptorCount);
}

static VkDescriptorSetLayout
create_set_layout(struct objects *objects, const struct module *modules, size_t count, uint32_t set)
{
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most += modules[i].resources.count;

    VkDescriptorSetLayoutBinding *bindings =
        ARENA_NEW(&objects->arena, VkDescriptorSetLayoutBinding, most);
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .pBindings = bindings,
    };

    for (const struct module *module = modules; module < modules + count; module++) {
        for (uint32_t i = 0; i < module->resources.count; i++) {
            if (module->resources.at[i].set == set)
                add_binding(bindings, &info.bindingCount, module->resources.at[i].binding);
        }
    }
    return (VkDescriptorSetLayout)create(objects, OBJECT_SET_LAYOUT, &info);
}

static VkPipelineLayout create_layout(struct objects *objects, const struct module *modules,
                                      size_t count)
{
    VkDescriptorSetLayout sets[MAX_SETS];
    for (uint32_t set = 0; set < MAX_SETS; set++)
        sets[set] = create_set_layout(objects, modules, count, set);

    const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0,
                                       objects->gpu->properties.limits.maxPushConstantsSize};
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = MAX_SETS,
        .pSetLayouts = sets,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &range,
    };
    return (VkPipelineLayout)create(objects, OBJECT_PIPELINE_LAYOUT, &info);
}

static VkPipelineShaderStageCreateInfo create_stage(struct objects *objects,
                                                    const struct module *module,
                                                    const struct pipeline_options *options)
{
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = module->word_count * sizeof(uint32_t),
        .pCode = module->words,
    };
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = module->stage,
        .module = (VkShaderModule)create(objects, OBJECT_MODULE, &info),
        .pName = module->entry_point,
        .pSpecializationInfo = constants_for_module(&options->constants, objects, module),
    };

    if (options->subgroup_size && module->stage == VK_SHADER_STAGE_COMPUTE_BIT)
        stage.pNext =
            KEEP(objects, VkPipelineShaderStageRequiredSubgroupSizeCreateInfo,
                 VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL,
                 options->subgroup_size);
    return stage;
}

static VkShaderStageFlags check_stages(const struct module *modules, size_t count)
{
    const VkShaderStageFlags tessellation =
        VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
    VkShaderStageFlags stages = 0;

    for (size_t i = 0; i < count; i++) {
        if (stages & modules[i].stage)
            fail(STATUS_BAD_INPUT,
                 "%s: graphics shaders form one pipeline, which has that stage already",
                 modules[i].path);
        stages |= modules[i].stage;
    }

    if (count_bits(stages & tessellation) == 1)
        fail(STATUS_BAD_INPUT, "tessellation needs both its control and its evaluation shader");
    return stages;
}

static void *graphics_pipeline(struct objects *objects, const struct module *modules, size_t count,
                               const struct pipeline_options *options)
{
    static const struct module stand_ins[] = {
        {
            .words = stand_in_vert,
            .word_count = ARRAY_LENGTH(stand_in_vert),
            .stage = VK_SHADER_STAGE_VERTEX_BIT,
            .entry_point = "main",
        },
        {
            .words = stand_in_frag,
            .word_count = ARRAY_LENGTH(stand_in_frag),
            .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
            .entry_point = "main",
        },
    };
    VkShaderStageFlags given = check_stages(modules, count);
    VkPipelineShaderStageCreateInfo *stages =
        ARENA_NEW(&objects->arena, VkPipelineShaderStageCreateInfo, MAX_STAGES);
    VkGraphicsPipelineCreateInfo *info = plain_state(objects, modules, count);

    for (size_t i = 0; i < count; i++)
        stages[info->stageCount++] = create_stage(objects, &modules[i], options);
    for (size_t i = 0; i < ARRAY_LENGTH(stand_ins); i++) {
        if (!(given & stand_ins[i].stage))
            stages[info->stageCount++] = create_stage(objects, &stand_ins[i], options);
    }

    info->pStages = stages;
    info->layout = create_layout(objects, modules, count);
    return info;
}

void *pipeline_for_modules(struct objects *objects, const struct module *modules, size_t count,
                           const struct pipeline_options *options)
{
    if (modules->stage != VK_SHADER_STAGE_COMPUTE_BIT)
        return graphics_pipeline(objects, modules, count, options);

    return KEEP(objects, VkComputePipelineCreateInfo,
                .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                .stage = create_stage(objects, modules, options),
                .layout = create_layout(objects, modules, count));
}
