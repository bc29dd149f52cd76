/* The path of a real GPU: this program runs with the model preloaded as the kernel's device nodes,
 * and the driver is not told. */
#include "tests/vulkan/adder.h"

#include <stdlib.h>
#include <unistd.h>

static void find_and_use_gpu(const void *chip)
{
    /* The preloaded library reads the setting when its node is first looked at. */
    setenv("SCORIA_DEVICE", chip, true);
    CHECK(access("/dev/dri/renderD128", F_OK) == 0 || access("/dev/nvidiactl", F_OK) == 0);

    struct gpu gpu = {0};
    setenv("SCORIA_CACHE", "off", true);
    gpu_open(&gpu, false);

    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu.physical, &properties);
    CHECK_EQUAL(properties.deviceType, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
    CHECK_CONTAINS(properties.deviceName, chip);
    CHECK(!strstr(properties.deviceName, "model"));

    adder_try(&gpu, NULL, 5, 5);
    gpu_close(&gpu);
}

TEST(amdgpu_tells_the_page_of_a_fault)
{
    const VkDeviceAddress unmapped = 0x12344;
    struct gpu gpu = {0};

    setenv("SCORIA_DEVICE", "navi21", true);
    CHECK(access("/dev/dri/renderD128", F_OK) == 0);
    setenv("SCORIA_CACHE", "off", true);
    setenv("SCORIA_BREADCRUMBS", "on", true);
    gpu_open(&gpu, false);

    VkCommandBuffer commands = gpu_begin(&gpu);
    gpu_record_store(&gpu, commands, unmapped);
    gpu_end(commands);

    check_begin_capture();
    VkResult result = gpu_submit(&gpu, commands);
    const char *report = check_end_capture();
    CHECK_EQUAL(result, VK_ERROR_DEVICE_LOST);
    CHECK_CONTAINS(report, "    dispatch 0, pipeline 0x");
    CHECK_CONTAINS(report, "  page 0x12000\n");
    gpu_close(&gpu);
}

TEST_LIST(add_tests)
{
    check_add("amdgpu is found through libdrm and runs a shader", find_and_use_gpu, "navi21");
    check_add("nouveau is found through libdrm and runs a shader", find_and_use_gpu, "ga104");
    check_add("nvrm is found through its control node and runs a shader", find_and_use_gpu,
              "gh100");
}
