/* Vulkan's questions about formats and the images that can be made of them. */
#include "icd/vk/format.h"

#include "icd/vk/external.h"
#include "icd/vk/physical_device.h"
#include "icd/vk/vendor.h"

#define FEATURE(name) VK_FORMAT_FEATURE_2_##name##_BIT

/* The features that VkFormatFeatureFlags has bits for. */
#define NARROW_FEATURES (FEATURE(STORAGE_READ_WITHOUT_FORMAT) - 1)

#define WITHOUT_FORMAT \
    (FEATURE(STORAGE_READ_WITHOUT_FORMAT) | FEATURE(STORAGE_WRITE_WITHOUT_FORMAT))
#define ATTACHMENT_FEATURES (FEATURE(COLOR_ATTACHMENT) | FEATURE(DEPTH_STENCIL_ATTACHMENT))

#define TRANSFER_USAGES (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)

#define IMAGE_FLAGS                                                             \
    (VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT | \
     VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT |      \
     VK_IMAGE_CREATE_EXTENDED_USAGE_BIT | VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT)

/* Each usage needs one of its features. */
static const struct {
    VkImageUsageFlags usage;
    VkFormatFeatureFlags2 features;
} usage_needs[] = {
    {VK_IMAGE_USAGE_TRANSFER_SRC_BIT, FEATURE(TRANSFER_SRC)},
    {VK_IMAGE_USAGE_TRANSFER_DST_BIT, FEATURE(TRANSFER_DST)},
    {VK_IMAGE_USAGE_SAMPLED_BIT, FEATURE(SAMPLED_IMAGE)},
    {VK_IMAGE_USAGE_STORAGE_BIT, FEATURE(STORAGE_IMAGE)},
    {VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, FEATURE(COLOR_ATTACHMENT)},
    {VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, FEATURE(DEPTH_STENCIL_ATTACHMENT)},
    {VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, ATTACHMENT_FEATURES},
    {VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT, ATTACHMENT_FEATURES},
};

static bool is_color(const struct format *format)
{
    return format->aspects == VK_IMAGE_ASPECT_COLOR_BIT;
}

static bool has_atomics(const struct format *format)
{
    return format->name == VK_FORMAT_R32_UINT || format->name == VK_FORMAT_R32_SINT;
}

static VkFormatFeatureFlags2 sampling_features(const struct format *format)
{
    VkFormatFeatureFlags2 features =
        FEATURE(SAMPLED_IMAGE) | FEATURE(BLIT_SRC) | FEATURE(TRANSFER_SRC) | FEATURE(TRANSFER_DST);
    if (!format_is_integer(format))
        features |= FEATURE(SAMPLED_IMAGE_FILTER_LINEAR) | FEATURE(SAMPLED_IMAGE_FILTER_MINMAX);
    if (format->depth_bits)
        features |= FEATURE(SAMPLED_IMAGE_DEPTH_COMPARISON);
    return features;
}

static VkFormatFeatureFlags2 image_features(const struct physical_device *physical,
                                            const struct format *format, bool is_linear)
{
    if (is_linear && (!is_color(format) || format_is_compressed(format)))
        return 0;

    uint32_t abilities = physical->vendor->format_abilities(format, is_linear);
    if (!(abilities & FORMAT_CAN_SAMPLE))
        return 0;

    VkFormatFeatureFlags2 features = sampling_features(format);
    if (abilities & FORMAT_CAN_STORE)
        features |= FEATURE(STORAGE_IMAGE) | WITHOUT_FORMAT;
    if (abilities & FORMAT_CAN_STORE && has_atomics(format))
        features |= FEATURE(STORAGE_IMAGE_ATOMIC);

    if (!(abilities & FORMAT_CAN_RENDER) || !physical->adapter.drawing_queue_count)
        return features;
    features |= FEATURE(BLIT_DST);
    features |= is_color(format) ? FEATURE(COLOR_ATTACHMENT) : FEATURE(DEPTH_STENCIL_ATTACHMENT);
    if (abilities & FORMAT_CAN_BLEND && is_color(format))
        features |= FEATURE(COLOR_ATTACHMENT_BLEND);
    return features;
}

static VkFormatFeatureFlags2 buffer_features(const struct physical_device *physical,
                                             const struct format *format)
{
    if (!is_color(format) || format_is_compressed(format))
        return 0;

    uint32_t abilities = physical->vendor->format_abilities(format, false);
    VkFormatFeatureFlags2 features = 0;
    if (abilities & FORMAT_CAN_FETCH_VERTICES)
        features |= FEATURE(VERTEX_BUFFER);
    if (abilities & FORMAT_CAN_FETCH_TEXELS)
        features |= FEATURE(UNIFORM_TEXEL_BUFFER);
    if (abilities & FORMAT_CAN_STORE_TEXELS)
        features |= FEATURE(STORAGE_TEXEL_BUFFER) | WITHOUT_FORMAT;
    if (abilities & FORMAT_CAN_STORE_TEXELS && has_atomics(format))
        features |= FEATURE(STORAGE_TEXEL_BUFFER_ATOMIC);
    return features;
}

VkFormatProperties3 format_features(const struct physical_device *physical, VkFormat name)
{
    const struct format *format = find_format(name);
    if (!format)
        return (VkFormatProperties3){0};

    return (VkFormatProperties3){
        .linearTilingFeatures = image_features(physical, format, true),
        .optimalTilingFeatures = image_features(physical, format, false),
        .bufferFeatures = buffer_features(physical, format),
    };
}

void scoria_GetPhysicalDeviceFormatProperties(VkPhysicalDevice handle, VkFormat format,
                                              VkFormatProperties *properties)
{
    VkFormatProperties3 features = format_features(physical_device_from_handle(handle), format);
    *properties = (VkFormatProperties){
        .linearTilingFeatures = features.linearTilingFeatures & NARROW_FEATURES,
        .optimalTilingFeatures = features.optimalTilingFeatures & NARROW_FEATURES,
        .bufferFeatures = features.bufferFeatures & NARROW_FEATURES,
    };
}

void scoria_GetPhysicalDeviceFormatProperties2(VkPhysicalDevice handle, VkFormat format,
                                               VkFormatProperties2 *properties)
{
    scoria_GetPhysicalDeviceFormatProperties(handle, format, &properties->formatProperties);

    VkFormatProperties3 *wide = FIND_IN_CHAIN(properties, FORMAT_PROPERTIES_3);
    if (wide) {
        VkFormatProperties3 features = format_features(physical_device_from_handle(handle), format);
        wide->linearTilingFeatures = features.linearTilingFeatures;
        wide->optimalTilingFeatures = features.optimalTilingFeatures;
        wide->bufferFeatures = features.bufferFeatures;
    }
}

static VkImageUsageFlags supported_usages(VkFormatFeatureFlags2 features)
{
    VkImageUsageFlags usages = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(usage_needs); i++) {
        if (features & usage_needs[i].features)
            usages |= usage_needs[i].usage;
    }
    return usages;
}

static bool has_type(const struct format *format, VkImageType type, bool is_flat)
{
    if (type == VK_IMAGE_TYPE_2D)
        return true;
    if (is_flat)
        return false;
    return type == VK_IMAGE_TYPE_3D ? is_color(format) : !format_is_compressed(format);
}

static VkExtent3D largest_extent(VkImageType type)
{
    if (type == VK_IMAGE_TYPE_3D)
        return (VkExtent3D){MAX_IMAGE_DEPTH, MAX_IMAGE_DEPTH, MAX_IMAGE_DEPTH};
    return (VkExtent3D){MAX_IMAGE_SIZE, type == VK_IMAGE_TYPE_2D ? MAX_IMAGE_SIZE : 1, 1};
}

VkResult scoria_GetPhysicalDeviceImageFormatProperties(VkPhysicalDevice handle, VkFormat name,
                                                       VkImageType type, VkImageTiling tiling,
                                                       VkImageUsageFlags usage,
                                                       VkImageCreateFlags flags,
                                                       VkImageFormatProperties *properties)
{
    const struct physical_device *physical = physical_device_from_handle(handle);
    bool is_linear = tiling == VK_IMAGE_TILING_LINEAR;
    VkFormatProperties3 all = format_features(physical, name);
    VkFormatFeatureFlags2 features =
        is_linear ? all.linearTilingFeatures : all.optimalTilingFeatures;

    /* With extended usage, it is each view's format that must support the view's usage. */
    bool is_extended = flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    VkImageUsageFlags usages = supported_usages(is_extended ? UINT64_MAX : features);

    /* Usages of extensions that are not offered are ignored. Zink 22.3 passes one. */
    usage &= supported_usages(UINT64_MAX);

    /* Not every GPU's shaders can see more of a linear image than one 2D surface. */
    bool is_flat = is_linear && usage & ~TRANSFER_USAGES;

    *properties = (VkImageFormatProperties){0};
    if (!features || usage & ~usages || flags & ~IMAGE_FLAGS ||
        !has_type(find_format(name), type, is_flat))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;

    VkExtent3D extent = largest_extent(type);
    *properties = (VkImageFormatProperties){
        .maxExtent = extent,
        .maxMipLevels = is_flat ? 1 : highest_bit(extent.width) + 1,
        .maxArrayLayers = is_flat || type == VK_IMAGE_TYPE_3D ? 1 : MAX_IMAGE_DEPTH,
        .sampleCounts = VK_SAMPLE_COUNT_1_BIT,
        .maxResourceSize = physical->properties.maxMemoryAllocationSize,
    };
    if (!is_linear && type == VK_IMAGE_TYPE_2D && features & ATTACHMENT_FEATURES &&
        !(flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT))
        properties->sampleCounts = ALL_SAMPLE_COUNTS;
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
        VkExternalMemoryProperties sharing =
            external_memory_properties(physical_device_from_handle(handle), external->handleType);
        if (!sharing.externalMemoryFeatures) {
            properties->imageFormatProperties = (VkImageFormatProperties){0};
            return VK_ERROR_FORMAT_NOT_SUPPORTED;
        }

        VkExternalImageFormatProperties *answer =
            FIND_IN_CHAIN(properties, EXTERNAL_IMAGE_FORMAT_PROPERTIES);
        if (answer)
            answer->externalMemoryProperties = sharing;
    }

    const VkImageStencilUsageCreateInfo *stencil =
        FIND_IN_CHAIN(info, IMAGE_STENCIL_USAGE_CREATE_INFO);
    VkImageUsageFlags usage = info->usage | (stencil ? stencil->stencilUsage : 0);
    return scoria_GetPhysicalDeviceImageFormatProperties(handle, info->format, info->type,
                                                         info->tiling, usage, info->flags,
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
