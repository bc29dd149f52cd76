/* A surface is a window of some window system. Only a swapchain talks to its server at length. */
#ifndef ICD_WSI_SURFACE_H
#define ICD_WSI_SURFACE_H

#include "icd/vk/object.h"

/* The server may hold one image on the screen and one behind it. */
#define MIN_SWAPCHAIN_IMAGES 3
#define MAX_SWAPCHAIN_IMAGES 8

/* Both formats have blue, green, red and alpha, in a byte each. */
#define SWAPCHAIN_PIXEL_B 4

/* The width and height of a window that takes the size of its swapchain. */
#define ANY_SIZE UINT32_MAX

struct swapchain;
struct swapchain_image;

struct window {
    uint32_t mark; /* `window_create` sets it, in the place of a VkIcdSurfaceBase's platform. */
    const struct window_system *system;
    void *connection;
    uintptr_t handle; /* the window system's */
};
DEFINE_HANDLE(window, VkSurfaceKHR)

struct window_facts {
    bool is_presentable;
    VkExtent2D extent;
    VkCompositeAlphaFlagsKHR alpha_modes;
};

/* What a window system does for surfaces and swapchains. A function that finds the window or its
 * server gone returns VK_ERROR_SURFACE_LOST_KHR. */
struct window_system {
    size_t swapchain_B; /* of its own structure, which starts with a struct swapchain */
    bool can_tear;

    VkResult (*describe)(const struct window *window, struct window_facts *facts);

    /* The rest are NULL if nothing is shown. */

    /* Sets the swapchain's `transport` to the best that the server offers. `close` follows every
     * `detach`, even if `open` failed or never ran. */
    VkResult (*open)(struct swapchain *swapchain);
    void (*close)(struct swapchain *swapchain);

    /* Tells the server of an image, whose pixels are in the file `fd` unless the transport is
     * TRANSPORT_REQUESTS. The caller keeps the file. False if the server refuses it. */
    bool (*attach)(struct swapchain *swapchain, uint32_t index, int fd);
    void (*detach)(struct swapchain *swapchain, uint32_t index);

    /* Takes the server's news: images that it has let go, a frame that it has shown, a new size.
     * If there is none, it may wait for some, but not beyond the deadline. */
    VkResult (*receive)(struct swapchain *swapchain, uint64_t deadline_ns);

    /* Hands over an image, and sets `is_with_server` and `is_frame_pending` as far as `receive`
     * will clear them. */
    VkResult (*show)(struct swapchain *swapchain, uint32_t index);
};

VkResult window_create(VkInstance instance, const VkAllocationCallbacks *allocator,
                       struct window window, VkSurfaceKHR *handle);

#endif
