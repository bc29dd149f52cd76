/* Geometry stages. The stage before shares the program, and hands its vertices over in LDS. Emitted
 * vertices go to the geometry ring, from which a second program copies them to the rasteriser and
 * to transform feedback.
 *
 * Each wave has a part of the ring, in which the streams follow each other. A stream has a row of
 * all vertices for each word of a vertex, and the descriptor interleaves the lanes. */
#include "compiler/amd/stages/stages.h"
#include "hw/amd/pm4/descriptors.h"

enum {
    /* What a workgroup may hold. */
    MAX_LDS_WORDS = 8 * 1024,
    MAX_GROUP_VERTICES = 255,
    MAX_GROUP_INSTANCES = 127,
    MAX_GROUP_OUTPUTS = 32 * 1024,

    PRIMITIVE_ID_VGPR = 2,
    INVOCATION_VGPR = 3,
    INVOCATION_BITS = 7,
    VERTEX_BITS = 16,

    /* The ring interleaves this many lanes. */
    RING_LANES = 16,
    INDEX_STRIDE_16 = 1,
};

static unsigned vertices_of(enum compiler_primitive primitive)
{
    static const uint8_t counts[] = {
        [COMPILER_PRIMITIVE_POINTS] = 1,
        [COMPILER_PRIMITIVE_LINES] = 2,
        [COMPILER_PRIMITIVE_TRIANGLES] = 3,
        [COMPILER_PRIMITIVE_LINES_ADJACENCY] = 4,
        [COMPILER_PRIMITIVE_TRIANGLES_ADJACENCY] = 6,
    };
    return counts[primitive];
}

static const struct ir_interface *inputs_of(const struct ir_pipeline *pipeline)
{
    return &pipeline->stages[amd_export_stage(pipeline)]->outputs;
}

/* An odd number of words spreads the vertices over the banks of LDS. */
static unsigned input_vertex_words(const struct ir_pipeline *pipeline)
{
    return 4 * amd_count_slots(inputs_of(pipeline), 0, IR_SLOT_TESS_OUTER) + 1;
}

/* A workgroup ends at a number of primitives, or once its vertices reach a limit, which the last
 * primitive may overshoot. */
static void plan_workgroup(struct amd_stages *p)
{
    const struct compiler_geometry_info *geometry = &p->pipeline->info->geometry;
    unsigned words = input_vertex_words(p->pipeline);
    unsigned vertices = vertices_of(geometry->input);
    unsigned instances = MAX(geometry->invocations, 1);

    unsigned primitives = MIN(AMD_STAGE_LANES, MAX_GROUP_INSTANCES / instances);
    primitives = MIN(primitives, MAX_GROUP_OUTPUTS / (MAX(geometry->max_vertices, 1) * instances));
    primitives = MIN(primitives, MAX_LDS_WORDS / (words * vertices));

    unsigned held = MIN(primitives * vertices, MAX_GROUP_VERTICES);
    p->launch.info.vertex.primitives_per_group = primitives;
    p->launch.info.vertex.vertices_per_group = held - (vertices - 1);
    p->b->shader->shared_B = held * words * sizeof(uint32_t);
    p->b->shader->workgroup_size[0] = align_up(MAX(held, primitives * instances), AMD_STAGE_LANES);
}

/* Lists the outputs of a stream, each as 4 * slot + component, in the order of the ring's rows. */
static unsigned list_outputs(const struct ir_pipeline *pipeline, unsigned stream, uint8_t *outputs)
{
    const struct ir_interface *interface = &pipeline->stages[COMPILER_STAGE_GEOMETRY]->outputs;
    unsigned count = 0;

    for (unsigned i = 0; i < 4 * IR_SLOT_TESS_OUTER; i++) {
        if (interface->components[i / 4] >> i % 4 & 1 && interface->streams[i / 4][i % 4] == stream)
            outputs[count++] = i;
    }
    return count;
}

static uint32_t row_size(const struct ir_pipeline *pipeline)
{
    return pipeline->info->geometry.max_vertices * sizeof(uint32_t);
}

static void plan_ring(struct amd_stages *p)
{
    for (unsigned stream = 0; stream < COMPILER_MAX_STREAMS; stream++) {
        uint8_t outputs[4 * IR_SLOT_TESS_OUTER];
        unsigned words = list_outputs(p->pipeline, stream, outputs);

        if (words * row_size(p->pipeline) > FIELD_MAX(SQ_BUF_RSRC_WORD1__STRIDE))
            compile_fail(p->pipeline->compile, "the geometry stage emits too many components");
        p->launch.info.vertex.stream_words[stream] = words;
    }
}

/* ---- The geometry stage ---- */

static ir_value input_vertex(struct ir_builder *b, unsigned index)
{
    static const uint8_t pairs[] = {0, 1, 4};
    return ir_bit_field(b, amd_vgpr(b, pairs[index / 2]), index % 2 * VERTEX_BITS, VERTEX_BITS);
}

static ir_value load_input(struct amd_stages *p, const struct ir_instr *load)
{
    struct ir_builder *b = p->b;

    ir_value vertex = input_vertex(b, 0);
    for (unsigned i = 1; i < vertices_of(p->pipeline->info->geometry.input); i++) {
        ir_value is_this = ir_op_const(b, IR_IEQ, load->src[IR_IO_VERTEX], i);
        vertex = ir_select(b, is_this, input_vertex(b, i), vertex);
    }

    ir_value offset =
        ir_op_const(b, IR_IMUL, vertex, input_vertex_words(p->pipeline) * sizeof(uint32_t));

    uint32_t offset_B = AMD_SLOT_B * amd_count_slots(inputs_of(p->pipeline), 0, load->io.slot) +
                        load->io.component * sizeof(uint32_t);
    return amd_load_lds(b, offset, offset_B, sizeof(uint32_t));
}

static ir_value stream_descriptor(struct amd_stages *p, unsigned stream)
{
    const uint8_t *words = p->launch.info.vertex.stream_words;
    uint32_t offset_B = COMPILER_AMD_GEOMETRY_RING_AT_B;

    for (unsigned i = 0; i < stream; i++)
        offset_B += words[i] * row_size(p->pipeline) * AMD_STAGE_LANES;

    return amd_ring_descriptor(
        p->b, offset_B,
        FIELD(SQ_BUF_RSRC_WORD1__STRIDE, words[stream] * row_size(p->pipeline)) |
            FLAG(SQ_BUF_RSRC_WORD1__SWIZZLE_ENABLE),
        AMD_STAGE_LANES,
        FIELD(SQ_BUF_RSRC_WORD3__INDEX_STRIDE, INDEX_STRIDE_16) |
            FLAG(SQ_BUF_RSRC_WORD3__ADD_TID_ENABLE) |
            FIELD(SQ_BUF_RSRC_WORD3__OOB_SELECT, SQ_OOB_NUM_RECORDS_0));
}

static void tell_hardware(struct ir_builder *b, unsigned message)
{
    amd_send_message(b, message,
                     amd_field(b, amd_sgpr(b, AMD_SGPR_WAVE_INFO), MERGED_WAVE_INFO__GS_WAVE_ID));
}

/* Vertices beyond the declared number are dropped, because the ring has no room for them. */
static void emit_vertex(struct amd_stages *p, unsigned stream)
{
    struct ir_builder *b = p->b;
    ir_value count = ir_get(b, p->emitted[stream]);
    ir_begin_if(b, ir_op_const(b, IR_ULT, count, p->pipeline->info->geometry.max_vertices));

    uint8_t outputs[4 * IR_SLOT_TESS_OUTER];
    unsigned words = list_outputs(p->pipeline, stream, outputs);
    ir_value sources[4] = {stream_descriptor(p, stream),
                           ir_op_const(b, IR_IMUL, count, sizeof(uint32_t)),
                           amd_sgpr(b, AMD_SGPR_GS_RING_OFFSET)};

    for (unsigned i = 0; i < words; i++) {
        ir_value *output = &p->outputs[outputs[i] / 4][outputs[i] % 4];
        struct amd_transfer transfer = {.offset_B = i * row_size(p->pipeline), .is_streamed = true};

        sources[AMD_TRANSFER_DATA] = *output ? *output : ir_u32(b, 0);
        amd_store_to_ring(b, sources, transfer);
        *output = IR_NONE;
    }

    tell_hardware(b, MSG_GS | FLAG(SENDMSG__GS_EMIT) | FIELD(SENDMSG__STREAM, stream));
    ir_end(b);
    ir_set(b, p->emitted[stream], ir_op_const(b, IR_IADD, count, 1));
}

static ir_value lower_system_value(struct amd_stages *p, enum ir_system_value value)
{
    if (value == IR_SYSTEM_INVOCATION_ID)
        return ir_bit_field(p->b, amd_vgpr(p->b, INVOCATION_VGPR), 0, INVOCATION_BITS);
    if (value != IR_SYSTEM_PRIMITIVE_ID)
        return IR_NONE;

    p->launch.info.vertex.reads_primitive_id = true;
    return amd_vgpr(p->b, PRIMITIVE_ID_VGPR);
}

static ir_value lower_geometry_stage(struct ir_builder *b, const struct ir_instr *instr)
{
    struct amd_stages *p = amd_stages_of(b);

    switch (instr->op) {
    case IR_SYSTEM:
        return lower_system_value(p, instr->index);
    case IR_LOAD_INPUT:
        return load_input(p, instr);
    case IR_STORE_OUTPUT:
        p->outputs[instr->io.slot][instr->io.component] = instr->src[IR_IO_DATA];
        return IR_REPLACED;
    case IR_EMIT_VERTEX:
        emit_vertex(p, instr->index);
        return IR_REPLACED;
    case IR_END_PRIMITIVE:
        tell_hardware(b, MSG_GS | FLAG(SENDMSG__GS_CUT) | FIELD(SENDMSG__STREAM, instr->index));
        return IR_REPLACED;
    default:
        return IR_NONE;
    }
}

static void run_export_stage(struct amd_stages *p)
{
    struct ir_builder *b = p->b;

    amd_inline_export_stage(p);

    ir_value wave = amd_field(b, amd_sgpr(b, AMD_SGPR_WAVE_INFO), MERGED_WAVE_INFO__WAVE_INDEX);
    ir_value vertex = amd_multiply_add(b, wave, AMD_STAGE_LANES, ir_system(b, IR_SYSTEM_LANE_ID));
    uint32_t vertex_B = input_vertex_words(p->pipeline) * sizeof(uint32_t);
    amd_store_outputs(p, ir_op_const(b, IR_IMUL, vertex, vertex_B), sizeof(uint32_t));
}

struct ir_shader *amd_make_geometry_program(const struct ir_pipeline *pipeline)
{
    struct amd_stages *p =
        amd_begin_program(pipeline, COMPILER_AMD_GS,
                          1U << amd_export_stage(pipeline) | 1U << COMPILER_STAGE_GEOMETRY);
    struct ir_builder *b = p->b;

    plan_workgroup(p);
    plan_ring(p);

    amd_begin_lanes(b, AMD_SGPR_WAVE_INFO, MERGED_WAVE_INFO__FIRST_HALF_THREADS);
    run_export_stage(p);
    ir_end(b);
    amd_share_lds(b);

    amd_begin_lanes(b, AMD_SGPR_WAVE_INFO, MERGED_WAVE_INFO__SECOND_HALF_THREADS);
    for (unsigned stream = 0; stream < COMPILER_MAX_STREAMS; stream++) {
        p->emitted[stream] = ir_new_var(b, 32);
        ir_set(b, p->emitted[stream], ir_u32(b, 0));
    }
    amd_inline_stage(p, COMPILER_STAGE_GEOMETRY, lower_geometry_stage);
    ir_end(b);

    amd_finish_stores(b);
    tell_hardware(b, MSG_GS_DONE);
    return amd_finish_stages(p);
}

/* ---- The program that copies ---- */

static void copy_stream(struct amd_stages *p, unsigned stream)
{
    struct ir_builder *b = p->b;
    uint8_t outputs[4 * IR_SLOT_TESS_OUTER];
    unsigned words = list_outputs(p->pipeline, stream, outputs);
    const ir_value sources[3] = {
        amd_raw_ring(b, COMPILER_AMD_GEOMETRY_RING_AT_B, COMPILER_AMD_GEOMETRY_RING_B),
        ir_op_const(b, IR_IMUL, amd_vgpr(b, 0), sizeof(uint32_t)),
    };

    memset(p->outputs, 0, sizeof(p->outputs));
    for (unsigned i = 0; i < words; i++) {
        struct amd_transfer transfer = {
            .offset_B = i * row_size(p->pipeline) * RING_LANES,
            .is_coherent = true,
            .is_streamed = true,
        };
        p->outputs[outputs[i] / 4][outputs[i] % 4] = amd_fetch(b, sources, transfer, 1);
    }

    amd_write_feedback(p, stream);
    if (stream == 0)
        amd_export_vertex(p);
}

struct ir_shader *amd_make_copy_program(const struct ir_pipeline *pipeline)
{
    struct amd_stages *p =
        amd_begin_program(pipeline, COMPILER_AMD_VS, 1U << COMPILER_STAGE_GEOMETRY);
    struct ir_builder *b = p->b;

    p->launch.system_sgprs = amd_plan_feedback(p);
    if (!p->launch.system_sgprs) {
        copy_stream(p, 0);
        return amd_finish_stages(p);
    }

    ir_value own = amd_field(b, amd_sgpr(b, AMD_SGPR_VS_FEEDBACK_CONFIG), STREAMOUT_CONFIG__STREAM);
    for (uint64_t streams = pipeline->info->geometry.streams | 1U; streams;) {
        unsigned stream = take_lowest_bit(&streams);

        ir_begin_if(b, ir_op_const(b, IR_IEQ, own, stream));
        copy_stream(p, stream);
        ir_end(b);
    }
    return amd_finish_stages(p);
}
