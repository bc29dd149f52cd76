/* A table of the numbers by which a file names its objects. A zeroed one is empty. */
#ifndef MODEL_KERNEL_HANDLES_H
#define MODEL_KERNEL_HANDLES_H

#include "util/macros.h"

struct handles {
    void **objects; /* By handle - 1 */
    uint32_t capacity;
    uint32_t first_free; /* No index below it is free. */
};

/* Gives the lowest free handle, as Linux does, or 0 if the host is out of memory. */
uint32_t handles_add(struct handles *handles, void *object);

/* These give NULL for a handle that names nothing. */
void *handles_find(const struct handles *handles, uint32_t handle);
void *handles_remove(struct handles *handles, uint32_t handle);

/* Releases each object and frees the table. */
void handles_clear(struct handles *handles, void (*release)(void *object));

#endif
