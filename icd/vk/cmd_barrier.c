/* Barriers and events.
 *
 * Caches are not flushed by range and an image has one layout, so every kind of barrier comes down
 * to its four masks. The masks of the original commands are the low halves of synchronization2's.
 */
#include "icd/vk/command_buffer.h"
#include "icd/vk/event.h"

/* The stages that no dispatch or draw has to finish. */
#define IMMEDIATE_STAGES (VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_2_HOST_BIT)

#define HOST_ACCESS (VK_ACCESS_2_HOST_READ_BIT | VK_ACCESS_2_HOST_WRITE_BIT)
#define ANY_ACCESS (VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT)

/* Transfers may be shaders too. */
#define SHADER_ACCESS (~(HOST_ACCESS | VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT))

#define COMMAND_ACCESS                                                    \
    (VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_2_INDEX_READ_BIT | \
     VK_ACCESS_2_CONDITIONAL_RENDERING_READ_BIT_EXT |                     \
     VK_ACCESS_2_TRANSFORM_FEEDBACK_COUNTER_READ_BIT_EXT | VK_ACCESS_2_MEMORY_READ_BIT)

uint32_t barrier_after_stages(VkPipelineStageFlags2 stages)
{
    return stages & ~IMMEDIATE_STAGES ? BARRIER_WAIT : 0;
}

static bool involves_host(VkPipelineStageFlags2 stages, VkAccessFlags2 access)
{
    return access & HOST_ACCESS || (stages & VK_PIPELINE_STAGE_2_HOST_BIT && access & ANY_ACCESS);
}

uint32_t barrier_flags(VkPipelineStageFlags2 source_stages, VkAccessFlags2 source_access,
                       VkPipelineStageFlags2 destination_stages, VkAccessFlags2 destination_access)
{
    uint32_t flags = barrier_after_stages(source_stages);
    if (involves_host(source_stages, source_access))
        flags |= BARRIER_FROM_HOST;
    if (involves_host(destination_stages, destination_access))
        flags |= BARRIER_TO_HOST;
    if (destination_access & SHADER_ACCESS)
        flags |= BARRIER_TO_SHADERS;
    if (destination_access & COMMAND_ACCESS)
        flags |= BARRIER_TO_COMMANDS;
    return flags;
}

static uint32_t dependency_flags(const VkDependencyInfo *info)
{
    uint32_t flags = 0;
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++)
        flags |= BARRIER_FOR(info->pMemoryBarriers[i]);
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++)
        flags |= BARRIER_FOR(info->pBufferMemoryBarriers[i]);
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++)
        flags |= BARRIER_FOR(info->pImageMemoryBarriers[i]);
    return flags;
}

void command_buffer_barrier_now(struct command_buffer *commands, uint32_t flags)
{
    flags |= commands->pending_barrier;
    commands->pending_barrier = 0;

    if (!commands->may_be_running)
        flags &= ~BARRIER_WAIT;
    if (flags & BARRIER_WAIT) {
        flags |= commands->may_be_drawing ? BARRIER_DRAWS : 0;
        commands->trail.has_waited = true;
        commands->may_be_running = false;
        commands->may_be_drawing = false;
    }
    if (flags)
        commands->vendor->barrier(commands, flags);
}

void scoria_CmdPipelineBarrier2(VkCommandBuffer handle, const VkDependencyInfo *info)
{
    command_buffer_from_handle(handle)->pending_barrier |= dependency_flags(info);
}

void scoria_CmdPipelineBarrier(VkCommandBuffer handle, VkPipelineStageFlags source_stages,
                               VkPipelineStageFlags destination_stages,
                               MAYBE_UNUSED VkDependencyFlags flags, uint32_t memory_count,
                               const VkMemoryBarrier *memory, uint32_t buffer_count,
                               const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                               const VkImageMemoryBarrier *images)
{
    VkMemoryBarrier2 all = {.srcStageMask = source_stages, .dstStageMask = destination_stages};
    for (uint32_t i = 0; i < memory_count; i++) {
        all.srcAccessMask |= memory[i].srcAccessMask;
        all.dstAccessMask |= memory[i].dstAccessMask;
    }
    for (uint32_t i = 0; i < buffer_count; i++) {
        all.srcAccessMask |= buffers[i].srcAccessMask;
        all.dstAccessMask |= buffers[i].dstAccessMask;
    }
    for (uint32_t i = 0; i < image_count; i++) {
        all.srcAccessMask |= images[i].srcAccessMask;
        all.dstAccessMask |= images[i].dstAccessMask;
    }

    scoria_CmdPipelineBarrier2(
        handle, &(VkDependencyInfo){.memoryBarrierCount = 1, .pMemoryBarriers = &all});
}

static void write_event(VkCommandBuffer handle, VkEvent event, uint32_t barrier,
                        enum event_state state)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    command_buffer_barrier_now(commands, barrier);
    commands->vendor->write_word(commands, event_from_handle(event)->word.address, state);
}

void scoria_CmdSetEvent2(VkCommandBuffer handle, VkEvent event, const VkDependencyInfo *info)
{
    write_event(handle, event, dependency_flags(info) & (BARRIER_WAIT | BARRIER_TO_HOST),
                EVENT_SET);
}

void scoria_CmdSetEvent(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags stages)
{
    write_event(handle, event, barrier_after_stages(stages), EVENT_SET);
}

void scoria_CmdResetEvent2(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags2 stages)
{
    write_event(handle, event, barrier_after_stages(stages), EVENT_RESET);
}

void scoria_CmdResetEvent(VkCommandBuffer handle, VkEvent event, VkPipelineStageFlags stages)
{
    scoria_CmdResetEvent2(handle, event, stages);
}

static void wait_for_events(VkCommandBuffer handle, uint32_t count, const VkEvent *events)
{
    /* The host may be waiting for an earlier barrier's effects before it sets an event. */
    struct command_buffer *commands = command_buffer_from_handle(handle);
    command_buffer_begin_work(commands, CRUMB_EVENT_WAIT, NULL);

    for (uint32_t i = 0; i < count; i++)
        commands->vendor->wait_for_word(commands, event_from_handle(events[i])->word.address,
                                        EVENT_SET);
}

void scoria_CmdWaitEvents2(VkCommandBuffer handle, uint32_t count, const VkEvent *events,
                           const VkDependencyInfo *infos)
{
    wait_for_events(handle, count, events);
    for (uint32_t i = 0; i < count; i++)
        scoria_CmdPipelineBarrier2(handle, &infos[i]);
}

void scoria_CmdWaitEvents(VkCommandBuffer handle, uint32_t count, const VkEvent *events,
                          VkPipelineStageFlags source_stages,
                          VkPipelineStageFlags destination_stages, uint32_t memory_count,
                          const VkMemoryBarrier *memory, uint32_t buffer_count,
                          const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images)
{
    wait_for_events(handle, count, events);
    scoria_CmdPipelineBarrier(handle, source_stages, destination_stages, 0, memory_count, memory,
                              buffer_count, buffers, image_count, images);
}
