/* Each arithmetic opcode of the IR, at each width, on edge values.
 *
 * A kernel has a lane for each pair of edges, and computes its opcode in several rows, whose
 * sources come from registers, from immediates and from the root. */
#include "compiler/ir/fold.h"
#include "tools/hwcheck/cubin/kernels.h"

#include <inttypes.h>
#include <math.h>

#define EDGES 16
#define LANES ((size_t)EDGES * EDGES)
#define ROOT_EDGES (LAUNCH_RANDOM_WORDS / 2)

enum values {
    INTEGERS,
    FLOATS,
    MODERATE_FLOATS, /* for what Vulkan defines only on a range */
    FLOAT_PAIRS,
};

enum width {
    W8 = 8,
    W16 = 16,
    W32 = 32,
    W64 = 64,
    INTEGER_WIDTHS = W8 | W16 | W32 | W64,
    FLOAT_WIDTHS = W16 | W32 | W64,
};

struct family {
    enum values values;
    unsigned widths;
    unsigned result_widths; /* of conversions */
    enum ir_op ops[32];     /* up to an IR_NOP */
    unsigned mode;          /* enum ir_float_mode; denormals are kept unless it flushes them */
};

static const struct family families[] = {
    {INTEGERS, INTEGER_WIDTHS,
     .ops = {IR_IADD, IR_ISUB, IR_IMUL, IR_UMUL_HIGH, IR_IMUL_HIGH, IR_IABS, IR_UDIV, IR_IDIV,
             IR_UREM, IR_IREM, IR_IMOD, IR_UMIN, IR_UMAX, IR_IMIN, IR_IMAX, IR_UADD_SAT,
             IR_IADD_SAT}},
    {INTEGERS, INTEGER_WIDTHS,
     .ops = {IR_IAND, IR_IOR, IR_IXOR, IR_INOT, IR_ISHL, IR_USHR, IR_ISHR, IR_BIT_REVERSE, IR_IEQ,
             IR_INE, IR_ULT, IR_UGE, IR_ILT, IR_IGE}},
    {INTEGERS, W32 | W64, .ops = {IR_BIT_COUNT, IR_FIND_LSB, IR_FIND_MSB}},
    {INTEGERS, W32, .ops = {IR_UDOT4, IR_SDOT4, IR_SUDOT4, IR_UBFE, IR_IBFE}},
    {INTEGERS, INTEGER_WIDTHS, INTEGER_WIDTHS, .ops = {IR_ZEXT, IR_SEXT}},
    {INTEGERS, INTEGER_WIDTHS, FLOAT_WIDTHS, .ops = {IR_U2F, IR_I2F}},
    {FLOATS, FLOAT_WIDTHS, INTEGER_WIDTHS, .ops = {IR_F2U, IR_F2I}},
    {FLOATS, FLOAT_WIDTHS, FLOAT_WIDTHS, .ops = {IR_F2F}},
    {FLOATS, W32, W16, .ops = {IR_F2F16_RTE, IR_F2F16_RTZ}},
    {FLOATS, FLOAT_WIDTHS,
     .ops = {IR_FADD, IR_FMUL, IR_FFMA, IR_FNEG, IR_FABS, IR_FSAT, IR_FMIN, IR_FMAX, IR_FFLOOR,
             IR_FCEIL, IR_FTRUNC, IR_FROUND_EVEN, IR_FEQ, IR_FNE, IR_FLT, IR_FGE}},
    {FLOAT_PAIRS, W32, .ops = {IR_FADD_PAIR, IR_FMUL_PAIR, IR_FFMA_PAIR}},
    {MODERATE_FLOATS, FLOAT_WIDTHS,
     .ops = {IR_FFRACT, IR_LDEXP, IR_FREXP_FRACTION, IR_FREXP_EXPONENT, IR_FDIV}},
    {MODERATE_FLOATS, W64, .ops = {IR_FRCP, IR_FRSQ, IR_FSQRT}},
    {FLOATS, W16 | W32, .ops = {IR_FRCP, IR_FRSQ, IR_FSQRT, IR_FEXP2, IR_FLOG2}},
    {MODERATE_FLOATS, W16 | W32, .ops = {IR_FSIN_TURNS, IR_FCOS_TURNS}},
    {FLOATS, W32, .ops = {IR_FADD, IR_FMUL, IR_FFMA, IR_FMIN, IR_FFLOOR, IR_FEQ, IR_FLT},
     .mode = IR_FLOAT_FLUSH_DENORMALS},
    {FLOATS, W32 | W64, .ops = {IR_FADD, IR_FMUL, IR_FFMA}, .mode = IR_FLOAT_TOWARD_ZERO},
};

/* Where each of three sources comes from: a Register, an Immediate, or the root's Bank. */
static const char *const rows[] = {"RRR", "RIR", "RIR", "RIR", "RIR", "RRI", "RRI", "IRR",
                                   "RBR", "RBR", "RRB", "BRR", "BBB", "BBB", "BIB", "BIB"};

_Static_assert(ARRAY_LENGTH(rows) * LANES <= BUFFER_WORDS, "the output holds every row");

struct form {
    enum ir_op op;
    enum values values;
    unsigned bits;
    unsigned result_bits; /* 0 unless it converts */
    unsigned mode;
};

static uint64_t integer_edge(unsigned bits, unsigned index)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    uint64_t half = UINT64_C(1) << bits / 2;
    const uint64_t edges[EDGES] = {
        0, UINT64_MAX,         1,        sign,           sign - 1,           bits - 1, half,
        3, sign + 1,           half - 1, UINT64_MAX - 1, 0x9e3779b97f4a7c15, bits,     bits + 1,
        2, 0x55aa55aa55aa55aa,
    };
    return edges[index] & low_bits(bits);
}

static uint64_t float_edge(unsigned bits, unsigned index)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    uint64_t infinity = ir_float_constant(bits, INFINITY);
    uint64_t least_normal = infinity & -infinity;
    uint64_t one = ir_float_constant(bits, 1);
    const uint64_t edges[EDGES] = {
        0,
        sign | one,
        one + 1,
        infinity,
        1,
        ir_float_constant(bits, 2.5),
        infinity | least_normal / 2,
        infinity - 1,
        sign,
        ir_float_constant(bits, -1.5),
        least_normal,
        one - 1,
        sign | infinity,
        sign | (least_normal - 1),
        ir_float_constant(bits, 0.5),
        ir_float_constant(bits, bits == 16 ? 0x1p15 : 0x1p31),
    };
    return edges[index];
}

static uint64_t edge(const struct form *form, unsigned index)
{
    static const double moderate[EDGES] = {1,   0.5,  0.25, 0.75, 2, 3,     0.1,  1.0 / 3,
                                           1.5, 0.99, 1.01, 0.02, 7, 0.125, 2.75, 5.3};

    switch (form->values) {
    case INTEGERS:
        return integer_edge(form->bits, index);
    case FLOATS:
        return float_edge(form->bits, index);
    case MODERATE_FLOATS:
        return ir_float_constant(form->bits, moderate[index]);
    default:
        return float_edge(16, index) | float_edge(16, (index + 5) % EDGES) << 16;
    }
}

static unsigned edge_of_lane(size_t lane, unsigned source)
{
    const size_t indices[] = {lane, lane / EDGES, 7 * lane + 3 * (lane / EDGES)};
    return indices[source] % EDGES;
}

/* Which edge a source has that is the same for all lanes. */
static unsigned edge_of_row(size_t row, unsigned source)
{
    return (5 * row + 7 * (size_t)source) % (rows[row][source] == 'B' ? ROOT_EDGES : EDGES);
}

static void fill(const void *form, struct job *job)
{
    for (unsigned i = 0; i < ROOT_EDGES; i++)
        job->root.random[i] = edge(form, i);
    for (size_t i = 0; i < 3 * LANES; i++)
        job->input[i] = edge(form, edge_of_lane(i % LANES, i / LANES));
}

static void explain(const void *argument, size_t word, FILE *stream)
{
    const struct form *form = argument;
    size_t row = word / LANES;

    fprintf(stream, "row %zu:", row);
    for (unsigned source = 0; source < ir_ops[form->op].source_count; source++) {
        char kind = rows[row][source];
        unsigned index =
            kind == 'R' ? edge_of_lane(word % LANES, source) : edge_of_row(row, source);
        fprintf(stream, " %c=%" PRIx64, kind, edge(form, index));
    }
}

static ir_value read_source(struct ir_builder *b, const struct form *form, size_t row,
                            unsigned source)
{
    if (rows[row][source] == 'I')
        return ir_const(b, form->bits, edge(form, edge_of_row(row, source)));
    if (rows[row][source] == 'B')
        return load_root(b, form->bits, LAUNCH_RANDOM + SLOT_B * edge_of_row(row, source));
    return load_slot(b, form->bits, source * (LANES / MAX_LANES));
}

/* Gives the sources the widths that the opcode wants, and keeps them from where it is undefined. */
static void fit_sources(struct ir_builder *b, const struct form *form, ir_value *src)
{
    ir_value zero = ir_const(b, form->bits, 0);

    switch (form->op) {
    case IR_UDIV:
    case IR_IDIV:
    case IR_UREM:
    case IR_IREM:
    case IR_IMOD:
        src[1] = ir_select(b, ir_op2(b, IR_IEQ, src[1], zero), ir_const(b, form->bits, 7), src[1]);
        break;
    case IR_ISHL:
    case IR_USHR:
    case IR_ISHR:
        src[1] = ir_convert(b, IR_ZEXT, 32, src[1]);
        break;
    case IR_LDEXP:
        src[1] = ir_op_const(b, IR_ISUB, ir_convert(b, IR_F2I, 32, src[1]), 3);
        break;
    case IR_F2U:
    case IR_F2I: {
        /* Only words saturate. The rest get what any width holds. */
        ir_value x =
            form->op == IR_F2U && form->result_bits != 32 ? ir_op1(b, IR_FABS, src[0]) : src[0];
        ir_value fits = form->result_bits == 32 ? ir_op2(b, IR_FEQ, x, x)
                                                : ir_op2(b, IR_FLT, ir_op1(b, IR_FABS, x),
                                                         ir_float(b, form->bits, INT8_MAX));
        src[0] = ir_select(b, fits, x, zero);
        break;
    }
    default:
        break;
    }
}

static struct ir_shader *make(struct compile *compile, const void *argument)
{
    const struct form *form = argument;
    struct ir_builder *b = begin_shader(compile, LANES);
    unsigned denormals = form->mode & IR_FLOAT_FLUSH_DENORMALS ? 0 : IR_FLOAT_KEEP_DENORMALS;

    b->float_flags = IR_EXACT;
    memset(b->shader->float_modes, form->mode | denormals | IR_FLOAT_KEEP_SPECIALS,
           sizeof(b->shader->float_modes));

    for (size_t row = 0; row < ARRAY_LENGTH(rows); row++) {
        ir_value src[3] = {IR_NONE};
        for (unsigned source = 0; source < ir_ops[form->op].source_count; source++)
            src[source] = read_source(b, form, row, source);
        fit_sources(b, form, src);

        store_slot(b, row * (LANES / MAX_LANES),
                   form->result_bits ? ir_convert(b, form->op, form->result_bits, src[0])
                                     : ir_op3(b, form->op, src[0], src[1], src[2]));
    }
    return finish_shader(b);
}

/* Approximations get a few units in the last place, and the absolute errors that Vulkan allows. */
static struct tolerance tolerance_of(const struct form *form)
{
    const struct ir_op_info *info = &ir_ops[form->op];
    unsigned bits = form->result_bits ? form->result_bits : form->bits;
    bool is_half = bits == 16;
    double relative = is_half ? 0x1p-9 : 0x1p-21;

    switch (form->op) {
    case IR_FDIV:
    case IR_FRCP:
    case IR_FRSQ:
    case IR_FSQRT:
    case IR_FEXP2:
        return (struct tolerance){bits, relative, .absolute = is_half ? 0x1p-14 : 0x1p-126};
    case IR_FLOG2:
        return (struct tolerance){bits, relative, .absolute = is_half ? 0x1p-7 : 0x1p-21};
    case IR_FSIN_TURNS:
    case IR_FCOS_TURNS:
        return (struct tolerance){bits, 0, .absolute = is_half ? 0x1p-7 : 0x1p-11};
    case IR_F2U:
    case IR_F2I:
        return (struct tolerance){0};
    default:
        if (!(info->properties & IR_IS_FLOAT) || info->result == IR_RESULT_BOOL ||
            info->result == IR_RESULT_B32)
            return (struct tolerance){0};
        return (struct tolerance){
            .float_bits = form->values == FLOAT_PAIRS ? 16 : bits,
            .flushes = form->mode == IR_FLOAT_FLUSH_DENORMALS,
        };
    }
}

static void visit_form(const struct form *form, kernel_visitor *visit, void *context)
{
    struct kernel kernel = {
        .make = make,
        .argument = form,
        .tolerance = tolerance_of(form),
        .fill = fill,
        .explain = explain,
    };

    const char *mode = form->mode == IR_FLOAT_TOWARD_ZERO ? ".rz" : ".ftz";
    snprintf(kernel.name, sizeof(kernel.name), form->result_bits ? "%s%s.%u.to.%u" : "%s%s.%u",
             ir_ops[form->op].name, form->mode ? mode : "", form->bits, form->result_bits);
    visit(&kernel, context);
}

static void list_widths(const struct family *family, enum ir_op op, kernel_visitor *visit,
                        void *context)
{
    for (uint64_t widths = family->widths; widths;) {
        struct form form = {op, family->values, .bits = 1U << take_lowest_bit(&widths),
                            .mode = family->mode};

        if (!family->result_widths)
            visit_form(&form, visit, context);

        for (uint64_t results = family->result_widths; results;) {
            form.result_bits = 1U << take_lowest_bit(&results);
            if (form.result_bits != form.bits || op != IR_F2F)
                visit_form(&form, visit, context);
        }
    }
}

void list_forms(kernel_visitor *visit, void *context)
{
    for (size_t i = 0; i < ARRAY_LENGTH(families); i++) {
        for (const enum ir_op *op = families[i].ops; *op != IR_NOP; op++)
            list_widths(&families[i], *op, visit, context);
    }
}
