#include "model/kernel/handles.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64
};

uint32_t handles_add(struct handles *handles, void *object)
{
    uint32_t index = handles->first_free;
    while (index < handles->capacity && handles->objects[index])
        index++;

    if (index == handles->capacity) {
        uint32_t capacity = MAX(index * 2, FIRST_CAPACITY);
        void **objects = reallocarray(handles->objects, capacity, sizeof(*objects));
        if (!objects)
            return 0;

        memset(objects + index, 0, (capacity - index) * sizeof(*objects));
        handles->objects = objects;
        handles->capacity = capacity;
    }

    handles->objects[index] = object;
    handles->first_free = index + 1;
    return index + 1;
}

void *handles_find(const struct handles *handles, uint32_t handle)
{
    return handle && handle <= handles->capacity ? handles->objects[handle - 1] : NULL;
}

void *handles_remove(struct handles *handles, uint32_t handle)
{
    void *object = handles_find(handles, handle);
    if (object) {
        handles->objects[handle - 1] = NULL;
        handles->first_free = MIN(handles->first_free, handle - 1);
    }
    return object;
}

void handles_clear(struct handles *handles, void (*release)(void *object))
{
    for (uint32_t i = 0; i < handles->capacity; i++) {
        if (handles->objects[i])
            release(handles->objects[i]);
    }

    free(handles->objects);
    *handles = (struct handles){0};
}
