/* The machine IR as the NVIDIA back end uses it.
 *
 * The hardware keeps track of lanes, so every file follows the linear graph and selection makes no
 * logical edges. A block with two successors ends in a guarded NV_BRA; a guarded NV_EXIT or
 * NV_BREAK may stand anywhere. Nothing moves across a control instruction.
 *
 * The threads of a warp share its uniform registers and predicates even while they are apart. So a
 * temp of those files, a phi too, may be defined only where the warp runs together, though it may
 * be read anywhere. They never spill: if they do not fit, selection runs again with fewer.
 *
 * Convergence barriers are not allocated. Selection names them with nv_barrier, by depth. */
#ifndef COMPILER_NV_MACHINE_H
#define COMPILER_NV_MACHINE_H

#include "compiler/mach/mach.h"
#include "hw/nv/isa/isa.h"

/* A copy or a collect may also take a uniform value to its per-thread file. A predicate's constant
 * is 0 or 1. */
enum nv_mach_file {
    NV_GPRS,
    NV_UGPRS,
    NV_PREDS,
    NV_UPREDS,
    NV_MACH_FILE_COUNT,
};

/* Four channels of each colour target, the sample mask and the depth. */
#define NV_MAX_OUTPUT_GPRS (4 * COMPILER_MAX_COLOUR_TARGETS + 2)

/* One numbering for all registers. */
enum nv_reg {
    NV_REG_GPR0 = 0,
    NV_REG_UGPR0 = NV_REG_GPR0 + NV_RZ + 1,
    NV_REG_PRED0 = NV_REG_UGPR0 + NV_URZ + 1,
    NV_REG_UPRED0 = NV_REG_PRED0 + NV_PT + 1,
    NV_REG_BARRIER0 = NV_REG_UPRED0 + NV_PT + 1,
    NV_REG_COUNT = NV_REG_BARRIER0 + NV_BARRIER_COUNT,
};

/* A source with its modifiers. The constant 0 becomes RZ, so it may stand for any register; any
 * other becomes an immediate (of a double, the high half) and takes no modifiers. */
struct nv_input {
    struct mach_operand value;
    bool neg;
    bool abs;
    uint8_t swizzle;
};

/* An instruction for nv_build, laid out as struct nv_instr. What is left zero is not there. */
struct nv_template {
    uint16_t op;
    bool uniform;
    struct mach_operand dst[NV_MAX_DSTS];
    struct nv_input src[NV_MAX_SOURCES];
    struct nv_input guard;
    struct mach_operand old; /* a temp: the first result's value where the guard is false */
    int32_t offset; /* also in the bindless bank of an LDC, whose source is then the handle */
    struct nv_modifiers modifiers;

    /* Of NV_BSSY: the block with the NV_BSYNC, just after which the threads meet. */
    const struct mach_block *target;
};

/* The places that a source can fill: those of `src`, then these two. */
enum nv_slot {
    NV_SLOT_GUARD = NV_MAX_SOURCES,
    NV_SLOT_OLD,
};

/* An instruction has operands only for the slots that it fills, in their order. */
struct nv_fields {
    const struct mach_block *target;
    struct nv_modifiers modifiers;
    int32_t offset;
    bool uniform;

    /* These four have a bit for each slot. */
    uint8_t def_slots;
    uint8_t source_slots;
    uint8_t neg;
    uint8_t abs;
    uint8_t swizzles[NV_SRC_BASE];

    struct nv_schedule schedule;
};

/* What may be in the uniform files. Each includes those before it. */
enum nv_uniform_use {
    NV_UNIFORM_NOTHING,
    NV_UNIFORM_ARITHMETIC,
    NV_UNIFORM_DESCRIPTORS, /* those of a divergent construct, ahead of it */
    NV_UNIFORM_BUFFERS,     /* at the price of an R2UR for each word */
};

struct nv_program {
    struct mach_program mach;

    /* Set before selection. */
    unsigned sm;
    enum nv_uniform_use uniform_use;

    /* Selection sets these: the bytes of shared memory that the chip keeps in front of the
     * shader's, and whether it reads the constant data as COMPILER_NV_DATA_BANK. */
    uint32_t reserved_shared_B;
    bool reads_data_bank;
    uint32_t root_read_B; /* it notes these two only for an LDC with a variable offset */
    uint64_t root_chunks;
    uint32_t set_read_B[COMPILER_NV_SET_BANKS]; /* encoding sets these */
    uint32_t output_gprs;    /* how many hold a fragment shader's outputs at its exit */
    bool lacks_barriers;     /* so that threads do not meet where they must; see cascade.c */
    bool loads_uniform_data; /* so that NV_UNIFORM_BUFFERS would spare it GPRs */
};

struct nv_builder {
    struct nv_program *program;
    struct mach_list *list;
};

void nv_program_init(struct nv_program *program, struct compile *compile, unsigned sm);

/* Appends an instruction, and works out its flags, latency and state. An access with the order
 * NV_ORDER_CONSTANT is reorderable, and a strong one is neither reordered nor removed; for a
 * volatile one of shared memory the caller adds `reads` to `writes`. Clocks are fixed. */
struct mach_instr *nv_build(struct nv_builder *b, const struct nv_template *from);

/* Appends the exit of a shader that leaves these words in its first GPRs. They are its only
 * sources, and fill no slot. */
void nv_build_exit(struct nv_builder *b, const struct mach_operand *outputs, unsigned count);

static inline void nv_note_root_read(struct nv_program *program, uint32_t first_B, uint32_t end_B)
{
    program->root_read_B = MAX(program->root_read_B, end_B);
    program->root_chunks |= low_bits(divide_round_up(end_B, COMPILER_NV_ROOT_CHUNK_B)) &
                            ~low_bits(first_B / COMPILER_NV_ROOT_CHUNK_B);
}

static inline struct nv_input nv_plain(struct mach_operand operand)
{
    return (struct nv_input){.value = operand};
}

static inline struct nv_input nv_number(uint32_t bits)
{
    return nv_plain(mach_constant(bits));
}

static inline struct mach_operand nv_barrier(unsigned index)
{
    return mach_register(NV_REG_BARRIER0 + index, 1);
}

static inline struct nv_fields *nv_fields(const struct mach_instr *instr)
{
    return (struct nv_fields *)instr - 1;
}

/* ---- What selection provides ---- */

/* Fills an empty program from a shader that it does not change. Each path ends in NV_EXIT. Local
 * memory from `shader->scratch_B` on is for spills. */
void nv_select(struct nv_program *program, const struct ir_shader *shader);

#endif
