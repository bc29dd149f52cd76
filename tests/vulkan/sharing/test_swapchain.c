/* Swapchains, on each desktop. A server takes long to start, so one test has several parts. */
#include "tests/vulkan/resources.h"
#include "tests/vulkan/sharing/desktop.h"
#include "tests/vulkan/syncs.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define MAX_IMAGES 8
#define MAX_PIXELS (SCREEN_WIDTH * SCREEN_HEIGHT)
#define COLOR_MASK 0xffffff

/* A server shows a frame when it likes. */
#define PATIENCE_S 10
#define LOOK_PERIOD_US 5000

/* Neither has rows of a multiple of 256 bytes. */
static const VkExtent2D first_extent = {50, 30};
static const VkExtent2D second_extent = {74, 52};

struct show {
    const struct desktop *desktop;
    struct gpu gpu;
    VkSurfaceKHR surface;
    struct buffer picture;
    VkFence fence;
    uint32_t frame;
};

struct chain {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    uint32_t image_count;
    VkImage images[MAX_IMAGES];
};

static struct chain make_chain(struct show *show, const VkSwapchainCreateInfoKHR *info)
{
    struct chain chain = {.extent = info->imageExtent, .image_count = MAX_IMAGES};
    VkSurfaceCapabilitiesKHR limits;

    CHECK_VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(show->gpu.physical, show->surface, &limits));
    CHECK_EQUAL(limits.currentExtent.width,
                show->desktop->resize ? chain.extent.width : UINT32_MAX);

    CHECK_VK(vkCreateSwapchainKHR(show->gpu.device, info, NULL, &chain.handle));
    CHECK_VK(
        vkGetSwapchainImagesKHR(show->gpu.device, chain.handle, &chain.image_count, chain.images));
    return chain;
}

static void destroy_chain(struct show *show, const struct chain *chain)
{
    CHECK_VK(vkDeviceWaitIdle(show->gpu.device));
    vkDestroySwapchainKHR(show->gpu.device, chain->handle, NULL);
}

static VkResult acquire(struct show *show, const struct chain *chain, uint64_t timeout_ns,
                        uint32_t *index)
{
    VkDevice device = show->gpu.device;
    VkResult result = vkAcquireNextImageKHR(device, chain->handle, timeout_ns, VK_NULL_HANDLE,
                                            show->fence, index);

    if (result == VK_SUCCESS) {
        CHECK_VK(vkWaitForFences(device, 1, &show->fence, true, UINT64_MAX));
        CHECK_VK(vkResetFences(device, 1, &show->fence));
    }
    return result;
}

/* Draws a new picture on one queue, and presents it on the other. `acquired` may be null. */
static VkResult present(struct show *show, const struct chain *chain, uint32_t index, VkImage image,
                        VkSemaphore acquired)
{
    struct gpu *gpu = &show->gpu;
    uint64_t seed = ++show->frame;

    CHECK_VK(vkQueueWaitIdle(gpu->queues[0]));

    /* Weston's screenshots are divided by alpha, even that of an opaque window. */
    for (unsigned i = 0; i < MAX_PIXELS; i++)
        show->picture.words[i] = check_random(&seed) | ~COLOR_MASK;

    VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {chain->extent.width, chain->extent.height, 1}};
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_change_layout(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_UNDEFINED,
                      VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyBufferToImage(commands, show->picture.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &region);
    gpu_change_layout(commands, image, VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_LAYOUT_GENERAL,
                      VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    gpu_end(commands);

    VkSemaphore drawn = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_BINARY, 0);
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo submission =
        INFO(SUBMIT_INFO, .waitSemaphoreCount = acquired ? 1 : 0, .pWaitSemaphores = &acquired,
             .pWaitDstStageMask = &stages, .commandBufferCount = 1, .pCommandBuffers = &commands,
             .signalSemaphoreCount = 1, .pSignalSemaphores = &drawn);
    CHECK_VK(vkQueueSubmit(gpu->queues[0], 1, &submission, VK_NULL_HANDLE));

    VkResult own = VK_INCOMPLETE;
    VkPresentInfoKHR info = INFO(
        PRESENT_INFO_KHR, .waitSemaphoreCount = 1, .pWaitSemaphores = &drawn, .swapchainCount = 1,
        .pSwapchains = &chain->handle, .pImageIndices = &index, .pResults = &own);
    VkResult result = vkQueuePresentKHR(gpu->queues[1], &info);
    CHECK_EQUAL(own, result);
    return result;
}

static void show_frames(struct show *show, const struct chain *chain, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        VkSemaphore acquired = gpu_semaphore(&show->gpu, VK_SEMAPHORE_TYPE_BINARY, 0);
        uint32_t index;

        CHECK_VK(vkAcquireNextImageKHR(show->gpu.device, chain->handle, UINT64_MAX, acquired,
                                       VK_NULL_HANDLE, &index));
        CHECK_VK(present(show, chain, index, chain->images[index], acquired));
    }
}

static void expect_last_picture(const struct show *show, VkExtent2D extent)
{
    static uint32_t shown[MAX_PIXELS];
    if (!show->desktop->read)
        return;

    for (time_t start = time(NULL); time(NULL) - start < PATIENCE_S;) {
        bool is_same = show->desktop->read(extent, shown);

        for (unsigned i = 0; i < extent.width * extent.height; i++)
            is_same &= !((shown[i] ^ show->picture.words[i]) & COLOR_MASK);
        if (is_same)
            return;
        usleep(LOOK_PERIOD_US);
    }
    FAIL("the server does not show frame %u", show->frame);
}

/* ---- The parts ---- */

static void show_in_every_mode(struct show *show)
{
    VkPresentModeKHR modes[4];
    uint32_t count = ARRAY_LENGTH(modes);

    CHECK_VK(vkGetPhysicalDeviceSurfacePresentModesKHR(show->gpu.physical, show->surface, &count,
                                                       modes));
    CHECK(count >= 2);

    for (uint32_t i = 0; i < count; i++) {
        VkSwapchainCreateInfoKHR info = swapchain_describe(show->surface, first_extent);
        info.presentMode = modes[i];

        struct chain chain = make_chain(show, &info);
        show_frames(show, &chain, chain.image_count + 1);
        expect_last_picture(show, first_extent);
        destroy_chain(show, &chain);
    }
}

static void run_out_of_images(struct show *show)
{
    VkSwapchainCreateInfoKHR info = swapchain_describe(show->surface, first_extent);
    struct chain chain = make_chain(show, &info);
    uint32_t index;
    uint32_t seen = 0;

    for (uint32_t i = 0; i < chain.image_count; i++) {
        CHECK_VK(acquire(show, &chain, 0, &index));
        seen |= 1U << index;
    }
    CHECK_EQUAL(seen, low_bits(chain.image_count));
    CHECK_EQUAL(acquire(show, &chain, 0, &index), VK_NOT_READY);
    CHECK_EQUAL(acquire(show, &chain, 1000, &index), VK_TIMEOUT);
    destroy_chain(show, &chain);
}

static void draw_through_an_alias(struct show *show)
{
    VkDevice device = show->gpu.device;
    VkSwapchainCreateInfoKHR info = swapchain_describe(show->surface, first_extent);
    struct chain chain = make_chain(show, &info);
    uint32_t index;
    CHECK_VK(acquire(show, &chain, UINT64_MAX, &index));

    VkImageSwapchainCreateInfoKHR like =
        INFO(IMAGE_SWAPCHAIN_CREATE_INFO_KHR, .swapchain = chain.handle);
    VkImageCreateInfo image_info =
        INFO(IMAGE_CREATE_INFO, .pNext = &like, .imageType = VK_IMAGE_TYPE_2D,
             .format = info.imageFormat, .extent = {chain.extent.width, chain.extent.height, 1},
             .mipLevels = 1, .arrayLayers = 1, .samples = 1, .usage = info.imageUsage);
    VkImage alias;
    CHECK_VK(vkCreateImage(device, &image_info, NULL, &alias));

    VkBindImageMemorySwapchainInfoKHR which =
        INFO(BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR, .swapchain = chain.handle, .imageIndex = index);

    /* The swapchain's image takes the place of the offset too. */
    VkBindImageMemoryInfo bind =
        INFO(BIND_IMAGE_MEMORY_INFO, .pNext = &which, .image = alias, .memoryOffset = 1 << 20);
    CHECK_VK(vkBindImageMemory2(device, 1, &bind));

    CHECK_VK(present(show, &chain, index, alias, VK_NULL_HANDLE));
    expect_last_picture(show, first_extent);
    CHECK_VK(vkDeviceWaitIdle(device));
    vkDestroyImage(device, alias, NULL);
    destroy_chain(show, &chain);
}

static void resize(struct show *show)
{
    VkSwapchainCreateInfoKHR info = swapchain_describe(show->surface, first_extent);
    struct chain old = make_chain(show, &info);
    uint32_t index;

    /* Elsewhere, the window follows the swapchain. */
    if (show->desktop->resize) {
        CHECK_VK(acquire(show, &old, UINT64_MAX, &index));
        show->desktop->resize(second_extent);
        CHECK_EQUAL(present(show, &old, index, old.images[index], VK_NULL_HANDLE),
                    VK_ERROR_OUT_OF_DATE_KHR);
        CHECK_EQUAL(acquire(show, &old, 0, &index), VK_ERROR_OUT_OF_DATE_KHR);
    }

    const VkFormat formats[] = {VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_B8G8R8A8_UNORM};
    VkImageFormatListCreateInfo views =
        INFO(IMAGE_FORMAT_LIST_CREATE_INFO, .viewFormatCount = 2, .pViewFormats = formats);
    info = swapchain_describe(show->surface, second_extent);
    info.pNext = &views;
    info.flags = VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR;
    info.imageFormat = VK_FORMAT_B8G8R8A8_SRGB;
    info.oldSwapchain = old.handle;

    struct chain chain = make_chain(show, &info);
    destroy_chain(show, &old);
    show_frames(show, &chain, 1);
    expect_last_picture(show, second_extent);
    destroy_chain(show, &chain);
}

static void lose_the_window(struct show *show)
{
    VkSwapchainCreateInfoKHR info = swapchain_describe(show->surface, second_extent);
    struct chain chain = make_chain(show, &info);
    VkSurfaceCapabilitiesKHR limits;
    uint32_t index;

    show_frames(show, &chain, 1);
    CHECK_VK(acquire(show, &chain, UINT64_MAX, &index));
    show->desktop->lose();

    CHECK_EQUAL(present(show, &chain, index, chain.images[index], VK_NULL_HANDLE),
                VK_ERROR_SURFACE_LOST_KHR);
    CHECK_EQUAL(acquire(show, &chain, 0, &index), VK_ERROR_SURFACE_LOST_KHR);
    CHECK_EQUAL(
        vkGetPhysicalDeviceSurfaceCapabilitiesKHR(show->gpu.physical, show->surface, &limits),
        VK_ERROR_SURFACE_LOST_KHR);
    destroy_chain(show, &chain);
}

/* ---- The tests ---- */

static void run_show(const struct desktop *desktop, const char *model)
{
    struct show show = {.desktop = desktop, .gpu = open_with_extensions(model)};
    VkBool32 is_supported;

    show.surface = desktop->open(show.gpu.instance, desktop->variant, first_extent);
    show.picture = gpu_buffer(&show.gpu, MAX_PIXELS * sizeof(uint32_t));
    show.fence = gpu_fence(&show.gpu, 0);
    CHECK_VK(
        vkGetPhysicalDeviceSurfaceSupportKHR(show.gpu.physical, 0, show.surface, &is_supported));
    CHECK(is_supported);

    show_in_every_mode(&show);
    run_out_of_images(&show);
    draw_through_an_alias(&show);
    resize(&show);
    if (desktop->lose)
        lose_the_window(&show);

    vkDestroySurfaceKHR(show.gpu.instance, show.surface, NULL);
    if (desktop->close)
        desktop->close();
    gpu_close(&show.gpu);
}

static void run_on_amdgpu(const void *desktop)
{
    run_show(desktop, "navi21");
}

static void run_on_nouveau(const void *desktop)
{
    run_show(desktop, "ga104");
}

static void run_on_nvrm(const void *desktop)
{
    run_show(desktop, "gh100");
}

static void add_test(const struct desktop *desktop, const char *model, void (*run)(const void *))
{
    char name[128];

    snprintf(name, sizeof(name), "swapchains with %s on %s", desktop->name, model);
    check_add(name, run, desktop);
}

void add_desktop(const struct desktop *desktop)
{
    add_test(desktop, "navi21", run_on_amdgpu);
    add_test(desktop, "ga104", run_on_nouveau);
    if (!desktop->needs_dma_bufs)
        add_test(desktop, "gh100", run_on_nvrm);
}
