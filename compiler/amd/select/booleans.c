/* Comparisons, logic on lane masks, and the choice between two values. */
#include "compiler/amd/select/selection.h"

/* A modifier makes each choice longer, which only a few make up for. */
#define MAX_SIGNED_CHOICES 4

/* For 16, 32 and 64 bits. */
static const uint16_t vector_comparisons[IR_OP_COUNT][3] = {
    [IR_IEQ] = {AMD_V_CMP_EQ_U16, AMD_V_CMP_EQ_U32, AMD_V_CMP_EQ_U64},
    [IR_INE] = {AMD_V_CMP_NE_U16, AMD_V_CMP_NE_U32, AMD_V_CMP_NE_U64},
    [IR_ULT] = {AMD_V_CMP_LT_U16, AMD_V_CMP_LT_U32, AMD_V_CMP_LT_U64},
    [IR_UGE] = {AMD_V_CMP_GE_U16, AMD_V_CMP_GE_U32, AMD_V_CMP_GE_U64},
    [IR_ILT] = {AMD_V_CMP_LT_I16, AMD_V_CMP_LT_I32, AMD_V_CMP_LT_I64},
    [IR_IGE] = {AMD_V_CMP_GE_I16, AMD_V_CMP_GE_I32, AMD_V_CMP_GE_I64},
    [IR_FEQ] = {AMD_V_CMP_EQ_F16, AMD_V_CMP_EQ_F32, AMD_V_CMP_EQ_F64},
    [IR_FNE] = {AMD_V_CMP_NEQ_F16, AMD_V_CMP_NEQ_F32, AMD_V_CMP_NEQ_F64},
    [IR_FLT] = {AMD_V_CMP_LT_F16, AMD_V_CMP_LT_F32, AMD_V_CMP_LT_F64},
    [IR_FGE] = {AMD_V_CMP_GE_F16, AMD_V_CMP_GE_F32, AMD_V_CMP_GE_F64},
};

static const uint16_t scalar_comparisons[IR_OP_COUNT][3] = {
    [IR_IEQ] = {AMD_OP_NONE, AMD_S_CMP_EQ_U32, AMD_S_CMP_EQ_U64},
    [IR_INE] = {AMD_OP_NONE, AMD_S_CMP_LG_U32, AMD_S_CMP_LG_U64},
    [IR_ULT] = {AMD_OP_NONE, AMD_S_CMP_LT_U32},
    [IR_UGE] = {AMD_OP_NONE, AMD_S_CMP_GE_U32},
    [IR_ILT] = {AMD_OP_NONE, AMD_S_CMP_LT_I32},
    [IR_IGE] = {AMD_OP_NONE, AMD_S_CMP_GE_I32},
};

_Static_assert(AMD_OP_NONE == 0, "the tables of opcodes leave out what does not exist");

static enum amd_op comparison_in(const uint16_t table[][3], const struct amd_selection *s,
                                 const struct ir_instr *instr)
{
    return table[instr->op][amd_def(s, instr->src[0])->bits / 32];
}

static bool is_scalar_comparison(const struct amd_selection *s, ir_value value)
{
    const struct ir_instr *def = amd_def(s, value);

    return scalar_comparisons[def->op][1] && !s->walk.divergent[value] &&
           comparison_in(scalar_comparisons, s, def) && amd_is_scalar(s, def->src[0]) &&
           amd_is_scalar(s, def->src[1]);
}

/* Selects `x & bit`, compared with zero, as one instruction. */
static bool test_bit(struct amd_selection *s, const struct ir_instr *comparison)
{
    const struct ir_instr *masked = ir_foldable(&s->walk.ir, comparison->src[0], IR_IAND);

    if ((comparison->op != IR_IEQ && comparison->op != IR_INE) || !masked || masked->bits != 32 ||
        !ir_is_constant_of(&s->walk.ir, comparison->src[1], 0) ||
        !ir_is_constant(&s->walk.ir, masked->src[1]))
        return false;

    uint64_t bit = amd_def(s, masked->src[1])->constant;
    if (!is_power_of_two(bit))
        return false;

    amd_salu(s, comparison->op == IR_INE ? AMD_S_BITCMP1_B32 : AMD_S_BITCMP0_B32,
             AMD_LIST(amd_value(s, masked->src[0]), mach_constant(lowest_bit(bit))));
    return true;
}

static struct mach_operand and_with_exec(struct amd_selection *s, struct amd_condition condition)
{
    enum amd_op op = condition.is_negated ? AMD_MASK_OP(s, AMD_S_ANDN2) : AMD_MASK_OP(s, AMD_S_AND);
    return amd_salu(s, op, AMD_LIST(amd_exec(s->program), condition.mask));
}

void amd_set_scc(struct amd_selection *s, ir_value value)
{
    const struct ir_instr *def = amd_def(s, value);

    if (s->in_scc == value)
        return;

    if (!is_scalar_comparison(s, value)) {
        and_with_exec(s, amd_condition(s, value, false));
    } else if (!test_bit(s, def)) {
        amd_salu(s, comparison_in(scalar_comparisons, s, def),
                 AMD_LIST(amd_scalar(s, def->src[0]), amd_scalar(s, def->src[1])));
    }
    s->in_scc = value;
}

/* Logic sets SCC if its result is not zero, which spares a comparison with zero. */
static bool test_for_zero(struct amd_selection *s, ir_value value)
{
    const struct ir_instr *comparison = amd_def(s, value);
    if ((comparison->op != IR_IEQ && comparison->op != IR_INE) || !is_scalar_comparison(s, value) ||
        !ir_is_constant_of(&s->walk.ir, comparison->src[1], 0) || comparison->src[0] < s->run_start)
        return false;

    const struct ir_instr *ballot = ir_foldable(&s->walk.ir, comparison->src[0], IR_BALLOT);
    const struct ir_instr *masked = ir_foldable(&s->walk.ir, comparison->src[0], IR_IAND);
    if (ballot && !ir_is_constant(&s->walk.ir, ballot->src[0])) {
        and_with_exec(s, amd_condition(s, ballot->src[0], false));
        return true;
    }
    if (!masked || masked->bits != 32 || !amd_is_scalar(s, masked->src[0]) ||
        !amd_is_scalar(s, masked->src[1]))
        return false;

    amd_salu(s, AMD_S_AND_B32,
             AMD_LIST(amd_scalar(s, masked->src[0]), amd_scalar(s, masked->src[1])));
    return true;
}

bool amd_set_scc_or_inverse(struct amd_selection *s, ir_value value)
{
    if (test_for_zero(s, value))
        return amd_def(s, value)->op == IR_IEQ;

    bool is_inverse = amd_def(s, value)->op == IR_INOT;
    amd_set_scc(s, is_inverse ? amd_def(s, value)->src[0] : value);
    return is_inverse;
}

static struct mach_operand compare_lanes(struct amd_selection *s, const struct ir_instr *instr,
                                         bool negate)
{
    enum amd_op op = comparison_in(vector_comparisons, s, instr);
    return amd_valu_of(s, negate ? amd_op_infos[op].inverse : op, instr->src, 2, 0);
}

static struct mach_operand choose_mask(struct amd_selection *s, ir_value condition,
                                       struct mach_operand if_true, struct mach_operand if_false)
{
    amd_set_scc(s, condition);
    return amd_salu(s, AMD_MASK_OP(s, AMD_S_CSELECT), AMD_LIST(if_true, if_false));
}

static void define_mask(struct amd_selection *s, struct mach_operand mask, bool is_exact)
{
    amd_define(s, s->walk.at, mask);
    s->values[s->walk.at].exact_in = is_exact ? s->lanes.id : 0;
}

void amd_select_comparison(struct amd_selection *s, const struct ir_instr *instr)
{
    if (amd_def(s, instr->src[0])->bits < 16)
        amd_reject(s);

    if (is_scalar_comparison(s, s->walk.at)) {
        struct mach_operand all = amd_mask_constant(s, true);
        define_mask(s, choose_mask(s, s->walk.at, all, amd_mask_constant(s, false)), false);
    } else {
        define_mask(s, compare_lanes(s, instr, false), true);
    }
}

struct amd_condition amd_condition(struct amd_selection *s, ir_value value, bool negate)
{
    bool is_private = ir_uses(&s->walk.ir, value) == 1;

    if (amd_def(s, value)->op == IR_INOT && is_private) {
        value = amd_def(s, value)->src[0];
        negate = !negate;
        is_private = ir_uses(&s->walk.ir, value) == 1;
    }

    /* Comparing again here costs nothing if it replaces the first comparison. It also keeps the
     * mask's life short, so that it can be in VCC. */
    const struct ir_instr *def = amd_def(s, value);
    if (vector_comparisons[def->op][1] && is_private && value > s->run_start &&
        !is_scalar_comparison(s, value))
        return (struct amd_condition){compare_lanes(s, def, negate), false, true};

    bool is_exact = !negate && s->values[value].exact_in == s->lanes.id;
    return (struct amd_condition){amd_value(s, value), negate, is_exact};
}

struct mach_operand amd_lanes_where(struct amd_selection *s, ir_value value, bool negate)
{
    struct amd_condition condition = amd_condition(s, value, negate);
    return condition.is_exact ? condition.mask : and_with_exec(s, condition);
}

/* `and` and `or` with a scalar comparison need no mask of it. */
static bool combine_with_scc(struct amd_selection *s, const struct ir_instr *instr)
{
    ir_value comparison = MAX(instr->src[0], instr->src[1]);
    ir_value other = MIN(instr->src[0], instr->src[1]);

    if (instr->op == IR_IXOR || ir_uses(&s->walk.ir, comparison) > 1 ||
        !is_scalar_comparison(s, comparison))
        return false;

    struct mach_operand mask = amd_value(s, other);
    if (instr->op == IR_IAND) {
        bool is_exact = s->values[other].exact_in == s->lanes.id;
        define_mask(s, choose_mask(s, comparison, mask, amd_mask_constant(s, false)), is_exact);
    } else {
        define_mask(s, choose_mask(s, comparison, amd_mask_constant(s, true), mask), false);
    }
    return true;
}

static void select_logic(struct amd_selection *s, const struct ir_instr *instr)
{
    /* For `and`, `or` and `xor`: with no source negated, with the second, and with both. */
    static const uint16_t ops[3][3][2] = {
        {{AMD_S_AND_B32, AMD_S_AND_B64},
         {AMD_S_ANDN2_B32, AMD_S_ANDN2_B64},
         {AMD_S_NOR_B32, AMD_S_NOR_B64}},
        {{AMD_S_OR_B32, AMD_S_OR_B64},
         {AMD_S_ORN2_B32, AMD_S_ORN2_B64},
         {AMD_S_NAND_B32, AMD_S_NAND_B64}},
        {{AMD_S_XOR_B32, AMD_S_XOR_B64},
         {AMD_S_XNOR_B32, AMD_S_XNOR_B64},
         {AMD_S_XOR_B32, AMD_S_XOR_B64}},
    };

    struct amd_condition first = amd_condition(s, instr->src[0], false);
    struct amd_condition second = amd_condition(s, instr->src[1], false);
    if (first.is_negated) {
        struct amd_condition negated = first;
        first = second;
        second = negated;
    }

    unsigned negations = first.is_negated + second.is_negated;
    enum amd_op op = ops[instr->op - IR_IAND][negations][s->program->wave_size / 64];
    bool is_exact = instr->op == IR_IAND ? first.is_exact || second.is_exact
                                         : first.is_exact && second.is_exact;

    define_mask(s, amd_salu(s, op, AMD_LIST(first.mask, second.mask)), is_exact);
    if (is_exact && !s->walk.divergent[s->walk.at])
        s->in_scc = s->walk.at;
}

static void choose_boolean(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand if_true = amd_value(s, instr->src[1]);
    struct mach_operand if_false = amd_value(s, instr->src[2]);

    if (!s->walk.divergent[instr->src[0]]) {
        define_mask(s, choose_mask(s, instr->src[0], if_true, if_false), false);
        return;
    }

    struct mach_operand condition = amd_value(s, instr->src[0]);
    if_true = amd_salu(s, AMD_MASK_OP(s, AMD_S_AND), AMD_LIST(if_true, condition));
    if_false = amd_salu(s, AMD_MASK_OP(s, AMD_S_ANDN2), AMD_LIST(if_false, condition));
    define_mask(s, amd_salu(s, AMD_MASK_OP(s, AMD_S_OR), AMD_LIST(if_true, if_false)), false);
}

void amd_select_boolean(struct amd_selection *s, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_INOT:
        define_mask(s, amd_lanes_where(s, instr->src[0], true), true);
        break;
    case IR_IAND:
    case IR_IOR:
    case IR_IXOR:
        if (!combine_with_scc(s, instr))
            select_logic(s, instr);
        break;
    case IR_SELECT:
        choose_boolean(s, instr);
        break;
    default:
        amd_reject(s);
    }
}

static void choose_scalar(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand if_true = amd_scalar(s, instr->src[1]);
    struct mach_operand if_false = amd_scalar(s, instr->src[2]);

    amd_set_scc(s, instr->src[0]);
    if (ir_is_increment(&s->walk.ir, instr->src[1], instr->src[2])) {
        amd_define(s, s->walk.at,
                   amd_salu(s, AMD_S_ADDC_U32, AMD_LIST(if_false, mach_constant(0))));
    } else {
        enum amd_op op = instr->bits == 64 ? AMD_S_CSELECT_B64 : AMD_S_CSELECT_B32;
        amd_define(s, s->walk.at, amd_salu(s, op, AMD_LIST(if_true, if_false)));
    }
}

/* A float's sign can change on the way through v_cndmask_b32, unless that must flush it. */
static struct ir_signed choice_source(const struct amd_selection *s, ir_value value)
{
    if (amd_def(s, value)->bits != 32 || ir_uses(&s->walk.ir, value) > MAX_SIGNED_CHOICES ||
        ir_float_mode(s->walk.shader, 32) & IR_FLOAT_FLUSH_DENORMALS)
        return (struct ir_signed){.value = value};
    return ir_find_signs(&s->walk.ir, value);
}

static void choose_in_lanes(struct amd_selection *s, const struct ir_instr *instr)
{
    struct ir_signed if_true = choice_source(s, instr->src[1]);
    struct ir_signed if_false = choice_source(s, instr->src[2]);

    /* The short encoding has a VGPR for its true side. */
    bool wants_swap = !amd_is_vgpr(s, amd_value(s, if_true.value)) &&
                      amd_is_vgpr(s, amd_value(s, if_false.value));
    struct amd_condition condition = amd_condition(s, instr->src[0], wants_swap);
    if (wants_swap != condition.is_negated) {
        struct ir_signed swapped = if_true;
        if_true = if_false;
        if_false = swapped;
    }

    struct mach_operand words[2];
    for (unsigned i = 0; i < ir_word_count(instr); i++) {
        words[i] = amd_valu(s, AMD_V_CNDMASK_B32,
                            AMD_LIST(amd_word(s, if_false.value, i), amd_word(s, if_true.value, i),
                                     condition.mask));
        amd_fields(amd_last(s))->neg = if_false.neg | if_true.neg << 1;
        amd_fields(amd_last(s))->abs = if_false.abs | if_true.abs << 1;
    }
    amd_define_words(s, s->walk.at, words);
}

void amd_select_choice(struct amd_selection *s, const struct ir_instr *instr)
{
    if (!s->walk.divergent[s->walk.at] && amd_is_scalar(s, instr->src[1]) &&
        amd_is_scalar(s, instr->src[2])) {
        choose_scalar(s, instr);
    } else if (ir_is_increment(&s->walk.ir, instr->src[1], instr->src[2])) {
        struct mach_operand sources[] = {mach_constant(0), amd_value(s, instr->src[2]),
                                         amd_value(s, instr->src[0])};
        amd_define(s, s->walk.at, amd_valu(s, AMD_V_ADD_CO_CI_U32, sources, ARRAY_LENGTH(sources)));
    } else {
        choose_in_lanes(s, instr);
    }
}
