#include "model/kernel/page_table.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64
};

static bool grow(struct page_table *table)
{
    struct page_table larger = {
        .capacity = MAX(table->capacity * 4, FIRST_CAPACITY),
        .count = table->count,
    };
    larger.slots = calloc(larger.capacity, sizeof(*larger.slots));
    if (!larger.slots)
        return false;

    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].key)
            *page_table_slot(&larger, table->slots[i].key) = table->slots[i];
    }

    free(table->slots);
    *table = larger;
    return true;
}

struct page_slot *page_table_add(struct page_table *table, uint64_t key)
{
    if (table->count * 2 >= table->capacity && !grow(table))
        return NULL;

    struct page_slot *slot = page_table_slot(table, key);
    table->count += !slot->key;
    slot->key = key;
    return slot;
}

void page_table_clear(struct page_table *table)
{
    free(table->slots);
    *table = (struct page_table){0};
}
