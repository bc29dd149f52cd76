/* Channel groups, channels and the objects of their engines. Only the graphics runlist exists. */
#include "hw/nv/rm/controls.h"
#include "model/nv/channel/job.h"
#include "model/nv/nvrm/objects.h"

#include <inttypes.h>

static enum nv_status check_engine_type(uint32_t type)
{
    if (type == NV2080_ENGINE_TYPE_GRAPHICS)
        return NV_OK;
    return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "engine type %u is not the graphics engine", type);
}

/* A handle of 0 leaves `*notifier` alone. */
static bool find_notifier(const struct rm_client *client, uint32_t handle, struct buffer **notifier)
{
    if (!handle)
        return true;

    const struct rm_object *object = rm_find(client, handle, RM_MEMORY, "notifier memory");
    if (object)
        *notifier = object->memory.buffer;
    return object;
}

enum nv_status rm_construct_group(struct rm_object *object, void *parameters)
{
    const NV_CHANNEL_GROUP_ALLOCATION_PARAMETERS *request = parameters;
    enum nv_status status = check_engine_type(request->engineType);
    if (status)
        return status;

    object->space = rm_find(object->client, request->hVASpace, RM_SPACE, "address space");
    if (!object->space)
        return request->hVASpace ? NV_ERR_OBJECT_NOT_FOUND : NV_ERR_INVALID_STATE;
    if (!find_notifier(object->client, request->hObjectError, &object->group.notifier))
        return NV_ERR_INVALID_STATE;

    buffer_hold(object->group.notifier);
    return NV_OK;
}

static enum nv_status check_channel(const struct rm_object *parent,
                                    const NV_CHANNEL_ALLOC_PARAMS *request)
{
    if (parent->kind != RM_GROUP || request->hContextShare || request->flags)
        return RM_REFUSE(NV_ERR_NOT_SUPPORTED,
                         "only a group's channel with no flags and no context share is modelled");
    if (request->hVASpace)
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "a group's channel cannot name an address space");

    /* The firmware takes these two, and the hardware has room only for their upper bits. */
    uint32_t entries = request->gpFifoEntries;
    if (entries < 2 || entries & (entries - 1))
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "a ring cannot have %u entries", entries);
    if (request->gpFifoOffset % sizeof(uint64_t))
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "the ring is not aligned to its entries");

    return request->engineType ? check_engine_type(request->engineType) : NV_OK;
}

static enum nv_status find_userd(struct rm_object *object, const NV_CHANNEL_ALLOC_PARAMS *request)
{
    const struct rm_object *memory =
        rm_find(object->client, request->hUserdMemory[0], RM_MEMORY, "USERD memory");
    if (!memory)
        return NV_ERR_OBJECT_NOT_FOUND;

    uint64_t offset = request->userdOffset[0];
    if (offset % NV_USERD_SIZE || !buffer_has_range(memory->memory.buffer, offset, NV_USERD_SIZE))
        return RM_REFUSE(NV_ERR_INVALID_ADDRESS, "USERD cannot be at offset 0x%" PRIx64, offset);

    object->channel.userd = memory->memory.buffer;
    object->channel.userd_offset = offset;
    return NV_OK;
}

enum nv_status rm_construct_channel(struct rm_object *object, void *parameters)
{
    NV_CHANNEL_ALLOC_PARAMS *request = parameters;
    struct rm_channel *channel = &object->channel;
    enum nv_status status = check_channel(object->parent, request);
    if (!status)
        status = find_userd(object, request);
    if (status)
        return status;

    channel->notifier = object->parent->group.notifier;
    if (!find_notifier(object->client, request->hObjectError, &channel->notifier))
        return NV_ERR_INVALID_STATE;

    object->space = object->parent->space;
    channel->context.record = &object->client->file->fault;
    channel->ring_address = request->gpFifoOffset;
    channel->ring_entries = request->gpFifoEntries;
    channel->token = ++rm_gpu.last_token;
    if (rm_watch_doorbell())
        channel->queue = channel_queue_create(&channel->context, rm_gpu.chip, channel->token);
    if (!channel->queue)
        return NV_ERR_NO_MEMORY;

    buffer_hold(channel->notifier);
    buffer_hold(channel->userd);
    memset(channel->userd->host + channel->userd_offset, 0, NV_USERD_SIZE);
    request->cid = channel->token;
    return NV_OK;
}

/* Unlike Linux's drivers, RM does not wait for the work. */
void rm_destroy_channel(struct rm_object *object)
{
    queue_destroy(object->channel.queue, 0);
    buffer_release(object->channel.notifier);
    buffer_release(object->channel.userd);
}

enum nv_status rm_construct_engine(struct rm_object *object, void *parameters)
{
    const NVB0B5_ALLOCATION_PARAMETERS *copy =
        object->class == rm_gpu.chip->class_copy ? parameters : NULL;
    if (!copy)
        return NV_OK;

    /* Version 0 counts the copy engines from 0. The first shares the graphics runlist. */
    if (copy->version > NVB0B5_ALLOCATION_PARAMETERS_VERSION_1 ||
        copy->engineType != (copy->version ? NV2080_ENGINE_TYPE_COPY0 : 0))
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "only the first copy engine is modelled");
    return NV_OK;
}

enum nv_status rm_bind_channel(struct rm_object *object, void *parameters)
{
    const NVA06F_CTRL_BIND_PARAMS *request = parameters;
    enum nv_status status = check_engine_type(request->engineType);
    if (!status)
        object->channel.has_runlist = true;
    return status;
}

enum nv_status rm_schedule_group(struct rm_object *object, void *parameters)
{
    const NVA06F_CTRL_GPFIFO_SCHEDULE_PARAMS *request = parameters;
    if (request->bSkipSubmit || request->bSkipEnable)
        return RM_REFUSE(NV_ERR_NOT_SUPPORTED, "skipping a part of scheduling is not modelled");

    for (struct rm_object *child = object->client->newest; child; child = child->older) {
        if (child->parent == object) {
            child->channel.has_runlist = true;
            child->channel.is_scheduled = request->bEnable;
        }
    }
    return NV_OK;
}

enum nv_status rm_get_token(struct rm_object *object, void *parameters)
{
    const struct rm_channel *channel = &object->channel;
    if (!channel->has_runlist)
        return RM_REFUSE(NV_ERR_INVALID_STATE, "the channel is neither bound nor scheduled");

    NVC36F_CTRL_CMD_GPFIFO_GET_WORK_SUBMIT_TOKEN_PARAMS *reply = parameters;
    reply->workSubmitToken = channel->token;
    rm_notify(channel, NV_CHANNELGPFIFO_NOTIFICATION_TYPE_WORK_SUBMIT_TOKEN, channel->token);
    return NV_OK;
}

void rm_notify(const struct rm_channel *channel, unsigned index, uint32_t info)
{
    if (!channel->notifier)
        return;

    /* A client that sees the status may read the rest. */
    NvNotification *notification = (NvNotification *)channel->notifier->host + index;
    notification->info32 = info;
    atomic_store((_Atomic uint16_t *)&notification->status, UINT16_MAX);
}
