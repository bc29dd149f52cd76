/* GPU memory that a command buffer fills from start to end, in chunks that it keeps for its next
 * recording. */
#ifndef ICD_VK_STREAM_H
#define ICD_VK_STREAM_H

#include "icd/vk/heap.h"

/* All zero is an empty stream. */
struct stream {
    char *next;
    char *end;
    struct chunk *current; /* NULL before the first write */
    struct chunk *chunks;
};

struct chunk {
    struct chunk *next;
    struct heap_block block;
};

static inline bool stream_has_room(const struct stream *stream, size_t size_B)
{
    return size_B <= (uintptr_t)stream->end - (uintptr_t)stream->next;
}

/* The GPU's address for a pointer into the current chunk. */
static inline uint64_t stream_address(const struct stream *stream, const void *pointer)
{
    const struct heap_block *block = &stream->current->block;
    return block->address + ((const char *)pointer - (const char *)block->map);
}

/* Moves on to a chunk of at least this size. */
VkResult stream_advance(struct stream *stream, struct heap *heap,
                        const VkAllocationCallbacks *allocator, size_t size_B);

void stream_rewind(struct stream *stream);
void stream_release(struct stream *stream, struct heap *heap,
                    const VkAllocationCallbacks *allocator);

#endif
