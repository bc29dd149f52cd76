#include "model/kernel/descriptor.h"

#include "model/kernel/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

struct descriptor {
    struct descriptor *next;
    const struct descriptor_type *type;
    void *object;
    ino_t inode;
    int our_end;
    unsigned calls; /* In progress; they give up the lock while they wait. */
    bool ready;
    bool is_inherited; /* From the parent of a fork, whose threads a release would join. */
};

static struct descriptor *descriptors;

/* The preloaded library replaces close and fstat by functions that come back here. This is libc's
 * own close, which unlike a bare system call is seen by ThreadSanitizer. */
int close_directly(int fd) __asm__("__close");

static void inherit_descriptors(void)
{
    for (struct descriptor *descriptor = descriptors; descriptor; descriptor = descriptor->next)
        descriptor->is_inherited = true;
}

__attribute__((constructor)) static void guard_fork(void)
{
    pthread_atfork(NULL, NULL, inherit_descriptors);
}

/* 0 for anything but a socket. */
static ino_t socket_inode(int fd)
{
    struct stat status;
    if (fd < 0 || fstatat(fd, "", &status, AT_EMPTY_PATH) || !S_ISSOCK(status.st_mode))
        return 0;
    return status.st_ino;
}

static struct descriptor *find(ino_t inode)
{
    struct descriptor *descriptor = descriptors;
    while (descriptor && descriptor->inode != inode)
        descriptor = descriptor->next;
    return descriptor;
}

static bool is_closed(const struct descriptor *descriptor)
{
    struct pollfd request = {.fd = descriptor->our_end};
    return !descriptor->calls && !descriptor->is_inherited && poll(&request, 1, 0) > 0;
}

/* A program may close a descriptor without the model, so this looks at all of them. */
static void release_closed(void)
{
    struct descriptor *closed = NULL;
    for (struct descriptor **link = &descriptors; *link;) {
        struct descriptor *descriptor = *link;
        if (is_closed(descriptor)) {
            *link = descriptor->next;
            descriptor->next = closed;
            closed = descriptor;
        } else {
            link = &descriptor->next;
        }
    }

    /* Releasing may wait, so it comes after the walk. */
    while (closed) {
        struct descriptor *descriptor = closed;
        closed = descriptor->next;
        descriptor->type->release(descriptor->object);
        close_directly(descriptor->our_end);
        free(descriptor);
    }
}

int descriptor_create(const struct descriptor_type *type, void *object)
{
    /* An exported descriptor is closed by plain libc, which would leave our end open for ever. */
    release_closed();

    struct descriptor *descriptor = malloc(sizeof(*descriptor));
    if (!descriptor)
        return -ENOMEM;

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
        int error = errno;
        free(descriptor);
        return -error;
    }

    *descriptor = (struct descriptor){
        .next = descriptors,
        .type = type,
        .object = object,
        .inode = socket_inode(ends[0]),
        .our_end = ends[1],
    };
    descriptors = descriptor;

    descriptor_update_readiness();
    return ends[0];
}

void *descriptor_object(int fd, const struct descriptor_type *type)
{
    struct descriptor *descriptor = find(socket_inode(fd));
    return descriptor && descriptor->type == type ? descriptor->object : NULL;
}

void descriptor_update_readiness(void)
{
    for (struct descriptor *descriptor = descriptors; descriptor; descriptor = descriptor->next) {
        const struct descriptor_type *type = descriptor->type;
        if (!descriptor->ready && type->is_ready && type->is_ready(descriptor->object)) {
            descriptor->ready = true;
            send(descriptor->our_end, "", 1, MSG_NOSIGNAL);
        }
    }
}

const struct descriptor_type *descriptor_type_of(int fd)
{
    int saved_errno = errno;
    ino_t inode = socket_inode(fd);
    errno = saved_errno;
    if (!inode)
        return NULL;

    kernel_lock();
    struct descriptor *descriptor = find(inode);
    const struct descriptor_type *type = descriptor ? descriptor->type : NULL;
    kernel_unlock();
    return type;
}

struct gpu_fault descriptor_first_fault(int fd)
{
    ino_t inode = socket_inode(fd);
    struct gpu_fault fault = {0};

    kernel_lock();
    struct descriptor *descriptor = find(inode);
    if (descriptor && descriptor->type->first_fault)
        fault = descriptor->type->first_fault(descriptor->object);
    kernel_unlock();
    return fault;
}

int descriptor_close(int fd)
{
    if (close_directly(fd))
        return -1;

    kernel_begin_call();
    release_closed();
    return kernel_end_call(0);
}

int descriptor_ioctl(int fd, unsigned long request, void *argument)
{
    ino_t inode = socket_inode(fd);

    kernel_begin_call();
    struct descriptor *descriptor = find(inode);
    int result = descriptor ? -ENOTTY : -EBADF;
    if (descriptor && descriptor->type->ioctl) {
        descriptor->calls++;
        result = descriptor->type->ioctl(descriptor->object, request, argument);
        descriptor->calls--;
    }
    return kernel_end_call(result);
}

void *descriptor_mmap(void *address, size_t size_B, int protection, int flags, int fd, off_t offset)
{
    if (flags & MAP_ANONYMOUS)
        return mmap(address, size_B, protection, flags, fd, offset);

    ino_t inode = socket_inode(fd);

    kernel_begin_call();
    struct descriptor *descriptor = find(inode);
    int result = descriptor ? -ENODEV : -EBADF;
    if (descriptor && descriptor->type->mmap)
        result =
            descriptor->type->mmap(descriptor->object, &address, size_B, protection, flags, offset);
    return kernel_end_call(result) ? MAP_FAILED : address;
}
