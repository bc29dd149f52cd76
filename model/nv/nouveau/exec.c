/* EXEC: from a list of pushes to a job. Nothing here waits, so no object can go meanwhile. */
#include "hw/nv/nouveau.h"
#include "model/kernel/syncobj.h"
#include "model/nv/channel/job.h"
#include "model/nv/nouveau/nouveau.h"

#include <errno.h>

static int read_sync(uint64_t array, uint32_t index, uint32_t *handle, uint64_t *point)
{
    if (!array)
        return -EFAULT;

    const struct drm_nouveau_sync *sync =
        (const struct drm_nouveau_sync *)user_pointer(array) + index;
    unsigned type = sync->flags & DRM_NOUVEAU_SYNC_TYPE_MASK;
    *handle = sync->handle;
    *point = type == DRM_NOUVEAU_SYNC_TIMELINE_SYNCOBJ ? sync->timeline_value : 0;
    return type > DRM_NOUVEAU_SYNC_TIMELINE_SYNCOBJ
               ? kernel_refuse(EOPNOTSUPP, "unknown type %u of sync", type)
               : 0;
}

int nouveau_wait_for_syncs(struct drm_file *file, uint64_t array, uint32_t count,
                           struct fence **all)
{
    int error = 0;
    for (uint32_t i = 0; i < count && !error; i++) {
        uint32_t handle;
        uint64_t point;
        struct fence *fence;
        error = read_sync(array, i, &handle, &point);
        if (!error)
            error = syncobj_find_fence(file, handle, point, 0, &fence);
        if (!error)
            error = fence_include(all, fence);
    }
    return error;
}

int nouveau_signal_syncs(struct drm_file *file, uint64_t array, uint32_t count, struct fence *fence)
{
    int error = 0;
    for (uint32_t i = 0; i < count && !error; i++) {
        uint32_t handle;
        uint64_t point;
        error = read_sync(array, i, &handle, &point);
        if (!error)
            error =
                fence ? syncobj_set_fence(file, handle, point, fence) : syncobj_check(file, handle);
    }
    return error;
}

static int build_job(struct drm_file *file, const struct drm_nouveau_exec *request,
                     struct channel_job *job)
{
    const struct drm_nouveau_exec_push *pushes = user_pointer(request->push_ptr);
    if (request->push_count && !pushes)
        return -EFAULT;

    for (uint32_t i = 0; i < request->push_count; i++) {
        if (pushes[i].va_len > NOUVEAU_MAX_PUSH_B ||
            (pushes[i].va | pushes[i].va_len) % sizeof(uint32_t))
            return kernel_refuse(EINVAL, "push %u is too long, or not of whole words", i);
        job->pushes[job->push_count++] =
            (struct push){pushes[i].va, pushes[i].va_len / sizeof(uint32_t)};
    }

    int error = nouveau_signal_syncs(file, request->sig_ptr, request->sig_count, NULL);
    if (!error)
        error = nouveau_wait_for_syncs(file, request->wait_ptr, request->wait_count,
                                       &job->base.dependency);
    if (error)
        return error;

    job->base.fence = fence_create();
    return job->base.fence ? address_space_view(&file->space, 0, &job->base.view) : -ENOMEM;
}

int nouveau_ioctl_exec(struct drm_file *file, void *argument)
{
    const struct drm_nouveau_exec *request = argument;
    if (!nouveau_file_of(file)->has_space)
        return kernel_refuse(ENOSYS, "there was no VM_INIT");

    struct nouveau_channel *channel = nouveau_find_channel(file, request->channel);
    if (!channel)
        return -ENOENT;
    if (channel->base.failed_check)
        return -ENODEV;
    if (request->push_count > NOUVEAU_MAX_PUSHES)
        return kernel_refuse(EINVAL, "a submission takes at most %u pushes", NOUVEAU_MAX_PUSHES);

    struct channel_job *job = channel_job_create(request->push_count);
    if (!job)
        return -ENOMEM;
    job->objects = channel->objects;

    int error = build_job(file, request, job);
    if (error) {
        channel_job_destroy(job);
        return error;
    }

    /* The queue's thread cannot take the job before this call gives up the lock. */
    queue_submit(channel->queue, &job->base);
    if (!nouveau_signal_syncs(file, request->sig_ptr, request->sig_count, job->base.fence))
        return 0;

    context_lose_for_memory(&channel->base);
    return -ENODEV;
}
