/* A hash table from pages to pointers. It owns neither, and a zeroed one is empty. */
#ifndef MODEL_KERNEL_PAGE_TABLE_H
#define MODEL_KERNEL_PAGE_TABLE_H

#include "util/macros.h"

struct page_slot {
    uint64_t key; /* 0 in a free slot */
    void *value;
};

struct page_table {
    struct page_slot *slots;
    size_t capacity; /* 0 or a power of two */
    size_t count;
};

/* The key's slot, or the free slot where it belongs. The table must have a capacity. */
static inline struct page_slot *page_table_slot(const struct page_table *table, uint64_t key)
{
    size_t index = key * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    for (;; index++) {
        struct page_slot *slot = &table->slots[index & (table->capacity - 1)];
        if (slot->key == key || !slot->key)
            return slot;
    }
}

/* The key's value, or NULL. */
static inline void *page_table_find(const struct page_table *table, uint64_t key)
{
    return table->capacity ? page_table_slot(table, key)->value : NULL;
}

/* The key's slot, which has the value NULL if it is new; NULL if the host is out of memory. */
struct page_slot *page_table_add(struct page_table *table, uint64_t key);

/* Frees the slots, which leaves the table empty. */
void page_table_clear(struct page_table *table);

#endif
