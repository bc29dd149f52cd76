#include "winsys/backend.h"

#include <errno.h>
#include <unistd.h>

uint64_t winsys_usable_host_memory(uint64_t page_B)
{
    return align_down((uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 4 * 3, page_B);
}

static uint64_t allocation_unit(const struct winsys_backend *backend, uint64_t size_B,
                                enum winsys_placement placement)
{
    if (!winsys_is_on_host(placement) && backend->huge_page_B && size_B >= backend->huge_page_B)
        return backend->huge_page_B;

    uint64_t host_page_B = sysconf(_SC_PAGESIZE);
    return MAX(host_page_B, backend->page_B);
}

enum winsys_result winsys_memory_create(struct winsys_device *device, uint64_t size_B,
                                        enum winsys_placement placement, uint32_t flags,
                                        struct winsys_memory *memory)
{
    *memory = (struct winsys_memory){.placement = placement};

    uint64_t pages_B =
        align_up(size_B, allocation_unit(device->adapter.backend, size_B, placement));
    enum winsys_result result =
        winsys_range_reserve(device, pages_B, flags & WINSYS_MEMORY_IN_WINDOW, &memory->range);
    if (result != WINSYS_SUCCESS)
        return result;

    result = device->adapter.backend->create_memory(device, flags, memory);
    if (result != WINSYS_SUCCESS) {
        winsys_range_release(device, memory->range);
        return result;
    }

    if (flags & WINSYS_MEMORY_SHARED && !winsys_add_shared_memory(device, memory)) {
        winsys_memory_destroy(device, memory);
        return WINSYS_NO_HOST_MEMORY;
    }
    return WINSYS_SUCCESS;
}

static enum winsys_result create_alias(struct winsys_device *device, struct winsys_memory *memory,
                                       unsigned kind)
{
    struct winsys_range range;
    enum winsys_result result = winsys_range_reserve(device, memory->range.size_B, false, &range);
    if (result != WINSYS_SUCCESS)
        return result;

    result = device->adapter.backend->bind_alias(device, memory, range.address, kind);
    if (result == WINSYS_SUCCESS)
        memory->aliases[kind] = range.address;
    else
        winsys_range_release(device, range);
    return result;
}

enum winsys_result winsys_memory_alias(struct winsys_device *device, struct winsys_memory *memory,
                                       unsigned kind, uint64_t *address)
{
    pthread_mutex_lock(&device->alias_lock);
    enum winsys_result result =
        memory->aliases[kind] ? WINSYS_SUCCESS : create_alias(device, memory, kind);
    *address = memory->aliases[kind];
    pthread_mutex_unlock(&device->alias_lock);
    return result;
}

void winsys_memory_destroy(struct winsys_device *device, struct winsys_memory *memory)
{
    for (unsigned kind = 0; kind < WINSYS_PAGE_KINDS; kind++) {
        uint64_t address = memory->aliases[kind];
        if (address && device->adapter.backend->unbind_alias(device, memory, address))
            winsys_range_release(device, (struct winsys_range){address, memory->range.size_B});
    }

    winsys_memory_unmap(device, memory);
    if (device->adapter.backend->destroy_memory(device, memory))
        winsys_range_release(device, memory->range);
}

enum winsys_result winsys_memory_map(struct winsys_device *device, struct winsys_memory *memory)
{
    if (memory->map)
        return WINSYS_SUCCESS;
    if (memory->placement == WINSYS_DEVICE)
        return winsys_result_of(EPERM, "map device memory");
    return device->adapter.backend->map_memory(device, memory);
}

void winsys_memory_unmap(struct winsys_device *device, struct winsys_memory *memory)
{
    if (!memory->map)
        return;

    device->adapter.calls->munmap(memory->map, memory->range.size_B);
    memory->map = NULL;
    if (device->adapter.backend->unmap_memory)
        device->adapter.backend->unmap_memory(device, memory);
}
