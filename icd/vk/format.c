#include "icd/vk/format.h"

#include "icd/vk/capabilities.h"
#include "icd/vk/physical_device.h"

#include <math.h>

#define UNORM8_MAX 255.0f

#define IMAGE_FEATURES (VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT)
#define IMAGE_USAGES (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)
#define IMAGE_FLAGS                                                             \
    (VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT | \
     VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT |      \
     VK_IMAGE_CREATE_EXTENDED_USAGE_BIT)

static const struct format formats[] = {
    {VK_FORMAT_R8G8B8A8_UNORM, {0, 1, 2, 3}},
    {VK_FORMAT_B8G8R8A8_UNORM, {2, 1, 0, 3}},
};

const struct format *find_format(VkFormat name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
        if (formats[i].name == name)
            return &formats[i];
    }
    return NULL;
}

uint32_t format_pack(const struct format *format, const VkClearColorValue *colour)
{
    uint32_t texel = 0;
    for (unsigned byte = 0; byte < TEXEL_B; byte++) {
        float value = fminf(fmaxf(colour->float32[format->channels[byte]], 0), 1);
        texel |= (uint32_t)lrintf(value * UNORM8_MAX) << 8 * byte;
    }
    return texel;
}

void scoria_GetPhysicalDeviceFormatProperties(MAYBE_UNUSED VkPhysicalDevice handle, VkFormat format,
                                              VkFormatProperties *properties)
{
    VkFormatFeatureFlags features = find_format(format) ? IMAGE_FEATURES : 0;
    *properties =
        (VkFormatProperties){.linearTilingFeatures = features, .optimalTilingFeatures = features};
}

void scoria_GetPhysicalDeviceFormatProperties2(VkPhysicalDevice handle, VkFormat format,
                                               VkFormatProperties2 *properties)
{
    VkFormatProperties *narrow = &properties->formatProperties;
    scoria_GetPhysicalDeviceFormatProperties(handle, format, narrow);

    VkFormatProperties3 *wide = FIND_IN_CHAIN(properties, FORMAT_PROPERTIES_3);
    if (wide) {
        wide->linearTilingFeatures = narrow->linearTilingFeatures;
        wide->optimalTilingFeatures = narrow->optimalTilingFeatures;
        wide->bufferFeatures = narrow->bufferFeatures;
    }
}

static VkExtent3D largest_extent(VkImageType type)
{
    if (type == VK_IMAGE_TYPE_3D)
        return (VkExtent3D){MAX_IMAGE_DEPTH, MAX_IMAGE_DEPTH, MAX_IMAGE_DEPTH};
    return (VkExtent3D){MAX_IMAGE_SIZE, type == VK_IMAGE_TYPE_2D ? MAX_IMAGE_SIZE : 1, 1};
}

VkResult scoria_GetPhysicalDeviceImageFormatProperties(
    VkPhysicalDevice handle, VkFormat format, VkImageType type, MAYBE_UNUSED VkImageTiling tiling,
    VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties *properties)
{
    *properties = (VkImageFormatProperties){0};
    if (!find_format(format) || usage & ~IMAGE_USAGES || flags & ~IMAGE_FLAGS)
        return VK_ERROR_FORMAT_NOT_SUPPORTED;

    VkExtent3D extent = largest_extent(type);
    *properties = (VkImageFormatProperties){
        .maxExtent = extent,
        .maxMipLevels = highest_bit(extent.width) + 1,
        .maxArrayLayers = type == VK_IMAGE_TYPE_3D ? 1 : MAX_IMAGE_DEPTH,
        .sampleCounts = VK_SAMPLE_COUNT_1_BIT,
        .maxResourceSize = physical_device_from_handle(handle)->properties.maxMemoryAllocationSize,
    };
    return VK_SUCCESS;
}

VkResult
scoria_GetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice handle,
                                               const VkPhysicalDeviceImageFormatInfo2 *info,
                                               VkImageFormatProperties2 *properties)
{
    const VkPhysicalDeviceExternalImageFormatInfo *external =
        FIND_IN_CHAIN(info, PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    if (external && external->handleType) {
        properties->imageFormatProperties = (VkImageFormatProperties){0};
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    }

    return scoria_GetPhysicalDeviceImageFormatProperties(handle, info->format, info->type,
                                                         info->tiling, info->usage, info->flags,
                                                         &properties->imageFormatProperties);
}

/* No image is sparse. */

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
