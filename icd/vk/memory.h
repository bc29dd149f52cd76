/* Device memory is one allocation of the kernel's. */
#ifndef ICD_VK_MEMORY_H
#define ICD_VK_MEMORY_H

#include "icd/vk/object.h"

struct device_memory {
    struct object base;
    struct winsys_memory pages;
};
DEFINE_HANDLE(device_memory, VkDeviceMemory)

#endif
