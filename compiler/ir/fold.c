#include "compiler/ir/fold.h"

#include "util/half.h"

#include <fenv.h>
#include <math.h>

#define TURN 6.283185307179586476925

double ir_float_value(unsigned bits, uint64_t constant)
{
    if (bits == 16)
        return half_to_float((uint16_t)constant);
    return bits == 32 ? float_from_bits((uint32_t)constant) : double_from_bits(constant);
}

uint64_t ir_float_constant(unsigned bits, double value)
{
    if (bits == 16)
        return half_from_double(value);
    return bits == 32 ? float_to_bits((float)value) : double_to_bits(value);
}

static uint64_t sign_bit(unsigned bits)
{
    return UINT64_C(1) << (bits - 1);
}

static uint64_t flush(const struct ir_shader *shader, unsigned bits, uint64_t constant)
{
    if (!(ir_float_mode(shader, bits) & IR_FLOAT_FLUSH_DENORMALS))
        return constant;

    bool has_exponent = constant & ir_float_constant(bits, INFINITY);
    return has_exponent ? constant : constant & sign_bit(bits);
}

/* Of two zeros, the negative one is the smaller. */
static double minimum(double x, double y)
{
    if (isnan(x) || isnan(y))
        return isnan(x) ? y : x;
    return x < y || (x == y && signbit(x)) ? x : y;
}

static double fraction_of(double x, unsigned bits)
{
    /* A small negative number must not round up to 1. */
    double below_one = ir_float_value(bits, ir_float_constant(bits, 1) - 1);
    double fraction = x - floor(x);
    return fraction > below_one ? below_one : fraction;
}

/* Double precision holds enough digits that rounding its result again to 16 or 32 bits is right. */
static double compute(enum ir_op op, unsigned bits, const double x[3], int32_t exponent)
{
    switch (op) {
    case IR_FADD:
        return x[0] + x[1];
    case IR_FMUL:
        return x[0] * x[1];
    case IR_FFMA:
        return bits == 32 ? fmaf((float)x[0], (float)x[1], (float)x[2]) : fma(x[0], x[1], x[2]);
    case IR_FDIV:
        return x[0] / x[1];
    case IR_FSAT:
        return x[0] > 0 ? minimum(x[0], 1) : 0;
    case IR_FMIN:
        return minimum(x[0], x[1]);
    case IR_FMAX:
        return -minimum(-x[0], -x[1]);
    case IR_FFLOOR:
        return floor(x[0]);
    case IR_FCEIL:
        return ceil(x[0]);
    case IR_FTRUNC:
        return trunc(x[0]);
    case IR_FROUND_EVEN:
        return roundeven(x[0]);
    case IR_FFRACT:
        return fraction_of(x[0], bits);
    case IR_LDEXP:
        return ldexp(x[0], exponent);
    case IR_FREXP_FRACTION:
        return frexp(x[0], &(int){0});
    case IR_FRCP:
        return 1 / x[0];
    case IR_FRSQ:
        return 1 / sqrt(x[0]);
    case IR_FSQRT:
        return sqrt(x[0]);
    case IR_FEXP2:
        return exp2(x[0]);
    case IR_FLOG2:
        return log2(x[0]);
    case IR_FSIN_TURNS:
        return sin(remainder(x[0], 1) * TURN);
    case IR_FCOS_TURNS:
        return cos(remainder(x[0], 1) * TURN);
    default: /* a conversion between floats */
        return x[0];
    }
}

static double from_integer(enum ir_op op, unsigned bits, unsigned source_bits, uint64_t source)
{
    int64_t as_signed = sign_extend(source, source_bits);
    if (bits == 32)
        return op == IR_I2F ? (float)as_signed : (float)source;
    return op == IR_I2F ? (double)as_signed : (double)source;
}

/* Kept out of line, so that its arithmetic stays between the caller's changes of rounding mode. */
__attribute__((noinline)) static uint64_t
round_result(const struct ir_shader *shader, enum ir_op op, unsigned bits, unsigned source_bits,
             const volatile uint64_t sources[3], bool toward_zero)
{
    double result;
    if (op == IR_I2F || op == IR_U2F) {
        result = from_integer(op, bits, source_bits, sources[0]);
    } else {
        double x[3];
        for (unsigned i = 0; i < 3; i++)
            x[i] = ir_float_value(source_bits, flush(shader, source_bits, sources[i]));
        result = compute(op, bits, x, (int32_t)sources[1]);
    }

    if (bits == 16 && toward_zero)
        return flush(shader, bits, half_from_double_toward_zero(result));
    return flush(shader, bits, ir_float_constant(bits, result));
}

static uint64_t fold_to_float(const struct ir_shader *shader, enum ir_op op, unsigned bits,
                              unsigned source_bits, const uint64_t sources[3])
{
    bool by_mode = ir_float_mode(shader, bits) & IR_FLOAT_TOWARD_ZERO && op != IR_F2F16_RTE;
    if (!by_mode && op != IR_F2F16_RTZ)
        return round_result(shader, op, bits, source_bits, sources, false);

    int saved_mode = fegetround();
    fesetround(FE_TOWARDZERO);
    uint64_t result = round_result(shader, op, bits, source_bits, sources, true);
    fesetround(saved_mode);
    return result;
}

static uint64_t fold_pair(const struct ir_shader *shader, enum ir_op op, const uint64_t sources[3])
{
    uint64_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 16) {
        uint64_t halves[3];
        for (unsigned i = 0; i < 3; i++)
            halves[i] = sources[i] >> shift & UINT16_MAX;
        result |= fold_to_float(shader, op, 16, 16, halves) << shift;
    }
    return result;
}

static uint64_t to_integer(double x, unsigned bits, bool is_signed)
{
    unsigned value_bits = bits - is_signed;
    double limit = ldexp(1, (int)value_bits);
    if (isnan(x) || (!is_signed && x < 0))
        return 0;
    if (x >= limit)
        return low_bits(value_bits);
    if (x <= -limit)
        return sign_bit(bits);
    return is_signed ? (uint64_t)(int64_t)x : (uint64_t)x;
}

static uint64_t fold_float(const struct ir_shader *shader, const struct ir_instr *instr,
                           unsigned source_bits, const uint64_t sources[3])
{
    switch (instr->op) {
    case IR_U2F:
    case IR_I2F:
        return fold_to_float(shader, instr->op, instr->bits, source_bits, sources);
    case IR_FADD_PAIR:
        return fold_pair(shader, IR_FADD, sources);
    case IR_FMUL_PAIR:
        return fold_pair(shader, IR_FMUL, sources);
    case IR_FFMA_PAIR:
        return fold_pair(shader, IR_FFMA, sources);
    default:
        break;
    }

    uint64_t first = flush(shader, source_bits, sources[0]);
    double x = ir_float_value(source_bits, first);
    double y = ir_float_value(source_bits, flush(shader, source_bits, sources[1]));
    int exponent = 0;

    switch (instr->op) {
    case IR_FEQ:
        return x == y;
    case IR_FNE:
        return x != y;
    case IR_FLT:
        return x < y;
    case IR_FGE:
        return x >= y;
    case IR_FNEG:
        return first ^ sign_bit(source_bits);
    case IR_FABS:
        return first & ~sign_bit(source_bits);
    case IR_F2U:
    case IR_F2I:
        return to_integer(x, instr->bits, instr->op == IR_F2I);
    case IR_FREXP_EXPONENT:
        frexp(isfinite(x) ? x : 0, &exponent);
        return (uint64_t)exponent;
    default:
        return fold_to_float(shader, instr->op, instr->bits, source_bits, sources);
    }
}

static uint64_t divide_signed(enum ir_op op, int64_t x, int64_t y)
{
    if (y == 0)
        return 0;
    if (y == -1)
        return op == IR_IDIV ? -(uint64_t)x : 0;
    if (op == IR_IDIV)
        return (uint64_t)(x / y);

    int64_t rest = x % y;
    bool has_other_sign = rest != 0 && (rest < 0) != (y < 0);
    return (uint64_t)(op == IR_IMOD && has_other_sign ? rest + y : rest);
}

static uint64_t dot4(uint64_t x, bool x_is_signed, uint64_t y, bool y_is_signed)
{
    int64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        int64_t left = x_is_signed ? sign_extend(x >> shift, 8) : (uint8_t)(x >> shift);
        int64_t right = y_is_signed ? sign_extend(y >> shift, 8) : (uint8_t)(y >> shift);
        sum += left * right;
    }
    return (uint64_t)sum;
}

static uint64_t reverse(uint64_t x, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++)
        reversed = reversed << 1 | (x >> i & 1);
    return reversed;
}

/* The result may have stray high bits. `bits` is the width of source 0. */
static uint64_t fold_integer(enum ir_op op, unsigned bits, uint64_t x, uint64_t y, uint64_t z)
{
    int64_t signed_x = sign_extend(x, bits);
    int64_t signed_y = sign_extend(y, bits);
    __int128 largest = (__int128)low_bits(bits - 1);

    switch (op) {
    case IR_PACK:
        return x | y << bits;
    case IR_HIGH:
        return x >> bits / 2;
    case IR_SELECT:
        return x ? y : z;
    case IR_IADD:
        return x + y;
    case IR_ISUB:
        return x - y;
    case IR_IMUL:
        return x * y;
    case IR_UMUL_HIGH:
        return (uint64_t)((unsigned __int128)x * y >> bits);
    case IR_IMUL_HIGH:
        return (uint64_t)((__int128)signed_x * signed_y >> bits);
    case IR_IABS:
        return signed_x < 0 ? -x : x;
    case IR_UDIV:
        return y ? x / y : 0;
    case IR_UREM:
        return y ? x % y : 0;
    case IR_IDIV:
    case IR_IREM:
    case IR_IMOD:
        return divide_signed(op, signed_x, signed_y);
    case IR_UMIN:
        return MIN(x, y);
    case IR_UMAX:
        return MAX(x, y);
    case IR_IMIN:
        return (uint64_t)MIN(signed_x, signed_y);
    case IR_IMAX:
        return (uint64_t)MAX(signed_x, signed_y);
    case IR_UADD_SAT:
        return x + MIN(y, low_bits(bits) - x);
    case IR_IADD_SAT:
        return (uint64_t)CLAMP((__int128)signed_x + signed_y, -largest - 1, largest);
    case IR_UDOT4:
    case IR_SDOT4:
    case IR_SUDOT4:
        return dot4(x, op != IR_UDOT4, y, op == IR_SDOT4) + z;
    case IR_IAND:
        return x & y;
    case IR_IOR:
        return x | y;
    case IR_IXOR:
        return x ^ y;
    case IR_INOT:
        return ~x;
    case IR_ISHL:
        return x << y % bits;
    case IR_USHR:
        return x >> y % bits;
    case IR_ISHR:
        return (uint64_t)(signed_x >> y % bits);
    case IR_UBFE:
        return x >> y % 32 & low_bits(z % 32);
    case IR_IBFE:
        return z % 32 ? (uint64_t)sign_extend((uint64_t)(signed_x >> y % 32), z % 32) : 0;
    case IR_BIT_REVERSE:
        return reverse(x, bits);
    case IR_BIT_COUNT:
        return count_bits(x);
    case IR_FIND_LSB:
        return x ? lowest_bit(x) : UINT32_MAX;
    case IR_FIND_MSB:
        return x ? highest_bit(x) : UINT32_MAX;
    case IR_IEQ:
        return x == y;
    case IR_INE:
        return x != y;
    case IR_ULT:
        return x < y;
    case IR_UGE:
        return x >= y;
    case IR_ILT:
        return signed_x < signed_y;
    case IR_IGE:
        return signed_x >= signed_y;
    case IR_SEXT:
        return (uint64_t)signed_x;
    default: /* IR_ZEXT and IR_TRUNC */
        return x;
    }
}

uint64_t ir_fold(const struct ir_shader *shader, const struct ir_instr *instr, unsigned source_bits,
                 const uint64_t sources[3])
{
    uint64_t result = ir_has(instr, IR_IS_FLOAT) ? fold_float(shader, instr, source_bits, sources)
                                                 : fold_integer(instr->op, source_bits, sources[0],
                                                                sources[1], sources[2]);
    return result & low_bits(instr->bits);
}
