/* Timestamp queries. A pool's memory holds all the values, then a word for each that says whether
 * it is available. */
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
    uint32_t count;
};
DEFINE_HANDLE(query_pool, VkQueryPool)

static uint64_t value_offset(uint32_t query)
{
    return query * sizeof(uint64_t);
}

static uint64_t state_offset(const struct query_pool *pool, uint32_t query)
{
    return value_offset(pool->count) + query * sizeof(uint32_t);
}

static atomic_uint *state_of(const struct query_pool *pool, uint32_t query)
{
    return (atomic_uint *)((char *)pool->block.map + state_offset(pool, query));
}

VkResult scoria_CreateQueryPool(VkDevice device_handle, const VkQueryPoolCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkQueryPool *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct query_pool *pool = object_create(device, allocator, sizeof(*pool));
    if (!pool)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    pool->count = info->queryCount;
    VkResult result =
        heap_alloc(&device->signal_heap, state_offset(pool, pool->count), &pool->block);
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
        if (device_check(device) != VK_SUCCESS)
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
    const uint64_t *values = pool->block.map;
    VkResult overall = VK_SUCCESS;

    for (uint32_t i = 0; i < count; i++) {
        VkResult result = check_query(device_from_handle(device), pool, first + i, flags);
        if (result == VK_ERROR_DEVICE_LOST)
            return result;

        char *results = (char *)data + i * stride_B;
        if (result == VK_SUCCESS)
            store_result(results, 0, values[first + i], flags);
        else
            overall = result;
        if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            store_result(results, 1, result == VK_SUCCESS, flags);
    }
    return overall;
}

void scoria_CmdResetQueryPool(VkCommandBuffer commands_handle, VkQueryPool handle, uint32_t first,
                              uint32_t count)
{
    struct command_buffer *commands = command_buffer_from_handle(commands_handle);
    const struct query_pool *pool = query_pool_from_handle(handle);

    command_buffer_flush_barrier(commands);
    commands->vendor->fill(commands, pool->block.address + state_offset(pool, first),
                           QUERY_UNAVAILABLE, count * sizeof(uint32_t));
}

void scoria_CmdWriteTimestamp2(VkCommandBuffer commands_handle, VkPipelineStageFlags2 stage,
                               VkQueryPool handle, uint32_t query)
{
    struct command_buffer *commands = command_buffer_from_handle(commands_handle);
    const struct query_pool *pool = query_pool_from_handle(handle);

    command_buffer_barrier_now(commands, barrier_after_stages(stage));
    commands->vendor->write_timestamp(commands, pool->block.address + value_offset(query));
    commands->vendor->write_word(commands, pool->block.address + state_offset(pool, query),
                                 QUERY_AVAILABLE);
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
    uint64_t states = pool->block.address + state_offset(pool, first);

    if (flags & VK_QUERY_RESULT_WAIT_BIT) {
        for (uint32_t i = 0; i < count; i++)
            commands->vendor->wait_for_word(commands, states + i * sizeof(uint32_t),
                                            QUERY_AVAILABLE);
    }

    struct meta_query_copy copy = {
        .values = pool->block.address + value_offset(first),
        .states = states,
        .destination = buffer_address(buffer, offset_B),
        .stride_B = stride_B,
        .count = count,
        .is_64_bit = !!(flags & VK_QUERY_RESULT_64_BIT),
        .with_availability = !!(flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT),
    };
    command_buffer_barrier_now(commands, BARRIER_TO_SHADERS);
    meta_copy_queries(commands, &copy);

    /* Commands on one query take effect in order, even with no barrier between them. */
    commands->pending_barrier |= BARRIER_WAIT;
}
