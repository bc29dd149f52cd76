#include "icd/vk/query_pool.h"

#include "icd/vk/device.h"

#include <unistd.h>

#define POLL_PERIOD_US 100

static char *query_memory(const struct query_pool *pool, uint32_t query)
{
    return (char *)pool->block.map + (size_t)query * pool->layout.size_B;
}

static atomic_uint *state_of(const struct query_pool *pool, uint32_t query)
{
    return (atomic_uint *)&((struct timestamp *)query_memory(pool, query))->is_available;
}

static void lay_out_queries(const struct vendor *vendor, struct query_pool *pool)
{
    struct query_layout *layout = &pool->layout;
    if (pool->type == VK_QUERY_TYPE_TIMESTAMP) {
        layout->size_B = sizeof(struct timestamp);
        layout->begin_offsets_B[0] = offsetof(struct timestamp, ticks);
    } else {
        *layout = vendor->query_layout(pool->type);
    }

    /* Transform feedback counts the primitives that were written, and those that were needed. */
    uint64_t wanted = low_bits(pool->type == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT ? 2 : 1);
    if (pool->type == VK_QUERY_TYPE_PIPELINE_STATISTICS)
        wanted = pool->statistics;
    while (wanted)
        layout->begin_offsets_B[pool->value_count++] =
            layout->begin_offsets_B[take_lowest_bit(&wanted)];
}

VkResult scoria_CreateQueryPool(VkDevice device_handle, const VkQueryPoolCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkQueryPool *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct query_pool *pool = object_create(device, allocator, sizeof(*pool));
    if (!pool)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    pool->type = info->queryType;
    if (pool->type == VK_QUERY_TYPE_PIPELINE_STATISTICS)
        pool->statistics = info->pipelineStatistics & low_bits(MAX_QUERY_VALUES);
    lay_out_queries(device->vendor, pool);

    VkResult result = heap_alloc(&device->signal_heap,
                                 (uint64_t)info->queryCount * pool->layout.size_B, &pool->block);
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
    const struct query_pool *pool = query_pool_from_handle(handle);
    memset(query_memory(pool, first), 0, (size_t)count * pool->layout.size_B);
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

static uint64_t read_value(const struct query_pool *pool, uint32_t query, uint32_t index)
{
    const struct query_layout *layout = &pool->layout;
    const char *begin = query_memory(pool, query) + layout->begin_offsets_B[index];
    if (!layout->part_count)
        return *(const uint64_t *)begin;

    uint64_t sum = 0;
    for (uint32_t part = 0; part < layout->part_count; part++, begin += layout->part_stride_B)
        sum += *(const uint64_t *)(begin + layout->begin_to_end_B) - *(const uint64_t *)begin;
    return sum;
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
        for (uint32_t value = 0; value < pool->value_count; value++) {
            if (result == VK_SUCCESS)
                store_result(results, value, read_value(pool, first + i, value), flags);
            else if (flags & VK_QUERY_RESULT_PARTIAL_BIT)
                store_result(results, value, 0, flags);
        }
        if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            store_result(results, pool->value_count, result == VK_SUCCESS, flags);
        if (result != VK_SUCCESS)
            overall = result;
    }
    return overall;
}
