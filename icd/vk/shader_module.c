#include "icd/vk/shader_module.h"

#include "icd/vk/device.h"

VkResult scoria_CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkShaderModule *handle)
{
    struct shader_module *module =
        object_create(device_from_handle(device), allocator, sizeof(*module) + info->codeSize);
    if (!module)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    if (info->codeSize)
        memcpy(module->words, info->pCode, info->codeSize);
    module->word_count = info->codeSize / sizeof(uint32_t);
    module->hash = hash_bytes(module->words, info->codeSize);

    *handle = shader_module_to_handle(module);
    return VK_SUCCESS;
}

void scoria_DestroyShaderModule(VkDevice device, VkShaderModule handle,
                                const VkAllocationCallbacks *allocator)
{
    object_destroy(device_from_handle(device), allocator, shader_module_from_handle(handle));
}
