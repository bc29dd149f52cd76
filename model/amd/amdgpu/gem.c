/* amdgpu's buffers and their addresses. */
#include "model/amd/amdgpu/amdgpu.h"
#include "model/kernel/kernel.h"

#include <amdgpu_drm.h>
#include <errno.h>
#include <sys/mman.h>

/* Debian 12's header is older than the version modelled. */
#ifndef AMDGPU_GEM_CREATE_DISCARDABLE
#define AMDGPU_GEM_CREATE_DISCARDABLE (1 << 12)
#endif
#ifndef AMDGPU_VM_PAGE_NOALLOC
#define AMDGPU_VM_PAGE_NOALLOC (1 << 9)
#endif

#define CREATE_FLAGS                                                           \
    (AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED | AMDGPU_GEM_CREATE_NO_CPU_ACCESS | \
     AMDGPU_GEM_CREATE_CPU_GTT_USWC | AMDGPU_GEM_CREATE_VRAM_CLEARED |         \
     AMDGPU_GEM_CREATE_VM_ALWAYS_VALID | AMDGPU_GEM_CREATE_EXPLICIT_SYNC |     \
     AMDGPU_GEM_CREATE_DISCARDABLE)

#define USERPTR_FLAGS                                                                          \
    (AMDGPU_GEM_USERPTR_READONLY | AMDGPU_GEM_USERPTR_ANONONLY | AMDGPU_GEM_USERPTR_VALIDATE | \
     AMDGPU_GEM_USERPTR_REGISTER)

#define SPARSE_FLAGS (AMDGPU_VM_DELAY_UPDATE | AMDGPU_VM_PAGE_PRT)

#define MAPPING_FLAGS                                                              \
    (AMDGPU_VM_DELAY_UPDATE | AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE | \
     AMDGPU_VM_PAGE_EXECUTABLE | AMDGPU_VM_MTYPE_MASK | AMDGPU_VM_PAGE_NOALLOC)

int amdgpu_ioctl_gem_create(struct drm_file *file, void *argument)
{
    struct amdgpu_device *device = amdgpu_device_of(file);
    union drm_amdgpu_gem_create *request = argument;
    struct drm_amdgpu_gem_create_in in = request->in;

    if (in.domain_flags & ~(uint64_t)CREATE_FLAGS)
        return kernel_refuse(EINVAL, "unknown flags 0x%llx", in.domain_flags);

    /* Such a buffer stands for a share of the chip, which each queue of the model has anyway. */
    if (in.domains == AMDGPU_GEM_DOMAIN_GDS || in.domains == AMDGPU_GEM_DOMAIN_OA) {
        in.domains = AMDGPU_GEM_DOMAIN_GTT;
        in.domain_flags |= AMDGPU_GEM_CREATE_NO_CPU_ACCESS;
    }
    if (!in.domains || in.domains & ~(uint64_t)(AMDGPU_GEM_DOMAIN_GTT | AMDGPU_GEM_DOMAIN_VRAM))
        return kernel_refuse(EINVAL, "the domains 0x%llx are not VRAM or GTT", in.domains);

    uint64_t size_B = align_up(in.bo_size, KERNEL_PAGE_B);
    if (!size_B)
        return kernel_refuse(EINVAL, "a buffer cannot have %llu bytes", in.bo_size);

    /* A buffer that may go to GTT must be smaller than that, even if VRAM has room. */
    if (in.domains & AMDGPU_GEM_DOMAIN_GTT && size_B >= device->gtt.size_B)
        return -ENOMEM;

    /* Pages of the system come cleared. What does not fit into VRAM goes there too. */
    bool cleared =
        in.domain_flags & AMDGPU_GEM_CREATE_VRAM_CLEARED || in.domains == AMDGPU_GEM_DOMAIN_GTT;
    struct buffer *buffer = NULL;
    if (in.domains & AMDGPU_GEM_DOMAIN_VRAM)
        buffer = buffer_create(&device->vram, size_B, cleared);
    if (!buffer)
        buffer = buffer_create(&device->gtt, size_B, cleared);

    if (buffer) {
        buffer->mappable = !(in.domain_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS);
        buffer->always_resident = in.domain_flags & AMDGPU_GEM_CREATE_VM_ALWAYS_VALID;
        buffer->shareable = !buffer->always_resident;
        buffer->domains = in.domains;
        buffer->flags = in.domain_flags;
    }

    *request = (union drm_amdgpu_gem_create){0};
    return drm_add_buffer(file, buffer, &request->out.handle);
}

int amdgpu_ioctl_gem_userptr(struct drm_file *file, void *argument)
{
    struct drm_amdgpu_gem_userptr *request = argument;
    if (!request->size || (request->addr | request->size) % KERNEL_PAGE_B)
        return kernel_refuse(EINVAL, "the memory is not a range of whole pages");
    if (request->flags & ~USERPTR_FLAGS)
        return kernel_refuse(EINVAL, "unknown flags 0x%x", request->flags);
    if (!(request->flags & (AMDGPU_GEM_USERPTR_READONLY | AMDGPU_GEM_USERPTR_REGISTER)))
        return kernel_refuse(EACCES, "writable memory needs AMDGPU_GEM_USERPTR_REGISTER");

    /* With MS_ASYNC, msync only checks that the range is mapped. */
    void *host = user_pointer(request->addr);
    if (msync(host, request->size, MS_ASYNC))
        return kernel_refuse(EFAULT, "the process has no memory at %p", host);

    struct buffer *buffer = buffer_wrap(host, request->size);
    if (buffer)
        buffer->read_only = request->flags & AMDGPU_GEM_USERPTR_READONLY;
    return drm_add_buffer(file, buffer, &request->handle);
}

int amdgpu_ioctl_gem_mmap(struct drm_file *file, void *argument)
{
    union drm_amdgpu_gem_mmap *request = argument;
    const struct buffer *buffer = drm_find_buffer(file, request->in.handle);
    if (!buffer)
        return -ENOENT;
    if (!buffer->mappable)
        return kernel_refuse(EPERM, "buffer %u has no CPU access", request->in.handle);

    request->out.addr_ptr = buffer->offset;
    return 0;
}

int amdgpu_ioctl_gem_op(struct drm_file *file, void *argument)
{
    const struct drm_amdgpu_gem_op *request = argument;
    const struct buffer *buffer = drm_find_buffer(file, request->handle);
    if (!buffer)
        return -ENOENT;
    if (request->op != AMDGPU_GEM_OP_GET_GEM_CREATE_INFO)
        return kernel_refuse(EINVAL, "operation %u is not modelled", request->op);
    if (!request->value)
        return -EFAULT;

    *(struct drm_amdgpu_gem_create_in *)user_pointer(request->value) =
        (struct drm_amdgpu_gem_create_in){
            .bo_size = buffer->size_B,
            .alignment = KERNEL_PAGE_B,
            .domains = buffer->domains,
            .domain_flags = buffer->flags,
        };
    return 0;
}

static int check_range(uint64_t address, uint64_t size_B)
{
    bool is_low = address >= AMDGPU_VA_RESERVED_B && address < AMDGPU_VA_LOW_END;
    bool is_high = address >= AMDGPU_VA_HIGH_START && address < AMDGPU_VA_HIGH_END;
    uint64_t end = is_low ? AMDGPU_VA_LOW_END : AMDGPU_VA_HIGH_END;

    if (!(is_low || is_high) || size_B > end - address)
        return kernel_refuse(EINVAL, "the range at 0x%llx is outside the address space",
                             (unsigned long long)address);
    if ((address | size_B) % KERNEL_PAGE_B)
        return kernel_refuse(EINVAL, "the range at 0x%llx is not of whole pages",
                             (unsigned long long)address);
    return 0;
}

static int map(struct address_space *space, const struct drm_amdgpu_gem_va *request,
               struct buffer *buffer)
{
    struct binding binding = {
        .address = request->va_address & MEMORY_ADDRESS_MASK,
        .size_B = request->map_size,
        .buffer = buffer,
        .offset = request->offset_in_bo,
        .rights = (request->flags & AMDGPU_VM_PAGE_READABLE ? RIGHT_READ : 0) |
                  (request->flags & AMDGPU_VM_PAGE_WRITEABLE ? RIGHT_WRITE : 0) |
                  (request->flags & AMDGPU_VM_PAGE_EXECUTABLE ? RIGHT_EXECUTE : 0),
    };
    if (buffer && buffer->read_only)
        binding.rights &= ~RIGHT_WRITE;

    if (!binding.size_B || binding.offset % KERNEL_PAGE_B)
        return kernel_refuse(EINVAL, "the size is 0, or the offset is not of whole pages");
    if (buffer && !buffer_has_range(buffer, binding.offset, binding.size_B))
        return kernel_refuse(EINVAL, "the range is not inside buffer %u", request->handle);
    if (request->operation == AMDGPU_VA_OP_MAP &&
        address_space_find(space, binding.address, binding.size_B))
        return kernel_refuse(EINVAL, "the range at 0x%llx overlaps a mapping", request->va_address);

    return address_space_bind(space, binding);
}

/* It goes by the address alone, and ignores the size. */
static int unmap(struct address_space *space, const struct drm_amdgpu_gem_va *request,
                 const struct buffer *buffer)
{
    uint64_t address = request->va_address & MEMORY_ADDRESS_MASK;
    const struct binding *binding = address_space_find(space, address, 1);
    if (!binding || binding->address != address || binding->buffer != buffer)
        return kernel_refuse(ENOENT, "buffer %u has no mapping at 0x%llx", request->handle,
                             request->va_address);

    return address_space_unbind(space, address, binding->size_B);
}

int amdgpu_ioctl_gem_va(struct drm_file *file, void *argument)
{
    const struct drm_amdgpu_gem_va *request = argument;
    bool is_unmap = request->operation == AMDGPU_VA_OP_UNMAP;
    int error = check_range(request->va_address, is_unmap ? 0 : request->map_size);
    if (error)
        return error;

    bool is_sparse = request->flags & AMDGPU_VM_PAGE_PRT;
    if (request->flags & ~(is_sparse ? SPARSE_FLAGS : MAPPING_FLAGS))
        return kernel_refuse(EINVAL, "the flags 0x%x do not go together", request->flags);

    struct buffer *buffer = NULL;
    if (!is_sparse && request->operation != AMDGPU_VA_OP_CLEAR) {
        buffer = drm_find_buffer(file, request->handle);
        if (!buffer)
            return -ENOENT;
    }

    switch (request->operation) {
    case AMDGPU_VA_OP_MAP:
    case AMDGPU_VA_OP_REPLACE:
        return map(&file->space, request, buffer);
    case AMDGPU_VA_OP_UNMAP:
        return unmap(&file->space, request, buffer);
    case AMDGPU_VA_OP_CLEAR:
        return address_space_unbind(&file->space, request->va_address & MEMORY_ADDRESS_MASK,
                                    request->map_size);
    default:
        return kernel_refuse(EINVAL, "unknown operation %u", request->operation);
    }
}
