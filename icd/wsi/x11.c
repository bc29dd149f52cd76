/* X11's windows, through XCB or Xlib.
 *
 * Each image has a pixmap: a dma-buf through DRI3, or else one that MIT-SHM or plain requests fill.
 * The Present extension shows it at a vertical blank; without that, it is copied to the window. */
#define VK_USE_PLATFORM_XCB_KHR
#define VK_USE_PLATFORM_XLIB_KHR

#include "icd/wsi/swapchain.h"

#include <X11/Xlib-xcb.h>
#include <drm_fourcc.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <xcb/dri3.h>
#include <xcb/present.h>
#include <xcb/shm.h>

#define OPAQUE_DEPTH 24
#define ALPHA_DEPTH 32

/* Another thread may read our events from the socket, and nothing tells of a destroyed window. So a
 * wait looks again this often. */
#define WAIT_SLICE_NS UINT64_C(4000000)

struct x11_swapchain {
    struct swapchain base;
    xcb_connection_t *connection;
    xcb_window_t window;
    uint8_t depth;
    xcb_gcontext_t context;

    xcb_special_event_t *events; /* Present's, or NULL without it */
    xcb_present_event_t events_id;
    uint32_t last_serial;
    uint64_t last_shown_blank;

    xcb_pixmap_t pixmaps[MAX_SWAPCHAIN_IMAGES];
    xcb_shm_seg_t segments[MAX_SWAPCHAIN_IMAGES];
};

static struct x11_swapchain *x11_of(struct swapchain *swapchain)
{
    return CONTAINER_OF(swapchain, struct x11_swapchain, base);
}

/* All requests are checked ones, or their errors would reach the application as events, at which
 * Xlib exits. */

static bool succeeds(xcb_connection_t *connection, xcb_void_cookie_t cookie)
{
    xcb_generic_error_t *error = xcb_request_check(connection, cookie);
    bool succeeded = !error && !xcb_connection_has_error(connection);

    free(error);
    return succeeded;
}

static void ignore(xcb_connection_t *connection, xcb_void_cookie_t cookie)
{
    xcb_discard_reply(connection, cookie.sequence);
}

/* ---- Windows ---- */

static bool has_swapchains_layout(const xcb_visualtype_t *visual, unsigned depth)
{
    return (depth == OPAQUE_DEPTH || depth == ALPHA_DEPTH) && visual->red_mask == 0xff0000 &&
           visual->green_mask == 0xff00 && visual->blue_mask == 0xff;
}

static bool is_visual_presentable(xcb_connection_t *connection, xcb_visualid_t id)
{
    if (xcb_connection_has_error(connection))
        return false;

    xcb_screen_iterator_t screens = xcb_setup_roots_iterator(xcb_get_setup(connection));
    for (; screens.rem; xcb_screen_next(&screens)) {
        xcb_depth_iterator_t depths = xcb_screen_allowed_depths_iterator(screens.data);

        for (; depths.rem; xcb_depth_next(&depths)) {
            const xcb_visualtype_t *visuals = xcb_depth_visuals(depths.data);

            for (unsigned i = 0; i < depths.data->visuals_len; i++) {
                if (visuals[i].visual_id == id)
                    return has_swapchains_layout(&visuals[i], depths.data->depth);
            }
        }
    }
    return false;
}

static VkResult get_geometry(xcb_connection_t *connection, xcb_window_t window, VkExtent2D *extent,
                             uint8_t *depth)
{
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *reply =
        xcb_get_geometry_reply(connection, xcb_get_geometry(connection, window), &error);

    free(error);
    if (!reply)
        return VK_ERROR_SURFACE_LOST_KHR;

    *extent = (VkExtent2D){reply->width, reply->height};
    *depth = reply->depth;
    free(reply);
    return VK_SUCCESS;
}

static VkResult describe(const struct window *window, struct window_facts *facts)
{
    xcb_connection_t *connection = window->connection;
    xcb_generic_error_t *error = NULL;
    xcb_get_window_attributes_reply_t *reply = xcb_get_window_attributes_reply(
        connection, xcb_get_window_attributes(connection, window->handle), &error);

    free(error);
    if (!reply)
        return VK_ERROR_SURFACE_LOST_KHR;

    facts->is_presentable = is_visual_presentable(connection, reply->visual);
    free(reply);

    uint8_t depth = 0;
    VkResult result = get_geometry(connection, window->handle, &facts->extent, &depth);
    facts->alpha_modes = VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR |
                         (depth == ALPHA_DEPTH ? VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR
                                               : VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR);
    return result;
}

/* ---- Extensions ---- */

static bool has_extension(xcb_connection_t *connection, xcb_extension_t *extension)
{
    const xcb_query_extension_reply_t *reply = xcb_get_extension_data(connection, extension);
    return reply && reply->present;
}

/* Sending a file over any other socket would end the connection. */
static bool can_send_files(xcb_connection_t *connection)
{
    int domain = AF_UNSPEC;
    socklen_t size_B = sizeof(domain);

    getsockopt(xcb_get_file_descriptor(connection), SOL_SOCKET, SO_DOMAIN, &domain, &size_B);
    return domain == AF_UNIX;
}

/* Version 1.2 names a buffer's layout. */
static bool takes_dma_bufs(xcb_connection_t *connection)
{
    if (!has_extension(connection, &xcb_dri3_id))
        return false;

    xcb_generic_error_t *error = NULL;
    xcb_dri3_query_version_reply_t *reply =
        xcb_dri3_query_version_reply(connection, xcb_dri3_query_version(connection, 1, 2), &error);
    bool is_recent = reply && (reply->major_version > 1 || reply->minor_version >= 2);

    free(error);
    free(reply);
    return is_recent;
}

static void select_present_events(struct x11_swapchain *x11)
{
    xcb_connection_t *connection = x11->connection;
    const uint32_t mask =
        XCB_PRESENT_EVENT_MASK_COMPLETE_NOTIFY | XCB_PRESENT_EVENT_MASK_IDLE_NOTIFY;

    xcb_discard_reply(connection, xcb_present_query_version(connection, 1, 0).sequence);
    x11->events_id = xcb_generate_id(connection);
    x11->events = xcb_register_for_special_xge(connection, &xcb_present_id, x11->events_id, NULL);
    if (x11->events)
        ignore(connection,
               xcb_present_select_input_checked(connection, x11->events_id, x11->window, mask));
}

static VkResult open_swapchain(struct swapchain *swapchain)
{
    struct x11_swapchain *x11 = x11_of(swapchain);
    xcb_connection_t *connection = swapchain->window.connection;
    const uint32_t reports_exposures = false;

    VkExtent2D extent;
    VkResult result = get_geometry(connection, swapchain->window.handle, &extent, &x11->depth);
    if (result != VK_SUCCESS)
        return result;

    x11->connection = connection;
    x11->window = swapchain->window.handle;
    x11->context = xcb_generate_id(connection);
    ignore(connection, xcb_create_gc_checked(connection, x11->context, x11->window,
                                             XCB_GC_GRAPHICS_EXPOSURES, &reports_exposures));
    if (has_extension(connection, &xcb_present_id))
        select_present_events(x11);

    if (!can_send_files(connection))
        swapchain->transport = TRANSPORT_REQUESTS;
    else if (x11->events && takes_dma_bufs(connection))
        swapchain->transport = TRANSPORT_DMA_BUF;
    else
        swapchain->transport = TRANSPORT_SHARED_MEMORY;
    return VK_SUCCESS;
}

static void close_swapchain(struct swapchain *swapchain)
{
    struct x11_swapchain *x11 = x11_of(swapchain);
    xcb_connection_t *connection = x11->connection;
    if (!connection)
        return;

    ignore(connection, xcb_free_gc_checked(connection, x11->context));

    /* The round trip brings in the last events, which would otherwise go to the application. */
    if (x11->events) {
        succeeds(connection,
                 xcb_present_select_input_checked(connection, x11->events_id, x11->window,
                                                  XCB_PRESENT_EVENT_MASK_NO_EVENT));
        xcb_unregister_for_special_event(connection, x11->events);
    }
    xcb_flush(connection);
}

/* ---- Images ---- */

/* XCB closes each file that it sends, so these two give it a copy. */

static bool attach_dma_buf(struct x11_swapchain *x11, xcb_pixmap_t pixmap, int fd)
{
    const struct swapchain *swapchain = &x11->base;
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);

    return copy >= 0 &&
           succeeds(x11->connection,
                    xcb_dri3_pixmap_from_buffers_checked(
                        x11->connection, pixmap, x11->window, 1, swapchain->extent.width,
                        swapchain->extent.height, swapchain->row_B, 0, 0, 0, 0, 0, 0, 0, x11->depth,
                        8 * SWAPCHAIN_PIXEL_B, DRM_FORMAT_MOD_LINEAR, &copy));
}

static bool attach_segment(xcb_connection_t *connection, xcb_shm_seg_t *segment, int fd)
{
    if (!has_extension(connection, &xcb_shm_id))
        return false;

    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    *segment = xcb_generate_id(connection);
    return copy >= 0 &&
           succeeds(connection, xcb_shm_attach_fd_checked(connection, *segment, copy, true));
}

static void detach(struct swapchain *swapchain, uint32_t index)
{
    struct x11_swapchain *x11 = x11_of(swapchain);

    ignore(x11->connection, xcb_free_pixmap_checked(x11->connection, x11->pixmaps[index]));
    if (swapchain->transport == TRANSPORT_SHARED_MEMORY)
        ignore(x11->connection, xcb_shm_detach_checked(x11->connection, x11->segments[index]));
}

static bool attach(struct swapchain *swapchain, uint32_t index, int fd)
{
    struct x11_swapchain *x11 = x11_of(swapchain);
    xcb_connection_t *connection = x11->connection;

    x11->pixmaps[index] = xcb_generate_id(connection);
    if (swapchain->transport == TRANSPORT_DMA_BUF)
        return attach_dma_buf(x11, x11->pixmaps[index], fd);

    if (swapchain->transport == TRANSPORT_SHARED_MEMORY &&
        !attach_segment(connection, &x11->segments[index], fd))
        return false;

    if (succeeds(connection,
                 xcb_create_pixmap_checked(connection, x11->depth, x11->pixmaps[index], x11->window,
                                           swapchain->extent.width, swapchain->extent.height)))
        return true;

    detach(swapchain, index);
    return false;
}

/* ---- Presenting ---- */

static void take_event(struct x11_swapchain *x11, const xcb_present_generic_event_t *event)
{
    if (event->evtype == XCB_PRESENT_EVENT_COMPLETE_NOTIFY) {
        const xcb_present_complete_notify_event_t *complete = (const void *)event;

        x11->last_shown_blank = complete->msc;
        if (complete->serial == x11->last_serial)
            x11->base.is_frame_pending = false;
    } else if (event->evtype == XCB_PRESENT_EVENT_IDLE_NOTIFY) {
        const xcb_present_idle_notify_event_t *idle = (const void *)event;

        for (uint32_t i = 0; i < x11->base.image_count; i++) {
            if (x11->pixmaps[i] == idle->pixmap)
                x11->base.images[i].is_with_server = false;
        }
    }
}

/* Whether there were any. */
static bool take_events(struct x11_swapchain *x11)
{
    bool took = false;

    while (x11->events) {
        xcb_generic_event_t *event = xcb_poll_for_special_event(x11->connection, x11->events);
        if (!event)
            break;

        take_event(x11, (const xcb_present_generic_event_t *)event);
        free(event);
        took = true;
    }
    return took;
}

/* The round trip also proves that the server has read the pixels of earlier requests. */
static VkResult receive(struct swapchain *swapchain, uint64_t deadline_ns)
{
    struct x11_swapchain *x11 = x11_of(swapchain);

    VkExtent2D extent;
    VkResult result = get_geometry(x11->connection, x11->window, &extent, &x11->depth);
    if (result != VK_SUCCESS)
        return result;
    if (extent.width != swapchain->extent.width || extent.height != swapchain->extent.height)
        return VK_ERROR_OUT_OF_DATE_KHR;

    uint64_t slice_end_ns = winsys_now_ns() + WAIT_SLICE_NS;
    if (!take_events(x11) && wait_for_file(xcb_get_file_descriptor(x11->connection), POLLIN,
                                           MIN(deadline_ns, slice_end_ns)))
        take_events(x11);
    return VK_SUCCESS;
}

/* In bands of as many rows as a request holds. */
static void send_rows(struct x11_swapchain *x11, uint32_t index)
{
    const struct swapchain *swapchain = &x11->base;
    const uint8_t *rows = swapchain->images[index].rows_map;
    size_t request_B = xcb_get_maximum_request_length(x11->connection) * sizeof(uint32_t);
    size_t header_B = sizeof(xcb_put_image_request_t) + sizeof(uint32_t);
    uint32_t band = MAX((request_B - MIN(request_B, header_B)) / swapchain->row_B, 1);

    for (uint32_t y = 0; y < swapchain->extent.height; y += band) {
        uint32_t height = MIN(band, swapchain->extent.height - y);

        ignore(x11->connection,
               xcb_put_image_checked(
                   x11->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, x11->pixmaps[index], x11->context,
                   swapchain->extent.width, height, 0, (int16_t)y, 0, x11->depth,
                   height * swapchain->row_B, rows + (size_t)y * swapchain->row_B));
    }
}

static void present_pixmap(struct x11_swapchain *x11, uint32_t index)
{
    struct swapchain *swapchain = &x11->base;
    bool may_tear = swapchain->mode == VK_PRESENT_MODE_IMMEDIATE_KHR ||
                    swapchain->mode == VK_PRESENT_MODE_FIFO_RELAXED_KHR;
    uint32_t options = may_tear ? XCB_PRESENT_OPTION_ASYNC : XCB_PRESENT_OPTION_NONE;

    /* A blank in the past means the next one, at which a later image replaces an earlier. */
    uint64_t blank = swapchain_is_fifo(swapchain) ? x11->last_shown_blank + 1 : 0;

    ignore(x11->connection,
           xcb_present_pixmap_checked(x11->connection, x11->window, x11->pixmaps[index],
                                      ++x11->last_serial, XCB_NONE, XCB_NONE, 0, 0, XCB_NONE,
                                      XCB_NONE, XCB_NONE, options, blank, 0, 0, 0, NULL));
    swapchain->images[index].is_with_server = true;
    swapchain->is_frame_pending = true;
}

static VkResult show(struct swapchain *swapchain, uint32_t index)
{
    struct x11_swapchain *x11 = x11_of(swapchain);
    xcb_connection_t *connection = x11->connection;
    uint16_t width = swapchain->extent.width;
    uint16_t height = swapchain->extent.height;

    if (swapchain->transport == TRANSPORT_SHARED_MEMORY)
        ignore(connection, xcb_shm_put_image_checked(connection, x11->pixmaps[index], x11->context,
                                                     width, height, 0, 0, width, height, 0, 0,
                                                     x11->depth, XCB_IMAGE_FORMAT_Z_PIXMAP, false,
                                                     x11->segments[index], 0));
    else if (swapchain->transport == TRANSPORT_REQUESTS)
        send_rows(x11, index);

    if (x11->events)
        present_pixmap(x11, index);
    else
        ignore(connection, xcb_copy_area_checked(connection, x11->pixmaps[index], x11->window,
                                                 x11->context, 0, 0, 0, 0, width, height));

    return xcb_flush(connection) > 0 ? VK_SUCCESS : VK_ERROR_SURFACE_LOST_KHR;
}

static const struct window_system x11_system = {
    .swapchain_B = sizeof(struct x11_swapchain),
    .can_tear = true,
    .describe = describe,
    .open = open_swapchain,
    .close = close_swapchain,
    .attach = attach,
    .detach = detach,
    .receive = receive,
    .show = show,
};

/* ---- Entry points ---- */

VkResult scoria_CreateXcbSurfaceKHR(VkInstance instance, const VkXcbSurfaceCreateInfoKHR *info,
                                    const VkAllocationCallbacks *allocator, VkSurfaceKHR *handle)
{
    struct window window = {
        .system = &x11_system, .connection = info->connection, .handle = info->window};
    return window_create(instance, allocator, window, handle);
}

VkResult scoria_CreateXlibSurfaceKHR(VkInstance instance, const VkXlibSurfaceCreateInfoKHR *info,
                                     const VkAllocationCallbacks *allocator, VkSurfaceKHR *handle)
{
    struct window window = {
        .system = &x11_system, .connection = XGetXCBConnection(info->dpy), .handle = info->window};
    return window_create(instance, allocator, window, handle);
}

VkBool32 scoria_GetPhysicalDeviceXcbPresentationSupportKHR(MAYBE_UNUSED VkPhysicalDevice physical,
                                                           MAYBE_UNUSED uint32_t family,
                                                           xcb_connection_t *connection,
                                                           xcb_visualid_t visual)
{
    return is_visual_presentable(connection, visual);
}

VkBool32 scoria_GetPhysicalDeviceXlibPresentationSupportKHR(MAYBE_UNUSED VkPhysicalDevice physical,
                                                            MAYBE_UNUSED uint32_t family,
                                                            Display *display, VisualID visual)
{
    return is_visual_presentable(XGetXCBConnection(display), visual);
}
