/* AMDGPU_CS: from a list of chunks to a job. */
#include "hw/amd/pm4/packets.h"
#include "model/amd/amdgpu/context.h"
#include "model/kernel/kernel.h"
#include "model/kernel/syncobj.h"

#include <amdgpu_drm.h>
#include <errno.h>
#include <stdlib.h>

#define IB_FLAGS                                                                              \
    (AMDGPU_IB_FLAG_PREAMBLE | AMDGPU_IB_FLAG_PREEMPT | AMDGPU_IB_FLAG_TC_WB_NOT_INVALIDATE | \
     AMDGPU_IB_FLAG_EMIT_MEM_SYNC)

#define MAX_IB_WORDS FIELD_MAX(INDIRECT_BUFFER__IB_SIZE)

struct submission {
    struct drm_file *file;
    struct amdgpu_context *context;
    struct queue *queue;
    struct amdgpu_job *job;
    uint64_t number; /* Among all of the device's */
    unsigned parts;  /* Those of enum part that it has */
};

/* What only one chunk of a submission may give. */
enum part {
    PART_USER_FENCE = 1 << 0,
    PART_BUFFER_LIST = 1 << 1,
    PART_SIGNALS = 1 << 2,
};

/* A chunk is an array of items. Each of the steps below may have a function for an item. */
enum step {
    STEP_WAIT, /* It may give up the lock, so it comes before all that depends on other objects. */
    STEP_BUILD,
    STEP_SIGNAL, /* The job is submitted, and only a want of memory can fail. */
    STEP_COUNT,
};

struct chunk_kind {
    size_t item_B;
    bool is_array;
    enum part part;
    int (*steps[STEP_COUNT])(struct submission *submission, const void *item);
};

static int add_ib(struct submission *submission, const void *item)
{
    const struct drm_amdgpu_cs_chunk_ib *ib = item;
    struct amdgpu_job *job = submission->job;

    struct queue *queue;
    int error =
        amdgpu_context_queue(submission->context, ib->ip_type, ib->ip_instance, ib->ring, &queue);
    if (error)
        return error;

    if (submission->queue && submission->queue != queue)
        return kernel_refuse(EINVAL, "a submission to several rings is not modelled");
    if (job->ib_count == amdgpu_max_ibs(ib->ip_type))
        return kernel_refuse(EINVAL, "a submission takes at most %u IBs", job->ib_count);
    if (ib->ib_bytes / sizeof(uint32_t) > MAX_IB_WORDS)
        return kernel_refuse(EINVAL, "an IB has at most %u words", MAX_IB_WORDS);
    if (ib->flags & ~IB_FLAGS)
        return kernel_refuse(EINVAL, "the IB flags 0x%x are not modelled", ib->flags & ~IB_FLAGS);

    submission->queue = queue;
    job->ibs[job->ib_count++] = (struct cp_ib){
        .address = ib->va_start,
        .size_words = ib->ib_bytes / sizeof(uint32_t),
        .invalidate_caches = ib->flags & AMDGPU_IB_FLAG_EMIT_MEM_SYNC,
    };
    return 0;
}

static int add_user_fence(struct submission *submission, const void *item)
{
    const struct drm_amdgpu_cs_chunk_fence *fence = item;
    struct buffer *buffer = drm_find_buffer(submission->file, fence->handle);
    if (!buffer)
        return -EINVAL;
    if (buffer->size_B != KERNEL_PAGE_B || !buffer->heap ||
        fence->offset > KERNEL_PAGE_B - sizeof(uint64_t))
        return kernel_refuse(EINVAL, "a user fence must lie in a buffer of one page");

    submission->job->user_fence = buffer_hold(buffer);
    submission->job->user_fence_offset = fence->offset;
    return 0;
}

static int list_buffers(struct submission *submission, const void *item)
{
    const struct drm_amdgpu_bo_list_in *list = item;
    const uint8_t *entries = user_pointer(list->bo_info_ptr);
    if (list->bo_number && (!entries || list->bo_info_size < sizeof(uint32_t)))
        return -EFAULT;

    for (size_t i = 0; i < list->bo_number; i++) {
        uint32_t handle;
        memcpy(&handle, entries + i * list->bo_info_size, sizeof(handle));

        struct buffer *buffer = drm_find_buffer(submission->file, handle);
        if (!buffer)
            return -ENOENT;
        buffer->listed_in = submission->number;
    }
    return 0;
}

static int wait_for_submission(struct submission *submission, const void *item)
{
    struct fence *fence;
    int error = amdgpu_find_fence(submission->file, item, &fence);
    return error ? error : fence_include(&submission->job->base.dependency, fence);
}

static int wait_for_point(struct submission *submission, const void *item)
{
    const struct drm_amdgpu_cs_chunk_syncobj *wait = item;
    struct fence *fence;
    int error =
        syncobj_find_fence(submission->file, wait->handle, wait->point, wait->flags, &fence);
    return error ? error : fence_include(&submission->job->base.dependency, fence);
}

static int wait_for_binary(struct submission *submission, const void *handle)
{
    struct drm_amdgpu_cs_chunk_syncobj wait = {.handle = *(const uint32_t *)handle};
    return wait_for_point(submission, &wait);
}

/* The items of both kinds of signal start with the handle. */
static int check_syncobj(struct submission *submission, const void *handle)
{
    return syncobj_check(submission->file, *(const uint32_t *)handle) ? -EINVAL : 0;
}

static int signal_point(struct submission *submission, const void *item)
{
    const struct drm_amdgpu_cs_chunk_syncobj *signal = item;
    return syncobj_set_fence(submission->file, signal->handle, signal->point,
                             submission->job->base.fence);
}

static int signal_binary(struct submission *submission, const void *handle)
{
    struct drm_amdgpu_cs_chunk_syncobj signal = {.handle = *(const uint32_t *)handle};
    return signal_point(submission, &signal);
}

#define ONE(name) .item_B = sizeof(struct drm_amdgpu_##name)
#define ARRAY_OF(name) ONE(name), .is_array = true

static const struct chunk_kind chunk_kinds[] = {
    [AMDGPU_CHUNK_ID_IB] = {ONE(cs_chunk_ib), .steps = {[STEP_BUILD] = add_ib}},
    [AMDGPU_CHUNK_ID_FENCE] = {ONE(cs_chunk_fence), .part = PART_USER_FENCE,
                               .steps = {[STEP_BUILD] = add_user_fence}},
    [AMDGPU_CHUNK_ID_BO_HANDLES] = {ONE(bo_list_in), .part = PART_BUFFER_LIST,
                                    .steps = {[STEP_BUILD] = list_buffers}},
    [AMDGPU_CHUNK_ID_DEPENDENCIES] = {ARRAY_OF(cs_chunk_dep), .steps = {wait_for_submission}},
    [AMDGPU_CHUNK_ID_SYNCOBJ_IN] = {ARRAY_OF(cs_chunk_sem), .steps = {wait_for_binary}},
    [AMDGPU_CHUNK_ID_SYNCOBJ_OUT] = {ARRAY_OF(cs_chunk_sem), .part = PART_SIGNALS,
                                     .steps = {NULL, check_syncobj, signal_binary}},
    [AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_WAIT] = {ARRAY_OF(cs_chunk_syncobj),
                                               .steps = {wait_for_point}},
    [AMDGPU_CHUNK_ID_SYNCOBJ_TIMELINE_SIGNAL] = {ARRAY_OF(cs_chunk_syncobj), .part = PART_SIGNALS,
                                                 .steps = {NULL, check_syncobj, signal_point}},
};

static int take_chunk(struct submission *submission, const struct drm_amdgpu_cs_chunk *chunk,
                      enum step step)
{
    if (!chunk || (chunk->length_dw && !chunk->chunk_data))
        return -EFAULT;
    if (chunk->chunk_id >= ARRAY_LENGTH(chunk_kinds) || !chunk_kinds[chunk->chunk_id].item_B)
        return kernel_refuse(EINVAL, "chunks of kind %u are not modelled", chunk->chunk_id);

    const struct chunk_kind *kind = &chunk_kinds[chunk->chunk_id];
    if (step == STEP_BUILD) {
        if (submission->parts & kind->part)
            return kernel_refuse(EINVAL, "a chunk of kind %u repeats an earlier one",
                                 chunk->chunk_id);
        submission->parts |= kind->part;
    }

    size_t count = chunk->length_dw * sizeof(uint32_t) / kind->item_B;
    if (!kind->is_array) {
        if (!count)
            return kernel_refuse(EINVAL, "a chunk of kind %u is too short", chunk->chunk_id);
        count = 1;
    }

    int error = 0;
    const uint8_t *items = user_pointer(chunk->chunk_data);
    for (size_t i = 0; i < count && kind->steps[step] && !error; i++)
        error = kind->steps[step](submission, items + i * kind->item_B);
    return error;
}

static int take_chunks(struct submission *submission, const struct drm_amdgpu_cs_in *in,
                       enum step step)
{
    int error = 0;
    const uint64_t *chunks = user_pointer(in->chunks);
    for (uint32_t i = 0; i < in->num_chunks && !error; i++)
        error = take_chunk(submission, user_pointer(chunks[i]), step);
    return error;
}

static int build_job(struct submission *submission, const struct drm_amdgpu_cs_in *in)
{
    int error = take_chunks(submission, in, STEP_WAIT);
    if (error)
        return error;

    if (submission->context->base.failed_check)
        return -ECANCELED;

    submission->number = ++amdgpu_device_of(submission->file)->submission_count;
    error = take_chunks(submission, in, STEP_BUILD);
    if (error)
        return error;
    if (!submission->queue)
        return kernel_refuse(EINVAL, "the submission has no IB");

    struct job *job = &submission->job->base;
    job->fence = fence_create();
    if (!job->fence)
        return -ENOMEM;
    return address_space_view(&submission->file->space, submission->number, &job->view);
}

static int submit(struct submission *submission, const struct drm_amdgpu_cs_in *in, __u64 *sequence)
{
    submission->job = calloc(1, sizeof(struct amdgpu_job) + in->num_chunks * sizeof(struct cp_ib));
    if (!submission->job)
        return -ENOMEM;

    struct job *job = &submission->job->base;
    int error = build_job(submission, in);
    if (error) {
        job_clear(job);
        amdgpu_job_free(job);
        return error;
    }

    /* The queue's thread cannot take the job before this call gives up the lock. */
    *sequence = queue_submit(submission->queue, job);
    if (!take_chunks(submission, in, STEP_SIGNAL))
        return 0;

    context_lose_for_memory(&submission->context->base);
    return -ECANCELED;
}

int amdgpu_ioctl_cs(struct drm_file *file, void *argument)
{
    union drm_amdgpu_cs *request = argument;
    struct drm_amdgpu_cs_in in = request->in;
    if (!in.num_chunks || !in.chunks)
        return kernel_refuse(EINVAL, "the submission has no chunks");
    if (in.flags)
        return kernel_refuse(EINVAL, "unknown flags 0x%x", in.flags);
    if (in.bo_list_handle)
        return kernel_refuse(ENOENT, "there is no buffer list %u", in.bo_list_handle);

    struct submission submission = {.file = file, .context = amdgpu_context_hold(file, in.ctx_id)};
    if (!submission.context)
        return -EINVAL;

    int error = submit(&submission, &in, &request->out.handle);
    amdgpu_context_release(submission.context);
    return error;
}
