/* What a kernel driver's back end gives the rest of the winsys, and what it may use in return. */
#ifndef WINSYS_BACKEND_H
#define WINSYS_BACKEND_H

#include "hw/system_calls.h"
#include "util/ranges.h"
#include "winsys/winsys.h"

#include <pthread.h>

struct winsys_shared_buffer {
    uint32_t handle;
    uint32_t references; /* one for each memory */
};

/* A back end's own device starts with this. */
struct winsys_device {
    struct winsys_adapter adapter;
    int fd;
    uint32_t queue_count;
    uint32_t drawing_queue_count; /* they come first */

    pthread_mutex_t alias_lock; /* guards the aliases of every memory */
    pthread_mutex_t address_lock;
    struct ranges window;
    struct ranges addresses;

    pthread_rwlock_t shared_lock; /* a submission that lists them holds it for reading */
    struct winsys_shared_buffer *shared;
    uint32_t shared_count;
};

/* A job has to fit in the kernel's ring. The smallest, amdgpu's for compute, holds some 120. */
#define WINSYS_MAX_JOB_SEGMENTS 64

/* With this limit, a job needs no memory of the host's. */
#define WINSYS_MAX_JOB_POINTS 64

/* A part of a submission that the kernel takes in one call. No point's value is 0. */
struct winsys_job {
    struct winsys_segment segments[WINSYS_MAX_JOB_SEGMENTS];
    struct winsys_point points[WINSYS_MAX_JOB_POINTS]; /* the waits, then the signals */
    uint32_t segment_count;
    uint32_t wait_count;
    uint32_t signal_count;
};

/* The hang limit of a real GPU. */
#define WINSYS_HANG_LIMIT_NS UINT64_C(10000000000)

/* These are winsys_sync_create and the rest. */
struct winsys_sync_backend {
    enum winsys_result (*create)(struct winsys_device *device, struct winsys_sync *sync);
    void (*destroy)(struct winsys_device *device, struct winsys_sync sync);
    enum winsys_result (*signal)(struct winsys_device *device, struct winsys_point point);
    enum winsys_result (*read)(struct winsys_device *device, struct winsys_sync sync,
                               uint64_t *value);
    enum winsys_result (*wait)(struct winsys_device *device, const struct winsys_point *points,
                               uint32_t count, uint32_t flags, uint64_t deadline_ns);
};

struct winsys_backend {
    const char *kernel_driver; /* its name in DRM_IOCTL_VERSION, if it is one of DRM's */
    size_t device_B;
    uint64_t page_B;      /* the unit of allocation, if that is more than the host's page */
    uint64_t huge_page_B; /* if not 0, the unit for device memory of at least this size */
    const struct winsys_sync_backend *syncs;

    /* Completes device->adapter from an open DRM node. False for a GPU that Scoria cannot drive. */
    bool (*describe)(struct winsys_device *device);

    /* Starts the back end's part of a device, and gives the end of its address space. */
    enum winsys_result (*start)(struct winsys_device *device, uint64_t *address_end);

    /* Optional: the rest of the start, once memory can be created. `stop` follows a failure too. */
    enum winsys_result (*start_queues)(struct winsys_device *device);
    void (*stop)(struct winsys_device *device);
    bool (*is_lost)(struct winsys_device *device);
    struct gpu_fault (*find_fault)(struct winsys_device *device); /* optional */

    /* Allocates pages for memory->placement, and binds them to memory->range. Sets the map offset
     * if they can be mapped. */
    enum winsys_result (*create_memory)(struct winsys_device *device, uint32_t flags,
                                        struct winsys_memory *memory);

    /* False if the kernel may still have the pages bound, so that the range cannot be used again.
     */
    bool (*destroy_memory)(struct winsys_device *device, const struct winsys_memory *memory);

    /* For imports; they return 0 or the errno. The first finds the size and the placement of a
     * handle, and the second does the rest of `create_memory`. */
    int (*describe_memory)(struct winsys_device *device, struct winsys_memory *memory);
    int (*bind_memory)(struct winsys_device *device, uint32_t flags, struct winsys_memory *memory);

    /* Optional: bind the same pages at another address, as another kind, and undo that. */
    enum winsys_result (*bind_alias)(struct winsys_device *device,
                                     const struct winsys_memory *memory, uint64_t address,
                                     unsigned kind);
    bool (*unbind_alias)(struct winsys_device *device, const struct winsys_memory *memory,
                         uint64_t address);

    /* Sets memory->map. The optional second function tells the kernel that the map has gone. */
    enum winsys_result (*map_memory)(struct winsys_device *device, struct winsys_memory *memory);
    void (*unmap_memory)(struct winsys_device *device, const struct winsys_memory *memory);

    /* Returns 0 or the errno. */
    int (*submit)(struct winsys_device *device, uint32_t queue, const struct winsys_job *job);
};

extern const struct winsys_backend amdgpu_backend;
extern const struct winsys_backend nouveau_backend;
extern const struct winsys_backend nvrm_backend;

/* Lists the cards of NVIDIA's own kernel driver that Scoria can drive, and returns how many. */
unsigned nvrm_find_adapters(const struct system_calls *calls, struct winsys_adapter *adapters,
                            unsigned room);

/* System calls are repeated while they are interrupted, and for a time while the kernel is busy.
 * These return 0 or the errno. */
int winsys_open(const struct winsys_device *device, const char *node, int *fd);
int winsys_file_ioctl(const struct winsys_device *device, int fd, unsigned long request,
                      void *argument);

static inline int winsys_ioctl(const struct winsys_device *device, unsigned long request,
                               void *argument)
{
    return winsys_file_ioctl(device, device->fd, request, argument);
}

/* The result for an errno, or for 0. Logs any cause but a lack of memory or time. */
enum winsys_result winsys_result_of(int error, const char *action);

/* The same for an allocation of the GPU's memory. */
enum winsys_result winsys_allocation_result(int error);

/* Maps all of a memory from a place in a file. */
enum winsys_result winsys_map_file(const struct winsys_device *device, int fd, uint64_t offset,
                                   struct winsys_memory *memory);

/* One pause in a loop that has polled since `start_ns`. */
void winsys_pause(uint64_t start_ns, uint64_t deadline_ns);

/* While other processes hold the memory, a submission or a wait may find none for a moment. This
 * pauses, or returns false if that has gone on for too long. `tries` starts at 0. */
bool winsys_wait_for_memory(unsigned *tries);

/* The device's free address ranges, up to this end. False if there is no memory for them. */
bool winsys_init_addresses(struct winsys_device *device, uint64_t address_end);
void winsys_finish_addresses(struct winsys_device *device);

/* The largest alignment that helps an allocation of this size to use large pages. */
uint64_t winsys_alignment_for(uint64_t size_B);

static inline bool winsys_is_on_host(enum winsys_placement placement)
{
    return placement == WINSYS_HOST_WRITE_COMBINED || placement == WINSYS_HOST_CACHED;
}

/* For a kernel that sets no useful limit: whole pages that leave a quarter for everything else. */
uint64_t winsys_usable_host_memory(uint64_t page_B);

/* For DRM's drivers. */
extern const struct winsys_sync_backend drm_syncs;
enum winsys_result winsys_map_gem(struct winsys_device *device, struct winsys_memory *memory);
bool winsys_has_timelines(const struct winsys_device *device);
bool winsys_add_shared_memory(struct winsys_device *device, struct winsys_memory *memory);
void winsys_close_memory(struct winsys_device *device, const struct winsys_memory *memory);

/* To the kernel, point 0 is that of a binary sync object. */
static inline uint64_t drm_point(struct winsys_point point)
{
    return point.sync.is_binary ? 0 : point.value;
}

#endif
