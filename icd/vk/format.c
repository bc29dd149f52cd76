/* Queries about formats. Shaders work on untyped buffers alone, so no format has any feature. */
#include "icd/vk/object.h"

void scoria_GetPhysicalDeviceFormatProperties(MAYBE_UNUSED VkPhysicalDevice handle,
                                              MAYBE_UNUSED VkFormat format,
                                              VkFormatProperties *properties)
{
    *properties = (VkFormatProperties){0};
}

void scoria_GetPhysicalDeviceFormatProperties2(VkPhysicalDevice handle, VkFormat format,
                                               VkFormatProperties2 *properties)
{
    scoria_GetPhysicalDeviceFormatProperties(handle, format, &properties->formatProperties);

    VkFormatProperties3 *wide = FIND_IN_CHAIN(properties, FORMAT_PROPERTIES_3);
    if (wide)
        *wide = (VkFormatProperties3){.sType = wide->sType, .pNext = wide->pNext};
}

VkResult scoria_GetPhysicalDeviceImageFormatProperties(MAYBE_UNUSED VkPhysicalDevice handle,
                                                       MAYBE_UNUSED VkFormat format,
                                                       MAYBE_UNUSED VkImageType type,
                                                       MAYBE_UNUSED VkImageTiling tiling,
                                                       MAYBE_UNUSED VkImageUsageFlags usage,
                                                       MAYBE_UNUSED VkImageCreateFlags flags,
                                                       VkImageFormatProperties *properties)
{
    *properties = (VkImageFormatProperties){0};
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

VkResult
scoria_GetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice handle,
                                               const VkPhysicalDeviceImageFormatInfo2 *info,
                                               VkImageFormatProperties2 *properties)
{
    return scoria_GetPhysicalDeviceImageFormatProperties(handle, info->format, info->type,
                                                         info->tiling, info->usage, info->flags,
                                                         &properties->imageFormatProperties);
}

void scoria_GetPhysicalDeviceSparseImageFormatProperties(
    MAYBE_UNUSED VkPhysicalDevice handle, MAYBE_UNUSED VkFormat format,
    MAYBE_UNUSED VkImageType type, MAYBE_UNUSED VkSampleCountFlagBits samples,
    MAYBE_UNUSED VkImageUsageFlags usage, MAYBE_UNUSED VkImageTiling tiling, uint32_t *count,
    MAYBE_UNUSED VkSparseImageFormatProperties *properties)
{
    *count = 0;
}

void scoria_GetPhysicalDeviceSparseImageFormatProperties2(
    MAYBE_UNUSED VkPhysicalDevice handle,
    MAYBE_UNUSED const VkPhysicalDeviceSparseImageFormatInfo2 *info, uint32_t *count,
    MAYBE_UNUSED VkSparseImageFormatProperties2 *properties)
{
    *count = 0;
}
