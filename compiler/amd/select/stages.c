/* Derivatives, and the opcodes that the lowering of graphics stages makes. */
#include "compiler/amd/select/selection.h"

/* The lanes of a quad, by these two bits of their numbers. */
#define RIGHT 1U
#define BELOW 2U

static struct mach_operand m0(void)
{
    return mach_register(AMD_REG_M0, 1);
}

static void read_in_quad(struct amd_selection *s, unsigned first, unsigned varying_bits)
{
    amd_set_dpp(amd_last(s), amd_quad_permutation(first, varying_bits));
    amd_fields(amd_last(s))->dpp.bound_ctrl = true;
}

static void select_derivative(struct amd_selection *s, const struct ir_instr *instr)
{
    if (!s->walk.divergent[instr->src[0]]) {
        amd_define(s, s->walk.at, mach_constant(0));
        return;
    }

    unsigned step = instr->op == IR_DDX || instr->op == IR_DDX_FINE ? RIGHT : BELOW;
    unsigned kept = instr->op == IR_DDX || instr->op == IR_DDY ? 0 : (RIGHT | BELOW) ^ step;
    struct mach_operand source = amd_vgprs(s, instr->src[0]);

    struct mach_operand first = amd_valu(s, AMD_V_MOV_B32, AMD_LIST(source));
    read_in_quad(s, 0, kept);
    amd_define(s, s->walk.at, amd_valu(s, AMD_V_SUB_F32, AMD_LIST(source, first)));
    read_in_quad(s, step, kept);
}

static void select_first_lanes(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand word = amd_value(s, instr->src[0]);
    struct mach_operand field;

    if (instr->index < AMD_BFE_WIDTH_SHIFT) {
        struct mach_operand shift = mach_constant(AMD_BFE_WIDTH_SHIFT - instr->index);
        field = amd_salu(s, AMD_S_LSHL_B32, AMD_LIST(word, shift));
    } else {
        field = amd_salu(s, AMD_S_PACK_LH_B32_B16, AMD_LIST(mach_constant(0), word));
    }

    amd_define(s, s->walk.at,
               amd_salu(s, AMD_S_BFE_U64, AMD_LIST(amd_mask_constant(s, true), field)));
    if (s->lanes.copy.kind == MACH_CONSTANT)
        s->values[s->walk.at].exact_in = s->lanes.id;
}

static struct mach_operand interpolate(struct amd_selection *s, enum amd_op op,
                                       struct amd_interpolation from,
                                       const struct mach_operand *sources, unsigned count)
{
    struct mach_operand result = mach_new_temp(s->walk.mach, AMD_VGPR, 1);

    amd_fields(amd_emit(s, op, AMD_LIST(result), sources, count))->interpolation = from;
    return result;
}

static void select_interpolation(struct amd_selection *s, const struct ir_instr *instr)
{
    struct amd_interpolation from = amd_operation_of(instr).interpolation;

    if (!instr->src[0]) {
        from.parameter = AMD_INTERPOLATION_P0;
        amd_define(s, s->walk.at, interpolate(s, AMD_V_INTERP_MOV_F32, from, AMD_NO_OPERANDS));
        return;
    }

    struct mach_operand i = amd_vgprs(s, instr->src[0]);
    struct mach_operand j = amd_vgprs(s, instr->src[1]);
    struct mach_operand half = interpolate(s, AMD_V_INTERP_P1_F32, from, AMD_LIST(i));
    amd_define(s, s->walk.at,
               interpolate(s, AMD_V_INTERP_P2_F32, from, AMD_LIST(j, mach_with(half, MACH_TIED))));
}

static void select_export(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand sources[AMD_MAX_SOURCES];

    for (unsigned i = 0; i < AMD_MAX_SOURCES; i++)
        sources[i] = instr->src[i] ? amd_vgprs(s, instr->src[i]) : mach_undefined(1);

    struct mach_instr *export = amd_emit(s, AMD_EXP, AMD_NO_OPERANDS, sources, AMD_MAX_SOURCES);
    amd_fields(export)->export = amd_operation_of(instr).export;
}

/* A geometry stage's message concerns the lanes that are active. */
static void select_message(struct amd_selection *s, const struct ir_instr *instr)
{
    amd_emit(s, AMD_S_MOV_B32, AMD_LIST(m0()), AMD_LIST(amd_scalar(s, instr->src[0])));

    struct mach_instr *message = amd_emit(s, AMD_S_SENDMSG, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
    amd_fields(message)->immediate = instr->index;
    if (instr->index != AMD_MSG_GS_ALLOC_REQ)
        message->reads |= MACH_ACTIVE_LANES;
}

/* ---- Vertex buffers and rings ---- */

/* What the instruction cannot hold of an offset goes to the VGPR, which a swizzled ring needs. */
static struct amd_memory address_transfer(struct amd_selection *s, const struct ir_instr *instr,
                                          struct mach_operand sources[AMD_MAX_SOURCES])
{
    struct amd_transfer transfer = amd_operation_of(instr).transfer;
    struct mach_operand excess = mach_constant(transfer.offset_B & ~AMD_MAX_MUBUF_OFFSET_B);
    struct mach_operand vector = amd_value(s, instr->src[AMD_TRANSFER_VECTOR]);
    ir_value scalar = instr->src[AMD_TRANSFER_SCALAR];

    sources[AMD_SRC_SOFFSET] = scalar ? amd_sgprs(s, scalar) : mach_constant(0);
    if (excess.value && transfer.is_indexed)
        sources[AMD_SRC_SOFFSET] = amd_to_sgpr(s, excess);
    else if (excess.value)
        vector = amd_valu(s, AMD_V_ADD_NC_U32, AMD_LIST(excess, vector));

    sources[AMD_SRC_ADDRESS] = amd_to_vgpr(s, vector);
    sources[AMD_SRC_DATA] = mach_undefined(1);
    sources[AMD_SRC_BASE] = amd_sgprs(s, instr->src[AMD_TRANSFER_DESCRIPTOR]);

    return (struct amd_memory){
        .offset = (int32_t)(transfer.offset_B & AMD_MAX_MUBUF_OFFSET_B),
        .format = transfer.format,
        .idxen = transfer.is_indexed,
        .offen = !transfer.is_indexed,
        .glc = transfer.is_coherent,
        .dlc = transfer.is_coherent && instr->op == IR_AMD_FETCH,
        .slc = transfer.is_streamed,
    };
}

static void select_fetch(struct amd_selection *s, const struct ir_instr *instr)
{
    static const enum amd_op untyped[] = {AMD_BUFFER_LOAD_DWORD, AMD_BUFFER_LOAD_DWORDX2,
                                          AMD_BUFFER_LOAD_DWORDX3, AMD_BUFFER_LOAD_DWORDX4};
    struct mach_operand sources[AMD_MAX_SOURCES];
    struct amd_memory memory = address_transfer(s, instr, sources);
    unsigned last = instr->components - 1;

    struct mach_operand result = mach_new_temp(s->walk.mach, AMD_VGPR, instr->components);
    struct mach_instr *load =
        amd_emit(s, memory.format ? AMD_TBUFFER_LOAD_FORMAT_X + last : untyped[last],
                 AMD_LIST(result), sources, AMD_MAX_SOURCES);
    amd_fields(load)->memory = memory;
    load->flags |= MACH_IS_REORDERABLE;
    amd_define(s, s->walk.at, result);
}

static void select_ring_store(struct amd_selection *s, const struct ir_instr *instr)
{
    static const enum amd_op ops[] = {AMD_BUFFER_STORE_DWORD, AMD_BUFFER_STORE_DWORDX2,
                                      AMD_BUFFER_STORE_DWORDX3, AMD_BUFFER_STORE_DWORDX4};
    struct mach_operand sources[AMD_MAX_SOURCES];
    struct amd_memory memory = address_transfer(s, instr, sources);

    sources[AMD_SRC_DATA] = amd_vgprs(s, instr->src[AMD_TRANSFER_DATA]);
    enum amd_op op = ops[sources[AMD_SRC_DATA].words - 1];
    amd_fields(amd_emit(s, op, AMD_NO_OPERANDS, sources, AMD_MAX_SOURCES))->memory = memory;
}

void amd_select_stage_operation(struct amd_selection *s, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_DDX:
    case IR_DDY:
    case IR_DDX_FINE:
    case IR_DDY_FINE:
        select_derivative(s, instr);
        break;
    case IR_AMD_SGPR:
        amd_define(s, s->walk.at, s->inputs.launch_sgprs[instr->index]);
        break;
    case IR_AMD_VGPR:
        amd_define(s, s->walk.at, s->inputs.launch_vgprs[instr->index]);
        break;
    case IR_AMD_FIRST_LANES:
        select_first_lanes(s, instr);
        break;
    case IR_AMD_WHOLE_QUADS:
        amd_define(s, s->walk.at, s->inputs.launched_lanes);
        break;
    case IR_AMD_KEEP_LANES:
        amd_select_kept_lanes(s, instr);
        break;
    case IR_AMD_VALU:
        amd_define(
            s, s->walk.at,
            amd_valu_of(s, instr->index, instr->src, amd_op_infos[instr->index].source_count, 0));
        break;
    case IR_AMD_INTERPOLATE:
        select_interpolation(s, instr);
        break;
    case IR_AMD_EXPORT:
        select_export(s, instr);
        break;
    case IR_AMD_MESSAGE:
        select_message(s, instr);
        break;
    case IR_AMD_FETCH:
        select_fetch(s, instr);
        break;
    case IR_AMD_RING_STORE:
        select_ring_store(s, instr);
        break;
    default:
        amd_reject(s);
    }
}
