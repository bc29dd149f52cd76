/* The fields and sources of the instructions in ir/opcodes_nv.def, which stand for one machine
 * instruction each. Lowering does the arithmetic on their operands, and selection places them. */
#ifndef COMPILER_NV_GRAPHICS_IR_H
#define COMPILER_NV_GRAPHICS_IR_H

#include "compiler/ir/builder.h"
#include "hw/nv/isa/texture.h"

/* All but the last two are as in struct nv_instr. */
struct nv_ir_fields {
    uint16_t offset;
    uint8_t op;
    uint8_t function;
    uint8_t mode;
    uint8_t dimension;
    bool has_extra_argument; /* a sample's index for TLD, and a reference for the others */
    uint8_t zero;            /* leaves no padding, since the builder compares these bytes */
};
_Static_assert(sizeof(struct nv_ir_fields) == sizeof(((struct ir_instr *)0)->own),
               "the fields fill an instruction's own bytes");

/* Of textures and surfaces. */
enum nv_image_source {
    NV_IMAGE_HANDLE,
    NV_IMAGE_ARGUMENTS, /* a list: a texture's as texture.h has them, without the handle */
    NV_IMAGE_DATA,
};

/* Of attributes. */
enum nv_attribute_source {
    NV_ATTRIBUTE_VERTEX, /* or IR_NONE */
    NV_ATTRIBUTE_DATA,
};

static inline struct nv_ir_fields nv_ir_fields(const struct ir_instr *instr)
{
    struct nv_ir_fields fields;
    memcpy(&fields, instr->own, sizeof(fields));
    return fields;
}

static inline ir_value nv_ir_emit(struct ir_builder *b, struct ir_instr instr,
                                  struct nv_ir_fields fields)
{
    memcpy(instr.own, &fields, sizeof(fields));
    return ir_emit(b, instr);
}

/* The modifiers that decide a texture instruction's arguments. */
static inline struct nv_modifiers nv_texture_modifiers(struct nv_ir_fields fields)
{
    uint32_t extra = fields.op == NV_TLD ? NV_MS : NV_DC;

    return (struct nv_modifiers){
        .flags = fields.has_extra_argument ? extra : 0,
        .function = fields.function,
        .mode = fields.mode,
        .dimension = fields.dimension,
    };
}

#endif
