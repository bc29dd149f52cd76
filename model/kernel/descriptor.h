/* The file descriptors that the model hands out.
 *
 * Each is one end of a socket pair, known by its inode, so dup, fcntl and poll work on it with no
 * help. The model keeps the other end, which hangs up when the last copy is closed. */
#ifndef MODEL_KERNEL_DESCRIPTOR_H
#define MODEL_KERNEL_DESCRIPTOR_H

#include "hw/system_calls.h"
#include "util/macros.h"

#include <sys/types.h>

struct descriptor_type {
    /* Called once the last copy of the descriptor is closed and no call is using it. */
    void (*release)(void *object);

    /* The rest may be NULL. */
    int (*ioctl)(void *object, unsigned long request, void *argument);
    int (*mmap)(void *object, void **address, size_t size_B, int protection, int flags,
                off_t offset);

    struct gpu_fault (*first_fault)(void *object);

    /* Whether poll shall call the descriptor readable from now on. */
    bool (*is_ready)(void *object);
};

/* Gives a new descriptor, which then owns the object, or a negated errno. It may give up the lock
 * first, to release descriptors that were closed, so the caller must own the object already. */
int descriptor_create(const struct descriptor_type *type, void *object);

/* The object behind a descriptor of the type, or NULL. */
void *descriptor_object(int fd, const struct descriptor_type *type);

/* Tells those who poll about descriptors that have become ready. */
void descriptor_update_readiness(void);

/* The rest take the lock themselves. This gives NULL if the descriptor is not the model's. */
const struct descriptor_type *descriptor_type_of(int fd);

/* See hw/system_calls.h. */
struct gpu_fault descriptor_first_fault(int fd);

/* These behave like their namesakes in libc. */
int descriptor_close(int fd);
int descriptor_ioctl(int fd, unsigned long request, void *argument);
void *descriptor_mmap(void *address, size_t size_B, int protection, int flags, int fd,
                      off_t offset);

#endif
