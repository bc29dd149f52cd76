/* Lowering of images and of the graphics stages for NVIDIA, where each stage is a program of its
 * own. The `back_end` of such a shader is its program header, which lowering fills in. */
#ifndef COMPILER_NV_GRAPHICS_GRAPHICS_H
#define COMPILER_NV_GRAPHICS_GRAPHICS_H

#include "compiler/nv/graphics/ir.h"
#include "hw/nv/sph.h"

/* pipeline.c: the target's entries. */
void nv_generate_graphics(struct ir_pipeline *pipeline, struct compiler_graphics_output *output);
ir_value nv_lower_instr(struct ir_builder *b, const struct ir_instr *instr);

/* The parts of that hook. */
ir_value nv_lower_image(struct ir_builder *b, const struct ir_instr *instr);
ir_value nv_lower_fragment(struct ir_builder *b, const struct ir_instr *instr);
ir_value nv_lower_attribute(struct ir_builder *b, const struct ir_instr *instr);

/* Gives each store and emission of a geometry shader the vertex that is being written. */
void nv_thread_vertices(struct ir_shader *shader);

/* header.c */

/* All that follows from the pipeline's execution modes and the stage's colours. */
struct nv_sph nv_begin_header(const struct ir_shader *shader);

/* Notes that the shader reads or writes a word, or for a patch that it has room for it. */
void nv_declare_attribute(struct nv_sph *header, unsigned address, enum nv_attributes kind);

/* The address of one of ir/stage.h's words. */
unsigned nv_attribute_address(unsigned slot, unsigned component);

#endif
