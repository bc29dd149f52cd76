/* Fences, semaphores and events, and what becomes of them when the device is lost. */
#include "tests/vulkan/adder.h"
#include "tests/vulkan/syncs.h"

#include <pthread.h>
#include <time.h>

#define SHORT_WAIT_NS 1000000
#define ALL_COMMANDS VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT

GPU_TEST(fence_is_reset_and_signalled_again)
{
    VkFence fence = gpu_fence(gpu, VK_FENCE_CREATE_SIGNALED_BIT);
    for (unsigned round = 0; round < 3; round++) {
        CHECK_VK(vkGetFenceStatus(gpu->device, fence));
        CHECK_VK(vkResetFences(gpu->device, 1, &fence));
        CHECK_VK(vkResetFences(gpu->device, 1, &fence));
        CHECK_EQUAL(vkGetFenceStatus(gpu->device, fence), VK_NOT_READY);

        CHECK_VK(vkQueueSubmit(gpu->queues[round % GPU_QUEUES], 0, NULL, fence));
        CHECK_VK(vkWaitForFences(gpu->device, 1, &fence, true, UINT64_MAX));
    }
}

GPU_TEST(wait_is_for_any_fence_or_for_all)
{
    VkFence fences[] = {gpu_fence(gpu, 0), gpu_fence(gpu, VK_FENCE_CREATE_SIGNALED_BIT)};
    CHECK_VK(vkWaitForFences(gpu->device, 2, fences, false, UINT64_MAX));
    CHECK_EQUAL(vkWaitForFences(gpu->device, 2, fences, true, SHORT_WAIT_NS), VK_TIMEOUT);
}

GPU_TEST(binary_semaphores_pass_work_between_queues)
{
    struct adder adder = adder_create(gpu, NULL);
    VkCommandBuffer commands = adder_commands(&adder, 1);
    VkSemaphore turn = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);

    CHECK_VK(submit_batch(gpu->queues[1], (struct batch){.signal = turn}));
    for (unsigned i = 0; i < 10; i++)
        CHECK_VK(submit_batch(gpu->queues[i % GPU_QUEUES],
                              (struct batch){.wait = turn, .commands = commands, .signal = turn}));

    CHECK_VK(vkDeviceWaitIdle(gpu->device));
    CHECK_EQUAL(adder_sum(&adder), 10);
}

/* The host lets the second queue go, which lets the first go, whose binary semaphore is the last
 * link. Nothing is submitted in the order in which it runs. */
GPU_TEST(timeline_waits_come_before_their_signals)
{
    struct adder adder = adder_create(gpu, NULL);
    VkCommandBuffer commands = adder_commands(&adder, 1);
    VkSemaphore timeline = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, 5);
    VkSemaphore binary = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);
    const uint64_t large = UINT64_C(1) << 40;

    CHECK_VK(submit_batch(gpu->queues[0], (struct batch){timeline, 20, commands, binary, 0, NULL}));
    CHECK_VK(
        submit_batch(gpu->queues[1], (struct batch){timeline, 10, commands, timeline, 20, NULL}));
    CHECK_VK(wait_for_value(gpu, timeline, 5, 0));
    CHECK_EQUAL(wait_for_value(gpu, timeline, 6, SHORT_WAIT_NS), VK_TIMEOUT);
    CHECK_EQUAL(adder_sum(&adder), 0);

    signal_value(gpu, timeline, 10);
    CHECK_VK(
        submit_batch(gpu->queues[1], (struct batch){binary, 0, commands, timeline, large, NULL}));
    CHECK_VK(wait_for_value(gpu, timeline, large, UINT64_MAX));
    CHECK_EQUAL(adder_sum(&adder), 3);

    uint64_t value;
    CHECK_VK(vkGetSemaphoreCounterValue(gpu->device, timeline, &value));
    CHECK_EQUAL(value, large);
}

struct late_signal {
    VkQueue queue;
    VkSemaphore timeline;
};

static void *signal_late(void *argument)
{
    const struct late_signal *late = argument;
    nanosleep(&(struct timespec){.tv_nsec = SHORT_WAIT_NS}, NULL);
    CHECK_VK(
        submit_batch(late->queue, (struct batch){.signal = late->timeline, .signal_value = 1}));
    return NULL;
}

/* The host's wait begins before the value has been submitted, and the first queue's too. */
GPU_TEST(host_waits_before_another_thread_submits_the_signal)
{
    struct late_signal late = {gpu->queues[1], gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, 0)};
    CHECK_VK(submit_batch(gpu->queues[0],
                          (struct batch){late.timeline, 1, NULL, late.timeline, 2, NULL}));

    pthread_t thread;
    CHECK_EQUAL(pthread_create(&thread, NULL, signal_late, &late), 0);
    CHECK_VK(wait_for_value(gpu, late.timeline, 2, UINT64_MAX));
    CHECK_EQUAL(pthread_join(thread, NULL), 0);
}

/* That is more than the kernel gets in one call. The last wait is the one that holds the work up.
 */
GPU_TEST(one_batch_has_hundreds_of_semaphores)
{
    enum {
        COUNT = 150
    };
    struct adder adder = adder_create(gpu, NULL);
    VkSemaphoreSubmitInfo waits[COUNT];
    VkSemaphoreSubmitInfo signals[COUNT];
    for (unsigned i = 0; i < COUNT; i++) {
        VkSemaphore timeline = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, i < COUNT - 1);
        waits[i] = (VkSemaphoreSubmitInfo)INFO(SEMAPHORE_SUBMIT_INFO, .semaphore = timeline,
                                               .value = 1, .stageMask = ALL_COMMANDS);
        signals[i] = waits[i];
        signals[i].value = 2;
    }

    VkCommandBufferSubmitInfo commands =
        INFO(COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = adder_commands(&adder, 1));
    VkSubmitInfo2 info =
        INFO(SUBMIT_INFO_2, .waitSemaphoreInfoCount = COUNT, .pWaitSemaphoreInfos = waits,
             .commandBufferInfoCount = 1, .pCommandBufferInfos = &commands,
             .signalSemaphoreInfoCount = COUNT, .pSignalSemaphoreInfos = signals);
    CHECK_VK(vkQueueSubmit2(gpu->queues[0], 1, &info, VK_NULL_HANDLE));
    CHECK_EQUAL(wait_for_value(gpu, signals[0].semaphore, 2, SHORT_WAIT_NS), VK_TIMEOUT);

    signal_value(gpu, waits[COUNT - 1].semaphore, 1);
    for (unsigned i = 0; i < COUNT; i++)
        CHECK_VK(wait_for_value(gpu, signals[i].semaphore, 2, UINT64_MAX));
    CHECK_EQUAL(adder_sum(&adder), 1);
}

GPU_TEST(event_orders_two_dispatches_and_reaches_the_host)
{
    struct adder adder = adder_create(gpu, NULL);
    VkEvent between = gpu_event(gpu);
    VkEvent from_host = gpu_event(gpu);
    VkMemoryBarrier2 barrier =
        INFO(MEMORY_BARRIER_2, .srcStageMask = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
             .srcAccessMask = VK_ACCESS_2_SHADER_WRITE_BIT,
             .dstStageMask = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
             .dstAccessMask = VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT);
    VkDependencyInfo dependency =
        INFO(DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &barrier);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdWaitEvents(commands, 1, &from_host, VK_PIPELINE_STAGE_HOST_BIT,
                    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, NULL, 0, NULL, 0, NULL);
    adder_record(&adder, commands, 1);
    vkCmdSetEvent2(commands, between, &dependency);
    vkCmdWaitEvents2(commands, 1, &between, &dependency);
    adder_record(&adder, commands, 2);
    vkCmdResetEvent(commands, from_host, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);

    CHECK_EQUAL(vkGetEventStatus(gpu->device, between), VK_EVENT_RESET);
    CHECK_VK(vkSetEvent(gpu->device, from_host));
    gpu_finish(gpu, commands);

    CHECK_EQUAL(adder_sum(&adder), 3);
    CHECK_EQUAL(vkGetEventStatus(gpu->device, between), VK_EVENT_SET);
    CHECK_EQUAL(vkGetEventStatus(gpu->device, from_host), VK_EVENT_RESET);
}

/* The second queue holds a submission whose wait will now never end. */
GPU_TEST(fault_loses_the_device_and_ends_every_wait)
{
    /* The layer takes the work of a lost device to be pending for ever. */
    gpu_leave_validation(gpu);

    const VkDeviceAddress unmapped = 0x1000;
    VkSemaphore timeline = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, 0);
    VkFence fence = gpu_fence(gpu, 0);
    VkQueryPool pool = gpu_query_pool(gpu, VK_QUERY_TYPE_TIMESTAMP, 1);
    VkEvent event = gpu_event(gpu);
    CHECK_VK(submit_batch(gpu->queues[1], (struct batch){timeline, 1, .fence = fence}));

    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_record_store(gpu, commands, unmapped);
    vkCmdWriteTimestamp2(commands, ALL_COMMANDS, pool, 0);
    gpu_end(commands);

    check_begin_capture();
    CHECK_EQUAL(gpu_submit(gpu, commands), VK_ERROR_DEVICE_LOST);
    const char *report = check_end_capture();
    CHECK_CONTAINS(report, "unmapped");
    CHECK_CONTAINS(report, "dispatch");

    uint32_t time;
    CHECK_EQUAL(vkGetQueryPoolResults(gpu->device, pool, 0, 1, sizeof(time), &time, sizeof(time),
                                      VK_QUERY_RESULT_WAIT_BIT),
                VK_ERROR_DEVICE_LOST);
    CHECK_EQUAL(vkWaitForFences(gpu->device, 1, &fence, true, UINT64_MAX), VK_ERROR_DEVICE_LOST);
    CHECK_EQUAL(wait_for_value(gpu, timeline, 1, UINT64_MAX), VK_ERROR_DEVICE_LOST);
    CHECK_EQUAL(vkGetEventStatus(gpu->device, event), VK_ERROR_DEVICE_LOST);
    CHECK_EQUAL(vkDeviceWaitIdle(gpu->device), VK_ERROR_DEVICE_LOST);
    CHECK_EQUAL(submit_batch(gpu->queues[0], (struct batch){0}), VK_ERROR_DEVICE_LOST);

    gpu_reopen(gpu, false);
    adder_try(gpu, NULL, 9, 9);
}

#define TURNS 20

struct worker {
    struct gpu gpu;
    const struct adder *shared;
    VkPipelineCache cache;
    VkSemaphore timeline;
    uint32_t index;
};

/* Each turn waits for the other thread's, which may not have been submitted yet. */
static void *take_turns(void *argument)
{
    struct worker *worker = argument;
    struct adder adder = *worker->shared;
    adder.gpu = &worker->gpu;

    for (uint64_t turn = worker->index; turn < TURNS; turn += GPU_QUEUES) {
        adder.pipeline = gpu_pipeline(&worker->gpu, "shaders/add",
                                      &(struct pipeline_options){.cache = worker->cache});
        struct batch batch = {worker->timeline, turn,     adder_commands(&adder, turn),
                              worker->timeline, turn + 1, gpu_fence(&worker->gpu, 0)};
        CHECK_VK(submit_batch(worker->gpu.queues[worker->index], batch));
    }
    return NULL;
}

GPU_TEST(threads_create_record_and_submit_at_once)
{
    struct adder adder = adder_create(gpu, NULL);
    VkSemaphore timeline = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, 0);
    VkPipelineCache cache = gpu_pipeline_cache(gpu, NULL, 0);

    struct worker workers[GPU_QUEUES];
    pthread_t threads[GPU_QUEUES];
    for (uint32_t i = 0; i < GPU_QUEUES; i++) {
        workers[i] = (struct worker){gpu_share(gpu), &adder, cache, timeline, i};
        CHECK(pthread_create(&threads[i], NULL, take_turns, &workers[i]) == 0);
    }
    for (uint32_t i = 0; i < GPU_QUEUES; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);

    CHECK_VK(vkDeviceWaitIdle(gpu->device));
    CHECK_EQUAL(adder_sum(&adder), TURNS * (TURNS - 1) / 2);
    for (uint32_t i = 0; i < GPU_QUEUES; i++)
        gpu_destroy_objects(&workers[i].gpu);
}
