#include "icd/vk/semaphore.h"

#include "icd/vk/device.h"

VkResult scoria_CreateSemaphore(VkDevice device_handle, const VkSemaphoreCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkSemaphore *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct semaphore *semaphore = object_create(device, allocator, sizeof(*semaphore));
    if (!semaphore)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    if (winsys_sync_create(device->winsys, &semaphore->sync) != WINSYS_SUCCESS) {
        object_destroy(device, allocator, semaphore);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    const VkSemaphoreTypeCreateInfo *type = FIND_IN_CHAIN(info, SEMAPHORE_TYPE_CREATE_INFO);
    semaphore->is_timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;

    struct winsys_point start = {semaphore->sync, semaphore->is_timeline ? type->initialValue : 0};
    if (winsys_sync_signal(device->winsys, start) != WINSYS_SUCCESS) {
        scoria_DestroySemaphore(device_handle, semaphore_to_handle(semaphore), allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    *handle = semaphore_to_handle(semaphore);
    return VK_SUCCESS;
}

void scoria_DestroySemaphore(VkDevice device_handle, VkSemaphore handle,
                             const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct semaphore *semaphore = semaphore_from_handle(handle);
    if (!semaphore)
        return;

    winsys_sync_destroy(device->winsys, semaphore->sync);
    object_destroy(device, allocator, semaphore);
}

struct winsys_point semaphore_point_to_wait(VkSemaphore handle, uint64_t value)
{
    const struct semaphore *semaphore = semaphore_from_handle(handle);
    return (struct winsys_point){semaphore->sync,
                                 semaphore->is_timeline ? value : semaphore->binary_signals};
}

struct winsys_point semaphore_point_to_signal(VkSemaphore handle, uint64_t value)
{
    struct semaphore *semaphore = semaphore_from_handle(handle);
    if (!semaphore->is_timeline)
        semaphore->binary_signals++;
    return semaphore_point_to_wait(handle, value);
}

VkResult scoria_GetSemaphoreCounterValue(VkDevice device_handle, VkSemaphore handle,
                                         uint64_t *value)
{
    struct device *device = device_from_handle(device_handle);
    struct semaphore *semaphore = semaphore_from_handle(handle);
    enum winsys_result result = winsys_sync_read(device->winsys, semaphore->sync, value);
    if (result != WINSYS_SUCCESS)
        return result_from_winsys(result, VK_ERROR_OUT_OF_HOST_MEMORY);

    bool is_news = atomic_exchange(&semaphore->last_read, *value) != *value;
    return is_news ? device_check(device) : device_poll(device);
}

VkResult scoria_SignalSemaphore(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    struct winsys_point point = semaphore_point_to_signal(info->semaphore, info->value);
    return result_from_winsys(winsys_sync_signal(device_from_handle(device)->winsys, point),
                              VK_ERROR_OUT_OF_HOST_MEMORY);
}

VkResult scoria_WaitSemaphores(VkDevice device_handle, const VkSemaphoreWaitInfo *info,
                               uint64_t timeout_ns)
{
    struct device *device = device_from_handle(device_handle);
    uint32_t count = info->semaphoreCount;
    struct winsys_point *points =
        host_alloc(&device->allocator, count * sizeof(*points), VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
    if (!points)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    for (uint32_t i = 0; i < count; i++)
        points[i] = semaphore_point_to_wait(info->pSemaphores[i], info->pValues[i]);
    uint32_t flags = info->flags & VK_SEMAPHORE_WAIT_ANY_BIT ? WINSYS_WAIT_ANY : 0;
    VkResult result = device_wait(device, points, count, flags, timeout_ns);

    host_free(&device->allocator, points);
    return result;
}
