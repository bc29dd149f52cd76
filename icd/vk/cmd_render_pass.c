/* Runs a render pass as one dynamic rendering for each subpass. */
#include "icd/vk/command_buffer.h"
#include "icd/vk/render_pass.h"

/* A render pass that has begun. */
struct pass_instance {
    const struct render_pass *pass;
    const struct subpass *subpass;
    VkRect2D area;
    uint32_t layer_count;

    struct {
        VkImageView view;
        VkClearValue clear;
    } attachments[];
};

static VkRenderingAttachmentInfo describe_slot(const struct pass_instance *instance, unsigned index,
                                               VkResolveModeFlagBits resolve_mode)
{
    const struct subpass_slot *slot = &instance->subpass->slots[index];
    VkRenderingAttachmentInfo info = {.loadOp = VK_ATTACHMENT_LOAD_OP_LOAD};
    if (slot->attachment != VK_ATTACHMENT_UNUSED)
        info.imageView = instance->attachments[slot->attachment].view;

    if (slot->resolve != VK_ATTACHMENT_UNUSED) {
        info.resolveImageView = instance->attachments[slot->resolve].view;
        info.resolveMode = resolve_mode;
    }
    return info;
}

static VkResolveModeFlagBits color_resolve_mode(VkFormat name)
{
    const struct format *format = find_format(name);
    return format && format_is_integer(format) ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT
                                               : VK_RESOLVE_MODE_AVERAGE_BIT;
}

static void begin_rendering(VkCommandBuffer handle, const struct pass_instance *instance)
{
    const struct subpass *subpass = instance->subpass;
    const struct attachment_formats *formats = &subpass->formats;

    VkRenderingAttachmentInfo colors[MAX_COLOR_ATTACHMENTS];
    for (uint32_t i = 0; i < formats->color_count; i++)
        colors[i] = describe_slot(instance, i, color_resolve_mode(formats->colors[i]));

    VkRenderingAttachmentInfo depth =
        describe_slot(instance, DEPTH_STENCIL_SLOT, subpass->depth_resolve_mode);
    VkRenderingAttachmentInfo stencil =
        describe_slot(instance, DEPTH_STENCIL_SLOT, subpass->stencil_resolve_mode);

    const VkRenderingInfo info = {
        .renderArea = instance->area,
        .layerCount = instance->layer_count,
        .viewMask = formats->view_mask,
        .colorAttachmentCount = formats->color_count,
        .pColorAttachments = colors,
        .pDepthAttachment = formats->depth ? &depth : NULL,
        .pStencilAttachment = formats->stencil ? &stencil : NULL,
    };
    scoria_CmdBeginRendering(handle, &info);
}

/* Earlier subpasses have drawn to the other views. */
static void clear_some_views(struct command_buffer *commands, const VkClearAttachment *clear,
                             uint32_t views)
{
    uint32_t *view_mask = &commands->graphics.rendering.formats.view_mask;
    uint32_t all_views = *view_mask;
    *view_mask = views;
    command_buffer_clear_area(commands, 1, clear);
    *view_mask = all_views;
}

static void load_attachments(struct command_buffer *commands, const struct pass_instance *instance)
{
    const struct subpass *subpass = instance->subpass;
    VkClearAttachment clears[SLOT_COUNT];
    uint32_t count = 0;
    bool has_cleared = false;

    for (unsigned i = 0; i < SLOT_COUNT; i++) {
        const struct subpass_slot *slot = &subpass->slots[i];
        if (!slot->cleared_aspects)
            continue;

        has_cleared = true;
        clears[count] = (VkClearAttachment){slot->cleared_aspects, i,
                                            instance->attachments[slot->attachment].clear};
        if (slot->first_views == MAX(subpass->formats.view_mask, 1))
            count++;
        else
            clear_some_views(commands, &clears[count], slot->first_views);
    }
    command_buffer_clear_area(commands, count, clears);

    /* The subpass may read what has been cleared as an input. */
    if (has_cleared && subpass->has_inputs)
        commands->pending_barrier |= BARRIER_WAIT | BARRIER_TO_SHADERS;
}

static void load_resolve_attachment(VkCommandBuffer handle, const struct pass_instance *instance)
{
    const struct subpass *subpass = instance->subpass;
    VkImageAspectFlags aspects = subpass->cleared_resolve_aspects;
    uint32_t index = subpass->slots[DEPTH_STENCIL_SLOT].resolve;

    const VkRenderingAttachmentInfo attachment = {
        .imageView = instance->attachments[index].view,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue = instance->attachments[index].clear,
    };
    const VkRenderingInfo info = {
        .renderArea = instance->area,
        .layerCount = instance->layer_count,
        .viewMask = subpass->formats.view_mask,
        .pDepthAttachment = aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? &attachment : NULL,
        .pStencilAttachment = aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? &attachment : NULL,
    };
    scoria_CmdBeginRendering(handle, &info);
    scoria_CmdEndRendering(handle);
}

static void begin_subpass(VkCommandBuffer handle, const struct pass_instance *instance)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    commands->pending_barrier |= instance->subpass->barrier_before;
    if (instance->subpass->cleared_resolve_aspects)
        load_resolve_attachment(handle, instance);

    begin_rendering(handle, instance);
    load_attachments(commands, instance);
}

void scoria_CmdBeginRenderPass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                               MAYBE_UNUSED VkSubpassContents contents)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    const struct render_pass *pass = render_pass_from_handle(info->renderPass);
    struct pass_instance *instance =
        host_alloc(commands->allocator,
                   sizeof(*instance) + pass->attachment_count * sizeof(instance->attachments[0]),
                   VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!instance) {
        command_buffer_fail(commands, VK_ERROR_OUT_OF_HOST_MEMORY);
        return;
    }

    const struct framebuffer *framebuffer = framebuffer_from_handle(info->framebuffer);
    const VkRenderPassAttachmentBeginInfo *given =
        FIND_IN_CHAIN(info, RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *views =
        given && given->attachmentCount ? given->pAttachments : framebuffer->views;

    *instance =
        (struct pass_instance){pass, pass->subpasses, info->renderArea, framebuffer->layer_count};
    for (uint32_t i = 0; i < pass->attachment_count; i++) {
        instance->attachments[i].view = views[i];
        if (i < info->clearValueCount && info->pClearValues)
            instance->attachments[i].clear = info->pClearValues[i];
    }

    commands->pass_instance = instance;
    begin_subpass(handle, instance);
}

void scoria_CmdNextSubpass(VkCommandBuffer handle, MAYBE_UNUSED VkSubpassContents contents)
{
    struct pass_instance *instance = command_buffer_from_handle(handle)->pass_instance;
    if (!instance)
        return;

    scoria_CmdEndRendering(handle);
    instance->subpass++;
    begin_subpass(handle, instance);
}

void scoria_CmdEndRenderPass(VkCommandBuffer handle)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct pass_instance *instance = commands->pass_instance;
    if (!instance)
        return;

    scoria_CmdEndRendering(handle);
    commands->pending_barrier |= instance->pass->barrier_after;
    commands->pass_instance = NULL;
    host_free(commands->allocator, instance);
}

void scoria_CmdBeginRenderPass2(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                                const VkSubpassBeginInfo *begin)
{
    scoria_CmdBeginRenderPass(handle, info, begin->contents);
}

void scoria_CmdNextSubpass2(VkCommandBuffer handle, const VkSubpassBeginInfo *begin,
                            MAYBE_UNUSED const VkSubpassEndInfo *end)
{
    scoria_CmdNextSubpass(handle, begin->contents);
}

void scoria_CmdEndRenderPass2(VkCommandBuffer handle, MAYBE_UNUSED const VkSubpassEndInfo *end)
{
    scoria_CmdEndRenderPass(handle);
}
