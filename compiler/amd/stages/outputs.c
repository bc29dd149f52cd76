/* What the last stage before the rasteriser does with a vertex: exports and transform feedback. */
#include "compiler/amd/stages/stages.h"

unsigned amd_list_attributes(const struct ir_pipeline *pipeline, uint8_t slots[IR_SLOT_COUNT])
{
    const struct ir_shader *fragment = pipeline->stages[COMPILER_STAGE_FRAGMENT];
    unsigned count = 0;

    for (unsigned slot = 0; fragment && slot <= IR_SLOT_POINT_COORD; slot++) {
        if (fragment->inputs.components[slot])
            slots[count++] = slot;
    }
    if (count > AMD_EXPORT_PARAMS)
        compile_fail(pipeline->compile, "the fragment stage reads %u vectors; RDNA 2 has %u", count,
                     AMD_EXPORT_PARAMS);
    return count;
}

static void gather_miscellany(struct amd_stages *p, ir_value values[4])
{
    const struct compiler_graphics_info *info = p->pipeline->info;
    struct ir_builder *b = p->b;

    if (info->writes_point_size)
        values[0] = p->outputs[IR_SLOT_POINT_SIZE][0];
    if (info->writes_layer)
        values[2] = p->outputs[IR_SLOT_LAYER][0];

    if (info->writes_viewport && p->outputs[IR_SLOT_VIEWPORT][0]) {
        ir_value viewport = ir_op_const(b, IR_ISHL, p->outputs[IR_SLOT_VIEWPORT][0],
                                        FIELD_SHIFT(MISC_EXPORT_Z__VIEWPORT));
        values[2] = values[2] ? ir_op2(b, IR_IOR, viewport, values[2]) : viewport;
    }
}

/* A word that the rasteriser reads is exported even if the stage never stored it. */
static void fill_gaps(struct ir_builder *b, ir_value values[4], unsigned wanted)
{
    for (unsigned i = 0; i < 4; i++) {
        if (wanted >> i & 1 && !values[i])
            values[i] = ir_u32(b, 0);
    }
}

static bool writes_memory(const struct ir_shader *stage)
{
    for (uint32_t at = 1; at < stage->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(stage, at);
        if (ir_has(instr, IR_WRITES_MEMORY) && !ir_has(instr, IR_IS_STAGE) &&
            (instr->space == IR_SPACE_BUFFER || instr->space == IR_SPACE_GLOBAL))
            return true;
    }
    return false;
}

static void export_positions(struct amd_stages *p, bool has_parameters)
{
    const struct compiler_graphics_info *info = p->pipeline->info;
    unsigned distances = low_bits(info->clip_distances + info->cull_distances);
    ir_value vectors[4][4] = {{IR_NONE}};
    unsigned count = 1;

    memcpy(vectors[0], p->outputs[IR_SLOT_POSITION], sizeof(vectors[0]));
    fill_gaps(p->b, vectors[0], low_bits(4));

    if (info->writes_point_size || info->writes_layer || info->writes_viewport) {
        gather_miscellany(p, vectors[count]);
        fill_gaps(p->b, vectors[count++],
                  info->writes_point_size | (info->writes_layer || info->writes_viewport) << 2);
    }
    for (unsigned slot = IR_SLOT_DISTANCES; distances; slot++, distances >>= 4) {
        memcpy(vectors[count], p->outputs[slot], sizeof(vectors[0]));
        fill_gaps(p->b, vectors[count++], distances);
    }

    /* With no parameters to wait for, fragments may start as soon as the positions are done. */
    if (!has_parameters && p->stage && writes_memory(p->stage))
        amd_finish_stores(p->b);

    for (unsigned i = 0; i < count; i++) {
        struct amd_export export = {.target = AMD_EXPORT_POS0 + i, .done = i + 1 == count};
        amd_export(p->b, export, vectors[i]);
    }
    p->launch.info.vertex.position_exports = count;
}

void amd_export_vertex(struct amd_stages *p)
{
    uint8_t slots[IR_SLOT_COUNT];
    unsigned count = amd_list_attributes(p->pipeline, slots);
    if (count && slots[count - 1] == IR_SLOT_POINT_COORD)
        count--;

    export_positions(p, count != 0);

    for (unsigned i = 0; i < count; i++) {
        unsigned read = p->pipeline->stages[COMPILER_STAGE_FRAGMENT]->inputs.components[slots[i]];
        ir_value values[4];

        for (unsigned component = 0; component < 4; component++)
            values[component] = read >> component & 1 ? p->outputs[slots[i]][component] : IR_NONE;
        fill_gaps(p->b, values, read);
        amd_export(p->b, (struct amd_export){.target = AMD_EXPORT_PARAM0 + i}, values);
    }
    p->launch.info.vertex.parameter_exports = count;
}

/* ---- Transform feedback ---- */

unsigned amd_plan_feedback(struct amd_stages *p)
{
    const struct compiler_graphics_info *info = p->pipeline->info;
    unsigned buffers = 0;

    for (unsigned i = 0; info->has_feedback && i < COMPILER_MAX_FEEDBACK_BUFFERS; i++)
        buffers |= (info->feedback[i].word_count != 0) << i;

    p->launch.info.vertex.feedback_buffers = buffers;
    return buffers ? AMD_SGPR_VS_FEEDBACK_INDEX + 1 - AMD_SGPR_SYSTEM + count_bits(buffers) : 0;
}

static void write_buffer(struct amd_stages *p, unsigned index, ir_value vertex)
{
    const struct compiler_feedback_buffer *buffer = &p->pipeline->info->feedback[index];
    unsigned earlier = count_bits(p->launch.info.vertex.feedback_buffers & low_bits(index));
    struct ir_builder *b = p->b;

    ir_value start_words = amd_sgpr(b, AMD_SGPR_VS_FEEDBACK_INDEX + 1 + earlier);
    ir_value start = ir_op_const(b, IR_IMUL, start_words, sizeof(uint32_t));
    struct ir_instr store = {.op = IR_STORE, .space = IR_SPACE_BUFFER, .align_B = sizeof(uint32_t)};
    store.src[IR_OFFSET] = amd_multiply_add(b, vertex, buffer->stride_B, start);
    store.src[IR_BASE] = amd_load_root(b,
                                       offsetof(struct compiler_amd_root, feedback_descriptors) +
                                           (size_t)index * COMPILER_BUFFER_DESCRIPTOR_B,
                                       IR_DESCRIPTOR_WORDS);

    for (unsigned word = 0; word < buffer->word_count; word++) {
        unsigned output = buffer->outputs[word];
        if (output == COMPILER_FEEDBACK_SKIP || !p->outputs[output / 4][output % 4])
            continue;

        store.src[IR_DATA] = p->outputs[output / 4][output % 4];
        store.offset_B = (int32_t)(word * sizeof(uint32_t));
        ir_emit(b, store);
    }
}

void amd_write_feedback(struct amd_stages *p, unsigned stream)
{
    struct ir_builder *b = p->b;
    if (!p->launch.info.vertex.feedback_buffers)
        return;

    /* The hardware counts only the vertices for which the buffers have room. */
    amd_begin_lanes(b, AMD_SGPR_VS_FEEDBACK_CONFIG, STREAMOUT_CONFIG__VERTICES);

    ir_value vertex = ir_op2(b, IR_IADD, ir_system(b, IR_SYSTEM_LANE_ID),
                             amd_sgpr(b, AMD_SGPR_VS_FEEDBACK_INDEX));
    for (uint64_t rest = p->launch.info.vertex.feedback_buffers; rest;) {
        unsigned index = take_lowest_bit(&rest);
        if (p->pipeline->info->feedback[index].stream == stream)
            write_buffer(p, index, vertex);
    }
    ir_end(b);
}
