/* Queries, and the counts of bytes that transform feedback has written. Both are reports, which the
 * 3D class writes when earlier work has passed a place in its pipeline. */
#include "icd/nv/graphics.h"

enum {
    REPORT_WORDS = 5,
    QUERY_WORDS = REPORT_WORDS * (MAX_QUERY_VALUES + 1) + 1,

    /* A 64-bit count and the time. A query has one for the beginning and one for the end. */
    REPORT_B = 16,
    VALUE_B = 2 * REPORT_B,
};

#define LOCATION(name) NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION, name)
#define REPORT(location, counter)                                                           \
    (NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__OPERATION, REPORT_ONLY) | LOCATION(location) | \
     NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__REPORT, counter))
#define ONE_WORD NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__STRUCTURE_SIZE, ONE_WORD)
#define FROM_MACRO 0

/* Each list is in the order of Vulkan's values. */
static const uint32_t occlusion_reports[] = {REPORT(ALL, ZPASS_PIXEL_CNT64)};

static const uint32_t statistics_reports[] = {
    REPORT(DATA_ASSEMBLER, DA_VERTICES_GENERATED),
    REPORT(DATA_ASSEMBLER, DA_PRIMITIVES_GENERATED),
    REPORT(VERTEX_SHADER, VS_INVOCATIONS),
    REPORT(GEOMETRY_SHADER, GS_INVOCATIONS),
    REPORT(GEOMETRY_SHADER, GS_PRIMITIVES_GENERATED),
    REPORT(VPC, CLIPPER_INVOCATIONS),
    REPORT(VPC, CLIPPER_PRIMITIVES_GENERATED),
    REPORT(PIXEL_SHADER, PS_INVOCATIONS),
    REPORT(TESSELATION_INIT_SHADER, TI_INVOCATIONS),
    REPORT(TESSELATION_SHADER, TS_INVOCATIONS),
    FROM_MACRO,
};

static const uint32_t feedback_reports[] = {
    REPORT(STREAMING_OUTPUT, STREAMING_PRIMITIVES_SUCCEEDED),
    REPORT(STREAMING_OUTPUT, STREAMING_PRIMITIVES_NEEDED),
};

struct reports {
    const uint32_t *at;
    unsigned count;
};

static struct reports reports_of(VkQueryType type)
{
    if (type == VK_QUERY_TYPE_OCCLUSION)
        return (struct reports){occlusion_reports, ARRAY_LENGTH(occlusion_reports)};
    if (type == VK_QUERY_TYPE_PIPELINE_STATISTICS)
        return (struct reports){statistics_reports, ARRAY_LENGTH(statistics_reports)};
    return (struct reports){feedback_reports, ARRAY_LENGTH(feedback_reports)};
}

static uint32_t value_offset_B(unsigned value)
{
    return sizeof(struct timestamp) + (size_t)value * VALUE_B;
}

struct query_layout nv_query_layout(VkQueryType type)
{
    unsigned count = reports_of(type).count;
    struct query_layout layout = {
        .size_B = value_offset_B(count), .begin_to_end_B = REPORT_B, .part_count = 1};

    for (unsigned value = 0; value < count; value++)
        layout.begin_offsets_B[value] = value_offset_B(value);
    return layout;
}

#define COUNTER(name) FLAG(NVC597_SET_STATISTICS_COUNTER__##name##_ENABLE)

uint32_t *nv_write_counter_switches(uint32_t *words, uint32_t counters)
{
    uint32_t enabled = 0;

    if (counters & COUNT_STATISTICS)
        enabled |= COUNTER(DA_VERTICES_GENERATED) | COUNTER(DA_PRIMITIVES_GENERATED) |
                   COUNTER(VS_INVOCATIONS) | COUNTER(GS_INVOCATIONS) |
                   COUNTER(GS_PRIMITIVES_GENERATED) | COUNTER(CLIPPER_INVOCATIONS) |
                   COUNTER(CLIPPER_PRIMITIVES_GENERATED) | COUNTER(PS_INVOCATIONS) |
                   COUNTER(TI_INVOCATIONS) | COUNTER(TS_INVOCATIONS);
    if (counters & COUNT_FEEDBACK)
        enabled |= COUNTER(STREAMING_PRIMITIVES_SUCCEEDED) | COUNTER(STREAMING_PRIMITIVES_NEEDED);

    words = nv_set(words, NVC597_SET_STATISTICS_COUNTER, enabled);
    return nv_set(words, NVC597_SET_ZPASS_PIXEL_COUNT, (counters & COUNT_SAMPLES) != 0);
}

static uint32_t *write_reports(uint32_t *words, const struct query *query, uint32_t offset_B)
{
    struct reports reports = reports_of(query->type);
    bool has_choice = query->type == VK_QUERY_TYPE_PIPELINE_STATISTICS;
    uint32_t stream =
        query->type == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT ? query->stream : 0;

    for (uint64_t values = has_choice ? query->statistics : low_bits(reports.count); values;) {
        unsigned value = take_lowest_bit(&values);
        uint64_t address = query->address + value_offset_B(value) + offset_B;

        if (reports.at[value] == FROM_MACRO)
            words = NV_CALL(words, NV_MACRO_REPORT_INVOCATIONS, NV_HIGH_LOW(address));
        else
            words = NV_SEND(words, 3D, NVC5C0_SET_REPORT_SEMAPHORE_A, NV_HIGH_LOW(address), 0,
                            reports.at[value] | FLAG(NVC5C0_SET_REPORT_SEMAPHORE_D__FLUSH_DISABLE) |
                                FIELD(NVC5C0_SET_REPORT_SEMAPHORE_D__SUB_REPORT, stream));
    }
    return words;
}

void nv_begin_query(struct command_buffer *commands, const struct query *query)
{
    uint32_t *words = command_buffer_reserve(commands, QUERY_WORDS);
    if (words)
        command_buffer_commit(commands, write_reports(words, query, 0));
}

void nv_end_query(struct command_buffer *commands, const struct query *query)
{
    uint32_t *words = command_buffer_reserve(commands, QUERY_WORDS);
    if (!words)
        return;

    words = write_reports(words, query, REPORT_B);
    words = nv_set(words, NVC597_FLUSH_PENDING_WRITES, 0);
    words = NV_SEND(
        words, 3D, NVC5C0_SET_REPORT_SEMAPHORE_A, NV_HIGH_LOW(query->address), true,
        NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__RELEASE, AFTER_ALL_PRECEEDING_WRITES_COMPLETE) |
            LOCATION(ALL) | ONE_WORD);
    command_buffer_commit(commands, words);
}

/* ---- Transform feedback ---- */

uint32_t *nv_write_feedback_buffers(uint32_t *words, const struct graphics_state *state)
{
    for (unsigned i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        const struct bound_buffer *buffer = &state->feedback_buffers[i];

        words = NV_SEND(words, 3D, NV_AT(NVC597_SET_STREAM_OUT_BUFFER_ENABLE, i),
                        buffer->address != 0, NV_HIGH_LOW(buffer->address), buffer->size_B);
    }
    return words;
}

void nv_begin_feedback(struct command_buffer *commands,
                       const uint64_t counters[MAX_FEEDBACK_BUFFERS])
{
    uint32_t *words = command_buffer_reserve(commands, (size_t)2 * NV_MAX_FEEDBACK_WORDS);
    if (!words)
        return;

    words = nv_write_feedback_buffers(words, &commands->graphics);
    for (unsigned i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        uint32_t method = NV_AT(NVC597_SET_STREAM_OUT_BUFFER_LOAD_WRITE_POINTER, i);

        if (counters[i])
            words = NV_CALL(words, NV_MACRO_LOAD_WRITE_POINTER,
                            (method - NVC597_SET_STREAM_OUT_BUFFER_LOAD_WRITE_POINTER) / 4,
                            NV_HIGH_LOW(counters[i]));
        else
            words = nv_set(words, method, 0);
    }
    command_buffer_commit(commands, words);
}

void nv_end_feedback(struct command_buffer *commands, const uint64_t counters[MAX_FEEDBACK_BUFFERS])
{
    uint32_t *words = command_buffer_reserve(commands, 1 + REPORT_WORDS * MAX_FEEDBACK_BUFFERS);
    if (!words)
        return;

    words = nv_set(words, NVC597_SET_STREAM_OUTPUT, false);
    for (unsigned i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        if (counters[i])
            words = NV_SEND(words, 3D, NVC5C0_SET_REPORT_SEMAPHORE_A, NV_HIGH_LOW(counters[i]), 0,
                            REPORT(STREAMING_OUTPUT, STREAMING_BYTE_COUNT) | ONE_WORD |
                                FIELD(NVC5C0_SET_REPORT_SEMAPHORE_D__SUB_REPORT, i));
    }
    command_buffer_commit(commands, words);
}
