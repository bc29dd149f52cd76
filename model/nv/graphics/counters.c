/* The counters behind queries: statistics, samples passed and stream output. */
#include "model/nv/graphics/engine.h"

#define COUNTER(name)                                         \
    [REPORT(name)] = {NVC597_CLEAR_REPORT_VALUE__TYPE_##name, \
                      FLAG(NVC597_SET_STATISTICS_COUNTER__##name##_ENABLE)}

static const struct {
    uint8_t clear_type;
    uint32_t enable; /* In SET_STATISTICS_COUNTER */
} counters[REPORT_KINDS] = {
    COUNTER(DA_VERTICES_GENERATED),
    COUNTER(DA_PRIMITIVES_GENERATED),
    COUNTER(VS_INVOCATIONS),
    COUNTER(TI_INVOCATIONS),
    COUNTER(TS_INVOCATIONS),
    COUNTER(TS_PRIMITIVES_GENERATED),
    COUNTER(GS_INVOCATIONS),
    COUNTER(GS_PRIMITIVES_GENERATED),
    COUNTER(VTG_PRIMITIVES_OUT),
    COUNTER(STREAMING_PRIMITIVES_SUCCEEDED),
    COUNTER(STREAMING_PRIMITIVES_NEEDED),
    COUNTER(CLIPPER_INVOCATIONS),
    COUNTER(CLIPPER_PRIMITIVES_GENERATED),
    COUNTER(PS_INVOCATIONS),
    [REPORT(ZPASS_PIXEL_CNT64)] = {NVC597_CLEAR_REPORT_VALUE__TYPE_ZPASS_PIXEL_CNT, 0},
};

/* A new channel has all statistics on. */
static bool is_counting(struct channel *channel, unsigned report)
{
    if (report == REPORT(ZPASS_PIXEL_CNT64))
        return channel_value(channel, NV_SUBCHANNEL_3D, NVC597_SET_ZPASS_PIXEL_COUNT);

    return !channel_has(channel, NV_SUBCHANNEL_3D, NVC597_SET_STATISTICS_COUNTER) ||
           need(channel, NVC597_SET_STATISTICS_COUNTER) & counters[report].enable;
}

void count_in_stream(struct channel *channel, unsigned report, unsigned stream, uint64_t amount)
{
    if (is_counting(channel, report))
        channel->graphics->counters[report][stream] += amount;
}

void clear_counter(struct graphics *graphics, unsigned type)
{
    for (unsigned report = 0; report < REPORT_KINDS; report++) {
        if (counters[report].clear_type == type)
            memset(graphics->counters[report], 0, sizeof(graphics->counters[report]));
    }
}

bool graphics_read_counter(struct channel *channel, uint32_t semaphore_word, uint64_t *value)
{
    const struct graphics *graphics = channel->graphics;
    unsigned report = FIELD_GET(NVC5C0_SET_REPORT_SEMAPHORE_D__REPORT, semaphore_word);
    unsigned stream = FIELD_GET(NVC5C0_SET_REPORT_SEMAPHORE_D__SUB_REPORT, semaphore_word);
    if (stream >= STREAMS)
        return fault_set(channel->front.fault, "unknown-value", "there is no stream %u", stream);

    if (report == REPORT(STREAMING_BYTE_COUNT))
        *value = graphics->stream_offsets_B[stream];
    else if (report == REPORT(ZPASS_PIXEL_CNT))
        *value = (uint32_t)graphics->counters[REPORT(ZPASS_PIXEL_CNT64)][stream];
    else
        *value = graphics->counters[report][stream];
    return true;
}
