/* DRM's sync objects, binary and timeline, and their ioctls. */
#ifndef MODEL_KERNEL_SYNCOBJ_H
#define MODEL_KERNEL_SYNCOBJ_H

#include "model/kernel/drm.h"
#include "model/kernel/fence.h"

/* It ends with a row of zeros. */
extern const struct drm_ioctl syncobj_ioctls[];

/* Refuses a handle that names no object. */
int syncobj_check(struct drm_file *file, uint32_t handle);
void syncobj_release(void *object);

/* Gives a reference to the fence of a point, which is 0 for a binary object. With
 * DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT it waits some seconds for the point to appear. */
int syncobj_find_fence(struct drm_file *file, uint32_t handle, uint64_t point, uint32_t flags,
                       struct fence **fence);

/* Makes the fence a point of the object, or with point 0 all that the object holds. */
int syncobj_set_fence(struct drm_file *file, uint32_t handle, uint64_t point, struct fence *fence);

#endif
