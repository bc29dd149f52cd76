/* Windows on Xvfb. */
#define VK_USE_PLATFORM_XCB_KHR
#define VK_USE_PLATFORM_XLIB_KHR

#include "tests/vulkan/sharing/x11_proxy.h"

#include <X11/Xlib-xcb.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum variant {
    USES_XLIB = 1 << 0,
    USES_PROXY = 1 << 1,
    HIDES_PRESENT = 1 << 2,
    REFUSES_DMA_BUFS = 1 << 3,
};

static struct {
    unsigned variant;
    pid_t server;
    Display *display;
    xcb_connection_t *connection; /* the display's, or one through the proxy */
    xcb_window_t window;
} x11;

/* Returns the number of its display. */
static int start_server(void)
{
    int ends[2];
    char ready[16];
    char screen[32];
    char number[16] = "";

    CHECK_EQUAL(pipe(ends), 0);
    snprintf(ready, sizeof(ready), "%d", ends[1]);
    snprintf(screen, sizeof(screen), "%dx%dx24", SCREEN_WIDTH, SCREEN_HEIGHT);
    x11.server = start_program((const char *[]){"Xvfb", "-displayfd", ready, "-screen", "0", screen,
                                                "-nolisten", "tcp", "-extension", "GLX", NULL});
    close(ends[1]);

    FILE *answer = fdopen(ends[0], "r");
    if (!answer || !fgets(number, sizeof(number), answer))
        FAIL("Xvfb did not start");
    fclose(answer);
    return (int)strtol(number, NULL, 10);
}

static uint8_t opcode_of(const char *extension)
{
    int opcode;
    int unused;

    CHECK(XQueryExtension(x11.display, extension, &opcode, &unused, &unused));
    return opcode;
}

static void connect_to(int display)
{
    char name[16];

    snprintf(name, sizeof(name), ":%d", display);
    x11.display = XOpenDisplay(name);
    CHECK(x11.display);
    x11.connection = XGetXCBConnection(x11.display);
    if (!(x11.variant & USES_PROXY))
        return;

    struct proxy_options options = {
        .display = display,
        .present_opcode = opcode_of("Present"),
        .sync_opcode = opcode_of("SYNC"),
        .hides_present = x11.variant & HIDES_PRESENT,
        .refuses_dma_bufs = x11.variant & REFUSES_DMA_BUFS,
    };
    x11.connection = xcb_connect_to_fd(proxy_start(options), NULL);
    CHECK_EQUAL(xcb_connection_has_error(x11.connection), 0);
}

static VkSurfaceKHR open_window(VkInstance instance, unsigned variant, VkExtent2D extent)
{
    x11.variant = variant;
    connect_to(start_server());

    const xcb_screen_t *screen = xcb_setup_roots_iterator(xcb_get_setup(x11.connection)).data;
    x11.window = xcb_generate_id(x11.connection);
    xcb_create_window(x11.connection, XCB_COPY_FROM_PARENT, x11.window, screen->root, 0, 0,
                      extent.width, extent.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT,
                      screen->root_visual, 0, NULL);
    xcb_map_window(x11.connection, x11.window);

    VkSurfaceKHR surface;
    VkXlibSurfaceCreateInfoKHR xlib =
        INFO(XLIB_SURFACE_CREATE_INFO_KHR, .dpy = x11.display, .window = x11.window);
    VkXcbSurfaceCreateInfoKHR xcb =
        INFO(XCB_SURFACE_CREATE_INFO_KHR, .connection = x11.connection, .window = x11.window);
    CHECK_VK(variant & USES_XLIB ? vkCreateXlibSurfaceKHR(instance, &xlib, NULL, &surface)
                                 : vkCreateXcbSurfaceKHR(instance, &xcb, NULL, &surface));
    return surface;
}

static void resize_window(VkExtent2D extent)
{
    xcb_configure_window(x11.connection, x11.window,
                         XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT,
                         (uint32_t[]){extent.width, extent.height});
}

static bool read_window(VkExtent2D extent, uint32_t *pixels)
{
    xcb_get_image_reply_t *reply =
        xcb_get_image_reply(x11.connection,
                            xcb_get_image(x11.connection, XCB_IMAGE_FORMAT_Z_PIXMAP, x11.window, 0,
                                          0, extent.width, extent.height, UINT32_MAX),
                            NULL);
    CHECK(reply);
    CHECK_EQUAL(xcb_get_image_data_length(reply), sizeof(*pixels) * extent.width * extent.height);

    memcpy(pixels, xcb_get_image_data(reply), xcb_get_image_data_length(reply));
    free(reply);
    return true;
}

static void destroy_window(void)
{
    xcb_destroy_window(x11.connection, x11.window);
}

static void close_window(void)
{
    /* Xlib would exit at an error of the driver's that reached it. */
    free(xcb_get_input_focus_reply(x11.connection, xcb_get_input_focus(x11.connection), NULL));
    if (x11.variant & USES_PROXY) {
        CHECK(!xcb_poll_for_event(x11.connection));
        xcb_disconnect(x11.connection);
        proxy_finish();
    }

    XSync(x11.display, False);
    CHECK_EQUAL(XPending(x11.display), 0);
    XCloseDisplay(x11.display);
    stop_program(x11.server);
}

#define X11_DESKTOP(name, variant, read)                                               \
    {                                                                                  \
        name, variant, open_window, resize_window, read, destroy_window, close_window, \
            (variant) == USES_PROXY                                                    \
    }

TEST_LIST(add_x11)
{
    static const struct desktop desktops[] = {
        X11_DESKTOP("XCB", 0, read_window),
        X11_DESKTOP("Xlib", USES_XLIB, read_window),
        X11_DESKTOP("a mock of DRI3", USES_PROXY, proxy_read),
        X11_DESKTOP("X11 that refuses files", USES_PROXY | REFUSES_DMA_BUFS, read_window),
        X11_DESKTOP("X11 without extensions", USES_PROXY | HIDES_PRESENT, read_window),
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(desktops); i++)
        add_desktop(&desktops[i]);
}
