/* The frame of instruction selection, which every back end fills in.
 *
 * Selection is one walk over the IR in program order. Every instruction is given code where it
 * stands, and may look through its sources to fold them in; the code of a source that all its users
 * have folded is then unused, and is removed later. A value of 8 or 16 bits has a whole register.
 *
 * The walk knows where selection is, in the IR and in the machine program. A back end embeds it in
 * its own state, which says where each value lives. */
#ifndef COMPILER_MACH_WALK_H
#define COMPILER_MACH_WALK_H

#include "compiler/ir/divergence.h"
#include "compiler/ir/match.h"
#include "compiler/mach/mach.h"

struct mach_walk {
    struct mach_program *mach;
    const struct ir_shader *shader;

    struct ir_matcher ir;
    const bool *divergent;
    const struct ir_parting *partings;

    uint32_t at;                /* the IR instruction being selected */
    uint32_t innermost;         /* the open construct that holds it */
    uint32_t scope_end;         /* of that construct, or of the side of an if */
    uint32_t *outer_scope_ends; /* for each open construct */

    struct mach_block *block; /* that gets the code; NULL where nothing can be reached */
    uint32_t loop_depth;
};

/* Analyses the shader, and enters the first block of an empty program. */
struct mach_walk mach_begin_walk(struct mach_program *program, const struct ir_shader *shader);

/* Hands each instruction to one of the two, with `at` set. The first gets markers and breaks,
 * selects their phis too, and returns the position to go on from. */
void mach_run_walk(struct mach_walk *walk,
                   uint32_t (*select_control)(struct mach_walk *walk, const struct ir_instr *instr),
                   void (*select_instr)(struct mach_walk *walk, const struct ir_instr *instr));

/* Fails the compile: lowering should have removed the instruction. */
_Noreturn void mach_reject(const struct mach_walk *walk, const char *gpu);

/* ---- Control flow ---- */

/* The instructions of one side of an if. */
struct mach_side {
    uint32_t first;
    uint32_t end;
};

static inline const struct ir_construct *mach_extent(const struct mach_walk *walk,
                                                     uint32_t construct)
{
    return &walk->shader->constructs.at[construct];
}

/* Makes the construct that begins at `at` the innermost, and returns it. The caller moves
 * `scope_end` once the code in front of the construct is done; closing moves it back. */
uint32_t mach_open_construct(struct mach_walk *walk);
void mach_close_construct(struct mach_walk *walk);

/* Of the innermost construct, which is an if. */
struct mach_side mach_side_of(const struct mach_walk *walk, bool is_else);

/* The break that is all of a side, or NULL. */
const struct ir_instr *mach_lone_break(const struct mach_walk *walk, struct mach_side side);

/* Places a block, and goes on in it. */
void mach_enter_block(struct mach_walk *walk, struct mach_block *block);

static inline uint32_t mach_phis_after(const struct mach_walk *walk, uint32_t marker)
{
    return ir_skip_phis(walk->shader, marker) - (marker + 1);
}

static inline ir_value mach_phi_operand(const struct mach_walk *walk, ir_value phi, uint32_t edge)
{
    return ir_sources(walk->shader, ir_at(walk->shader, phi)).at[edge];
}

/* ---- Values ---- */

/* What the register of a narrow value holds above it. */
enum mach_upper_bits {
    MACH_UPPER_JUNK,
    MACH_UPPER_ZERO,
    MACH_UPPER_SIGN,
};

static inline enum mach_upper_bits mach_extension(bool is_signed)
{
    return is_signed ? MACH_UPPER_SIGN : MACH_UPPER_ZERO;
}

/* Whether a shift alone gives a field its extension, if its value has these upper bits. */
bool mach_is_extended(const struct mach_walk *walk, struct ir_field field,
                      enum mach_upper_bits upper);

/* The position in the IR before which a result that is made now may be shared: within its scope,
 * and by the next `reach` instructions at most. */
static inline uint32_t mach_share_until(const struct mach_walk *walk, uint32_t reach)
{
    return MIN(walk->scope_end, walk->at + reach);
}

/* ---- The shared opcodes, with new temps for results ---- */

struct mach_operand mach_emit_copy(struct mach_walk *walk, unsigned file,
                                   struct mach_operand source);
struct mach_operand mach_emit_collect(struct mach_walk *walk, unsigned file,
                                      const struct mach_operand *words, unsigned count);

/* Gives the words of any operand. Only a temp of several needs an instruction. */
void mach_emit_split(struct mach_walk *walk, struct mach_operand whole, struct mach_operand *words);

/* The caller fills in the sources. */
struct mach_instr *mach_emit_phi(struct mach_walk *walk, unsigned file, unsigned words,
                                 unsigned edges);

static inline struct mach_instr *mach_last_emitted(const struct mach_walk *walk)
{
    return ARRAY_LAST(&walk->block->instrs);
}

#endif
