/* The plan by which simplify_control_flow reshapes each construct. */
#ifndef COMPILER_OPT_CONTROL_FLOW_H
#define COMPILER_OPT_CONTROL_FLOW_H

#include "compiler/ir/ir.h"

enum shape {
    SHAPE_KEEP,

    /* Both sides always run, and the phis become selects. */
    SHAPE_SELECT,

    /* if a { cheap; if b { X } }   becomes   cheap; if a && b { X } */
    SHAPE_GUARD,

    /* if a { break }; cheap; if b { break }   becomes   cheap; if a || b { break } */
    SHAPE_CHAIN,

    /* One side ends in a break. It becomes the first, and the other side follows the if. */
    SHAPE_EXIT,

    /* The same, where the break leaves the block around the if. No break is left: the rest of the
     * block becomes the second side. */
    SHAPE_EXIT_TO_ELSE,
};

struct construct_plan {
    enum shape shape;
    uint32_t cost;    /* of a SHAPE_SELECT */
    uint32_t partner; /* the if that takes over the condition of a SHAPE_GUARD or SHAPE_CHAIN */
    bool exits_first; /* which side of an exit breaks */

    /* The construct around it, once the sides that do not break have left their exits. */
    uint32_t home;
};

/* One entry for each construct, or NULL if nothing would change. */
struct construct_plan *plan_control_flow(const struct ir_shader *shader);

/* If a break's target is followed by an `if` that only breaks again, on a phi that is constant on
 * this edge, that second break. Otherwise 0. */
uint32_t find_threaded_break(const struct ir_shader *shader, uint32_t at);

/* Whether a phi of a SHAPE_GUARD is its first operand even where the condition is false. */
bool is_phi_of_inner_if(const struct ir_shader *shader, const struct construct_plan *plan,
                        uint32_t phi);

static inline bool is_exit(const struct construct_plan *plan)
{
    return plan->shape == SHAPE_EXIT || plan->shape == SHAPE_EXIT_TO_ELSE;
}

/* The construct that an instruction directly inside `index` will be in. */
static inline uint32_t home_of(const struct ir_shader *shader, const struct construct_plan *plans,
                               uint32_t index, uint32_t at)
{
    bool is_in_first_side = at < shader->constructs.at[index].middle;
    bool moves_out = is_exit(&plans[index]) && is_in_first_side != plans[index].exits_first;
    return moves_out ? plans[index].home : index;
}

#endif
