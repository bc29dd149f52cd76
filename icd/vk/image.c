#include "icd/vk/image.h"

#include "icd/vk/capabilities.h"
#include "icd/vk/device.h"
#include "icd/vk/memory.h"
#include "util/log.h"

/* Nothing can read or write through a view, so it has no state to keep. */
struct image_view {
    struct object base;
};
DEFINE_HANDLE(image_view, VkImageView)

static uint64_t size_at_level(uint32_t size, uint32_t level)
{
    return MAX(size >> level, 1);
}

VkSubresourceLayout image_layout(const struct image *image, uint32_t level, uint32_t layer)
{
    VkSubresourceLayout layout = {0};
    uint64_t layer_B = 0;

    for (uint32_t i = 0; i < image->level_count; i++) {
        uint64_t row_B = size_at_level(image->extent.width, i) * TEXEL_B;
        uint64_t slice_B = size_at_level(image->extent.height, i) * row_B;
        uint64_t level_B = size_at_level(image->extent.depth, i) * slice_B;
        if (i == level)
            layout = (VkSubresourceLayout){
                .offset = layer_B, .size = level_B, .rowPitch = row_B, .depthPitch = slice_B};
        layer_B += level_B;
    }

    layout.arrayPitch = layer_B;
    layout.offset += layer * layer_B;
    return layout;
}

static struct image describe_image(const VkImageCreateInfo *info)
{
    return (struct image){
        .format = find_format(info->format),
        .extent = info->extent,
        .level_count = MIN(info->mipLevels, MAX_IMAGE_LEVELS),
        .layer_count = info->arrayLayers,
    };
}

static uint64_t image_size(const struct image *image)
{
    return image->layer_count * image_layout(image, 0, 0).arrayPitch;
}

VkResult scoria_CreateImage(VkDevice device_handle, const VkImageCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkImage *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct image description = describe_image(info);
    if (!description.format || info->samples != VK_SAMPLE_COUNT_1_BIT) {
        log_line("vkCreateImage: format %d with %d samples is not supported", info->format,
                 info->samples);
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    }
    if (image_size(&description) > device->physical->properties.maxMemoryAllocationSize)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;

    struct image *image = object_create(device, allocator, sizeof(*image));
    if (!image)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    *image = description;
    *handle = image_to_handle(image);
    return VK_SUCCESS;
}

void scoria_DestroyImage(VkDevice device, VkImage handle, const VkAllocationCallbacks *allocator)
{
    object_destroy(device_from_handle(device), allocator, image_from_handle(handle));
}

void scoria_GetImageSubresourceLayout(MAYBE_UNUSED VkDevice device, VkImage handle,
                                      const VkImageSubresource *part, VkSubresourceLayout *layout)
{
    *layout = image_layout(image_from_handle(handle), part->mipLevel, part->arrayLayer);
}

void scoria_GetImageMemoryRequirements(VkDevice device, VkImage handle,
                                       VkMemoryRequirements *requirements)
{
    *requirements = memory_requirements(device, image_size(image_from_handle(handle)));
}

void scoria_GetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                        VkMemoryRequirements2 *requirements)
{
    fill_memory_requirements(device, image_size(image_from_handle(info->image)), requirements);
}

void scoria_GetDeviceImageMemoryRequirements(VkDevice device,
                                             const VkDeviceImageMemoryRequirements *info,
                                             VkMemoryRequirements2 *requirements)
{
    struct image description = describe_image(info->pCreateInfo);
    fill_memory_requirements(device, image_size(&description), requirements);
}

VkResult scoria_BindImageMemory(MAYBE_UNUSED VkDevice device, VkImage handle, VkDeviceMemory memory,
                                VkDeviceSize offset_B)
{
    image_from_handle(handle)->address =
        device_memory_from_handle(memory)->pages.range.address + offset_B;
    return VK_SUCCESS;
}

VkResult scoria_BindImageMemory2(VkDevice device, uint32_t count,
                                 const VkBindImageMemoryInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        scoria_BindImageMemory(device, infos[i].image, infos[i].memory, infos[i].memoryOffset);
    return VK_SUCCESS;
}

VkResult scoria_CreateImageView(VkDevice device, MAYBE_UNUSED const VkImageViewCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkImageView *handle)
{
    struct image_view *view = object_create(device_from_handle(device), allocator, sizeof(*view));
    if (!view)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    *handle = image_view_to_handle(view);
    return VK_SUCCESS;
}

void scoria_DestroyImageView(VkDevice device, VkImageView handle,
                             const VkAllocationCallbacks *allocator)
{
    object_destroy(device_from_handle(device), allocator, image_view_from_handle(handle));
}

/* No image is sparse. */

void scoria_GetImageSparseMemoryRequirements(
    MAYBE_UNUSED VkDevice device, MAYBE_UNUSED VkImage handle, uint32_t *count,
    MAYBE_UNUSED VkSparseImageMemoryRequirements *requirements)
{
    *count = 0;
}

void scoria_GetImageSparseMemoryRequirements2(
    MAYBE_UNUSED VkDevice device, MAYBE_UNUSED const VkImageSparseMemoryRequirementsInfo2 *info,
    uint32_t *count, MAYBE_UNUSED VkSparseImageMemoryRequirements2 *requirements)
{
    *count = 0;
}

void scoria_GetDeviceImageSparseMemoryRequirements(
    MAYBE_UNUSED VkDevice device, MAYBE_UNUSED const VkDeviceImageMemoryRequirements *info,
    uint32_t *count, MAYBE_UNUSED VkSparseImageMemoryRequirements2 *requirements)
{
    *count = 0;
}
