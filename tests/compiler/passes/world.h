/* The memory, layout and targets that the tests of passes run their shaders with.
 *
 * Set 0 has three bindings. Binding 0 is a buffer of random bytes, binding 1 another, and binding 2
 * an array of two more. The push constants are those of enum world_root. */
#ifndef TESTS_COMPILER_PASSES_WORLD_H
#define TESTS_COMPILER_PASSES_WORLD_H

#include "compiler/ir/ir.h"

#define WORLD_BUFFER_B 4096
#define WORLD_BUFFERS 4

enum world_root {
    WORLD_ADDRESS_0 = 0, /* of binding 0 */
    WORLD_ADDRESS_1 = 8,
    WORLD_NUMBERS = 16, /* eight words that hold 0 to 7 */
    WORLD_PUSH_CONSTANTS_B = 48,
};

struct world_case {
    const char *name; /* for messages */

    /* The target is AMD's, which has buffer and scalar accesses and most operations, or else the
     * plain one, Turing's, which has few and wants accesses aligned to their size. */
    bool plain;
    uint32_t debug;
    bool robust;
    bool exact; /* robust to the word */

    struct ir_shader *(*make)(struct compile *compile, const void *argument);
    void (*transform)(struct ir_shader *shader, const void *argument);
    const void *argument;

    /* For a shader that only has a meaning once it is transformed. */
    bool runs_only_after;
};

/* Fails the test unless the shader leaves the same memory before and after the transformation.
 * Returns the text of the transformed shader, which the caller frees. */
char *world_compare(const struct world_case *test);

/* Runs postprocess, and fails the test unless the result is what pipeline.h promises. */
void world_postprocess(struct ir_shader *shader);

#endif
