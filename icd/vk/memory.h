/* Device memory is one allocation of the kernel's. */
#ifndef ICD_VK_MEMORY_H
#define ICD_VK_MEMORY_H

#include "icd/vk/object.h"

struct device_memory {
    struct object base;
    struct winsys_memory pages;
    uint32_t heap;
};
DEFINE_HANDLE(device_memory, VkDeviceMemory)

/* What a buffer or an image of this size needs. */
VkMemoryRequirements memory_requirements(VkDevice device, uint64_t size_B, uint64_t alignment_B);
void fill_memory_requirements(VkDevice device, uint64_t size_B, uint64_t alignment_B,
                              VkMemoryRequirements2 *requirements);

#endif
