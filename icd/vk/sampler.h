/* A sampler keeps its descriptor ready to be copied into a set. */
#ifndef ICD_VK_SAMPLER_H
#define ICD_VK_SAMPLER_H

#include "icd/vk/object.h"

#define MAX_SAMPLER_DESCRIPTOR_WORDS 4

/* A sampler's creation, with its pNext chain read. */
struct sampler_state {
    const VkSamplerCreateInfo *info;
    VkSamplerReductionMode reduction;
    VkClearColorValue border; /* whether info->borderColor is custom or not */
    bool has_custom_border;
    uint32_t anisotropy; /* from 1 to 16 */

    /* In 256ths of a level, and within 16 levels, as both vendors take them. */
    int32_t lod_bias;
    int32_t min_lod;
    int32_t max_lod;
};

struct sampler {
    struct object base;
    uint32_t words[MAX_SAMPLER_DESCRIPTOR_WORDS]; /* what a set holds */
    uint32_t slot; /* in the device's TABLE_SAMPLERS, or 0. It is freed with the sampler. */
};
DEFINE_HANDLE(sampler, VkSampler)

#endif
