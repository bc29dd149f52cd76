/* Turns the two forms of vkQueueSubmit into submissions. */
#include "icd/vk/command_buffer.h"
#include "icd/vk/fence.h"
#include "icd/vk/semaphore.h"

#include <stdlib.h>

/* A fence, and the queue's own timeline. */
#define EXTRA_SIGNALS 2

static struct submission *create_submission(size_t wait_count, size_t signal_count,
                                            size_t segment_count)
{
    size_t point_count = wait_count + signal_count + EXTRA_SIGNALS;
    struct submission *submission =
        malloc(sizeof(*submission) + point_count * sizeof(struct winsys_point) +
               segment_count * sizeof(struct winsys_segment));
    if (!submission)
        return NULL;

    struct winsys_point *points = (struct winsys_point *)(submission + 1);
    *submission = (struct submission){
        .waits = points,
        .signals = points + wait_count,
        .segments = (struct winsys_segment *)(points + point_count),
    };
    return submission;
}

static size_t count_segments(VkCommandBuffer handle)
{
    return command_buffer_from_handle(handle)->segment_count;
}

static void add_commands(struct submission *submission, const struct queue *queue,
                         VkCommandBuffer handle)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    trail_note_submission(commands, &queue->labels);

    for (uint32_t i = 0; i < commands->segment_count; i++)
        submission->segments[submission->segment_count++] = commands->segments[i];
    submission->subgroup_scratch_B =
        MAX(submission->subgroup_scratch_B, commands->subgroup_scratch_B);
    submission->needs_tessellation_ring |= commands->needs_tessellation_ring;
}

static void add_wait(struct submission *submission, VkSemaphore semaphore, uint64_t value)
{
    submission->waits[submission->wait_count++] = semaphore_point_to_wait(semaphore, value);
}

static void add_signal(struct submission *submission, VkSemaphore semaphore, uint64_t value)
{
    submission->signals[submission->signal_count++] = semaphore_point_to_signal(semaphore, value);
}

static struct submission *convert_info(const struct queue *queue, const void *infos, uint32_t index)
{
    const VkSubmitInfo *info = (const VkSubmitInfo *)infos + index;
    size_t segment_count = 0;
    for (uint32_t i = 0; i < info->commandBufferCount; i++)
        segment_count += count_segments(info->pCommandBuffers[i]);

    struct submission *submission =
        create_submission(info->waitSemaphoreCount, info->signalSemaphoreCount, segment_count);
    if (!submission)
        return NULL;

    /* The values may be missing, or too few, if all the semaphores are binary. */
    const VkTimelineSemaphoreSubmitInfo *values =
        FIND_IN_CHAIN(info, TIMELINE_SEMAPHORE_SUBMIT_INFO);
    uint32_t wait_values =
        values && values->pWaitSemaphoreValues ? values->waitSemaphoreValueCount : 0;
    uint32_t signal_values =
        values && values->pSignalSemaphoreValues ? values->signalSemaphoreValueCount : 0;

    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++)
        add_wait(submission, info->pWaitSemaphores[i],
                 i < wait_values ? values->pWaitSemaphoreValues[i] : 0);
    for (uint32_t i = 0; i < info->commandBufferCount; i++)
        add_commands(submission, queue, info->pCommandBuffers[i]);
    for (uint32_t i = 0; i < info->signalSemaphoreCount; i++)
        add_signal(submission, info->pSignalSemaphores[i],
                   i < signal_values ? values->pSignalSemaphoreValues[i] : 0);
    return submission;
}

static struct submission *convert_info2(const struct queue *queue, const void *infos,
                                        uint32_t index)
{
    const VkSubmitInfo2 *info = (const VkSubmitInfo2 *)infos + index;
    size_t segment_count = 0;
    for (uint32_t i = 0; i < info->commandBufferInfoCount; i++)
        segment_count += count_segments(info->pCommandBufferInfos[i].commandBuffer);

    struct submission *submission = create_submission(
        info->waitSemaphoreInfoCount, info->signalSemaphoreInfoCount, segment_count);
    if (!submission)
        return NULL;

    const VkSemaphoreSubmitInfo *waits = info->pWaitSemaphoreInfos;
    const VkSemaphoreSubmitInfo *signals = info->pSignalSemaphoreInfos;
    for (uint32_t i = 0; i < info->waitSemaphoreInfoCount; i++)
        add_wait(submission, waits[i].semaphore, waits[i].value);
    for (uint32_t i = 0; i < info->commandBufferInfoCount; i++)
        add_commands(submission, queue, info->pCommandBufferInfos[i].commandBuffer);
    for (uint32_t i = 0; i < info->signalSemaphoreInfoCount; i++)
        add_signal(submission, signals[i].semaphore, signals[i].value);
    return submission;
}

static VkResult submit(VkQueue handle, const void *infos, uint32_t count,
                       struct submission *(*convert)(const struct queue *queue, const void *infos,
                                                     uint32_t index),
                       VkFence fence)
{
    struct queue *queue = queue_from_handle(handle);

    /* A fence needs a submission even if there is no work. */
    uint32_t submission_count = MAX(count, fence ? 1 : 0);
    for (uint32_t i = 0; i < submission_count; i++) {
        struct submission *submission =
            count ? convert(queue, infos, i) : create_submission(0, 0, 0);
        if (!submission && i == 0)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        if (!submission)
            return device_lose(queue->device, "the host ran out of memory during a submission");

        if (fence && i == submission_count - 1)
            submission->signals[submission->signal_count++] = fence_point_to_signal(fence);

        VkResult result = queue_accept(queue, submission);
        if (result != VK_SUCCESS)
            return result;
    }
    return VK_SUCCESS;
}

VkResult scoria_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    return submit(queue, infos, count, convert_info, fence);
}

VkResult scoria_QueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos,
                             VkFence fence)
{
    return submit(queue, infos, count, convert_info2, fence);
}
