/* Copies and fills by the command processor's DMA engine, through L2. */
#include "icd/amd/amd.h"

#define DMA_WORDS 7

/* The largest size that leaves the next packet on the engine's fast alignment of 32 bytes. */
#define LARGEST_PACKET_B (FIELD_MAX(DMA_DATA_COMMAND__BYTE_COUNT) & ~31u)

/* `source` is an address or, with DMA_DATA_SRC_DATA, a word. */
static void transfer(struct command_buffer *commands, uint32_t source_kind, uint64_t to,
                     uint64_t source, uint64_t size_B)
{
    for (uint64_t done_B = 0; done_B < size_B; done_B += LARGEST_PACKET_B) {
        uint32_t *words = command_buffer_reserve(commands, DMA_WORDS);
        if (!words)
            return;

        *words++ = PM4_HEADER(IT_DMA_DATA, DMA_WORDS - 1);
        *words++ = FIELD(DMA_DATA__SRC_SEL, source_kind) |
                   FIELD(DMA_DATA__DST_SEL, DMA_DATA_DST_ADDR_USING_L2) | FLAG(DMA_DATA__CP_SYNC);
        words =
            amd_write_address(words, source_kind == DMA_DATA_SRC_DATA ? source : source + done_B);
        words = amd_write_address(words, to + done_B);
        *words++ = FIELD(DMA_DATA_COMMAND__BYTE_COUNT, MIN(size_B - done_B, LARGEST_PACKET_B));
        command_buffer_commit(commands, words);
    }
}

void amd_copy(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B)
{
    transfer(commands, DMA_DATA_SRC_ADDR_USING_L2, to, from, size_B);
}

void amd_fill(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B)
{
    transfer(commands, DMA_DATA_SRC_DATA, to, word, size_B);
}
