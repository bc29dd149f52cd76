/* Dynamic state, and how it goes together with pipelines' own. */
#include "tests/vulkan/adder.h"
#include "tests/vulkan/canvas.h"

#define MAKE_DYNAMIC(drawing, states)                               \
    do {                                                            \
        (drawing).dynamic.dynamicStateCount = ARRAY_LENGTH(states); \
        (drawing).dynamic.pDynamicStates = states;                  \
    } while (false)

static struct box column(float x, uint32_t color, float depth)
{
    return (struct box){x, 0, 1, CANVAS_HEIGHT, color, depth};
}

GPU_TEST(static_state_replaces_dynamic_state_and_clears_leave_both)
{
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{1, 1, 1, 1}}}};
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    VkPipeline fixed = canvas_pipeline(gpu, &drawing);
    MAKE_DYNAMIC(drawing, states);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    vkCmdSetViewport(commands, 0, 1, &(VkViewport){4, 0, 4, 4, 0, 1});
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{0, 1}, {7, 2}});
    canvas_set_box(commands, &drawing, WHOLE_BOX(RED));
    vkCmdClearAttachments(commands, 1, &clear, 1, &(VkClearRect){{{1, 0}, {1, 4}}, 0, 1});
    vkCmdDraw(commands, BOX_VERTICES, 1, 0, 0);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, fixed);
    canvas_draw_box(commands, &drawing, column(0, GREEN, 0));
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "gw...... gw..rrr. gw..rrr. gw......");
}

GPU_TEST(culling_and_discard_change_between_draws)
{
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                     VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE};
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    MAKE_DYNAMIC(drawing, states);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    for (unsigned x = 0; x < CANVAS_WIDTH; x++) {
        vkCmdSetCullMode(commands, x & 1 ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT);
        vkCmdSetFrontFace(commands,
                          x & 2 ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
        vkCmdSetRasterizerDiscardEnable(commands, x == 4);
        canvas_draw_box(commands, &drawing, column((float)x, RED, 0));
    }
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "r..r...r");
}

GPU_TEST(stencil_and_depth_state_change_between_draws)
{
    const VkStencilFaceFlags both = VK_STENCIL_FACE_FRONT_AND_BACK;
    const VkDynamicState states[] = {
        VK_DYNAMIC_STATE_STENCIL_OP,
        VK_DYNAMIC_STATE_STENCIL_REFERENCE,
        VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
    };
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    MAKE_DYNAMIC(drawing, states);
    canvas_add_depth(&drawing);
    drawing.depth.depthTestEnable = true;
    drawing.depth.stencilTestEnable = true;
    drawing.depth.front = (VkStencilOpState){.compareMask = UINT8_MAX, .writeMask = UINT8_MAX};

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    struct picture depth = canvas_picture(gpu, commands, CANVAS_DEPTH_FORMAT, 1, 1);
    canvas_begin(commands, &picture, &depth);
    canvas_bind(gpu, commands, &drawing);

    /* This marks the stencil where it fails the depth test. */
    vkCmdSetDepthCompareOp(commands, VK_COMPARE_OP_GREATER);
    vkCmdSetStencilOp(commands, both, VK_STENCIL_OP_KEEP, VK_STENCIL_OP_KEEP, VK_STENCIL_OP_REPLACE,
                      VK_COMPARE_OP_ALWAYS);
    vkCmdSetStencilReference(commands, both, 7);
    canvas_draw_box(commands, &drawing, (struct box){2, 0, 3, 4, RED, 0.5f});

    vkCmdSetDepthCompareOp(commands, VK_COMPARE_OP_LESS);
    vkCmdSetStencilOp(commands, both, VK_STENCIL_OP_KEEP, VK_STENCIL_OP_KEEP, VK_STENCIL_OP_KEEP,
                      VK_COMPARE_OP_EQUAL);
    vkCmdSetStencilReference(commands, VK_STENCIL_FACE_BACK_BIT, 0);
    canvas_draw_box(commands, &drawing, (struct box){0, 0, 8, 1, GREEN, 0.5f});
    vkCmdSetStencilReference(commands, VK_STENCIL_FACE_FRONT_BIT, 0);
    canvas_draw_box(commands, &drawing, (struct box){0, 1, 8, 1, BLUE, 0.5f});
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "..ggg... bb...bbb ........");
}

GPU_TEST(blend_constants_change_between_draws)
{
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_BLEND_CONSTANTS};
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    MAKE_DYNAMIC(drawing, states);
    drawing.blend.blendEnable = true;
    drawing.blend.srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR;
    drawing.blend.dstColorBlendFactor = VK_BLEND_FACTOR_ONE;
    drawing.blend.srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE;

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    vkCmdSetBlendConstants(commands, (const float[]){1, 0, 0, 1});
    canvas_draw_box(commands, &drawing, (struct box){0, 0, 4, 1, WHITE, 0});
    vkCmdSetBlendConstants(commands, (const float[]){0, 1, 0, 1});
    canvas_draw_box(commands, &drawing, (struct box){2, 0, 4, 1, WHITE, 0});
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "rryygg..");
}

/* The specification's "Dynamic State" promises this. The validation layer of 1.3.239 does not know,
 * and takes the constants to be lost. */
GPU_TEST(pipelines_that_ignore_the_blend_state_leave_its_constants)
{
    gpu_leave_validation(gpu);

    const VkDynamicState states[] = {VK_DYNAMIC_STATE_BLEND_CONSTANTS};
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.rasterization.rasterizerDiscardEnable = true;
    VkPipeline discarding = canvas_pipeline(gpu, &drawing);

    drawing.rasterization.rasterizerDiscardEnable = false;
    drawing.rendering.colorAttachmentCount = 0;
    drawing.blending.attachmentCount = 0;
    VkPipeline colorless = canvas_pipeline(gpu, &drawing);

    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    MAKE_DYNAMIC(drawing, states);
    drawing.blend.blendEnable = true;
    drawing.blend.srcColorBlendFactor = VK_BLEND_FACTOR_CONSTANT_COLOR;
    drawing.blend.srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE;

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    vkCmdSetBlendConstants(commands, (const float[]){0, 1, 0, 1});
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, discarding);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, colorless);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, column(1, WHITE, 0));
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, ".g......");
}

GPU_TEST(alpha_gives_the_coverage_before_it_becomes_one)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.multisampling.alphaToOneEnable = true;

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, column(0, RED & ~BLACK, 0));

    drawing.multisampling.alphaToCoverageEnable = true;
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, column(1, GREEN & ~BLACK, 0));
    canvas_draw_box(commands, &drawing, column(2, BLUE, 0));
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "r.b.....");
}

GPU_TEST(draws_and_dispatches_keep_their_own_bindings)
{
    struct adder adder = adder_create(gpu, NULL);
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_bind(gpu, commands, &drawing);
    adder_record(&adder, commands, 5);
    canvas_begin(commands, &picture, NULL);
    canvas_draw_box(commands, &drawing, column(1, RED, 0));
    vkCmdEndRendering(commands);
    gpu_barrier(commands);
    adder_record(&adder, commands, 6);

    FINISH_AND_CHECK(gpu, commands, &picture, ".r......");
    CHECK_EQUAL(adder_sum(&adder), 11);
}
