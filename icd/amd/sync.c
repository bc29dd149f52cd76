/* Waits, caches, and the words by which the command processor and the host signal each other.
 *
 * Shaders' L0 and L1 caches write through to L2, and the command processor works on L2 as well. So
 * within the GPU a barrier only invalidates the small caches; L2 matters only to the host. */
#include "icd/amd/amd.h"

enum {
    BARRIER_WORDS = 10,
    SIGNAL_WORDS = 7, /* the longest of the packets that write or watch a word */

    /* The values that RADV uses. */
    ACQUIRE_POLL_INTERVAL = 10,
    WAIT_POLL_INTERVAL = 4,
    COHER_START_DELAY = 32,
};

#define INVALIDATE_SHADER_CACHES \
    (FLAG(GCR_CNTL__GLK_INV) | FLAG(GCR_CNTL__GLV_INV) | FLAG(GCR_CNTL__GL1_INV))

/* The metadata cache goes with L2, and cannot be written back without being invalidated. */
#define WRITE_BACK_L2 (FLAG(GCR_CNTL__GL2_WB) | FLAG(GCR_CNTL__GLM_WB) | FLAG(GCR_CNTL__GLM_INV))
#define INVALIDATE_L2 (WRITE_BACK_L2 | FLAG(GCR_CNTL__GL2_INV))

static uint32_t *write_wait_for_shaders(uint32_t *words)
{
    *words++ = PM4_HEADER(IT_EVENT_WRITE, 1);
    *words++ = FIELD(EVENT_WRITE__EVENT_TYPE, CS_PARTIAL_FLUSH) |
               FIELD(EVENT_WRITE__EVENT_INDEX, EVENT_INDEX_PARTIAL_FLUSH);
    return words;
}

static uint32_t *write_cache_operations(uint32_t *words, uint32_t operations)
{
    *words++ = PM4_HEADER(IT_ACQUIRE_MEM, 7);
    *words++ = 0;
    *words++ = CP_COHER_SIZE_ALL;
    *words++ = CP_COHER_SIZE_HI_ALL;
    words = amd_write_address(words, 0);
    *words++ = ACQUIRE_POLL_INTERVAL;
    *words++ = operations;
    return words;
}

uint32_t *amd_write_preamble(MAYBE_UNUSED const struct queue *queue, uint32_t *words)
{
    *words++ = PM4_HEADER(IT_SET_UCONFIG_REG, 2);
    *words++ = (CP_COHER_START_DELAY - UCONFIG_SPACE_START) / sizeof(uint32_t);
    *words++ = COHER_START_DELAY;

    const uint32_t all_units = FIELD_MASK(COMPUTE_STATIC_THREAD_MGMT_SE0__SA0_CU_EN) |
                               FIELD_MASK(COMPUTE_STATIC_THREAD_MGMT_SE0__SA1_CU_EN);
    words = AMD_SET(words, COMPUTE_STATIC_THREAD_MGMT_SE0, all_units, all_units);
    words = AMD_SET(words, COMPUTE_STATIC_THREAD_MGMT_SE2, all_units, all_units);
    words = AMD_SET(words, COMPUTE_START_X, 0, 0, 0);
    words = AMD_SET(words, COMPUTE_USER_ACCUM_0, 0, 0, 0, 0);
    words = AMD_SET(words, COMPUTE_DISPATCH_TUNNEL, 0);

    /* The host and other queues may have written anything, code and descriptors included. */
    words = write_wait_for_shaders(words);
    return write_cache_operations(words, FIELD(GCR_CNTL__GLI_INV, GLI_INV_ALL) |
                                             INVALIDATE_SHADER_CACHES | INVALIDATE_L2);
}

void amd_barrier(struct command_buffer *commands, uint32_t flags)
{
    uint32_t *words = command_buffer_reserve(commands, BARRIER_WORDS);
    if (!words)
        return;

    uint32_t operations = (flags & BARRIER_TO_HOST ? WRITE_BACK_L2 : 0) |
                          (flags & BARRIER_FROM_HOST ? INVALIDATE_L2 : 0) |
                          (flags & BARRIER_TO_SHADERS ? INVALIDATE_SHADER_CACHES : 0);
    if (flags & BARRIER_WAIT)
        words = write_wait_for_shaders(words);
    if (operations)
        words = write_cache_operations(words, operations);
    command_buffer_commit(commands, words);
}

void amd_write_word(struct command_buffer *commands, uint64_t address, uint32_t word)
{
    uint32_t *words = command_buffer_reserve(commands, SIGNAL_WORDS);
    if (!words)
        return;

    *words++ = PM4_HEADER(IT_WRITE_DATA, 4);
    *words++ = FIELD(WRITE_DATA__DST_SEL, DATA_DST_MEMORY) | FLAG(WRITE_DATA__WR_CONFIRM);
    words = amd_write_address(words, address);
    *words++ = word;
    command_buffer_commit(commands, words);
}

void amd_write_timestamp(struct command_buffer *commands, uint64_t address)
{
    uint32_t *words = command_buffer_reserve(commands, SIGNAL_WORDS);
    if (!words)
        return;

    *words++ = PM4_HEADER(IT_COPY_DATA, 5);
    *words++ = FIELD(COPY_DATA__SRC_SEL, COPY_DATA_SRC_GPU_CLOCK) |
               FIELD(COPY_DATA__DST_SEL, DATA_DST_MEMORY) |
               FIELD(COPY_DATA__COUNT_SEL, COPY_DATA_COUNT_64_BIT) | FLAG(COPY_DATA__WR_CONFIRM);
    words = amd_write_address(words, 0);
    words = amd_write_address(words, address + offsetof(struct timestamp, ticks));
    command_buffer_commit(commands, words);
}

void amd_wait_for_word(struct command_buffer *commands, uint64_t address, uint32_t word)
{
    uint32_t *words = command_buffer_reserve(commands, SIGNAL_WORDS);
    if (!words)
        return;

    *words++ = PM4_HEADER(IT_WAIT_REG_MEM, 6);
    *words++ = FIELD(WAIT_REG_MEM__FUNCTION, WAIT_FUNCTION_EQUAL) |
               FIELD(WAIT_REG_MEM__MEM_SPACE, WAIT_MEM_SPACE_MEMORY);
    words = amd_write_address(words, address);
    *words++ = word;
    *words++ = UINT32_MAX;
    *words++ = WAIT_POLL_INTERVAL;
    command_buffer_commit(commands, words);
}
