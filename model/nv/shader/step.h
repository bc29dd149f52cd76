/* A step: one instruction, decoded once and prepared for running many times.
 *
 * Every register of a warp is a row of 32 dwords. A predicate is all ones or zero in each lane, and
 * a uniform register has the same value in all, so one kernel serves an opcode whichever files its
 * operands are in. A source that is no register, or that has a modifier, is first staged into a
 * row of its own. */
#ifndef MODEL_NV_SHADER_STEP_H
#define MODEL_NV_SHADER_STEP_H

#include "hw/nv/isa/isa.h"
#include "model/shader/code.h"

struct sass_step;
struct warp;

enum {
    MAX_LANES = NV_WARP_LANES,
    MAX_OPERAND_DWORDS = 4,
};

enum row {
    ROW_GPR = 0,
    ROW_UGPR = ROW_GPR + NV_RZ + 1,
    ROW_PRED = ROW_UGPR + NV_URZ + 1,
    ROW_UPRED = ROW_PRED + NV_PT + 1,
    ROW_BARRIER = ROW_UPRED + NV_PT + 1, /* Each thread has its own view of a barrier's mask. */
    ROW_ZERO = ROW_BARRIER + NV_BARRIER_COUNT,
    ROW_TRUE = ROW_ZERO + MAX_OPERAND_DWORDS,
    ROW_STAGED = ROW_TRUE + 1,                    /* Two rows for each source. */
    ROW_RESULT = ROW_STAGED + 2 * NV_MAX_SOURCES, /* An operand, and a row for each predicate. */
    ROW_RESULT_P0 = ROW_RESULT + MAX_OPERAND_DWORDS,
    ROW_RESULT_P1,
    ROW_COUNT,
};

/* Where results go that are dropped, or that only some lanes will take. */
static const uint16_t sass_result_rows[NV_MAX_DSTS] = {ROW_RESULT, ROW_RESULT_P0, ROW_RESULT_P1};

/* Executes a step for the lanes that pass its guard, of which there is at least one. Returns the
 * next step; or NULL, having parked the active threads or set the warp's `step`. */
typedef const struct sass_step *sass_handler(struct warp *warp, const struct sass_step *step,
                                             uint32_t lanes);

/* Computes all 32 lanes, into the rows `dsts`. They may be those of the sources. */
typedef void sass_kernel(struct warp *warp, const struct sass_step *step, const uint16_t *dsts);

/* How a source gets into its staged row. */
struct staging {
    struct nv_operand operand;
    uint32_t and_mask; /* These two apply to the last dword, or to both of an integer. */
    uint32_t xor_mask;
    uint16_t row; /* Of a register */
    uint8_t index;
    uint8_t dwords;
    uint8_t type; /* enum nv_type */
    bool flushes;
};

struct sass_step {
    sass_handler *run;
    sass_kernel *kernel;
    uint16_t guard_row; /* ROW_TRUE if there is no guard. */
    uint16_t sources[NV_MAX_SOURCES];
    uint16_t dsts[NV_MAX_DSTS]; /* Those that are dropped go to the ROW_RESULT rows. */
    uint32_t guard_flip;
    uint8_t dst_dwords;
    uint8_t staged_count;
    uint8_t host_mode; /* enum host_float_mode, in the bits of `host_mode_mask`. */
    uint8_t host_mode_mask;
    uint8_t increment; /* What completes the negations of a sum, which staging only inverts. */
    bool writes_uniform;
    uint32_t index;

    struct nv_instr instr; /* Its opcode is NV_OP_NONE if the words are no instruction. */

    /* A step with a `check` faults when a warp reaches it, and so stages nothing. */
    const char *check;
    union {
        struct staging staged[NV_MAX_SOURCES];
        char reason[128];
    };
};

/* What a program header has to declare. */
enum sass_need {
    SASS_NEEDS_KILL = 1 << 0,
    SASS_NEEDS_GLOBAL_STORE = 1 << 1,
    SASS_NEEDS_GLOBAL_ACCESS = 1 << 2,
};

struct sass_program {
    struct code code;
    unsigned sm;
    unsigned register_count;
    unsigned ugpr_count;     /* The code names none from here on... */
    unsigned barrier_count;  /* ...and no convergence barrier. */
    unsigned needs;          /* enum sass_need */
    struct sass_step *steps; /* One for each 16 bytes, from the entry on. */
};

extern const struct code_format sass_code_format;

static inline uint64_t sass_variant(unsigned sm, unsigned register_count)
{
    return sm | register_count << 8;
}

static inline bool sass_is_predicate(struct nv_operand operand)
{
    return operand.file == NV_FILE_PRED || operand.file == NV_FILE_UPRED;
}

static inline bool sass_may_be_false(struct nv_operand predicate)
{
    return sass_is_predicate(predicate) && (predicate.reg != NV_PT || predicate.neg);
}

/* The row of a register, or ROW_COUNT for anything else, RZ and PT included. */
unsigned sass_register_row(struct nv_operand operand);

/* The index of the step that a branch names; it may lie outside the program. */
static inline int64_t sass_target(const struct sass_step *step)
{
    return (int64_t)step->index + 1 + step->instr.offset / NV_INSTR_SIZE_B;
}

/* A scoreboard as a set of one, which is empty for NV_NO_SCOREBOARD. */
static inline uint8_t sass_scoreboard_bit(unsigned scoreboard)
{
    return scoreboard < NV_SCOREBOARD_COUNT ? 1 << scoreboard : 0;
}

/* Whether a thread may go on to the next instruction, at once or after a call. */
bool sass_falls_through(const struct nv_instr *instr);

/* Makes a step one that faults, unless it is one already. `check` is static. */
void sass_refuse(struct sass_step *step, const char *check, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Fills in a step whose `instr` is decoded. */
void sass_prepare(struct sass_step *step, const struct sass_program *program, bool checks,
                  bool portable);

/* Fills in a zeroed cost for a prepared step. */
void sass_describe_cost(const struct sass_step *step, unsigned sm, struct step_cost *cost);

/* Refuses the steps that come too soon for their registers. False if the host is out of memory. */
bool sass_check_timing(struct sass_program *program);

/* The families. Each leaves `run` NULL for an opcode that is not its own. */
void sass_control_prepare(struct sass_step *step);
void sass_lanes_prepare_portable(struct sass_step *step);
void sass_lanes_prepare_avx2(struct sass_step *step);

#endif
