#include "model/kernel/dma_buf.h"

#include "model/kernel/fence.h"
#include "model/kernel/kernel.h"

#include <drm.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <stdlib.h>

struct dma_buf {
    struct buffer *buffer;
    const struct drm_device *device;
};

static void release_dma_buf(void *object)
{
    struct dma_buf *dma_buf = object;
    buffer_release(dma_buf->buffer);
    free(dma_buf);
}

/* Readers and writers share one fence, so a reader also waits for other readers. */

static int import_sync_file(struct buffer *buffer, const struct dma_buf_import_sync_file *request)
{
    struct fence *fence = descriptor_object(request->fd, &sync_file_type);
    if (!fence)
        return kernel_refuse(EINVAL, "descriptor %d is not a sync file", request->fd);
    return fence_include(&buffer->users, fence_hold(fence));
}

static int export_sync_file(struct buffer *buffer, struct dma_buf_export_sync_file *request)
{
    if (!buffer->users)
        buffer->users = fence_signalled();

    request->fd = sync_file_create(buffer->users);
    return MIN(request->fd, 0);
}

static int dma_buf_ioctl(void *object, unsigned long request, void *argument)
{
    struct buffer *buffer = ((struct dma_buf *)object)->buffer;
    if (request != DMA_BUF_IOCTL_IMPORT_SYNC_FILE && request != DMA_BUF_IOCTL_EXPORT_SYNC_FILE)
        return -ENOTTY;
    if (!argument)
        return -EFAULT;

    /* Both arguments start with the flags. */
    uint32_t flags = *(const uint32_t *)argument;
    kernel_set_call_name("a dma-buf's ioctl");
    if (!flags || flags & ~DMA_BUF_SYNC_RW)
        return kernel_refuse(EINVAL, "the flags 0x%x are not those for reading or writing", flags);

    return request == DMA_BUF_IOCTL_IMPORT_SYNC_FILE ? import_sync_file(buffer, argument)
                                                     : export_sync_file(buffer, argument);
}

static int dma_buf_mmap(void *object, void **address, size_t size_B, int protection, int flags,
                        off_t offset)
{
    const struct buffer *buffer = ((struct dma_buf *)object)->buffer;

    kernel_set_call_name("mmap");
    if (!buffer->mappable)
        return kernel_refuse(EPERM, "the dma-buf has no CPU access");
    if (offset)
        return kernel_refuse(EINVAL, "an offset in a dma-buf is not modelled");
    return buffer_mmap(buffer, 0, address, size_B, protection, flags);
}

static const struct descriptor_type dma_buf_type = {
    .release = release_dma_buf,
    .ioctl = dma_buf_ioctl,
    .mmap = dma_buf_mmap,
};

static int ioctl_handle_to_fd(struct drm_file *file, void *argument)
{
    struct drm_prime_handle *request = argument;
    if (request->flags & ~(DRM_CLOEXEC | DRM_RDWR))
        return kernel_refuse(EINVAL, "unknown flags 0x%x", request->flags);

    struct buffer *buffer = drm_find_buffer(file, request->handle);
    if (!buffer)
        return -ENOENT;
    if (!buffer->shareable)
        return kernel_refuse(EPERM, "buffer %u belongs to one address space", request->handle);

    struct dma_buf *dma_buf = malloc(sizeof(*dma_buf));
    if (!dma_buf)
        return -ENOMEM;

    *dma_buf = (struct dma_buf){buffer_hold(buffer), file->device};
    request->fd = descriptor_create(&dma_buf_type, dma_buf);
    if (request->fd < 0)
        release_dma_buf(dma_buf);
    return MIN(request->fd, 0);
}

static int ioctl_fd_to_handle(struct drm_file *file, void *argument)
{
    struct drm_prime_handle *request = argument;
    const struct dma_buf *dma_buf = descriptor_object(request->fd, &dma_buf_type);
    if (!dma_buf)
        return kernel_refuse(EINVAL, "descriptor %d is not a dma-buf", request->fd);
    if (dma_buf->device != file->device)
        return kernel_refuse(EINVAL, "another device's dma-buf is not modelled");

    /* As in Linux, a file has one handle for a buffer, and one GEM_CLOSE ends it. */
    for (request->handle = 1; request->handle <= file->buffers.capacity; request->handle++) {
        if (handles_find(&file->buffers, request->handle) == dma_buf->buffer)
            return 0;
    }
    return drm_add_buffer(file, buffer_hold(dma_buf->buffer), &request->handle);
}

const struct drm_ioctl prime_ioctls[] = {
    DRM_IOCTL_ROW(PRIME_HANDLE_TO_FD, ioctl_handle_to_fd),
    DRM_IOCTL_ROW(PRIME_FD_TO_HANDLE, ioctl_fd_to_handle),
    {0},
};
