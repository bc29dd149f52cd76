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

    memset(table->memory.map, 0, shape.slot_B);
    return VK_SUCCESS;
}

void slot_table_finish(struct slot_table *table, struct device *device)
{
    if (!table->shape.slot_count)
        return;

    free(table->next_free);
    pthread_mutex_destroy(&table->lock);
    winsys_memory_destroy(device->winsys, &table->memory);
}

/* 0 if the table is full. */
static uint32_t take_slot(struct slot_table *table)
{
    uint32_t slot = table->first_free;
    if (slot)
        table->first_free = table->next_free[slot];
    else if (table->used_count < table->shape.slot_count)
        slot = table->used_count++;
    return slot;
}

VkResult slot_table_add(struct slot_table *table, const void *entry, uint32_t *slot)
{
    pthread_mutex_lock(&table->lock);
    *slot = take_slot(table);
    pthread_mutex_unlock(&table->lock);
    if (!*slot)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;

    size_t slot_B = table->shape.slot_B;
    memcpy((char *)table->memory.map + *slot * slot_B, entry, slot_B);
    return VK_SUCCESS;
}

void slot_table_remove(struct slot_table *table, uint32_t slot)
{
    if (!slot)
        return;

    pthread_mutex_lock(&table->lock);
    table->next_free[slot] = table->first_free;
    table->first_free = slot;
    pthread_mutex_unlock(&table->lock);
}
