/* An array in GPU memory whose entries the hardware finds by index, such as texture headers or
 * border colours. It never moves, so a preamble can point at it. Any thread may use it.
 *
 * Slot 0 is never given out. It is all zero, unless vendor's init_device writes it. */
#ifndef ICD_VK_SLOT_TABLE_H
#define ICD_VK_SLOT_TABLE_H

#include "icd/vk/object.h"

#include <pthread.h>

enum table_kind {
    TABLE_IMAGES,
    TABLE_SAMPLERS,
    TABLE_COUNT,
};

struct table_shape {
    uint32_t slot_count; /* 0 if the vendor has no such table */
    uint32_t slot_B;
    bool is_shared; /* Equal entries have one slot. Adding one searches the whole table. */
};

struct slot_table {
    struct table_shape shape;
    struct winsys_memory memory; /* mapped */

    pthread_mutex_t lock;
    uint32_t used_count; /* slots from here on have never been given out */
    uint32_t first_free;
    uint32_t *next_free; /* for each free slot */

    /* Only if it is shared. The host has a copy of the entries, since the GPU's are slow to read.
     */
    uint32_t *user_counts;
    char *entries;
};

/* A zeroed table may be finished, and one whose start failed must be. */
VkResult slot_table_init(struct slot_table *table, struct device *device, struct table_shape shape);
void slot_table_finish(struct slot_table *table, struct device *device);

/* Copies an entry into a free slot, unless it can share one. A full table gives
 * VK_ERROR_OUT_OF_DEVICE_MEMORY. */
VkResult slot_table_add(struct slot_table *table, const void *entry, uint32_t *slot);

/* Undoes one slot_table_add. Does nothing for slot 0. */
void slot_table_remove(struct slot_table *table, uint32_t slot);

#endif
