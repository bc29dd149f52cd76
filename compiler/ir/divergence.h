/* Which values may differ between the active lanes of a subgroup, and which branches may part
 * them. Subgroups are taken to be filled in the order of the local invocation index. */
#ifndef COMPILER_IR_DIVERGENCE_H
#define COMPILER_IR_DIVERGENCE_H

#include "compiler/ir/ir.h"

/* One entry for each instruction, in the arena. It is true for:
 *
 *   - a value that may differ between the lanes that compute it together;
 *   - an `if` whose condition may;
 *   - a break that may be taken by only some of the lanes still inside its target;
 *   - a block or loop whose end lanes may reach at different times.
 *
 * A phi at the end of a divergent construct can still be uniform: if, undefined operands aside, it
 * has only one uniform value from before the construct; or if only one edge can be taken, once. */
bool *ir_analyse_divergence(const struct ir_shader *shader);

/* How lanes part in one construct. Positions are indices of instructions. */
struct ir_parting {
    /* From here to the construct's end, some of its lanes may be waiting for the others. */
    uint32_t from;
    uint32_t arrivals;            /* how many of the edges to its end can be taken */
    bool left_on_different_trips; /* of a loop: this construct, or one inside it */

    /* The first and last divergent breaks from inside it to beyond its end; 0 if there is none. */
    uint32_t first_escape;
    uint32_t last_escape;
};

/* Whether the shader ends when a construct does, given whether that holds for its parent. With
 * `sides_take_turns`, the first side of a divergent if is followed by the second. */
bool ir_is_last(const struct ir_shader *shader, uint32_t construct, bool parent_is_last,
                bool sides_take_turns);

/* The same analysis, which also fills in an entry for each construct. */
bool *ir_analyse_partings(const struct ir_shader *shader, struct ir_parting *partings);

#endif
