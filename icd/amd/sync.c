/* Waits, caches, and the words by which the command processor and the host signal each other.
 *
 * Shaders' L0 and L1 caches write through to L2, and the command processor works on L2 as well. So
 * within the GPU a barrier only invalidates the small caches; L2 matters only to the host.
 * Attachments have caches of their own, which an event at the end of the pipeline flushes. */
#include "icd/amd/amd.h"

enum {
    BARRIER_WORDS = 30,
    SIGNAL_WORDS = 7, /* the longest of the packets that write or watch a word */

    ACQUIRE_POLL_INTERVAL = 10, /* as RADV has it */
};

#define INVALIDATE_SHADER_CACHES \
    (FLAG(GCR_CNTL__GLK_INV) | FLAG(GCR_CNTL__GLV_INV) | FLAG(GCR_CNTL__GL1_INV))

/* The metadata cache goes with L2, and cannot be written back without being invalidated. */
#define WRITE_BACK_L2 (FLAG(GCR_CNTL__GL2_WB) | FLAG(GCR_CNTL__GLM_WB) | FLAG(GCR_CNTL__GLM_INV))
#define INVALIDATE_L2 (WRITE_BACK_L2 | FLAG(GCR_CNTL__GL2_INV))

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

uint32_t *amd_write_fresh_start(const struct queue *queue, uint32_t *words)
{
    if (queue->can_draw)
        words = amd_write_event(words, PS_PARTIAL_FLUSH, EVENT_INDEX_PARTIAL_FLUSH);
    words = amd_write_event(words, CS_PARTIAL_FLUSH, EVENT_INDEX_PARTIAL_FLUSH);
    return write_cache_operations(words, FIELD(GCR_CNTL__GLI_INV, GLI_INV_ALL) |
                                             INVALIDATE_SHADER_CACHES | INVALIDATE_L2);
}

/* Only a write at the end of the pipeline tells that the attachments' caches have been flushed. The
 * word is cleared first, since the commands may have run before. */
static uint32_t *write_wait_for_draws(struct command_buffer *commands, uint32_t *words)
{
    uint64_t address = 0;
    command_buffer_allocate(commands, sizeof(uint64_t), sizeof(uint64_t), &address);

    words = amd_write_data(words, ENGINE_SEL_ME, address, 0);
    words = amd_write_release(words, CACHE_FLUSH_AND_INV_TS_EVENT, address, 1);
    return amd_write_wait(words, WAIT_MEM_SPACE_MEMORY, address, 1, UINT32_MAX);
}

void amd_barrier(struct command_buffer *commands, uint32_t flags)
{
    uint32_t *words = command_buffer_reserve(commands, BARRIER_WORDS);
    if (!words)
        return;

    uint32_t operations = (flags & BARRIER_TO_HOST ? WRITE_BACK_L2 : 0) |
                          (flags & BARRIER_FROM_HOST ? INVALIDATE_L2 : 0) |
                          (flags & BARRIER_TO_SHADERS ? INVALIDATE_SHADER_CACHES : 0);

    /* Unless L2 has a power of two of slices, attachments and shaders use them differently. */
    if (commands->can_draw && !is_power_of_two(commands->device->physical->adapter.l2_slice_count))
        operations |= INVALIDATE_L2;

    if (flags & BARRIER_WAIT)
        words = amd_write_event(words, CS_PARTIAL_FLUSH, EVENT_INDEX_PARTIAL_FLUSH);
    if (flags & BARRIER_DRAWS)
        words = write_wait_for_draws(commands, words);

    /* The prefetch parser, which reads indices and arguments, also waits for cache operations. */
    if (operations)
        words = write_cache_operations(words, operations);
    else if (flags & BARRIER_TO_COMMANDS && commands->can_draw)
        words = amd_write_prefetch_sync(words);
    command_buffer_commit(commands, words);
}

void amd_write_word(struct command_buffer *commands, uint64_t address, uint32_t word)
{
    uint32_t *words = command_buffer_reserve(commands, SIGNAL_WORDS);
    if (words)
        command_buffer_commit(commands, amd_write_data(words, ENGINE_SEL_ME, address, word));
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
    if (words)
        command_buffer_commit(
            commands, amd_write_wait(words, WAIT_MEM_SPACE_MEMORY, address, word, UINT32_MAX));
}
