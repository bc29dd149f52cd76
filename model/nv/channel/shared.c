/* What the compute and the 3D class share. */
#include "hw/nv/qmd.h"
#include "model/nv/channel/state.h"

enum {
    CONDITION_STRIDE_B = 16
};

void channel_invalidate(struct channel *channel, bool code, bool data, bool constants)
{
    front_end_invalidate(&channel->front, code << CACHE_CODE | data << CACHE_VECTOR |
                                              constants << CACHE_SCALAR | 1u << CACHE_SHARED);
}

static struct sass_pool pool_of(struct channel *channel, enum nv_subchannel subchannel,
                                uint32_t first_method, bool is_fresh)
{
    uint32_t words[3];
    bool valid = true;
    for (unsigned i = 0; i < ARRAY_LENGTH(words); i++) {
        words[i] = channel_value(channel, subchannel, first_method + i * sizeof(*words));
        valid &= channel_has(channel, subchannel, first_method + i * sizeof(*words));
    }
    return (struct sass_pool){valid, is_fresh, (uint64_t)words[0] << 32 | words[1], words[2]};
}

void channel_read_pools(struct channel *channel, enum nv_subchannel subchannel,
                        struct sass_dispatch *dispatch)
{
    dispatch->texture_headers = pool_of(channel, subchannel, NVC5C0_SET_TEX_HEADER_POOL_A,
                                        channel->state.texture_headers_invalidated);
    dispatch->samplers = pool_of(channel, subchannel, NVC5C0_SET_TEX_SAMPLER_POOL_A,
                                 channel->state.samplers_invalidated);

    /* Of Hopper's two layouts of a header, the model has the newer. */
    if (channel->chip->class_3d == HOPPER_A)
        dispatch->texture_headers.valid &=
            channel_value(channel, subchannel, NVC5C0_SET_TEXTURE_HEADER_VERSION) == 1;
}

bool channel_check_bank(struct channel *channel, const struct sass_constant_bank *bank)
{
    if (bank->size_B > NV_CONSTANT_BUFFER_MAX_B)
        return fault_set(channel->front.fault, "unknown-value",
                         "a constant bank cannot have %u bytes", bank->size_B);
    return front_end_check_alignment(&channel->front, bank->address,
                                     NV_CONSTANT_BUFFER_ALIGNMENT_B);
}

bool channel_check_mapped(struct channel *channel, uint64_t address, uint64_t size_B)
{
    struct front_end *front = &channel->front;

    for (uint64_t done_B = 0, part_B; done_B < size_B; done_B += part_B) {
        if (!memory_peek(front->port, ACCESS_SCRATCH, address + done_B, &part_B, front->fault))
            return false;
    }
    return true;
}

static bool read_condition(struct channel *channel, uint64_t address, uint64_t *value)
{
    return front_end_begin_command(&channel->front, "render condition",
                                   channel->state.condition_count++, UNIT_FRONT_END) &&
           memory_read(channel->front.port, ACCESS_READ_COHERENT, address, value, sizeof(*value),
                       channel->front.fault);
}

/* A condition is three methods: an address and a mode. One that nobody set holds. */
static bool test_condition(struct channel *channel, enum nv_subchannel subchannel,
                           uint32_t first_method, bool *holds)
{
    uint32_t mode_method = first_method + 2 * sizeof(uint32_t);
    uint32_t mode = channel_value(channel, subchannel, mode_method);

    *holds = !channel_has(channel, subchannel, mode_method) ||
             mode == NVC5C0_SET_RENDER_ENABLE_C__MODE_TRUE;
    if (*holds || mode == NVC5C0_SET_RENDER_ENABLE_C__MODE_FALSE)
        return true;

    /* CONDITIONAL compares the first word with 0, and the others with a second one. */
    uint64_t address;
    uint64_t first;
    uint64_t second = 0;
    if (!channel_read_pair(channel, subchannel, first_method, &address) ||
        !read_condition(channel, address, &first) ||
        (mode != NVC5C0_SET_RENDER_ENABLE_C__MODE_CONDITIONAL &&
         !read_condition(channel, address + CONDITION_STRIDE_B, &second)))
        return false;

    *holds = (first == second) == (mode == NVC5C0_SET_RENDER_ENABLE_C__MODE_RENDER_IF_EQUAL);
    return true;
}

bool channel_test_render_enable(struct channel *channel, enum nv_subchannel subchannel,
                                bool *enabled)
{
    uint32_t override = channel_value(channel, subchannel, NVC5C0_SET_RENDER_ENABLE_OVERRIDE);
    *enabled = override != NVC5C0_SET_RENDER_ENABLE_OVERRIDE__MODE_NEVER_RENDER;
    if (override != NVC5C0_SET_RENDER_ENABLE_OVERRIDE__MODE_USE_RENDER_ENABLE)
        return true;

    return test_condition(channel, subchannel, NVC5C0_SET_GLOBAL_RENDER_ENABLE_A, enabled) &&
           (!*enabled || test_condition(channel, subchannel, NVC5C0_SET_RENDER_ENABLE_A, enabled));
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

/* What has finished when a release of the 3D class lands. */
static void mark_draws(struct channel *channel, uint32_t word, struct release *release)
{
    switch (FIELD_GET(NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION, word)) {
    case NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION_NONE:
        break;
    case NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION_ZCULL:
    case NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION_PIXEL_SHADER:
    case NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION_DEPTH_TEST:
    case NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION_ALL:
        release->mark = hazards_mark(&channel->front.hazards, UNIT_FRAGMENT);
        release->caches = TARGET_CACHES;
        break;
    default:
        release->mark = hazards_mark(&channel->front.hazards, UNIT_GEOMETRY);
        break;
    }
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

    bool is_long =
        NV_VALUE_IS(NVC5C0_SET_REPORT_SEMAPHORE_D__STRUCTURE_SIZE, FOUR_WORDS, method.value);
    struct release release = {.address = address, .size_B = sizeof(payload)};
    if (method.subchannel == NV_SUBCHANNEL_3D)
        mark_draws(channel, method.value, &release);
    else
        release.mark = hazards_mark(&channel->front.hazards, UNIT_SHADER);

    uint64_t value = payload;
    if (!NV_VALUE_IS(NVC5C0_SET_REPORT_SEMAPHORE_D__REPORT, NONE, method.value)) {
        release.size_B = is_long ? sizeof(value) : sizeof(payload);
        if (!graphics_read_counter(channel, method.value, &value))
            return false;
    }
    return channel_release(channel, release, value, is_long);
}

/* Textures and global memory go through the same cache. */
static void invalidate_for_textures(struct channel *channel, uint32_t method)
{
    if (method == NVC5C0_INVALIDATE_SAMPLER_CACHE ||
        method == NVC5C0_INVALIDATE_SAMPLER_CACHE_NO_WFI)
        channel->state.samplers_invalidated = true;
    else if (method == NVC5C0_INVALIDATE_TEXTURE_HEADER_CACHE)
        channel->state.texture_headers_invalidated = true;
    else
        channel_invalidate(channel, false, true, false);
}

bool shared_execute(struct channel *channel, struct method method)
{
    switch (method.address) {
    case NVC5C0_WAIT_FOR_IDLE:
        channel_wait_for_idle(channel);
        return true;
    case NVC5C0_INVALIDATE_SAMPLER_CACHE:
    case NVC5C0_INVALIDATE_TEXTURE_HEADER_CACHE:
    case NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE:
        channel_wait_for_idle(channel);
        FALLTHROUGH;
    case NVC5C0_INVALIDATE_SAMPLER_CACHE_NO_WFI:
    case NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE_NO_WFI:
        invalidate_for_textures(channel, method.address);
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
