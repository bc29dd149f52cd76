/* The methods of the channel itself: objects, waits and semaphores. */
#include "model/kernel/kernel.h"
#include "model/nv/channel/state.h"

enum {
    TIMESTAMP_OFFSET_B = 8,
    FOUR_WORDS_B = 16,
};

void host_wait_for_idle(struct channel *channel)
{
    channel_wait_for_idle(channel);
    hazards_sync_prefetch(&channel->front.hazards);
}

static bool set_object(struct channel *channel, struct method method)
{
    unsigned class = FIELD_GET(NVC56F_SET_OBJECT__NVCLASS, method.value);
    unsigned expected = channel_class(channel->chip, method.subchannel);
    if (class != expected)
        return fault_set(channel->front.fault, "unknown-value",
                         "the subchannel takes class %04x, not %04x", expected, class);
    if (!(channel->state.objects >> method.subchannel & 1))
        return fault_set(channel->front.fault, "unset-state",
                         "the channel has no object of class %04x", class);

    channel->bound |= 1u << method.subchannel;
    return true;
}

bool channel_release(struct channel *channel, struct release release, uint64_t payload,
                     bool timestamp)
{
    if (timestamp) {
        struct release time = {.address = release.address + TIMESTAMP_OFFSET_B,
                               .size_B = sizeof(uint64_t)};
        if (!front_end_check_alignment(&channel->front, release.address, FOUR_WORDS_B) ||
            !front_end_release(&channel->front, time, kernel_time_ns()))
            return false;

        payload &= low_bits(release.size_B * 8);
        release.size_B = sizeof(uint64_t);
    }
    return front_end_release(&channel->front, release, payload);
}

static bool release(struct channel *channel, const struct acquire *semaphore, bool waits,
                    bool timestamp)
{
    if (waits)
        host_wait_for_idle(channel);
    channel->state.is_idle = waits;

    struct release release = {.address = semaphore->address, .size_B = semaphore->size_B};
    return channel_release(channel, release, semaphore->reference, timestamp);
}

static bool acquire(struct channel *channel, struct acquire semaphore, enum comparison comparison)
{
    /* This stands for the test whether any of the payload's bits is set. */
    bool any_bit = comparison == COMPARE_NOT_EQUAL;
    semaphore.mask = any_bit ? semaphore.reference : UINT64_MAX;
    semaphore.reference = any_bit ? 0 : semaphore.reference;
    semaphore.comparison = comparison;

    if (!front_end_acquire(&channel->front, semaphore))
        return false;

    hazards_sync_prefetch(&channel->front.hazards);
    return true;
}

static bool old_semaphore(struct channel *channel, struct method method)
{
    struct acquire semaphore = {.size_B = sizeof(uint32_t)};
    uint32_t payload;
    if (!channel_read_pair(channel, method.subchannel, NVC56F_SEMAPHOREA, &semaphore.address) ||
        !channel_read(channel, method.subchannel, NVC56F_SEMAPHOREC, &payload))
        return false;
    semaphore.reference = payload;

    switch (FIELD_GET(NVC56F_SEMAPHORED__OPERATION, method.value)) {
    case NVC56F_SEMAPHORED__OPERATION_RELEASE:
        return release(channel, &semaphore,
                       NV_VALUE_IS(NVC56F_SEMAPHORED__RELEASE_WFI, EN, method.value),
                       NV_VALUE_IS(NVC56F_SEMAPHORED__RELEASE_SIZE, 16BYTE, method.value));
    case NVC56F_SEMAPHORED__OPERATION_ACQ_GEQ:
        return acquire(channel, semaphore, COMPARE_NOT_BEHIND);
    case NVC56F_SEMAPHORED__OPERATION_ACQ_AND:
        return acquire(channel, semaphore, COMPARE_NOT_EQUAL);
    default:
        return acquire(channel, semaphore, COMPARE_EQUAL);
    }
}

static bool new_semaphore(struct channel *channel, struct method method)
{
    bool is_wide = NV_VALUE_IS(NVC56F_SEM_EXECUTE__PAYLOAD_SIZE, 64BIT, method.value);
    uint32_t address[2];
    uint32_t payload[2] = {0};
    if (!channel_read(channel, method.subchannel, NVC56F_SEM_ADDR_LO, &address[0]) ||
        !channel_read(channel, method.subchannel, NVC56F_SEM_ADDR_HI, &address[1]) ||
        !channel_read(channel, method.subchannel, NVC56F_SEM_PAYLOAD_LO, &payload[0]) ||
        (is_wide && !channel_read(channel, method.subchannel, NVC56F_SEM_PAYLOAD_HI, &payload[1])))
        return false;

    struct acquire semaphore = {
        .address = join_words(address),
        .size_B = is_wide ? sizeof(uint64_t) : sizeof(uint32_t),
        .reference = join_words(payload),
    };

    switch (FIELD_GET(NVC56F_SEM_EXECUTE__OPERATION, method.value)) {
    case NVC56F_SEM_EXECUTE__OPERATION_RELEASE:
        return release(channel, &semaphore,
                       FIELD_GET(NVC56F_SEM_EXECUTE__RELEASE_WFI, method.value),
                       FIELD_GET(NVC56F_SEM_EXECUTE__RELEASE_TIMESTAMP, method.value));
    case NVC56F_SEM_EXECUTE__OPERATION_ACQ_STRICT_GEQ:
        return acquire(channel, semaphore, COMPARE_GREATER_EQUAL);
    case NVC56F_SEM_EXECUTE__OPERATION_ACQ_CIRC_GEQ:
        return acquire(channel, semaphore, COMPARE_NOT_BEHIND);
    case NVC56F_SEM_EXECUTE__OPERATION_ACQ_AND:
        return acquire(channel, semaphore, COMPARE_NOT_EQUAL);
    default:
        return acquire(channel, semaphore, COMPARE_EQUAL);
    }
}

bool host_execute(struct channel *channel, struct method method)
{
    switch (method.address) {
    case NVC56F_SET_OBJECT:
        return set_object(channel, method);
    case NVC56F_SEMAPHORED:
        return old_semaphore(channel, method);
    case NVC56F_SEM_EXECUTE:
        return new_semaphore(channel, method);
    case NVC56F_SET_REFERENCE:
    case NVC56F_WFI:
        host_wait_for_idle(channel);
        return true;
    default:
        return true;
    }
}
