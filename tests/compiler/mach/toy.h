/* A toy GPU for testing the shared passes: random programs for it, and an interpreter.
 *
 * Like AMD's it has scalars, vectors and a mask of active lanes, so the two graphs differ. */
#ifndef TESTS_COMPILER_MACH_TOY_H
#define TESTS_COMPILER_MACH_TOY_H

#include "compiler/mach/passes.h"

#define TOY_LANES 4

enum toy_file {
    TOY_SCALAR,
    TOY_VECTOR,
};

enum toy_op {
    TOY_MIX,     /* each word of each result is a hash of all the sources, and flags if read */
    TOY_LOAD,    /* the same, and of what the lane has stored so far */
    TOY_STORE,   /* adds the sources to the lane's checksum */
    TOY_BALLOT,  /* a bit for each active lane, from a hash of the source */
    TOY_GET,     /* the active lanes */
    TOY_SET,     /* makes active the lanes of the first source that are not in the second */
    TOY_COUNT,   /* the source plus one */
    TOY_LIMIT,   /* the first source if the second is below 2, else zero */
    TOY_IF_NONE, /* branches if no lane is active */
    TOY_IF_ODD,  /* branches if its source is odd */
};

extern const struct mach_target toy_target;

/* Fills an empty program. The same seed gives the same one. */
void toy_generate(struct mach_program *program, uint64_t seed);

/* Runs a program on temps, or on registers if it is allocated. Returns a hash of what it stored. */
uint64_t toy_run(const struct mach_program *program);

#endif
