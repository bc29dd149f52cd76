/* The driver's side of the loader's interface, and the look-up of commands by name. */
#include "icd/vk/device.h"

#define OLDEST_INTERFACE 5
#define NEWEST_INTERFACE 7

/* The only symbols that the driver exports. */
EXPORTED VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *);
EXPORTED PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance, const char *);
EXPORTED PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance, const char *);

static bool instance_offers(const struct instance *instance, const struct entry_point *entry)
{
    if (entry->level == LEVEL_GLOBAL)
        return true;
    if (!instance)
        return entry->function == (PFN_vkVoidFunction)scoria_GetInstanceProcAddr;

    return entry->core_version || extensions[entry->extension].kind != EXTENSION_OF_INSTANCE ||
           instance->extensions[entry->extension];
}

PFN_vkVoidFunction scoria_GetInstanceProcAddr(VkInstance instance, const char *name)
{
    const struct entry_point *entry = find_entry_point(name);
    return entry && instance_offers(instance_from_handle(instance), entry) ? entry->function : NULL;
}

PFN_vkVoidFunction scoria_GetDeviceProcAddr(VkDevice handle, const char *name)
{
    const struct device *device = device_from_handle(handle);
    const struct entry_point *entry = find_entry_point(name);
    if (!entry || entry->level != LEVEL_DEVICE)
        return NULL;

    bool is_offered = entry->core_version
                          ? entry->core_version <= device->physical->instance->api_version
                          : device->extensions[entry->extension] ||
                                device->physical->instance->extensions[entry->extension];
    return is_offered ? entry->function : NULL;
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
    if (*version < OLDEST_INTERFACE)
        return VK_ERROR_INCOMPATIBLE_DRIVER;

    *version = MIN(*version, NEWEST_INTERFACE);
    return VK_SUCCESS;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): vk_icd.h has a typo. */
PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name)
{
    const struct entry_point *entry = find_entry_point(name);
    if (!entry || entry->level != LEVEL_PHYSICAL_DEVICE)
        return NULL;
    return scoria_GetInstanceProcAddr(instance, name);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
    /* From interface 7 on, the loader may ask for its own functions here. */
    if (name && !strcmp(name, "vk_icdNegotiateLoaderICDInterfaceVersion"))
        return (PFN_vkVoidFunction)vk_icdNegotiateLoaderICDInterfaceVersion;
    if (name && !strcmp(name, "vk_icdGetPhysicalDeviceProcAddr"))
        return (PFN_vkVoidFunction)vk_icdGetPhysicalDeviceProcAddr;

    return scoria_GetInstanceProcAddr(instance, name);
}
