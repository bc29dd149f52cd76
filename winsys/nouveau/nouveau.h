/* The back end for Linux's nouveau driver, from 6.8 on. See winsys/backend.h for what each function
 * does. */
#ifndef WINSYS_NOUVEAU_NOUVEAU_H
#define WINSYS_NOUVEAU_NOUVEAU_H

#include "hw/nv/chips.h"
#include "hw/nv/nouveau.h"
#include "winsys/backend.h"

/* Linux 6.12 binds in small pages only. This size leaves a kernel free to use large ones. */
#define NOUVEAU_PAGE_B (UINT64_C(64) << 10)

struct nouveau_device {
    struct winsys_device base;

    /* One for each queue, with a copy, a 3D and a compute engine. */
    uint32_t channels[WINSYS_MAX_QUEUES];
    uint32_t channel_count;
};

static inline struct nouveau_device *nouveau_device(struct winsys_device *device)
{
    return CONTAINER_OF(device, struct nouveau_device, base);
}

/* Returns 0 or the errno. After an error, the channel may still have to be closed. */
int nouveau_open_channel(struct winsys_device *device, const struct nv_chip *chip);
void nouveau_close_channels(struct winsys_device *device);
bool nouveau_is_lost(struct winsys_device *device);
int nouveau_submit(struct winsys_device *device, uint32_t queue, const struct winsys_job *job);

enum winsys_result nouveau_create_memory(struct winsys_device *device, uint32_t flags,
                                         struct winsys_memory *memory);
int nouveau_describe_memory(struct winsys_device *device, struct winsys_memory *memory);
int nouveau_bind_memory(struct winsys_device *device, uint32_t flags, struct winsys_memory *memory);
enum winsys_result nouveau_bind_alias(struct winsys_device *device,
                                      const struct winsys_memory *memory, uint64_t address,
                                      unsigned kind);
bool nouveau_unbind(struct winsys_device *device, const struct winsys_memory *memory,
                    uint64_t address);
bool nouveau_destroy_memory(struct winsys_device *device, const struct winsys_memory *memory);

#endif
