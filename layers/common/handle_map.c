#include "layers/common/handle_map.h"

#include <search.h>
#include <stdlib.h>

struct pair {
    uint64_t key;
    void *value;
};

static int compare_keys(const void *first, const void *second)
{
    uint64_t key = ((const struct pair *)first)->key;
    uint64_t other = ((const struct pair *)second)->key;
    return (key > other) - (key < other);
}

bool handle_map_add(struct handle_map *map, uint64_t key, void *value)
{
    struct pair *pair = malloc(sizeof(*pair));
    if (!pair)
        return false;

    *pair = (struct pair){key, value};
    struct pair **node = tsearch(pair, &map->tree, compare_keys);
    if (node && *node == pair)
        return true;

    free(pair);
    return false;
}

static struct pair *find_pair(const struct handle_map *map, uint64_t key)
{
    struct pair **node = tfind(&(struct pair){.key = key}, &map->tree, compare_keys);
    return node ? *node : NULL;
}

void *handle_map_find(const struct handle_map *map, uint64_t key)
{
    const struct pair *pair = find_pair(map, key);
    return pair ? pair->value : NULL;
}

void *handle_map_take(struct handle_map *map, uint64_t key)
{
    struct pair *pair = find_pair(map, key);
    if (!pair)
        return NULL;

    void *value = pair->value;
    tdelete(pair, &map->tree, compare_keys);
    free(pair);
    return value;
}

void *handle_map_take_any(struct handle_map *map)
{
    struct pair *const *root = map->tree;
    return root ? handle_map_take(map, (*root)->key) : NULL;
}
