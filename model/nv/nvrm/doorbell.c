/* From the doorbell to jobs, and from faults to notifiers.
 *
 * A client submits by writing to memory, so one thread polls. It sleeps for a fraction of the time
 * since anything last happened: work in a burst is seen soon, and an idle process costs little.
 * A second token may overwrite the first before the thread looks, so any channel's token makes it
 * look at all channels. */
#include "hw/nv/classes/method.h"
#include "model/nv/channel/job.h"
#include "model/nv/nvrm/objects.h"
#include "util/log.h"
#include "util/thread.h"

#include <inttypes.h>

enum {
    SHORTEST_SLEEP_ns = 50 * 1000,
    LONGEST_SLEEP_ns = 10 * 1000 * 1000,
    SLEEPS_PER_IDLE_TIME = 8,
};

static bool is_watching;

/* The first channel of all for NULL, and NULL after the last. */
static struct rm_object *next_channel(const struct rm_object *previous)
{
    const struct rm_client *client = previous ? previous->client : NULL;
    struct rm_object *object = previous ? previous->older : NULL;
    while (!object || object->kind != RM_CHANNEL) {
        if (object) {
            object = object->older;
            continue;
        }

        client = client ? client->next : rm_gpu.clients;
        if (!client)
            return NULL;
        object = client->newest;
    }
    return object;
}

#define FOR_EACH_CHANNEL(object) \
    for (struct rm_object *object = next_channel(NULL); (object); (object) = next_channel(object))

static _Atomic uint32_t *word_at(const struct buffer *buffer, uint64_t offset)
{
    return (_Atomic uint32_t *)(buffer->host + offset);
}

/* Says whether the doorbell has rung. No token is 0. */
static bool answer_doorbell(void)
{
    if (!rm_gpu.usermode)
        return false;

    uint32_t token = atomic_exchange(word_at(rm_gpu.usermode, NVC361_NOTIFY_CHANNEL_PENDING), 0);
    if (!token)
        return false;

    if (token > rm_gpu.last_token) {
        log_line("the model ignores the doorbell: no channel has had the token 0x%x", token);
        return false;
    }

    FOR_EACH_CHANNEL (object)
        object->channel.is_rung = true;
    return true;
}

/* A bit for each subchannel whose class the channel has an object of. */
static unsigned engines_of(const struct rm_object *channel)
{
    unsigned engines = 0;
    for (const struct rm_object *child = channel->client->newest; child != channel;
         child = child->older) {
        for (unsigned i = 0; child->parent == channel && i < NV_SUBCHANNEL_COUNT; i++)
            engines |= (child->class == channel_class(rm_gpu.chip, i)) << i;
    }
    return engines;
}

static bool fetch_entry(const struct rm_object *object, struct channel_job *job,
                        struct fault *fault)
{
    const struct rm_channel *channel = &object->channel;
    uint32_t words[2];
    uint64_t address = channel->ring_address + channel->get * sizeof(words);
    const struct binding *binding = address_space_find(&object->space->bindings, address, 1);
    if (!binding)
        return fault_set(fault, "unmapped-address", "the ring has no memory at 0x%" PRIx64,
                         address);

    memcpy(words, binding->buffer->host + binding->offset + (address - binding->address),
           sizeof(words));
    uint32_t upper = FIELD_GET(NVC56F_GP_ENTRY1__GET_HI, words[1]);
    uint32_t length = FIELD_GET(NVC56F_GP_ENTRY1__LENGTH, words[1]);

    /* An entry with no length has an opcode in place of the upper bits, and 0 is a NOP. */
    if (!length && upper)
        return fault_set(fault, "unknown-packet", "entry %u of the ring has the opcode %u",
                         channel->get, upper);

    job->pushes[job->push_count++] = (struct push){
        .address = (uint64_t)upper << 32 | (words[0] & FIELD_MASK(NVC56F_GP_ENTRY0__GET)),
        .size_words = length,
    };
    return true;
}

/* Makes one job of all the entries up to GP_PUT. */
static bool fetch(struct rm_object *object, struct fault *fault)
{
    struct rm_channel *channel = &object->channel;
    uint32_t put = *word_at(channel->userd, channel->userd_offset + NV_USERD_GP_PUT);
    uint32_t mask = channel->ring_entries - 1;
    if (put > mask)
        return fault_set(fault, "malformed-packet", "GP_PUT is %u in a ring of %u entries", put,
                         channel->ring_entries);
    if (put == channel->get)
        return true;

    struct channel_job *job = channel_job_create((put - channel->get) & mask);
    if (!job)
        return fault_set(fault, "out-of-memory", "the host has no room for a job");

    while (channel->get != put && fetch_entry(object, job, fault))
        channel->get = (channel->get + 1) & mask;

    job->objects = engines_of(object);
    job->is_from_ring = true;
    job->base.fence = fence_create();
    if (!job->base.fence || address_space_view(&object->space->bindings, 0, &job->base.view))
        fault_set(fault, "out-of-memory", "the host has no room for a job");
    if (fault->check) {
        channel_job_destroy(job);
        return false;
    }

    *word_at(channel->userd, channel->userd_offset + NV_USERD_GP_GET) = put;
    queue_submit(channel->queue, &job->base);
    return true;
}

static uint32_t xid_of(const char *check)
{
    if (!strcmp(check, "unmapped-address") || !strcmp(check, "page-rights"))
        return ROBUST_CHANNEL_FIFO_ERROR_MMU_ERR_FLT;
    if (!strcmp(check, "unknown-packet") || !strcmp(check, "malformed-packet"))
        return ROBUST_CHANNEL_PBDMA_ERROR;
    return ROBUST_CHANNEL_GR_EXCEPTION;
}

/* A fault ends every channel of the group. */
static void kill_group(const struct rm_object *group, uint32_t xid)
{
    FOR_EACH_CHANNEL (object) {
        if (object->parent == group) {
            object->channel.context.stopped = true;
            object->channel.is_dead = true;
            rm_notify(&object->channel, NV_CHANNELGPFIFO_NOTIFICATION_TYPE_ERROR, xid);
        }
    }
}

static void serve(struct rm_object *object)
{
    struct rm_channel *channel = &object->channel;
    struct fault fault = {0};

    if (channel->is_rung && channel->is_scheduled && !channel->context.stopped) {
        channel->is_rung = false;
        if (!fetch(object, &fault)) {
            fault_add_place(&fault, "in the ring of channel %u", channel->token);
            context_lose(&channel->context, &fault);
        }
    }

    if (channel->context.failed_check && !channel->is_dead)
        kill_group(object->parent, xid_of(channel->context.failed_check));
}

static void *watch(MAYBE_UNUSED void *argument)
{
    int64_t active_ns = kernel_time_ns();

    kernel_lock();
    while (next_channel(NULL)) {
        bool has_rung = answer_doorbell();
        FOR_EACH_CHANNEL (object)
            serve(object);

        int64_t now_ns = kernel_time_ns();
        if (has_rung)
            active_ns = now_ns;

        int64_t sleep_ns = (now_ns - active_ns) / SLEEPS_PER_IDLE_TIME;
        int64_t deadline_ns = now_ns + CLAMP(sleep_ns, SHORTEST_SLEEP_ns, LONGEST_SLEEP_ns);
        kernel_wait(deadline_ns);

        /* The end of a job wakes it early, and more work is then likely. */
        if (kernel_time_ns() < deadline_ns)
            active_ns = kernel_time_ns();
    }

    is_watching = false;
    kernel_unlock();
    return NULL;
}

/* A child of fork has no watcher yet, and shares the memory of its parent's doorbell and rings. */
static void leave_parents_channels(void)
{
    is_watching = false;
    rm_gpu.usermode = NULL;

    FOR_EACH_CHANNEL (object)
        object->channel.is_scheduled = false;
}

__attribute__((constructor)) static void guard_fork(void)
{
    pthread_atfork(NULL, NULL, leave_parents_channels);
}

bool rm_watch_doorbell(void)
{
    pthread_t thread;
    if (!is_watching && thread_start(&thread, watch, NULL)) {
        pthread_detach(thread);
        is_watching = true;
    }
    return is_watching;
}
