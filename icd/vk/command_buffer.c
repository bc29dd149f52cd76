#include "icd/vk/command_buffer.h"

#define FIRST_SEGMENT_CAPACITY 4

void command_buffer_fail(struct command_buffer *commands, VkResult result)
{
    if (commands->result == VK_SUCCESS)
        commands->result = result;
}

/* Other commands run before this point, and may leave any state and any work behind. */
static void forget_gpu_state(struct command_buffer *commands)
{
    commands->compute.dirty = DIRTY_ALL;
    commands->is_scratch_bound = false;
    commands->may_be_running = true;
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

    stream_rewind(&commands->words);
    stream_rewind(&commands->uploads);
    commands->result = VK_SUCCESS;
    commands->segment_start = NULL;
    commands->segment_count = 0;
    commands->subgroup_scratch_B = 0;
    commands->pending_barrier = 0;
    commands->compute.shader = NULL;
    forget_gpu_state(commands);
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
    commands->compute.dirty = DIRTY_ALL;
    if (words->next == start)
        return;

    uint32_t size_B = pad_segment(commands->vendor, (uint32_t *)start, (uint32_t *)words->next);
    add_segment(commands,
                (struct winsys_segment){.address = stream_address(words, start), .size_B = size_B});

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

VkResult scoria_BeginCommandBuffer(VkCommandBuffer handle,
                                   MAYBE_UNUSED const VkCommandBufferBeginInfo *info)
{
    command_buffer_reset(command_buffer_from_handle(handle), false);
    return VK_SUCCESS;
}

VkResult scoria_EndCommandBuffer(VkCommandBuffer handle)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    command_buffer_flush_barrier(commands);
    end_segment(commands);
    return commands->result;
}

VkResult scoria_ResetCommandBuffer(VkCommandBuffer handle, VkCommandBufferResetFlags flags)
{
    command_buffer_reset(command_buffer_from_handle(handle),
                         flags & VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT);
    return VK_SUCCESS;
}

void scoria_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                               const VkCommandBuffer *secondaries)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    command_buffer_flush_barrier(commands);
    end_segment(commands);

    for (uint32_t i = 0; i < count; i++) {
        const struct command_buffer *secondary = command_buffer_from_handle(secondaries[i]);
        for (uint32_t j = 0; j < secondary->segment_count; j++)
            add_segment(commands, secondary->segments[j]);
        commands->subgroup_scratch_B =
            MAX(commands->subgroup_scratch_B, secondary->subgroup_scratch_B);
    }
    forget_gpu_state(commands);
}

/* A group has one device, so there is only one mask. */
void scoria_CmdSetDeviceMask(MAYBE_UNUSED VkCommandBuffer handle, MAYBE_UNUSED uint32_t mask)
{
}
