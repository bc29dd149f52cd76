/* How many samplers a device can have. */
#include "tests/vulkan/fixture.h"

#define NV_DIFFERENT_SAMPLERS 4095
#define LOD_STEPS 256

/* Samplers of different kinds differ in their bias. */
static VkResult create_sampler(struct gpu *gpu, uint32_t kind, VkSampler *sampler)
{
    VkSamplerCreateInfo info = INFO(SAMPLER_CREATE_INFO, .mipLodBias = (float)kind / LOD_STEPS - 8);
    return vkCreateSampler(gpu->device, &info, NULL, sampler);
}

GPU_TEST(invalid_numbers_of_samplers_fit_if_some_are_equal)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    CHECK_EQUAL(properties.limits.maxSamplerAllocationCount, gpu_is_nvidia(gpu) ? 4000 : 65536);

    VkSampler twins[2];
    CHECK_VK(create_sampler(gpu, 0, &twins[0]));
    CHECK_VK(create_sampler(gpu, 0, &twins[1]));

    VkSampler sampler;
    for (uint32_t kind = 1; kind < NV_DIFFERENT_SAMPLERS; kind++) {
        CHECK_VK(create_sampler(gpu, kind, &sampler));
        GPU_OWN(gpu, SAMPLER, sampler);
        CHECK_VK(create_sampler(gpu, 1, &sampler));
        GPU_OWN(gpu, SAMPLER, sampler);
    }

    vkDestroySampler(gpu->device, twins[0], NULL);
    if (gpu_is_nvidia(gpu))
        CHECK_EQUAL(create_sampler(gpu, NV_DIFFERENT_SAMPLERS, &sampler),
                    VK_ERROR_OUT_OF_DEVICE_MEMORY);

    vkDestroySampler(gpu->device, twins[1], NULL);
    CHECK_VK(create_sampler(gpu, NV_DIFFERENT_SAMPLERS, &sampler));
    GPU_OWN(gpu, SAMPLER, sampler);
}
