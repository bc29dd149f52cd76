/* Counts the trips of a loop, by running the conditions of its exits on constants. */
#ifndef COMPILER_OPT_TRIPS_H
#define COMPILER_OPT_TRIPS_H

#include "compiler/ir/rewrite.h"

#define MAX_LOOP_EXITS 4
#define UNKNOWN_REPEATS UINT32_MAX

struct loop_exit {
    ir_value condition;
    bool leaves_if;
    bool is_on_every_trip;
};

struct loop_exits {
    struct loop_exit at[MAX_LOOP_EXITS];
    uint32_t count;
};

struct trips {
    uint32_t repeats; /* how often the loop's end is reached at most, or UNKNOWN_REPEATS */
    const struct loop_exit *exit; /* the one that is then taken, or NULL */
    bool is_sure;                 /* the last trip cannot miss that exit, and no other takes it */
};

/* Only at the top of a loop does a phi have an operand that comes after it. */
static inline bool is_loop_phi(const struct ir_shader *shader, ir_value value)
{
    const struct ir_instr *instr = ir_at(shader, value);
    return instr->op == IR_PHI && instr->list.count == 2 && ir_sources(shader, instr).at[1] > value;
}

/* Adds the exits that a break gives to the loop with this number, if it leaves that loop. */
void note_loop_exits(const struct ir_shader *shader, uint32_t at, uint32_t loop,
                     struct loop_exits *exits);

/* Gives up after `max_repeats`, or once it has used up `steps_left`, a step for each value that it
 * computes. Values from before the loop are as a sweep has made them. With no sweep (`rw` is NULL)
 * the count is only a guess, for the first trip of each loop around. */
struct trips count_trips(const struct ir_shader *shader, const struct ir_rewriter *rw,
                         uint32_t begin, const struct loop_exits *exits, uint32_t max_repeats,
                         uint32_t *steps_left);

#endif
