#include "icd/vk/trail.h"

#include "icd/vk/command_buffer.h"
#include "util/setting.h"

#include <stdlib.h>

#define FIRST_CAPACITY 64

enum trail_mode trail_choose_mode(bool is_model, bool wants_fault_reports)
{
    static const struct setting_name names[] = {
        [TRAIL_OFF] = {"off", "a lost device names no command"},
        [TRAIL_AT_BARRIERS] = {"on", "it names the commands since the last barrier"},
    };

    int choice = setting_choice("SCORIA_BREADCRUMBS", names, ARRAY_LENGTH(names));
    if (choice >= 0)
        return choice;
    if (is_model)
        return TRAIL_AT_COMMANDS;
    return wants_fault_reports ? TRAIL_AT_BARRIERS : TRAIL_OFF;
}

/* ---- Labels ---- */

static const struct label *open_region(const struct labels *labels)
{
    const struct label *current = labels->current;
    return current && !current->is_region ? current->parent : current;
}

bool labels_add(struct labels *labels, const char *text, bool is_region)
{
    size_t text_B = strlen(text) + 1;
    struct label *label = malloc(sizeof(*label) + text_B);
    if (!label)
        return false;

    *label = (struct label){labels->newest, open_region(labels), is_region};
    memcpy(label->text, text, text_B);
    labels->current = labels->newest = label;
    return true;
}

/* A region may have begun in an earlier command buffer. */
void labels_end_region(struct labels *labels)
{
    const struct label *region = open_region(labels);
    labels->current = region ? region->parent : NULL;
}

void labels_drop_after(struct labels *labels, const struct label *kept)
{
    while (labels->newest != kept) {
        struct label *label = labels->newest;
        labels->newest = label->older;
        free(label);
    }
    labels->current = kept;
}

/* ---- Crumbs ---- */

static VkResult create_marker(struct command_buffer *commands)
{
    struct device *device = commands->device;
    struct trail *trail = &commands->trail;

    VkResult result = heap_alloc(&device->signal_heap, sizeof(uint32_t), &trail->marker);
    if (result != VK_SUCCESS)
        return result;

    *(uint32_t *)trail->marker.map = 0;
    pthread_mutex_lock(&device->loss.lock);
    LIST_INSERT_HEAD(&device->loss.command_buffers, commands, trail.in_device);
    pthread_mutex_unlock(&device->loss.lock);
    return VK_SUCCESS;
}

static VkResult make_room(struct command_buffer *commands)
{
    struct trail *trail = &commands->trail;
    uint32_t capacity = MAX(2 * trail->capacity, FIRST_CAPACITY);

    VkResult result = trail->marker.map ? VK_SUCCESS : create_marker(commands);
    if (result != VK_SUCCESS)
        return result;

    struct crumb *crumbs = reallocarray(trail->crumbs, capacity, sizeof(*crumbs));
    if (!crumbs)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    trail->crumbs = crumbs;
    trail->capacity = capacity;
    return VK_SUCCESS;
}

static void set_marker(struct command_buffer *commands, uint32_t value)
{
    uint64_t address = commands->trail.marker.address;

    if (commands->trail_mode == TRAIL_AT_COMMANDS)
        commands->vendor->write_marker(commands, address, value);
    else
        commands->vendor->write_word(commands, address, value);
}

void trail_add(struct command_buffer *commands, enum crumb_kind kind, const void *subject)
{
    struct trail *trail = &commands->trail;

    VkResult result = trail->count < trail->capacity ? VK_SUCCESS : make_room(commands);
    if (result != VK_SUCCESS) {
        command_buffer_fail(commands, result);
        return;
    }

    bool sets_marker =
        commands->trail_mode == TRAIL_AT_COMMANDS || trail->has_waited || !trail->count;
    trail->has_waited = false;
    trail->crumbs[trail->count++] =
        (struct crumb){kind, sets_marker, trail->labels.current, {subject}};
    if (sets_marker)
        set_marker(commands, trail->count);
}

/* On silicon a buffer is over only after a wait. A secondary one may end inside a render pass, so
 * its marker says only how far its commands have been started. */
void trail_end(struct command_buffer *commands)
{
    if (!commands->trail.count)
        return;

    if (commands->trail_mode == TRAIL_AT_BARRIERS && !commands->is_secondary)
        command_buffer_barrier_now(commands, BARRIER_WAIT);
    set_marker(commands, 0);
}

/* The labels only decorate a report, so a lack of memory may cut them short. */
static void copy_labels(struct labels *copy, const struct label *innermost)
{
    const struct label *copied = NULL;

    while (copied != innermost) {
        const struct label *next = innermost;
        while (next->parent != copied)
            next = next->parent;

        labels_add(copy, next->text, next->is_region);
        copied = next;
    }
}

void trail_note_submission(struct command_buffer *commands, const struct labels *queue_labels)
{
    if (!commands->trail.count)
        return;

    pthread_mutex_lock(&commands->device->loss.lock);
    labels_clear(&commands->trail.queue_labels);
    copy_labels(&commands->trail.queue_labels, queue_labels->current);
    pthread_mutex_unlock(&commands->device->loss.lock);
}

void trail_reset(struct command_buffer *commands, bool release_memory)
{
    struct device *device = commands->device;
    struct trail *trail = &commands->trail;

    if (trail->marker.map) {
        pthread_mutex_lock(&device->loss.lock);
        *(uint32_t *)trail->marker.map = 0;
        if (release_memory)
            LIST_REMOVE(commands, trail.in_device);
        pthread_mutex_unlock(&device->loss.lock);
    }

    labels_clear(&trail->labels);
    labels_clear(&trail->queue_labels);
    trail->count = 0;
    if (release_memory) {
        heap_free(&device->signal_heap, &trail->marker);
        free(trail->crumbs);
        *trail = (struct trail){0};
    }
}
