/* Scalar arithmetic: SOP1, SOP2, SOPK and SOPC. Sources arrive zero-extended to 64 bits. */
#include "model/amd/shader/wave.h"

enum {
    BFE_WIDTH_SHIFT = 16,
    BFE_WIDTH_MASK = 0x7f,
};

static uint64_t source(const struct wave *wave, const struct step *step, unsigned index)
{
    return scalar_read(wave, &step->scalar.sources[index]);
}

static const struct step *finish(struct wave *wave, const struct step *step, uint64_t result)
{
    scalar_write(wave, step->scalar.target, result);
    return step + 1;
}

static const struct step *finish_with_scc(struct wave *wave, const struct step *step,
                                          uint64_t result, bool scc)
{
    wave->scalars[AMD_REG_SCC] = scc;
    return finish(wave, step, result);
}

/* SCC says whether the result is not zero. */
static const struct step *finish_tested(struct wave *wave, const struct step *step, uint64_t result)
{
    return finish_with_scc(wave, step, result, result << (64 - step->scalar.bits) != 0);
}

static const struct step *run_move(struct wave *wave, const struct step *step)
{
    return finish(wave, step, source(wave, step, 0));
}

static const struct step *run_select(struct wave *wave, const struct step *step)
{
    return finish(wave, step, source(wave, step, wave->scalars[AMD_REG_SCC] ? 0 : 1));
}

static const struct step *run_unsigned_sum(struct wave *wave, const struct step *step)
{
    uint64_t a = source(wave, step, 0);
    uint64_t b = source(wave, step, 1);
    uint64_t sum;

    switch (step->instr.op) {
    case AMD_S_ADD_U32:
        sum = a + b;
        break;
    case AMD_S_ADDC_U32:
        sum = a + b + wave->scalars[AMD_REG_SCC];
        break;
    case AMD_S_SUB_U32:
        sum = a - b;
        break;
    case AMD_S_SUBB_U32:
        sum = a - b - wave->scalars[AMD_REG_SCC];
        break;
    default:
        sum = (a << (step->instr.op - AMD_S_LSHL1_ADD_U32 + 1)) + b;
        break;
    }
    return finish_with_scc(wave, step, sum, sum > UINT32_MAX);
}

static const struct step *run_signed_sum(struct wave *wave, const struct step *step)
{
    int64_t a = (int32_t)source(wave, step, 0);
    int64_t b = (int32_t)source(wave, step, 1);
    int64_t sum = step->instr.op == AMD_S_SUB_I32 ? a - b : a + b;

    return finish_with_scc(wave, step, sum, sum != (int32_t)sum);
}

static const struct step *run_arithmetic(struct wave *wave, const struct step *step)
{
    uint64_t a = source(wave, step, 0);
    uint64_t b = source(wave, step, 1);
    int64_t signed_a = (int32_t)a;
    int64_t signed_b = (int32_t)b;

    switch (step->instr.op) {
    case AMD_S_MIN_I32:
        return finish_with_scc(wave, step, MIN(signed_a, signed_b), signed_a < signed_b);
    case AMD_S_MAX_I32:
        return finish_with_scc(wave, step, MAX(signed_a, signed_b), signed_a > signed_b);
    case AMD_S_MIN_U32:
        return finish_with_scc(wave, step, MIN(a, b), a < b);
    case AMD_S_MAX_U32:
        return finish_with_scc(wave, step, MAX(a, b), a > b);
    case AMD_S_ABS_I32:
    case AMD_S_ABSDIFF_I32:
        return finish_tested(wave, step, (int32_t)(a - b) < 0 ? b - a : a - b);
    case AMD_S_MUL_HI_U32:
        return finish(wave, step, a * b >> 32);
    case AMD_S_MUL_HI_I32:
        return finish(wave, step, signed_a * signed_b >> 32);
    default:
        return finish(wave, step, a * b);
    }
}

static const struct step *run_compare(struct wave *wave, const struct step *step)
{
    const struct amd_op_info *info = step_info(step);
    uint64_t flip = info->src_types[0] == AMD_TYPE_I32 ? UINT32_C(1) << 31 : 0;
    uint64_t a = source(wave, step, 0) ^ flip;
    uint64_t b = source(wave, step, 1) ^ flip;

    unsigned relation = a < b ? AMD_LESS : a == b ? AMD_EQUAL : AMD_GREATER;
    wave->scalars[AMD_REG_SCC] = (info->relations & relation) != 0;
    return step + 1;
}

/* ---- Logic ---- */

/* A logical operation as its truth table: which pairs of bits give one. */
enum truth {
    BOTH = 1 << 0,
    ONLY_FIRST = 1 << 1,
    ONLY_SECOND = 1 << 2,
    NEITHER = 1 << 3,

    AND = BOTH,
    OR = BOTH | ONLY_FIRST | ONLY_SECOND,
    XOR = ONLY_FIRST | ONLY_SECOND,
    ANDN1 = ONLY_SECOND,
    ANDN2 = ONLY_FIRST,
    ORN1 = BOTH | ONLY_SECOND | NEITHER,
    ORN2 = BOTH | ONLY_FIRST | NEITHER,
    NAND = ONLY_FIRST | ONLY_SECOND | NEITHER,
    NOR = NEITHER,
    XNOR = BOTH | NEITHER,
};

static const uint8_t truths[AMD_OP_COUNT] = {
    [AMD_S_NOT_B32] = NOR,
    [AMD_S_NOT_B64] = NOR,
    [AMD_S_AND_B32] = AND,
    [AMD_S_AND_B64] = AND,
    [AMD_S_AND_SAVEEXEC_B32] = AND,
    [AMD_S_AND_SAVEEXEC_B64] = AND,
    [AMD_S_OR_B32] = OR,
    [AMD_S_OR_B64] = OR,
    [AMD_S_OR_SAVEEXEC_B32] = OR,
    [AMD_S_OR_SAVEEXEC_B64] = OR,
    [AMD_S_XOR_B32] = XOR,
    [AMD_S_XOR_B64] = XOR,
    [AMD_S_XOR_SAVEEXEC_B32] = XOR,
    [AMD_S_XOR_SAVEEXEC_B64] = XOR,
    [AMD_S_ANDN1_SAVEEXEC_B32] = ANDN1,
    [AMD_S_ANDN1_SAVEEXEC_B64] = ANDN1,
    [AMD_S_ANDN1_WREXEC_B32] = ANDN1,
    [AMD_S_ANDN1_WREXEC_B64] = ANDN1,
    [AMD_S_ANDN2_B32] = ANDN2,
    [AMD_S_ANDN2_B64] = ANDN2,
    [AMD_S_ANDN2_SAVEEXEC_B32] = ANDN2,
    [AMD_S_ANDN2_SAVEEXEC_B64] = ANDN2,
    [AMD_S_ANDN2_WREXEC_B32] = ANDN2,
    [AMD_S_ANDN2_WREXEC_B64] = ANDN2,
    [AMD_S_ORN1_SAVEEXEC_B32] = ORN1,
    [AMD_S_ORN1_SAVEEXEC_B64] = ORN1,
    [AMD_S_ORN2_B32] = ORN2,
    [AMD_S_ORN2_B64] = ORN2,
    [AMD_S_ORN2_SAVEEXEC_B32] = ORN2,
    [AMD_S_ORN2_SAVEEXEC_B64] = ORN2,
    [AMD_S_NAND_B32] = NAND,
    [AMD_S_NAND_B64] = NAND,
    [AMD_S_NAND_SAVEEXEC_B32] = NAND,
    [AMD_S_NAND_SAVEEXEC_B64] = NAND,
    [AMD_S_NOR_B32] = NOR,
    [AMD_S_NOR_B64] = NOR,
    [AMD_S_NOR_SAVEEXEC_B32] = NOR,
    [AMD_S_NOR_SAVEEXEC_B64] = NOR,
    [AMD_S_XNOR_B32] = XNOR,
    [AMD_S_XNOR_B64] = XNOR,
    [AMD_S_XNOR_SAVEEXEC_B32] = XNOR,
    [AMD_S_XNOR_SAVEEXEC_B64] = XNOR,
};

static uint64_t logic(const struct step *step, uint64_t a, uint64_t b)
{
    unsigned truth = truths[step->instr.op];

    return (truth & BOTH ? a & b : 0) | (truth & ONLY_FIRST ? a & ~b : 0) |
           (truth & ONLY_SECOND ? ~a & b : 0) | (truth & NEITHER ? ~a & ~b : 0);
}

static const struct step *run_logic(struct wave *wave, const struct step *step)
{
    return finish_tested(wave, step, logic(step, source(wave, step, 0), source(wave, step, 1)));
}

/* The second source is EXEC. The "saveexec" forms give its old value, the others its new one. */
static const struct step *run_logic_on_exec(struct wave *wave, const struct step *step)
{
    enum amd_op op = step->instr.op;
    bool gives_new = op == AMD_S_ANDN1_WREXEC_B32 || op == AMD_S_ANDN1_WREXEC_B64 ||
                     op == AMD_S_ANDN2_WREXEC_B32 || op == AMD_S_ANDN2_WREXEC_B64;
    uint64_t old = source(wave, step, 1);
    uint64_t exec = logic(step, source(wave, step, 0), old) & low_bits(step->scalar.bits);

    finish_with_scc(wave, step, gives_new ? exec : old, exec != 0);
    wave->scalars[AMD_REG_EXEC_LO] = (uint32_t)exec;
    if (step->scalar.bits == 64)
        wave->scalars[AMD_REG_EXEC_HI] = exec >> 32;
    return step + 1;
}

/* ---- Shifts and bit fields ---- */

static const struct step *run_shift_left(struct wave *wave, const struct step *step)
{
    unsigned shift = source(wave, step, 1) & (step->scalar.bits - 1);
    return finish_tested(wave, step, source(wave, step, 0) << shift);
}

static uint64_t shifted_right(const struct wave *wave, const struct step *step)
{
    uint64_t value = source(wave, step, 0);
    unsigned shift = source(wave, step, 1) & (step->scalar.bits - 1);

    if (amd_type_is_signed(step_info(step)->dst_type))
        return sign_extend(value, step->scalar.bits) >> shift;
    return value >> shift;
}

static const struct step *run_shift_right(struct wave *wave, const struct step *step)
{
    return finish_tested(wave, step, shifted_right(wave, step));
}

static const struct step *run_extract(struct wave *wave, const struct step *step)
{
    unsigned width = MIN(source(wave, step, 1) >> BFE_WIDTH_SHIFT & BFE_WIDTH_MASK, 64);
    uint64_t field = shifted_right(wave, step) & low_bits(width);

    if (width && amd_type_is_signed(step_info(step)->dst_type))
        field = sign_extend(field, width);
    return finish_tested(wave, step, field);
}

/* The second source is a bit's number, or the destination's old value. */
static const struct step *run_on_one_bit(struct wave *wave, const struct step *step)
{
    uint64_t a = source(wave, step, 0);
    uint64_t b = source(wave, step, 1);
    unsigned last = step->scalar.bits - 1;

    switch (step->instr.op) {
    case AMD_S_BITCMP0_B32:
    case AMD_S_BITCMP0_B64:
        return finish_with_scc(wave, step, 0, !(a >> (b & last) & 1));
    case AMD_S_BITCMP1_B32:
    case AMD_S_BITCMP1_B64:
        return finish_with_scc(wave, step, 0, a >> (b & last) & 1);
    case AMD_S_BITSET0_B32:
    case AMD_S_BITSET0_B64:
        return finish(wave, step, b & ~(UINT64_C(1) << (a & last)));
    default:
        return finish(wave, step, b | UINT64_C(1) << (a & last));
    }
}

static const struct step *run_count(struct wave *wave, const struct step *step)
{
    uint64_t a = source(wave, step, 0);
    unsigned bits = step->scalar.bits;

    switch (step->instr.op) {
    case AMD_S_BCNT0_I32_B32:
    case AMD_S_BCNT0_I32_B64:
        return finish_tested(wave, step, bits - count_bits(a));
    case AMD_S_BCNT1_I32_B32:
    case AMD_S_BCNT1_I32_B64:
        return finish_tested(wave, step, count_bits(a));
    case AMD_S_FF0_I32_B32:
    case AMD_S_FF0_I32_B64:
        return finish(wave, step, first_one_from_bottom(~a & low_bits(bits)));
    case AMD_S_FF1_I32_B32:
    case AMD_S_FF1_I32_B64:
        return finish(wave, step, first_one_from_bottom(a));
    case AMD_S_FLBIT_I32_B32:
    case AMD_S_FLBIT_I32_B64:
        return finish(wave, step, first_one_from_top(a, bits));
    default:
        return finish(wave, step, first_change_from_top(a, bits));
    }
}

/* Each group of `from` bits becomes `to` bits, which are all set if any of the group was. */
static uint64_t regroup(uint64_t value, unsigned from, unsigned to)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < 64 / MAX(from, to); i++) {
        if (value >> i * from & low_bits(from))
            result |= low_bits(to) << i * to;
    }
    return result;
}

static const struct step *run_rearrange(struct wave *wave, const struct step *step)
{
    uint64_t a = source(wave, step, 0);
    uint64_t b = source(wave, step, 1);
    unsigned last = step->scalar.bits - 1;

    switch (step->instr.op) {
    case AMD_S_BFM_B32:
    case AMD_S_BFM_B64:
        return finish(wave, step, low_bits(a & last) << (b & last));
    case AMD_S_BREV_B32:
    case AMD_S_BREV_B64:
        return finish(wave, step, reversed_bits(a, step->scalar.bits));
    case AMD_S_WQM_B32:
    case AMD_S_WQM_B64:
        return finish_tested(wave, step, regroup(a, 4, 4));
    case AMD_S_QUADMASK_B32:
    case AMD_S_QUADMASK_B64:
        return finish_tested(wave, step, regroup(a, 4, 1));
    case AMD_S_BITREPLICATE_B64_B32:
        return finish(wave, step, regroup(a, 1, 2));
    case AMD_S_SEXT_I32_I8:
        return finish(wave, step, sign_extend(a, 8));
    case AMD_S_SEXT_I32_I16:
        return finish(wave, step, sign_extend(a, 16));
    case AMD_S_PACK_LL_B32_B16:
        return finish(wave, step, (a & 0xffff) | b << 16);
    case AMD_S_PACK_LH_B32_B16:
        return finish(wave, step, (a & 0xffff) | (b & 0xffff0000));
    default:
        return finish(wave, step, a >> 16 | (b & 0xffff0000));
    }
}

/* M0 is added to the number of the source or of the destination. */
static const struct step *run_relative_move(struct wave *wave, const struct step *step)
{
    const struct amd_instr *instr = &step->instr;
    bool moves_source = instr->op == AMD_S_MOVRELS_B32 || instr->op == AMD_S_MOVRELS_B64;
    uint64_t reg =
        (uint64_t)wave->scalars[AMD_REG_M0] + (moves_source ? instr->src[0] : instr->dst);
    if (reg + step->dst_dwords > AMD_SGPR_COUNT)
        wave_fault(wave, "sgpr-limit", "M0 leads past the last SGPR");

    if (moves_source)
        return finish(wave, step, join_halves(wave->scalars[reg], wave->scalars[reg + 1]));

    scalar_write(wave, scalar_target(reg, step->dst_dwords), source(wave, step, 0));
    return step + 1;
}

/* ---- Preparation ---- */

/* Comparisons and logic are recognised by their own tables. */
static step_handler *const handlers[AMD_OP_COUNT] = {
    [AMD_S_MOV_B32] = run_move,
    [AMD_S_MOV_B64] = run_move,
    [AMD_S_MOVK_I32] = run_move,
    [AMD_S_CMOV_B32] = run_select,
    [AMD_S_CMOV_B64] = run_select,
    [AMD_S_CMOVK_I32] = run_select,
    [AMD_S_CSELECT_B32] = run_select,
    [AMD_S_CSELECT_B64] = run_select,
    [AMD_S_MOVRELS_B32] = run_relative_move,
    [AMD_S_MOVRELS_B64] = run_relative_move,
    [AMD_S_MOVRELD_B32] = run_relative_move,
    [AMD_S_MOVRELD_B64] = run_relative_move,

    [AMD_S_ADD_U32] = run_unsigned_sum,
    [AMD_S_ADDC_U32] = run_unsigned_sum,
    [AMD_S_SUB_U32] = run_unsigned_sum,
    [AMD_S_SUBB_U32] = run_unsigned_sum,
    [AMD_S_LSHL1_ADD_U32] = run_unsigned_sum,
    [AMD_S_LSHL2_ADD_U32] = run_unsigned_sum,
    [AMD_S_LSHL3_ADD_U32] = run_unsigned_sum,
    [AMD_S_LSHL4_ADD_U32] = run_unsigned_sum,
    [AMD_S_ADD_I32] = run_signed_sum,
    [AMD_S_ADDK_I32] = run_signed_sum,
    [AMD_S_SUB_I32] = run_signed_sum,
    [AMD_S_MIN_I32] = run_arithmetic,
    [AMD_S_MIN_U32] = run_arithmetic,
    [AMD_S_MAX_I32] = run_arithmetic,
    [AMD_S_MAX_U32] = run_arithmetic,
    [AMD_S_ABS_I32] = run_arithmetic,
    [AMD_S_ABSDIFF_I32] = run_arithmetic,
    [AMD_S_MUL_I32] = run_arithmetic,
    [AMD_S_MULK_I32] = run_arithmetic,
    [AMD_S_MUL_HI_U32] = run_arithmetic,
    [AMD_S_MUL_HI_I32] = run_arithmetic,

    [AMD_S_LSHL_B32] = run_shift_left,
    [AMD_S_LSHL_B64] = run_shift_left,
    [AMD_S_LSHR_B32] = run_shift_right,
    [AMD_S_LSHR_B64] = run_shift_right,
    [AMD_S_ASHR_I32] = run_shift_right,
    [AMD_S_ASHR_I64] = run_shift_right,
    [AMD_S_BFE_U32] = run_extract,
    [AMD_S_BFE_I32] = run_extract,
    [AMD_S_BFE_U64] = run_extract,
    [AMD_S_BFE_I64] = run_extract,

    [AMD_S_BITCMP0_B32] = run_on_one_bit,
    [AMD_S_BITCMP0_B64] = run_on_one_bit,
    [AMD_S_BITCMP1_B32] = run_on_one_bit,
    [AMD_S_BITCMP1_B64] = run_on_one_bit,
    [AMD_S_BITSET0_B32] = run_on_one_bit,
    [AMD_S_BITSET0_B64] = run_on_one_bit,
    [AMD_S_BITSET1_B32] = run_on_one_bit,
    [AMD_S_BITSET1_B64] = run_on_one_bit,

    [AMD_S_BCNT0_I32_B32] = run_count,
    [AMD_S_BCNT0_I32_B64] = run_count,
    [AMD_S_BCNT1_I32_B32] = run_count,
    [AMD_S_BCNT1_I32_B64] = run_count,
    [AMD_S_FF0_I32_B32] = run_count,
    [AMD_S_FF0_I32_B64] = run_count,
    [AMD_S_FF1_I32_B32] = run_count,
    [AMD_S_FF1_I32_B64] = run_count,
    [AMD_S_FLBIT_I32_B32] = run_count,
    [AMD_S_FLBIT_I32_B64] = run_count,
    [AMD_S_FLBIT_I32] = run_count,
    [AMD_S_FLBIT_I32_I64] = run_count,

    [AMD_S_BFM_B32] = run_rearrange,
    [AMD_S_BFM_B64] = run_rearrange,
    [AMD_S_BREV_B32] = run_rearrange,
    [AMD_S_BREV_B64] = run_rearrange,
    [AMD_S_WQM_B32] = run_rearrange,
    [AMD_S_WQM_B64] = run_rearrange,
    [AMD_S_QUADMASK_B32] = run_rearrange,
    [AMD_S_QUADMASK_B64] = run_rearrange,
    [AMD_S_BITREPLICATE_B64_B32] = run_rearrange,
    [AMD_S_SEXT_I32_I8] = run_rearrange,
    [AMD_S_SEXT_I32_I16] = run_rearrange,
    [AMD_S_PACK_LL_B32_B16] = run_rearrange,
    [AMD_S_PACK_LH_B32_B16] = run_rearrange,
    [AMD_S_PACK_HH_B32_B16] = run_rearrange,
};

/* The immediate, the old destination and EXEC become sources, in that order, after those that the
 * instruction names. That lets SOPK and the others share the handlers of SOP2. */
static void plan_sources(struct step *step, unsigned wave_size)
{
    const struct amd_instr *instr = &step->instr;
    const struct amd_op_info *info = step_info(step);
    struct scalar_source *sources = step->scalar.sources;

    for (unsigned i = 0; i < 2; i++)
        sources[i] = scalar_source(instr, i < info->source_count ? instr->src[i] : AMD_REG_NULL,
                                   info->src_types[i], wave_size);

    if (step_has(step, AMD_OP_IMMEDIATE)) {
        bool is_unsigned = info->src_types[0] == AMD_TYPE_U32;
        sources[info->source_count].constant =
            is_unsigned ? instr->immediate : (uint32_t)(int16_t)instr->immediate;
    }

    if (step_has(step, AMD_OP_READS_DST))
        sources[1] = scalar_source(instr, instr->dst, info->dst_type, wave_size);
    if (step_has(step, AMD_OP_READS_EXEC))
        sources[1] = scalar_source(instr, AMD_REG_EXEC_LO, info->dst_type, wave_size);
}

void scalar_prepare(struct step *step, unsigned wave_size)
{
    const struct amd_op_info *info = step_info(step);

    if (info->relations)
        step->run = run_compare;
    else if (truths[step->instr.op])
        step->run = step_has(step, AMD_OP_WRITES_EXEC) ? run_logic_on_exec : run_logic;
    else
        step->run = handlers[step->instr.op];

    bool wide = amd_type_sizes_B[info->dst_type] == 8 || amd_type_sizes_B[info->src_types[0]] == 8;
    step->scalar.bits = wide ? 64 : 32;
    step->scalar.target = scalar_target(step->instr.dst, step->dst_dwords);
    plan_sources(step, wave_size);
}
