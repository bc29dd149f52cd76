/* Syncs as DRM's timeline sync objects.
 *
 * To the kernel, point 0 means that the object is a binary one, so that point never reaches it. */
#include "winsys/backend.h"

#include <drm.h>
#include <stdlib.h>
#include <time.h>

#define NS_PER_S UINT64_C(1000000000)

uint64_t winsys_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

bool winsys_has_timelines(const struct winsys_device *device)
{
    struct drm_get_cap request = {.capability = DRM_CAP_SYNCOBJ_TIMELINE};
    return !winsys_ioctl(device, DRM_IOCTL_GET_CAP, &request) && request.value;
}

enum winsys_result winsys_sync_create(struct winsys_device *device, struct winsys_sync *sync)
{
    struct drm_syncobj_create request = {0};
    int error = winsys_ioctl(device, DRM_IOCTL_SYNCOBJ_CREATE, &request);
    sync->handle = request.handle;
    return winsys_result_of(error, "create a sync object");
}

void winsys_sync_destroy(struct winsys_device *device, struct winsys_sync sync)
{
    struct drm_syncobj_destroy request = {.handle = sync.handle};
    winsys_ioctl(device, DRM_IOCTL_SYNCOBJ_DESTROY, &request);
}

enum winsys_result winsys_sync_signal(struct winsys_device *device, struct winsys_point point)
{
    if (!point.value)
        return WINSYS_SUCCESS;

    struct drm_syncobj_timeline_array request = {
        .handles = (uintptr_t)&point.sync.handle,
        .points = (uintptr_t)&point.value,
        .count_handles = 1,
    };
    return winsys_result_of(winsys_ioctl(device, DRM_IOCTL_SYNCOBJ_TIMELINE_SIGNAL, &request),
                            "signal a sync object");
}

enum winsys_result winsys_sync_read(struct winsys_device *device, struct winsys_sync sync,
                                    uint64_t *value)
{
    struct drm_syncobj_timeline_array request = {
        .handles = (uintptr_t)&sync.handle,
        .points = (uintptr_t)value,
        .count_handles = 1,
    };
    return winsys_result_of(winsys_ioctl(device, DRM_IOCTL_SYNCOBJ_QUERY, &request),
                            "read a sync object");
}

static uint32_t kernel_wait_flags(uint32_t flags)
{
    return DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT |
           (flags & WINSYS_WAIT_ANY ? 0 : DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL) |
           (flags & WINSYS_WAIT_SUBMITTED ? DRM_SYNCOBJ_WAIT_FLAGS_WAIT_AVAILABLE : 0);
}

enum winsys_result winsys_sync_wait(struct winsys_device *device, const struct winsys_point *points,
                                    uint32_t count, uint32_t flags, uint64_t deadline_ns)
{
    if (!count)
        return WINSYS_SUCCESS;

    uint64_t *values = malloc(count * (sizeof(uint64_t) + sizeof(uint32_t)));
    if (!values)
        return WINSYS_NO_HOST_MEMORY;

    uint32_t *handles = (uint32_t *)(values + count);
    uint32_t unreached = 0;
    for (uint32_t i = 0; i < count; i++) {
        values[unreached] = points[i].value;
        handles[unreached] = points[i].sync.handle;
        unreached += points[i].value != 0;
    }

    struct drm_syncobj_timeline_wait request = {
        .handles = (uintptr_t)handles,
        .points = (uintptr_t)values,
        .timeout_nsec = MIN(deadline_ns, (uint64_t)INT64_MAX),
        .count_handles = unreached,
        .flags = kernel_wait_flags(flags),
    };
    bool is_reached = flags & WINSYS_WAIT_ANY ? unreached < count : unreached == 0;
    int error = is_reached ? 0 : winsys_ioctl(device, DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, &request);

    free(values);
    return winsys_result_of(error, "wait for a sync object");
}
