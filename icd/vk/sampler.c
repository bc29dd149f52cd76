#include "icd/vk/sampler.h"

#include "icd/vk/device.h"

#include <math.h>

#define LOD_STEPS 256
#define LARGEST_LOD 15
#define LARGEST_ANISOTROPY 16

static int32_t fixed_lod(float lod, float lowest)
{
    return (int32_t)lrintf(fminf(fmaxf(lod, lowest), LARGEST_LOD) * LOD_STEPS);
}

static VkClearColorValue standard_border(VkBorderColor border)
{
    switch (border) {
    case VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK:
        return (VkClearColorValue){.float32 = {0, 0, 0, 1}};
    case VK_BORDER_COLOR_INT_OPAQUE_BLACK:
        return (VkClearColorValue){.uint32 = {0, 0, 0, 1}};
    case VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE:
        return (VkClearColorValue){.float32 = {1, 1, 1, 1}};
    case VK_BORDER_COLOR_INT_OPAQUE_WHITE:
        return (VkClearColorValue){.uint32 = {1, 1, 1, 1}};
    default:
        return (VkClearColorValue){0};
    }
}

static struct sampler_state read_state(const VkSamplerCreateInfo *info)
{
    const VkSamplerReductionModeCreateInfo *reduction =
        FIND_IN_CHAIN(info, SAMPLER_REDUCTION_MODE_CREATE_INFO);
    const VkSamplerCustomBorderColorCreateInfoEXT *custom =
        FIND_IN_CHAIN(info, SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
    bool is_custom = custom && (info->borderColor == VK_BORDER_COLOR_FLOAT_CUSTOM_EXT ||
                                info->borderColor == VK_BORDER_COLOR_INT_CUSTOM_EXT);
    float anisotropy = info->anisotropyEnable ? info->maxAnisotropy : 1;

    return (struct sampler_state){
        .info = info,
        .reduction =
            reduction ? reduction->reductionMode : VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE,
        .border = is_custom ? custom->customBorderColor : standard_border(info->borderColor),
        .has_custom_border = is_custom,
        .anisotropy = (uint32_t)fminf(fmaxf(anisotropy, 1), LARGEST_ANISOTROPY),
        .lod_bias = fixed_lod(info->mipLodBias, -LARGEST_LOD),
        .min_lod = fixed_lod(info->minLod, 0),
        .max_lod = fixed_lod(info->maxLod, 0),
    };
}

VkResult scoria_CreateSampler(VkDevice device_handle, const VkSamplerCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkSampler *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct sampler *sampler = object_create(device, allocator, sizeof(*sampler));
    if (!sampler)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    struct sampler_state state = read_state(info);
    VkResult result = device->vendor->init_sampler(device, &state, sampler);
    if (result == VK_SUCCESS)
        *handle = sampler_to_handle(sampler);
    else
        scoria_DestroySampler(device_handle, sampler_to_handle(sampler), allocator);
    return result;
}

void scoria_DestroySampler(VkDevice device_handle, VkSampler handle,
                           const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct sampler *sampler = sampler_from_handle(handle);
    if (!sampler)
        return;

    slot_table_remove(&device->tables[TABLE_SAMPLERS], sampler->slot);
    object_destroy(device, allocator, sampler);
}
