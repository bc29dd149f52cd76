/* Scenes of graphics pipelines, render passes and draws. */
#include "tests/vulkan/faults/host.h"
#include "tests/vulkan/faults/scenes.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define SAMPLES VK_SAMPLE_COUNT_4_BIT

/* Its one subpass clears colours and depths with several samples, and resolves the colours. */
static VkRenderPassBeginInfo make_pass(struct gpu *gpu, const struct picture *resolved)
{
    static const VkClearValue clears[3] = {{.color = {{0, 0, 0, 1}}}, {.depthStencil = {1, 0}}};
    const VkAttachmentLoadOp clear = VK_ATTACHMENT_LOAD_OP_CLEAR;
    const VkAttachmentDescription attachments[] = {
        {0, CANVAS_FORMAT, SAMPLES, clear, .finalLayout = GENERAL},
        {0, CANVAS_DEPTH_FORMAT, SAMPLES, clear, .stencilLoadOp = clear, .finalLayout = GENERAL},
        {0, CANVAS_FORMAT, VK_SAMPLE_COUNT_1_BIT, .initialLayout = GENERAL, .finalLayout = GENERAL},
    };
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){0, GENERAL},
        .pDepthStencilAttachment = &(VkAttachmentReference){1, GENERAL},
        .pResolveAttachments = &(VkAttachmentReference){2, GENERAL},
    };
    VkRenderPassCreateInfo pass_info =
        INFO(RENDER_PASS_CREATE_INFO, .attachmentCount = ARRAY_LENGTH(attachments),
             .pAttachments = attachments, .subpassCount = 1, .pSubpasses = &subpass);

    VkImageView colors = make_picture(gpu, CANVAS_FORMAT, SAMPLES).view;
    VkImageView depths = make_picture(gpu, CANVAS_DEPTH_FORMAT, SAMPLES).view;
    const VkImageView views[] = {colors, depths, resolved->view};
    return canvas_pass(gpu, &pass_info, views, clears);
}

static void record_counted_box(VkCommandBuffer commands, const struct drawing *drawing,
                               VkPipeline pipeline, VkQueryPool pool, uint32_t query,
                               struct box box)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBeginQuery(commands, pool, query, VK_QUERY_CONTROL_PRECISE_BIT);
    canvas_draw_box(commands, drawing, box);
    vkCmdEndQuery(commands, pool, query);
}

/* The pass runs twice: with its own draw, and with that of a secondary buffer. */
SCENE(render_passes, )
{
    struct picture picture = make_picture(gpu, CANVAS_FORMAT, VK_SAMPLE_COUNT_1_BIT);
    struct buffer texels = gpu_buffer(gpu, sizeof(uint32_t[CANVAS_TEXELS]));
    VkQueryPool pool = gpu_query_pool(gpu, VK_QUERY_TYPE_OCCLUSION, 2);
    VkRenderPassBeginInfo pass = make_pass(gpu, &picture);

    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    canvas_add_tessellation(&drawing);
    drawing.multisampling.rasterizationSamples = SAMPLES;
    drawing.info.renderPass = pass.renderPass;
    VkPipeline pipeline = canvas_pipeline(gpu, &drawing);

    VkCommandBufferInheritanceInfo inherited =
        INFO(COMMAND_BUFFER_INHERITANCE_INFO, .renderPass = pass.renderPass);
    VkCommandBuffer secondary;
    do {
        secondary = gpu_begin_continuation(gpu, &inherited);
        record_counted_box(secondary, &drawing, pipeline, pool, 1,
                           (struct box){2, 1, 6, 2, BLUE, 0});
    } while (has_recording_failed(gpu, secondary));

    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
        record_counted_box(commands, &drawing, pipeline, pool, 0, (struct box){0, 0, 2, 1, RED, 0});
        vkCmdEndRenderPass(commands);
        gpu_barrier(commands);

        vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
        vkCmdExecuteCommands(commands, 1, &secondary);
        vkCmdEndRenderPass(commands);
        canvas_copy(commands, &picture, texels);
    } while (must_record_again(gpu, commands));

    if (!run_commands(gpu, commands))
        return;

    uint32_t samples[2];
    CHECK_VK(vkGetQueryPoolResults(gpu->device, pool, 0, 2, sizeof(samples), samples,
                                   sizeof(samples[0]), 0));
    CHECK_EQUAL(samples[0], SAMPLES);
    CHECK_EQUAL(samples[1], 6 * SAMPLES);
    CHECK_SKETCH(texels, "........ .bbb.... .bbb.... ........");
}

enum draw_kind {
    DIRECT,
    INDEXED,
    INDIRECT,
    INDIRECT_WITH_COUNT,
    BY_BYTE_COUNT,
    CONDITIONAL,
    DRAW_KIND_COUNT,
};

/* All that the draws of a triangle read. */
struct draw_inputs {
    struct vertex vertices[3];
    uint32_t indices[3];
    VkDrawIndexedIndirectCommand arguments;
    uint32_t one;
    uint32_t vertices_B;
};

#define INPUT(member) inputs, offsetof(struct draw_inputs, member)

static void record_draw(struct gpu *gpu, VkCommandBuffer commands, enum draw_kind kind,
                        VkBuffer inputs)
{
    GPU_LOAD(gpu, vkCmdDrawIndirectByteCountEXT);
    GPU_LOAD(gpu, vkCmdBeginConditionalRenderingEXT);
    GPU_LOAD(gpu, vkCmdEndConditionalRenderingEXT);
    const VkConditionalRenderingBeginInfoEXT condition =
        INFO(CONDITIONAL_RENDERING_BEGIN_INFO_EXT, .buffer = inputs,
             .offset = offsetof(struct draw_inputs, one));
    const uint32_t stride_B = sizeof(VkDrawIndexedIndirectCommand);

    vkCmdBindVertexBuffers(commands, 0, 1, &inputs, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, INPUT(indices), VK_INDEX_TYPE_UINT32);
    if (kind == CONDITIONAL)
        vkCmdBeginConditionalRenderingEXT(commands, &condition);

    if (kind == INDEXED)
        vkCmdDrawIndexed(commands, 3, 1, 0, 0, 0);
    else if (kind == INDIRECT)
        vkCmdDrawIndirect(commands, INPUT(arguments), 1, stride_B);
    else if (kind == INDIRECT_WITH_COUNT)
        vkCmdDrawIndexedIndirectCount(commands, INPUT(arguments), INPUT(one), 1, stride_B);
    else if (kind == BY_BYTE_COUNT)
        vkCmdDrawIndirectByteCountEXT(commands, 1, 0, INPUT(vertices_B), 0, sizeof(struct vertex));
    else
        vkCmdDraw(commands, 3, 1, 0, 0);

    if (kind == CONDITIONAL)
        vkCmdEndConditionalRenderingEXT(commands);
}

/* Each is the first command of its buffer, and so has to allocate. Each fills a column. */
SCENE(each_kind_of_draw, )
{
    static const struct draw_inputs contents = {
        .vertices = {{0, 0, RED}, {0, 2 * CANVAS_HEIGHT, RED}, {2 * CANVAS_WIDTH, 0, RED}},
        .indices = {0, 1, 2},
        .arguments = {.indexCount = 3, .instanceCount = 1},
        .one = 1,
        .vertices_B = sizeof(contents.vertices),
    };
    VkBuffer inputs = gpu_buffer_with(gpu, &contents, sizeof(contents)).handle;
    struct picture picture = make_picture(gpu, CANVAS_FORMAT, VK_SAMPLE_COUNT_1_BIT);
    struct buffer texels = gpu_buffer(gpu, sizeof(uint32_t[CANVAS_TEXELS]));
    VkRenderingAttachmentInfo color = canvas_attachment(&picture, BLACK);
    VkRenderingInfo rendering = canvas_rendering(&color);
    color.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;

    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    canvas_add_vertices(&drawing);
    drawing.dynamic.dynamicStateCount = 1;
    drawing.dynamic.pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_SCISSOR};
    VkPipeline pipeline = canvas_pipeline(gpu, &drawing);

    for (enum draw_kind kind = 0; kind < DRAW_KIND_COUNT; kind++) {
        VkCommandBuffer commands;
        do {
            commands = gpu_begin(gpu);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
            vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{(int32_t)kind, 0}, {1, CANVAS_HEIGHT}});
            vkCmdBeginRendering(commands, &rendering);
            record_draw(gpu, commands, kind, inputs);
            vkCmdEndRendering(commands);
            if (kind == DRAW_KIND_COUNT - 1)
                canvas_copy(commands, &picture, texels);
        } while (must_record_again(gpu, commands));
        CHECK_SUBMIT(gpu->queues[0], .commands = commands);
    }

    if (run_commands(gpu, VK_NULL_HANDLE))
        CHECK_SKETCH(texels, "rrrrrr");
}

/* A compile may outgrow its workspace in any pass, so the workspace's end is moved through them. */
SCENE(compiles, .is_for_one_shortage = true)
{
    const size_t most_B = 96 << 10;
    const size_t step_B = 768;
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    for (host_workspace_limit_B = 0; host_workspace_limit_B < most_B;
         host_workspace_limit_B += step_B) {
        gpu_pipeline(gpu, "shaders/scratch", NULL);
        canvas_pipeline(gpu, &drawing);
    }
    host_workspace_limit_B = SIZE_MAX;
}
