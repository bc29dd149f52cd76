/* How many cycles must lie between the issue of two instructions that touch one register, on
 * NVIDIA's GPUs. The hardware does not check; stall counts and scoreboards have to provide it.
 *
 * The figures are NVIDIA's, as Mesa's NAK lists them for Turing and for Ampere and Ada. None are
 * published for Hopper, which gets Ampere's here: ptxas was not seen to go below them. */
#ifndef HW_NV_LATENCY_H
#define HW_NV_LATENCY_H

#include "hw/nv/isa/isa.h"

/* No fixed latency is longer. */
#define NV_MAX_LATENCY 15

/* A scoreboard shows an instruction only this long after its issue. */
#define NV_SCOREBOARD_DELAY 2

/* The way by which an instruction reads or writes a register. */
enum nv_pipe {
    NV_PIPE_ALU,
    NV_PIPE_VOTE,
    NV_PIPE_CLOCK, /* CS2R of 64 bits */
    NV_PIPE_FMA,
    NV_PIPE_WIDE_LOW,  /* the low word of IMAD.WIDE's result or addend */
    NV_PIPE_WIDE_HIGH, /* the high word */
    NV_PIPE_WIDE_FACTOR,
    NV_PIPE_HALF,
    NV_PIPE_HALF_ALU,
    NV_PIPE_HALF_F32,
    NV_PIPE_DOUBLE,   /* and HFMA2.MMA */
    NV_PIPE_VARIABLE, /* of variable latency, but not the next */
    NV_PIPE_MEMORY,
    NV_PIPE_BRANCH,
    NV_PIPE_GUARD, /* a predicate read as a guard */

    NV_PIPE_UNIFORM,
    NV_PIPE_UNIFORM_MOVE,
    NV_PIPE_UNIFORM_LOAD, /* ULDC; also any read of a bindless constant's address */
    NV_PIPE_UNIFORM_VOTE,
};

/* The pipe of most of an instruction's operands; for IMAD.WIDE, NV_PIPE_WIDE_FACTOR. */
enum nv_pipe nv_pipe_of(enum nv_op op, bool uniform, const struct nv_modifiers *modifiers);

/* The pipes of one word of an operand, from the instruction's. */
static inline enum nv_pipe nv_dst_pipe(enum nv_op op, enum nv_pipe pipe, unsigned word)
{
    if (pipe != NV_PIPE_WIDE_FACTOR)
        return pipe;
    return word || op == NV_IMAD_HI ? NV_PIPE_WIDE_HIGH : NV_PIPE_WIDE_LOW;
}

static inline enum nv_pipe nv_source_pipe(enum nv_pipe pipe, unsigned source, unsigned word)
{
    if (pipe != NV_PIPE_WIDE_FACTOR || source < 2)
        return pipe;
    return word ? NV_PIPE_WIDE_HIGH : NV_PIPE_WIDE_LOW;
}

/* Whether the pipe writes its results, and reads its GPRs, at a time that only a scoreboard tells.
 * Doubles need both a scoreboard and their latency, except on Hopper. */
static inline bool nv_needs_scoreboard(unsigned sm, enum nv_pipe pipe)
{
    return pipe == NV_PIPE_VARIABLE || pipe == NV_PIPE_MEMORY || pipe == NV_PIPE_BRANCH ||
           (pipe == NV_PIPE_DOUBLE && sm < 90);
}

/* The least that is known to be needed. `file` is one of the four files of registers. */
unsigned nv_read_after_write(unsigned sm, enum nv_file file, enum nv_pipe writer,
                             enum nv_pipe reader);

/* These two round several of NVIDIA's cases up to one: they are enough, but not always needed. */
unsigned nv_write_after_write(unsigned sm, enum nv_file file, enum nv_pipe first,
                              enum nv_pipe second);
unsigned nv_write_after_read(unsigned sm, enum nv_op op, enum nv_pipe writer);

/* The least stall count of an instruction, whatever follows. */
unsigned nv_issue_cycles(unsigned sm, enum nv_op op);

#endif
