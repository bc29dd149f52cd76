/* Modules that reach a limit, or would go far past one. Each writes the rest of main, and ends it.
 * `size` is what grows. */
#ifndef TESTS_LIMITS_SHAPES_H
#define TESTS_LIMITS_SHAPES_H

#include "tests/limits/writer.h"

typedef void shape(struct writer *w, uint32_t size);

/* The module. */
shape padded_module, large_bound, many_types;

/* Nesting. */
shape nested_types, nested_calls, nested_ifs, nested_loops, everything_nested, recursive_calls;

/* Growth by inlining, or by expanding. */
shape doubling_calls, empty_doubling_calls, inlined_arithmetic, inlined_divisions;
shape doubling_structs, doubling_empty_structs, table_of_empty_structs, large_value;

/* Chains that a simplification could follow. */
shape chain_of_products, chain_of_squares, chain_of_masked_sums, chain_of_copies;

/* Work that could grow with a square. */
shape ifs_in_a_row, loops_in_a_row, live_values, live_values_across_ifs, stores_in_a_row;
shape variables_across_breaks, values_out_of_loops, counted_loops;

/* The shader's own memory, in words. */
shape private_array, initialised_array, shared_array, constant_tables;

#endif
