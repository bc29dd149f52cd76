/* The inputs and system values of a fragment shader.
 *
 * IPA interpolates linearly in the window. What the header calls perspective has been divided by w
 * at each vertex, so the shader divides by the interpolated 1 / w. */
#include "compiler/nv/graphics/graphics.h"

/* IPA takes an offset in these parts of a pixel, and on a grid of sixteenths. */
#define OFFSET_UNITS 4096
#define LEAST_OFFSET (-0.5)
#define GREATEST_OFFSET (7.0 / 16)

struct location {
    enum nv_location kind;
    ir_value offset;
};

static ir_value read_attribute(struct ir_builder *b, unsigned address, enum nv_pixel_imap imap,
                               struct location location)
{
    struct nv_ir_fields fields = {
        .offset = address,
        .function = imap == NV_IMAP_CONSTANT ? NV_INTERPOLATE_CONSTANT : NV_INTERPOLATE_PASS,
        .mode = location.kind,
    };

    if (address < NV_ATTRIBUTE_MAPPED_END)
        nv_sph_set_input(b->shader->back_end, address, imap);
    return nv_ir_emit(b, (struct ir_instr){.op = IR_NV_INTERPOLATE, .src = {location.offset}},
                      fields);
}

static ir_value read_flat(struct ir_builder *b, unsigned address)
{
    return read_attribute(b, address, NV_IMAP_CONSTANT, (struct location){NV_AT_CENTER, IR_NONE});
}

static ir_value read_position(struct ir_builder *b, unsigned component, struct location location)
{
    return read_attribute(b, nv_attribute_address(IR_SLOT_POSITION, component),
                          NV_IMAP_SCREEN_LINEAR, location);
}

static ir_value interpolate(struct ir_builder *b, const struct ir_instr *instr,
                            struct location location)
{
    unsigned address = nv_attribute_address(instr->io.slot, instr->io.component);

    if (instr->io.is_linear || instr->io.slot == IR_SLOT_POINT_COORD)
        return read_attribute(b, address, NV_IMAP_SCREEN_LINEAR, location);

    ir_value w = ir_op1(b, IR_FRCP, read_position(b, 3, location));
    return ir_op2(b, IR_FMUL, read_attribute(b, address, NV_IMAP_PERSPECTIVE, location), w);
}

static ir_value fixed_point_offset(struct ir_builder *b, ir_value offset)
{
    offset = ir_op2(b, IR_FMAX, offset, ir_float(b, 32, LEAST_OFFSET));
    offset = ir_op2(b, IR_FMIN, offset, ir_float(b, 32, GREATEST_OFFSET));

    return ir_convert(b, IR_F2I, 32, ir_op2(b, IR_FMUL, offset, ir_float(b, 32, OFFSET_UNITS)));
}

static struct location at_offset(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value low = ir_op_const(b, IR_IAND, fixed_point_offset(b, x), UINT16_MAX);
    ir_value high = ir_op_const(b, IR_ISHL, fixed_point_offset(b, y), 16);

    return (struct location){NV_AT_OFFSET, ir_op2(b, IR_IOR, low, high)};
}

/* With a pass for each sample, the centroid is that of the pass: the sample. */
static struct location at_centroid_if(bool condition)
{
    return (struct location){condition ? NV_AT_CENTROID : NV_AT_CENTER, IR_NONE};
}

static ir_value read_pixel(struct ir_builder *b, enum nv_pixel value)
{
    return nv_ir_emit(b, (struct ir_instr){.op = IR_NV_PIXEL},
                      (struct nv_ir_fields){.function = value});
}

static ir_value system_value(struct ir_builder *b, enum ir_system_value value)
{
    switch (value) {
    case IR_SYSTEM_FRAG_X:
    case IR_SYSTEM_FRAG_Y:
    case IR_SYSTEM_FRAG_Z:
    case IR_SYSTEM_FRAG_W:
        return read_position(b, value - IR_SYSTEM_FRAG_X,
                             at_centroid_if(b->shader->pipeline->info->fragment.shades_samples));
    case IR_SYSTEM_FRONT_FACING:
        return read_flat(b, NV_ATTRIBUTE_FRONT_FACE);
    case IR_SYSTEM_SAMPLE_ID:
        return read_pixel(b, NV_PIXEL_SAMPLE_INDEX);
    case IR_SYSTEM_COVERAGE:
        return read_pixel(b, NV_PIXEL_COVERAGE);
    default:
        return IR_NONE;
    }
}

ir_value nv_lower_fragment(struct ir_builder *b, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_SYSTEM:
        return system_value(b, instr->index);
    case IR_LOAD_INPUT:
        return read_flat(b, nv_attribute_address(instr->io.slot, instr->io.component));
    case IR_INTERPOLATE:
        return interpolate(b, instr, at_centroid_if(instr->io.at != IR_AT_CENTRE));
    case IR_INTERPOLATE_AT:
        return interpolate(b, instr, at_offset(b, instr->src[0], instr->src[1]));
    default:
        return IR_NONE;
    }
}
