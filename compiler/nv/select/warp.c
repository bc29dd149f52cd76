/* What a thread knows of itself, and operations across its warp. */
#include "compiler/nv/select/selection.h"

/* SR_VIRTID holds the numbers of the SM and of the warp on it. */
#define SM_FIELD_OFFSET 20
#define SM_FIELD_BITS 9
#define WARP_FIELD_OFFSET 8
#define WARP_FIELD_BITS 7

struct nv_input nv_read_special(struct nv_selection *s, enum nv_special special)
{
    return nv_plain(
        nv_compute(s, (struct nv_template){.op = NV_S2R, .modifiers.function = special}));
}

static struct mach_operand read_place(struct nv_selection *s, unsigned offset, unsigned bits)
{
    struct nv_input shifted =
        nv_plain(nv_shift(s, IR_USHR, nv_read_special(s, NV_SR_VIRTID), nv_number(offset)));
    return nv_mask(s, shifted, low_bits(bits));
}

static struct mach_operand subgroup_id(struct nv_selection *s)
{
    const uint32_t *size = s->walk.shader->workgroup_size;
    struct nv_input index = nv_read_special(s, NV_SR_TID_X);
    uint32_t stride = size[0];

    for (unsigned axis = 1; axis < 3; stride *= size[axis++]) {
        if (size[axis] > 1) {
            struct nv_input id = nv_read_special(s, NV_SR_TID_X + axis);
            index = nv_plain(nv_compute(
                s, (struct nv_template){.op = NV_IMAD, .src = {id, nv_number(stride), index}}));
        }
    }
    return nv_shift(s, IR_USHR, index, nv_number(lowest_bit(NV_WARP_LANES)));
}

static struct mach_operand system_value(struct nv_selection *s, enum ir_system_value value)
{
    if (value <= IR_SYSTEM_LOCAL_ID_Z)
        return nv_read_special(s, NV_SR_TID_X + (value - IR_SYSTEM_LOCAL_ID_X)).value;

    if (value <= IR_SYSTEM_WORKGROUP_ID_Z) {
        s->wants_uniform = nv_may_define_uniform(s);
        return nv_read_special(s, NV_SR_CTAID_X + (value - IR_SYSTEM_WORKGROUP_ID_X)).value;
    }

    switch (value) {
    case IR_SYSTEM_LANE_ID:
        return nv_read_special(s, NV_SR_LANEID).value;
    case IR_SYSTEM_SUBGROUP_ID:
        return subgroup_id(s);
    case IR_SYSTEM_CORE_ID:
        return read_place(s, SM_FIELD_OFFSET, SM_FIELD_BITS);
    case IR_SYSTEM_CORE_SLOT:
        return read_place(s, WARP_FIELD_OFFSET, WARP_FIELD_BITS);
    default:
        nv_reject(s);
    }
}

void nv_select_system_value(struct nv_selection *s, const struct ir_instr *instr)
{
    nv_define(s, s->walk.at, system_value(s, instr->index));
    s->wants_uniform = false;
}

/* CS2R reads both halves at once, so the time cannot tear. */
void nv_select_clock(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template read = {.op = NV_CS2R, .dst = {mach_new_temp(s->walk.mach, NV_GPRS, 2)}};

    read.modifiers.type = NV_TYPE_U64;
    read.modifiers.function = instr->index == IR_SCOPE_DEVICE ? NV_SR_GLOBALTIMERLO : NV_SR_CLOCKLO;
    nv_emit(s, &read);
    nv_define(s, s->walk.at, read.dst[NV_DST]);
}

struct nv_template nv_vote(struct nv_input condition)
{
    return (struct nv_template){
        .op = NV_VOTE, .src = {[NV_SRC_P0] = condition}, .modifiers.function = NV_VOTE_ANY};
}

struct nv_template nv_shuffle(struct nv_selection *s, enum nv_shuffle mode,
                              struct mach_operand data, struct mach_operand lane)
{
    return (struct nv_template){
        .op = NV_SHFL,
        .dst = {mach_new_temp(s->walk.mach, NV_GPRS, 1)},
        .src = {nv_plain(nv_to_gpr(s, data)), nv_plain(lane), nv_number(NV_WARP_LANES - 1)},
        .modifiers.function = mode,
    };
}

static struct mach_operand shuffle(struct nv_selection *s, const struct ir_instr *instr)
{
    struct mach_operand data = s->values[instr->src[0]].whole;
    if (!s->walk.divergent[instr->src[0]])
        return data;

    bool is_butterfly = instr->op == IR_SHUFFLE_XOR;
    struct mach_operand lane =
        is_butterfly ? mach_constant(instr->index) : s->values[instr->src[1]].whole;
    lane =
        lane.kind == MACH_CONSTANT ? mach_constant(lane.value % NV_WARP_LANES) : nv_to_gpr(s, lane);

    struct nv_template read =
        nv_shuffle(s, is_butterfly ? NV_SHUFFLE_BFLY : NV_SHUFFLE_IDX, data, lane);
    nv_emit(s, &read);
    return read.dst[NV_DST];
}

void nv_select_subgroup(struct nv_selection *s, const struct ir_instr *instr)
{
    if (instr->bits != NV_WARP_LANES)
        nv_reject(s);

    if (instr->op == IR_BALLOT) {
        nv_define(s, s->walk.at, nv_compute(s, nv_vote(nv_value(s, instr->src[0]))));
    } else if (instr->op == IR_READ_LANE || instr->op == IR_SHUFFLE ||
               instr->op == IR_SHUFFLE_XOR) {
        nv_define(s, s->walk.at, shuffle(s, instr));
    } else {
        nv_reject(s);
    }
}
