#include "tests/vulkan/extensions.h"

#include <stdlib.h>

#define MAX_EXTENSIONS 256

struct extension_list {
    uint32_t count;
    VkExtensionProperties properties[MAX_EXTENSIONS];
    const char *names[MAX_EXTENSIONS];
};

/* Of the instance, for a null device. */
static void list_extensions(VkPhysicalDevice physical, struct extension_list *list)
{
    list->count = MAX_EXTENSIONS;
    if (physical)
        CHECK_VK(
            vkEnumerateDeviceExtensionProperties(physical, NULL, &list->count, list->properties));
    else
        CHECK_VK(vkEnumerateInstanceExtensionProperties(NULL, &list->count, list->properties));

    for (uint32_t i = 0; i < list->count; i++)
        list->names[i] = list->properties[i].extensionName;
}

VkInstance create_instance_with_extensions(const VkAllocationCallbacks *allocator)
{
    static struct extension_list list;

    gpu_choose_driver();
    list_extensions(VK_NULL_HANDLE, &list);

    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VkInstanceCreateInfo info =
        INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
             .enabledExtensionCount = list.count, .ppEnabledExtensionNames = list.names);
    VkInstance instance;
    CHECK_VK(vkCreateInstance(&info, allocator, &instance));
    return instance;
}

struct gpu find_with_extensions(void)
{
    struct gpu gpu = {.instance = create_instance_with_extensions(NULL)};
    CHECK_VK(vkEnumeratePhysicalDevices(gpu.instance, &(uint32_t){1}, &gpu.physical));
    return gpu;
}

void create_device_with_extensions(struct gpu *gpu, const VkAllocationCallbacks *allocator)
{
    static struct extension_list list;
    list_extensions(gpu->physical, &list);

    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables =
        INFO(PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, .pNext = NULL);
    VkPhysicalDeviceFaultFeaturesEXT faults =
        INFO(PHYSICAL_DEVICE_FAULT_FEATURES_EXT, .pNext = &executables);
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions =
        INFO(PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT, .pNext = &faults);
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback =
        INFO(PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, .pNext = &conditions);
    VkPhysicalDeviceCustomBorderColorFeaturesEXT borders =
        INFO(PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT, .pNext = &feedback);
    struct core_features core;
    gpu_read_features(gpu, &core, &borders);

    VkDeviceCreateInfo info =
        INFO(DEVICE_CREATE_INFO, .pNext = &core.v10, .enabledExtensionCount = list.count,
             .ppEnabledExtensionNames = list.names);
    gpu_create_device_from(gpu, info, GPU_QUEUES, allocator);
    gpu->extension_usages = GPU_EXTENSION_USAGES;
}

struct gpu open_with_extensions(const char *model)
{
    setenv("SCORIA_DEVICE", model, true);
    setenv("SCORIA_CACHE", "off", true);

    struct gpu gpu = find_with_extensions();
    gpu.model = model;
    create_device_with_extensions(&gpu, NULL);
    return gpu;
}

bool has_extension(const struct gpu *gpu, const char *name)
{
    static struct extension_list list;

    list_extensions(gpu->physical, &list);
    for (uint32_t i = 0; i < list.count; i++) {
        if (!strcmp(list.names[i], name))
            return true;
    }
    return false;
}
