/* What belongs to one graphics stage: execution modes, derivatives, demoting, emitting vertices. */
#include "compiler/spirv/interface.h"

#define MAX_GEOMETRY_INVOCATIONS 32
#define MAX_GEOMETRY_VERTICES 1024

/* Execution modes. */

static uint32_t bounded_operand(struct spv_reader *r, uint32_t limit)
{
    uint32_t value = spv_word(r, 2);
    if (value > limit)
        spv_fail(r, "%s is more than %u", spv_execution_mode_name(spv_word(r, 1)), limit);
    return value;
}

static void read_tess_mode(struct spv_reader *r, struct compiler_tess_info *tess, uint32_t mode)
{
    switch (mode) {
    case SpvExecutionModeSpacingEqual:
        tess->spacing = COMPILER_SPACING_EQUAL;
        break;
    case SpvExecutionModeSpacingFractionalEven:
        tess->spacing = COMPILER_SPACING_FRACTIONAL_EVEN;
        break;
    case SpvExecutionModeSpacingFractionalOdd:
        tess->spacing = COMPILER_SPACING_FRACTIONAL_ODD;
        break;
    case SpvExecutionModeVertexOrderCw:
    case SpvExecutionModeVertexOrderCcw:
        tess->is_clockwise =
            (mode == SpvExecutionModeVertexOrderCw) != r->compile->graphics->has_lower_left_domain;
        break;
    case SpvExecutionModePointMode:
        tess->is_point_mode = true;
        break;
    case SpvExecutionModeTriangles:
        tess->domain = COMPILER_DOMAIN_TRIANGLES;
        break;
    case SpvExecutionModeQuads:
        tess->domain = COMPILER_DOMAIN_QUADS;
        break;
    case SpvExecutionModeIsolines:
        tess->domain = COMPILER_DOMAIN_ISOLINES;
        break;
    case SpvExecutionModeOutputVertices:
        tess->output_vertices = bounded_operand(r, COMPILER_MAX_PATCH_VERTICES);
        break;
    default:
        break;
    }
}

static void read_geometry_mode(struct spv_reader *r, struct compiler_geometry_info *geometry,
                               uint32_t mode)
{
    static const uint8_t primitives[] = {
        [SpvExecutionModeInputPoints] = COMPILER_PRIMITIVE_POINTS,
        [SpvExecutionModeInputLines] = COMPILER_PRIMITIVE_LINES,
        [SpvExecutionModeInputLinesAdjacency] = COMPILER_PRIMITIVE_LINES_ADJACENCY,
        [SpvExecutionModeTriangles] = COMPILER_PRIMITIVE_TRIANGLES,
        [SpvExecutionModeInputTrianglesAdjacency] = COMPILER_PRIMITIVE_TRIANGLES_ADJACENCY,
        [SpvExecutionModeOutputPoints] = COMPILER_PRIMITIVE_POINTS,
        [SpvExecutionModeOutputLineStrip] = COMPILER_PRIMITIVE_LINES,
        [SpvExecutionModeOutputTriangleStrip] = COMPILER_PRIMITIVE_TRIANGLES,
    };

    if (mode == SpvExecutionModeInvocations)
        geometry->invocations = bounded_operand(r, MAX_GEOMETRY_INVOCATIONS);
    else if (mode == SpvExecutionModeOutputVertices)
        geometry->max_vertices = bounded_operand(r, MAX_GEOMETRY_VERTICES);
    else if (mode >= SpvExecutionModeOutputPoints && mode <= SpvExecutionModeOutputTriangleStrip)
        geometry->output = primitives[mode];
    else if (mode >= SpvExecutionModeInputPoints && mode <= SpvExecutionModeInputTrianglesAdjacency)
        geometry->input = primitives[mode];
}

static void read_fragment_mode(struct compiler_fragment_info *fragment, uint32_t mode)
{
    if (mode == SpvExecutionModeEarlyFragmentTests)
        fragment->has_early_tests = true;
    else if (mode == SpvExecutionModeDepthGreater)
        fragment->depth_change = COMPILER_DEPTH_GREATER;
    else if (mode == SpvExecutionModeDepthLess)
        fragment->depth_change = COMPILER_DEPTH_LESS;
    else if (mode == SpvExecutionModeDepthUnchanged)
        fragment->depth_change = COMPILER_DEPTH_UNCHANGED;
}

bool spv_read_stage_mode(struct spv_reader *r, uint32_t mode)
{
    bool is_known =
        mode <= SpvExecutionModeOutputTriangleStrip && mode != SpvExecutionModePixelCenterInteger &&
        mode != SpvExecutionModeOriginLowerLeft && mode != SpvExecutionModeLocalSizeHint;

    /* One function may be the entry point of several stages, so the modes of others do no harm. */
    struct ir_pipeline *pipeline = r->shader->pipeline;
    enum compiler_stage stage = r->shader->stage;
    if (!is_known || !pipeline)
        return is_known;

    if (mode == SpvExecutionModeXfb)
        r->captures_outputs = stage == pipeline->last_geometry_stage;
    else if (stage == COMPILER_STAGE_TESS_CONTROL || stage == COMPILER_STAGE_TESS_EVALUATION)
        read_tess_mode(r, &pipeline->info->tess, mode);
    else if (stage == COMPILER_STAGE_GEOMETRY)
        read_geometry_mode(r, &pipeline->info->geometry, mode);
    else if (stage == COMPILER_STAGE_FRAGMENT)
        read_fragment_mode(&pipeline->info->fragment, mode);
    return true;
}

/* Instructions. */

static void require_stage(struct spv_reader *r, enum compiler_stage stage)
{
    if (r->shader->stage != stage)
        spv_fail(r, "the instruction is not supported in this stage");
}

void spv_require_quads(struct spv_reader *r)
{
    if (!r->has_derivative_groups)
        require_stage(r, COMPILER_STAGE_FRAGMENT);
    r->shader->uses_quads = true;
}

static ir_value derivative(struct ir_builder *b, enum ir_op op, ir_value x)
{
    ir_value difference = ir_op1(b, op, ir_convert(b, IR_F2F, 32, x));
    return ir_convert(b, IR_F2F, ir_bits(b, x), difference);
}

/* The opcodes come in threes, along x, along y and both: the plain ones, the fine, the coarse. */
static void emit_derivative(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    SpvOp opcode = r->instr.opcode;
    bool is_fine = opcode >= SpvOpDPdxFine && opcode <= SpvOpFwidthFine;
    enum ir_op along[2] = {is_fine ? IR_DDX_FINE : IR_DDX, is_fine ? IR_DDY_FINE : IR_DDY};
    unsigned axis = (opcode - SpvOpDPdx) % 3;
    spv_require_quads(r);

    struct spv_vector x = spv_operand(r, 0, SPV_FLOAT);
    for (uint32_t i = 0; i < x.count; i++) {
        if (axis < 2) {
            x.at[i] = derivative(b, along[axis], x.at[i]);
        } else {
            ir_value width = ir_op1(b, IR_FABS, derivative(b, along[0], x.at[i]));
            ir_value height = ir_op1(b, IR_FABS, derivative(b, along[1], x.at[i]));
            x.at[i] = ir_op2(b, IR_FADD, width, height);
        }
    }
    spv_define_checked(r, x.at, x.count);
}

static void emit_to_stream(struct spv_reader *r, enum ir_op op)
{
    require_stage(r, COMPILER_STAGE_GEOMETRY);
    uint64_t stream = r->instr.count ? spv_constant_operand(r, 0) : 0;
    if (stream >= COMPILER_MAX_STREAMS)
        spv_fail(r, "there is no stream %llu", (unsigned long long)stream);

    if (op == IR_EMIT_VERTEX) {
        spv_flush_outputs(r, stream);
        r->shader->pipeline->info->geometry.streams |= 1u << stream;
    }
    ir_emit(r->b, (struct ir_instr){.op = op, .index = stream});
}

static void demote(struct spv_reader *r, unsigned flags)
{
    require_stage(r, COMPILER_STAGE_FRAGMENT);
    ir_value always = ir_const(r->b, 1, true);
    ir_emit(r->b, (struct ir_instr){.op = IR_DEMOTE, .flags = flags, .src = {always}});
}

void spv_terminate(struct spv_reader *r)
{
    demote(r, IR_TERMINATES);
    ir_break(r->b, r->exit);
}

bool spv_emit_stage(struct spv_reader *r)
{
    SpvOp opcode = r->instr.opcode;
    if (opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse) {
        emit_derivative(r);
    } else if (opcode == SpvOpEmitVertex || opcode == SpvOpEmitStreamVertex) {
        emit_to_stream(r, IR_EMIT_VERTEX);
    } else if (opcode == SpvOpEndPrimitive || opcode == SpvOpEndStreamPrimitive) {
        emit_to_stream(r, IR_END_PRIMITIVE);
    } else if (opcode == SpvOpDemoteToHelperInvocation) {
        demote(r, 0);
    } else if (opcode == SpvOpIsHelperInvocationEXT) {
        require_stage(r, COMPILER_STAGE_FRAGMENT);
        spv_define_scalar(r, spv_load_built_in(r, SpvBuiltInHelperInvocation, 0));
    } else {
        return false;
    }
    return true;
}
