/* A compiled shader in GPU memory, ready to be dispatched. */
#ifndef ICD_VK_SHADER_H
#define ICD_VK_SHADER_H

#include "icd/vk/binary.h"
#include "icd/vk/heap.h"

#define MAX_LAUNCH_WORDS 96

/* All zero is no shader. */
struct shader {
    struct compiler_info info;
    struct heap_block code;

    /* What the vendor works out once, so that a dispatch need not. */
    struct {
        uint32_t words[MAX_LAUNCH_WORDS]; /* the commands or the descriptor that launch it */
        uint32_t word_count;
        const void *layout; /* of a descriptor */
        uint32_t dispatch_word;
        int32_t group_count_slot; /* where the shader takes it from, or -1 */
    } launch;
};

static inline uint32_t subgroup_scratch_size(const struct compiler_info *info)
{
    return info->scratch_B * info->subgroup_size;
}

/* The input for a compute shader, with the device's defaults. The caller adds the code and the
 * layout. */
struct compiler_input shader_default_input(const struct device *device);

VkResult shader_upload(struct device *device, const struct binary *binary, struct shader *shader);
void shader_finish(struct device *device, struct shader *shader);

#endif
