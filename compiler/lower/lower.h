/* Lowering: replacing what a target lacks with what it has. */
#ifndef COMPILER_LOWER_LOWER_H
#define COMPILER_LOWER_LOWER_H

#include "compiler/ir/builder.h"

/* Each of these has the form of the builder's `lower` hook, so that it can share a sweep. */

/* Binds descriptors: IR_BUFFER and the group counts become loads, as the input's layout says, and a
 * load from an inline uniform block becomes a global load. */
ir_value lower_descriptors(struct ir_builder *b, const struct ir_instr *instr);

/* Runs the two below. What is left of arithmetic and subgroup operations afterwards:
 *
 *   any width     const, undef, phi, select, iand, ior, ixor, inot, zext, sext, trunc
 *   pack, high    between 16 and 32 bits, and between 32 and 64
 *   8 bits        nothing else
 *   16 bits       with has_16_bit_integers: iadd, isub, imul, shifts, minima, maxima, comparisons
 *   32 bits       all integer opcodes but divisions and remainders (sudot4 with has_mixed_dot)
 *   64 bits       iadd, isub, shifts, comparisons, bit_count, find_lsb, find_msb
 *   floats        all but fdiv; of 64 bits, frcp, frsq and fsqrt need single precision only
 *   conversions   between 32-bit integers and floats of 32 or 64 bits; f2f between 16 and 32 and
 *                 between 32 and 64 bits; f2f16_rte and f2f16_rtz from 32 bits
 *   subgroups     ballot, inverse_ballot and count_below; the others on 32-bit values only, and
 *                 reductions and scans only with has_reductions */
ir_value lower_operations(struct ir_builder *b, const struct ir_instr *instr);

ir_value lower_arithmetic(struct ir_builder *b, const struct ir_instr *instr);
ir_value lower_subgroups(struct ir_builder *b, const struct ir_instr *instr);

/* Divisions and remainders by a constant, which lower_arithmetic includes. */
ir_value lower_division_by_constant(struct ir_builder *b, const struct ir_instr *instr);

#endif
