/* The path of a real GPU: this program runs with the model preloaded as the kernel's device nodes,
 * and the driver is not told. */
#include "tests/vulkan/adder.h"

#include <stdlib.h>

TEST(gpu_is_found_through_libdrm_and_runs_a_shader)
{
    struct gpu gpu = {0};
    setenv("SCORIA_CACHE", "off", true);
    gpu_open(&gpu, false);

    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu.physical, &properties);
    CHECK_EQUAL(properties.deviceType, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
    CHECK_CONTAINS(properties.deviceName, "navi21");
    CHECK(!strstr(properties.deviceName, "model"));

    struct adder adder = adder_create(&gpu, NULL);
    CHECK_VK(gpu_submit(&gpu, adder_commands(&adder, 5)));
    CHECK_EQUAL(adder_sum(&adder), 5);
    gpu_close(&gpu);
}
