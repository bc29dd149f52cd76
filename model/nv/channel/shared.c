/* The methods that compute and 3D share, and the few of 3D's own that are more than state. */
#include "model/nv/channel/state.h"

enum {
    CONDITION_STRIDE_B = 16
};

/* The scratch word in which the firmware answers SET_FALCON04. */
#define FALCON_REPLY NVC5C0_SET_MME_SHADOW_SCRATCH

void channel_invalidate(struct channel *channel, bool code, bool data, bool constants)
{
    front_end_invalidate(&channel->front, code << CACHE_CODE | data << CACHE_VECTOR |
                                              constants << CACHE_SCALAR | 1u << CACHE_SHARED);
}

static bool read_condition(struct channel *channel, uint64_t address, uint64_t *value)
{
    return front_end_begin_command(&channel->front, "the condition of dispatch",
                                   channel->state.dispatch_count, UNIT_FRONT_END) &&
           memory_read(channel->front.port, ACCESS_READ_COHERENT, address, value, sizeof(*value),
                       channel->front.fault);
}

bool channel_test_render_enable(struct channel *channel, enum nv_subchannel subchannel,
                                bool *enabled)
{
    uint32_t override = channel_value(channel, subchannel, NVC5C0_SET_RENDER_ENABLE_OVERRIDE);
    uint32_t mode = channel_value(channel, subchannel, NVC5C0_SET_RENDER_ENABLE_C);
    *enabled = override != NVC5C0_SET_RENDER_ENABLE_OVERRIDE__MODE_NEVER_RENDER;
    if (override != NVC5C0_SET_RENDER_ENABLE_OVERRIDE__MODE_USE_RENDER_ENABLE ||
        mode == NVC5C0_SET_RENDER_ENABLE_C__MODE_TRUE)
        return true;

    *enabled = false;
    if (mode == NVC5C0_SET_RENDER_ENABLE_C__MODE_FALSE)
        return true;

    /* CONDITIONAL compares the first word with 0, and the others with a second one. */
    uint64_t address;
    uint64_t first;
    uint64_t second = 0;
    if (!channel_read_pair(channel, subchannel, NVC5C0_SET_RENDER_ENABLE_A, &address) ||
        !read_condition(channel, address, &first) ||
        (mode != NVC5C0_SET_RENDER_ENABLE_C__MODE_CONDITIONAL &&
         !read_condition(channel, address + CONDITION_STRIDE_B, &second)))
        return false;

    *enabled = (first == second) == (mode == NVC5C0_SET_RENDER_ENABLE_C__MODE_RENDER_IF_EQUAL);
    return true;
}

static bool begin_inline_command(struct channel *channel, const char *name)
{
    return front_end_begin_command(&channel->front, name, channel->state.inline_count++,
                                   UNIT_FRONT_END);
}

static bool launch_inline(struct channel *channel, enum nv_subchannel subchannel)
{
    struct inline_transfer *transfer = &channel->state.transfer;
    if (transfer->lines_left)
        return fault_set(channel->front.fault, "malformed-packet",
                         "the transfer before still lacks inline data");

    *transfer = (struct inline_transfer){0};
    if (!channel_read_pair(channel, subchannel, NVC5C0_OFFSET_OUT_UPPER, &transfer->line_address) ||
        !channel_read(channel, subchannel, NVC5C0_LINE_LENGTH_IN, &transfer->line_B) ||
        !channel_read(channel, subchannel, NVC5C0_LINE_COUNT, &transfer->lines_left) ||
        (transfer->lines_left > 1 &&
         !channel_read(channel, subchannel, NVC5C0_PITCH_OUT, &transfer->pitch_B)))
        return false;

    if (!transfer->line_B)
        transfer->lines_left = 0;
    return begin_inline_command(channel, "inline transfer");
}

/* Each line starts with a new word. */
static bool load_inline_data(struct channel *channel, uint32_t word)
{
    struct inline_transfer *transfer = &channel->state.transfer;
    if (!transfer->lines_left)
        return fault_set(channel->front.fault, "malformed-packet",
                         "no transfer waits for inline data");

    uint64_t address = transfer->line_address + transfer->done_B;
    uint32_t size_B = MIN(sizeof(word), transfer->line_B - transfer->done_B);
    transfer->done_B += size_B;
    if (transfer->done_B == transfer->line_B) {
        transfer->line_address += transfer->pitch_B;
        transfer->done_B = 0;
        transfer->lines_left--;
    }

    atomic_thread_fence(memory_order_release);
    return memory_write(channel->front.port, ACCESS_WRITE, address, &word, size_B,
                        channel->front.fault);
}

static bool report_semaphore(struct channel *channel, struct method method)
{
    uint64_t address;
    uint32_t payload;
    if (!channel_read_pair(channel, method.subchannel, NVC5C0_SET_REPORT_SEMAPHORE_A, &address) ||
        !channel_read(channel, method.subchannel, NVC5C0_SET_REPORT_SEMAPHORE_C, &payload))
        return false;

    if (method.subchannel == NV_SUBCHANNEL_COMPUTE &&
        !NV_VALUE_IS(NVC5C0_SET_REPORT_SEMAPHORE_D__OPERATION, RELEASE, method.value))
        return fault_set(channel->front.fault, "unknown-value",
                         "the compute class can only release");

    if (NV_VALUE_IS(NVC5C0_SET_REPORT_SEMAPHORE_D__OPERATION, ACQUIRE, method.value)) {
        bool exactly = NV_VALUE_IS(NVC5C0_SET_REPORT_SEMAPHORE_D__COMPARISON, EQ, method.value);
        struct acquire acquire = {address, sizeof(payload), UINT32_MAX,
                                  exactly ? COMPARE_EQUAL : COMPARE_GREATER_EQUAL, payload};
        return front_end_acquire(&channel->front, acquire);
    }

    struct release release = {
        .address = address,
        .size_B = sizeof(payload),
        .mark = hazards_mark(&channel->front.hazards, UNIT_SHADER),
    };
    return channel_release(
        channel, release, payload,
        NV_VALUE_IS(NVC5C0_SET_REPORT_SEMAPHORE_D__STRUCTURE_SIZE, FOUR_WORDS, method.value));
}

bool shared_execute(struct channel *channel, struct method method)
{
    switch (method.address) {
    case NVC5C0_WAIT_FOR_IDLE:
    case NVC5C0_INVALIDATE_SAMPLER_CACHE:
    case NVC5C0_INVALIDATE_TEXTURE_HEADER_CACHE:
    case NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE:
        channel_wait_for_idle(channel);
        return true;
    case NVC5C0_INVALIDATE_SHADER_CACHES:
        channel_wait_for_idle(channel);
        channel_invalidate(channel,
                           FIELD_GET(NVC5C0_INVALIDATE_SHADER_CACHES__INSTRUCTION, method.value),
                           FIELD_GET(NVC5C0_INVALIDATE_SHADER_CACHES__DATA, method.value),
                           FIELD_GET(NVC5C0_INVALIDATE_SHADER_CACHES__CONSTANT, method.value));
        return true;
    case NVC5C0_LAUNCH_DMA:
        return launch_inline(channel, method.subchannel);
    case NVC5C0_LOAD_INLINE_DATA:
        return load_inline_data(channel, method.value);
    case NVC5C0_SET_REPORT_SEMAPHORE_D:
        return report_semaphore(channel, method);
    default:
        return true;
    }
}

/* The 3D class writes the selected constant buffer, in order with the draws that read it. */
static bool load_constant_buffer(struct channel *channel, uint32_t word)
{
    uint64_t address;
    uint32_t size_B;
    uint32_t offset;
    if (!channel_read(channel, NV_SUBCHANNEL_3D, NVC597_SET_CONSTANT_BUFFER_SELECTOR_A, &size_B) ||
        !channel_read_pair(channel, NV_SUBCHANNEL_3D, NVC597_SET_CONSTANT_BUFFER_SELECTOR_B,
                           &address) ||
        !channel_read(channel, NV_SUBCHANNEL_3D, NVC597_LOAD_CONSTANT_BUFFER_OFFSET, &offset))
        return false;
    if (offset + sizeof(word) > size_B)
        return fault_set(channel->front.fault, "unknown-value",
                         "offset %u is outside the constant buffer", offset);

    channel->engines[NV_SUBCHANNEL_3D].values[NVC597_LOAD_CONSTANT_BUFFER_OFFSET / sizeof(word)] +=
        sizeof(word);
    return memory_write(channel->front.port, ACCESS_SCRATCH, address + offset, &word, sizeof(word),
                        channel->front.fault);
}

bool graphics_execute(struct channel *channel, struct method method)
{
    const struct nv_method *row = nv_find_method(NV_SUBCHANNEL_3D, method.address);
    switch (row ? row->address : 0) {
    case NVC597_INVALIDATE_SHADER_CACHES_NO_WFI:
        channel_invalidate(
            channel, FIELD_GET(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI__INSTRUCTION, method.value),
            FIELD_GET(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI__GLOBAL_DATA, method.value),
            FIELD_GET(NVC597_INVALIDATE_SHADER_CACHES_NO_WFI__CONSTANT, method.value));
        return true;
    case NVC597_LOAD_CONSTANT_BUFFER:
        return load_constant_buffer(channel, method.value);
    case NVC597_SET_FALCON04:
        if (channel->state.is_from_ring)
            return fault_set(channel->front.fault, "unknown-method",
                             "privileged registers are modelled only under nouveau");
        /* The firmware writes a privileged register, of which none is modelled, and says "done". */
        return channel_execute(channel, (struct method){NV_SUBCHANNEL_3D, FALCON_REPLY, 1});
    case NVC597_BEGIN:
    case NVC597_CLEAR_SURFACE:
    case NVC597_DRAW_AUTO:
    case NVC597_DRAW_INDEX_BUFFER:
    case NVC597_DRAW_INDEX_BUFFER_BEGIN_END_B:
    case NVC597_DRAW_VERTEX_ARRAY:
    case NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_B:
    case NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST:
    case NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_SUBSEQUENT:
        return fault_set(channel->front.fault, "draw", "drawing is not modelled");
    default:
        return true;
    }
}
