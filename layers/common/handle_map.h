/* What a layer knows of each of some Vulkan objects. The caller does the locking. */
#ifndef LAYERS_COMMON_HANDLE_MAP_H
#define LAYERS_COMMON_HANDLE_MAP_H

#include "util/macros.h"

/* All zero is empty. */
struct handle_map {
    void *tree; /* of search.h */
};

/* Handles are pointers or integers, by the width of the host. */
#define HANDLE_KEY(handle) ((uint64_t)(handle))

/* False if there is no memory, or the key is there already. */
bool handle_map_add(struct handle_map *map, uint64_t key, void *value);

/* These give NULL for a key that is not there. */
void *handle_map_find(const struct handle_map *map, uint64_t key);
void *handle_map_take(struct handle_map *map, uint64_t key);

/* Takes any one value, or NULL if the map is empty. */
void *handle_map_take_any(struct handle_map *map);

#endif
