/* Command buffers, and the marks that their commands leave.
 *
 * Timestamps are written only outside render passes, where a query can be reset just before. */
#include "layers/trace/trace.h"

#include <stdlib.h>

#define QUERIES_PER_POOL 256

struct command_pool {
    bool has_timestamps;
    struct handle_map recordings;
};

/* NULL for a command buffer that there was no memory to follow. */
static struct recording *recording_of(struct trace *trace, VkCommandBuffer handle)
{
    pthread_mutex_lock(&trace->lock);
    struct recording *recording = handle_map_find(&trace->recordings, (uintptr_t)handle);
    pthread_mutex_unlock(&trace->lock);
    return recording;
}

/* The caller holds the lock. */
static void destroy_recording(struct trace *trace, struct recording *recording)
{
    queues_collect(trace, recording);
    handle_map_take(&trace->recordings, (uintptr_t)recording->handle);
    handle_map_take(&recording->pool->recordings, (uintptr_t)recording->handle);

    for (VkQueryPool *pool; (pool = handle_map_take_any(&recording->query_pools)); free(pool))
        trace->device->next.DestroyQueryPool(trace->device->handle, *pool, NULL);

    free(recording->marks.at);
    free(recording);
}

static void destroy_pool(struct trace *trace, struct command_pool *pool)
{
    while (pool && pool->recordings.tree)
        destroy_recording(trace, handle_map_take_any(&pool->recordings));
    free(pool);
}

void recordings_finish(struct trace *trace)
{
    while (trace->command_pools.tree)
        destroy_pool(trace, handle_map_take_any(&trace->command_pools));
}

static VkResult create_command_pool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkCommandPool *handle)
{
    struct trace *trace = trace_of(device);
    VkResult result = trace->device->next.CreateCommandPool(device, info, allocator, handle);
    struct command_pool *pool = result == VK_SUCCESS ? calloc(1, sizeof(*pool)) : NULL;
    if (!pool)
        return result;

    pool->has_timestamps = info->queueFamilyIndex < LAYER_MAX_QUEUE_FAMILIES &&
                           trace->device->families[info->queueFamilyIndex].timestampValidBits &&
                           !(info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT);

    pthread_mutex_lock(&trace->lock);
    if (!handle_map_add(&trace->command_pools, HANDLE_KEY(*handle), pool))
        free(pool);
    pthread_mutex_unlock(&trace->lock);
    return result;
}

static void destroy_command_pool(VkDevice device, VkCommandPool handle,
                                 const VkAllocationCallbacks *allocator)
{
    struct trace *trace = trace_of(device);

    pthread_mutex_lock(&trace->lock);
    destroy_pool(trace, handle_map_take(&trace->command_pools, HANDLE_KEY(handle)));
    pthread_mutex_unlock(&trace->lock);
    trace->device->next.DestroyCommandPool(device, handle, allocator);
}

static void add_recording(struct trace *trace, struct command_pool *pool, VkCommandBuffer handle)
{
    struct recording *recording = malloc(sizeof(*recording));
    if (!recording)
        return;

    *recording = (struct recording){.handle = handle, .pool = pool};
    if (!handle_map_add(&trace->recordings, (uintptr_t)handle, recording) ||
        !handle_map_add(&pool->recordings, (uintptr_t)handle, recording))
        destroy_recording(trace, recording);
}

static VkResult allocate_command_buffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                         VkCommandBuffer *handles)
{
    struct trace *trace = trace_of(device);
    VkResult result = trace->device->next.AllocateCommandBuffers(device, info, handles);

    pthread_mutex_lock(&trace->lock);
    struct command_pool *pool =
        handle_map_find(&trace->command_pools, HANDLE_KEY(info->commandPool));
    for (uint32_t i = 0; result == VK_SUCCESS && pool && i < info->commandBufferCount; i++)
        add_recording(trace, pool, handles[i]);
    pthread_mutex_unlock(&trace->lock);
    return result;
}

static void free_command_buffers(VkDevice device, VkCommandPool pool, uint32_t count,
                                 const VkCommandBuffer *handles)
{
    struct trace *trace = trace_of(device);

    pthread_mutex_lock(&trace->lock);
    for (uint32_t i = 0; i < count; i++) {
        struct recording *recording = handle_map_find(&trace->recordings, (uintptr_t)handles[i]);
        if (recording)
            destroy_recording(trace, recording);
    }
    pthread_mutex_unlock(&trace->lock);
    trace->device->next.FreeCommandBuffers(device, pool, count, handles);
}

static VkResult begin_command_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    struct trace *trace = trace_of(handle);
    struct recording *recording = recording_of(trace, handle);

    if (recording) {
        pthread_mutex_lock(&trace->lock);
        queues_collect(trace, recording);
        recording->usage = info->flags;
        pthread_mutex_unlock(&trace->lock);

        recording->marks.count = 0;
        recording->query_count = 0;
    }
    return trace->device->next.BeginCommandBuffer(handle, info);
}

/* The pool for the recording's next query, or VK_NULL_HANDLE. */
static VkQueryPool next_query_pool(const struct layer_device *device, struct recording *recording)
{
    uint32_t number = recording->query_count / QUERIES_PER_POOL;
    VkQueryPool *pool = handle_map_find(&recording->query_pools, number);
    if (pool)
        return *pool;

    pool = calloc(1, sizeof(VkQueryPool));
    if (!pool || !handle_map_add(&recording->query_pools, number, pool)) {
        free(pool);
        return VK_NULL_HANDLE;
    }

    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = QUERIES_PER_POOL,
    };
    if (device->next.CreateQueryPool(device->handle, &info, NULL, pool) != VK_SUCCESS)
        *pool = VK_NULL_HANDLE;
    return *pool;
}

/* Returns the functions of the next layer, for the command itself. */
static const struct layer_device *mark_time(VkCommandBuffer handle, enum mark_kind kind)
{
    struct trace *trace = trace_of(handle);
    const struct layer_device *device = trace->device;
    struct recording *recording = recording_of(trace, handle);
    if (!recording || !recording->pool->has_timestamps)
        return device;

    struct mark mark = {
        .kind = kind,
        .name = kind == MARK_DISPATCH ? recording->compute_name : "render pass",
        .pool = next_query_pool(device, recording),
        .query = recording->query_count++ % QUERIES_PER_POOL,
    };
    if (mark.pool) {
        VkPipelineStageFlagBits stage = kind == MARK_WORK_END ? VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT
                                                              : VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
        mark.recording = recording;
        device->next.CmdResetQueryPool(handle, mark.pool, mark.query, 1);
        device->next.CmdWriteTimestamp(handle, stage, mark.pool, mark.query);
    }

    marks_add(&recording->marks, &mark, 1);
    return device;
}

static void bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipeline pipeline)
{
    struct trace *trace = trace_of(handle);
    struct recording *recording = recording_of(trace, handle);

    if (recording && point == VK_PIPELINE_BIND_POINT_COMPUTE) {
        pthread_mutex_lock(&trace->lock);
        recording->compute_name = handle_map_find(&trace->pipeline_names, HANDLE_KEY(pipeline));
        pthread_mutex_unlock(&trace->lock);
    }
    trace->device->next.CmdBindPipeline(handle, point, pipeline);
}

static void dispatch(VkCommandBuffer handle, uint32_t x, uint32_t y, uint32_t z)
{
    mark_time(handle, MARK_DISPATCH)->next.CmdDispatch(handle, x, y, z);
    mark_time(handle, MARK_WORK_END);
}

static void dispatch_base(VkCommandBuffer handle, uint32_t base_x, uint32_t base_y, uint32_t base_z,
                          uint32_t x, uint32_t y, uint32_t z)
{
    mark_time(handle, MARK_DISPATCH)->next.CmdDispatchBase(handle, base_x, base_y, base_z, x, y, z);
    mark_time(handle, MARK_WORK_END);
}

static void dispatch_indirect(VkCommandBuffer handle, VkBuffer buffer, VkDeviceSize offset_B)
{
    mark_time(handle, MARK_DISPATCH)->next.CmdDispatchIndirect(handle, buffer, offset_B);
    mark_time(handle, MARK_WORK_END);
}

static void begin_render_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                              VkSubpassContents contents)
{
    mark_time(handle, MARK_RENDER_PASS)->next.CmdBeginRenderPass(handle, info, contents);
}

static void begin_render_pass2(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                               const VkSubpassBeginInfo *subpass)
{
    mark_time(handle, MARK_RENDER_PASS)->next.CmdBeginRenderPass2(handle, info, subpass);
}

static void end_render_pass(VkCommandBuffer handle)
{
    layer_device_of(handle)->next.CmdEndRenderPass(handle);
    mark_time(handle, MARK_WORK_END);
}

static void end_render_pass2(VkCommandBuffer handle, const VkSubpassEndInfo *subpass)
{
    layer_device_of(handle)->next.CmdEndRenderPass2(handle, subpass);
    mark_time(handle, MARK_WORK_END);
}

/* Nothing may come between the parts of a suspended rendering, so they count as one. */
static void begin_rendering(VkCommandBuffer handle, const VkRenderingInfo *info)
{
    struct recording *recording = recording_of(trace_of(handle), handle);
    if (recording)
        recording->will_suspend = info->flags & VK_RENDERING_SUSPENDING_BIT;

    if (!(info->flags & VK_RENDERING_RESUMING_BIT))
        mark_time(handle, MARK_RENDER_PASS);
    layer_device_of(handle)->next.CmdBeginRendering(handle, info);
}

static void end_rendering(VkCommandBuffer handle)
{
    const struct recording *recording = recording_of(trace_of(handle), handle);

    layer_device_of(handle)->next.CmdEndRendering(handle);
    if (recording && !recording->will_suspend)
        mark_time(handle, MARK_WORK_END);
}

static void execute_commands(VkCommandBuffer handle, uint32_t count, const VkCommandBuffer *handles)
{
    struct trace *trace = trace_of(handle);
    struct recording *primary = recording_of(trace, handle);

    for (uint32_t i = 0; primary && i < count; i++) {
        const struct recording *secondary = recording_of(trace, handles[i]);
        if (secondary)
            marks_add(&primary->marks, secondary->marks.at, secondary->marks.count);
    }
    trace->device->next.CmdExecuteCommands(handle, count, handles);
}

static void mark_label(VkCommandBuffer handle, enum mark_kind kind, const char *name)
{
    struct trace *trace = trace_of(handle);
    struct recording *recording = trace ? recording_of(trace, handle) : NULL;
    if (!recording)
        return;

    pthread_mutex_lock(&trace->lock);
    const struct mark mark = {.kind = kind, .name = trace_keep_text(trace, name)};
    pthread_mutex_unlock(&trace->lock);
    marks_add(&recording->marks, &mark, 1);
}

static void begin_label(VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label)
{
    mark_label(handle, MARK_LABEL, label->pLabelName);
    layer_device_of(handle)->next.CmdBeginDebugUtilsLabelEXT(handle, label);
}

static void end_label(VkCommandBuffer handle)
{
    mark_label(handle, MARK_LABEL_END, NULL);
    layer_device_of(handle)->next.CmdEndDebugUtilsLabelEXT(handle);
}

const struct layer_hook recording_hooks[] = {
    HOOK(AllocateCommandBuffers, allocate_command_buffers),
    HOOK(BeginCommandBuffer, begin_command_buffer),
    HOOK(CmdBeginDebugUtilsLabelEXT, begin_label),
    HOOK(CmdBeginRenderPass, begin_render_pass),
    HOOK(CmdBeginRenderPass2, begin_render_pass2),
    HOOK(CmdBeginRendering, begin_rendering),
    HOOK(CmdBindPipeline, bind_pipeline),
    HOOK(CmdDispatch, dispatch),
    HOOK(CmdDispatchBase, dispatch_base),
    HOOK(CmdDispatchIndirect, dispatch_indirect),
    HOOK(CmdEndDebugUtilsLabelEXT, end_label),
    HOOK(CmdEndRenderPass, end_render_pass),
    HOOK(CmdEndRenderPass2, end_render_pass2),
    HOOK(CmdEndRendering, end_rendering),
    HOOK(CmdExecuteCommands, execute_commands),
    HOOK(CreateCommandPool, create_command_pool),
    HOOK(DestroyCommandPool, destroy_command_pool),
    HOOK(FreeCommandBuffers, free_command_buffers),
    {0},
};
