/* Submissions, from the call until their timestamps have been read. */
#include "layers/trace/track.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>

struct submission {
    STAILQ_ENTRY(submission) in_timeline;
    struct marks marks;
    int64_t start_ns;
    VkFence fence;     /* the layer's own */
    bool is_submitted; /* until then, only the thread that submits may use the fence */
};

/* One queue's. */
struct timeline {
    struct timeline *next;
    VkQueue queue;
    struct track track;
    STAILQ_HEAD(, submission) pending;
    struct marks next_marks; /* of the next submission */
};

/* NULL without memory. */
static struct timeline *timeline_of(struct trace *trace, VkQueue queue)
{
    unsigned count = 0;
    for (struct timeline *timeline = trace->timelines; timeline;
         timeline = timeline->next, count++) {
        if (timeline->queue == queue)
            return timeline;
    }

    struct timeline *timeline = calloc(1, sizeof(*timeline));
    if (!timeline)
        return NULL;

    const VkPhysicalDeviceProperties *properties = &trace->device->properties;
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE + 32];
    snprintf(name, sizeof(name), "Queue %u of %s", count + 1, properties->deviceName);

    timeline->next = trace->timelines;
    timeline->queue = queue;
    timeline->track.id = events_add_track(name);
    timeline->track.ns_per_tick = properties->limits.timestampPeriod;
    STAILQ_INIT(&timeline->pending);
    trace->timelines = timeline;
    return timeline;
}

static void read_ticks(const struct layer_device *device, struct mark *mark)
{
    VkResult result = device->next.GetQueryPoolResults(device->handle, mark->pool, mark->query, 1,
                                                       sizeof(mark->ticks), &mark->ticks,
                                                       sizeof(mark->ticks), VK_QUERY_RESULT_64_BIT);

    mark->has_ticks = result == VK_SUCCESS;
    mark->recording = NULL;
}

static void destroy_submission(const struct layer_device *device, struct timeline *timeline,
                               struct submission *submission)
{
    STAILQ_REMOVE(&timeline->pending, submission, submission, in_timeline);
    device->next.DestroyFence(device->handle, submission->fence, NULL);
    free(submission->marks.at);
    free(submission);
}

static void retire(struct trace *trace, struct timeline *timeline, bool has_run)
{
    struct submission *submission = STAILQ_FIRST(&timeline->pending);

    for (size_t i = 0; i < submission->marks.count && has_run; i++) {
        if (submission->marks.at[i].recording)
            read_ticks(trace->device, &submission->marks.at[i]);
    }

    track_add(&timeline->track, &submission->marks, submission->start_ns);
    destroy_submission(trace->device, timeline, submission);
}

static void retire_finished(struct trace *trace)
{
    for (struct timeline *timeline = trace->timelines; timeline; timeline = timeline->next) {
        while (!STAILQ_EMPTY(&timeline->pending) &&
               STAILQ_FIRST(&timeline->pending)->is_submitted) {
            VkFence fence = STAILQ_FIRST(&timeline->pending)->fence;
            VkResult status = trace->device->next.GetFenceStatus(trace->device->handle, fence);
            if (status == VK_NOT_READY)
                break;

            retire(trace, timeline, status == VK_SUCCESS);
        }
    }
}

/* Parts a recording from the submissions that are still pending. */
static void detach(struct trace *trace, const struct recording *recording, bool has_run)
{
    for (struct timeline *timeline = trace->timelines; timeline; timeline = timeline->next) {
        struct submission *submission = STAILQ_FIRST(&timeline->pending);

        for (; submission; submission = STAILQ_NEXT(submission, in_timeline)) {
            for (size_t i = 0; i < submission->marks.count; i++) {
                struct mark *mark = &submission->marks.at[i];
                if (mark->recording == recording && has_run)
                    read_ticks(trace->device, mark);
                else if (mark->recording == recording)
                    mark->recording = NULL;
            }
        }
    }
}

void queues_collect(struct trace *trace, const struct recording *recording)
{
    retire_finished(trace);
    detach(trace, recording, true);
}

void queues_finish(struct trace *trace)
{
    retire_finished(trace);

    while (trace->timelines) {
        struct timeline *timeline = trace->timelines;
        trace->timelines = timeline->next;

        while (!STAILQ_EMPTY(&timeline->pending))
            retire(trace, timeline, false);

        track_add(&timeline->track, &timeline->next_marks, 0);
        track_finish(&timeline->track);
        free(timeline->next_marks.at);
        free(timeline);
    }
}

/* Running a command buffer again overwrites its timestamps. If the earlier run may not be over,
 * which only simultaneous use allows, its times are lost. */
static void add_command_buffer(struct trace *trace, VkQueue queue, VkCommandBuffer handle)
{
    pthread_mutex_lock(&trace->lock);
    retire_finished(trace);

    struct timeline *timeline = timeline_of(trace, queue);
    const struct recording *recording = handle_map_find(&trace->recordings, (uintptr_t)handle);
    const struct recording *detached = NULL;

    for (size_t i = 0; timeline && recording && i < recording->marks.count; i++) {
        const struct mark *mark = &recording->marks.at[i];
        marks_add(&timeline->next_marks, mark, 1);

        if (mark->recording && mark->recording != detached) {
            detached = mark->recording;
            detach(trace, detached,
                   !(detached->usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT));
        }
    }
    pthread_mutex_unlock(&trace->lock);
}

/* Takes the marks that have been gathered. NULL without memory, and then they are lost. */
static struct submission *add_submission(const struct layer_device *device,
                                         struct timeline *timeline)
{
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    struct submission *submission = calloc(1, sizeof(*submission));
    if (!submission ||
        device->next.CreateFence(device->handle, &info, NULL, &submission->fence) != VK_SUCCESS) {
        timeline->next_marks.count = 0;
        free(submission);
        return NULL;
    }

    submission->marks = timeline->next_marks;
    timeline->next_marks = (struct marks){0};
    STAILQ_INSERT_TAIL(&timeline->pending, submission, in_timeline);
    return submission;
}

/* A call of the program's. The submission is pending from before the driver gets it, since another
 * thread may see the work end, and free its command buffers, before the call returns. */
struct submit_call {
    struct submission *submission; /* NULL if there is nothing to time */
    VkFence fence;                 /* for the driver */
    VkFence programs_fence;
    int64_t start_ns;
};

static struct submit_call begin_submit(struct trace *trace, VkQueue queue, VkFence programs_fence)
{
    struct submit_call call = {.programs_fence = programs_fence};

    pthread_mutex_lock(&trace->lock);
    struct timeline *timeline = timeline_of(trace, queue);
    if (timeline && timeline->next_marks.count)
        call.submission = add_submission(trace->device, timeline);
    pthread_mutex_unlock(&trace->lock);

    call.fence = call.submission ? call.submission->fence : programs_fence;
    call.start_ns = events_now_ns();
    return call;
}

static VkResult end_submit(struct trace *trace, VkQueue queue, struct submit_call call,
                           VkResult result)
{
    pthread_mutex_lock(&trace->lock);
    if (call.submission && result == VK_SUCCESS) {
        call.submission->start_ns = call.start_ns;
        call.submission->is_submitted = true;
    } else if (call.submission) {
        destroy_submission(trace->device, timeline_of(trace, queue), call.submission);
    }
    pthread_mutex_unlock(&trace->lock);

    /* The program's fence signals after the layer's, so that a wait for it finds the times ready.
     * Any other error would tell the program that nothing has run, and it might submit again. */
    if (result == VK_SUCCESS && call.submission && call.programs_fence &&
        trace->device->next.QueueSubmit(queue, 0, NULL, call.programs_fence) != VK_SUCCESS)
        result = VK_ERROR_DEVICE_LOST;

    events_write((struct event){"submit", "submit", 0, call.start_ns, events_now_ns(), NULL});
    return result;
}

static VkResult queue_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches,
                             VkFence fence)
{
    struct trace *trace = trace_of(queue);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < batches[i].commandBufferCount; j++)
            add_command_buffer(trace, queue, batches[i].pCommandBuffers[j]);
    }

    struct submit_call call = begin_submit(trace, queue, fence);
    VkResult result = trace->device->next.QueueSubmit(queue, count, batches, call.fence);
    return end_submit(trace, queue, call, result);
}

static VkResult queue_submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches,
                              VkFence fence)
{
    struct trace *trace = trace_of(queue);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < batches[i].commandBufferInfoCount; j++)
            add_command_buffer(trace, queue, batches[i].pCommandBufferInfos[j].commandBuffer);
    }

    struct submit_call call = begin_submit(trace, queue, fence);
    VkResult result = trace->device->next.QueueSubmit2(queue, count, batches, call.fence);
    return end_submit(trace, queue, call, result);
}

/* A program may exit without destroying its device, so times are read whenever it has waited. */
static VkResult after_wait(const void *handle, VkResult result)
{
    struct trace *trace = trace_of(handle);

    pthread_mutex_lock(&trace->lock);
    retire_finished(trace);
    pthread_mutex_unlock(&trace->lock);
    return result;
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *fences,
                                VkBool32 for_all, uint64_t timeout_ns)
{
    PFN_vkWaitForFences wait = layer_device_of(device)->next.WaitForFences;
    return after_wait(device, wait(device, count, fences, for_all, timeout_ns));
}

static VkResult get_fence_status(VkDevice device, VkFence fence)
{
    return after_wait(device, layer_device_of(device)->next.GetFenceStatus(device, fence));
}

static VkResult wait_semaphores(VkDevice device, const VkSemaphoreWaitInfo *info,
                                uint64_t timeout_ns)
{
    PFN_vkWaitSemaphores wait = layer_device_of(device)->next.WaitSemaphores;
    return after_wait(device, wait(device, info, timeout_ns));
}

static VkResult queue_wait_idle(VkQueue queue)
{
    return after_wait(queue, layer_device_of(queue)->next.QueueWaitIdle(queue));
}

static VkResult device_wait_idle(VkDevice device)
{
    return after_wait(device, layer_device_of(device)->next.DeviceWaitIdle(device));
}

static void mark_label(VkQueue queue, enum mark_kind kind, const char *name)
{
    struct trace *trace = trace_of(queue);
    if (!trace)
        return;

    pthread_mutex_lock(&trace->lock);
    struct timeline *timeline = timeline_of(trace, queue);
    const struct mark mark = {.kind = kind, .name = trace_keep_text(trace, name)};
    if (timeline)
        marks_add(&timeline->next_marks, &mark, 1);
    pthread_mutex_unlock(&trace->lock);
}

static void begin_label(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
    mark_label(queue, MARK_LABEL, label->pLabelName);
    layer_device_of(queue)->next.QueueBeginDebugUtilsLabelEXT(queue, label);
}

static void end_label(VkQueue queue)
{
    mark_label(queue, MARK_LABEL_END, NULL);
    layer_device_of(queue)->next.QueueEndDebugUtilsLabelEXT(queue);
}

const struct layer_hook queue_hooks[] = {
    HOOK(DeviceWaitIdle, device_wait_idle),
    HOOK(GetFenceStatus, get_fence_status),
    HOOK(QueueBeginDebugUtilsLabelEXT, begin_label),
    HOOK(QueueEndDebugUtilsLabelEXT, end_label),
    HOOK(QueueSubmit, queue_submit),
    HOOK(QueueSubmit2, queue_submit2),
    HOOK(QueueWaitIdle, queue_wait_idle),
    HOOK(WaitForFences, wait_for_fences),
    HOOK(WaitSemaphores, wait_semaphores),
    {0},
};
