/* The random shaders of tools/generators/, on every chip. */
#include "tests/compiler/select/launch.h"
#include "tests/harness/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Compares the code with the evaluator for the shaders that `emit` makes from `count` seeds. They
 * differ in their workgroup, in the compiler's switches, and in which of the chips runs them. */
static void check_random_shaders(void (*emit)(struct generator *g), unsigned count,
                                 const struct launch_chip *chips, unsigned chip_count)
{
    for (uint64_t seed = 1; seed <= count; seed++) {
        char name[32];
        snprintf(name, sizeof(name), "seed %" PRIu64, seed);

        free(launch_and_compare(&(struct launch){
            .make = generate_shader,
            .argument = &(struct recipe){emit, seed},
            .name = name,
            .chip = &chips[seed % chip_count],
            .debug = switches_for_seed(seed),
            .robust = seed % 3 == 0,
        }));
    }
}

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

RANDOM_TESTS(random_integer_expressions, generate_integers, 600)
RANDOM_TESTS(random_float_expressions, generate_floats, 600)
RANDOM_TESTS(random_accesses, generate_accesses, 400)
RANDOM_TESTS(random_control_flow, generate_control_flow, 1500)
RANDOM_TESTS(deep_nest, generate_deep_nest, 20)
