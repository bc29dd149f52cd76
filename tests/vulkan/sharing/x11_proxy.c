#include "tests/vulkan/sharing/x11_proxy.h"

#include <drm_fourcc.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <xcb/dri3.h>
#include <xcb/present.h>

#define MAX_DMA_BUFS 32
#define MAX_REQUEST_B 65536

struct dma_buf {
    int fd;
    xcb_pixmap_t pixmap;
    uint32_t row_B;
    uint32_t height;
};

union request {
    xcb_query_extension_request_t query;
    xcb_dri3_pixmap_from_buffers_request_t from_buffers;
    xcb_present_pixmap_request_t present;
    xcb_create_pixmap_request_t create;
    char bytes[MAX_REQUEST_B];
};

static struct {
    struct proxy_options options;
    int client;
    int server;
    pthread_t thread;

    pthread_mutex_t lock;
    struct dma_buf dma_bufs[MAX_DMA_BUFS]; /* A file may come before its request. */
    unsigned file_count;
    unsigned pixmap_count;
    const struct dma_buf *shown;
} proxy = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* False at the end of the connection. */
static bool receive(void *data, size_t size_B)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct iovec part = {data, size_B};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof(control)};

    ssize_t got_B = size_B ? recvmsg(proxy.client, &message, MSG_CMSG_CLOEXEC) : 0;
    if (got_B <= 0)
        return size_B == 0;

    if (message.msg_controllen) {
        CHECK(proxy.file_count < MAX_DMA_BUFS);
        memcpy(&proxy.dma_bufs[proxy.file_count++].fd, CMSG_DATA(CMSG_FIRSTHDR(&message)),
               sizeof(int));
    }
    return receive((char *)data + got_B, size_B - got_B);
}

static void rename_extension(union request *request)
{
    char *name = &request->bytes[sizeof(request->query)];
    size_t length = request->query.name_len;

    if (!strncmp(name, "DRI3", length))
        memcpy(name, "SYNC", length);
    else if (!strncmp(name, "MIT-SHM", length) ||
             (proxy.options.hides_present && !strncmp(name, "Present", length)))
        name[0] = '?';
}

static void translate_dri3(union request *request)
{
    /* Present's request has the same layout, and its answer is at least 1.2 too. */
    if (request->from_buffers.minor_opcode == XCB_DRI3_QUERY_VERSION) {
        request->present.major_opcode = proxy.options.present_opcode;
        return;
    }

    xcb_dri3_pixmap_from_buffers_request_t buffers = request->from_buffers;
    CHECK_EQUAL(buffers.minor_opcode, XCB_DRI3_PIXMAP_FROM_BUFFERS);
    CHECK(buffers.num_buffers == 1 && buffers.bpp == 32 && buffers.offset0 == 0);
    CHECK_EQUAL(buffers.modifier, DRM_FORMAT_MOD_LINEAR);
    CHECK(proxy.pixmap_count < proxy.file_count);

    struct dma_buf *dma_buf = &proxy.dma_bufs[proxy.pixmap_count++];
    dma_buf->pixmap = buffers.pixmap;
    dma_buf->row_B = buffers.stride0;
    dma_buf->height = buffers.height;

    request->create = (xcb_create_pixmap_request_t){
        .major_opcode = XCB_CREATE_PIXMAP,
        .depth = proxy.options.refuses_dma_bufs ? 0 : buffers.depth,
        .length = sizeof(request->create) / sizeof(uint32_t),
        .pid = buffers.pixmap,
        .drawable = buffers.window,
        .width = buffers.width,
        .height = buffers.height,
    };
}

static void note_presentation(xcb_pixmap_t pixmap)
{
    pthread_mutex_lock(&proxy.lock);
    for (unsigned i = 0; i < proxy.pixmap_count; i++) {
        if (proxy.dma_bufs[i].pixmap == pixmap)
            proxy.shown = &proxy.dma_bufs[i];
    }
    pthread_mutex_unlock(&proxy.lock);
}

static bool pass_request(void)
{
    static union request request;
    const size_t header_B = sizeof(uint32_t);
    if (!receive(&request, header_B))
        return false;

    size_t size_B = request.query.length * sizeof(uint32_t);
    CHECK(size_B >= header_B && size_B <= sizeof(request));
    CHECK(receive(&request.bytes[header_B], size_B - header_B));

    if (request.query.major_opcode == XCB_QUERY_EXTENSION)
        rename_extension(&request);
    else if (request.query.major_opcode == proxy.options.sync_opcode)
        translate_dri3(&request);
    else if (request.present.major_opcode == proxy.options.present_opcode &&
             request.present.minor_opcode == XCB_PRESENT_PIXMAP)
        note_presentation(request.present.pixmap);

    return send(proxy.server, &request, request.query.length * sizeof(uint32_t), MSG_NOSIGNAL) > 0;
}

static bool pass_replies(void)
{
    static char bytes[MAX_REQUEST_B];
    ssize_t size_B = read(proxy.server, bytes, sizeof(bytes));

    return size_B > 0 && send(proxy.client, bytes, size_B, MSG_NOSIGNAL) > 0;
}

static void *serve(MAYBE_UNUSED void *argument)
{
    xcb_setup_request_t setup;
    CHECK(receive(&setup, sizeof(setup)));
    CHECK_EQUAL(write(proxy.server, &setup, sizeof(setup)), sizeof(setup));

    struct pollfd ends[] = {{proxy.client, POLLIN, 0}, {proxy.server, POLLIN, 0}};
    while (poll(ends, ARRAY_LENGTH(ends), -1) > 0) {
        if ((ends[0].revents && !pass_request()) || (ends[1].revents && !pass_replies()))
            break;
    }
    return NULL;
}

int proxy_start(struct proxy_options options)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int ends[2];

    snprintf(address.sun_path, sizeof(address.sun_path), "/tmp/.X11-unix/X%d", options.display);
    proxy.options = options;
    proxy.server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    CHECK_EQUAL(connect(proxy.server, (struct sockaddr *)&address, sizeof(address)), 0);

    CHECK_EQUAL(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    proxy.client = ends[0];
    CHECK_EQUAL(pthread_create(&proxy.thread, NULL, serve, NULL), 0);
    return ends[1];
}

void proxy_finish(void)
{
    pthread_join(proxy.thread, NULL);
    close(proxy.client);
    close(proxy.server);
    for (unsigned i = 0; i < proxy.file_count; i++)
        close(proxy.dma_bufs[i].fd);
}

bool proxy_read(VkExtent2D extent, uint32_t *pixels)
{
    pthread_mutex_lock(&proxy.lock);
    const struct dma_buf *shown = proxy.shown;
    pthread_mutex_unlock(&proxy.lock);

    if (!shown || shown->height != extent.height)
        return false;

    read_dma_buf(shown->fd, shown->row_B, extent, pixels);
    return true;
}
