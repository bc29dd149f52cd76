#include "icd/vk/view.h"

#include "icd/vk/buffer.h"
#include "icd/vk/device.h"
#include "util/log.h"

#define PLANE_ASPECTS (VK_IMAGE_ASPECT_PLANE_0_BIT | VK_IMAGE_ASPECT_PLANE_1_BIT)
#define ATTACHMENT_USAGES \
    (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)

static VkResult refuse_format(VkFormat format)
{
    log_line("cannot make a view: format %d is not supported", format);
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

static void read_swizzle(const VkComponentMapping *mapping, VkComponentSwizzle swizzle[4])
{
    const VkComponentSwizzle given[] = {mapping->r, mapping->g, mapping->b, mapping->a};
    for (unsigned i = 0; i < ARRAY_LENGTH(given); i++) {
        bool is_identity = given[i] == VK_COMPONENT_SWIZZLE_IDENTITY;
        swizzle[i] = is_identity ? VK_COMPONENT_SWIZZLE_R + i : given[i];
    }
}

struct texel_format image_view_swizzled(const struct image_view *view, struct texel_format format)
{
    uint8_t sources[4];

    for (unsigned i = 0; i < ARRAY_LENGTH(sources); i++) {
        VkComponentSwizzle swizzle = view->swizzle[i];
        enum texel_source constant =
            swizzle == VK_COMPONENT_SWIZZLE_ONE ? TEXEL_FROM_1 : TEXEL_FROM_0;

        sources[i] =
            swizzle >= VK_COMPONENT_SWIZZLE_R ? swizzle - VK_COMPONENT_SWIZZLE_R : constant;
    }
    return texel_swizzled(format, sources);
}

static void read_range(const VkImageSubresourceRange *range, struct image_view *view)
{
    const struct image *image = view->image;
    view->aspects =
        range->aspectMask & PLANE_ASPECTS ? VK_IMAGE_ASPECT_COLOR_BIT : range->aspectMask;
    view->plane = image_plane_of(image, range->aspectMask);

    view->extent = image_level_extent(image, range->baseMipLevel);
    if (!format_is_compressed(view->format)) {
        view->extent.width = divide_round_up(view->extent.width, image->format->block_width);
        view->extent.height = divide_round_up(view->extent.height, image->format->block_height);
    }

    bool has_slices = image->type == VK_IMAGE_TYPE_3D && view->type != VK_IMAGE_VIEW_TYPE_3D;
    uint32_t layer_count = has_slices ? view->extent.depth : image->layer_count;

    /* The counts may be VK_REMAINING_MIP_LEVELS and VK_REMAINING_ARRAY_LAYERS. */
    view->first_level = range->baseMipLevel;
    view->level_count = MIN(range->levelCount, image->level_count - view->first_level);
    view->first_layer = range->baseArrayLayer;
    view->layer_count = MIN(range->layerCount, layer_count - view->first_layer);
}

/* With extended usage, an image may have usages that a view's format lacks. */
static VkImageUsageFlags usage_of(const struct device *device, const VkImageViewCreateInfo *info,
                                  const struct image_view *view)
{
    const VkImageViewUsageCreateInfo *chosen = FIND_IN_CHAIN(info, IMAGE_VIEW_USAGE_CREATE_INFO);
    VkImageUsageFlags usage = chosen ? chosen->usage : view->image->usage;
    uint32_t abilities = device->vendor->format_abilities(view->format, view->image->is_linear);

    if (!(abilities & FORMAT_CAN_SAMPLE))
        usage &= ~SAMPLED_USAGES;
    if (!(abilities & FORMAT_CAN_STORE))
        usage &= ~VK_IMAGE_USAGE_STORAGE_BIT;
    if (!(abilities & FORMAT_CAN_RENDER))
        usage &= ~ATTACHMENT_USAGES;
    return usage;
}

VkResult scoria_CreateImageView(VkDevice device_handle, const VkImageViewCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkImageView *handle)
{
    struct device *device = device_from_handle(device_handle);
    const struct format *format = find_format(info->format);
    if (!format)
        return refuse_format(info->format);

    struct image_view *view = object_create(device, allocator, sizeof(*view));
    if (!view)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    view->image = image_from_handle(info->image);
    view->type = info->viewType;
    view->format = format;
    view->usage = usage_of(device, info, view);
    read_swizzle(&info->components, view->swizzle);
    read_range(&info->subresourceRange, view);

    VkResult result = device->vendor->init_image_view(device, view);
    if (result == VK_SUCCESS)
        *handle = image_view_to_handle(view);
    else
        scoria_DestroyImageView(device_handle, image_view_to_handle(view), allocator);
    return result;
}

void scoria_DestroyImageView(VkDevice device_handle, VkImageView handle,
                             const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct image_view *view = image_view_from_handle(handle);
    if (!view)
        return;

    slot_table_remove(&device->tables[TABLE_IMAGES], view->sampled.slot);
    slot_table_remove(&device->tables[TABLE_IMAGES], view->storage.slot);
    object_destroy(device, allocator, view);
}

VkResult scoria_CreateBufferView(VkDevice device_handle, const VkBufferViewCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkBufferView *handle)
{
    struct device *device = device_from_handle(device_handle);
    if (!format_features(device->physical, info->format).bufferFeatures)
        return refuse_format(info->format);

    struct buffer_view *view = object_create(device, allocator, sizeof(*view));
    if (!view)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    uint64_t range_B = buffer_range(info->buffer, info->offset, info->range);
    view->format = find_format(info->format);
    view->address = buffer_address(info->buffer, info->offset);
    view->texel_count = MIN(range_B / view->format->block_B, MAX_TEXEL_BUFFER_ELEMENTS);

    VkResult result = device->vendor->init_buffer_view(device, view);
    if (result == VK_SUCCESS)
        *handle = buffer_view_to_handle(view);
    else
        scoria_DestroyBufferView(device_handle, buffer_view_to_handle(view), allocator);
    return result;
}

void scoria_DestroyBufferView(VkDevice device_handle, VkBufferView handle,
                              const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct buffer_view *view = buffer_view_from_handle(handle);
    if (!view)
        return;

    slot_table_remove(&device->tables[TABLE_IMAGES], view->descriptor.slot);
    object_destroy(device, allocator, view);
}
