/* Turns a pipeline's stages into its programs, from a cache or by compiling them. */
#ifndef ICD_VK_PIPELINE_BUILD_H
#define ICD_VK_PIPELINE_BUILD_H

#include "icd/vk/pipeline.h"

/* What the two kinds of create info have in common. */
struct pipeline_request {
    struct device *device;
    const VkAllocationCallbacks *allocator;
    VkPipelineCache cache;
    const void *chain;
    VkPipelineCreateFlags flags;
    VkPipelineLayout layout;

    const VkPipelineShaderStageCreateInfo *stages[COMPILER_STAGE_COUNT]; /* or NULL */
    const struct compiler_graphics_state *graphics;                      /* NULL for compute */
};

/* Also gives the creation feedback. After a failure, the pipeline can only be destroyed. */
VkResult pipeline_build(const struct pipeline_request *request, struct pipeline *pipeline,
                        struct compiler_graphics_info *graphics_info);

/* Adds the result of one of several pipelines to that of all. False if the rest must be left. */
bool add_pipeline_result(VkResult *overall, VkResult result, VkPipelineCreateFlags flags);

#endif
