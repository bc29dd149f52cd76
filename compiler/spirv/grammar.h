/* Facts and names from SPIR-V's grammar. generate_grammar.py writes their definitions. */
#ifndef COMPILER_SPIRV_GRAMMAR_H
#define COMPILER_SPIRV_GRAMMAR_H

#include <stdint.h>

enum spv_opcode_fact {
    SPV_IS_KNOWN = 1 << 0,
    SPV_HAS_TYPE = 1 << 1,
    SPV_HAS_RESULT = 1 << 2,
};

/* A set of enum spv_opcode_fact for each opcode below the limit. */
extern const uint8_t spv_opcode_facts[];
extern const uint32_t spv_opcode_limit;

/* What the functions below return for a value that the grammar lacks. */
extern const char spv_unknown_name[];

const char *spv_opcode_name(uint32_t value);
const char *spv_glsl_name(uint32_t value);
const char *spv_addressing_model_name(uint32_t value);
const char *spv_built_in_name(uint32_t value);
const char *spv_capability_name(uint32_t value);
const char *spv_execution_mode_name(uint32_t value);
const char *spv_execution_model_name(uint32_t value);
const char *spv_storage_class_name(uint32_t value);

#endif
