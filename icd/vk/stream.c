#include "icd/vk/stream.h"

/* Chunks double, so that a short recording takes little and a long one has few segments. */
#define FIRST_CHUNK_B 2048
#define LARGEST_CHUNK_B (1 << 20)

static VkResult insert_chunk(struct chunk **link, struct heap *heap,
                             const VkAllocationCallbacks *allocator, size_t size_B)
{
    struct chunk *chunk = host_alloc(allocator, sizeof(*chunk), VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);
    if (!chunk)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    VkResult result = heap_alloc(heap, size_B, &chunk->block);
    if (result != VK_SUCCESS) {
        host_free(allocator, chunk);
        return result;
    }

    chunk->next = *link;
    *link = chunk;
    return VK_SUCCESS;
}

VkResult stream_advance(struct stream *stream, struct heap *heap,
                        const VkAllocationCallbacks *allocator, size_t size_B)
{
    struct chunk **link = stream->current ? &stream->current->next : &stream->chunks;
    if (!*link || (*link)->block.size_B < size_B) {
        size_t last_B = stream->current ? stream->current->block.size_B : 0;
        size_t usual_B = CLAMP(2 * last_B, FIRST_CHUNK_B, LARGEST_CHUNK_B);
        VkResult result = insert_chunk(link, heap, allocator, MAX(size_B, usual_B));
        if (result != VK_SUCCESS)
            return result;
    }

    stream->current = *link;
    stream->next = stream->current->block.map;
    stream->end = stream->next + stream->current->block.size_B;
    return VK_SUCCESS;
}

void stream_rewind(struct stream *stream)
{
    *stream = (struct stream){.chunks = stream->chunks};
}

void stream_release(struct stream *stream, struct heap *heap,
                    const VkAllocationCallbacks *allocator)
{
    while (stream->chunks) {
        struct chunk *chunk = stream->chunks;
        stream->chunks = chunk->next;
        heap_free(heap, &chunk->block);
        host_free(allocator, chunk);
    }
    stream_rewind(stream);
}
