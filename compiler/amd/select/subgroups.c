/* Operations across the lanes of a wave. Those that need its inactive lanes too are one
 * instruction until registers are allocated; see expand.c. */
#include "compiler/amd/select/selection.h"

#define QUAD_LANES 4
#define MAX_LANE_STEPS 3

static void select_ballot(struct amd_selection *s, const struct ir_instr *instr)
{
    if (instr->bits != s->program->wave_size)
        amd_reject(s);

    if (ir_is_constant_of(&s->walk.ir, instr->src[0], true))
        amd_define(s, s->walk.at, amd_active_lanes(s));
    else
        amd_define(s, s->walk.at, amd_lanes_where(s, instr->src[0], false));
}

static void select_inverse_ballot(struct amd_selection *s, const struct ir_instr *instr)
{
    if (!s->walk.divergent[instr->src[0]]) {
        amd_define(s, s->walk.at, amd_scalar(s, instr->src[0]));
        return;
    }

    enum amd_op shift = s->program->wave_size == 64 ? AMD_V_LSHRREV_B64 : AMD_V_LSHRREV_B32;
    struct mach_operand words[2];
    mach_emit_split(
        &s->walk, amd_valu(s, shift, AMD_LIST(amd_lane_id(s), amd_value(s, instr->src[0]))), words);

    struct mach_operand bit = amd_valu(s, AMD_V_AND_B32, AMD_LIST(mach_constant(1), words[0]));
    amd_define(s, s->walk.at, amd_valu(s, AMD_V_CMP_NE_U32, AMD_LIST(mach_constant(0), bit)));
}

static void select_count_below(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand count = amd_valu(s, AMD_V_MBCNT_LO_U32_B32,
                                         AMD_LIST(amd_word(s, instr->src[0], 0), mach_constant(0)));

    if (s->program->wave_size == 64)
        count = amd_valu(s, AMD_V_MBCNT_HI_U32_B32, AMD_LIST(amd_word(s, instr->src[0], 1), count));
    amd_define(s, s->walk.at, count);
}

static struct mach_operand read_lane(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand lane = amd_scalar(s, instr->src[1]);

    if (lane.kind == MACH_CONSTANT)
        lane.value %= s->program->wave_size;
    return amd_valu(s, AMD_V_READLANE_B32, AMD_LIST(amd_vgprs(s, instr->src[0]), lane));
}

static struct mach_operand read_other_half(struct amd_selection *s,
                                           const struct mach_operand *sources, unsigned count)
{
    struct mach_operand result = mach_new_temp(s->walk.mach, AMD_VGPR, 1);

    amd_emit(s, AMD_READ_OTHER_HALF, AMD_LIST(result), sources, count);
    s->program->wave_vgpr_count = MAX(s->program->wave_vgpr_count, 1);
    s->program->info.shared_vgprs = AMD_SHARED_VGPR_GRANULE;
    return result;
}

static bool uses_both_halves(const struct amd_selection *s)
{
    return s->program->wave_size == 64 && ir_workgroup_lanes(s->walk.shader) > AMD_HALF_WAVE_LANES;
}

static bool is_lane_id(const struct amd_selection *s, ir_value value)
{
    return amd_def(s, value)->op == IR_SYSTEM && amd_def(s, value)->index == IR_SYSTEM_LANE_ID;
}

static bool is_below_half(const struct amd_selection *s, ir_value value)
{
    return s->walk.shader->ranges.at[value].max < AMD_HALF_WAVE_LANES;
}

/* Whether a lane's number is made from this lane's own, by changing only its lower bits. */
static bool is_in_own_half(const struct amd_selection *s, ir_value lane)
{
    for (unsigned step = 0; step < MAX_LANE_STEPS && !is_lane_id(s, lane); step++) {
        const struct ir_instr *def = amd_def(s, lane);
        bool sets_bits = def->op == IR_IXOR || def->op == IR_IOR;

        if (sets_bits && is_below_half(s, def->src[0]))
            lane = def->src[1];
        else if (sets_bits && is_below_half(s, def->src[1]))
            lane = def->src[0];
        else if (def->op == IR_IAND && ir_is_constant(&s->walk.ir, def->src[1]) &&
                 amd_def(s, def->src[1])->constant & AMD_HALF_WAVE_LANES)
            lane = def->src[0];
        else
            return false;
    }
    return is_lane_id(s, lane);
}

/* ds_bpermute_b32 reaches only the lanes of its own half of a wave64. */
static struct mach_operand shuffle(struct amd_selection *s, struct mach_operand data,
                                   ir_value source_lane)
{
    struct mach_operand lane = amd_value(s, source_lane);
    struct mach_operand address = amd_valu(s, AMD_V_LSHLREV_B32, AMD_LIST(mach_constant(2), lane));
    struct mach_operand near = mach_new_temp(s->walk.mach, AMD_VGPR, 1);

    amd_emit(s, AMD_DS_BPERMUTE_B32, AMD_LIST(near), AMD_LIST(address, data));
    if (!uses_both_halves(s) || is_in_own_half(s, source_lane))
        return near;

    struct mach_operand far = read_other_half(s, AMD_LIST(data, address));
    struct mach_operand distance = amd_valu(s, AMD_V_XOR_B32, AMD_LIST(lane, amd_lane_id(s)));
    struct mach_operand is_near =
        amd_valu(s, AMD_V_CMP_GT_U32, AMD_LIST(mach_constant(AMD_HALF_WAVE_LANES), distance));
    return amd_valu(s, AMD_V_CNDMASK_B32, AMD_LIST(far, near, is_near));
}

static struct mach_operand move_with_dpp(struct amd_selection *s, struct mach_operand data,
                                         unsigned control)
{
    struct mach_operand result = amd_valu(s, AMD_V_MOV_B32, AMD_LIST(data));

    amd_set_dpp(amd_last(s), control);
    amd_fields(amd_last(s))->dpp.bound_ctrl = true;
    s->values[s->walk.at].lane_move = amd_last(s);
    return result;
}

/* The selectors of v_permlanex16_b32 with which eight lanes, from `first` on, read lane ^ mask. */
static struct mach_operand permlane_selectors(struct amd_selection *s, unsigned first,
                                              unsigned mask)
{
    uint32_t selectors = 0;
    for (unsigned i = 0; i < AMD_ROW_LANES / 2; i++)
        selectors |= ((first + i) ^ mask) % AMD_ROW_LANES << 4 * i;
    return amd_to_sgpr(s, mach_constant(selectors));
}

static struct mach_operand shuffle_xor(struct amd_selection *s, struct mach_operand data,
                                       unsigned mask)
{
    if (mask < AMD_ROW_LANES)
        return move_with_dpp(s, data, AMD_DPP_ROW_XMASK + mask);

    if (mask < AMD_HALF_WAVE_LANES) {
        struct mach_operand low = permlane_selectors(s, 0, mask);
        struct mach_operand high = permlane_selectors(s, AMD_ROW_LANES / 2, mask);
        struct mach_operand result = amd_valu(s, AMD_V_PERMLANEX16_B32, AMD_LIST(data, low, high));
        amd_fields(amd_last(s))->op_sel = AMD_PERMLANE_FETCH_INACTIVE;
        return result;
    }

    if (mask >= s->program->wave_size || !uses_both_halves(s))
        return data;
    if (mask == AMD_HALF_WAVE_LANES)
        return read_other_half(s, AMD_LIST(data));

    struct mach_operand lane =
        amd_valu(s, AMD_V_XOR_B32, AMD_LIST(mach_constant(mask), amd_lane_id(s)));
    struct mach_operand address = amd_valu(s, AMD_V_LSHLREV_B32, AMD_LIST(mach_constant(2), lane));
    return read_other_half(s, AMD_LIST(data, address));
}

static struct mach_operand combine_lanes(struct amd_selection *s, const struct ir_instr *instr)
{
    enum amd_selected_op op = AMD_REDUCE + (instr->op - IR_REDUCE);
    unsigned cluster = op == AMD_REDUCE ? instr->reduction.cluster : s->program->wave_size;
    bool is_scalar = op == AMD_REDUCE && cluster == s->program->wave_size;
    struct mach_operand source = amd_vgprs(s, instr->src[0]);

    if (cluster == 1)
        return source;

    bool has_dpp = amd_op_has_form(amd_combining_op(instr->reduction.op), AMD_FORM_DPP16);
    unsigned work_vgprs = has_dpp ? 2 : 3;
    struct mach_operand defs[] = {
        mach_new_temp(s->walk.mach, is_scalar ? AMD_SGPR : AMD_VGPR, 1),
        mach_with(mach_new_temp(s->walk.mach, AMD_SGPR, 1), MACH_EARLY),
        mach_with(mach_new_temp(s->walk.mach, AMD_VGPR, work_vgprs), MACH_EARLY),
    };

    /* A temp's registers may hold other values in the lanes that are inactive. */
    bool all_active = s->lanes.copy.kind == MACH_CONSTANT;
    if (!all_active)
        s->program->wave_vgpr_count = MAX(s->program->wave_vgpr_count, work_vgprs);

    struct mach_instr *emitted = amd_emit(s, op, defs, all_active ? 3 : 2, AMD_LIST(source));
    uint32_t *arguments = amd_fields(emitted)->arguments;
    arguments[AMD_REDUCTION_OP] = instr->reduction.op;
    arguments[AMD_REDUCTION_CLUSTER] = cluster;
    arguments[AMD_REDUCTION_ALL_ACTIVE] = all_active;
    return defs[0];
}

static struct mach_operand read_other_lanes(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand data = amd_value(s, instr->src[0]);

    if (!s->walk.divergent[instr->src[0]] || !amd_is_vgpr(s, data))
        return data;

    switch (instr->op) {
    case IR_READ_FIRST:
        return amd_valu(s, AMD_V_READFIRSTLANE_B32, AMD_LIST(data));
    case IR_SHUFFLE_XOR:
        return shuffle_xor(s, data, instr->index);
    case IR_QUAD_BROADCAST:
        return move_with_dpp(s, data, amd_quad_permutation(instr->index % QUAD_LANES, 0));
    default:
        break;
    }

    const struct ir_instr *lane = amd_def(s, instr->src[1]);
    if (instr->op == IR_READ_LANE || !s->walk.divergent[instr->src[1]])
        return read_lane(s, instr);
    if (lane->op == IR_IXOR && is_lane_id(s, lane->src[0]) &&
        ir_is_constant(&s->walk.ir, lane->src[1]))
        return shuffle_xor(s, data, amd_def(s, lane->src[1])->constant);
    return shuffle(s, data, instr->src[1]);
}

void amd_select_subgroup(struct amd_selection *s, const struct ir_instr *instr)
{
    if (instr->op == IR_BALLOT)
        select_ballot(s, instr);
    else if (instr->op == IR_INVERSE_BALLOT)
        select_inverse_ballot(s, instr);
    else if (instr->op == IR_COUNT_BELOW)
        select_count_below(s, instr);
    else if (!ir_has(instr, IR_IS_CONVERGENT) || instr->bits != 32)
        amd_reject(s);
    else if (instr->op >= IR_REDUCE && instr->op <= IR_EXCLUSIVE_SCAN)
        amd_define(s, s->walk.at, combine_lanes(s, instr));
    else
        amd_define(s, s->walk.at, read_other_lanes(s, instr));
}
