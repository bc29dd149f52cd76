/* A pipeline cache holds binaries by their keys. Any thread may use it. */
#ifndef ICD_VK_PIPELINE_CACHE_H
#define ICD_VK_PIPELINE_CACHE_H

#include "icd/vk/binary.h"

struct pipeline_cache;
DEFINE_HANDLE(pipeline_cache, VkPipelineCache)

/* NULL for a miss. The binary lives as long as the cache. */
const struct binary *pipeline_cache_find(struct pipeline_cache *cache, struct hash key);

/* Keeps a copy of a binary, which need not be aligned. False if there is no memory. */
bool pipeline_cache_add(struct pipeline_cache *cache, const void *binary, size_t size_B);

#endif
