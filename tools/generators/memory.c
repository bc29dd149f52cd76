/* Random accesses of every size and alignment to each kind of memory. Their addresses are split in
 * random ways between a base, an offset and a constant, so that parts are large, negative or wrap.
 */
#include "tools/generators/generator.h"

#define ACCESSES 14

/* Each lane has a slice of every space, at a distance from its start that tests the offset fields.
 */
#define SLICE_B 64
#define FAR_B 12288
#define SHARED_B (FAR_B + MAX_LANES * SLICE_B)
#define PRIVATE_B 512

static const enum ir_space spaces[] = {IR_SPACE_BUFFER, IR_SPACE_GLOBAL, IR_SPACE_SHARED,
                                       IR_SPACE_PRIVATE};

struct accesses {
    struct generator *g;
    struct ir_builder *b;
    ir_var sum;
    uint32_t start_B;
};

/* A zero that the compiler cannot see through. */
static ir_value hidden_zero(struct ir_builder *b)
{
    return load_root(b, 32, LAUNCH_NUMBERS);
}

/* An access at `variable + constant_B` of the output buffer, or of the input. */
static struct ir_instr address(struct accesses *a, enum ir_space space, bool is_input,
                               ir_value variable, uint32_t constant_B)
{
    struct ir_builder *b = a->b;
    struct ir_instr access = {.space = space};

    if (pick(a->g, 3) == 0 && space != IR_SPACE_PRIVATE) {
        /* The variable part alone is then below zero. */
        uint32_t detour_B = 16 << pick(a->g, 10);
        variable = ir_op2(b, IR_IXOR, ir_op_const(b, IR_ISUB, variable, detour_B), hidden_zero(b));
        variable = ir_op_const(b, IR_IADD, variable, detour_B);
    }

    if (pick(a->g, 2))
        access.offset_B = (int32_t)constant_B;
    else
        variable = ir_op_const(b, IR_IADD, variable, constant_B);

    if (space == IR_SPACE_GLOBAL) {
        ir_value base = load_root(b, 64, is_input ? LAUNCH_INPUT_ADDRESS : LAUNCH_OUTPUT_ADDRESS);
        uint64_t detour_B = pick(a->g, 2) ? 0 : 16 << pick(a->g, 22);

        base = ir_op_const(b, IR_IADD, base, detour_B);
        base = ir_op2(b, IR_IXOR, base, ir_convert(b, IR_ZEXT, 64, hidden_zero(b)));
        base = ir_op2(b, IR_IADD, base,
                      ir_convert(b, pick(a->g, 4) ? IR_ZEXT : IR_SEXT, 64, variable));
        access.src[IR_BASE] = ir_op_const(b, IR_ISUB, base, detour_B);
        return access;
    }

    access.src[IR_OFFSET] = variable;
    if (space == IR_SPACE_BUFFER)
        access.src[IR_BASE] = buffer_descriptor(b, !is_input);
    return access;
}

/* An access to `size_B` bytes somewhere in the lane's own slice. */
static struct ir_instr own_bytes(struct accesses *a, enum ir_space space, uint32_t size_B,
                                 uint32_t align_B)
{
    struct ir_builder *b = a->b;
    uint32_t half_B = SLICE_B / 2;
    ir_value chooser =
        pick(a->g, 2) ? ir_get(b, a->sum) : load_root(b, 32, LAUNCH_RANDOM + 4 * pick(a->g, 4));
    ir_value variable = ir_op_const(b, IR_IAND, chooser, pick(a->g, 3) ? half_B - align_B : 0);
    uint32_t constant_B = align_B * pick(a->g, (half_B - size_B) / align_B + 1);

    if (space != IR_SPACE_PRIVATE) {
        variable = ir_op2(b, IR_IADD, variable, ir_op_const(b, IR_IMUL, lane_index(b), SLICE_B));
        constant_B += a->start_B;
    }

    struct ir_instr access = address(a, space, false, variable, constant_B);
    access.align_B = align_B;
    return access;
}

static void mix_in(struct accesses *a, ir_value value)
{
    struct ir_builder *b = a->b;

    for (unsigned i = 0, count = ir_def(b, value)->components; i < count; i++) {
        ir_value part = ir_extract(b, value, i);
        if (ir_bits(b, part) == 64)
            part = ir_op2(b, IR_IXOR, ir_low(b, part), ir_high(b, part));

        part = ir_convert(b, pick(a->g, 2) ? IR_ZEXT : IR_SEXT, 32, part);
        ir_set(b, a->sum, ir_op2(b, IR_IADD, ir_op_const(b, IR_IMUL, ir_get(b, a->sum), 7), part));
    }
}

static ir_value pick_data(struct accesses *a, unsigned bits)
{
    ir_value word = pick(a->g, 3) ? ir_get(a->b, a->sum) : load_root(a->b, 32, LAUNCH_RANDOM);

    if (pick(a->g, 6) == 0)
        word = ir_u32(a->b, pick(a->g, 2) * 1000);
    return ir_convert(a->b, IR_SEXT, bits, ir_op_const(a->b, IR_USHR, word, 8 * pick(a->g, 3)));
}

static void emit_load(struct accesses *a, struct ir_instr access, unsigned bits, unsigned count)
{
    access.op = IR_LOAD;
    access.bits = bits;
    access.components = count;
    mix_in(a, ir_emit(a->b, access));
}

static void emit_store(struct accesses *a, struct ir_instr access, unsigned bits, unsigned count)
{
    ir_value values[IR_MAX_SOURCES];
    for (unsigned i = 0; i < count; i++)
        values[i] = pick_data(a, bits);

    access.op = IR_STORE;
    access.src[IR_DATA] = ir_vector(a->b, values, count);
    ir_emit(a->b, access);
}

static void emit_atomic(struct accesses *a)
{
    unsigned bits = pick(a->g, 2) ? 32 : 64;
    struct ir_instr access = own_bytes(a, spaces[pick(a->g, 3)], bits / 8, bits / 8);

    access.op = IR_ATOMIC;
    access.bits = bits;
    access.atomic = pick(a->g, IR_ATOMIC_COUNT);
    access.src[IR_DATA] = pick_data(a, bits);
    if (access.atomic == IR_ATOMIC_COMPARE_SWAP)
        access.src[IR_COMPARE] = pick_data(a, bits);

    ir_value old = ir_emit(a->b, access);
    if (pick(a->g, 2))
        mix_in(a, old);
}

static void emit_access(struct accesses *a)
{
    struct ir_builder *b = a->b;
    unsigned bits = 8U << pick(a->g, 4);
    unsigned count = 1 + pick(a->g, bits == 64 ? 2 : 4);
    uint32_t align_B = bits / 8 << pick(a->g, bits == 64 ? 2 : 3);
    unsigned kind = pick(a->g, 7);

    if (kind == 0) {
        emit_atomic(a);
    } else if (kind < 3) {
        /* All lanes read the same bytes of the input, which nothing writes. */
        ir_value chooser = load_root(b, 32, LAUNCH_RANDOM + 4 * pick(a->g, 4));
        ir_value variable = ir_op_const(b, IR_IAND, chooser, pick(a->g, 3) ? 2048 - align_B : 0);
        struct ir_instr access =
            address(a, spaces[pick(a->g, 2)], true, variable, align_B * pick(a->g, 1000));

        access.align_B = align_B;
        access.flags = IR_NON_WRITABLE;
        emit_load(a, access, bits, count);
    } else {
        struct ir_instr access = own_bytes(a, PICK_FROM(a->g, spaces), bits / 8 * count, align_B);
        (kind < 5 ? emit_load : emit_store)(a, access, bits, count);
    }
}

/* Fills, or reads, all of the lane's slices of shared and private memory. */
static void visit_slices(struct accesses *a, bool fills)
{
    for (uint32_t offset_B = 0; offset_B < SLICE_B; offset_B += 16) {
        struct ir_instr private = {
            .space = IR_SPACE_PRIVATE, .align_B = 16, .offset_B = (int32_t)offset_B};
        struct ir_instr shared = private;

        shared.space = IR_SPACE_SHARED;
        shared.src[IR_OFFSET] = ir_op_const(a->b, IR_IMUL, lane_index(a->b), SLICE_B);
        shared.offset_B += (int32_t)a->start_B;
        (fills ? emit_store : emit_load)(a, shared, 32, 4);
        (fills ? emit_store : emit_load)(a, private, 32, 4);
    }
}

void generate_accesses(struct generator *g)
{
    static const uint32_t starts_B[] = {1024, 2000, 4080, FAR_B};
    struct ir_builder *b = g->b;
    struct accesses a = {g, b, ir_new_var(b, 32), PICK_FROM(g, starts_B)};

    b->shader->shared_B = SHARED_B;
    *ARRAY_ADD(&b->shader->compile->arena, &b->shader->variables) =
        (struct ir_variable){.size_B = PRIVATE_B, .align_B = 16};
    ir_set(b, a.sum, load_slot(b, 32, 0));
    visit_slices(&a, true);

    for (unsigned i = 0; i < ACCESSES; i++) {
        bool is_conditional = pick(g, 4) == 0;
        ir_value condition = ir_op_const(b, IR_ILT, ir_get(b, a.sum), 0);

        ir_begin_if(b, is_conditional ? condition : ir_const(b, 1, true));
        emit_access(&a);
        ir_end(b);
    }

    visit_slices(&a, false);
    store_slot(b, 0, ir_get(b, a.sum));
}
