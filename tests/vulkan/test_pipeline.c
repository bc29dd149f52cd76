/* Making pipelines: their options, their errors and their statistics. */
#include "tests/vulkan/adder.h"

#include <stdlib.h>

static unsigned count_lines(const char *text)
{
    unsigned count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

GPU_TEST(specialisation_constant_is_applied)
{
    const uint32_t data[] = {99, 6};
    const VkSpecializationMapEntry entries[] = {{8, 0, 4}, {ADDER_FACTOR_ID, 4, 4}};
    VkSpecializationInfo constants = {2, entries, sizeof(data), data};

    adder_try(gpu, &(struct pipeline_options){.specialisation = &constants}, 7, 42);
}

GPU_TEST(subgroup_size_is_the_default_or_the_required_one)
{
    VkPhysicalDeviceVulkan13Properties v13 =
        INFO(PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, .pNext = NULL);
    VkPhysicalDeviceSubgroupProperties subgroups =
        INFO(PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .pNext = &v13);
    VkPhysicalDeviceProperties2 properties =
        INFO(PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups);
    vkGetPhysicalDeviceProperties2(gpu->physical, &properties);

    const uint32_t required[] = {0, v13.minSubgroupSize, v13.maxSubgroupSize};
    for (size_t i = 0; i < ARRAY_LENGTH(required); i++) {
        struct buffer results = gpu_buffer(gpu, 128 * sizeof(uint32_t));
        struct pipeline_options options = {.subgroup_size = required[i]};
        gpu_run(gpu, gpu_pipeline(gpu, "shaders/subgroup_size", &options), &results, 1, 1);

        uint32_t size = required[i] ? required[i] : subgroups.subgroupSize;
        CHECK_EQUAL(results.words[127], size << 16 | size);
    }
}

/* Returns the one line that the driver logs. */
static const char *fail_to_compile(struct gpu *gpu, const VkShaderModuleCreateInfo *code,
                                   const struct pipeline_options *options)
{
    VkPipeline pipeline;
    check_begin_capture();
    CHECK_EQUAL(gpu_try_pipeline(gpu, code, options, &pipeline), VK_ERROR_UNKNOWN);
    const char *log = check_end_capture();

    CHECK(pipeline == VK_NULL_HANDLE);
    CHECK_EQUAL(count_lines(log), 1);
    return log;
}

GPU_TEST(invalid_module_gives_an_error_and_one_line)
{
    VkShaderModuleCreateInfo rays = gpu_read_shader("shaders/rays");
    CHECK_CONTAINS(fail_to_compile(gpu, &rays, NULL), "Ray");
    free((void *)rays.pCode);

    VkShaderModuleCreateInfo code = gpu_read_shader("shaders/add");
    VkSpecializationInfo outside = {1, &(VkSpecializationMapEntry){3, 2, 4}, 4, &(uint32_t){1}};
    CHECK_CONTAINS(
        fail_to_compile(gpu, &code, &(struct pipeline_options){.specialisation = &outside}),
        "constant 3");

    code.codeSize = align_down(code.codeSize / 2, sizeof(uint32_t));
    CHECK_CONTAINS(fail_to_compile(gpu, &code, NULL), "cannot compile");
    free((void *)code.pCode);

    adder_try(gpu, NULL, 1, 1);
}

/* NVIDIA's ring has room for every warp, and outgrows the GPU's memory. AMD's has fewer slots, but
 * limits each. */
GPU_TEST(private_memory_that_cannot_fit_is_refused_with_the_pipeline)
{
    const uint32_t length = 120000;
    struct pipeline_options options = {.specialisation = ONE_CONSTANT(0, length)};
    VkShaderModuleCreateInfo code = gpu_read_shader("shaders/scratch");

    VkPipeline pipeline;
    check_begin_capture();
    VkResult result = gpu_try_pipeline(gpu, &code, &options, &pipeline);
    CHECK_CONTAINS(check_end_capture(), "bytes of private memory");
    CHECK_EQUAL(result, gpu_is_nvidia(gpu) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_ERROR_UNKNOWN);
    free((void *)code.pCode);
}

/* The stages hold their code themselves, with no module. */
GPU_TEST(batch_goes_on_after_a_failure_unless_it_is_told_not_to)
{
    /* The layer refuses a stage without a module. */
    gpu_leave_validation(gpu);

    VkShaderModuleCreateInfo code = gpu_read_shader("shaders/add");
    VkPipelineShaderStageCreateInfo stage =
        INFO(PIPELINE_SHADER_STAGE_CREATE_INFO, .pNext = &code,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main");
    VkComputePipelineCreateInfo info =
        INFO(COMPUTE_PIPELINE_CREATE_INFO, .stage = stage, .layout = gpu->layout);
    VkComputePipelineCreateInfo infos[] = {info, info};
    VkPipeline pipelines[2];

    infos[0].flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    CHECK_EQUAL(vkCreateComputePipelines(gpu->device, NULL, 2, infos, NULL, pipelines),
                VK_PIPELINE_COMPILE_REQUIRED);
    CHECK(!pipelines[0] && pipelines[1]);
    GPU_OWN(gpu, PIPELINE, pipelines[1]);

    infos[0].flags |= VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT;
    CHECK_EQUAL(vkCreateComputePipelines(gpu->device, NULL, 2, infos, NULL, pipelines),
                VK_PIPELINE_COMPILE_REQUIRED);
    CHECK(!pipelines[0] && !pipelines[1]);
    free((void *)code.pCode);
}

static uint64_t statistic(struct gpu *gpu, const VkPipelineExecutableInfoKHR *executable,
                          const char *name)
{
    GPU_LOAD(gpu, vkGetPipelineExecutableStatisticsKHR);
    VkPipelineExecutableStatisticKHR statistics[32];
    uint32_t count = ARRAY_LENGTH(statistics);
    for (uint32_t i = 0; i < count; i++)
        statistics[i] = (VkPipelineExecutableStatisticKHR)INFO(PIPELINE_EXECUTABLE_STATISTIC_KHR,
                                                               .pNext = NULL);
    CHECK_VK(vkGetPipelineExecutableStatisticsKHR(gpu->device, executable, &count, statistics));

    for (uint32_t i = 0; i < count; i++) {
        if (!strcmp(statistics[i].name, name))
            return statistics[i].value.u64;
    }
    FAIL("there is no statistic %s", name);
}

GPU_TEST(statistics_agree_with_the_assembly)
{
    struct pipeline_options options = {
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                 VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
    };
    VkPipelineExecutableInfoKHR executable =
        INFO(PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = gpu_pipeline(gpu, "shaders/add", &options));

    GPU_LOAD(gpu, vkGetPipelineExecutableInternalRepresentationsKHR);
    char text[4096];
    uint32_t count = 1;
    VkPipelineExecutableInternalRepresentationKHR assembly = INFO(
        PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR, .dataSize = sizeof(text), .pData = text);
    CHECK_VK(vkGetPipelineExecutableInternalRepresentationsKHR(gpu->device, &executable, &count,
                                                               &assembly));
    CHECK_EQUAL(assembly.dataSize, strlen(text) + 1);

    bool is_nvidia = gpu_is_nvidia(gpu);
    uint64_t instructions =
        statistic(gpu, &executable, is_nvidia ? "Instruction count" : "Instructions");
    CHECK_EQUAL(count_lines(text), instructions);
    CHECK(statistic(gpu, &executable, "Code size") >= instructions * sizeof(uint32_t));
    CHECK(statistic(gpu, &executable, is_nvidia ? "Number of GPRs" : "VGPRs") > 0);
    CHECK(statistic(gpu, &executable, is_nvidia ? "Max warps/SM" : "Subgroups per SIMD") > 0);
    CHECK_EQUAL(statistic(gpu, &executable, is_nvidia ? "SLM size" : "Scratch size"), 0);

    assembly.dataSize = 10;
    CHECK_EQUAL(vkGetPipelineExecutableInternalRepresentationsKHR(gpu->device, &executable, &count,
                                                                  &assembly),
                VK_INCOMPLETE);
    CHECK_EQUAL(strlen(text), 9);
}
