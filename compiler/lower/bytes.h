/* Regrouping the bytes of scalars, little end first, for accesses that change their size. */
#ifndef COMPILER_LOWER_BYTES_H
#define COMPILER_LOWER_BYTES_H

#include "compiler/ir/builder.h"

/* Byte number `index` of a scalar. */
struct byte_source {
    ir_value value;
    uint32_t index;
};

/* Notes where each byte of a scalar is, and returns how many it has. */
unsigned scatter_bytes(const struct ir_builder *b, ir_value value, struct byte_source *bytes);

/* The scalar that is made of 1, 2, 4 or 8 bytes. */
ir_value gather_bytes(struct ir_builder *b, const struct byte_source *bytes, unsigned size_B);

#endif
