/* Cuts submissions into jobs. */
#include "winsys/backend.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* While other processes hold the GPU's memory, a job may find none for a moment. */
#define MEMORY_RETRIES 100
#define MEMORY_RETRY_US 1000

/* Leaves out point 0, which is always reached, and returns how many others there are. */
static uint32_t copy_points(struct winsys_point *to, const struct winsys_point *from,
                            uint32_t count)
{
    uint32_t copied = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (from[i].value)
            to[copied++] = from[i];
    }
    return copied;
}

static int send_job(struct winsys_device *device, uint32_t queue, const struct winsys_job *job)
{
    for (unsigned retries = 0;; retries++) {
        int error = device->adapter.backend->submit(device, queue, job);
        if (error != ENOMEM || retries == MEMORY_RETRIES)
            return error;
        usleep(MEMORY_RETRY_US);
    }
}

/* A part ends after a segment that does not need the next, if it can hold one. */
static uint32_t find_end_of_part(const struct winsys_submission *submission, uint32_t first)
{
    uint32_t limit = first + WINSYS_MAX_JOB_SEGMENTS - 1;
    if (limit >= submission->segment_count)
        return submission->segment_count;

    uint32_t end = limit;
    while (end > first && submission->segments[end - 1].needs_next)
        end--;
    return end > first ? end : limit;
}

/* A queue runs its jobs in order, so the first one takes the waits and the last one the signals. */
enum winsys_result winsys_queue_submit(struct winsys_device *device, uint32_t queue,
                                       const struct winsys_submission *submission)
{
    size_t point_count = (size_t)submission->wait_count + submission->signal_count;
    struct winsys_point *points = malloc(MAX(point_count, 1) * sizeof(*points));
    if (!points)
        return WINSYS_NO_HOST_MEMORY;

    uint32_t sent = 0;
    int error;
    do {
        struct winsys_job job = {
            .segments = {submission->preamble},
            .segment_count = 1,
            .points = points,
        };
        if (sent == 0)
            job.wait_count = copy_points(points, submission->waits, submission->wait_count);
        for (uint32_t end = find_end_of_part(submission, sent); sent < end; sent++)
            job.segments[job.segment_count++] = submission->segments[sent];
        if (sent == submission->segment_count)
            job.signal_count =
                copy_points(points + job.wait_count, submission->signals, submission->signal_count);

        error = send_job(device, queue, &job);
    } while (!error && sent < submission->segment_count);

    free(points);
    return winsys_result_of(error, "run a submission");
}
