/* The state in a graphics pipeline: how it is read from the create info, and how binding the
 * pipeline applies the part of it that could have been dynamic. */
#ifndef ICD_VK_PIPELINE_STATE_H
#define ICD_VK_PIPELINE_STATE_H

#include "icd/vk/pipeline.h"

/* X(the VkDynamicState, its member of struct dynamic_state, its enum dirty_flags). */
#define SIMPLE_STATES(X)                                              \
    X(VIEWPORT_WITH_COUNT, viewport_count, VIEWPORTS)                 \
    X(SCISSOR_WITH_COUNT, scissor_count, SCISSORS)                    \
    X(VERTEX_INPUT_BINDING_STRIDE, vertex_strides_B, VERTEX_BUFFERS)  \
    X(PRIMITIVE_TOPOLOGY, topology, TOPOLOGY)                         \
    X(PRIMITIVE_RESTART_ENABLE, primitive_restart, PRIMITIVE_RESTART) \
    X(RASTERIZER_DISCARD_ENABLE, discards_primitives, DISCARD)        \
    X(CULL_MODE, cull_mode, CULLING)                                  \
    X(FRONT_FACE, front_face, CULLING)                                \
    X(DEPTH_BIAS_ENABLE, has_depth_bias, DEPTH_BIAS)                  \
    X(DEPTH_BIAS, depth_bias, DEPTH_BIAS)                             \
    X(LINE_WIDTH, line_width, LINES)                                  \
    X(LINE_STIPPLE_EXT, line_stipple, LINES)                          \
    X(DEPTH_TEST_ENABLE, tests_depth, DEPTH_TEST)                     \
    X(DEPTH_WRITE_ENABLE, writes_depth, DEPTH_TEST)                   \
    X(DEPTH_BOUNDS_TEST_ENABLE, tests_depth_bounds, DEPTH_TEST)       \
    X(DEPTH_COMPARE_OP, depth_compare, DEPTH_TEST)                    \
    X(DEPTH_BOUNDS, depth_bounds, DEPTH_BOUNDS)                       \
    X(STENCIL_TEST_ENABLE, tests_stencil, STENCIL_TEST)               \
    X(STENCIL_OP, stencil_operations, STENCIL_TEST)                   \
    X(STENCIL_COMPARE_MASK, stencil_compare_masks, STENCIL_VALUES)    \
    X(STENCIL_WRITE_MASK, stencil_write_masks, STENCIL_VALUES)        \
    X(STENCIL_REFERENCE, stencil_references, STENCIL_VALUES)          \
    X(BLEND_CONSTANTS, blend_constants, BLEND_CONSTANTS)

#define STATE_ENUMERATOR(name, ...) STATE_##name,

/* The two arrays, of which only the used part is set, come first. */
enum state_index {
    STATE_VIEWPORT,
    STATE_SCISSOR,
    SIMPLE_STATES(STATE_ENUMERATOR) STATE_COUNT,
};

#define STATE_BIT(name) (1u << STATE_##name)

/* Fills `fixed`, `static_mask` and `static_state`. It logs what the GPU cannot do. */
VkResult read_pipeline_state(const struct physical_device *physical,
                             const VkGraphicsPipelineCreateInfo *info,
                             struct graphics_pipeline *pipeline);

void apply_static_state(struct graphics_state *state, const struct graphics_pipeline *pipeline);

#endif
