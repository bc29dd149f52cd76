/* Shaders that need far more registers than there are. */
#include "tests/vulkan/fixture.h"

/* As in pressure.comp. */
#define COUNT 512
#define LANES 64

static uint32_t expected_sum(const uint32_t *inputs)
{
    uint32_t values[COUNT];
    memcpy(values, inputs, sizeof(values));

    for (uint32_t turn = 0; turn < inputs[0] % 3 + 1; turn++) {
        for (uint32_t i = 0; i < COUNT; i++)
            values[i] = values[i] * (inputs[i] & 1 ? 3 : 5) + values[(i * 7 + 1) % COUNT];
    }

    uint32_t sum = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        sum = sum * 31 + values[i];
    return sum;
}

static void check_pressure(struct gpu *gpu, VkBool32 is_uniform)
{
    struct pipeline_options options = {.specialisation = ONE_CONSTANT(0, is_uniform)};
    struct buffer buffers[] = {gpu_buffer(gpu, 4 * (COUNT + LANES)), gpu_buffer(gpu, 4 * LANES)};

    uint64_t random = 1;
    for (uint32_t i = 0; i < COUNT + LANES; i++)
        buffers[0].words[i] = check_random(&random);
    buffers[0].words[0] = 2;

    gpu_run(gpu, gpu_pipeline(gpu, "shaders/pressure", &options), buffers, 2, 1);
    for (uint32_t lane = 0; lane < LANES; lane++)
        CHECK_EQUAL(buffers[1].words[lane],
                    expected_sum(buffers[0].words + (is_uniform ? 0 : lane)));
}

GPU_TEST(uniform_values_spill)
{
    check_pressure(gpu, VK_TRUE);
}

GPU_TEST(values_and_booleans_of_lanes_spill)
{
    check_pressure(gpu, VK_FALSE);
}
