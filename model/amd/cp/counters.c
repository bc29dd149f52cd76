/* The counters that queries read, and those of streamout. */
#include "model/amd/cp/state.h"

/* ---- Counting ---- */

bool cp_count_draw(struct cp *cp, const struct draw_counts *counts)
{
    uint32_t control;
    if (!cp_read_register(cp, DB_COUNT_CONTROL, &control))
        return false;

    if (FIELD_GET(DB_COUNT_CONTROL__ZPASS_ENABLE, control) &&
        !FIELD_GET(DB_COUNT_CONTROL__ZPASS_INCREMENT_DISABLE, control))
        cp->counts.samples_passed += counts->samples_passed;

    for (unsigned i = 0; i < PIPELINESTAT_COUNT && cp->state.counts_statistics; i++)
        cp->counts.statistics[i] += counts->statistics[i];

    for (unsigned stream = 0; stream < STREAM_COUNT; stream++) {
        for (unsigned i = 0; i < STREAMOUTSTAT_COUNT; i++)
            cp->counts.streamout[stream][i] += counts->streamout[stream][i];
    }
    return true;
}

void cp_count_dispatch(struct cp *cp, uint64_t threads)
{
    bool enabled = cp->ring == CP_RING_GFX ? cp->state.counts_statistics
                                           : cp_is_register_set(cp, COMPUTE_PIPELINESTAT_ENABLE) &&
                                                 cp_get(cp, COMPUTE_PIPELINESTAT_ENABLE);
    if (enabled)
        cp->counts.statistics[PIPELINESTAT_CS_INVOCATIONS] += threads;
}

/* ---- Events that write counters ---- */

/* Like a release, it lands some time later and is there to be polled, so the checks do not see it.
 */
static bool write_counter(struct cp *cp, uint64_t address, uint64_t value)
{
    uint64_t available_B;
    if (!front_end_check_alignment(&cp->front, address, sizeof(value)))
        return false;

    void *host = memory_peek(cp->front.port, ACCESS_WRITE, address, &available_B, cp->front.fault);
    if (host)
        atomic_store((_Atomic uint64_t *)host, value);
    return host;
}

static bool write_counters(struct cp *cp, uint64_t address, const uint64_t *values, unsigned count,
                           uint64_t flags)
{
    for (unsigned i = 0; i < count; i++) {
        if (!write_counter(cp, address + i * sizeof(*values), values[i] | flags))
            return false;
    }
    return true;
}

/* Each render backend gets a share, so that a driver has to add them all up. */
static bool write_samples_passed(struct cp *cp, uint64_t address)
{
    uint64_t backends = amd_chip_backend_mask(cp->chip);
    unsigned count = count_bits(backends);

    for (unsigned rank = 0; backends; rank++) {
        uint64_t share = (cp->counts.samples_passed + rank) / count;
        if (!write_counter(cp, address + take_lowest_bit(&backends) * ZPASS_BACKEND_STRIDE_B,
                           share | EVENT_COUNT_VALID))
            return false;
    }
    return true;
}

bool cp_write_counters(struct cp *cp, enum pm4_event type, uint64_t address)
{
    if (type == ZPASS_DONE)
        return write_samples_passed(cp, address);
    if (type == SAMPLE_PIPELINESTAT)
        return write_counters(cp, address, cp->counts.statistics, PIPELINESTAT_COUNT, 0);

    unsigned stream = type == SAMPLE_STREAMOUTSTATS ? 0 : 1 + type - SAMPLE_STREAMOUTSTATS1;
    return write_counters(cp, address, cp->counts.streamout[stream], STREAMOUTSTAT_COUNT,
                          EVENT_COUNT_VALID);
}

/* ---- How far the streamout buffers are filled ---- */

static bool store_filled_size(struct cp *cp, const struct packet *packet, uint32_t value)
{
    uint64_t address = join_words(&packet->body[1]);

    if (cp->front.checks && cp->state.streamout_is_unflushed)
        return fault_set(cp->front.fault, "missing-flush",
                         "no SO_VGTSTREAMOUT_FLUSH follows the last draw that streamed out");
    return front_end_check_alignment(&cp->front, address, sizeof(value)) &&
           cp_begin_command(cp, packet, UNIT_FRONT_END) &&
           memory_write(cp->front.port, ACCESS_WRITE, address, &value, sizeof(value),
                        cp->front.fault);
}

bool cp_strmout_buffer_update(struct cp *cp, const struct packet *packet)
{
    uint32_t control = packet->body[0];
    if (!cp_check_bits(cp, "STRMOUT_BUFFER_UPDATE", control,
                       pm4_known_bits(PM4_WORD_STRMOUT_BUFFER_UPDATE)) ||
        !CP_CHECK_FIELD(cp, STRMOUT_BUFFER_UPDATE__SOURCE_SELECT, control,
                        VALUE_BIT(STRMOUT_OFFSET_FROM_PACKET) | VALUE_BIT(STRMOUT_OFFSET_FROM_MEM) |
                            VALUE_BIT(STRMOUT_OFFSET_NONE)))
        return false;

    unsigned buffer = FIELD_GET(STRMOUT_BUFFER_UPDATE__BUFFER_SELECT, control);
    uint32_t *filled_dwords = &cp->state.progress.filled_dwords[buffer];
    unsigned per_dword = FIELD_GET(STRMOUT_BUFFER_UPDATE__DATA_TYPE, control) == STRMOUT_DATA_BYTES
                             ? sizeof(uint32_t)
                             : 1;
    if (FIELD_GET(STRMOUT_BUFFER_UPDATE__UPDATE_MEMORY, control) &&
        !store_filled_size(cp, packet, *filled_dwords * per_dword))
        return false;

    unsigned source = FIELD_GET(STRMOUT_BUFFER_UPDATE__SOURCE_SELECT, control);
    uint32_t value = packet->body[3];
    if (source == STRMOUT_OFFSET_FROM_MEM &&
        !(cp_begin_command(cp, packet, UNIT_FRONT_END) &&
          memory_read(cp->front.port, ACCESS_READ_COHERENT, join_words(&packet->body[3]), &value,
                      sizeof(value), cp->front.fault)))
        return false;

    if (source != STRMOUT_OFFSET_NONE)
        *filled_dwords = value / per_dword;
    return true;
}
