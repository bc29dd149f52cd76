/* The fixture of the tests that synchronise: fences, semaphores, events, queries and batches. */
#ifndef TESTS_VULKAN_SYNCS_H
#define TESTS_VULKAN_SYNCS_H

#include "tests/vulkan/fixture.h"

VkFence gpu_fence(struct gpu *gpu, VkFenceCreateFlags flags);
VkSemaphore gpu_semaphore(struct gpu *gpu, VkSemaphoreType type, uint64_t value);
VkEvent gpu_event(struct gpu *gpu);

/* These can be exported as the given types of handle. */
VkFence gpu_shared_fence(struct gpu *gpu, VkExternalFenceHandleTypeFlags types);
VkSemaphore gpu_shared_semaphore(struct gpu *gpu, VkSemaphoreType type,
                                 VkExternalSemaphoreHandleTypeFlags types);

/* A sync file is imported for a time, and any other file for good. */
int export_semaphore(struct gpu *gpu, VkSemaphore semaphore,
                     VkExternalSemaphoreHandleTypeFlagBits type);
void import_semaphore(struct gpu *gpu, VkSemaphore semaphore,
                      VkExternalSemaphoreHandleTypeFlagBits type, int fd);
int export_fence(struct gpu *gpu, VkFence fence, VkExternalFenceHandleTypeFlagBits type);
VkResult import_fence(struct gpu *gpu, VkFence fence, VkExternalFenceHandleTypeFlagBits type,
                      int fd);

/* Its queries have been reset. */
VkQueryPool gpu_query_pool(struct gpu *gpu, VkQueryType type, uint32_t count);

/* Any of a batch's handles may be null. */
struct batch {
    VkSemaphore wait;
    uint64_t wait_value;
    VkCommandBuffer commands;
    VkSemaphore signal;
    uint64_t signal_value;
    VkFence fence;
};

VkResult submit_batch(VkQueue queue, struct batch batch);

VkResult wait_for_value(struct gpu *gpu, VkSemaphore semaphore, uint64_t value,
                        uint64_t timeout_ns);
void signal_value(struct gpu *gpu, VkSemaphore semaphore, uint64_t value);

#endif
