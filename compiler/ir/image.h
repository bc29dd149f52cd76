/* Instructions on images and texel buffers. Everything in them has 32 bits.
 *
 *     opcode           operands besides the coordinates and the layer   result
 *     sample           [compare] [lod, as a bias] [min_lod] [offsets]   4 channels; 1 with compare
 *     sample_lod       [compare] lod [offsets]                          the same
 *     sample_gradient  [compare] [min_lod] [offsets] gradients          the same
 *     gather           [compare] [offsets]                              4 texels
 *     fetch            lod, or sample; neither for a buffer             4 channels
 *     image_load       [sample]                                         4 channels
 *     image_store      [sample]; the data has 4 channels
 *     image_atomic     [sample] [compare]; the data is a scalar         the old value
 *     query_lod        no layer                                         the level used, the lod
 *     query_size       no coordinates; lod, unless it is a buffer       each size, then the layers
 *     query_levels     no coordinates                                   1
 *     query_samples    no coordinates                                   1
 *
 * With a sampler, all operands but the offsets are floats: the layer is not rounded, and a cube's
 * coordinates are a direction of any length. Only a gather's offsets may be other than constants.
 * Without a sampler all are integers. Projection is already divided out, an input attachment is a
 * fetch from a 2D array, and a storage cube is a 2D array. A cube array's size counts cubes.
 *
 * Their `space` is IR_SPACE_GLOBAL, and they take the flags of an access. */
#ifndef COMPILER_IR_IMAGE_H
#define COMPILER_IR_IMAGE_H

#include "compiler/ir/builder.h"

enum ir_image_source {
    IR_IMAGE_DESCRIPTOR,
    IR_IMAGE_SAMPLER,  /* or IR_NONE */
    IR_IMAGE_OPERANDS, /* an IR_LIST of those in `image.operands`, in their order; or IR_NONE */
    IR_IMAGE_DATA,
};

enum ir_dimension {
    IR_DIMENSION_1D,
    IR_DIMENSION_2D,
    IR_DIMENSION_3D,
    IR_DIMENSION_CUBE,
    IR_DIMENSION_BUFFER,
};

enum ir_texel_type {
    IR_TEXEL_FLOAT,
    IR_TEXEL_UINT,
    IR_TEXEL_SINT,
};

enum ir_image_operand {
    IR_OPERAND_X, /* and the next two */
    IR_OPERAND_LAYER = IR_OPERAND_X + 3,
    IR_OPERAND_COMPARE,
    IR_OPERAND_LOD,
    IR_OPERAND_SAMPLE,
    IR_OPERAND_MIN_LOD,
    IR_OPERAND_OFFSETS, /* packed: a signed byte for each coordinate, from the lowest */
    IR_OPERAND_DDX,     /* and the next two */
    IR_OPERAND_DDY = IR_OPERAND_DDX + 3,
    IR_OPERAND_COUNT = IR_OPERAND_DDY + 3,
};

/* IR_NONE for each that is not there. */
struct ir_image_operands {
    ir_value at[IR_OPERAND_COUNT];
};

/* The instruction's sources index `values`. */
static inline struct ir_image_operands ir_image_operands(const struct ir_instr *values,
                                                         const struct ir_instr *instr)
{
    ir_value items[IR_OPERAND_COUNT] = {0};
    ir_list_items(values, instr->src[IR_IMAGE_OPERANDS], items);

    struct ir_image_operands operands = {0};
    for (unsigned i = 0, next = 0; i < IR_OPERAND_COUNT; i++) {
        if (instr->image.operands >> i & 1)
            operands.at[i] = items[next++];
    }
    return operands;
}

/* Emits the instruction with these operands in place of any that it has. */
static inline ir_value ir_emit_image(struct ir_builder *b, struct ir_instr instr,
                                     const struct ir_image_operands *operands)
{
    ir_value items[IR_OPERAND_COUNT];
    unsigned count = 0;

    instr.image.operands = 0;
    for (unsigned i = 0; i < IR_OPERAND_COUNT; i++) {
        if (operands->at[i]) {
            instr.image.operands |= 1u << i;
            items[count++] = operands->at[i];
        }
    }
    instr.src[IR_IMAGE_OPERANDS] = ir_list(b, items, count);
    return ir_emit(b, instr);
}

/* Without the layer. */
static inline unsigned ir_coordinate_count(enum ir_dimension dimension)
{
    if (dimension == IR_DIMENSION_1D || dimension == IR_DIMENSION_BUFFER)
        return 1;
    return dimension == IR_DIMENSION_2D ? 2 : 3;
}

#endif
