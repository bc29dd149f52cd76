#include "util/arena.h"

#include <stdlib.h>

/* Below glibc's threshold for mmap, so that a chunk is reused without new page faults. */
#define CHUNK_B ((size_t)96 * 1024)
#define FIRST_CAPACITY 8

struct arena_chunk {
    struct arena_chunk *older;
    char memory[];
};

void arena_init(struct arena *arena, void (*exhausted)(struct arena *arena))
{
    *arena = (struct arena){.exhausted = exhausted};
}

void arena_finish(struct arena *arena)
{
    arena_rewind(arena, (struct arena_mark){0});
}

struct arena_mark arena_mark(const struct arena *arena)
{
    return (struct arena_mark){arena->next, arena->left_B, arena->chunks};
}

void arena_rewind(struct arena *arena, struct arena_mark mark)
{
    while (arena->chunks != mark.chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->older;
        free(chunk);
    }
    arena->next = mark.next;
    arena->left_B = mark.left_B;
}

void *arena_alloc_in_new_chunk(struct arena *arena, size_t size_B)
{
    /* A large block gets a chunk to itself, and the current chunk stays in use. */
    bool is_large = size_B > CHUNK_B / 4;
    struct arena_chunk *chunk = malloc(sizeof(*chunk) + (is_large ? size_B : CHUNK_B));
    if (!chunk) {
        arena->exhausted(arena);
        __builtin_unreachable();
    }
    chunk->older = arena->chunks;
    arena->chunks = chunk;

    if (!is_large) {
        arena->next = chunk->memory + size_B;
        arena->left_B = CHUNK_B - size_B;
    }
    return chunk->memory;
}

void *arena_grow_array(struct arena *arena, const void *elements, size_t element_B, uint32_t count,
                       uint32_t needed, uint32_t *capacity)
{
    uint64_t doubled = MAX((uint64_t)*capacity * 2, FIRST_CAPACITY);
    uint32_t grown = (uint32_t)MIN(MAX(doubled, needed), UINT32_MAX);

    void *moved = arena_alloc(arena, grown * element_B);
    if (count)
        memcpy(moved, elements, count * element_B);
    *capacity = grown;
    return moved;
}
