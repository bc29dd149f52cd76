/* The winsys on its own, on the model. Submissions are tested through Vulkan. */
#include "hw/system_calls.h"
#include "tests/winsys/models.h"
#include "util/time_units.h"
#include "winsys/ioctl_log.h"
#include "winsys/winsys.h"

#include <errno.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define GIB (UINT64_C(1) << 30)

/* A test that runs on one model for each kernel driver. */
#define BACKEND_TEST(name)                                    \
    static void test_##name(const void *chip);                \
    TEST_LIST(add_##name)                                     \
    {                                                         \
        check_add(#name " on amdgpu", test_##name, "navi21"); \
        check_add(#name " on nouveau", test_##name, "ga104"); \
        check_add(#name " on nvrm", test_##name, "gh100");    \
    }                                                         \
    static void test_##name(const void *chip)

static struct winsys_device *open_model(const char *chip)
{
    struct winsys_adapter adapter = find_model(chip);
    struct winsys_device *device;
    CHECK_EQUAL(winsys_device_create(&adapter, 1, 0, &device), WINSYS_SUCCESS);
    return device;
}

TEST(adapters_have_the_kernels_figures)
{
    struct winsys_adapter card = find_model("navi21");
    CHECK(card.is_model && !card.is_integrated);
    CHECK_EQUAL(card.core_count, 60);
    CHECK_EQUAL(card.device_memory_B, 16 * GIB);

    struct winsys_adapter handheld = find_model("vangogh");
    CHECK_CONTAINS(handheld.chip, "vangogh");
    CHECK(handheld.is_integrated);
    CHECK_EQUAL(handheld.core_count, 8);

    struct winsys_adapter nvidia = find_model("ga104");
    CHECK_CONTAINS(nvidia.chip, "ga104");
    CHECK_EQUAL(nvidia.core_count, 46);
    CHECK_EQUAL(nvidia.device_memory_B, 8 * GIB);
}

BACKEND_TEST(window_fills_up_and_is_reused)
{
    struct winsys_device *device = open_model(chip);
    struct winsys_range first;
    struct winsys_range second;
    CHECK_EQUAL(winsys_range_reserve(device, 3 * GIB, true, &first), WINSYS_SUCCESS);
    CHECK_EQUAL(first.address >> 32, WINSYS_WINDOW_HIGH);
    CHECK_EQUAL(winsys_range_reserve(device, GIB, true, &second), WINSYS_NO_DEVICE_MEMORY);

    CHECK_EQUAL(winsys_range_reserve(device, 5 * GIB, false, &second), WINSYS_SUCCESS);
    CHECK(second.address >> 32 > WINSYS_WINDOW_HIGH);

    winsys_range_release(device, first);
    CHECK_EQUAL(winsys_range_reserve(device, 2 * GIB, true, &second), WINSYS_SUCCESS);
    winsys_device_destroy(device);
}

BACKEND_TEST(memory_keeps_its_contents_between_mappings)
{
    struct winsys_device *device = open_model(chip);
    for (enum winsys_placement placement = WINSYS_DEVICE_MAPPABLE; placement <= WINSYS_HOST_CACHED;
         placement++) {
        struct winsys_memory memory;
        CHECK_EQUAL(winsys_memory_create(device, 5000, placement, 0, &memory), WINSYS_SUCCESS);
        CHECK_EQUAL(winsys_memory_map(device, &memory), WINSYS_SUCCESS);
        ((uint8_t *)memory.map)[4999] = 77;

        winsys_memory_unmap(device, &memory);
        CHECK(!memory.map);
        CHECK_EQUAL(winsys_memory_map(device, &memory), WINSYS_SUCCESS);
        CHECK_EQUAL(((uint8_t *)memory.map)[4999], 77);
        winsys_memory_destroy(device, &memory);
    }
    winsys_device_destroy(device);
}

BACKEND_TEST(too_much_memory_is_refused)
{
    struct winsys_device *device = open_model(chip);
    const uint64_t sizes_B[] = {1000 * GIB, UINT64_C(1) << 60, UINT64_MAX};
    for (size_t i = 0; i < ARRAY_LENGTH(sizes_B); i++) {
        struct winsys_memory memory;
        CHECK_EQUAL(winsys_memory_create(device, sizes_B[i], WINSYS_DEVICE, 0, &memory),
                    WINSYS_NO_DEVICE_MEMORY);
    }
    winsys_device_destroy(device);
}

BACKEND_TEST(waits_are_for_all_points_or_for_any)
{
    struct winsys_device *device = open_model(chip);
    struct winsys_point points[2] = {{.value = 0}, {.value = 7}};
    CHECK_EQUAL(winsys_sync_create(device, &points[0].sync), WINSYS_SUCCESS);
    CHECK_EQUAL(winsys_sync_create(device, &points[1].sync), WINSYS_SUCCESS);

    CHECK_EQUAL(winsys_sync_wait(device, points, 2, WINSYS_WAIT_ANY, 0), WINSYS_SUCCESS);
    CHECK_EQUAL(winsys_sync_wait(device, points, 2, 0, winsys_now_ns() + 1000), WINSYS_TIMEOUT);
    CHECK_EQUAL(winsys_sync_wait(device, points, 2, WINSYS_WAIT_SUBMITTED, 0), WINSYS_TIMEOUT);

    CHECK_EQUAL(winsys_sync_signal(device, (struct winsys_point){points[1].sync, 9}),
                WINSYS_SUCCESS);
    CHECK_EQUAL(winsys_sync_wait(device, points, 2, 0, UINT64_MAX), WINSYS_SUCCESS);

    uint64_t value;
    CHECK_EQUAL(winsys_sync_read(device, points[1].sync, &value), WINSYS_SUCCESS);
    CHECK_EQUAL(value, 9);
    CHECK(!winsys_device_is_lost(device));
    winsys_device_destroy(device);
}

static int busy_ioctl(MAYBE_UNUSED int fd, MAYBE_UNUSED unsigned long request,
                      MAYBE_UNUSED void *argument)
{
    errno = EAGAIN;
    return -1;
}

BACKEND_TEST(a_kernel_that_stays_busy_is_given_up)
{
    struct winsys_adapter adapter = find_model(chip);
    struct system_calls calls = *adapter.calls;
    calls.ioctl = busy_ioctl;
    adapter.calls = &calls;
    adapter.hang_limit_ns = NS_PER_MS;

    struct winsys_device *device;
    check_begin_capture();
    CHECK_EQUAL(winsys_device_create(&adapter, 1, 0, &device), WINSYS_FAILED);
    CHECK_CONTAINS(check_end_capture(), strerror(EAGAIN));
}

/* A call that is in the kernel from before the process exits until after the log has been closed.
 */
static struct {
    bool has_begun;
    pthread_t thread;
    pthread_barrier_t steps;
} late_call;

static int late_ioctl(MAYBE_UNUSED int fd, MAYBE_UNUSED unsigned long request,
                      MAYBE_UNUSED void *argument)
{
    pthread_barrier_wait(&late_call.steps);
    pthread_barrier_wait(&late_call.steps);
    return 0;
}

static void *make_late_call(MAYBE_UNUSED void *context)
{
    winsys_logged_ioctl(&(struct system_calls){.ioctl = late_ioctl}, 0, 0, NULL);
    return NULL;
}

/* With a priority, it runs after the destructors that have none. */
__attribute__((destructor(101))) static void end_late_call(void)
{
    if (late_call.has_begun) {
        pthread_barrier_wait(&late_call.steps);
        pthread_join(late_call.thread, NULL);
    }
}

TEST(a_logged_call_may_return_while_the_process_exits)
{
    setenv("SCORIA_IOCTL_LOG", "/dev/null", true);
    pid_t child = fork();
    CHECK(child >= 0);
    if (!child) {
        CHECK_EQUAL(pthread_barrier_init(&late_call.steps, NULL, 2), 0);
        CHECK_EQUAL(pthread_create(&late_call.thread, NULL, make_late_call, NULL), 0);
        pthread_barrier_wait(&late_call.steps);
        late_call.has_begun = true;
        exit(EXIT_SUCCESS);
    }

    int status;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK_EQUAL(status, 0);
}
