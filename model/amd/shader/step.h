/* A step: one instruction, decoded once and prepared for running many times.
 *
 * Each family of instructions has a `prepare` function, which picks the handler and works out
 * whatever does not depend on the wave. Steps never change afterwards, so threads share them. */
#ifndef MODEL_AMD_SHADER_STEP_H
#define MODEL_AMD_SHADER_STEP_H

#include "hw/amd/isa/isa.h"

struct step;
struct step_cost;
struct wave;

enum {
    MAX_LANES = 64,
    ROW_LANES = 16,
    VALU_SOURCES = 3,

    /* Scalars and VGPRs in one numbering, for sets of registers. */
    FIRST_VGPR_ID = AMD_REG_INT_0,
    REGISTER_IDS = FIRST_VGPR_ID + AMD_VGPR_COUNT,

    /* The slot of a wave's scalars that takes what is written to no register. */
    SCALAR_SINK = AMD_REG_INT_0,
};

/* Executes a step and returns the next; or sets the wave's `step` and `state`, and returns NULL to
 * let another wave run. */
typedef const struct step *step_handler(struct wave *wave, const struct step *step);

/* Computes `count` lanes, a multiple of 32. The high half of a 64-bit value is MAX_LANES further
 * on, and a carry comes after the result in the same way. `d` may be one of the sources. */
typedef void lane_kernel(uint32_t *d, const uint32_t *a, const uint32_t *b, const uint32_t *c,
                         unsigned count);

struct register_set {
    uint64_t words[REGISTER_IDS / 64];
};

/* A scalar or a constant, read without a branch: the halves that are absent name AMD_REG_NULL. */
struct scalar_source {
    uint64_t constant;
    uint8_t low;
    uint8_t high;
};

/* The halves that are absent name SCALAR_SINK. */
struct scalar_target {
    uint8_t low;
    uint8_t high;
};

struct scalar_plan {
    struct scalar_source sources[2];
    struct scalar_target target;
    uint8_t bits; /* The width of the operation: 32 or 64. */
};

/* How a vector source becomes the plain 32- or 64-bit values that a kernel takes. */
struct valu_source {
    struct scalar_source scalar;
    uint32_t and_mask; /* Zero extension and abs */
    uint32_t xor_mask; /* neg */
    uint8_t left_shift;
    uint8_t right_shift;
    uint8_t half_shifts[2]; /* Of a packed source: where its low and its high half come from. */
    uint8_t type;           /* enum amd_type */
    uint8_t stages;         /* enum valu_stage */
};

/* How a kernel's values go into the destination. */
struct valu_result {
    uint32_t kept_bits;
    uint8_t type;   /* enum amd_type */
    uint8_t stages; /* enum valu_stage */
    uint8_t first_bit;
    uint8_t bit_count;
    bool sign_extends;
    struct scalar_target mask; /* For a comparison or a carry. */
};

struct valu_plan {
    lane_kernel *kernel;
    uint8_t dst; /* A VGPR's number */
    uint8_t vgprs[VALU_SOURCES];
    uint8_t staged_sources; /* A bit for each source that is not simply a VGPR. */
    uint8_t float_unit;     /* enum float_unit */
    bool packed;            /* The kernel computes two values for each lane. */
    struct valu_source sources[VALU_SOURCES];
    struct valu_result result;
    uint8_t dpp_lanes[ROW_LANES]; /* Where in its row each lane reads; ROW_LANES for nowhere. */
};

struct memory_plan {
    struct scalar_source base;
    struct scalar_source offset;
    uint8_t size_B; /* Of one lane's access; of each of the two, in a pair. */
};

/* The queues in which memory operations wait to be counted off. */
enum wait_queue_id {
    QUEUE_NONE,
    QUEUE_LOADS,   /* vmcnt */
    QUEUE_STORES,  /* vscnt */
    QUEUE_LDS,     /* lgkmcnt, in order */
    QUEUE_SCALAR,  /* lgkmcnt, in any order */
    QUEUE_EXPORTS, /* expcnt */
    QUEUE_COUNT,
};

struct step {
    step_handler *run;
    struct register_set touched; /* Every register read or written. */
    uint32_t index;              /* In its program */
    uint16_t dst_id;
    uint8_t dst_dwords;
    uint8_t weight; /* What it adds to the count of instructions. */

    union {
        struct scalar_plan scalar;
        struct valu_plan valu;
        struct memory_plan memory;
        const struct step *target;
        struct amd_waitcnt counts;
        struct {
            const char *check;
            const char *reason;
        } refusal;
    };

    struct amd_instr instr;
    uint64_t address;
    step_handler *inner; /* The opcode's own handler, if `run` wraps it. */
    uint8_t dwords;      /* 0 if the words are no instruction. */
    uint8_t queue;       /* enum wait_queue_id */
};

/* What a step's meaning depends on, besides its words. */
struct program_shape {
    unsigned wave_size;
    unsigned private_vgprs;
    unsigned shared_vgprs; /* These follow the private ones; lanes 32 apart are the same. */
};

static inline unsigned register_id(unsigned reg)
{
    return amd_reg_is_vgpr(reg) ? reg - AMD_REG_VGPR0 + FIRST_VGPR_ID : reg;
}

static inline const struct amd_op_info *step_info(const struct step *step)
{
    return &amd_op_infos[step->instr.op];
}

static inline bool step_has(const struct step *step, uint32_t flags)
{
    return amd_op_has(step->instr.op, flags);
}

struct scalar_source scalar_source(const struct amd_instr *instr, unsigned reg, enum amd_type type,
                                   unsigned wave_size);
struct scalar_target scalar_target(unsigned reg, unsigned dwords);
void step_plan_memory(struct step *step, unsigned wave_size);

/* The registers that an instruction takes as sources, whether it names them or not. */
struct register_set step_sources(const struct step *step, unsigned wave_size);

/* Makes a step one that faults when a wave reaches it. Both texts are static. */
void step_refuse(struct step *step, const char *check, const char *reason);

/* Fills in a step whose `instr` is decoded; a branch's `target` is left to the caller. */
void step_prepare(struct step *step, const struct program_shape *shape, bool checks, bool portable);

/* Fills in a zeroed cost for a prepared step. */
void step_describe_cost(const struct step *step, unsigned wave_size, struct step_cost *cost);

/* The families. Each leaves `run` NULL for an opcode that is not its own. The vector ones are
 * compiled once for each kind of host: see lanes/lanes.h. */
void control_prepare(struct step *step, unsigned wave_size);
void export_prepare(struct step *step);  /* Only for exp */
void message_prepare(struct step *step); /* Only for s_sendmsg */
void scalar_prepare(struct step *step, unsigned wave_size);
void scalar_memory_prepare(struct step *step, unsigned wave_size);
void vector_prepare_portable(struct step *step, unsigned wave_size);
void vector_prepare_avx2(struct step *step, unsigned wave_size);

#endif
