/* Scenes of the driver's own work on images. */
#include "tests/vulkan/faults/scenes.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL

static const VkImageSubresourceLayers color_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkImageSubresourceRange color_range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

/* A green picture goes through a resolve, a buffer, a copy and a blit. */
SCENE(image_transfers, )
{
    struct picture samples = make_picture(gpu, CANVAS_FORMAT, VK_SAMPLE_COUNT_4_BIT);
    struct picture pictures[4];
    for (size_t i = 0; i < ARRAY_LENGTH(pictures); i++)
        pictures[i] = make_picture(gpu, CANVAS_FORMAT, VK_SAMPLE_COUNT_1_BIT);
    struct buffer between = gpu_buffer(gpu, sizeof(uint32_t[CANVAS_TEXELS]));
    struct buffer texels = gpu_buffer(gpu, sizeof(uint32_t[CANVAS_TEXELS]));

    const VkExtent3D extent = {CANVAS_WIDTH, CANVAS_HEIGHT, 1};
    const VkOffset3D end = {CANVAS_WIDTH, CANVAS_HEIGHT, 1};
    const VkImageResolve resolve = {color_layer, {0}, color_layer, {0}, extent};
    const VkBufferImageCopy upload = {.imageSubresource = color_layer, .imageExtent = extent};
    const VkImageCopy copy = {color_layer, {0}, color_layer, {0}, extent};
    const VkImageBlit blit = {color_layer, {{0}, end}, color_layer, {{0}, end}};
    const VkClearColorValue green = {{0, 1, 0, 1}};

    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        vkCmdClearColorImage(commands, samples.image, GENERAL, &green, 1, &color_range);
        gpu_barrier(commands);
        vkCmdResolveImage(commands, samples.image, GENERAL, pictures[0].image, GENERAL, 1,
                          &resolve);
        canvas_copy(commands, &pictures[0], between);
        gpu_barrier(commands);

        vkCmdCopyBufferToImage(commands, between.handle, pictures[1].image, GENERAL, 1, &upload);
        gpu_barrier(commands);
        vkCmdCopyImage(commands, pictures[1].image, GENERAL, pictures[2].image, GENERAL, 1, &copy);
        gpu_barrier(commands);
        vkCmdBlitImage(commands, pictures[2].image, GENERAL, pictures[3].image, GENERAL, 1, &blit,
                       VK_FILTER_LINEAR);
        canvas_copy(commands, &pictures[3], texels);
    } while (must_record_again(gpu, commands));

    if (run_commands(gpu, commands))
        CHECK_SKETCH(texels, "gggggggg gggggggg gggggggg gggggggg");
}

static VkRenderingAttachmentInfo resolved_attachment(struct gpu *gpu, VkFormat format,
                                                     VkResolveModeFlagBits mode,
                                                     const struct picture *resolved)
{
    struct picture samples = make_picture(gpu, format, VK_SAMPLE_COUNT_4_BIT);
    VkRenderingAttachmentInfo info = canvas_attachment(&samples, BLUE);

    info.resolveMode = mode;
    info.resolveImageView = resolved->view;
    info.resolveImageLayout = GENERAL;
    return info;
}

SCENE(clears_and_resolves_of_a_rendering, )
{
    struct picture picture = make_picture(gpu, CANVAS_FORMAT, VK_SAMPLE_COUNT_1_BIT);
    struct picture depths = make_picture(gpu, CANVAS_DEPTH_FORMAT, VK_SAMPLE_COUNT_1_BIT);
    struct buffer texels = gpu_buffer(gpu, sizeof(uint32_t[CANVAS_TEXELS]));
    VkRenderingAttachmentInfo color =
        resolved_attachment(gpu, CANVAS_FORMAT, VK_RESOLVE_MODE_AVERAGE_BIT, &picture);
    VkRenderingAttachmentInfo depth =
        resolved_attachment(gpu, CANVAS_DEPTH_FORMAT, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, &depths);

    const VkClearAttachment red = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {{{1, 0, 0, 1}}}};
    VkRenderingInfo rendering = canvas_rendering(&color);
    rendering.pDepthAttachment = &depth;
    rendering.pStencilAttachment = &depth;

    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        vkCmdBeginRendering(commands, &rendering);
        vkCmdClearAttachments(commands, 1, &red, 1, &(VkClearRect){{{2, 0}, {3, 1}}, 0, 1});
        vkCmdEndRendering(commands);
        canvas_copy(commands, &picture, texels);
    } while (must_record_again(gpu, commands));

    if (run_commands(gpu, commands))
        CHECK_SKETCH(texels, "bbrrrbbb bbbbbbbb");
}
