/* Roots, and the trigonometric and exponential functions, which exist only for 16 and 32 bits.
 * Where the IR has no opcode for one, 16-bit arguments are computed in 32 bits and rounded once. */
#include "compiler/spirv/maths.h"

#include <math.h>

/* Beyond this, tanh is 1 in single precision. */
#define TANH_LIMIT 10.0

/* Above this a divisor's reciprocal may be flushed to zero. */
#define LARGE_DIVISOR 0x1p126

/* atan(t) / t on [0, 1] as a polynomial in t^2, highest power first. Its error is below 1e-7. */
static const double arctangent_terms[] = {
    0.0028662257,  -0.0161657367, 0.0429096138,  -0.0752896400, 0.1065626393,
    -0.1420889944, 0.1999355085,  -0.3333314528, 1.0,
};

/* One step of Newton's method on y = 1 / sqrt(x), which doubles its correct digits. */
static ir_value improve_inverse_root(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value minus_root = ir_op1(b, IR_FNEG, ir_op2(b, IR_FMUL, x, y));
    ir_value error = ir_op3(b, IR_FFMA, minus_root, y, spv_float_like(b, x, 1));
    return ir_op3(b, IR_FFMA, spv_float_op(b, IR_FMUL, y, 0.5), error, y);
}

ir_value spv_root(struct ir_builder *b, enum ir_op op, ir_value x)
{
    ir_value guess = ir_op1(b, op, x);
    if (ir_bits(b, x) < 64)
        return guess;

    uint16_t outer_flags = b->float_flags;
    b->float_flags = IR_EXACT;
    ir_value inverse = improve_inverse_root(b, x, ir_op1(b, IR_FRSQ, x));
    ir_value result;
    if (op == IR_FRSQ) {
        result = improve_inverse_root(b, x, inverse);
    } else {
        ir_value root = ir_op2(b, IR_FMUL, x, inverse);
        ir_value rest = ir_op3(b, IR_FFMA, ir_op1(b, IR_FNEG, root), root, x);
        result = ir_op3(b, IR_FFMA, rest, spv_float_op(b, IR_FMUL, inverse, 0.5), root);
    }

    /* The steps turn a zero or an infinity into a NaN, where the guess is exact. */
    ir_value is_number = ir_op2(b, IR_FEQ, result, result);
    b->float_flags = outer_flags;
    return ir_select(b, is_number, result, guess);
}

static ir_value exponential(struct ir_builder *b, ir_value x)
{
    return ir_op1(b, IR_FEXP2, spv_float_op(b, IR_FMUL, x, M_LOG2E));
}

static ir_value logarithm(struct ir_builder *b, ir_value x)
{
    return spv_float_op(b, IR_FMUL, ir_op1(b, IR_FLOG2, x), M_LN2);
}

static ir_value of_radians(struct ir_builder *b, enum ir_op op, ir_value x)
{
    return ir_op1(b, op, spv_float_op(b, IR_FMUL, x, 1 / (2 * M_PI)));
}

/* `value` - x */
static ir_value subtract_from(struct ir_builder *b, double value, ir_value x)
{
    return spv_float_op(b, IR_FADD, ir_op1(b, IR_FNEG, x), value);
}

/* A result that is not negative, with the sign of x. */
static ir_value with_sign_of(struct ir_builder *b, ir_value x, ir_value result)
{
    return ir_op2(b, IR_IOR, result, spv_sign_of(b, x));
}

/* The angle in [0, pi/2] whose tangent is `ratio`, at most 1; or whose cotangent it is. */
static ir_value quadrant_angle(struct ir_builder *b, ir_value ratio, ir_value is_cotangent)
{
    ir_value square = ir_op2(b, IR_FMUL, ratio, ratio);
    ir_value sum = spv_float_like(b, ratio, arctangent_terms[0]);
    for (size_t i = 1; i < ARRAY_LENGTH(arctangent_terms); i++)
        sum = ir_op3(b, IR_FFMA, sum, square, spv_float_like(b, ratio, arctangent_terms[i]));

    ir_value angle = ir_op2(b, IR_FMUL, sum, ratio);
    return ir_select(b, is_cotangent, subtract_from(b, M_PI_2, angle), angle);
}

static ir_value arctangent(struct ir_builder *b, ir_value x)
{
    ir_value size = ir_op1(b, IR_FABS, x);
    ir_value is_steep = ir_op2(b, IR_FLT, spv_float_like(b, x, 1), size);
    ir_value ratio = ir_select(b, is_steep, ir_op1(b, IR_FRCP, size), size);
    return with_sign_of(b, x, quadrant_angle(b, ratio, is_steep));
}

static ir_value arctangent_of_point(struct ir_builder *b, ir_value y, ir_value x)
{
    ir_value width = ir_op1(b, IR_FABS, x);
    ir_value height = ir_op1(b, IR_FABS, y);
    ir_value is_steep = spv_exact(b, IR_FLT, width, height);
    ir_value low = ir_select(b, is_steep, width, height);
    ir_value high = ir_select(b, is_steep, height, width);

    ir_value one = spv_float_like(b, x, 1);
    ir_value is_large = spv_float_op(b, IR_FGE, high, LARGE_DIVISOR);
    ir_value factor = ir_select(b, is_large, spv_float_like(b, x, 0.25), one);
    ir_value dividend = spv_exact(b, IR_FMUL, low, factor);
    ir_value ratio = ir_op2(b, IR_FDIV, dividend, spv_exact(b, IR_FMUL, high, factor));

    /* Two infinities lie on a diagonal, and two zeros on the axis. */
    ratio = ir_select(b, spv_exact(b, IR_FEQ, low, high), one, ratio);
    ratio = ir_select(b, spv_exact(b, IR_FEQ, low, spv_float_like(b, x, 0)), low, ratio);

    ir_value angle = quadrant_angle(b, ratio, is_steep);
    ir_value is_left = ir_op_const(b, IR_ILT, x, 0);
    return with_sign_of(b, y, ir_select(b, is_left, subtract_from(b, M_PI, angle), angle));
}

/* sqrt(1 - x^2), without the cancellation near 1. */
static ir_value other_side(struct ir_builder *b, ir_value x)
{
    ir_value above = spv_float_op(b, IR_FADD, x, 1);
    return ir_op1(b, IR_FSQRT, ir_op2(b, IR_FMUL, subtract_from(b, 1, x), above));
}

/* (e^x + sign * e^-x) / 2 */
static ir_value hyperbolic(struct ir_builder *b, ir_value x, double sign)
{
    ir_value rising = exponential(b, x);
    ir_value falling = spv_float_op(b, IR_FMUL, exponential(b, ir_op1(b, IR_FNEG, x)), sign);
    return spv_float_op(b, IR_FMUL, ir_op2(b, IR_FADD, rising, falling), 0.5);
}

static ir_value hyperbolic_tangent(struct ir_builder *b, ir_value x)
{
    ir_value bounded = spv_float_op(b, IR_FMIN, x, TANH_LIMIT);
    ir_value growth = ir_op1(b, IR_FEXP2, spv_float_op(b, IR_FMUL, bounded, 2 * M_LOG2E));
    ir_value below = spv_float_op(b, IR_FADD, growth, -1);
    ir_value result = ir_op2(b, IR_FDIV, below, spv_float_op(b, IR_FADD, growth, 1));
    if (!(b->shader->float_modes[0] | b->shader->float_modes[1]))
        return result;

    /* Under float controls, a NaN or a zero must come through as it is. */
    ir_value is_ordinary = spv_exact(b, IR_FLT, spv_float_like(b, x, 0), ir_op1(b, IR_FABS, x));
    return ir_select(b, is_ordinary, result, spv_exact(b, IR_FMUL, x, spv_float_like(b, x, 1)));
}

/* log(x + sqrt(x^2 + addend)) */
static ir_value hyperbolic_area(struct ir_builder *b, ir_value x, double addend)
{
    ir_value root = ir_op1(b, IR_FSQRT, spv_multiply_add(b, x, x, spv_float_like(b, x, addend)));
    return logarithm(b, ir_op2(b, IR_FADD, x, root));
}

static ir_value inverse_hyperbolic_tangent(struct ir_builder *b, ir_value x)
{
    ir_value above = spv_float_op(b, IR_FADD, x, 1);
    ir_value ratio = ir_op2(b, IR_FDIV, above, subtract_from(b, 1, x));
    return spv_float_op(b, IR_FMUL, ir_op1(b, IR_FLOG2, ratio), M_LN2 / 2);
}

static ir_value in_single_precision(struct ir_builder *b, enum GLSLstd450 function, ir_value x,
                                    ir_value y)
{
    switch (function) {
    case GLSLstd450Sin:
        return of_radians(b, IR_FSIN_TURNS, x);
    case GLSLstd450Cos:
        return of_radians(b, IR_FCOS_TURNS, x);
    case GLSLstd450Tan: {
        ir_value sine = of_radians(b, IR_FSIN_TURNS, x);
        return ir_op2(b, IR_FDIV, sine, of_radians(b, IR_FCOS_TURNS, x));
    }
    case GLSLstd450Asin:
        return arctangent_of_point(b, x, other_side(b, x));
    case GLSLstd450Acos:
        return arctangent_of_point(b, other_side(b, x), x);
    case GLSLstd450Atan:
        return arctangent(b, x);
    case GLSLstd450Atan2:
        return arctangent_of_point(b, x, y);
    case GLSLstd450Sinh:
        return hyperbolic(b, x, -1);
    case GLSLstd450Cosh:
        return hyperbolic(b, x, 1);
    case GLSLstd450Tanh:
        return hyperbolic_tangent(b, x);
    case GLSLstd450Asinh:
        return with_sign_of(b, x, hyperbolic_area(b, ir_op1(b, IR_FABS, x), 1));
    case GLSLstd450Acosh:
        return hyperbolic_area(b, x, -1);
    case GLSLstd450Atanh:
        return inverse_hyperbolic_tangent(b, x);
    case GLSLstd450Pow:
        return ir_op1(b, IR_FEXP2, ir_op2(b, IR_FMUL, ir_op1(b, IR_FLOG2, x), y));
    case GLSLstd450Exp:
        return exponential(b, x);
    default:
        return logarithm(b, x);
    }
}

static ir_value evaluate(struct ir_builder *b, enum GLSLstd450 function, ir_value x, ir_value y)
{
    if (function == GLSLstd450Exp2 || function == GLSLstd450Log2)
        return ir_op1(b, function == GLSLstd450Exp2 ? IR_FEXP2 : IR_FLOG2, x);
    if (ir_bits(b, x) == 32)
        return in_single_precision(b, function, x, y);

    x = ir_convert(b, IR_F2F, 32, x);
    y = ir_convert(b, IR_F2F, 32, y);
    return ir_convert(b, IR_F2F, 16, in_single_precision(b, function, x, y));
}

bool spv_emit_glsl_transcendental(struct spv_reader *r, enum GLSLstd450 function)
{
    if (function < GLSLstd450Sin || function > GLSLstd450Log2)
        return false;

    struct spv_vector x = spv_operand(r, SPV_FIRST_ARGUMENT, SPV_FLOAT);
    if (x.bits == 64)
        spv_fail(r, "%s has no 64-bit form", spv_glsl_name(function));

    struct spv_vector y = x;
    if (function == GLSLstd450Atan2 || function == GLSLstd450Pow)
        y = spv_shaped_operand(r, SPV_FIRST_ARGUMENT + 1, SPV_FLOAT, x.count, x.bits);

    for (uint32_t i = 0; i < x.count; i++)
        x.at[i] = evaluate(r->b, function, x.at[i], y.at[i]);
    spv_define_checked(r, x.at, x.count);
    return true;
}
