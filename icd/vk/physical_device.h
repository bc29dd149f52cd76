/* A GPU as the application sees it before it makes a device. */
#ifndef ICD_VK_PHYSICAL_DEVICE_H
#define ICD_VK_PHYSICAL_DEVICE_H

#include "compiler/compiler.h"
#include "icd/vk/object.h"

/* The index of the heap that is the GPU's own memory. */
#define DEVICE_HEAP 0

struct physical_device {
    struct object base;
    struct instance *instance;
    struct winsys_adapter adapter;
    const struct vendor *vendor;

    /* The vendor sets these. */
    const void *chip; /* its own facts, if it needs any */
    enum compiler_isa isa;

    bool extensions[EXTENSION_COUNT];
    struct features features;
    struct properties properties;
    VkPhysicalDeviceMemoryProperties memory;
    enum winsys_placement placements[VK_MAX_MEMORY_TYPES]; /* of each memory type */
};
DEFINE_HANDLE(physical_device, VkPhysicalDevice)

/* False if the driver has no vendor for the adapter. */
bool physical_device_init(struct physical_device *physical, struct instance *instance,
                          const struct winsys_adapter *adapter);

#endif
