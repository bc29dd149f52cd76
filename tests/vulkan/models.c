/* Runs each GPU_TEST on every model. */
#include "tests/vulkan/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const models[] = {"navi21", "vangogh", "tu102", "ga104", "ad102", "gh100"};
static const char *const one_for_each_winsys[] = {GPU_WINSYS_MODELS};

struct gpu_test {
    struct gpu_test *next; /* keeps the tests reachable, for the leak checker */
    const char *model;
    bool is_invalid; /* on purpose */
    void (*run)(struct gpu *gpu, const void *argument);
    const void *argument;
};

static struct gpu_test *gpu_tests;

static void run_gpu_test(const void *argument)
{
    const struct gpu_test *test = argument;
    struct gpu gpu = {.model = test->model};
    setenv("SCORIA_CACHE", "off", true);
    if (test->is_invalid)
        unsetenv("VK_INSTANCE_LAYERS");

    gpu_open(&gpu, false);
    test->run(&gpu, test->argument);
    gpu_close(&gpu);
}

static void add_on(const char *model, const char *name,
                   void (*run)(struct gpu *gpu, const void *argument), const void *argument)
{
    struct gpu_test *test = malloc(sizeof(*test));
    CHECK(test);
    *test = (struct gpu_test){gpu_tests, model, strstr(name, "invalid_") == name, run, argument};
    gpu_tests = test;

    char full_name[256];
    snprintf(full_name, sizeof(full_name), "%s on %s", name, model);
    check_add(full_name, run_gpu_test, test);
}

void gpu_add_test(const char *name, void (*run)(struct gpu *gpu, const void *argument),
                  const void *argument)
{
    for (size_t i = 0; i < ARRAY_LENGTH(models); i++)
        add_on(models[i], name, run, argument);
}

void gpu_add_winsys_test(const char *name, void (*run)(struct gpu *gpu, const void *argument),
                         const void *argument)
{
    for (size_t i = 0; i < ARRAY_LENGTH(one_for_each_winsys); i++)
        add_on(one_for_each_winsys[i], name, run, argument);
}
