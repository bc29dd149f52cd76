/* The program that test_privileged.c runs. It compiles and runs a shader, and says on standard
 * error how it ran. */
#include "tests/harness/process.h"
#include "tests/vulkan/adder.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

/* The loader of a privileged process finds only what is installed. This lets it take the build's
 * driver and layers in their place. */
EXPORTED char *secure_getenv(const char *name)
{
    bool is_for_loader = !strcmp(name, "VK_DRIVER_FILES") || !strcmp(name, "VK_LAYER_PATH") ||
                         !strcmp(name, "VK_INSTANCE_LAYERS");
    return is_for_loader || !getauxval(AT_SECURE) ? getenv(name) : NULL;
}

TEST(runs_a_shader)
{
    const char *chosen = getenv("SCORIA_DEVICE");
    struct gpu gpu = {.model = chosen ? strdupa(chosen) : NULL};
    gpu_open(&gpu, false);

    adder_try(&gpu, NULL, 5, 5);

    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu.physical, &properties);
    fprintf(stderr, "%s, %s, on %s\n", getauxval(AT_SECURE) ? "privileged" : "ordinary",
            process_count_mappings("libVkLayer_scoria") ? "layered" : "bare",
            properties.deviceName);
    gpu_close(&gpu);
}
