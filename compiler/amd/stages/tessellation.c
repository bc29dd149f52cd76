/* Tessellation. The vertex and control stages share a program, whose workgroup is one wave, so that
 * it needs no barriers.
 *
 * LDS holds the input vertices of all its patches, then each patch's outputs: the vertices, and the
 * patch's own slots. At the end the outputs that the evaluation stage reads go to the workgroup's
 * block of the patch ring, slot by slot, so that neighbouring lanes write neighbouring bytes. */
#include "compiler/amd/stages/stages.h"

#define MAX_LDS_B (32 * 1024)

enum {
    PATCH_ID_VGPR = 0,
    RELATIVE_IDS_VGPR = 1,
    VERTEX_IN_GROUP_VGPR = 3,

    /* Numbers within a workgroup are this narrow, which lets their products be cheap. */
    IN_GROUP_BITS = 8,
};

struct patch_layout {
    const struct ir_interface *inputs;  /* as the vertex stage writes them */
    const struct ir_interface *outputs; /* in LDS */
    const struct ir_interface *passed;  /* in the ring */
    unsigned output_vertices;
    unsigned patches;

    uint32_t input_vertex_B;
    uint32_t input_patch_B;
    uint32_t output_vertex_B;
    uint32_t output_patch_B;
};

static bool is_per_patch(unsigned slot)
{
    return slot >= IR_SLOT_TESS_OUTER;
}

/* The bytes of a vertex, or of a patch's own part, that come before a slot. */
static uint32_t slot_offset(const struct ir_interface *interface, unsigned slot)
{
    return AMD_SLOT_B *
           amd_count_slots(interface, is_per_patch(slot) ? IR_SLOT_TESS_OUTER : 0, slot);
}

static uint32_t vertex_size(const struct ir_interface *interface)
{
    return AMD_SLOT_B * amd_count_slots(interface, 0, IR_SLOT_TESS_OUTER);
}

static uint32_t patch_size(const struct ir_interface *interface, unsigned vertices)
{
    return vertices * vertex_size(interface) + slot_offset(interface, IR_SLOT_COUNT);
}

static struct patch_layout lay_out_patches(const struct ir_pipeline *pipeline)
{
    unsigned input_vertices = MAX(pipeline->compile->graphics->patch_vertices, 1);
    struct patch_layout layout = {
        .inputs = &pipeline->stages[COMPILER_STAGE_VERTEX]->outputs,
        .outputs = &pipeline->stages[COMPILER_STAGE_TESS_CONTROL]->outputs,
        .passed = &pipeline->stages[COMPILER_STAGE_TESS_EVALUATION]->inputs,
        .output_vertices = MAX(pipeline->info->tess.output_vertices, 1),
    };

    layout.input_vertex_B = vertex_size(layout.inputs);
    layout.input_patch_B = input_vertices * layout.input_vertex_B;
    layout.output_vertex_B = vertex_size(layout.outputs);
    layout.output_patch_B = patch_size(layout.outputs, layout.output_vertices);

    uint32_t lds_B = MAX(layout.input_patch_B + layout.output_patch_B, 1);
    uint32_t ring_B = MAX(patch_size(layout.passed, layout.output_vertices), 1);
    layout.patches = AMD_STAGE_LANES / MAX(input_vertices, layout.output_vertices);
    layout.patches = MIN(layout.patches, MAX(MAX_LDS_B / lds_B, 1));
    layout.patches = MIN(layout.patches, COMPILER_AMD_PATCH_BLOCK_B / ring_B);
    return layout;
}

/* A value and a constant, which add up to an address. */
struct place {
    ir_value offset;
    uint32_t offset_B;
};

/* Where a slot is in the block of the ring. */
static struct place place_in_ring(struct ir_builder *b, const struct patch_layout *layout,
                                  ir_value patch, ir_value vertex, unsigned slot)
{
    unsigned vertices = layout->patches * layout->output_vertices;
    unsigned elements = is_per_patch(slot) ? layout->patches : vertices;

    ir_value element = patch;
    if (!is_per_patch(slot))
        element = amd_multiply_add(b, patch, layout->output_vertices, vertex);

    uint32_t start_B = is_per_patch(slot) ? vertices * vertex_size(layout->passed) : 0;
    return (struct place){
        ir_op_const(b, IR_IMUL, element, AMD_SLOT_B),
        start_B + elements * slot_offset(layout->passed, slot),
    };
}

static ir_value patch_ring(struct ir_builder *b)
{
    return amd_raw_ring(b, COMPILER_AMD_PATCH_RING_AT_B, COMPILER_AMD_PATCH_RING_B);
}

ir_value amd_load_evaluation_input(struct amd_stages *p, const struct ir_instr *load)
{
    struct patch_layout layout = lay_out_patches(p->pipeline);
    struct ir_builder *b = p->b;

    ir_value patch = ir_bit_field(b, amd_vgpr(b, p->registers.patch_in_group), 0, IN_GROUP_BITS);

    /* Shaders read past their patch and weigh the result with 0, so it must not be stray bits. */
    ir_value vertex = load->src[IR_IO_VERTEX];
    if (!is_per_patch(load->io.slot))
        vertex = ir_op_const(b, IR_UMIN, vertex, layout.output_vertices - 1);
    struct place place = place_in_ring(b, &layout, patch, vertex, load->io.slot);

    /* The loads of a slot's other words are the same fetch, which the builder shares. */
    unsigned read = layout.passed->components[load->io.slot] | 1U << load->io.component;
    const ir_value sources[3] = {patch_ring(b), place.offset,
                                 amd_sgpr(b, p->registers.patch_offset_sgpr)};
    struct amd_transfer transfer = {.offset_B = place.offset_B, .is_coherent = true};
    return ir_extract(b, amd_fetch(b, sources, transfer, highest_bit(read) + 1),
                      load->io.component);
}

/* ---- The control stage ---- */

static ir_value patch_in_group(struct ir_builder *b)
{
    return amd_field(b, amd_vgpr(b, RELATIVE_IDS_VGPR), HS_REL_IDS__PATCH);
}

static ir_value invocation_id(struct ir_builder *b)
{
    return amd_field(b, amd_vgpr(b, RELATIVE_IDS_VGPR), HS_REL_IDS__CONTROL_POINT);
}

static struct place place_of_input(struct ir_builder *b, const struct patch_layout *layout,
                                   ir_value vertex, unsigned slot)
{
    ir_value patch = ir_op_const(b, IR_IMUL, patch_in_group(b), layout->input_patch_B);
    return (struct place){amd_multiply_add(b, vertex, layout->input_vertex_B, patch),
                          slot_offset(layout->inputs, slot)};
}

static struct place place_of_output(struct ir_builder *b, const struct patch_layout *layout,
                                    ir_value vertex, unsigned slot)
{
    struct place place = {
        ir_op_const(b, IR_IMUL, patch_in_group(b), layout->output_patch_B),
        layout->patches * layout->input_patch_B + slot_offset(layout->outputs, slot),
    };

    if (is_per_patch(slot))
        place.offset_B += layout->output_vertices * layout->output_vertex_B;
    else
        place.offset = amd_multiply_add(b, vertex ? vertex : invocation_id(b),
                                        layout->output_vertex_B, place.offset);
    return place;
}

static ir_value lower_control_io(struct amd_stages *p, const struct ir_instr *instr)
{
    struct patch_layout layout = lay_out_patches(p->pipeline);
    struct ir_builder *b = p->b;
    ir_value vertex = instr->src[IR_IO_VERTEX];

    struct place place = instr->op == IR_LOAD_INPUT
                             ? place_of_input(b, &layout, vertex, instr->io.slot)
                             : place_of_output(b, &layout, vertex, instr->io.slot);
    place.offset_B += instr->io.component * sizeof(uint32_t);

    if (instr->op != IR_STORE_OUTPUT)
        return amd_load_lds(b, place.offset, place.offset_B, AMD_SLOT_B);
    amd_store_lds(b, place.offset, place.offset_B, AMD_SLOT_B, instr->src[IR_IO_DATA]);
    return IR_REPLACED;
}

static ir_value lower_control_stage(struct ir_builder *b, const struct ir_instr *instr)
{
    struct amd_stages *p = amd_stages_of(b);

    if (instr->op == IR_LOAD_INPUT || instr->op == IR_LOAD_OUTPUT || instr->op == IR_STORE_OUTPUT)
        return lower_control_io(p, instr);
    if (instr->op == IR_SYSTEM && instr->index == IR_SYSTEM_INVOCATION_ID)
        return invocation_id(b);
    if (instr->op != IR_SYSTEM || instr->index != IR_SYSTEM_PRIMITIVE_ID)
        return IR_NONE;

    p->launch.info.vertex.reads_primitive_id = true;
    return amd_vgpr(b, PATCH_ID_VGPR);
}

static ir_value load_output(struct ir_builder *b, const struct patch_layout *layout, unsigned slot,
                            unsigned component)
{
    if (!(layout->outputs->components[slot] >> component & 1))
        return ir_u32(b, 0);

    struct place place = place_of_output(b, layout, IR_NONE, slot);
    return amd_load_lds(b, place.offset, place.offset_B + component * sizeof(uint32_t), AMD_SLOT_B);
}

static void pass_slots(struct ir_builder *b, const struct patch_layout *layout, unsigned first,
                       unsigned end)
{
    for (unsigned slot = first; slot < end; slot++) {
        if (!layout->passed->components[slot])
            continue;

        ir_value words[4];
        unsigned count = highest_bit(layout->passed->components[slot]) + 1;
        for (unsigned i = 0; i < count; i++)
            words[i] = load_output(b, layout, slot, i);

        struct place place = place_in_ring(b, layout, patch_in_group(b), invocation_id(b), slot);
        const ir_value sources[4] = {patch_ring(b), place.offset,
                                     amd_sgpr(b, AMD_SGPR_HS_PATCH_OFFSET),
                                     ir_vector(b, words, count)};
        amd_store_to_ring(b, sources, (struct amd_transfer){.offset_B = place.offset_B});
    }
}

/* The tessellator reads the outer levels, then the inner. Those of isolines change places. */
static void write_factors(struct ir_builder *b, const struct patch_layout *layout,
                          enum compiler_tess_domain domain)
{
    unsigned outer = domain == COMPILER_DOMAIN_ISOLINES ? 2
                     : domain == COMPILER_DOMAIN_QUADS  ? 4
                                                        : 3;
    unsigned count = 2 * outer - 2;
    ir_value words[6];

    for (unsigned i = 0; i < outer; i++)
        words[i] = load_output(b, layout, IR_SLOT_TESS_OUTER, outer == 2 ? 1 - i : i);
    for (unsigned i = outer; i < count; i++)
        words[i] = load_output(b, layout, IR_SLOT_TESS_INNER, i - outer);

    for (unsigned first = 0; first < count; first += 4) {
        const ir_value sources[4] = {
            amd_raw_ring(b, COMPILER_AMD_FACTOR_RING_AT_B, COMPILER_AMD_FACTOR_RING_B),
            ir_op_const(b, IR_IMUL, patch_in_group(b), count * sizeof(uint32_t)),
            amd_sgpr(b, AMD_SGPR_HS_FACTOR_OFFSET),
            ir_vector(b, words + first, MIN(count - first, 4)),
        };
        amd_store_to_ring(b, sources, (struct amd_transfer){.offset_B = first * sizeof(uint32_t)});
    }
}

static void run_vertex_stage(struct amd_stages *p, const struct patch_layout *layout)
{
    struct ir_builder *b = p->b;

    amd_inline_vertex_stage(p, COMPILER_STAGE_VERTEX,
                            (struct amd_vertex_registers){.vertex_id = 2, .instance_id = 5});

    ir_value vertex = ir_bit_field(b, amd_vgpr(b, VERTEX_IN_GROUP_VGPR), 0, IN_GROUP_BITS);
    amd_store_outputs(p, ir_op_const(b, IR_IMUL, vertex, layout->input_vertex_B), AMD_SLOT_B);
}

struct ir_shader *amd_make_control_program(const struct ir_pipeline *pipeline)
{
    struct patch_layout layout = lay_out_patches(pipeline);
    struct amd_stages *p = amd_begin_program(
        pipeline, COMPILER_AMD_HS, 1U << COMPILER_STAGE_VERTEX | 1U << COMPILER_STAGE_TESS_CONTROL);
    struct ir_builder *b = p->b;

    amd_begin_lanes(b, AMD_SGPR_WAVE_INFO, MERGED_WAVE_INFO__FIRST_HALF_THREADS);
    run_vertex_stage(p, &layout);
    ir_end(b);
    amd_share_lds(b);

    amd_begin_lanes(b, AMD_SGPR_WAVE_INFO, MERGED_WAVE_INFO__SECOND_HALF_THREADS);
    amd_inline_stage(p, COMPILER_STAGE_TESS_CONTROL, lower_control_stage);
    amd_share_lds(b);
    pass_slots(b, &layout, 0, IR_SLOT_TESS_OUTER);

    ir_begin_if(b, ir_op_const(b, IR_IEQ, invocation_id(b), 0));
    pass_slots(b, &layout, IR_SLOT_TESS_OUTER, IR_SLOT_COUNT);
    write_factors(b, &layout, pipeline->info->tess.domain);
    ir_end(b);
    ir_end(b);

    b->shader->shared_B = layout.patches * (layout.input_patch_B + layout.output_patch_B);
    p->launch.info.vertex.patches_per_group = layout.patches;
    return amd_finish_stages(p);
}
