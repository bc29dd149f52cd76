/* The inputs, outputs and system values of the stages before the rasteriser. */
#include "compiler/ir/rewrite.h"
#include "compiler/nv/graphics/graphics.h"

static ir_value read_special(struct ir_builder *b, enum nv_special special)
{
    return nv_ir_emit(b, (struct ir_instr){.op = IR_NV_SPECIAL},
                      (struct nv_ir_fields){.function = special});
}

static ir_value byte_of(struct ir_builder *b, ir_value word, unsigned index)
{
    return ir_bit_field(b, word, 8 * index, 8);
}

/* The warp's primitives list their vertices one after another, in a map. */
static ir_value input_vertex(struct ir_builder *b, ir_value index)
{
    ir_value info = read_special(b, NV_SR_INVOCATION_INFO);
    ir_value first = ir_op2(b, IR_IMUL, byte_of(b, info, 0), byte_of(b, info, 2));

    return ir_op1(b, IR_NV_MAP_VERTEX, ir_op2(b, IR_IADD, first, index));
}

/* A load names an output vertex by the lane that writes it. */
static ir_value output_vertex(struct ir_builder *b, ir_value index)
{
    ir_value invocation = read_special(b, NV_SR_INVOCATION_ID);
    ir_value lane = ir_system(b, IR_SYSTEM_LANE_ID);

    return ir_op2(b, IR_IADD, lane, ir_op2(b, IR_ISUB, index, invocation));
}

static ir_value load_words(struct ir_builder *b, struct nv_ir_fields fields, unsigned count,
                           ir_value vertex)
{
    for (unsigned i = 0; i < count; i++)
        nv_declare_attribute(b->shader->back_end, fields.offset + 4 * i, fields.mode);

    struct ir_instr load = {.op = IR_NV_INPUTS, .bits = 32, .components = count, .src = {vertex}};
    return nv_ir_emit(b, load, fields);
}

/* Loads a word together with the neighbours that the stage also reads. A load starts at a multiple
 * of its size, where three words count as four. */
static ir_value load_with_neighbours(struct ir_builder *b, const struct ir_instr *instr,
                                     struct nv_ir_fields fields, ir_value vertex)
{
    unsigned component = instr->io.component;
    unsigned read = b->shader->inputs.components[instr->io.slot] | 1U << component;
    unsigned first = 0;
    unsigned count = lowest_bit(~read);

    if (component >= count) {
        first = align_down(component, 2);
        count = 2;
        if ((read >> first & low_bits(count)) != low_bits(count))
            return load_words(b, fields, 1, vertex);
    }

    fields.offset -= 4 * (component - first);
    return ir_extract(b, load_words(b, fields, count, vertex), component - first);
}

static struct nv_ir_fields place_of(const struct ir_instr *instr)
{
    bool is_of_patch = instr->io.slot >= IR_SLOT_TESS_OUTER;
    struct nv_ir_fields fields = {
        .offset = nv_attribute_address(instr->io.slot, instr->io.component),
    };

    if (instr->op == IR_LOAD_INPUT)
        fields.mode = is_of_patch ? NV_PATCH_INPUTS : NV_INPUTS;
    else
        fields.mode = is_of_patch ? NV_PATCH_OUTPUTS : NV_OUTPUTS;
    return fields;
}

static ir_value load_input(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value index = instr->src[IR_IO_VERTEX];

    return load_with_neighbours(b, instr, place_of(instr),
                                index ? input_vertex(b, index) : IR_NONE);
}

static ir_value access_output(struct ir_builder *b, const struct ir_instr *instr, enum ir_op op,
                              ir_value vertex)
{
    struct nv_ir_fields fields = place_of(instr);
    struct ir_instr access = {
        .op = op,
        .space = instr->space,
        .src = {vertex, op == IR_NV_STORE_OUTPUT ? instr->src[IR_IO_DATA] : IR_NONE},
    };

    nv_declare_attribute(b->shader->back_end, fields.offset, fields.mode);
    return nv_ir_emit(b, access, fields);
}

static ir_value load_output(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value index = instr->src[IR_IO_VERTEX];

    return access_output(b, instr, IR_NV_LOAD_OUTPUT, index ? output_vertex(b, index) : IR_NONE);
}

static ir_value load_built_in(struct ir_builder *b, enum nv_attribute attribute)
{
    return load_words(b, (struct nv_ir_fields){.offset = attribute}, 1, IR_NONE);
}

/* The tessellator leaves the coordinates among the lane's outputs. */
static ir_value tessellation_coordinate(struct ir_builder *b, unsigned axis)
{
    struct nv_ir_fields fields = {
        .offset = NV_ATTRIBUTE_TESSELLATION_EVALUATION_POINT,
        .mode = NV_OUTPUTS,
    };
    return ir_extract(b, load_words(b, fields, 2, ir_system(b, IR_SYSTEM_LANE_ID)), axis);
}

static ir_value system_value(struct ir_builder *b, enum ir_system_value value)
{
    switch (value) {
    case IR_SYSTEM_VERTEX_INDEX:
        return load_built_in(b, NV_ATTRIBUTE_VERTEX_ID);
    case IR_SYSTEM_INSTANCE_ID:
        return load_built_in(b, NV_ATTRIBUTE_INSTANCE_ID);
    case IR_SYSTEM_PRIMITIVE_ID:
        return load_built_in(b, NV_ATTRIBUTE_PRIMITIVE_ID);
    case IR_SYSTEM_INVOCATION_ID:
        return read_special(b, NV_SR_INVOCATION_ID);
    case IR_SYSTEM_TESS_U:
    case IR_SYSTEM_TESS_V:
        return tessellation_coordinate(b, value - IR_SYSTEM_TESS_U);
    default:
        return IR_NONE;
    }
}

ir_value nv_lower_attribute(struct ir_builder *b, const struct ir_instr *instr)
{
    bool is_patch_vertex =
        b->shader->stage == COMPILER_STAGE_TESS_CONTROL && instr->io.slot < IR_SLOT_TESS_OUTER;

    switch (instr->op) {
    case IR_SYSTEM:
        return system_value(b, instr->index);
    case IR_LOAD_INPUT:
        return load_input(b, instr);
    case IR_LOAD_OUTPUT:
        return load_output(b, instr);
    case IR_STORE_OUTPUT:
        access_output(b, instr, IR_NV_STORE_OUTPUT,
                      is_patch_vertex ? read_special(b, NV_SR_INVOCATION_ID) : IR_NONE);
        return IR_REPLACED;
    default:
        return IR_NONE;
    }
}

/* ---- Geometry shaders ---- */

static void output(struct ir_builder *b, ir_var vertex, enum nv_output kind, unsigned stream)
{
    struct ir_instr out = {.op = IR_NV_OUT, .src = {ir_get(b, vertex)}};

    ir_set(b, vertex, nv_ir_emit(b, out, (struct nv_ir_fields){.function = kind, .mode = stream}));
}

static bool ends_primitive(const struct ir_shader *shader, uint32_t at, unsigned stream)
{
    return at < shader->instrs.count && ir_at(shader, at)->op == IR_END_PRIMITIVE &&
           ir_at(shader, at)->index == stream;
}

void nv_thread_vertices(struct ir_shader *shader)
{
    struct ir_rewriter rw = ir_rewrite_begin(shader);
    ir_var vertex = ir_new_var(rw.b, 32);
    ir_set(rw.b, vertex, ir_u32(rw.b, 0));

    for (uint32_t at = 1; at < shader->instrs.count;) {
        const struct ir_instr *instr = ir_at(shader, at);

        if (instr->op == IR_STORE_OUTPUT) {
            struct ir_instr store = ir_rewrite_sources(&rw, at++);
            access_output(rw.b, &store, IR_NV_STORE_OUTPUT, ir_get(rw.b, vertex));
        } else if (instr->op == IR_EMIT_VERTEX) {
            bool cuts = ends_primitive(shader, at + 1, instr->index);
            output(rw.b, vertex, cuts ? NV_OUTPUT_EMIT_THEN_CUT : NV_OUTPUT_EMIT, instr->index);
            at += 1 + cuts;
        } else if (instr->op == IR_END_PRIMITIVE) {
            output(rw.b, vertex, NV_OUTPUT_CUT, 0);
            at++;
        } else {
            at = ir_rewrite_copy(&rw, at);
        }
    }

    output(rw.b, vertex, NV_OUTPUT_FINAL, 0);
    ir_rewrite_finish(&rw);
}
