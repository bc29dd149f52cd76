/* Runs one compute shader on the first Vulkan device, through the loader. Any failure ends the
 * program with a message. */
#ifndef TOOLS_DEMO_COMPUTE_H
#define TOOLS_DEMO_COMPUTE_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

struct compute_job {
    const uint32_t *spirv;
    size_t spirv_size_B;
    const void *push_constants;
    uint32_t push_constants_size_B;
    uint32_t group_counts[2];

    /* Receives the storage buffer at binding 0. */
    void *output;
    size_t output_size_B;
};

struct compute_names {
    char device[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    char driver[VK_MAX_DRIVER_NAME_SIZE];
};

void compute_run(const struct compute_job *job, struct compute_names *names);

#endif
