#include "model/kernel/address_space.h"

#include <errno.h>
#include <stdlib.h>

static uint64_t end_of(const struct binding *binding)
{
    return binding->address + binding->size_B;
}

/* The index of the first binding that ends above an address. */
static size_t first_above(const struct address_space *space, uint64_t address)
{
    size_t low = 0;
    size_t high = space->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (end_of(&space->bindings[middle]) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct binding *address_space_find(const struct address_space *space, uint64_t address,
                                         uint64_t size_B)
{
    size_t index = first_above(space, address);
    if (index == space->count || space->bindings[index].address >= address + size_B)
        return NULL;
    return &space->bindings[index];
}

static int reserve(struct address_space *space, size_t more)
{
    if (space->count + more <= space->capacity)
        return 0;

    size_t capacity = 2 * (space->count + more);
    struct binding *bindings = reallocarray(space->bindings, capacity, sizeof(*bindings));
    if (!bindings)
        return -ENOMEM;

    space->bindings = bindings;
    space->capacity = capacity;
    return 0;
}

static void insert(struct address_space *space, size_t index, struct binding binding)
{
    struct binding *place = &space->bindings[index];
    memmove(place + 1, place, (space->count - index) * sizeof(*place));
    *place = binding;
    space->count++;
    buffer_hold(binding.buffer);
}

/* Cuts the binding that spans an address, if any; gives the index of the first one from there. */
static size_t cut(struct address_space *space, uint64_t address)
{
    size_t index = first_above(space, address);
    if (index == space->count || space->bindings[index].address >= address)
        return index;

    struct binding *low = &space->bindings[index];
    struct binding high = *low;
    low->size_B = address - low->address;
    high.address = address;
    high.size_B -= low->size_B;
    high.offset += low->size_B;

    insert(space, index + 1, high);
    return index + 1;
}

int address_space_unbind(struct address_space *space, uint64_t address, uint64_t size_B)
{
    int error = reserve(space, 2);
    if (error)
        return error;

    size_t first = cut(space, address);
    size_t end = cut(space, address + size_B);
    for (size_t i = first; i < end; i++)
        buffer_release(space->bindings[i].buffer);

    memmove(&space->bindings[first], &space->bindings[end],
            (space->count - end) * sizeof(*space->bindings));
    space->count -= end - first;
    return 0;
}

int address_space_bind(struct address_space *space, struct binding binding)
{
    int error = reserve(space, 3);
    if (!error)
        error = address_space_unbind(space, binding.address, binding.size_B);
    if (!error)
        insert(space, first_above(space, binding.address), binding);
    return error;
}

void address_space_unbind_buffer(struct address_space *space, const struct buffer *buffer)
{
    size_t kept = 0;
    for (size_t i = 0; i < space->count; i++) {
        if (space->bindings[i].buffer == buffer)
            buffer_release(space->bindings[i].buffer);
        else
            space->bindings[kept++] = space->bindings[i];
    }
    space->count = kept;
}

void address_space_clear(struct address_space *space)
{
    for (size_t i = 0; i < space->count; i++)
        buffer_release(space->bindings[i].buffer);

    free(space->bindings);
    *space = (struct address_space){0};
}

int address_space_view(const struct address_space *space, uint64_t submission, struct view *view)
{
    *view = (struct view){
        .mappings = calloc(space->count + 1, sizeof(*view->mappings)),
        .buffers = calloc(space->count + 1, sizeof(*view->buffers)),
    };
    if (!view->mappings || !view->buffers)
        return -ENOMEM;

    view->count = space->count;
    for (size_t i = 0; i < space->count; i++) {
        const struct binding *binding = &space->bindings[i];
        struct buffer *buffer = binding->buffer;
        struct mapping *mapping = &view->mappings[i];

        mapping->address = binding->address;
        mapping->size_B = binding->size_B;
        mapping->rights = binding->rights;
        mapping->kind = binding->kind;

        if (!buffer) {
            mapping->absence = "in a sparse range with no memory, which is not modelled";
        } else if (!buffer->always_resident && buffer->listed_in != submission) {
            mapping->absence = "in a buffer that the submission does not list";
        } else {
            mapping->host = buffer->host + binding->offset;
            view->buffers[i] = buffer_hold(buffer);
        }
    }
    return 0;
}

void view_clear(struct view *view)
{
    for (size_t i = 0; i < view->count; i++)
        buffer_release(view->buffers[i]);

    free(view->buffers);
    free(view->mappings);
    *view = (struct view){0};
}
