/* The fixture's instance and device, and what they own. */
#include "tests/vulkan/fixture.h"

#include <stdlib.h>

#define NVIDIA_VENDOR_ID 0x10de

struct owned {
    struct owned *next;
    VkObjectType type;
    uint64_t handle;
};

static bool (*judge)(const char *call, VkResult result);

void gpu_set_judge(bool (*must_repeat)(const char *call, VkResult result))
{
    judge = must_repeat;
}

bool gpu_must_repeat(const char *file, int line, const char *call, VkResult result)
{
    if (judge)
        return judge(call, result);

    check_equal(file, line, call, result, VK_SUCCESS);
    return false;
}

void gpu_choose_driver(void)
{
    setenv("VK_DRIVER_FILES", ICD_MANIFEST, true);
    setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", true);
}

VkInstance gpu_create_instance(void)
{
    gpu_choose_driver();

    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VkInstanceCreateInfo info =
        INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application, .enabledExtensionCount = 1,
             .ppEnabledExtensionNames = (const char *const[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME});
    VkInstance instance;
    CHECK_VK(vkCreateInstance(&info, NULL, &instance));
    return instance;
}

bool gpu_is_nvidia(const struct gpu *gpu)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    return properties.vendorID == NVIDIA_VENDOR_ID;
}

void gpu_read_features(const struct gpu *gpu, struct core_features *core, void *others)
{
    *core = (struct core_features){
        .v10 = INFO(PHYSICAL_DEVICE_FEATURES_2, .pNext = &core->v11),
        .v11 = INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &core->v12),
        .v12 = INFO(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &core->v13),
        .v13 = INFO(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = others),
    };
    vkGetPhysicalDeviceFeatures2(gpu->physical, &core->v10);
    core->v10.features.robustBufferAccess = false;
}

void gpu_create_device_from(struct gpu *gpu, VkDeviceCreateInfo info, uint32_t queue_count,
                            const VkAllocationCallbacks *allocator)
{
    const float priorities[GPU_QUEUES] = {0};
    VkDeviceQueueCreateInfo queues =
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = queue_count, .pQueuePriorities = priorities);
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queues;
    CHECK_VK(vkCreateDevice(gpu->physical, &info, allocator, &gpu->device));

    for (uint32_t i = 0; i < queue_count; i++)
        vkGetDeviceQueue(gpu->device, 0, i, &gpu->queues[i]);
    gpu_create_objects(gpu);
}

void gpu_create_device(struct gpu *gpu, bool robust_buffer_access)
{
    static const char *const extensions[] = {
        VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME,
        VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME,
        VK_EXT_ROBUSTNESS_2_EXTENSION_NAME,
        VK_EXT_INDEX_TYPE_UINT8_EXTENSION_NAME,
        VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME,
        VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME,
        VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
        VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME,
        VK_KHR_SHADER_CLOCK_EXTENSION_NAME,
        VK_NV_COMPUTE_SHADER_DERIVATIVES_EXTENSION_NAME,
        VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME, /* last, to be left out for other vendors */
    };
    bool is_nvidia = gpu_is_nvidia(gpu);

    VkPhysicalDeviceShaderSMBuiltinsFeaturesNV cores =
        INFO(PHYSICAL_DEVICE_SHADER_SM_BUILTINS_FEATURES_NV, .pNext = NULL);
    VkPhysicalDevicePipelineRobustnessFeaturesEXT robustness =
        INFO(PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT, .pNext = is_nvidia ? &cores : NULL);
    VkPhysicalDeviceShaderClockFeaturesKHR clock =
        INFO(PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR, .pNext = &robustness);
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables =
        INFO(PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, .pNext = &clock);
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions =
        INFO(PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT, .pNext = &executables);
    VkPhysicalDeviceIndexTypeUint8FeaturesEXT indices =
        INFO(PHYSICAL_DEVICE_INDEX_TYPE_UINT8_FEATURES_EXT, .pNext = &conditions);
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback =
        INFO(PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, .pNext = &indices);
    VkPhysicalDeviceCustomBorderColorFeaturesEXT borders =
        INFO(PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT, .pNext = &feedback);
    VkPhysicalDeviceRobustness2FeaturesEXT bounds =
        INFO(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT, .pNext = &borders);
    VkPhysicalDeviceComputeShaderDerivativesFeaturesNV derivatives =
        INFO(PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV, .pNext = &bounds);
    struct core_features core;
    gpu_read_features(gpu, &core, &derivatives);
    core.v10.features.robustBufferAccess = robust_buffer_access;
    bounds.robustBufferAccess2 = false;

    VkDeviceCreateInfo info = INFO(DEVICE_CREATE_INFO, .pNext = &core.v10,
                                   .enabledExtensionCount = ARRAY_LENGTH(extensions) - !is_nvidia,
                                   .ppEnabledExtensionNames = extensions);
    gpu_create_device_from(gpu, info, GPU_QUEUES, NULL);
    gpu->extension_usages = GPU_EXTENSION_USAGES;
}

static void create_usual_layout(struct gpu *gpu)
{
    VkDescriptorSetLayoutBinding bindings[GPU_BINDINGS];
    for (uint32_t i = 0; i < GPU_BINDINGS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT, NULL};

    gpu->set_layout = gpu_plain_set_layout(gpu, bindings, GPU_BINDINGS);
    gpu->layout = gpu_pipeline_layout(gpu, &gpu->set_layout, 1);
}

static void create_command_pool(struct gpu *gpu)
{
    VkCommandPoolCreateInfo pool =
        INFO(COMMAND_POOL_CREATE_INFO, .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    CHECK_VK(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->command_pool));
}

void gpu_open(struct gpu *gpu, bool robust_buffer_access)
{
    if (gpu->model)
        setenv("SCORIA_DEVICE", gpu->model, true);
    else
        unsetenv("SCORIA_DEVICE");
    gpu->instance = gpu_create_instance();

    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(gpu->instance, &count, &gpu->physical) >= VK_SUCCESS);
    CHECK_EQUAL(count, 1);
    gpu_create_device(gpu, robust_buffer_access);
}

void gpu_create_objects(struct gpu *gpu)
{
    create_usual_layout(gpu);
    create_command_pool(gpu);
}

struct gpu gpu_share(const struct gpu *gpu)
{
    struct gpu shared = *gpu;
    shared.owned = NULL;
    create_command_pool(&shared);
    return shared;
}

void gpu_own(struct gpu *gpu, VkObjectType type, uint64_t handle)
{
    struct owned *owned = malloc(sizeof(*owned));
    CHECK(owned);
    *owned = (struct owned){gpu->owned, type, handle};
    gpu->owned = owned;
}

static void destroy(VkDevice device, const struct owned *owned)
{
#define DESTROY(TYPE, function, Handle)                \
    case VK_OBJECT_TYPE_##TYPE:                        \
        function(device, (Handle)owned->handle, NULL); \
        break

    switch (owned->type) {
        DESTROY(BUFFER, vkDestroyBuffer, VkBuffer);
        DESTROY(BUFFER_VIEW, vkDestroyBufferView, VkBufferView);
        DESTROY(DESCRIPTOR_POOL, vkDestroyDescriptorPool, VkDescriptorPool);
        DESTROY(DESCRIPTOR_SET_LAYOUT, vkDestroyDescriptorSetLayout, VkDescriptorSetLayout);
        DESTROY(DESCRIPTOR_UPDATE_TEMPLATE, vkDestroyDescriptorUpdateTemplate,
                VkDescriptorUpdateTemplate);
        DESTROY(DEVICE_MEMORY, vkFreeMemory, VkDeviceMemory);
        DESTROY(EVENT, vkDestroyEvent, VkEvent);
        DESTROY(FENCE, vkDestroyFence, VkFence);
        DESTROY(FRAMEBUFFER, vkDestroyFramebuffer, VkFramebuffer);
        DESTROY(IMAGE, vkDestroyImage, VkImage);
        DESTROY(IMAGE_VIEW, vkDestroyImageView, VkImageView);
        DESTROY(PIPELINE, vkDestroyPipeline, VkPipeline);
        DESTROY(PIPELINE_CACHE, vkDestroyPipelineCache, VkPipelineCache);
        DESTROY(PIPELINE_LAYOUT, vkDestroyPipelineLayout, VkPipelineLayout);
        DESTROY(PRIVATE_DATA_SLOT, vkDestroyPrivateDataSlot, VkPrivateDataSlot);
        DESTROY(QUERY_POOL, vkDestroyQueryPool, VkQueryPool);
        DESTROY(RENDER_PASS, vkDestroyRenderPass, VkRenderPass);
        DESTROY(SAMPLER, vkDestroySampler, VkSampler);
        DESTROY(SEMAPHORE, vkDestroySemaphore, VkSemaphore);
    default:
        FAIL("the fixture cannot destroy an object of type %d", owned->type);
    }
}

void gpu_destroy_objects(struct gpu *gpu)
{
    vkDestroyCommandPool(gpu->device, gpu->command_pool, NULL);
    while (gpu->owned) {
        struct owned *owned = gpu->owned;
        gpu->owned = owned->next;
        destroy(gpu->device, owned);
        free(owned);
    }
}

void gpu_destroy_device(struct gpu *gpu)
{
    gpu_destroy_objects(gpu);
    vkDestroyDevice(gpu->device, NULL);
}

void gpu_close(struct gpu *gpu)
{
    vkDeviceWaitIdle(gpu->device);
    gpu_destroy_device(gpu);
    vkDestroyInstance(gpu->instance, NULL);
}

void gpu_reopen(struct gpu *gpu, bool robust_buffer_access)
{
    gpu_close(gpu);
    gpu_open(gpu, robust_buffer_access);
}

void gpu_leave_validation(struct gpu *gpu)
{
    unsetenv("VK_INSTANCE_LAYERS");
    gpu_reopen(gpu, false);
}
