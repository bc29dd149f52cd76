/* Integer arithmetic of up to 32 bits. Where the bits above a narrow value cannot reach its result,
 * it takes the 32-bit instruction, which has a shorter encoding and a scalar twin. */
#include "compiler/amd/select/selection.h"

#define MAX_24_BITS 0xffffff

struct integer_op {
    uint16_t scalar;
    uint16_t vector;
    uint16_t narrow; /* for 16 bits, if `vector` will not do */
    uint16_t triple; /* two of them in one */
};

static const struct integer_op integer_ops[IR_OP_COUNT] = {
    [IR_IADD] = {.scalar = AMD_S_ADD_I32, .vector = AMD_V_ADD_NC_U32, .triple = AMD_V_ADD3_U32},
    [IR_ISUB] = {.scalar = AMD_S_SUB_I32, .vector = AMD_V_SUB_NC_U32},
    [IR_IMUL] = {.scalar = AMD_S_MUL_I32, .vector = AMD_V_MUL_LO_U32},
    [IR_UMUL_HIGH] = {.scalar = AMD_S_MUL_HI_U32, .vector = AMD_V_MUL_HI_U32},
    [IR_IMUL_HIGH] = {.scalar = AMD_S_MUL_HI_I32, .vector = AMD_V_MUL_HI_I32},
    [IR_IABS] = {.scalar = AMD_S_ABS_I32},
    [IR_UMIN] = {AMD_S_MIN_U32, AMD_V_MIN_U32, AMD_V_MIN_U16, AMD_V_MIN3_U32},
    [IR_UMAX] = {AMD_S_MAX_U32, AMD_V_MAX_U32, AMD_V_MAX_U16, AMD_V_MAX3_U32},
    [IR_IMIN] = {AMD_S_MIN_I32, AMD_V_MIN_I32, AMD_V_MIN_I16, AMD_V_MIN3_I32},
    [IR_IMAX] = {AMD_S_MAX_I32, AMD_V_MAX_I32, AMD_V_MAX_I16, AMD_V_MAX3_I32},
    [IR_UADD_SAT] = {.vector = AMD_V_ADD_NC_U32},
    [IR_IADD_SAT] = {.vector = AMD_V_ADD_NC_I32},
    [IR_UDOT4] = {.vector = AMD_V_DOT4_U32_U8},
    [IR_SDOT4] = {.vector = AMD_V_DOT4_I32_I8},
    [IR_IAND] = {.scalar = AMD_S_AND_B32, .vector = AMD_V_AND_B32},
    [IR_IOR] = {.scalar = AMD_S_OR_B32, .vector = AMD_V_OR_B32, .triple = AMD_V_OR3_B32},
    [IR_IXOR] = {.scalar = AMD_S_XOR_B32, .vector = AMD_V_XOR_B32, .triple = AMD_V_XOR3_B32},
    [IR_INOT] = {.scalar = AMD_S_NOT_B32, .vector = AMD_V_NOT_B32},
    [IR_ISHL] = {.scalar = AMD_S_LSHL_B32,
                 .vector = AMD_V_LSHLREV_B32,
                 .narrow = AMD_V_LSHLREV_B16},
    [IR_USHR] = {.scalar = AMD_S_LSHR_B32,
                 .vector = AMD_V_LSHRREV_B32,
                 .narrow = AMD_V_LSHRREV_B16},
    [IR_ISHR] = {.scalar = AMD_S_ASHR_I32,
                 .vector = AMD_V_ASHRREV_I32,
                 .narrow = AMD_V_ASHRREV_I16},
    [IR_UBFE] = {.vector = AMD_V_BFE_U32},
    [IR_IBFE] = {.vector = AMD_V_BFE_I32},
    [IR_BIT_REVERSE] = {.scalar = AMD_S_BREV_B32, .vector = AMD_V_BFREV_B32},
    [IR_BIT_COUNT] = {.scalar = AMD_S_BCNT1_I32_B32},
    [IR_FIND_LSB] = {.scalar = AMD_S_FF1_I32_B32, .vector = AMD_V_FFBL_B32},
    [IR_FIND_MSB] = {.scalar = AMD_S_FLBIT_I32_B32},
    [IR_FADD] = {.vector = AMD_V_ADD_F32},
    [IR_FMUL] = {.vector = AMD_V_MUL_F32},
    [IR_FMIN] = {.vector = AMD_V_MIN_F32},
    [IR_FMAX] = {.vector = AMD_V_MAX_F32},
};

enum amd_op amd_combining_op(enum ir_op op)
{
    return integer_ops[op].vector;
}

bool amd_prefers_salu(const struct amd_selection *s, const struct ir_instr *instr)
{
    if (s->walk.divergent[s->walk.at])
        return false;

    bool has_scalar_sources = true;
    for (unsigned i = 0; i < ir_ops[instr->op].source_count; i++)
        has_scalar_sources &= amd_is_scalar(s, instr->src[i]);
    if (has_scalar_sources)
        return true;

    /* Reading a source back pays unless the result goes straight to the VALU again. */
    ir_value last_user = s->walk.ir.last_users[s->walk.at];
    const struct ir_instr *user = amd_def(s, last_user);
    return ir_uses(&s->walk.ir, s->walk.at) > 1 ||
           !(s->walk.divergent[last_user] || user->op == IR_STORE || ir_has(user, IR_IS_FLOAT));
}

static bool needs_narrow_op(const struct amd_selection *s, const struct ir_instr *instr)
{
    if (instr->bits == 32 || !integer_ops[instr->op].narrow)
        return false;
    return instr->op != IR_ISHL || !ir_is_constant(&s->walk.ir, instr->src[1]) ||
           amd_def(s, instr->src[1])->constant >= instr->bits;
}

/* ---- The SALU ---- */

static bool add_shifted_scalar(struct amd_selection *s, ir_value shifted, ir_value other)
{
    static const uint16_t ops[] = {AMD_OP_NONE, AMD_S_LSHL1_ADD_U32, AMD_S_LSHL2_ADD_U32,
                                   AMD_S_LSHL3_ADD_U32, AMD_S_LSHL4_ADD_U32};

    const struct ir_instr *shift = ir_foldable(&s->walk.ir, shifted, IR_ISHL);
    if (!shift || !ir_is_constant(&s->walk.ir, shift->src[1]) || s->walk.divergent[shift->src[0]])
        return false;

    uint64_t count = amd_def(s, shift->src[1])->constant;
    if (count >= ARRAY_LENGTH(ops) || !ops[count])
        return false;

    struct mach_operand sources[] = {amd_value(s, shift->src[0]), amd_value(s, other)};
    amd_define(s, s->walk.at, amd_salu(s, ops[count], sources, 2));
    return true;
}

static bool combine_with_inverse(struct amd_selection *s, enum ir_op op, ir_value inverted,
                                 ir_value other)
{
    const struct ir_instr *inversion = ir_foldable(&s->walk.ir, inverted, IR_INOT);
    if (!inversion)
        return false;

    struct mach_operand sources[] = {amd_value(s, other), amd_value(s, inversion->src[0])};
    amd_define(s, s->walk.at,
               amd_salu(s, op == IR_IAND ? AMD_S_ANDN2_B32 : AMD_S_ORN2_B32, sources, 2));
    return true;
}

static bool fuse_scalar(struct amd_selection *s, enum ir_op op, ir_value first, ir_value second)
{
    if (op == IR_IADD)
        return add_shifted_scalar(s, first, second);
    return (op == IR_IAND || op == IR_IOR) && combine_with_inverse(s, op, first, second);
}

static void select_scalar(struct amd_selection *s, const struct ir_instr *instr)
{
    unsigned count = ir_ops[instr->op].source_count;
    struct mach_operand sources[] = {amd_value(s, instr->src[0]), amd_value(s, instr->src[1])};

    if (count == 2 && (fuse_scalar(s, instr->op, instr->src[0], instr->src[1]) ||
                       fuse_scalar(s, instr->op, instr->src[1], instr->src[0])))
        return;

    struct mach_operand result = amd_salu(s, integer_ops[instr->op].scalar, sources, count);
    if (instr->op == IR_FIND_MSB) {
        /* The instruction counts from the top. Its -1 for no bit makes this borrow. */
        result = amd_salu(s, AMD_S_SUB_U32, AMD_LIST(mach_constant(31), result));
        result = amd_salu(s, AMD_S_CSELECT_B32, AMD_LIST(mach_constant(UINT32_MAX), result));
    }
    amd_define(s, s->walk.at, result);
}

/* ---- The VALU ---- */

static bool fits_24_bits(const struct amd_selection *s, ir_value value)
{
    return amd_def(s, value)->bits < 32 || s->walk.shader->ranges.at[value].max <= MAX_24_BITS;
}

static bool fits_24_signed_bits(const struct amd_selection *s, ir_value value)
{
    if (ir_is_constant(&s->walk.ir, value))
        return sign_extend(amd_def(s, value)->constant, 24) ==
               sign_extend(amd_def(s, value)->constant, 32);

    struct ir_field field = ir_find_field(&s->walk.ir, value, true);
    return s->walk.shader->ranges.at[value].max <= MAX_24_BITS / 2 ||
           (field.is_signed && field.count <= 24);
}

/* The 24-bit multiplications run at four times the rate of the full one. */
static enum amd_op short_product_op(const struct amd_selection *s, const struct ir_instr *product,
                                    enum amd_op if_unsigned, enum amd_op if_signed)
{
    if (fits_24_bits(s, product->src[0]) && fits_24_bits(s, product->src[1]))
        return if_unsigned;
    if (fits_24_signed_bits(s, product->src[0]) && fits_24_signed_bits(s, product->src[1]))
        return if_signed;
    return AMD_OP_NONE;
}

/* The opcode that does `outer` to the result of `inner` and a third source. */
static enum amd_op fused_op(const struct amd_selection *s, const struct ir_instr *outer,
                            const struct ir_instr *inner)
{
    if (needs_narrow_op(s, inner))
        return AMD_OP_NONE;
    if (inner->op == outer->op)
        return integer_ops[outer->op].triple;

    if (outer->op == IR_IADD && inner->op == IR_IMUL)
        return short_product_op(s, inner, AMD_V_MAD_U32_U24, AMD_V_MAD_I32_I24);
    if (outer->op == IR_IADD && inner->op == IR_ISHL)
        return AMD_V_LSHL_ADD_U32;
    if (outer->op == IR_IADD && inner->op == IR_IXOR)
        return AMD_V_XAD_U32;
    if (outer->op == IR_ISHL && inner->op == IR_IADD)
        return AMD_V_ADD_LSHL_U32;
    if (outer->op == IR_IOR && inner->op == IR_ISHL)
        return AMD_V_LSHL_OR_B32;
    if (outer->op == IR_IOR && inner->op == IR_IAND)
        return AMD_V_AND_OR_B32;
    return AMD_OP_NONE;
}

/* Whether a source has a plain instruction of its own, which its only user could replace. */
static bool can_absorb(const struct amd_selection *s, ir_value value)
{
    return ir_uses(&s->walk.ir, value) == 1 && s->values[value].maker;
}

static bool clamp_to_constants(struct amd_selection *s, const struct ir_instr *instr)
{
    bool is_signed = instr->op == IR_IMIN;
    const struct ir_instr *inner =
        ir_foldable(&s->walk.ir, instr->src[0], is_signed ? IR_IMAX : IR_UMAX);

    if (!inner || !ir_is_constant(&s->walk.ir, inner->src[1]) ||
        !ir_is_constant(&s->walk.ir, instr->src[1]))
        return false;

    uint32_t low = amd_def(s, inner->src[1])->constant;
    uint32_t high = amd_def(s, instr->src[1])->constant;
    if (is_signed ? (int32_t)low > (int32_t)high : low > high)
        return false;

    enum amd_op op = is_signed ? AMD_V_MED3_I32 : AMD_V_MED3_U32;
    amd_define(s, s->walk.at,
               amd_valu_of(s, op, AMD_VALUES(inner->src[0], inner->src[1], instr->src[1]), 0));
    return true;
}

/* Selects `(x & mask) | (y & ~mask)`, given the side with the inversion second. */
static bool insert_bits(struct amd_selection *s, ir_value inserted, ir_value kept)
{
    const struct ir_instr *first = ir_foldable(&s->walk.ir, inserted, IR_IAND);
    const struct ir_instr *second = ir_foldable(&s->walk.ir, kept, IR_IAND);
    if (!first || !second)
        return false;

    for (unsigned i = 0; i < 4; i++) {
        ir_value mask = first->src[i % 2];
        const struct ir_instr *inverse = amd_def(s, second->src[i / 2]);

        bool is_opposite = inverse->op == IR_INOT && inverse->src[0] == mask;
        if (inverse->op == IR_CONST)
            is_opposite =
                ir_is_constant_of(&s->walk.ir, mask, ~inverse->constant & low_bits(first->bits));
        if (!is_opposite)
            continue;

        ir_value sources[] = {mask, first->src[1 - i % 2], second->src[1 - i / 2]};
        amd_define(s, s->walk.at, amd_valu_of(s, AMD_V_BFI_B32, sources, 3, 0));
        return true;
    }
    return false;
}

static bool fuse_source(struct amd_selection *s, const struct ir_instr *instr, unsigned index)
{
    const struct ir_instr *inner = amd_def(s, instr->src[index]);
    ir_value other = instr->src[1 - index];

    if (instr->op == IR_IOR && insert_bits(s, other, instr->src[index]))
        return true;

    if (instr->op == IR_IADD && inner->op == IR_BIT_COUNT &&
        amd_def(s, inner->src[0])->bits == 32 && s->walk.divergent[instr->src[index]]) {
        amd_define(s, s->walk.at,
                   amd_valu_of(s, AMD_V_BCNT_U32_B32, AMD_VALUES(inner->src[0], other), 0));
        return true;
    }

    enum amd_op op = can_absorb(s, instr->src[index]) ? fused_op(s, instr, inner) : AMD_OP_NONE;
    if (!op)
        return false;

    amd_define(s, s->walk.at,
               amd_valu_of(s, op, AMD_VALUES(inner->src[0], inner->src[1], other), 0));
    return true;
}

/* Selects `x * a * b`, where a and b are scalar, with the slow multiplication once instead of
 * twice. */
static bool multiply_scalars_first(struct amd_selection *s, ir_value product, ir_value factor)
{
    const struct mach_instr *maker = s->values[product].maker;
    if (!can_absorb(s, product) || maker->op != AMD_V_MUL_LO_U32 ||
        amd_is_vgpr(s, amd_value(s, factor)))
        return false;

    struct mach_operand factors[] = {mach_sources(maker)[0], mach_sources(maker)[1]};
    unsigned scalar = amd_is_vgpr(s, factors[0]);
    if (amd_is_vgpr(s, factors[scalar]))
        return false;

    factors[scalar] = amd_salu(s, AMD_S_MUL_I32, AMD_LIST(factors[scalar], amd_value(s, factor)));
    amd_define(s, s->walk.at, amd_valu(s, AMD_V_MUL_LO_U32, factors, 2));
    s->values[s->walk.at].maker = amd_last(s);
    return true;
}

static bool fuse_product(struct amd_selection *s, const struct ir_instr *instr)
{
    if (short_product_op(s, instr, AMD_V_MUL_U32_U24, AMD_V_MUL_I32_I24))
        return false;
    if (multiply_scalars_first(s, instr->src[0], instr->src[1]) ||
        multiply_scalars_first(s, instr->src[1], instr->src[0]))
        return true;

    uint64_t factor =
        ir_is_constant(&s->walk.ir, instr->src[1]) ? amd_def(s, instr->src[1])->constant : 0;
    if (!is_power_of_two(factor - 1))
        return false;

    struct mach_operand x = amd_value(s, instr->src[0]);
    amd_define(
        s, s->walk.at,
        amd_valu(s, AMD_V_LSHL_ADD_U32, AMD_LIST(x, mach_constant(lowest_bit(factor - 1)), x)));
    return true;
}

/* Masking with a constant makes it needless to extend the source first. */
static bool mask_without_extending(struct amd_selection *s, const struct ir_instr *instr)
{
    struct ir_field field = ir_find_field(&s->walk.ir, instr->src[0], true);

    if (!ir_is_constant(&s->walk.ir, instr->src[1]) || field.value == instr->src[0] ||
        field.offset || amd_def(s, instr->src[1])->constant > low_bits(field.count) ||
        ir_uses(&s->walk.ir, instr->src[0]) > 1)
        return false;

    amd_define(s, s->walk.at,
               amd_valu(s, AMD_V_AND_B32,
                        AMD_LIST(amd_value(s, instr->src[1]), amd_value(s, field.value))));
    s->values[s->walk.at].maker = amd_last(s);
    return true;
}

static bool fuse_vector(struct amd_selection *s, const struct ir_instr *instr)
{
    if (ir_ops[instr->op].source_count != 2 || needs_narrow_op(s, instr))
        return false;
    if ((instr->op == IR_IMIN || instr->op == IR_UMIN) && clamp_to_constants(s, instr))
        return true;
    if (instr->op == IR_IMUL)
        return fuse_product(s, instr);
    if (instr->op == IR_IAND)
        return mask_without_extending(s, instr);
    if (instr->op == IR_IOR && amd_select_permutation(s))
        return true;
    return fuse_source(s, instr, 0) || (ir_has(instr, IR_COMMUTES) && fuse_source(s, instr, 1));
}

/* The opcodes that take more than one instruction, or another source. */
static struct mach_operand select_composite(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand source = amd_value(s, instr->src[0]);
    struct mach_operand step;

    switch (instr->op) {
    case IR_IABS:
        step = amd_valu(s, AMD_V_SUB_NC_U32, AMD_LIST(mach_constant(0), source));
        return amd_valu(s, AMD_V_MAX_I32, AMD_LIST(source, step));
    case IR_BIT_COUNT:
        return amd_valu(s, AMD_V_BCNT_U32_B32, AMD_LIST(source, mach_constant(0)));
    case IR_FIND_MSB:
        /* The instruction counts from the top, and its -1 for no bit survives both steps. */
        step = amd_valu(s, AMD_V_FFBH_U32, AMD_LIST(source));
        step = amd_valu(s, AMD_V_XOR_B32, AMD_LIST(mach_constant(31), step));
        return amd_valu(s, AMD_V_MAX_I32, AMD_LIST(mach_constant(UINT32_MAX), step));
    default:
        amd_reject(s);
    }
}

static struct mach_operand select_plain(struct amd_selection *s, const struct ir_instr *instr)
{
    const struct integer_op *ops = &integer_ops[instr->op];
    enum amd_op op = needs_narrow_op(s, instr) ? ops->narrow : ops->vector;

    if (instr->op == IR_ISHL || instr->op == IR_USHR || instr->op == IR_ISHR)
        return amd_valu_of(s, op, AMD_VALUES(instr->src[1], instr->src[0]), 0);

    /* DPP has no room for the clamp that these need. */
    if (instr->op == IR_UADD_SAT || instr->op == IR_IADD_SAT)
        return amd_valu(s, op, AMD_LIST(amd_value(s, instr->src[0]), amd_value(s, instr->src[1])));

    if (instr->op == IR_IMUL) {
        enum amd_op faster = short_product_op(s, instr, AMD_V_MUL_U32_U24, AMD_V_MUL_I32_I24);
        op = faster ? faster : op;
    }

    /* A small negative number is an inline constant only at its full width. */
    if (instr->bits < 32 && !ops->narrow && instr->src[1] &&
        ir_is_constant(&s->walk.ir, instr->src[1])) {
        struct mach_operand extended =
            mach_constant(sign_extend(amd_def(s, instr->src[1])->constant, instr->bits));
        if ((int32_t)extended.value < 0)
            return amd_valu(s, op, AMD_LIST(amd_value(s, instr->src[0]), extended));
    }

    return amd_valu_of(s, op, instr->src, ir_ops[instr->op].source_count, 0);
}

static void select_vector(struct amd_selection *s, const struct ir_instr *instr)
{
    if (!integer_ops[instr->op].vector) {
        amd_define(s, s->walk.at, select_composite(s, instr));
        return;
    }
    if (fuse_vector(s, instr))
        return;

    amd_define(s, s->walk.at, select_plain(s, instr));

    struct mach_instr *maker = amd_last(s);
    struct amd_fields *fields = amd_fields(maker);
    if (instr->op == IR_UADD_SAT || instr->op == IR_IADD_SAT)
        fields->clamp = true;
    else if (instr->op == IR_UDOT4 || instr->op == IR_SDOT4)
        fields->op_sel_hi = low_bits(3);
    else if (!fields->form)
        s->values[s->walk.at].maker = maker;
}

void amd_select_integer(struct amd_selection *s, const struct ir_instr *instr)
{
    bool has_scalar_op = integer_ops[instr->op].scalar && !needs_narrow_op(s, instr);

    if (has_scalar_op && amd_prefers_salu(s, instr))
        select_scalar(s, instr);
    else
        select_vector(s, instr);
}
