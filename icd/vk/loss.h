/* The report of a lost device: the commands that were running, and the address that faulted. */
#ifndef ICD_VK_LOSS_H
#define ICD_VK_LOSS_H

#include "icd/vk/trail.h"

/* A buffer or an image that is bound, and so may be named for an address. */
struct resident {
    LIST_ENTRY(resident) in_device;
    const struct object *object; /* NULL until it is bound */
    bool is_image;
    uint64_t address;
    uint64_t size_B;
};

struct loss {
    enum trail_mode trail_mode;

    pthread_mutex_t lock; /* guards the rest, and the names of objects */
    LIST_HEAD(, command_buffer) command_buffers;
    LIST_HEAD(, resident) residents;

    struct gpu_fault fault;
    char *report; /* lines; NULL until the device is lost, or without memory */
};

void loss_init(struct device *device);
void loss_finish(struct device *device);

/* Marks the device as lost, reports the first cause, and returns VK_ERROR_DEVICE_LOST. */
VkResult device_lose(struct device *device, const char *cause);

/* Sets loss->report, unless there is no memory. It expects the lock held. */
void loss_write_report(struct loss *loss, const char *cause);

void resident_add(struct device *device, struct resident *resident, struct resident bound);
void resident_remove(struct device *device, struct resident *resident);

#endif
