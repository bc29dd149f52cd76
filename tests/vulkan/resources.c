#include "tests/vulkan/resources.h"

VkImage gpu_unbound_image(struct gpu *gpu, const VkImageCreateInfo *info)
{
    VkImage image;
    CHECK_VK(vkCreateImage(gpu->device, info, NULL, &image));
    GPU_OWN(gpu, IMAGE, image);
    return image;
}

VkDeviceMemory gpu_bind_image(struct gpu *gpu, VkImage image, VkMemoryPropertyFlags flags)
{
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image, &needs);
    VkDeviceMemory memory = gpu_memory(gpu, needs, flags);
    CHECK_VK(vkBindImageMemory(gpu->device, image, memory, 0));
    return memory;
}

VkImage gpu_image(struct gpu *gpu, VkCommandBuffer commands, const VkImageCreateInfo *info,
                  VkImageAspectFlags aspects)
{
    VkImage image = gpu_unbound_image(gpu, info);
    gpu_bind_image(gpu, image, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    gpu_change_layout(commands, image, aspects, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    return image;
}

/* A new image has no earlier work. Waiting for any would hide a barrier that the driver lacks. */
void gpu_change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                       VkImageLayout from, VkImageLayout to)
{
    bool is_new = from == VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageMemoryBarrier barrier = INFO(
        IMAGE_MEMORY_BARRIER, .srcAccessMask = is_new ? 0 : VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, .oldLayout = from,
        .newLayout = to, .image = image,
        .subresourceRange = {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS});

    vkCmdPipelineBarrier(
        commands, is_new ? VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

VkImageView gpu_image_view(struct gpu *gpu, const VkImageViewCreateInfo *info)
{
    VkImageView view;
    CHECK_VK(vkCreateImageView(gpu->device, info, NULL, &view));
    GPU_OWN(gpu, IMAGE_VIEW, view);
    return view;
}

VkBufferView gpu_buffer_view(struct gpu *gpu, VkBuffer buffer, VkFormat format,
                             VkDeviceSize offset_B, VkDeviceSize size_B)
{
    VkBufferViewCreateInfo info = INFO(BUFFER_VIEW_CREATE_INFO, .buffer = buffer, .format = format,
                                       .offset = offset_B, .range = size_B);
    VkBufferView view;
    CHECK_VK(vkCreateBufferView(gpu->device, &info, NULL, &view));
    GPU_OWN(gpu, BUFFER_VIEW, view);
    return view;
}

VkSampler gpu_sampler(struct gpu *gpu, const VkSamplerCreateInfo *info)
{
    static const VkSamplerCreateInfo nearest = INFO(SAMPLER_CREATE_INFO, .flags = 0);
    VkSampler sampler;
    CHECK_VK(vkCreateSampler(gpu->device, info ? info : &nearest, NULL, &sampler));
    GPU_OWN(gpu, SAMPLER, sampler);
    return sampler;
}
