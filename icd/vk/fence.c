#include "icd/vk/fence.h"

#include "icd/vk/device.h"

VkResult scoria_CreateFence(VkDevice device_handle, const VkFenceCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkFence *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct fence *fence = object_create(device, allocator, sizeof(*fence));
    if (!fence)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    if (winsys_sync_create(device->winsys, &fence->point.sync) != WINSYS_SUCCESS) {
        object_destroy(device, allocator, fence);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    fence->is_submitted = info->flags & VK_FENCE_CREATE_SIGNALED_BIT;
    fence->point.value = fence->is_submitted ? 0 : 1;
    *handle = fence_to_handle(fence);
    return VK_SUCCESS;
}

void scoria_DestroyFence(VkDevice device_handle, VkFence handle,
                         const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct fence *fence = fence_from_handle(handle);
    if (!fence)
        return;

    winsys_sync_destroy(device->winsys, fence->point.sync);
    object_destroy(device, allocator, fence);
}

VkResult scoria_ResetFences(MAYBE_UNUSED VkDevice device, uint32_t count, const VkFence *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        struct fence *fence = fence_from_handle(handles[i]);
        fence->point.value += fence->is_submitted;
        fence->is_submitted = false;
    }
    return VK_SUCCESS;
}

VkResult scoria_GetFenceStatus(VkDevice device, VkFence handle)
{
    VkResult result =
        device_wait(device_from_handle(device), &fence_from_handle(handle)->point, 1, 0, 0);
    return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

VkResult scoria_WaitForFences(VkDevice device_handle, uint32_t count, const VkFence *handles,
                              VkBool32 wait_for_all, uint64_t timeout_ns)
{
    struct device *device = device_from_handle(device_handle);
    struct winsys_point *points =
        host_alloc(&device->allocator, count * sizeof(*points), VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
    if (!points)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    for (uint32_t i = 0; i < count; i++)
        points[i] = fence_from_handle(handles[i])->point;
    VkResult result =
        device_wait(device, points, count, wait_for_all ? 0 : WINSYS_WAIT_ANY, timeout_ns);

    host_free(&device->allocator, points);
    return result;
}
