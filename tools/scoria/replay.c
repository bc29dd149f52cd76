/* scoria replay: creates a capture's pipelines on any installed driver. */
#include "tools/scoria/capture.h"
#include "tools/scoria/json_file.h"
#include "tools/scoria/results.h"

#include <stdio.h>
#include <unistd.h>

#define BAR_COLUMNS 24
#define CLEAR_LINE "\r\033[K"

static const char help[] =
    "usage: scoria replay [OPTION]... CAPTURE\n"
    "Creates each pipeline of a capture, with the driver's caches off, and prints its compile\n"
    "time and statistics. It uses any driver that the Vulkan loader finds.\n\n"
    "  --device TEXT   the first device with this in its name (default: the first device)\n"
    "  --rounds COUNT  go through the capture this often, and keep the shortest times\n"
    "  --json          print JSON, which scoria compare reads\n\n"
    "The exit status is 1 if a pipeline cannot be read or created.\n";

struct replay {
    struct capture capture;
    struct gpu gpu;
    uint32_t rounds;
};

/* The cursor is left at the start of the bar, so that a message takes its place. */
static void show_progress(size_t done, size_t total)
{
    if (!isatty(STDERR_FILENO))
        return;

    fputs(CLEAR_LINE, stderr);
    if (done == total)
        return;

    char bar[BAR_COLUMNS + 1] = "";
    memset(bar, '#', done * BAR_COLUMNS / total);
    fprintf(stderr, "[%-*s] %zu/%zu\r", BAR_COLUMNS, bar, done, total);
}

/* Asking for statistics may slow a driver down, so they come from a compile that is not timed. */
static VkResult compile(struct objects *objects, void *info, json_object *pipeline, bool is_timed)
{
    VkPipeline handle;
    if (is_timed)
        return measure_creation(objects, info, pipeline, &handle);
    if (!objects->gpu->has_statistics)
        return VK_SUCCESS;

    uint64_t created = 0;
    *pipeline_flags(info) |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    VkResult result = objects_create(objects, OBJECT_PIPELINE, info, &created);
    if (result == VK_SUCCESS)
        measure_shaders(objects->gpu, (VkPipeline)created, VK_SHADER_STAGE_ALL, pipeline);
    return result;
}

static void replay_pipeline(struct replay *replay, size_t index, json_object *pipeline,
                            bool is_timed)
{
    struct capture *capture = &replay->capture;
    struct objects objects;
    objects_init(&objects, &replay->gpu);

    void *info = capture_load(capture, index, &replay->gpu, &objects);
    VkResult result = info ? compile(&objects, info, pipeline, is_timed) : VK_ERROR_UNKNOWN;
    if (info && result != VK_SUCCESS)
        snprintf(capture->error, sizeof(capture->error), "the driver refuses it (VkResult %d)",
                 result);

    if (result != VK_SUCCESS) {
        show_progress(0, 0);
        results_fail(pipeline, capture->error);
    }
    objects_finish(&objects);
}

static json_object *replay_all(struct replay *replay)
{
    struct capture *capture = &replay->capture;
    json_object *results = results_create(&replay->gpu);
    json_object *pipelines = json_object_object_get(results, "pipelines");
    size_t total = ((size_t)replay->rounds + 1) * capture->count;

    for (size_t i = 0; i < capture->count; i++)
        results_add(results, capture->names[i]);

    for (size_t step = 0; step < total; step++) {
        size_t index = step % capture->count;
        json_object *pipeline = json_object_array_get_idx(pipelines, index);
        show_progress(step, total);

        /* A device may keep what it has compiled, so each round has a new one. */
        if (index == 0)
            capture_forget_device(capture);
        if (!json_object_object_get(pipeline, "error"))
            replay_pipeline(replay, index, pipeline, step / capture->count < replay->rounds);
    }

    show_progress(total, total);
    return results;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'},
        {"json", no_argument, NULL, 'j'},
        {"rounds", required_argument, NULL, 'r'},
        HELP_OPTION,
        {0},
    };
    struct replay replay = {.rounds = 1};
    const char *device = "";
    bool as_json = false;

    for (int option; (option = next_option(&replay_command, argc, argv, options, false)) != -1;) {
        if (option == 'd')
            device = optarg;
        else if (option == 'j')
            as_json = true;
        else
            replay.rounds = parse_count("--rounds", optarg);
    }

    if (argc - optind != 1)
        fail(STATUS_BAD_INPUT, "name one capture, as in: scoria replay scoria-capture");

    replay.capture = capture_open(argv[optind]);
    replay.gpu = gpu_open(device);
    json_object *results = replay_all(&replay);
    enum status status = results_status(results);

    if (!as_json)
        printf("On %s:\n", replay.gpu.properties.deviceName);
    results_print(results, as_json);

    json_object_put(results);
    gpu_close(&replay.gpu);
    capture_close(&replay.capture);
    return status;
}

const struct command replay_command = {
    "replay", "time a capture's pipelines on any installed driver", help, run};
