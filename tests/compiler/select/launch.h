/* Runs a shader twice, in the IR's evaluator and as machine code on a shader core of the model with
 * all checks on, and compares what the two leave in memory.
 * The shader has the buffers and push constants of tools/generators/generator.h. */
#ifndef TESTS_COMPILER_SELECT_LAUNCH_H
#define TESTS_COMPILER_SELECT_LAUNCH_H

#include "tools/generators/generator.h"

#define LAUNCH_GROUPS_X 1
#define LAUNCH_GROUPS_Y 2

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
