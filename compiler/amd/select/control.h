/* What control_flow.c, which lays out blocks and changes EXEC, shares with merges.c, which carries
 * values along the edges between the blocks.
 *
 * Where lanes part, a scalar cannot be a phi of the edges that the lanes take, because the program
 * counter takes others. So it is a variable, which each edge of the lanes assigns or adds to, and
 * which gets a phi wherever the program counter's ways meet. */
#ifndef COMPILER_AMD_SELECT_CONTROL_H
#define COMPILER_AMD_SELECT_CONTROL_H

#include "compiler/amd/select/selection.h"

/* A block that is yet to be placed, and what the program counter brings to it. */
struct amd_label {
    struct mach_block *block;
    uint32_t position; /* in the IR */
    uint32_t variable_count;
    ARRAY(struct mach_operand) brought; /* all the variables, for each linear edge */
};

enum amd_phi_kind {
    AMD_PHI_EARLIER_VALUE, /* it is `base` */
    AMD_PHI_OF_EDGES,      /* a phi of the machine IR, with a source for each logical edge */
    AMD_PHI_ASSIGNED,      /* a variable that one edge sets */
    AMD_PHI_MERGED,        /* a variable of which each edge sets the bits of its own lanes */
};

struct amd_phi {
    uint8_t kind;  /* enum amd_phi_kind */
    uint8_t file;  /* enum amd_file; AMD_FILE_COUNT until it is chosen */
    ir_value base; /* an operand from before the construct, with which a variable starts */
    uint32_t variable;
    struct mach_instr *instr;     /* at the start of a loop */
    struct mach_operand prepared; /* the source for the merge's `prepared_edge`, or undefined */
};

/* The phis after one marker. */
struct amd_merge {
    ir_value first;
    uint32_t count;
    uint32_t prepared_edge;
    struct amd_phi *phis;
    ARRAY(struct mach_operand) sources; /* of all the phis, for each logical edge */
};

/* An open construct. */
struct amd_frame {
    uint32_t first_variable;
    struct amd_lanes entry_lanes;
    struct amd_label end;
    struct amd_merge merge;

    bool is_divergent;
    bool is_last;     /* the shader ends when it does */
    bool has_waiting; /* lanes may be waiting at its end */

    /* EXEC at the end is `restored` if that is defined. Otherwise it is made up of the lanes that
     * wait, which are in a variable, and those that arrive active. */
    struct mach_operand restored;
    uint32_t waiting;
    bool has_active_arrival;

    /* Of an if. Its sides run in the order that needs less code. */
    struct amd_label second_side;
    struct mach_operand second_lanes; /* if defined */
    bool else_is_first;
    bool in_first_side;

    /* Of a loop. */
    struct mach_block *header;
    struct amd_merge header_merge;
    struct mach_instr **variable_phis; /* NULL for a variable that it leaves alone */
};

struct amd_control {
    struct amd_frame *frames; /* for each construct */
    uint32_t lane_set_count;
    struct amd_label exit;

    /* For each position, how many earlier instructions must not run with no lane active. */
    uint32_t *unsafe_before;

    ARRAY(struct mach_operand) variables;
};

uint32_t amd_add_variable(struct amd_selection *s, struct mach_operand value);

/* As mach_enter_block; SCC does not outlive a block. */
void amd_enter_block(struct amd_selection *s, struct mach_block *block);

/* A label carries the variables that exist when it is made. */
struct amd_label amd_make_label(struct amd_selection *s, uint32_t position);

/* Adds a linear edge from the current block. */
void amd_link_to_label(struct amd_selection *s, struct amd_label *label);

/* Goes on at a label, with the variables that it is brought; or nowhere, if no edge leads there. */
void amd_enter_label(struct amd_selection *s, struct amd_label *label);

/* Plans the phis at the end of a construct, and adds their variables. */
void amd_begin_merge(struct amd_selection *s, struct amd_frame *frame, uint32_t construct);

/* Adds a logical edge from the current block to a construct's end, with operand `edge` of its phis.
 */
void amd_take_edge(struct amd_selection *s, struct amd_frame *frame, uint32_t edge);

/* Puts in VGPRs, before lanes part, the constants and scalars that an edge will bring. The edge may
 * then need no code, and so no EXEC of its own. */
void amd_prepare_edge(struct amd_selection *s, struct amd_frame *frame, uint32_t edge);

/* Emits the phis at a construct's end, which has just been entered. */
void amd_finish_merge(struct amd_selection *s, struct amd_frame *frame);

/* Gives the values of the phis their words. This names VGPRs, so it comes after EXEC is set. */
void amd_define_phis(struct amd_selection *s, const struct amd_merge *merge);

/* Goes on in the first block of the loop at s->walk.at, with its phis. */
void amd_enter_loop(struct amd_selection *s, struct amd_frame *frame);

/* Adds the edge from the current block back to the start of the loop. */
void amd_close_loop(struct amd_selection *s, struct amd_frame *frame);

#endif
