/* Waits, caches, and the words by which a channel and the host signal each other.
 *
 * L2 serves all engines, and does not keep the host's memory. So a barrier only has to empty the
 * SMs' caches and, for the host, to wait until writes have crossed the bus. */
#include "hw/nv/classes/host.h"
#include "icd/nv/graphics.h"

enum {
    BARRIER_WORDS = 11,
    COMPARED_PAIR_B = 32,
    SEMAPHORE_WORDS = 5,
};

#define WAIT_AND_FLUSH                             \
    (FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__DATA) | \
     FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__FLUSH_DATA))

uint32_t *nv_write_fresh_start(uint32_t *words)
{
    *words++ = NV_IMMEDIATE(COMPUTE, NVC5C0_INVALIDATE_SHADER_CACHES,
                            WAIT_AND_FLUSH | FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__INSTRUCTION) |
                                FLAG(NVC5C0_INVALIDATE_SHADER_CACHES__CONSTANT));
    *words++ = NV_IMMEDIATE(COMPUTE, NVC5C0_INVALIDATE_SKED_CACHES, 0);
    return words;
}

static uint32_t *write_system_barrier(uint32_t *words)
{
    *words++ = NV_IMMEDIATE(COMPUTE, NVC56F_WFI, NV_VALUE(NVC56F_WFI__SCOPE, CURRENT_SCG_TYPE));
    return NV_SEND(words, COMPUTE, NVC56F_MEM_OP_A, 0, 0,
                   NV_VALUE(NVC56F_MEM_OP_C__MEMBAR_TYPE, SYS_MEMBAR),
                   NV_VALUE(NVC56F_MEM_OP_D__OPERATION, MEMBAR));
}

static uint32_t *invalidate_shader_caches(uint32_t *words, enum nv_subchannel engine)
{
    /* The two classes have the same fields at different addresses. */
    uint32_t method = engine == NV_SUBCHANNEL_3D ? NVC597_INVALIDATE_SHADER_CACHES_NO_WFI
                                                 : NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI;

    *words++ = NV_HEADER(IMMD_DATA_METHOD, engine, method,
                         FLAG(NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI__GLOBAL_DATA) |
                             FLAG(NVC5C0_INVALIDATE_SHADER_CACHES_NO_WFI__CONSTANT));
    *words++ = NV_HEADER(IMMD_DATA_METHOD, engine, NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE_NO_WFI, 0);
    return words;
}

void nv_barrier(struct command_buffer *commands, uint32_t flags)
{
    enum nv_subchannel engine = flags & BARRIER_DRAWS ? NV_SUBCHANNEL_3D : NV_SUBCHANNEL_COMPUTE;
    uint32_t *words = command_buffer_reserve(commands, BARRIER_WORDS);
    if (!words)
        return;

    /* This waits for its own engine, and as a method of that engine, for the others. */
    if (flags & BARRIER_WAIT)
        *words++ =
            NV_HEADER(IMMD_DATA_METHOD, engine, NVC5C0_INVALIDATE_SHADER_CACHES, WAIT_AND_FLUSH);
    if (flags & (BARRIER_TO_HOST | BARRIER_FROM_HOST))
        words = write_system_barrier(words);

    /* Macros read memory ahead of the engine's waits, so the channel itself has to wait. */
    if (flags & BARRIER_TO_COMMANDS && nv_has_3d_engine(commands->device->physical)) {
        *words++ = NV_IMMEDIATE(3D, NVC56F_WFI, NV_VALUE(NVC56F_WFI__SCOPE, CURRENT_SCG_TYPE));
        *words++ = NV_IMMEDIATE(3D, NVC5C0_MME_DMA_SYSMEMBAR, 0);
    }

    if (flags & BARRIER_TO_SHADERS)
        words = invalidate_shader_caches(words, engine);
    command_buffer_commit(commands, words);
}

/* An engine compares two 64-bit values, so the condition is copied beside a zero. */
uint32_t *nv_write_condition(uint32_t *words, struct command_buffer *commands,
                             enum nv_subchannel engine)
{
    const struct condition *condition = &commands->observers.condition;
    const uint32_t zeros[COMPARED_PAIR_B / sizeof(uint32_t)] = {0};

    if (!condition->address) {
        *words++ = NV_HEADER(IMMD_DATA_METHOD, engine, NVC5C0_SET_RENDER_ENABLE_C,
                             NV_VALUE(NVC5C0_SET_RENDER_ENABLE_C__MODE, TRUE));
        return words;
    }

    uint64_t pair = command_buffer_upload(commands, zeros, sizeof(zeros));
    uint32_t mode = condition->is_inverted
                        ? NV_VALUE(NVC5C0_SET_RENDER_ENABLE_C__MODE, RENDER_IF_EQUAL)
                        : NV_VALUE(NVC5C0_SET_RENDER_ENABLE_C__MODE, RENDER_IF_NOT_EQUAL);

    words = nv_write_word_copy(words, pair, condition->address);
    return nv_send_words(words, engine, NVC5C0_SET_RENDER_ENABLE_A,
                         NV_WORDS(NV_HIGH_LOW(pair), mode));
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

void nv_write_marker(struct command_buffer *commands, uint64_t address, uint32_t word)
{
    use_semaphore(commands, address, word,
                  NV_VALUE(NVC56F_SEMAPHORED__OPERATION, RELEASE) |
                      NV_VALUE(NVC56F_SEMAPHORED__RELEASE_WFI, DIS) |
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
