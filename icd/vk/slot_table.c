#include "icd/vk/slot_table.h"

#include "icd/vk/device.h"

#include <stdlib.h>

VkResult slot_table_init(struct slot_table *table, struct device *device, struct table_shape shape)
{
    if (!shape.slot_count)
        return VK_SUCCESS;

    enum winsys_result result =
        winsys_memory_create(device->winsys, (uint64_t)shape.slot_count * shape.slot_B,
                             WINSYS_DEVICE_MAPPABLE, 0, &table->memory);
    if (result != WINSYS_SUCCESS)
        return result_from_winsys(result, VK_ERROR_OUT_OF_DEVICE_MEMORY);

    table->shape = shape;
    table->used_count = 1;
    pthread_mutex_init(&table->lock, NULL);

    table->next_free = malloc(shape.slot_count * sizeof(*table->next_free));
    if (!table->next_free || winsys_memory_map(device->winsys, &table->memory) != WINSYS_SUCCESS)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    if (shape.is_shared) {
        table->user_counts = calloc(shape.slot_count, sizeof(*table->user_counts));
        table->entries = calloc(shape.slot_count, shape.slot_B);
        if (!table->user_counts || !table->entries)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    memset(table->memory.map, 0, shape.slot_B);
    return VK_SUCCESS;
}

void slot_table_finish(struct slot_table *table, struct device *device)
{
    if (!table->shape.slot_count)
        return;

    free(table->next_free);
    free(table->user_counts);
    free(table->entries);
    pthread_mutex_destroy(&table->lock);
    winsys_memory_destroy(device->winsys, &table->memory);
}

/* 0 if the table is full. */
static uint32_t fill_slot(struct slot_table *table, const void *entry)
{
    uint32_t slot = table->first_free;
    if (slot)
        table->first_free = table->next_free[slot];
    else if (table->used_count < table->shape.slot_count)
        slot = table->used_count++;

    size_t slot_B = table->shape.slot_B;
    if (slot)
        memcpy((char *)table->memory.map + slot * slot_B, entry, slot_B);
    return slot;
}

/* 0 if the table is full, and has no such entry. */
static uint32_t share_slot(struct slot_table *table, const void *entry)
{
    size_t slot_B = table->shape.slot_B;
    for (uint32_t slot = 1; slot < table->used_count; slot++) {
        if (table->user_counts[slot] &&
            memcmp(&table->entries[slot * slot_B], entry, slot_B) == 0) {
            table->user_counts[slot]++;
            return slot;
        }
    }

    uint32_t slot = fill_slot(table, entry);
    if (slot) {
        memcpy(&table->entries[slot * slot_B], entry, slot_B);
        table->user_counts[slot] = 1;
    }
    return slot;
}

VkResult slot_table_add(struct slot_table *table, const void *entry, uint32_t *slot)
{
    pthread_mutex_lock(&table->lock);
    *slot = table->shape.is_shared ? share_slot(table, entry) : fill_slot(table, entry);
    pthread_mutex_unlock(&table->lock);
    return *slot ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

void slot_table_remove(struct slot_table *table, uint32_t slot)
{
    if (!slot)
        return;

    pthread_mutex_lock(&table->lock);
    if (!table->shape.is_shared || --table->user_counts[slot] == 0) {
        table->next_free[slot] = table->first_free;
        table->first_free = slot;
    }
    pthread_mutex_unlock(&table->lock);
}
