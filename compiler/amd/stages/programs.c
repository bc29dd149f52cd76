/* Which programs a pipeline has, and those that run a vertex or evaluation stage last.
 *
 * gfx10.3 has two ways to the rasteriser. NGG is the usual one. Transform feedback and geometry
 * stages take the older one, through VS, where the hardware orders and counts their output; so does
 * a primitive id that a vertex stage passes on, which NGG does not give to vertices. */
#include "compiler/amd/stages/stages.h"

#define NGG_PRIMITIVE_VGPR 0

struct amd_stages *amd_plan_program(const struct ir_pipeline *pipeline,
                                    enum compiler_amd_stage hardware_stage, uint32_t stages,
                                    struct ir_shader *shader)
{
    struct compile *compile = pipeline->compile;
    struct amd_stages *p = ARENA_NEW(&compile->arena, struct amd_stages, 1);

    if (!shader)
        shader = ir_shader_create(compile);
    shader->stage = highest_bit(stages);
    shader->pipeline = pipeline->stages[COMPILER_STAGE_VERTEX]->pipeline;
    shader->back_end = p;
    shader->subgroup_size = AMD_STAGE_LANES;
    shader->workgroup_size[0] = AMD_STAGE_LANES;

    /* One mode register serves both halves, so the later stage has its way if both ask. */
    for (uint64_t rest = stages; rest;) {
        const struct ir_shader *stage = pipeline->stages[take_lowest_bit(&rest)];
        for (unsigned i = 0; stage && i < ARRAY_LENGTH(shader->float_modes); i++) {
            if (stage->float_modes[i])
                shader->float_modes[i] = stage->float_modes[i];
        }
    }

    p->launch.info.stage = hardware_stage;
    p->launch.stages = stages;
    p->pipeline = pipeline;
    p->state = compile->graphics;
    p->shader = shader;
    return p;
}

struct amd_stages *amd_begin_program(const struct ir_pipeline *pipeline,
                                     enum compiler_amd_stage hardware_stage, uint32_t stages)
{
    struct amd_stages *p = amd_plan_program(pipeline, hardware_stage, stages, NULL);
    p->b = ir_builder_begin(p->shader);
    return p;
}

struct ir_shader *amd_finish_stages(struct amd_stages *p)
{
    ir_builder_finish(p->b);
    ir_after_pass(p->b->shader, "lowering stages");
    return p->b->shader;
}

void amd_inline_stage(struct amd_stages *p, enum compiler_stage stage, amd_stage_hook hook)
{
    p->stage = p->pipeline->stages[stage];
    p->b->lower = hook;
    ir_inline_shader(p->b, p->stage);
    p->b->lower = NULL;
}

/* ---- Vertex and evaluation stages ---- */

static ir_value lower_system_value(struct amd_stages *p, enum ir_system_value value)
{
    const struct amd_vertex_registers *registers = &p->registers;
    struct ir_builder *b = p->b;

    switch (value) {
    case IR_SYSTEM_VERTEX_INDEX:
        return ir_op2(b, IR_IADD, amd_vgpr(b, registers->vertex_id),
                      ir_system(b, IR_SYSTEM_BASE_VERTEX));
    case IR_SYSTEM_INSTANCE_ID:
        return amd_vgpr(b, registers->instance_id);
    case IR_SYSTEM_PRIMITIVE_ID:
        p->launch.info.vertex.reads_primitive_id = true;
        return amd_vgpr(b, registers->primitive_id);
    case IR_SYSTEM_TESS_U:
    case IR_SYSTEM_TESS_V:
        return amd_vgpr(b, registers->tess_u + (value == IR_SYSTEM_TESS_V));
    default:
        return IR_NONE;
    }
}

static ir_value lower_vertex_stage(struct ir_builder *b, const struct ir_instr *instr)
{
    struct amd_stages *p = amd_stages_of(b);

    switch (instr->op) {
    case IR_SYSTEM:
        return lower_system_value(p, instr->index);
    case IR_LOAD_INPUT:
        if (p->stage->stage == COMPILER_STAGE_TESS_EVALUATION)
            return amd_load_evaluation_input(p, instr);
        return p->attributes[instr->io.slot][instr->io.component];
    case IR_STORE_OUTPUT:
        p->outputs[instr->io.slot][instr->io.component] = instr->src[IR_IO_DATA];
        return IR_REPLACED;
    default:
        return IR_NONE;
    }
}

static bool passes_primitive_id(const struct ir_pipeline *pipeline)
{
    const struct ir_shader *fragment = pipeline->stages[COMPILER_STAGE_FRAGMENT];
    return fragment && fragment->inputs.components[IR_SLOT_PRIMITIVE_ID] &&
           !pipeline->stages[COMPILER_STAGE_GEOMETRY];
}

void amd_inline_vertex_stage(struct amd_stages *p, enum compiler_stage stage,
                             struct amd_vertex_registers registers)
{
    p->registers = registers;
    p->b->lower = lower_vertex_stage;
    if (stage == COMPILER_STAGE_VERTEX)
        amd_fetch_attributes(p);
    if (stage == p->pipeline->last_geometry_stage && passes_primitive_id(p->pipeline))
        p->outputs[IR_SLOT_PRIMITIVE_ID][0] = ir_system(p->b, IR_SYSTEM_PRIMITIVE_ID);

    amd_inline_stage(p, stage, lower_vertex_stage);
}

enum compiler_stage amd_export_stage(const struct ir_pipeline *pipeline)
{
    return pipeline->stages[COMPILER_STAGE_TESS_EVALUATION] ? COMPILER_STAGE_TESS_EVALUATION
                                                            : COMPILER_STAGE_VERTEX;
}

void amd_inline_export_stage(struct amd_stages *p)
{
    const struct amd_vertex_registers registers = {
        .vertex_id = 5,
        .instance_id = 8,
        .tess_u = 5,
        .patch_in_group = 7,
        .primitive_id = 8,
        .patch_offset_sgpr = AMD_SGPR_ES_PATCH_OFFSET,
    };
    amd_inline_vertex_stage(p, amd_export_stage(p->pipeline), registers);
}

void amd_store_outputs(struct amd_stages *p, ir_value offset, unsigned align_B)
{
    uint32_t slot_B = 0;

    for (unsigned slot = 0; slot < IR_SLOT_TESS_OUTER; slot++) {
        for (unsigned i = 0; i < 4; i++) {
            if (p->outputs[slot][i])
                amd_store_lds(p->b, offset, slot_B + i * sizeof(uint32_t), align_B,
                              p->outputs[slot][i]);
        }
        slot_B += p->stage->outputs.components[slot] ? AMD_SLOT_B : 0;
    }
    memset(p->outputs, 0, sizeof(p->outputs));
}

/* ---- NGG and VS ---- */

/* The first wave asks for room for all of the workgroup's exports. */
static void request_room(struct ir_builder *b)
{
    ir_value wave = ir_op_const(b, IR_IAND, amd_sgpr(b, AMD_SGPR_WAVE_INFO),
                                FIELD_MASK(MERGED_WAVE_INFO__WAVE_INDEX));
    ir_begin_if(b, ir_op_const(b, IR_IEQ, wave, 0));

    ir_value group = amd_sgpr(b, AMD_SGPR_NGG_GROUP_INFO);
    ir_value vertices = amd_field(b, group, GS_TG_INFO__VERTICES);
    ir_value primitives = amd_field(b, group, GS_TG_INFO__PRIMITIVES);
    primitives = ir_op_const(b, IR_ISHL, primitives, FIELD_SHIFT(GS_ALLOC_REQ__PRIMITIVES));
    amd_send_message(b, AMD_MSG_GS_ALLOC_REQ, ir_op2(b, IR_IOR, primitives, vertices));
    ir_end(b);
}

static struct ir_shader *make_primitive_program(const struct ir_pipeline *pipeline)
{
    struct amd_stages *p =
        amd_begin_program(pipeline, COMPILER_AMD_NGG, 1U << amd_export_stage(pipeline));
    struct ir_builder *b = p->b;

    request_room(b);

    amd_begin_lanes(b, AMD_SGPR_WAVE_INFO, MERGED_WAVE_INFO__SECOND_HALF_THREADS);
    amd_export(b, (struct amd_export){.target = AMD_EXPORT_PRIM, .done = true},
               (const ir_value[4]){amd_vgpr(b, NGG_PRIMITIVE_VGPR)});
    ir_end(b);

    amd_begin_lanes(b, AMD_SGPR_WAVE_INFO, MERGED_WAVE_INFO__FIRST_HALF_THREADS);
    amd_inline_export_stage(p);
    amd_export_vertex(p);
    ir_end(b);
    return amd_finish_stages(p);
}

static struct ir_shader *make_vertex_program(const struct ir_pipeline *pipeline)
{
    enum compiler_stage stage = amd_export_stage(pipeline);
    struct amd_stages *p = amd_begin_program(pipeline, COMPILER_AMD_VS, 1U << stage);
    bool evaluates = stage == COMPILER_STAGE_TESS_EVALUATION;

    /* An evaluation stage has the feedback's first SGPR even without feedback. */
    unsigned feedback_sgprs = MAX(amd_plan_feedback(p), evaluates);
    p->launch.system_sgprs = feedback_sgprs + evaluates;

    const struct amd_vertex_registers registers = {
        .vertex_id = 0,
        .instance_id = 3,
        .tess_u = 0,
        .patch_in_group = 2,
        .primitive_id = evaluates ? 3 : 2,
        .patch_offset_sgpr = AMD_SGPR_SYSTEM + feedback_sgprs,
    };
    amd_inline_vertex_stage(p, stage, registers);
    amd_write_feedback(p, 0);
    amd_export_vertex(p);
    return amd_finish_stages(p);
}

void amd_lower_stages(struct ir_pipeline *pipeline,
                      struct ir_shader *programs[COMPILER_STAGE_COUNT])
{
    enum compiler_stage last = pipeline->last_geometry_stage;

    if (pipeline->stages[COMPILER_STAGE_TESS_CONTROL])
        programs[COMPILER_STAGE_TESS_CONTROL] = amd_make_control_program(pipeline);

    if (last == COMPILER_STAGE_GEOMETRY) {
        programs[last] = amd_make_geometry_program(pipeline);
        programs[COMPILER_STAGE_VERTEX] = amd_make_copy_program(pipeline);
    } else if (pipeline->info->has_feedback ||
               (last == COMPILER_STAGE_VERTEX && passes_primitive_id(pipeline))) {
        programs[last] = make_vertex_program(pipeline);
    } else {
        programs[last] = make_primitive_program(pipeline);
    }

    programs[COMPILER_STAGE_FRAGMENT] = amd_make_fragment_program(pipeline);
}
