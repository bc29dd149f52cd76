/* The passes over the machine IR that every back end shares, in the order in which they run.
 *
 * A temp keeps its name to the end. Spilling defines it again at each reload, and allocation may
 * move it from register to register, but it always stands for the same value. So nothing ever has
 * to rebuild SSA form: where control flow meets, copies on the edges bring each temp to one place.
 *
 * `limits` has, for each file, how many registers may be used. Each is a multiple of the file's
 * alignment. */
#ifndef COMPILER_MACH_PASSES_H
#define COMPILER_MACH_PASSES_H

#include "compiler/mach/mach.h"

/* Gives an empty block to each linear edge that would have no place for copies, and finds loops. */
void mach_split_edges(struct mach_program *program);

/* Both of these set `use_counts`. */
void mach_remove_dead_code(struct mach_program *program);
void mach_count_uses(struct mach_program *program);

/* Where far more temps are live across blocks than there are registers, keeps some in memory. The
 * demand for such a file then stays above every limit, until mach_spill has been run on it. */
void mach_store_long_ranges(struct mach_program *program);

/* Finds `live_in` and `demand`, and marks last uses. The passes below keep all three right. */
void mach_find_liveness(struct mach_program *program);

/* Orders instructions for fewer registers, where they need more of a file than its goal. */
void mach_sink(struct mach_program *program, unsigned file, const uint32_t *goals);

/* Computes values again at their uses, if that brings the demand for a file down to the goal. */
void mach_recompute(struct mach_program *program, unsigned file, uint32_t goal);

/* Moves loads up and fills stalls, as far as the limits allow. */
void mach_schedule(struct mach_program *program, const uint32_t *limits);

/* A quick lower bound on the `spill_words` that mach_spill would leave. */
uint32_t mach_least_spill_words(const struct mach_program *program, unsigned file, uint32_t limit);

/* Brings the demand for one file within a limit. Fails the compile only if one instruction needs
 * more than that. */
void mach_spill(struct mach_program *program, unsigned file, uint32_t limit);

/* Gives each operand its register. The demand must be within the limits. What it has to move, for
 * phis too, it moves with MACH_COPY between registers, so that the phis are left as remarks. */
void mach_allocate(struct mach_program *program, const uint32_t *limits);

/* Spares copies of the parts of vectors. The allocation cannot be checked afterwards. */
void mach_forward_parts(struct mach_program *program);

/* For a lowered program: leads edges past empty blocks, and removes the blocks that nothing then
 * reaches. Only linear successors stay valid. */
void mach_remove_empty_blocks(struct mach_program *program);

/* ---- Runs of those passes, with the checks that the debug switches ask for ---- */

/* From selection to liveness. */
void mach_prepare(struct mach_program *program);

/* Allocates, and forwards parts. */
void mach_assign_registers(struct mach_program *program, const uint32_t *limits);

/* ---- Checks, which fail the compile with a line that names the fault ---- */

/* Follows values through registers, and checks that each source finds its temp on every path. */
void mach_check_allocation(const struct mach_program *program, const uint32_t *limits);

/* Checks what mach.h promises, but for single definitions once something is spilled. */
void mach_validate(const struct mach_program *program, const char *pass);

void mach_print(const struct mach_program *program, FILE *stream);

/* Call after each pass. It prints and validates the program, if the debug switches ask for that. */
void mach_after_pass(const struct mach_program *program, const char *pass);

#endif
