/* A shader core with some memory, for running programs that llvm-mc assembles.
 *
 * A wave starts with:
 *
 *   s[0:1]  the address of `output`
 *   s[2:3]  the address of `data`, whose byte n holds n % 256, and which is two mappings
 *   s[4:7]  a raw descriptor of the first RIG_BUFFER_B bytes of `data`
 *   s[8:9]  the address of the scratch ring
 *   s10     the workgroup's x; s11 its size and the wave's number; s12 the scratch offset
 *   v0      the thread's x */
#ifndef TESTS_SHADER_CORE_RIG_H
#define TESTS_SHADER_CORE_RIG_H

#include "model/amd/shader/dispatch.h"

enum {
    RIG_CODE_B = 1 << 16,
    RIG_OUTPUT_B = 1 << 18,
    RIG_DATA_B = 8192,
    RIG_BUFFER_B = 1024,
    RIG_SCRATCH_B = 1 << 16,
};

struct rig {
    struct runner core;
    struct memory *memory;
    struct mapping mappings[5];
    struct shader_dispatch dispatch; /* At first one workgroup of one wave. */
    struct fault fault;

    _Alignas(4) uint8_t code[RIG_CODE_B];
    uint32_t output[RIG_OUTPUT_B / 4];
    _Alignas(8) uint8_t data[RIG_DATA_B];
    uint8_t scratch[RIG_SCRATCH_B];
};

/* Each wave has 32 VGPRs, and MODE rounds to nearest and keeps denormals. */
struct rig *rig_create(struct runner_options options, unsigned wave_size);
void rig_destroy(struct rig *rig);

/* Puts a program into `code`, and returns its size. */
size_t rig_assemble(struct rig *rig, const char *source);

/* Runs the dispatch. Gives the name of the check that failed, or "". */
const char *rig_run(struct rig *rig);

/* Replaces a field of a register. */
void rig_set_field(uint32_t *word, unsigned field, uint32_t value);

void rig_set_threads(struct rig *rig, unsigned threads);

#endif
