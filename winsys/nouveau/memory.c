#include "hw/nv/page_kinds.h"
#include "winsys/nouveau/nouveau.h"

/* Device memory may spill to the host's. */
#define DEVICE_DOMAINS (NOUVEAU_GEM_DOMAIN_VRAM | NOUVEAU_GEM_DOMAIN_GART)

/* The kernel gives no choice of caching for host memory: the CPU caches it, and the GPU snoops. */
static const uint32_t domains[] = {
    [WINSYS_DEVICE] = DEVICE_DOMAINS,
    [WINSYS_DEVICE_MAPPABLE] = DEVICE_DOMAINS | NOUVEAU_GEM_DOMAIN_MAPPABLE,
    [WINSYS_HOST_WRITE_COMBINED] = NOUVEAU_GEM_DOMAIN_GART | NOUVEAU_GEM_DOMAIN_MAPPABLE,
    [WINSYS_HOST_CACHED] = NOUVEAU_GEM_DOMAIN_GART | NOUVEAU_GEM_DOMAIN_MAPPABLE,
};

static int change_binding(struct winsys_device *device, struct winsys_range range,
                          uint32_t operation, uint32_t handle, unsigned kind)
{
    struct drm_nouveau_vm_bind_op change = {
        .op = operation,
        .flags = kind,
        .handle = handle,
        .addr = range.address,
        .range = range.size_B,
    };
    struct drm_nouveau_vm_bind request = {.op_count = 1, .op_ptr = (uintptr_t)&change};
    return winsys_ioctl(device, NOUVEAU_IOCTL(VM_BIND, request), &request);
}

/* All pages are executable, and the GPU does not cache the host's, so the flags ask for nothing. */
int nouveau_bind_memory(struct winsys_device *device, MAYBE_UNUSED uint32_t flags,
                        struct winsys_memory *memory)
{
    return change_binding(device, memory->range, DRM_NOUVEAU_VM_BIND_OP_MAP, memory->handle,
                          NV_MMU_PTE_KIND_PITCH);
}

/* The kernel says only where a buffer is now, and moves it when the CPU cannot reach it there. */
int nouveau_describe_memory(struct winsys_device *device, struct winsys_memory *memory)
{
    struct drm_nouveau_gem_info info = {.handle = memory->handle};
    int error = winsys_ioctl(device, NOUVEAU_IOCTL(GEM_INFO, info), &info);

    memory->range.size_B = info.size;
    memory->map_offset = info.map_handle;
    memory->placement =
        info.domain & NOUVEAU_GEM_DOMAIN_VRAM ? WINSYS_DEVICE_MAPPABLE : WINSYS_HOST_CACHED;
    return error;
}

enum winsys_result nouveau_create_memory(struct winsys_device *device, uint32_t flags,
                                         struct winsys_memory *memory)
{
    struct drm_nouveau_gem_new request = {
        .info.domain = domains[memory->placement] |
                       (flags & WINSYS_MEMORY_SHARED ? 0 : NOUVEAU_GEM_DOMAIN_NO_SHARE),
        .info.size = memory->range.size_B,
        .info.tile_flags = NOUVEAU_GEM_TILE_NONCONTIG, /* or it needs one unbroken run of VRAM */
        .align = NOUVEAU_PAGE_B,
    };
    int error = winsys_ioctl(device, NOUVEAU_IOCTL(GEM_NEW, request), &request);
    if (error)
        return winsys_allocation_result(error);

    memory->handle = request.info.handle;
    memory->map_offset = memory->placement == WINSYS_DEVICE ? 0 : request.info.map_handle;
    error = nouveau_bind_memory(device, flags, memory);
    if (error)
        winsys_close_memory(device, memory);
    return winsys_allocation_result(error);
}

enum winsys_result nouveau_bind_alias(struct winsys_device *device,
                                      const struct winsys_memory *memory, uint64_t address,
                                      unsigned kind)
{
    struct winsys_range range = {address, memory->range.size_B};
    return winsys_allocation_result(
        change_binding(device, range, DRM_NOUVEAU_VM_BIND_OP_MAP, memory->handle, kind));
}

bool nouveau_unbind(struct winsys_device *device, const struct winsys_memory *memory,
                    uint64_t address)
{
    struct winsys_range range = {address, memory->range.size_B};
    return !change_binding(device, range, DRM_NOUVEAU_VM_BIND_OP_UNMAP, 0, 0);
}

bool nouveau_destroy_memory(struct winsys_device *device, const struct winsys_memory *memory)
{
    bool is_unbound = nouveau_unbind(device, memory, memory->range.address);
    winsys_close_memory(device, memory);
    return is_unbound;
}
