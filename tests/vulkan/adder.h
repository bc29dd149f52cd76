/* The simplest work that shows whether and how often commands ran: shaders/add.comp adds to each
 * word of a buffer. */
#ifndef TESTS_VULKAN_ADDER_H
#define TESTS_VULKAN_ADDER_H

#include "tests/vulkan/fixture.h"

#define ADDER_WORDS 64

/* The specialisation constant by which each addend is multiplied. */
#define ADDER_FACTOR_ID 3

struct adder {
    struct gpu *gpu;
    VkPipeline pipeline;
    VkDescriptorSet set;
    struct buffer sums;
};

struct adder adder_create(struct gpu *gpu, const struct pipeline_options *options);

/* Whether its pipeline can be had without compiling. */
bool adder_is_cached(struct gpu *gpu, struct pipeline_options options);

/* Binds all that it needs and dispatches, with no barrier. */
void adder_record(const struct adder *adder, VkCommandBuffer commands, uint32_t addend);

/* An ended command buffer with one addition. */
VkCommandBuffer adder_commands(const struct adder *adder, uint32_t addend);

/* The value that all the words have. */
uint32_t adder_sum(const struct adder *adder);

/* Makes an adder, runs it once and checks its sum. */
void adder_try(struct gpu *gpu, const struct pipeline_options *options, uint32_t addend,
               uint32_t sum);

#endif
