#include "layers/common/layer.h"

#include "layers/common/handle_map.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define LOADER_INTERFACE_VERSION 2

struct layer_instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr find_next;

    /* Once the instance exists, the end of the chain answers with the loader's own entry points. */
    PFN_vkDestroyInstance destroy;
    PFN_vkGetPhysicalDeviceProperties get_properties;
    PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families;
};

/* Instances and devices, by the loader's table of functions, which their children share. */
static struct handle_map parents;
static pthread_rwlock_t parents_lock = PTHREAD_RWLOCK_INITIALIZER;

static uint64_t key_of(const void *handle)
{
    return *(const uintptr_t *)handle;
}

static void *parent_of(const void *handle)
{
    pthread_rwlock_rdlock(&parents_lock);
    void *parent = handle_map_find(&parents, key_of(handle));
    pthread_rwlock_unlock(&parents_lock);
    return parent;
}

static bool add_parent(const void *handle, void *parent)
{
    pthread_rwlock_wrlock(&parents_lock);
    bool is_added = handle_map_add(&parents, key_of(handle), parent);
    pthread_rwlock_unlock(&parents_lock);
    return is_added;
}

static void *take_parent(const void *handle)
{
    pthread_rwlock_wrlock(&parents_lock);
    void *parent = handle_map_take(&parents, key_of(handle));
    pthread_rwlock_unlock(&parents_lock);
    return parent;
}

struct layer_device *layer_device_of(const void *handle)
{
    return parent_of(handle);
}

/* The loader's structures for instances and for devices start alike. */
static void *find_link(const void *chain, VkStructureType type)
{
    VkLayerInstanceCreateInfo *info = (VkLayerInstanceCreateInfo *)chain;
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO)
        info = (VkLayerInstanceCreateInfo *)info->pNext;
    return info;
}

#define FIND(find, handle, name) ((PFN_vk##name)find(handle, "vk" #name))

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkResult result = FIND(find, NULL, CreateInstance)(info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    struct layer_instance *instance = malloc(sizeof(*instance));
    if (!instance || !add_parent(*handle, instance)) {
        FIND(find, *handle, DestroyInstance)(*handle, allocator);
        free(instance);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    *instance = (struct layer_instance){
        .handle = *handle,
        .find_next = find,
        .destroy = FIND(find, *handle, DestroyInstance),
        .get_properties = FIND(find, *handle, GetPhysicalDeviceProperties),
        .get_families = FIND(find, *handle, GetPhysicalDeviceQueueFamilyProperties),
    };
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    struct layer_instance *instance = take_parent(handle);
    instance->destroy(handle, allocator);
    free(instance);
}

static PFN_vkVoidFunction find_either_name(const struct layer_device *device, const char *name)
{
    char extension_name[VK_MAX_EXTENSION_NAME_SIZE];
    snprintf(extension_name, sizeof(extension_name), "%sKHR", name);

    PFN_vkVoidFunction function = device->find_next(device->handle, extension_name);
    return function ? function : device->find_next(device->handle, name);
}

static void describe_device(struct layer_device *device, VkPhysicalDevice physical_device)
{
    const struct layer_instance *instance = parent_of(physical_device);
    uint32_t family_count = ARRAY_LENGTH(device->families);

    instance->get_properties(physical_device, &device->properties);
    instance->get_families(physical_device, &family_count, device->families);

#define X(name) device->next.name = (PFN_vk##name)find_either_name(device, "vk" #name);
    LAYER_DEVICE_CALLS(X)
#undef X
}

static VkResult create_device(VkPhysicalDevice physical_device, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const VkLayerDeviceLink *next = link->u.pLayerInfo;
    link->u.pLayerInfo = next->pNext;

    const struct layer_instance *instance = parent_of(physical_device);
    VkResult result = FIND(next->pfnNextGetInstanceProcAddr, instance->handle,
                           CreateDevice)(physical_device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    struct layer_device *device = calloc(1, sizeof(*device));
    if (!device || !add_parent(*handle, device)) {
        FIND(next->pfnNextGetDeviceProcAddr, *handle, DestroyDevice)(*handle, allocator);
        free(device);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }

    device->handle = *handle;
    device->find_next = next->pfnNextGetDeviceProcAddr;
    describe_device(device, physical_device);
    device->state = this_layer.start_device(device, info);
    return VK_SUCCESS;
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    struct layer_device *device = take_parent(handle);
    if (device->state)
        this_layer.finish_device(device);

    device->next.DestroyDevice(handle, allocator);
    free(device);
}

static PFN_vkVoidFunction find_hook(const struct layer_hook *hooks, const char *name)
{
    for (const struct layer_hook *hook = hooks; hook->name; hook++) {
        size_t length = strlen(hook->name);
        if (!strncmp(name, hook->name, length) && (!name[length] || !strcmp(name + length, "KHR")))
            return hook->function;
    }
    return NULL;
}

static PFN_vkVoidFunction find_device_function(VkDevice handle, const char *name)
{
    static const struct layer_hook own[] = {
        HOOK(DestroyDevice, destroy_device),
        HOOK(GetDeviceProcAddr, find_device_function),
        {0},
    };
    const struct layer_device *device = layer_device_of(handle);
    PFN_vkVoidFunction next = device->find_next(handle, name);
    PFN_vkVoidFunction hook = find_hook(own, name);

    for (size_t i = 0; this_layer.hooks[i] && device->state && next && !hook; i++)
        hook = find_hook(this_layer.hooks[i], name);
    return hook ? hook : next;
}

/* VK_EXT_debug_utils belongs to the instance, so the loader asks here for its commands. */
static PFN_vkVoidFunction find_instance_function(VkInstance handle, const char *name)
{
    static const struct layer_hook own[] = {
        HOOK(CreateDevice, create_device),
        HOOK(CreateInstance, create_instance),
        HOOK(DestroyInstance, destroy_instance),
        HOOK(GetDeviceProcAddr, find_device_function),
        HOOK(GetInstanceProcAddr, find_instance_function),
        {0},
    };
    PFN_vkVoidFunction hook = find_hook(own, name);
    if (hook || !handle)
        return hook;

    const struct layer_instance *instance = parent_of(handle);
    PFN_vkVoidFunction next = instance->find_next(handle, name);
    for (size_t i = 0; this_layer.hooks[i] && strstr(name, "DebugUtils") && next && !hook; i++)
        hook = find_hook(this_layer.hooks[i], name);
    return hook ? hook : next;
}

EXPORTED VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    if (pVersionStruct->loaderLayerInterfaceVersion < LOADER_INTERFACE_VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;

    pVersionStruct->loaderLayerInterfaceVersion = LOADER_INTERFACE_VERSION;
    pVersionStruct->pfnGetInstanceProcAddr = find_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = find_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
