/* Lowering: replacing what a target lacks with what it has. */
#ifndef COMPILER_LOWER_LOWER_H
#define COMPILER_LOWER_LOWER_H

#include "compiler/ir/builder.h"

/* Both have the form of the builder's `lower` hook, so that they can share a sweep. */

/* For the first sweep of postprocess. It calls the target's own hook for images, stages and system
 * values, binds descriptors, and then lowers operations. */
ir_value bind_and_lower(struct ir_builder *b, const struct ir_instr *instr);

/* Expands arithmetic, subgroup operations and atomics. What is left afterwards, on any target:
 *
 *   any width     const, undef, phi, select, iand, ior, ixor, inot, zext, sext, trunc
 *   pack, high    between 16 and 32 bits, and between 32 and 64
 *   32 bits       the integer opcodes, but no division or remainder, and see below
 *   64 bits       iadd, isub, shifts, comparisons
 *   floats        fadd, fmul, ffma, fneg, fabs and comparisons; of 16 bits also fsat; of 64 bits
 *                 also the four roundings; of 32 bits all but fdiv, and see below
 *   conversions   between 32-bit integers and floats of 32 or 64 bits; f2f between 16 and 32 and
 *                 between 32 and 64 bits; f2f16_rte and f2f16_rtz from 32 bits
 *   subgroups     ballot; read_lane, shuffle and shuffle_xor of 32 bits
 *
 * And only where the target has them:
 *
 *   16_bit_integers       iadd, isub, imul, shifts, minima, maxima and comparisons of 16 bits
 *   saturating_add        uadd_sat and iadd_sat of 32 bits
 *   bit_fields            ubfe; ibfe with an offset or count that is not constant
 *   wide_bit_scans        bit_count, find_lsb and find_msb of 64 bits
 *   mixed_dot             sudot4
 *   float_parts           ffract, ldexp and the halves of frexp
 *   float_pairs           the opcodes on two 16-bit floats
 *   half_min_max          fmin and fmax of 16 bits
 *   half_functions        every other float opcode of 16 bits
 *   double_functions      fmin, fmax and fsat of 64 bits; frcp, frsq and fsqrt, to single precision
 *   lane_operations       inverse_ballot, count_below; read_first and quad_broadcast of 32 bits
 *   reductions            reductions and scans of 32 bits
 *   wide_shared_atomics   64-bit atomics on shared memory, other than the two swaps */
ir_value lower_operations(struct ir_builder *b, const struct ir_instr *instr);

#endif
