/* Waits, caches, and the words by which a channel and the host signal each other.
 *
 * L2 serves all engines, and does not keep the host's memory. So a barrier only has to empty the
 * SMs' caches and, for the host, to wait until writes have crossed the bus. */
#include "hw/nv/classes/host.h"
#include "icd/nv/nv.h"

enum {
    BARRIER_WORDS = 8,
    SEMAPHORE_WORDS = 5,
};

/* Generic addresses in these windows mean shared and local memory. They lie above every buffer, at
 * the multiples of 4 GiB that Hopper needs. */
#define SHARED_WINDOW (UINT64_C(1) << 40)
#define LOCAL_WINDOW (SHARED_WINDOW + (UINT64_C(1) << 32))

#define WAIT_AND_FLUSH                             \
    (FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__DATA) | \
     FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__FLUSH_DATA))

uint32_t *nv_write_preamble(const struct queue *queue, uint32_t *words)
{
    const struct physical_device *physical = queue->device->physical;
    words = NV_SEND(words, COMPUTE, NVC56F_SET_OBJECT, nv_chip_of(physical)->class_compute);

    /* The host and other queues may have written anything: code, QMDs and descriptors too. */
    *words++ = NV_IMMEDIATE(COMPUTE, NVC5C0_INVALIDATE_SHADER_CACHES,
                            WAIT_AND_FLUSH | FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__INSTRUCTION) |
                                FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__CONSTANT));
    *words++ = NV_IMMEDIATE(COMPUTE, NVC5C0_INVALIDATE_SKED_CACHES, 0);

    words = NV_SEND(words, COMPUTE, NVC5C0_SET_SHADER_SHARED_MEMORY_WINDOW_A,
                    NV_HIGH_LOW(SHARED_WINDOW));
    return NV_SEND(words, COMPUTE, NVC5C0_SET_SHADER_LOCAL_MEMORY_WINDOW_A,
                   NV_HIGH_LOW(LOCAL_WINDOW));
}

static uint32_t *write_system_barrier(uint32_t *words)
{
    *words++ = NV_IMMEDIATE(COMPUTE, NVC56F_WFI, NV_VALUE(NVC56F_WFI__SCOPE, CURRENT_SCG_TYPE));
    return NV_SEND(words, COMPUTE, NVC56F_MEM_OP_A, 0, 0,
                   NV_VALUE(NVC56F_MEM_OP_C__MEMBAR_TYPE, SYS_MEMBAR),
                   NV_VALUE(NVC56F_MEM_OP_D__OPERATION, MEMBAR));
}

void nv_barrier(struct command_buffer *commands, uint32_t flags)
{
    uint32_t *words = command_buffer_reserve(commands, BARRIER_WORDS);
    if (!words)
        return;

    /* This waits for the compute engine, and as a method of that engine, for the copy engine. */
    if (flags & BARRIER_WAIT)
        *words++ = NV_IMMEDIATE(COMPUTE, NVC5C0_INVALIDATE_SHADER_CACHES, WAIT_AND_FLUSH);
    if (flags & (BARRIER_TO_HOST | BARRIER_FROM_HOST))
        words = write_system_barrier(words);
    if (flags & BARRIER_TO_SHADERS)
        *words++ = NV_IMMEDIATE(COMPUTE, NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI,
                                FLAG(NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI__GLOBAL_DATA) |
                                    FLAG(NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI__CONSTANT));
    command_buffer_commit(commands, words);
}

static void use_semaphore(struct command_buffer *commands, uint64_t address, uint32_t word,
                          uint32_t operation)
{
    uint32_t *words = command_buffer_reserve(commands, SEMAPHORE_WORDS);
    if (words)
        command_buffer_commit(commands, NV_SEND(words, COMPUTE, NVC56F_SEMAPHOREA,
                                                NV_HIGH_LOW(address), word, operation));
}

/* Waiting for the engines also makes their writes visible before the word is. */
void nv_write_word(struct command_buffer *commands, uint64_t address, uint32_t word)
{
    use_semaphore(commands, address, word,
                  NV_VALUE(NVC56F_SEMAPHORED__OPERATION, RELEASE) |
                      NV_VALUE(NVC56F_SEMAPHORED__RELEASE_WFI, EN) |
                      NV_VALUE(NVC56F_SEMAPHORED__RELEASE_SIZE, 4BYTE));
}

/* The long form of a release is the word, a zero and the time. */
void nv_write_timestamp(struct command_buffer *commands, uint64_t address)
{
    use_semaphore(commands, address, 0,
                  NV_VALUE(NVC56F_SEMAPHORED__OPERATION, RELEASE) |
                      NV_VALUE(NVC56F_SEMAPHORED__RELEASE_WFI, DIS) |
                      NV_VALUE(NVC56F_SEMAPHORED__RELEASE_SIZE, 16BYTE));
}

void nv_wait_for_word(struct command_buffer *commands, uint64_t address, uint32_t word)
{
    use_semaphore(commands, address, word,
                  NV_VALUE(NVC56F_SEMAPHORED__OPERATION, ACQUIRE) |
                      FLAG(NVC56F_SEMAPHORED__ACQUIRE_SWITCH));
}
