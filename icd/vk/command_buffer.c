#include "icd/vk/command_buffer.h"

#include "icd/vk/render_pass.h"

#define FIRST_SEGMENT_CAPACITY 4

void command_buffer_fail(struct command_buffer *commands, VkResult result)
{
    if (commands->result == VK_SUCCESS)
        commands->result = result;
}

static void forget_gpu_state(struct command_buffer *commands)
{
    commands->compute.dirty = DIRTY_ALL;
    commands->graphics.dirty = DIRTY_ALL;
    memset(commands->vendor_data, 0, commands->vendor->command_data_B);
}

/* Other commands run before this point, and may leave any state and any work behind. */
static void follow_other_commands(struct command_buffer *commands)
{
    forget_gpu_state(commands);
    commands->is_scratch_bound = false;
    command_buffer_note_draws(commands);
}

static void reset_state(struct command_buffer *commands)
{
    while (commands->temporary_views) {
        struct image_view *view = commands->temporary_views;
        commands->temporary_views = view->next_temporary;
        scoria_DestroyImageView(device_to_handle(commands->device), image_view_to_handle(view),
                                commands->allocator);
    }

    host_free(commands->allocator, commands->pass_instance);
    commands->pass_instance = NULL;
    commands->compute.shader = NULL;
    memset(&commands->graphics, 0, offsetof(struct graphics_state, bindings));
    commands->observers = (struct observers){0};
    commands->feedback_query_count = 0;
}

void command_buffer_reset(struct command_buffer *commands, bool release_memory)
{
    if (release_memory) {
        struct heap *heap = &commands->device->command_heap;
        stream_release(&commands->words, heap, commands->allocator);
        stream_release(&commands->uploads, heap, commands->allocator);
        host_free(commands->allocator, commands->segments);
        commands->segments = NULL;
        commands->segment_capacity = 0;
    }

    trail_reset(commands, release_memory);
    stream_rewind(&commands->words);
    stream_rewind(&commands->uploads);
    commands->result = VK_SUCCESS;
    commands->segment_start = NULL;
    commands->segment_count = 0;
    commands->subgroup_scratch_B = 0;
    commands->pending_barrier = 0;
    commands->needs_tessellation_ring = false;
    reset_state(commands);
    follow_other_commands(commands);
}

static bool grow_segment_list(struct command_buffer *commands)
{
    uint32_t capacity = MAX(2 * commands->segment_capacity, FIRST_SEGMENT_CAPACITY);
    struct winsys_segment *segments = host_alloc(commands->allocator, capacity * sizeof(*segments),
                                                 VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!segments)
        return false;

    if (commands->segment_count)
        memcpy(segments, commands->segments, commands->segment_count * sizeof(*segments));
    host_free(commands->allocator, commands->segments);
    commands->segments = segments;
    commands->segment_capacity = capacity;
    return true;
}

static void add_segment(struct command_buffer *commands, struct winsys_segment segment)
{
    if (commands->segment_count == commands->segment_capacity && !grow_segment_list(commands))
        command_buffer_fail(commands, VK_ERROR_OUT_OF_HOST_MEMORY);
    else
        commands->segments[commands->segment_count++] = segment;
}

uint32_t pad_segment(const struct vendor *vendor, const uint32_t *start, uint32_t *end)
{
    while ((end - start) % vendor->segment_multiple_words)
        *end++ = vendor->padding_word;
    return (end - start) * sizeof(uint32_t);
}

/* Segments start and chunks end on the heap's alignment, so there is always room for padding. */
static void end_segment(struct command_buffer *commands)
{
    struct stream *words = &commands->words;
    char *start = commands->segment_start;
    forget_gpu_state(commands);
    if (words->next == start)
        return;

    uint32_t size_B = pad_segment(commands->vendor, (uint32_t *)start, (uint32_t *)words->next);

    /* The GPU holds the fills of the feedback buffers. */
    add_segment(commands,
                (struct winsys_segment){.address = stream_address(words, start),
                                        .size_B = size_B,
                                        .needs_next = commands->graphics.is_feedback_active});

    words->next = start + align_up(size_B, HEAP_ALIGNMENT_B);
    commands->segment_start = words->next;
}

static bool advance(struct command_buffer *commands, struct stream *stream, size_t size_B)
{
    VkResult result =
        stream_advance(stream, &commands->device->command_heap, commands->allocator, size_B);
    command_buffer_fail(commands, result);
    return result == VK_SUCCESS;
}

bool command_buffer_grow(struct command_buffer *commands, size_t size_B)
{
    end_segment(commands);
    bool has_room = advance(commands, &commands->words, size_B);
    commands->segment_start = commands->words.next;
    return has_room;
}

bool command_buffer_grow_uploads(struct command_buffer *commands, size_t size_B)
{
    return advance(commands, &commands->uploads, size_B);
}

void command_buffer_bind_scratch(struct command_buffer *commands)
{
    end_segment(commands);
    add_segment(commands, (struct winsys_segment){0});
    commands->is_scratch_bound = true;
}

struct observers command_buffer_observe(struct command_buffer *commands, struct observers observers)
{
    struct observers old = commands->observers;
    commands->observers = observers;

    uint32_t dirty = observers.counters != old.counters ? DIRTY_COUNTERS : 0;
    if (observers.condition.address || old.condition.address)
        dirty |= DIRTY_CONDITION;
    commands->compute.dirty |= dirty;
    commands->graphics.dirty |= dirty;
    return old;
}

VkImageView command_buffer_temporary_view(struct command_buffer *commands,
                                          const VkImageViewCreateInfo *info)
{
    VkImageView handle = VK_NULL_HANDLE;
    VkResult result = scoria_CreateImageView(device_to_handle(commands->device), info,
                                             commands->allocator, &handle);
    command_buffer_fail(commands, result);

    struct image_view *view = image_view_from_handle(handle);
    if (view) {
        view->next_temporary = commands->temporary_views;
        commands->temporary_views = view;
    }
    return handle;
}

static void inherit_rendering(struct rendering *rendering,
                              const VkCommandBufferInheritanceInfo *info)
{
    const struct render_pass *pass = render_pass_from_handle(info->renderPass);
    const VkCommandBufferInheritanceRenderingInfo *given =
        FIND_IN_CHAIN(info, COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);

    rendering->is_inherited = true;
    if (pass) {
        rendering->formats = pass->subpasses[info->subpass].formats;
        rendering->sample_count = pass->subpasses[info->subpass].sample_count;
    } else if (given) {
        const struct attachment_formats *formats = &rendering->formats;
        rendering->formats = attachment_formats_of(
            given->viewMask, given->colorAttachmentCount, given->pColorAttachmentFormats,
            given->depthAttachmentFormat, given->stencilAttachmentFormat);
        rendering->sample_count = has_colors(formats) || formats->depth || formats->stencil
                                      ? given->rasterizationSamples
                                      : 0;
    }
}

VkResult scoria_BeginCommandBuffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    command_buffer_reset(commands, false);
    if (!commands->is_secondary)
        return VK_SUCCESS;

    const VkCommandBufferInheritanceInfo *inherited = info->pInheritanceInfo;
    commands->observers.counters = (inherited->occlusionQueryEnable ? COUNT_SAMPLES : 0) |
                                   (inherited->pipelineStatistics ? COUNT_STATISTICS : 0);
    if (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
        inherit_rendering(&commands->graphics.rendering, inherited);
    return VK_SUCCESS;
}

VkResult scoria_EndCommandBuffer(VkCommandBuffer handle)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    command_buffer_flush_barrier(commands);
    trail_end(commands);
    end_segment(commands);
    return commands->result;
}

VkResult scoria_ResetCommandBuffer(VkCommandBuffer handle, VkCommandBufferResetFlags flags)
{
    command_buffer_reset(command_buffer_from_handle(handle),
                         flags & VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT);
    return VK_SUCCESS;
}

/* A segment that sets the attachments, and is not in the list. It is empty outside a rendering,
 * and after an error. */
static struct winsys_segment write_rendering(struct command_buffer *commands)
{
    const struct rendering *rendering = &commands->graphics.rendering;
    uint32_t segment_count = commands->segment_count;
    if (!rendering->layer_count)
        return (struct winsys_segment){0};

    commands->vendor->write_rendering(commands);
    end_segment(commands);
    if (commands->segment_count == segment_count)
        return (struct winsys_segment){0};

    struct winsys_segment segment = commands->segments[--commands->segment_count];
    segment.needs_next = true;
    return segment;
}

void scoria_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                               const VkCommandBuffer *secondaries)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    command_buffer_flush_barrier(commands);
    end_segment(commands);
    struct winsys_segment attachments = write_rendering(commands);

    for (uint32_t i = 0; i < count; i++) {
        const struct command_buffer *secondary = command_buffer_from_handle(secondaries[i]);
        command_buffer_begin_work(commands, CRUMB_SECONDARY, secondary);
        end_segment(commands);

        for (uint32_t j = 0; j < secondary->segment_count; j++) {
            if (attachments.size_B && secondary->segments[j].size_B)
                add_segment(commands, attachments);
            add_segment(commands, secondary->segments[j]);
        }

        commands->subgroup_scratch_B =
            MAX(commands->subgroup_scratch_B, secondary->subgroup_scratch_B);
        commands->needs_tessellation_ring |= secondary->needs_tessellation_ring;
    }
    follow_other_commands(commands);
}

/* A group has one device, so there is only one mask. */
void scoria_CmdSetDeviceMask(MAYBE_UNUSED VkCommandBuffer handle, MAYBE_UNUSED uint32_t mask)
{
}
