/* A DRM render node: its open files, and the ioctls that all of Linux's DRM drivers share. */
#ifndef MODEL_KERNEL_DRM_H
#define MODEL_KERNEL_DRM_H

#include "model/kernel/address_space.h"
#include "model/kernel/descriptor.h"
#include "model/kernel/handles.h"

enum {
    DRM_MAX_ARGUMENT_B = 512
};

struct drm_file;

struct drm_ioctl {
    unsigned long request;
    const char *name;

    /* It gets a copy of the argument, of the size in `request` whatever size the caller knows. */
    int (*handler)(struct drm_file *file, void *argument);
};

#define DRM_IOCTL_ROW(name, handler)     \
    {                                    \
        DRM_IOCTL_##name, #name, handler \
    }

struct drm_driver {
    const char *name;
    int version_major;
    int version_minor;
    const struct drm_ioctl *ioctls; /* It ends with a row of zeros. */
    void (*destroy_context)(void *context);
    bool closing_unbinds; /* Whether GEM_CLOSE also takes a buffer out of the address space. */

    /* A vendor's file starts with a drm_file, and starts as zeros. This may be NULL. */
    size_t file_size_B;
    void (*clear_file)(struct drm_file *file);
};

/* A vendor's device starts with this. It lasts as long as the process. */
struct drm_device {
    const struct drm_driver *driver;
    uint16_t pci_vendor_id;
    uint16_t pci_device_id;
    uint8_t pci_revision;
};

struct drm_file {
    struct drm_device *device;
    struct handles buffers;
    struct handles syncobjs;
    struct handles contexts; /* The driver's own objects */
    struct address_space space;
    struct gpu_fault fault;
};

extern const struct descriptor_type drm_file_type;

/* Opens a device as open would. It takes the lock itself. */
int drm_open(struct drm_device *device);

/* The buffer behind a handle, or NULL after kernel_refuse. */
struct buffer *drm_find_buffer(struct drm_file *file, uint32_t handle);

/* Gives a new buffer, which may be NULL for want of memory, to the file. */
int drm_add_buffer(struct drm_file *file, struct buffer *buffer, uint32_t *handle);

#endif
