/* Fetching and decoding packets, and those that steer the stream. */
#include "model/amd/cp/state.h"
#include "model/amd/shader/dispatch.h"
#include "model/kernel/kernel.h"
#include "model/kernel/stats.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    ANY_LENGTH = PM4_MAX_BODY_WORDS,
    IB_PADDING_WORDS = 8,
    MAX_IBS_PER_SUBMISSION = 1 << 20, /* More can only come from a chain that loops. */
};

static const char *const cache_names[CACHE_COUNT] = {
    [CACHE_CODE] = "the instruction cache (GLI)",
    [CACHE_SCALAR] = "the scalar cache (GLK)",
    [CACHE_VECTOR] = "the vector cache (GLV)",
    [CACHE_SHARED] = "GL1",
    [CACHE_L2] = "GL2",
    [CACHE_L2_DIRTY] = "GL2",
    [CACHE_COLOR] = "the colour block's cache (CB)",
    [CACHE_DEPTH] = "the depth block's cache (DB)",
};

uint64_t cp_clock(void)
{
    return kernel_time_ns() / (NS_PER_S / 1000 / CP_CLOCK_kHz);
}

/* Helpers for the handlers */

static unsigned opcode_of(uint32_t header)
{
    return FIELD_GET(PM4_HEADER__IT_OPCODE, header);
}

bool cp_begin_command(struct cp *cp, const struct packet *packet, enum unit unit)
{
    if (unit == UNIT_SHADER)
        return front_end_begin_command(&cp->front, "dispatch", cp->state.dispatch_count, unit);

    unsigned opcode = opcode_of(packet->header);
    return front_end_begin_command(&cp->front, pm4_opcode_name(opcode),
                                   cp->state.packet_counts[opcode] - 1, unit);
}

bool cp_read_argument(struct cp *cp, const struct packet *packet, uint64_t address, void *data,
                      unsigned size_B)
{
    return front_end_check_alignment(&cp->front, address, sizeof(uint32_t)) &&
           cp_begin_command(cp, packet, cp->ring == CP_RING_GFX ? UNIT_PREFETCH : UNIT_FRONT_END) &&
           memory_read(cp->front.port, ACCESS_READ_COHERENT, address, data, size_B,
                       cp->front.fault);
}

bool cp_check_value(struct cp *cp, const char *field, uint32_t value, uint64_t known)
{
    if (value < 64 && known >> value & 1)
        return true;
    return fault_set(cp->front.fault, "unknown-value", "%s is %u", field, value);
}

bool cp_check_bits(struct cp *cp, const char *word_name, uint32_t word, uint32_t known)
{
    if (!(word & ~known))
        return true;
    return fault_set(cp->front.fault, "unknown-value", "%s is 0x%08x, with the unknown bits 0x%08x",
                     word_name, word, word & ~known);
}

bool cp_select_engine(struct cp *cp, uint32_t engine, bool *prefetched)
{
    /* A compute ring has one engine, and ignores the field. */
    *prefetched = engine == ENGINE_SEL_PFP && cp->ring == CP_RING_GFX;
    return cp_check_value(cp, "ENGINE_SEL", engine,
                          VALUE_BIT(ENGINE_SEL_ME) | VALUE_BIT(ENGINE_SEL_PFP));
}

/* Packets that steer the stream */

static struct cursor *current_cursor(struct cp *cp)
{
    return &cp->state.cursors[cp->state.depth - 1];
}

static bool skip_words(struct cp *cp, uint32_t words)
{
    struct cursor *cursor = current_cursor(cp);
    if (words > cursor->words)
        return fault_set(cp->front.fault, "malformed-packet",
                         "it reaches %u words past the end of its IB", words - cursor->words);

    cursor->address += words * sizeof(uint32_t);
    cursor->words -= words;
    return true;
}

static bool enter_ib(struct cp *cp, uint64_t address, uint32_t words)
{
    if (!words || words % IB_PADDING_WORDS || words > FIELD_MAX(INDIRECT_BUFFER__IB_SIZE))
        return fault_set(cp->front.fault, "malformed-ib",
                         "the IB at 0x%" PRIx64 " has %u words, not a multiple of %u from %u to %u",
                         address, words, IB_PADDING_WORDS, IB_PADDING_WORDS,
                         FIELD_MAX(INDIRECT_BUFFER__IB_SIZE));
    if (address % sizeof(uint32_t))
        return fault_set(cp->front.fault, "malformed-ib", "the IB at 0x%" PRIx64 " is not aligned",
                         address);

    if (++cp->state.ib_count > MAX_IBS_PER_SUBMISSION)
        return fault_set(cp->front.fault, "hang", "the submission has run %u IBs",
                         MAX_IBS_PER_SUBMISSION);

    cp->state.cursors[cp->state.depth++] = (struct cursor){address, words};
    return true;
}

static bool indirect_buffer(struct cp *cp, const struct packet *packet)
{
    uint32_t control = packet->body[2];
    if (!cp_check_bits(cp, "INDIRECT_BUFFER", control, pm4_known_bits(PM4_WORD_INDIRECT_BUFFER)))
        return false;

    if (FIELD_GET(INDIRECT_BUFFER__CHAIN, control)) {
        if (current_cursor(cp)->words)
            return fault_set(cp->front.fault, "malformed-ib",
                             "a chain is not the last packet of its IB");
        cp->state.depth--;
    } else if (cp->ring != CP_RING_GFX || cp->state.depth == CP_MAX_IB_DEPTH) {
        return fault_set(cp->front.fault, "malformed-ib",
                         "only a first-level IB of the graphics ring can call another");
    }

    return enter_ib(cp, join_words(packet->body), FIELD_GET(INDIRECT_BUFFER__IB_SIZE, control));
}

static bool cond_exec(struct cp *cp, const struct packet *packet)
{
    uint32_t condition;
    if (!cp_read_argument(cp, packet, join_words(packet->body), &condition, sizeof(condition)))
        return false;
    return condition || skip_words(cp, packet->body[3]);
}

static bool set_predication(struct cp *cp, const struct packet *packet)
{
    uint32_t control = packet->body[0];
    uint64_t operations =
        VALUE_BIT(PRED_OP_CLEAR) | VALUE_BIT(PRED_OP_BOOL64) | VALUE_BIT(PRED_OP_BOOL32);
    if (!cp_check_bits(cp, "SET_PREDICATION", control, pm4_known_bits(PM4_WORD_SET_PREDICATION)) ||
        !CP_CHECK_FIELD(cp, SET_PREDICATION__PRED_OP, control, operations) ||
        !CP_CHECK_FIELD(cp, SET_PREDICATION__CONTINUE, control, VALUE_BIT(0)))
        return false;

    unsigned operation = FIELD_GET(SET_PREDICATION__PRED_OP, control);
    cp->state.predicate_fails = false;
    if (operation == PRED_OP_CLEAR)
        return true;

    uint64_t value = 0;
    unsigned size_B = operation == PRED_OP_BOOL64 ? sizeof(uint64_t) : sizeof(uint32_t);
    if (!cp_read_argument(cp, packet, join_words(&packet->body[1]), &value, size_B))
        return false;

    cp->state.predicate_fails = (value != 0) != FIELD_GET(SET_PREDICATION__PRED_BOOL, control);
    return true;
}

/* Only the bit that turns loading and shadowing of registers off is modelled. */
static bool context_control(struct cp *cp, const struct packet *packet)
{
    return cp_check_bits(cp, "CONTEXT_CONTROL", packet->body[0] | packet->body[1],
                         pm4_known_bits(PM4_WORD_CONTEXT_CONTROL));
}

static bool ignore(MAYBE_UNUSED struct cp *cp, MAYBE_UNUSED const struct packet *packet)
{
    return true;
}

/* Decoding */

enum rings {
    ANY_RING,
    GFX_ONLY,
};

static const struct packet_kind {
    packet_handler *handler;
    unsigned min_body_words;
    unsigned max_body_words;
    enum rings rings;
} packet_kinds[PM4_OPCODE_COUNT] = {
    [IT_NOP] = {ignore, 0, ANY_LENGTH, ANY_RING},
    [IT_INDIRECT_BUFFER] = {indirect_buffer, 3, 3, ANY_RING},
    [IT_COND_EXEC] = {cond_exec, 4, 4, ANY_RING},
    [IT_SET_PREDICATION] = {set_predication, 3, 3, GFX_ONLY},
    [IT_CONTEXT_CONTROL] = {context_control, 2, 2, GFX_ONLY},

    [IT_SET_SH_REG] = {cp_set_sh_reg, 2, ANY_LENGTH, ANY_RING},
    [IT_SET_SH_REG_INDEX] = {cp_set_sh_reg, 2, ANY_LENGTH, ANY_RING},
    [IT_SET_CONTEXT_REG] = {cp_set_context_reg, 2, ANY_LENGTH, GFX_ONLY},
    [IT_SET_UCONFIG_REG] = {cp_set_uconfig_reg, 2, ANY_LENGTH, ANY_RING},
    [IT_SET_UCONFIG_REG_INDEX] = {cp_set_uconfig_reg, 2, ANY_LENGTH, GFX_ONLY},
    [IT_LOAD_SH_REG_INDEX] = {cp_load_sh_reg_index, 4, 4, ANY_RING},
    [IT_LOAD_CONTEXT_REG_INDEX] = {cp_load_context_reg_index, 4, 4, GFX_ONLY},
    [IT_CLEAR_STATE] = {cp_clear_state, 1, 1, GFX_ONLY},

    [IT_SET_BASE] = {cp_set_base, 3, 3, GFX_ONLY},
    [IT_DISPATCH_DIRECT] = {cp_dispatch_direct, 4, 4, ANY_RING},
    [IT_DISPATCH_INDIRECT] = {cp_dispatch_indirect, 2, 3, ANY_RING},

    [IT_EVENT_WRITE] = {cp_event_write, 1, 3, ANY_RING},
    [IT_ACQUIRE_MEM] = {cp_acquire_mem, 7, 7, ANY_RING},
    [IT_RELEASE_MEM] = {cp_release_mem, 7, 7, ANY_RING},
    [IT_WAIT_REG_MEM] = {cp_wait_reg_mem, 6, 6, ANY_RING},
    [IT_PFP_SYNC_ME] = {cp_pfp_sync_me, 1, 1, GFX_ONLY},

    [IT_WRITE_DATA] = {cp_write_data, 4, ANY_LENGTH, ANY_RING},
    [IT_COPY_DATA] = {cp_copy_data, 5, 5, ANY_RING},
    [IT_DMA_DATA] = {cp_dma_data, 6, 6, ANY_RING},

    [IT_INDEX_BASE] = {cp_index_base, 2, 2, GFX_ONLY},
    [IT_INDEX_BUFFER_SIZE] = {cp_index_buffer_size, 1, 1, GFX_ONLY},
    [IT_INDEX_TYPE] = {cp_index_type, 1, 1, GFX_ONLY},
    [IT_NUM_INSTANCES] = {cp_num_instances, 1, 1, GFX_ONLY},
    [IT_DRAW_INDEX_2] = {cp_draw_index_2, 5, 5, GFX_ONLY},
    [IT_DRAW_INDEX_AUTO] = {cp_draw_index_auto, 2, 2, GFX_ONLY},
    [IT_DRAW_INDEX_OFFSET_2] = {cp_draw_index_offset_2, 4, 4, GFX_ONLY},
    [IT_DRAW_INDIRECT] = {cp_draw_indirect, 4, 4, GFX_ONLY},
    [IT_DRAW_INDEX_INDIRECT] = {cp_draw_indirect, 4, 4, GFX_ONLY},
    [IT_DRAW_INDIRECT_MULTI] = {cp_draw_indirect_multi, 9, 9, GFX_ONLY},
    [IT_DRAW_INDEX_INDIRECT_MULTI] = {cp_draw_indirect_multi, 9, 9, GFX_ONLY},
    [IT_STRMOUT_BUFFER_UPDATE] = {cp_strmout_buffer_update, 5, 5, GFX_ONLY},
};

/* Takes words from the current IB. */
static bool fetch(struct cp *cp, uint32_t *words, uint32_t count)
{
    uint64_t address = current_cursor(cp)->address;
    return skip_words(cp, count) &&
           front_end_fetch(&cp->front, ACCESS_FETCH, address, words, count);
}

static bool run_packet(struct cp *cp, uint32_t header)
{
    unsigned opcode = opcode_of(header);
    const struct packet_kind *kind = &packet_kinds[opcode];
    if (FIELD_GET(PM4_HEADER__TYPE, header) != PM4_TYPE_3 || !kind->handler)
        return fault_set(cp->front.fault, "unknown-packet", "the header is 0x%08x", header);
    if (kind->rings == GFX_ONLY && cp->ring != CP_RING_GFX)
        return fault_set(cp->front.fault, "unknown-packet", "only the graphics ring knows it");
    if (!cp_check_bits(cp, "the header", header, pm4_known_bits(PM4_WORD_PM4_HEADER)))
        return false;

    struct packet packet = {
        .header = header,
        .body = cp->body,
        .body_words = header == PM4_NOP_PAD ? 0 : FIELD_GET(PM4_HEADER__COUNT, header) + 1,
    };
    if (packet.body_words < kind->min_body_words || packet.body_words > kind->max_body_words)
        return fault_set(cp->front.fault, "malformed-packet", "its body cannot have %u words",
                         packet.body_words);
    if (!fetch(cp, cp->body, packet.body_words))
        return false;

    cp->state.packet_counts[opcode]++;
    if (FIELD_GET(PM4_HEADER__PREDICATE, header) && cp->state.predicate_fails)
        return true;
    return kind->handler(cp, &packet);
}

static bool run_ib(struct cp *cp, const struct cp_ib *ib)
{
    if (!enter_ib(cp, ib->address, ib->size_words))
        return false;

    while (cp->state.depth) {
        if (!front_end_may_go_on(&cp->front))
            return false;

        if (!current_cursor(cp)->words) {
            cp->state.depth--;
            continue;
        }

        uint64_t address = current_cursor(cp)->address & MEMORY_ADDRESS_MASK;
        uint32_t header = 0;
        if (!fetch(cp, &header, 1) || !run_packet(cp, header)) {
            const char *name = pm4_opcode_name(opcode_of(header));
            fault_add_place(cp->front.fault, "in the %s%spacket at 0x%" PRIx64, name ? name : "",
                            name ? " " : "", address);
            return false;
        }
    }
    return true;
}

/* Submissions */

static bool run_ibs(struct cp *cp, const struct cp_ib *ibs, unsigned ib_count)
{
    if (ibs[0].invalidate_caches)
        front_end_invalidate(&cp->front, low_bits(CACHE_COUNT));

    for (unsigned i = 0; i < ib_count; i++) {
        if (!run_ib(cp, &ibs[i]))
            return false;
    }

    /* The kernel's fence waits for shaders and writes L2 back, but knows nothing of CP DMA. */
    if (cp->front.checks && cp->state.dma_unfinished)
        return fault_set(cp->front.fault, "unfinished-dma",
                         "the submission ends with no CP_SYNC after its last DMA_DATA");
    return true;
}

static void count_submission(const struct cp *cp)
{
    stats_add(NULL, "submissions", 1);
    stats_add(NULL, "dispatches", cp->state.dispatch_count);
    stats_add(NULL, "draws", cp->state.draw_count);
    cp_count_registers(cp);

    for (unsigned opcode = 0; opcode < PM4_OPCODE_COUNT; opcode++) {
        if (cp->state.packet_counts[opcode])
            stats_add("packet", pm4_opcode_name(opcode), cp->state.packet_counts[opcode]);
    }
    for (unsigned type = 0; type < PM4_EVENT_COUNT; type++) {
        if (cp->state.event_counts[type])
            stats_add("event", pm4_event_name(type), cp->state.event_counts[type]);
    }
}

bool cp_run(struct cp *cp, const struct cp_ib *ibs, unsigned ib_count,
            const struct mapping *mappings, size_t mapping_count, struct fault *fault)
{
    cp->state = (struct submission_state){0};
    front_end_begin_submission(&cp->front, cache_names, mappings, mapping_count, fault);

    bool succeeded = run_ibs(cp, ibs, ib_count);
    if (stats_enabled())
        count_submission(cp);
    return front_end_end_submission(&cp->front) && succeeded;
}

struct cp *cp_create(const struct amd_chip *chip, enum cp_ring ring, bool checks,
                     const atomic_bool *cancel)
{
    struct cp *cp = calloc(1, sizeof(*cp));
    if (!cp || !runner_init(&cp->core, &amd_core_kind, (struct runner_options){.checks = checks})) {
        free(cp);
        return NULL;
    }

    cp->chip = chip;
    cp->ring = ring;
    if (!front_end_init(&cp->front, checks, cancel)) {
        cp_destroy(cp);
        return NULL;
    }
    return cp;
}

void cp_destroy(struct cp *cp)
{
    if (cp->engine)
        draw_engine_destroy(cp->engine);
    runner_finish(&cp->core);
    front_end_destroy(&cp->front);
    free(cp);
}
