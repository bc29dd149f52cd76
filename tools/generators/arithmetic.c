/* Random expressions over uniform, divergent and constant values of every width. They are trees,
 * so that selection can fold their parts, whose leaves now and then are earlier expressions. */
#include "tools/generators/generator.h"

#define EXPRESSIONS 16
#define INTEGER_DEPTH 4
#define FLOAT_DEPTH 3

static const unsigned integer_widths[] = {8, 16, 16, 32, 32, 32, 32, 64};
static const unsigned float_widths[] = {16, 32, 32, 64};

struct expressions {
    struct generator *g;
    struct ir_builder *b;
    unsigned uniform_percent;
    ir_value shared[4]; /* an integer of each width */
};

static ir_value pick_constant(struct expressions *e, unsigned bits)
{
    static const uint64_t constants[] = {
        0,
        1,
        2,
        3,
        4,
        8,
        9,
        15,
        16,
        24,
        31,
        64,
        65,
        0xff,
        0xff00,
        0xffff,
        0x7fffff,
        0xffffff,
        0x3f800000,
        0x80000000,
        0xffffffff,
        UINT64_MAX,
        UINT64_MAX - 15,
        UINT64_MAX - 999,
    };
    return ir_const(e->b, bits,
                    pick(e->g, 6) ? PICK_FROM(e->g, constants) : random_next(&e->g->seed));
}

static ir_value pick_leaf(struct expressions *e, unsigned bits)
{
    ir_value shared = e->shared[lowest_bit(bits / 8)];

    if (shared && pick(e->g, 6) == 0)
        return shared;
    if (pick(e->g, 100) >= e->uniform_percent)
        return load_slot(e->b, bits, pick(e->g, SLOTS));
    if (pick(e->g, 3) == 0)
        return load_input(e->b, bits, ir_u32(e->b, SLOT_B * pick(e->g, 1000)));
    return load_root(e->b, bits, LAUNCH_RANDOM + 4 * pick(e->g, LAUNCH_RANDOM_WORDS - 1));
}

static ir_value pick_integer(struct expressions *e, unsigned bits, unsigned depth);

static ir_value pick_second(struct expressions *e, unsigned bits, unsigned depth)
{
    return pick(e->g, 5) < 2 ? pick_constant(e, bits) : pick_integer(e, bits, depth);
}

static ir_value pick_condition(struct expressions *e, unsigned depth)
{
    static const enum ir_op comparisons[] = {IR_IEQ, IR_INE, IR_ULT, IR_UGE, IR_ILT, IR_IGE};
    static const enum ir_op logic[] = {IR_IAND, IR_IOR, IR_IXOR};

    if (depth && pick(e->g, 3) == 0) {
        ir_value first = pick_condition(e, depth - 1);
        ir_value second = pick_condition(e, depth - 1);
        if (pick(e->g, 4) == 0)
            return ir_select(e->b, pick_condition(e, 0), first, second);
        ir_value both = ir_op2(e->b, PICK_FROM(e->g, logic), first, second);
        return pick(e->g, 2) ? both : ir_op1(e->b, IR_INOT, both);
    }

    unsigned bits = PICK_FROM(e->g, integer_widths);
    ir_value first = pick_integer(e, bits, depth);
    ir_value second = pick_second(e, bits, 0);
    return ir_op2(e->b, PICK_FROM(e->g, comparisons), first, second);
}

/* A value of which each byte is zero or some byte of `x` or `y`. */
static ir_value gather_bytes(struct expressions *e, ir_value x, ir_value y)
{
    struct ir_builder *b = e->b;
    unsigned bits = ir_bits(b, x);
    ir_value gathered = ir_const(b, bits, 0);

    for (unsigned place = 0; place < bits; place += 8) {
        ir_value byte = ir_op_const(b, IR_USHR, pick(e->g, 2) ? x : y, 8 * pick(e->g, bits / 8));
        byte = ir_op_const(b, IR_IAND, byte, pick(e->g, 6) ? UINT8_MAX : 0);
        gathered = ir_op2(b, IR_IOR, gathered, ir_op_const(b, IR_ISHL, byte, place));
    }
    return gathered;
}

/* Shapes that have an instruction of their own, but which chance would seldom make. */
static ir_value pick_idiom(struct expressions *e, ir_value x, unsigned depth)
{
    struct ir_builder *b = e->b;
    unsigned bits = ir_bits(b, x);
    ir_value y = pick_second(e, bits, depth);
    ir_value z = pick_second(e, bits, 0);

    switch (pick(e->g, 8)) {
    case 0:
        x = ir_op2(b, IR_IAND, x, z);
        return ir_op2(b, IR_IOR, x, ir_op2(b, IR_IAND, y, ir_op1(b, IR_INOT, z)));
    case 1:
        return ir_select(b, pick_condition(e, 0), ir_op_const(b, IR_IADD, x, 1), x);
    case 2:
        x = ir_op2(b, IR_IMAX, x, pick_constant(e, bits));
        return ir_op2(b, IR_IMIN, x, pick_constant(e, bits));
    case 3: {
        enum ir_op extend = pick(e->g, 2) ? IR_ZEXT : IR_SEXT;
        unsigned half = MAX(bits / 2, 8);
        x = ir_convert(b, extend, bits, ir_convert(b, IR_ZEXT, half, x));
        y = ir_convert(b, extend, bits, ir_convert(b, IR_ZEXT, half, y));
        return ir_op2(b, IR_IADD, ir_op2(b, IR_IMUL, x, y), z);
    }
    case 4:
        return ir_op2(b, IR_IMUL, ir_op2(b, IR_IMUL, x, y), z);
    case 5:
    case 6:
        return gather_bytes(e, x, y);
    default:
        x = ir_op_const(b, pick(e->g, 2) ? IR_USHR : IR_ISHR, x, 4 * pick(e->g, bits / 4));
        return ir_op_const(b, IR_IAND, x, low_bits(4 + 4 * pick(e->g, 4)));
    }
}

static ir_value pick_word_operation(struct expressions *e, ir_value x, unsigned depth)
{
    static const enum ir_op counts[] = {IR_BIT_COUNT, IR_FIND_LSB, IR_FIND_MSB};
    static const enum ir_op ternary[] = {IR_UDOT4, IR_SDOT4, IR_UBFE, IR_IBFE};

    if (pick(e->g, 2)) {
        ir_value counted = pick_integer(e, pick(e->g, 2) ? 32 : 64, depth);
        return ir_op2(e->b, IR_IADD, ir_op1(e->b, PICK_FROM(e->g, counts), counted), x);
    }

    enum ir_op op = PICK_FROM(e->g, ternary);
    ir_value y = pick_second(e, 32, 0);
    ir_value z = pick_second(e, 32, 0);
    if (op == IR_UBFE || op == IR_IBFE) {
        y = ir_op_const(e->b, IR_IAND, y, 15);
        z = ir_op_const(e->b, IR_IAND, z, 15);
    }
    return ir_op3(e->b, op, x, y, z);
}

static ir_value pick_integer(struct expressions *e, unsigned bits, unsigned depth)
{
    static const enum ir_op unary[] = {IR_INOT, IR_IABS, IR_BIT_REVERSE};
    static const enum ir_op shifts[] = {IR_ISHL, IR_ISHL, IR_USHR, IR_ISHR};
    static const enum ir_op binary[] = {
        IR_IADD, IR_IADD, IR_IADD,     IR_ISUB,     IR_IMUL,      IR_IAND,
        IR_IAND, IR_IOR,  IR_IOR,      IR_IXOR,     IR_UMIN,      IR_UMAX,
        IR_IMIN, IR_IMAX, IR_UADD_SAT, IR_IADD_SAT, IR_UMUL_HIGH, IR_IMUL_HIGH,
    };

    struct ir_builder *b = e->b;
    if (!depth--)
        return pick_leaf(e, bits);

    unsigned kind = pick(e->g, 16);
    if (kind < 3) {
        ir_value other = pick_integer(e, PICK_FROM(e->g, integer_widths), depth);
        return ir_convert(b, pick(e->g, 2) ? IR_ZEXT : IR_SEXT, bits, other);
    }
    if (kind == 3 && bits < 64)
        return ir_high(b, pick_integer(e, 2 * bits, depth));
    if (kind == 4 && bits > 8) {
        ir_value low = pick_integer(e, bits / 2, depth);
        return ir_pack(b, low, pick_second(e, bits / 2, depth));
    }

    ir_value x = pick_integer(e, bits, depth);
    if (kind == 5)
        return ir_op1(b, PICK_FROM(e->g, unary), x);
    if (kind == 6 && bits == 32)
        return pick_word_operation(e, x, depth / 2);
    if (kind == 7)
        return pick_idiom(e, x, depth / 2);

    ir_value y = pick_second(e, kind == 8 || kind == 9 ? 32 : bits, depth / 2);
    if (kind == 8 || kind == 9)
        return ir_op2(b, PICK_FROM(e->g, shifts), x, y);
    if (kind == 10)
        return ir_select(b, pick_condition(e, depth / 2), y, x);
    return ir_op2(b, PICK_FROM(e->g, binary), x, y);
}

void generate_integers(struct generator *g)
{
    struct expressions e = {.g = g, .b = g->b, .uniform_percent = 25 * pick(g, 5)};

    for (unsigned slot = 0; slot < EXPRESSIONS; slot++) {
        unsigned bits = PICK_FROM(g, integer_widths);
        ir_value value = pick_integer(&e, bits, INTEGER_DEPTH);

        store_slot(g->b, slot, value);
        e.shared[lowest_bit(bits / 8)] = value;
    }
}

/* ---- Floats ---- */

/* Leaves are multiples of a half between -2 and 2, and an expression has one product at most on any
 * path, so that no result is rounded, whatever is fused. */
static ir_value pick_float_leaf(struct expressions *e, unsigned bits)
{
    struct ir_builder *b = e->b;

    if (pick(e->g, 4) == 0)
        return ir_float(b, bits, pick(e->g, 9) * 0.5 - 2);

    if (pick(e->g, 3) == 0) {
        /* Either half of a word: 1 or 1.5, with either sign. */
        ir_value pair = ir_op_const(b, IR_IAND, pick_leaf(e, 32), 0x82008200);
        pair = ir_op_const(b, IR_IOR, pair, 0x3c003c00);
        ir_value half = pick(e->g, 2) ? ir_low(b, pair) : ir_high(b, pair);
        return bits == 16 ? half : ir_convert(b, IR_F2F, bits, half);
    }

    ir_value integer = ir_op_const(b, IR_ISHR, pick_leaf(e, 32), 30);
    return ir_convert(b, IR_I2F, bits, integer);
}

static ir_value pick_float(struct expressions *e, unsigned bits, unsigned depth, bool may_multiply);

static ir_value pick_pair_operation(struct expressions *e)
{
    struct ir_builder *b = e->b;
    ir_value pairs[3];

    for (unsigned i = 0; i < ARRAY_LENGTH(pairs); i++) {
        ir_value low = pick_float(e, 16, pick(e->g, 2), false);
        pairs[i] = ir_pack(b, low, pick(e->g, 3) ? pick_float(e, 16, pick(e->g, 2), false) : low);
    }

    ir_value result = pick(e->g, 2) ? ir_op3(b, IR_FFMA_PAIR, pairs[0], pairs[1], pairs[2])
                                    : ir_op2(b, IR_FADD_PAIR,
                                             ir_op2(b, IR_FMUL_PAIR, pairs[0], pairs[1]), pairs[2]);
    return pick(e->g, 2) ? ir_low(b, result) : ir_high(b, result);
}

static ir_value pick_float(struct expressions *e, unsigned bits, unsigned depth, bool may_multiply)
{
    static const enum ir_op unary[] = {IR_FNEG,   IR_FNEG,   IR_FNEG,       IR_FABS,
                                       IR_FABS,   IR_FSAT,   IR_FFLOOR,     IR_FCEIL,
                                       IR_FTRUNC, IR_FFRACT, IR_FROUND_EVEN};
    static const enum ir_op binary[] = {IR_FADD, IR_FADD, IR_FMIN, IR_FMAX};
    static const enum ir_op comparisons[] = {IR_FEQ, IR_FNE, IR_FLT, IR_FGE};

    struct ir_builder *b = e->b;
    if (!depth--)
        return pick_float_leaf(e, bits);

    unsigned kind = pick(e->g, 11);
    if (kind < 2) {
        ir_value other = pick_float(e, PICK_FROM(e->g, float_widths), depth, may_multiply);
        return ir_bits(b, other) == bits ? other : ir_convert(b, IR_F2F, bits, other);
    }
    if (kind == 2 && bits == 16 && may_multiply)
        return pick_pair_operation(e);

    bool multiplies = may_multiply && (kind == 3 || kind == 4);
    ir_value x = pick_float(e, bits, depth, may_multiply && !multiplies);
    if (kind == 5 || kind == 6)
        return ir_op1(b, PICK_FROM(e->g, unary), x);

    ir_value y = pick_float(e, bits, depth, may_multiply && !multiplies);
    if (multiplies)
        return kind == 3 ? ir_op2(b, IR_FMUL, x, y)
                         : ir_op3(b, IR_FFMA, x, y, pick_float(e, bits, depth, false));
    if (kind != 7)
        return ir_op2(b, PICK_FROM(e->g, binary), x, y);

    ir_value condition = ir_op2(b, PICK_FROM(e->g, comparisons), x, pick_float_leaf(e, bits));
    return ir_select(b, pick(e->g, 2) ? condition : ir_op1(b, IR_INOT, condition), y,
                     pick_float(e, bits, 1, false));
}

/* The sign of a zero may differ, so it is dropped. */
static ir_value canonical_bits(struct ir_builder *b, ir_value value)
{
    ir_value is_zero = ir_op_const(b, IR_IEQ, ir_op_const(b, IR_ISHL, value, 1), 0);
    return ir_select(b, is_zero, ir_const(b, ir_bits(b, value), 0), value);
}

void generate_floats(struct generator *g)
{
    struct expressions e = {.g = g, .b = g->b, .uniform_percent = 25 * pick(g, 5)};

    for (unsigned slot = 0; slot < EXPRESSIONS; slot++) {
        ir_value value = pick_float(&e, PICK_FROM(g, float_widths), FLOAT_DEPTH, true);

        /* Squares have no negative zero, so they can be packed as they are. */
        if (pick(g, 4) == 0) {
            ir_value halves[2];
            for (unsigned i = 0; i < 2; i++) {
                ir_value root = pick_float(&e, 32, 1, false);
                root = ir_op2(g->b, IR_FMUL, root, root);
                halves[i] = ir_convert(g->b, IR_F2F, 16, root);
            }
            store_slot(g->b, EXPRESSIONS + slot, ir_pack(g->b, halves[0], halves[1]));
        }
        store_slot(g->b, slot, canonical_bits(g->b, value));
    }
}
