/* The rules of SPIR-V for instructions on images. */
#ifndef COMPILER_SPIRV_IMAGE_RULES_H
#define COMPILER_SPIRV_IMAGE_RULES_H

#include "compiler/ir/image.h"
#include "compiler/spirv/reader.h"

/* Fails unless the instruction is one that ir/image.h lists, on a type of image that it suits. */
void spv_check_lookup(struct spv_reader *r, const struct spv_image *image,
                      const struct ir_instr *instr, const struct ir_image_operands *operands);

#endif
