/* How far away the next use of each temp of one file is, which is what the spiller decides by.
 * Leaving a loop counts as a long way, so that what a loop uses outranks what only passes it. */
#ifndef COMPILER_MACH_NEXT_USE_H
#define COMPILER_MACH_NEXT_USE_H

#include "compiler/mach/mach.h"

#define NEXT_USE_AFTER_LOOP (1U << 20)
#define NEXT_USE_NEVER (1U << 31)

struct next_uses {
    const struct mach_program *program;
    unsigned file;
    uint32_t **on_entry; /* for each block, in the order of its `live_in` */

    /* These describe the block last measured, as positions from its first instruction. */
    uint32_t *of_temp;         /* the first use of each temp that is live on entry, and each phi */
    ARRAY(uint32_t) following; /* the next use after each operand of the file, the last first */
};

/* Needs liveness. */
void next_uses_init(struct next_uses *uses, const struct mach_program *program, unsigned file);

void next_uses_measure(struct next_uses *uses, const struct mach_block *block);

#endif
