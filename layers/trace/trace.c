/* The trace layer's devices and pipelines. */
#include "layers/trace/trace.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

void marks_add(struct marks *marks, const struct mark *added, size_t count)
{
    if (marks->count + count > marks->capacity) {
        size_t capacity = 2 * (marks->count + count);
        struct mark *larger = reallocarray(marks->at, capacity, sizeof(*larger));
        if (!larger)
            return;

        marks->at = larger;
        marks->capacity = capacity;
    }

    for (size_t i = 0; i < count; i++)
        marks->at[marks->count++] = added[i];
}

static int compare_texts(const void *text, const void *other)
{
    return strcmp(text, other);
}

const char *trace_keep_text(struct trace *trace, const char *text)
{
    char *copy = strdup(text ? text : "");
    char **node = copy ? tsearch(copy, &trace->texts, compare_texts) : NULL;
    if (!node || *node != copy)
        free(copy);
    return node ? *node : "";
}

static void set_name(struct trace *trace, uint64_t pipeline, const char *name)
{
    handle_map_take(&trace->pipeline_names, pipeline);
    handle_map_add(&trace->pipeline_names, pipeline, (char *)trace_keep_text(trace, name));
}

/* Until the program names a pipeline, it has a number, which the event of its compile shows too. */
static void add_pipelines(struct trace *trace, const char *kind, const VkPipeline *pipelines,
                          uint32_t count, int64_t start_ns)
{
    struct event event = {.category = "compile", .start_ns = start_ns, .end_ns = events_now_ns()};
    char name[64];

    pthread_mutex_lock(&trace->lock);
    uint32_t first = trace->pipeline_count + 1;
    for (uint32_t i = 0; i < count; i++) {
        snprintf(name, sizeof(name), "%s pipeline %u", kind, ++trace->pipeline_count);
        set_name(trace, HANDLE_KEY(pipelines[i]), name);
    }
    pthread_mutex_unlock(&trace->lock);

    snprintf(name, sizeof(name),
             count == 1 ? "compile %s pipeline %u" : "compile %s pipelines %u to %u", kind, first,
             first + count - 1);
    event.name = name;
    events_write(event);
}

static VkResult create_compute_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                         const VkComputePipelineCreateInfo *infos,
                                         const VkAllocationCallbacks *allocator,
                                         VkPipeline *pipelines)
{
    struct trace *trace = trace_of(device);
    int64_t start_ns = events_now_ns();
    VkResult result = trace->device->next.CreateComputePipelines(device, cache, count, infos,
                                                                 allocator, pipelines);
    add_pipelines(trace, "compute", pipelines, count, start_ns);
    return result;
}

static VkResult create_graphics_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                          const VkGraphicsPipelineCreateInfo *infos,
                                          const VkAllocationCallbacks *allocator,
                                          VkPipeline *pipelines)
{
    struct trace *trace = trace_of(device);
    int64_t start_ns = events_now_ns();
    VkResult result = trace->device->next.CreateGraphicsPipelines(device, cache, count, infos,
                                                                  allocator, pipelines);
    add_pipelines(trace, "graphics", pipelines, count, start_ns);
    return result;
}

static VkResult set_object_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct trace *trace = trace_of(device);
    if (trace && info->objectType == VK_OBJECT_TYPE_PIPELINE && info->pObjectName) {
        pthread_mutex_lock(&trace->lock);
        set_name(trace, info->objectHandle, info->pObjectName);
        pthread_mutex_unlock(&trace->lock);
    }
    return layer_device_of(device)->next.SetDebugUtilsObjectNameEXT(device, info);
}

static void *start_device(struct layer_device *device, MAYBE_UNUSED const VkDeviceCreateInfo *info)
{
    struct trace *trace = events_start() ? calloc(1, sizeof(*trace)) : NULL;
    if (trace) {
        trace->device = device;
        pthread_mutex_init(&trace->lock, NULL);
    }
    return trace;
}

static void finish_device(struct layer_device *device)
{
    struct trace *trace = device->state;

    device->next.DeviceWaitIdle(device->handle);
    queues_finish(trace);
    recordings_finish(trace);

    while (trace->pipeline_names.tree)
        handle_map_take_any(&trace->pipeline_names);
    tdestroy(trace->texts, free);
    pthread_mutex_destroy(&trace->lock);
    free(trace);
}

static const struct layer_hook pipeline_hooks[] = {
    HOOK(CreateComputePipelines, create_compute_pipelines),
    HOOK(CreateGraphicsPipelines, create_graphics_pipelines),
    HOOK(SetDebugUtilsObjectNameEXT, set_object_name),
    {0},
};

const struct layer this_layer = {
    .hooks = (const struct layer_hook *const[]){pipeline_hooks, recording_hooks, queue_hooks, NULL},
    .start_device = start_device,
    .finish_device = finish_device,
};
