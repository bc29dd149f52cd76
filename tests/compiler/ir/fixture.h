/* What the tests of the IR share: a compile to work in, and a workgroup with an input and an output
 * buffer of 64-bit slots. */
#ifndef TESTS_COMPILER_IR_FIXTURE_H
#define TESTS_COMPILER_IR_FIXTURE_H

#include "compiler/ir/builder.h"
#include "tests/harness/check.h"

#define LANES 32
#define SLOTS 16

typedef uint64_t slots[SLOTS][LANES];

/* Runs `work` in a new compile for a target that has the least. Returns the error, or NULL. */
const char *try_compile(void (*work)(struct compile *compile, void *context), void *context);

/* The same, where an error fails the test. */
void with_compile(void (*work)(struct compile *compile, void *context), void *context);

/* A builder on a new shader of LANES lanes. */
struct ir_builder *begin_shader(struct compile *compile);

ir_value load_slot(struct ir_builder *b, unsigned slot, unsigned bits);
void store_slot(struct ir_builder *b, unsigned slot, ir_value value);

/* Validates and evaluates a shader. `output` is cleared first. */
void run_shader(const struct ir_shader *shader, slots input, slots output);

/* The shader as text, in the arena. */
const char *shader_text(const struct ir_shader *shader);

#endif
