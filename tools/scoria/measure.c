/* A pipeline's compile time, and what VK_KHR_pipeline_executable_properties says of it. */
#include "tools/scoria/results.h"
#include "util/clock.h"

#include <stdlib.h>

#define MAX_SHADERS 16
#define MAX_STATISTICS 64
#define MAX_REPRESENTATIONS 16

#define FUNCTION(gpu, name) ((PFN_##name)vkGetDeviceProcAddr((gpu)->device, #name))

/* Of all threads, since a driver may compile on others. */
static int64_t cpu_time_us(void)
{
    return read_clock_ns(CLOCK_PROCESS_CPUTIME_ID) / NS_PER_US;
}

VkResult measure_creation(struct objects *objects, void *info, json_object *pipeline,
                          VkPipeline *handle)
{
    uint64_t created = 0;
    int64_t start_us = cpu_time_us();
    VkResult result = objects_create(objects, OBJECT_PIPELINE, info, &created);
    int64_t time_us = cpu_time_us() - start_us;

    json_object *best = json_object_object_get(pipeline, "microseconds");
    if (result == VK_SUCCESS && (!best || time_us < json_object_get_int64(best)))
        json_object_object_add(pipeline, "microseconds", json_object_new_int64(time_us));

    *handle = (VkPipeline)created;
    return result;
}

static json_object *value_of(const VkPipelineExecutableStatisticKHR *statistic)
{
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return json_object_new_uint64(statistic->value.b32);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return json_object_new_int64(statistic->value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
        return json_object_new_double(statistic->value.f64);
    default:
        return json_object_new_uint64(statistic->value.u64);
    }
}

static VkPipelineExecutableInfoKHR shader_info(VkPipeline handle, uint32_t index)
{
    return (VkPipelineExecutableInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL,
                                         handle, index};
}

static json_object *read_statistics(const struct gpu *gpu, VkPipeline handle, uint32_t index)
{
    const VkPipelineExecutableInfoKHR info = shader_info(handle, index);
    VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS] = {0};
    uint32_t count = ARRAY_LENGTH(statistics);

    for (uint32_t i = 0; i < count; i++)
        statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (FUNCTION(gpu, vkGetPipelineExecutableStatisticsKHR)(gpu->device, &info, &count,
                                                            statistics) < VK_SUCCESS)
        count = 0;

    json_object *json = check_memory(json_object_new_object());
    for (uint32_t i = 0; i < count; i++)
        json_object_object_add(json, statistics[i].name, value_of(&statistics[i]));
    return json;
}

void measure_shaders(const struct gpu *gpu, VkPipeline handle, VkShaderStageFlags stages,
                     json_object *pipeline)
{
    const VkPipelineInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL, handle};
    VkPipelineExecutablePropertiesKHR shaders[MAX_SHADERS] = {0};
    uint32_t count = ARRAY_LENGTH(shaders);

    for (uint32_t i = 0; i < count; i++)
        shaders[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    if (FUNCTION(gpu, vkGetPipelineExecutablePropertiesKHR)(gpu->device, &info, &count, shaders) <
        VK_SUCCESS)
        count = 0;

    json_object *list = check_memory(json_object_new_array());
    json_object_object_add(pipeline, "shaders", list);

    for (uint32_t i = 0; i < count; i++) {
        if (shaders[i].stages && !(shaders[i].stages & stages))
            continue;

        json_object *shader = check_memory(json_object_new_object());
        json_object_object_add(shader, "index", json_object_new_uint64(i));
        json_object_object_add(shader, "name", json_object_new_string(shaders[i].name));
        json_object_object_add(shader, "subgroupSize",
                               json_object_new_uint64(shaders[i].subgroupSize));
        json_object_object_add(shader, "statistics", read_statistics(gpu, handle, i));
        json_object_array_add(list, shader);
    }
}

void *read_representation(const struct gpu *gpu, VkPipeline handle, json_object *shader,
                          const char *name, size_t *size_B)
{
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR get =
        FUNCTION(gpu, vkGetPipelineExecutableInternalRepresentationsKHR);
    const VkPipelineExecutableInfoKHR info =
        shader_info(handle, json_object_get_int(json_object_object_get(shader, "index")));
    VkPipelineExecutableInternalRepresentationKHR items[MAX_REPRESENTATIONS] = {0};
    uint32_t count = ARRAY_LENGTH(items);

    for (uint32_t i = 0; i < count; i++)
        items[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;
    if (get(gpu->device, &info, &count, items) < VK_SUCCESS)
        return NULL;

    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(items[i].name, name) != 0)
            continue;

        *size_B = items[i].dataSize;
        items[i].pData = check_memory(calloc(*size_B + 1, 1));
        get(gpu->device, &info, &count, items);
        return items[i].pData;
    }
    return NULL;
}
