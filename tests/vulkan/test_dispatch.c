/* Dispatches, and the command buffers that hold them. */
#include "tests/vulkan/adder.h"

#define GRID 8

static struct buffer begin_grid(struct gpu *gpu, VkCommandBuffer commands)
{
    struct pipeline_options options = {.flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT};
    struct buffer grid = gpu_buffer(gpu, sizeof(uint32_t[GRID][GRID][GRID]));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      gpu_pipeline(gpu, "shaders/ids", &options));
    gpu_bind_buffers(gpu, commands, &grid, 1);
    return grid;
}

static void check_grid(struct buffer grid, const uint32_t base[3], const uint32_t count[3])
{
    for (uint32_t i = 0; i < GRID * GRID * GRID; i++) {
        bool ran = i % GRID - base[0] < count[0] && i / GRID % GRID - base[1] < count[1] &&
                   i / GRID / GRID - base[2] < count[2];
        CHECK_EQUAL(grid.words[i], ran ? count[0] | count[1] << 8 | count[2] << 16 : 0);
    }
}

GPU_TEST(dispatch_from_a_base_and_then_from_zero)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct buffer first = begin_grid(gpu, commands);
    vkCmdDispatchBase(commands, 1, 2, 3, 4, 3, 2);
    struct buffer second = begin_grid(gpu, commands);
    vkCmdDispatch(commands, 2, 5, 7);
    vkCmdDispatch(commands, 8, 0, 8);
    gpu_finish(gpu, commands);

    check_grid(first, (uint32_t[]){1, 2, 3}, (uint32_t[]){4, 3, 2});
    check_grid(second, (uint32_t[]){0, 0, 0}, (uint32_t[]){2, 5, 7});
}

GPU_TEST(indirect_dispatch_reads_what_the_gpu_wrote)
{
    const uint32_t count[] = {3, 4, 5};
    struct buffer arguments = gpu_buffer(gpu, 64);

    VkCommandBuffer commands = gpu_begin(gpu);
    begin_grid(gpu, commands);
    vkCmdDispatchBase(commands, 1, 1, 1, 1, 1, 1);
    vkCmdUpdateBuffer(commands, arguments.handle, 20, sizeof(count), count);
    gpu_barrier(commands);
    struct buffer grid = begin_grid(gpu, commands);
    vkCmdDispatchIndirect(commands, arguments.handle, 20);
    vkCmdDispatchIndirect(commands, arguments.handle, 0);
    gpu_finish(gpu, commands);

    check_grid(grid, (uint32_t[]){0, 0, 0}, count);
}

GPU_TEST(indirect_dispatch_reads_its_size_each_time_it_runs)
{
    struct buffer arguments = gpu_buffer(gpu, sizeof(VkDispatchIndirectCommand));
    VkCommandBuffer commands = gpu_begin(gpu);
    struct buffer grid = begin_grid(gpu, commands);
    vkCmdDispatchIndirect(commands, arguments.handle, 0);
    gpu_end(commands);

    for (uint32_t size = 3; size > 0; size--) {
        const uint32_t count[] = {size, size + 1, size + 2};
        memcpy(arguments.words, count, sizeof(count));
        memset(grid.words, 0, sizeof(uint32_t[GRID][GRID][GRID]));
        CHECK_VK(gpu_submit(gpu, commands));
        check_grid(grid, (uint32_t[]){0, 0, 0}, count);
    }
}

GPU_TEST(each_dispatch_keeps_its_push_constants)
{
    uint32_t constants[GPU_PUSH_CONSTANTS_B / sizeof(uint32_t)];
    for (uint32_t i = 0; i < ARRAY_LENGTH(constants); i++)
        constants[i] = 100 + i;
    struct buffer before = gpu_buffer(gpu, sizeof(constants));
    struct buffer after = gpu_buffer(gpu, sizeof(constants));

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(constants),
                       constants);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                      gpu_pipeline(gpu, "shaders/constants", NULL));
    gpu_bind_buffers(gpu, commands, &before, 1);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_COMPUTE_BIT, 252, 4, &(uint32_t){7});
    gpu_bind_buffers(gpu, commands, &after, 1);
    vkCmdDispatch(commands, 1, 1, 1);
    gpu_finish(gpu, commands);

    CHECK(memcmp(before.words, constants, sizeof(constants)) == 0);
    constants[63] = 7;
    CHECK(memcmp(after.words, constants, sizeof(constants)) == 0);
}

GPU_TEST(shader_writes_through_a_device_address)
{
    struct buffer word = gpu_buffer(gpu, sizeof(uint32_t));
    gpu_run(gpu, gpu_pipeline(gpu, "shaders/store_at_address", NULL), &word, 1, 1);
    CHECK_EQUAL(word.words[0], 42);
}

/* This fills many chunks. The second recording reuses them, and the third has new ones. */
GPU_TEST(long_command_buffer_is_recorded_again)
{
    const uint32_t count = 1000;
    struct adder adder = adder_create(gpu, NULL);
    VkCommandBuffer commands = gpu_begin(gpu);

    for (uint32_t round = 1; round <= 3; round++) {
        adder_record(&adder, commands, round);
        for (uint32_t i = 1; i < count; i++) {
            gpu_barrier(commands);
            vkCmdDispatch(commands, 1, 1, 1);
        }
        gpu_finish(gpu, commands);
        CHECK_EQUAL(adder_sum(&adder), count * round * (round + 1) / 2);

        CHECK_VK(vkResetCommandBuffer(
            commands, round == 2 ? VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT : 0));
        VkCommandBufferBeginInfo begin = INFO(COMMAND_BUFFER_BEGIN_INFO, .flags = 0);
        CHECK_VK(vkBeginCommandBuffer(commands, &begin));
    }
}

/* These are more segments than the kernel takes in one job. */
GPU_TEST(secondary_runs_many_times_in_two_pending_submissions)
{
    const uint32_t count = 150;
    struct adder adder = adder_create(gpu, NULL);
    VkCommandBuffer secondary = gpu_begin_secondary(gpu);
    adder_record(&adder, secondary, 1000);
    gpu_end(secondary);

    VkCommandBuffer primary = gpu_begin(gpu);
    for (uint32_t i = 0; i < count; i++) {
        adder_record(&adder, primary, 1);
        gpu_barrier(primary);
        vkCmdExecuteCommands(primary, 1, &secondary);
    }
    gpu_end(primary);

    VkSubmitInfo info = INFO(SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &primary);
    CHECK_VK(vkQueueSubmit(gpu->queues[0], 1, &info, VK_NULL_HANDLE));
    CHECK_VK(gpu_submit(gpu, primary));
    CHECK_EQUAL(adder_sum(&adder), 2 * count * 1001);
}

GPU_TEST(workgroup_can_be_as_deep_as_the_limit_says)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    uint32_t depth = properties.limits.maxComputeWorkGroupSize[2];

    struct pipeline_options options = {.specialisation = ONE_CONSTANT(0, depth)};
    struct buffer depths = gpu_buffer(gpu, depth * sizeof(uint32_t));
    gpu_run(gpu, gpu_pipeline(gpu, "shaders/deep", &options), &depths, 1, 1);

    for (uint32_t z = 0; z < depth; z++)
        CHECK_EQUAL(depths.words[z], z + 1);
}

static VkPipeline scratch_pipeline(struct gpu *gpu, uint32_t length)
{
    struct pipeline_options options = {.specialisation = ONE_CONSTANT(0, length)};
    return gpu_pipeline(gpu, "shaders/scratch", &options);
}

/* The shader in between takes over the registers that point at the ring, and each round needs a
 * larger ring than the one before. */
GPU_TEST(scratch_ring_is_bound_again_and_grows)
{
    struct adder adder = adder_create(gpu, NULL);
    for (uint32_t length = 300; length <= 2700; length *= 3) {
        memset(adder.sums.words, 0, ADDER_WORDS * sizeof(uint32_t));
        VkPipeline pipeline = scratch_pipeline(gpu, length);

        VkCommandBuffer secondary = gpu_begin_secondary(gpu);
        for (unsigned i = 0; i < 2; i++) {
            adder_record(&adder, secondary, 5);
            gpu_barrier(secondary);
            vkCmdBindPipeline(secondary, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
            vkCmdDispatch(secondary, 1, 1, 1);
            gpu_barrier(secondary);
        }
        gpu_end(secondary);

        VkCommandBuffer primary = gpu_begin(gpu);
        vkCmdExecuteCommands(primary, 1, &secondary);
        gpu_finish(gpu, primary);

        for (uint32_t id = 0; id < ADDER_WORDS; id++)
            CHECK_EQUAL(adder.sums.words[id], (5 * id + 1 + 5) % length * id + 1);
    }
}

GPU_TEST(derivatives_are_taken_in_squares_of_two_by_two)
{
    const uint32_t side = 8;
    struct buffer slopes = gpu_buffer(gpu, 2 * sizeof(uint32_t) * side * side);
    gpu_run(gpu, gpu_pipeline(gpu, "shaders/derivatives", NULL), &slopes, 1, 1);

    /* From an even n to the next, a square grows by 2n + 1. */
    for (uint32_t i = 0; i < side * side; i++) {
        CHECK_EQUAL(slopes.words[(size_t)2 * i], 2 * align_down(i % side, 2) + 1);
        CHECK_EQUAL(slopes.words[2 * i + 1], 100 * (2 * align_down(i / side, 2) + 1));
    }
}

GPU_TEST(condition_is_read_each_time_that_the_commands_run)
{
    GPU_LOAD(gpu, vkCmdBeginConditionalRenderingEXT);
    GPU_LOAD(gpu, vkCmdEndConditionalRenderingEXT);
    struct adder adder = adder_create(gpu, NULL);
    struct buffer condition = gpu_buffer(gpu, sizeof(uint32_t));
    VkConditionalRenderingBeginInfoEXT info =
        INFO(CONDITIONAL_RENDERING_BEGIN_INFO_EXT, .buffer = condition.handle);

    VkCommandBuffer commands = gpu_begin(gpu);
    for (unsigned is_inverted = 0; is_inverted < 2; is_inverted++) {
        info.flags = is_inverted ? VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT : 0;
        vkCmdBeginConditionalRenderingEXT(commands, &info);
        adder_record(&adder, commands, is_inverted ? 100 : 1);
        vkCmdEndConditionalRenderingEXT(commands);
        gpu_barrier(commands);
    }
    gpu_end(commands);

    uint32_t sum = 0;
    for (unsigned run = 0; run < 4; run++) {
        condition.words[0] = run % 2 ? 0 : 7;
        sum += condition.words[0] ? 1 : 100;
        CHECK_VK(gpu_submit(gpu, commands));
        CHECK_EQUAL(adder_sum(&adder), sum);
    }
}
