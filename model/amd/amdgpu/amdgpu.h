/* Linux's amdgpu driver, as its ioctls show it. The functions follow the rules of kernel.h. */
#ifndef MODEL_AMD_AMDGPU_AMDGPU_H
#define MODEL_AMD_AMDGPU_AMDGPU_H

#include "hw/amd/chips.h"
#include "model/kernel/drm.h"

/* A file's addresses: two ranges, of which the upper is sign-extended from 48 bits. */
#define AMDGPU_VA_RESERVED_B (UINT64_C(2) << 20)
#define AMDGPU_VA_LOW_END (UINT64_C(1) << 47)
#define AMDGPU_VA_HIGH_START (-AMDGPU_VA_LOW_END)
#define AMDGPU_VA_HIGH_END (-AMDGPU_VA_RESERVED_B)

enum {
    AMDGPU_GFX_RINGS = 1,
    AMDGPU_COMPUTE_RINGS = 4,
    AMDGPU_IB_ALIGNMENT_B = 32,
    AMDGPU_MAX_GFX_IBS = 192,
    AMDGPU_MAX_COMPUTE_IBS = 125,
};

struct amdgpu_device {
    struct drm_device base;
    const struct amd_chip *chip;
    struct heap vram;
    struct heap gtt;
    uint64_t submission_count;
};

static inline struct amdgpu_device *amdgpu_device_of(const struct drm_file *file)
{
    return CONTAINER_OF(file->device, struct amdgpu_device, base);
}

/* The one device of a chip; NULL if there is no such chip. It takes the lock itself. */
struct drm_device *amdgpu_find_device(const char *chip_name);

/* The number of rings of an AMDGPU_HW_IP_*, and how many buffers a submission to one may have. */
unsigned amdgpu_ring_count(uint32_t ip_type);
unsigned amdgpu_max_ibs(uint32_t ip_type);

int amdgpu_ioctl_info(struct drm_file *file, void *argument);

int amdgpu_ioctl_gem_create(struct drm_file *file, void *argument);
int amdgpu_ioctl_gem_userptr(struct drm_file *file, void *argument);
int amdgpu_ioctl_gem_mmap(struct drm_file *file, void *argument);
int amdgpu_ioctl_gem_op(struct drm_file *file, void *argument);
int amdgpu_ioctl_gem_va(struct drm_file *file, void *argument);

int amdgpu_ioctl_ctx(struct drm_file *file, void *argument);
int amdgpu_ioctl_wait_cs(struct drm_file *file, void *argument);
int amdgpu_ioctl_cs(struct drm_file *file, void *argument);

#endif
