/* The packets that wait and that act on caches. All but a wait for memory matter only to the
 * checks. */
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

bool cp_event_write(struct cp *cp, const struct packet *packet)
{
    uint32_t word = packet->body[0];
    unsigned type = FIELD_GET(EVENT_WRITE__EVENT_TYPE, word);
    if (!cp_check_bits(cp, "EVENT_WRITE", word, pm4_known_bits(PM4_WORD_EVENT_WRITE)) ||
        !take_event(cp, type, FIELD_GET(EVENT_WRITE__EVENT_INDEX, word),
                    VALUE_BIT(EVENT_INDEX_OTHER) | VALUE_BIT(EVENT_INDEX_PARTIAL_FLUSH)))
        return false;

    if (type == CS_PARTIAL_FLUSH)
        front_end_wait_for(&cp->front, UNIT_SHADER);
    return true;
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

bool cp_release_mem(struct cp *cp, const struct packet *packet)
{
    uint32_t control = packet->body[0];
    uint32_t select = packet->body[1];
    if (!check_release(cp, control, select))
        return false;

    unsigned data = FIELD_GET(RELEASE_MEM_SEL__DATA_SEL, select);
    bool follows_dispatches = FIELD_GET(RELEASE_MEM__EVENT_TYPE, control) != PS_DONE;
    struct release release = {
        .address = join_words(&packet->body[2]),
        .mark = follows_dispatches ? hazards_mark(&cp->front.hazards, UNIT_SHADER)
                                   : cp->front.hazards.finished,
        .caches = FIELD_GET(RELEASE_MEM__GLV_INV, control) << CACHE_VECTOR |
                  FIELD_GET(RELEASE_MEM__GL1_INV, control) << CACHE_SHARED |
                  FIELD_GET(RELEASE_MEM__GL2_INV, control) << CACHE_L2 |
                  FIELD_GET(RELEASE_MEM__GL2_WB, control) << CACHE_L2_DIRTY,
    };

    if (data != RELEASE_MEM_DATA_NONE)
        release.size_B = data == RELEASE_MEM_DATA_32_BIT ? sizeof(uint32_t) : sizeof(uint64_t);

    uint64_t value = data == RELEASE_MEM_DATA_GPU_CLOCK ? cp_clock() : join_words(&packet->body[4]);
    return front_end_release(&cp->front, release, value);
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
        !CP_CHECK_FIELD(cp, WAIT_REG_MEM__MEM_SPACE, control, VALUE_BIT(WAIT_MEM_SPACE_MEMORY)) ||
        !CP_CHECK_FIELD(cp, WAIT_REG_MEM__OPERATION, control, VALUE_BIT(0)) ||
        !cp_select_engine(cp, FIELD_GET(WAIT_REG_MEM__ENGINE_SEL, control), &prefetched))
        return false;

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
