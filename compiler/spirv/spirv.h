/* The SPIR-V reader. */
#ifndef COMPILER_SPIRV_SPIRV_H
#define COMPILER_SPIRV_SPIRV_H

#include "compiler/ir/ir.h"

/* Builds the IR of the input's entry point, specialised, inlined and scalarised. A module that is
 * malformed, unsupported or past a limit fails the compile, naming the instruction. */
struct ir_shader *spirv_to_ir(struct compile *compile);

/* The same for a graphics stage, after those before it. Its execution modes and its table of
 * transform feedback go into the pipeline's info. */
struct ir_shader *spirv_stage_to_ir(struct ir_pipeline *pipeline);

#endif
