/* hwcheck-vulkan NAME: runs one GPU_TEST on the first device of the folder's driver. */
#include "tools/hwcheck/ladder.h"
#include "tools/hwcheck/step.h"
#include "tools/hwcheck/vulkan/device.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_TESTS 1024

struct test {
    const char *name;
    void (*run)(struct gpu *gpu, const void *argument);
    const void *argument;
    bool needs_graphics;
};

static struct test tests[MAX_TESTS];
static size_t test_count;

/* Only the ladder's tests are kept, so that the others cannot be run on a GPU even by hand. */
void gpu_add_test(const char *name, void (*run)(struct gpu *gpu, const void *argument),
                  const void *argument)
{
    for (size_t i = 0; i < ladder_length; i++) {
        if (ladder[i].name && !strcmp(ladder[i].name, name)) {
            CHECK(test_count < MAX_TESTS);
            tests[test_count++] =
                (struct test){ladder[i].name, run, argument, ladder[i].needs_graphics};
        }
    }
}

/* A test that takes no device is never a step. */
void check_add(MAYBE_UNUSED const char *name, MAYBE_UNUSED void (*run)(const void *argument),
               MAYBE_UNUSED const void *argument)
{
}

static bool can_draw(const struct gpu *gpu)
{
    VkQueueFamilyProperties first;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &(uint32_t){1}, &first);
    return first.queueFlags & VK_QUEUE_GRAPHICS_BIT;
}

static void run_test(const struct test *test)
{
    static struct gpu gpu;
    char *model = setting_text("SCORIA_DEVICE") ? strdup(setting_text("SCORIA_DEVICE")) : NULL;
    gpu.model = model;

    gpu_open(&gpu, false);
    if (test->needs_graphics && !can_draw(&gpu)) {
        puts("this board cannot draw");
        exit(STEP_ABSENT);
    }

    device_watch(&gpu);
    test->run(&gpu, test->argument);
    gpu_close(&gpu);
    free(model);
}

int main(int argc, char **argv)
{
    setlinebuf(stdout);
    for (size_t i = 0; argc == 2 && i < test_count; i++) {
        if (!strcmp(tests[i].name, argv[1])) {
            run_test(&tests[i]);
            return EXIT_SUCCESS;
        }
    }

    fputs("usage: hwcheck-vulkan STEP, where STEP is one of:\n", stderr);
    for (size_t i = 0; i < test_count; i++)
        fprintf(stderr, "  %s\n", tests[i].name);
    return EXIT_FAILURE;
}
