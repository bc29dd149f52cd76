/* The model lives in someone else's process, whatever that has set and whatever it lacks. The
 * program is linked with --wrap for the functions of libc below. */
#include "model/kernel/queue.h"
#include "model/kernel/stats.h"
#include "tests/model/nv_scene.h"

#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FILE_LIMIT_B = 1 << 20,
    HANG_LIMIT_S = 60,
};

void *real_calloc(size_t count, size_t size_B) __asm__("__real_calloc");
void *wrapped_calloc(size_t count, size_t size_B) __asm__("__wrap_calloc");
void real_free(void *block) __asm__("__real_free");
void wrapped_free(void *block) __asm__("__wrap_free");
char *real_getenv(const char *name) __asm__("__real_getenv");
char *wrapped_getenv(const char *name) __asm__("__wrap_getenv");

static _Thread_local unsigned callocs_to_failure; /* 0 for none */
static _Thread_local const void *needed_block;

void *wrapped_calloc(size_t count, size_t size_B)
{
    return callocs_to_failure && !--callocs_to_failure ? NULL : real_calloc(count, size_B);
}

void wrapped_free(void *block)
{
    CHECK(!block || block != needed_block);
    real_free(block);
}

char *wrapped_getenv(const char *name)
{
    if (gettid() != getpid())
        FAIL("a thread of the model reads %s, which races with setenv", name);
    return real_getenv(name);
}

TEST(only_the_programs_threads_read_the_environment)
{
    struct nv_scene scene;
    nv_scene_begin(&scene, "ga104");
    nv_dispatch(&scene, NV_COPY_GLOBAL, scene.a, scene.b);
    nv_run_correct(&scene);
    CHECK_EQUAL(*nv_word(&scene, scene.b), SEED);
}

TEST(a_limit_on_the_size_of_files_fails_an_allocation)
{
    struct gpu gpu = gpu_open("navi21");
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_LIMIT_B, FILE_LIMIT_B}), 0);

    union drm_amdgpu_gem_create request = {
        .in = {.bo_size = FILE_LIMIT_B, .domains = AMDGPU_GEM_DOMAIN_GTT}};
    CHECK_REFUSED(GPU_IOCTL(&gpu, AMDGPU_GEM_CREATE, &request), ENOMEM, "ulimit -f");
    CHECK(gpu_create_buffer(&gpu, PAGE_B, AMDGPU_GEM_DOMAIN_GTT, 0));
}

/* Floating point */

static bool note_rounding(void *rounding, MAYBE_UNUSED struct job *job,
                          MAYBE_UNUSED struct fault *fault)
{
    *(int *)rounding = fegetround();
    return true;
}

static void keep_job(MAYBE_UNUSED struct job *job)
{
}

static void keep_engine(MAYBE_UNUSED void *engine)
{
}

TEST(a_job_does_not_round_as_the_program_does)
{
    static const struct queue_operations operations = {note_rounding, keep_job, keep_engine};
    struct context context = {0};
    int rounding = FE_UPWARD;
    CHECK_EQUAL(fesetround(rounding), 0);

    kernel_lock();
    struct job job = {.fence = fence_create()};
    struct queue *queue = queue_create(&context, "a test", &operations, &rounding);
    queue_submit(queue, &job);
    queue_destroy(queue, FOR_EVER);
    kernel_unlock();

    CHECK_EQUAL(rounding, FE_TONEAREST);
}

/* Memory */

static int submit_to_amdgpu(void *stream, struct sync_points sync)
{
    return stream_submit(stream, sync);
}

static int submit_to_nouveau(void *scene, struct sync_points sync)
{
    return nv_submit(scene, sync);
}

/* Fails each allocation of a submission in turn, as a driver that tries again would meet them. The
 * stream writes `word`. Gives the first error other than ENOMEM. */
static int run_out_of_memory(struct gpu *gpu, int (*submit)(void *, struct sync_points),
                             void *stream, const uint32_t *word)
{
    struct sync_points sync = {.signal = {.handle = gpu_syncobj(gpu), .point = 1}};
    int error = ENOMEM;

    check_begin_capture();
    for (unsigned count = 1; error == ENOMEM; count++) {
        callocs_to_failure = count;
        error = submit(stream, sync);
        callocs_to_failure = 0;
    }

    /* This waits for all that was queued. */
    CHECK_EQUAL(gpu->calls->close(gpu->fd), 0);
    const char *report = check_end_capture();

    CHECK_CONTAINS(report, "[out-of-memory]");
    CHECK_EQUAL(*word, 0);
    return error;
}

TEST(amdgpu_runs_no_submission_that_it_has_refused)
{
    struct gpu gpu = gpu_open("navi21");
    struct stream stream = stream_begin(&gpu, AMDGPU_HW_IP_COMPUTE);
    struct gpu_buffer data = gpu_buffer(&gpu, PAGE_B);
    emit_write(&stream, data.address, SEED);
    stream_run(&stream);
    data.words[0] = 0;

    CHECK_EQUAL(run_out_of_memory(&gpu, submit_to_amdgpu, &stream, data.words), ECANCELED);
}

static void copy_seed(struct nv_scene *scene)
{
    nv_copy(scene, scene->a, scene->b, WORD_B, TRANSFER(NON_PIPELINED));
}

TEST(nouveau_runs_no_submission_that_it_has_refused)
{
    struct nv_scene scene;
    nv_scene_begin(&scene, "ga104");
    copy_seed(&scene);

    CHECK_EQUAL(run_out_of_memory(&scene.gpu, submit_to_nouveau, &scene, nv_word(&scene, scene.b)),
                ENODEV);
}

/* Lifetimes */

static void release_fence(void *fence)
{
    fence_release(fence);
}

/* The closed descriptor stands for a thread that resets a sync object while the lock is given up.
 */
TEST(a_sync_file_keeps_a_fence_that_is_dropped_meanwhile)
{
    static const struct descriptor_type owner_type = {.release = release_fence};

    kernel_lock();
    struct fence *fence = fence_create();
    needed_block = fence;
    CHECK_EQUAL(close(descriptor_create(&owner_type, fence)), 0);

    int fd = sync_file_create(fence);
    CHECK(descriptor_object(fd, &sync_file_type) == fence);
    kernel_unlock();
}

/* Cancelling and forking */

static void *use_model_while_cancelled(void *argument)
{
    struct nv_scene *scene = argument;
    struct drm_syncobj_handle export = {.handle = gpu_syncobj(&scene->gpu)};
    struct drm_nouveau_channel_free channel = {.channel = (int)scene->gpu.context};

    /* The model's own calls for these would be cancellation points: poll, and pthread_join. */
    pthread_cancel(pthread_self());
    CHECK_EQUAL(GPU_IOCTL(&scene->gpu, SYNCOBJ_HANDLE_TO_FD, &export), 0);
    CHECK_EQUAL(NOUVEAU(scene, CHANNEL_FREE, &channel), 0);

    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    CHECK_EQUAL(state, PTHREAD_CANCEL_ENABLE);
    return scene;
}

TEST(a_thread_is_not_cancelled_inside_an_ioctl)
{
    struct nv_scene scene;
    nv_scene_begin(&scene, "ga104");

    pthread_t thread;
    void *result;
    CHECK_EQUAL(pthread_create(&thread, NULL, use_model_while_cancelled, &scene), 0);
    CHECK_EQUAL(pthread_join(thread, &result), 0);
    CHECK(result == &scene);
}

static void check_ends_well(pid_t child)
{
    int status;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK_EQUAL(status, 0);
}

/* As a program's destructors do, when a child calls exit. */
TEST(a_child_of_fork_may_free_its_parents_channel)
{
    struct nv_scene scene;
    nv_scene_begin(&scene, "ga104");
    nv_run_correct(&scene);

    pid_t child = fork();
    if (!child) {
        struct drm_nouveau_channel_free channel = {.channel = (int)scene.gpu.context};
        alarm(HANG_LIMIT_S);
        _exit(NOUVEAU(&scene, CHANNEL_FREE, &channel));
    }
    check_ends_well(child);

    copy_seed(&scene);
    nv_run_correct(&scene);
    CHECK_EQUAL(*nv_word(&scene, scene.b), SEED);
}

TEST(a_child_of_fork_reports_only_its_own_counts)
{
    int ends[2];
    char path[32];
    CHECK_EQUAL(pipe(ends), 0);
    snprintf(path, sizeof(path), "/dev/fd/%d", ends[1]);
    setenv("SCORIA_MODEL_STATS", path, true);
    stats_add(NULL, "draws", 2);

    fflush(NULL);
    pid_t child = fork();
    if (!child) {
        stats_add(NULL, "draws", 1);
        exit(EXIT_SUCCESS);
    }
    check_ends_well(child);

    char text[32] = "";
    CHECK(read(ends[0], text, sizeof(text) - 1) > 0);
    CHECK_CONTAINS(text, "draws\t1\n");
}
