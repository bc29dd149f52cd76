/* The size, levels and samples of an image, which scalar arithmetic finds in its descriptor. */
#include "compiler/amd/stages/stages.h"
#include "compiler/ir/image.h"
#include "hw/amd/image_descriptors.h"
#include "hw/amd/pm4/descriptors.h"
#include "hw/surface.h"

static ir_value read_field(struct ir_builder *b, ir_value descriptor, unsigned word, unsigned field)
{
    return amd_field(b, ir_extract(b, descriptor, word), field);
}

#define READ(b, descriptor, word, name) \
    read_field(b, descriptor, word, SQ_IMG_RSRC_WORD##word##__##name)

static ir_value unless_null(struct ir_builder *b, ir_value descriptor, ir_value answer)
{
    if (!b->shader->compile->input->null_descriptors)
        return answer;

    ir_value is_null = ir_op_const(b, IR_IEQ, ir_extract(b, descriptor, 1), 0);
    return ir_select(b, is_null, ir_u32(b, 0), answer);
}

static ir_value count_layers(struct ir_builder *b, const struct ir_instr *query)
{
    ir_value descriptor = query->src[IR_IMAGE_DESCRIPTOR];
    ir_value span =
        ir_op2(b, IR_ISUB, READ(b, descriptor, 4, DEPTH), READ(b, descriptor, 4, BASE_ARRAY));
    ir_value layers = ir_op_const(b, IR_IADD, span, 1);

    if (query->image.dimension == IR_DIMENSION_CUBE)
        return ir_op_const(b, IR_UDIV, layers, CUBE_FACES);
    return layers;
}

static ir_value find_size(struct ir_builder *b, const struct ir_instr *query)
{
    ir_value descriptor = query->src[IR_IMAGE_DESCRIPTOR];
    if (query->image.dimension == IR_DIMENSION_BUFFER)
        return ir_extract(b, descriptor, IR_DESCRIPTOR_SIZE);

    ir_value lod = ir_image_operands(b->instrs.at, query).at[IR_OPERAND_LOD];
    ir_value level = READ(b, descriptor, 3, BASE_LEVEL);
    if (lod)
        level = ir_op2(b, IR_IADD, level, lod);

    ir_value sizes[4] = {
        amd_multiply_add(b, READ(b, descriptor, 2, WIDTH_HI),
                         FIELD_MAX(SQ_IMG_RSRC_WORD1__WIDTH_LO) + 1,
                         READ(b, descriptor, 1, WIDTH_LO)),
        READ(b, descriptor, 2, HEIGHT),
        READ(b, descriptor, 4, DEPTH),
    };
    unsigned count = query->components - query->image.is_array;

    for (unsigned i = 0; i < count; i++) {
        sizes[i] = ir_op_const(b, IR_IADD, sizes[i], 1);
        if (!query->image.is_multisampled)
            sizes[i] = ir_op_const(b, IR_UMAX, ir_op2(b, IR_USHR, sizes[i], level), 1);
    }
    if (query->image.is_array)
        sizes[count++] = count_layers(b, query);

    for (unsigned i = 0; i < count; i++)
        sizes[i] = unless_null(b, descriptor, sizes[i]);
    return ir_vector(b, sizes, count);
}

/* A multisampled image has the logarithm of its samples in place of its last level. */
static ir_value count_levels_or_samples(struct ir_builder *b, const struct ir_instr *query)
{
    ir_value descriptor = query->src[IR_IMAGE_DESCRIPTOR];
    ir_value last = READ(b, descriptor, 3, LAST_LEVEL);
    ir_value count = ir_u32(b, 1);

    if (query->op == IR_QUERY_SAMPLES)
        count = ir_op2(b, IR_ISHL, count, last);
    else if (!query->image.is_multisampled)
        count =
            ir_op2(b, IR_IADD, ir_op2(b, IR_ISUB, last, READ(b, descriptor, 3, BASE_LEVEL)), count);
    return unless_null(b, descriptor, count);
}

ir_value amd_lower_queries(struct ir_builder *b, const struct ir_instr *instr)
{
    if (instr->op == IR_QUERY_SIZE)
        return find_size(b, instr);
    if (instr->op == IR_QUERY_LEVELS || instr->op == IR_QUERY_SAMPLES)
        return count_levels_or_samples(b, instr);
    return IR_NONE;
}
