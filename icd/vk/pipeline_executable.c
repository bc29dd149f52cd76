/* VK_KHR_pipeline_executable_properties. Everything comes from the code that runs, so the capture
 * flags change nothing. */
#include "icd/vk/device.h"
#include "icd/vk/pipeline.h"

#include <stdio.h>
#include <stdlib.h>

/* Sets the name and the description that each of the extension's structures has. */
#define LABEL(item, its_name, its_description)                     \
    (snprintf((item)->name, sizeof((item)->name), "%s", its_name), \
     snprintf((item)->description, sizeof((item)->description), "%s", its_description))

static const struct {
    VkShaderStageFlagBits flag;
    const char *name;
} stages[COMPILER_STAGE_COUNT] = {
    [COMPILER_STAGE_COMPUTE] = {VK_SHADER_STAGE_COMPUTE_BIT, "Compute Shader"},
    [COMPILER_STAGE_VERTEX] = {VK_SHADER_STAGE_VERTEX_BIT, "Vertex Shader"},
    [COMPILER_STAGE_TESS_CONTROL] = {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                     "Tessellation Control Shader"},
    [COMPILER_STAGE_TESS_EVALUATION] = {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                                        "Tessellation Evaluation Shader"},
    [COMPILER_STAGE_GEOMETRY] = {VK_SHADER_STAGE_GEOMETRY_BIT, "Geometry Shader"},
    [COMPILER_STAGE_FRAGMENT] = {VK_SHADER_STAGE_FRAGMENT_BIT, "Fragment Shader"},
};

static const struct shader *program_of(const VkPipelineExecutableInfoKHR *info)
{
    return &pipeline_from_handle(info->pipeline)->programs[info->executableIndex];
}

/* On AMD, a program of its own may copy a merged geometry stage's outputs to the rasteriser. */
static bool is_copy_program(const struct pipeline *pipeline, const struct compiler_info *info)
{
    for (uint32_t i = 0; i < pipeline->program_count; i++) {
        uint32_t others = pipeline->programs[i].info.stages;
        if (others != info->stages && others & info->stages)
            return count_bits(info->stages) == 1;
    }
    return false;
}

/* A program may run a stage that the application left out. */
static void describe_executable(const struct pipeline *pipeline, const struct compiler_info *info,
                                VkPipelineExecutablePropertiesKHR *executable)
{
    executable->subgroupSize = info->subgroup_size;
    executable->stages = 0;
    for (uint64_t left = info->stages & pipeline->given_stages; left;)
        executable->stages |= stages[take_lowest_bit(&left)].flag;

    const char *name = stages[highest_bit(info->stages | 1)].name;
    if (is_copy_program(pipeline, info))
        LABEL(executable, "GS Copy Shader", "Hands the geometry stage's outputs to the rasteriser");
    else if (count_bits(info->stages) > 1)
        LABEL(executable, name, "This stage, merged with the one before it");
    else
        LABEL(executable, name, "One stage of the pipeline");
}

VkResult scoria_GetPipelineExecutablePropertiesKHR(MAYBE_UNUSED VkDevice device,
                                                   const VkPipelineInfoKHR *info, uint32_t *count,
                                                   VkPipelineExecutablePropertiesKHR *executables)
{
    const struct pipeline *pipeline = pipeline_from_handle(info->pipeline);
    struct out_array out = OUT_ARRAY(executables, count);

    for (uint32_t i = 0; i < pipeline->program_count; i++) {
        VkPipelineExecutablePropertiesKHR *executable = out_array_add(&out);
        if (executable)
            describe_executable(pipeline, &pipeline->programs[i].info, executable);
    }
    return out.result;
}

VkResult scoria_GetPipelineExecutableStatisticsKHR(VkDevice device,
                                                   const VkPipelineExecutableInfoKHR *info,
                                                   uint32_t *count,
                                                   VkPipelineExecutableStatisticKHR *items)
{
    struct statistic statistics[MAX_STATISTICS];
    unsigned statistic_count =
        device_from_handle(device)->vendor->list_statistics(&program_of(info)->info, statistics);

    struct out_array out = OUT_ARRAY(items, count);
    for (unsigned i = 0; i < statistic_count; i++) {
        VkPipelineExecutableStatisticKHR *item = out_array_add(&out);
        if (item) {
            LABEL(item, statistics[i].name, statistics[i].description);
            item->format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
            item->value.u64 = statistics[i].value;
        }
    }
    return out.result;
}

static VkResult give_bytes(VkPipelineExecutableInternalRepresentationKHR *item, const void *bytes,
                           size_t size_B)
{
    item->dataSize = item->pData ? MIN(item->dataSize, size_B) : size_B;
    if (item->pData)
        memcpy(item->pData, bytes, item->dataSize);

    return item->dataSize == size_B ? VK_SUCCESS : VK_INCOMPLETE;
}

static VkResult give_assembly(VkPipelineExecutableInternalRepresentationKHR *item,
                              const struct device *device, const struct shader *shader)
{
    char *text = compiler_disassemble(device->physical->isa, &shader->info, shader->code.map);
    if (!text)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    LABEL(item, "Assembly", "The machine code, disassembled");
    item->isText = true;
    VkResult result = give_bytes(item, text, strlen(text) + 1);
    if (item->pData && item->dataSize)
        ((char *)item->pData)[item->dataSize - 1] = '\0';

    free(text);
    return result;
}

VkResult scoria_GetPipelineExecutableInternalRepresentationsKHR(
    VkDevice device, const VkPipelineExecutableInfoKHR *info, uint32_t *count,
    VkPipelineExecutableInternalRepresentationKHR *items)
{
    const struct instance *instance = device_from_handle(device)->physical->instance;
    bool offers_code = instance->compiler_debug & COMPILER_OFFER_BINARY;
    const struct shader *shader = program_of(info);

    struct out_array out = OUT_ARRAY(items, count);
    VkPipelineExecutableInternalRepresentationKHR *assembly = out_array_add(&out);
    VkPipelineExecutableInternalRepresentationKHR *code = offers_code ? out_array_add(&out) : NULL;

    if (code) {
        LABEL(code, "Machine code", "The bytes that the GPU runs, with their header and data");
        code->isText = false;
        out.result = give_bytes(code, shader->code.map, shader->code_B);
    }

    VkResult result =
        assembly ? give_assembly(assembly, device_from_handle(device), shader) : VK_SUCCESS;
    return result == VK_SUCCESS ? out.result : result;
}
