#include "icd/vk/instance.h"

#include "compiler/compiler.h"

VkResult scoria_EnumerateInstanceVersion(uint32_t *version)
{
    *version = API_VERSION;
    return VK_SUCCESS;
}

VkResult scoria_EnumerateInstanceExtensionProperties(const char *layer, uint32_t *count,
                                                     VkExtensionProperties *properties)
{
    bool offered[EXTENSION_COUNT];
    select_extensions(EXTENSION_OF_INSTANCE, offered);
    return layer ? VK_ERROR_LAYER_NOT_PRESENT : list_extensions(offered, count, properties);
}

VkResult scoria_CreateInstance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    struct winsys_adapter adapters[WINSYS_MAX_ADAPTERS];
    unsigned adapter_count = winsys_find_adapters(adapters);

    allocator = choose_allocator(allocator, &default_allocator);
    struct instance *instance =
        host_alloc(allocator, sizeof(*instance) + adapter_count * sizeof(struct physical_device),
                   VK_SYSTEM_ALLOCATION_SCOPE_INSTANCE);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    bool offered[EXTENSION_COUNT];
    select_extensions(EXTENSION_OF_INSTANCE, offered);
    VkResult result = enable_extensions(offered, info->ppEnabledExtensionNames,
                                        info->enabledExtensionCount, instance->extensions);
    if (result != VK_SUCCESS) {
        host_free(allocator, instance);
        return result;
    }

    const VkApplicationInfo *application = info->pApplicationInfo;
    set_loader_magic_value(instance);
    instance->allocator = *allocator;
    instance->api_version = MAX(application ? application->apiVersion : 0, VK_API_VERSION_1_0);
    instance->compiler_debug = compiler_debug_from_environment();

    for (unsigned i = 0; i < adapter_count; i++) {
        struct physical_device *next = &instance->physical_devices[instance->physical_device_count];
        instance->physical_device_count += physical_device_init(next, instance, &adapters[i]);
    }

    *handle = instance_to_handle(instance);
    return VK_SUCCESS;
}

void scoria_DestroyInstance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    host_free(choose_allocator(allocator, &default_allocator), instance_from_handle(handle));
}

VkResult scoria_EnumeratePhysicalDevices(VkInstance handle, uint32_t *count,
                                         VkPhysicalDevice *devices)
{
    struct instance *instance = instance_from_handle(handle);
    struct out_array out = OUT_ARRAY(devices, count);
    for (uint32_t i = 0; i < instance->physical_device_count; i++) {
        VkPhysicalDevice *device = out_array_add(&out);
        if (device)
            *device = physical_device_to_handle(&instance->physical_devices[i]);
    }
    return out.result;
}

VkResult scoria_EnumeratePhysicalDeviceGroups(VkInstance handle, uint32_t *count,
                                              VkPhysicalDeviceGroupProperties *groups)
{
    struct instance *instance = instance_from_handle(handle);
    struct out_array out = OUT_ARRAY(groups, count);
    for (uint32_t i = 0; i < instance->physical_device_count; i++) {
        VkPhysicalDeviceGroupProperties *group = out_array_add(&out);
        if (group)
            *group = (VkPhysicalDeviceGroupProperties){
                .sType = group->sType,
                .pNext = group->pNext,
                .physicalDeviceCount = 1,
                .physicalDevices = {physical_device_to_handle(&instance->physical_devices[i])},
            };
    }
    return out.result;
}
