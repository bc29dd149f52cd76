/* Wayland's surfaces. Each image is a wl_buffer, of linux-dmabuf or of wl_shm. A swapchain has an
 * event queue of its own, so it never runs the application's listeners. */
#define VK_USE_PLATFORM_WAYLAND_KHR

#include "icd/wsi/swapchain.h"

#include "icd/wsi/linux-dmabuf-client.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <poll.h>
#include <wayland-client.h>

/* The last version that lists its formats and modifiers without being asked. */
#define DMABUF_VERSION ZWP_LINUX_DMABUF_V1_MODIFIER_SINCE_VERSION

struct wayland_swapchain {
    struct swapchain base;
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_surface *surface; /* a wrapper, whose children use the queue */

    struct wl_shm *shm;
    struct zwp_linux_dmabuf_v1 *dmabuf;
    bool takes_linear_dma_bufs;

    struct wl_callback *frame;
    struct wl_buffer *buffers[MAX_SWAPCHAIN_IMAGES];
};

/* The server's answer about one dma-buf. */
struct import {
    bool is_answered;
    struct wl_buffer *buffer;
};

static struct wayland_swapchain *wayland_of(struct swapchain *swapchain)
{
    return CONTAINER_OF(swapchain, struct wayland_swapchain, base);
}

static uint32_t drm_format(const struct swapchain *swapchain)
{
    return swapchain->is_opaque ? DRM_FORMAT_XRGB8888 : DRM_FORMAT_ARGB8888;
}

static VkResult describe(const struct window *window, struct window_facts *facts)
{
    *facts = (struct window_facts){
        .is_presentable = true,
        .extent = {ANY_SIZE, ANY_SIZE},
        .alpha_modes =
            VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR,
    };
    return wl_display_get_error(window->connection) ? VK_ERROR_SURFACE_LOST_KHR : VK_SUCCESS;
}

/* ---- The server's globals ---- */

static void on_format(MAYBE_UNUSED void *data, MAYBE_UNUSED struct zwp_linux_dmabuf_v1 *dmabuf,
                      MAYBE_UNUSED uint32_t format)
{
    /* The modifiers say it all. */
}

static void on_modifier(void *data, MAYBE_UNUSED struct zwp_linux_dmabuf_v1 *dmabuf,
                        uint32_t format, uint32_t high, uint32_t low)
{
    struct wayland_swapchain *wayland = data;

    if (format == drm_format(&wayland->base) &&
        ((uint64_t)high << 32 | low) == DRM_FORMAT_MOD_LINEAR)
        wayland->takes_linear_dma_bufs = true;
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name,
                      const char *interface, uint32_t version)
{
    static const struct zwp_linux_dmabuf_v1_listener listener = {on_format, on_modifier};
    struct wayland_swapchain *wayland = data;

    if (!wayland->shm && !strcmp(interface, wl_shm_interface.name))
        wayland->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);

    if (!wayland->dmabuf && !strcmp(interface, zwp_linux_dmabuf_v1_interface.name) &&
        version >= DMABUF_VERSION) {
        wayland->dmabuf =
            wl_registry_bind(registry, name, &zwp_linux_dmabuf_v1_interface, DMABUF_VERSION);
        if (wayland->dmabuf)
            zwp_linux_dmabuf_v1_add_listener(wayland->dmabuf, &listener, wayland);
    }
}

static void on_global_removed(MAYBE_UNUSED void *data, MAYBE_UNUSED struct wl_registry *registry,
                              MAYBE_UNUSED uint32_t name)
{
    /* The registry lives only while the swapchain is created. */
}

static void *wrap(void *proxy, struct wl_event_queue *queue)
{
    void *wrapper = wl_proxy_create_wrapper(proxy);
    if (wrapper)
        wl_proxy_set_queue(wrapper, queue);
    return wrapper;
}

static VkResult bind_globals(struct wayland_swapchain *wayland)
{
    static const struct wl_registry_listener listener = {on_global, on_global_removed};

    struct wl_display *display = wrap(wayland->display, wayland->queue);
    if (!display)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    struct wl_registry *registry = wl_display_get_registry(display);
    wl_proxy_wrapper_destroy(display);
    if (!registry)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    wl_registry_add_listener(registry, &listener, wayland);
    bool answered = wl_display_roundtrip_queue(wayland->display, wayland->queue) >= 0;
    wl_registry_destroy(registry);

    /* The second trip brings the modifiers. */
    if (answered && wayland->dmabuf)
        answered = wl_display_roundtrip_queue(wayland->display, wayland->queue) >= 0;
    return answered ? VK_SUCCESS : VK_ERROR_SURFACE_LOST_KHR;
}

static VkResult open_swapchain(struct swapchain *swapchain)
{
    struct wayland_swapchain *wayland = wayland_of(swapchain);

    wayland->display = swapchain->window.connection;
    wayland->queue = wl_display_create_queue(wayland->display);
    if (wayland->queue)
        wayland->surface = wrap((void *)swapchain->window.handle, wayland->queue);
    if (!wayland->surface)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    VkResult result = bind_globals(wayland);
    swapchain->transport =
        wayland->takes_linear_dma_bufs ? TRANSPORT_DMA_BUF : TRANSPORT_SHARED_MEMORY;
    return result;
}

static void close_swapchain(struct swapchain *swapchain)
{
    struct wayland_swapchain *wayland = wayland_of(swapchain);

    if (wayland->frame)
        wl_callback_destroy(wayland->frame);
    if (wayland->dmabuf)
        zwp_linux_dmabuf_v1_destroy(wayland->dmabuf);
    if (wayland->shm)
        wl_shm_destroy(wayland->shm);
    if (wayland->surface)
        wl_proxy_wrapper_destroy(wayland->surface);
    if (wayland->queue) {
        wl_display_flush(wayland->display);
        wl_event_queue_destroy(wayland->queue);
    }
}

/* ---- Images ---- */

static void on_created(void *data, MAYBE_UNUSED struct zwp_linux_buffer_params_v1 *parameters,
                       struct wl_buffer *buffer)
{
    *(struct import *)data = (struct import){true, buffer};
}

static void on_failed(void *data, MAYBE_UNUSED struct zwp_linux_buffer_params_v1 *parameters)
{
    *(struct import *)data = (struct import){true, NULL};
}

/* It waits for the answer, since a refusal of `create_immed` would end the connection. */
static struct wl_buffer *import_dma_buf(struct wayland_swapchain *wayland, int fd)
{
    static const struct zwp_linux_buffer_params_v1_listener listener = {on_created, on_failed};
    const struct swapchain *swapchain = &wayland->base;
    struct import import = {0};

    struct zwp_linux_buffer_params_v1 *parameters =
        zwp_linux_dmabuf_v1_create_params(wayland->dmabuf);
    if (!parameters)
        return NULL;

    zwp_linux_buffer_params_v1_add_listener(parameters, &listener, &import);
    zwp_linux_buffer_params_v1_add(parameters, fd, 0, 0, swapchain->row_B,
                                   DRM_FORMAT_MOD_LINEAR >> 32, (uint32_t)DRM_FORMAT_MOD_LINEAR);
    zwp_linux_buffer_params_v1_create(parameters, (int32_t)swapchain->extent.width,
                                      (int32_t)swapchain->extent.height, drm_format(swapchain), 0);

    while (!import.is_answered && wl_display_dispatch_queue(wayland->display, wayland->queue) >= 0)
        continue;
    zwp_linux_buffer_params_v1_destroy(parameters);
    return import.buffer;
}

static struct wl_buffer *import_shared_memory(struct wayland_swapchain *wayland, int fd)
{
    const struct swapchain *swapchain = &wayland->base;
    struct wl_shm_pool *pool =
        wl_shm_create_pool(wayland->shm, fd, (int32_t)swapchain_rows_size_B(swapchain));
    if (!pool)
        return NULL;

    struct wl_buffer *buffer = wl_shm_pool_create_buffer(
        pool, 0, (int32_t)swapchain->extent.width, (int32_t)swapchain->extent.height,
        (int32_t)swapchain->row_B,
        swapchain->is_opaque ? WL_SHM_FORMAT_XRGB8888 : WL_SHM_FORMAT_ARGB8888);
    wl_shm_pool_destroy(pool);
    return buffer;
}

static void on_release(void *data, MAYBE_UNUSED struct wl_buffer *buffer)
{
    struct swapchain_image *image = data;
    image->is_with_server = false;
}

static bool attach(struct swapchain *swapchain, uint32_t index, int fd)
{
    static const struct wl_buffer_listener listener = {on_release};
    struct wayland_swapchain *wayland = wayland_of(swapchain);
    struct wl_buffer *buffer = NULL;

    if (swapchain->transport == TRANSPORT_DMA_BUF)
        buffer = import_dma_buf(wayland, fd);
    else if (swapchain->transport == TRANSPORT_SHARED_MEMORY && wayland->shm)
        buffer = import_shared_memory(wayland, fd);

    if (buffer)
        wl_buffer_add_listener(buffer, &listener, &swapchain->images[index]);
    wayland->buffers[index] = buffer;
    return buffer;
}

static void detach(struct swapchain *swapchain, uint32_t index)
{
    wl_buffer_destroy(wayland_of(swapchain)->buffers[index]);
}

/* ---- Presenting ---- */

static VkResult receive(struct swapchain *swapchain, uint64_t deadline_ns)
{
    struct wayland_swapchain *wayland = wayland_of(swapchain);
    struct wl_display *display = wayland->display;

    /* It refuses if the queue has events already. */
    if (wl_display_prepare_read_queue(display, wayland->queue) == 0) {
        bool is_unsent = wl_display_flush(display) < 0 && errno == EAGAIN;
        short events = POLLIN | (is_unsent ? POLLOUT : 0);

        if (!wl_display_get_error(display) &&
            wait_for_file(wl_display_get_fd(display), events, deadline_ns))
            wl_display_read_events(display);
        else
            wl_display_cancel_read(display);
    }

    if (wl_display_dispatch_queue_pending(display, wayland->queue) < 0)
        return VK_ERROR_SURFACE_LOST_KHR;
    return VK_SUCCESS;
}

static void on_frame(void *data, struct wl_callback *callback, MAYBE_UNUSED uint32_t time_ms)
{
    struct wayland_swapchain *wayland = data;

    wl_callback_destroy(callback);
    wayland->frame = NULL;
    wayland->base.is_frame_pending = false;
}

static VkResult show(struct swapchain *swapchain, uint32_t index)
{
    static const struct wl_callback_listener listener = {on_frame};
    struct wayland_swapchain *wayland = wayland_of(swapchain);

    if (swapchain_is_fifo(swapchain) && !wayland->frame) {
        wayland->frame = wl_surface_frame(wayland->surface);
        if (wayland->frame)
            wl_callback_add_listener(wayland->frame, &listener, wayland);
        swapchain->is_frame_pending = wayland->frame;
    }

    wl_surface_attach(wayland->surface, wayland->buffers[index], 0, 0);
    wl_surface_damage(wayland->surface, 0, 0, INT32_MAX, INT32_MAX);
    wl_surface_commit(wayland->surface);
    swapchain->images[index].is_with_server = true;

    if (wl_display_flush(wayland->display) < 0 && errno != EAGAIN)
        return VK_ERROR_SURFACE_LOST_KHR;
    return VK_SUCCESS;
}

static const struct window_system wayland_system = {
    .swapchain_B = sizeof(struct wayland_swapchain),
    .describe = describe,
    .open = open_swapchain,
    .close = close_swapchain,
    .attach = attach,
    .detach = detach,
    .receive = receive,
    .show = show,
};

/* ---- Entry points ---- */

VkResult scoria_CreateWaylandSurfaceKHR(VkInstance instance,
                                        const VkWaylandSurfaceCreateInfoKHR *info,
                                        const VkAllocationCallbacks *allocator,
                                        VkSurfaceKHR *handle)
{
    struct window window = {
        .system = &wayland_system, .connection = info->display, .handle = (uintptr_t)info->surface};
    return window_create(instance, allocator, window, handle);
}

/* Every compositor has wl_shm, with both formats. */
VkBool32
scoria_GetPhysicalDeviceWaylandPresentationSupportKHR(MAYBE_UNUSED VkPhysicalDevice physical,
                                                      MAYBE_UNUSED uint32_t family,
                                                      MAYBE_UNUSED struct wl_display *display)
{
    return true;
}
