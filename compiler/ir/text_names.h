/* The words of the IR's text form, which the printer and the parser share. */
#ifndef COMPILER_IR_TEXT_NAMES_H
#define COMPILER_IR_TEXT_NAMES_H

#include "compiler/ir/ir.h"

/* Each list ends with NULL. Those of flags and modes are in the order of the bits. */
extern const char *const ir_flag_names[];
extern const char *const ir_float_mode_names[];
extern const char *const ir_space_names[];
extern const char *const ir_atomic_names[];
extern const char *const ir_scope_names[];
extern const char *const ir_system_names[];
extern const char *const ir_stage_names[];
extern const char *const ir_dimension_names[];
extern const char *const ir_texel_type_names[];
extern const char *const ir_operand_names[];
extern const char *const ir_interpolation_names[];

#endif
