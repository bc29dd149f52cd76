/* A sampler can be made and named in layouts, but with no image that can be sampled it has no state
 * to keep. */
#include "icd/vk/sampler.h"

#include "icd/vk/device.h"

VkResult scoria_CreateSampler(VkDevice device, MAYBE_UNUSED const VkSamplerCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkSampler *handle)
{
    struct sampler *sampler =
        object_create(device_from_handle(device), allocator, sizeof(*sampler));
    if (!sampler)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    *handle = sampler_to_handle(sampler);
    return VK_SUCCESS;
}

void scoria_DestroySampler(VkDevice device, VkSampler handle,
                           const VkAllocationCallbacks *allocator)
{
    object_destroy(device_from_handle(device), allocator, sampler_from_handle(handle));
}
