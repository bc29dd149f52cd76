#include "model/kernel/buffer.h"

#include "model/kernel/fence.h"
#include "model/kernel/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static int store = -1;

/* No offset is used twice, so a mapping that outlives its buffer never shows another. */
static uint64_t store_size_B = KERNEL_PAGE_B;

/* A child that went on in its parent's store would take the offsets of the parent's next buffers,
 * and cut the file short. That one stays open for the buffers that it inherits. */
static void leave_parents_store(void)
{
    store = -1;
}

__attribute__((constructor)) static void guard_fork(void)
{
    pthread_atfork(NULL, NULL, leave_parents_store);
}

/* Linux counts a memfd as a file, and sends SIGXFSZ to a process that passes the limit. */
static bool may_grow_store(uint64_t size_B)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) || store_size_B + size_B <= limit.rlim_cur)
        return true;

    kernel_refuse(ENOMEM, "its memory is a file, and ulimit -f keeps those to %" PRIu64 " bytes",
                  (uint64_t)limit.rlim_cur);
    return false;
}

static uint8_t *grow_store(uint64_t size_B, uint64_t *offset)
{
    if (!may_grow_store(size_B))
        return NULL;

    if (store < 0)
        store = memfd_create("scoria-model", MFD_CLOEXEC);
    if (store < 0 || ftruncate(store, (off_t)(store_size_B + size_B)))
        return NULL;

    void *host = mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, store, (off_t)store_size_B);
    if (host == MAP_FAILED)
        return NULL;

    *offset = store_size_B;
    store_size_B += size_B;
    return host;
}

static void poison(const struct buffer *buffer)
{
    uint32_t *words = (uint32_t *)buffer->host;
    size_t size_B = MIN(buffer->size_B, BUFFER_POISON_LIMIT_B);
    for (size_t i = 0; i < size_B / sizeof(*words); i++)
        words[i] = BUFFER_POISON;
}

struct buffer *buffer_wrap(void *host, uint64_t size_B)
{
    struct buffer *buffer = malloc(sizeof(*buffer));
    if (buffer)
        *buffer = (struct buffer){.references = 1, .size_B = size_B, .host = host};
    return buffer;
}

struct buffer *buffer_create(struct heap *heap, uint64_t size_B, bool cleared)
{
    if (size_B > heap->size_B - heap->used_B)
        return NULL;

    struct buffer *buffer = buffer_wrap(NULL, size_B);
    if (!buffer)
        return NULL;

    buffer->host = grow_store(size_B, &buffer->offset);
    if (!buffer->host) {
        free(buffer);
        return NULL;
    }

    buffer->store = store;
    buffer->heap = heap;
    heap->used_B += size_B;
    if (!cleared && kernel_checks_enabled())
        poison(buffer);
    return buffer;
}

struct buffer *buffer_hold(struct buffer *buffer)
{
    if (buffer)
        buffer->references++;
    return buffer;
}

void buffer_release(void *object)
{
    struct buffer *buffer = object;
    if (!buffer || --buffer->references)
        return;

    if (buffer->heap) {
        munmap(buffer->host, buffer->size_B);
        if (buffer->store == store)
            fallocate(store, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)buffer->offset,
                      (off_t)buffer->size_B);
        buffer->heap->used_B -= buffer->size_B;
    }
    fence_release(buffer->users);
    free(buffer);
}

int buffer_mmap(const struct buffer *buffer, uint64_t offset, void **address, size_t size_B,
                int protection, int flags)
{
    if (!buffer_has_range(buffer, offset, size_B))
        return kernel_refuse(EINVAL, "the buffer has fewer than %zu bytes", size_B);
    if (!(flags & MAP_SHARED))
        return kernel_refuse(EINVAL, "a buffer's mapping must be MAP_SHARED");

    *address =
        mmap(*address, size_B, protection, flags, buffer->store, (off_t)(buffer->offset + offset));
    return *address == MAP_FAILED ? -errno : 0;
}
