/* Integer arithmetic of 64 bits, and conversions to and from that width. */
#include "compiler/amd/select/selection.h"

static struct mach_operand low_of(const struct amd_selection *s, ir_value value)
{
    return amd_word(s, value, 0);
}

static struct mach_operand high_of(const struct amd_selection *s, ir_value value)
{
    return amd_word(s, value, 1);
}

static bool is_constant(struct mach_operand operand, uint32_t bits)
{
    return operand.kind == MACH_CONSTANT && operand.value == bits;
}

static void multiply_add(struct amd_selection *s, const struct ir_instr *product,
                         struct mach_operand addend)
{
    enum amd_op op = product->op == IR_UMUL_HIGH ? AMD_V_MAD_U64_U32 : AMD_V_MAD_I64_I32;
    struct mach_operand sources[] = {amd_value(s, product->src[0]), amd_value(s, product->src[1]),
                                     addend};
    amd_define(s, s->walk.at, amd_valu(s, op, sources, ARRAY_LENGTH(sources)));
}

static void select_sum(struct amd_selection *s, const struct ir_instr *instr)
{
    bool adds = instr->op == IR_IADD;
    struct mach_operand lows[] = {low_of(s, instr->src[0]), low_of(s, instr->src[1])};
    struct mach_operand highs[] = {high_of(s, instr->src[0]), high_of(s, instr->src[1])};

    if (amd_prefers_salu(s, instr)) {
        struct mach_operand low = amd_salu(s, adds ? AMD_S_ADD_U32 : AMD_S_SUB_U32, lows, 2);
        amd_define_pair(s, s->walk.at, low,
                        amd_salu(s, adds ? AMD_S_ADDC_U32 : AMD_S_SUBB_U32, highs, 2));
        return;
    }

    for (unsigned i = 0; adds && i < 2; i++) {
        const struct ir_instr *product = s->walk.divergent[instr->src[i]]
                                             ? ir_find_wide_product(&s->walk.ir, instr->src[i])
                                             : NULL;
        if (product && ir_uses(&s->walk.ir, instr->src[i]) == 1) {
            multiply_add(s, product, amd_value(s, instr->src[1 - i]));
            return;
        }
    }

    struct mach_operand low = amd_valu(s, adds ? AMD_V_ADD_CO_U32 : AMD_V_SUB_CO_U32, lows, 2);
    struct mach_operand carry = amd_last_carry(s);
    struct mach_operand high = amd_valu(s, adds ? AMD_V_ADD_CO_CI_U32 : AMD_V_SUB_CO_CI_U32,
                                        AMD_LIST(highs[0], highs[1], carry));
    amd_define_pair(s, s->walk.at, low, high);
}

static struct mach_operand combine_words(struct amd_selection *s, enum ir_op op,
                                         struct mach_operand first, struct mach_operand second)
{
    uint32_t identity = op == IR_IAND ? UINT32_MAX : 0;

    if (is_constant(second, identity) || (op != IR_IXOR && is_constant(first, ~identity)))
        return first;
    if (is_constant(first, identity) || (op != IR_IXOR && is_constant(second, ~identity)))
        return second;
    return amd_valu(s, amd_combining_op(op), AMD_LIST(first, second));
}

static void select_logic(struct amd_selection *s, const struct ir_instr *instr)
{
    static const uint16_t scalar_ops[] = {AMD_S_AND_B64, AMD_S_OR_B64, AMD_S_XOR_B64};
    ir_value first = instr->src[0];
    ir_value second = instr->src[1];

    if (amd_prefers_salu(s, instr)) {
        struct mach_operand sources[] = {amd_scalar(s, first), amd_scalar(s, second)};
        amd_define(s, s->walk.at, amd_salu(s, scalar_ops[instr->op - IR_IAND], sources, 2));
        return;
    }

    struct mach_operand low = combine_words(s, instr->op, low_of(s, first), low_of(s, second));
    amd_define_pair(s, s->walk.at, low,
                    combine_words(s, instr->op, high_of(s, first), high_of(s, second)));
}

static void select_inversion(struct amd_selection *s, const struct ir_instr *instr)
{
    if (amd_prefers_salu(s, instr)) {
        amd_define(s, s->walk.at,
                   amd_salu(s, AMD_S_NOT_B64, AMD_LIST(amd_scalar(s, instr->src[0]))));
        return;
    }

    struct mach_operand low = amd_valu(s, AMD_V_NOT_B32, AMD_LIST(low_of(s, instr->src[0])));
    amd_define_pair(s, s->walk.at, low,
                    amd_valu(s, AMD_V_NOT_B32, AMD_LIST(high_of(s, instr->src[0]))));
}

static void select_shift(struct amd_selection *s, const struct ir_instr *instr)
{
    static const uint16_t scalar_ops[] = {AMD_S_LSHL_B64, AMD_S_LSHR_B64, AMD_S_ASHR_I64};
    static const uint16_t vector_ops[] = {AMD_V_LSHLREV_B64, AMD_V_LSHRREV_B64, AMD_V_ASHRREV_I64};
    unsigned index = instr->op - IR_ISHL;
    struct mach_operand count = amd_value(s, instr->src[1]);

    if (amd_prefers_salu(s, instr)) {
        amd_define(s, s->walk.at,
                   amd_salu(s, scalar_ops[index], AMD_LIST(amd_scalar(s, instr->src[0]), count)));
    } else if (instr->op == IR_USHR && s->walk.shader->ranges.at[instr->src[1]].max < 32 &&
               amd_def(s, s->walk.ir.last_users[s->walk.at])->op == IR_TRUNC) {
        /* Made apart, the words need no pair of registers, and an unused one costs nothing. */
        struct mach_operand high = high_of(s, instr->src[0]);
        struct mach_operand low =
            amd_valu(s, AMD_V_ALIGNBIT_B32, AMD_LIST(high, low_of(s, instr->src[0]), count));
        amd_define_pair(s, s->walk.at, low, amd_valu(s, AMD_V_LSHRREV_B32, AMD_LIST(count, high)));
    } else {
        amd_define(s, s->walk.at,
                   amd_valu(s, vector_ops[index], AMD_LIST(count, amd_value(s, instr->src[0]))));
    }
}

static struct mach_operand count_scalar(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand source = amd_scalar(s, instr->src[0]);

    if (instr->op == IR_BIT_COUNT)
        return amd_salu(s, AMD_S_BCNT1_I32_B64, AMD_LIST(source));
    if (instr->op == IR_FIND_LSB)
        return amd_salu(s, AMD_S_FF1_I32_B64, AMD_LIST(source));

    struct mach_operand from_top = amd_salu(s, AMD_S_FLBIT_I32_B64, AMD_LIST(source));
    struct mach_operand index = amd_salu(s, AMD_S_SUB_U32, AMD_LIST(mach_constant(63), from_top));
    return amd_salu(s, AMD_S_CSELECT_B32, AMD_LIST(mach_constant(UINT32_MAX), index));
}

/* How far the first set bit is from one end, or -1: `op` searches a word from that end. */
static struct mach_operand search_words(struct amd_selection *s, enum amd_op op,
                                        struct mach_operand near, struct mach_operand far)
{
    near = amd_valu(s, op, AMD_LIST(near));
    far = amd_valu(s, op, AMD_LIST(far));
    far = amd_valu(s, AMD_V_OR_B32, AMD_LIST(mach_constant(32), far));
    return amd_valu(s, AMD_V_MIN_U32, AMD_LIST(near, far));
}

static struct mach_operand count_in_lanes(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand low = low_of(s, instr->src[0]);
    struct mach_operand high = high_of(s, instr->src[0]);

    if (instr->op == IR_BIT_COUNT) {
        low = amd_valu(s, AMD_V_BCNT_U32_B32, AMD_LIST(low, mach_constant(0)));
        return amd_valu(s, AMD_V_BCNT_U32_B32, AMD_LIST(high, low));
    }
    if (instr->op == IR_FIND_LSB)
        return search_words(s, AMD_V_FFBL_B32, low, high);

    struct mach_operand from_top = search_words(s, AMD_V_FFBH_U32, high, low);
    struct mach_operand index = amd_valu(s, AMD_V_XOR_B32, AMD_LIST(mach_constant(63), from_top));
    return amd_valu(s, AMD_V_MAX_I32, AMD_LIST(mach_constant(UINT32_MAX), index));
}

static struct mach_operand on_own_unit(struct amd_selection *s, enum amd_op scalar_op,
                                       enum amd_op reversed_vector_op, struct mach_operand word,
                                       uint32_t constant)
{
    if (amd_is_vgpr(s, word))
        return amd_valu(s, reversed_vector_op, AMD_LIST(mach_constant(constant), word));
    return amd_salu(s, scalar_op, AMD_LIST(word, mach_constant(constant)));
}

static void select_extension(struct amd_selection *s, const struct ir_instr *instr)
{
    unsigned bits = amd_def(s, instr->src[0])->bits;
    struct mach_operand low = amd_value(s, instr->src[0]);

    if (instr->op == IR_ZEXT) {
        if (bits < 32 && s->values[instr->src[0]].upper != MACH_UPPER_ZERO)
            low = on_own_unit(s, AMD_S_AND_B32, AMD_V_AND_B32, low, low_bits(bits));
        amd_define_pair(s, s->walk.at, low, mach_constant(0));
        return;
    }

    if (bits < 32 && s->values[instr->src[0]].upper != MACH_UPPER_SIGN) {
        low = on_own_unit(s, AMD_S_LSHL_B32, AMD_V_LSHLREV_B32, low, 32 - bits);
        low = on_own_unit(s, AMD_S_ASHR_I32, AMD_V_ASHRREV_I32, low, 32 - bits);
    }
    amd_define_pair(s, s->walk.at, low, on_own_unit(s, AMD_S_ASHR_I32, AMD_V_ASHRREV_I32, low, 31));
}

static void select_pack(struct amd_selection *s, const struct ir_instr *instr)
{
    const struct ir_instr *product = ir_find_wide_product(&s->walk.ir, s->walk.at);
    ir_value pair = ir_find_packed_vector(&s->walk.ir, s->walk.at);

    if (product && s->walk.divergent[s->walk.at]) {
        multiply_add(s, product, mach_constant64(s->walk.mach, 0));
    } else if (pair) {
        s->values[s->walk.at].whole = s->values[pair].whole;
        s->values[s->walk.at].words = s->values[pair].words;
    } else {
        amd_define_pair(s, s->walk.at, amd_value(s, instr->src[0]), amd_value(s, instr->src[1]));
    }
}

void amd_select_wide_integer(struct amd_selection *s, const struct ir_instr *instr)
{
    switch (instr->op) {
    case IR_PACK:
        select_pack(s, instr);
        break;
    case IR_TRUNC:
    case IR_HIGH:
        amd_define(s, s->walk.at, amd_word(s, instr->src[0], instr->op == IR_HIGH));
        break;
    case IR_ZEXT:
    case IR_SEXT:
        select_extension(s, instr);
        break;
    case IR_IADD:
    case IR_ISUB:
        select_sum(s, instr);
        break;
    case IR_IAND:
    case IR_IOR:
    case IR_IXOR:
        select_logic(s, instr);
        break;
    case IR_INOT:
        select_inversion(s, instr);
        break;
    case IR_ISHL:
    case IR_USHR:
    case IR_ISHR:
        select_shift(s, instr);
        break;
    case IR_BIT_COUNT:
    case IR_FIND_LSB:
    case IR_FIND_MSB:
        amd_define(s, s->walk.at,
                   amd_prefers_salu(s, instr) ? count_scalar(s, instr) : count_in_lanes(s, instr));
        break;
    default:
        amd_reject(s);
    }
}
