/* Bounds on integers, found from their sources' bounds as they are emitted. */
#include "compiler/ir/builder_state.h"

static uint64_t fill_below(uint64_t value)
{
    return value ? low_bits(highest_bit(value) + 1) : 0;
}

static uint64_t sum_bound(uint64_t x, uint64_t y)
{
    return x + y < x ? UINT64_MAX : x + y;
}

static uint64_t product_bound(uint64_t x, uint64_t y)
{
    uint64_t product;
    return __builtin_mul_overflow(x, y, &product) ? UINT64_MAX : product;
}

static uint64_t system_bound(const struct ir_shader *shader, enum ir_system_value value)
{
    switch (value) {
    case IR_SYSTEM_LOCAL_ID_X:
    case IR_SYSTEM_LOCAL_ID_Y:
    case IR_SYSTEM_LOCAL_ID_Z:
        return shader->workgroup_size[value - IR_SYSTEM_LOCAL_ID_X] - 1;
    case IR_SYSTEM_WORKGROUP_ID_Y:
    case IR_SYSTEM_WORKGROUP_ID_Z:
    case IR_SYSTEM_GROUP_COUNT_Y:
    case IR_SYSTEM_GROUP_COUNT_Z:
        return COMPILER_MAX_GROUP_COUNT_YZ;
    case IR_SYSTEM_LANE_ID:
        if (shader->stage != COMPILER_STAGE_COMPUTE)
            return shader->subgroup_size - 1;
        return MIN(shader->subgroup_size, ir_workgroup_lanes(shader)) - 1;
    case IR_SYSTEM_INVOCATION_ID:
        return COMPILER_MAX_PATCH_VERTICES - 1;
    case IR_SYSTEM_SUBGROUP_ID:
        return (ir_workgroup_lanes(shader) - 1) / shader->subgroup_size;
    default:
        return UINT64_MAX;
    }
}

/* A constant second source, or `otherwise`. */
static uint64_t second_or(const struct ir_builder *b, const struct ir_instr *instr,
                          uint64_t otherwise)
{
    return ir_is_const(b, instr->src[1]) ? ir_def(b, instr->src[1])->constant : otherwise;
}

/* The arithmetic here is on bounds of up to 64 bits; struct ir_range keeps only 32. */
static uint64_t find_max(const struct ir_builder *b, const struct ir_instr *instr)
{
    uint64_t x = ir_max_of(b, instr->src[0]);
    uint64_t y = ir_max_of(b, instr->src[1]);
    uint64_t largest_signed = low_bits(instr->bits - 1);
    unsigned count_mask = instr->bits - 1;

    switch (instr->op) {
    case IR_CONST:
        return instr->constant;
    case IR_SYSTEM:
        return system_bound(b->shader, instr->index);
    case IR_SELECT:
        return MAX(y, ir_max_of(b, instr->src[2]));
    case IR_IADD:
    case IR_UADD_SAT:
        return sum_bound(x, y);
    case IR_IMUL:
        return product_bound(x, y);
    case IR_UMUL_HIGH:
        return instr->bits <= 32 ? x * y >> instr->bits : MIN(x, y);
    case IR_UDIV:
        return second_or(b, instr, 0) ? x / second_or(b, instr, 0) : UINT64_MAX;
    case IR_UREM:
        return second_or(b, instr, 0) ? MIN(x, y - 1) : UINT64_MAX;
    case IR_IAND:
    case IR_UMIN:
        return MIN(x, y);
    case IR_UMAX:
    case IR_IMIN:
    case IR_IMAX:
        return MAX(x, y);
    case IR_IOR:
        return MIN(fill_below(x | y), sum_bound(x, y));
    case IR_IXOR:
        return fill_below(x | y);
    case IR_ISHL:
        return product_bound(x, UINT64_C(1) << MIN(y, count_mask));
    case IR_USHR:
        return x >> (second_or(b, instr, 0) & count_mask);
    case IR_ISHR:
        return x <= largest_signed ? x : UINT64_MAX;
    case IR_UBFE:
        return MIN(x, low_bits(MIN(ir_max_of(b, instr->src[2]), 31)));
    case IR_BIT_COUNT:
    case IR_COUNT_BELOW:
        return ir_bits(b, instr->src[0]) - (instr->op == IR_COUNT_BELOW);
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_READ_FIRST:
        return x;
    case IR_PACK:
        return y ? UINT64_MAX : x;
    case IR_HIGH:
        return x >> instr->bits;
    default:
        return UINT64_MAX;
    }
}

static unsigned find_low_zeros(const struct ir_builder *b, const struct ir_instr *instr)
{
    unsigned x = ir_range_of(b, instr->src[0]).low_zeros;
    unsigned y = ir_range_of(b, instr->src[1]).low_zeros;
    unsigned count_mask = instr->bits - 1;

    switch (instr->op) {
    case IR_CONST:
        return instr->constant ? lowest_bit(instr->constant) : instr->bits;
    case IR_SELECT:
        return MIN(y, ir_range_of(b, instr->src[2]).low_zeros);
    case IR_IADD:
    case IR_ISUB:
    case IR_IOR:
    case IR_IXOR:
    case IR_UMIN:
    case IR_UMAX:
    case IR_IMIN:
    case IR_IMAX:
        return MIN(x, y);
    case IR_IMUL:
        return x + y;
    case IR_IAND:
        return MAX(x, y);
    case IR_ISHL:
        return x + (second_or(b, instr, 0) & count_mask);
    case IR_USHR:
    case IR_ISHR:
        return x - MIN(x, second_or(b, instr, count_mask) & count_mask);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_PACK:
    case IR_READ_FIRST:
        return x;
    default:
        return 0;
    }
}

/* An undefined operand counts as any value, because a back end leaves whatever a register held. */
static struct ir_range join_operands(const struct ir_builder *b, const struct ir_instr *phi)
{
    struct ir_range joined = {.max = 0, .low_zeros = phi->bits};
    for (uint32_t i = 0; i < phi->list.count; i++) {
        struct ir_range range = ir_range_of(b, b->state->operands.at[phi->list.first + i]);
        joined.max = MAX(joined.max, range.max);
        joined.low_zeros = MIN(joined.low_zeros, range.low_zeros);
    }
    return joined;
}

struct ir_range builder_find_range(const struct ir_builder *b, const struct ir_instr *instr)
{
    uint32_t any = (uint32_t)low_bits(instr->bits);
    if (instr->op == IR_PHI)
        return join_operands(b, instr);
    if (instr->components != 1 || instr->op == IR_EXTRACT ||
        ir_has(instr, IR_IS_FLOAT | IR_READS_MEMORY))
        return (struct ir_range){.max = any};

    uint64_t max = find_max(b, instr);
    unsigned low_zeros = find_low_zeros(b, instr);
    return (struct ir_range){(uint32_t)MIN(max, any), MIN(low_zeros, instr->bits)};
}
