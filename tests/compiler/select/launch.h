/* Runs a shader twice, in the IR's evaluator and as machine code on a shader core of the model with
 * all checks on, and compares what the two leave in memory.
 *
 * In set 0, binding 0 is a buffer of random bytes and binding 1 a buffer for results, which starts
 * random too. The push constants are those of enum launch_root. */
#ifndef TESTS_COMPILER_SELECT_LAUNCH_H
#define TESTS_COMPILER_SELECT_LAUNCH_H

#include "compiler/ir/ir.h"

#define LAUNCH_BUFFER_B 32768
#define LAUNCH_GROUPS_X 1
#define LAUNCH_GROUPS_Y 2
#define LAUNCH_RANDOM_WORDS 24

enum launch_root {
    LAUNCH_INPUT_ADDRESS = 0,
    LAUNCH_OUTPUT_ADDRESS = 8,
    LAUNCH_NUMBERS = 16, /* eight words that hold 0 to 7 */
    LAUNCH_RANDOM = 48,
    LAUNCH_PUSH_CONSTANTS_B = LAUNCH_RANDOM + 4 * LAUNCH_RANDOM_WORDS,
};

#define LAUNCH_AMD_CHIPS 2
#define LAUNCH_NV_CHIPS 4

struct run;

struct launch_chip {
    const char *name;
    enum compiler_isa isa;
    unsigned subgroup_size;
    const struct target *target;
    void (*execute)(struct run *run);
};

extern const struct launch_chip launch_amd_chips[LAUNCH_AMD_CHIPS];
extern const struct launch_chip launch_nv_chips[LAUNCH_NV_CHIPS];

struct launch {
    struct ir_shader *(*make)(struct compile *compile, const void *argument);
    const void *argument;
    const char *name; /* for messages */

    const struct launch_chip *chip;
    uint32_t debug;
    bool robust;
    bool several_groups; /* LAUNCH_GROUPS_X by LAUNCH_GROUPS_Y instead of one */
};

/* Fails the test if the results differ. Returns the assembly, which the caller frees. */
char *launch_and_compare(const struct launch *launch);

#endif
