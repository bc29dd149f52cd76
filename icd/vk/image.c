#include "icd/vk/image.h"

#include "icd/vk/device.h"
#include "icd/vk/memory.h"
#include "icd/wsi/swapchain.h"
#include "util/log.h"

static bool is_supported(const struct device *device, const VkImageCreateInfo *info)
{
    /* The usage counts only for the shapes that it allows. */
    VkImageFormatProperties most;
    VkResult result = scoria_GetPhysicalDeviceImageFormatProperties(
        physical_device_to_handle(device->physical), info->format, info->imageType, info->tiling,
        info->usage, VK_IMAGE_CREATE_EXTENDED_USAGE_BIT, &most);

    return result == VK_SUCCESS && info->samples & most.sampleCounts &&
           info->mipLevels <= most.maxMipLevels && info->arrayLayers <= most.maxArrayLayers &&
           info->extent.width <= most.maxExtent.width &&
           info->extent.height <= most.maxExtent.height &&
           info->extent.depth <= most.maxExtent.depth;
}

/* Fills a zeroed image, unless the GPU has no such image. */
static bool describe_image(const struct device *device, const VkImageCreateInfo *info,
                           struct image *image)
{
    if (!is_supported(device, info))
        return false;

    const VkImageStencilUsageCreateInfo *stencil =
        FIND_IN_CHAIN(info, IMAGE_STENCIL_USAGE_CREATE_INFO);
    image->type = info->imageType;
    image->format = find_format(info->format);
    image->extent = info->extent;
    image->level_count = info->mipLevels;
    image->layer_count = info->arrayLayers;
    image->sample_count = info->samples;
    image->flags = info->flags;
    image->usage = info->usage | (stencil ? stencil->stencilUsage : 0);
    image->is_linear = info->tiling == VK_IMAGE_TILING_LINEAR;
    device->vendor->lay_out_image(image);

    for (uint32_t i = 0; i < image->plane_count; i++) {
        struct image_plane *plane = &image->planes[i];
        plane->offset_B = align_up(image->size_B, plane->alignment_B);
        image->size_B = plane->offset_B + plane->size_B;
        image->alignment_B = MAX(image->alignment_B, plane->alignment_B);
    }
    return true;
}

VkResult scoria_CreateImage(VkDevice device_handle, const VkImageCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkImage *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct image *image = object_create(device, allocator, sizeof(*image));
    if (!image)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    VkResult result = VK_SUCCESS;
    if (!describe_image(device, info, image)) {
        log_line("vkCreateImage: format %d is not supported with this type, tiling, usage, size "
                 "and number of samples",
                 info->format);
        result = VK_ERROR_FORMAT_NOT_SUPPORTED;
    } else if (image->size_B > device->physical->properties.maxMemoryAllocationSize) {
        result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }

    if (result == VK_SUCCESS)
        *handle = image_to_handle(image);
    else
        object_destroy(device, allocator, image);
    return result;
}

void scoria_DestroyImage(VkDevice device_handle, VkImage handle,
                         const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct image *image = image_from_handle(handle);
    if (!image)
        return;

    resident_remove(device, &image->resident);
    object_destroy(device, allocator, image);
}

/* Only a linear image may be asked. */
void scoria_GetImageSubresourceLayout(VkDevice device, VkImage handle,
                                      const VkImageSubresource *part, VkSubresourceLayout *layout)
{
    const struct image *image = image_from_handle(handle);
    struct surface level = device_from_handle(device)->vendor->linear_level(image, part->mipLevel);
    uint32_t last_slice = image_level_extent(image, part->mipLevel).depth - 1;

    *layout = (VkSubresourceLayout){
        .offset = surface_address(&level, 0, 0, part->arrayLayer, 0),
        .size = last_slice * level.z.block_B + (uint64_t)level.height * level.y.step_B,
        .rowPitch = level.y.step_B,
        .arrayPitch = level.z.block_B,
        .depthPitch = level.z.block_B,
    };
}

void scoria_GetImageMemoryRequirements(VkDevice device, VkImage handle,
                                       VkMemoryRequirements *requirements)
{
    const struct image *image = image_from_handle(handle);
    *requirements = memory_requirements(device, image->size_B, image->alignment_B);
}

void scoria_GetImageMemoryRequirements2(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                                        VkMemoryRequirements2 *requirements)
{
    const struct image *image = image_from_handle(info->image);
    fill_memory_requirements(device, image->size_B, image->alignment_B, requirements);
}

void scoria_GetDeviceImageMemoryRequirements(VkDevice device,
                                             const VkDeviceImageMemoryRequirements *info,
                                             VkMemoryRequirements2 *requirements)
{
    struct image image = {0};
    describe_image(device_from_handle(device), info->pCreateInfo, &image);
    fill_memory_requirements(device, image.size_B, image.alignment_B, requirements);
}

VkResult scoria_BindImageMemory(VkDevice device_handle, VkImage handle, VkDeviceMemory memory,
                                VkDeviceSize offset_B)
{
    struct device *device = device_from_handle(device_handle);
    struct image *image = image_from_handle(handle);
    struct winsys_memory *pages = &device_memory_from_handle(memory)->pages;

    for (uint32_t i = 0; i < image->plane_count; i++)
        image->planes[i].address = pages->range.address + offset_B + image->planes[i].offset_B;

    VkResult result =
        device->vendor->bind_image ? device->vendor->bind_image(device, image, pages) : VK_SUCCESS;
    struct resident bound = {.object = &image->base,
                             .is_image = true,
                             .address = image->planes[0].address,
                             .size_B = image->size_B};
    resident_add(device, &image->resident, bound);
    return result;
}

VkResult scoria_BindImageMemory2(VkDevice device, uint32_t count,
                                 const VkBindImageMemoryInfo *infos)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++) {
        /* With a swapchain, Vulkan ignores both the memory and the offset. */
        const VkBindImageMemoryInfo *info = &infos[i];
        VkDeviceMemory presented = swapchain_memory_to_bind(info);
        result = scoria_BindImageMemory(device, info->image, presented ? presented : info->memory,
                                        presented ? 0 : info->memoryOffset);
    }
    return result;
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
