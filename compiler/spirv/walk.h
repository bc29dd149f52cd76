/* The state of the walk over a function, which control_flow.c and switches.c share. */
#ifndef COMPILER_SPIRV_WALK_H
#define COMPILER_SPIRV_WALK_H

#include "compiler/spirv/reader.h"

/* What the walk knows of a block, in one call of its function. */
struct spv_visit {
    const struct spv_block *block; /* NULL for the function's return */

    ir_var **phi_vars;
    uint32_t phi_hint; /* where the next edge is likely to be among a phi's operands */

    bool is_reached;
    bool is_emitted;

    /* An open construct ends here, so a branch to it is a break. */
    bool is_exit;
    bool has_label;
    ir_label label;

    /* It starts a case that is yet to be emitted, of the switch that merges at `case_of`. */
    const struct spv_visit *case_of;
    const struct literal *literals;
    ir_var is_fallen_into;
};

enum frame_kind {
    FRAME_EXIT, /* a block or loop, after which the walk goes on at `next` if that was reached */
    FRAME_BODY, /* the same, for the block around a loop's body */
    FRAME_THEN, /* `next` is the other side */
    FRAME_END,  /* a construct after which the path has ended */
    FRAME_CASE, /* the if of a case, or the start of a switch */
};

struct spv_frame {
    enum frame_kind kind;
    struct spv_visit *falls_to; /* where running off the frame's end leads */
    struct spv_visit *next;
    const struct spv_block *from;
    struct case_row *row;
    ir_label loop;
    uint32_t serial;
};

/* The walk over one call of a function. */
struct walk {
    struct spv_reader *r;
    const struct spv_function *function;
    uint32_t call;
    struct spv_visit returned;
    ir_var *result_vars;
};

static inline struct spv_visit *falls_to(const struct walk *w)
{
    return ARRAY_LAST(&w->r->frames).falls_to;
}

/* control_flow.c */

/* The block that an operand of the current instruction names. */
struct spv_visit *spv_target_operand(struct walk *w, uint32_t operand);

void spv_push_frame(struct walk *w, struct spv_frame frame);

/* Does what happens on an edge, short of the jump. */
void spv_take_edge(struct spv_reader *r, const struct spv_block *from, struct spv_visit *to);

/* Takes an edge. Returns the block to emit next, or NULL if the path has ended. */
struct spv_visit *spv_branch(struct walk *w, const struct spv_block *from, struct spv_visit *to);

/* switches.c */

/* Starts the current instruction, an OpSwitch, by pushing a FRAME_CASE. */
void spv_open_switch(struct walk *w, const struct spv_block *from);

/* Follows a FRAME_CASE that was closed with the next. Returns its first block, or NULL. */
struct spv_visit *spv_open_next_case(struct walk *w, struct spv_frame frame);

#endif
