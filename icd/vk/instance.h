/* An instance reads the settings, and owns the physical devices. */
#ifndef ICD_VK_INSTANCE_H
#define ICD_VK_INSTANCE_H

#include "icd/vk/physical_device.h"

#define API_VERSION VK_MAKE_API_VERSION(0, 1, 3, 239)

struct instance {
    struct object base;
    VkAllocationCallbacks allocator;
    uint32_t api_version; /* the application's */
    bool extensions[EXTENSION_COUNT];
    uint32_t compiler_debug;

    uint32_t physical_device_count;
    struct physical_device physical_devices[];
};
DEFINE_HANDLE(instance, VkInstance)

#endif
