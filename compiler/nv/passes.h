/* The NVIDIA back end's own passes, from allocation on, in the order in which they run. */
#ifndef COMPILER_NV_PASSES_H
#define COMPILER_NV_PASSES_H

#include "compiler/nv/machine.h"
#include "hw/nv/latency.h"
#include "hw/nv/sph.h"

/* A uniform register that is never allocated, for swaps. */
#define NV_SPARE_UGPR (NV_URZ - 1)

/* For a shader whose selection has run out of convergence barriers. The next will not. */
void nv_cascade_breaks(struct ir_shader *shader);

/* Where the spills of each file go. */
struct nv_spill_areas {
    uint16_t first_gpr; /* predicates go to the bits of GPRs from here on */
    uint32_t local_B;   /* GPRs go to local memory from here on; a multiple of 16 */
};

/* Replaces moves and spills with hardware instructions, and drops phis. */
void nv_lower(struct nv_program *program, struct nv_spill_areas areas);

/* Replaces branches with guards where that is shorter, and removes empty blocks. */
void nv_simplify_branches(struct nv_program *program);

/* Moves independent instructions up into the cycles in which others would stall. */
void nv_fill_stalls(struct nv_program *program);

/* Gives scoreboards to instructions of variable latency, and waits for them where it must. */
void nv_assign_scoreboards(struct nv_program *program);

/* Lists the instructions in their final order, with the jumps and their offsets. */
struct mach_list nv_lay_out(struct nv_program *program);

/* Sets the stall counts that cover fixed latencies. */
void nv_assign_stalls(const struct nv_program *program, const struct mach_list *instrs);

/* Runs all of the above, and returns the final instructions. */
struct mach_list nv_finish_program(struct nv_program *program, struct nv_spill_areas areas);

/* Pads and encodes them. Fills in the output's code, and what its info says of the instructions and
 * the data. A graphics stage has a header, which this completes; compute has NULL. */
void nv_emit_code(struct nv_program *program, struct mach_list *instrs, struct nv_sph *header,
                  const void *data, size_t data_B, struct compiler_output *output);

/* ---- For those passes ---- */

/* The instruction as nv_build took it. */
struct nv_template nv_template_of(const struct mach_instr *instr);

static inline enum nv_file nv_file_of_reg(unsigned reg)
{
    return reg < NV_REG_UGPR0      ? NV_FILE_GPR
           : reg < NV_REG_PRED0    ? NV_FILE_UGPR
           : reg < NV_REG_UPRED0   ? NV_FILE_PRED
           : reg < NV_REG_BARRIER0 ? NV_FILE_UPRED
                                   : NV_FILE_BARRIER;
}

/* Whether an operand is in registers that software has to wait for. */
static inline bool nv_is_tracked(struct mach_operand operand)
{
    return mach_has_registers(operand) && operand.reg < NV_REG_BARRIER0;
}

/* An operand's bits in word `reg / 64` of a set of registers; it is aligned, so all are there. */
static inline uint64_t nv_register_bits(struct mach_operand operand)
{
    return low_bits(operand.words) << operand.reg % 64;
}

static inline enum nv_pipe nv_instr_pipe(const struct mach_instr *instr)
{
    return nv_pipe_of(instr->op, nv_fields(instr)->uniform, &nv_fields(instr)->modifiers);
}

#endif
