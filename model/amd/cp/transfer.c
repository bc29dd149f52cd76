/* The packets that move data. */
#include "model/amd/cp/state.h"

#define MEMORY_DESTINATIONS \
    (VALUE_BIT(DATA_DST_MEMORY_SYNC) | VALUE_BIT(DATA_DST_TC_L2) | VALUE_BIT(DATA_DST_MEMORY))

/* Writes words to a DST_SEL. A register's address counts in words. Memory is reached through L2. */
static bool write_words(struct cp *cp, unsigned destination, uint64_t address,
                        const uint32_t *words, unsigned count)
{
    if (!cp_check_value(cp, "DST_SEL", destination,
                        MEMORY_DESTINATIONS | VALUE_BIT(DATA_DST_REGISTER)))
        return false;

    if (destination != DATA_DST_REGISTER) {
        /* The host may be polling these words, to learn that what came before is there. */
        atomic_thread_fence(memory_order_release);
        return front_end_check_alignment(&cp->front, address, sizeof(*words)) &&
               memory_write(cp->front.port, ACCESS_WRITE, address, words, count * sizeof(*words),
                            cp->front.fault);
    }

    for (unsigned i = 0; i < count; i++) {
        if (!cp_write_register(cp, (address + i) * sizeof(*words), words[i]))
            return false;
    }
    return true;
}

bool cp_write_data(struct cp *cp, const struct packet *packet)
{
    uint32_t control = packet->body[0];
    bool prefetched;

    return cp_check_bits(cp, "WRITE_DATA", control, pm4_known_bits(PM4_WORD_WRITE_DATA)) &&
           CP_CHECK_FIELD(cp, WRITE_DATA__ADDR_INCR, control, VALUE_BIT(0)) &&
           cp_select_engine(cp, FIELD_GET(WRITE_DATA__ENGINE_SEL, control), &prefetched) &&
           cp_begin_command(cp, packet, prefetched ? UNIT_PREFETCH : UNIT_FRONT_END) &&
           write_words(cp, FIELD_GET(WRITE_DATA__DST_SEL, control), join_words(&packet->body[1]),
                       &packet->body[3], packet->body_words - 3);
}

static bool read_words(struct cp *cp, unsigned source, uint64_t operand, uint32_t *words,
                       unsigned count)
{
    switch (source) {
    case COPY_DATA_SRC_REGISTER:
        return cp_read_register(cp, operand * sizeof(*words), &words[0]) &&
               (count == 1 || cp_read_register(cp, (operand + 1) * sizeof(*words), &words[1]));
    case COPY_DATA_SRC_MEMORY:
    case COPY_DATA_SRC_TC_L2:
        return front_end_check_alignment(&cp->front, operand, sizeof(*words)) &&
               memory_read(cp->front.port, ACCESS_READ_COHERENT, operand, words,
                           count * sizeof(*words), cp->front.fault);
    case COPY_DATA_SRC_GDS:
        if (operand > GDS_B - count * sizeof(*words))
            return fault_set(cp->front.fault, "lds-limit", "the model has %d bytes of GDS", GDS_B);
        memcpy(words, (const uint8_t *)cp->gds + operand, count * sizeof(*words));
        return true;
    case COPY_DATA_SRC_GPU_CLOCK:
        operand = cp_clock();
        FALLTHROUGH;
    case COPY_DATA_SRC_IMMEDIATE:
        memcpy(words, &operand, sizeof(operand));
        return true;
    default:
        return fault_set(cp->front.fault, "unknown-value", "COPY_DATA__SRC_SEL is %u", source);
    }
}

bool cp_copy_data(struct cp *cp, const struct packet *packet)
{
    uint32_t control = packet->body[0];
    unsigned count = FIELD_GET(COPY_DATA__COUNT_SEL, control) == COPY_DATA_COUNT_64_BIT ? 2 : 1;
    uint32_t words[2];
    bool prefetched;

    return cp_check_bits(cp, "COPY_DATA", control, pm4_known_bits(PM4_WORD_COPY_DATA)) &&
           cp_select_engine(cp, FIELD_GET(COPY_DATA__ENGINE_SEL, control), &prefetched) &&
           cp_begin_command(cp, packet, prefetched ? UNIT_PREFETCH : UNIT_FRONT_END) &&
           read_words(cp, FIELD_GET(COPY_DATA__SRC_SEL, control), join_words(&packet->body[1]),
                      words, count) &&
           write_words(cp, FIELD_GET(COPY_DATA__DST_SEL, control), join_words(&packet->body[3]),
                       words, count);
}

static bool dma_fill(struct cp *cp, enum access access, uint64_t address, uint32_t value,
                     uint64_t size_B)
{
    if (!front_end_check_alignment(&cp->front, address, sizeof(value)) ||
        !front_end_check_alignment(&cp->front, size_B, sizeof(value)))
        return false;

    for (uint64_t done_B = 0; done_B < size_B;) {
        uint64_t part_B = size_B - done_B;
        uint32_t *words = (uint32_t *)memory_part(cp->front.port, access, address + done_B, &part_B,
                                                  cp->front.fault);
        if (!words)
            return false;

        for (size_t i = 0; i < part_B / sizeof(value); i++)
            words[i] = value;
        done_B += part_B;
    }
    return true;
}

static bool dma_move(struct cp *cp, const struct packet *packet, uint64_t size_B)
{
    unsigned source = FIELD_GET(DMA_DATA__SRC_SEL, packet->body[0]);
    unsigned destination = FIELD_GET(DMA_DATA__DST_SEL, packet->body[0]);
    enum access read = source == DMA_DATA_SRC_ADDR ? ACCESS_READ_UNCACHED : ACCESS_READ_COHERENT;
    enum access write = destination == DMA_DATA_DST_ADDR ? ACCESS_WRITE_UNCACHED : ACCESS_WRITE;
    uint64_t from = join_words(&packet->body[1]);
    uint64_t to = join_words(&packet->body[3]);

    if (source == DMA_DATA_SRC_DATA)
        return dma_fill(cp, write, to, packet->body[1], size_B);
    return memory_copy(cp->front.port, read, from, write, to, size_B, cp->front.fault);
}

static void finish_dma(struct cp *cp)
{
    front_end_wait_for(&cp->front, UNIT_COPY);
    cp->state.dma_unfinished = false;
}

static bool check_dma(struct cp *cp, uint32_t control, uint32_t command)
{
    /* The other bits are for registers, and for addresses that do not advance. */
    uint32_t command_bits = FIELD_MASK(DMA_DATA_COMMAND__BYTE_COUNT) |
                            FLAG(DMA_DATA_COMMAND__RAW_WAIT) | FLAG(DMA_DATA_COMMAND__DIS_WC);
    uint64_t sources = VALUE_BIT(DMA_DATA_SRC_ADDR) | VALUE_BIT(DMA_DATA_SRC_DATA) |
                       VALUE_BIT(DMA_DATA_SRC_ADDR_USING_L2);
    uint64_t destinations = VALUE_BIT(DMA_DATA_DST_ADDR) | VALUE_BIT(DMA_DATA_DST_NOWHERE) |
                            VALUE_BIT(DMA_DATA_DST_ADDR_USING_L2);

    return cp_check_bits(cp, "DMA_DATA", control, pm4_known_bits(PM4_WORD_DMA_DATA)) &&
           cp_check_bits(cp, "DMA_DATA_COMMAND", command, command_bits) &&
           CP_CHECK_FIELD(cp, DMA_DATA__SRC_SEL, control, sources) &&
           CP_CHECK_FIELD(cp, DMA_DATA__DST_SEL, control, destinations);
}

bool cp_dma_data(struct cp *cp, const struct packet *packet)
{
    uint32_t control = packet->body[0];
    uint32_t command = packet->body[5];
    bool prefetched;
    if (!check_dma(cp, control, command) ||
        !cp_select_engine(cp, FIELD_GET(DMA_DATA__ENGINE_SEL, control), &prefetched))
        return false;

    if (FIELD_GET(DMA_DATA_COMMAND__RAW_WAIT, command))
        finish_dma(cp);

    /* A transfer to nowhere only warms L2. */
    uint32_t size_B = FIELD_GET(DMA_DATA_COMMAND__BYTE_COUNT, command);
    if (size_B && FIELD_GET(DMA_DATA__DST_SEL, control) != DMA_DATA_DST_NOWHERE) {
        if (!cp_begin_command(cp, packet, UNIT_COPY) || !dma_move(cp, packet, size_B))
            return false;
        cp->state.dma_unfinished = true;
    }

    /* A compute ring waits for every transfer; RADV never sets CP_SYNC there. */
    if (FIELD_GET(DMA_DATA__CP_SYNC, control) || cp->ring == CP_RING_COMPUTE) {
        finish_dma(cp);
        if (prefetched)
            hazards_sync_prefetch(&cp->front.hazards);
    }
    return true;
}
