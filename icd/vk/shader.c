#include "icd/vk/shader.h"

#include "icd/vk/device.h"

struct compiler_input shader_default_input(const struct device *device)
{
    return (struct compiler_input){
        .isa = device->physical->isa,
        .stage = COMPILER_STAGE_COMPUTE,
        .entry_point = "main",
        .subgroup_size = device->physical->properties.subgroupSize,
        .core_count = device->physical->properties.shaderSMCount,
        .core_slot_count = device->physical->properties.shaderWarpsPerSM,
        .debug = device->physical->instance->compiler_debug,
    };
}

VkResult shader_upload(struct device *device, const struct binary *binary, struct shader *shader)
{
    VkResult result = heap_alloc(&device->code_heap, binary->code_B, &shader->code);
    if (result != VK_SUCCESS)
        return result;

    memcpy(shader->code.map, binary->code, binary->code_B);
    shader->info = binary->info;
    device->vendor->prepare_shader(device->physical, shader);
    return VK_SUCCESS;
}

void shader_finish(struct device *device, struct shader *shader)
{
    heap_free(&device->code_heap, &shader->code);
}
