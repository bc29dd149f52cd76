/* Channels, and the objects that NVIF makes on them. */
#include "hw/nv/classes/method.h"
#include "hw/nv/nouveau.h"
#include "model/nv/channel/job.h"
#include "model/nv/nouveau/nouveau.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <nouveau/nvif/cl0080.h>
#include <nouveau/nvif/class.h>
#include <nouveau/nvif/ioctl.h>
#include <stdio.h>
#include <stdlib.h>

struct nouveau_channel *nouveau_find_channel(struct drm_file *file, uint64_t handle)
{
    struct nouveau_channel *channel =
        handle <= UINT32_MAX ? handles_find(&file->contexts, handle) : NULL;
    if (!channel)
        kernel_refuse(ENOENT, "there is no channel %" PRIu64, handle);
    return channel;
}

void nouveau_channel_destroy(void *object)
{
    struct nouveau_channel *channel = object;
    queue_destroy(channel->queue, kernel_time_ns() + QUEUE_DRAIN_TIMEOUT_NS);
    free(channel);
}

/* Every channel has all the engines, whichever it asks for. */
int nouveau_ioctl_channel_alloc(struct drm_file *file, void *argument)
{
    struct nouveau_channel *channel = calloc(1, sizeof(*channel));
    uint32_t handle = channel ? handles_add(&file->contexts, channel) : 0;
    if (handle) {
        channel->base.record = &file->fault;
        channel->queue =
            channel_queue_create(&channel->base, nouveau_device_of(file)->chip, handle);
    }

    if (!handle || !channel->queue) {
        handles_remove(&file->contexts, handle);
        free(channel);
        return -ENOMEM;
    }

    *(struct drm_nouveau_channel_alloc *)argument = (struct drm_nouveau_channel_alloc){
        .channel = (int)handle,
        .pushbuf_domains = NOUVEAU_GEM_DOMAIN_VRAM | NOUVEAU_GEM_DOMAIN_GART,
    };
    return 0;
}

int nouveau_ioctl_channel_free(struct drm_file *file, void *argument)
{
    const struct drm_nouveau_channel_free *request = argument;
    if (!nouveau_find_channel(file, request->channel))
        return -ENOENT;

    nouveau_channel_destroy(handles_remove(&file->contexts, request->channel));
    return 0;
}

static int list_classes(const struct nv_chip *chip, struct nvif_ioctl_sclass_v0 *request)
{
    for (unsigned i = 0; i < MIN(request->count, NV_SUBCHANNEL_COUNT); i++)
        request->oclass[i] = (struct nvif_ioctl_sclass_oclass_v0){channel_class(chip, i), -1, -1};

    request->count = NV_SUBCHANNEL_COUNT;
    return 0;
}

/* Finds the channel and the subchannel of an object. Its name is unique in the whole file. */
static struct nouveau_channel *find_object(struct drm_file *file, uint64_t name,
                                           unsigned *subchannel)
{
    for (uint32_t handle = 1; handle <= file->contexts.capacity; handle++) {
        struct nouveau_channel *channel = handles_find(&file->contexts, handle);
        for (*subchannel = 0; channel && *subchannel < NV_SUBCHANNEL_COUNT; ++*subchannel) {
            if (channel->objects & 1u << *subchannel && channel->names[*subchannel] == name)
                return channel;
        }
    }
    return NULL;
}

static void delete_object(struct drm_file *file, uint64_t name)
{
    unsigned subchannel;
    struct nouveau_channel *channel = find_object(file, name, &subchannel);
    if (channel)
        channel->objects &= ~(1u << subchannel);
}

static int new_engine_object(struct drm_file *file, struct nouveau_channel *channel,
                             const struct nvif_ioctl_new_v0 *request)
{
    unsigned subchannel;
    if (request->version)
        return kernel_refuse(EINVAL, "unknown version %u", request->version);
    if (find_object(file, request->object, &subchannel))
        return kernel_refuse(EEXIST, "another object has the same name");

    const struct nv_chip *chip = nouveau_device_of(file)->chip;
    for (unsigned i = 0; i < NV_SUBCHANNEL_COUNT; i++) {
        if (channel_class(chip, i) == request->oclass) {
            channel->names[i] = request->object;
            channel->objects |= 1u << i;
            return 0;
        }
    }
    return kernel_refuse(EINVAL, "%s has no class %04x", chip->name, request->oclass);
}

static int describe_device(const struct nv_chip *chip, struct nvif_ioctl_mthd_v0 *request)
{
    if (request->method != NV_DEVICE_V0_INFO)
        return kernel_refuse(EINVAL, "the device has no method %u", request->method);

    struct nv_device_info_v0 info = {
        .platform = NV_DEVICE_INFO_V0_PCIE,
        .chipset = chip->chipset,
        .revision = NV_PCI_REVISION,
        .ram_size = chip->vram_size_B,
        .ram_user = chip->vram_size_B,
    };
    for (unsigned i = 0; chip->name[i]; i++)
        info.chip[i] = (char)toupper(chip->name[i]);
    snprintf(info.name, sizeof(info.name), "NVIDIA %s", chip->board);

    memcpy(request->data, &info, sizeof(info));
    return 0;
}

static int call_channel(struct drm_file *file, struct nvif_ioctl_v0 *request)
{
    const struct nv_chip *chip = nouveau_device_of(file)->chip;
    struct nouveau_channel *channel = nouveau_find_channel(file, request->token);
    if (!channel)
        return -EINVAL;

    if (request->type == NVIF_IOCTL_V0_SCLASS)
        return list_classes(chip, (void *)request->data);
    if (request->type == NVIF_IOCTL_V0_NEW)
        return new_engine_object(file, channel, (void *)request->data);
    return kernel_refuse(EINVAL, "a channel takes no call of type %u", request->type);
}

int nouveau_ioctl_nvif(struct drm_file *file, void *argument)
{
    struct nouveau_file *state = nouveau_file_of(file);
    struct nvif_ioctl_v0 *request = argument;
    if (request->version)
        return kernel_refuse(EINVAL, "unknown version %u", request->version);
    if (request->route == NVIF_ROUTE_CHANNEL)
        return call_channel(file, request);
    if (request->route)
        return kernel_refuse(EINVAL, "unknown route %u", request->route);

    if (request->type == NVIF_IOCTL_V0_DEL) {
        delete_object(file, request->object);
        return 0;
    }
    if (request->type == NVIF_IOCTL_V0_NEW &&
        ((struct nvif_ioctl_new_v0 *)request->data)->oclass == NV_DEVICE) {
        state->has_device_object = true;
        return 0;
    }
    if (request->type == NVIF_IOCTL_V0_MTHD && state->has_device_object)
        return describe_device(nouveau_device_of(file)->chip, (void *)request->data);
    return kernel_refuse(EINVAL, "no object takes this call of type %u", request->type);
}
