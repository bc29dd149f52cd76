/* An NVIDIA board that only computes. */
#include "tests/harness/process.h"
#include "tests/vulkan/adder.h"
#include "tests/vulkan/resources.h"

#include <stdlib.h>

static struct gpu open_board(const char *cache)
{
    gpu_choose_driver();
    setenv("VK_DRIVER_FILES", COMPUTING_MANIFEST, true);
    setenv("SCORIA_DEVICE", "gh100", true);
    setenv("SCORIA_CACHE", cache, true);

    VkApplicationInfo application = INFO(APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    VkInstanceCreateInfo info = INFO(INSTANCE_CREATE_INFO, .pApplicationInfo = &application);
    struct gpu gpu = {0};
    uint32_t count = 1;
    CHECK_VK(vkCreateInstance(&info, NULL, &gpu.instance));
    CHECK_VK(vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical));
    CHECK_EQUAL(count, 1);

    gpu_create_device(&gpu, false);
    return gpu;
}

TEST(it_has_no_queue_that_draws)
{
    struct gpu gpu = open_board("off");

    VkQueueFamilyProperties family;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &(uint32_t){1}, &family);
    CHECK_EQUAL(family.queueFlags, VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT);

    struct core_features core;
    gpu_read_features(&gpu, &core, NULL);
    const VkPhysicalDeviceFeatures *features = &core.v10.features;
    CHECK(!features->pipelineStatisticsQuery);

    /* A program may ask for these, and then only compute. */
    CHECK(features->geometryShader && features->independentBlend);
    CHECK(core.v11.multiview && core.v13.dynamicRendering);
    gpu_close(&gpu);
}

TEST(it_dispatches_and_transfers_images)
{
    struct gpu gpu = open_board("off");
    adder_try(&gpu, NULL, 7, 7);

    const VkImageAspectFlags color = VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageCreateInfo info =
        INFO(IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R32_UINT,
             .extent = {4, 1, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
             .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    VkBufferImageCopy region = {.imageSubresource = {color, 0, 0, 1}, .imageExtent = info.extent};
    struct buffer texels = gpu_buffer(&gpu, info.extent.width * sizeof(uint32_t));

    VkCommandBuffer commands = gpu_begin(&gpu);
    VkImage image = gpu_image(&gpu, commands, &info, color);
    vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){.uint32 = {42}}, 1,
                         &(VkImageSubresourceRange){color, 0, 1, 0, 1});
    gpu_barrier(commands);
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, texels.handle, 1, &region);
    gpu_finish(&gpu, commands);

    for (uint32_t i = 0; i < info.extent.width; i++)
        CHECK_EQUAL(texels.words[i], 42);
    gpu_close(&gpu);
}

/* Its ring takes about 4 GiB. */
static VkResult try_much_private_memory(void)
{
    const uint32_t length = 4096;
    struct pipeline_options options = {.specialisation = ONE_CONSTANT(0, length)};
    struct gpu gpu = open_board(process_folder());
    VkShaderModuleCreateInfo code = gpu_read_shader("shaders/scratch");

    VkPipeline pipeline;
    VkResult result = gpu_try_pipeline(&gpu, &code, &options, &pipeline);
    free((void *)code.pCode);
    gpu_close(&gpu);
    return result;
}

TEST(it_takes_no_pipeline_from_the_cache_that_only_a_larger_board_can_run)
{
    CHECK_VK(try_much_private_memory());

    setenv("COMPUTING_HAS_LITTLE_MEMORY", "1", true);
    check_begin_capture();
    VkResult result = try_much_private_memory();
    const char *log = check_end_capture();
    CHECK_EQUAL(result, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    CHECK_CONTAINS(log, "bytes of private memory");
}
