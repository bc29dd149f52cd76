/* A device leaves nothing behind, in the driver or in the model, and nothing to a child of fork. */
#include "tests/harness/process.h"
#include "tests/vulkan/adder.h"
#include "tests/vulkan/extensions.h"
#include "tests/vulkan/syncs.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEVICE_COUNT 1000
#define DEVICES_PER_INSTANCE 100
#define CHILD_TIME_LIMIT_S 60

/* glibc keeps the stacks and the heaps of ended threads for the next. A leak of one block, or of
 * one mapping, with each device would be more. */
#define SPARE_HEAP_B (DEVICE_COUNT * 8)
#define SPARE_MAPPINGS (DEVICE_COUNT / 10)

static size_t heap_in_use_B(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* The wait comes before its signal, so that the queue starts its thread. */
static void use_one_device(struct gpu gpu)
{
    create_device_with_extensions(&gpu, NULL);
    struct adder adder = adder_create(&gpu, NULL);
    VkSemaphore timeline = gpu_semaphore(&gpu, VK_SEMAPHORE_TYPE_TIMELINE, 0);
    struct batch batch = {.wait = timeline, .wait_value = 1, .commands = adder_commands(&adder, 3)};

    CHECK_VK(submit_batch(gpu.queues[0], batch));
    signal_value(&gpu, timeline, 1);
    CHECK_VK(vkDeviceWaitIdle(gpu.device));
    CHECK_EQUAL(adder_sum(&adder), 3);

    gpu_destroy_device(&gpu);
}

static void *use_one_instance(void *device_count)
{
    struct gpu gpu = find_with_extensions();

    for (unsigned i = 0; i < *(const unsigned *)device_count; i++)
        use_one_device(gpu);
    vkDestroyInstance(gpu.instance, NULL);
    return NULL;
}

/* The blocks in a thread's cache count as used until the thread ends. */
static void use_devices(unsigned count)
{
    pthread_t thread;
    CHECK_EQUAL(pthread_create(&thread, NULL, use_one_instance, &count), 0);
    CHECK_EQUAL(pthread_join(thread, NULL), 0);
}

static void make_and_destroy_devices(const void *model)
{
    setenv("SCORIA_DEVICE", model, true);
    setenv("SCORIA_CACHE", "off", true);

    /* The checks would fill every new slab with poison. */
    setenv("SCORIA_MODEL", "fast", true);
    setenv("SCORIA_MODEL_THREADS", "1", true);

    /* The model stays loaded, with one file for the memory of all devices. */
    unsigned thread_count = process_count_threads();
    use_devices(DEVICES_PER_INSTANCE / 10);
    process_expect_threads(thread_count);

    unsigned file_count = process_count_files();
    unsigned mapping_count = process_count_mappings("");
    unsigned gpu_mapping_count = process_count_mappings("memfd:");
    size_t heap_B = heap_in_use_B();

    for (unsigned made = 0; made < DEVICE_COUNT; made += DEVICES_PER_INSTANCE)
        use_devices(DEVICES_PER_INSTANCE);

    process_expect_threads(thread_count);
    CHECK_EQUAL(process_count_files(), file_count);
    CHECK_EQUAL(process_count_mappings("memfd:"), gpu_mapping_count);
    CHECK(process_count_mappings("") <= mapping_count + SPARE_MAPPINGS);
    CHECK(heap_in_use_B() <= heap_B + SPARE_HEAP_B);
}

/* It waits until the parent has made more buffers, and then uses a device of its own. */
static _Noreturn void run_child(int gate)
{
    char byte;
    alarm(CHILD_TIME_LIMIT_S);
    CHECK_EQUAL(read(gate, &byte, 1), 1);

    closefrom(STDERR_FILENO + 1);
    use_devices(1);
    _exit(EXIT_SUCCESS);
}

static void fork_beside_a_device(const void *model)
{
    setenv("SCORIA_DEVICE", model, true);
    setenv("SCORIA_CACHE", "off", true);

    struct gpu first = find_with_extensions();
    struct gpu second = first;
    create_device_with_extensions(&first, NULL);

    int gate[2];
    CHECK_EQUAL(pipe(gate), 0);
    pid_t child = fork();
    if (!child)
        run_child(gate[0]);

    create_device_with_extensions(&second, NULL);
    struct adder adder = adder_create(&second, NULL);
    struct batch batch = {.commands = adder_commands(&adder, 5)};

    int status;
    CHECK_EQUAL(write(gate[1], "", 1), 1);
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK_EQUAL(status, 0);

    CHECK_VK(submit_batch(second.queues[0], batch));
    CHECK_VK(vkDeviceWaitIdle(second.device));
    CHECK_EQUAL(adder_sum(&adder), 5);
}

TEST_LIST(add_tests)
{
    check_add("a thousand devices leave nothing on amdgpu", make_and_destroy_devices, "navi21");
    check_add("a thousand devices leave nothing on nouveau", make_and_destroy_devices, "ga104");
    check_add("a thousand devices leave nothing on nvrm", make_and_destroy_devices, "gh100");
    check_add("a child of fork has devices of its own on amdgpu", fork_beside_a_device, "navi21");
    check_add("a child of fork has devices of its own on nouveau", fork_beside_a_device, "ga104");
    check_add("a child of fork has devices of its own on nvrm", fork_beside_a_device, "gh100");
}
