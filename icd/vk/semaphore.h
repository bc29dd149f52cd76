/* Both kinds of semaphore are timelines. A binary one counts the signals submitted so far, and a
 * wait is for the latest, which Vulkan requires to have been submitted first. */
#ifndef ICD_VK_SEMAPHORE_H
#define ICD_VK_SEMAPHORE_H

#include "icd/vk/payloads.h"

#include <stdatomic.h>

struct semaphore {
    struct object base;
    struct device *device;
    struct winsys_sync sync;
    bool is_timeline;
    uint64_t binary_signals;
    atomic_uint_least64_t last_read; /* by vkGetSemaphoreCounterValue */

    /* A wait for one of the payloads takes its signal as the next point of a timeline. */
    struct payloads payloads;
    struct winsys_point last_taken; /* Its sync is made by the first such wait. */
    bool has_taken;
};
DEFINE_HANDLE(semaphore, VkSemaphore)

/* The points for a submission. A binary semaphore ignores the value. If the kernel fails, the
 * device is lost. */
struct winsys_point semaphore_point_to_wait(VkSemaphore handle, uint64_t value);
struct winsys_point semaphore_point_to_signal(VkSemaphore handle, uint64_t value);

#endif
