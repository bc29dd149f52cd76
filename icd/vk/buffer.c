#include "icd/vk/buffer.h"

#include "icd/vk/device.h"
#include "icd/vk/memory.h"

VkResult scoria_CreateBuffer(VkDevice device_handle, const VkBufferCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkBuffer *handle)
{
    struct device *device = device_from_handle(device_handle);
    if (info->size > device->physical->properties.maxBufferSize)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;

    struct buffer *buffer = object_create(device, allocator, sizeof(*buffer));
    if (!buffer)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    buffer->size_B = info->size;
    *handle = buffer_to_handle(buffer);
    return VK_SUCCESS;
}

void scoria_DestroyBuffer(VkDevice device, VkBuffer handle, const VkAllocationCallbacks *allocator)
{
    struct buffer *buffer = buffer_from_handle(handle);
    if (buffer)
        resident_remove(device_from_handle(device), &buffer->resident);
    object_destroy(device_from_handle(device), allocator, buffer);
}

void scoria_GetBufferMemoryRequirements(VkDevice device, VkBuffer handle,
                                        VkMemoryRequirements *requirements)
{
    *requirements = memory_requirements(device, buffer_from_handle(handle)->size_B, 1);
}

void scoria_GetBufferMemoryRequirements2(VkDevice device,
                                         const VkBufferMemoryRequirementsInfo2 *info,
                                         VkMemoryRequirements2 *requirements)
{
    fill_memory_requirements(device, buffer_from_handle(info->buffer)->size_B, 1, requirements);
}

void scoria_GetDeviceBufferMemoryRequirements(VkDevice device,
                                              const VkDeviceBufferMemoryRequirements *info,
                                              VkMemoryRequirements2 *requirements)
{
    fill_memory_requirements(device, info->pCreateInfo->size, 1, requirements);
}

VkResult scoria_BindBufferMemory(VkDevice device, VkBuffer handle, VkDeviceMemory memory,
                                 VkDeviceSize offset_B)
{
    struct buffer *buffer = buffer_from_handle(handle);
    buffer->address = device_memory_from_handle(memory)->pages.range.address + offset_B;

    struct resident bound = {
        .object = &buffer->base, .address = buffer->address, .size_B = buffer->size_B};
    resident_add(device_from_handle(device), &buffer->resident, bound);
    return VK_SUCCESS;
}

VkResult scoria_BindBufferMemory2(VkDevice device, uint32_t count,
                                  const VkBindBufferMemoryInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        scoria_BindBufferMemory(device, infos[i].buffer, infos[i].memory, infos[i].memoryOffset);
    return VK_SUCCESS;
}

VkDeviceAddress scoria_GetBufferDeviceAddress(MAYBE_UNUSED VkDevice device,
                                              const VkBufferDeviceAddressInfo *info)
{
    return buffer_address(info->buffer, 0);
}

/* Addresses cannot be captured and replayed. */
uint64_t scoria_GetBufferOpaqueCaptureAddress(MAYBE_UNUSED VkDevice device,
                                              MAYBE_UNUSED const VkBufferDeviceAddressInfo *info)
{
    return 0;
}
