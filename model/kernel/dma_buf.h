/* PRIME: buffers as descriptors, which other files of the same device can import. */
#ifndef MODEL_KERNEL_DMA_BUF_H
#define MODEL_KERNEL_DMA_BUF_H

#include "model/kernel/drm.h"

extern const struct drm_ioctl prime_ioctls[];

#endif
