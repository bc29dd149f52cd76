/* Runs a shader's IR on the host, so that a pass can be tested by running the shader before and
 * after it. Subgroups run in lockstep, and take turns at barriers. */
#ifndef COMPILER_IR_EVALUATE_H
#define COMPILER_IR_EVALUATE_H

#include "compiler/ir/ir.h"

/* Host memory that the shader sees at an address. */
struct ir_region {
    uint64_t address;
    void *bytes;
    uint32_t size_B;

    /* IR_BUFFER gives a descriptor of the region that has its set, binding and array element. */
    bool is_bound;
    uint32_t set;
    uint32_t binding;
    uint32_t element;
};

struct ir_launch {
    uint32_t group_count[3];
    const void *root;
    uint32_t root_B;
    const struct ir_region *regions;
    uint32_t region_count;
};

/* An access outside all memory or less aligned than it claims, or a shader that runs for too long,
 * fails the compile and names the instruction. */
void ir_evaluate(const struct ir_shader *shader, const struct ir_launch *launch);

#endif
