#include "icd/vk/external.h"

#include "icd/vk/device.h"
#include "icd/vk/memory.h"
#include "util/log.h"

#include <inttypes.h>

#define MEMORY_TYPES \
    (VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT | VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT)
#define FENCE_TYPES \
    (VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT | VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT)

void external_limit_extensions(struct physical_device *physical)
{
    static const enum extension_index for_files[] = {
        EXTENSION_EXT_external_memory_dma_buf,
        EXTENSION_KHR_external_fence_fd,
        EXTENSION_KHR_external_memory_fd,
        EXTENSION_KHR_external_semaphore_fd,
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(for_files); i++)
        physical->extensions[for_files[i]] = physical->adapter.shares_files;
}

/* ---- Queries ---- */

VkExternalMemoryProperties external_memory_properties(const struct physical_device *physical,
                                                      VkExternalMemoryHandleTypeFlagBits type)
{
    /* The specification wants a handle type to be compatible with itself in any case. */
    if (!physical->adapter.shares_files || !(type & MEMORY_TYPES))
        return (VkExternalMemoryProperties){.compatibleHandleTypes = type};

    return (VkExternalMemoryProperties){
        .externalMemoryFeatures =
            VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT,
        .exportFromImportedHandleTypes = MEMORY_TYPES,
        .compatibleHandleTypes = MEMORY_TYPES,
    };
}

void scoria_GetPhysicalDeviceExternalBufferProperties(
    VkPhysicalDevice handle, const VkPhysicalDeviceExternalBufferInfo *info,
    VkExternalBufferProperties *properties)
{
    properties->externalMemoryProperties =
        external_memory_properties(physical_device_from_handle(handle), info->handleType);
}

void scoria_GetPhysicalDeviceExternalFenceProperties(VkPhysicalDevice handle,
                                                     const VkPhysicalDeviceExternalFenceInfo *info,
                                                     VkExternalFenceProperties *properties)
{
    *properties =
        (VkExternalFenceProperties){.sType = properties->sType, .pNext = properties->pNext};
    if (!physical_device_from_handle(handle)->adapter.shares_files ||
        !(info->handleType & FENCE_TYPES))
        return;

    properties->exportFromImportedHandleTypes = FENCE_TYPES;
    properties->compatibleHandleTypes = FENCE_TYPES;
    properties->externalFenceFeatures =
        VK_EXTERNAL_FENCE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_FENCE_FEATURE_IMPORTABLE_BIT;
}

void scoria_GetPhysicalDeviceExternalSemaphoreProperties(
    VkPhysicalDevice handle, const VkPhysicalDeviceExternalSemaphoreInfo *info,
    VkExternalSemaphoreProperties *properties)
{
    const VkSemaphoreTypeCreateInfo *type = FIND_IN_CHAIN(info, SEMAPHORE_TYPE_CREATE_INFO);
    bool is_timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    VkExternalSemaphoreHandleTypeFlags types =
        VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT |
        (is_timeline ? 0 : VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT);

    *properties =
        (VkExternalSemaphoreProperties){.sType = properties->sType, .pNext = properties->pNext};
    if (!physical_device_from_handle(handle)->adapter.shares_files || !(info->handleType & types))
        return;

    properties->exportFromImportedHandleTypes = types;
    properties->compatibleHandleTypes = types;
    properties->externalSemaphoreFeatures =
        VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
}

/* ---- Memory ---- */

static VkResult import_memory(struct device *device, int fd, uint64_t size_B,
                              struct winsys_memory *pages)
{
    enum winsys_result result = winsys_memory_import(device->winsys, fd, pages);
    if (result != WINSYS_SUCCESS)
        return result_from_winsys(result, VK_ERROR_INVALID_EXTERNAL_HANDLE);

    if (pages->range.size_B < size_B) {
        log_line("vkAllocateMemory: the imported file has only %" PRIu64 " bytes",
                 pages->range.size_B);
        winsys_memory_destroy(device->winsys, pages);
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    }

    winsys_close_file(device->winsys, fd);
    return VK_SUCCESS;
}

VkResult external_allocate(struct device *device, const VkMemoryAllocateInfo *info,
                           struct winsys_memory *pages)
{
    const struct physical_device *physical = device->physical;
    const VkImportMemoryFdInfoKHR *import = FIND_IN_CHAIN(info, IMPORT_MEMORY_FD_INFO_KHR);
    if (import && import->handleType)
        return physical->adapter.shares_files
                   ? import_memory(device, import->fd, info->allocationSize, pages)
                   : VK_ERROR_INVALID_EXTERNAL_HANDLE;

    const VkExportMemoryAllocateInfo *export = FIND_IN_CHAIN(info, EXPORT_MEMORY_ALLOCATE_INFO);
    bool is_shared = export && export->handleTypes && physical->adapter.shares_files;
    enum winsys_result result = winsys_memory_create(device->winsys, MAX(info->allocationSize, 1),
                                                     physical->placements[info->memoryTypeIndex],
                                                     is_shared ? WINSYS_MEMORY_SHARED : 0, pages);
    return result_from_winsys(result, VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

VkResult scoria_GetMemoryFdKHR(VkDevice device, const VkMemoryGetFdInfoKHR *info, int *fd)
{
    enum winsys_result result = winsys_memory_export(
        device_from_handle(device)->winsys, &device_memory_from_handle(info->memory)->pages, fd);
    return result_from_winsys(result, VK_ERROR_TOO_MANY_OBJECTS);
}

VkResult scoria_GetMemoryFdPropertiesKHR(VkDevice handle,
                                         MAYBE_UNUSED VkExternalMemoryHandleTypeFlagBits type,
                                         int fd, VkMemoryFdPropertiesKHR *properties)
{
    const struct device *device = device_from_handle(handle);
    const struct physical_device *physical = device->physical;

    enum winsys_placement placement;
    enum winsys_result result = winsys_memory_inspect(device->winsys, fd, &placement);
    if (result != WINSYS_SUCCESS)
        return result_from_winsys(result, VK_ERROR_INVALID_EXTERNAL_HANDLE);

    /* The type that cannot be mapped promises nothing, so it fits any buffer. */
    properties->memoryTypeBits = 0;
    for (uint32_t i = 0; i < physical->memory.memoryTypeCount; i++) {
        if (physical->placements[i] == placement || physical->placements[i] == WINSYS_DEVICE)
            properties->memoryTypeBits |= 1U << i;
    }
    return VK_SUCCESS;
}
