/* A pipeline is its programs and, for graphics, its state. It keeps nothing of its layout, its
 * modules or its render pass. */
#ifndef ICD_VK_PIPELINE_H
#define ICD_VK_PIPELINE_H

#include "icd/vk/graphics_state.h"
#include "icd/vk/shader.h"

/* A compute pipeline is just this, with one program. */
struct pipeline {
    struct object base;
    struct shader *programs; /* one for each hardware stage, in the compiler's order */
    uint32_t program_count;
    uint32_t given_stages; /* 1 << enum compiler_stage for each that the application gave */
    bool is_internal;      /* one of icd/meta's */
};
DEFINE_HANDLE(pipeline, VkPipeline)

struct vertex_attribute {
    const struct format *format;
    uint32_t binding;
    uint32_t offset_B;
};

struct vertex_input {
    uint32_t attribute_mask; /* by location */
    struct vertex_attribute attributes[MAX_VERTEX_ATTRIBUTES];

    uint32_t binding_mask;
    uint32_t instanced_mask;
    uint32_t divisors[MAX_VERTEX_BUFFERS]; /* of instanced bindings; 0 never advances */
};

/* The state that is never dynamic. What Vulkan ignores has been replaced by values that do nothing:
 * an absent attachment has no write mask, and blending is off where it cannot apply. */
struct fixed_state {
    VkShaderStageFlags stages;
    struct vertex_input vertex_input;
    VkPrimitiveTopology topology; /* a draw may have another of the same class */

    uint32_t patch_control_points;
    bool is_domain_lower_left;

    VkPolygonMode polygon_mode;
    VkLineRasterizationModeEXT line_mode;
    bool stipples_lines;
    bool clamps_depth;
    bool clips_depth;
    bool is_provoking_last;
    uint32_t rasterized_stream;

    uint32_t sample_count;
    uint32_t sample_mask;
    uint32_t shaded_samples; /* invocations for each pixel: 1 or sample_count */
    bool alpha_to_coverage;
    bool alpha_to_one;

    struct attachment_formats formats;
    VkPipelineColorBlendAttachmentState blends[MAX_COLOR_ATTACHMENTS];
    bool has_dual_source;
    bool has_logic_op;
    VkLogicOp logic_op;
};

struct graphics_pipeline {
    struct pipeline base;
    struct fixed_state fixed;
    struct compiler_graphics_info info;

    /* Each program is at the last stage that it runs, unless a later one is; else NULL. */
    const struct shader *by_stage[COMPILER_STAGE_COUNT];
    uint32_t subgroup_scratch_B; /* the most that any program needs */

    /* The parts of the dynamic state that binding sets, as bits of enum state_index. */
    uint32_t static_mask;
    struct dynamic_state static_state;

    _Alignas(16) unsigned char vendor_data[]; /* vendor's pipeline_data_B, zeroed */
};

#endif
