#include "util/time_units.h"
#include "winsys/backend.h"

#include <time.h>

uint64_t winsys_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

enum winsys_result winsys_sync_create(struct winsys_device *device, struct winsys_sync *sync)
{
    *sync = (struct winsys_sync){0};
    return device->adapter.backend->syncs->create(device, sync);
}

void winsys_sync_destroy(struct winsys_device *device, struct winsys_sync sync)
{
    device->adapter.backend->syncs->destroy(device, sync);
}

enum winsys_result winsys_sync_signal(struct winsys_device *device, struct winsys_point point)
{
    return device->adapter.backend->syncs->signal(device, point);
}

enum winsys_result winsys_sync_read(struct winsys_device *device, struct winsys_sync sync,
                                    uint64_t *value)
{
    return device->adapter.backend->syncs->read(device, sync, value);
}

enum winsys_result winsys_sync_wait(struct winsys_device *device, const struct winsys_point *points,
                                    uint32_t count, uint32_t flags, uint64_t deadline_ns)
{
    return device->adapter.backend->syncs->wait(device, points, count, flags, deadline_ns);
}
