/* Floats. A 16-bit one is computed as a pair whose halves are both the same. */
#include "compiler/nv/select/selection.h"

/* Multiplying by this makes every 32-bit denormal normal. */
#define DENORMAL_SCALE_LOG2 24
#define DENORMAL_SCALE 0x1p24F
#define SMALLEST_NORMAL 0x1p-126F

/* For 16, 32 and 64 bits. */
static const uint8_t float_ops[IR_OP_COUNT][3] = {
    [IR_FADD] = {NV_HADD2, NV_FADD, NV_DADD}, [IR_FMUL] = {NV_HMUL2, NV_FMUL, NV_DMUL},
    [IR_FFMA] = {NV_HFMA2, NV_FFMA, NV_DFMA}, [IR_FMIN] = {NV_HMNMX2, NV_FMNMX},
    [IR_FMAX] = {NV_HMNMX2, NV_FMNMX},
};

static const uint8_t float_types[] = {NV_TYPE_F16, NV_TYPE_F32, NV_TYPE_F64};

static struct nv_input float_number(float value)
{
    return nv_number(float_to_bits(value));
}

uint32_t nv_flush_flag(const struct nv_selection *s, unsigned bits)
{
    return bits < 64 && ir_float_mode(s->walk.shader, bits) & IR_FLOAT_FLUSH_DENORMALS ? NV_FTZ : 0;
}

static enum nv_round rounding_of(const struct nv_selection *s, unsigned bits)
{
    return ir_float_mode(s->walk.shader, bits) & IR_FLOAT_TOWARD_ZERO ? NV_ROUND_ZERO
                                                                      : NV_ROUND_EVEN;
}

static struct nv_input constant_source(struct nv_selection *s, struct ir_signed source)
{
    unsigned bits = nv_def(s, source.value)->bits;
    uint64_t sign = UINT64_C(1) << (bits - 1);
    uint64_t constant = mach_constant_bits(s->walk.mach, s->values[source.value].whole);

    constant = (constant & (source.abs ? ~sign : UINT64_MAX)) ^ (source.neg ? sign : 0);
    if (bits == 64)
        return nv_plain(mach_constant64(s->walk.mach, constant));
    return nv_number(bits == 16 ? (uint16_t)constant * 0x10001U : constant);
}

struct nv_input nv_float_source(struct nv_selection *s, ir_value value, bool negate)
{
    struct ir_signed source = ir_find_signs(&s->walk.ir, value);
    enum nv_swizzle swizzle = NV_SWIZZLE_NONE;

    source.neg ^= negate;
    if (s->values[source.value].whole.kind == MACH_CONSTANT)
        return constant_source(s, source);

    if (nv_def(s, value)->bits == 16) {
        struct ir_field half = ir_find_field(&s->walk.ir, source.value, true);
        bool is_in_place = half.count == 16 && half.offset % 16 == 0;

        source.value = is_in_place ? half.value : source.value;
        swizzle = is_in_place && half.offset ? NV_SWIZZLE_H1_H1 : NV_SWIZZLE_H0_H0;
    }
    return (struct nv_input){s->values[source.value].whole, source.neg, source.abs, swizzle};
}

static void define_as(struct nv_selection *s, struct nv_template instr)
{
    struct mach_operand result = nv_compute(s, instr);

    s->values[s->walk.at].maker = mach_last_emitted(&s->walk);
    nv_define(s, s->walk.at, result);
}

/* ---- Arithmetic ---- */

static struct nv_template arithmetic(struct nv_selection *s, enum ir_op op, unsigned bits)
{
    struct nv_template instr = {.op = float_ops[op][bits / 32],
                                .modifiers.flags = nv_flush_flag(s, bits)};

    if (!instr.op)
        nv_reject(s);
    if (op == IR_FMIN || op == IR_FMAX)
        instr.src[NV_SRC_P0] = nv_number(op == IR_FMIN);
    else if (bits > 16)
        instr.modifiers.round = rounding_of(s, bits);
    return instr;
}

static void select_multiply_add(struct nv_selection *s, const struct ir_instr *instr)
{
    struct ir_multiply_add found = ir_as_multiply_add(&s->walk.ir, instr);
    bool is_fused = found.sources[1] && found.sources[2];
    struct nv_template operation = arithmetic(s, is_fused ? IR_FFMA : instr->op, instr->bits);

    for (unsigned i = 0, count = 0; i < 3; i++) {
        if (found.sources[i])
            operation.src[count++] = nv_float_source(s, found.sources[i], found.negated >> i & 1);
    }
    define_as(s, operation);
}

static struct nv_input pair_source(const struct nv_selection *s, ir_value value)
{
    struct ir_halves halves = ir_find_halves(&s->walk.ir, value);

    if (halves.neg[0] != halves.neg[1] || halves.is_high[0] > halves.is_high[1] ||
        s->values[halves.value].whole.kind == MACH_CONSTANT)
        return nv_value(s, value);

    struct nv_input source = {.value = s->values[halves.value].whole, .neg = halves.neg[0]};
    if (halves.is_high[0] == halves.is_high[1])
        source.swizzle = halves.is_high[0] ? NV_SWIZZLE_H1_H1 : NV_SWIZZLE_H0_H0;
    return source;
}

static void select_pair(struct nv_selection *s, const struct ir_instr *instr)
{
    struct ir_instr fused = ir_fuse_pair(&s->walk.ir, instr);
    struct nv_template operation = arithmetic(s, IR_FADD + (fused.op - IR_FADD_PAIR), 16);

    for (unsigned i = 0; i < ir_ops[fused.op].source_count; i++)
        operation.src[i] = pair_source(s, fused.src[i]);
    nv_define(s, s->walk.at, nv_compute(s, operation));
}

/* Adding a negative zero gives the value itself, after its modifiers and the float mode. */
static struct nv_template pass_through(struct nv_selection *s, ir_value value)
{
    struct nv_template sum = arithmetic(s, IR_FADD, nv_def(s, value)->bits);

    sum.src[0] = nv_negated(nv_number(0));
    sum.src[1] = nv_float_source(s, value, false);
    return sum;
}

static void select_sign(struct nv_selection *s, const struct ir_instr *instr)
{
    if (nv_flush_flag(s, instr->bits)) {
        define_as(s, pass_through(s, s->walk.at));
        return;
    }

    unsigned top = ir_word_count(instr) - 1;
    struct nv_template logic = {
        .op = NV_LOP3,
        .src = {nv_word(s, instr->src[0], top), nv_number(1U << (instr->bits - 1) % 32)},
        .modifiers.lut = instr->op == IR_FNEG ? NV_LUT_A ^ NV_LUT_B : NV_LUT_A & ~NV_LUT_B,
    };
    struct mach_operand words[2] = {nv_word(s, instr->src[0], 0).value};

    words[top] = nv_compute(s, logic);
    nv_define_words(s, s->walk.at, words);
}

static void select_saturation(struct nv_selection *s, const struct ir_instr *instr)
{
    enum ir_op source = nv_def(s, instr->src[0])->op;
    struct mach_instr *maker = s->values[instr->src[0]].maker;

    if (instr->bits == 64)
        nv_reject(s);

    if (ir_uses(&s->walk.ir, instr->src[0]) == 1 && source >= IR_FADD && source <= IR_FFMA) {
        nv_define(s, s->walk.at, s->values[instr->src[0]].whole);
    } else {
        define_as(s, pass_through(s, instr->src[0]));
        maker = s->values[s->walk.at].maker;
    }
    nv_fields(maker)->modifiers.flags |= NV_SAT;
}

/* ---- Functions ---- */

static struct nv_input compute_function(struct nv_selection *s, enum nv_mufu function,
                                        struct nv_input source)
{
    struct nv_template call = {.op = NV_MUFU, .src = {source}};

    call.modifiers.function = function;
    call.modifiers.type = NV_TYPE_F32;
    return nv_plain(nv_compute(s, call));
}

/* `x op y` where a condition holds, and else x. */
static struct nv_input adjust_if(struct nv_selection *s, struct nv_input condition, enum nv_op op,
                                 struct nv_input x, float y)
{
    struct nv_template choice = {.op = NV_SEL};

    choice.src[0] =
        nv_plain(nv_compute(s, (struct nv_template){.op = op, .src = {x, float_number(y)}}));
    choice.src[1] = x;
    choice.src[NV_SRC_P0] = condition;
    return nv_plain(nv_compute(s, choice));
}

/* MUFU flushes its source whatever the mode, so a denormal goes in scaled up, and the result is
 * corrected. */
static struct nv_input compute_scaled(struct nv_selection *s, enum nv_mufu function,
                                      struct nv_input source)
{
    struct nv_template test = {.op = NV_FSETP, .src = {source, float_number(SMALLEST_NORMAL)}};
    test.src[0].abs = true;
    test.modifiers.compare = NV_LESS;

    struct nv_input is_small = nv_test(s, test);
    struct nv_input result =
        compute_function(s, function, adjust_if(s, is_small, NV_FMUL, source, DENORMAL_SCALE));

    if (function == NV_MUFU_LG2)
        return adjust_if(s, is_small, NV_FADD, result, -DENORMAL_SCALE_LOG2);
    if (function == NV_MUFU_RCP)
        return adjust_if(s, is_small, NV_FMUL, result, DENORMAL_SCALE);

    float root = 1 << DENORMAL_SCALE_LOG2 / 2;
    return adjust_if(s, is_small, NV_FMUL, result, function == NV_MUFU_RSQ ? root : 1 / root);
}

static void select_function(struct nv_selection *s, const struct ir_instr *instr)
{
    static const uint8_t functions[] = {NV_MUFU_RCP, NV_MUFU_RSQ, NV_MUFU_SQRT, NV_MUFU_EX2,
                                        NV_MUFU_LG2, NV_MUFU_SIN, NV_MUFU_COS};
    enum nv_mufu function = functions[instr->op - IR_FRCP];
    bool needs_scaling = ir_float_mode(s->walk.shader, 32) & IR_FLOAT_KEEP_DENORMALS &&
                         function != NV_MUFU_EX2 && function != NV_MUFU_SIN &&
                         function != NV_MUFU_COS;

    if (instr->bits != 32)
        nv_reject(s);

    struct nv_input result =
        needs_scaling ? compute_scaled(s, function, nv_value(s, instr->src[0]))
                      : compute_function(s, function, nv_float_source(s, instr->src[0], false));
    nv_define(s, s->walk.at, result.value);
}

/* ---- Conversions ---- */

static struct nv_template conversion(struct nv_selection *s, enum nv_op op,
                                     const struct ir_instr *instr)
{
    unsigned from = nv_def(s, instr->src[0])->bits;

    return (struct nv_template){
        .op = op,
        .src = {nv_float_source(s, instr->src[0], false)},
        .modifiers =
            {
                .flags = from == 32 || instr->bits == 32 ? nv_flush_flag(s, 32) : 0,
                .type = float_types[instr->bits / 32],
                .src_type = float_types[from / 32],
            },
    };
}

static void select_rounding(struct nv_selection *s, const struct ir_instr *instr)
{
    static const uint8_t roundings[] = {NV_ROUND_DOWN, NV_ROUND_UP, NV_ROUND_ZERO, NV_ROUND_EVEN};
    struct nv_template round = conversion(s, NV_FRND, instr);

    round.modifiers.round = roundings[instr->op - IR_FFLOOR];
    define_as(s, round);
}

static void select_to_integer(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template convert = conversion(s, NV_F2I, instr);

    convert.modifiers.type = instr->op == IR_F2I ? NV_TYPE_S32 : NV_TYPE_U32;
    convert.modifiers.round = NV_ROUND_ZERO;
    convert.modifiers.flags = convert.modifiers.src_type == NV_TYPE_F32 ? NV_NTZ : 0;
    define_as(s, convert);
}

static void select_from_integer(struct nv_selection *s, const struct ir_instr *instr)
{
    static const uint8_t byte_swizzles[] = {NV_SWIZZLE_NONE, NV_SWIZZLE_B1, NV_SWIZZLE_B2,
                                            NV_SWIZZLE_B3};
    bool is_signed = instr->op == IR_I2F;
    struct ir_field field = ir_find_field(&s->walk.ir, instr->src[0], true);
    struct nv_template convert = {.op = NV_I2F, .src = {nv_value(s, instr->src[0])}};

    convert.modifiers.type = float_types[instr->bits / 32];
    convert.modifiers.src_type = is_signed ? NV_TYPE_S32 : NV_TYPE_U32;
    convert.modifiers.round = rounding_of(s, instr->bits);

    /* I2F is slower than I2FP, but can pick a byte or a half. */
    bool is_part = (field.count == 8 || field.count == 16) && field.offset % field.count == 0 &&
                   (is_signed || !field.is_signed) && instr->bits == 32 &&
                   s->values[field.value].whole.value != convert.src[0].value.value;
    if (is_part && field.count == 8) {
        convert.src[0] = (struct nv_input){.value = s->values[field.value].whole,
                                           .swizzle = byte_swizzles[field.offset / 8]};
        convert.modifiers.src_type = field.is_signed ? NV_TYPE_S8 : NV_TYPE_U8;
    } else if (is_part) {
        convert.src[0] =
            (struct nv_input){.value = s->values[field.value].whole,
                              .swizzle = field.offset ? NV_SWIZZLE_H1_H1 : NV_SWIZZLE_NONE};
        convert.modifiers.src_type = field.is_signed ? NV_TYPE_S16 : NV_TYPE_U16;
    } else if (instr->bits == 32 && s->program->sm >= nv_op_infos[NV_I2FP].first_sm) {
        convert.op = NV_I2FP;
    }
    define_as(s, convert);
}

static void select_narrowing_to_half(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template convert = {.op = NV_F2FP, .src = {nv_number(0), nv_value(s, instr->src[0])}};
    bool is_toward_zero =
        instr->op == IR_F2F16_RTZ || (instr->op == IR_F2F && rounding_of(s, 16) == NV_ROUND_ZERO);

    /* F2FP has a fixed latency, and leaves zeros in the upper half. */
    if (s->program->sm < nv_op_infos[NV_F2FP].first_sm) {
        /* Here FTZ flushes the half, and an f32 denormal becomes zero without it. */
        convert = conversion(s, NV_F2F, instr);
        convert.modifiers.flags = nv_flush_flag(s, 16);
    }
    convert.modifiers.round = is_toward_zero ? NV_ROUND_ZERO : NV_ROUND_EVEN;
    define_as(s, convert);
    if (convert.op == NV_F2FP)
        s->values[s->walk.at].upper = MACH_UPPER_ZERO;
}

static void select_conversion(struct nv_selection *s, const struct ir_instr *instr)
{
    unsigned from = nv_def(s, instr->src[0])->bits;

    if (from != 32 && instr->bits != 32)
        nv_reject(s);

    if (instr->bits == 16) {
        select_narrowing_to_half(s, instr);
    } else if (from == 16) {
        struct nv_template widen = pass_through(s, instr->src[0]);
        widen.modifiers.flags |= NV_F32;
        define_as(s, widen);
    } else {
        struct nv_template convert = conversion(s, NV_F2F, instr);
        convert.modifiers.round = instr->bits == 32 ? rounding_of(s, 32) : NV_ROUND_EVEN;
        define_as(s, convert);
    }
}

static void select_limit(struct nv_selection *s, const struct ir_instr *instr)
{
    struct nv_template limit = arithmetic(s, instr->op, instr->bits);

    for (unsigned i = 0; i < 2; i++)
        limit.src[i] = nv_float_source(s, instr->src[i], false);
    define_as(s, limit);
}

void nv_select_float(struct nv_selection *s, const struct ir_instr *instr)
{
    enum ir_op op = instr->op;

    if (op >= IR_FADD && op <= IR_FFMA)
        select_multiply_add(s, instr);
    else if (op >= IR_FADD_PAIR && op <= IR_FFMA_PAIR)
        select_pair(s, instr);
    else if (op == IR_FNEG || op == IR_FABS)
        select_sign(s, instr);
    else if (op == IR_FSAT)
        select_saturation(s, instr);
    else if (op >= IR_FFLOOR && op <= IR_FROUND_EVEN && instr->bits > 16)
        select_rounding(s, instr);
    else if (op >= IR_FRCP && op <= IR_FCOS_TURNS)
        select_function(s, instr);
    else if (op == IR_U2F || op == IR_I2F)
        select_from_integer(s, instr);
    else if (op == IR_F2U || op == IR_F2I)
        select_to_integer(s, instr);
    else if (op >= IR_F2F && op <= IR_F2F16_RTZ)
        select_conversion(s, instr);
    else
        select_limit(s, instr);
}
