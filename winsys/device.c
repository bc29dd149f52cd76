#include "winsys/backend.h"

#include <stdlib.h>

static enum winsys_result start(struct winsys_device *device)
{
    uint64_t address_end;
    enum winsys_result result = device->adapter.backend->start(device, &address_end);
    if (result != WINSYS_SUCCESS)
        return result;

    if (!winsys_init_addresses(device, address_end)) {
        device->adapter.backend->stop(device);
        return WINSYS_NO_HOST_MEMORY;
    }

    pthread_mutex_init(&device->alias_lock, NULL);
    pthread_rwlock_init(&device->shared_lock, NULL);
    return WINSYS_SUCCESS;
}

enum winsys_result winsys_device_create(const struct winsys_adapter *adapter, uint32_t queue_count,
                                        uint32_t drawing_queue_count, struct winsys_device **device)
{
    struct winsys_device *created = calloc(1, adapter->backend->device_B);
    if (!created)
        return WINSYS_NO_HOST_MEMORY;

    created->adapter = *adapter;
    created->queue_count = queue_count;
    created->drawing_queue_count = drawing_queue_count;
    int error = winsys_open(created, adapter->node, &created->fd);
    if (error) {
        free(created);
        return winsys_result_of(error, "open the device");
    }

    enum winsys_result result = start(created);
    if (result != WINSYS_SUCCESS) {
        winsys_close_file(created, created->fd);
        free(created);
        return result;
    }

    if (adapter->backend->start_queues)
        result = adapter->backend->start_queues(created);
    if (result != WINSYS_SUCCESS) {
        winsys_device_destroy(created);
        return result;
    }

    *device = created;
    return WINSYS_SUCCESS;
}

void winsys_device_destroy(struct winsys_device *device)
{
    device->adapter.backend->stop(device);
    winsys_close_file(device, device->fd);

    winsys_finish_addresses(device);
    pthread_rwlock_destroy(&device->shared_lock);
    free(device->shared);
    pthread_mutex_destroy(&device->alias_lock);
    free(device);
}

bool winsys_device_is_lost(struct winsys_device *device)
{
    return device->adapter.backend->is_lost(device);
}

struct gpu_fault winsys_device_fault(struct winsys_device *device)
{
    const struct winsys_adapter *adapter = &device->adapter;

    if (adapter->calls->first_fault)
        return adapter->calls->first_fault(device->fd);
    return adapter->backend->find_fault ? adapter->backend->find_fault(device)
                                        : (struct gpu_fault){0};
}
