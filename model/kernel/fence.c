#include "model/kernel/fence.h"

#include "model/kernel/kernel.h"

#include <errno.h>
#include <linux/sync_file.h>
#include <stdlib.h>

struct fence {
    unsigned references;
    bool signalled;

    /* A link of a chain waits for these two. Each is dropped once it is known to have signalled. */
    bool is_link;
    struct fence *own;
    struct fence *earlier;

    /* On a timeline, the link stands for the points above the first up to the second. */
    uint64_t earlier_point;
    uint64_t point;
};

static struct fence always_signalled = {.references = 1, .signalled = true};

struct fence *fence_create(void)
{
    struct fence *fence = calloc(1, sizeof(*fence));
    return fence_hold(fence);
}

struct fence *fence_signalled(void)
{
    return fence_hold(&always_signalled);
}

struct fence *fence_hold(struct fence *fence)
{
    if (fence)
        fence->references++;
    return fence;
}

void fence_release(struct fence *fence)
{
    /* A chain may be long, so this follows it in a loop. */
    while (fence && !--fence->references) {
        struct fence *earlier = fence->earlier;
        fence_release(fence->own);
        free(fence);
        fence = earlier;
    }
}

struct fence *fence_merge(struct fence *earlier, struct fence *later)
{
    struct fence *link = fence_create();
    if (!link)
        return NULL;

    link->is_link = true;
    link->own = fence_hold(later);
    if (earlier && !fence_is_signalled(earlier))
        link->earlier = fence_hold(earlier);
    return link;
}

struct fence *fence_add_point(struct fence *earlier, struct fence *later, uint64_t point)
{
    struct fence *link = fence_merge(earlier, later);
    if (!link)
        return NULL;

    /* As in Linux, a point out of order takes the place of all before it. */
    uint64_t last = fence_last_point(earlier);
    link->earlier_point = point > last ? last : 0;
    link->point = MAX(point, last);
    return link;
}

int fence_include(struct fence **all, struct fence *fence)
{
    struct fence *merged = fence_merge(*all, fence);
    fence_release(fence);
    if (!merged)
        return -ENOMEM;

    fence_release(*all);
    *all = merged;
    return 0;
}

void fence_signal(struct fence *fence)
{
    fence->signalled = true;
    descriptor_update_readiness();
    kernel_wake();
}

/* The latest link of a chain whose own fence is pending, from `fence` on; NULL if there is none. */
static struct fence *first_pending(struct fence *fence)
{
    for (; fence && !fence->signalled; fence = fence->earlier) {
        if (!fence->is_link || (fence->own && !fence_is_signalled(fence->own)))
            return fence;

        fence_release(fence->own);
        fence->own = NULL;
    }
    return NULL;
}

bool fence_is_signalled(struct fence *fence)
{
    if (first_pending(fence))
        return false;

    fence->signalled = true;
    fence_release(fence->earlier);
    fence->earlier = NULL;
    return true;
}

struct fence *fence_find_point(struct fence *timeline, uint64_t point)
{
    if (!point)
        return fence_hold(timeline);
    if (fence_last_point(timeline) < point)
        return NULL;

    struct fence *link = timeline;
    while (link && link->earlier_point >= point)
        link = link->earlier;
    return link ? fence_hold(link) : fence_signalled();
}

uint64_t fence_last_point(const struct fence *timeline)
{
    return timeline ? timeline->point : 0;
}

uint64_t fence_reached_point(struct fence *timeline)
{
    uint64_t point = fence_last_point(timeline);
    for (struct fence *link = first_pending(timeline); link; link = first_pending(link->earlier))
        point = link->earlier_point;
    return point;
}

/* Sync files */

static int merge_sync_files(struct fence *fence, struct sync_merge_data *request)
{
    struct fence *other = descriptor_object(request->fd2, &sync_file_type);
    if (!other)
        return -ENOENT;

    struct fence *merged = fence_merge(fence, other);
    if (!merged)
        return -ENOMEM;

    request->fence = sync_file_create(merged);
    fence_release(merged);
    return MIN(request->fence, 0);
}

static int sync_file_ioctl(void *fence, unsigned long request, void *argument)
{
    if (!argument)
        return -EFAULT;

    switch (request) {
    case SYNC_IOC_MERGE:
        return merge_sync_files(fence, argument);
    case SYNC_IOC_FILE_INFO:
        *(struct sync_file_info *)argument = (struct sync_file_info){
            .status = fence_is_signalled(fence),
        };
        return 0;
    default:
        return -ENOTTY;
    }
}

static void sync_file_release(void *fence)
{
    fence_release(fence);
}

static bool sync_file_is_ready(void *fence)
{
    return fence_is_signalled(fence);
}

const struct descriptor_type sync_file_type = {
    .release = sync_file_release,
    .ioctl = sync_file_ioctl,
    .is_ready = sync_file_is_ready,
};

int sync_file_create(struct fence *fence)
{
    int fd = descriptor_create(&sync_file_type, fence_hold(fence));
    if (fd < 0)
        fence_release(fence);
    return fd;
}
