#include "winsys/amdgpu/amdgpu.h"

#include <errno.h>
#include <stdlib.h>

/* One for each indirect buffer, and one each for the waits, the signals and the buffers. */
#define MAX_CHUNKS (WINSYS_MAX_JOB_SEGMENTS + 3)

struct chunk_list {
    struct drm_amdgpu_cs_chunk chunks[MAX_CHUNKS];
    uint64_t pointers[MAX_CHUNKS];
    uint32_t count;
};

static void add_chunk(struct chunk_list *list, uint32_t id, const void *data, size_t size_B)
{
    if (!size_B)
        return;

    struct drm_amdgpu_cs_chunk *chunk = &list->chunks[list->count];
    *chunk = (struct drm_amdgpu_cs_chunk){id, size_B / sizeof(uint32_t), (uintptr_t)data};
    list->pointers[list->count++] = (uintptr_t)chunk;
}

/* Expects the lock of the shared buffers held, so that none is closed meanwhile. */
static int send_with_shared_buffers(struct winsys_device *device, uint32_t context,
                                    struct chunk_list *list)
{
    struct drm_amdgpu_bo_list_entry *entries =
        calloc(MAX(device->shared_count, 1), sizeof(*entries));
    if (!entries)
        return ENOMEM;

    for (uint32_t i = 0; i < device->shared_count; i++)
        entries[i].bo_handle = device->shared[i].handle;

    const struct drm_amdgpu_bo_list_in buffers = {
        .bo_number = device->shared_count,
        .bo_info_size = sizeof(*entries),
        .bo_info_ptr = (uintptr_t)entries,
    };
    add_chunk(list, AMDGPU_CHUNK_ID_BO_HANDLES, &buffers,
              device->shared_count ? sizeof(buffers) : 0);

    union drm_amdgpu_cs request = {
        .in.ctx_id = context,
        .in.num_chunks = list->count,
        .in.chunks = (uintptr_t)list->pointers,
    };
    int error = winsys_ioctl(device, DRM_IOCTL_AMDGPU_CS, &request);
    free(entries);
    return error;
}

int amdgpu_submit(struct winsys_device *device, uint32_t queue, const struct winsys_job *job)
{
    uint32_t point_count = job->wait_count + job->signal_count;
    struct drm_amdgpu_cs_chunk_syncobj *points = calloc(MAX(point_count, 1), sizeof(*points));
    if (!points)
        return ENOMEM;

    bool can_draw = queue < device->drawing_queue_count;
    struct chunk_list list = {0};
    struct drm_amdgpu_cs_chunk_ib buffers[WINSYS_MAX_JOB_SEGMENTS];
    for (uint32_t i = 0; i < job->segment_count; i++) {
        buffers[i] = (struct drm_amdgpu_cs_chunk_ib){
            .va_start = job->segments[i].address,
            .ib_bytes = job->segments[i].size_B,
            .ip_type = can_draw ? AMDGPU_HW_IP_GFX : AMDGPU_HW_IP_COMPUTE,
            .ring = can_draw ? 0 : queue - device->drawing_queue_count,
        };
        add_chunk(&list, AMDGPU_CHUNK_ID_IB, &buffers[i], sizeof(buffers[i]));
    }

    for (uint32_t i = 0; i < point_count; i++) {
        points[i].handle = job->points[i].sync.handle;
        points[i].point = drm_point(job->points[i]);
    }
    add_chunk(&list, AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT, points,
              job->wait_count * sizeof(*points));
    add_chunk(&list, AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL, points + job->wait_count,
              job->signal_count * sizeof(*points));

    pthread_mutex_lock(&device->shared_lock);
    int error = send_with_shared_buffers(
        device, amdgpu_device(device)->contexts[can_draw ? queue : 0], &list);
    pthread_mutex_unlock(&device->shared_lock);

    free(points);
    return error;
}
