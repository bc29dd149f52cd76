/* A scene for each desktop: one frame through a swapchain. */
#include "tests/vulkan/faults/scenes.h"
#include "tests/vulkan/sharing/desktop.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define MAX_IMAGES 8

static void show_white_frame(struct gpu *gpu, VkSwapchainKHR swapchain)
{
    VkSemaphore acquired = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);
    VkSemaphore drawn = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);
    VkFence fence = gpu_fence(gpu, 0);
    VkImage images[MAX_IMAGES];
    uint32_t index;

    CHECK_VK(vkGetSwapchainImagesKHR(gpu->device, swapchain, &(uint32_t){MAX_IMAGES}, images));
    CHECK_VK(vkAcquireNextImageKHR(gpu->device, swapchain, UINT64_MAX, acquired, fence, &index));
    CHECK_VK(vkWaitForFences(gpu->device, 1, &fence, true, UINT64_MAX));
    if (judge_device_is_lost())
        return;

    VkCommandBuffer commands;
    do {
        commands = gpu_begin(gpu);
        gpu_change_layout(commands, images[index], VK_IMAGE_ASPECT_COLOR_BIT,
                          VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
        vkCmdClearColorImage(commands, images[index], GENERAL, &(VkClearColorValue){{1, 1, 1, 1}},
                             1, &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
        gpu_change_layout(commands, images[index], VK_IMAGE_ASPECT_COLOR_BIT, GENERAL,
                          VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    } while (must_record_again(gpu, commands));

    VkPresentInfoKHR info =
        INFO(PRESENT_INFO_KHR, .waitSemaphoreCount = 1, .pWaitSemaphores = &drawn,
             .swapchainCount = 1, .pSwapchains = &swapchain, .pImageIndices = &index);
    CHECK_SUBMIT(gpu->queues[0], .wait = acquired, .commands = commands, .signal = drawn);
    CHECK_VK(vkQueuePresentKHR(gpu->queues[1], &info));
    CHECK_VK(vkDeviceWaitIdle(gpu->device));
}

static void play_swapchain(struct gpu *gpu, const void *argument)
{
    const struct desktop *desktop = argument;
    const VkExtent2D extent = CANVAS_AREA.extent;
    VkSwapchainCreateInfoKHR info =
        swapchain_describe(desktop->open(gpu->instance, desktop->variant, extent), extent);

    VkSwapchainKHR swapchain;
    CHECK_VK(vkCreateSwapchainKHR(gpu->device, &info, NULL, &swapchain));
    show_white_frame(gpu, swapchain);

    uint32_t shown[CANVAS_TEXELS];
    if (desktop->read && !judge_device_is_lost()) {
        CHECK(desktop->read(extent, shown));
        CHECK_EQUAL(shown[CANVAS_TEXELS - 1], WHITE);
    }

    vkDestroySwapchainKHR(gpu->device, swapchain, NULL);
    vkDestroySurfaceKHR(gpu->instance, info.surface, NULL);
    if (desktop->close)
        desktop->close();
}

void add_desktop(const struct desktop *desktop)
{
    add_scene((struct scene){
        .name = desktop->name,
        .play = play_swapchain,
        .argument = desktop,
        .needs_files = desktop->needs_dma_bufs,
    });
}
