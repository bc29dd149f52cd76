/* What the files of the command processor share. Functions that give false have set the fault. */
#ifndef MODEL_AMD_CP_STATE_H
#define MODEL_AMD_CP_STATE_H

#include "hw/amd/pm4/packets.h"
#include "hw/amd/pm4/registers.h"
#include "model/amd/cp/cp.h"
#include "model/amd/draw/draw.h"
#include "model/kernel/front_end.h"
#include "util/bitset.h"

enum {
    PM4_OPCODE_COUNT = FIELD_MAX(PM4_HEADER__IT_OPCODE) + 1,
    PM4_EVENT_COUNT = FIELD_MAX(EVENT_WRITE__EVENT_TYPE) + 1,
    PM4_MAX_BODY_WORDS = FIELD_MAX(PM4_HEADER__COUNT) + 1,

    SH_REGISTER_COUNT = (SH_SPACE_END - SH_SPACE_START) / 4,
    CONTEXT_REGISTER_COUNT = (CONTEXT_SPACE_END - CONTEXT_SPACE_START) / 4,
    UCONFIG_REGISTER_COUNT = (UCONFIG_SPACE_END - UCONFIG_SPACE_START) / 4,
    REGISTER_COUNT = SH_REGISTER_COUNT + CONTEXT_REGISTER_COUNT + UCONFIG_REGISTER_COUNT,

    CP_MAX_IB_DEPTH = 2,
};

struct packet {
    uint32_t header;
    const uint32_t *body;
    unsigned body_words;
};

/* The part of an indirect buffer that is still to run. */
struct cursor {
    uint64_t address;
    uint32_t words;
};

/* It starts as zeros with each submission. */
struct submission_state {
    struct cursor cursors[CP_MAX_IB_DEPTH];
    unsigned depth;
    uint32_t ib_count;

    uint64_t registers_set[BITSET_WORDS(REGISTER_COUNT)];
    bool context_is_cleared; /* Then the other context registers hold their defaults. */
    uint64_t indirect_base;
    bool has_indirect_base;
    bool predicate_fails;

    uint64_t draw_base;
    uint64_t index_base;
    uint32_t index_buffer_size;
    bool has_draw_base;
    bool has_index_base;
    bool has_index_buffer_size;
    bool index_type_is_stale; /* A draw without indices has come since it was set. */

    struct draw_progress progress;
    bool counts_statistics;
    bool ngg_is_unflushed;
    bool streamout_is_unflushed;

    bool dma_unfinished;
    uint32_t draw_count;
    uint32_t dispatch_count;
    uint32_t packet_counts[PM4_OPCODE_COUNT];
    uint32_t event_counts[PM4_EVENT_COUNT];
};

struct cp {
    const struct amd_chip *chip;
    enum cp_ring ring;
    struct front_end front;
    struct runner core;
    struct draw_engine *engine; /* NULL until the first draw */
    struct draw_counts counts;
    _Alignas(uint64_t) uint32_t gds[GDS_B / sizeof(uint32_t)];

    struct submission_state state;
    struct draw draw;
    uint32_t registers[REGISTER_COUNT];
    uint32_t known_bits[REGISTER_COUNT]; /* 0 until the register is first used */
    uint32_t body[PM4_MAX_BODY_WORDS];
};

/* cp.c */

/* Starts a command for the checks, which is named after its packet, and ends the one before. */
bool cp_begin_command(struct cp *cp, const struct packet *packet, enum unit unit);

/* Reads, as a command of its own, something that steers the stream. */
bool cp_read_argument(struct cp *cp, const struct packet *packet, uint64_t address, void *data,
                      unsigned size_B);

/* Faults on a field's value, unless it is in the set of bits `known`. */
bool cp_check_value(struct cp *cp, const char *field, uint32_t value, uint64_t known);

#define VALUE_BIT(value) (UINT64_C(1) << (value))
#define CP_CHECK_FIELD(cp, field, word, known) \
    cp_check_value(cp, #field, FIELD_GET(field, word), known)

/* Faults on bits that no field of the word covers. */
bool cp_check_bits(struct cp *cp, const char *word_name, uint32_t word, uint32_t known);

/* Takes an ENGINE_SEL, and says whether it selects the prefetch parser. */
bool cp_select_engine(struct cp *cp, uint32_t engine, bool *prefetched);

/* registers.c */
bool cp_write_register(struct cp *cp, uint32_t address, uint32_t value);

/* Reads a register that the submission must have set. */
bool cp_read_register(struct cp *cp, uint32_t address, uint32_t *value);

/* The same for code that reads many: they set the fault and give 0, and it asks cp_has_fault once.
 * An address is in units of 256 bytes. */
uint32_t cp_get(struct cp *cp, uint32_t address);
float cp_get_float(struct cp *cp, uint32_t address);
uint64_t cp_get_address(struct cp *cp, uint32_t low_register, uint32_t high_register);

static inline bool cp_has_fault(const struct cp *cp)
{
    return cp->front.fault->check;
}

/* Reads a row of user registers, which may be unset. */
void cp_get_user_data(struct cp *cp, uint32_t first, unsigned count, uint32_t *values);

/* Faults unless a register has the one value that the model can work with. */
bool cp_expect(struct cp *cp, uint32_t address, uint32_t expected);

bool cp_is_register_set(const struct cp *cp, uint32_t address);
void cp_count_registers(const struct cp *cp);

/* For SCORIA_MODEL_PROFILE=state: a draw's registers, and of each array the first. */
void cp_record_registers(const struct cp *cp, uint32_t vertex_count);

/* stages.c, rasteriser.c, targets.c and pixels.c: these fill in a zeroed draw from the registers,
 * in this order. The attachments have `stored` samples; 0 if there are none. */
bool cp_describe_geometry(struct cp *cp, struct draw *draw);
bool cp_describe_rasteriser(struct cp *cp, struct draw *draw);
bool cp_describe_targets(struct cp *cp, struct raster_state *state);
bool cp_describe_samples(struct cp *cp, unsigned stored, struct raster_multisample *multisample);
bool cp_describe_pixel_shader(struct cp *cp, bool is_wave32, struct shader_stage *shader);
bool cp_describe_pixels(struct cp *cp, struct draw *draw);

/* counters.c */
bool cp_count_draw(struct cp *cp, const struct draw_counts *counts);
void cp_count_dispatch(struct cp *cp, uint64_t threads);
bool cp_write_counters(struct cp *cp, enum pm4_event type, uint64_t address);

/* The handlers of packets, by file. */
typedef bool packet_handler(struct cp *cp, const struct packet *packet);

packet_handler cp_set_sh_reg, cp_set_context_reg, cp_set_uconfig_reg, cp_clear_state;
packet_handler cp_load_sh_reg_index, cp_load_context_reg_index;
packet_handler cp_set_base, cp_dispatch_direct, cp_dispatch_indirect;
packet_handler cp_index_base, cp_index_buffer_size, cp_index_type, cp_num_instances;
packet_handler cp_draw_index_auto, cp_draw_index_2, cp_draw_index_offset_2;
packet_handler cp_draw_indirect, cp_draw_indirect_multi;
packet_handler cp_strmout_buffer_update;
packet_handler cp_event_write, cp_acquire_mem, cp_release_mem, cp_wait_reg_mem, cp_pfp_sync_me;
packet_handler cp_write_data, cp_copy_data, cp_dma_data;

#endif
