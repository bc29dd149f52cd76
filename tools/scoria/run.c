/* scoria run: sets the environment for a driver and the layers, then becomes the program. */
#include "tools/scoria/json_file.h"
#include "tools/scoria/tool.h"
#include "util/file.h"
#include "util/setting.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* As a shell's. */
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127

static const char help[] =
    "usage: scoria run [OPTION]... PROGRAM [ARGUMENT]...\n"
    "Runs a program with Scoria as its only Vulkan driver.\n\n"
    "  --gpu NAME         use this model of a GPU, even where there is a real one\n"
    "  --driver MANIFEST  run another driver over the model, such as Mesa's\n"
    "                     /usr/share/vulkan/icd.d/radeon_icd.x86_64.json; needs --gpu\n"
    "  --capture FOLDER   save the program's pipelines there\n"
    "  --trace FILE       write a trace for Perfetto\n\n"
    "The exit status is the program's own, or 127 if there is no such program.\n";

static void enable_layer(const char *name, const char *variable, const char *path)
{
    if (!*path)
        fail(STATUS_BAD_INPUT, "the name of the output is empty");

    /* The program may change its folder before it uses the path. */
    char *absolute = check_memory(file_absolute_path(path));
    setenv(variable, absolute, true);
    free(absolute);

    add_to_list("VK_INSTANCE_LAYERS", name, ":");

    /* The loader ignores the second list if the first is set. */
    add_to_list(getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH",
                places.layer_manifests, ":");
}

static void check_manifest(const char *path)
{
    char error[256];
    json_object *json = json_file_parse(path, error, sizeof(error));
    if (!json)
        fail(STATUS_BAD_INPUT, "%s: %s; --driver takes a driver's manifest", path, error);

    bool is_driver = json_object_object_get(json, "ICD");
    json_object_put(json);
    if (!is_driver)
        fail(STATUS_BAD_INPUT, "%s: this is not the manifest of a Vulkan driver", path);
}

static void put_driver_on_model(const char *manifest)
{
    check_manifest(manifest);
    char *path = realpath(manifest, NULL);
    if (!path)
        fail(STATUS_BAD_INPUT, "%s: %s", manifest, strerror(errno));
    if (!setting_text("SCORIA_DEVICE"))
        fail(STATUS_BAD_INPUT, "--driver needs --gpu, to say which model the driver gets");
    if (access(places.model_preload, R_OK) != 0)
        fail(STATUS_FAILURE, "cannot load the model: %s: %s", places.model_preload,
             strerror(errno));

    /* The model has no display. RADV's windows must also be linear, and NVK's must not. */
    add_to_list("MESA_VK_WSI_DEBUG", strstr(basename(path), "radeon") ? "sw,linear" : "sw", ",");
    choose_driver(path);
    free(path);
    add_to_list("LD_PRELOAD", places.model_preload, ":");

    /* The model has no compressed surfaces and no binning. */
    add_to_list("RADV_DEBUG", "nodcc,nohiz,nofmask,nofastclears,nonggc,nobinning,novrsflatshading",
                ",");
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"capture", required_argument, NULL, 'c'},
        {"driver", required_argument, NULL, 'd'},
        {"gpu", required_argument, NULL, 'g'},
        {"trace", required_argument, NULL, 't'},
        HELP_OPTION,
        {0},
    };
    const char *other_driver = NULL;

    for (int option; (option = next_option(&run_command, argc, argv, options, true)) != -1;) {
        if (option == 'c')
            enable_layer("VK_LAYER_SCORIA_capture", "VK_SCORIA_CAPTURE_FOLDER", optarg);
        else if (option == 't')
            enable_layer("VK_LAYER_SCORIA_trace", "VK_SCORIA_TRACE_FILE", optarg);
        else if (option == 'g')
            choose_model(optarg);
        else
            other_driver = optarg;
    }

    if (optind == argc)
        fail(STATUS_BAD_INPUT, "name a program, as in: scoria run vkcube");

    if (other_driver)
        put_driver_on_model(other_driver);
    else
        choose_driver(places.driver_manifest);

    execvp(argv[optind], argv + optind);
    fail(errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN, "cannot run %s: %s", argv[optind],
         strerror(errno));
}

const struct command run_command = {"run", "run a program on Scoria", help, run};
