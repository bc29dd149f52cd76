/* Buffer objects, which are counted.
 *
 * They are ranges of one memfd for each process, so the host commits a page only when it is first
 * touched, and a program's mapping shares the pages with the model's. */
#ifndef MODEL_KERNEL_BUFFER_H
#define MODEL_KERNEL_BUFFER_H

#include "util/macros.h"

/* With checks on, the start of a buffer that the kernel does not clear holds this, which is a NaN
 * as a half, a float and a double. The rest stays uncommitted, and so reads as 0. */
#define BUFFER_POISON UINT32_C(0x7ffd7ffd)
#define BUFFER_POISON_LIMIT_B (UINT64_C(1) << 20)

/* One kind of a device's memory. */
struct heap {
    uint64_t size_B;
    uint64_t used_B;
};

struct buffer {
    unsigned references;
    uint64_t size_B;
    uint8_t *host;
    struct heap *heap; /* NULL for a program's own memory */
    int store;         /* The memfd */
    uint64_t offset;   /* In the memfd; it is also the offset that mmap takes. */

    bool mappable;        /* By mmap. */
    bool shareable;       /* As a dma-buf. */
    bool read_only;       /* For the GPU, whatever a mapping says. */
    bool always_resident; /* It need not be in a submission's list. */
    uint64_t listed_in;   /* The last submission that listed it; see address_space_view. */
    struct fence *users;  /* What those who share it have put on it, or NULL. */

    /* As the program asked, in the vendor's terms. */
    uint64_t domains;
    uint64_t flags;
};

/* `size_B` is a whole number of pages. NULL if the heap or the host has no room. */
struct buffer *buffer_create(struct heap *heap, uint64_t size_B, bool cleared);

/* A buffer of a program's own memory. */
struct buffer *buffer_wrap(void *host, uint64_t size_B);

/* These two accept NULL. */
struct buffer *buffer_hold(struct buffer *buffer);
void buffer_release(void *object);

static inline bool buffer_has_range(const struct buffer *buffer, uint64_t offset, uint64_t size_B)
{
    return offset <= buffer->size_B && size_B <= buffer->size_B - offset;
}

/* Maps a buffer from an offset in it, as mmap would. */
int buffer_mmap(const struct buffer *buffer, uint64_t offset, void **address, size_t size_B,
                int protection, int flags);

#endif
