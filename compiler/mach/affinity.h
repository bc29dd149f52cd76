/* Groups of temps that would best share registers, because a phi, a collect or a tie joins them.
 *
 * These are wishes: members may well be live at once. The allocator gives a group a home when it
 * places the first member, and puts each later one there if the registers are free. */
#ifndef COMPILER_MACH_AFFINITY_H
#define COMPILER_MACH_AFFINITY_H

#include "compiler/mach/mach.h"

struct mach_affinity {
    uint32_t leader;  /* the widest temp of the group */
    uint8_t offset;   /* in words from the leader's first */
    bool is_favoured; /* it is to have the favoured registers of its file */

    /* Of a leader. */
    uint16_t home;     /* its first register, or MACH_NO_REGISTER */
    uint32_t unplaced; /* how many members have had no register yet */
};

/* One entry for each temp, in the arena. Needs the last uses. */
struct mach_affinity *mach_find_affinities(const struct mach_program *program);

#endif
