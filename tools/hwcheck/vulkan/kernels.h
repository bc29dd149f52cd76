/* The kernels whose speed is measured. Each reads binding 0, writes binding 1, and has its size as
 * a push constant. */
#ifndef TOOLS_HWCHECK_VULKAN_KERNELS_H
#define TOOLS_HWCHECK_VULKAN_KERNELS_H

#include "util/macros.h"

struct plan {
    uint64_t input_B;
    uint64_t output_B;
    uint32_t group_count;
    double work; /* bytes moved or operations done by one dispatch */
};

struct kernel {
    const char *name; /* also its shader's */
    const char *unit; /* of 1e9 times its work a second */
    uint32_t size;
    uint32_t model_size;
    bool is_held_against_bandwidth;

    struct plan (*plan)(uint32_t size);
    void (*fill)(void *input, uint32_t size);

    /* Fails the step if the output is wrong. */
    void (*check)(const void *input, const void *output, uint32_t size);
};

extern const struct kernel kernels[];
extern const size_t kernel_count;

#endif
