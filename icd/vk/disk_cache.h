/* Compiled shaders on disk, shared by all the user's processes.
 *
 * A key picks one of a fixed number of folders, each with an equal part of the cache's size.
 * Storing makes room in that folder alone, which bounds the cache with no index and no lock. A file
 * appears whole or not at all. Whatever goes wrong, the only result is that the shader is compiled
 * again. */
#ifndef ICD_VK_DISK_CACHE_H
#define ICD_VK_DISK_CACHE_H

#include "icd/vk/binary.h"

#include <limits.h>
#include <stdatomic.h>

struct disk_cache {
    char folder[PATH_MAX]; /* empty if the cache is off */
    uint64_t part_B;
    atomic_bool cannot_write; /* which has been logged */
};

/* Reads SCORIA_CACHE and SCORIA_CACHE_MIB. */
void disk_cache_init(struct disk_cache *cache);

/* NULL for a miss. The caller frees the binary with free. */
struct binary *disk_cache_load(const struct disk_cache *cache, struct hash key);

void disk_cache_store(struct disk_cache *cache, const struct binary *binary);

#endif
