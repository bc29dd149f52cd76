/* Every way of getting a buffer's descriptor to a shader. */
#include "tests/harness/process.h"
#include "tests/vulkan/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define STORAGE VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
#define COMPUTE VK_PIPELINE_BIND_POINT_COMPUTE
#define SOURCES 8

static VkDescriptorSetLayoutBinding binding(uint32_t number, VkDescriptorType type, uint32_t count)
{
    return (VkDescriptorSetLayoutBinding){number, type, count, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
}

/* Word i is 100 + i. */
static struct buffer counting_buffer(struct gpu *gpu, uint32_t count)
{
    struct buffer buffer = gpu_buffer(gpu, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        buffer.words[i] = 100 + i;
    return buffer;
}

/* shaders/gather.comp, with descriptors that make it reverse a buffer. */
struct gather {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkCommandBuffer commands;
    struct buffer results;
    VkDescriptorBufferInfo descriptors[1 + SOURCES];
};

static struct gather begin_gather(struct gpu *gpu, VkDescriptorSetLayoutCreateFlags flags,
                                  VkDescriptorBindingFlags array_flags, uint32_t array_length)
{
    const VkDescriptorSetLayoutBinding bindings[] = {binding(1, STORAGE, array_length),
                                                     binding(0, STORAGE, 1)};
    const VkDescriptorBindingFlags binding_flags[] = {array_flags, 0};
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info =
        INFO(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, .bindingCount = 2,
             .pBindingFlags = binding_flags);
    VkDescriptorSetLayoutCreateInfo info =
        INFO(DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pNext = &flags_info, .flags = flags,
             .bindingCount = 2, .pBindings = bindings);

    struct gather gather = {
        .set_layout = gpu_set_layout(gpu, &info),
        .commands = gpu_begin(gpu),
        .results = gpu_buffer(gpu, SOURCES * sizeof(uint32_t)),
    };
    gather.layout = gpu_pipeline_layout(gpu, &gather.set_layout, 1);
    vkCmdBindPipeline(
        gather.commands, COMPUTE,
        gpu_pipeline(gpu, "shaders/gather", &(struct pipeline_options){.layout = gather.layout}));

    struct buffer source = counting_buffer(gpu, 4 * SOURCES);
    gather.descriptors[0] = (VkDescriptorBufferInfo){gather.results.handle, 0, VK_WHOLE_SIZE};
    for (uint32_t i = 0; i < SOURCES; i++)
        gather.descriptors[SOURCES - i] = (VkDescriptorBufferInfo){source.handle, 16 * i, 4};
    return gather;
}

static void finish_gather(struct gpu *gpu, const struct gather *gather)
{
    vkCmdDispatch(gather->commands, SOURCES / 4, 1, 1);
    gpu_finish(gpu, gather->commands);
    for (uint32_t i = 0; i < SOURCES; i++)
        CHECK_EQUAL(gather->results.words[i], 100 + 4 * (SOURCES - 1 - i));
}

static void bind_and_finish(struct gpu *gpu, const struct gather *gather, VkDescriptorSet set)
{
    vkCmdBindDescriptorSets(gather->commands, COMPUTE, gather->layout, 0, 1, &set, 0, NULL);
    finish_gather(gpu, gather);
}

/* One write that runs from the first binding on into the second. */
static VkWriteDescriptorSet write_all(const struct gather *gather, VkDescriptorSet set)
{
    return (VkWriteDescriptorSet)INFO(WRITE_DESCRIPTOR_SET, .dstSet = set,
                                      .descriptorCount = 1 + SOURCES, .descriptorType = STORAGE,
                                      .pBufferInfo = gather->descriptors);
}

GPU_TEST(write_and_copy_run_on_into_the_next_binding)
{
    struct gather gather = begin_gather(gpu, 0, 0, SOURCES);
    VkWriteDescriptorSet write = write_all(&gather, gpu_set(gpu, gather.set_layout, 0));
    VkCopyDescriptorSet copy =
        INFO(COPY_DESCRIPTOR_SET, .srcSet = write.dstSet,
             .dstSet = gpu_set(gpu, gather.set_layout, 0), .descriptorCount = 1 + SOURCES);

    vkUpdateDescriptorSets(gpu->device, 1, &write, 1, &copy);
    bind_and_finish(gpu, &gather, copy.dstSet);
}

/* The pool has no room for the array's full length. */
GPU_TEST(array_of_variable_length_is_updated_after_it_is_bound)
{
    struct gather gather =
        begin_gather(gpu, VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                     VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT |
                         VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT,
                     100000);
    VkDescriptorSet set = gpu_set(gpu, gather.set_layout, SOURCES);
    gpu_write_buffer(gpu, set, 0, 0, STORAGE, gather.descriptors[0]);
    vkCmdBindDescriptorSets(gather.commands, COMPUTE, gather.layout, 0, 1, &set, 0, NULL);

    for (uint32_t i = 0; i < SOURCES; i++)
        gpu_write_buffer(gpu, set, 1, i, STORAGE, gather.descriptors[1 + i]);
    finish_gather(gpu, &gather);
}

static VkDescriptorUpdateTemplate create_template(struct gpu *gpu, const struct gather *gather,
                                                  VkDescriptorUpdateTemplateType type)
{
    const size_t size_B = sizeof(VkDescriptorBufferInfo);
    const VkDescriptorUpdateTemplateEntry entries[] = {
        {1, 0, SOURCES, STORAGE, size_B, size_B},
        {0, 0, 1, STORAGE, 0, 0},
    };
    VkDescriptorUpdateTemplateCreateInfo info =
        INFO(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, .descriptorUpdateEntryCount = 2,
             .pDescriptorUpdateEntries = entries, .templateType = type,
             .descriptorSetLayout = gather->set_layout, .pipelineBindPoint = COMPUTE,
             .pipelineLayout = gather->layout);
    return gpu_update_template(gpu, &info);
}

GPU_TEST(set_is_updated_by_a_template)
{
    struct gather gather = begin_gather(gpu, 0, 0, SOURCES);
    VkDescriptorSet set = gpu_set(gpu, gather.set_layout, 0);
    vkUpdateDescriptorSetWithTemplate(
        gpu->device, set,
        create_template(gpu, &gather, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET),
        gather.descriptors);
    bind_and_finish(gpu, &gather, set);
}

/* The second push changes one descriptor, and must neither lose the others nor reach back to the
 * first dispatch. */
GPU_TEST(descriptors_are_pushed_by_template_and_one_by_one)
{
    struct gather gather =
        begin_gather(gpu, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 0, SOURCES);
    GPU_LOAD(gpu, vkCmdPushDescriptorSetKHR);
    GPU_LOAD(gpu, vkCmdPushDescriptorSetWithTemplateKHR);
    vkCmdPushDescriptorSetWithTemplateKHR(
        gather.commands,
        create_template(gpu, &gather, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR),
        gather.layout, 0, gather.descriptors);
    vkCmdDispatch(gather.commands, SOURCES / 4, 1, 1);

    struct buffer again = gpu_buffer(gpu, SOURCES * sizeof(uint32_t));
    gather.descriptors[0].buffer = again.handle;
    VkWriteDescriptorSet write = write_all(&gather, VK_NULL_HANDLE);
    write.descriptorCount = 1;
    vkCmdPushDescriptorSetKHR(gather.commands, COMPUTE, gather.layout, 0, 1, &write);

    finish_gather(gpu, &gather);
    CHECK(memcmp(again.words, gather.results.words, SOURCES * sizeof(uint32_t)) == 0);
}

/* Runs shaders/two_sets.comp. The second set is bound first, on its own. */
static void add_two_blocks(struct gpu *gpu, const VkDescriptorSetLayout layouts[2],
                           const VkDescriptorSet sets[2], const uint32_t *dynamic_offsets)
{
    VkPipelineLayout layout = gpu_pipeline_layout(gpu, layouts, 2);
    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdBindPipeline(
        commands, COMPUTE,
        gpu_pipeline(gpu, "shaders/two_sets", &(struct pipeline_options){.layout = layout}));

    bool is_dynamic = dynamic_offsets;
    vkCmdBindDescriptorSets(commands, COMPUTE, layout, 1, 1, &sets[1], is_dynamic ? 2 : 0,
                            is_dynamic ? &dynamic_offsets[1] : NULL);
    vkCmdBindDescriptorSets(commands, COMPUTE, layout, 0, 1, &sets[0], is_dynamic, dynamic_offsets);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_finish(gpu, commands);
}

GPU_TEST(dynamic_offsets_follow_the_binding_numbers)
{
    const VkDescriptorType uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    const VkDescriptorSetLayoutBinding bindings[] = {binding(0, uniform, 1), binding(5, storage, 1),
                                                     binding(2, uniform, 1)};
    VkDescriptorSetLayout layouts[] = {gpu_plain_set_layout(gpu, bindings, 1),
                                       gpu_plain_set_layout(gpu, &bindings[1], 2)};
    VkDescriptorSet sets[] = {gpu_set(gpu, layouts[0], 0), gpu_set(gpu, layouts[1], 0)};

    struct buffer source = counting_buffer(gpu, 64);
    struct buffer result = gpu_buffer(gpu, 64);
    gpu_write_buffer(gpu, sets[0], 0, 0, uniform, (VkDescriptorBufferInfo){source.handle, 0, 16});
    gpu_write_buffer(gpu, sets[1], 2, 0, uniform, (VkDescriptorBufferInfo){source.handle, 64, 16});
    gpu_write_buffer(gpu, sets[1], 5, 0, storage, (VkDescriptorBufferInfo){result.handle, 0, 16});
    add_two_blocks(gpu, layouts, sets, (uint32_t[]){16, 32, 48});

    for (uint32_t i = 0; i < 4; i++)
        CHECK_EQUAL(result.words[12 + i], source.words[4 + i] + source.words[24 + i]);
}

static void write_inline(struct gpu *gpu, VkDescriptorSet set, uint32_t number, uint32_t offset_B,
                         uint32_t size_B, const uint32_t *words)
{
    VkWriteDescriptorSetInlineUniformBlock block =
        INFO(WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, .dataSize = size_B, .pData = words);
    VkWriteDescriptorSet write =
        INFO(WRITE_DESCRIPTOR_SET, .pNext = &block, .dstSet = set, .dstBinding = number,
             .dstArrayElement = offset_B, .descriptorCount = size_B,
             .descriptorType = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK);
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

GPU_TEST(inline_blocks_are_written_and_copied_in_parts)
{
    const VkDescriptorType block = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    const VkDescriptorSetLayoutBinding bindings[] = {binding(0, block, 16), binding(1, block, 4),
                                                     binding(2, block, 20), binding(5, STORAGE, 1)};
    VkDescriptorSetLayout layouts[] = {gpu_plain_set_layout(gpu, bindings, 1),
                                       gpu_plain_set_layout(gpu, &bindings[1], 3)};
    VkDescriptorSet sets[] = {gpu_set(gpu, layouts[0], 0), gpu_set(gpu, layouts[1], 0)};

    struct buffer result = gpu_buffer(gpu, 16);
    gpu_write_buffer(gpu, sets[1], 5, 0, STORAGE, (VkDescriptorBufferInfo){result.handle, 0, 16});
    write_inline(gpu, sets[0], 0, 0, 16, (uint32_t[]){1, 2, 3, 4});
    write_inline(gpu, sets[1], 2, 8, 8, (uint32_t[]){50, 60});
    VkCopyDescriptorSet copy = INFO(COPY_DESCRIPTOR_SET, .srcSet = sets[0], .srcArrayElement = 8,
                                    .dstSet = sets[1], .dstBinding = 2, .descriptorCount = 8);
    vkUpdateDescriptorSets(gpu->device, 0, NULL, 1, &copy);
    add_two_blocks(gpu, layouts, sets, NULL);

    CHECK(memcmp(result.words, (uint32_t[]){4, 6, 53, 64}, 16) == 0);
}

GPU_TEST(full_pool_says_so_and_takes_back_freed_sets)
{
    /* A set is larger than the room that the pool keeps for padding. */
    const VkDescriptorSetLayoutBinding array = binding(0, STORAGE, 16);
    VkDescriptorSetLayout layout = gpu_plain_set_layout(gpu, &array, 1);

    VkDescriptorPoolSize size = {STORAGE, 2 * array.descriptorCount};
    VkDescriptorPoolCreateInfo pool_info = INFO(
        DESCRIPTOR_POOL_CREATE_INFO, .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
        .maxSets = 3, .poolSizeCount = 1, .pPoolSizes = &size);
    VkDescriptorPool pool = gpu_descriptor_pool(gpu, &pool_info);

    VkDescriptorSetLayout layouts[] = {layout, layout, layout};
    VkDescriptorSet sets[3];
    VkDescriptorSetAllocateInfo info = INFO(DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                            .descriptorSetCount = 3, .pSetLayouts = layouts);
    CHECK_EQUAL(vkAllocateDescriptorSets(gpu->device, &info, sets), VK_ERROR_OUT_OF_POOL_MEMORY);
    CHECK(!sets[0] && !sets[1] && !sets[2]);

    info.descriptorSetCount = 2;
    CHECK_VK(vkAllocateDescriptorSets(gpu->device, &info, sets));
    CHECK_VK(vkFreeDescriptorSets(gpu->device, pool, 2, sets));
    CHECK_VK(vkAllocateDescriptorSets(gpu->device, &info, sets));
    CHECK_VK(vkResetDescriptorPool(gpu->device, pool, 0));
    CHECK_VK(vkAllocateDescriptorSets(gpu->device, &info, sets));
}

static void make_and_destroy_pool(struct gpu *gpu, uint32_t descriptor_count)
{
    VkDescriptorPoolSize size = {STORAGE, descriptor_count};
    VkDescriptorPoolCreateInfo info =
        INFO(DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size);
    VkDescriptorPool pool;
    CHECK_VK(vkCreateDescriptorPool(gpu->device, &info, NULL, &pool));
    vkDestroyDescriptorPool(gpu->device, pool, NULL);
}

static off_t file_size_B(const char *path)
{
    struct stat status;
    CHECK_EQUAL(stat(path, &status), 0);
    return status.st_size;
}

/* The large pool does not fit in the memory that the small one leaves behind. */
TEST(pool_that_is_made_again_needs_nothing_of_the_kernel)
{
    const uint32_t large_count = 8192;
    char log[PATH_MAX];
    snprintf(log, sizeof(log), "%s/ioctls", process_folder());
    setenv("SCORIA_IOCTL_LOG", log, true);

    struct gpu gpu = {.model = "navi21"};
    gpu_open(&gpu, false);
    make_and_destroy_pool(&gpu, 1);

    off_t log_B = file_size_B(log);
    make_and_destroy_pool(&gpu, large_count);
    CHECK(file_size_B(log) > log_B);

    log_B = file_size_B(log);
    make_and_destroy_pool(&gpu, large_count);
    CHECK_EQUAL(file_size_B(log), log_B);
    gpu_close(&gpu);
}

static VkDescriptorBufferInfo whole(VkBuffer buffer)
{
    return (VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE};
}

static void dispatch_once(struct gpu *gpu, VkPipeline pipeline, VkPipelineLayout layout,
                          VkDescriptorSet set)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdBindPipeline(commands, COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_finish(gpu, commands);
}

static void run_with_ranges(struct gpu *gpu, VkPipeline pipeline, VkDescriptorBufferInfo first,
                            VkDescriptorBufferInfo second)
{
    VkDescriptorSet set = gpu_set(gpu, gpu->set_layout, 0);
    gpu_write_buffer(gpu, set, 0, 0, STORAGE, first);
    gpu_write_buffer(gpu, set, 1, 0, STORAGE, second);
    dispatch_once(gpu, pipeline, gpu->layout, set);
}

/* 64 words are copied from a range of 12 to a range of 20. */
static void check_robust_copy(struct gpu *gpu, const struct pipeline_options *options)
{
    struct buffer source = counting_buffer(gpu, 64);
    struct buffer destination = gpu_buffer(gpu, 256);
    memset(destination.words, 0xff, 256);

    run_with_ranges(gpu, gpu_pipeline(gpu, "shaders/copy_words", options),
                    (VkDescriptorBufferInfo){destination.handle, 0, 80},
                    (VkDescriptorBufferInfo){source.handle, 0, 48});
    for (uint32_t i = 0; i < 64; i++)
        CHECK_EQUAL(destination.words[i], i < 12 ? source.words[i] : i < 20 ? 0 : UINT32_MAX);
}

GPU_TEST(robust_device_keeps_accesses_in_their_ranges)
{
    gpu_reopen(gpu, true);
    check_robust_copy(gpu, NULL);
}

GPU_TEST(robust_pipeline_keeps_accesses_in_their_ranges)
{
    VkPipelineRobustnessCreateInfoEXT robustness =
        INFO(PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
             .storageBuffers = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT);
    check_robust_copy(gpu, &(struct pipeline_options){.next = &robustness});
}

GPU_TEST(array_length_counts_only_whole_elements_of_the_range)
{
    VkPipeline pipeline = gpu_pipeline(gpu, "shaders/narrow_lengths", NULL);
    struct buffer source = gpu_buffer(gpu, 16);

    for (uint32_t range_B = 8; range_B < 12; range_B++) {
        struct buffer lengths = gpu_buffer(gpu, 3 * sizeof(uint32_t));
        run_with_ranges(gpu, pipeline, whole(lengths.handle),
                        (VkDescriptorBufferInfo){source.handle, 0, range_B});
        CHECK_EQUAL(lengths.words[0], range_B);
        CHECK_EQUAL(lengths.words[1], range_B / 2);
        CHECK_EQUAL(lengths.words[2], range_B / 4);
    }
}

/* Without robust access too. Binding 1 has a null descriptor between two others. */
GPU_TEST(null_buffers_give_zero_and_keep_nothing)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        binding(0, STORAGE, 1), binding(1, STORAGE, 3),
        binding(2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1)};
    VkDescriptorSetLayout set_layout = gpu_plain_set_layout(gpu, bindings, ARRAY_LENGTH(bindings));
    VkPipelineLayout layout = gpu_pipeline_layout(gpu, &set_layout, 1);

    struct buffer results = counting_buffer(gpu, 3 * 4);
    VkDescriptorSet set = gpu_set(gpu, set_layout, 0);
    const VkBuffer sources[] = {counting_buffer(gpu, 4).handle, VK_NULL_HANDLE,
                                counting_buffer(gpu, 4).handle};
    gpu_write_buffer(gpu, set, 0, 0, STORAGE, whole(results.handle));
    for (uint32_t i = 0; i < ARRAY_LENGTH(sources); i++)
        gpu_write_buffer(gpu, set, 1, i, STORAGE, whole(sources[i]));
    gpu_write_buffer(gpu, set, 2, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, whole(VK_NULL_HANDLE));

    const struct pipeline_options options = {.layout = layout};
    dispatch_once(gpu, gpu_pipeline(gpu, "shaders/null_buffers", &options), layout, set);
    for (uint32_t lane = 0; lane < 3; lane++) {
        CHECK_EQUAL(results.words[4 * lane], 0);
        CHECK_EQUAL(results.words[4 * lane + 1], 0);
        CHECK_EQUAL(results.words[4 * lane + 2], 0);
        CHECK_EQUAL(results.words[4 * lane + 3], lane == 1 ? 0 : 103);
    }
}

GPU_TEST(array_length_is_exact_to_the_word)
{
    for (unsigned robust = 0; robust < 2; robust++) {
        gpu_reopen(gpu, robust);
        struct buffer buffer = gpu_buffer(gpu, 5 * sizeof(uint32_t));
        gpu_run(gpu, gpu_pipeline(gpu, "shaders/array_length", NULL), &buffer, 1, 1);
        CHECK_EQUAL(buffer.words[4], 5);
    }
}
