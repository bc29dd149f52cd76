/* Scenes of pipelines, render passes, the driver's own work on images, and swapchains. */
#include "tests/vulkan/canvas.h"
#include "tests/vulkan/faults/host.h"
#include "tests/vulkan/faults/scenes.h"
#include "tests/vulkan/sharing/desktop.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define SAMPLES VK_SAMPLE_COUNT_4_BIT
#define MAX_IMAGES 8

static const VkImageSubresourceLayers color_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkImageSubresourceRange color_range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static struct picture make_picture(struct gpu *gpu, VkFormat format, VkSampleCountFlagBits samples)
{
    VkCommandBuffer commands;
    struct picture picture;
    do {
        commands = gpu_begin(gpu);
        picture = canvas_picture(gpu, commands, format, samples, 1);
    } while (must_record_again(gpu, commands));

    CHECK_SUBMIT(gpu->queues[0], .commands = commands);
    return picture;
}

SCENE(image_transfers, )
{
    struct picture first = make_picture(gpu, CANVAS_FORMAT, VK_SAMPLE_COUNT_1_BIT);
    struct picture second = make_picture(gpu, CANVAS_FORMAT, VK_SAMPLE_COUNT_1_BIT);
    struct buffer texels = gpu_buffer(gpu, sizeof(uint32_t[CANVAS_TEXELS]));
    const VkOffset3D end = {CANVAS_WIDTH, CANVAS_HEIGHT, 1};
    const VkImageBlit blit = {color_layer, {{0}, end}, color_layer, {{0}, end}};
    const VkClearColorValue green = {{0, 1, 0, 1}};

    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        vkCmdClearColorImage(commands, first.image, GENERAL, &green, 1, &color_range);
        gpu_barrier(commands);
        vkCmdBlitImage(commands, first.image, GENERAL, second.image, GENERAL, 1, &blit,
                       VK_FILTER_LINEAR);
        canvas_copy(commands, &second, texels);
    } while (must_record_again(gpu, commands));

    if (run_commands(gpu, commands))
        CHECK_SKETCH(texels, "gggggggg gggggggg gggggggg gggggggg");
}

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

static void show_white_frame(struct gpu *gpu, VkSwapchainKHR swapchain)
{
    VkSemaphore acquired = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);
    VkSemaphore drawn = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);
    VkFence fence = gpu_fence(gpu, 0);
    VkImage images[MAX_IMAGES];
    uint32_t index;

    CHECK_VK(vkGetSwapchainImagesKHR(gpu->device, swapchain, &(uint32_t){MAX_IMAGES}, images));
    CHECK_VK(vkAcquireNextImageKHR(gpu->device, swapchain, UINT64_MAX, acquired, fence, &index));
    CHECK_VK(vkWaitForFences(gpu->device, 1, &fence, true, UINT64_MAX));
    if (judge_device_is_lost())
        return;

    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        gpu_change_layout(commands, images[index], VK_IMAGE_ASPECT_COLOR_BIT,
                          VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
        vkCmdClearColorImage(commands, images[index], GENERAL, &(VkClearColorValue){{1, 1, 1, 1}},
                             1, &color_range);
        gpu_change_layout(commands, images[index], VK_IMAGE_ASPECT_COLOR_BIT, GENERAL,
                          VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    } while (must_record_again(gpu, commands));

    VkPresentInfoKHR info =
        INFO(PRESENT_INFO_KHR, .waitSemaphoreCount = 1, .pWaitSemaphores = &drawn,
             .swapchainCount = 1, .pSwapchains = &swapchain, .pImageIndices = &index);
    CHECK_SUBMIT(gpu->queues[0], .wait = acquired, .commands = commands, .signal = drawn);
    CHECK_VK(vkQueuePresentKHR(gpu->queues[1], &info));
    CHECK_VK(vkDeviceWaitIdle(gpu->device));
}

static void play_swapchain(struct gpu *gpu, const void *argument)
{
    const struct desktop *desktop = argument;
    const VkExtent2D extent = CANVAS_AREA.extent;
    VkSwapchainCreateInfoKHR info =
        swapchain_describe(desktop->open(gpu->instance, desktop->variant, extent), extent);

    VkSwapchainKHR swapchain;
    CHECK_VK(vkCreateSwapchainKHR(gpu->device, &info, NULL, &swapchain));
    show_white_frame(gpu, swapchain);

    uint32_t shown[CANVAS_TEXELS];
    if (desktop->read && !judge_device_is_lost()) {
        CHECK(desktop->read(extent, shown));
        CHECK_EQUAL(shown[CANVAS_TEXELS - 1], WHITE);
    }

    vkDestroySwapchainKHR(gpu->device, swapchain, NULL);
    vkDestroySurfaceKHR(gpu->instance, info.surface, NULL);
    if (desktop->close)
        desktop->close();
}

void add_desktop(const struct desktop *desktop)
{
    add_scene((struct scene){
        .name = desktop->name,
        .play = play_swapchain,
        .argument = desktop,
        .needs_files = desktop->needs_dma_bufs,
    });
}
