/* Breadcrumbs: what a command buffer does, and how far the GPU has got with it.
 *
 * The host keeps a list of the commands, and the GPU sets a marker to the number of the one that it
 * is about to start. On silicon it does so only after a barrier that waited, since all commands up
 * to the next such barrier may run at once. The model runs one command at a time, so there each one
 * sets the marker, with no wait that could hide a missing barrier. */
#ifndef ICD_VK_TRAIL_H
#define ICD_VK_TRAIL_H

#include "icd/vk/heap.h"

#include <sys/queue.h>

struct command_buffer;
struct pipeline;

enum trail_mode {
    TRAIL_OFF,
    TRAIL_AT_BARRIERS,
    TRAIL_AT_COMMANDS,
};

enum crumb_kind {
    CRUMB_DISPATCH,
    CRUMB_DRAW,
    CRUMB_TRANSFER, /* or whatever else the driver does with pipelines of its own */
    CRUMB_EVENT_WAIT,
    CRUMB_SECONDARY,
    CRUMB_KIND_COUNT,
};

/* Labels make a tree. Each lives as long as the list that `older` chains. */
struct label {
    struct label *older;
    const struct label *parent;
    bool is_region; /* else it was inserted, and lasts until the next label */
    char text[];
};

struct labels {
    struct label *newest;
    const struct label *current;
};

struct crumb {
    enum crumb_kind kind;
    bool sets_marker;
    const struct label *label;
    union {
        const struct pipeline *pipeline; /* or NULL */
        const struct command_buffer *secondary;
    };
};

/* A zeroed one is empty. */
struct trail {
    LIST_ENTRY(command_buffer) in_device; /* once it has a marker */

    /* The index of a crumb plus 1, or 0 before and after the buffer runs. */
    struct heap_block marker;
    bool has_waited; /* since the last crumb */

    struct crumb *crumbs;
    uint32_t count;
    uint32_t capacity;
    struct labels labels;

    /* Those of the queue at the last submission, under the lock of the device's `loss`. */
    struct labels queue_labels;
};

/* Reads SCORIA_BREADCRUMBS. */
enum trail_mode trail_choose_mode(bool is_model, bool wants_fault_reports);

/* Call it after the pending barrier has been written, and before the command. */
void trail_add(struct command_buffer *commands, enum crumb_kind kind, const void *subject);

void trail_end(struct command_buffer *commands);
void trail_note_submission(struct command_buffer *commands, const struct labels *queue_labels);
void trail_reset(struct command_buffer *commands, bool release_memory);

/* False if the host has no memory. */
bool labels_add(struct labels *labels, const char *text, bool is_region);
void labels_end_region(struct labels *labels);

/* Frees the labels that are newer than `kept`, which becomes the current one. */
void labels_drop_after(struct labels *labels, const struct label *kept);

static inline void labels_clear(struct labels *labels)
{
    labels_drop_after(labels, NULL);
}

#endif
