/* A cache's data is Vulkan's header, then its binaries one after another. */
#include "icd/vk/pipeline_cache.h"

#include "icd/vk/device.h"

#define FIRST_SLOT_COUNT 16

struct pipeline_cache {
    struct object base;
    VkAllocationCallbacks allocator;

    /* A hash table with linear probing, at most half full. */
    pthread_mutex_t lock;
    struct binary **slots;
    size_t slot_count;
    size_t binary_count;
};

static struct binary **find_slot(struct binary **slots, size_t slot_count, struct hash key)
{
    size_t index = key.high % slot_count;
    while (slots[index] && !hash_equal(slots[index]->key, key))
        index = (index + 1) % slot_count;
    return &slots[index];
}

static bool resize_table(struct pipeline_cache *cache, size_t slot_count)
{
    struct binary **slots = host_alloc(&cache->allocator, slot_count * sizeof(*slots),
                                       VK_SYSTEM_ALLOCATION_SCOPE_CACHE);
    if (!slots)
        return false;

    for (size_t i = 0; i < cache->slot_count; i++) {
        if (cache->slots[i])
            *find_slot(slots, slot_count, cache->slots[i]->key) = cache->slots[i];
    }

    host_free(&cache->allocator, cache->slots);
    cache->slots = slots;
    cache->slot_count = slot_count;
    return true;
}

const struct binary *pipeline_cache_find(struct pipeline_cache *cache, struct hash key)
{
    pthread_mutex_lock(&cache->lock);
    const struct binary *binary = *find_slot(cache->slots, cache->slot_count, key);
    pthread_mutex_unlock(&cache->lock);
    return binary;
}

static bool add_unguarded(struct pipeline_cache *cache, const void *binary, size_t size_B)
{
    if (2 * (cache->binary_count + 1) > cache->slot_count &&
        !resize_table(cache, 2 * cache->slot_count))
        return false;

    struct hash key;
    memcpy(&key, (const char *)binary + offsetof(struct binary, key), sizeof(key));
    struct binary **slot = find_slot(cache->slots, cache->slot_count, key);
    if (*slot)
        return true;

    *slot = host_alloc(&cache->allocator, size_B, VK_SYSTEM_ALLOCATION_SCOPE_CACHE);
    if (!*slot)
        return false;

    memcpy(*slot, binary, size_B);
    cache->binary_count++;
    return true;
}

bool pipeline_cache_add(struct pipeline_cache *cache, const void *binary, size_t size_B)
{
    pthread_mutex_lock(&cache->lock);
    bool is_added = add_unguarded(cache, binary, size_B);
    pthread_mutex_unlock(&cache->lock);
    return is_added;
}

static VkPipelineCacheHeaderVersionOne header_for(const struct device *device)
{
    const VkPhysicalDeviceProperties *properties = &device->physical->properties.core;
    VkPipelineCacheHeaderVersionOne header = {
        .headerSize = sizeof(header),
        .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
        .vendorID = properties->vendorID,
        .deviceID = properties->deviceID,
    };
    memcpy(header.pipelineCacheUUID, properties->pipelineCacheUUID, VK_UUID_SIZE);
    return header;
}

/* Ignores data from another device or build, and all that follows any damage. False if there is no
 * memory. */
static bool load(struct pipeline_cache *cache, const struct device *device, const char *data,
                 size_t size_B)
{
    VkPipelineCacheHeaderVersionOne header = header_for(device);
    if (size_B < sizeof(header) || memcmp(data, &header, sizeof(header)) != 0)
        return true;

    for (size_t offset_B = sizeof(header);;) {
        size_t binary_B = binary_check(data + offset_B, size_B - offset_B);
        if (!binary_B)
            return true;
        if (!pipeline_cache_add(cache, data + offset_B, binary_B))
            return false;
        offset_B += binary_B;
    }
}

VkResult scoria_CreatePipelineCache(VkDevice device_handle, const VkPipelineCacheCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkPipelineCache *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct pipeline_cache *cache = object_create(device, allocator, sizeof(*cache));
    if (!cache)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    cache->allocator = *choose_allocator(allocator, &device->allocator);
    pthread_mutex_init(&cache->lock, NULL);
    if (!resize_table(cache, FIRST_SLOT_COUNT) ||
        !load(cache, device, info->pInitialData, info->initialDataSize)) {
        scoria_DestroyPipelineCache(device_handle, pipeline_cache_to_handle(cache), allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    *handle = pipeline_cache_to_handle(cache);
    return VK_SUCCESS;
}

void scoria_DestroyPipelineCache(VkDevice device, VkPipelineCache handle,
                                 const VkAllocationCallbacks *allocator)
{
    struct pipeline_cache *cache = pipeline_cache_from_handle(handle);
    if (!cache)
        return;

    for (size_t i = 0; i < cache->slot_count; i++)
        host_free(&cache->allocator, cache->slots[i]);
    host_free(&cache->allocator, cache->slots);
    pthread_mutex_destroy(&cache->lock);
    object_destroy(device_from_handle(device), allocator, cache);
}

/* Data for the application, who may only ask for its size. */
struct output {
    char *data;
    size_t room_B;
    size_t size_B;
};

static bool append(struct output *output, const void *bytes, size_t size_B)
{
    if (size_B > output->room_B - output->size_B)
        return false;

    if (output->data)
        memcpy(output->data + output->size_B, bytes, size_B);
    output->size_B += size_B;
    return true;
}

VkResult scoria_GetPipelineCacheData(VkDevice device, VkPipelineCache handle, size_t *size_B,
                                     void *data)
{
    struct pipeline_cache *cache = pipeline_cache_from_handle(handle);
    struct output output = {.data = data, .room_B = data ? *size_B : SIZE_MAX};

    VkPipelineCacheHeaderVersionOne header = header_for(device_from_handle(device));
    bool fits = append(&output, &header, sizeof(header));

    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; fits && i < cache->slot_count; i++) {
        if (cache->slots[i])
            fits = append(&output, cache->slots[i], binary_size(cache->slots[i]));
    }
    pthread_mutex_unlock(&cache->lock);

    *size_B = output.size_B;
    return fits ? VK_SUCCESS : VK_INCOMPLETE;
}

/* The application keeps other threads from the destination, so it needs no lock. */
static bool merge(struct pipeline_cache *destination, struct pipeline_cache *source)
{
    bool has_memory = true;
    pthread_mutex_lock(&source->lock);
    for (size_t i = 0; has_memory && i < source->slot_count; i++) {
        const struct binary *binary = source->slots[i];
        if (binary)
            has_memory = add_unguarded(destination, binary, binary_size(binary));
    }
    pthread_mutex_unlock(&source->lock);
    return has_memory;
}

VkResult scoria_MergePipelineCaches(MAYBE_UNUSED VkDevice device, VkPipelineCache handle,
                                    uint32_t count, const VkPipelineCache *sources)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!merge(pipeline_cache_from_handle(handle), pipeline_cache_from_handle(sources[i])))
            return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return VK_SUCCESS;
}
