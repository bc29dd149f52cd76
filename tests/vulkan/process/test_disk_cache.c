/* Whatever happens to the disk cache, the result is at worst a compile. */
#include "tests/harness/process.h"
#include "tests/vulkan/adder.h"
#include "util/file.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_FILE_B 65536

static char folder[PATH_MAX / 2];

static void choose_folder(void)
{
    snprintf(folder, sizeof(folder), "%s/cache", process_folder());
    setenv("SCORIA_CACHE", folder, true);
}

static void expect_right_code(struct gpu *gpu)
{
    adder_try(gpu, NULL, 7, 7);
}

static bool is_stored(struct gpu *gpu)
{
    return adder_is_cached(gpu, (struct pipeline_options){0});
}

/* ---- Damaged files ---- */

struct record {
    char path[PATH_MAX];
    uint8_t *bytes;
    size_t size_B;
};

/* Starts again with an empty cache, and stores one pipeline. */
static struct record store_only(struct gpu *gpu, const struct pipeline_options *options)
{
    choose_folder();
    process_remove_folder(folder);
    gpu_reopen(gpu, false);
    gpu_pipeline(gpu, "shaders/add", options);

    struct record record;
    process_find_only_file(folder, record.path);
    record.bytes = file_read(record.path, MAX_FILE_B, &record.size_B);
    CHECK(record.bytes);
    return record;
}

static void expect_recompile(struct gpu *gpu)
{
    CHECK(!is_stored(gpu));
    expect_right_code(gpu);
    CHECK(is_stored(gpu));
}

WINSYS_TEST(a_flipped_bit_in_any_byte_is_a_miss)
{
    struct record record = store_only(gpu, NULL);
    int file = open(record.path, O_WRONLY | O_CLOEXEC);

    for (size_t i = 0; i < record.size_B; i++) {
        CHECK_EQUAL(pwrite(file, &(uint8_t){record.bytes[i] ^ 1 << i % 8}, 1, (off_t)i), 1);
        CHECK(!is_stored(gpu));
        CHECK_EQUAL(pwrite(file, &record.bytes[i], 1, (off_t)i), 1);
    }
    CHECK(is_stored(gpu));

    CHECK_EQUAL(pwrite(file, &(uint8_t){~record.bytes[0]}, 1, 0), 1);
    expect_recompile(gpu);
    close(file);
    free(record.bytes);
}

WINSYS_TEST(a_file_of_any_other_length_is_a_miss)
{
    struct record record = store_only(gpu, NULL);
    for (size_t size_B = record.size_B + 1; size_B != SIZE_MAX; size_B--) {
        CHECK_EQUAL(truncate(record.path, (off_t)size_B), 0);
        CHECK_EQUAL(is_stored(gpu), size_B == record.size_B);
    }

    expect_recompile(gpu);
    free(record.bytes);
}

WINSYS_TEST(a_sound_file_of_another_pipeline_is_a_miss)
{
    struct pipeline_options tripled = {.specialisation = ONE_CONSTANT(ADDER_FACTOR_ID, 3)};
    struct record other = store_only(gpu, &tripled);
    struct record own = store_only(gpu, NULL);

    CHECK_EQUAL(file_replace(own.path, other.bytes, other.size_B, FILE_FOR_OWNER), 0);
    expect_recompile(gpu);
    free(other.bytes);
    free(own.bytes);
}

/* Opening a pipe would wait for a writer. */
WINSYS_TEST(a_pipe_in_the_place_of_a_file_is_a_miss)
{
    struct record record = store_only(gpu, NULL);
    CHECK(unlink(record.path) == 0 && mkfifo(record.path, FILE_FOR_OWNER) == 0);
    expect_recompile(gpu);
    free(record.bytes);
}

/* The model's memory is a file too, so the limit holds only for the compile. */
WINSYS_TEST(a_limit_on_the_size_of_files_kills_nobody)
{
    choose_folder();
    gpu_reopen(gpu, false);

    struct rlimit limit;
    CHECK_EQUAL(getrlimit(RLIMIT_FSIZE, &limit), 0);
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, limit.rlim_max}), 0);
    gpu_pipeline(gpu, "shaders/add", NULL);
    CHECK_EQUAL(setrlimit(RLIMIT_FSIZE, &limit), 0);
    expect_recompile(gpu);
}

/* ---- Killed writers. The model has threads, so only children start it. ---- */

static _Noreturn void write_when_told(const char *model)
{
    struct gpu gpu = {.model = model};
    gpu_open(&gpu, false);
    VkShaderModuleCreateInfo code = gpu_read_shader("shaders/add");

    CHECK_EQUAL(ptrace(PTRACE_TRACEME, 0, NULL, NULL), 0);
    raise(SIGSTOP);

    VkPipeline pipeline;
    CHECK_VK(gpu_try_pipeline(&gpu, &code, NULL, &pipeline));
    _exit(EXIT_SUCCESS);
}

/* The writer stops before and after each system call. False if it ends before that many stops. */
static bool kill_writer_after(const char *model, unsigned stop_count)
{
    pid_t writer = fork();
    CHECK(writer >= 0);
    if (!writer)
        write_when_told(model);

    int status;
    CHECK(waitpid(writer, &status, 0) == writer && WIFSTOPPED(status));
    for (unsigned i = 0; i < stop_count; i++) {
        CHECK_EQUAL(ptrace(PTRACE_SYSCALL, writer, NULL, NULL), 0);
        CHECK_EQUAL(waitpid(writer, &status, 0), writer);
        if (!WIFSTOPPED(status)) {
            CHECK_EQUAL(status, 0);
            return false;
        }
    }

    CHECK_EQUAL(kill(writer, SIGKILL), 0);
    CHECK(waitpid(writer, &status, 0) == writer && WIFSIGNALED(status));
    return true;
}

static size_t count_files(const char *pattern)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/*/%s", folder, pattern);

    glob_t found = {0};
    glob(path, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* A file that has its final name must be whole. */
static void read_in_new_process(const char *model)
{
    pid_t reader = fork();
    CHECK(reader >= 0);
    if (!reader) {
        struct gpu gpu = {.model = model};
        gpu_open(&gpu, false);
        CHECK_EQUAL(is_stored(&gpu), count_files("*.shader"));
        expect_right_code(&gpu);
        CHECK(is_stored(&gpu));
        _exit(EXIT_SUCCESS);
    }

    int status;
    CHECK(waitpid(reader, &status, 0) == reader && status == 0);
}

TEST(a_writer_is_killed_at_each_system_call)
{
    const char *model = "navi21";
    bool has_left_a_part = false;
    choose_folder();

    for (unsigned stop_count = 1; kill_writer_after(model, stop_count); stop_count += 2) {
        has_left_a_part |= count_files("*.shader.*") > 0;
        read_in_new_process(model);
        process_remove_folder(folder);
    }
    CHECK(has_left_a_part);
}
