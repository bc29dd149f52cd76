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

VkResult scoria_GetPipelineExecutablePropertiesKHR(MAYBE_UNUSED VkDevice device,
                                                   const VkPipelineInfoKHR *info, uint32_t *count,
                                                   VkPipelineExecutablePropertiesKHR *executables)
{
    struct out_array out = OUT_ARRAY(executables, count);
    VkPipelineExecutablePropertiesKHR *executable = out_array_add(&out);
    if (executable) {
        LABEL(executable, "Compute Shader", "The pipeline's compute stage");
        executable->stages = VK_SHADER_STAGE_COMPUTE_BIT;
        executable->subgroupSize =
            pipeline_from_handle(info->pipeline)->programs->info.subgroup_size;
    }
    return out.result;
}

VkResult scoria_GetPipelineExecutableStatisticsKHR(VkDevice device,
                                                   const VkPipelineExecutableInfoKHR *info,
                                                   uint32_t *count,
                                                   VkPipelineExecutableStatisticKHR *items)
{
    struct statistic statistics[MAX_STATISTICS];
    unsigned statistic_count = device_from_handle(device)->vendor->list_statistics(
        &pipeline_from_handle(info->pipeline)->programs->info, statistics);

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

static VkResult give_text(VkPipelineExecutableInternalRepresentationKHR *item, const char *text)
{
    size_t size_B = strlen(text) + 1;
    item->isText = true;
    if (!item->pData) {
        item->dataSize = size_B;
        return VK_SUCCESS;
    }

    item->dataSize = MIN(item->dataSize, size_B);
    snprintf(item->pData, item->dataSize, "%s", text);
    return item->dataSize == size_B ? VK_SUCCESS : VK_INCOMPLETE;
}

VkResult scoria_GetPipelineExecutableInternalRepresentationsKHR(
    VkDevice device, const VkPipelineExecutableInfoKHR *info, uint32_t *count,
    VkPipelineExecutableInternalRepresentationKHR *items)
{
    struct out_array out = OUT_ARRAY(items, count);
    VkPipelineExecutableInternalRepresentationKHR *item = out_array_add(&out);
    if (!item)
        return out.result;

    const struct shader *shader = pipeline_from_handle(info->pipeline)->programs;
    char *text = compiler_disassemble(device_from_handle(device)->physical->isa, &shader->info,
                                      shader->code.map);
    if (!text)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    LABEL(item, "Assembly", "The machine code, disassembled");
    VkResult result = give_text(item, text);
    free(text);
    return result;
}
