/* Events, and the packets that wait and that act on caches. Most matter only to the checks. */
#include "model/amd/cp/state.h"

/* The EVENT_INDEX that goes with an event. */
static unsigned event_index(enum pm4_event type)
{
    switch (type) {
    case CS_PARTIAL_FLUSH:
    case VS_PARTIAL_FLUSH:
    case PS_PARTIAL_FLUSH:
        return EVENT_INDEX_PARTIAL_FLUSH;
    case CACHE_FLUSH_AND_INV_TS_EVENT:
    case BOTTOM_OF_PIPE_TS:
    case FLUSH_AND_INV_DB_DATA_TS:
    case FLUSH_AND_INV_CB_DATA_TS:
        return EVENT_INDEX_END_OF_PIPE;
    case CS_DONE:
    case PS_DONE:
        return EVENT_INDEX_SHADER_DONE;
    case ZPASS_DONE:
        return EVENT_INDEX_ZPASS_DONE;
    case SAMPLE_PIPELINESTAT:
        return EVENT_INDEX_SAMPLE_PIPELINESTAT;
    case SAMPLE_STREAMOUTSTATS:
    case SAMPLE_STREAMOUTSTATS1:
    case SAMPLE_STREAMOUTSTATS2:
    case SAMPLE_STREAMOUTSTATS3:
        return EVENT_INDEX_SAMPLE_STREAMOUTSTATS;
    default:
        return EVENT_INDEX_OTHER;
    }
}

/* `indices` has a bit for each EVENT_INDEX that the packet can send. */
static bool take_event(struct cp *cp, unsigned type, unsigned index, uint64_t indices)
{
    const char *name = pm4_event_name(type);
    if (!name)
        return fault_set(cp->front.fault, "unknown-value", "EVENT_TYPE is 0x%x", type);
    if (!(indices & VALUE_BIT(event_index(type))))
        return fault_set(cp->front.fault, "unknown-value", "this packet cannot send %s", name);
    if (index != event_index(type))
        return fault_set(cp->front.fault, "unknown-value", "%s takes EVENT_INDEX %u, not %u", name,
                         event_index(type), index);

    cp->state.event_counts[type]++;
    return true;
}

static bool act_on_event(struct cp *cp, enum pm4_event type)
{
    switch (type) {
    case CS_PARTIAL_FLUSH:
        front_end_wait_for(&cp->front, UNIT_SHADER);
        break;
    case VS_PARTIAL_FLUSH:
        front_end_wait_for(&cp->front, UNIT_GEOMETRY);
        break;
    case PS_PARTIAL_FLUSH:
        front_end_wait_for(&cp->front, UNIT_FRAGMENT);
        break;
    case PIPELINESTAT_START:
    case PIPELINESTAT_STOP:
        cp->state.counts_statistics = type == PIPELINESTAT_START;
        break;
    case VGT_FLUSH:
        cp->state.ngg_is_unflushed = false;
        break;
    case SO_VGTSTREAMOUT_FLUSH:
        cp->state.streamout_is_unflushed = false;
        return cp_write_register(cp, CP_STRMOUT_CNTL, FLAG(CP_STRMOUT_CNTL__OFFSET_UPDATE_DONE));
    default:
        break;
    }
    return true;
}

bool cp_event_write(struct cp *cp, const struct packet *packet)
{
    uint32_t word = packet->body[0];
    unsigned type = FIELD_GET(EVENT_WRITE__EVENT_TYPE, word);
    unsigned index = FIELD_GET(EVENT_WRITE__EVENT_INDEX, word);
    if (!cp_check_bits(cp, "EVENT_WRITE", word, pm4_known_bits(PM4_WORD_EVENT_WRITE)) ||
        !take_event(cp, type, index, low_bits(EVENT_INDEX_PARTIAL_FLUSH + 1)))
        return false;

    bool writes_counters = index != EVENT_INDEX_OTHER && index != EVENT_INDEX_PARTIAL_FLUSH;
    if (packet->body_words != (writes_counters ? 3 : 1))
        return fault_set(cp->front.fault, "malformed-packet",
                         "with %s its body cannot have %u words", pm4_event_name(type),
                         packet->body_words);

    if (writes_counters)
        return cp_write_counters(cp, type, join_words(&packet->body[1]));
    return act_on_event(cp, type);
}

bool cp_pfp_sync_me(struct cp *cp, MAYBE_UNUSED const struct packet *packet)
{
    hazards_sync_prefetch(&cp->front.hazards);
    return true;
}

static bool check_whole_range(struct cp *cp, const struct packet *packet)
{
    /* With GL1_RANGE and GL2_RANGE at "all", a range would still limit the first-level caches. */
    uint64_t size = join_words(&packet->body[1]);
    uint64_t base = join_words(&packet->body[3]);
    if (!base &&
        size >= join_words((const uint32_t[]){CP_COHER_SIZE_ALL, CP_COHER_SIZE_HI_48_BITS}))
        return true;
    return fault_set(cp->front.fault, "unknown-value",
                     "a range short of all memory is not modelled");
}

bool cp_acquire_mem(struct cp *cp, const struct packet *packet)
{
    uint32_t coherence = packet->body[0];
    uint32_t control = packet->body[6];
    if (!cp_check_bits(cp, "CP_COHER_CNTL", coherence, pm4_known_bits(PM4_WORD_CP_COHER_CNTL)) ||
        !cp_check_bits(cp, "GCR_CNTL", control, pm4_known_bits(PM4_WORD_GCR_CNTL)) ||
        !CP_CHECK_FIELD(cp, GCR_CNTL__GLI_INV, control, VALUE_BIT(0) | VALUE_BIT(GLI_INV_ALL)) ||
        !CP_CHECK_FIELD(cp, GCR_CNTL__GL1_RANGE, control, VALUE_BIT(0)) ||
        !CP_CHECK_FIELD(cp, GCR_CNTL__GL2_RANGE, control, VALUE_BIT(0)) ||
        !CP_CHECK_FIELD(cp, GCR_CNTL__GL2_DISCARD, control, VALUE_BIT(0)) ||
        !check_whole_range(cp, packet))
        return false;

    unsigned caches = FIELD_GET(GCR_CNTL__GLI_INV, control) << CACHE_CODE |
                      FIELD_GET(GCR_CNTL__GLK_INV, control) << CACHE_SCALAR |
                      FIELD_GET(GCR_CNTL__GLV_INV, control) << CACHE_VECTOR |
                      FIELD_GET(GCR_CNTL__GL1_INV, control) << CACHE_SHARED |
                      FIELD_GET(GCR_CNTL__GL2_INV, control) << CACHE_L2 |
                      FIELD_GET(GCR_CNTL__GL2_WB, control) << CACHE_L2_DIRTY;
    front_end_invalidate(&cp->front, caches);

    /* The micro engine does the work, and unless told not to, the prefetch parser waits for it. */
    if (!FIELD_GET(CP_COHER_CNTL__ENGINE_SEL, coherence))
        hazards_sync_prefetch(&cp->front.hazards);
    return true;
}

static bool check_release(struct cp *cp, uint32_t control, uint32_t select)
{
    return cp_check_bits(cp, "RELEASE_MEM", control, pm4_known_bits(PM4_WORD_RELEASE_MEM)) &&
           cp_check_bits(cp, "RELEASE_MEM_SEL", select, pm4_known_bits(PM4_WORD_RELEASE_MEM_SEL)) &&
           CP_CHECK_FIELD(cp, RELEASE_MEM__GL2_RANGE, control, VALUE_BIT(0)) &&
           CP_CHECK_FIELD(cp, RELEASE_MEM__GL2_DISCARD, control, VALUE_BIT(0)) &&
           CP_CHECK_FIELD(cp, RELEASE_MEM_SEL__DST_SEL, select,
                          VALUE_BIT(RELEASE_MEM_DST_MEMORY) | VALUE_BIT(RELEASE_MEM_DST_TC_L2)) &&
           CP_CHECK_FIELD(cp, RELEASE_MEM_SEL__INT_SEL, select,
                          VALUE_BIT(RELEASE_MEM_INT_NONE) |
                              VALUE_BIT(RELEASE_MEM_INT_SEND_DATA_AFTER_WRITE_CONFIRM)) &&
           CP_CHECK_FIELD(cp, RELEASE_MEM_SEL__DATA_SEL, select,
                          low_bits(RELEASE_MEM_DATA_GPU_CLOCK + 1)) &&
           take_event(cp, FIELD_GET(RELEASE_MEM__EVENT_TYPE, control),
                      FIELD_GET(RELEASE_MEM__EVENT_INDEX, control),
                      VALUE_BIT(EVENT_INDEX_END_OF_PIPE) | VALUE_BIT(EVENT_INDEX_SHADER_DONE));
}

/* The commands that have finished when an event arrives. */
static struct progress event_mark(const struct hazards *hazards, enum pm4_event type)
{
    struct progress mark = hazards_mark(hazards, type == CS_DONE ? UNIT_SHADER : UNIT_FRAGMENT);

    if (type != PS_DONE)
        mark.before[UNIT_SHADER] = hazards->command_count;
    return mark;
}

static unsigned flushed_attachments(enum pm4_event type)
{
    bool both = type == CACHE_FLUSH_AND_INV_TS_EVENT;

    return (unsigned)(both || type == FLUSH_AND_INV_CB_DATA_TS) << CACHE_COLOR |
           (unsigned)(both || type == FLUSH_AND_INV_DB_DATA_TS) << CACHE_DEPTH;
}

bool cp_release_mem(struct cp *cp, const struct packet *packet)
{
    uint32_t control = packet->body[0];
    uint32_t select = packet->body[1];
    if (!check_release(cp, control, select))
        return false;

    unsigned data = FIELD_GET(RELEASE_MEM_SEL__DATA_SEL, select);
    enum pm4_event type = FIELD_GET(RELEASE_MEM__EVENT_TYPE, control);
    struct release release = {
        .address = join_words(&packet->body[2]),
        .mark = event_mark(&cp->front.hazards, type),
        .caches = flushed_attachments(type) |
                  FIELD_GET(RELEASE_MEM__GLV_INV, control) << CACHE_VECTOR |
                  FIELD_GET(RELEASE_MEM__GL1_INV, control) << CACHE_SHARED |
                  FIELD_GET(RELEASE_MEM__GL2_INV, control) << CACHE_L2 |
                  FIELD_GET(RELEASE_MEM__GL2_WB, control) << CACHE_L2_DIRTY,
    };

    if (data != RELEASE_MEM_DATA_NONE)
        release.size_B = data == RELEASE_MEM_DATA_32_BIT ? sizeof(uint32_t) : sizeof(uint64_t);

    uint64_t value = data == RELEASE_MEM_DATA_GPU_CLOCK ? cp_clock() : join_words(&packet->body[4]);
    return front_end_release(&cp->front, release, value);
}

/* Only the stream itself changes registers, so the wait ends at once or never. */
static bool wait_for_register(struct cp *cp, const struct packet *packet)
{
    uint32_t address = packet->body[1] * sizeof(uint32_t);
    uint32_t value;
    if (!CP_CHECK_FIELD(cp, WAIT_REG_MEM__FUNCTION, packet->body[0],
                        VALUE_BIT(WAIT_FUNCTION_EQUAL)) ||
        !cp_read_register(cp, address, &value))
        return false;

    return (value & packet->body[4]) == packet->body[3] ||
           fault_set(cp->front.fault, "hang", "%s holds 0x%x, and the wait is for 0x%x",
                     amd_register_name(address), value, packet->body[3]);
}

bool cp_wait_reg_mem(struct cp *cp, const struct packet *packet)
{
    static const enum comparison comparisons[] = {
        [WAIT_FUNCTION_ALWAYS] = COMPARE_ALWAYS,
        [WAIT_FUNCTION_LESS] = COMPARE_LESS,
        [WAIT_FUNCTION_LESS_EQUAL] = COMPARE_LESS_EQUAL,
        [WAIT_FUNCTION_EQUAL] = COMPARE_EQUAL,
        [WAIT_FUNCTION_NOT_EQUAL] = COMPARE_NOT_EQUAL,
        [WAIT_FUNCTION_GREATER_EQUAL] = COMPARE_GREATER_EQUAL,
        [WAIT_FUNCTION_GREATER] = COMPARE_GREATER,
    };

    uint32_t control = packet->body[0];
    bool prefetched;
    if (!cp_check_bits(cp, "WAIT_REG_MEM", control, pm4_known_bits(PM4_WORD_WAIT_REG_MEM)) ||
        !CP_CHECK_FIELD(cp, WAIT_REG_MEM__FUNCTION, control, low_bits(ARRAY_LENGTH(comparisons))) ||
        !CP_CHECK_FIELD(cp, WAIT_REG_MEM__MEM_SPACE, control,
                        VALUE_BIT(WAIT_MEM_SPACE_REGISTER) | VALUE_BIT(WAIT_MEM_SPACE_MEMORY)) ||
        !CP_CHECK_FIELD(cp, WAIT_REG_MEM__OPERATION, control, VALUE_BIT(0)) ||
        !cp_select_engine(cp, FIELD_GET(WAIT_REG_MEM__ENGINE_SEL, control), &prefetched))
        return false;

    if (FIELD_GET(WAIT_REG_MEM__MEM_SPACE, control) == WAIT_MEM_SPACE_REGISTER)
        return wait_for_register(cp, packet);

    struct acquire acquire = {
        .address = join_words(&packet->body[1]),
        .size_B = sizeof(uint32_t),
        .mask = packet->body[4],
        .comparison = comparisons[FIELD_GET(WAIT_REG_MEM__FUNCTION, control)],
        .reference = packet->body[3],
    };
    if (!front_end_acquire(&cp->front, acquire))
        return false;

    if (prefetched)
        hazards_sync_prefetch(&cp->front.hazards);
    return true;
}
