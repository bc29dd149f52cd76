/* What the generators of random shaders share. Each lane has its own slots of eight bytes in the
 * input and in the output, so no shader has a race. */
#ifndef TESTS_COMPILER_SELECT_GENERATOR_H
#define TESTS_COMPILER_SELECT_GENERATOR_H

#include "compiler/ir/builder.h"
#include "tests/compiler/select/launch.h"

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
ir_value buffer_descriptor(struct ir_builder *b, unsigned binding);
ir_value load_root(struct ir_builder *b, unsigned bits, uint32_t offset_B);
ir_value load_input(struct ir_builder *b, unsigned bits, ir_value offset);
ir_value load_slot(struct ir_builder *b, unsigned bits, unsigned slot);
void store_slot(struct ir_builder *b, unsigned slot, ir_value value);

/* Compares the code with the evaluator for the shaders that `emit` makes from `count` seeds. They
 * differ in their workgroup, in the compiler's switches, and in which of the chips runs them. */
void check_random_shaders(void (*emit)(struct generator *g), unsigned count,
                          const struct launch_chip *chips, unsigned chip_count);

/* Adds a test of such shaders for each vendor. */
#define RANDOM_TESTS(name, emit, count)                                        \
    TEST(name##_on_amd)                                                        \
    {                                                                          \
        check_random_shaders(emit, count, launch_amd_chips, LAUNCH_AMD_CHIPS); \
    }                                                                          \
    TEST(name##_on_nvidia)                                                     \
    {                                                                          \
        check_random_shaders(emit, count, launch_nv_chips, LAUNCH_NV_CHIPS);   \
    }

#endif
