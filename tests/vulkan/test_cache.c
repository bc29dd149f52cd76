/* Pipeline caches and the disk cache. Damage may cost a compile, and nothing more. */
#include "tests/harness/process.h"
#include "tests/vulkan/adder.h"
#include "util/file.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <utime.h>

#define MAX_DATA_B 8192

struct data {
    uint8_t bytes[MAX_DATA_B];
    size_t size_B;
};

static VkPipelineCache create_cache(struct gpu *gpu, const struct data *data)
{
    return gpu_pipeline_cache(gpu, data->bytes, data->size_B);
}

static VkPipelineCache empty_cache(struct gpu *gpu)
{
    return gpu_pipeline_cache(gpu, NULL, 0);
}

static struct data read_cache(struct gpu *gpu, VkPipelineCache cache)
{
    struct data data = {.size_B = MAX_DATA_B};
    CHECK_VK(vkGetPipelineCacheData(gpu->device, cache, &data.size_B, data.bytes));
    return data;
}

static bool is_in(struct gpu *gpu, VkPipelineCache cache)
{
    return adder_is_cached(gpu, (struct pipeline_options){.cache = cache});
}

/* Makes and runs a pipeline, and returns whether the feedback reports a hit in the cache. */
static bool run_with_factor(struct gpu *gpu, VkPipelineCache cache, uint32_t factor)
{
    VkPipelineCreationFeedback feedback = {0};
    VkPipelineCreationFeedbackCreateInfo wanted =
        INFO(PIPELINE_CREATION_FEEDBACK_CREATE_INFO, .pPipelineCreationFeedback = &feedback);
    struct pipeline_options options = {
        .cache = cache,
        .specialisation = factor == 1 ? NULL : ONE_CONSTANT(ADDER_FACTOR_ID, factor),
        .next = &wanted,
    };

    adder_try(gpu, &options, 10, 10 * factor);
    CHECK(feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
    return feedback.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
}

GPU_TEST(cache_is_merged_saved_and_loaded_by_another_device)
{
    const uint32_t count = 10;
    VkPipelineCache caches[] = {empty_cache(gpu), empty_cache(gpu)};
    for (uint32_t factor = 1; factor <= count; factor++)
        CHECK(!run_with_factor(gpu, caches[factor % 2], factor));
    CHECK_VK(vkMergePipelineCaches(gpu->device, caches[0], 1, &caches[1]));
    struct data data = read_cache(gpu, caches[0]);

    gpu_reopen(gpu, false);
    VkPipelineCache loaded = create_cache(gpu, &data);
    for (uint32_t factor = 1; factor <= count; factor++)
        CHECK(run_with_factor(gpu, loaded, factor));

    size_t short_B = data.size_B - 1;
    CHECK_EQUAL(vkGetPipelineCacheData(gpu->device, loaded, &short_B, data.bytes), VK_INCOMPLETE);
    CHECK(short_B < data.size_B - 1);
}

GPU_TEST(cache_tells_apart_all_that_changes_the_code)
{
    VkPipelineCache cache = empty_cache(gpu);
    run_with_factor(gpu, cache, 1);
    CHECK(is_in(gpu, cache));

    const VkDescriptorSetLayoutBinding dynamic = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1,
                                                  VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayout set_layout = gpu_plain_set_layout(gpu, &dynamic, 1);
    VkPipelineLayout layout = gpu_pipeline_layout(gpu, &set_layout, 1);
    CHECK(!adder_is_cached(gpu, (struct pipeline_options){.cache = cache, .layout = layout}));
    CHECK(!adder_is_cached(gpu, (struct pipeline_options){.cache = cache, .subgroup_size = 32}));

    struct data data = read_cache(gpu, cache);
    gpu_reopen(gpu, true);
    CHECK(!is_in(gpu, create_cache(gpu, &data)));
}

GPU_TEST(cache_ignores_damaged_data)
{
    VkPipelineCache cache = empty_cache(gpu);
    run_with_factor(gpu, cache, 1);
    const struct data whole = read_cache(gpu, cache);
    CHECK(is_in(gpu, create_cache(gpu, &whole)));

    for (size_t i = 0; i < whole.size_B; i++) {
        struct data damaged = whole;
        damaged.bytes[i] ^= 1 << i % 8;
        CHECK(!is_in(gpu, create_cache(gpu, &damaged)));

        damaged = whole;
        damaged.size_B = i;
        CHECK(!is_in(gpu, create_cache(gpu, &damaged)));
    }
}

static void use_disk_cache(struct gpu *gpu, const char *variable, const char *value)
{
    unsetenv("SCORIA_CACHE");
    setenv(variable, value, true);
    gpu_reopen(gpu, false);
}

GPU_TEST(disk_cache_outlives_the_device)
{
    const char *home = process_folder();
    char folder[64];
    char path[PATH_MAX];
    snprintf(folder, sizeof(folder), "%s/scoria", home);

    use_disk_cache(gpu, "XDG_CACHE_HOME", home);
    CHECK(!is_in(gpu, NULL));
    run_with_factor(gpu, NULL, 1);
    process_find_only_file(folder, path);

    use_disk_cache(gpu, "SCORIA_CACHE", " OFF ");
    CHECK(!is_in(gpu, NULL));
    use_disk_cache(gpu, "SCORIA_CACHE", folder);
    CHECK(is_in(gpu, NULL));
    run_with_factor(gpu, NULL, 1);
}

GPU_TEST(disk_cache_makes_room_and_spares_other_files)
{
    const char *folder = process_folder();
    char path[PATH_MAX];
    char old[PATH_MAX + 32];
    char other[PATH_MAX + 32];

    /* Each of the cache's 256 parts then has room for one block. */
    setenv("SCORIA_CACHE_MIB", " 1 ", true);
    use_disk_cache(gpu, "SCORIA_CACHE", folder);
    run_with_factor(gpu, NULL, 1);
    process_find_only_file(folder, path);

    snprintf(old, sizeof(old), "%s.left-over", path);
    CHECK(rename(path, old) == 0);
    snprintf(other, sizeof(other), "%s/notes.txt", dirname(path));
    CHECK(link(old, other) == 0);

    run_with_factor(gpu, NULL, 1);
    CHECK(is_in(gpu, NULL));
    CHECK(access(old, F_OK) != 0 && unlink(other) == 0);

    process_find_only_file(folder, path);
}

GPU_TEST(disk_cache_that_cannot_be_written_is_reported_once)
{
    use_disk_cache(gpu, "SCORIA_CACHE", "/dev/null/cache");

    check_begin_capture();
    run_with_factor(gpu, NULL, 1);
    CHECK_CONTAINS(check_end_capture(), "cannot write to the disk cache in /dev/null/cache");

    check_begin_capture();
    run_with_factor(gpu, NULL, 2);
    CHECK_EQUAL(strlen(check_end_capture()), 0);
}

GPU_TEST(disk_cache_that_is_far_too_full_keeps_the_files_read_last)
{
    enum {
        FILE_COUNT = 100,
        KEPT_COUNT = 2
    };
    char path[PATH_MAX];
    char old[FILE_COUNT][PATH_MAX / 4];

    /* Each part then has room for three blocks. */
    setenv("SCORIA_CACHE_MIB", "3", true);
    use_disk_cache(gpu, "SCORIA_CACHE", process_folder());
    run_with_factor(gpu, NULL, 1);
    process_find_only_file(process_folder(), path);
    CHECK(unlink(path) == 0);

    /* Neither the names nor the folder's order tell the ages. */
    const char *part = dirname(path);
    for (unsigned i = 0; i < FILE_COUNT; i++) {
        unsigned rank = i * 37 % FILE_COUNT;
        snprintf(old[rank], sizeof(old[rank]), "%s/%016x.shader", part, i);
        CHECK_EQUAL(file_replace(old[rank], "old", 3, FILE_FOR_OWNER), 0);
        CHECK_EQUAL(utime(old[rank], &(struct utimbuf){.actime = 1000 + rank}), 0);
    }

    run_with_factor(gpu, NULL, 1);
    CHECK(is_in(gpu, NULL));
    for (unsigned rank = 0; rank < FILE_COUNT; rank++)
        CHECK_EQUAL(access(old[rank], F_OK) == 0, rank >= FILE_COUNT - KEPT_COUNT);
}
