/* The program of one hardware stage, in GPU memory. */
#ifndef ICD_VK_SHADER_H
#define ICD_VK_SHADER_H

#include "icd/vk/binary.h"
#include "icd/vk/heap.h"

#define MAX_LAUNCH_WORDS 96

/* All zero is no shader. */
struct shader {
    const struct pipeline *pipeline;
    struct compiler_info info;
    struct heap_block code;
    size_t code_B;

    /* What the vendor works out once for a compute shader, so that a dispatch need not. */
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

#endif
