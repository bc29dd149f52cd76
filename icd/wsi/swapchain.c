/* Creates and destroys swapchains. */
#include "icd/wsi/swapchain.h"

#include "icd/vk/device.h"
#include "util/file.h"
#include "util/log.h"

#include <sys/mman.h>
#include <unistd.h>

/* What every GPU can read as a linear image. */
#define DMA_BUF_ROW_ALIGNMENT_B 256

static VkResult allocate(struct swapchain *swapchain, VkDeviceSize size_B,
                         enum winsys_placement placement, const void *chain, VkDeviceMemory *memory)
{
    const struct physical_device *physical = swapchain->device->physical;
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = chain,
        .allocationSize = size_B,
    };

    while (info.memoryTypeIndex < physical->memory.memoryTypeCount &&
           physical->placements[info.memoryTypeIndex] != placement)
        info.memoryTypeIndex++;
    return scoria_AllocateMemory(device_to_handle(swapchain->device), &info, &swapchain->allocator,
                                 memory);
}

static VkResult create_image(struct swapchain *swapchain, const VkSwapchainCreateInfoKHR *info,
                             struct swapchain_image *image)
{
    VkDevice device = device_to_handle(swapchain->device);
    bool is_mutable = info->flags & VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR;
    const VkImageCreateInfo image_info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_mutable
                     ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT
                     : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = info->imageFormat,
        .extent = {info->imageExtent.width, info->imageExtent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = info->imageUsage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    VkResult result = scoria_CreateImage(device, &image_info, &swapchain->allocator, &image->image);
    if (result != VK_SUCCESS)
        return result;

    VkMemoryRequirements needs;
    scoria_GetImageMemoryRequirements(device, image->image, &needs);
    result = allocate(swapchain, needs.size, WINSYS_DEVICE, NULL, &image->memory);
    if (result != VK_SUCCESS)
        return result;

    return scoria_BindImageMemory(device, image->image, image->memory, 0);
}

/* ---- Transports ---- */

static VkResult create_rows(struct swapchain *swapchain, struct swapchain_image *image)
{
    VkDevice device = device_to_handle(swapchain->device);
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = swapchain_rows_size_B(swapchain),
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    const VkExportMemoryAllocateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT,
    };

    /* In the host's memory, a server on another GPU can read it too. */
    VkResult result = scoria_CreateBuffer(device, &info, &swapchain->allocator, &image->rows);
    if (result == VK_SUCCESS)
        result = allocate(swapchain, info.size, WINSYS_HOST_CACHED,
                          swapchain->transport == TRANSPORT_DMA_BUF ? &export : NULL,
                          &image->rows_memory);
    if (result != VK_SUCCESS)
        return result;

    return scoria_BindBufferMemory(device, image->rows, image->rows_memory, 0);
}

static VkResult create_shared_memory(struct swapchain *swapchain, struct swapchain_image *image)
{
    size_t size_B = swapchain_rows_size_B(swapchain);
    if (!file_size_is_allowed(size_B))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    image->fd = memfd_create("scoria-swapchain", MFD_CLOEXEC);
    if (image->fd < 0 || ftruncate(image->fd, (off_t)size_B))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    void *map = mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, image->fd, 0);
    if (map == MAP_FAILED)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    image->shared_map = map;
    return VK_SUCCESS;
}

static VkResult start_transport(struct swapchain *swapchain, struct swapchain_image *image)
{
    VkDevice device = device_to_handle(swapchain->device);
    VkResult result = create_rows(swapchain, image);
    if (result != VK_SUCCESS)
        return result;

    if (swapchain->transport == TRANSPORT_DMA_BUF) {
        const VkMemoryGetFdInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
            .memory = image->rows_memory,
            .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT,
        };
        return scoria_GetMemoryFdKHR(device, &info, &image->fd);
    }

    result = scoria_MapMemory(device, image->rows_memory, 0, VK_WHOLE_SIZE, 0, &image->rows_map);
    if (result != VK_SUCCESS || swapchain->transport == TRANSPORT_REQUESTS)
        return result;
    return create_shared_memory(swapchain, image);
}

static void stop_transports(struct swapchain *swapchain)
{
    VkDevice device = device_to_handle(swapchain->device);

    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        struct swapchain_image *image = &swapchain->images[i];

        if (image->is_attached)
            swapchain->window.system->detach(swapchain, i);
        if (image->shared_map)
            munmap(image->shared_map, swapchain_rows_size_B(swapchain));
        if (image->fd >= 0)
            winsys_close_file(swapchain->device->winsys, image->fd);
        scoria_DestroyBuffer(device, image->rows, &swapchain->allocator);
        scoria_FreeMemory(device, image->rows_memory, &swapchain->allocator);

        *image = (struct swapchain_image){.image = image->image, .memory = image->memory, .fd = -1};
    }
}

/* VK_INCOMPLETE if the server refuses the transport. */
static VkResult start_transports(struct swapchain *swapchain)
{
    bool is_dma_buf = swapchain->transport == TRANSPORT_DMA_BUF;
    if (is_dma_buf && !swapchain->device->physical->adapter.shares_files)
        return VK_INCOMPLETE;

    swapchain->row_B = align_up((uint64_t)swapchain->extent.width * SWAPCHAIN_PIXEL_B,
                                is_dma_buf ? DMA_BUF_ROW_ALIGNMENT_B : SWAPCHAIN_PIXEL_B);

    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        struct swapchain_image *image = &swapchain->images[i];
        VkResult result = start_transport(swapchain, image);
        if (result != VK_SUCCESS)
            return result;

        image->is_attached = swapchain->window.system->attach(swapchain, i, image->fd);
        if (!image->is_attached)
            return VK_INCOMPLETE;
    }
    return VK_SUCCESS;
}

static VkResult connect_to_server(struct swapchain *swapchain)
{
    VkResult result = swapchain->window.system->open(swapchain);
    if (result != VK_SUCCESS)
        return result;

    for (; swapchain->transport != TRANSPORT_NONE; swapchain->transport++) {
        result = start_transports(swapchain);
        if (result != VK_INCOMPLETE)
            return result;
        stop_transports(swapchain);
    }
    return VK_ERROR_SURFACE_LOST_KHR;
}

/* ---- Entry points ---- */

static VkResult check_request(const struct window *window, const VkSwapchainCreateInfoKHR *info)
{
    struct window_facts facts;
    VkResult result = window->system->describe(window, &facts);
    if (result != VK_SUCCESS)
        return result;

    const char *mistake = NULL;
    if (!facts.is_presentable)
        mistake = "the window's pixels are not of 8 bits each for blue, green and red";
    else if (info->minImageCount > MAX_SWAPCHAIN_IMAGES)
        mistake = "minImageCount is above the surface's maxImageCount";
    else if (!info->imageExtent.width || !info->imageExtent.height)
        mistake = "imageExtent is empty";
    else if (info->imageFormat != VK_FORMAT_B8G8R8A8_SRGB &&
             info->imageFormat != VK_FORMAT_B8G8R8A8_UNORM)
        mistake = "imageFormat is not one of the surface's";

    if (mistake)
        log_line("vkCreateSwapchainKHR: %s", mistake);
    return mistake ? VK_ERROR_INITIALIZATION_FAILED : VK_SUCCESS;
}

static VkResult create_images(struct swapchain *swapchain, const VkSwapchainCreateInfoKHR *info)
{
    VkResult result = VK_SUCCESS;

    while (result == VK_SUCCESS &&
           swapchain->image_count < MAX(info->minImageCount, MIN_SWAPCHAIN_IMAGES)) {
        struct swapchain_image *image = &swapchain->images[swapchain->image_count++];
        image->fd = -1;
        result = create_image(swapchain, info, image);
    }
    return result;
}

/* The commands that make the parts have errors that this one may not return. */
static VkResult creation_error(VkResult result)
{
    switch (result) {
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
        return VK_ERROR_INITIALIZATION_FAILED;
    case VK_ERROR_MEMORY_MAP_FAILED:
    case VK_ERROR_TOO_MANY_OBJECTS:
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    default:
        return result;
    }
}

VkResult scoria_CreateSwapchainKHR(VkDevice device_handle, const VkSwapchainCreateInfoKHR *info,
                                   const VkAllocationCallbacks *allocator, VkSwapchainKHR *handle)
{
    struct device *device = device_from_handle(device_handle);
    const struct window *window = window_from_handle(info->surface);

    /* The old one is retired even if the new one fails. */
    if (info->oldSwapchain)
        swapchain_from_handle(info->oldSwapchain)->is_retired = true;

    VkResult result = check_request(window, info);
    if (result != VK_SUCCESS)
        return result;

    struct swapchain *swapchain = object_create(device, allocator, window->system->swapchain_B);
    if (!swapchain)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    swapchain->device = device;
    swapchain->allocator = *choose_allocator(allocator, &device->allocator);
    swapchain->window = *window;
    swapchain->extent = info->imageExtent;
    swapchain->mode = info->presentMode;
    swapchain->is_opaque = info->compositeAlpha == VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
    swapchain->transport = TRANSPORT_NONE;

    result = create_images(swapchain, info);
    if (result == VK_SUCCESS && window->system->open)
        result = connect_to_server(swapchain);
    if (result != VK_SUCCESS) {
        scoria_DestroySwapchainKHR(device_handle, swapchain_to_handle(swapchain), allocator);
        return creation_error(result);
    }

    *handle = swapchain_to_handle(swapchain);
    return VK_SUCCESS;
}

void scoria_DestroySwapchainKHR(VkDevice device, VkSwapchainKHR handle,
                                const VkAllocationCallbacks *allocator)
{
    struct swapchain *swapchain = swapchain_from_handle(handle);
    if (!swapchain)
        return;

    /* An application has no way to wait for the copies. */
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        if (swapchain->images[i].presented.value)
            device_wait_or_lose(swapchain->device, &swapchain->images[i].presented, 1, 0);
    }

    for (unsigned i = 0; i < MAX_PRESENTING_FAMILIES; i++)
        scoria_DestroyCommandPool(device, swapchain->pools[i], &swapchain->allocator);

    stop_transports(swapchain);
    if (swapchain->window.system->close)
        swapchain->window.system->close(swapchain);

    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        scoria_DestroyImage(device, swapchain->images[i].image, &swapchain->allocator);
        scoria_FreeMemory(device, swapchain->images[i].memory, &swapchain->allocator);
    }
    object_destroy(swapchain->device, allocator, swapchain);
}

VkResult scoria_GetSwapchainImagesKHR(MAYBE_UNUSED VkDevice device, VkSwapchainKHR handle,
                                      uint32_t *count, VkImage *images)
{
    const struct swapchain *swapchain = swapchain_from_handle(handle);
    struct out_array out = OUT_ARRAY(images, count);
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        VkImage *image = out_array_add(&out);
        if (image)
            *image = swapchain->images[i].image;
    }
    return out.result;
}

VkDeviceMemory swapchain_memory_to_bind(const VkBindImageMemoryInfo *info)
{
    const VkBindImageMemorySwapchainInfoKHR *alias =
        FIND_IN_CHAIN(info, BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR);

    if (!alias || !alias->swapchain)
        return VK_NULL_HANDLE;
    return swapchain_from_handle(alias->swapchain)->images[alias->imageIndex].memory;
}
