#include "icd/meta/places.h"

struct place place_in_image(VkImage handle, const VkImageSubresourceLayers *layers,
                            VkOffset3D offset)
{
    const struct image *image = image_from_handle(handle);

    /* One of the two is zero. */
    offset.z += (int32_t)layers->baseArrayLayer;
    return (struct place){
        .image = image,
        .format = image->format->name,
        .level = layers->mipLevel,
        .offset = offset,
    };
}

enum place_kind place_kind(const struct place *place)
{
    if (!place->image)
        return place->value ? PLACE_EVERYWHERE : PLACE_IN_BUFFER;
    if (place->image->has_flat_views)
        return PLACE_IN_2D;

    switch (place->image->type) {
    case VK_IMAGE_TYPE_1D:
        return PLACE_IN_1D;
    case VK_IMAGE_TYPE_3D:
        return PLACE_IN_3D;
    default:
        return place->image->sample_count > 1 ? PLACE_IN_SAMPLES : PLACE_IN_2D;
    }
}

VkImageView place_view(struct command_buffer *commands, const struct place *place,
                       VkImageAspectFlags aspect, VkFormat format, VkImageUsageFlags usage,
                       uint32_t layer_count)
{
    const VkImageViewUsageCreateInfo usage_info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
        .usage = usage,
    };
    VkImageViewCreateInfo info = {
        .pNext = &usage_info,
        .image = image_to_handle((struct image *)place->image),
        .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        .format = format,
        .subresourceRange = {aspect, place->level, 1, place->offset.z, layer_count},
    };

    enum place_kind kind = place_kind(place);
    if (kind == PLACE_IN_1D)
        info.viewType = VK_IMAGE_VIEW_TYPE_1D_ARRAY;

    bool is_slice = usage == VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT ||
                    (place->image->has_lone_slices && aspect == VK_IMAGE_ASPECT_PLANE_0_BIT);
    if (kind == PLACE_IN_3D && !is_slice) {
        info.viewType = VK_IMAGE_VIEW_TYPE_3D;
        info.subresourceRange.baseArrayLayer = 0;
        info.subresourceRange.layerCount = 1;
    }

    return command_buffer_temporary_view(commands, &info);
}
