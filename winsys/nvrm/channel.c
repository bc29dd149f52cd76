/* Makes a channel for each queue. Each has a group, and so an engine context, of its own. */
#include "hw/nv/classes/method.h"
#include "winsys/nvrm/nvrm.h"

struct host_classes {
    uint16_t first_compute; /* the oldest compute class of the chips that have these */
    uint16_t channel;
    uint16_t usermode;
};

static const struct host_classes host_classes[] = {
    {HOPPER_COMPUTE_A, HOPPER_CHANNEL_GPFIFO_A, HOPPER_USERMODE_A},
    {AMPERE_COMPUTE_A, AMPERE_CHANNEL_GPFIFO_A, AMPERE_USERMODE_A},
    {0, TURING_CHANNEL_GPFIFO_A, TURING_USERMODE_A},
};

static const struct nv_chip *chip_of(const struct nvrm_device *nvrm)
{
    return nv_chip_by_name(nvrm->base.adapter.chip);
}

static const struct host_classes *classes_of(const struct nvrm_device *nvrm)
{
    const struct host_classes *classes = host_classes;
    while (chip_of(nvrm)->class_compute < classes->first_compute)
        classes++;
    return classes;
}

/* Hopper has a faster doorbell in BAR1, which can only be written. */
static enum winsys_result map_doorbell(struct nvrm_device *nvrm)
{
    uint32_t class = classes_of(nvrm)->usermode;
    bool is_hopper = class == HOPPER_USERMODE_A;
    NV_HOPPER_USERMODE_A_PARAMS hopper = {.bBar1Mapping = true};
    enum winsys_result result =
        nvrm_allocate(nvrm, nvrm->subdevice, class, is_hopper ? &hopper : NULL,
                      is_hopper ? sizeof(hopper) : 0, &nvrm->usermode.handle);
    if (result != WINSYS_SUCCESS)
        return result;

    nvrm->usermode.placement = WINSYS_DEVICE_MAPPABLE;
    nvrm->usermode.range.size_B = NVC361_NV_USERMODE__SIZE;
    return winsys_memory_map(&nvrm->base, &nvrm->usermode);
}

static enum winsys_result create_memories(struct nvrm_device *nvrm, struct nvrm_channel *channel)
{
    enum winsys_result result =
        nvrm_create_mapped(nvrm, sizeof(struct nvrm_ring), WINSYS_HOST_CACHED, &channel->ring);
    if (result == WINSYS_SUCCESS)
        result = nvrm_create_mapped(nvrm, NV_USERD_SIZE, WINSYS_DEVICE_MAPPABLE, &channel->userd);
    if (result != WINSYS_SUCCESS)
        return result;

    memset(channel->ring.map, 0, offsetof(struct nvrm_ring, entries));
    memset(channel->userd.map, 0, NV_USERD_SIZE);
    return WINSYS_SUCCESS;
}

static enum winsys_result allocate_channel(struct nvrm_device *nvrm, struct nvrm_channel *channel,
                                           uint32_t *handle)
{
    NV_CHANNEL_GROUP_ALLOCATION_PARAMETERS group = {
        .hVASpace = nvrm->address_space,
        .engineType = NV2080_ENGINE_TYPE_GRAPHICS,
    };
    enum winsys_result result = nvrm_allocate(nvrm, nvrm->gpu, KEPLER_CHANNEL_GROUP_A, &group,
                                              sizeof(group), &channel->group);
    if (result != WINSYS_SUCCESS)
        return result;

    /* With no context share named, RM gives the channel the group's first, which may also draw. */
    NV_CHANNEL_ALLOC_PARAMS request = {
        .hObjectError = channel->ring.handle,
        .gpFifoOffset = channel->ring.range.address + offsetof(struct nvrm_ring, entries),
        .gpFifoEntries = NVRM_RING_ENTRIES,
        .hUserdMemory = {channel->userd.handle},
        .engineType = NV2080_ENGINE_TYPE_GRAPHICS,
    };
    result = nvrm_allocate(nvrm, channel->group, classes_of(nvrm)->channel, &request,
                           nvrm->branch->channel_B, handle);
    if (result != WINSYS_SUCCESS)
        return result;

    NVA06F_CTRL_BIND_PARAMS bind = {.engineType = NV2080_ENGINE_TYPE_GRAPHICS};
    return nvrm_control(nvrm, *handle, NVA06F_CTRL_CMD_BIND, &bind, sizeof(bind));
}

/* The objects last as long as their channel. The first copy engine shares the graphics engine's
 * run list, so one channel can use both. */
static enum winsys_result allocate_engines(struct nvrm_device *nvrm, uint32_t channel)
{
    const struct nv_chip *chip = chip_of(nvrm);
    NVB0B5_ALLOCATION_PARAMETERS copy = {
        .version = NVB0B5_ALLOCATION_PARAMETERS_VERSION_1,
        .engineType = NV2080_ENGINE_TYPE_COPY0,
    };

    uint32_t object;
    enum winsys_result result = WINSYS_SUCCESS;
    if (nvrm->base.adapter.drawing_queue_count)
        result = nvrm_allocate(nvrm, channel, chip->class_3d, NULL, 0, &object);
    if (result == WINSYS_SUCCESS)
        result = nvrm_allocate(nvrm, channel, chip->class_compute, NULL, 0, &object);
    if (result == WINSYS_SUCCESS)
        result = nvrm_allocate(nvrm, channel, chip->class_copy, &copy, sizeof(copy), &object);
    return result;
}

static enum winsys_result schedule(struct nvrm_device *nvrm, struct nvrm_channel *channel,
                                   uint32_t handle)
{
    NVA06F_CTRL_GPFIFO_SCHEDULE_PARAMS request = {.bEnable = true};
    enum winsys_result result = nvrm_control(nvrm, channel->group, NVA06C_CTRL_CMD_GPFIFO_SCHEDULE,
                                             &request, nvrm->branch->schedule_B);
    if (result != WINSYS_SUCCESS)
        return result;

    NVC36F_CTRL_CMD_GPFIFO_GET_WORK_SUBMIT_TOKEN_PARAMS token = {0};
    result = nvrm_control(nvrm, handle, NVC36F_CTRL_CMD_GPFIFO_GET_WORK_SUBMIT_TOKEN, &token,
                          sizeof(token));
    channel->doorbell_token = token.workSubmitToken;
    return result;
}

static enum winsys_result open_channel(struct nvrm_device *nvrm, struct nvrm_channel *channel)
{
    uint32_t handle = 0;
    enum winsys_result result = create_memories(nvrm, channel);
    if (result == WINSYS_SUCCESS)
        result = allocate_channel(nvrm, channel, &handle);
    if (result == WINSYS_SUCCESS)
        result = allocate_engines(nvrm, handle);
    if (result == WINSYS_SUCCESS)
        result = schedule(nvrm, channel, handle);
    return result;
}

enum winsys_result nvrm_open_channels(struct winsys_device *device)
{
    struct nvrm_device *nvrm = nvrm_device(device);
    enum winsys_result result = map_doorbell(nvrm);
    for (uint32_t i = 0; i < device->queue_count && result == WINSYS_SUCCESS; i++)
        result = open_channel(nvrm, &nvrm->channels[i]);
    return result;
}

void nvrm_end_channels(struct nvrm_device *nvrm)
{
    for (uint32_t i = 0; i < nvrm->base.queue_count; i++) {
        struct nvrm_channel *channel = &nvrm->channels[i];
        if (channel->group)
            nvrm_free(nvrm, nvrm->gpu, channel->group);
        channel->group = 0;
    }
}

void nvrm_close_channels(struct nvrm_device *nvrm)
{
    nvrm_end_channels(nvrm);
    for (uint32_t i = 0; i < nvrm->base.queue_count; i++) {
        struct nvrm_channel *channel = &nvrm->channels[i];
        if (channel->ring.map)
            winsys_memory_destroy(&nvrm->base, &channel->ring);
        if (channel->userd.map)
            winsys_memory_destroy(&nvrm->base, &channel->userd);
    }
    winsys_memory_unmap(&nvrm->base, &nvrm->usermode);
}
