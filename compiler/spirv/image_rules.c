/* Which images and operands suit each instruction. The back ends have code for no others. */
#include "compiler/spirv/image_rules.h"

#define COMPARE (1U << IR_OPERAND_COMPARE)
#define LOD (1U << IR_OPERAND_LOD)
#define SAMPLE (1U << IR_OPERAND_SAMPLE)
#define MIN_LOD (1U << IR_OPERAND_MIN_LOD)
#define OFFSETS (1U << IR_OPERAND_OFFSETS)
#define GRADIENTS (1U << IR_OPERAND_DDX)

static void check_type(struct spv_reader *r, const struct spv_image *image)
{
    if (image->is_multisampled && image->dim != SpvDim2D && image->dim != SpvDimSubpassData)
        spv_fail(r, "only a 2D image can be multisampled");
    if (image->is_array && (image->dim == SpvDim3D || image->dim == SpvDimBuffer))
        spv_fail(r, "a 3D image or a texel buffer cannot have layers");
}

static void check_use(struct spv_reader *r, const struct spv_image *image,
                      const struct ir_instr *instr)
{
    if (instr->src[IR_IMAGE_SAMPLER] && (image->is_multisampled || image->dim == SpvDimBuffer))
        spv_fail(r, "a multisampled image or a texel buffer cannot be sampled");
    if (instr->op == IR_GATHER && image->dim != SpvDim2D && image->dim != SpvDimCube)
        spv_fail(r, "a gather needs a 2D image or a cube");
    if (instr->op == IR_FETCH && image->dim == SpvDimCube)
        spv_fail(r, "a cube cannot be fetched from");
}

static void check_operands(struct spv_reader *r, const struct ir_instr *instr,
                           const struct ir_image_operands *operands)
{
    static const uint16_t taken[IR_OP_COUNT] = {
        [IR_SAMPLE] = COMPARE | LOD | MIN_LOD | OFFSETS,
        [IR_SAMPLE_LOD] = COMPARE | LOD | OFFSETS,
        [IR_SAMPLE_GRADIENT] = COMPARE | MIN_LOD | OFFSETS | GRADIENTS,
        [IR_GATHER] = COMPARE | OFFSETS,
        [IR_FETCH] = LOD | SAMPLE,
        [IR_IMAGE_LOAD] = SAMPLE,
        [IR_IMAGE_STORE] = SAMPLE,
        [IR_IMAGE_ATOMIC] = SAMPLE | COMPARE,
        [IR_QUERY_SIZE] = LOD,
    };
    static const char *const names[] = {
        [IR_OPERAND_COMPARE] = "Dref",   [IR_OPERAND_LOD] = "Lod or Bias",
        [IR_OPERAND_SAMPLE] = "Sample",  [IR_OPERAND_MIN_LOD] = "MinLod",
        [IR_OPERAND_OFFSETS] = "Offset", [IR_OPERAND_DDX] = "Grad",
    };

    unsigned allowed = taken[instr->op] & (instr->image.is_multisampled ? ~0U : ~SAMPLE);
    for (unsigned operand = IR_OPERAND_COMPARE; operand <= IR_OPERAND_DDX; operand++) {
        if (operands->at[operand] && !(allowed >> operand & 1))
            spv_fail(r, "%s does not suit the image or the instruction", names[operand]);
    }
}

void spv_check_lookup(struct spv_reader *r, const struct spv_image *image,
                      const struct ir_instr *instr, const struct ir_image_operands *operands)
{
    check_type(r, image);
    check_use(r, image, instr);
    check_operands(r, instr, operands);
}
