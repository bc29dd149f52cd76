/* Queries, and the condition that skips draws and dispatches. */
#include "icd/amd/amd.h"
#include "icd/vk/query_pool.h"

enum {
    MAX_RENDER_BACKENDS = 16, /* those that a chip lacks write nothing, and so count nothing */
    COUNTERS_AT_B = sizeof(struct timestamp),
    QUERY_WORDS = 12,
};

static uint32_t counter_offset(unsigned index)
{
    return COUNTERS_AT_B + index * sizeof(uint64_t);
}

struct query_layout amd_query_layout(VkQueryType type)
{
    static const uint8_t statistics[MAX_QUERY_VALUES] = {
        PIPELINESTAT_IA_VERTICES,    PIPELINESTAT_IA_PRIMITIVES,  PIPELINESTAT_VS_INVOCATIONS,
        PIPELINESTAT_GS_INVOCATIONS, PIPELINESTAT_GS_PRIMITIVES,  PIPELINESTAT_C_INVOCATIONS,
        PIPELINESTAT_C_PRIMITIVES,   PIPELINESTAT_PS_INVOCATIONS, PIPELINESTAT_HS_INVOCATIONS,
        PIPELINESTAT_DS_INVOCATIONS, PIPELINESTAT_CS_INVOCATIONS,
    };
    struct query_layout layout = {.part_count = 1};

    if (type == VK_QUERY_TYPE_OCCLUSION) {
        layout.begin_offsets_B[0] = COUNTERS_AT_B;
        layout.begin_to_end_B = ZPASS_BACKEND_STRIDE_B / 2;
        layout.part_count = MAX_RENDER_BACKENDS;
    } else if (type == VK_QUERY_TYPE_PIPELINE_STATISTICS) {
        for (unsigned i = 0; i < MAX_QUERY_VALUES; i++)
            layout.begin_offsets_B[i] = counter_offset(statistics[i]);
        layout.begin_to_end_B = PIPELINESTAT_COUNT * sizeof(uint64_t);
    } else {
        layout.begin_offsets_B[0] = counter_offset(STREAMOUTSTAT_PRIMITIVES_WRITTEN);
        layout.begin_offsets_B[1] = counter_offset(STREAMOUTSTAT_PRIMITIVES_NEEDED);
        layout.begin_to_end_B = STREAMOUTSTAT_COUNT * sizeof(uint64_t);
    }

    layout.part_stride_B = 2 * layout.begin_to_end_B;
    layout.size_B = COUNTERS_AT_B + layout.part_count * layout.part_stride_B;
    return layout;
}

static uint32_t *write_sample(const struct query *query, uint32_t offset_B, uint32_t *words)
{
    static const enum pm4_event streams[COMPILER_MAX_STREAMS] = {
        SAMPLE_STREAMOUTSTATS, SAMPLE_STREAMOUTSTATS1, SAMPLE_STREAMOUTSTATS2,
        SAMPLE_STREAMOUTSTATS3};
    enum pm4_event event = streams[query->stream % COMPILER_MAX_STREAMS];
    unsigned index = EVENT_INDEX_SAMPLE_STREAMOUTSTATS;

    if (query->type == VK_QUERY_TYPE_OCCLUSION) {
        event = ZPASS_DONE;
        index = EVENT_INDEX_ZPASS_DONE;
    } else if (query->type == VK_QUERY_TYPE_PIPELINE_STATISTICS) {
        event = SAMPLE_PIPELINESTAT;
        index = EVENT_INDEX_SAMPLE_PIPELINESTAT;
    }

    *words++ = PM4_HEADER(IT_EVENT_WRITE, 3);
    *words++ = FIELD(EVENT_WRITE__EVENT_TYPE, event) | FIELD(EVENT_WRITE__EVENT_INDEX, index);
    return amd_write_address(words, query->address + COUNTERS_AT_B + offset_B);
}

void amd_begin_query(struct command_buffer *commands, const struct query *query)
{
    uint32_t *words = command_buffer_reserve(commands, QUERY_WORDS);
    if (words)
        command_buffer_commit(commands, write_sample(query, 0, words));
}

void amd_end_query(struct command_buffer *commands, const struct query *query)
{
    uint32_t *words = command_buffer_reserve(commands, QUERY_WORDS);
    if (!words)
        return;

    words = write_sample(query, amd_query_layout(query->type).begin_to_end_B, words);
    words = amd_write_release(words, BOTTOM_OF_PIPE_TS, query->address, QUERY_AVAILABLE);
    command_buffer_commit(commands, words);
}

/* COND_EXEC skips only on zero, so an inverted condition gets a word that holds its opposite.
 * Another queue may be running the same commands, so that word never holds anything else. */
static uint32_t *write_condition(struct command_buffer *commands, uint32_t *words)
{
    struct condition condition = commands->observers.condition;
    uint64_t *address = &amd_commands(commands)->condition_address;
    unsigned engine = commands->can_draw ? ENGINE_SEL_PFP : ENGINE_SEL_ME;

    *address = condition.address;
    if (!condition.address || !condition.is_inverted ||
        !command_buffer_allocate(commands, sizeof(uint64_t), sizeof(uint64_t), address))
        return words;

    /* The zero, once it is written, skips the write of the one. */
    uint32_t *if_set = amd_begin_skippable(condition.address, words);
    words = amd_write_data(if_set, engine, *address, 0);
    uint32_t *otherwise = amd_begin_skippable(*address, words);
    amd_end_skippable(condition.address, if_set, otherwise);

    words = amd_write_data(otherwise, engine, *address, 1);
    amd_end_skippable(*address, otherwise, words);
    return words;
}

uint32_t *amd_write_observers(struct command_buffer *commands, uint32_t dirty, uint32_t *words)
{
    bool counts = commands->observers.counters & COUNT_STATISTICS;

    if (dirty & DIRTY_CONDITION)
        words = write_condition(commands, words);
    if (!amd_changes(amd_commands(commands), SHADOW_STATISTICS, counts))
        return words;

    if (!commands->can_draw)
        return AMD_SET(words, COMPUTE_PIPELINESTAT_ENABLE, counts);
    return amd_write_event(words, counts ? PIPELINESTAT_START : PIPELINESTAT_STOP,
                           EVENT_INDEX_OTHER);
}
