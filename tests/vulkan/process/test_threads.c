/* Eight threads create, record, submit and destroy at once. ./dev sanitize --threads runs this
 * under ThreadSanitizer. */
#include "tests/harness/process.h"
#include "tests/vulkan/adder.h"
#include "tests/vulkan/canvas.h"
#include "tests/vulkan/extensions.h"
#include "tests/vulkan/syncs.h"

#include <pthread.h>
#include <stdlib.h>

#define THREAD_COUNT 8
#define ROUND_COUNT 4

/* Enough for the model to spread a fill over its own threads. */
#define FILLED_B (256 << 10)

struct team {
    const struct gpu *gpu;
    VkPipelineCache cache;
    VkPrivateDataSlot slot;
    bool shares_files;

    pthread_barrier_t start;
    pthread_mutex_t queue_locks[GPU_QUEUES];
};

struct worker {
    struct team *team;
    unsigned index;
};

static void run_workers(struct team *team, void *(*work)(void *worker))
{
    struct worker workers[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];

    CHECK_EQUAL(pthread_barrier_init(&team->start, NULL, THREAD_COUNT), 0);
    for (unsigned i = 0; i < THREAD_COUNT; i++) {
        workers[i] = (struct worker){team, i};
        CHECK_EQUAL(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (unsigned i = 0; i < THREAD_COUNT; i++)
        CHECK_EQUAL(pthread_join(threads[i], NULL), 0);
    pthread_barrier_destroy(&team->start);
}

/* The wait comes before its signal, and so holds up other threads' submissions too. */
static void submit_and_wait(const struct worker *worker, struct gpu *gpu, VkCommandBuffer commands)
{
    unsigned queue = worker->index % GPU_QUEUES;
    VkSemaphore timeline = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE, worker->index / 2 % 2);
    struct batch batch = {timeline, 1, commands, timeline, 3, gpu_fence(gpu, 0)};

    pthread_mutex_lock(&worker->team->queue_locks[queue]);
    CHECK_VK(submit_batch(gpu->queues[queue], batch));
    pthread_mutex_unlock(&worker->team->queue_locks[queue]);

    if (wait_for_value(gpu, timeline, 1, 0) == VK_TIMEOUT)
        signal_value(gpu, timeline, 1);
    CHECK_VK(wait_for_value(gpu, timeline, 3, UINT64_MAX));
    CHECK_VK(vkWaitForFences(gpu->device, 1, &batch.fence, true, UINT64_MAX));
}

/* These reach the locks that the work itself does not. */
static void use_rare_objects(const struct worker *worker, struct gpu *gpu, VkBuffer buffer)
{
    const struct team *team = worker->team;
    const VkObjectType type = VK_OBJECT_TYPE_BUFFER;
    CHECK_VK(vkSetPrivateData(gpu->device, type, (uint64_t)buffer, team->slot, worker->index));
    GPU_NAME(gpu, BUFFER, buffer, "a");
    gpu_sampler(gpu, NULL);

    size_t size_B;
    CHECK_VK(vkGetPipelineCacheData(gpu->device, team->cache, &size_B, NULL));

    VkExportMemoryAllocateInfo export = INFO(
        EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT);
    gpu_small_memory(gpu, team->shares_files ? &export : NULL);
}

/* Two threads have each factor, so that they compile and store the same pipeline at once. */
static void compute(const struct worker *worker, struct gpu *gpu, unsigned round)
{
    const uint32_t factor = 2 + round * THREAD_COUNT + worker->index / 2;
    struct pipeline_options options = {.cache = worker->team->cache,
                                       .specialisation = ONE_CONSTANT(ADDER_FACTOR_ID, factor)};
    struct adder adder = adder_create(gpu, &options);
    struct buffer filled = gpu_buffer(gpu, FILLED_B);
    use_rare_objects(worker, gpu, filled.handle);

    VkCommandBuffer secondary = gpu_begin_secondary(gpu);
    adder_record(&adder, secondary, 1);
    gpu_end(secondary);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdExecuteCommands(commands, 1, &secondary);
    vkCmdFillBuffer(commands, filled.handle, 0, FILLED_B, factor);
    gpu_end(commands);

    submit_and_wait(worker, gpu, commands);
    CHECK_EQUAL(adder_sum(&adder), factor);
    CHECK_EQUAL(filled.words[FILLED_B / sizeof(uint32_t) - 1], factor);
}

/* The private memory makes each queue grow its scratch ring. */
static void draw(const struct worker *worker, struct gpu *gpu)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.shaders[0] = "shaders/private.vert";
    drawing.shaders[1] = "shaders/private.frag";
    drawing.cache = worker->team->cache;

    VkQueryPool pool = gpu_query_pool(gpu, VK_QUERY_TYPE_OCCLUSION, 1);
    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    vkCmdBeginQuery(commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    canvas_draw_box(commands, &drawing, WHOLE_BOX(RED));
    vkCmdEndQuery(commands, pool, 0);
    vkCmdEndRendering(commands);
    struct buffer texels = canvas_read(gpu, commands, &picture);
    gpu_end(commands);

    uint32_t samples;
    submit_and_wait(worker, gpu, commands);
    CHECK_VK(vkGetQueryPoolResults(gpu->device, pool, 0, 1, sizeof(samples), &samples, 0, 0));
    CHECK_EQUAL(samples, CANVAS_TEXELS);
    CHECK_SKETCH(texels, "yrryrryr yrryrryr yrryrryr yrryrryr");
}

static void *share_the_device(void *argument)
{
    const struct worker *worker = argument;
    pthread_barrier_wait(&worker->team->start);

    for (unsigned round = 0; round < ROUND_COUNT; round++) {
        struct gpu gpu = gpu_share(worker->team->gpu);
        if ((round + worker->index / 4) % 2)
            draw(worker, &gpu);
        else
            compute(worker, &gpu, round);
        gpu_destroy_objects(&gpu);
    }
    return NULL;
}

WINSYS_TEST(eight_threads_share_a_device)
{
    struct gpu shared = find_with_extensions();
    setenv("SCORIA_CACHE", process_folder(), true);
    create_device_with_extensions(&shared, NULL);

    struct team team = {
        .gpu = &shared,
        .cache = gpu_pipeline_cache(&shared, NULL, 0),
        .slot = gpu_private_data_slot(&shared),
        .shares_files = has_extension(gpu, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME),
        .queue_locks = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER},
    };

    run_workers(&team, share_the_device);
    gpu_close(&shared);
}

static void *use_own_devices(void *argument)
{
    const struct worker *worker = argument;
    pthread_barrier_wait(&worker->team->start);

    for (unsigned round = 0; round < 2; round++) {
        struct gpu gpu = {.physical = worker->team->gpu->physical};
        gpu_create_device(&gpu, false);

        adder_try(&gpu, NULL, worker->index, worker->index);

        gpu_destroy_device(&gpu);
    }
    return NULL;
}

WINSYS_TEST(eight_threads_have_a_device_each)
{
    run_workers(&(struct team){.gpu = gpu}, use_own_devices);
}

static void *wait_for_the_loss(void *argument)
{
    const struct worker *worker = argument;
    struct gpu gpu = gpu_share(worker->team->gpu);
    VkSemaphore timeline = gpu_semaphore(&gpu, VK_SEMAPHORE_TYPE_TIMELINE, 0);
    VkCommandBuffer commands = gpu_begin(&gpu);

    const VkDeviceAddress unmapped = 0x1000;
    gpu_record_store(&gpu, commands, unmapped);
    gpu_end(commands);

    /* The first queue runs the shader, and the second holds it back. */
    pthread_barrier_wait(&worker->team->start);
    if (worker->index < GPU_QUEUES) {
        VkResult result =
            submit_batch(gpu.queues[worker->index],
                         (struct batch){timeline, worker->index, .commands = commands});
        CHECK(result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST);
    }

    CHECK_EQUAL(wait_for_value(&gpu, timeline, 1, UINT64_MAX), VK_ERROR_DEVICE_LOST);
    gpu_destroy_objects(&gpu);
    return NULL;
}

WINSYS_TEST(invalid_address_ends_the_waits_of_eight_threads)
{
    run_workers(&(struct team){.gpu = gpu}, wait_for_the_loss);
}
