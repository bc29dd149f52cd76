/* Times the creation of a capture's pipelines, which must all be of one device.
 *
 *   create threads CAPTURE   prints the time that all take on one thread, and on two
 *   create hits CAPTURE      prints for each the CPU time of a compile, and of a hit in a cache
 *
 * Times are in nanoseconds, and each is the best of several rounds. */
#include "tools/scoria/capture.h"
#include "util/clock.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 5

/* A virtual machine's two cores may share a real one for seconds at a time. */
#define THREAD_ROUNDS 20

struct work {
    struct gpu gpu;
    struct objects objects;
    void **infos;
    size_t count;
    atomic_size_t next; /* the first pipeline that no thread has taken */
};

static void load(struct work *work, const char *path)
{
    struct capture capture = capture_open(path);
    work->gpu = gpu_open("");
    objects_init(&work->objects, &work->gpu);
    work->count = capture.count;
    work->infos = ARENA_NEW(&work->objects.arena, void *, capture.count);

    for (size_t i = 0; i < capture.count; i++) {
        work->infos[i] = capture_load(&capture, i, &work->gpu, &work->objects);
        if (!work->infos[i])
            fail(STATUS_FAILURE, "%s: %s", capture.names[i], capture.error);
    }
    capture_close(&capture);
}

/* Creates a pipeline and destroys it, and returns the CPU time of the creation. */
static double create_ns(const struct work *work, size_t index, VkPipelineCache cache)
{
    VkDevice device = work->gpu.device;
    const void *info = work->infos[index];
    const VkBaseInStructure *header = info;
    VkPipeline pipeline;

    int64_t start_ns = read_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    VkResult result = header->sType == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO
                          ? vkCreateComputePipelines(device, cache, 1, info, NULL, &pipeline)
                          : vkCreateGraphicsPipelines(device, cache, 1, info, NULL, &pipeline);
    double time_ns = read_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;

    if (result != VK_SUCCESS)
        fail(STATUS_FAILURE, "the driver refuses a pipeline (VkResult %d)", result);

    vkDestroyPipeline(device, pipeline, NULL);
    return time_ns;
}

static void *create_the_rest(void *argument)
{
    struct work *work = argument;

    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        create_ns(work, index, VK_NULL_HANDLE);
    return NULL;
}

static double create_all_ns(struct work *work, bool has_second_thread)
{
    pthread_t second;
    int64_t start_ns = read_clock_ns(CLOCK_MONOTONIC);

    work->next = 0;
    if (has_second_thread && pthread_create(&second, NULL, create_the_rest, work) != 0)
        fail(STATUS_FAILURE, "cannot start a thread");

    create_the_rest(work);
    if (has_second_thread)
        pthread_join(second, NULL);
    return read_clock_ns(CLOCK_MONOTONIC) - start_ns;
}

static void time_threads(struct work *work)
{
    double one_ns = INFINITY;
    double two_ns = INFINITY;

    for (int round = 0; round < THREAD_ROUNDS; round++) {
        one_ns = fmin(one_ns, create_all_ns(work, false));
        two_ns = fmin(two_ns, create_all_ns(work, true));
    }
    printf("%.0f\t%.0f\n", one_ns, two_ns);
}

/* A round goes through all pipelines, so that none finds its data in the CPU's nearest caches. */
static double *best_times_ns(struct work *work, VkPipelineCache cache)
{
    double *best_ns = ARENA_NEW(&work->objects.arena, double, work->count);

    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < work->count; i++)
            best_ns[i] = fmin(round ? best_ns[i] : INFINITY, create_ns(work, i, cache));
    }
    return best_ns;
}

static void time_hits(struct work *work)
{
    const VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    VkPipelineCache cache;
    if (vkCreatePipelineCache(work->gpu.device, &info, NULL, &cache) != VK_SUCCESS)
        fail(STATUS_FAILURE, "cannot create a pipeline cache");

    const double *compile_ns = best_times_ns(work, VK_NULL_HANDLE);
    const double *hit_ns = best_times_ns(work, cache);
    for (size_t i = 0; i < work->count; i++)
        printf("%.0f\t%.0f\n", compile_ns[i], hit_ns[i]);

    vkDestroyPipelineCache(work->gpu.device, cache, NULL);
}

int main(int argc, char **argv)
{
    const char *mode = argc == 3 ? argv[1] : "";
    bool is_of_threads = !strcmp(mode, "threads");
    if (!is_of_threads && strcmp(mode, "hits") != 0)
        fail(STATUS_BAD_INPUT, "usage: create threads|hits CAPTURE");

    struct work work;
    load(&work, argv[2]);
    if (is_of_threads)
        time_threads(&work);
    else
        time_hits(&work);

    objects_finish(&work.objects);
    gpu_close(&work.gpu);
    return 0;
}
