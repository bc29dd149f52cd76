#include "winsys/amdgpu/amdgpu.h"

/* Any buffer can be reached through a device address, so all of them stay resident. The kernel
 * cannot promise that for a shared one, which each submission has to list. */
#define PRIVATE_FLAGS (AMDGPU_GEM_CREATE_VM_ALWAYS_VALID | AMDGPU_GEM_CREATE_EXPLICIT_SYNC)
#define SHARED_FLAGS (AMDGPU_GEM_CREATE_VRAM_CLEARED | AMDGPU_GEM_CREATE_EXPLICIT_SYNC)

static const struct {
    uint32_t domains;
    uint32_t flags;
} placements[] = {
    [WINSYS_DEVICE] = {AMDGPU_GEM_DOMAIN_VRAM,
                       AMDGPU_GEM_CREATE_NO_CPU_ACCESS | AMDGPU_GEM_CREATE_CPU_GTT_USWC},
    [WINSYS_DEVICE_MAPPABLE] = {AMDGPU_GEM_DOMAIN_VRAM, AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED |
                                                            AMDGPU_GEM_CREATE_CPU_GTT_USWC},
    [WINSYS_HOST_WRITE_COMBINED] = {AMDGPU_GEM_DOMAIN_GTT, AMDGPU_GEM_CREATE_CPU_GTT_USWC},
    [WINSYS_HOST_CACHED] = {AMDGPU_GEM_DOMAIN_GTT, 0},
};

static uint32_t page_flags(uint32_t flags)
{
    return AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE |
           (flags & WINSYS_MEMORY_EXECUTABLE ? AMDGPU_VM_PAGE_EXECUTABLE : 0) |
           (flags & WINSYS_MEMORY_GPU_UNCACHED ? AMDGPU_VM_MTYPE_UC : 0);
}

static int change_binding(struct winsys_device *device, const struct winsys_memory *memory,
                          uint32_t operation, uint32_t flags)
{
    struct drm_amdgpu_gem_va request = {
        .handle = memory->handle,
        .operation = operation,
        .flags = flags,
        .va_address = memory->range.address,
        .map_size = memory->range.size_B,
    };
    return winsys_ioctl(device, DRM_IOCTL_AMDGPU_GEM_VA, &request);
}

static int find_map_offset(struct winsys_device *device, struct winsys_memory *memory)
{
    union drm_amdgpu_gem_mmap request = {.in.handle = memory->handle};
    int error = winsys_ioctl(device, DRM_IOCTL_AMDGPU_GEM_MMAP, &request);
    memory->map_offset = request.out.addr_ptr;
    return error;
}

int amdgpu_bind_memory(struct winsys_device *device, uint32_t flags, struct winsys_memory *memory)
{
    int error = memory->placement == WINSYS_DEVICE ? 0 : find_map_offset(device, memory);
    return error ? error : change_binding(device, memory, AMDGPU_VA_OP_MAP, page_flags(flags));
}

int amdgpu_describe_memory(struct winsys_device *device, struct winsys_memory *memory)
{
    struct drm_amdgpu_gem_create_in made = {0};
    struct drm_amdgpu_gem_op request = {
        .handle = memory->handle,
        .op = AMDGPU_GEM_OP_GET_GEM_CREATE_INFO,
        .value = (uintptr_t)&made,
    };
    int error = winsys_ioctl(device, DRM_IOCTL_AMDGPU_GEM_OP, &request);

    memory->range.size_B = made.bo_size;
    if (made.domain_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS)
        memory->placement = WINSYS_DEVICE;
    else if (made.domains & AMDGPU_GEM_DOMAIN_VRAM)
        memory->placement = WINSYS_DEVICE_MAPPABLE;
    else if (made.domain_flags & AMDGPU_GEM_CREATE_CPU_GTT_USWC)
        memory->placement = WINSYS_HOST_WRITE_COMBINED;
    else
        memory->placement = WINSYS_HOST_CACHED;
    return error;
}

enum winsys_result amdgpu_create_memory(struct winsys_device *device, uint32_t flags,
                                        struct winsys_memory *memory)
{
    /* An APU's own memory is small, so the host's serves as well. On a card, the kernel falls back
     * to that by itself. It refuses a buffer that names the host's memory and is not smaller. */
    bool fits_host = memory->range.size_B < device->adapter.host_memory_B;
    uint32_t also = device->adapter.is_integrated && fits_host ? AMDGPU_GEM_DOMAIN_GTT : 0;
    union drm_amdgpu_gem_create request = {
        .in.bo_size = memory->range.size_B,
        .in.alignment = winsys_alignment_for(memory->range.size_B),
        .in.domains = placements[memory->placement].domains | also,
        .in.domain_flags = placements[memory->placement].flags |
                           (flags & WINSYS_MEMORY_SHARED ? SHARED_FLAGS : PRIVATE_FLAGS),
    };
    int error = winsys_ioctl(device, DRM_IOCTL_AMDGPU_GEM_CREATE, &request);
    if (error)
        return winsys_allocation_result(error);

    memory->handle = request.out.handle;
    error = amdgpu_bind_memory(device, flags, memory);
    if (error)
        winsys_close_memory(device, memory);
    return winsys_allocation_result(error);
}

bool amdgpu_destroy_memory(struct winsys_device *device, const struct winsys_memory *memory)
{
    int error = change_binding(device, memory, AMDGPU_VA_OP_UNMAP, 0);
    winsys_close_memory(device, memory);
    return !error;
}
