/* The devices, their parameters, and the table of nouveau's ioctls. */
#include "hw/nv/nouveau.h"
#include "model/nv/nouveau/nouveau.h"

#include <errno.h>

#define GART_SIZE_B (UINT64_C(1) << 40)
#define DRM_NOUVEAU_ZCULL_INFO 0x13

enum {
    BUS_PCI_EXPRESS = 2
};

static int ioctl_getparam(struct drm_file *file, void *argument)
{
    const struct nouveau_device *device = nouveau_device_of(file);
    const struct nv_chip *chip = device->chip;
    const struct {
        uint64_t name;
        uint64_t value;
    } parameters[] = {
        {NOUVEAU_GETPARAM_PCI_VENDOR, NV_PCI_VENDOR_ID},
        {NOUVEAU_GETPARAM_PCI_DEVICE, chip->pci_device_id},
        {NOUVEAU_GETPARAM_BUS_TYPE, BUS_PCI_EXPRESS},
        {NOUVEAU_GETPARAM_FB_SIZE, device->vram.size_B},
        {NOUVEAU_GETPARAM_AGP_SIZE, device->gart.size_B},
        {NOUVEAU_GETPARAM_CHIPSET_ID, chip->chipset},
        {NOUVEAU_GETPARAM_GRAPH_UNITS, NOUVEAU_GRAPH_UNITS(chip->gpc_count, chip->tpc_count)},
        {NOUVEAU_GETPARAM_PTIMER_TIME, kernel_time_ns()},
        {NOUVEAU_GETPARAM_HAS_BO_USAGE, true},
        {NOUVEAU_GETPARAM_EXEC_PUSH_MAX, NOUVEAU_MAX_PUSHES},
        {NOUVEAU_GETPARAM_VRAM_BAR_SIZE, device->vram.size_B},
        {NOUVEAU_GETPARAM_VRAM_USED, device->vram.used_B},
        {NOUVEAU_GETPARAM_HAS_VMA_TILEMODE, true},
    };

    struct drm_nouveau_getparam *request = argument;
    for (unsigned i = 0; i < ARRAY_LENGTH(parameters); i++) {
        if (parameters[i].name == request->param) {
            request->value = parameters[i].value;
            return 0;
        }
    }

    /* Drivers try parameters to learn whether they exist, so this gets no line. */
    return -EINVAL;
}

/* NVK asks in any case, and does without. */
static int ioctl_zcull_info(MAYBE_UNUSED struct drm_file *file, MAYBE_UNUSED void *argument)
{
    return -ENOTTY;
}

#define ROW(name, type, handler)                             \
    {                                                        \
        NOUVEAU_IOCTL(name, type), "NOUVEAU_" #name, handler \
    }

static const struct drm_ioctl ioctls[] = {
    ROW(GETPARAM, struct drm_nouveau_getparam, ioctl_getparam),
    ROW(ZCULL_INFO, uint32_t, ioctl_zcull_info),
    ROW(CHANNEL_ALLOC, struct drm_nouveau_channel_alloc, nouveau_ioctl_channel_alloc),
    ROW(CHANNEL_FREE, struct drm_nouveau_channel_free, nouveau_ioctl_channel_free),
    ROW(NVIF, uint8_t[DRM_MAX_ARGUMENT_B], nouveau_ioctl_nvif),
    ROW(GEM_NEW, struct drm_nouveau_gem_new, nouveau_ioctl_gem_new),
    ROW(GEM_INFO, struct drm_nouveau_gem_info, nouveau_ioctl_gem_info),
    ROW(VM_INIT, struct drm_nouveau_vm_init, nouveau_ioctl_vm_init),
    ROW(VM_BIND, struct drm_nouveau_vm_bind, nouveau_ioctl_vm_bind),
    ROW(EXEC, struct drm_nouveau_exec, nouveau_ioctl_exec),
    {0},
};

static void clear_file(struct drm_file *file)
{
    fence_release(nouveau_file_of(file)->last_bind);
}

static const struct drm_driver driver = {
    .name = "nouveau",
    .version_major = 1,
    .version_minor = 4,
    .ioctls = ioctls,
    .destroy_context = nouveau_channel_destroy,
    .file_size_B = sizeof(struct nouveau_file),
    .clear_file = clear_file,
};

static struct nouveau_device devices[NV_CHIP_COUNT];

struct drm_device *nouveau_find_device(const char *chip_name)
{
    const struct nv_chip *chip = nv_chip_by_name(chip_name);
    if (!chip)
        return NULL;

    struct nouveau_device *device = &devices[chip - nv_chips];

    kernel_lock();
    if (!device->chip) {
        *device = (struct nouveau_device){
            .base = {&driver, NV_PCI_VENDOR_ID, chip->pci_device_id, NV_PCI_REVISION},
            .chip = chip,
            .vram.size_B = chip->vram_size_B,
            .gart.size_B = GART_SIZE_B,
        };
    }
    kernel_unlock();
    return &device->base;
}
