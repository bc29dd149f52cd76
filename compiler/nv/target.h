/* The back end for NVIDIA's GPUs. */
#ifndef COMPILER_NV_TARGET_H
#define COMPILER_NV_TARGET_H

#include "compiler/compile.h"

extern const struct target nv_turing_target;
extern const struct target nv_ampere_target; /* and Ada and Hopper */

#endif
