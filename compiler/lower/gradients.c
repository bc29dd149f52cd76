/* A lookup with gradients that the target cannot take finds its own level of detail. */
#include "compiler/ir/image.h"
#include "compiler/lower/expand.h"

static bool lacks_gradients(const struct target *target, const struct ir_instr *sample)
{
    unsigned extras = 1u << IR_OPERAND_COMPARE | 1u << IR_OPERAND_MIN_LOD;
    if (sample->image.dimension == IR_DIMENSION_CUBE)
        return true;
    return !target->has_all_gradients &&
           (sample->image.dimension == IR_DIMENSION_3D || sample->image.operands & extras);
}

/* Orders a direction's components so that the major axis comes last. */
static void rotate_to_face(struct ir_builder *b, ir_value x_leads, ir_value z_leads, ir_value *v)
{
    ir_value major = ir_select(b, z_leads, v[2], ir_select(b, x_leads, v[0], v[1]));
    ir_value minor = ir_select(b, x_leads, v[1], v[0]);
    v[1] = ir_select(b, z_leads, ir_select(b, x_leads, v[0], v[1]), v[2]);
    v[0] = minor;
    v[2] = major;
}

/* Turns a cube's gradients into the two on its face, by the rule for a quotient. */
static void project_gradients(struct ir_builder *b, struct ir_image_operands *operands)
{
    ir_value direction[3];
    ir_value lengths[3];
    for (unsigned i = 0; i < 3; i++) {
        direction[i] = operands->at[IR_OPERAND_X + i];
        lengths[i] = ir_op1(b, IR_FABS, direction[i]);
    }

    ir_value x_leads = ir_op2(b, IR_FLT, lengths[1], lengths[0]);
    ir_value z_leads = ir_op2(b, IR_FGE, lengths[2], ir_op2(b, IR_FMAX, lengths[0], lengths[1]));
    rotate_to_face(b, x_leads, z_leads, direction);
    ir_value inverse = ir_op1(b, IR_FRCP, direction[2]);
    ir_value scale = ir_op2(b, IR_FMUL, inverse, ir_float(b, 32, 0.5));

    for (unsigned first = IR_OPERAND_DDX; first <= IR_OPERAND_DDY; first += 3) {
        ir_value *gradient = &operands->at[first];
        rotate_to_face(b, x_leads, z_leads, gradient);

        ir_value shrink = ir_op1(b, IR_FNEG, ir_op2(b, IR_FMUL, gradient[2], inverse));
        for (unsigned i = 0; i < 2; i++) {
            ir_value change = ir_op3(b, IR_FFMA, direction[i], shrink, gradient[i]);
            gradient[i] = ir_op2(b, IR_FMUL, change, scale);
        }
    }
}

static ir_value emit_sizes(struct ir_builder *b, const struct ir_instr *sample, unsigned count)
{
    struct ir_instr query = *sample;
    query.op = IR_QUERY_SIZE;
    query.src[IR_IMAGE_SAMPLER] = IR_NONE;
    query.components = count + sample->image.is_array;
    query.image.channels = low_bits(count);

    struct ir_image_operands operands = {.at[IR_OPERAND_LOD] = ir_u32(b, 0)};
    return ir_emit_image(b, query, &operands);
}

static ir_value sample_at_level_of_gradients(struct ir_builder *b, struct ir_instr sample)
{
    struct ir_image_operands operands = ir_image_operands(b->instrs.at, &sample);
    unsigned count = ir_coordinate_count(sample.image.dimension);
    if (sample.image.dimension == IR_DIMENSION_CUBE) {
        project_gradients(b, &operands);
        count = 2;
    }

    ir_value sizes = emit_sizes(b, &sample, count);
    ir_value squares[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        const ir_value *gradient = &operands.at[axis ? IR_OPERAND_DDY : IR_OPERAND_DDX];
        for (unsigned i = 0; i < count; i++) {
            ir_value size = ir_convert(b, IR_U2F, 32, ir_extract(b, sizes, i));
            ir_value texels = ir_op2(b, IR_FMUL, gradient[i], size);
            squares[axis] = i ? ir_op3(b, IR_FFMA, texels, texels, squares[axis])
                              : ir_op2(b, IR_FMUL, texels, texels);
        }
    }

    ir_value lod = ir_op1(b, IR_FLOG2, ir_op2(b, IR_FMAX, squares[0], squares[1]));
    lod = ir_op2(b, IR_FMUL, lod, ir_float(b, 32, 0.5));
    if (operands.at[IR_OPERAND_MIN_LOD])
        lod = ir_op2(b, IR_FMAX, lod, operands.at[IR_OPERAND_MIN_LOD]);

    operands.at[IR_OPERAND_LOD] = lod;
    operands.at[IR_OPERAND_MIN_LOD] = IR_NONE;
    for (unsigned i = IR_OPERAND_DDX; i < IR_OPERAND_COUNT; i++)
        operands.at[i] = IR_NONE;
    sample.op = IR_SAMPLE_LOD;
    return ir_emit_image(b, sample, &operands);
}

ir_value lower_gradients(struct ir_builder *b, const struct ir_instr *sample)
{
    bool is_missing = lacks_gradients(b->shader->compile->target, sample);
    return is_missing ? sample_at_level_of_gradients(b, *sample) : IR_NONE;
}
