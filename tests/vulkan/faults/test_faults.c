/* Fails every allocation and system call of the driver in turn, in each way and on each kernel
 * driver. */
#include "tests/harness/process.h"
#include "tests/vulkan/extensions.h"
#include "tests/vulkan/faults/faults.h"
#include "tests/vulkan/faults/host.h"
#include "tests/vulkan/faults/ledger.h"
#include "tests/vulkan/faults/scenes.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_SCENES 32

struct trial {
    const char *model;
    enum fault_mode mode;
};

static struct scene scenes[MAX_SCENES];
static unsigned scene_count;

void add_scene(struct scene scene)
{
    CHECK(scene_count < MAX_SCENES);
    scenes[scene_count++] = scene;
}

/* A GPU that cannot be examined is left out. One that is offered has all its true figures. */
static void try_instance(const VkPhysicalDeviceProperties *expected,
                         const VkPhysicalDeviceMemoryProperties *expected_memory)
{
    judge_begin_pass("an instance", false);
    faults_set_phase(FAULTS_IN_TURN);
    unsigned old_count = faults_count();
    VkInstance instance = create_instance_with_extensions(&faulty_allocator);
    faults_set_phase(FAULTS_OFF);

    uint32_t count = 1;
    VkPhysicalDevice physical;
    if (vkEnumeratePhysicalDevices(instance, &count, &physical) == VK_SUCCESS && count) {
        VkPhysicalDeviceProperties properties;
        VkPhysicalDeviceMemoryProperties memory;
        vkGetPhysicalDeviceProperties(physical, &properties);
        vkGetPhysicalDeviceMemoryProperties(physical, &memory);

        CHECK_EQUAL(properties.deviceID, expected->deviceID);
        CHECK_EQUAL(memory.memoryHeapCount, expected_memory->memoryHeapCount);
        for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
            CHECK_EQUAL(memory.memoryHeaps[i].size, expected_memory->memoryHeaps[i].size);
    } else {
        CHECK(faults_count() > old_count);
    }

    vkDestroyInstance(instance, &faulty_allocator);
    judge_end_pass();
}

static void try_instances(VkPhysicalDevice undisturbed)
{
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceProperties(undisturbed, &properties);
    vkGetPhysicalDeviceMemoryProperties(undisturbed, &memory);

    unsigned old_count;
    do {
        old_count = faults_count();
        try_instance(&properties, &memory);
    } while (faults_count() > old_count);
}

static void prepare_disk_cache(const struct scene *scene)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof(folder), "%s/cache", process_folder());
    process_remove_folder(folder);
    setenv("SCORIA_CACHE", scene->uses_disk_cache ? folder : "off", true);
}

/* Returns whether any point was new. Commands that destroy have no result, so all their calls can
 * fail at once. They do so in every pass but the last. */
static bool play_pass(struct gpu gpu, const struct scene *scene)
{
    unsigned old_count = faults_count();
    unsigned file_count = process_count_files();
    uint64_t mark = ledger_mark();

    prepare_disk_cache(scene);
    judge_begin_pass(scene->name, scene->may_lose_device);
    faults_set_phase(FAULTS_IN_TURN);
    create_device_with_extensions(&gpu, &faulty_allocator);
    scene->play(&gpu, scene->argument);
    CHECK_VK(vkDeviceWaitIdle(gpu.device));

    bool has_news = faults_count() > old_count;
    CHECK(has_news || !judge_device_is_lost());
    faults_set_phase(has_news ? FAULTS_EVERYWHERE : FAULTS_OFF);
    gpu_destroy_objects(&gpu);
    vkDestroyDevice(gpu.device, &faulty_allocator);
    faults_set_phase(FAULTS_OFF);

    ledger_expect_none_since(mark);
    CHECK_EQUAL(process_count_files(), file_count);
    judge_end_pass();
    return has_news;
}

static void run_trial(const void *argument)
{
    const struct trial *trial = argument;
    unsigned thread_count = process_count_threads();

    /* The model keeps one file for the memory of all devices, and threads to run shaders on. */
    setenv("SCORIA_MODEL_THREADS", "1", true);
    struct gpu first = open_with_extensions(trial->model);
    const struct gpu gpu = {
        .model = first.model, .instance = first.instance, .physical = first.physical};
    gpu_destroy_device(&first);

    faults_set_mode(trial->mode);
    try_instances(gpu.physical);

    bool has_files = has_extension(&gpu, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
    for (const struct scene *scene = scenes; scene < scenes + scene_count; scene++) {
        bool applies = (has_files || !scene->needs_files) &&
                       (trial->mode == FAULT_SHORTAGE || !scene->is_for_one_shortage);
        while (applies && play_pass(gpu, scene))
            continue;
    }

    vkDestroyInstance(gpu.instance, NULL);
    ledger_expect_none_since(0);
    process_expect_threads(thread_count);

    CHECK(faults_count() || trial->mode == FAULT_INTERRUPTED);
    printf("# %u points failed on %s\n", faults_count(), trial->model);
}

TEST_LIST(add_trials)
{
    static const char *const models[] = {GPU_WINSYS_MODELS};
    static const char *const modes[] = {
        [FAULT_SHORTAGE] = "each call finds no memory",
        [FAULT_LASTING_SHORTAGE] = "memory runs out for good at each call",
        [FAULT_UNPLUGGED] = "the device is gone at each call",
        [FAULT_INTERRUPTED] = "each call is interrupted",
    };
    static struct trial trials[ARRAY_LENGTH(modes)][ARRAY_LENGTH(models)];

    for (unsigned mode = 0; mode < ARRAY_LENGTH(modes); mode++) {
        for (unsigned i = 0; i < ARRAY_LENGTH(models); i++) {
            char name[128];
            snprintf(name, sizeof(name), "%s on %s", modes[mode], models[i]);
            trials[mode][i] = (struct trial){models[i], mode};
            check_add(name, run_trial, &trials[mode][i]);
        }
    }
}
