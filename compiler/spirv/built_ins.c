/* Built-ins: the slots of those that stages hand on, and the others as arithmetic on the IR's
 * system values. */
#include "compiler/spirv/interface.h"
#include "compiler/spirv/maths.h"
#include "hw/sample_positions.h"

#define MAX_SAMPLES 8

#define VERTEX (1u << COMPILER_STAGE_VERTEX)
#define CONTROL (1u << COMPILER_STAGE_TESS_CONTROL)
#define EVALUATION (1u << COMPILER_STAGE_TESS_EVALUATION)
#define GEOMETRY (1u << COMPILER_STAGE_GEOMETRY)
#define FRAGMENT (1u << COMPILER_STAGE_FRAGMENT)
#define MIDDLE (CONTROL | EVALUATION | GEOMETRY)

static const struct {
    uint16_t built_in;
    uint8_t slot;
    uint8_t words;
    uint8_t writers; /* masks of stages */
    uint8_t readers;
} slot_built_ins[] = {
    {SpvBuiltInPosition, IR_SLOT_POSITION, 4, VERTEX | MIDDLE, MIDDLE},
    {SpvBuiltInPointSize, IR_SLOT_POINT_SIZE, 1, VERTEX | MIDDLE, MIDDLE},
    {SpvBuiltInClipDistance, IR_SLOT_DISTANCES, 8, VERTEX | MIDDLE, MIDDLE | FRAGMENT},
    {SpvBuiltInCullDistance, IR_SLOT_CULL_DISTANCES, 8, VERTEX | MIDDLE, MIDDLE | FRAGMENT},
    {SpvBuiltInLayer, IR_SLOT_LAYER, 1, VERTEX | MIDDLE, FRAGMENT},
    {SpvBuiltInViewportIndex, IR_SLOT_VIEWPORT, 1, VERTEX | MIDDLE, FRAGMENT},
    {SpvBuiltInPrimitiveId, IR_SLOT_PRIMITIVE_ID, 1, GEOMETRY, FRAGMENT},
    {SpvBuiltInTessLevelOuter, IR_SLOT_TESS_OUTER, 4, CONTROL, EVALUATION},
    {SpvBuiltInTessLevelInner, IR_SLOT_TESS_INNER, 2, CONTROL, EVALUATION},
    {SpvBuiltInPointCoord, IR_SLOT_POINT_COORD, 2, 0, FRAGMENT},
    {SpvBuiltInFragDepth, IR_SLOT_DEPTH, 1, FRAGMENT, 0},
    {SpvBuiltInSampleMask, IR_SLOT_SAMPLE_MASK, 1, FRAGMENT, 0},
};

/* The system values of graphics stages. */
struct stage_built_in {
    uint16_t built_in;
    uint8_t components;
    uint8_t stages;
    uint8_t value; /* enum ir_system_value, of the first component or of what it is made from */
};

static const struct stage_built_in stage_built_ins[] = {
    {SpvBuiltInVertexIndex, 1, VERTEX, IR_SYSTEM_VERTEX_INDEX},
    {SpvBuiltInInstanceIndex, 1, VERTEX, IR_SYSTEM_INSTANCE_ID},
    {SpvBuiltInBaseVertex, 1, VERTEX, IR_SYSTEM_BASE_VERTEX},
    {SpvBuiltInBaseInstance, 1, VERTEX, IR_SYSTEM_BASE_INSTANCE},
    {SpvBuiltInDrawIndex, 1, VERTEX, IR_SYSTEM_DRAW_INDEX},
    {SpvBuiltInViewIndex, 1, VERTEX | MIDDLE | FRAGMENT, IR_SYSTEM_VIEW_INDEX},
    {SpvBuiltInPrimitiveId, 1, MIDDLE, IR_SYSTEM_PRIMITIVE_ID},
    {SpvBuiltInInvocationId, 1, CONTROL | GEOMETRY, IR_SYSTEM_INVOCATION_ID},
    {SpvBuiltInPatchVertices, 1, CONTROL | EVALUATION, 0},
    {SpvBuiltInTessCoord, 3, EVALUATION, IR_SYSTEM_TESS_U},
    {SpvBuiltInFragCoord, 4, FRAGMENT, IR_SYSTEM_FRAG_X},
    {SpvBuiltInFrontFacing, 1, FRAGMENT, IR_SYSTEM_FRONT_FACING},
    {SpvBuiltInSampleId, 1, FRAGMENT, IR_SYSTEM_SAMPLE_ID},
    {SpvBuiltInSamplePosition, 2, FRAGMENT, IR_SYSTEM_SAMPLE_ID},
    {SpvBuiltInSampleMask, 1, FRAGMENT, IR_SYSTEM_COVERAGE},
    {SpvBuiltInHelperInvocation, 1, FRAGMENT, 0},
};

uint32_t spv_built_in_words(const struct spv_reader *r, uint32_t built_in, bool is_output,
                            uint32_t *first)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(slot_built_ins); i++) {
        unsigned stages = is_output ? slot_built_ins[i].writers : slot_built_ins[i].readers;
        if (slot_built_ins[i].built_in == built_in && stages >> r->shader->stage & 1) {
            *first = 4 * slot_built_ins[i].slot;
            return slot_built_ins[i].words;
        }
    }
    return 0;
}

static const struct stage_built_in *find_stage_built_in(const struct spv_reader *r,
                                                        uint32_t built_in)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(stage_built_ins); i++) {
        const struct stage_built_in *row = &stage_built_ins[i];
        if (row->built_in == built_in && row->stages >> r->shader->stage & 1)
            return row;
    }
    return NULL;
}

static bool is_mask(uint32_t built_in)
{
    return built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
}

bool spv_built_in_observes_subgroups(uint32_t built_in)
{
    return is_mask(built_in) || built_in == SpvBuiltInNumSubgroups ||
           built_in == SpvBuiltInSubgroupId || built_in == SpvBuiltInSubgroupLocalInvocationId ||
           built_in == SpvBuiltInSubgroupSize;
}

uint32_t spv_built_in_components(const struct spv_reader *r, uint32_t built_in)
{
    const struct stage_built_in *of_stage = find_stage_built_in(r, built_in);
    if (of_stage)
        return of_stage->components;

    bool is_compute = r->shader->stage == COMPILER_STAGE_COMPUTE;
    switch (built_in) {
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInWorkgroupSize:
        return is_compute ? 3 : 0;
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupId:
        return is_compute;
    case SpvBuiltInDeviceIndex:
        return 1;
    case SpvBuiltInSMCountNV:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInWarpsPerSMNV:
        return r->compile->target->has_core_ids;
    default:
        return is_mask(built_in) ? 4 : spv_built_in_observes_subgroups(built_in);
    }
}

static ir_value lane_mask(struct ir_builder *b, uint32_t built_in)
{
    ir_value one = ir_const(b, b->shader->subgroup_size, 1);
    ir_value equal = ir_op2(b, IR_ISHL, one, ir_system(b, IR_SYSTEM_LANE_ID));
    ir_value below = ir_op2(b, IR_ISUB, equal, one);
    switch (built_in) {
    case SpvBuiltInSubgroupEqMask:
        return equal;
    case SpvBuiltInSubgroupLtMask:
        return below;
    case SpvBuiltInSubgroupGeMask:
        return ir_op1(b, IR_INOT, below);
    case SpvBuiltInSubgroupLeMask:
        return ir_op2(b, IR_IOR, below, equal);
    default:
        return ir_op1(b, IR_INOT, ir_op2(b, IR_IOR, below, equal));
    }
}

/* Where quads are squares, four lanes in a row get the ids of one. */
static ir_value local_id(struct spv_reader *r, uint32_t axis)
{
    struct ir_builder *b = r->b;
    if (!r->has_square_quads || axis == 2)
        return ir_system(b, IR_SYSTEM_LOCAL_ID_X + axis);

    uint32_t width = r->shader->workgroup_size[0];
    ir_value row = ir_op_const(b, IR_IMUL, ir_system(b, IR_SYSTEM_LOCAL_ID_Y), width);
    ir_value lane = ir_op2(b, IR_IADD, row, ir_system(b, IR_SYSTEM_LOCAL_ID_X));
    ir_value quad = ir_op_const(b, IR_USHR, lane, 2);
    ir_value square = ir_op_const(b, axis ? IR_UDIV : IR_UREM, quad, width / 2);
    ir_value side = ir_op_const(b, IR_IAND, ir_op_const(b, IR_USHR, lane, axis), 1);
    return ir_op2(b, IR_IOR, ir_op_const(b, IR_ISHL, square, 1), side);
}

/* `outer` * the workgroup's size along an axis + the lane's place along it. */
static ir_value add_local_id(struct spv_reader *r, ir_value outer, uint32_t axis)
{
    ir_value first = ir_op_const(r->b, IR_IMUL, outer, r->shader->workgroup_size[axis]);
    return ir_op2(r->b, IR_IADD, first, local_id(r, axis));
}

static ir_value workgroup_id(struct ir_builder *b, uint32_t axis)
{
    ir_value id = ir_system(b, IR_SYSTEM_WORKGROUP_ID_X + axis);
    if (!b->shader->compile->input->has_group_base)
        return id;
    return ir_op2(b, IR_IADD, id, ir_system(b, IR_SYSTEM_GROUP_BASE_X + axis));
}

ir_value spv_sample_position(struct spv_reader *r, ir_value sample, unsigned axis)
{
    struct ir_builder *b = r->b;
    unsigned count = 1u << highest_bit(MIN(MAX(r->compile->graphics->samples, 1), MAX_SAMPLES));

    /* A hexadecimal digit for each sample. */
    uint32_t table = 0;
    for (unsigned i = 0; i < count; i++) {
        struct sample_position position = standard_sample_position(count, i);
        table |= (uint32_t)(axis ? position.y : position.x) << 4 * i;
    }

    ir_value shift = ir_op_const(b, IR_ISHL, sample, 2);
    ir_value digits = ir_op2(b, IR_USHR, ir_u32(b, table), shift);
    ir_value sixteenths = ir_convert(b, IR_U2F, 32, ir_op_const(b, IR_IAND, digits, 0xf));
    return spv_float_op(b, IR_FMUL, sixteenths, 1.0 / 16);
}

static ir_value load_of_fragment(struct spv_reader *r, const struct stage_built_in *row,
                                 uint32_t component)
{
    struct ir_builder *b = r->b;
    bool shades_samples = r->shader->pipeline->info->fragment.shades_samples;
    ir_value sample = shades_samples ? ir_system(b, IR_SYSTEM_SAMPLE_ID) : ir_u32(b, 0);

    switch (row->built_in) {
    case SpvBuiltInHelperInvocation:
        return ir_emit(b, (struct ir_instr){.op = IR_IS_HELPER});
    case SpvBuiltInFrontFacing:
        return ir_op_const(b, IR_INE, ir_system(b, row->value), 0);
    case SpvBuiltInSampleId:
        return sample;
    case SpvBuiltInSamplePosition:
        return spv_sample_position(r, sample, component);
    default:
        break;
    }

    ir_value value = ir_system(b, row->value + component);
    if (!shades_samples || component >= 2)
        return value;
    if (row->built_in == SpvBuiltInSampleMask)
        return ir_op2(b, IR_IAND, value, ir_op2(b, IR_ISHL, ir_u32(b, 1), sample));
    return ir_op2(b, IR_FADD, ir_op1(b, IR_FFLOOR, value),
                  spv_sample_position(r, sample, component));
}

static ir_value third_tess_coordinate(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    if (r->shader->pipeline->info->tess.domain != COMPILER_DOMAIN_TRIANGLES)
        return ir_float(b, 32, 0);

    ir_value u = ir_op1(b, IR_FNEG, ir_system(b, IR_SYSTEM_TESS_U));
    ir_value v = ir_op1(b, IR_FNEG, ir_system(b, IR_SYSTEM_TESS_V));
    return spv_exact(b, IR_FADD, spv_exact(b, IR_FADD, ir_float(b, 32, 1), u), v);
}

static ir_value load_of_stage(struct spv_reader *r, const struct stage_built_in *row,
                              uint32_t component)
{
    struct ir_builder *b = r->b;
    const struct compiler_graphics_state *state = r->compile->graphics;
    if (row->stages == FRAGMENT)
        return load_of_fragment(r, row, component);

    switch (row->built_in) {
    case SpvBuiltInInstanceIndex:
        return ir_op2(b, IR_IADD, ir_system(b, row->value), ir_system(b, IR_SYSTEM_BASE_INSTANCE));
    case SpvBuiltInViewIndex:
        return state->is_multiview ? ir_system(b, row->value) : ir_u32(b, 0);
    case SpvBuiltInPatchVertices:
        return ir_u32(b, r->shader->stage == COMPILER_STAGE_TESS_CONTROL
                             ? state->patch_vertices
                             : r->shader->pipeline->info->tess.output_vertices);
    default:
        return component == 2 ? third_tess_coordinate(r) : ir_system(b, row->value + component);
    }
}

ir_value spv_load_built_in(struct spv_reader *r, uint32_t built_in, uint32_t component)
{
    struct ir_builder *b = r->b;
    const struct ir_shader *shader = r->shader;
    const struct stage_built_in *of_stage = find_stage_built_in(r, built_in);
    if (of_stage)
        return load_of_stage(r, of_stage, component);

    switch (built_in) {
    case SpvBuiltInGlobalInvocationId:
        return add_local_id(r, workgroup_id(b, component), component);
    case SpvBuiltInLocalInvocationId:
        return local_id(r, component);
    case SpvBuiltInLocalInvocationIndex:
        return add_local_id(r, add_local_id(r, ir_system(b, IR_SYSTEM_LOCAL_ID_Z), 1), 0);
    case SpvBuiltInNumWorkgroups:
        return ir_system(b, IR_SYSTEM_GROUP_COUNT_X + component);
    case SpvBuiltInWorkgroupId:
        return workgroup_id(b, component);
    case SpvBuiltInWorkgroupSize:
        return ir_u32(b, shader->workgroup_size[component]);
    case SpvBuiltInDeviceIndex:
        return ir_u32(b, 0);
    case SpvBuiltInNumSubgroups:
        return ir_u32(b, divide_round_up(ir_workgroup_lanes(shader), shader->subgroup_size));
    case SpvBuiltInSubgroupId:
        return ir_system(b, IR_SYSTEM_SUBGROUP_ID);
    case SpvBuiltInSubgroupLocalInvocationId:
        return ir_system(b, IR_SYSTEM_LANE_ID);
    case SpvBuiltInSubgroupSize:
        return ir_u32(b, shader->subgroup_size);
    case SpvBuiltInSMCountNV:
        return ir_system(b, IR_SYSTEM_CORE_COUNT);
    case SpvBuiltInSMIDNV:
        return ir_system(b, IR_SYSTEM_CORE_ID);
    case SpvBuiltInWarpIDNV:
        return ir_system(b, IR_SYSTEM_CORE_SLOT);
    case SpvBuiltInWarpsPerSMNV:
        return ir_system(b, IR_SYSTEM_CORE_SLOT_COUNT);
    default:
        return spv_mask_word(b, lane_mask(b, built_in), component);
    }
}
