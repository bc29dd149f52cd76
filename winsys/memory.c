#include "winsys/backend.h"

#include <drm.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum winsys_result winsys_allocation_result(int error)
{
    if (error == ENOMEM || error == ENOSPC)
        return WINSYS_NO_DEVICE_MEMORY;
    return winsys_result_of(error, "allocate memory");
}

void winsys_close_memory(const struct winsys_device *device, const struct winsys_memory *memory)
{
    struct drm_gem_close request = {.handle = memory->handle};
    winsys_ioctl(device, DRM_IOCTL_GEM_CLOSE, &request);
}

enum winsys_result winsys_memory_create(struct winsys_device *device, uint64_t size_B,
                                        enum winsys_placement placement, uint32_t flags,
                                        struct winsys_memory *memory)
{
    *memory = (struct winsys_memory){0};

    uint64_t host_page_B = sysconf(_SC_PAGESIZE);
    uint64_t pages_B = align_up(size_B, MAX(host_page_B, device->adapter.backend->page_B));
    enum winsys_result result =
        winsys_range_reserve(device, pages_B, flags & WINSYS_MEMORY_IN_WINDOW, &memory->range);
    if (result != WINSYS_SUCCESS)
        return result;

    result = device->adapter.backend->create_memory(device, placement, flags, memory);
    if (result != WINSYS_SUCCESS)
        winsys_range_release(device, memory->range);
    return result;
}

void winsys_memory_destroy(struct winsys_device *device, struct winsys_memory *memory)
{
    winsys_memory_unmap(device, memory);
    device->adapter.backend->destroy_memory(device, memory);
    winsys_range_release(device, memory->range);
}

enum winsys_result winsys_memory_map(struct winsys_device *device, struct winsys_memory *memory)
{
    if (memory->map)
        return WINSYS_SUCCESS;
    if (!memory->map_offset)
        return winsys_result_of(EPERM, "map device memory");

    void *map = device->adapter.calls->mmap(NULL, memory->range.size_B, PROT_READ | PROT_WRITE,
                                            MAP_SHARED, device->fd, (off_t)memory->map_offset);
    if (map == MAP_FAILED)
        return winsys_result_of(errno, "map memory");

    memory->map = map;
    return WINSYS_SUCCESS;
}

void winsys_memory_unmap(struct winsys_device *device, struct winsys_memory *memory)
{
    if (memory->map)
        device->adapter.calls->munmap(memory->map, memory->range.size_B);
    memory->map = NULL;
}
