/* Instances and devices: how they are found, what they say of themselves, and what they refuse. */
#include "tests/vulkan/adder.h"

#include <stdlib.h>

static uint32_t count_devices(void)
{
    VkInstance instance = gpu_create_instance();
    uint32_t count = 0;
    vkEnumeratePhysicalDevices(instance, &count, NULL);
    vkDestroyInstance(instance, NULL);
    return count;
}

TEST(device_setting_ignores_case_and_names_the_valid_values)
{
    setenv("SCORIA_DEVICE", " VanGogh ", true);
    CHECK_EQUAL(count_devices(), 1);

    setenv("SCORIA_DEVICE", "navi99", true);
    check_begin_capture();
    CHECK_EQUAL(count_devices(), 0);
    CHECK_CONTAINS(check_end_capture(), "'navi99'; the valid ones are navi21, vangogh");
}

GPU_TEST(model_says_what_it_is)
{
    VkPhysicalDeviceDriverProperties driver =
        INFO(PHYSICAL_DEVICE_DRIVER_PROPERTIES, .pNext = NULL);
    VkPhysicalDeviceProperties2 device = INFO(PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver);
    vkGetPhysicalDeviceProperties2(gpu->physical, &device);

    CHECK_EQUAL(device.properties.deviceType, VK_PHYSICAL_DEVICE_TYPE_CPU);
    CHECK_CONTAINS(device.properties.deviceName, gpu->model);
    CHECK_CONTAINS(device.properties.deviceName, "model");
    CHECK_CONTAINS(driver.driverName, "Scoria");
    CHECK_EQUAL(driver.conformanceVersion.major, 0);
}

GPU_TEST(debug_setting_reaches_the_compiler)
{
    setenv("SCORIA_DEBUG", "asm", true);
    gpu_reopen(gpu, false);

    check_begin_capture();
    gpu_pipeline(gpu, "shaders/add", NULL);
    CHECK_CONTAINS(check_end_capture(), " ; ");
}

GPU_TEST(shader_clocks_do_not_run_backwards)
{
    uint64_t times[4];
    struct buffer buffer = gpu_buffer(gpu, sizeof(times));
    gpu_run(gpu, gpu_pipeline(gpu, "shaders/clock", NULL), &buffer, 1, 1);

    memcpy(times, buffer.bytes, sizeof(times));
    CHECK(times[1] && times[0] <= times[1]);
    CHECK(times[3] && times[2] <= times[3]);
}

GPU_TEST(sm_built_ins_agree_with_the_properties_or_do_not_compile)
{
    /* The shader is invalid on a device without the extension. */
    if (!gpu_is_nvidia(gpu))
        gpu_leave_validation(gpu);

    const uint32_t group_count = 4;
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV cores =
        INFO(PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV, .pNext = NULL);
    VkPhysicalDeviceProperties2 properties = INFO(PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &cores);
    vkGetPhysicalDeviceProperties2(gpu->physical, &properties);

    VkShaderModuleCreateInfo code = gpu_read_shader("shaders/cores");
    VkPipeline pipeline;
    check_begin_capture();
    VkResult result = gpu_try_pipeline(gpu, &code, NULL, &pipeline);
    check_end_capture();
    free((void *)code.pCode);
    CHECK_EQUAL(result, gpu_is_nvidia(gpu) ? VK_SUCCESS : VK_ERROR_UNKNOWN);
    if (result != VK_SUCCESS)
        return;

    struct buffer places = gpu_buffer(gpu, group_count * sizeof(uint32_t[64][4]));
    gpu_run(gpu, pipeline, &places, 1, group_count);
    for (uint32_t i = 0; i < group_count * 64; i++) {
        const uint32_t *place = &places.words[4 * i];
        CHECK_EQUAL(place[1], cores.shaderSMCount);
        CHECK_EQUAL(place[3], cores.shaderWarpsPerSM);
        CHECK(place[0] < place[1] && place[2] < place[3]);
    }
}

static VkResult try_device(struct gpu *gpu, const void *features, const char *extension,
                           VkDevice *device)
{
    VkDeviceQueueCreateInfo queue =
        INFO(DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1});
    VkDeviceCreateInfo info =
        INFO(DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1,
             .pQueueCreateInfos = &queue, .enabledExtensionCount = !!extension,
             .ppEnabledExtensionNames = &extension);
    return vkCreateDevice(gpu->physical, &info, NULL, device);
}

GPU_TEST(invalid_feature_is_refused_by_name)
{
    VkPhysicalDeviceVulkan11Features features =
        INFO(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .protectedMemory = true);
    VkDevice device;

    check_begin_capture();
    CHECK_EQUAL(try_device(gpu, &features, NULL, &device), VK_ERROR_FEATURE_NOT_PRESENT);
    CHECK_CONTAINS(check_end_capture(), "protectedMemory");
}

GPU_TEST(only_enabled_extensions_have_commands)
{
    CHECK(vkGetDeviceProcAddr(gpu->device, "vkCmdPushDescriptorSetKHR"));
    CHECK(vkGetDeviceProcAddr(gpu->device, "vkQueueSubmit2"));
    CHECK(!vkGetDeviceProcAddr(gpu->device, "vkQueueSubmit2KHR"));
    CHECK(!vkGetDeviceProcAddr(gpu->device, "vkNoSuchCommand"));
}

GPU_TEST(later_name_of_an_extension_has_its_own_commands)
{
    /* Debian 12's layer does not know the name. */
    gpu_leave_validation(gpu);

    VkDevice device;
    CHECK_VK(try_device(gpu, NULL, "VK_KHR_line_rasterization", &device));

    CHECK(vkGetDeviceProcAddr(device, "vkCmdSetLineStippleKHR"));
    CHECK(!vkGetDeviceProcAddr(device, "vkCmdSetLineStippleEXT"));
    vkDestroyDevice(device, NULL);
}

GPU_TEST(invalid_command_of_an_absent_feature_is_refused_by_name)
{
    check_begin_capture();
    CHECK_EQUAL(vkQueueBindSparse(gpu->queues[0], 0, NULL, VK_NULL_HANDLE),
                VK_ERROR_FEATURE_NOT_PRESENT);
    CHECK_CONTAINS(check_end_capture(), "vkQueueBindSparse needs a feature");
}

GPU_TEST(invalid_allocation_size_is_out_of_memory)
{
    VkMemoryAllocateInfo info = INFO(MEMORY_ALLOCATE_INFO, .allocationSize = UINT64_MAX);
    VkDeviceMemory memory;
    CHECK_EQUAL(vkAllocateMemory(gpu->device, &info, NULL, &memory), VK_ERROR_OUT_OF_DEVICE_MEMORY);
}

static uint64_t private_data(struct gpu *gpu, uint64_t buffer, VkPrivateDataSlot slot)
{
    uint64_t value;
    vkGetPrivateData(gpu->device, VK_OBJECT_TYPE_BUFFER, buffer, slot, &value);
    return value;
}

GPU_TEST(private_data_belongs_to_one_slot_and_one_object)
{
    const VkObjectType type = VK_OBJECT_TYPE_BUFFER;
    uint64_t first = (uint64_t)gpu_buffer(gpu, 4).handle;
    uint64_t second = (uint64_t)gpu_buffer(gpu, 4).handle;
    VkPrivateDataSlotCreateInfo info = INFO(PRIVATE_DATA_SLOT_CREATE_INFO, .flags = 0);
    VkPrivateDataSlot lasting = gpu_private_data_slot(gpu);
    CHECK_VK(vkSetPrivateData(gpu->device, type, first, lasting, 33));

    for (unsigned round = 0; round < 2; round++) {
        VkPrivateDataSlot slot;
        CHECK_VK(vkCreatePrivateDataSlot(gpu->device, &info, NULL, &slot));
        CHECK_EQUAL(private_data(gpu, first, slot), 0);

        CHECK_VK(vkSetPrivateData(gpu->device, type, first, slot, 11));
        CHECK_VK(vkSetPrivateData(gpu->device, type, second, slot, 22));
        CHECK_EQUAL(private_data(gpu, first, slot), 11);
        CHECK_EQUAL(private_data(gpu, second, slot), 22);
        vkDestroyPrivateDataSlot(gpu->device, slot, NULL);
    }

    CHECK_EQUAL(private_data(gpu, first, lasting), 33);
    CHECK_EQUAL(private_data(gpu, second, lasting), 0);
}

GPU_TEST(invalid_image_usage_of_an_absent_extension_is_ignored)
{
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT;
    VkImageFormatProperties properties;
    CHECK_VK(vkGetPhysicalDeviceImageFormatProperties(gpu->physical, VK_FORMAT_R8G8B8A8_UNORM,
                                                      VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
                                                      usage, 0, &properties));
}
