/* The IR as text. What is printed parses back to the same shader.
 *
 *     workgroup 64 1 1                Optional lines first: also `subgroup 64`, `shared 256`,
 *     variable 16 4                   `scratch 16`, `float 32 flush_denormals`, `data 01 ff`, and
 *     %id = system local_id_x         a `variable SIZE ALIGNMENT` for each private variable.
 *     %buf = buffer.32x4 0 set=0 binding=1
 *     %at = ishl %id, 2               A literal takes the width that its place implies, or has one
 *     %v = load.32x2 buffer %buf, %at offset=8 align=8 reorderable       as a suffix: 5:16, 1.5:64.
 *     %x = extract.32 %v index=1
 *     loop @outer {
 *         %i = phi.32 0, %next
 *         %done = uge %i, %x
 *         if %done {
 *             break @outer
 *         }                           Or `} else {`.
 *         %next = iadd %i, 1
 *     }
 *     %trips = phi.32 %i
 *     store shared _, %at, %trips align=4            `_` is a source that is not there.
 *     %old = atomic.32 global %address, _, 1 op=add align=4
 *     %sum = reduce %x op=iadd cluster=64
 *     barrier control=workgroup memory=workgroup shared global acquire release
 *     %xy = list %x, %y
 *     %texel = sample.32x4 %image, %sampler, %xy dimension=2d type=float x y      It names the
 *     %u = interpolate slot=0 component=1 at=centroid                             list's items.
 *
 * A graphics shader starts with a line such as `stage fragment`. A width follows the opcode where
 * its result is GIVEN. `#` starts a comment. */
#ifndef COMPILER_IR_TEXT_H
#define COMPILER_IR_TEXT_H

#include "compiler/ir/ir.h"

#include <stdio.h>

void ir_print(const struct ir_shader *shader, FILE *file);

/* Prints one instruction, without a line end. */
void ir_print_instr(const struct ir_shader *shader, ir_value at, FILE *file);

/* The text goes through the builder, so it is folded as it is read. A mistake fails the compile
 * and names its line or its instruction. */
struct ir_shader *ir_parse(struct compile *compile, const char *text);

#endif
