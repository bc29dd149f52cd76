/* A query pool is an array of queries in memory that the host can watch. The vendor lays one out.
 */
#ifndef ICD_VK_QUERY_POOL_H
#define ICD_VK_QUERY_POOL_H

#include "icd/vk/heap.h"
#include "icd/vk/vendor.h"

enum query_state {
    QUERY_UNAVAILABLE,
    QUERY_AVAILABLE,
};

struct query_pool {
    struct object base;
    VkQueryType type;
    VkQueryPipelineStatisticFlags statistics;

    /* With only the values that the application wants. A timestamp has no parts. */
    struct query_layout layout;
    uint32_t value_count;

    struct heap_block block;
};
DEFINE_HANDLE(query_pool, VkQueryPool)

static inline uint64_t query_address(const struct query_pool *pool, uint32_t query)
{
    return pool->block.address + (uint64_t)query * pool->layout.size_B;
}

#endif
