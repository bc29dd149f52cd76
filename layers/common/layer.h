/* What a Vulkan layer needs in order to sit between any application and any driver.
 *
 * layer.c speaks the loader's protocol. Each layer defines `this_layer`, and its hooks pass calls
 * on through a device's `next`. */
#ifndef LAYERS_COMMON_LAYER_H
#define LAYERS_COMMON_LAYER_H

#include "util/macros.h"

#include <vulkan/vk_layer.h>

/* The functions that either layer calls. One that is core may be there only by its KHR name. */
#define LAYER_DEVICE_CALLS(X)        \
    X(AllocateCommandBuffers)        \
    X(BeginCommandBuffer)            \
    X(CmdBeginDebugUtilsLabelEXT)    \
    X(CmdBeginRenderPass)            \
    X(CmdBeginRenderPass2)           \
    X(CmdBeginRendering)             \
    X(CmdBindPipeline)               \
    X(CmdDispatch)                   \
    X(CmdDispatchBase)               \
    X(CmdDispatchIndirect)           \
    X(CmdEndDebugUtilsLabelEXT)      \
    X(CmdEndRenderPass)              \
    X(CmdEndRenderPass2)             \
    X(CmdEndRendering)               \
    X(CmdExecuteCommands)            \
    X(CmdResetQueryPool)             \
    X(CmdWriteTimestamp)             \
    X(CreateCommandPool)             \
    X(CreateComputePipelines)        \
    X(CreateDescriptorSetLayout)     \
    X(CreateFence)                   \
    X(CreateGraphicsPipelines)       \
    X(CreatePipelineLayout)          \
    X(CreateQueryPool)               \
    X(CreateRenderPass)              \
    X(CreateRenderPass2)             \
    X(CreateSampler)                 \
    X(CreateSamplerYcbcrConversion)  \
    X(CreateShaderModule)            \
    X(DestroyCommandPool)            \
    X(DestroyDescriptorSetLayout)    \
    X(DestroyDevice)                 \
    X(DestroyFence)                  \
    X(DestroyPipeline)               \
    X(DestroyPipelineLayout)         \
    X(DestroyQueryPool)              \
    X(DestroyRenderPass)             \
    X(DestroySampler)                \
    X(DestroySamplerYcbcrConversion) \
    X(DestroyShaderModule)           \
    X(DeviceWaitIdle)                \
    X(FreeCommandBuffers)            \
    X(GetFenceStatus)                \
    X(GetQueryPoolResults)           \
    X(QueueBeginDebugUtilsLabelEXT)  \
    X(QueueEndDebugUtilsLabelEXT)    \
    X(QueueSubmit)                   \
    X(QueueSubmit2)                  \
    X(QueueWaitIdle)                 \
    X(SetDebugUtilsObjectNameEXT)    \
    X(WaitForFences)                 \
    X(WaitSemaphores)

#define LAYER_MAX_QUEUE_FAMILIES 32

struct layer_device {
    VkDevice handle;
    VkPhysicalDeviceProperties properties;
    VkQueueFamilyProperties families[LAYER_MAX_QUEUE_FAMILIES];

    PFN_vkGetDeviceProcAddr find_next;
    struct {
#define X(name) PFN_vk##name name;
        LAYER_DEVICE_CALLS(X)
#undef X
    } next;

    void *state; /* the layer's own */
};

/* It is offered under its name and that name's KHR form, wherever the driver has the function. */
struct layer_hook {
    const char *name;
    PFN_vkVoidFunction function;
};

/* The conditional operator checks the function's type. */
#define HOOK(name, function)                                                  \
    {                                                                         \
        "vk" #name, (PFN_vkVoidFunction)(true ? (function) : (PFN_vk##name)0) \
    }

struct layer {
    const struct layer_hook *const *hooks; /* lists that end with no name; then NULL */

    /* Returns the device's state. With NULL, the layer does nothing on that device. */
    void *(*start_device)(struct layer_device *device, const VkDeviceCreateInfo *info);
    void (*finish_device)(struct layer_device *device);
};

extern const struct layer this_layer;

/* The device of a VkDevice, VkQueue or VkCommandBuffer. */
struct layer_device *layer_device_of(const void *handle);

#endif
