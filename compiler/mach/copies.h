/* Turns the moves of an allocated program into steps of one register each. */
#ifndef COMPILER_MACH_COPIES_H
#define COMPILER_MACH_COPIES_H

#include "compiler/mach/mach.h"

enum mach_step_kind {
    MACH_STEP_MOVE,
    MACH_STEP_SWAP,
    MACH_STEP_CONSTANT,
    MACH_STEP_BANK,
};

struct mach_step {
    uint8_t kind; /* enum mach_step_kind */
    uint8_t bank;
    uint16_t to;
    uint32_t from; /* a register, the constant, or an offset in the bank */
};

static inline struct mach_operand mach_step_source(struct mach_step step)
{
    if (step.kind == MACH_STEP_BANK)
        return mach_bank(step.bank, step.from, 1);
    return step.kind == MACH_STEP_CONSTANT ? mach_constant(step.from) : mach_register(step.from, 1);
}

/* Fills in steps that, one after another, do what a MACH_COPY, MACH_COLLECT or MACH_SPLIT does at
 * once, and returns their number. Neighbouring registers stay neighbours where they can. */
uint32_t mach_sequence_copies(const struct mach_program *program, const struct mach_instr *instr,
                              struct mach_step steps[MACH_MAX_REGISTERS]);

#endif
