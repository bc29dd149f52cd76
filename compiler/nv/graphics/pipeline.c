/* A graphics pipeline, stage by stage. */
#include "compiler/opt/pipeline.h"
#include "compiler/nv/graphics/graphics.h"

ir_value nv_lower_instr(struct ir_builder *b, const struct ir_instr *instr)
{
    if (ir_has(instr, IR_IS_IMAGE))
        return nv_lower_image(b, instr);
    if (b->shader->stage == COMPILER_STAGE_COMPUTE)
        return IR_NONE;

    return b->shader->stage == COMPILER_STAGE_FRAGMENT ? nv_lower_fragment(b, instr)
                                                       : nv_lower_attribute(b, instr);
}

/* The hardware's layout of transform feedback names attributes. */
static void locate_feedback(struct compiler_graphics_info *info)
{
    for (unsigned index = 0; index < COMPILER_MAX_FEEDBACK_BUFFERS; index++) {
        struct compiler_feedback_buffer *buffer = &info->feedback[index];

        for (unsigned word = 0; word < buffer->word_count; word++) {
            uint8_t *output = &buffer->outputs[word];
            if (*output != COMPILER_FEEDBACK_SKIP)
                *output = nv_attribute_address(*output / 4, *output % 4) / 4;
        }
    }
}

void nv_generate_graphics(struct ir_pipeline *pipeline, struct compiler_graphics_output *output)
{
    for (unsigned stage = COMPILER_STAGE_VERTEX; stage < COMPILER_STAGE_COUNT; stage++) {
        struct ir_shader *shader = pipeline->stages[stage];
        if (!shader)
            continue;

        struct nv_sph header = nv_begin_header(shader);
        shader->back_end = &header;
        if (stage == COMPILER_STAGE_GEOMETRY) {
            nv_thread_vertices(shader);
            ir_after_pass(shader, "threading vertices");
        }

        postprocess(shader);
        pipeline->compile->target->generate(shader, &output->programs[stage]);
        shader->back_end = NULL;
    }

    locate_feedback(pipeline->info);
}
