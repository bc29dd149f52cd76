/* The back end for AMD's GPUs. */
#ifndef COMPILER_AMD_TARGET_H
#define COMPILER_AMD_TARGET_H

#include "compiler/compile.h"

extern const struct target amd_gfx10_3_target;

#endif
