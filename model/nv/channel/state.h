/* What the files of a channel share. Functions that give false have set the fault. */
#ifndef MODEL_NV_CHANNEL_STATE_H
#define MODEL_NV_CHANNEL_STATE_H

#include "hw/nv/classes/compute.h"
#include "hw/nv/classes/copy.h"
#include "hw/nv/classes/graphics.h"
#include "hw/nv/classes/host.h"
#include "hw/nv/classes/shared.h"
#include "hw/nv/mme.h"
#include "model/kernel/front_end.h"
#include "model/nv/channel/channel.h"
#include "model/nv/shader/dispatch.h"
#include "util/bitset.h"

enum {
    METHOD_COUNT = NV_METHODS_END / 4,
    MME_MAX_INSTRUCTIONS = 8192,
    MME_FIFO_WORDS = 4096,

    /* No method flushes these: they are written back whenever draws are known to have finished. */
    TARGET_CACHES = 1 << CACHE_COLOR | 1 << CACHE_DEPTH,
};

struct method {
    enum nv_subchannel subchannel;
    uint32_t address;
    uint32_t value;
};

/* Where the stream stands. A header's words may go on in the next push. */
struct parser {
    const struct push *push;
    const struct push *end;
    uint32_t position; /* In words, in the push */
    uint64_t address;  /* Of the last word, for reports */

    uint32_t header;
    uint32_t words_left;
};

/* The last word that each method of an engine got. */
struct engine {
    uint32_t values[METHOD_COUNT];
    uint64_t set[BITSET_WORDS(METHOD_COUNT)];
    uint64_t used[BITSET_WORDS(METHOD_COUNT)];  /* In this submission */
    struct nv_method_rules rules[METHOD_COUNT]; /* Looked up on first use */
};

struct macro_engine {
    uint32_t code[MME_MAX_INSTRUCTIONS * MME_INSTRUCTION_WORDS];
    uint32_t code_position; /* In words */
    uint32_t starts[MME_MACRO_COUNT];
    uint64_t loaded[BITSET_WORDS(MME_MACRO_COUNT)];
    uint32_t start_position;

    uint32_t data[MME_DATA_RAM_WORDS];
    uint32_t fifo[MME_FIFO_WORDS];
    uint32_t fifo_requested; /* They become parameters once the macro has waited for them. */
    uint32_t fifo_count;
    uint32_t fifo_position;
};

/* The transfer that LOAD_INLINE_DATA feeds. */
struct inline_transfer {
    uint64_t line_address;
    uint32_t line_B;
    uint32_t pitch_B;
    uint32_t lines_left;
    uint32_t done_B; /* Of the current line */
};

/* It starts as zeros with each submission. */
struct submission_state {
    struct parser parser;
    unsigned objects;
    bool is_from_ring;
    struct inline_transfer transfer;
    bool scheduler_invalidated;
    bool texture_headers_invalidated;
    bool samplers_invalidated;
    bool is_idle; /* The last method was the host's release with WFI. */

    uint32_t dispatch_count;
    uint32_t draw_count;
    uint32_t clear_count;
    uint32_t condition_count;
    uint32_t copy_count;
    uint32_t inline_count;
    uint32_t macro_transfer_count;
};

struct channel {
    const struct nv_chip *chip;
    struct front_end front;
    struct sass_core *core;
    struct graphics *graphics;

    struct engine engines[NV_SUBCHANNEL_COUNT];
    struct macro_engine macros;
    unsigned bound; /* A bit for each subchannel that has had its SET_OBJECT. */
    enum nv_subchannel last_subchannel;

    struct submission_state state;
};

/* parser.c: takes the next method of the stream. At its end it gives false with no fault. */
bool channel_next_method(struct channel *channel, struct method *method);

/* channel.c */

/* Checks, stores and runs a method of the stream or of a macro. */
bool channel_execute(struct channel *channel, struct method method);

/* The last word that a method got, or 0. */
uint32_t channel_value(struct channel *channel, enum nv_subchannel subchannel, uint32_t address);

bool channel_has(struct channel *channel, enum nv_subchannel subchannel, uint32_t address);

/* Read methods that must have been set: one, or an upper word and the lower word after it. */
bool channel_read(struct channel *channel, enum nv_subchannel subchannel, uint32_t address,
                  uint32_t *value);
bool channel_read_pair(struct channel *channel, enum nv_subchannel subchannel, uint32_t address,
                       uint64_t *value);

void channel_wait_for_idle(struct channel *channel);

/* What each group of methods does, beyond being stored. */
bool host_execute(struct channel *channel, struct method method);
bool shared_execute(struct channel *channel, struct method method);
bool graphics_execute(struct channel *channel, struct method method);
bool compute_execute(struct channel *channel, struct method method);
bool copy_execute(struct channel *channel, struct method method);
bool macro_execute(struct channel *channel, struct method method);

/* host.c */

/* Unlike an engine's wait, it holds up the whole stream, and so the macro engine's reads too. */
void host_wait_for_idle(struct channel *channel);

/* Writes a semaphore, and with `timestamp` the time after it, to fill four words. */
bool channel_release(struct channel *channel, struct release release, uint64_t payload,
                     bool timestamp);

/* model/nv/graphics/. The first gives NULL for want of memory. */
struct graphics *graphics_create(void);
void graphics_destroy(struct graphics *graphics);

/* The counter that a word of SET_REPORT_SEMAPHORE_D names. */
bool graphics_read_counter(struct channel *channel, uint32_t semaphore_word, uint64_t *value);

/* shared.c */
void channel_invalidate(struct channel *channel, bool code, bool data, bool constants);

void channel_read_pools(struct channel *channel, enum nv_subchannel subchannel,
                        struct sass_dispatch *dispatch);
bool channel_check_bank(struct channel *channel, const struct sass_constant_bank *bank);
bool channel_check_mapped(struct channel *channel, uint64_t address, uint64_t size_B);

/* Says whether the conditions of SET_RENDER_ENABLE let a launch happen. */
bool channel_test_render_enable(struct channel *channel, enum nv_subchannel subchannel,
                                bool *enabled);

#endif
