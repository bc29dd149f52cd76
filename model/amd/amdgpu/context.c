#include "model/amd/amdgpu/context.h"

#include "model/kernel/kernel.h"
#include "model/kernel/stats.h"

#include <amdgpu_drm.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static bool run_job(void *cp, struct job *base, struct fault *fault)
{
    const struct amdgpu_job *job = CONTAINER_OF(base, struct amdgpu_job, base);
    if (!cp_run(cp, job->ibs, job->ib_count, base->view.mappings, base->view.count, fault))
        return false;

    if (job->user_fence) {
        atomic_thread_fence(memory_order_release);
        memcpy(job->user_fence->host + job->user_fence_offset, &base->sequence, sizeof(uint64_t));
    }
    return true;
}

void amdgpu_job_free(struct job *base)
{
    struct amdgpu_job *job = CONTAINER_OF(base, struct amdgpu_job, base);
    buffer_release(job->user_fence);
    free(job);
}

static void destroy_engine(void *cp)
{
    cp_destroy(cp);
}

static const struct queue_operations queue_operations = {run_job, amdgpu_job_free, destroy_engine};

static struct queue *start_queue(struct amdgpu_context *context, bool is_gfx, uint32_t ring)
{
    struct cp *cp = cp_create(context->chip, is_gfx ? CP_RING_GFX : CP_RING_COMPUTE,
                              kernel_checks_enabled(), &context->base.stopped);
    if (!cp)
        return NULL;

    char name[32];
    snprintf(name, sizeof(name), "%s ring %u", is_gfx ? "graphics" : "compute", ring);

    struct queue *queue = queue_create(&context->base, name, &queue_operations, cp);
    if (!queue)
        cp_destroy(cp);
    return queue;
}

int amdgpu_context_queue(struct amdgpu_context *context, uint32_t ip_type, uint32_t ip_instance,
                         uint32_t ring, struct queue **queue)
{
    if (ip_instance || ring >= amdgpu_ring_count(ip_type))
        return kernel_refuse(EINVAL, "instance %u of IP type %u has no ring %u", ip_instance,
                             ip_type, ring);

    bool is_gfx = ip_type == AMDGPU_HW_IP_GFX;
    struct queue **slot = &context->queues[is_gfx ? ring : AMDGPU_GFX_RINGS + ring];
    if (!*slot)
        *slot = start_queue(context, is_gfx, ring);

    *queue = *slot;
    return *queue ? 0 : -ENOMEM;
}

struct amdgpu_context *amdgpu_context_hold(struct drm_file *file, uint32_t handle)
{
    struct amdgpu_context *context = handles_find(&file->contexts, handle);
    if (context)
        context->references++;
    else
        kernel_refuse(EINVAL, "there is no context %u", handle);
    return context;
}

void amdgpu_context_release(void *object)
{
    struct amdgpu_context *context = object;
    if (--context->references)
        return;

    int64_t deadline_ns = kernel_time_ns() + QUEUE_DRAIN_TIMEOUT_NS;
    for (unsigned i = 0; i < ARRAY_LENGTH(context->queues); i++) {
        if (context->queues[i])
            queue_destroy(context->queues[i], deadline_ns);
    }
    free(context);
}

static int create_context(struct drm_file *file, int32_t priority, uint32_t *handle)
{
    /* The model stands for the kernel as an unprivileged program sees it. */
    if (priority == AMDGPU_CTX_PRIORITY_HIGH || priority == AMDGPU_CTX_PRIORITY_VERY_HIGH)
        return -EACCES;

    struct amdgpu_context *context = calloc(1, sizeof(*context));
    *handle = context ? handles_add(&file->contexts, context) : 0;
    if (!*handle) {
        free(context);
        return -ENOMEM;
    }

    context->chip = amdgpu_device_of(file)->chip;
    context->base.record = &file->fault;
    context->references = 1;

    /* The statistics have these lines even if nothing runs. */
    stats_add(NULL, "instructions", 0);
    stats_add(NULL, "cycles", 0);
    return 0;
}

int amdgpu_ioctl_ctx(struct drm_file *file, void *argument)
{
    union drm_amdgpu_ctx *request = argument;
    struct drm_amdgpu_ctx_in in = request->in;
    union drm_amdgpu_ctx_out *out = &request->out;
    memset(out, 0, sizeof(*out));

    uint32_t max_flags =
        in.op == AMDGPU_CTX_OP_SET_STABLE_PSTATE ? AMDGPU_CTX_STABLE_PSTATE_PEAK : 0;
    if (in.flags > max_flags)
        return kernel_refuse(EINVAL, "unknown flags 0x%x", in.flags);
    if (in.op == AMDGPU_CTX_OP_ALLOC_CTX)
        return create_context(file, in.priority, &out->alloc.ctx_id);

    struct amdgpu_context *context = handles_find(&file->contexts, in.ctx_id);
    if (!context)
        return kernel_refuse(EINVAL, "there is no context %u", in.ctx_id);

    switch (in.op) {
    case AMDGPU_CTX_OP_FREE_CTX:
        amdgpu_context_release(handles_remove(&file->contexts, in.ctx_id));
        return 0;
    case AMDGPU_CTX_OP_QUERY_STATE:
        out->state.reset_status =
            context->base.failed_check ? AMDGPU_CTX_UNKNOWN_RESET : AMDGPU_CTX_NO_RESET;
        return 0;
    case AMDGPU_CTX_OP_QUERY_STATE2:
        if (context->base.failed_check)
            out->state.flags = AMDGPU_CTX_QUERY2_FLAGS_RESET | AMDGPU_CTX_QUERY2_FLAGS_GUILTY;
        return 0;
    case AMDGPU_CTX_OP_GET_STABLE_PSTATE:
        out->pstate.flags = context->stable_pstate;
        return 0;
    case AMDGPU_CTX_OP_SET_STABLE_PSTATE:
        context->stable_pstate = in.flags;
        return 0;
    default:
        return kernel_refuse(EINVAL, "unknown operation %u", in.op);
    }
}

int amdgpu_find_fence(struct drm_file *file, const struct drm_amdgpu_cs_chunk_dep *name,
                      struct fence **fence)
{
    struct amdgpu_context *context = amdgpu_context_hold(file, name->ctx_id);
    if (!context)
        return -EINVAL;

    struct queue *queue;
    int error = amdgpu_context_queue(context, name->ip_type, name->ip_instance, name->ring, &queue);
    if (!error) {
        /* A sequence number of all ones means the last. */
        uint64_t last = queue_last_sequence(queue);
        if (name->handle <= last || name->handle == UINT64_MAX)
            *fence = queue_find_fence(queue, MIN(name->handle, last));
        else
            error = kernel_refuse(EINVAL, "there is no submission %llu yet", name->handle);
    }

    amdgpu_context_release(context);
    return error;
}

int amdgpu_ioctl_wait_cs(struct drm_file *file, void *argument)
{
    union drm_amdgpu_wait_cs *request = argument;
    struct drm_amdgpu_wait_cs_in in = request->in;
    struct drm_amdgpu_cs_chunk_dep name = {in.ip_type, in.ip_instance, in.ring, in.ctx_id,
                                           in.handle};

    struct fence *fence;
    int error = amdgpu_find_fence(file, &name, &fence);
    if (error)
        return error;

    int64_t deadline_ns = (int64_t)MIN(in.timeout, (uint64_t)KERNEL_FOR_EVER);
    while (!fence_is_signalled(fence) && kernel_wait(deadline_ns))
        continue;

    *request = (union drm_amdgpu_wait_cs){.out.status = !fence_is_signalled(fence)};
    fence_release(fence);
    return 0;
}
