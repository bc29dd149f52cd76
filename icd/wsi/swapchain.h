/* A swapchain's images are ordinary ones, with optimal tiling. To present one, the GPU copies it to
 * rows in a buffer of the host's memory, and the transport takes those to the server. */
#ifndef ICD_WSI_SWAPCHAIN_H
#define ICD_WSI_SWAPCHAIN_H

#include "icd/wsi/surface.h"

#define MAX_PRESENTING_FAMILIES 2

/* From the best to the worst. If the server refuses one, the next is tried. */
enum transport {
    TRANSPORT_DMA_BUF,       /* The server reads the buffer itself. */
    TRANSPORT_SHARED_MEMORY, /* The CPU copies the buffer to a file that the server has mapped. */
    TRANSPORT_REQUESTS,      /* The pixels go through the connection. */
    TRANSPORT_NONE,
};

struct swapchain_image {
    VkImage image;
    VkDeviceMemory memory;

    VkBuffer rows;
    VkDeviceMemory rows_memory;
    void *rows_map;   /* unless it is a dma-buf */
    void *shared_map; /* with shared memory */
    int fd;           /* the dma-buf or the shared memory, or -1 */
    bool is_attached;

    VkCommandBuffer copies[MAX_PRESENTING_FAMILIES]; /* recorded when first needed */
    struct winsys_point presented; /* The GPU has finished with the image at this point. */

    bool is_acquired;
    bool is_with_server;
};

struct swapchain {
    struct object base;
    struct device *device;
    VkAllocationCallbacks allocator;
    struct window window;

    VkExtent2D extent;
    VkPresentModeKHR mode;
    bool is_opaque;
    enum transport transport;
    uint32_t row_B;

    VkResult status; /* An error stays. */
    bool is_retired;
    bool is_frame_pending; /* The last image is not on the screen yet. */

    VkCommandPool pools[MAX_PRESENTING_FAMILIES];
    uint32_t next_image;
    uint32_t image_count;
    struct swapchain_image images[MAX_SWAPCHAIN_IMAGES];
};
DEFINE_HANDLE(swapchain, VkSwapchainKHR)

static inline size_t swapchain_rows_size_B(const struct swapchain *swapchain)
{
    return (size_t)swapchain->row_B * swapchain->extent.height;
}

static inline bool swapchain_is_fifo(const struct swapchain *swapchain)
{
    return swapchain->mode == VK_PRESENT_MODE_FIFO_KHR ||
           swapchain->mode == VK_PRESENT_MODE_FIFO_RELAXED_KHR;
}

/* The memory of the swapchain's image that a bind names, or VK_NULL_HANDLE. */
VkDeviceMemory swapchain_memory_to_bind(const VkBindImageMemoryInfo *info);

/* Waits until a file has one of poll's events, or the deadline passes. False if it has none. */
bool wait_for_file(int fd, short events, uint64_t deadline_ns);

#endif
