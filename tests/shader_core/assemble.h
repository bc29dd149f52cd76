/* Machine code for gfx10.3, from llvm-mc. */
#ifndef TESTS_SHADER_CORE_ASSEMBLE_H
#define TESTS_SHADER_CORE_ASSEMBLE_H

#include "util/macros.h"

/* Fails the test unless the source assembles and fits. Returns the size of the code. */
size_t assemble(const char *source, unsigned wave_size, void *code, size_t capacity_B);

#endif
