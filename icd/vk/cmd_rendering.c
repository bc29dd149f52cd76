/* Dynamic rendering. A load operation is a clear or nothing, a store operation is nothing, and
 * resolves follow the end. So a suspended rendering only has to leave out the first and last. */
#include "icd/vk/command_buffer.h"

static struct attachment read_attachment(const VkRenderingAttachmentInfo *info,
                                         VkRenderingFlags flags, VkFormat *format,
                                         uint32_t *sample_count)
{
    if (!info || !info->imageView)
        return (struct attachment){0};

    struct attachment attachment = {.view = image_view_from_handle(info->imageView)};
    *format = attachment.view->format->name;
    *sample_count = attachment.view->image->sample_count;

    if (info->resolveMode != VK_RESOLVE_MODE_NONE && !(flags & VK_RENDERING_SUSPENDING_BIT)) {
        attachment.resolve_view = image_view_from_handle(info->resolveImageView);
        attachment.resolve_mode = info->resolveMode;
    }
    return attachment;
}

static void read_rendering(const VkRenderingInfo *info, struct rendering *rendering)
{
    *rendering = (struct rendering){
        .formats.view_mask = info->viewMask,
        .formats.color_count = info->colorAttachmentCount,
        .area = info->renderArea,
        .layer_count = info->viewMask ? highest_bit(info->viewMask) + 1 : info->layerCount,
    };

    struct attachment_formats *formats = &rendering->formats;
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++)
        rendering->colors[i] = read_attachment(&info->pColorAttachments[i], info->flags,
                                               &formats->colors[i], &rendering->sample_count);
    rendering->depth = read_attachment(info->pDepthAttachment, info->flags, &formats->depth,
                                       &rendering->sample_count);
    rendering->stencil = read_attachment(info->pStencilAttachment, info->flags, &formats->stencil,
                                         &rendering->sample_count);
}

static bool is_cleared(const VkRenderingAttachmentInfo *info)
{
    return info && info->imageView && info->loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR;
}

void command_buffer_clear_area(struct command_buffer *commands, uint32_t count,
                               const VkClearAttachment *clears)
{
    const struct rendering *rendering = &commands->graphics.rendering;
    const VkClearRect rect = {
        .rect = rendering->area,
        .layerCount = rendering->formats.view_mask ? 1 : rendering->layer_count,
    };
    if (count && rect.rect.extent.width && rect.rect.extent.height)
        meta_clear_attachments(commands, count, clears, 1, &rect);
}

static void load_attachments(struct command_buffer *commands, const VkRenderingInfo *info)
{
    VkClearAttachment clears[MAX_COLOR_ATTACHMENTS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->colorAttachmentCount; i++) {
        const VkRenderingAttachmentInfo *color = &info->pColorAttachments[i];
        if (is_cleared(color))
            clears[count++] = (VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, i, color->clearValue};
    }

    VkClearAttachment both = {0};
    if (is_cleared(info->pDepthAttachment)) {
        both.aspectMask |= VK_IMAGE_ASPECT_DEPTH_BIT;
        both.clearValue.depthStencil.depth = info->pDepthAttachment->clearValue.depthStencil.depth;
    }
    if (is_cleared(info->pStencilAttachment)) {
        both.aspectMask |= VK_IMAGE_ASPECT_STENCIL_BIT;
        both.clearValue.depthStencil.stencil =
            info->pStencilAttachment->clearValue.depthStencil.stencil;
    }
    if (both.aspectMask)
        clears[count++] = both;

    command_buffer_clear_area(commands, count, clears);
}

void scoria_CmdBeginRendering(VkCommandBuffer handle, const VkRenderingInfo *info)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    read_rendering(info, &commands->graphics.rendering);
    commands->graphics.dirty |= DIRTY_RENDERING;

    if (!(info->flags & VK_RENDERING_RESUMING_BIT))
        load_attachments(commands, info);
}

/* A render pass may name a resolve attachment that lacks one of the aspects. */
static void resolve(struct command_buffer *commands, const struct rendering *rendering,
                    const struct attachment *attachment, VkImageAspectFlags aspect)
{
    const struct image_view *destination = attachment->resolve_view;
    if (destination && destination->format->aspects & aspect)
        meta_resolve_view(commands, attachment->view, destination, aspect, attachment->resolve_mode,
                          rendering->area, rendering->layer_count, rendering->formats.view_mask);
}

void scoria_CmdEndRendering(VkCommandBuffer handle)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    const struct rendering ended = commands->graphics.rendering;
    commands->graphics.rendering = (struct rendering){0};
    commands->graphics.dirty |= DIRTY_RENDERING;

    for (uint32_t i = 0; i < ended.formats.color_count; i++)
        resolve(commands, &ended, &ended.colors[i], VK_IMAGE_ASPECT_COLOR_BIT);
    resolve(commands, &ended, &ended.depth, VK_IMAGE_ASPECT_DEPTH_BIT);
    resolve(commands, &ended, &ended.stencil, VK_IMAGE_ASPECT_STENCIL_BIT);
}
