/* VK_LAYER_SCORIA_trace: where a program's time goes, on the CPU and on the GPU.
 *
 * Recording a command buffer leaves a list of marks: a timestamp before and after each dispatch and
 * render pass, and the labels between them. A submission copies the marks of its buffers. When its
 * fence has signalled, the timestamps are read, and the marks become events on the queue's track.
 */
#ifndef LAYERS_TRACE_TRACE_H
#define LAYERS_TRACE_TRACE_H

#include "layers/common/handle_map.h"
#include "layers/common/layer.h"
#include "layers/trace/events.h"

#include <pthread.h>

enum mark_kind {
    MARK_DISPATCH,
    MARK_RENDER_PASS,
    MARK_WORK_END,
    MARK_LABEL,
    MARK_LABEL_END,
};

struct mark {
    enum mark_kind kind;
    const char *name; /* from trace_keep_text */

    /* The owner of its timestamp, until that has been read or lost. */
    const struct recording *recording;
    VkQueryPool pool;
    uint32_t query;

    bool has_ticks;
    uint64_t ticks;
};

/* All zero is empty. Without memory, marks are lost. */
struct marks {
    struct mark *at;
    size_t count;
    size_t capacity;
};

void marks_add(struct marks *marks, const struct mark *added, size_t count);

/* Of one command buffer. */
struct recording {
    VkCommandBuffer handle;
    struct command_pool *pool;
    VkCommandBufferUsageFlags usage;
    struct marks marks;

    struct handle_map query_pools; /* by their number */
    uint32_t query_count;
    const char *compute_name;
    bool will_suspend;
};

/* One device's. */
struct trace {
    const struct layer_device *device;

    pthread_mutex_t lock; /* guards the rest, but not what a command buffer records */
    void *texts;          /* a tree of search.h */
    struct handle_map pipeline_names;
    uint32_t pipeline_count;
    struct handle_map command_pools;
    struct handle_map recordings;
    struct timeline *timelines; /* a list, with one for each queue that has been used */
};

extern const struct layer_hook recording_hooks[];
extern const struct layer_hook queue_hooks[];

static inline struct trace *trace_of(const void *handle)
{
    return layer_device_of(handle)->state;
}

/* The caller holds the lock for all that follows. */

/* A copy that lasts as long as the device. */
const char *trace_keep_text(struct trace *trace, const char *text);

/* Reads the timestamps of a command buffer that is no longer pending, before they go. */
void queues_collect(struct trace *trace, const struct recording *recording);

/* These run when the device is idle, and about to be destroyed. */
void queues_finish(struct trace *trace);
void recordings_finish(struct trace *trace);

#endif
