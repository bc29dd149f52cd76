/* Subgroup operations at the widths that hardware has: booleans go through ballots, narrow values
 * widen, wide ones split, and a reduction that the target lacks is made of shuffles. */
#include "compiler/lower/expand.h"

/* The same operation on another value. */
static ir_value apply_to(struct ir_builder *b, const struct ir_instr *instr, ir_value x)
{
    struct ir_instr copy = *instr;
    copy.src[0] = x;
    return ir_emit(b, copy);
}

static ir_value apply_to_halves(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value low = apply_to(b, instr, ir_low(b, instr->src[0]));
    return ir_pack(b, low, apply_to(b, instr, ir_high(b, instr->src[0])));
}

static ir_value own_bit(struct ir_builder *b)
{
    ir_value one = ir_const(b, b->shader->subgroup_size, 1);
    return ir_op2(b, IR_ISHL, one, ir_system(b, IR_SYSTEM_LANE_ID));
}

static ir_value active_lanes(struct ir_builder *b, const struct ir_instr *instr)
{
    if (instr->flags & IR_ALL_LANES)
        return ir_const(b, b->shader->subgroup_size, UINT64_MAX);
    return ir_ballot(b, ir_const(b, 1, 1));
}

/* What a target without has_lane_operations makes of ballots, shuffles and the lane's id. */
static ir_value lower_lane_operation(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value x = instr->src[0];
    if (b->shader->compile->target->has_lane_operations)
        return IR_NONE;

    switch (instr->op) {
    case IR_READ_FIRST:
        return ir_op2(b, IR_READ_LANE, x, ir_op1(b, IR_FIND_LSB, active_lanes(b, instr)));
    case IR_QUAD_BROADCAST: {
        ir_value first = ir_op_const(b, IR_IAND, ir_system(b, IR_SYSTEM_LANE_ID), ~3u);
        return ir_op2(b, IR_SHUFFLE, x, ir_op_const(b, IR_IOR, first, instr->index));
    }
    case IR_INVERSE_BALLOT:
        return ir_op_const(b, IR_INE, ir_op2(b, IR_IAND, x, own_bit(b)), 0);
    case IR_COUNT_BELOW: {
        ir_value below = ir_op_const(b, IR_ISUB, own_bit(b), 1);
        return ir_op1(b, IR_BIT_COUNT, ir_op2(b, IR_IAND, x, below));
    }
    default:
        return IR_NONE;
    }
}

static ir_value lower_move(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value x = instr->src[0];
    switch (instr->bits) {
    case 1:
        x = ir_select(b, x, ir_u32(b, 1), ir_u32(b, 0));
        return ir_op_const(b, IR_INE, apply_to(b, instr, x), 0);
    case 32:
        return lower_lane_operation(b, instr);
    case 64:
        return apply_to_halves(b, instr);
    default:
        return ir_convert(b, IR_TRUNC, instr->bits, apply_to(b, instr, expand_to_word(b, x)));
    }
}

static unsigned cluster_size(const struct ir_builder *b, const struct ir_instr *instr)
{
    return instr->op == IR_REDUCE ? instr->reduction.cluster : b->shader->subgroup_size;
}

/* The lanes of this lane's cluster. */
static ir_value cluster_mask(struct ir_builder *b, unsigned cluster)
{
    unsigned size = b->shader->subgroup_size;
    ir_value first = ir_op_const(b, IR_IAND, ir_system(b, IR_SYSTEM_LANE_ID), size - cluster);
    return ir_op2(b, IR_ISHL, ir_const(b, size, low_bits(cluster)), first);
}

static ir_value lower_boolean_reduction(struct ir_builder *b, const struct ir_instr *instr)
{
    /* "All" is "none is false". */
    enum ir_op op = instr->reduction.op;
    ir_value votes = op == IR_IAND ? ir_op1(b, IR_INOT, instr->src[0]) : instr->src[0];
    ir_value mask = ir_ballot(b, votes);

    ir_value count;
    if (instr->op == IR_REDUCE) {
        mask = ir_op2(b, IR_IAND, mask, cluster_mask(b, instr->reduction.cluster));
        count = op == IR_IXOR ? ir_op1(b, IR_BIT_COUNT, mask) : mask;
    } else {
        count = ir_op1(b, IR_COUNT_BELOW, mask);
    }

    if (op == IR_IXOR)
        count = ir_op_const(b, IR_IAND, count, 1);
    ir_value result = ir_op_const(b, op == IR_IAND ? IR_IEQ : IR_INE, count, 0);
    return instr->op == IR_INCLUSIVE_SCAN ? ir_op2(b, op, result, instr->src[0]) : result;
}

static ir_value widen_reduction(struct ir_builder *b, const struct ir_instr *instr)
{
    enum ir_op op = instr->reduction.op;
    if (ir_ops[op].properties & IR_IS_FLOAT) {
        ir_value wide = apply_to(b, instr, ir_convert(b, IR_F2F, 32, instr->src[0]));
        return ir_convert(b, IR_F2F, instr->bits, wide);
    }

    /* At the top of a word, values compare as they should and the identity is the right one. */
    bool compares = op == IR_UMIN || op == IR_UMAX || op == IR_IMIN || op == IR_IMAX;
    unsigned shift = compares ? 32 - instr->bits : 0;
    ir_value word = ir_op_const(b, IR_ISHL, expand_to_word(b, instr->src[0]), shift);
    ir_value result = ir_op_const(b, IR_USHR, apply_to(b, instr, word), shift);
    return ir_convert(b, IR_TRUNC, instr->bits, result);
}

/* A scan by pointer jumping, which reads only active lanes: each lane points at the active one
 * before it, and each step doubles how far it points and how many values it has combined. */
static ir_value reduce_with_shuffles(struct ir_builder *b, const struct ir_instr *instr)
{
    unsigned size = b->shader->subgroup_size;
    unsigned cluster = cluster_size(b, instr);
    ir_value members = ir_op2(b, IR_IAND, active_lanes(b, instr), cluster_mask(b, cluster));
    ir_value below = ir_op2(b, IR_IAND, members, ir_op_const(b, IR_ISUB, own_bit(b), 1));
    ir_value previous = ir_op1(b, IR_FIND_MSB, below);

    ir_value total = instr->src[0];
    ir_value pointer = previous;
    for (unsigned reach = 1; reach < cluster; reach *= 2) {
        ir_value points = ir_op_const(b, IR_IGE, pointer, 0);
        ir_value earlier = ir_op2(b, IR_SHUFFLE, total, pointer);
        total = ir_select(b, points, ir_op2(b, instr->reduction.op, earlier, total), total);
        pointer = ir_select(b, points, ir_op2(b, IR_SHUFFLE, pointer, pointer), pointer);
    }

    if (instr->op == IR_INCLUSIVE_SCAN)
        return total;
    if (instr->op == IR_REDUCE) {
        ir_value last = ir_op1(b, IR_FIND_MSB, members);
        return ir_op2(b, cluster == size ? IR_READ_LANE : IR_SHUFFLE, total, last);
    }

    ir_value identity =
        ir_const(b, instr->bits, ir_reduction_identity(instr->reduction.op, instr->bits));
    ir_value earlier = ir_op2(b, IR_SHUFFLE, total, previous);
    return ir_select(b, ir_op_const(b, IR_IGE, previous, 0), earlier, identity);
}

/* With all lanes active, each step combines with the other half of a cluster twice as large. */
static ir_value reduce_all_lanes(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_value total = instr->src[0];
    for (uint32_t distance = 1; distance < instr->reduction.cluster; distance *= 2) {
        struct ir_instr shuffle = {.op = IR_SHUFFLE_XOR, .src = {total}, .index = distance};
        total = ir_op2(b, instr->reduction.op, total, ir_emit(b, shuffle));
    }
    return total;
}

static ir_value reduce_either_way(struct ir_builder *b, const struct ir_instr *instr)
{
    ir_var total = ir_new_var(b, instr->bits);
    ir_begin_if(b, ir_op_const(b, IR_IEQ, active_lanes(b, instr), UINT64_MAX));
    ir_set(b, total, reduce_all_lanes(b, instr));
    ir_begin_else(b);
    if (b->reachable)
        ir_set(b, total, reduce_with_shuffles(b, instr));
    ir_end(b);
    return ir_get(b, total);
}

static ir_value lower_reduction(struct ir_builder *b, const struct ir_instr *instr)
{
    enum ir_op op = instr->reduction.op;
    if (cluster_size(b, instr) == 1)
        return instr->src[0];
    if (instr->bits == 1)
        return lower_boolean_reduction(b, instr);
    if (instr->bits < 32)
        return widen_reduction(b, instr);
    if (instr->bits == 64 && (op == IR_IAND || op == IR_IOR || op == IR_IXOR))
        return apply_to_halves(b, instr);

    if (instr->bits == 32 && b->shader->compile->target->has_reductions)
        return IR_NONE;
    return instr->op == IR_REDUCE ? reduce_either_way(b, instr) : reduce_with_shuffles(b, instr);
}

ir_value lower_subgroups(struct ir_builder *b, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_READ_FIRST:
    case IR_READ_LANE:
    case IR_SHUFFLE:
    case IR_SHUFFLE_XOR:
    case IR_QUAD_BROADCAST:
        return lower_move(b, instr);
    case IR_INVERSE_BALLOT:
    case IR_COUNT_BELOW:
        return lower_lane_operation(b, instr);
    case IR_REDUCE:
    case IR_INCLUSIVE_SCAN:
    case IR_EXCLUSIVE_SCAN:
        return lower_reduction(b, instr);
    default:
        return IR_NONE;
    }
}
