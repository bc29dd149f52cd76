/* The devices, and the table of amdgpu's ioctls. */
#include "model/amd/amdgpu/amdgpu.h"
#include "model/amd/amdgpu/context.h"
#include "model/kernel/kernel.h"

#include <amdgpu_drm.h>

static const struct drm_ioctl ioctls[] = {
    DRM_IOCTL_ROW(AMDGPU_INFO, amdgpu_ioctl_info),
    DRM_IOCTL_ROW(AMDGPU_GEM_CREATE, amdgpu_ioctl_gem_create),
    DRM_IOCTL_ROW(AMDGPU_GEM_USERPTR, amdgpu_ioctl_gem_userptr),
    DRM_IOCTL_ROW(AMDGPU_GEM_MMAP, amdgpu_ioctl_gem_mmap),
    DRM_IOCTL_ROW(AMDGPU_GEM_OP, amdgpu_ioctl_gem_op),
    DRM_IOCTL_ROW(AMDGPU_GEM_VA, amdgpu_ioctl_gem_va),
    DRM_IOCTL_ROW(AMDGPU_CTX, amdgpu_ioctl_ctx),
    DRM_IOCTL_ROW(AMDGPU_CS, amdgpu_ioctl_cs),
    DRM_IOCTL_ROW(AMDGPU_WAIT_CS, amdgpu_ioctl_wait_cs),
    {0},
};

/* 3.54 is the oldest version that RADV 26 accepts. */
static const struct drm_driver driver = {
    .name = "amdgpu",
    .version_major = 3,
    .version_minor = 54,
    .ioctls = ioctls,
    .destroy_context = amdgpu_context_release,
    .closing_unbinds = true,
    .file_size_B = sizeof(struct drm_file),
};

static struct amdgpu_device devices[AMD_CHIP_COUNT];

struct drm_device *amdgpu_find_device(const char *chip_name)
{
    const struct amd_chip *chip = amd_chip_by_name(chip_name);
    if (!chip)
        return NULL;

    struct amdgpu_device *device = &devices[chip - amd_chips];

    kernel_lock();
    if (!device->chip) {
        *device = (struct amdgpu_device){
            .base = {&driver, AMD_PCI_VENDOR_ID, chip->pci_device_id, chip->pci_revision},
            .chip = chip,
            .vram.size_B = chip->vram_size_B,
            .gtt.size_B = chip->gtt_size_B,
        };
    }
    kernel_unlock();
    return &device->base;
}

unsigned amdgpu_ring_count(uint32_t ip_type)
{
    if (ip_type == AMDGPU_HW_IP_GFX)
        return AMDGPU_GFX_RINGS;
    return ip_type == AMDGPU_HW_IP_COMPUTE ? AMDGPU_COMPUTE_RINGS : 0;
}

unsigned amdgpu_max_ibs(uint32_t ip_type)
{
    if (ip_type == AMDGPU_HW_IP_GFX)
        return AMDGPU_MAX_GFX_IBS;
    return ip_type == AMDGPU_HW_IP_COMPUTE ? AMDGPU_MAX_COMPUTE_IBS : 0;
}
