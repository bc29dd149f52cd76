#include "model/kernel/drm.h"

#include "model/kernel/dma_buf.h"
#include "model/kernel/kernel.h"
#include "model/kernel/syncobj.h"

#include <drm.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

struct buffer *drm_find_buffer(struct drm_file *file, uint32_t handle)
{
    struct buffer *buffer = handles_find(&file->buffers, handle);
    if (!buffer)
        kernel_refuse(ENOENT, "there is no buffer %u", handle);
    return buffer;
}

int drm_add_buffer(struct drm_file *file, struct buffer *buffer, uint32_t *handle)
{
    *handle = buffer ? handles_add(&file->buffers, buffer) : 0;
    if (*handle)
        return 0;

    buffer_release(buffer);
    return -ENOMEM;
}

/* The caller learns the length first, and adds the terminator itself. */
static void copy_text(char *buffer, __kernel_size_t *length, const char *text)
{
    size_t text_length = strlen(text);
    if (buffer)
        memcpy(buffer, text, MIN(*length, text_length));
    *length = text_length;
}

static int ioctl_version(struct drm_file *file, void *argument)
{
    const struct drm_driver *driver = file->device->driver;
    struct drm_version *version = argument;

    version->version_major = driver->version_major;
    version->version_minor = driver->version_minor;
    version->version_patchlevel = 0;
    copy_text(version->name, &version->name_len, driver->name);
    copy_text(version->date, &version->date_len, "0");
    copy_text(version->desc, &version->desc_len, "Scoria's model");
    return 0;
}

static int ioctl_get_client(MAYBE_UNUSED struct drm_file *file, void *argument)
{
    struct drm_client *client = argument;
    if (client->idx)
        return -EINVAL;

    *client = (struct drm_client){.auth = 1, .pid = getpid(), .uid = getuid()};
    return 0;
}

static int ioctl_get_cap(MAYBE_UNUSED struct drm_file *file, void *argument)
{
    struct drm_get_cap *request = argument;
    request->value = request->capability == DRM_CAP_SYNCOBJ ||
                     request->capability == DRM_CAP_SYNCOBJ_TIMELINE ||
                     request->capability == DRM_CAP_TIMESTAMP_MONOTONIC;
    if (request->capability == DRM_CAP_PRIME)
        request->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
    return 0;
}

static int ioctl_gem_close(struct drm_file *file, void *argument)
{
    const struct drm_gem_close *request = argument;
    struct buffer *buffer = handles_remove(&file->buffers, request->handle);
    if (!buffer)
        return kernel_refuse(EINVAL, "there is no buffer %u", request->handle);

    if (file->device->driver->closing_unbinds)
        address_space_unbind_buffer(&file->space, buffer);
    buffer_release(buffer);
    return 0;
}

static const struct drm_ioctl core_ioctls[] = {
    DRM_IOCTL_ROW(VERSION, ioctl_version),
    DRM_IOCTL_ROW(GET_CLIENT, ioctl_get_client),
    DRM_IOCTL_ROW(GET_CAP, ioctl_get_cap),
    DRM_IOCTL_ROW(GEM_CLOSE, ioctl_gem_close),
    {0},
};

static const struct drm_ioctl *find_ioctl(const struct drm_driver *driver, unsigned long request)
{
    const struct drm_ioctl *tables[] = {driver->ioctls, syncobj_ioctls, prime_ioctls, core_ioctls};
    for (unsigned i = 0; i < ARRAY_LENGTH(tables); i++) {
        for (const struct drm_ioctl *row = tables[i]; row->handler; row++) {
            if (_IOC_NR(row->request) == _IOC_NR(request))
                return row;
        }
    }
    return NULL;
}

/* As in Linux, only the number selects the ioctl, so that its argument can grow with time. */
static int file_ioctl(void *object, unsigned long request, void *argument)
{
    struct drm_file *file = object;
    if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
        return -ENOTTY;

    const struct drm_ioctl *row = find_ioctl(file->device->driver, request);
    kernel_set_call_name(row ? row->name : "an ioctl");
    if (!row)
        return kernel_refuse(EINVAL, "number 0x%lx is not modelled", _IOC_NR(request));
    if (!argument)
        return -EFAULT;

    _Alignas(uint64_t) uint8_t copy[DRM_MAX_ARGUMENT_B] = {0};
    size_t size_B = MIN(_IOC_SIZE(request), _IOC_SIZE(row->request));
    unsigned direction = _IOC_DIR(request & row->request);

    if (direction & _IOC_WRITE)
        memcpy(copy, argument, size_B);
    int result = row->handler(file, copy);
    if (direction & _IOC_READ)
        memcpy(argument, copy, size_B);
    return result;
}

static int file_mmap(void *object, void **address, size_t size_B, int protection, int flags,
                     off_t offset)
{
    const struct drm_file *file = object;
    kernel_set_call_name("mmap");

    for (uint32_t handle = 1; handle <= file->buffers.capacity; handle++) {
        const struct buffer *buffer = handles_find(&file->buffers, handle);
        if (buffer && buffer->mappable && buffer->offset == (uint64_t)offset)
            return buffer_mmap(buffer, 0, address, size_B, protection, flags);
    }
    return kernel_refuse(EINVAL, "no buffer has the offset 0x%" PRIx64, (uint64_t)offset);
}

static void file_release(void *object)
{
    struct drm_file *file = object;
    handles_clear(&file->contexts, file->device->driver->destroy_context);
    handles_clear(&file->syncobjs, syncobj_release);
    handles_clear(&file->buffers, buffer_release);
    address_space_clear(&file->space);

    if (file->device->driver->clear_file)
        file->device->driver->clear_file(file);
    free(file);
}

static struct gpu_fault file_fault(void *object)
{
    return ((const struct drm_file *)object)->fault;
}

const struct descriptor_type drm_file_type = {
    .first_fault = file_fault,
    .release = file_release,
    .ioctl = file_ioctl,
    .mmap = file_mmap,
};

int drm_open(struct drm_device *device)
{
    struct drm_file *file = calloc(1, device->driver->file_size_B);
    if (!file)
        return -1;
    file->device = device;

    kernel_begin_call();
    int fd = descriptor_create(&drm_file_type, file);
    if (fd < 0)
        free(file);
    return kernel_end_call(fd);
}
