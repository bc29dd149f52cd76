/* A compositor on a thread, with linux-dmabuf, which Weston offers only on a GPU. It has one
 * surface and shows nothing. */
#define VK_USE_PLATFORM_WAYLAND_KHR

#include "tests/vulkan/sharing/desktop.h"

#include "tests/vulkan/sharing/linux-dmabuf-server.h"

#include <drm_fourcc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wayland-client.h>

enum variant {
    TAKES_DMA_BUFS,
    REFUSES_DMA_BUFS,
};

struct dma_buf {
    int fd;
    uint32_t row_B;
};

static struct {
    enum variant variant;
    struct wl_display *server;
    pthread_t thread;
    struct wl_listener client_gone;

    struct dma_buf added; /* to the latest parameters */
    struct wl_resource *attached;
    struct wl_resource *shown;
    struct wl_listener shown_gone;
    struct wl_resource *frame;

    pthread_mutex_t lock;
    uint32_t screen[SCREEN_WIDTH * SCREEN_HEIGHT];
    VkExtent2D extent;

    struct wl_display *display;
    struct wl_compositor *compositor;
    struct wl_surface *surface;
} mock = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct wl_resource *add_resource(struct wl_client *client, const struct wl_interface *type,
                                        uint32_t version, uint32_t id, const void *requests)
{
    struct wl_resource *resource = wl_resource_create(client, type, (int)version, id);
    CHECK(resource);
    wl_resource_set_implementation(resource, requests, NULL, NULL);
    return resource;
}

static void destroy(MAYBE_UNUSED struct wl_client *client, struct wl_resource *resource)
{
    wl_resource_destroy(resource);
}

/* ---- linux-dmabuf ---- */

static void add_plane(MAYBE_UNUSED struct wl_client *client,
                      MAYBE_UNUSED struct wl_resource *resource, int32_t fd, uint32_t plane,
                      uint32_t offset_B, uint32_t row_B, uint32_t high, uint32_t low)
{
    CHECK(plane == 0 && offset_B == 0);
    CHECK_EQUAL((uint64_t)high << 32 | low, DRM_FORMAT_MOD_LINEAR);
    mock.added = (struct dma_buf){fd, row_B};
}

static void free_dma_buf(struct wl_resource *buffer)
{
    struct dma_buf *dma_buf = wl_resource_get_user_data(buffer);
    close(dma_buf->fd);
    free(dma_buf);
}

static void create_buffer(struct wl_client *client, struct wl_resource *parameters, int32_t width,
                          int32_t height, uint32_t format, uint32_t flags)
{
    static const struct wl_buffer_interface requests = {destroy};

    CHECK(format == DRM_FORMAT_XRGB8888 && flags == 0);
    if (mock.variant == REFUSES_DMA_BUFS) {
        close(mock.added.fd);
        zwp_linux_buffer_params_v1_send_failed(parameters);
        return;
    }

    struct dma_buf *dma_buf = malloc(sizeof(*dma_buf));
    CHECK(dma_buf);
    *dma_buf = mock.added;
    mock.extent = (VkExtent2D){width, height};

    struct wl_resource *buffer = add_resource(client, &wl_buffer_interface, 1, 0, &requests);
    wl_resource_set_implementation(buffer, &requests, dma_buf, free_dma_buf);
    zwp_linux_buffer_params_v1_send_created(parameters, buffer);
}

static void create_parameters(struct wl_client *client, struct wl_resource *dmabuf, uint32_t id)
{
    static const struct zwp_linux_buffer_params_v1_interface requests = {
        .destroy = destroy, .add = add_plane, .create = create_buffer};

    add_resource(client, &zwp_linux_buffer_params_v1_interface, wl_resource_get_version(dmabuf), id,
                 &requests);
}

static void bind_dmabuf(struct wl_client *client, MAYBE_UNUSED void *data, uint32_t version,
                        uint32_t id)
{
    static const struct zwp_linux_dmabuf_v1_interface requests = {
        .destroy = destroy, .create_params = create_parameters};

    zwp_linux_dmabuf_v1_send_modifier(
        add_resource(client, &zwp_linux_dmabuf_v1_interface, version, id, &requests),
        DRM_FORMAT_XRGB8888, DRM_FORMAT_MOD_LINEAR >> 32, (uint32_t)DRM_FORMAT_MOD_LINEAR);
}

/* ---- The surface ---- */

static void attach(MAYBE_UNUSED struct wl_client *client, MAYBE_UNUSED struct wl_resource *surface,
                   struct wl_resource *buffer, int32_t x, int32_t y)
{
    CHECK(x == 0 && y == 0);
    mock.attached = buffer;
}

static void damage(MAYBE_UNUSED struct wl_client *client, MAYBE_UNUSED struct wl_resource *surface,
                   int32_t x, int32_t y, int32_t width, int32_t height)
{
    CHECK(x == 0 && y == 0 && width >= SCREEN_WIDTH && height >= SCREEN_HEIGHT);
}

static void ask_for_frame(struct wl_client *client, MAYBE_UNUSED struct wl_resource *surface,
                          uint32_t id)
{
    mock.frame = add_resource(client, &wl_callback_interface, 1, id, NULL);
}

static void forget_shown(struct wl_listener *listener, MAYBE_UNUSED void *data)
{
    wl_list_remove(&listener->link);
    mock.shown = NULL;
}

static void copy_to_screen(struct wl_resource *buffer)
{
    struct wl_shm_buffer *shared = wl_shm_buffer_get(buffer);
    CHECK_EQUAL(shared != NULL, mock.variant == REFUSES_DMA_BUFS);

    pthread_mutex_lock(&mock.lock);
    if (shared) {
        memcpy(mock.screen, wl_shm_buffer_get_data(shared),
               (size_t)wl_shm_buffer_get_stride(shared) * wl_shm_buffer_get_height(shared));
    } else {
        const struct dma_buf *dma_buf = wl_resource_get_user_data(buffer);
        read_dma_buf(dma_buf->fd, dma_buf->row_B, mock.extent, mock.screen);
    }
    pthread_mutex_unlock(&mock.lock);
}

/* It holds a buffer until the next one comes, as a compositor that scans it out does. */
static void commit(MAYBE_UNUSED struct wl_client *client, MAYBE_UNUSED struct wl_resource *surface)
{
    CHECK(mock.attached && mock.attached != mock.shown);
    copy_to_screen(mock.attached);

    if (mock.shown) {
        wl_buffer_send_release(mock.shown);
        forget_shown(&mock.shown_gone, NULL);
    }
    mock.shown = mock.attached;
    mock.shown_gone.notify = forget_shown;
    wl_resource_add_destroy_listener(mock.shown, &mock.shown_gone);

    if (mock.frame) {
        wl_callback_send_done(mock.frame, 0);
        wl_resource_destroy(mock.frame);
    }
    mock.frame = NULL;
}

static void create_surface(struct wl_client *client, MAYBE_UNUSED struct wl_resource *compositor,
                           uint32_t id)
{
    static const struct wl_surface_interface requests = {.destroy = destroy,
                                                         .attach = attach,
                                                         .damage = damage,
                                                         .frame = ask_for_frame,
                                                         .commit = commit};

    add_resource(client, &wl_surface_interface, 1, id, &requests);
}

static void bind_compositor(struct wl_client *client, MAYBE_UNUSED void *data, uint32_t version,
                            uint32_t id)
{
    static const struct wl_compositor_interface requests = {.create_surface = create_surface};
    add_resource(client, &wl_compositor_interface, version, id, &requests);
}

/* ---- The two ends ---- */

static void stop_serving(MAYBE_UNUSED struct wl_listener *listener, MAYBE_UNUSED void *data)
{
    wl_display_terminate(mock.server);
}

static void *serve(MAYBE_UNUSED void *argument)
{
    wl_display_run(mock.server);
    return NULL;
}

/* Returns the client's socket. */
static int start_server(void)
{
    int ends[2];
    CHECK_EQUAL(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);

    mock.server = wl_display_create();
    CHECK(wl_global_create(mock.server, &wl_compositor_interface, 1, NULL, bind_compositor));
    CHECK(wl_global_create(mock.server, &zwp_linux_dmabuf_v1_interface, 3, NULL, bind_dmabuf));
    CHECK_EQUAL(wl_display_init_shm(mock.server), 0);

    mock.client_gone.notify = stop_serving;
    wl_client_add_destroy_listener(wl_client_create(mock.server, ends[0]), &mock.client_gone);
    CHECK_EQUAL(pthread_create(&mock.thread, NULL, serve, NULL), 0);
    return ends[1];
}

static VkSurfaceKHR open_window(VkInstance instance, unsigned variant,
                                MAYBE_UNUSED VkExtent2D extent)
{
    const uint32_t first_global = 1;

    mock.variant = variant;
    mock.display = wl_display_connect_to_fd(start_server());
    struct wl_registry *registry = wl_display_get_registry(mock.display);
    mock.compositor = wl_registry_bind(registry, first_global, &wl_compositor_interface, 1);
    mock.surface = wl_compositor_create_surface(mock.compositor);
    wl_registry_destroy(registry);

    VkSurfaceKHR surface;
    VkWaylandSurfaceCreateInfoKHR info =
        INFO(WAYLAND_SURFACE_CREATE_INFO_KHR, .display = mock.display, .surface = mock.surface);
    CHECK_VK(vkCreateWaylandSurfaceKHR(instance, &info, NULL, &surface));
    return surface;
}

static bool read_window(VkExtent2D extent, uint32_t *pixels)
{
    CHECK(wl_display_roundtrip(mock.display) >= 0);

    pthread_mutex_lock(&mock.lock);
    memcpy(pixels, mock.screen, sizeof(*pixels) * extent.width * extent.height);
    pthread_mutex_unlock(&mock.lock);
    return true;
}

static void close_window(void)
{
    wl_surface_destroy(mock.surface);
    wl_compositor_destroy(mock.compositor);
    CHECK(wl_display_roundtrip(mock.display) >= 0);
    wl_display_disconnect(mock.display);

    pthread_join(mock.thread, NULL);
    wl_display_destroy(mock.server);
}

TEST_LIST(add_wayland_mocks)
{
    static const struct desktop desktops[] = {
        {"a mock of linux-dmabuf", TAKES_DMA_BUFS, open_window, .read = read_window,
         .close = close_window, .needs_dma_bufs = true},
        {"Wayland that refuses dma-bufs", REFUSES_DMA_BUFS, open_window, .read = read_window,
         .close = close_window},
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(desktops); i++)
        add_desktop(&desktops[i]);
}
