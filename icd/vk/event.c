#include "icd/vk/event.h"

#include "icd/vk/device.h"

static atomic_uint *state_of(VkEvent handle)
{
    return event_from_handle(handle)->word.map;
}

VkResult scoria_CreateEvent(VkDevice device_handle, MAYBE_UNUSED const VkEventCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkEvent *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct event *event = object_create(device, allocator, sizeof(*event));
    if (!event)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    VkResult result = heap_alloc(&device->signal_heap, sizeof(uint32_t), &event->word);
    if (result != VK_SUCCESS) {
        object_destroy(device, allocator, event);
        return result;
    }

    *handle = event_to_handle(event);
    return scoria_ResetEvent(device_handle, *handle);
}

void scoria_DestroyEvent(VkDevice device_handle, VkEvent handle,
                         const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct event *event = event_from_handle(handle);
    if (!event)
        return;

    heap_free(&device->signal_heap, &event->word);
    object_destroy(device, allocator, event);
}

VkResult scoria_GetEventStatus(VkDevice device, VkEvent handle)
{
    if (atomic_load(state_of(handle)) == EVENT_SET)
        return VK_EVENT_SET;

    /* An application that polls must learn that the event will never be set. */
    VkResult result = device_poll(device_from_handle(device));
    return result == VK_SUCCESS ? VK_EVENT_RESET : result;
}

VkResult scoria_SetEvent(MAYBE_UNUSED VkDevice device, VkEvent handle)
{
    atomic_store(state_of(handle), EVENT_SET);
    return VK_SUCCESS;
}

VkResult scoria_ResetEvent(MAYBE_UNUSED VkDevice device, VkEvent handle)
{
    atomic_store(state_of(handle), EVENT_RESET);
    return VK_SUCCESS;
}
