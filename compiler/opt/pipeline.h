/* The shared middle of the compiler, between the SPIR-V reader and a back end. */
#ifndef COMPILER_OPT_PIPELINE_H
#define COMPILER_OPT_PIPELINE_H

#include "compiler/ir/ir.h"

/* Optimises a shader whose descriptors are not yet bound. */
void preprocess(struct ir_shader *shader);

/* Binds descriptors, then optimises and lowers for the target. Afterwards only the operations that
 * lower.h lists are left, no IR_BUFFER and no private variable, and each access is one that exists:
 *
 *   - It moves one 8- or 16-bit scalar, aligned to its size, or 1 to 4 words, aligned to 4 bytes.
 *     In shared memory, 3 or 4 words are aligned to 8 bytes at least, and 3 words to 16.
 *   - With needs_natural_alignment it is instead of 1, 2 or 4 words and aligned to its size, given
 *     that shared memory, scratch, the root and the data each start at a multiple of 16 bytes. From
 *     the root it is one word at a constant offset, and at most two elsewhere.
 *   - With has_scalar_loads, a reorderable load at a uniform address may also be of 8 or 16 words.
 *   - A load from the root is of whole words. An atomic is on one 32- or 64-bit scalar.
 *   - A buffer's descriptor is uniform. Without has_buffer_access there are only global accesses,
 *     whose bounds are checked under robust access or with null descriptors: by IR_GUARD with
 *     has_guarded_access, and else, as for atomics, by an `if`.
 *   - `offset_B` is within the target's range for a global access, and not negative elsewhere.
 *
 * So every vector is of 32-bit words. Images and the graphics stages add this:
 *
 *   - The instructions of ir/image.h and ir/stage.h, and system values, are left as the target's
 *     `lower` hook left them. That hook is the place to put operands in the hardware's order.
 *   - No IR_IMAGE, IR_SAMPLER or IR_TEXEL_BUFFER is left: a descriptor is a load of as many words
 *     as the target says, which is uniform with needs_uniform_descriptors.
 *   - An IR_LIST needs no code. It may be far from its user, but its items are in scope there.
 *
 * A graphics back end gets its stages before postprocess. It may sweep over them with passes of its
 * own and merge them (ir_inline_shader) first, or do all in its `lower` hook. */
void postprocess(struct ir_shader *shader);

#endif
