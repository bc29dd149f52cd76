/* Queries of every type, and the transform feedback that one of them counts. */
#include "tests/vulkan/adder.h"
#include "tests/vulkan/canvas.h"
#include "tests/vulkan/syncs.h"

#define WAIT_FOR_LONGS (VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_64_BIT)

static VkQueryPool create_pool(struct gpu *gpu, VkCommandBuffer commands, VkQueryType type,
                               uint32_t count, VkQueryPipelineStatisticFlags statistics)
{
    VkQueryPoolCreateInfo info = INFO(QUERY_POOL_CREATE_INFO, .queryType = type,
                                      .queryCount = count, .pipelineStatistics = statistics);
    VkQueryPool pool;
    CHECK_VK(vkCreateQueryPool(gpu->device, &info, NULL, &pool));
    GPU_OWN(gpu, QUERY_POOL, pool);
    vkCmdResetQueryPool(commands, pool, 0, count);
    return pool;
}

GPU_TEST(occlusion_counts_draws_and_not_clears)
{
    const VkQueryResultFlags flags = VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    VkQueryPool pool = create_pool(gpu, commands, VK_QUERY_TYPE_OCCLUSION, 2, 0);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_bind(gpu, commands, &drawing);

    vkCmdBeginQuery(commands, pool, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    canvas_begin(commands, &picture, NULL);
    canvas_draw_box(commands, &drawing, (struct box){1, 1, 3, 2, RED, 0});
    canvas_draw_box(commands, &drawing, (struct box){6, 0, 9, 1, RED, 0});
    vkCmdEndRendering(commands);
    vkCmdEndQuery(commands, pool, 0);

    uint32_t results[2][2] = {0};
    struct buffer copied = gpu_buffer(gpu, sizeof(results));
    vkCmdCopyQueryPoolResults(commands, pool, 0, 1, copied.handle, 0, sizeof(results[0]),
                              flags | VK_QUERY_RESULT_WAIT_BIT);
    gpu_finish(gpu, commands);
    CHECK_EQUAL(copied.words[0], 8);
    CHECK(copied.words[1]);

    /* The second query never ran. */
    CHECK_EQUAL(vkGetQueryPoolResults(gpu->device, pool, 0, 2, sizeof(results), results,
                                      sizeof(results[0]), flags),
                VK_NOT_READY);
    CHECK_EQUAL(results[0][0], 8);
    CHECK(results[0][1] && !results[1][1]);
}

GPU_TEST(statistics_count_only_the_applications_work)
{
    const VkQueryPipelineStatisticFlags wanted =
        VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
        VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
        VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
    struct adder adder = adder_create(gpu, NULL);
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    VkQueryPool pool = create_pool(gpu, commands, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1, wanted);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_bind(gpu, commands, &drawing);

    vkCmdBeginQuery(commands, pool, 0, 0);
    canvas_begin(commands, &picture, NULL);
    canvas_set_box(commands, &drawing, (struct box){0, 0, 1, 1, RED, 0});
    vkCmdDraw(commands, BOX_VERTICES, 3, 0, 0);
    vkCmdEndRendering(commands);
    canvas_read(gpu, commands, &picture);
    adder_record(&adder, commands, 1);
    vkCmdEndQuery(commands, pool, 0);
    gpu_finish(gpu, commands);

    uint64_t counts[3];
    CHECK_VK(vkGetQueryPoolResults(gpu->device, pool, 0, 1, sizeof(counts), counts, sizeof(counts),
                                   WAIT_FOR_LONGS));
    CHECK_EQUAL(counts[0], 3 * BOX_VERTICES);
    CHECK_EQUAL(counts[1], 3 * 2);
    CHECK_EQUAL(counts[2], ADDER_WORDS);
}

static void capture_points(struct gpu *gpu, VkCommandBuffer commands, VkBuffer counter,
                           bool is_resumed, uint32_t first, uint32_t count)
{
    GPU_LOAD(gpu, vkCmdBeginTransformFeedbackEXT);
    GPU_LOAD(gpu, vkCmdEndTransformFeedbackEXT);
    VkRenderingInfo nothing = INFO(RENDERING_INFO, .renderArea = CANVAS_AREA, .layerCount = 1);

    vkCmdBeginRendering(commands, &nothing);
    vkCmdBeginTransformFeedbackEXT(commands, 0, is_resumed, &counter, NULL);
    vkCmdDraw(commands, count, 1, first, 0);
    vkCmdEndTransformFeedbackEXT(commands, 0, 1, &counter, NULL);
    vkCmdEndRendering(commands);
    gpu_barrier(commands);
}

/* Another device, whose first queue and command pool are of the family that cannot draw. */
static struct gpu open_for_compute(const struct gpu *gpu)
{
    const uint32_t family = 1;
    struct gpu other = {.instance = gpu->instance, .physical = gpu->physical};
    struct core_features core;
    gpu_read_features(gpu, &core, NULL);
    core.v10.features.robustBufferAccess = true;

    uint32_t family_count;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &family_count, NULL);
    CHECK(family < family_count);

    const float priority = 1;
    const VkDeviceQueueCreateInfo queues[] = {
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority),
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1,
             .pQueuePriorities = &priority),
    };
    VkDeviceCreateInfo info =
        INFO(DEVICE_CREATE_INFO, .pNext = &core.v10, .queueCreateInfoCount = ARRAY_LENGTH(queues),
             .pQueueCreateInfos = queues);
    CHECK_VK(vkCreateDevice(gpu->physical, &info, NULL, &other.device));
    vkGetDeviceQueue(other.device, family, 0, &other.queues[0]);
    gpu_create_objects(&other);

    VkCommandPoolCreateInfo pool = INFO(COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family);
    vkDestroyCommandPool(other.device, other.command_pool, NULL);
    CHECK_VK(vkCreateCommandPool(other.device, &pool, NULL, &other.command_pool));
    return other;
}

GPU_TEST(statistics_count_invocations_on_a_queue_that_cannot_draw)
{
    struct gpu other = open_for_compute(gpu);
    struct adder adder = adder_create(&other, NULL);

    VkCommandBuffer commands = gpu_begin(&other);
    VkQueryPool pool = create_pool(&other, commands, VK_QUERY_TYPE_PIPELINE_STATISTICS, 1,
                                   VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT);
    vkCmdBeginQuery(commands, pool, 0, 0);
    adder_record(&adder, commands, 1);
    vkCmdEndQuery(commands, pool, 0);
    gpu_finish(&other, commands);

    uint64_t count;
    CHECK_VK(vkGetQueryPoolResults(other.device, pool, 0, 1, sizeof(count), &count, sizeof(count),
                                   WAIT_FOR_LONGS));
    CHECK_EQUAL(count, ADDER_WORDS);

    gpu_destroy_device(&other);
}

GPU_TEST(feedback_is_resumed_and_stops_when_its_buffer_is_full)
{
    GPU_LOAD(gpu, vkCmdBindTransformFeedbackBuffersEXT);
    const uint32_t expected[] = {100, 101, 102, 110, 111, 0};
    struct buffer captured = gpu_buffer(gpu, sizeof(expected));
    struct buffer counter = gpu_buffer(gpu, sizeof(uint32_t));

    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.shaders[0] = "shaders/captured.vert";
    drawing.shaders[1] = NULL;
    drawing.assembly.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    drawing.rasterization.rasterizerDiscardEnable = true;
    drawing.rendering.colorAttachmentCount = 0;

    VkCommandBuffer commands = gpu_begin(gpu);
    VkQueryPool pool =
        create_pool(gpu, commands, VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT, 1, 0);
    canvas_bind(gpu, commands, &drawing);
    vkCmdBindTransformFeedbackBuffersEXT(commands, 0, 1, &captured.handle, &(VkDeviceSize){0},
                                         &(VkDeviceSize){5 * sizeof(uint32_t)});
    vkCmdBeginQuery(commands, pool, 0, 0);
    capture_points(gpu, commands, counter.handle, false, 0, 3);
    capture_points(gpu, commands, counter.handle, true, 10, 4);
    vkCmdEndQuery(commands, pool, 0);
    gpu_finish(gpu, commands);

    for (size_t i = 0; i < ARRAY_LENGTH(expected); i++)
        CHECK_EQUAL(captured.words[i], expected[i]);

    uint64_t counts[2];
    CHECK_VK(vkGetQueryPoolResults(gpu->device, pool, 0, 1, sizeof(counts), counts, sizeof(counts),
                                   WAIT_FOR_LONGS));
    CHECK_EQUAL(counts[0], 5);
    CHECK_EQUAL(counts[1], 7);
}

GPU_TEST(timestamps_are_read_copied_and_reset)
{
    const VkQueryResultFlags flags = VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;
    struct adder adder = adder_create(gpu, NULL);
    VkQueryPool pool = gpu_query_pool(gpu, VK_QUERY_TYPE_TIMESTAMP, 3);
    uint64_t read[3][2] = {0};
    struct buffer copied = gpu_buffer(gpu, sizeof(read));
    struct buffer narrow = gpu_buffer(gpu, 2 * sizeof(uint32_t));

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
    adder_record(&adder, commands, 1);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool, 1);
    vkCmdCopyQueryPoolResults(commands, pool, 0, 3, copied.handle, 0, sizeof(read[0]), flags);
    vkCmdCopyQueryPoolResults(commands, pool, 0, 2, narrow.handle, 0, sizeof(uint32_t),
                              VK_QUERY_RESULT_WAIT_BIT);
    gpu_finish(gpu, commands);

    CHECK_EQUAL(
        vkGetQueryPoolResults(gpu->device, pool, 0, 3, sizeof(read), read, sizeof(read[0]), flags),
        VK_NOT_READY);
    CHECK(read[0][0] && read[0][0] <= read[1][0]);
    CHECK(read[0][1] && read[1][1] && !read[2][1]);
    CHECK(memcmp(copied.bytes, read, sizeof(read)) == 0);
    CHECK_EQUAL(narrow.words[1], (uint32_t)read[1][0]);

    commands = gpu_begin(gpu);
    vkCmdResetQueryPool(commands, pool, 1, 1);
    gpu_finish(gpu, commands);
    CHECK_EQUAL(
        vkGetQueryPoolResults(gpu->device, pool, 0, 2, sizeof(read), read, sizeof(read[0]), flags),
        VK_NOT_READY);
    CHECK(read[0][1] && !read[1][1]);
}

GPU_TEST(a_dispatch_that_its_condition_skips_has_no_invocations)
{
    GPU_LOAD(gpu, vkCmdBeginConditionalRenderingEXT);
    GPU_LOAD(gpu, vkCmdEndConditionalRenderingEXT);
    enum {
        CASE_COUNT = 4
    };
    struct adder adder = adder_create(gpu, NULL);
    struct buffer conditions = gpu_buffer_with(gpu, (uint32_t[]){0, 7}, 2 * sizeof(uint32_t));

    VkCommandBuffer commands = gpu_begin(gpu);
    VkQueryPool pool = create_pool(gpu, commands, VK_QUERY_TYPE_PIPELINE_STATISTICS, CASE_COUNT,
                                   VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT);
    for (uint32_t i = 0; i < CASE_COUNT; i++) {
        VkConditionalRenderingBeginInfoEXT info =
            INFO(CONDITIONAL_RENDERING_BEGIN_INFO_EXT, .buffer = conditions.handle,
                 .offset = i % 2 * sizeof(uint32_t),
                 .flags = i / 2 ? VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT : 0);
        vkCmdBeginQuery(commands, pool, i, 0);
        vkCmdBeginConditionalRenderingEXT(commands, &info);
        adder_record(&adder, commands, 1);
        vkCmdEndConditionalRenderingEXT(commands);
        vkCmdEndQuery(commands, pool, i);
        gpu_barrier(commands);
    }
    gpu_finish(gpu, commands);

    uint32_t counts[CASE_COUNT];
    CHECK_VK(vkGetQueryPoolResults(gpu->device, pool, 0, CASE_COUNT, sizeof(counts), counts,
                                   sizeof(counts[0]), VK_QUERY_RESULT_WAIT_BIT));
    for (uint32_t i = 0; i < CASE_COUNT; i++)
        CHECK_EQUAL(counts[i], i % 2 != i / 2 ? ADDER_WORDS : 0);
}
