/* A render pass is a list of renderings, with what each must clear and the barriers between them.
 * A framebuffer is the views for it. */
#ifndef ICD_VK_RENDER_PASS_H
#define ICD_VK_RENDER_PASS_H

#include "icd/vk/graphics_state.h"

/* A subpass's attachments: the colours, then depth and stencil together. */
#define DEPTH_STENCIL_SLOT MAX_COLOR_ATTACHMENTS
#define SLOT_COUNT (MAX_COLOR_ATTACHMENTS + 1)

struct subpass_slot {
    uint32_t attachment; /* or VK_ATTACHMENT_UNUSED */
    uint32_t resolve;    /* the same */

    /* The views that meet the attachment here for the first time; without multiview, 0 or 1. */
    uint32_t first_views;
    VkImageAspectFlags cleared_aspects; /* in those views */
};

struct subpass {
    struct attachment_formats formats;
    uint32_t sample_count; /* 0 with no attachments */
    struct subpass_slot slots[SLOT_COUNT];
    VkResolveModeFlagBits depth_resolve_mode;
    VkResolveModeFlagBits stencil_resolve_mode;

    /* Of the attachment that depth and stencil resolve to: what is to be cleared, since no resolve
     * overwrites it. */
    VkImageAspectFlags cleared_resolve_aspects;

    bool has_inputs;
    uint32_t barrier_before;
};

struct render_pass {
    struct object base;
    uint32_t barrier_after;
    uint32_t attachment_count;
    uint32_t subpass_count;
    struct subpass subpasses[];
};
DEFINE_HANDLE(render_pass, VkRenderPass)

struct framebuffer {
    struct object base;
    uint32_t layer_count;
    VkImageView views[]; /* none if it is imageless */
};
DEFINE_HANDLE(framebuffer, VkFramebuffer)

#endif
