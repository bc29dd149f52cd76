/* The back end for Linux's amdgpu driver. See winsys/backend.h for what each function does. */
#ifndef WINSYS_AMDGPU_AMDGPU_H
#define WINSYS_AMDGPU_AMDGPU_H

#include "winsys/backend.h"

#include <amdgpu_drm.h>

struct amdgpu_device {
    struct winsys_device base;

    /* A context has one graphics ring, so each queue that draws has its own. The other queues are
     * the compute rings of the first. */
    uint32_t contexts[WINSYS_QUEUES_PER_KIND];
    uint32_t context_count;
};

static inline struct amdgpu_device *amdgpu_device(struct winsys_device *device)
{
    return CONTAINER_OF(device, struct amdgpu_device, base);
}

enum winsys_result amdgpu_create_memory(struct winsys_device *device, uint32_t flags,
                                        struct winsys_memory *memory);
int amdgpu_describe_memory(struct winsys_device *device, struct winsys_memory *memory);
int amdgpu_bind_memory(struct winsys_device *device, uint32_t flags, struct winsys_memory *memory);
bool amdgpu_destroy_memory(struct winsys_device *device, const struct winsys_memory *memory);

int amdgpu_submit(struct winsys_device *device, uint32_t queue, const struct winsys_job *job);

#endif
