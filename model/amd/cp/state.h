/* What the files of the command processor share. Functions that give false have set the fault. */
#ifndef MODEL_AMD_CP_STATE_H
#define MODEL_AMD_CP_STATE_H

#include "hw/amd/pm4/packets.h"
#include "hw/amd/pm4/registers.h"
#include "model/amd/cp/cp.h"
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
    uint64_t indirect_base;
    bool has_indirect_base;
    bool predicate_fails;

    bool dma_unfinished;
    uint32_t dispatch_count;
    uint32_t packet_counts[PM4_OPCODE_COUNT];
    uint32_t event_counts[PM4_EVENT_COUNT];
};

struct cp {
    enum cp_ring ring;
    struct front_end front;
    struct shader_core *core;

    struct submission_state state;
    uint32_t registers[REGISTER_COUNT];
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
bool cp_is_register_set(const struct cp *cp, uint32_t address);
void cp_count_registers(const struct cp *cp);

/* The handlers of packets, by file. */
typedef bool packet_handler(struct cp *cp, const struct packet *packet);

packet_handler cp_set_sh_reg, cp_set_context_reg, cp_set_uconfig_reg, cp_load_sh_reg_index;
packet_handler cp_set_base, cp_dispatch_direct, cp_dispatch_indirect;
packet_handler cp_event_write, cp_acquire_mem, cp_release_mem, cp_wait_reg_mem, cp_pfp_sync_me;
packet_handler cp_write_data, cp_copy_data, cp_dma_data;

#endif
