/* The driver's own GPU work, for every vendor: copies, fills, clears, blits and resolves. The entry
 * points of those for images are in this folder too.
 *
 * The work is made of the driver's Vulkan objects and commands. Its pipelines are compiled when
 * first used. It leaves the application's state as it was, and no query counts it. */
#ifndef ICD_META_META_H
#define ICD_META_META_H

#include "icd/vk/vendor.h"

#include <pthread.h>

struct command_buffer;
struct image_view;

/* What a device has made so far. */
struct meta {
    pthread_mutex_t lock;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkSampler samplers[2]; /* by VkFilter */
    void *pipelines;       /* a tree of search.h */
};

/* The push constants of copy_queries.comp. */
struct meta_query_copy {
    uint64_t queries;
    uint64_t destination;
    uint64_t stride_B;
    uint32_t count;
    VkQueryResultFlags flags;
    uint32_t value_count;
    struct query_layout layout;
};

void meta_init(struct meta *meta);
void meta_finish(struct meta *meta, struct device *device);

void meta_copy(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B);

/* The address and the size are multiples of 4. */
void meta_fill(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B);

void meta_copy_queries(struct command_buffer *commands, const struct meta_query_copy *copy);

/* As vkCmdClearAttachments, but whatever the condition. */
void meta_clear_attachments(struct command_buffer *commands, uint32_t count,
                            const VkClearAttachment *attachments, uint32_t rect_count,
                            const VkClearRect *rects);

/* Resolves one aspect of an attachment, after its rendering has ended. It waits for the draws
 * before it. With a view mask, those are the layers. Depth and stencil are not averaged. */
void meta_resolve_view(struct command_buffer *commands, const struct image_view *source,
                       const struct image_view *destination, VkImageAspectFlags aspect,
                       VkResolveModeFlagBits mode, VkRect2D area, uint32_t layer_count,
                       uint32_t view_mask);

#endif
