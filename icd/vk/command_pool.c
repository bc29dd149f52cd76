/* A command pool lists its buffers. Their memory comes from the device's command heap. */
#include "icd/vk/command_buffer.h"

struct command_pool {
    struct object base;
    VkAllocationCallbacks allocator;
    bool can_draw;
    LIST_HEAD(, command_buffer) buffers;
};
DEFINE_HANDLE(command_pool, VkCommandPool)

VkResult scoria_CreateCommandPool(VkDevice device_handle, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkCommandPool *handle)
{
    struct device *device = device_from_handle(device_handle);
    struct command_pool *pool = object_create(device, allocator, sizeof(*pool));
    if (!pool)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    pool->allocator = *choose_allocator(allocator, &device->allocator);
    pool->can_draw = family_can_draw(device->physical, info->queueFamilyIndex);
    *handle = command_pool_to_handle(pool);
    return VK_SUCCESS;
}

static void free_command_buffer(struct command_buffer *commands)
{
    command_buffer_reset(commands, true);
    LIST_REMOVE(commands, in_pool);
    object_destroy(commands->device, commands->allocator, commands);
}

void scoria_DestroyCommandPool(VkDevice device, VkCommandPool handle,
                               const VkAllocationCallbacks *allocator)
{
    struct command_pool *pool = command_pool_from_handle(handle);
    if (!pool)
        return;

    while (!LIST_EMPTY(&pool->buffers))
        free_command_buffer(LIST_FIRST(&pool->buffers));
    object_destroy(device_from_handle(device), allocator, pool);
}

VkResult scoria_ResetCommandPool(MAYBE_UNUSED VkDevice device, VkCommandPool handle,
                                 VkCommandPoolResetFlags flags)
{
    struct command_buffer *commands = LIST_FIRST(&command_pool_from_handle(handle)->buffers);
    for (; commands; commands = LIST_NEXT(commands, in_pool))
        command_buffer_reset(commands, flags & VK_COMMAND_POOL_RESET_RELEASE_RESOURCES_BIT);
    return VK_SUCCESS;
}

/* A pool holds no spare memory of its own. */
void scoria_TrimCommandPool(MAYBE_UNUSED VkDevice device, MAYBE_UNUSED VkCommandPool handle,
                            MAYBE_UNUSED VkCommandPoolTrimFlags flags)
{
}

VkResult scoria_AllocateCommandBuffers(VkDevice device_handle,
                                       const VkCommandBufferAllocateInfo *info,
                                       VkCommandBuffer *handles)
{
    struct device *device = device_from_handle(device_handle);
    struct command_pool *pool = command_pool_from_handle(info->commandPool);

    for (uint32_t i = 0; i < info->commandBufferCount; i++) {
        struct command_buffer *commands = object_create(
            device, &pool->allocator, sizeof(*commands) + device->vendor->command_data_B);
        if (!commands) {
            scoria_FreeCommandBuffers(device_handle, info->commandPool, i, handles);
            memset(handles, 0, info->commandBufferCount * sizeof(*handles));
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        }

        commands->device = device;
        commands->vendor = device->vendor;
        commands->allocator = &pool->allocator;
        commands->can_draw = pool->can_draw;
        commands->trail_mode = device->loss.trail_mode;
        commands->is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
        LIST_INSERT_HEAD(&pool->buffers, commands, in_pool);
        handles[i] = command_buffer_to_handle(commands);
    }
    return VK_SUCCESS;
}

void scoria_FreeCommandBuffers(MAYBE_UNUSED VkDevice device, MAYBE_UNUSED VkCommandPool pool,
                               uint32_t count, const VkCommandBuffer *handles)
{
    for (uint32_t i = 0; i < count; i++) {
        if (handles[i])
            free_command_buffer(command_buffer_from_handle(handles[i]));
    }
}
