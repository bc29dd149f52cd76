/* From the instructions of ir/image.h to NVIDIA's texture and surface instructions. */
#include "compiler/ir/image.h"
#include "compiler/nv/graphics/graphics.h"
#include "hw/nv/layout.h"

/* A level of detail is a fixed-point number, of 4 and 8 bits in an argument. */
#define LOD_UNITS 256
#define GREATEST_LOD 0xfff

#define OFFSET_BITS 4

/* The descriptor of an image with its sampler; see compiler.h. */
#define COMBINED_B 16
#define COMBINED_SAMPLER_B 8

#define QUERIED_SAMPLES_CHANNEL 2
#define QUERIED_LEVELS_CHANNEL 3

/* An instruction that is being lowered. */
struct lookup {
    struct ir_builder *b;
    const struct ir_instr *instr;
    struct ir_image_operands operands;
    struct nv_ir_fields fields;
    ir_value arguments[NV_ARGUMENT_COUNT];
};

static enum nv_dimension dimension_of(const struct ir_instr *instr)
{
    bool is_array = instr->image.is_array;

    switch (instr->image.dimension) {
    case IR_DIMENSION_2D:
        return is_array ? NV_DIMENSION_2D_ARRAY : NV_DIMENSION_2D;
    case IR_DIMENSION_3D:
        return NV_DIMENSION_3D;
    case IR_DIMENSION_CUBE:
        return is_array ? NV_DIMENSION_CUBE_ARRAY : NV_DIMENSION_CUBE;
    default:
        return is_array ? NV_DIMENSION_1D_ARRAY : NV_DIMENSION_1D;
    }
}

/* Whether these are the loads of the two parts of one combined descriptor. */
static bool are_combined(const struct ir_instr *image, const struct ir_instr *sampler)
{
    return image->op == IR_LOAD && sampler->op == IR_LOAD && image->align_B >= COMBINED_B &&
           image->src[IR_BASE] == sampler->src[IR_BASE] &&
           image->src[IR_OFFSET] == sampler->src[IR_OFFSET] &&
           sampler->offset_B == image->offset_B + COMBINED_SAMPLER_B;
}

static ir_value handle_of(const struct lookup *l)
{
    ir_value image = l->instr->src[IR_IMAGE_DESCRIPTOR];
    ir_value sampler = l->instr->src[IR_IMAGE_SAMPLER];

    if (!sampler)
        return ir_extract(l->b, image, 0);
    if (!are_combined(ir_def(l->b, image), ir_def(l->b, sampler)))
        return ir_op2(l->b, IR_IOR, ir_extract(l->b, image, 0), sampler);

    struct ir_instr handle = *ir_def(l->b, sampler);
    handle.offset_B += (int32_t)sizeof(uint32_t);
    handle.align_B = sizeof(uint32_t);
    return ir_emit(l->b, handle);
}

/* How many columns (axis 0) or rows of samples a pixel of a storage image has, as a power of 2. */
static ir_value sample_shift(const struct lookup *l, unsigned axis)
{
    return ir_bit_field(l->b, ir_extract(l->b, l->instr->src[IR_IMAGE_DESCRIPTOR], 1),
                        axis ? NV_SAMPLE_MAP_Y_SHIFT_BIT : NV_SAMPLE_MAP_X_SHIFT_BIT,
                        NV_SAMPLE_MAP_Y_SHIFT_BIT - NV_SAMPLE_MAP_X_SHIFT_BIT);
}

/* ---- Textures ---- */

static ir_value emit_texture(const struct lookup *l, unsigned components)
{
    struct nv_modifiers modifiers = nv_texture_modifiers(l->fields);
    struct nv_arguments order = nv_texture_arguments(l->fields.op, &modifiers, false);
    ir_value items[NV_ARGUMENT_COUNT];
    unsigned count = 0;

    for (unsigned source = 0; source < 2; source++) {
        for (unsigned i = 0; i < order.counts[source]; i++) {
            ir_value argument = l->arguments[order.at[source][i]];
            items[count++] = argument ? argument : ir_u32(l->b, 0);
        }
    }

    struct ir_instr texture = {
        .op = ir_has(l->instr, IR_NEEDS_QUAD) ? IR_NV_SAMPLE : IR_NV_TEXTURE,
        .flags = l->instr->flags,
        .space = l->instr->space,
        .bits = 32,
        .components = components,
        .src = {handle_of(l), ir_list(l->b, items, count)},
    };
    return nv_ir_emit(l->b, texture, l->fields);
}

/* The texture unit takes a point on the cube's surface. */
static void project_onto_cube(struct ir_builder *b, ir_value direction[3])
{
    ir_value major = ir_op1(b, IR_FABS, direction[0]);
    for (unsigned i = 1; i < 3; i++)
        major = ir_op2(b, IR_FMAX, major, ir_op1(b, IR_FABS, direction[i]));

    ir_value scale = ir_op1(b, IR_FRCP, major);
    for (unsigned i = 0; i < 3; i++)
        direction[i] = ir_op2(b, IR_FMUL, direction[i], scale);
}

static void take_coordinates(struct lookup *l)
{
    ir_value layer = l->operands.at[IR_OPERAND_LAYER];

    l->fields.dimension = dimension_of(l->instr);
    for (unsigned i = 0; i < 3; i++)
        l->arguments[NV_ARGUMENT_X + i] = l->operands.at[IR_OPERAND_X + i];
    if (l->instr->image.dimension == IR_DIMENSION_CUBE)
        project_onto_cube(l->b, &l->arguments[NV_ARGUMENT_X]);

    if (layer && l->instr->op == IR_FETCH)
        l->arguments[NV_ARGUMENT_LAYER] = ir_op_const(l->b, IR_UMIN, layer, UINT16_MAX);
    else if (layer)
        l->arguments[NV_ARGUMENT_LAYER] = ir_op1(l->b, IR_NV_LAYER, layer);
}

static void put_above_layer(struct lookup *l, ir_value value)
{
    ir_value *layer = &l->arguments[NV_ARGUMENT_LAYER];
    ir_value shifted = ir_op_const(l->b, IR_ISHL, value, 16);

    *layer = *layer ? ir_op2(l->b, IR_IOR, *layer, shifted) : shifted;
}

static void take_offsets(struct lookup *l)
{
    ir_value bytes = l->operands.at[IR_OPERAND_OFFSETS];
    if (!bytes)
        return;

    l->fields.mode = NV_OFFSETS_SHARED;
    if (l->fields.op == NV_TLD4) {
        l->arguments[NV_ARGUMENT_OFFSETS] = bytes;
        return;
    }

    ir_value packed = ir_u32(l->b, 0);
    for (unsigned i = 0; i < ir_coordinate_count(l->instr->image.dimension); i++) {
        ir_value offset = ir_bit_field(l->b, bytes, 8 * i, OFFSET_BITS);
        packed = ir_op2(l->b, IR_IOR, packed,
                        ir_op_const(l->b, IR_ISHL, offset, (uint64_t)OFFSET_BITS * i));
    }

    if (l->fields.op == NV_TXD)
        put_above_layer(l, packed);
    else
        l->arguments[NV_ARGUMENT_OFFSETS] = packed;
}

static enum nv_lod take_explicit_lod(struct lookup *l)
{
    ir_value lod = l->operands.at[IR_OPERAND_LOD];

    if (!lod || (ir_is_const(l->b, lod) && !ir_def(l->b, lod)->constant))
        return NV_LOD_ZERO;

    l->arguments[NV_ARGUMENT_LOD] = lod;
    return NV_LOD_EXPLICIT;
}

static enum nv_lod take_implicit_lod(struct lookup *l)
{
    struct ir_builder *b = l->b;
    ir_value bias = l->operands.at[IR_OPERAND_LOD];
    ir_value least = l->operands.at[IR_OPERAND_MIN_LOD];

    l->arguments[NV_ARGUMENT_LOD] = bias;
    if (!least)
        return bias ? NV_LOD_BIAS : NV_LOD_AUTO;

    ir_value fixed =
        ir_convert(b, IR_F2U, 32, ir_op2(b, IR_FMUL, least, ir_float(b, 32, LOD_UNITS)));
    put_above_layer(l, ir_op_const(b, IR_UMIN, fixed, GREATEST_LOD));
    return bias ? NV_LOD_BIAS_CLAMP : NV_LOD_CLAMP;
}

static void take_gradients(struct lookup *l)
{
    for (unsigned i = 0; i < 2; i++) {
        l->arguments[NV_ARGUMENT_DXDX + 2 * i] = l->operands.at[IR_OPERAND_DDX + i];
        l->arguments[NV_ARGUMENT_DXDY + 2 * i] = l->operands.at[IR_OPERAND_DDY + i];
    }
}

static ir_value look_up(struct lookup *l)
{
    const ir_value *operands = l->operands.at;

    take_coordinates(l);
    l->arguments[NV_ARGUMENT_REFERENCE] = operands[IR_OPERAND_COMPARE];
    l->arguments[NV_ARGUMENT_SAMPLE] = operands[IR_OPERAND_SAMPLE];
    l->fields.has_extra_argument = operands[IR_OPERAND_COMPARE] || operands[IR_OPERAND_SAMPLE];

    if (l->instr->op == IR_SAMPLE) {
        l->fields.op = NV_TEX;
        l->fields.function = take_implicit_lod(l);
    } else if (l->instr->op == IR_GATHER) {
        l->fields.op = NV_TLD4;
        l->fields.function = l->instr->image.component;
    } else if (l->instr->op == IR_SAMPLE_GRADIENT) {
        l->fields.op = NV_TXD;
        take_gradients(l);
    } else {
        l->fields.op = l->instr->op == IR_FETCH ? NV_TLD : NV_TEX;
        l->fields.function = take_explicit_lod(l);
    }

    take_offsets(l);
    return emit_texture(l, l->instr->components);
}

static bool suits_txd(const struct lookup *l)
{
    return l->instr->image.dimension <= IR_DIMENSION_2D && !l->operands.at[IR_OPERAND_COMPARE] &&
           !l->operands.at[IR_OPERAND_MIN_LOD];
}

/* ---- Queries ---- */

static ir_value query_lod(struct lookup *l)
{
    struct ir_builder *b = l->b;

    take_coordinates(l);
    l->fields.op = NV_TMML;
    ir_value fixed = emit_texture(l, 2);

    ir_value unclamped = ir_convert(b, IR_SEXT, 32, ir_low(b, ir_extract(b, fixed, 0)));
    ir_value results[] = {ir_bit_field(b, ir_extract(b, fixed, 1), 0, 16), unclamped};
    for (unsigned i = 0; i < 2; i++)
        results[i] = ir_op2(b, IR_FMUL, ir_convert(b, IR_I2F, 32, results[i]),
                            ir_float(b, 32, 1.0 / LOD_UNITS));

    return ir_vector(b, results, 2);
}

static ir_value query(struct lookup *l, enum nv_query what)
{
    l->fields = (struct nv_ir_fields){.op = NV_TXQ, .function = what};
    l->arguments[NV_ARGUMENT_LOD] = l->operands.at[IR_OPERAND_LOD];
    return emit_texture(l, 4);
}

/* The header of a multisampled storage image counts samples. */
static ir_value query_size(struct lookup *l)
{
    ir_value all = query(l, NV_QUERY_DIMENSION);
    ir_value sizes[3];

    for (unsigned i = 0; i < l->instr->components; i++) {
        sizes[i] = ir_extract(l->b, all, i);
        if (l->instr->image.is_multisampled && i < 2)
            sizes[i] = ir_op2(l->b, IR_USHR, sizes[i], sample_shift(l, i));
    }

    return ir_vector(l->b, sizes, l->instr->components);
}

/* ---- Surfaces ---- */

/* To a surface instruction, the samples of a pixel are a small grid of texels. */
static void find_sample(const struct lookup *l, ir_value position[2])
{
    struct ir_builder *b = l->b;
    ir_value sample = l->operands.at[IR_OPERAND_SAMPLE];
    ir_value place = ir_op2(b, IR_USHR, ir_extract(b, l->instr->src[IR_IMAGE_DESCRIPTOR], 1),
                            ir_op_const(b, IR_IMUL, sample, NV_SAMPLE_MAP_ENTRY_BITS));
    const ir_value within[] = {
        ir_bit_field(b, place, 0, NV_SAMPLE_MAP_COLUMN_BITS),
        ir_bit_field(b, place, NV_SAMPLE_MAP_COLUMN_BITS,
                     NV_SAMPLE_MAP_ENTRY_BITS - NV_SAMPLE_MAP_COLUMN_BITS),
    };

    /* The shift must not bring a coordinate that is out of bounds back in. */
    for (unsigned axis = 0; axis < 2; axis++) {
        ir_value pixel = ir_op_const(b, IR_UMIN, position[axis], UINT16_MAX);
        position[axis] =
            ir_op2(b, IR_IOR, ir_op2(b, IR_ISHL, pixel, sample_shift(l, axis)), within[axis]);
    }

    ir_value count_shift = ir_op2(b, IR_IADD, sample_shift(l, 0), sample_shift(l, 1));
    ir_value exists = ir_op_const(b, IR_IEQ, ir_op2(b, IR_USHR, sample, count_shift), 0);
    position[0] = ir_select(b, exists, position[0], ir_u32(b, UINT32_MAX));
}

static ir_value access_surface(struct lookup *l, enum ir_op op, ir_value data)
{
    const struct ir_instr *instr = l->instr;
    unsigned count = ir_coordinate_count(instr->image.dimension);
    ir_value position[4];

    memcpy(position, &l->operands.at[IR_OPERAND_X], count * sizeof(*position));
    if (instr->image.is_array)
        position[count++] = l->operands.at[IR_OPERAND_LAYER];
    if (l->operands.at[IR_OPERAND_SAMPLE])
        find_sample(l, position);

    struct ir_instr access = {
        .op = op,
        .flags = instr->flags,
        .space = instr->space,
        .bits = instr->bits,
        .components = instr->components,
        .src = {handle_of(l), ir_list(l->b, position, count), data},
    };
    l->fields.dimension =
        instr->image.dimension == IR_DIMENSION_BUFFER ? NV_DIMENSION_BUFFER : dimension_of(instr);
    return nv_ir_emit(l->b, access, l->fields);
}

/* `function` is still an enum ir_atomic. */
static ir_value access_atomically(struct lookup *l)
{
    ir_value data = l->instr->src[IR_IMAGE_DATA];

    if (l->instr->image.atomic == IR_ATOMIC_COMPARE_SWAP)
        data = ir_vector(l->b, (const ir_value[]){l->operands.at[IR_OPERAND_COMPARE], data}, 2);

    l->fields.function = l->instr->image.atomic;
    return access_surface(l, IR_NV_SURFACE_ATOMIC, data);
}

ir_value nv_lower_image(struct ir_builder *b, const struct ir_instr *instr)
{
    struct lookup l = {.b = b, .instr = instr, .operands = ir_image_operands(b->instrs.at, instr)};

    switch (instr->op) {
    case IR_SAMPLE_GRADIENT:
        return suits_txd(&l) ? look_up(&l) : IR_NONE;
    case IR_IMAGE_LOAD:
        return access_surface(&l, IR_NV_SURFACE_LOAD, IR_NONE);
    case IR_IMAGE_STORE:
        access_surface(&l, IR_NV_SURFACE_STORE, instr->src[IR_IMAGE_DATA]);
        return IR_REPLACED;
    case IR_IMAGE_ATOMIC:
        return access_atomically(&l);
    case IR_QUERY_LOD:
        return query_lod(&l);
    case IR_QUERY_SIZE:
        return query_size(&l);
    case IR_QUERY_LEVELS:
        return ir_extract(b, query(&l, NV_QUERY_DIMENSION), QUERIED_LEVELS_CHANNEL);
    case IR_QUERY_SAMPLES:
        return ir_extract(b, query(&l, NV_QUERY_TEXTURE_TYPE), QUERIED_SAMPLES_CHANNEL);
    default:
        return look_up(&l);
    }
}
