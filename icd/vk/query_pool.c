/* Timestamp queries. A pool's memory is an array of struct timestamp. */
#include "icd/vk/buffer.h"
#include "icd/vk/command_buffer.h"

#include <unistd.h>

#define POLL_PERIOD_US 100

enum {
    QUERY_UNAVAILABLE,
    QUERY_AVAILABLE,
};

struct query_pool {
    struct object base;
    struct heap_block block;
};
DEFINE_HANDLE(query_pool, VkQueryPool)

static uint64_t address_of(const struct query_pool *pool, uint32_t query)
{
    return pool->block.address + query * sizeof(struct timestamp);
}

static struct timestamp *timestamp_of(const struct query_pool *pool, uint32_t query)
{
    return (struct timestamp *)pool->block.map + query;
}

static atomic_uint *state_of(const struct query_pool *pool, uint32_t query)
{
    return (atomic_uint *)&timestamp_of(pool, query)->is_available;
}

VkResult scoria_CreateQueryPool(VkDevice device_handle, const VkQueryPoolCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkQueryPool *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct query_pool *pool = object_create(device, allocator, sizeof(*pool));
    if (!pool)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    VkResult result =
        heap_alloc(&device->signal_heap, info->queryCount * sizeof(struct timestamp), &pool->block);
    if (result != VK_SUCCESS) {
        object_destroy(device, allocator, pool);
        return result;
    }

    memset(pool->block.map, 0, pool->block.size_B);
    *handle = query_pool_to_handle(pool);
    return VK_SUCCESS;
}

void scoria_DestroyQueryPool(VkDevice device_handle, VkQueryPool handle,
                             const VkAllocationCallbacks *allocator)
{
    struct device *device = device_from_handle(device_handle);
    struct query_pool *pool = query_pool_from_handle(handle);
    if (!pool)
        return;

    heap_free(&device->signal_heap, &pool->block);
    object_destroy(device, allocator, pool);
}

void scoria_ResetQueryPool(MAYBE_UNUSED VkDevice device, VkQueryPool handle, uint32_t first,
                           uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        atomic_store(state_of(query_pool_from_handle(handle), first + i), QUERY_UNAVAILABLE);
}

/* VK_SUCCESS if the query is available, after waiting if the flags ask for that. */
static VkResult check_query(struct device *device, const struct query_pool *pool, uint32_t query,
                            VkQueryResultFlags flags)
{
    while (atomic_load(state_of(pool, query)) != QUERY_AVAILABLE) {
        if (device_poll(device) != VK_SUCCESS)
            return VK_ERROR_DEVICE_LOST;
        if (!(flags & VK_QUERY_RESULT_WAIT_BIT))
            return VK_NOT_READY;
        usleep(POLL_PERIOD_US);
    }
    return VK_SUCCESS;
}

static void store_result(char *results, unsigned index, uint64_t value, VkQueryResultFlags flags)
{
    uint32_t narrow = value;
    if (flags & VK_QUERY_RESULT_64_BIT)
        memcpy(results + index * sizeof(value), &value, sizeof(value));
    else
        memcpy(results + index * sizeof(narrow), &narrow, sizeof(narrow));
}

VkResult scoria_GetQueryPoolResults(VkDevice device, VkQueryPool handle, uint32_t first,
                                    uint32_t count, MAYBE_UNUSED size_t size_B, void *data,
                                    VkDeviceSize stride_B, VkQueryResultFlags flags)
{
    const struct query_pool *pool = query_pool_from_handle(handle);
    VkResult overall = VK_SUCCESS;

    for (uint32_t i = 0; i < count; i++) {
        VkResult result = check_query(device_from_handle(device), pool, first + i, flags);
        if (result == VK_ERROR_DEVICE_LOST)
            return result;

        char *results = (char *)data + i * stride_B;
        if (result == VK_SUCCESS)
            store_result(results, 0, timestamp_of(pool, first + i)->ticks, flags);
        else
            overall = result;
        if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            store_result(results, 1, result == VK_SUCCESS, flags);
    }
    return overall;
}

/* Commands on one query take effect in order, even with no barrier between them. */
static void order_later_commands(struct command_buffer *commands)
{
    commands->pending_barrier |= BARRIER_WAIT;
}

void scoria_CmdResetQueryPool(VkCommandBuffer commands_handle, VkQueryPool handle, uint32_t first,
                              uint32_t count)
{
    struct command_buffer *commands = command_buffer_from_handle(commands_handle);
    const struct query_pool *pool = query_pool_from_handle(handle);

    command_buffer_flush_barrier(commands);
    commands->vendor->fill(commands, address_of(pool, first), QUERY_UNAVAILABLE,
                           count * sizeof(struct timestamp));
    order_later_commands(commands);
}

void scoria_CmdWriteTimestamp2(VkCommandBuffer commands_handle, VkPipelineStageFlags2 stage,
                               VkQueryPool handle, uint32_t query)
{
    struct command_buffer *commands = command_buffer_from_handle(commands_handle);
    const struct query_pool *pool = query_pool_from_handle(handle);

    command_buffer_barrier_now(commands, barrier_after_stages(stage));
    commands->vendor->write_timestamp(commands, address_of(pool, query));
    commands->vendor->write_word(commands, address_of(pool, query), QUERY_AVAILABLE);
}

void scoria_CmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                              VkQueryPool handle, uint32_t query)
{
    scoria_CmdWriteTimestamp2(commands, stage, handle, query);
}

void scoria_CmdCopyQueryPoolResults(VkCommandBuffer commands_handle, VkQueryPool handle,
                                    uint32_t first, uint32_t count, VkBuffer buffer,
                                    VkDeviceSize offset_B, VkDeviceSize stride_B,
                                    VkQueryResultFlags flags)
{
    struct command_buffer *commands = command_buffer_from_handle(commands_handle);
    const struct query_pool *pool = query_pool_from_handle(handle);

    command_buffer_flush_barrier(commands);
    if (flags & VK_QUERY_RESULT_WAIT_BIT) {
        for (uint32_t i = 0; i < count; i++)
            commands->vendor->wait_for_word(commands, address_of(pool, first + i), QUERY_AVAILABLE);
    }

    struct meta_query_copy copy = {
        .timestamps = address_of(pool, first),
        .destination = buffer_address(buffer, offset_B),
        .stride_B = stride_B,
        .count = count,
        .is_64_bit = !!(flags & VK_QUERY_RESULT_64_BIT),
        .with_availability = !!(flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT),
    };
    command_buffer_barrier_now(commands, BARRIER_TO_SHADERS);
    meta_copy_queries(commands, &copy);
    order_later_commands(commands);
}
