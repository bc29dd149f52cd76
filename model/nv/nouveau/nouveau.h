/* Linux's nouveau driver, as its ioctls show it. The functions follow the rules of kernel.h. */
#ifndef MODEL_NV_NOUVEAU_NOUVEAU_H
#define MODEL_NV_NOUVEAU_NOUVEAU_H

#include "hw/nv/chips.h"
#include "hw/nv/classes/method.h"
#include "model/kernel/drm.h"
#include "model/kernel/queue.h"

enum {
    NOUVEAU_MAX_PUSHES = 510
};

struct nouveau_device {
    struct drm_device base;
    const struct nv_chip *chip;
    struct heap vram;
    struct heap gart;
};

struct nouveau_file {
    struct drm_file base;

    /* VM_INIT gives the program the address space, but for a range that the kernel keeps. */
    bool has_space;
    uint64_t kernel_start;
    uint64_t kernel_end;

    bool has_device_object;
    struct fence *last_bind; /* NULL before the first asynchronous one */
};

/* It is one of the file's contexts. */
struct nouveau_channel {
    struct context base;
    struct queue *queue;
    unsigned objects;                    /* A bit for each subchannel whose class was allocated. */
    uint64_t names[NV_SUBCHANNEL_COUNT]; /* Of the last object of each */
};

static inline struct nouveau_device *nouveau_device_of(const struct drm_file *file)
{
    return CONTAINER_OF(file->device, struct nouveau_device, base);
}

static inline struct nouveau_file *nouveau_file_of(struct drm_file *file)
{
    return CONTAINER_OF(file, struct nouveau_file, base);
}

/* The one device of a chip; NULL if there is no such chip. It takes the lock itself. */
struct drm_device *nouveau_find_device(const char *chip_name);

/* The channel behind a handle, or NULL after kernel_refuse. */
struct nouveau_channel *nouveau_find_channel(struct drm_file *file, uint64_t handle);
void nouveau_channel_destroy(void *object);

/* These take arrays of drm_nouveau_sync. The first makes `*all` wait for each; the second only
 * checks the array if `fence` is NULL. */
int nouveau_wait_for_syncs(struct drm_file *file, uint64_t array, uint32_t count,
                           struct fence **all);
int nouveau_signal_syncs(struct drm_file *file, uint64_t array, uint32_t count,
                         struct fence *fence);

int nouveau_ioctl_channel_alloc(struct drm_file *file, void *argument);
int nouveau_ioctl_channel_free(struct drm_file *file, void *argument);
int nouveau_ioctl_nvif(struct drm_file *file, void *argument);

int nouveau_ioctl_gem_new(struct drm_file *file, void *argument);
int nouveau_ioctl_gem_info(struct drm_file *file, void *argument);
int nouveau_ioctl_vm_init(struct drm_file *file, void *argument);
int nouveau_ioctl_vm_bind(struct drm_file *file, void *argument);

int nouveau_ioctl_exec(struct drm_file *file, void *argument);

#endif
