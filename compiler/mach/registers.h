/* The allocator's picture of the registers at one point of the program, and the ways to make room
 * in them. */
#ifndef COMPILER_MACH_REGISTERS_H
#define COMPILER_MACH_REGISTERS_H

#include "compiler/mach/internal.h"
#include "util/bitset.h"

/* With a word to spare, so that a range never needs a test for the end. */
struct register_set {
    uint64_t words[BITSET_WORDS(MACH_MAX_REGISTERS) + 1];
};

struct register_move {
    uint32_t temp;
    uint16_t from;
};

struct registers {
    const struct mach_program *program;
    const uint32_t *limits;

    uint16_t *reg_of;                     /* for each temp that is live */
    uint32_t holders[MACH_MAX_REGISTERS]; /* for each register that is taken */
    struct register_set taken;

    /* The temps that have changed registers since this was last emptied, each once. */
    struct register_move moves[MACH_MAX_REGISTERS];
    uint32_t move_count;
};

static inline void register_set_add(struct register_set *set, unsigned first, unsigned count)
{
    uint64_t range = (UINT64_C(1) << count) - 1;
    set->words[first / 64] |= range << first % 64;
    set->words[first / 64 + 1] |= range >> 1 >> (63 - first % 64);
}

static inline void register_set_remove(struct register_set *set, unsigned first, unsigned count)
{
    uint64_t range = (UINT64_C(1) << count) - 1;
    set->words[first / 64] &= ~(range << first % 64);
    set->words[first / 64 + 1] &= ~(range >> 1 >> (63 - first % 64));
}

/* A bit for each of the 64 registers from `first` on. */
static inline uint64_t register_set_window(const struct register_set *set, unsigned first)
{
    return set->words[first / 64] >> first % 64 | set->words[first / 64 + 1] << 1
                                                                             << (63 - first % 64);
}

static inline bool register_set_meets(const struct register_set *set, unsigned first,
                                      unsigned count)
{
    return register_set_window(set, first) & ((UINT64_C(1) << count) - 1);
}

static inline void registers_take(struct registers *r, uint32_t temp, unsigned reg)
{
    unsigned footprint = r->program->temps.at[temp].footprint;

    r->reg_of[temp] = reg;
    register_set_add(&r->taken, reg, footprint);
    for (unsigned i = 0; i < footprint; i++)
        r->holders[reg + i] = temp;
}

static inline void registers_release(struct registers *r, uint32_t temp)
{
    register_set_remove(&r->taken, r->reg_of[temp], r->program->temps.at[temp].footprint);
}

/* Whether a temp of this shape may start at `reg`, were the registers free. */
static inline bool registers_allow(const struct registers *r, const struct mach_temp *shape,
                                   unsigned reg)
{
    const struct mach_file *file = &r->program->target->files[shape->file];

    if (reg == file->favoured && shape->words == file->favoured_words)
        return true;
    return reg >= file->first && reg + shape->footprint <= file->first + r->limits[shape->file] &&
           (reg & (shape->alignment - 1)) == 0;
}

/* The lowest free place for a temp of this shape that touches neither set, or MACH_NO_REGISTER. */
unsigned registers_find(const struct registers *r, const struct mach_temp *shape,
                        const struct register_set *avoid, const struct register_set *avoid_too);

/* Frees a place outside `pinned` by moving a few temps to free registers outside `off_limits`.
 * Returns it, or MACH_NO_REGISTER with nothing changed. */
unsigned registers_make_room(struct registers *r, const struct mach_temp *shape,
                             const struct register_set *pinned,
                             const struct register_set *off_limits);

/* Lists the temps that hold registers of a file, but not its favoured ones. Returns the count. */
uint32_t registers_list(const struct registers *r, unsigned file, uint32_t *temps);

enum register_end {
    REGISTERS_FROM_BOTTOM,
    REGISTERS_FROM_TOP,
};

/* Sets `reg_of` for these temps of one file so that they lie at one end of it with no gaps. Nothing
 * is taken or released. */
void registers_pack(struct registers *r, const uint32_t *temps, uint32_t count,
                    enum register_end end);

/* Call before a live temp's `reg_of` changes. */
void registers_note_move(struct registers *r, uint32_t temp);

#endif
