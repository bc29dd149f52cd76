/* VK_EXT_debug_utils: names and labels, which are kept for the report of a lost device. The loader
 * and the layers serve an application's messengers; the driver sends them nothing. */
#include "icd/vk/command_buffer.h"

#include <stdlib.h>

static bool is_in_reports(VkObjectType type)
{
    return type == VK_OBJECT_TYPE_BUFFER || type == VK_OBJECT_TYPE_IMAGE ||
           type == VK_OBJECT_TYPE_PIPELINE || type == VK_OBJECT_TYPE_COMMAND_BUFFER;
}

VkResult scoria_SetDebugUtilsObjectNameEXT(VkDevice handle,
                                           const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct device *device = device_from_handle(handle);
    struct object *object = (struct object *)(uintptr_t)info->objectHandle;
    if (!object || !is_in_reports(info->objectType))
        return VK_SUCCESS;

    char *name = NULL;
    if (info->pObjectName && *info->pObjectName) {
        name = strdup(info->pObjectName);
        if (!name)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    pthread_mutex_lock(&device->loss.lock);
    free(object->name);
    object->name = name;
    pthread_mutex_unlock(&device->loss.lock);
    return VK_SUCCESS;
}

/* Tags are for tools. */
VkResult scoria_SetDebugUtilsObjectTagEXT(MAYBE_UNUSED VkDevice device,
                                          MAYBE_UNUSED const VkDebugUtilsObjectTagInfoEXT *info)
{
    return VK_SUCCESS;
}

/* ---- Labels ---- */

static void add_command_label(VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label,
                              bool is_region)
{
    struct command_buffer *commands = command_buffer_from_handle(handle);

    if (commands->trail_mode != TRAIL_OFF &&
        !labels_add(&commands->trail.labels, label->pLabelName, is_region))
        command_buffer_fail(commands, VK_ERROR_OUT_OF_HOST_MEMORY);
}

void scoria_CmdBeginDebugUtilsLabelEXT(VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label)
{
    add_command_label(handle, label, true);
}

void scoria_CmdInsertDebugUtilsLabelEXT(VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label)
{
    add_command_label(handle, label, false);
}

void scoria_CmdEndDebugUtilsLabelEXT(VkCommandBuffer handle)
{
    labels_end_region(&command_buffer_from_handle(handle)->trail.labels);
}

/* A queue is never reset, so it keeps only the labels that are open. The command cannot fail, so
 * without memory the label is lost. */
static void add_queue_label(VkQueue handle, const VkDebugUtilsLabelEXT *label, bool is_region)
{
    struct labels *labels = &queue_from_handle(handle)->labels;

    if (labels->current && !labels->current->is_region)
        labels_drop_after(labels, labels->current->parent);
    labels_add(labels, label->pLabelName, is_region);
}

void scoria_QueueBeginDebugUtilsLabelEXT(VkQueue handle, const VkDebugUtilsLabelEXT *label)
{
    add_queue_label(handle, label, true);
}

void scoria_QueueInsertDebugUtilsLabelEXT(VkQueue handle, const VkDebugUtilsLabelEXT *label)
{
    add_queue_label(handle, label, false);
}

void scoria_QueueEndDebugUtilsLabelEXT(VkQueue handle)
{
    struct labels *labels = &queue_from_handle(handle)->labels;

    labels_end_region(labels);
    labels_drop_after(labels, labels->current);
}

/* ---- Messengers ---- */

VkResult scoria_CreateDebugUtilsMessengerEXT(
    VkInstance instance, MAYBE_UNUSED const VkDebugUtilsMessengerCreateInfoEXT *info,
    const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *handle)
{
    allocator = choose_allocator(allocator, &instance_from_handle(instance)->allocator);
    void *messenger =
        host_alloc(allocator, sizeof(struct object), VK_SYSTEM_ALLOCATION_SCOPE_OBJECT);

    *handle = (VkDebugUtilsMessengerEXT)(uintptr_t)messenger;
    return messenger ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void scoria_DestroyDebugUtilsMessengerEXT(VkInstance instance, VkDebugUtilsMessengerEXT handle,
                                          const VkAllocationCallbacks *allocator)
{
    host_free(choose_allocator(allocator, &instance_from_handle(instance)->allocator),
              (void *)(uintptr_t)handle);
}

/* The loader delivers the application's own messages, and would repeat any that the driver did. */
void scoria_SubmitDebugUtilsMessageEXT(
    MAYBE_UNUSED VkInstance instance, MAYBE_UNUSED VkDebugUtilsMessageSeverityFlagBitsEXT severity,
    MAYBE_UNUSED VkDebugUtilsMessageTypeFlagsEXT types,
    MAYBE_UNUSED const VkDebugUtilsMessengerCallbackDataEXT *data)
{
}
