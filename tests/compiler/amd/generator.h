/* What the generators of random shaders share. Each lane has its own slots of eight bytes in the
 * input and in the output, so no shader has a race. */
#ifndef TESTS_COMPILER_AMD_GENERATOR_H
#define TESTS_COMPILER_AMD_GENERATOR_H

#include "compiler/ir/builder.h"
#include "tests/compiler/amd/launch.h"

#define MAX_LANES 128
#define SLOT_B 8
#define SLOTS (LAUNCH_BUFFER_B / MAX_LANES / SLOT_B)

struct generator {
    struct ir_builder *b;
    uint64_t seed;
};

#define PICK_FROM(g, array) ((array)[pick(g, ARRAY_LENGTH(array))])

/* A random number below `count`. */
uint32_t pick(struct generator *g, uint32_t count);

ir_value lane_index(struct ir_builder *b);
ir_value load_root(struct ir_builder *b, unsigned bits, uint32_t offset_B);
ir_value load_input(struct ir_builder *b, unsigned bits, ir_value offset);
ir_value load_slot(struct ir_builder *b, unsigned bits, unsigned slot);
void store_slot(struct ir_builder *b, unsigned slot, ir_value value);

/* Compares the code with the evaluator for the shaders that `emit` makes from `count` seeds. They
 * differ in their workgroup, their wave size and the compiler's switches as well. */
void check_random_shaders(void (*emit)(struct generator *g), uint64_t first_seed, unsigned count);

#endif
