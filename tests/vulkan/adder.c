#include "tests/vulkan/adder.h"

#include <stdlib.h>

struct adder adder_create(struct gpu *gpu, const struct pipeline_options *options)
{
    struct adder adder = {
        .gpu = gpu,
        .pipeline = gpu_pipeline(gpu, "shaders/add", options),
        .set = gpu_set(gpu, gpu->set_layout, 0),
        .sums = gpu_buffer(gpu, ADDER_WORDS * sizeof(uint32_t)),
    };
    gpu_write_buffer(gpu, adder.set, 0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     (VkDescriptorBufferInfo){adder.sums.handle, 0, VK_WHOLE_SIZE});
    return adder;
}

bool adder_is_cached(struct gpu *gpu, struct pipeline_options options)
{
    options.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    VkShaderModuleCreateInfo code = gpu_read_shader("shaders/add");
    VkPipeline pipeline;
    VkResult result = gpu_try_pipeline(gpu, &code, &options, &pipeline);
    free((void *)code.pCode);

    CHECK(result == VK_SUCCESS || result == VK_PIPELINE_COMPILE_REQUIRED);
    return result == VK_SUCCESS;
}

void adder_record(const struct adder *adder, VkCommandBuffer commands, uint32_t addend)
{
    VkPipelineLayout layout = adder->gpu->layout;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, adder->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &adder->set, 0,
                            NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(addend), &addend);
    vkCmdDispatch(commands, 1, 1, 1);
}

VkCommandBuffer adder_commands(const struct adder *adder, uint32_t addend)
{
    VkCommandBuffer commands = gpu_begin(adder->gpu);
    adder_record(adder, commands, addend);
    gpu_end(commands);
    return commands;
}

uint32_t adder_sum(const struct adder *adder)
{
    for (unsigned i = 1; i < ADDER_WORDS; i++)
        CHECK_EQUAL(adder->sums.words[i], adder->sums.words[0]);
    return adder->sums.words[0];
}

void adder_try(struct gpu *gpu, const struct pipeline_options *options, uint32_t addend,
               uint32_t sum)
{
    struct adder adder = adder_create(gpu, options);
    CHECK_VK(gpu_submit(gpu, adder_commands(&adder, addend)));
    CHECK_EQUAL(adder_sum(&adder), sum);
}
