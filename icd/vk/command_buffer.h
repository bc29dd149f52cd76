/* A command buffer is a list of segments of the GPU's own commands.
 *
 * Nothing is patched after it is recorded and no segment jumps to another, so a buffer can be
 * pending many times at once, and running a secondary one only lists its segments again. Each
 * segment sets the state that it needs, because the kernel may run it apart from the one before.
 * The one exception, a secondary buffer that inherits its attachments, is joined to a segment that
 * sets them.
 *
 * An error is kept for vkEndCommandBuffer; the command that met it records nothing. */
#ifndef ICD_VK_COMMAND_BUFFER_H
#define ICD_VK_COMMAND_BUFFER_H

#include "icd/vk/device.h"
#include "icd/vk/graphics_state.h"
#include "icd/vk/shader.h"
#include "icd/vk/stream.h"

#include <sys/queue.h>

#define UPLOAD_ALIGNMENT_B 16

/* What applies to the application's work, but not to the driver's own. */
struct observers {
    struct condition condition; /* DIRTY_CONDITION */
    uint32_t counters;          /* DIRTY_COUNTERS; enum counter_flags */
};

struct command_buffer {
    struct object base;
    struct device *device;
    const struct vendor *vendor;
    const VkAllocationCallbacks *allocator; /* the pool's */
    LIST_ENTRY(command_buffer) in_pool;
    VkResult result;
    bool can_draw; /* it is for a queue of the graphics family */
    bool is_secondary;
    enum trail_mode trail_mode; /* the device's */

    struct stream words;
    struct stream uploads;
    char *segment_start; /* of the one being written */

    /* An empty segment stands for the commands that bind the queue's scratch ring, whose address is
     * not known until the buffer is submitted. */
    struct winsys_segment *segments;
    uint32_t segment_count;
    uint32_t segment_capacity;
    uint32_t subgroup_scratch_B; /* the most that any shader needs */
    bool needs_tessellation_ring;
    bool is_scratch_bound;

    uint32_t pending_barrier; /* barriers in a row are merged, and written before the next work */
    bool may_be_running;      /* work that no barrier has waited for */
    bool may_be_drawing;      /* the same, of draws */

    struct compute_state compute;
    struct graphics_state graphics;
    struct observers observers;
    int feedback_query_count;
    struct pass_instance *pass_instance; /* or NULL */
    struct image_view *temporary_views;
    struct trail trail;

    /* Vendor's command_data_B. It is zeroed whenever the GPU's state becomes unknown: at the start
     * of each segment. */
    _Alignas(16) unsigned char vendor_data[];
};
DEFINE_HANDLE(command_buffer, VkCommandBuffer)

void command_buffer_reset(struct command_buffer *commands, bool release_memory);
void command_buffer_fail(struct command_buffer *commands, VkResult result);

/* Pads a segment's words as the vendor needs, and returns its size in bytes. */
uint32_t pad_segment(const struct vendor *vendor, const uint32_t *start, uint32_t *end);

/* The slow halves of the two functions below. False after an error. */
bool command_buffer_grow(struct command_buffer *commands, size_t size_B);
bool command_buffer_grow_uploads(struct command_buffer *commands, size_t size_B);

/* Room for that many words, or NULL after an error. It may start a segment, which makes all state
 * dirty. Pass the end of what was written to command_buffer_commit. */
static inline uint32_t *command_buffer_reserve(struct command_buffer *commands, size_t word_count)
{
    size_t size_B = word_count * sizeof(uint32_t);
    if (UNLIKELY(!stream_has_room(&commands->words, size_B)) &&
        !command_buffer_grow(commands, size_B))
        return NULL;
    return (uint32_t *)commands->words.next;
}

static inline void command_buffer_commit(struct command_buffer *commands, uint32_t *end)
{
    commands->words.next = (char *)end;
}

/* At least one byte of memory in the window, or NULL after an error. The alignment is at most the
 * heap's. */
static inline void *command_buffer_allocate(struct command_buffer *commands, size_t size_B,
                                            size_t alignment_B, uint64_t *address)
{
    struct stream *uploads = &commands->uploads;
    uploads->next = (char *)align_up((uintptr_t)uploads->next, alignment_B);
    if (UNLIKELY(!stream_has_room(uploads, size_B)) &&
        !command_buffer_grow_uploads(commands, size_B))
        return NULL;

    char *memory = uploads->next;
    uploads->next += size_B;
    *address = stream_address(uploads, memory);
    return memory;
}

/* The address of a copy of the data, or 0 after an error. */
static inline uint64_t command_buffer_upload(struct command_buffer *commands, const void *data,
                                             size_t size_B)
{
    uint64_t address = 0;
    void *copy = command_buffer_allocate(commands, size_B, UPLOAD_ALIGNMENT_B, &address);
    if (copy)
        memcpy(copy, data, size_B);
    return address;
}

/* Makes the queue bind its scratch ring at this point. */
void command_buffer_bind_scratch(struct command_buffer *commands);

/* Writes the pending barrier, with these flags added. */
void command_buffer_barrier_now(struct command_buffer *commands, uint32_t flags);

static inline void command_buffer_flush_barrier(struct command_buffer *commands)
{
    if (commands->pending_barrier)
        command_buffer_barrier_now(commands, 0);
}

/* Writes the pending barrier, and notes the command that comes next. */
static inline void command_buffer_begin_work(struct command_buffer *commands, enum crumb_kind kind,
                                             const void *subject)
{
    command_buffer_flush_barrier(commands);
    if (commands->trail_mode != TRAIL_OFF)
        trail_add(commands, kind, subject);
}

/* Says that work has started which only a barrier with BARRIER_DRAWS waits for. */
static inline void command_buffer_note_draws(struct command_buffer *commands)
{
    commands->may_be_running = true;
    commands->may_be_drawing = commands->can_draw;
}

uint32_t barrier_flags(VkPipelineStageFlags2 source_stages, VkAccessFlags2 source_access,
                       VkPipelineStageFlags2 destination_stages, VkAccessFlags2 destination_access);

/* For any of Vulkan's structures that has those four masks. */
#define BARRIER_FOR(barrier)                                                               \
    barrier_flags((barrier).srcStageMask, (barrier).srcAccessMask, (barrier).dstStageMask, \
                  (barrier).dstAccessMask)

/* The barrier that waits for these stages. */
uint32_t barrier_after_stages(VkPipelineStageFlags2 stages);

/* Replaces the observers, and returns the old ones. The driver's own work goes between two calls,
 * of which the first passes none, or only the condition. */
struct observers command_buffer_observe(struct command_buffer *commands,
                                        struct observers observers);

/* A view that lives until the command buffer is reset, or VK_NULL_HANDLE after an error. */
VkImageView command_buffer_temporary_view(struct command_buffer *commands,
                                          const VkImageViewCreateInfo *info);

/* Clears attachments in the whole area of the rendering. */
void command_buffer_clear_area(struct command_buffer *commands, uint32_t count,
                               const VkClearAttachment *clears);

/* Runs the bound shader with the root. */
void command_buffer_dispatch(struct command_buffer *commands, const struct dispatch *dispatch);

#endif
