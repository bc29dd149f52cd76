/* scoria compile: compiles through the driver itself, on the model of a GPU, so that the code is
 * what a program would get. */
#include "tools/scoria/capture.h"
#include "tools/scoria/dumps.h"
#include "tools/scoria/json_file.h"
#include "tools/scoria/pipeline.h"
#include "tools/scoria/results.h"
#include "util/file.h"
#include "util/setting.h"
#include "winsys/winsys.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "usage: scoria compile [OPTION]... FILE.spv|CAPTURE...\n"
    "Compiles for any supported GPU, with none present, and prints each shader's size, registers,\n"
    "spills and occupancy. Each compute shader is a pipeline; the other SPIR-V files form one.\n\n"
    "  --gpu NAME           a name from scoria devices (default: SCORIA_DEVICE, or the first)\n"
    "  --json               print JSON, which scoria compare reads\n"
    "  --assembly           print the assembly\n"
    "  --after PASS         print the IR after this pass, or after all\n"
    "  --output FOLDER      write each shader's machine code to a file there\n\n"
    "For SPIR-V files:\n"
    "  --entry NAME         the entry point (default: the first)\n"
    "  --constant ID=VALUE  set a specialisation constant\n"
    "  --subgroup-size N    require this size in a compute shader\n"
    "  --robust             compile for robust buffer access\n\n"
    "The exit status is 1 if a pipeline does not compile.\n";

struct compilation {
    bool as_json;
    bool prints_assembly;
    bool is_robust;
    const char *pass;
    const char *output_folder;
    const char *entry_point;
    struct pipeline_options pipeline;

    struct gpu gpu;
    json_object *results;
    json_object *passes; /* the names of those that have run, with --after */
};

/* FOLDER/PIPELINE.SHADER.bin, where a pipeline's name may be a path. */
static void write_code(const struct compilation *compilation, json_object *pipeline,
                       json_object *shader, const void *code, size_t size_B)
{
    char *name = format_text("%s.%s.bin", json_text(pipeline, "name"), json_text(shader, "name"));
    for (char *at = name; *at; at++) {
        if (*at == '/' || isspace((unsigned char)*at))
            *at = '_';
    }

    char *path = format_text("%s/%s", compilation->output_folder, name);
    int error = file_replace(path, code, size_B, FILE_FOR_ALL);
    if (error)
        fail(STATUS_FAILURE, "cannot write %s: %s", path, strerror(error));

    json_object_object_add(shader, "file", json_new_text(path));
    free(path);
    free(name);
}

static void give_code(const struct compilation *compilation, VkPipeline handle,
                      json_object *pipeline, json_object *shader)
{
    size_t size_B = 0;

    if (compilation->prints_assembly) {
        char *text = check_memory(
            read_representation(&compilation->gpu, handle, shader, "Assembly", &size_B));
        if (compilation->as_json)
            json_object_object_add(shader, "assembly", json_object_new_string(text));
        else
            printf("; %s of %s\n%s\n", json_text(shader, "name"), json_text(pipeline, "name"),
                   text);
        free(text);
    }

    if (compilation->output_folder) {
        void *code = check_memory(
            read_representation(&compilation->gpu, handle, shader, "Machine code", &size_B));
        write_code(compilation, pipeline, shader, code, size_B);
        free(code);
    }
}

static void compile(const struct compilation *compilation, struct objects *objects, void *info,
                    VkShaderStageFlags stages, json_object *pipeline)
{
    *pipeline_flags(info) |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    if (compilation->prints_assembly || compilation->output_folder)
        *pipeline_flags(info) |= VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

    VkPipeline handle;
    dumps_begin();
    VkResult result = measure_creation(objects, info, pipeline, &handle);
    char *dumps = dumps_end();

    if (result != VK_SUCCESS) {
        const char *error = dumps_find_error(dumps);
        results_fail(pipeline, error ? error : "out of memory");
        free(dumps);
        return;
    }

    if (compilation->pass)
        dumps_print_after(dumps, compilation->pass, compilation->passes);
    else
        fputs(dumps, stderr);
    free(dumps);

    measure_shaders(&compilation->gpu, handle, stages, pipeline);
    json_object *shaders = json_object_object_get(pipeline, "shaders");
    for (size_t i = 0; i < json_length(shaders); i++)
        give_code(compilation, handle, pipeline, json_object_array_get_idx(shaders, i));
}

static void compile_capture(struct compilation *compilation, const char *path)
{
    struct capture capture = capture_open(path);

    for (size_t i = 0; i < capture.count; i++) {
        json_object *pipeline = results_add(compilation->results, capture.names[i]);
        struct objects objects;
        objects_init(&objects, &compilation->gpu);

        void *info = capture_load(&capture, i, &compilation->gpu, &objects);
        if (info)
            compile(compilation, &objects, info, VK_SHADER_STAGE_ALL, pipeline);
        else
            results_fail(pipeline, capture.error);
        objects_finish(&objects);
    }
    capture_close(&capture);
}

/* The pipeline is named after its first file. */
static void compile_modules(struct compilation *compilation, const struct module *modules,
                            size_t count)
{
    VkShaderStageFlags stages = 0;
    for (size_t i = 0; i < count; i++)
        stages |= modules[i].stage;

    struct objects objects;
    objects_init(&objects, &compilation->gpu);
    void *info = pipeline_for_modules(&objects, modules, count, &compilation->pipeline);
    compile(compilation, &objects, info, stages, results_add(compilation->results, modules->path));
    objects_finish(&objects);
}

/* A module may use any of Vulkan's own. Robustness changes the code, so it is the user's choice. */
static void start_with_all_features(struct gpu *gpu, bool is_robust)
{
    VkPhysicalDeviceVulkan13Features third = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    };
    VkPhysicalDeviceVulkan12Features second = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &third,
    };
    VkPhysicalDeviceVulkan11Features first = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .pNext = &second,
    };
    VkPhysicalDeviceFeatures2 features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
        .pNext = &first,
    };
    vkGetPhysicalDeviceFeatures2(gpu->physical_device, &features);

    features.features.robustBufferAccess = is_robust;
    third.robustImageAccess = VK_FALSE;
    gpu_start(gpu, NULL, 0, &features);
}

static void start_device(struct compilation *compilation)
{
    uint32_t size = compilation->pipeline.subgroup_size;
    if (size && !gpu_has_subgroup_size(&compilation->gpu, size))
        fail(STATUS_BAD_INPUT, "this GPU has no subgroups of %u lanes", size);

    start_with_all_features(&compilation->gpu, compilation->is_robust);
}

/* An option that would change nothing is a mistake. */
static void check_options(const struct compilation *compilation, const struct module *modules,
                          size_t count)
{
    const struct pipeline_options *options = &compilation->pipeline;
    if (!count && (options->constants.count || options->subgroup_size || compilation->is_robust ||
                   compilation->entry_point))
        fail(STATUS_BAD_INPUT, "a capture has its own constants and state; --constant, --entry, "
                               "--robust and --subgroup-size are for SPIR-V files");

    constants_check_ids(&options->constants, modules, count);
}

static void compile_all(struct compilation *compilation, char **paths, size_t count)
{
    struct objects files;
    objects_init(&files, &compilation->gpu);
    struct module *modules = ARENA_NEW(&files.arena, struct module, count);
    size_t module_count = 0;

    for (size_t i = 0; i < count; i++) {
        if (!is_capture(paths[i]))
            modules[module_count++] = module_read(&files.arena, paths[i], compilation->entry_point);
    }

    check_options(compilation, modules, module_count);
    start_device(compilation);

    /* The graphics shaders gather at the front. */
    size_t graphics_count = 0;
    for (size_t i = 0; i < module_count; i++) {
        if (modules[i].stage == VK_SHADER_STAGE_COMPUTE_BIT)
            compile_modules(compilation, &modules[i], 1);
        else
            modules[graphics_count++] = modules[i];
    }

    if (graphics_count)
        compile_modules(compilation, modules, graphics_count);
    objects_finish(&files);

    /* These come last, because each brings its own device. */
    for (size_t i = 0; i < count; i++) {
        if (is_capture(paths[i]))
            compile_capture(compilation, paths[i]);
    }
}

static void read_option(struct compilation *compilation, int option)
{
    switch (option) {
    case 'a':
        compilation->prints_assembly = true;
        break;
    case 'c':
        constants_add(&compilation->pipeline.constants, optarg);
        break;
    case 'e':
        compilation->entry_point = optarg;
        break;
    case 'g':
        choose_model(optarg);
        break;
    case 'j':
        compilation->as_json = true;
        break;
    case 'o':
        compilation->output_folder = *optarg ? optarg : ".";
        break;
    case 'p':
        compilation->pass = optarg;
        break;
    case 'r':
        compilation->is_robust = true;
        break;
    default:
        compilation->pipeline.subgroup_size = parse_count("--subgroup-size", optarg);
    }
}

static void set_environment(const struct compilation *compilation)
{
    int model = setting_choice("SCORIA_DEVICE", winsys_models, winsys_model_count);
    if (model == SETTING_UNKNOWN)
        exit(STATUS_BAD_INPUT);

    choose_model(winsys_models[MAX(model, 0)].name);
    choose_driver(places.driver_manifest);
    if (compilation->pass)
        add_to_list("SCORIA_DEBUG", "ir,mach", ",");
    if (compilation->output_folder)
        add_to_list("SCORIA_DEBUG", "binary", ",");
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"after", required_argument, NULL, 'p'},
        {"assembly", no_argument, NULL, 'a'},
        {"constant", required_argument, NULL, 'c'},
        {"entry", required_argument, NULL, 'e'},
        {"gpu", required_argument, NULL, 'g'},
        {"json", no_argument, NULL, 'j'},
        {"output", required_argument, NULL, 'o'},
        {"robust", no_argument, NULL, 'r'},
        {"subgroup-size", required_argument, NULL, 's'},
        HELP_OPTION,
        {0},
    };
    struct compilation compilation = {0};

    for (int option; (option = next_option(&compile_command, argc, argv, options, false)) != -1;)
        read_option(&compilation, option);

    if (optind == argc)
        fail(STATUS_BAD_INPUT, "name a SPIR-V file or a capture, as in: scoria compile shader.spv");
    if (compilation.pass && compilation.as_json)
        fail(STATUS_BAD_INPUT, "--after prints text, so it cannot go with --json");

    set_environment(&compilation);
    compilation.gpu = gpu_open("");
    compilation.results = results_create(&compilation.gpu);
    compilation.passes = check_memory(json_object_new_object());
    compile_all(&compilation, argv + optind, argc - optind);
    if (compilation.pass)
        dumps_check_pass(compilation.pass, compilation.passes);

    enum status status = results_status(compilation.results);
    if (compilation.as_json || (!compilation.pass && !compilation.prints_assembly))
        results_print(compilation.results, compilation.as_json);

    json_object_put(compilation.passes);
    json_object_put(compilation.results);
    gpu_close(&compilation.gpu);
    free(compilation.pipeline.constants.given);
    return status;
}

const struct command compile_command = {
    "compile", "compile SPIR-V or a capture for any GPU, and show the code", help, run};
