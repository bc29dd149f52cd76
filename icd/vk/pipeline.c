/* Compute pipelines, and the destruction of both kinds. */
#include "icd/vk/device.h"
#include "icd/vk/pipeline_build.h"

static VkResult create_pipeline(struct device *device, VkPipelineCache cache,
                                const VkComputePipelineCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkPipeline *handle)
{
    struct pipeline *pipeline = object_create(device, allocator, sizeof(*pipeline));
    if (!pipeline)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    const struct pipeline_request request = {
        .device = device,
        .allocator = allocator,
        .cache = cache,
        .chain = info->pNext,
        .flags = info->flags,
        .layout = info->layout,
        .stages[COMPILER_STAGE_COMPUTE] = &info->stage,
    };
    VkResult result = pipeline_build(&request, pipeline, NULL);
    if (result != VK_SUCCESS) {
        scoria_DestroyPipeline(device_to_handle(device), pipeline_to_handle(pipeline), allocator);
        return result;
    }

    device->vendor->prepare_shader(device->physical, pipeline->programs);
    *handle = pipeline_to_handle(pipeline);
    return VK_SUCCESS;
}

VkResult scoria_CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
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

void scoria_DestroyPipeline(VkDevice device_handle, VkPipeline handle,
                            const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct pipeline *pipeline = pipeline_from_handle(handle);
    if (!pipeline)
        return;

    for (uint32_t i = 0; i < pipeline->program_count; i++)
        heap_free(&device->code_heap, &pipeline->programs[i].code);
    host_free(choose_allocator(allocator, &device->allocator), pipeline->programs);
    object_destroy(device, allocator, pipeline);
}
