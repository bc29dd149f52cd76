/* Draws of every kind, and what they read. */
#include "tests/vulkan/canvas.h"

static void bind_vertices(struct gpu *gpu, VkCommandBuffer commands, struct drawing *drawing,
                          const struct vertex *vertices, size_t count)
{
    canvas_add_vertices(drawing);
    canvas_bind(gpu, commands, drawing);

    struct buffer buffer = gpu_buffer_with(gpu, vertices, count * sizeof(*vertices));
    vkCmdBindVertexBuffers(commands, 0, 1, &buffer.handle, &(VkDeviceSize){0});
}

GPU_TEST(attachment_is_cleared_in_the_area_and_in_a_rectangle)
{
    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    vkCmdEndRendering(commands);
    gpu_barrier(commands);

    VkRenderingAttachmentInfo color = canvas_attachment(&picture, BLUE);
    VkRenderingInfo rendering = canvas_rendering(&color);
    rendering.renderArea = (VkRect2D){{1, 1}, {6, 3}};
    VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{1, 0, 0, 1}}}};

    vkCmdBeginRendering(commands, &rendering);
    vkCmdClearAttachments(commands, 1, &clear, 1, &(VkClearRect){{{2, 2}, {3, 1}}, 0, 1});
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "........ .bbbbbb. .brrrbb. .bbbbbb.");
}

GPU_TEST(triangle_covers_the_centres_inside_it)
{
    const struct vertex vertices[] = {{0, 0, GREEN}, {0, 4, GREEN}, {8, 0, GREEN}};
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    bind_vertices(gpu, commands, &drawing, vertices, ARRAY_LENGTH(vertices));
    vkCmdDraw(commands, ARRAY_LENGTH(vertices), 1, 0, 0);
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "ggggggg. ggggg... ggg..... g.......");
}

GPU_TEST(texture_is_sampled_with_an_immutable_sampler)
{
    VkSampler sampler = gpu_sampler(gpu, NULL);
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                                  VK_SHADER_STAGE_FRAGMENT_BIT, &sampler};
    struct drawing drawing;
    canvas_describe(gpu, gpu_plain_set_layout(gpu, &binding, 1), &drawing);
    drawing.shaders[1] = "shaders/texture.frag";

    uint32_t texels[CANVAS_TEXELS];
    for (unsigned i = 0; i < CANVAS_TEXELS; i++)
        texels[i] = i % CANVAS_WIDTH == i / CANVAS_WIDTH ? RED : BLUE;

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture texture = canvas_plain_picture(gpu, commands);
    struct picture picture = canvas_plain_picture(gpu, commands);
    const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {CANVAS_WIDTH, CANVAS_HEIGHT, 1}};
    vkCmdCopyBufferToImage(commands, gpu_buffer_with(gpu, texels, sizeof(texels)).handle,
                           texture.image, VK_IMAGE_LAYOUT_GENERAL, 1, &all);
    gpu_barrier(commands);

    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    canvas_bind_picture(gpu, commands, &drawing, binding.descriptorType, &texture);
    canvas_draw_box(commands, &drawing, WHOLE_BOX(WHITE));
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "rrbbbbbb bbrrbbbb bbbbrrbb bbbbbbrr");
}

GPU_TEST(depth_test_keeps_the_nearest_box)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    canvas_add_depth(&drawing);
    drawing.depth.depthTestEnable = true;
    drawing.depth.depthWriteEnable = true;
    drawing.depth.depthCompareOp = VK_COMPARE_OP_LESS;

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    struct picture depth = canvas_picture(gpu, commands, CANVAS_DEPTH_FORMAT, 1, 1);
    canvas_begin(commands, &picture, &depth);
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, (struct box){2, 0, 4, 3, RED, 0.5f});
    canvas_draw_box(commands, &drawing, (struct box){0, 1, 3, 3, GREEN, 0.75f});
    canvas_draw_box(commands, &drawing, (struct box){5, 1, 3, 3, BLUE, 0.25f});
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "..rrrr.. ggrrrbbb ggrrrbbb ggg..bbb");
}

GPU_TEST(indices_of_each_size_restart_a_strip)
{
    /* The first vertex is skipped by the offset, and the first index by its position. */
    const struct vertex vertices[] = {
        {0, 0, WHITE}, {0, 0, RED},   {0, 4, RED},   {2, 0, RED},   {2, 4, RED},
        {5, 1, GREEN}, {5, 3, GREEN}, {8, 1, GREEN}, {8, 3, GREEN},
    };
    const uint32_t indices[] = {7, 0, 1, 2, 3, UINT32_MAX, 4, 5, 6, 7};
    const VkIndexType types[] = {VK_INDEX_TYPE_UINT8_EXT, VK_INDEX_TYPE_UINT16,
                                 VK_INDEX_TYPE_UINT32};
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    drawing.assembly.primitiveRestartEnable = true;

    for (unsigned type = 0; type < ARRAY_LENGTH(types); type++) {
        struct buffer narrow = gpu_buffer(gpu, sizeof(indices));
        for (size_t i = 0; i < ARRAY_LENGTH(indices); i++)
            memcpy(narrow.bytes + (i << type), &indices[i], 1u << type);

        VkCommandBuffer commands = gpu_begin(gpu);
        struct picture picture = canvas_plain_picture(gpu, commands);
        canvas_begin(commands, &picture, NULL);
        bind_vertices(gpu, commands, &drawing, vertices, ARRAY_LENGTH(vertices));
        vkCmdBindIndexBuffer(commands, narrow.handle, 0, types[type]);
        vkCmdDrawIndexed(commands, ARRAY_LENGTH(indices) - 1, 1, 1, 1, 0);
        vkCmdEndRendering(commands);
        FINISH_AND_CHECK(gpu, commands, &picture, "rr...... rr...ggg rr...ggg rr......");
    }
}

GPU_TEST(indirect_draws_stop_at_the_count_that_the_gpu_wrote)
{
    const VkDrawIndirectCommand draws[] = {
        {BOX_VERTICES, 1, 0, 0},
        {BOX_VERTICES, 2, BOX_VERTICES, 1},
        {BOX_VERTICES, 1, 0, 3},
        {BOX_VERTICES, 4, 0, 0},
    };
    struct buffer arguments = gpu_buffer(gpu, sizeof(draws));
    struct buffer count = gpu_buffer(gpu, sizeof(uint32_t));
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdUpdateBuffer(commands, arguments.handle, 0, sizeof(draws), draws);
    vkCmdFillBuffer(commands, count.handle, 0, VK_WHOLE_SIZE, 3);
    gpu_barrier(commands);

    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    canvas_set_box(commands, &drawing, (struct box){0, 0, 2, 1, RED, 0});
    vkCmdDrawIndirectCount(commands, arguments.handle, 0, count.handle, 0, ARRAY_LENGTH(draws),
                           sizeof(draws[0]));

    /* A direct draw has its own base instance and index again. */
    canvas_draw_box(commands, &drawing, (struct box){0, 3, 1, 1, GREEN, 0});
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "rr...... ..rrrr.. ......rr g.......");
}

GPU_TEST(condition_skips_draws_and_clears_but_not_a_load)
{
    GPU_LOAD(gpu, vkCmdBeginConditionalRenderingEXT);
    GPU_LOAD(gpu, vkCmdEndConditionalRenderingEXT);
    VkConditionalRenderingBeginInfoEXT zero =
        INFO(CONDITIONAL_RENDERING_BEGIN_INFO_EXT, .buffer = gpu_buffer(gpu, 4).handle);
    VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{1, 1, 1, 1}}}};
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_bind(gpu, commands, &drawing);
    vkCmdBeginConditionalRenderingEXT(commands, &zero);
    canvas_begin(commands, &picture, NULL);
    canvas_draw_box(commands, &drawing, WHOLE_BOX(RED));
    vkCmdClearAttachments(commands, 1, &clear, 1, &(VkClearRect){CANVAS_AREA, 0, 1});
    vkCmdEndRendering(commands);
    vkCmdEndConditionalRenderingEXT(commands);
    struct buffer skipped = canvas_read(gpu, commands, &picture);
    gpu_barrier(commands);

    zero.flags = VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT;
    canvas_begin(commands, &picture, NULL);
    vkCmdBeginConditionalRenderingEXT(commands, &zero);
    canvas_draw_box(commands, &drawing, (struct box){0, 0, 4, 1, GREEN, 0});
    vkCmdEndConditionalRenderingEXT(commands);
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "gggg.... ........");
    CHECK_SKETCH(skipped, "........ ........ ........ ........");
}

/* Far more than one segment holds, so the state must be set again on the way. */
GPU_TEST(long_rendering_keeps_its_state)
{
    const unsigned round_count = 40;
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    for (unsigned i = 0; i < round_count * CANVAS_WIDTH; i++) {
        uint32_t color = i / CANVAS_WIDTH == round_count - 1 ? GREEN : RED;
        canvas_draw_box(commands, &drawing, (struct box){i % CANVAS_WIDTH, 0, 1, 1, color, 0});
    }
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "gggggggg ........");
}

GPU_TEST(graphics_pipeline_draws_the_same_from_a_cache)
{
    VkPipelineCreationFeedback feedback;
    VkPipelineCreationFeedbackCreateInfo wanted =
        INFO(PIPELINE_CREATION_FEEDBACK_CREATE_INFO, .pPipelineCreationFeedback = &feedback);
    const uint32_t hit = VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;

    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.rendering.pNext = &wanted;
    drawing.cache = gpu_pipeline_cache(gpu, NULL, 0);

    /* The first differs in state that its code depends on. */
    drawing.multisampling.alphaToCoverageEnable = true;
    canvas_pipeline(gpu, &drawing);
    drawing.multisampling.alphaToCoverageEnable = false;
    canvas_pipeline(gpu, &drawing);
    CHECK(!(feedback.flags & hit));

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    canvas_begin(commands, &picture, NULL);
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, (struct box){1, 0, 2, 1, BLUE, 0});
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, ".bb..... ........");
    CHECK(feedback.flags & hit);
}
