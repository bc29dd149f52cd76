/* Subgroup operations, in terms of the IR's ballot, lane reads, shuffles and reductions. */
#include "compiler/spirv/maths.h"
#include "compiler/spirv/pointers.h"

#define QUAD_LANES 4
#define MASK_WORDS 4

/* The first operand of each is its scope, which is always the subgroup. */
#define FIRST_OPERAND 1

static const struct {
    uint8_t numbers; /* enum spv_number */
    uint8_t op;      /* enum ir_op */
} reductions[] = {
#define REDUCTION(name) [SpvOpGroupNonUniform##name - SpvOpGroupNonUniformIAdd]
    REDUCTION(IAdd) = {SPV_INT, IR_IADD},       REDUCTION(FAdd) = {SPV_FLOAT, IR_FADD},
    REDUCTION(IMul) = {SPV_INT, IR_IMUL},       REDUCTION(FMul) = {SPV_FLOAT, IR_FMUL},
    REDUCTION(SMin) = {SPV_INT, IR_IMIN},       REDUCTION(SMax) = {SPV_INT, IR_IMAX},
    REDUCTION(UMin) = {SPV_INT, IR_UMIN},       REDUCTION(UMax) = {SPV_INT, IR_UMAX},
    REDUCTION(FMin) = {SPV_FLOAT, IR_FMIN},     REDUCTION(FMax) = {SPV_FLOAT, IR_FMAX},
    REDUCTION(BitwiseAnd) = {SPV_INT, IR_IAND}, REDUCTION(LogicalAnd) = {SPV_BOOL, IR_IAND},
    REDUCTION(BitwiseOr) = {SPV_INT, IR_IOR},   REDUCTION(LogicalOr) = {SPV_BOOL, IR_IOR},
    REDUCTION(BitwiseXor) = {SPV_INT, IR_IXOR}, REDUCTION(LogicalXor) = {SPV_BOOL, IR_IXOR},
#undef REDUCTION
};

bool spv_is_subgroup_operation(SpvOp opcode)
{
    return (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap) ||
           opcode == SpvOpGroupNonUniformRotateKHR;
}

/* Masks. */

ir_value spv_mask_word(struct ir_builder *b, ir_value mask, uint32_t index)
{
    if (index >= ir_bits(b, mask) / 32)
        return ir_u32(b, 0);
    return index ? ir_high(b, mask) : ir_convert(b, IR_ZEXT, 32, mask);
}

static ir_value mask_operand(struct spv_reader *r, uint32_t operand)
{
    struct spv_vector words = spv_shaped_operand(r, operand, SPV_INT, MASK_WORDS, 32);
    return r->shader->subgroup_size > 32 ? ir_pack(r->b, words.at[0], words.at[1]) : words.at[0];
}

static ir_value predicate_operand(struct spv_reader *r)
{
    return spv_shaped_operand(r, FIRST_OPERAND, SPV_BOOL, 1, 1).at[0];
}

static void emit_ballot(struct spv_reader *r)
{
    ir_value mask = ir_ballot(r->b, predicate_operand(r));
    ir_value words[MASK_WORDS];
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        words[i] = spv_mask_word(r->b, mask, i);
    spv_define_checked(r, words, MASK_WORDS);
}

static ir_value count_mask_bits(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    ir_value mask = mask_operand(r, FIRST_OPERAND + 1);
    switch (spv_word(r, FIRST_OPERAND)) {
    case SpvGroupOperationReduce:
        return ir_op1(b, IR_BIT_COUNT, mask);
    case SpvGroupOperationExclusiveScan:
        return ir_op1(b, IR_COUNT_BELOW, mask);
    case SpvGroupOperationInclusiveScan: {
        ir_value below = ir_op1(b, IR_COUNT_BELOW, mask);
        ir_value with_own = ir_op_const(b, IR_IADD, below, 1);
        return ir_select(b, ir_op1(b, IR_INVERSE_BALLOT, mask), with_own, below);
    }
    default:
        spv_fail(r, "group operation %u is not supported", spv_word(r, FIRST_OPERAND));
    }
}

static void define_integer(struct spv_reader *r, ir_value word)
{
    spv_define_scalar(r, ir_convert(r->b, IR_ZEXT, spv_numeric_result(r, SPV_INT)->bits, word));
}

static ir_value extract_mask_bit(struct spv_reader *r)
{
    ir_value mask = mask_operand(r, FIRST_OPERAND);
    ir_value shifted = ir_op2(r->b, IR_USHR, mask, spv_word_operand(r, FIRST_OPERAND + 1));
    ir_value bit = ir_op_const(r->b, IR_IAND, ir_convert(r->b, IR_ZEXT, 32, shifted), 1);
    return ir_op_const(r->b, IR_INE, bit, 0);
}

/* Votes. */

static ir_value elect(struct ir_builder *b)
{
    ir_value first = ir_op1(b, IR_FIND_LSB, ir_ballot(b, ir_const(b, 1, true)));
    ir_value mask = ir_op2(b, IR_ISHL, ir_const(b, b->shader->subgroup_size, 1), first);
    return ir_op1(b, IR_INVERSE_BALLOT, mask);
}

static ir_value holds_in_no_lane(struct ir_builder *b, ir_value condition)
{
    return ir_op_const(b, IR_IEQ, ir_ballot(b, condition), 0);
}

static ir_value all_equal(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct spv_vector x = spv_operand(r, FIRST_OPERAND, SPV_ANY_NUMBER);
    unsigned number = spv_value(r, spv_word(r, FIRST_OPERAND)).type->number;

    ir_value differs = ir_const(b, 1, false);
    for (uint32_t i = 0; i < x.count; i++) {
        ir_value first = ir_op1(b, IR_READ_FIRST, x.at[i]);
        ir_value here = number == SPV_FLOAT
                            ? spv_exact(b, IR_FNE, x.at[i], first)
                            : ir_op2(b, number == SPV_INT ? IR_INE : IR_IXOR, x.at[i], first);
        differs = ir_op2(b, IR_IOR, differs, here);
    }
    return holds_in_no_lane(b, differs);
}

/* Reading other lanes. */

/* Emits an instruction once for each component of an operand, which becomes its first source. */
static void emit_for_each_component(struct spv_reader *r, struct ir_instr instr, uint32_t operand,
                                    unsigned numbers)
{
    struct spv_vector x = spv_operand(r, operand, numbers);
    for (uint32_t i = 0; i < x.count; i++) {
        instr.src[0] = x.at[i];
        x.at[i] = ir_emit(r->b, instr);
    }
    spv_define_checked(r, x.at, x.count);
}

static uint32_t cluster_operand(struct spv_reader *r, uint32_t operand)
{
    uint64_t size = spv_constant_operand(r, operand);
    if (!is_power_of_two(size))
        spv_fail(r, "the cluster's size is not a power of two");
    return MIN(size, r->shader->subgroup_size);
}

/* Lane `index`, taken modulo the cluster's size, of this lane's cluster. */
static ir_value lane_in_cluster(struct ir_builder *b, ir_value index, uint32_t size)
{
    ir_value first = ir_op_const(b, IR_IAND, ir_system(b, IR_SYSTEM_LANE_ID), ~(size - 1));
    return ir_op2(b, IR_IOR, first, ir_op_const(b, IR_IAND, index, size - 1));
}

static struct ir_instr shuffle(ir_value lane)
{
    return (struct ir_instr){.op = IR_SHUFFLE, .src = {IR_NONE, lane}};
}

/* The instruction, without its first source, that reads the lane which the operands name. */
static struct ir_instr lane_read(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    if (r->instr.opcode == SpvOpGroupNonUniformBroadcastFirst)
        return (struct ir_instr){.op = IR_READ_FIRST};

    uint32_t lanes = r->shader->subgroup_size;
    ir_value own = ir_system(b, IR_SYSTEM_LANE_ID);
    ir_value given = spv_word_operand(r, FIRST_OPERAND + 1);
    uint32_t constant = ir_is_const(b, given) ? ir_def(b, given)->constant : UINT32_MAX;
    switch (r->instr.opcode) {
    case SpvOpGroupNonUniformBroadcast:
        return (struct ir_instr){.op = IR_READ_LANE, .src = {IR_NONE, given}};
    case SpvOpGroupNonUniformShuffle:
        return shuffle(given);
    case SpvOpGroupNonUniformShuffleXor:
        if (constant < lanes)
            return (struct ir_instr){.op = IR_SHUFFLE_XOR, .index = constant};
        return shuffle(ir_op2(b, IR_IXOR, own, given));
    case SpvOpGroupNonUniformShuffleUp:
        return shuffle(ir_op2(b, IR_ISUB, own, given));
    case SpvOpGroupNonUniformShuffleDown:
        return shuffle(ir_op2(b, IR_IADD, own, given));
    case SpvOpGroupNonUniformQuadBroadcast:
        if (constant < QUAD_LANES)
            return (struct ir_instr){.op = IR_QUAD_BROADCAST, .index = constant};
        return shuffle(lane_in_cluster(b, given, QUAD_LANES));
    case SpvOpGroupNonUniformQuadSwap:
        if (constant >= QUAD_LANES - 1)
            spv_fail(r, "the direction is not a constant from 0 to 2");
        return (struct ir_instr){.op = IR_SHUFFLE_XOR, .index = constant + 1};
    default:
        if (r->instr.count > FIRST_OPERAND + 2)
            lanes = cluster_operand(r, FIRST_OPERAND + 2);
        return shuffle(lane_in_cluster(b, ir_op2(b, IR_IADD, own, given), lanes));
    }
}

static void emit_reduction(struct spv_reader *r, enum ir_op op, unsigned numbers)
{
    struct ir_instr instr = {.op = IR_REDUCE, .reduction.op = op};
    switch (spv_word(r, FIRST_OPERAND)) {
    case SpvGroupOperationReduce:
        instr.reduction.cluster = r->shader->subgroup_size;
        break;
    case SpvGroupOperationClusteredReduce:
        instr.reduction.cluster = cluster_operand(r, FIRST_OPERAND + 2);
        break;
    case SpvGroupOperationInclusiveScan:
        instr.op = IR_INCLUSIVE_SCAN;
        break;
    case SpvGroupOperationExclusiveScan:
        instr.op = IR_EXCLUSIVE_SCAN;
        break;
    default:
        spv_fail(r, "group operation %u is not supported", spv_word(r, FIRST_OPERAND));
    }
    emit_for_each_component(r, instr, FIRST_OPERAND + 1, numbers);
}

bool spv_emit_subgroup(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    if (!spv_is_subgroup_operation(r->instr.opcode))
        return false;
    if (spv_constant_operand(r, 0) != SpvScopeSubgroup)
        spv_fail(r, "the scope is not the subgroup");

    r->shader->uses_quads |= r->instr.opcode == SpvOpGroupNonUniformQuadBroadcast ||
                             r->instr.opcode == SpvOpGroupNonUniformQuadSwap;

    uint32_t reduction = r->instr.opcode - SpvOpGroupNonUniformIAdd;
    switch (r->instr.opcode) {
    case SpvOpGroupNonUniformElect:
        spv_define_scalar(r, elect(b));
        break;
    case SpvOpGroupNonUniformAll:
        spv_define_scalar(r, holds_in_no_lane(b, ir_op1(b, IR_INOT, predicate_operand(r))));
        break;
    case SpvOpGroupNonUniformAny:
        spv_define_scalar(r, ir_op_const(b, IR_INE, ir_ballot(b, predicate_operand(r)), 0));
        break;
    case SpvOpGroupNonUniformAllEqual:
        spv_define_scalar(r, all_equal(r));
        break;
    case SpvOpGroupNonUniformBallot:
        emit_ballot(r);
        break;
    case SpvOpGroupNonUniformInverseBallot:
        spv_define_scalar(r, ir_op1(b, IR_INVERSE_BALLOT, mask_operand(r, FIRST_OPERAND)));
        break;
    case SpvOpGroupNonUniformBallotBitExtract:
        spv_define_scalar(r, extract_mask_bit(r));
        break;
    case SpvOpGroupNonUniformBallotBitCount:
        define_integer(r, count_mask_bits(r));
        break;
    case SpvOpGroupNonUniformBallotFindLSB:
        define_integer(r, ir_op1(b, IR_FIND_LSB, mask_operand(r, FIRST_OPERAND)));
        break;
    case SpvOpGroupNonUniformBallotFindMSB:
        define_integer(r, ir_op1(b, IR_FIND_MSB, mask_operand(r, FIRST_OPERAND)));
        break;
    default:
        if (reduction < ARRAY_LENGTH(reductions))
            emit_reduction(r, reductions[reduction].op, reductions[reduction].numbers);
        else
            emit_for_each_component(r, lane_read(r), FIRST_OPERAND, SPV_ANY_NUMBER);
    }
    return true;
}
