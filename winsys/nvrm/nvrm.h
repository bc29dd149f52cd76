/* The back end for NVIDIA's own kernel driver, the resource manager (RM), as an unprivileged
 * client. See winsys/backend.h for what its entries do.
 *
 * RM only sets things up. Work reaches the GPU through memory and a doorbell, and the results come
 * back through memory, so timelines and the watch for hangs are built here. A device is one client:
 *
 *   client - gpu - subdevice - usermode (the doorbell)
 *              |- address space, and a virtual memory that spans it
 *              |- memories
 *              `- for each queue: channel group - channel - compute, copy and any 3D object */
#ifndef WINSYS_NVRM_NVRM_H
#define WINSYS_NVRM_NVRM_H

#include "hw/nv/chips.h"
#include "hw/nv/rm/classes.h"
#include "hw/nv/rm/controls.h"
#include "hw/nv/rm/escapes.h"
#include "winsys/backend.h"

#include <stdatomic.h>

#define NVRM_BIG_PAGE_B (UINT64_C(64) << 10)
#define NVRM_HUGE_PAGE_B (UINT64_C(2) << 20)

#define NVRM_RING_ENTRIES 4096
#define NVRM_MAX_SYNC_BLOCKS 1024

/* What differs between the driver's branches: the sizes of the parameters that grow at their end.
 */
struct nvrm_branch {
    unsigned number;
    uint32_t address_space_B;
    uint32_t channel_B;
    uint32_t schedule_B;
    uint32_t memory_info_B;
};

/* What a channel and the CPU share in the host's memory. */
struct nvrm_ring {
    volatile NvNotification notifications[NV_CHANNELGPFIFO_NOTIFICATION_TYPE__SIZE_1];

    /* Twice the number of entries that the channel has finished, plus 1 if it now waits for syncs.
     */
    _Atomic uint64_t progress;

    _Alignas(4096) uint32_t entries[NVRM_RING_ENTRIES][2];

    /* For each entry, room for the commands of one semaphore. */
    uint32_t commands[NVRM_RING_ENTRIES][8];
};

struct nvrm_channel {
    uint32_t group;
    uint32_t doorbell_token;
    struct winsys_memory ring; /* a struct nvrm_ring */
    struct winsys_memory userd;

    _Atomic uint64_t written; /* a count of entries, which never wraps */

    /* The progress that the watch last saw, and since when. */
    uint64_t seen_progress;
    uint64_t seen_ns;
};

/* A timeline's value is a semaphore in the host's memory. */
struct nvrm_sync {
    _Atomic uint64_t *value;
    uint64_t address;
    _Atomic uint64_t submitted; /* the highest value that submitted work will give it */

    /* How many entries each channel must finish before it has no more use for the semaphore. */
    _Atomic uint64_t used_until[WINSYS_MAX_QUEUES];
    uint32_t next_free;
};

struct nvrm_device {
    struct winsys_device base;
    const struct nvrm_branch *branch;
    int gpu_fd;

    /* Handles. */
    _Atomic uint32_t last_handle;
    uint32_t client;
    uint32_t gpu;
    uint32_t subdevice;
    uint32_t address_space;
    uint32_t virtual_memory;
    struct winsys_memory usermode;

    struct nvrm_channel channels[WINSYS_MAX_QUEUES];

    pthread_mutex_t watch_lock; /* for what the watch has seen, and for ending the channels */
    uint64_t any_progress_ns;
    atomic_bool is_lost;

    pthread_mutex_t sync_lock; /* for adding blocks, and for the queue of free syncs */
    struct nvrm_sync_block *sync_blocks[NVRM_MAX_SYNC_BLOCKS];
    uint32_t sync_count;
    uint32_t first_free_sync;
    uint32_t last_free_sync;
};

static inline struct nvrm_device *nvrm_device(struct winsys_device *device)
{
    return CONTAINER_OF(device, struct nvrm_device, base);
}

static inline struct nvrm_ring *nvrm_ring(const struct nvrm_channel *channel)
{
    return channel->ring.map;
}

static inline uint64_t nvrm_finished_entries(const struct nvrm_channel *channel)
{
    return nvrm_ring(channel)->progress / 2;
}

/* client.c. Every failure but a lack of memory is logged. */

/* Sets the branch, or logs why the kernel's is refused. */
enum winsys_result nvrm_check_branch(struct nvrm_device *nvrm);

/* Makes the client, the gpu and the subdevice of the adapter's card. A failure leaves nothing. */
enum winsys_result nvrm_open_client(struct nvrm_device *nvrm);
void nvrm_close_client(struct nvrm_device *nvrm);

/* Opens the card's own node. Returns 0 or the errno. */
int nvrm_open_gpu_node(struct nvrm_device *nvrm, int *fd);

/* An ioctl whose argument holds `status`. */
enum winsys_result nvrm_call(struct nvrm_device *nvrm, enum nv_escape escape, void *argument,
                             size_t size_B, const uint32_t *status, const char *action);
#define NVRM_CALL(nvrm, escape, request, action) \
    nvrm_call(nvrm, escape, &(request), sizeof(request), &(request).status, action)

/* Sets *object only on success. */
enum winsys_result nvrm_allocate(struct nvrm_device *nvrm, uint32_t parent, uint32_t class,
                                 void *parameters, uint32_t size_B, uint32_t *object);
enum winsys_result nvrm_control(struct nvrm_device *nvrm, uint32_t object, uint32_t command,
                                void *parameters, uint32_t size_B);

/* Reads the figure with an NV2080_CTRL_GR_INFO_INDEX. */
enum winsys_result nvrm_graphics_info(struct nvrm_device *nvrm, uint32_t index, uint32_t *value);

/* Frees the object's children too. */
void nvrm_free(struct nvrm_device *nvrm, uint32_t parent, uint32_t object);

/* memory.c */
enum winsys_result nvrm_create_memory(struct winsys_device *device, uint32_t flags,
                                      struct winsys_memory *memory);
enum winsys_result nvrm_bind_alias(struct winsys_device *device, const struct winsys_memory *memory,
                                   uint64_t address, unsigned kind);
bool nvrm_unbind(struct winsys_device *device, const struct winsys_memory *memory,
                 uint64_t address);
bool nvrm_destroy_memory(struct winsys_device *device, const struct winsys_memory *memory);
enum winsys_result nvrm_map_memory(struct winsys_device *device, struct winsys_memory *memory);
void nvrm_unmap_memory(struct winsys_device *device, const struct winsys_memory *memory);

/* Creates and maps memory for the back end's own use. A failure leaves it zeroed. */
enum winsys_result nvrm_create_mapped(struct nvrm_device *nvrm, uint64_t size_B,
                                      enum winsys_placement placement,
                                      struct winsys_memory *memory);

/* channel.c. Channels need closing even if opening them failed. */
enum winsys_result nvrm_open_channels(struct winsys_device *device);
void nvrm_close_channels(struct nvrm_device *nvrm);

/* Takes the channels' work off the GPU for good. */
void nvrm_end_channels(struct nvrm_device *nvrm);

/* submit.c */
int nvrm_submit(struct winsys_device *device, uint32_t queue, const struct winsys_job *job);

/* watch.c */
bool nvrm_is_lost(struct winsys_device *device);

/* Starts the time that an idle channel has for the work that it is about to get. */
void nvrm_start_watch(struct nvrm_device *nvrm, struct nvrm_channel *channel);

/* sync.c */
extern const struct winsys_sync_backend nvrm_syncs;
struct nvrm_sync *nvrm_sync(const struct nvrm_device *nvrm, struct winsys_sync sync);
void nvrm_raise(_Atomic uint64_t *value, uint64_t at_least);
void nvrm_free_syncs(struct nvrm_device *nvrm);

#endif
