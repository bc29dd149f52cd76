/* Dynamic state, whether a command or a pipeline sets it. A value that stays the same dirties
 * nothing. */
#include "icd/vk/command_buffer.h"
#include "icd/vk/pipeline_state.h"

/* Sets a member to a value, or to a list of values. */
#define SET(handle, member, flag, ...)                                                \
    do {                                                                              \
        struct graphics_state *target = state_of(handle);                             \
        __typeof__(target->dynamic.member) value = {__VA_ARGS__};                     \
        update(target, &target->dynamic.member, &value, sizeof(value), DIRTY_##flag); \
    } while (false)

#define APPLY_STATE(name, member, flag)          \
    if (pipeline->static_mask & STATE_BIT(name)) \
        update(state, &state->dynamic.member, &given->member, sizeof(given->member), DIRTY_##flag);

static struct graphics_state *state_of(VkCommandBuffer handle)
{
    return &command_buffer_from_handle(handle)->graphics;
}

static inline void update(struct graphics_state *state, void *member, const void *value,
                          size_t size_B, enum dirty_flags flag)
{
    if (memcmp(member, value, size_B) != 0) {
        memcpy(member, value, size_B);
        state->dirty |= flag;
    }
}

void apply_static_state(struct graphics_state *state, const struct graphics_pipeline *pipeline)
{
    const struct dynamic_state *given = &pipeline->static_state;
    if (pipeline->static_mask & STATE_BIT(VIEWPORT))
        update(state, state->dynamic.viewports, given->viewports,
               given->viewport_count * sizeof(VkViewport), DIRTY_VIEWPORTS);
    if (pipeline->static_mask & STATE_BIT(SCISSOR))
        update(state, state->dynamic.scissors, given->scissors,
               given->scissor_count * sizeof(VkRect2D), DIRTY_SCISSORS);

    SIMPLE_STATES(APPLY_STATE)
}

void scoria_CmdSetViewport(VkCommandBuffer handle, uint32_t first, uint32_t count,
                           const VkViewport *viewports)
{
    struct graphics_state *state = state_of(handle);
    update(state, &state->dynamic.viewports[first], viewports, count * sizeof(*viewports),
           DIRTY_VIEWPORTS);
}

void scoria_CmdSetViewportWithCount(VkCommandBuffer handle, uint32_t count,
                                    const VkViewport *viewports)
{
    SET(handle, viewport_count, VIEWPORTS, count);
    scoria_CmdSetViewport(handle, 0, count, viewports);
}

void scoria_CmdSetScissor(VkCommandBuffer handle, uint32_t first, uint32_t count,
                          const VkRect2D *scissors)
{
    struct graphics_state *state = state_of(handle);
    update(state, &state->dynamic.scissors[first], scissors, count * sizeof(*scissors),
           DIRTY_SCISSORS);
}

void scoria_CmdSetScissorWithCount(VkCommandBuffer handle, uint32_t count, const VkRect2D *scissors)
{
    SET(handle, scissor_count, SCISSORS, count);
    scoria_CmdSetScissor(handle, 0, count, scissors);
}

void scoria_CmdSetPrimitiveTopology(VkCommandBuffer handle, VkPrimitiveTopology topology)
{
    SET(handle, topology, TOPOLOGY, topology);
}

void scoria_CmdSetPrimitiveRestartEnable(VkCommandBuffer handle, VkBool32 is_on)
{
    SET(handle, primitive_restart, PRIMITIVE_RESTART, is_on);
}

void scoria_CmdSetRasterizerDiscardEnable(VkCommandBuffer handle, VkBool32 is_on)
{
    SET(handle, discards_primitives, DISCARD, is_on);
}

void scoria_CmdSetCullMode(VkCommandBuffer handle, VkCullModeFlags mode)
{
    SET(handle, cull_mode, CULLING, mode);
}

void scoria_CmdSetFrontFace(VkCommandBuffer handle, VkFrontFace face)
{
    SET(handle, front_face, CULLING, face);
}

void scoria_CmdSetDepthBiasEnable(VkCommandBuffer handle, VkBool32 is_on)
{
    SET(handle, has_depth_bias, DEPTH_BIAS, is_on);
}

void scoria_CmdSetDepthBias(VkCommandBuffer handle, float constant, float clamp, float slope)
{
    SET(handle, depth_bias, DEPTH_BIAS, constant, clamp, slope);
}

void scoria_CmdSetLineWidth(VkCommandBuffer handle, float width)
{
    SET(handle, line_width, LINES, width);
}

void scoria_CmdSetLineStippleEXT(VkCommandBuffer handle, uint32_t factor, uint16_t pattern)
{
    SET(handle, line_stipple, LINES, factor, pattern);
}

void scoria_CmdSetDepthTestEnable(VkCommandBuffer handle, VkBool32 is_on)
{
    SET(handle, tests_depth, DEPTH_TEST, is_on);
}

void scoria_CmdSetDepthWriteEnable(VkCommandBuffer handle, VkBool32 is_on)
{
    SET(handle, writes_depth, DEPTH_TEST, is_on);
}

void scoria_CmdSetDepthBoundsTestEnable(VkCommandBuffer handle, VkBool32 is_on)
{
    SET(handle, tests_depth_bounds, DEPTH_TEST, is_on);
}

void scoria_CmdSetDepthCompareOp(VkCommandBuffer handle, VkCompareOp compare)
{
    SET(handle, depth_compare, DEPTH_TEST, compare);
}

void scoria_CmdSetDepthBounds(VkCommandBuffer handle, float least, float most)
{
    SET(handle, depth_bounds, DEPTH_BOUNDS, least, most);
}

void scoria_CmdSetBlendConstants(VkCommandBuffer handle, const float rgba[4])
{
    SET(handle, blend_constants, BLEND_CONSTANTS, rgba[0], rgba[1], rgba[2], rgba[3]);
}

void scoria_CmdSetStencilTestEnable(VkCommandBuffer handle, VkBool32 is_on)
{
    SET(handle, tests_stencil, STENCIL_TEST, is_on);
}

void scoria_CmdSetStencilOp(VkCommandBuffer handle, VkStencilFaceFlags faces, VkStencilOp fail,
                            VkStencilOp pass, VkStencilOp depth_fail, VkCompareOp compare)
{
    for (unsigned face = 0; face < STENCIL_FACE_COUNT; face++) {
        if (faces & VK_STENCIL_FACE_FRONT_BIT << face)
            SET(handle, stencil_operations[face], STENCIL_TEST, fail, pass, depth_fail, compare);
    }
}

static void set_stencil_value(struct graphics_state *state, uint8_t values[STENCIL_FACE_COUNT],
                              VkStencilFaceFlags faces, uint8_t value)
{
    for (unsigned face = 0; face < STENCIL_FACE_COUNT; face++) {
        if (faces & VK_STENCIL_FACE_FRONT_BIT << face)
            update(state, &values[face], &value, sizeof(value), DIRTY_STENCIL_VALUES);
    }
}

void scoria_CmdSetStencilCompareMask(VkCommandBuffer handle, VkStencilFaceFlags faces,
                                     uint32_t mask)
{
    struct graphics_state *state = state_of(handle);
    set_stencil_value(state, state->dynamic.stencil_compare_masks, faces, mask);
}

void scoria_CmdSetStencilWriteMask(VkCommandBuffer handle, VkStencilFaceFlags faces, uint32_t mask)
{
    struct graphics_state *state = state_of(handle);
    set_stencil_value(state, state->dynamic.stencil_write_masks, faces, mask);
}

void scoria_CmdSetStencilReference(VkCommandBuffer handle, VkStencilFaceFlags faces,
                                   uint32_t reference)
{
    struct graphics_state *state = state_of(handle);
    set_stencil_value(state, state->dynamic.stencil_references, faces, reference);
}
