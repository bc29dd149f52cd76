/* A GPU address space: which buffer is where. A zeroed one is empty. */
#ifndef MODEL_KERNEL_ADDRESS_SPACE_H
#define MODEL_KERNEL_ADDRESS_SPACE_H

#include "model/kernel/buffer.h"
#include "model/kernel/memory.h"

struct binding {
    uint64_t address;
    uint64_t size_B;
    struct buffer *buffer; /* The space holds it. NULL for a sparse range. */
    uint64_t offset;
    unsigned rights;
    uint8_t kind;
};

struct address_space {
    struct binding *bindings; /* Sorted by address */
    size_t count;
    size_t capacity;
};

/* The space as it was at a submission. It holds its buffers, as a kernel keeps the memory and the
 * page tables of submitted work until that ends. */
struct view {
    struct mapping *mappings;
    struct buffer **buffers;
    size_t count;
};

/* The first binding that overlaps a range, or NULL. */
const struct binding *address_space_find(const struct address_space *space, uint64_t address,
                                         uint64_t size_B);

/* Binds a range, in place of whatever was there. */
int address_space_bind(struct address_space *space, struct binding binding);

/* Unbinds a range, which may cut bindings in two. */
int address_space_unbind(struct address_space *space, uint64_t address, uint64_t size_B);

void address_space_unbind_buffer(struct address_space *space, const struct buffer *buffer);
void address_space_clear(struct address_space *space);

/* Takes a view in which a buffer is resident if it always is, or if its `listed_in` is
 * `submission`. The view needs view_clear even after an error. */
int address_space_view(const struct address_space *space, uint64_t submission, struct view *view);
void view_clear(struct view *view);

#endif
