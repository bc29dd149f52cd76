/* Images, views and samplers that belong to a fixture's `gpu`. */
#ifndef TESTS_VULKAN_RESOURCES_H
#define TESTS_VULKAN_RESOURCES_H

#include "tests/vulkan/fixture.h"

VkImage gpu_unbound_image(struct gpu *gpu, const VkImageCreateInfo *info);

/* Gives an image a memory of its own. */
VkDeviceMemory gpu_bind_image(struct gpu *gpu, VkImage image, VkMemoryPropertyFlags flags);

/* In the GPU's memory. The commands bring its aspects into VK_IMAGE_LAYOUT_GENERAL. */
VkImage gpu_image(struct gpu *gpu, VkCommandBuffer commands, const VkImageCreateInfo *info,
                  VkImageAspectFlags aspects);

/* Of all levels and layers, before all later work. */
void gpu_change_layout(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspects,
                       VkImageLayout from, VkImageLayout to);

VkImageView gpu_image_view(struct gpu *gpu, const VkImageViewCreateInfo *info);
VkBufferView gpu_buffer_view(struct gpu *gpu, VkBuffer buffer, VkFormat format,
                             VkDeviceSize offset_B, VkDeviceSize size_B);

/* Without an info, it takes the nearest texel. */
VkSampler gpu_sampler(struct gpu *gpu, const VkSamplerCreateInfo *info);

#endif
