/* Copies and fills by the copy engine. */
#include "hw/nv/classes/copy.h"
#include "icd/nv/nv.h"

enum {
    FILL_SETUP_WORDS = 4,

    /* A transfer is rectangles of whole lines, and one shorter line for the rest. */
    LINE_B = 1 << 17,
    MAX_LINES = 1 << 13,
};

#define LAUNCH                                                        \
    (NV_VALUE(NVC5B5_LAUNCH_DMA__DATA_TRANSFER_TYPE, NON_PIPELINED) | \
     NV_VALUE(NVC5B5_LAUNCH_DMA__SRC_MEMORY_LAYOUT, PITCH) |          \
     NV_VALUE(NVC5B5_LAUNCH_DMA__DST_MEMORY_LAYOUT, PITCH) |          \
     FLAG(NVC5B5_LAUNCH_DMA__MULTI_LINE_ENABLE) | FLAG(NVC5B5_LAUNCH_DMA__FLUSH_ENABLE))

/* Elements of one word, which comes from a constant. */
#define FILL_COMPONENTS                                      \
    (NV_VALUE(NVC5B5_SET_REMAP_COMPONENTS__DST_X, CONST_A) | \
     NV_VALUE(NVC5B5_SET_REMAP_COMPONENTS__COMPONENT_SIZE, FOUR))

static uint32_t *launch(uint32_t *words, bool is_fill, uint64_t to, uint64_t from, uint32_t line_B,
                        uint32_t lines)
{
    uint32_t line_elements = is_fill ? line_B / sizeof(uint32_t) : line_B;

    words = NV_SEND(words, COPY, NVC5B5_OFFSET_IN_UPPER, NV_HIGH_LOW(from), NV_HIGH_LOW(to), line_B,
                    line_B, line_elements, lines);
    *words++ = NV_IMMEDIATE(COPY, NVC5B5_LAUNCH_DMA,
                            LAUNCH | FIELD(NVC5B5_LAUNCH_DMA__REMAP_ENABLE, is_fill));
    return words;
}

uint32_t *nv_write_word_copy(uint32_t *words, uint64_t to, uint64_t from)
{
    return launch(words, false, to, from, sizeof(uint32_t), 1);
}

/* `source` is an address or, for a fill, a word. */
static void transfer(struct command_buffer *commands, bool is_fill, uint64_t to, uint64_t source,
                     uint64_t size_B)
{
    for (uint64_t done_B = 0; done_B < size_B;) {
        uint32_t *words = command_buffer_reserve(commands, FILL_SETUP_WORDS + NV_COPY_WORDS);
        if (!words)
            return;

        uint32_t line_B = MIN(size_B - done_B, LINE_B);
        uint32_t lines = MIN((size_B - done_B) / line_B, MAX_LINES);
        uint64_t from = is_fill ? 0 : source + done_B;

        if (is_fill)
            words = NV_SEND(words, COPY, NVC5B5_SET_REMAP_CONST_A, source, 0, FILL_COMPONENTS);
        command_buffer_commit(commands, launch(words, is_fill, to + done_B, from, line_B, lines));

        commands->may_be_running = true;
        done_B += (uint64_t)lines * line_B;
    }
}

void nv_copy(struct command_buffer *commands, uint64_t to, uint64_t from, uint64_t size_B)
{
    transfer(commands, false, to, from, size_B);
}

void nv_fill(struct command_buffer *commands, uint64_t to, uint32_t word, uint64_t size_B)
{
    transfer(commands, true, to, word, size_B);
}
