/* nouveau's buffers and their addresses. */
#include "hw/nv/nouveau.h"
#include "model/nv/nouveau/nouveau.h"

#include <errno.h>

#define PLACES (NOUVEAU_GEM_DOMAIN_VRAM | NOUVEAU_GEM_DOMAIN_GART)
#define DOMAINS                                                           \
    (PLACES | NOUVEAU_GEM_DOMAIN_MAPPABLE | NOUVEAU_GEM_DOMAIN_COHERENT | \
     NOUVEAU_GEM_DOMAIN_NO_SHARE)

/* The low byte of an operation's flags is the kind of its pages, which only images need. */
#define KIND_MASK 0xff
#define BIND_FLAGS (DRM_NOUVEAU_VM_BIND_SPARSE | KIND_MASK)

/* The kernel offers less than the GPU could address. */
#define SPACE_END (UINT64_C(1) << 47)

static void describe_buffer(const struct nouveau_device *device, const struct buffer *buffer,
                            struct drm_nouveau_gem_info *info)
{
    info->domain =
        buffer->heap == &device->vram ? NOUVEAU_GEM_DOMAIN_VRAM : NOUVEAU_GEM_DOMAIN_GART;
    info->size = buffer->size_B;
    info->offset = 0;
    info->map_handle = buffer->offset;
}

int nouveau_ioctl_gem_info(struct drm_file *file, void *argument)
{
    struct drm_nouveau_gem_info *info = argument;
    const struct buffer *buffer = drm_find_buffer(file, info->handle);
    if (!buffer)
        return -ENOENT;

    describe_buffer(nouveau_device_of(file), buffer, info);
    return 0;
}

int nouveau_ioctl_gem_new(struct drm_file *file, void *argument)
{
    struct nouveau_device *device = nouveau_device_of(file);
    struct drm_nouveau_gem_info *info = &((struct drm_nouveau_gem_new *)argument)->info;
    if (!nouveau_file_of(file)->has_space)
        return kernel_refuse(EINVAL, "the interface without VM_INIT is not modelled");
    if (!(info->domain & PLACES) || info->domain & ~DOMAINS)
        return kernel_refuse(EINVAL, "the domains 0x%x are not VRAM or GART", info->domain);

    uint64_t size_B = align_up(info->size, KERNEL_PAGE_B);
    if (!size_B)
        return kernel_refuse(EINVAL, "a buffer cannot have %llu bytes", info->size);

    /* Pages of the system come cleared, and VRAM does not. */
    struct buffer *buffer = NULL;
    if (info->domain & NOUVEAU_GEM_DOMAIN_VRAM)
        buffer = buffer_create(&device->vram, size_B, false);
    if (!buffer && info->domain & NOUVEAU_GEM_DOMAIN_GART)
        buffer = buffer_create(&device->gart, size_B, true);

    if (buffer) {
        buffer->mappable = true;
        buffer->always_resident = true;
        buffer->shareable = !(info->domain & NOUVEAU_GEM_DOMAIN_NO_SHARE);
        describe_buffer(device, buffer, info);
    }
    return drm_add_buffer(file, buffer, &info->handle);
}

static bool is_in_space(uint64_t address, uint64_t size_B)
{
    return address < SPACE_END && size_B <= SPACE_END - address;
}

int nouveau_ioctl_vm_init(struct drm_file *file, void *argument)
{
    struct nouveau_file *state = nouveau_file_of(file);
    const struct drm_nouveau_vm_init *request = argument;
    if (state->has_space || file->contexts.capacity)
        return kernel_refuse(ENOSYS, "it must come once, before any channel");
    if (!is_in_space(request->kernel_managed_addr, request->kernel_managed_size))
        return kernel_refuse(EINVAL, "the kernel's range is outside the address space");

    state->has_space = true;
    state->kernel_start = request->kernel_managed_addr;
    state->kernel_end = request->kernel_managed_addr + request->kernel_managed_size;
    return 0;
}

static bool needs_buffer(const struct drm_nouveau_vm_bind_op *operation)
{
    return operation->op == DRM_NOUVEAU_VM_BIND_OP_MAP &&
           !(operation->flags & DRM_NOUVEAU_VM_BIND_SPARSE);
}

static int check_operation(struct drm_file *file, const struct drm_nouveau_vm_bind_op *operation)
{
    const struct nouveau_file *state = nouveau_file_of(file);
    uint64_t address = operation->addr;
    uint64_t size_B = operation->range;

    if (operation->op > DRM_NOUVEAU_VM_BIND_OP_UNMAP || operation->flags & ~BIND_FLAGS)
        return kernel_refuse(EINVAL, "unknown operation %u or flags 0x%x", operation->op,
                             operation->flags);
    if (!size_B || (address | size_B | operation->bo_offset) % KERNEL_PAGE_B)
        return kernel_refuse(EINVAL, "the range at 0x%llx is not of whole pages", operation->addr);
    if (!is_in_space(address, size_B) ||
        (address < state->kernel_end && address + size_B > state->kernel_start))
        return kernel_refuse(EINVAL, "the range at 0x%llx is outside the program's addresses",
                             operation->addr);
    if (!needs_buffer(operation))
        return 0;

    const struct buffer *buffer = drm_find_buffer(file, operation->handle);
    if (!buffer)
        return -ENOENT;
    if (!buffer_has_range(buffer, operation->bo_offset, size_B))
        return kernel_refuse(EINVAL, "the range is not inside buffer %u", operation->handle);
    return 0;
}

static int apply(struct drm_file *file, const struct drm_nouveau_vm_bind_op *operation)
{
    if (operation->op == DRM_NOUVEAU_VM_BIND_OP_UNMAP)
        return address_space_unbind(&file->space, operation->addr, operation->range);

    struct binding binding = {
        .address = operation->addr,
        .size_B = operation->range,
        .buffer = needs_buffer(operation) ? handles_find(&file->buffers, operation->handle) : NULL,
        .offset = operation->bo_offset,
        .rights = RIGHT_READ | RIGHT_WRITE | RIGHT_EXECUTE,
        .kind = operation->flags & KIND_MASK,
    };
    return address_space_bind(&file->space, binding);
}

/* An asynchronous bind also takes effect at once, which only later submissions see. It signals
 * when those before it have, and what it waits for. */
int nouveau_ioctl_vm_bind(struct drm_file *file, void *argument)
{
    struct nouveau_file *state = nouveau_file_of(file);
    const struct drm_nouveau_vm_bind *request = argument;
    const struct drm_nouveau_vm_bind_op *operations = user_pointer(request->op_ptr);

    if (!state->has_space)
        return kernel_refuse(ENOSYS, "there was no VM_INIT");
    if (request->flags != DRM_NOUVEAU_VM_BIND_RUN_ASYNC &&
        (request->flags || request->wait_count || request->sig_count))
        return kernel_refuse(EINVAL, "sync objects need RUN_ASYNC, which is the only flag");
    if (request->op_count && !operations)
        return -EFAULT;

    int error = nouveau_signal_syncs(file, request->sig_ptr, request->sig_count, NULL);
    for (uint32_t i = 0; i < request->op_count && !error; i++)
        error = check_operation(file, &operations[i]);

    if (!error && !state->last_bind)
        state->last_bind = fence_signalled();
    if (!error)
        error =
            nouveau_wait_for_syncs(file, request->wait_ptr, request->wait_count, &state->last_bind);

    for (uint32_t i = 0; i < request->op_count && !error; i++)
        error = apply(file, &operations[i]);
    return error
               ? error
               : nouveau_signal_syncs(file, request->sig_ptr, request->sig_count, state->last_bind);
}
