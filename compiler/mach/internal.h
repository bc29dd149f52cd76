/* What the passes of this folder share among themselves. */
#ifndef COMPILER_MACH_INTERNAL_H
#define COMPILER_MACH_INTERNAL_H

#include "compiler/mach/passes.h"

#define MACH_NO_TEMP UINT32_MAX

/* A number of registers for each file. */
struct mach_demand {
    uint32_t of[MACH_MAX_FILES];
};

/* Marks last uses and measures the demand in each block that `is_reordered`. */
void mach_update_demand(struct mach_program *program);

/* The demand of the temps that are live into a block. */
struct mach_demand mach_entry_demand(const struct mach_program *program,
                                     const struct mach_block *block);

/* Takes `live` from before an instruction to after it, and returns the most that is in use on the
 * way. */
struct mach_demand mach_step_demand(const struct mach_program *program,
                                    const struct mach_instr *instr, struct mach_demand *live);

uint32_t mach_phi_count(const struct mach_block *block);

/* The first and the last index at which code for a file of this graph may be inserted. */
uint32_t mach_first_insertion(const struct mach_block *block, enum mach_graph graph);
uint32_t mach_last_insertion(const struct mach_block *block, enum mach_graph graph);

void mach_insert(struct mach_program *program, struct mach_list *list, uint32_t index,
                 struct mach_instr *const *instrs, uint32_t count);

/* A MACH_SPILL and a MACH_RELOAD of a temp, which name their slot by the temp that owns it. */
struct mach_instr *mach_make_spill(struct mach_program *program, uint32_t temp, uint32_t owner);
struct mach_instr *mach_make_reload(struct mach_program *program, uint32_t temp, uint32_t owner);

/* Gives every spilled temp of a file a slot, which takes its place in those instructions. */
void mach_assign_slots(struct mach_program *program, unsigned file);

static inline enum mach_graph mach_graph_of(const struct mach_program *program, uint32_t temp)
{
    return program->target->files[program->temps.at[temp].file].graph;
}

/* Nothing moves across such an instruction. */
static inline bool mach_is_fence(const struct mach_instr *instr)
{
    return (instr->flags & MACH_IS_FIXED) || (instr->writes & MACH_ACTIVE_LANES) ||
           instr->op == MACH_PHI;
}

/* Whether an instruction gives a lane the same one result wherever its sources are at hand. */
static inline bool mach_is_repeatable(const struct mach_program *program,
                                      const struct mach_instr *instr)
{
    if (instr->def_count != 1 || mach_defs(instr)->kind != MACH_TEMP || !instr->source_count ||
        instr->op == MACH_PHI || instr->op == MACH_RELOAD || instr->writes || instr->flags ||
        instr->latency != MACH_LATENCY_ARITHMETIC)
        return false;

    /* In a logical file, the active lanes only say which copies of the result are written. */
    bool is_logical = mach_graph_of(program, mach_defs(instr)->value) == MACH_LOGICAL;
    return !(instr->reads & ~(is_logical ? MACH_ACTIVE_LANES : 0));
}

static inline const struct mach_operand *mach_tied_source(const struct mach_instr *instr)
{
    for (uint32_t i = 0; i < instr->source_count; i++) {
        const struct mach_operand *source = &mach_sources(instr)[i];
        if (source->kind == MACH_TEMP && (source->flags & MACH_TIED))
            return source;
    }
    return NULL;
}

#endif
