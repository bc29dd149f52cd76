/* From Vulkan's graphics stages to the programs of the hardware's, all in the IR.
 *
 * A program is a new shader, into which one or two stages are inlined between the code that the
 * hardware stage needs. The builder's hook replaces their inputs, outputs and system values on the
 * way. What comes out has only the opcodes of compute, images, derivatives and opcodes_amd.def. */
#ifndef COMPILER_AMD_STAGES_STAGES_H
#define COMPILER_AMD_STAGES_STAGES_H

#include "compiler/amd/operations.h"
#include "compiler/ir/rewrite.h"
#include "hw/amd/isa/wave_state.h"

#define AMD_STAGE_LANES 64
#define AMD_SLOT_B 16

/* The launch VGPRs of a vertex or evaluation stage, which depend on where it runs. */
struct amd_vertex_registers {
    uint8_t vertex_id;
    uint8_t instance_id;
    uint8_t primitive_id;

    uint8_t tess_u; /* v follows */
    uint8_t patch_in_group;
    uint8_t patch_offset_sgpr;
};

/* The program that is being made. */
struct amd_stages {
    struct amd_launch launch; /* first, because the shader's `back_end` is both */
    struct ir_shader *shader;
    struct ir_builder *b;
    const struct ir_pipeline *pipeline;
    const struct compiler_graphics_state *state;

    const struct ir_shader *stage; /* the one being inlined */
    struct amd_vertex_registers registers;
    ir_value attributes[COMPILER_MAX_ATTRIBUTES][4];
    ir_value outputs[IR_SLOT_TESS_OUTER][4]; /* IR_NONE where nothing was stored */
    ir_var emitted[COMPILER_MAX_STREAMS];    /* the vertices that a geometry stage has emitted */
};

typedef ir_value (*amd_stage_hook)(struct ir_builder *b, const struct ir_instr *instr);

static inline struct amd_stages *amd_stages_of(const struct ir_builder *b)
{
    return b->shader->back_end;
}

/* ---- programs.c ---- */

/* Fills in a shader for each program, at the index where the output wants it; the others are NULL.
 * They have yet to go through postprocess. */
void amd_lower_stages(struct ir_pipeline *pipeline,
                      struct ir_shader *programs[COMPILER_STAGE_COUNT]);

/* Makes a program of a shader, or of a new one if that is NULL. The second also begins to build. */
struct amd_stages *amd_plan_program(const struct ir_pipeline *pipeline,
                                    enum compiler_amd_stage hardware_stage, uint32_t stages,
                                    struct ir_shader *shader);
struct amd_stages *amd_begin_program(const struct ir_pipeline *pipeline,
                                     enum compiler_amd_stage hardware_stage, uint32_t stages);
struct ir_shader *amd_finish_stages(struct amd_stages *p);

void amd_inline_stage(struct amd_stages *p, enum compiler_stage stage, amd_stage_hook hook);

/* Inlines a vertex or evaluation stage, which leaves its outputs in `p->outputs`. */
void amd_inline_vertex_stage(struct amd_stages *p, enum compiler_stage stage,
                             struct amd_vertex_registers registers);

/* The same for the first half of GS or NGG, whichever stage that is. */
enum compiler_stage amd_export_stage(const struct ir_pipeline *pipeline);
void amd_inline_export_stage(struct amd_stages *p);

/* Hands `p->outputs` to the second half of a merged program, as slots in LDS without gaps. */
void amd_store_outputs(struct amd_stages *p, ir_value offset, unsigned align_B);

/* ---- emit.c: small pieces of IR ---- */

ir_value amd_sgpr(struct ir_builder *b, unsigned index);
ir_value amd_vgpr(struct ir_builder *b, unsigned index);
ir_value amd_field(struct ir_builder *b, ir_value word, unsigned field); /* of hw/field.h */
ir_value amd_multiply_add(struct ir_builder *b, ir_value value, uint32_t factor, ir_value addend);
ir_value amd_emit_operation(struct ir_builder *b, struct ir_instr instr, const void *fields,
                            size_t fields_B);

/* Opens an `if` for as many of the first lanes as a field of a launch SGPR counts. */
void amd_begin_lanes(struct ir_builder *b, unsigned sgpr, unsigned field);

/* Exports the values that are not IR_NONE, and sets `enabled` from them. */
void amd_export(struct ir_builder *b, struct amd_export export, const ir_value values[4]);
void amd_send_message(struct ir_builder *b, unsigned message, ir_value m0);

/* Lets the workgroup's lanes see what they all wrote to LDS. */
void amd_share_lds(struct ir_builder *b);
void amd_finish_stores(struct ir_builder *b);

ir_value amd_load_lds(struct ir_builder *b, ir_value offset, uint32_t offset_B, unsigned align_B);
void amd_store_lds(struct ir_builder *b, ir_value offset, uint32_t offset_B, unsigned align_B,
                   ir_value word);

/* Words of struct compiler_amd_root. */
ir_value amd_load_root(struct ir_builder *b, size_t offset_B, unsigned words);

/* A descriptor for a part of the rings between stages. `word_1` is added to the address. */
ir_value amd_ring_descriptor(struct ir_builder *b, uint32_t offset_B, uint32_t word_1,
                             uint32_t records, uint32_t word_3);
ir_value amd_raw_ring(struct ir_builder *b, uint32_t offset_B, uint32_t size_B);

/* These take the sources of enum amd_transfer_source. */
ir_value amd_fetch(struct ir_builder *b, const ir_value sources[3], struct amd_transfer transfer,
                   unsigned words);
void amd_store_to_ring(struct ir_builder *b, const ir_value sources[4],
                       struct amd_transfer transfer);

/* How many slots from `first` up to `end` an interface uses. */
unsigned amd_count_slots(const struct ir_interface *interface, unsigned first, unsigned end);

/* ---- attributes.c ---- */

/* Fills in `p->attributes` and the program's vertex descriptors. */
void amd_fetch_attributes(struct amd_stages *p);

/* ---- outputs.c ---- */

/* These two send `p->outputs` to the rasteriser, and to the feedback buffers of a stream. */
void amd_export_vertex(struct amd_stages *p);
void amd_write_feedback(struct amd_stages *p, unsigned stream);

/* Sets the program's feedback buffers, and returns how many SGPRs they take in VS. */
unsigned amd_plan_feedback(struct amd_stages *p);

/* Lists the fragment stage's input slots in the order of their attributes. */
unsigned amd_list_attributes(const struct ir_pipeline *pipeline, uint8_t slots[IR_SLOT_COUNT]);

/* ---- The programs of the other stages ---- */

struct ir_shader *amd_make_control_program(const struct ir_pipeline *pipeline);
ir_value amd_load_evaluation_input(struct amd_stages *p, const struct ir_instr *load);

struct ir_shader *amd_make_geometry_program(const struct ir_pipeline *pipeline);
struct ir_shader *amd_make_copy_program(const struct ir_pipeline *pipeline);

struct ir_shader *amd_make_fragment_program(const struct ir_pipeline *pipeline);
void amd_export_fragment(struct amd_stages *p);

/* The target's `lower` hook, which reads the answers to queries from an image's descriptor. */
ir_value amd_lower_queries(struct ir_builder *b, const struct ir_instr *instr);

#endif
