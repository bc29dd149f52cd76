/* Both versions of vkCreateRenderPass. Layouts, store operations and input attachments' indices
 * need no work, and are not kept. */
#include "icd/vk/render_pass.h"

#include "icd/vk/command_buffer.h"

/* An attachment, while the pass is being made. */
struct description {
    VkFormat format;
    uint32_t sample_count;
    VkAttachmentLoadOp load;
    VkAttachmentLoadOp stencil_load;
    uint32_t seen_views;
};

struct pass_builder {
    struct device *device;
    struct render_pass *pass;
    struct description *descriptions;
};

static bool begin_pass(struct pass_builder *builder, const VkAllocationCallbacks *allocator,
                       uint32_t attachment_count, uint32_t subpass_count)
{
    struct device *device = builder->device;
    struct render_pass *pass =
        object_create(device, allocator, sizeof(*pass) + subpass_count * sizeof(struct subpass));
    if (!pass)
        return false;

    builder->pass = pass;
    builder->descriptions = host_alloc(choose_allocator(allocator, &device->allocator),
                                       attachment_count * sizeof(struct description),
                                       VK_SYSTEM_ALLOCATION_SCOPE_COMMAND);
    if (!builder->descriptions) {
        object_destroy(device, allocator, pass);
        return false;
    }

    pass->attachment_count = attachment_count;
    pass->subpass_count = subpass_count;
    for (uint32_t i = 0; i < subpass_count; i++) {
        for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
            pass->subpasses[i].slots[slot].attachment = VK_ATTACHMENT_UNUSED;
            pass->subpasses[i].slots[slot].resolve = VK_ATTACHMENT_UNUSED;
        }
    }
    return true;
}

static VkImageAspectFlags aspects_of(const struct description *description)
{
    const struct format *format = find_format(description->format);
    return format ? format->aspects : 0;
}

static VkImageAspectFlags cleared_aspects(const struct description *description)
{
    VkImageAspectFlags aspects = 0;
    if (description->load == VK_ATTACHMENT_LOAD_OP_CLEAR)
        aspects |= VK_IMAGE_ASPECT_COLOR_BIT | VK_IMAGE_ASPECT_DEPTH_BIT;
    if (description->stencil_load == VK_ATTACHMENT_LOAD_OP_CLEAR)
        aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
    return aspects & aspects_of(description);
}

static void note_format(struct subpass *subpass, unsigned slot,
                        const struct description *description)
{
    VkImageAspectFlags aspects = aspects_of(description);
    subpass->sample_count = description->sample_count;

    if (slot != DEPTH_STENCIL_SLOT)
        subpass->formats.colors[slot] = description->format;
    if (aspects & VK_IMAGE_ASPECT_DEPTH_BIT)
        subpass->formats.depth = description->format;
    if (aspects & VK_IMAGE_ASPECT_STENCIL_BIT)
        subpass->formats.stencil = description->format;
}

static VkImageAspectFlags resolved_aspects(const struct subpass *subpass)
{
    VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;
    if (subpass->formats.depth && subpass->depth_resolve_mode)
        aspects |= VK_IMAGE_ASPECT_DEPTH_BIT;
    if (subpass->formats.stencil && subpass->stencil_resolve_mode)
        aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
    return aspects;
}

/* An attachment that is first used as an input cannot be one to clear. */
static void finish_subpass(struct subpass *subpass, struct description *descriptions)
{
    uint32_t views = MAX(subpass->formats.view_mask, 1);

    /* Vulkan implies a dependency that makes earlier writes visible to inputs. */
    if (subpass->has_inputs)
        subpass->barrier_before |= BARRIER_TO_SHADERS;

    for (unsigned i = 0; i < SLOT_COUNT; i++) {
        struct subpass_slot *slot = &subpass->slots[i];
        if (slot->attachment == VK_ATTACHMENT_UNUSED)
            continue;

        struct description *description = &descriptions[slot->attachment];
        note_format(subpass, i, description);
        slot->first_views = views & ~description->seen_views;
        slot->cleared_aspects = slot->first_views ? cleared_aspects(description) : 0;

        description->seen_views |= views;
        if (slot->resolve == VK_ATTACHMENT_UNUSED)
            continue;

        struct description *resolve = &descriptions[slot->resolve];
        if (!(resolve->seen_views & views))
            subpass->cleared_resolve_aspects |=
                cleared_aspects(resolve) & ~resolved_aspects(subpass);
        resolve->seen_views |= views;
    }
}

static VkRenderPass end_pass(struct pass_builder *builder, const VkAllocationCallbacks *allocator)
{
    for (uint32_t i = 0; i < builder->pass->subpass_count; i++)
        finish_subpass(&builder->pass->subpasses[i], builder->descriptions);

    host_free(choose_allocator(allocator, &builder->device->allocator), builder->descriptions);
    return render_pass_to_handle(builder->pass);
}

/* A subpass's dependency on itself only permits barriers inside it. */
static void add_dependency(struct render_pass *pass, uint32_t source, uint32_t destination,
                           uint32_t barrier)
{
    if (destination == VK_SUBPASS_EXTERNAL)
        pass->barrier_after |= barrier;
    else if (destination != source)
        pass->subpasses[destination].barrier_before |= barrier;
}

static void read_subpass(const VkSubpassDescription *info, struct subpass *subpass)
{
    subpass->has_inputs = info->inputAttachmentCount;
    subpass->formats.color_count = MIN(info->colorAttachmentCount, MAX_COLOR_ATTACHMENTS);

    for (uint32_t i = 0; i < subpass->formats.color_count; i++) {
        subpass->slots[i].attachment = info->pColorAttachments[i].attachment;
        if (info->pResolveAttachments)
            subpass->slots[i].resolve = info->pResolveAttachments[i].attachment;
    }
    if (info->pDepthStencilAttachment)
        subpass->slots[DEPTH_STENCIL_SLOT].attachment = info->pDepthStencilAttachment->attachment;
}

VkResult scoria_CreateRenderPass(VkDevice device, const VkRenderPassCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    struct pass_builder builder = {.device = device_from_handle(device)};
    if (!begin_pass(&builder, allocator, info->attachmentCount, info->subpassCount))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        const VkAttachmentDescription *given = &info->pAttachments[i];
        builder.descriptions[i] = (struct description){given->format, given->samples, given->loadOp,
                                                       given->stencilLoadOp, 0};
    }

    const VkRenderPassMultiviewCreateInfo *multiview =
        FIND_IN_CHAIN(info, RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        read_subpass(&info->pSubpasses[i], &builder.pass->subpasses[i]);
        if (multiview && multiview->subpassCount)
            builder.pass->subpasses[i].formats.view_mask = multiview->pViewMasks[i];
    }

    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        const VkSubpassDependency *given = &info->pDependencies[i];
        add_dependency(builder.pass, given->srcSubpass, given->dstSubpass, BARRIER_FOR(*given));
    }

    *handle = end_pass(&builder, allocator);
    return VK_SUCCESS;
}

static void read_subpass2(const VkSubpassDescription2 *info, struct subpass *subpass)
{
    subpass->has_inputs = info->inputAttachmentCount;
    subpass->formats.view_mask = info->viewMask;
    subpass->formats.color_count = MIN(info->colorAttachmentCount, MAX_COLOR_ATTACHMENTS);

    for (uint32_t i = 0; i < subpass->formats.color_count; i++) {
        subpass->slots[i].attachment = info->pColorAttachments[i].attachment;
        if (info->pResolveAttachments)
            subpass->slots[i].resolve = info->pResolveAttachments[i].attachment;
    }

    struct subpass_slot *depth_stencil = &subpass->slots[DEPTH_STENCIL_SLOT];
    if (info->pDepthStencilAttachment)
        depth_stencil->attachment = info->pDepthStencilAttachment->attachment;

    const VkSubpassDescriptionDepthStencilResolve *resolve =
        FIND_IN_CHAIN(info, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    if (resolve && resolve->pDepthStencilResolveAttachment) {
        depth_stencil->resolve = resolve->pDepthStencilResolveAttachment->attachment;
        subpass->depth_resolve_mode = resolve->depthResolveMode;
        subpass->stencil_resolve_mode = resolve->stencilResolveMode;
    }
}

VkResult scoria_CreateRenderPass2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                                  const VkAllocationCallbacks *allocator, VkRenderPass *handle)
{
    struct pass_builder builder = {.device = device_from_handle(device)};
    if (!begin_pass(&builder, allocator, info->attachmentCount, info->subpassCount))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    for (uint32_t i = 0; i < info->attachmentCount; i++) {
        const VkAttachmentDescription2 *given = &info->pAttachments[i];
        builder.descriptions[i] = (struct description){given->format, given->samples, given->loadOp,
                                                       given->stencilLoadOp, 0};
    }

    for (uint32_t i = 0; i < info->subpassCount; i++)
        read_subpass2(&info->pSubpasses[i], &builder.pass->subpasses[i]);

    for (uint32_t i = 0; i < info->dependencyCount; i++) {
        const VkSubpassDependency2 *given = &info->pDependencies[i];
        const VkMemoryBarrier2 *wide = FIND_IN_CHAIN(given, MEMORY_BARRIER_2);
        add_dependency(builder.pass, given->srcSubpass, given->dstSubpass,
                       wide ? BARRIER_FOR(*wide) : BARRIER_FOR(*given));
    }

    *handle = end_pass(&builder, allocator);
    return VK_SUCCESS;
}

void scoria_DestroyRenderPass(VkDevice device, VkRenderPass handle,
                              const VkAllocationCallbacks *allocator)
{
    object_destroy(device_from_handle(device), allocator, render_pass_from_handle(handle));
}

void scoria_GetRenderAreaGranularity(MAYBE_UNUSED VkDevice device, MAYBE_UNUSED VkRenderPass handle,
                                     VkExtent2D *granularity)
{
    *granularity = (VkExtent2D){1, 1};
}

VkResult scoria_CreateFramebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkFramebuffer *handle)
{
    uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    struct framebuffer *framebuffer = object_create(
        device_from_handle(device), allocator, sizeof(*framebuffer) + count * sizeof(VkImageView));
    if (!framebuffer)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    framebuffer->layer_count = info->layers;
    for (uint32_t i = 0; i < count; i++)
        framebuffer->views[i] = info->pAttachments[i];

    *handle = framebuffer_to_handle(framebuffer);
    return VK_SUCCESS;
}

void scoria_DestroyFramebuffer(VkDevice device, VkFramebuffer handle,
                               const VkAllocationCallbacks *allocator)
{
    object_destroy(device_from_handle(device), allocator, framebuffer_from_handle(handle));
}
