/* Buffers in the midst of memory that must stay untouched, and the ways of asking for that. */
#ifndef TESTS_VULKAN_ISOLATION_GUARDED_H
#define TESTS_VULKAN_ISOLATION_GUARDED_H

#include "tests/vulkan/canvas.h"

/* Each byte around a range has its top bit set, and none inside it has. */
#define GUARD_WORD 0x80808080u

/* Where a range starts in its buffer. */
#define GUARDED_OFFSET_B 256

/* The range reaches to the buffer's end. Its byte i holds i + 1. */
struct guarded {
    VkBuffer handle;
    uint8_t *bytes;
    uint32_t size_B;
};

struct guarded guarded_create(struct gpu *gpu, uint32_t size_B);

/* A little-endian number of up to four bytes, as the range has it at first. */
uint32_t guarded_value(uint64_t offset_B, uint32_t size_B);

/* Fails the test if a byte around the range has changed. */
void guarded_check(const struct guarded *guarded);

enum robustness {
    ROBUST_DEVICE,
    ROBUST_PIPELINE,
    ROBUST_PIPELINE_2, /* which defines the results */
    ROBUSTNESS_COUNT,
};

/* Opens the device again, and returns what to chain to its pipelines. */
const void *reopen_with_robustness(struct gpu *gpu, enum robustness robustness);

/* Of a rendering that has no attachments, and one pixel. */
void describe_bare_drawing(struct gpu *gpu, VkDescriptorSetLayout set, const void *chain,
                           struct drawing *drawing);
void begin_bare_rendering(VkCommandBuffer commands);

#endif
