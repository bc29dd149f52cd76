/* The commands that reset, count and copy queries. */
#include "icd/vk/buffer.h"
#include "icd/vk/command_buffer.h"
#include "icd/vk/query_pool.h"

/* Commands on one query take effect in order, even with no barrier between them. */
static void order_query_commands(struct command_buffer *commands)
{
    commands->pending_barrier |= BARRIER_WAIT;
}

/* With multiview a query takes one index for each view. The first holds the whole count. */
static uint32_t count_indices(const struct command_buffer *commands)
{
    return MAX(count_bits(commands->graphics.rendering.formats.view_mask), 1);
}

void scoria_CmdResetQueryPool(VkCommandBuffer commands_handle, VkQueryPool handle, uint32_t first,
                              uint32_t count)
{
    struct command_buffer *commands = command_buffer_from_handle(commands_handle);
    const struct query_pool *pool = query_pool_from_handle(handle);

    /* The ends of earlier queries may still be on their way. */
    if (pool->type != VK_QUERY_TYPE_TIMESTAMP)
        order_query_commands(commands);

    command_buffer_flush_barrier(commands);
    commands->vendor->fill(commands, query_address(pool, first), QUERY_UNAVAILABLE,
                           (uint64_t)count * pool->layout.size_B);
    order_query_commands(commands);
}

void scoria_CmdWriteTimestamp2(VkCommandBuffer commands_handle, VkPipelineStageFlags2 stage,
                               VkQueryPool handle, uint32_t query)
{
    struct command_buffer *commands = command_buffer_from_handle(commands_handle);
    command_buffer_barrier_now(commands, barrier_after_stages(stage));

    for (uint32_t i = 0; i < count_indices(commands); i++) {
        uint64_t address = query_address(query_pool_from_handle(handle), query + i);
        commands->vendor->write_timestamp(commands, address);
        commands->vendor->write_word(commands, address, QUERY_AVAILABLE);
    }
}

void scoria_CmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                              VkQueryPool handle, uint32_t query)
{
    scoria_CmdWriteTimestamp2(commands, stage, handle, query);
}

static void switch_counters(struct command_buffer *commands, const struct query *query, bool is_on)
{
    uint32_t flag = query->type == VK_QUERY_TYPE_OCCLUSION ? COUNT_SAMPLES : COUNT_STATISTICS;

    /* Each stream may have a query of its own. */
    if (query->type == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT) {
        commands->feedback_query_count += is_on ? 1 : -1;
        flag = COUNT_FEEDBACK;
        is_on = commands->feedback_query_count > 0;
    }

    struct observers observers = commands->observers;
    observers.counters = is_on ? observers.counters | flag : observers.counters & ~flag;
    command_buffer_observe(commands, observers);
}

static struct query describe_query(VkQueryPool handle, uint32_t index, uint32_t stream)
{
    const struct query_pool *pool = query_pool_from_handle(handle);
    return (struct query){pool->type, query_address(pool, index), stream, pool->statistics};
}

void scoria_CmdBeginQueryIndexedEXT(VkCommandBuffer handle, VkQueryPool pool, uint32_t index,
                                    MAYBE_UNUSED VkQueryControlFlags flags, uint32_t stream)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct query query = describe_query(pool, index, stream);

    command_buffer_flush_barrier(commands);
    commands->vendor->begin_query(commands, &query);
    switch_counters(commands, &query, true);
}

void scoria_CmdEndQueryIndexedEXT(VkCommandBuffer handle, VkQueryPool pool, uint32_t index,
                                  uint32_t stream)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);
    struct query query = describe_query(pool, index, stream);

    command_buffer_note_draws(commands);
    commands->vendor->end_query(commands, &query);
    switch_counters(commands, &query, false);

    for (uint32_t i = 1; i < count_indices(commands); i++)
        commands->vendor->write_word(
            commands, query_address(query_pool_from_handle(pool), index + i), QUERY_AVAILABLE);
}

void scoria_CmdBeginQuery(VkCommandBuffer handle, VkQueryPool pool, uint32_t index,
                          VkQueryControlFlags flags)
{
    scoria_CmdBeginQueryIndexedEXT(handle, pool, index, flags, 0);
}

void scoria_CmdEndQuery(VkCommandBuffer handle, VkQueryPool pool, uint32_t index)
{
    scoria_CmdEndQueryIndexedEXT(handle, pool, index, 0);
}

void scoria_CmdCopyQueryPoolResults(VkCommandBuffer commands_handle, VkQueryPool handle,
                                    uint32_t first, uint32_t count, VkBuffer buffer,
                                    VkDeviceSize offset_B, VkDeviceSize stride_B,
                                    VkQueryResultFlags flags)
{
    struct command_buffer *commands = command_buffer_from_handle(commands_handle);
    const struct query_pool *pool = query_pool_from_handle(handle);

    command_buffer_barrier_now(commands, BARRIER_WAIT);
    if (flags & VK_QUERY_RESULT_WAIT_BIT) {
        for (uint32_t i = 0; i < count; i++)
            commands->vendor->wait_for_word(commands, query_address(pool, first + i),
                                            QUERY_AVAILABLE);
    }

    const struct meta_query_copy copy = {
        .queries = query_address(pool, first),
        .destination = buffer_address(buffer, offset_B),
        .stride_B = stride_B,
        .count = count,
        .flags = flags,
        .value_count = pool->value_count,
        .layout = pool->layout,
    };
    command_buffer_barrier_now(commands, BARRIER_TO_SHADERS);
    meta_copy_queries(commands, &copy);
    order_query_commands(commands);
}
