#include "winsys/amdgpu/amdgpu.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A job has to fit in the kernel's ring, which on a compute ring holds some 120 buffers. */
#define MAX_JOB_BUFFERS 64

/* While other processes hold the GPU's memory, a job may find none for a moment. */
#define MEMORY_RETRIES 100
#define MEMORY_RETRY_US 1000

/* One call of the CS ioctl: indirect buffers, then a chunk of waits and one of signals. */
struct job {
    struct drm_amdgpu_cs_chunk_ib buffers[MAX_JOB_BUFFERS];
    struct drm_amdgpu_cs_chunk chunks[MAX_JOB_BUFFERS + 2];
    uint64_t chunk_pointers[MAX_JOB_BUFFERS + 2];
    uint32_t buffer_count;
    uint32_t chunk_count;
};

struct kernel_points {
    struct drm_amdgpu_cs_chunk_syncobj *at;
    uint32_t count;
};

static void add_chunk(struct job *job, uint32_t id, const void *data, size_t size_B)
{
    struct drm_amdgpu_cs_chunk *chunk = &job->chunks[job->chunk_count];
    *chunk = (struct drm_amdgpu_cs_chunk){id, size_B / sizeof(uint32_t), (uintptr_t)data};
    job->chunk_pointers[job->chunk_count++] = (uintptr_t)chunk;
}

static void add_buffer(struct job *job, uint32_t ring, struct winsys_segment segment)
{
    struct drm_amdgpu_cs_chunk_ib *buffer = &job->buffers[job->buffer_count++];
    *buffer = (struct drm_amdgpu_cs_chunk_ib){
        .va_start = segment.address,
        .ib_bytes = segment.size_B,
        .ip_type = AMDGPU_HW_IP_COMPUTE,
        .ring = ring,
    };
    add_chunk(job, AMDGPU_CHUNK_ID_IB, buffer, sizeof(*buffer));
}

static void add_points(struct job *job, uint32_t id, struct kernel_points points)
{
    if (points.count)
        add_chunk(job, id, points.at, points.count * sizeof(*points.at));
}

/* Leaves out point 0, which is always reached. */
static struct kernel_points convert_points(struct drm_amdgpu_cs_chunk_syncobj *storage,
                                           const struct winsys_point *points, uint32_t count)
{
    struct kernel_points converted = {storage, 0};
    for (uint32_t i = 0; i < count; i++) {
        if (points[i].value)
            storage[converted.count++] = (struct drm_amdgpu_cs_chunk_syncobj){
                .handle = points[i].sync.handle,
                .point = points[i].value,
            };
    }
    return converted;
}

static int send_job(struct winsys_device *device, const struct job *job)
{
    for (unsigned retries = 0;; retries++) {
        union drm_amdgpu_cs request = {
            .in.ctx_id = amdgpu_device(device)->context,
            .in.num_chunks = job->chunk_count,
            .in.chunks = (uintptr_t)job->chunk_pointers,
        };
        int error = winsys_ioctl(device, DRM_IOCTL_AMDGPU_CS, &request);
        if (error != ENOMEM || retries == MEMORY_RETRIES)
            return error;
        usleep(MEMORY_RETRY_US);
    }
}

/* A ring runs its jobs in order, so the first one takes the waits and the last one the signals. */
static int send_jobs(struct winsys_device *device, uint32_t ring,
                     const struct winsys_submission *submission, struct kernel_points waits,
                     struct kernel_points signals)
{
    uint32_t sent = 0;
    int error;
    do {
        struct job job;
        job.buffer_count = 0;
        job.chunk_count = 0;
        bool is_first = sent == 0;

        add_buffer(&job, ring, submission->preamble);
        while (sent < submission->segment_count && job.buffer_count < MAX_JOB_BUFFERS)
            add_buffer(&job, ring, submission->segments[sent++]);

        if (is_first)
            add_points(&job, AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT, waits);
        if (sent == submission->segment_count)
            add_points(&job, AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL, signals);
        error = send_job(device, &job);
    } while (!error && sent < submission->segment_count);
    return error;
}

enum winsys_result amdgpu_submit(struct winsys_device *device, uint32_t queue,
                                 const struct winsys_submission *submission)
{
    size_t point_count = (size_t)submission->wait_count + submission->signal_count;
    struct drm_amdgpu_cs_chunk_syncobj *storage = malloc(MAX(point_count, 1) * sizeof(*storage));
    if (!storage)
        return WINSYS_NO_HOST_MEMORY;

    struct kernel_points waits = convert_points(storage, submission->waits, submission->wait_count);
    struct kernel_points signals =
        convert_points(storage + waits.count, submission->signals, submission->signal_count);
    int error = send_jobs(device, queue, submission, waits, signals);

    free(storage);
    return winsys_result_of(error, "run a submission");
}
