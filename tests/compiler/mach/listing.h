/* Checks on the disassembly of a program. */
#ifndef TESTS_COMPILER_MACH_LISTING_H
#define TESTS_COMPILER_MACH_LISTING_H

#include "compiler/compiler.h"

/* Checks for these lines in a row, without the words of their encodings. Frees the code. */
void check_listing(enum compiler_isa isa, struct compiler_output *output, const char *lines);

#endif
