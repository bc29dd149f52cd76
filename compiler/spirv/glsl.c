/* GLSL.std.450: the common functions and the packing ones. Geometry is in linear_algebra.c, and the
 * rest in transcendental.c. */
#include "compiler/spirv/interface.h"
#include "compiler/spirv/maths.h"

#include <math.h>

#define MAX_ARGUMENTS 3

/* A function of each component, whose arguments all have one type. */
struct function {
    uint8_t numbers; /* enum spv_number */
    uint8_t arguments;
    uint8_t op; /* enum ir_op; IR_NOP if expand() knows it */
};

static const struct function functions[] = {
    [GLSLstd450Round] = {SPV_FLOAT, 1, IR_FROUND_EVEN},
    [GLSLstd450RoundEven] = {SPV_FLOAT, 1, IR_FROUND_EVEN},
    [GLSLstd450Trunc] = {SPV_FLOAT, 1, IR_FTRUNC},
    [GLSLstd450FAbs] = {SPV_FLOAT, 1, IR_FABS},
    [GLSLstd450SAbs] = {SPV_INT, 1, IR_IABS},
    [GLSLstd450FSign] = {SPV_FLOAT, 1, IR_NOP},
    [GLSLstd450SSign] = {SPV_INT, 1, IR_NOP},
    [GLSLstd450Floor] = {SPV_FLOAT, 1, IR_FFLOOR},
    [GLSLstd450Ceil] = {SPV_FLOAT, 1, IR_FCEIL},
    [GLSLstd450Fract] = {SPV_FLOAT, 1, IR_FFRACT},
    [GLSLstd450Radians] = {SPV_FLOAT, 1, IR_NOP},
    [GLSLstd450Degrees] = {SPV_FLOAT, 1, IR_NOP},
    [GLSLstd450Sqrt] = {SPV_FLOAT, 1, IR_NOP},
    [GLSLstd450InverseSqrt] = {SPV_FLOAT, 1, IR_NOP},
    [GLSLstd450FMin] = {SPV_FLOAT, 2, IR_FMIN},
    [GLSLstd450UMin] = {SPV_INT, 2, IR_UMIN},
    [GLSLstd450SMin] = {SPV_INT, 2, IR_IMIN},
    [GLSLstd450FMax] = {SPV_FLOAT, 2, IR_FMAX},
    [GLSLstd450UMax] = {SPV_INT, 2, IR_UMAX},
    [GLSLstd450SMax] = {SPV_INT, 2, IR_IMAX},
    [GLSLstd450FClamp] = {SPV_FLOAT, 3, IR_NOP},
    [GLSLstd450UClamp] = {SPV_INT, 3, IR_NOP},
    [GLSLstd450SClamp] = {SPV_INT, 3, IR_NOP},
    [GLSLstd450FMix] = {SPV_FLOAT, 3, IR_NOP},
    [GLSLstd450Step] = {SPV_FLOAT, 2, IR_NOP},
    [GLSLstd450SmoothStep] = {SPV_FLOAT, 3, IR_NOP},
    [GLSLstd450Fma] = {SPV_FLOAT, 3, IR_FFMA},
    [GLSLstd450FindILsb] = {SPV_INT, 1, IR_NOP},
    [GLSLstd450FindSMsb] = {SPV_INT, 1, IR_NOP},
    [GLSLstd450FindUMsb] = {SPV_INT, 1, IR_NOP},
    [GLSLstd450NMin] = {SPV_FLOAT, 2, IR_NOP},
    [GLSLstd450NMax] = {SPV_FLOAT, 2, IR_NOP},
    [GLSLstd450NClamp] = {SPV_FLOAT, 3, IR_NOP},
};

/* The functions that pack normalised floats into a word, or unpack them. */
struct packing {
    uint8_t bits; /* of each field */
    bool is_signed;
};

static const struct packing packings[] = {
    [GLSLstd450PackSnorm4x8] = {8, true},    [GLSLstd450UnpackSnorm4x8] = {8, true},
    [GLSLstd450PackUnorm4x8] = {8, false},   [GLSLstd450UnpackUnorm4x8] = {8, false},
    [GLSLstd450PackSnorm2x16] = {16, true},  [GLSLstd450UnpackSnorm2x16] = {16, true},
    [GLSLstd450PackUnorm2x16] = {16, false}, [GLSLstd450UnpackUnorm2x16] = {16, false},
};

static ir_value float_sign(struct ir_builder *b, ir_value x)
{
    ir_value zero = spv_float_like(b, x, 0);
    ir_value unit = ir_op2(b, IR_IOR, spv_sign_of(b, x), spv_float_like(b, x, 1));
    return ir_select(b, ir_op2(b, IR_FLT, zero, ir_op1(b, IR_FABS, x)), unit, zero);
}

static ir_value mix(struct ir_builder *b, ir_value x, ir_value y, ir_value share)
{
    ir_value rest = spv_subtract(b, spv_float_like(b, x, 1), share);
    return spv_multiply_add(b, y, share, ir_op2(b, IR_FMUL, x, rest));
}

static ir_value smooth_step(struct ir_builder *b, ir_value low, ir_value high, ir_value x)
{
    ir_value above = spv_subtract(b, x, low);
    ir_value t = ir_op1(b, IR_FSAT, ir_op2(b, IR_FDIV, above, spv_subtract(b, high, low)));
    ir_value minus_two = spv_float_like(b, x, -2);
    ir_value slope = spv_multiply_add(b, t, minus_two, spv_float_like(b, x, 3));
    return ir_op2(b, IR_FMUL, ir_op2(b, IR_FMUL, t, t), slope);
}

static ir_value find_bit(struct spv_reader *r, enum GLSLstd450 function, ir_value x)
{
    struct ir_builder *b = r->b;
    if (function == GLSLstd450FindSMsb)
        x = ir_op2(b, IR_IXOR, x, ir_op_const(b, IR_ISHR, x, ir_bits(b, x) - 1));

    ir_value place = ir_op1(b, function == GLSLstd450FindILsb ? IR_FIND_LSB : IR_FIND_MSB, x);
    return ir_convert(b, IR_SEXT, spv_numeric_result(r, SPV_INT)->bits, place);
}

static ir_value expand(struct spv_reader *r, enum GLSLstd450 function, ir_value x, ir_value y,
                       ir_value z)
{
    struct ir_builder *b = r->b;
    switch (function) {
    case GLSLstd450FSign:
        return float_sign(b, x);
    case GLSLstd450SSign:
        return ir_op_const(b, IR_IMIN, ir_op_const(b, IR_IMAX, x, UINT64_MAX), 1);
    case GLSLstd450Sqrt:
        return spv_root(b, IR_FSQRT, x);
    case GLSLstd450InverseSqrt:
        return spv_root(b, IR_FRSQ, x);
    case GLSLstd450Radians:
        return spv_float_op(b, IR_FMUL, x, M_PI / 180);
    case GLSLstd450Degrees:
        return spv_float_op(b, IR_FMUL, x, 180 / M_PI);
    case GLSLstd450FClamp:
        return ir_op2(b, IR_FMIN, ir_op2(b, IR_FMAX, x, y), z);
    case GLSLstd450UClamp:
        return ir_op2(b, IR_UMIN, ir_op2(b, IR_UMAX, x, y), z);
    case GLSLstd450SClamp:
        return ir_op2(b, IR_IMIN, ir_op2(b, IR_IMAX, x, y), z);
    case GLSLstd450NMin:
        return spv_exact(b, IR_FMIN, x, y);
    case GLSLstd450NMax:
        return spv_exact(b, IR_FMAX, x, y);
    case GLSLstd450NClamp:
        return spv_exact(b, IR_FMIN, spv_exact(b, IR_FMAX, x, y), z);
    case GLSLstd450FMix:
        return mix(b, x, y, z);
    case GLSLstd450Step: {
        ir_value zero = spv_float_like(b, x, 0);
        ir_value one = spv_float_like(b, x, 1);
        return ir_select(b, spv_exact(b, IR_FLT, y, x), zero, one);
    }
    case GLSLstd450SmoothStep:
        return smooth_step(b, x, y, z);
    default:
        return find_bit(r, function, x);
    }
}

static void emit_for_each_component(struct spv_reader *r, enum GLSLstd450 number)
{
    struct function function = functions[number];
    struct spv_vector x = spv_operand(r, SPV_FIRST_ARGUMENT, function.numbers);
    struct spv_vector arguments[MAX_ARGUMENTS] = {x};
    for (uint32_t i = 1; i < function.arguments; i++) {
        arguments[i] =
            spv_shaped_operand(r, SPV_FIRST_ARGUMENT + i, function.numbers, x.count, x.bits);
    }

    for (uint32_t i = 0; i < x.count; i++) {
        ir_value y = arguments[1].at[i];
        ir_value z = arguments[2].at[i];
        x.at[i] = function.op ? ir_op3(r->b, function.op, x.at[i], y, z)
                              : expand(r, number, x.at[i], y, z);
    }
    spv_define_checked(r, x.at, x.count);
}

static void emit_ldexp(struct spv_reader *r)
{
    struct ir_builder *b = r->b;
    struct spv_vector x = spv_operand(r, SPV_FIRST_ARGUMENT, SPV_FLOAT);
    struct spv_vector power = spv_shaped_operand(r, SPV_FIRST_ARGUMENT + 1, SPV_INT, x.count, 0);
    for (uint32_t i = 0; i < x.count; i++) {
        ir_value exponent = power.at[i];
        if (power.bits > 32) {
            exponent = ir_op_const(b, IR_IMAX, exponent, (int64_t)INT32_MIN);
            exponent = ir_op_const(b, IR_IMIN, exponent, INT32_MAX);
        }
        x.at[i] = ir_op2(b, IR_LDEXP, x.at[i], ir_convert(b, IR_SEXT, 32, exponent));
    }
    spv_define_checked(r, x.at, x.count);
}

/* What Modf leaves after the whole part. It has the sign of x, and is zero for an infinity. */
static ir_value signed_fraction(struct ir_builder *b, ir_value x)
{
    ir_value zero = spv_float_like(b, x, 0);
    ir_value fraction = ir_op1(b, IR_FFRACT, ir_op1(b, IR_FABS, x));
    fraction = ir_select(b, spv_is_infinite(b, x), zero, fraction);
    return ir_op2(b, IR_IOR, fraction, spv_sign_of(b, x));
}

/* Modf and Frexp. Their second result goes through a pointer, or into a struct with the first. */
static void emit_split(struct spv_reader *r, bool is_frexp, bool has_pointer)
{
    struct ir_builder *b = r->b;
    struct spv_vector x = spv_operand(r, SPV_FIRST_ARGUMENT, SPV_FLOAT);

    struct spv_pointer pointer = {0};
    uint32_t first = 0;
    if (has_pointer)
        pointer = spv_pointer(r, spv_word(r, SPV_FIRST_ARGUMENT + 1));
    const struct spv_type *type =
        has_pointer ? pointer.pointee : spv_part(r, spv_result_type(r), 1, &first);
    if (type->scalars != x.count ||
        (is_frexp ? type->number != SPV_INT : type->number != SPV_FLOAT || type->bits != x.bits))
        spv_fail(r, "the second result has the wrong type");

    ir_value results[2 * SPV_MAX_COMPONENTS];
    ir_value *second = results + x.count;
    for (uint32_t i = 0; i < x.count; i++) {
        if (is_frexp) {
            results[i] = ir_op1(b, IR_FREXP_FRACTION, x.at[i]);
            second[i] = ir_convert(b, IR_SEXT, type->bits, ir_op1(b, IR_FREXP_EXPONENT, x.at[i]));
        } else {
            results[i] = signed_fraction(b, x.at[i]);
            second[i] = ir_op1(b, IR_FTRUNC, x.at[i]);
        }
    }

    if (has_pointer)
        spv_store(r, &pointer, second);
    spv_define_checked(r, results, has_pointer ? x.count : 2 * x.count);
}

static void emit_pack(struct spv_reader *r, struct packing packing)
{
    struct ir_builder *b = r->b;
    struct spv_vector x =
        spv_shaped_operand(r, SPV_FIRST_ARGUMENT, SPV_FLOAT, 32 / packing.bits, 32);

    ir_value word = ir_u32(b, 0);
    for (uint32_t i = 0; i < x.count; i++) {
        ir_value value = spv_float_op(b, IR_FMAX, x.at[i], packing.is_signed ? -1 : 0);
        value = spv_float_op(b, IR_FMIN, value, 1);
        value = spv_float_op(b, IR_FMUL, value, low_bits(packing.bits - packing.is_signed));

        ir_value field = ir_convert(b, IR_F2I, 32, ir_op1(b, IR_FROUND_EVEN, value));
        if (packing.is_signed)
            field = ir_op_const(b, IR_IAND, field, low_bits(packing.bits));
        word = ir_op2(b, IR_IOR, word, ir_op_const(b, IR_ISHL, field, i * packing.bits));
    }
    spv_define_scalar(r, word);
}

static void emit_unpack(struct spv_reader *r, struct packing packing)
{
    struct ir_builder *b = r->b;
    ir_value word = spv_shaped_operand(r, SPV_FIRST_ARGUMENT, SPV_INT, 1, 32).at[0];
    ir_value size = ir_u32(b, packing.bits);

    ir_value result[SPV_MAX_COMPONENTS];
    uint32_t count = 32 / packing.bits;
    for (uint32_t i = 0; i < count; i++) {
        ir_value offset = ir_u32(b, i * packing.bits);
        ir_value field = ir_op3(b, packing.is_signed ? IR_IBFE : IR_UBFE, word, offset, size);
        ir_value value = ir_convert(b, packing.is_signed ? IR_I2F : IR_U2F, 32, field);
        value = spv_float_op(b, IR_FMUL, value, 1.0 / low_bits(packing.bits - packing.is_signed));
        result[i] = packing.is_signed ? spv_float_op(b, IR_FMAX, value, -1) : value;
    }
    spv_define_checked(r, result, count);
}

/* The functions that join two halves, or part them. */
static void emit_halves(struct spv_reader *r, enum GLSLstd450 function)
{
    struct ir_builder *b = r->b;
    bool converts = function == GLSLstd450PackHalf2x16 || function == GLSLstd450UnpackHalf2x16;
    if (function == GLSLstd450PackHalf2x16 || function == GLSLstd450PackDouble2x32) {
        struct spv_vector x = spv_shaped_operand(r, SPV_FIRST_ARGUMENT, SPV_INT | SPV_FLOAT, 2, 32);
        for (uint32_t i = 0; converts && i < 2; i++)
            x.at[i] = ir_convert(b, IR_F2F, 16, x.at[i]);
        spv_define_scalar(r, ir_pack(b, x.at[0], x.at[1]));
        return;
    }

    unsigned bits = converts ? 32 : 64;
    ir_value whole = spv_shaped_operand(r, SPV_FIRST_ARGUMENT, SPV_INT | SPV_FLOAT, 1, bits).at[0];
    ir_value halves[SPV_MAX_COMPONENTS];
    spv_regroup(r, &whole, 1, bits / 2, halves);
    for (uint32_t i = 0; converts && i < 2; i++)
        halves[i] = ir_convert(b, IR_F2F, 32, halves[i]);
    spv_define_checked(r, halves, 2);
}

void spv_emit_glsl(struct spv_reader *r)
{
    if (spv_id(r, spv_word(r, 0))->kind != SPV_ID_GLSL)
        spv_fail(r, "%%%u is not an instruction set", spv_word(r, 0));

    uint32_t function = spv_word(r, 1);
    if (function < ARRAY_LENGTH(functions) && functions[function].arguments) {
        emit_for_each_component(r, function);
        return;
    }

    if (function < ARRAY_LENGTH(packings) && packings[function].bits) {
        if (function < GLSLstd450UnpackSnorm2x16)
            emit_pack(r, packings[function]);
        else
            emit_unpack(r, packings[function]);
        return;
    }

    switch (function) {
    case GLSLstd450Ldexp:
        emit_ldexp(r);
        break;
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
        emit_split(r, false, function == GLSLstd450Modf);
        break;
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct:
        emit_split(r, true, function == GLSLstd450Frexp);
        break;
    case GLSLstd450PackHalf2x16:
    case GLSLstd450UnpackHalf2x16:
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32:
        emit_halves(r, function);
        break;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset:
        spv_emit_interpolation(r, function);
        break;
    default:
        if (!spv_emit_glsl_transcendental(r, function) && !spv_emit_glsl_geometry(r, function))
            spv_fail(r, "GLSL.std.450's %u (%s) is not supported", function,
                     spv_glsl_name(function));
    }
}
