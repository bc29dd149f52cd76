/* Render passes, resolves, multiview, and renderings that span several command buffers. */
#include "tests/vulkan/canvas.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL

static const VkAttachmentDescription cleared = {
    .format = CANVAS_FORMAT,
    .samples = VK_SAMPLE_COUNT_1_BIT,
    .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
    .initialLayout = GENERAL,
    .finalLayout = GENERAL,
};

static const VkSubpassDependency first_to_second = {
    .dstSubpass = 1,
    .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
    .dstStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
    .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
    .dstAccessMask = VK_ACCESS_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
};

/* Makes a pass of two subpasses, and begins it. Every attachment is cleared to blue. */
static VkRenderPass begin_pass(struct gpu *gpu, VkCommandBuffer commands, const void *chain,
                               const VkSubpassDescription subpasses[2], const VkImageView *views,
                               uint32_t view_count)
{
    const VkAttachmentDescription attachments[] = {cleared, cleared};
    VkRenderPassCreateInfo info =
        INFO(RENDER_PASS_CREATE_INFO, .pNext = chain, .attachmentCount = view_count,
             .pAttachments = attachments, .subpassCount = 2, .pSubpasses = subpasses,
             .dependencyCount = 1, .pDependencies = &first_to_second);

    const VkClearValue blues[] = {{{{0, 0, 1, 1}}}, {{{0, 0, 1, 1}}}};
    VkRenderPassBeginInfo begin = canvas_pass(gpu, &info, views, blues);
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    return begin.renderPass;
}

GPU_TEST(second_subpass_reads_the_first_as_an_input)
{
    const VkAttachmentReference first = {0, GENERAL};
    const VkAttachmentReference second = {1, GENERAL};
    const VkSubpassDescription subpasses[] = {
        {.colorAttachmentCount = 1, .pColorAttachments = &first},
        {.inputAttachmentCount = 1,
         .pInputAttachments = &first,
         .colorAttachmentCount = 1,
         .pColorAttachments = &second},
    };
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1,
                                                  VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    struct drawing drawing;
    canvas_describe(gpu, gpu_plain_set_layout(gpu, &binding, 1), &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture input = canvas_plain_picture(gpu, commands);
    struct picture picture = canvas_plain_picture(gpu, commands);
    const VkImageView views[] = {input.view, picture.view};
    drawing.info.renderPass = begin_pass(gpu, commands, NULL, subpasses, views, 2);
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, (struct box){1, 0, 2, 4, GREEN, 0});

    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    drawing.info.subpass = 1;
    drawing.shaders[1] = "shaders/input.frag";
    canvas_bind(gpu, commands, &drawing);
    canvas_bind_picture(gpu, commands, &drawing, binding.descriptorType, &input);
    canvas_draw_box(commands, &drawing, (struct box){0, 0, 5, 1, WHITE, 0});
    vkCmdEndRenderPass(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "grrggbbb bbbbbbbb");
}

GPU_TEST(each_view_is_cleared_by_the_first_subpass_that_has_it)
{
    const VkAttachmentReference color = {0, GENERAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkSubpassDescription subpasses[] = {subpass, subpass};
    const uint32_t masks[] = {1 << 0 | 1 << 1, 1 << 1 | 1 << 2};
    VkRenderPassMultiviewCreateInfo multiview =
        INFO(RENDER_PASS_MULTIVIEW_CREATE_INFO, .subpassCount = 2, .pViewMasks = masks);
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_picture(gpu, commands, CANVAS_FORMAT, 1, 3);
    drawing.info.renderPass = begin_pass(gpu, commands, &multiview, subpasses, &picture.view, 1);
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, (struct box){0, 0, 2, 1, RED, 0});

    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    drawing.info.subpass = 1;
    canvas_bind(gpu, commands, &drawing);
    canvas_draw_box(commands, &drawing, (struct box){0, 1, 2, 1, GREEN, 0});
    vkCmdEndRenderPass(commands);
    FINISH_AND_CHECK(gpu, commands, &picture,
                     "rrbbbbbb bbbbbbbb bbbbbbbb bbbbbbbb"
                     "bbrrbbbb bbggbbbb bbbbbbbb bbbbbbbb"
                     "bbbbbbbb bbbbggbb bbbbbbbb bbbbbbbb");
}

GPU_TEST(suspended_rendering_is_cleared_and_resolved_once)
{
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);
    drawing.multisampling.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT;

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture samples = canvas_picture(gpu, commands, CANVAS_FORMAT, VK_SAMPLE_COUNT_4_BIT, 1);
    struct picture picture = canvas_plain_picture(gpu, commands);
    VkRenderingAttachmentInfo color = canvas_attachment(&samples, BLACK);
    color.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    color.resolveImageView = picture.view;
    color.resolveImageLayout = GENERAL;
    VkRenderingInfo rendering = canvas_rendering(&color);
    canvas_bind(gpu, commands, &drawing);

    rendering.flags = VK_RENDERING_SUSPENDING_BIT;
    vkCmdBeginRendering(commands, &rendering);
    canvas_draw_box(commands, &drawing, (struct box){0, 0, 2, 1, RED, 0});
    vkCmdEndRendering(commands);

    rendering.flags = VK_RENDERING_RESUMING_BIT;
    vkCmdBeginRendering(commands, &rendering);
    canvas_draw_box(commands, &drawing, (struct box){3, 0, 1.5f, 1, BLUE, 0});
    vkCmdEndRendering(commands);

    struct buffer texels = canvas_read(gpu, commands, &picture);
    gpu_finish(gpu, commands);
    CHECK_SKETCH(texels, "rr.b");

    /* Two of the four samples lie in the left half of a pixel. */
    CHECK(texels.words[4] == 0xff7f0000 || texels.words[4] == 0xff800000);
}

/* More segments than the kernel takes at once, so that it parts some from the primary's. */
GPU_TEST(secondaries_draw_into_the_attachments_of_their_primary)
{
    const unsigned run_count = 151;
    struct drawing drawing;
    canvas_describe(gpu, VK_NULL_HANDLE, &drawing);

    /* An odd number of these leaves the red. */
    drawing.blending.logicOpEnable = true;
    drawing.blending.logicOp = VK_LOGIC_OP_XOR;

    VkCommandBufferInheritanceRenderingInfo formats =
        INFO(COMMAND_BUFFER_INHERITANCE_RENDERING_INFO, .colorAttachmentCount = 1,
             .pColorAttachmentFormats = drawing.rendering.pColorAttachmentFormats,
             .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT);
    VkCommandBufferInheritanceInfo inherited =
        INFO(COMMAND_BUFFER_INHERITANCE_INFO, .pNext = &formats);

    VkCommandBuffer secondary = gpu_begin_continuation(gpu, &inherited);
    canvas_bind(gpu, secondary, &drawing);
    canvas_draw_box(secondary, &drawing, (struct box){2, 0, 2, 1, RED & ~BLACK, 0});
    CHECK_VK(vkEndCommandBuffer(secondary));

    VkCommandBuffer commands = gpu_begin(gpu);
    struct picture picture = canvas_plain_picture(gpu, commands);
    VkRenderingAttachmentInfo color = canvas_attachment(&picture, GREEN);
    VkRenderingInfo rendering = canvas_rendering(&color);
    rendering.flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;

    vkCmdBeginRendering(commands, &rendering);
    for (unsigned i = 0; i < run_count; i++)
        vkCmdExecuteCommands(commands, 1, &secondary);
    vkCmdEndRendering(commands);
    FINISH_AND_CHECK(gpu, commands, &picture, "ggyygggg gggggggg");
}
