#include "model/devices.h"

#include "model/amd/amdgpu/amdgpu.h"
#include "model/nv/nouveau/nouveau.h"
#include "model/nv/nvrm/nvrm.h"
#include "util/setting.h"

#include <sys/mman.h>

/* Every chip has a DRM node here, but NVRM_CHIP is offered through NVIDIA's own nodes. */
static const struct model {
    struct setting_name chip;
    const char *node;
    struct drm_device *(*find_device)(const char *chip);
} models[] = {
    {{"navi21", "AMD Radeon RX 6800"}, "model:navi21", amdgpu_find_device},
    {{"vangogh", "the AMD APU of the Steam Deck"}, "model:vangogh", amdgpu_find_device},
    {{"tu102", "NVIDIA GeForce RTX 2080 Ti"}, "model:tu102", nouveau_find_device},
    {{"ga104", "NVIDIA GeForce RTX 3070"}, "model:ga104", nouveau_find_device},
    {{"ad102", "NVIDIA GeForce RTX 4090"}, "model:ad102", nouveau_find_device},
    {{"gh100", "NVIDIA H100"}, "model:gh100", nouveau_find_device},
};

struct drm_device *model_chosen_device(bool *uses_nvrm)
{
    struct setting_name chips[ARRAY_LENGTH(models)];
    for (unsigned i = 0; i < ARRAY_LENGTH(models); i++)
        chips[i] = models[i].chip;

    int index = setting_choice("SCORIA_DEVICE", chips, ARRAY_LENGTH(chips));
    if (index == SETTING_UNKNOWN)
        return NULL;

    const struct model *model = &models[index == SETTING_UNSET ? 0 : index];
    *uses_nvrm = !strcmp(model->chip.name, NVRM_CHIP);
    return model->find_device(model->chip.name);
}

static int open_node(const char *path, MAYBE_UNUSED int flags)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(models); i++) {
        if (!strcmp(path, models[i].node))
            return drm_open(models[i].find_device(models[i].chip.name));
    }
    return nvrm_open(path);
}

const struct system_calls *scoria_model_start(const char *chip, const char **node)
{
    static const struct system_calls calls = {
        .open = open_node,
        .close = descriptor_close,
        .ioctl = descriptor_ioctl,
        .mmap = descriptor_mmap,
        .munmap = munmap,
        .first_fault = descriptor_first_fault,
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(models); i++) {
        if (!strcmp(chip, models[i].chip.name)) {
            *node = strcmp(chip, NVRM_CHIP) ? models[i].node : NV_CONTROL_NODE;
            return &calls;
        }
    }
    return NULL;
}
