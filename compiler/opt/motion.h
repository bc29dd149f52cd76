/* The plan of move_code, which its steps refine in turn. */
#ifndef COMPILER_OPT_MOTION_H
#define COMPILER_OPT_MOTION_H

#include "compiler/ir/ir.h"

/* One for each instruction. */
struct placement {
    uint32_t place;     /* the instruction that it is made before; itself, if it does not move */
    uint32_t construct; /* the one that it is in, before it moves */

    uint32_t first; /* the first instruction that is made before it */
    uint32_t next;  /* the next one with the same place */
    uint32_t first_use;
    uint32_t last_use;
};

/* Moves a value out of its branch when a later one computes it again, and makes the users of that
 * copy use the first. The shader is out of order until the placements have been carried out.
 * Returns whether it found any. */
bool plan_sharing(struct ir_shader *shader, struct placement *placements);

#endif
