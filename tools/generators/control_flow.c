/* Random nests of ifs, blocks, loops, breaks and returns, with uniform and divergent conditions.
 * Words, booleans and wide values cross them in variables, and subgroup operations observe which
 * lanes are active along the way. */
#include "tools/generators/generator.h"

#define DEEP_LEVELS 24
#define MAX_DEPTH 5
#define MAX_STATEMENTS 40
#define WORDS 6
#define UNIFORM_WORDS 3 /* they start uniform */
#define FLAGS 3

struct program {
    struct generator *g;
    struct ir_builder *b;
    unsigned statements_left;

    ir_var words[WORDS];
    ir_var flags[FLAGS];
    ir_var wide;
    ir_label labels[2 * MAX_DEPTH + 1];
    unsigned label_count;
};

static ir_value pick_word(struct program *p, bool wants_uniform)
{
    switch (pick(p->g, 6)) {
    case 0:
        return ir_u32(p->b, pick(p->g, 4));
    case 1:
        return load_root(p->b, 32, LAUNCH_RANDOM + 4 * pick(p->g, LAUNCH_RANDOM_WORDS));
    default:
        return ir_get(p->b, p->words[pick(p->g, wants_uniform ? UNIFORM_WORDS : WORDS)]);
    }
}

static ir_value pick_condition(struct program *p)
{
    static const enum ir_op logic[] = {IR_IAND, IR_IOR, IR_IXOR};
    struct ir_builder *b = p->b;
    ir_value x = pick_word(p, pick(p->g, 3) == 0);

    switch (pick(p->g, 9)) {
    case 0:
        return ir_get(b, PICK_FROM(p->g, p->flags));
    case 1:
        return ir_op1(b, IR_INOT, pick_condition(p));
    case 2:
        x = pick_condition(p);
        return ir_op2(b, PICK_FROM(p->g, logic), x, pick_condition(p));
    case 3:
        x = ir_convert(b, IR_U2F, 32, ir_op_const(b, IR_IAND, x, 7));
        return ir_op2(b, IR_FLT, x, ir_float(b, 32, pick(p->g, 8)));
    case 4:
        /* Often true for all of a wave or for none of it, which empties EXEC. */
        return ir_op_const(b, IR_ULT, lane_index(b), 16 * pick(p->g, 8) + 1);
    case 5:
        return ir_op2(b, IR_ULT, x, pick_word(p, true));
    default:
        return ir_op_const(b, IR_IEQ, ir_op_const(b, IR_IAND, x, 1U << pick(p->g, 4)), 0);
    }
}

static void mix_into(struct program *p, unsigned word, ir_value value)
{
    if (ir_bits(p->b, value) == 64)
        value = ir_op2(p->b, IR_IADD, ir_low(p->b, value), ir_high(p->b, value));

    ir_value old = ir_op_const(p->b, IR_IMUL, ir_get(p->b, p->words[word]), 5);
    ir_set(p->b, p->words[word], ir_op2(p->b, IR_IADD, old, value));
}

static void mix_in(struct program *p, ir_value value)
{
    mix_into(p, UNIFORM_WORDS + pick(p->g, WORDS - UNIFORM_WORDS), value);
}

static void emit_reduction(struct program *p)
{
    static const enum ir_op kinds[] = {IR_REDUCE, IR_REDUCE, IR_INCLUSIVE_SCAN, IR_EXCLUSIVE_SCAN};
    static const enum ir_op ops[] = {IR_IADD, IR_IMUL, IR_UMIN, IR_IMAX, IR_IAND,
                                     IR_IOR,  IR_IXOR, IR_FADD, IR_FMIN, IR_FMAX};

    struct ir_instr instr = {.op = PICK_FROM(p->g, kinds), .src = {pick_word(p, false)}};
    instr.reduction.op = PICK_FROM(p->g, ops);
    if (instr.op == IR_REDUCE)
        instr.reduction.cluster = p->b->shader->subgroup_size >> pick(p->g, 2) * pick(p->g, 6);

    if (ir_ops[instr.reduction.op].properties & IR_IS_FLOAT)
        instr.src[0] = ir_convert(p->b, IR_U2F, 32, ir_op_const(p->b, IR_IAND, instr.src[0], 255));
    if (instr.reduction.op == IR_IMUL)
        instr.src[0] = ir_op_const(p->b, IR_IOR, instr.src[0], 1);

    ir_value result = ir_emit(p->b, instr);
    if (instr.reduction.op == IR_FADD)
        result = ir_convert(p->b, IR_F2I, 32, result);
    mix_in(p, result);
}

/* Only what comes from an active lane counts. */
static void emit_shuffle(struct program *p)
{
    static const enum ir_op ops[] = {IR_SHUFFLE, IR_SHUFFLE_XOR, IR_QUAD_BROADCAST};
    struct ir_builder *b = p->b;
    unsigned size = b->shader->subgroup_size;
    struct ir_instr instr = {.op = PICK_FROM(p->g, ops), .src = {pick_word(p, false)}};
    ir_value lane = ir_system(b, IR_SYSTEM_LANE_ID);

    if (instr.op == IR_SHUFFLE) {
        ir_value given = ir_op_const(b, IR_IAND, pick_word(p, false), (size >> pick(p->g, 3)) - 1);
        lane = pick(p->g, 2) ? given : ir_op2(b, IR_IXOR, lane, given);
        instr.src[1] = lane;
    } else if (instr.op == IR_SHUFFLE_XOR) {
        instr.index = pick(p->g, 2) ? pick(p->g, size) : size >> (1 + pick(p->g, 3));
        lane = ir_op_const(b, IR_IXOR, lane, instr.index);
    } else {
        instr.index = pick(p->g, 4);
        lane = ir_op_const(b, IR_IOR, ir_op_const(b, IR_IAND, lane, ~3U), instr.index);
    }

    ir_value active = ir_op2(b, IR_USHR, ir_ballot(b, ir_const(b, 1, true)), lane);
    ir_value is_active = ir_op_const(b, IR_INE, ir_op_const(b, IR_IAND, active, 1), 0);
    ir_value read = ir_emit(b, instr);
    if (pick(p->g, 2))
        read = ir_op2(b, IR_IADD, instr.src[0], read);
    mix_in(p, ir_select(b, is_active, read, ir_u32(b, 0)));
}

static void emit_subgroup_operation(struct program *p)
{
    struct ir_builder *b = p->b;
    ir_value mask = ir_ballot(b, pick_condition(p));

    switch (pick(p->g, 7)) {
    case 0:
        mix_in(p, mask);
        break;
    case 1:
        mix_in(p, ir_op1(b, IR_COUNT_BELOW, mask));
        break;
    case 2:
        mix_into(p, pick(p->g, WORDS), ir_op1(b, IR_READ_FIRST, pick_word(p, false)));
        break;
    case 3:
        mask = ir_op2(b, IR_ISHL, mask, pick_word(p, pick(p->g, 2)));
        ir_set(b, PICK_FROM(p->g, p->flags), ir_op1(b, IR_INVERSE_BALLOT, mask));
        break;
    case 4:
        emit_shuffle(p);
        break;
    default:
        emit_reduction(p);
    }
}

/* A uniform load whose address is unmapped unless some lane asks for it. */
static void emit_guarded_load(struct program *p)
{
    struct ir_builder *b = p->b;
    ir_value condition = pick_condition(p);
    ir_value is_wanted = ir_op_const(b, IR_INE, ir_ballot(b, condition), 0);
    ir_value address =
        ir_select(b, is_wanted, load_root(b, 64, LAUNCH_INPUT_ADDRESS), ir_const(b, 64, 0));

    ir_begin_if(b, condition);
    mix_in(p, ir_emit(b, (struct ir_instr){
                             .op = IR_LOAD,
                             .flags = IR_REORDERABLE,
                             .bits = 32,
                             .space = IR_SPACE_GLOBAL,
                             .align_B = 4,
                             .src = {address},
                         }));
    ir_end(b);
}

/* A uniform value that only some lanes have, and that only they go on to use. */
static void emit_partial_value(struct program *p)
{
    struct ir_builder *b = p->b;
    ir_value condition = pick_condition(p);
    ir_var partial = ir_new_var(b, 32);

    ir_begin_if(b, condition);
    ir_value offset = ir_op_const(b, IR_IAND, pick_word(p, true), 0xfc);
    ir_set(b, partial, ir_convert(b, IR_U2F, 32, load_input(b, 32, offset)));
    ir_end(b);

    ir_value used = ir_op_const(b, IR_IMUL, ir_get(b, partial), 3);
    mix_in(p, ir_select(b, condition, used, ir_u32(b, 0)));
}

static void emit_simple_statement(struct program *p)
{
    struct ir_builder *b = p->b;
    ir_value value = pick_word(p, pick(p->g, 2));

    switch (pick(p->g, 13)) {
    case 0:
        ir_set(b, PICK_FROM(p->g, p->flags), pick_condition(p));
        break;
    case 1:
        ir_set(b, PICK_FROM(p->g, p->flags), ir_const(b, 1, pick(p->g, 2)));
        break;
    case 2:
        mix_into(p, pick(p->g, UNIFORM_WORDS), pick_word(p, true));
        break;
    case 3:
        /* A uniform value that is made in a VGPR. */
        value = ir_op_const(b, IR_IAND, pick_word(p, true), 255);
        ir_set(b, p->words[pick(p->g, UNIFORM_WORDS)], ir_convert(b, IR_U2F, 32, value));
        break;
    case 4:
        value = ir_convert(b, IR_SEXT, 64, value);
        ir_set(b, p->wide, ir_op2(b, IR_IADD, ir_get(b, p->wide), value));
        break;
    case 5:
        store_slot(b, WORDS + FLAGS + 1 + pick(p->g, 8), value);
        break;
    case 6:
        emit_guarded_load(p);
        break;
    case 7:
    case 8:
        emit_subgroup_operation(p);
        break;
    case 9:
        ir_set(b, PICK_FROM(p->g, p->words), value);
        break;
    case 10:
        emit_partial_value(p);
        break;
    default:
        mix_in(p, value);
    }
}

static void emit_statements(struct program *p, unsigned depth);

static void emit_side(struct program *p, unsigned depth)
{
    if (pick(p->g, 4))
        emit_statements(p, depth + 1);
    if (pick(p->g, 3) == 0)
        ir_break(p->b, p->labels[p->label_count - 1 - pick(p->g, MIN(p->label_count, 3))]);
}

static void emit_if(struct program *p, unsigned depth)
{
    ir_begin_if(p->b, pick_condition(p));
    emit_side(p, depth);
    if (pick(p->g, 2)) {
        ir_begin_else(p->b);
        emit_side(p, depth);
    }
    ir_end(p->b);
}

static void emit_block(struct program *p, unsigned depth)
{
    p->labels[p->label_count++] = ir_begin_block(p->b);
    emit_statements(p, depth + 1);
    p->label_count--;
    ir_end(p->b);
}

static void emit_loop(struct program *p, unsigned depth)
{
    struct ir_builder *b = p->b;
    ir_value bound = ir_op_const(b, IR_IAND, pick_word(p, pick(p->g, 2)), 3);
    bool tests_first = pick(p->g, 2);
    ir_var counter = ir_new_var(b, 32);
    ir_set(b, counter, ir_u32(b, 0));

    ir_label loop = ir_begin_loop(b, IR_DONT_UNROLL);
    p->labels[p->label_count++] = loop;
    if (!tests_first)
        emit_block(p, depth);

    ir_begin_if(b, ir_op2(b, IR_UGE, ir_get(b, counter), bound));
    ir_break(b, loop);
    ir_end(b);

    if (tests_first)
        emit_block(p, depth);
    ir_set(b, counter, ir_op_const(b, IR_IADD, ir_get(b, counter), 1));
    p->label_count--;
    ir_end(b);
}

static void emit_statements(struct program *p, unsigned depth)
{
    for (unsigned left = 1 + pick(p->g, depth ? 3 : 6); left && p->statements_left; left--) {
        uint32_t kind = depth < MAX_DEPTH ? pick(p->g, 10) : UINT32_MAX;
        p->statements_left--;

        if (kind < 3)
            emit_if(p, depth);
        else if (kind == 3)
            emit_block(p, depth);
        else if (kind == 4)
            emit_loop(p, depth);
        else
            emit_simple_statement(p);
    }
}

static void store_variables(struct program *p)
{
    for (unsigned i = 0; i < WORDS; i++)
        store_slot(p->b, i, ir_get(p->b, p->words[i]));
    for (unsigned i = 0; i < FLAGS; i++)
        store_slot(p->b, WORDS + i, ir_get(p->b, p->flags[i]));
    store_slot(p->b, WORDS + FLAGS, ir_get(p->b, p->wide));
}

void generate_control_flow(struct generator *g)
{
    struct ir_builder *b = g->b;
    struct program p = {.g = g, .b = b, .statements_left = MAX_STATEMENTS};

    for (unsigned i = 0; i < WORDS; i++) {
        p.words[i] = ir_new_var(b, 32);
        ir_set(b, p.words[i],
               i < UNIFORM_WORDS ? load_root(b, 32, LAUNCH_RANDOM + 4 * i) : load_slot(b, 32, i));
    }
    for (unsigned i = 0; i < FLAGS; i++) {
        p.flags[i] = ir_new_var(b, 1);
        ir_set(b, p.flags[i], ir_const(b, 1, i % 2));
    }
    p.wide = ir_new_var(b, 64);
    ir_set(b, p.wide, load_root(b, 64, LAUNCH_RANDOM));

    /* A break from the outer block is a return. Control flow may also be what ends the shader. */
    p.labels[p.label_count++] = ir_begin_block(b);
    emit_block(&p, 0);
    store_variables(&p);
    if (pick(g, 2))
        emit_statements(&p, 1);
    ir_end(b);
}

/* Each level takes out one lane, and counts who is back after it. There are more levels than NVIDIA
 * has convergence barriers, and lanes return from the innermost half of the time. */
void generate_deep_nest(struct generator *g)
{
    struct ir_builder *b = g->b;
    ir_var sum = ir_new_var(b, 32);
    ir_set(b, sum, load_slot(b, 32, 0));

    ir_label function = ir_begin_block(b);
    for (unsigned level = 0; level < DEEP_LEVELS; level++)
        ir_begin_if(b, ir_op_const(b, IR_INE, ir_system(b, IR_SYSTEM_LANE_ID), level));

    store_slot(b, 1, ir_get(b, sum));
    if (pick(g, 2)) {
        ir_begin_if(b, ir_op_const(b, IR_ILT, ir_get(b, sum), 0));
        ir_break(b, function);
        ir_end(b);
    }

    for (unsigned level = 0; level < DEEP_LEVELS; level++) {
        ir_end(b);
        ir_value active = ir_op1(b, IR_BIT_COUNT, ir_ballot(b, ir_const(b, 1, true)));
        ir_set(b, sum, ir_op2(b, IR_IADD, ir_op_const(b, IR_IMUL, ir_get(b, sum), 3), active));
    }

    store_slot(b, 0, ir_get(b, sum));
    ir_end(b);
}
