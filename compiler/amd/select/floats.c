/* Floats. All of their arithmetic is on the VALU, uniform or not. */
#include "compiler/amd/select/selection.h"

#include "compiler/ir/fold.h"
#include "hw/amd/isa/wave_state.h"

/* Multiplying by 2 to this power makes every 32-bit denormal normal. */
#define DENORMAL_SCALE_LOG2 24

/* Bits of the mask of v_cmp_class. */
#define CLASS_NEGATIVE_DENORMAL (1 << 4)
#define CLASS_POSITIVE_DENORMAL (1 << 7)

/* For 16, 32 and 64 bits. */
static const uint16_t float_ops[IR_OP_COUNT][3] = {
    [IR_FADD] = {AMD_V_ADD_F16, AMD_V_ADD_F32, AMD_V_ADD_F64},
    [IR_FMUL] = {AMD_V_MUL_F16, AMD_V_MUL_F32, AMD_V_MUL_F64},
    [IR_FFMA] = {AMD_V_FMA_F16, AMD_V_FMA_F32, AMD_V_FMA_F64},
    [IR_FMIN] = {AMD_V_MIN_F16, AMD_V_MIN_F32, AMD_V_MIN_F64},
    [IR_FMAX] = {AMD_V_MAX_F16, AMD_V_MAX_F32, AMD_V_MAX_F64},
    [IR_FFLOOR] = {AMD_V_FLOOR_F16, AMD_V_FLOOR_F32, AMD_V_FLOOR_F64},
    [IR_FCEIL] = {AMD_V_CEIL_F16, AMD_V_CEIL_F32, AMD_V_CEIL_F64},
    [IR_FTRUNC] = {AMD_V_TRUNC_F16, AMD_V_TRUNC_F32, AMD_V_TRUNC_F64},
    [IR_FROUND_EVEN] = {AMD_V_RNDNE_F16, AMD_V_RNDNE_F32, AMD_V_RNDNE_F64},
    [IR_FFRACT] = {AMD_V_FRACT_F16, AMD_V_FRACT_F32, AMD_V_FRACT_F64},
    [IR_LDEXP] = {AMD_V_LDEXP_F16, AMD_V_LDEXP_F32, AMD_V_LDEXP_F64},
    [IR_FREXP_FRACTION] = {AMD_V_FREXP_MANT_F16, AMD_V_FREXP_MANT_F32, AMD_V_FREXP_MANT_F64},
    [IR_FREXP_EXPONENT] = {AMD_V_FREXP_EXP_I16_F16, AMD_V_FREXP_EXP_I32_F32,
                           AMD_V_FREXP_EXP_I32_F64},
    [IR_FRCP] = {AMD_V_RCP_F16, AMD_V_RCP_F32, AMD_V_RCP_F64},
    [IR_FRSQ] = {AMD_V_RSQ_F16, AMD_V_RSQ_F32, AMD_V_RSQ_F64},
    [IR_FSQRT] = {AMD_V_SQRT_F16, AMD_V_SQRT_F32, AMD_V_SQRT_F64},
    [IR_FEXP2] = {AMD_V_EXP_F16, AMD_V_EXP_F32},
    [IR_FLOG2] = {AMD_V_LOG_F16, AMD_V_LOG_F32},
    [IR_FSIN_TURNS] = {AMD_V_SIN_F16, AMD_V_SIN_F32},
    [IR_FCOS_TURNS] = {AMD_V_COS_F16, AMD_V_COS_F32},
    [IR_F2U] = {AMD_OP_NONE, AMD_V_CVT_U32_F32, AMD_V_CVT_U32_F64},
    [IR_F2I] = {AMD_OP_NONE, AMD_V_CVT_I32_F32, AMD_V_CVT_I32_F64},
    [IR_FADD_PAIR] = {AMD_OP_NONE, AMD_V_PK_ADD_F16},
    [IR_FMUL_PAIR] = {AMD_OP_NONE, AMD_V_PK_MUL_F16},
    [IR_FFMA_PAIR] = {AMD_OP_NONE, AMD_V_PK_FMA_F16},
};

static struct mach_operand float_constant(float value)
{
    return mach_constant(float_to_bits(value));
}

/* Defines the value as the result of the last instruction. */
static void define_by_last(struct amd_selection *s, struct mach_operand result)
{
    s->values[s->walk.at].maker = amd_last(s);
    amd_define(s, s->walk.at, result);
}

static void select_as(struct amd_selection *s, enum amd_op op, const struct ir_instr *instr)
{
    if (!op)
        amd_reject(s);
    define_by_last(s, amd_valu_of(s, op, instr->src, ir_ops[instr->op].source_count, 0));
}

/* ---- Sums and products ---- */

static bool is_widened_half(const struct amd_selection *s, ir_value value)
{
    const struct ir_instr *def = amd_def(s, value);
    return def->op == IR_F2F && amd_def(s, def->src[0])->bits == 16;
}

static bool has_widened_source(const struct amd_selection *s,
                               const struct ir_multiply_add *operation)
{
    for (unsigned i = 0; i < 3; i++) {
        if (is_widened_half(s, ir_find_signs(&s->walk.ir, operation->sources[i]).value))
            return true;
    }
    return false;
}

static struct mach_operand mixed_source(const struct amd_selection *s, ir_value value,
                                        unsigned index, struct amd_fields *fields)
{
    struct ir_signed source = ir_find_signs(&s->walk.ir, value);

    if (is_widened_half(s, source.value)) {
        struct ir_signed half = ir_find_signs(&s->walk.ir, amd_def(s, source.value)->src[0]);
        source.neg ^= half.neg && !source.abs;
        source.abs |= half.abs;
        source.value = half.value;
        fields->op_sel_hi |= 1U << index;

        struct ir_field field = ir_find_field(&s->walk.ir, half.value, true);
        if (field.count == 16 && field.offset % 16 == 0) {
            source.value = field.value;
            fields->op_sel |= field.offset / 16 << index;
        }
    }

    fields->neg ^= source.neg << index;
    fields->neg_hi |= source.abs << index;
    return amd_value(s, source.value);
}

static void select_mixed(struct amd_selection *s, enum amd_op op,
                         const struct ir_multiply_add *operation)
{
    struct amd_fields fields = {.neg = operation->negated};
    struct mach_operand sources[] = {mach_undefined(1), float_constant(1), float_constant(0)};

    for (unsigned i = 0; i < 3; i++) {
        if (operation->sources[i])
            sources[i] = mixed_source(s, operation->sources[i], i, &fields);
    }

    /* Only a negative zero leaves the sign of every product as it is. */
    if (!operation->sources[2])
        fields.neg |= 1U << 2;

    define_by_last(s, amd_valu(s, op, sources, 3));
    *amd_fields(amd_last(s)) = fields;
}

static bool may_mix(const struct amd_selection *s)
{
    return !(ir_float_mode(s->walk.shader, 16) & IR_FLOAT_FLUSH_DENORMALS);
}

static void select_fused(struct amd_selection *s, unsigned bits,
                         const struct ir_multiply_add *operation)
{
    if (bits == 32 && may_mix(s) && has_widened_source(s, operation))
        select_mixed(s, AMD_V_FMA_MIX_F32, operation);
    else
        define_by_last(s, amd_valu_of(s, float_ops[IR_FFMA][bits / 32], operation->sources, 3,
                                      operation->negated));
}

/* The IR's sum of the products stands for each partial sum in turn. It gets its own value back,
 * since a later instruction may take in this one, and read its sources. */
static bool select_product_chain(struct amd_selection *s, const struct ir_instr *instr)
{
    struct ir_product_chain chain;
    if (instr->op != IR_FADD || instr->bits == 64 ||
        !ir_find_product_chain(&s->walk.ir, instr, &chain) || chain.first < s->run_start)
        return false;

    struct amd_value sum = s->values[chain.sum];
    for (unsigned i = chain.count; i-- > 0;) {
        chain.products[i].sources[2] = i + 1 == chain.count ? chain.addend : chain.sum;
        select_fused(s, instr->bits, &chain.products[i]);
        s->values[chain.sum] = s->values[s->walk.at];
    }
    s->values[chain.sum] = sum;
    return true;
}

/* The output modifier scales a result for free. It flushes denormals and the sign of zero, so it is
 * only for shaders without float controls. */
static bool scale_result(struct amd_selection *s, const struct ir_instr *instr)
{
    static const float factors[] = {
        [AMD_OMOD_MUL_2] = 2, [AMD_OMOD_MUL_4] = 4, [AMD_OMOD_DIV_2] = 0.5F};

    const struct mach_instr *maker = s->values[instr->src[0]].maker;
    if (instr->op != IR_FMUL || instr->bits != 32 || instr->flags & IR_EXACT || !maker ||
        ir_uses(&s->walk.ir, instr->src[0]) > 1 || instr->src[0] < s->run_start ||
        ir_float_mode(s->walk.shader, 32))
        return false;

    struct amd_fields fields = *amd_fields(maker);
    if (!amd_op_has(maker->op, AMD_OP_OMOD) || amd_op_infos[maker->op].dst_type != AMD_TYPE_F32 ||
        fields.form || fields.omod || fields.clamp)
        return false;

    for (fields.omod = AMD_OMOD_MUL_2; fields.omod < ARRAY_LENGTH(factors); fields.omod++) {
        if (!ir_is_constant_of(&s->walk.ir, instr->src[1], float_to_bits(factors[fields.omod])))
            continue;

        /* A sum may yet take in the product, and then needs the first result as it is. */
        struct mach_operand result = mach_new_temp(s->walk.mach, AMD_VGPR, 1);
        *amd_fields(amd_emit(s, maker->op, AMD_LIST(result), mach_sources(maker),
                             maker->source_count)) = fields;
        define_by_last(s, result);
        return true;
    }
    return false;
}

static void select_unfused(struct amd_selection *s, const struct ir_instr *instr,
                           const struct ir_multiply_add *operation)
{
    if (instr->bits == 32 && may_mix(s) && has_widened_source(s, operation))
        select_mixed(s, AMD_V_FMA_MIX_F32, operation);
    else
        select_as(s, float_ops[instr->op][instr->bits / 32], instr);
}

static void select_multiply_add(struct amd_selection *s, const struct ir_instr *instr)
{
    struct ir_multiply_add operation = ir_as_multiply_add(&s->walk.ir, instr);

    if (operation.sources[1] && operation.sources[2])
        select_fused(s, instr->bits, &operation);
    else if (!select_product_chain(s, instr) && !scale_result(s, instr))
        select_unfused(s, instr, &operation);
}

/* Finds one register that holds both halves of a packed source, in either order. */
static struct mach_operand packed_source(const struct amd_selection *s, ir_value value,
                                         unsigned index, struct amd_fields *fields)
{
    const struct ir_instr *def = amd_def(s, value);

    if (def->op == IR_CONST && def->constant >> 16 == (uint16_t)def->constant)
        return mach_constant((uint16_t)def->constant);

    struct ir_halves halves = ir_find_halves(&s->walk.ir, value);
    fields->op_sel |= halves.is_high[0] << index;
    fields->op_sel_hi |= halves.is_high[1] << index;
    fields->neg |= halves.neg[0] << index;
    fields->neg_hi |= halves.neg[1] << index;
    return amd_value(s, halves.value);
}

static void select_pair(struct amd_selection *s, const struct ir_instr *instr)
{
    struct ir_instr fused = ir_fuse_pair(&s->walk.ir, instr);
    unsigned count = ir_ops[fused.op].source_count;
    struct amd_fields fields = {0};
    struct mach_operand sources[3];
    for (unsigned i = 0; i < count; i++)
        sources[i] = packed_source(s, fused.src[i], i, &fields);

    amd_define(s, s->walk.at, amd_valu(s, float_ops[fused.op][1], sources, count));
    *amd_fields(amd_last(s)) = fields;
}

/* ---- Signs and limits ---- */

/* The maximum of a value with itself is that value, after its modifiers and the float mode. */
static void pass_through_valu(struct amd_selection *s, ir_value value, unsigned bits)
{
    define_by_last(s, amd_valu_of(s, float_ops[IR_FMAX][bits / 32], AMD_VALUES(value, value), 0));
}

static void select_sign(struct amd_selection *s, const struct ir_instr *instr)
{
    if (ir_float_mode(s->walk.shader, instr->bits) & IR_FLOAT_FLUSH_DENORMALS) {
        pass_through_valu(s, s->walk.at, instr->bits);
        return;
    }

    unsigned top = ir_word_count(instr) - 1;
    uint32_t sign = 1U << (instr->bits - 1) % 32;
    struct mach_operand words[] = {amd_word(s, instr->src[0], 0), amd_word(s, instr->src[0], top)};
    struct mach_operand sources[] = {mach_constant(instr->op == IR_FNEG ? sign : sign - 1),
                                     words[top]};

    if (amd_is_vgpr(s, words[top]))
        words[top] = amd_valu(s, instr->op == IR_FNEG ? AMD_V_XOR_B32 : AMD_V_AND_B32, sources, 2);
    else
        words[top] = amd_salu(s, instr->op == IR_FNEG ? AMD_S_XOR_B32 : AMD_S_AND_B32, sources, 2);
    amd_define_words(s, s->walk.at, words);
}

static void select_saturation(struct amd_selection *s, const struct ir_instr *instr)
{
    struct amd_value *source = &s->values[instr->src[0]];
    struct mach_instr *maker = ir_uses(&s->walk.ir, instr->src[0]) == 1 ? source->maker : NULL;

    if (maker && amd_op_has(maker->op, AMD_OP_CLAMP) && amd_fields(maker)->form != AMD_FORM_DPP16 &&
        amd_op_infos[maker->op].dst_type ==
            amd_op_infos[float_ops[IR_FMAX][instr->bits / 32]].dst_type) {
        s->values[s->walk.at].whole = source->whole;
        s->values[s->walk.at].words = source->words;
    } else {
        pass_through_valu(s, instr->src[0], instr->bits);
        maker = s->values[s->walk.at].maker;
    }
    amd_fields(maker)->clamp = true;
}

static bool fuse_limits(struct amd_selection *s, const struct ir_instr *instr, unsigned index)
{
    const struct ir_instr *same = ir_foldable(&s->walk.ir, instr->src[index], instr->op);
    const struct ir_instr *lower = ir_foldable(&s->walk.ir, instr->src[index], IR_FMAX);
    ir_value other = instr->src[1 - index];
    bool is_half = instr->bits == 16;
    enum amd_op op = AMD_OP_NONE;

    if (same && s->values[instr->src[index]].maker) {
        if (instr->op == IR_FMIN)
            op = is_half ? AMD_V_MIN3_F16 : AMD_V_MIN3_F32;
        else
            op = is_half ? AMD_V_MAX3_F16 : AMD_V_MAX3_F32;
    } else if (instr->op == IR_FMIN && lower && ir_is_constant(&s->walk.ir, lower->src[1]) &&
               ir_is_constant(&s->walk.ir, other) &&
               ir_float_value(instr->bits, amd_def(s, lower->src[1])->constant) <
                   ir_float_value(instr->bits, amd_def(s, other)->constant)) {
        op = is_half ? AMD_V_MED3_F16 : AMD_V_MED3_F32;
    }
    if (!op)
        return false;

    const struct ir_instr *inner = amd_def(s, instr->src[index]);
    amd_define(s, s->walk.at,
               amd_valu_of(s, op, AMD_VALUES(inner->src[0], inner->src[1], other), 0));
    return true;
}

/* ---- Conversions ---- */

static void select_from_integer(struct amd_selection *s, const struct ir_instr *instr)
{
    bool is_signed = instr->op == IR_I2F;
    struct ir_field field = ir_find_field(&s->walk.ir, instr->src[0], true);

    if (instr->bits == 64) {
        select_as(s, is_signed ? AMD_V_CVT_F64_I32 : AMD_V_CVT_F64_U32, instr);
    } else if (field.count == 8 && field.offset % 8 == 0 && !field.is_signed) {
        enum amd_op op = AMD_V_CVT_F32_UBYTE0 + field.offset / 8;
        define_by_last(s, amd_valu(s, op, AMD_LIST(amd_value(s, field.value))));
    } else {
        select_as(s, is_signed ? AMD_V_CVT_F32_I32 : AMD_V_CVT_F32_U32, instr);
    }
}

/* v_fma_mixlo_f16 also rounds its result to 16 bits. */
static bool narrow_while_computing(struct amd_selection *s, const struct ir_instr *instr)
{
    const struct ir_instr *source = amd_def(s, instr->src[0]);

    if ((source->op != IR_FADD && source->op != IR_FMUL && source->op != IR_FFMA) ||
        ir_uses(&s->walk.ir, instr->src[0]) > 1 || (instr->flags | source->flags) & IR_EXACT ||
        s->walk.shader->float_modes[0] || s->walk.shader->float_modes[1])
        return false;

    struct ir_multiply_add operation = ir_as_multiply_add(&s->walk.ir, source);
    for (unsigned i = 0; i < 3; i++) {
        struct mach_operand operand = amd_value(s, operation.sources[i]);
        if (operand.kind == MACH_CONSTANT && !amd_is_inline(operand, AMD_TYPE_F32))
            return false;
    }

    select_mixed(s, AMD_V_FMA_MIXLO_F16, &operation);
    return true;
}

static void select_narrowing(struct amd_selection *s, const struct ir_instr *instr)
{
    bool mode_is_toward_zero =
        (ir_float_mode(s->walk.shader, 16) | ir_float_mode(s->walk.shader, 64)) &
        IR_FLOAT_TOWARD_ZERO;
    struct mach_operand source = amd_value(s, instr->src[0]);

    if (instr->op == IR_F2F16_RTZ || (instr->op == IR_F2F && mode_is_toward_zero)) {
        amd_define(s, s->walk.at,
                   amd_valu(s, AMD_V_CVT_PKRTZ_F16_F32, AMD_LIST(source, mach_constant(0))));
        s->values[s->walk.at].upper = MACH_UPPER_ZERO;
    } else if (mode_is_toward_zero) {
        struct mach_operand result = mach_new_temp(s->walk.mach, AMD_VGPR, 1);
        struct mach_instr *conversion =
            amd_emit(s, AMD_CONVERT_TO_NEAREST, AMD_LIST(result), AMD_LIST(source));
        amd_fields(conversion)->arguments[0] =
            FIELD_GET(SQ_WAVE_MODE__FP_ROUND, s->program->info.float_mode);
        amd_define(s, s->walk.at, result);
    } else if (instr->op != IR_F2F || !narrow_while_computing(s, instr)) {
        select_as(s, AMD_V_CVT_F16_F32, instr);
    }
}

static void select_conversion(struct amd_selection *s, const struct ir_instr *instr)
{
    unsigned from = amd_def(s, instr->src[0])->bits;

    if (instr->bits == 32)
        select_as(s, from == 16 ? AMD_V_CVT_F32_F16 : AMD_V_CVT_F32_F64, instr);
    else if (from != 32)
        amd_reject(s);
    else if (instr->bits == 64)
        select_as(s, AMD_V_CVT_F64_F32, instr);
    else
        select_narrowing(s, instr);
}

/* ---- The rest ---- */

/* The 32-bit transcendental instructions flush their source whatever the mode, so a denormal goes
 * in scaled up, and the result is corrected. */
static void select_scaled(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand source = amd_value(s, instr->src[0]);
    struct mach_operand denormals =
        mach_constant(CLASS_NEGATIVE_DENORMAL | CLASS_POSITIVE_DENORMAL);
    struct mach_operand is_small = amd_valu(s, AMD_V_CMP_CLASS_F32, AMD_LIST(source, denormals));
    struct mach_operand scale =
        amd_valu(s, AMD_V_CNDMASK_B32,
                 AMD_LIST(mach_constant(0), mach_constant(DENORMAL_SCALE_LOG2), is_small));

    struct mach_operand result = amd_valu(s, AMD_V_LDEXP_F32, AMD_LIST(source, scale));
    result = amd_valu(s, float_ops[instr->op][1], AMD_LIST(result));

    enum amd_op correct = AMD_V_LDEXP_F32;
    struct mach_operand correction = mach_constant(DENORMAL_SCALE_LOG2);
    if (instr->op == IR_FRSQ) {
        correction = mach_constant(DENORMAL_SCALE_LOG2 / 2);
    } else if (instr->op == IR_FSQRT) {
        correction = mach_constant(-DENORMAL_SCALE_LOG2 / 2);
    } else if (instr->op == IR_FLOG2) {
        correct = AMD_V_SUB_F32;
        correction = float_constant(DENORMAL_SCALE_LOG2);
    }

    correction = amd_valu(s, AMD_V_CNDMASK_B32, AMD_LIST(mach_constant(0), correction, is_small));
    amd_define(s, s->walk.at, amd_valu(s, correct, AMD_LIST(result, correction)));
}

/* The 16-bit instructions have 16-bit exponents. */
static void select_half_exponent(struct amd_selection *s, const struct ir_instr *instr)
{
    struct mach_operand half = amd_value(s, instr->src[0]);
    struct mach_operand exponent;

    if (instr->op == IR_FREXP_EXPONENT) {
        exponent = amd_valu(s, AMD_V_FREXP_EXP_I16_F16, AMD_LIST(half));
        amd_define(
            s, s->walk.at,
            amd_valu(s, AMD_V_BFE_I32, AMD_LIST(exponent, mach_constant(0), mach_constant(16))));
    } else {
        exponent = amd_valu(s, AMD_V_CVT_PK_I16_I32,
                            AMD_LIST(amd_value(s, instr->src[1]), mach_constant(0)));
        amd_define(s, s->walk.at, amd_valu(s, AMD_V_LDEXP_F16, AMD_LIST(half, exponent)));
    }
}

/* Selects the instruction if it needs more than its row in the table. */
static bool select_special(struct amd_selection *s, const struct ir_instr *instr, unsigned bits)
{
    switch (instr->op) {
    case IR_FMIN:
    case IR_FMAX:
        return bits < 64 && (fuse_limits(s, instr, 0) || fuse_limits(s, instr, 1));
    case IR_FRCP:
    case IR_FRSQ:
    case IR_FSQRT:
    case IR_FLOG2:
        if (bits != 32 || !(ir_float_mode(s->walk.shader, 32) & IR_FLOAT_KEEP_DENORMALS))
            return false;
        select_scaled(s, instr);
        return true;
    case IR_LDEXP:
    case IR_FREXP_EXPONENT:
        if (bits != 16)
            return false;
        select_half_exponent(s, instr);
        return true;
    default:
        return false;
    }
}

void amd_select_float(struct amd_selection *s, const struct ir_instr *instr)
{
    unsigned source_bits = amd_def(s, instr->src[0])->bits;

    switch (instr->op) {
    case IR_FADD:
    case IR_FMUL:
    case IR_FFMA:
        select_multiply_add(s, instr);
        break;
    case IR_FADD_PAIR:
    case IR_FMUL_PAIR:
    case IR_FFMA_PAIR:
        select_pair(s, instr);
        break;
    case IR_FNEG:
    case IR_FABS:
        select_sign(s, instr);
        break;
    case IR_FSAT:
        select_saturation(s, instr);
        break;
    case IR_U2F:
    case IR_I2F:
        if (source_bits != 32 || instr->bits == 16)
            amd_reject(s);
        select_from_integer(s, instr);
        break;
    case IR_F2F:
    case IR_F2F16_RTE:
    case IR_F2F16_RTZ:
        select_conversion(s, instr);
        break;
    default:
        if (!select_special(s, instr, source_bits))
            select_as(s, float_ops[instr->op][source_bits / 32], instr);
    }
}
