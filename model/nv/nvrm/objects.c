/* The tree of each client's objects: finding, allocating and freeing them. */
#include "model/nv/nvrm/objects.h"

#include "hw/nv/classes/method.h"

#include <stdlib.h>

/* Where RM's own choices of handles start, and the range that it keeps for the firmware. */
#define RS_CLIENT_HANDLE_BASE 0xc1d00000u
#define RS_UNIQUE_HANDLE_BASE 0xcaf00000u
#define RS_FW_UNIQUE_HANDLE_BASE 0xc9f00000u
#define RS_UNIQUE_HANDLE_RANGE 0x00080000u

static struct rm_object *lookup(const struct rm_client *client, uint32_t handle)
{
    struct rm_object *object = client->newest;
    while (object && object->handle != handle)
        object = object->older;
    return object;
}

struct rm_client *rm_find_client(const struct rm_file *file, uint32_t handle)
{
    for (struct rm_client *client = rm_gpu.clients; client; client = client->next) {
        if (client->handle == handle && client->file == file)
            return client;
    }

    kernel_refuse(0, "this file has no client 0x%x", handle);
    return NULL;
}

struct rm_object *rm_find(const struct rm_client *client, uint32_t handle, unsigned kinds,
                          const char *noun)
{
    struct rm_object *object = lookup(client, handle);
    if (object && object->kind & kinds)
        return object;

    kernel_refuse(0, "the client has no %s 0x%x", noun, handle);
    return NULL;
}

/* Allocating */

static enum nv_status construct_device(MAYBE_UNUSED struct rm_object *object, void *parameters)
{
    const NV0080_ALLOC_PARAMETERS *request = parameters;
    if (request && request->deviceId >= NV_MAX_DEVICES)
        return RM_REFUSE(NV_ERR_INVALID_CLASS, "no device can be number %u", request->deviceId);
    if (request && request->deviceId)
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "there is no device %u", request->deviceId);
    if (!rm_gpu.open_count)
        return RM_REFUSE(NV_ERR_INSUFFICIENT_PERMISSIONS, "the GPU's node is not open");
    return NV_OK;
}

static enum nv_status construct_subdevice(struct rm_object *object, void *parameters)
{
    const NV2080_ALLOC_PARAMETERS *request = parameters;
    if (request && request->subDeviceId)
        return RM_REFUSE(NV_ERR_INVALID_CLASS, "there is no subdevice %u", request->subDeviceId);

    for (const struct rm_object *other = object->client->newest; other; other = other->older) {
        if (other->kind == RM_SUBDEVICE && other->parent == object->parent)
            return RM_REFUSE(NV_ERR_INSUFFICIENT_RESOURCES, "the device has its subdevice already");
    }
    return NV_OK;
}

static const struct class_row {
    uint32_t class;
    enum rm_kind kind;
    unsigned parents;
    bool needs_parameters;
    enum nv_status (*construct)(struct rm_object *object, void *parameters);
} classes[] = {
    {NV01_DEVICE_0, RM_DEVICE, RM_CLIENT, false, construct_device},
    {NV20_SUBDEVICE_0, RM_SUBDEVICE, RM_DEVICE, false, construct_subdevice},
    {TURING_USERMODE_A, RM_USERMODE, RM_SUBDEVICE, false, rm_construct_usermode},
    {AMPERE_USERMODE_A, RM_USERMODE, RM_SUBDEVICE, false, rm_construct_usermode},
    {HOPPER_USERMODE_A, RM_USERMODE, RM_SUBDEVICE, false, rm_construct_usermode},
    {FERMI_VASPACE_A, RM_SPACE, RM_DEVICE | RM_SUBDEVICE, true, rm_construct_space},
    {NV01_MEMORY_VIRTUAL, RM_RANGE, RM_DEVICE, true, rm_construct_range},
    {NV01_MEMORY_SYSTEM, RM_MEMORY, RM_DEVICE, true, rm_construct_memory},
    {NV01_MEMORY_LOCAL_USER, RM_MEMORY, RM_DEVICE | RM_SUBDEVICE, true, rm_construct_memory},
    {KEPLER_CHANNEL_GROUP_A, RM_GROUP, RM_DEVICE, true, rm_construct_group},
    {HOPPER_CHANNEL_GPFIFO_A, RM_CHANNEL, RM_DEVICE | RM_GROUP, true, rm_construct_channel},
    {HOPPER_A, RM_ENGINE, RM_CHANNEL, false, rm_construct_engine},
    {HOPPER_COMPUTE_A, RM_ENGINE, RM_CHANNEL, false, rm_construct_engine},
    {HOPPER_DMA_COPY_A, RM_ENGINE, RM_CHANNEL, false, rm_construct_engine},
    {KEPLER_INLINE_TO_MEMORY_B, RM_ENGINE, RM_CHANNEL, false, rm_construct_engine},
    {FERMI_TWOD_A, RM_ENGINE, RM_CHANNEL, false, rm_construct_engine},
};

static const struct class_row *find_class(uint32_t class)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(classes); i++) {
        if (classes[i].class == class)
            return &classes[i];
    }
    return NULL;
}

static enum nv_status alloc_client(struct rm_file *file, uint32_t *handle)
{
    static uint32_t client_count;

    struct rm_client *client = malloc(sizeof(*client));
    struct rm_object *root = malloc(sizeof(*root));
    if (!client || !root) {
        free(client);
        free(root);
        return NV_ERR_NO_MEMORY;
    }

    *handle = RS_CLIENT_HANDLE_BASE + ++client_count;
    *root = (struct rm_object){
        .client = client, .handle = *handle, .class = NV01_ROOT_CLIENT, .kind = RM_CLIENT};
    *client = (struct rm_client){rm_gpu.clients, file, *handle, root};
    rm_gpu.clients = client;
    return NV_OK;
}

/* A handle of 0 leaves the choice to RM. */
static enum nv_status settle_handle(const struct rm_client *client, uint32_t *handle)
{
    if (!*handle) {
        for (*handle = RS_UNIQUE_HANDLE_BASE; lookup(client, *handle);)
            ++*handle;
    }

    if (*handle == client->handle || *handle - RS_FW_UNIQUE_HANDLE_BASE < RS_UNIQUE_HANDLE_RANGE)
        return RM_REFUSE(NV_ERR_INVALID_OBJECT_HANDLE, "handle 0x%x is reserved", *handle);
    if (lookup(client, *handle))
        return RM_REFUSE(NV_ERR_INSERT_DUPLICATE_NAME, "handle 0x%x is in use", *handle);
    return NV_OK;
}

static enum nv_status add_object(const struct class_row *row, struct rm_object *parent,
                                 const NVOS64_PARAMETERS *request)
{
    struct rm_object *object = calloc(1, sizeof(*object));
    if (!object)
        return NV_ERR_NO_MEMORY;

    object->client = parent->client;
    object->parent = parent;
    object->handle = request->hObjectNew;
    object->class = row->class;
    object->kind = row->kind;

    enum nv_status status = row->construct(object, user_pointer(request->pAllocParms));
    if (status) {
        free(object);
        return status;
    }

    object->older = object->client->newest;
    object->client->newest = object;
    return NV_OK;
}

/* RM takes the size of the parameters from the class, whatever paramsSize says. */
enum nv_status rm_alloc(struct rm_file *file, void *argument)
{
    NVOS64_PARAMETERS *request = argument;
    if (request->hClass == NV01_ROOT_CLIENT)
        return alloc_client(file, &request->hObjectNew);

    const struct class_row *row = find_class(request->hClass);
    if (!row)
        return RM_REFUSE(NV_ERR_INVALID_CLASS, "the model of %s has no class %04x",
                         rm_gpu.chip->name, request->hClass);
    if (row->needs_parameters && !request->pAllocParms)
        return RM_REFUSE(NV_ERR_INVALID_ARGUMENT, "class %04x needs parameters", row->class);

    struct rm_client *client = rm_find_client(file, request->hRoot);
    if (!client)
        return NV_ERR_INVALID_CLIENT;

    struct rm_object *parent = rm_find(client, request->hObjectParent, RM_ANY_KIND, "object");
    if (!parent)
        return NV_ERR_OBJECT_NOT_FOUND;
    if (!(parent->kind & row->parents))
        return RM_REFUSE(NV_ERR_INVALID_OBJECT_PARENT, "class %04x cannot be a child of class %04x",
                         row->class, parent->class);

    enum nv_status status = settle_handle(client, &request->hObjectNew);
    return status ? status : add_object(row, parent, request);
}

/* Freeing */

static bool goes_with(const struct rm_object *object, const struct rm_object *victim)
{
    for (; object; object = object->parent) {
        if (object == victim || (object->space && goes_with(object->space, victim)))
            return true;
    }
    return false;
}

static void destroy(struct rm_object *object)
{
    if (object->kind & (RM_MEMORY | RM_USERMODE))
        rm_destroy_memory(object);
    else if (object->kind == RM_SPACE)
        address_space_clear(&object->bindings);
    else if (object->kind == RM_GROUP)
        buffer_release(object->group.notifier);
    else if (object->kind == RM_CHANNEL)
        rm_destroy_channel(object);
    free(object);
}

static void remove_client(struct rm_client *client)
{
    struct rm_client **link = &rm_gpu.clients;
    while (*link != client)
        link = &(*link)->next;

    *link = client->next;
    free(client);
}

/* The list has the newest first, so nothing goes before those that point to it, and the victim is
 * the last to go. */
static void free_tree(struct rm_object *victim)
{
    struct rm_client *client = victim->client;
    const struct rm_object *end = victim->older;
    struct rm_object *channels = NULL;

    for (struct rm_object **link = &client->newest; *link != end;) {
        struct rm_object *object = *link;
        if (!goes_with(object, victim)) {
            link = &object->older;
            continue;
        }

        *link = object->older;
        if (object->kind == RM_CHANNEL) {
            object->older = channels;
            channels = object;
        } else {
            destroy(object);
        }
    }
    if (!client->newest)
        remove_client(client);

    /* These give up the lock, so they wait until the tree is whole again. */
    while (channels) {
        struct rm_object *channel = channels;
        channels = channel->older;
        destroy(channel);
    }
}

enum nv_status rm_free(struct rm_file *file, void *argument)
{
    const NVOS00_PARAMETERS *request = argument;
    struct rm_client *client = rm_find_client(file, request->hRoot);
    if (!client)
        return NV_ERR_INVALID_CLIENT;

    struct rm_object *object = rm_find(client, request->hObjectOld, RM_ANY_KIND, "object");
    if (!object)
        return NV_ERR_OBJECT_NOT_FOUND;

    free_tree(object);
    return NV_OK;
}

void rm_free_clients(const struct rm_file *file)
{
    for (struct rm_client *client = rm_gpu.clients; client;) {
        if (client->file != file) {
            client = client->next;
            continue;
        }

        /* Freeing may give up the lock, so the walk starts again. */
        free_tree(lookup(client, client->handle));
        client = rm_gpu.clients;
    }
}
