/* A GPU as the application sees it before it makes a device. */
#ifndef ICD_VK_PHYSICAL_DEVICE_H
#define ICD_VK_PHYSICAL_DEVICE_H

#include "compiler/compiler.h"
#include "icd/vk/object.h"

#include <stdatomic.h>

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
    enum winsys_placement placements[VK_MAX_MEMORY_TYPES];    /* of each memory type */
    atomic_uint_least64_t heap_usages_B[VK_MAX_MEMORY_HEAPS]; /* by the application */
};
DEFINE_HANDLE(physical_device, VkPhysicalDevice)

/* False if the driver has no vendor for the adapter. */
bool physical_device_init(struct physical_device *physical, struct instance *instance,
                          const struct winsys_adapter *adapter);

/* The graphics family comes first, if there is one, and then the one that only computes. */
static inline bool family_can_draw(const struct physical_device *physical, uint32_t family)
{
    return family == 0 && physical->adapter.drawing_queue_count;
}

/* 0 if there is no such family. */
uint32_t family_queue_count(const struct physical_device *physical, uint32_t family);

#endif
