/* A device owns an address space, its queues and the driver's own GPU memory. */
#ifndef ICD_VK_DEVICE_H
#define ICD_VK_DEVICE_H

#include "icd/meta/meta.h"
#include "icd/vk/disk_cache.h"
#include "icd/vk/heap.h"
#include "icd/vk/instance.h"
#include "icd/vk/loss.h"
#include "icd/vk/queue.h"
#include "icd/vk/vendor.h"
#include "icd/vk/workspaces.h"

#include <stdatomic.h>

struct device {
    struct object base;
    VkAllocationCallbacks allocator;
    struct physical_device *physical;
    const struct vendor *vendor;
    struct winsys_device *winsys;
    uint32_t max_subgroup_scratch_B; /* the vendor's, or less if the heap is too small for that */

    bool extensions[EXTENSION_COUNT];
    struct features features; /* those that are enabled */
    atomic_bool is_lost;
    struct loss loss;
    atomic_uint_least64_t next_poll_ns;

    struct queue queues[WINSYS_MAX_QUEUES]; /* those that can draw come first */
    uint32_t queue_count;
    uint32_t drawing_queue_count;

    struct heap code_heap;
    struct heap descriptor_heap;
    struct heap command_heap; /* commands, and the data that is recorded with them */
    struct heap signal_heap;  /* events and queries, which the host watches while work runs */
    struct slot_table tables[TABLE_COUNT];

    struct workspaces workspaces;
    struct disk_cache disk_cache;
    struct meta meta;

    pthread_mutex_t lock; /* guards the private data of all the device's objects */
    atomic_uint_least64_t next_private_slot;

    _Alignas(16) unsigned char vendor_data[]; /* vendor's device_data_B, zeroed */
};
DEFINE_HANDLE(device, VkDevice)

/* VK_SUCCESS or VK_ERROR_DEVICE_LOST, by asking the kernel. */
VkResult device_check(struct device *device);

/* The same for a caller that has nothing to report yet, and will call again: it asks the kernel
 * only now and then. */
VkResult device_poll(struct device *device);

/* Waits as winsys_sync_wait does, but for a time from now, and not past the loss of the device. */
VkResult device_wait(struct device *device, const struct winsys_point *points, uint32_t count,
                     uint32_t flags, uint64_t timeout_ns);

/* The same with no timeout, for a caller that cannot report a lack of memory. */
VkResult device_wait_or_lose(struct device *device, const struct winsys_point *points,
                             uint32_t count, uint32_t flags);

#endif
