/* Transform feedback. The geometry engine keeps each buffer's fill, and tells every wave of VS
 * where to write and how many of its vertices fit. */
#include "icd/amd/graphics.h"

enum {
    FLUSH_WORDS = 14,
    BUFFER_WORDS = 9,
    SWITCH_WORDS = FLUSH_WORDS + MAX_FEEDBACK_BUFFERS * BUFFER_WORDS,
};

uint32_t *amd_write_feedback_state(struct command_buffer *commands, uint32_t *words)
{
    const uint32_t all_streams =
        FLAG(VGT_STRMOUT_CONFIG__STREAMOUT_0_EN) | FLAG(VGT_STRMOUT_CONFIG__STREAMOUT_1_EN) |
        FLAG(VGT_STRMOUT_CONFIG__STREAMOUT_2_EN) | FLAG(VGT_STRMOUT_CONFIG__STREAMOUT_3_EN);
    struct graphics_state *state = &commands->graphics;
    uint64_t buffers =
        state->is_feedback_active ? amd_pipeline(state->pipeline)->feedback_buffers : 0;
    uint32_t enabled = 0;

    while (buffers) {
        unsigned i = take_lowest_bit(&buffers);
        struct bound_buffer buffer = state->feedback_buffers[i];

        state->bindings.root.feedback_buffers[i] = (struct buffer_descriptor){
            buffer.address, buffer.size_B, commands->vendor->buffer_descriptor_word};
        if (buffer.address)
            enabled |= 1U << (MAX_FEEDBACK_BUFFERS * state->pipeline->info.feedback[i].stream + i);
    }

    if (!amd_changes(amd_commands(commands), SHADOW_STRMOUT_CONFIG, enabled))
        return words;
    return AMD_SET(words, VGT_STRMOUT_CONFIG, enabled ? all_streams : 0, enabled);
}

/* Waits until the fills include all earlier draws. */
static uint32_t *write_flush(uint32_t *words)
{
    const uint32_t done = FLAG(CP_STRMOUT_CNTL__OFFSET_UPDATE_DONE);

    *words++ = PM4_HEADER(IT_WRITE_DATA, 4);
    *words++ = FIELD(WRITE_DATA__DST_SEL, DATA_DST_REGISTER);
    words = amd_write_address(words, CP_STRMOUT_CNTL / sizeof(uint32_t));
    *words++ = 0;

    words = amd_write_event(words, SO_VGTSTREAMOUT_FLUSH, EVENT_INDEX_OTHER);
    return amd_write_wait(words, WAIT_MEM_SPACE_REGISTER, CP_STRMOUT_CNTL / sizeof(uint32_t), done,
                          done);
}

static uint32_t *write_update(uint32_t *words, unsigned buffer, unsigned source, uint64_t to,
                              uint64_t from)
{
    *words++ = PM4_HEADER(IT_STRMOUT_BUFFER_UPDATE, 5);
    *words++ = FIELD(STRMOUT_BUFFER_UPDATE__BUFFER_SELECT, buffer) |
               FIELD(STRMOUT_BUFFER_UPDATE__DATA_TYPE, STRMOUT_DATA_BYTES) |
               FIELD(STRMOUT_BUFFER_UPDATE__SOURCE_SELECT, source) |
               FIELD(STRMOUT_BUFFER_UPDATE__UPDATE_MEMORY, to != 0);
    words = amd_write_address(words, to);
    return amd_write_address(words, from);
}

void amd_begin_feedback(struct command_buffer *commands,
                        const uint64_t counters[MAX_FEEDBACK_BUFFERS])
{
    uint32_t *words = command_buffer_reserve(commands, SWITCH_WORDS);
    if (!words)
        return;

    words = write_flush(words);
    for (unsigned i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        struct bound_buffer buffer = commands->graphics.feedback_buffers[i];
        if (!buffer.address)
            continue;

        words = AMD_SET(words, REGISTER_AT(VGT_STRMOUT_BUFFER_SIZE_0, i),
                        buffer.size_B / sizeof(uint32_t));
        words = write_update(words, i,
                             counters[i] ? STRMOUT_OFFSET_FROM_MEM : STRMOUT_OFFSET_FROM_PACKET, 0,
                             counters[i]);
    }
    command_buffer_commit(commands, words);
}

void amd_end_feedback(struct command_buffer *commands,
                      const uint64_t counters[MAX_FEEDBACK_BUFFERS])
{
    uint32_t *words = command_buffer_reserve(commands, SWITCH_WORDS);
    if (!words)
        return;

    words = write_flush(words);
    for (unsigned i = 0; i < MAX_FEEDBACK_BUFFERS; i++) {
        if (!commands->graphics.feedback_buffers[i].address)
            continue;

        if (counters[i])
            words = write_update(words, i, STRMOUT_OFFSET_NONE, counters[i], 0);
        words = AMD_SET(words, REGISTER_AT(VGT_STRMOUT_BUFFER_SIZE_0, i), 0);
    }
    command_buffer_commit(commands, words);
}
