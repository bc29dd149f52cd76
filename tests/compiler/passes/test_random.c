/* Random programs must leave the same memory after preprocess and postprocess as before.
 *
 * A program has nested ifs, blocks, loops and breaks, subgroup operations, private arrays, and
 * accesses of every size that overlap and alias. Each lane writes only its own slice of memory, so
 * no program has a race. */
#include "compiler/ir/builder.h"
#include "compiler/opt/pipeline.h"
#include "tests/compiler/passes/world.h"
#include "tests/harness/check.h"

#include <stdio.h>
#include <stdlib.h>

#define BATCHES 8
#define PROGRAMS_IN_BATCH 250

#define LANES 8
#define SLICE_B 128
#define RESULTS_OFFSET_B (LANES * SLICE_B)
#define VARS 5
#define HALVES 4
#define MAX_DEPTH 5
#define MAX_STATEMENTS 50

static const uint32_t array_sizes_B[] = {64, 128};

struct generator {
    struct ir_builder *b;
    uint64_t seed;
    unsigned statements_left;

    ir_var vars[VARS];
    ir_var halves[HALVES];
    ir_label labels[2 * MAX_DEPTH];
    unsigned label_count;
    ir_value counters[MAX_DEPTH]; /* of the loops around, each below 4 */
    unsigned counter_count;
};

static uint32_t pick(struct generator *g, uint32_t count)
{
    return (uint32_t)(check_random(&g->seed) >> 8) % count;
}

static ir_value load_root(struct ir_builder *b, unsigned bits, uint32_t offset_B)
{
    struct ir_instr load = {.op = IR_LOAD, .flags = IR_REORDERABLE, .bits = bits, .align_B = 4};
    load.space = IR_SPACE_ROOT;
    load.offset_B = (int32_t)offset_B;
    return ir_emit(b, load);
}

static ir_value pick_value(struct generator *g)
{
    switch (pick(g, 8)) {
    case 0:
        return ir_u32(g->b, pick(g, 3));
    case 1:
        return load_root(g->b, 32, WORLD_NUMBERS + 4 * pick(g, 8));
    case 2:
        if (g->counter_count)
            return g->counters[pick(g, g->counter_count)];
        FALLTHROUGH;
    default:
        return ir_get(g->b, g->vars[pick(g, VARS)]);
    }
}

static ir_value pick_condition(struct generator *g)
{
    ir_value x = pick_value(g);
    if (pick(g, 2))
        return ir_op2(g->b, IR_ULT, x, pick_value(g));
    return ir_op_const(g->b, IR_IEQ, ir_op_const(g->b, IR_IAND, x, 1u << pick(g, 3)), 0);
}

static void mix_in(struct generator *g, ir_value value)
{
    static const enum ir_op ops[] = {IR_IADD, IR_IXOR, IR_ISUB};
    if (ir_bits(g->b, value) == 64)
        value = ir_op2(g->b, IR_IXOR, ir_low(g->b, value), ir_high(g->b, value));

    ir_var var = g->vars[pick(g, VARS)];
    ir_value old = ir_op_const(g->b, IR_IMUL, ir_get(g->b, var), 1 + 2 * pick(g, 2));
    value = ir_convert(g->b, IR_ZEXT, 32, value);
    ir_set(g->b, var, ir_op2(g->b, ops[pick(g, ARRAY_LENGTH(ops))], old, value));
}

static ir_value lane_times(struct ir_builder *b, uint32_t factor)
{
    return ir_op_const(b, IR_IMUL, ir_system(b, IR_SYSTEM_LOCAL_ID_X), factor);
}

static ir_value descriptor(struct ir_builder *b, uint32_t binding, ir_value element)
{
    struct ir_instr instr = {.op = IR_BUFFER, .bits = 32, .components = 4, .src = {element}};
    instr.binding = binding;
    return ir_emit(b, instr);
}

/* A multiple of `align_B` that is at most 24. Some hide their range from the compiler. */
static ir_value pick_index(struct generator *g, uint32_t align_B)
{
    struct ir_builder *b = g->b;
    ir_value index = ir_op_const(b, IR_IAND, pick_value(g), pick(g, 4));
    if (g->counter_count && pick(g, 2))
        index = g->counters[pick(g, g->counter_count)];
    else if (pick(g, 3) == 0)
        index = ir_op2(b, IR_IXOR, index, load_root(b, 32, WORLD_NUMBERS));
    return ir_op_const(b, IR_IMUL, index, align_B);
}

enum place {
    PLACE_OWN_BUFFER,
    PLACE_OWN_ADDRESS, /* the same bytes */
    PLACE_DIVERGENT_BUFFER,
    PLACE_SHARED,
    PLACE_SMALL_ARRAY,
    PLACE_LARGE_ARRAY,
    PLACE_WRITABLE_COUNT,
    PLACE_INPUT = PLACE_WRITABLE_COUNT,
    PLACE_COUNT,
};

/* An access with at least 64 bytes after the start of a place, of which `index` skips some. */
static struct ir_instr access_to(struct ir_builder *b, enum place place, ir_value index)
{
    struct ir_instr access = {.space = IR_SPACE_BUFFER};
    access.src[IR_OFFSET] = ir_op2(b, IR_IADD, lane_times(b, SLICE_B), index);

    switch (place) {
    case PLACE_OWN_BUFFER:
        access.src[IR_BASE] = descriptor(b, 1, ir_u32(b, 0));
        break;
    case PLACE_OWN_ADDRESS:
        access.space = IR_SPACE_GLOBAL;
        access.src[IR_BASE] = ir_op2(b, IR_IADD, load_root(b, 64, WORLD_ADDRESS_1),
                                     ir_convert(b, IR_ZEXT, 64, access.src[IR_OFFSET]));
        access.src[IR_OFFSET] = IR_NONE;
        break;
    case PLACE_DIVERGENT_BUFFER:
        access.src[IR_BASE] = descriptor(b, 2, ir_op_const(b, IR_IAND, lane_times(b, 1), 1));
        break;
    case PLACE_SHARED:
        access.space = IR_SPACE_SHARED;
        break;
    case PLACE_INPUT:
        access.flags = IR_NON_WRITABLE;
        access.src[IR_BASE] = descriptor(b, 0, ir_u32(b, 0));
        access.src[IR_OFFSET] = index;
        break;
    default:
        access.space = IR_SPACE_PRIVATE;
        access.variable = place - PLACE_SMALL_ARRAY;
        access.src[IR_OFFSET] = index;
        break;
    }
    return access;
}

static void emit_load(struct generator *g, struct ir_instr access, unsigned bits, unsigned count)
{
    access.op = IR_LOAD;
    access.bits = bits;
    access.components = count;

    ir_value loaded = ir_emit(g->b, access);
    for (unsigned i = 0; i < count; i++) {
        if (pick(g, 4))
            mix_in(g, ir_extract(g->b, loaded, i));
    }
}

static void emit_store(struct generator *g, struct ir_instr access, unsigned bits, unsigned count)
{
    ir_value values[IR_MAX_SOURCES];
    for (unsigned i = 0; i < count; i++)
        values[i] = ir_convert(g->b, IR_SEXT, bits, pick_value(g));

    access.op = IR_STORE;
    access.src[IR_DATA] = ir_vector(g->b, values, count);
    ir_emit(g->b, access);
}

/* A few accesses near each other, which is what the passes merge. */
static void emit_accesses(struct generator *g)
{
    enum place place = pick(g, PLACE_COUNT);
    uint32_t index_align_B = 1u << pick(g, 4);
    ir_value index = pick_index(g, index_align_B);
    bool stores = pick(g, 2);

    for (unsigned left = 1 + pick(g, 5); left; left--) {
        uint32_t component_B = 1u << pick(g, lowest_bit(index_align_B) + 1);
        unsigned count = 1 + pick(g, component_B == 8 ? 2 : 4);
        ir_value step = ir_u32(g->b, component_B * pick(g, 4));
        enum place here = pick(g, 6) ? place : pick(g, PLACE_COUNT);

        struct ir_instr access = access_to(g->b, here, ir_op2(g->b, IR_IADD, index, step));
        access.align_B = component_B;
        stores ^= pick(g, 5) == 0;
        if (stores && here < PLACE_WRITABLE_COUNT)
            emit_store(g, access, component_B * 8, count);
        else
            emit_load(g, access, component_B * 8, count);
    }
}

static void emit_atomic(struct generator *g)
{
    struct ir_instr atomic = access_to(g->b, pick(g, PLACE_SHARED + 1), pick_index(g, 8));
    atomic.op = IR_ATOMIC;
    atomic.bits = 32 << pick(g, 2);
    atomic.align_B = 8;
    atomic.atomic = pick(g, IR_ATOMIC_COMPARE_SWAP);
    atomic.src[IR_DATA] = ir_convert(g->b, IR_SEXT, atomic.bits, pick_value(g));
    mix_in(g, ir_emit(g->b, atomic));
}

static void emit_statements(struct generator *g, unsigned depth);

static void emit_body(struct generator *g, unsigned depth)
{
    emit_statements(g, depth + 1);
    if (g->label_count && pick(g, 4) == 0)
        ir_break(g->b, g->labels[g->label_count - 1 - pick(g, MIN(g->label_count, 2))]);
}

static void emit_if(struct generator *g, unsigned depth)
{
    ir_begin_if(g->b, pick_condition(g));
    emit_body(g, depth);
    if (pick(g, 2)) {
        ir_begin_else(g->b);
        emit_body(g, depth);
    }
    ir_end(g->b);
}

static void emit_block(struct generator *g, unsigned depth)
{
    g->labels[g->label_count++] = ir_begin_block(g->b);
    emit_statements(g, depth + 1);
    g->label_count--;
    ir_end(g->b);
}

static void emit_break_if(struct generator *g, ir_value condition, ir_label label)
{
    ir_begin_if(g->b, condition);
    ir_break(g->b, label);
    ir_end(g->b);
}

/* What is left of a return from an inner construct, once a function has a single exit. */
static void emit_flagged_exit(struct generator *g, unsigned depth)
{
    struct ir_builder *b = g->b;
    ir_var flag = ir_new_var(b, 1);
    ir_set(b, flag, ir_const(b, 1, 0));

    ir_label inner = ir_begin_block(b);
    ir_begin_if(b, pick_condition(g));
    ir_begin_if(b, pick_condition(g));
    emit_statements(g, depth + 1);
    ir_set(b, flag, ir_const(b, 1, 1));
    ir_break(b, inner);
    ir_end(b);
    emit_statements(g, depth + 1);
    ir_end(b);
    ir_end(b);

    emit_break_if(g, ir_get(b, flag), g->labels[pick(g, g->label_count)]);
}

static void emit_loop(struct generator *g, unsigned depth)
{
    static const unsigned flags[] = {0, 0, IR_UNROLL, IR_DONT_UNROLL};
    struct ir_builder *b = g->b;
    ir_value bound = pick(g, 2) ? ir_u32(b, pick(g, 5)) : ir_op_const(b, IR_IAND, pick_value(g), 3);
    ir_var counter = ir_new_var(b, 32);
    ir_set(b, counter, ir_u32(b, 0));

    ir_label loop = ir_begin_loop(b, flags[pick(g, ARRAY_LENGTH(flags))]);
    ir_value index = ir_get(b, counter);
    emit_break_if(g, ir_op2(b, IR_UGE, index, bound), loop);

    g->labels[g->label_count++] = loop;
    g->counters[g->counter_count++] = index;
    emit_block(g, depth);
    g->counter_count--;
    g->label_count--;

    ir_set(b, counter, ir_op_const(b, IR_IADD, index, 1));
    ir_end(b);
}

/* Halves stay positive, so that no NaN arises, whose payload could depend on operand order. */
static ir_value pick_half(struct generator *g)
{
    if (pick(g, 2))
        return ir_get(g->b, g->halves[pick(g, HALVES)]);

    ir_value word = ir_op_const(g->b, IR_IAND, pick_value(g), 0x03ff03ff);
    word = ir_op_const(g->b, IR_IOR, word, 0x3c003c00);
    return pick(g, 2) ? ir_low(g->b, word) : ir_high(g->b, word);
}

/* Like operations on several halves, which is what is paired. */
static void emit_half_arithmetic(struct generator *g)
{
    static const enum ir_op ops[] = {IR_FADD, IR_FMUL, IR_FFMA};
    enum ir_op op = ops[pick(g, ARRAY_LENGTH(ops))];
    ir_value common = pick_half(g);

    for (unsigned i = 0; i < HALVES; i++) {
        ir_value factor = op == IR_FFMA ? ir_float(g->b, 16, 0.125) : IR_NONE;
        ir_value other = pick(g, 6) ? common : pick_half(g);
        ir_value old = ir_get(g->b, g->halves[i]);
        ir_set(g->b, g->halves[i],
               factor ? ir_op3(g->b, op, other, factor, old) : ir_op2(g->b, op, old, other));
    }

    if (pick(g, 2))
        mix_in(g, ir_pack(g->b, ir_get(g->b, g->halves[0]), ir_get(g->b, g->halves[1])));
}

static void emit_simple_statement(struct generator *g)
{
    switch (pick(g, 10)) {
    case 0:
        mix_in(g, ir_ballot(g->b, pick_condition(g)));
        break;
    case 1:
        mix_in(g, ir_op1(g->b, IR_READ_FIRST, pick_value(g)));
        break;
    case 7:
        emit_atomic(g);
        break;
    case 2:
    case 3:
    case 4:
        emit_accesses(g);
        break;
    case 5:
    case 6:
        emit_half_arithmetic(g);
        break;
    default:
        mix_in(g, pick_value(g));
        break;
    }
}

static void emit_statements(struct generator *g, unsigned depth)
{
    for (unsigned left = depth ? pick(g, 4) : 8; left && g->statements_left; left--) {
        uint32_t kind = depth < MAX_DEPTH ? pick(g, 12) : UINT32_MAX;
        g->statements_left--;

        if (kind < 3)
            emit_if(g, depth);
        else if (kind == 3)
            emit_block(g, depth);
        else if (kind == 4 || kind == 5)
            emit_loop(g, depth);
        else if (kind == 6 && g->label_count)
            emit_break_if(g, pick_condition(g), g->labels[g->label_count - 1]);
        else if (kind == 7 && g->label_count)
            emit_flagged_exit(g, depth);
        else
            emit_simple_statement(g);
    }
}

/* Fills, or reads, the first 64 bytes of each place that is not a buffer. */
static void visit_local_memory(struct generator *g, bool fill)
{
    for (enum place place = PLACE_SHARED; place <= PLACE_LARGE_ARRAY; place++) {
        for (uint32_t offset_B = 0; offset_B < 64; offset_B += 16) {
            struct ir_instr access = access_to(g->b, place, ir_u32(g->b, offset_B));
            access.align_B = 8;
            if (fill)
                emit_store(g, access, 32, 4);
            else
                emit_load(g, access, 32, 4);
        }
    }
}

static struct ir_shader *generate(struct compile *compile, const void *argument)
{
    struct ir_shader *shader = ir_shader_create(compile);
    shader->workgroup_size[0] = LANES;
    shader->subgroup_size = compile->input->subgroup_size;
    shader->shared_B = LANES * SLICE_B;
    for (unsigned i = 0; i < ARRAY_LENGTH(array_sizes_B); i++)
        *ARRAY_ADD(&compile->arena, &shader->variables) =
            (struct ir_variable){.size_B = array_sizes_B[i], .align_B = 8};

    struct ir_builder *b = ir_builder_begin(shader);
    struct generator g = {b, *(const uint64_t *)argument, .statements_left = MAX_STATEMENTS};
    for (unsigned i = 0; i < VARS; i++) {
        g.vars[i] = ir_new_var(b, 32);
        ir_set(b, g.vars[i], i < 2 ? load_root(b, 32, WORLD_NUMBERS + 12) : lane_times(b, i * i));
    }

    for (unsigned i = 0; i < HALVES; i++) {
        g.halves[i] = ir_new_var(b, 16);
        ir_set(b, g.halves[i], ir_float(b, 16, 1 + i / 8.0));
    }

    visit_local_memory(&g, true);
    emit_statements(&g, 0);
    visit_local_memory(&g, false);
    for (unsigned i = 0; i < HALVES; i++)
        mix_in(&g, ir_get(b, g.halves[i]));

    for (unsigned i = 0; i < VARS; i++) {
        struct ir_instr store = access_to(b, PLACE_OWN_BUFFER, ir_u32(b, RESULTS_OFFSET_B + i * 4));
        store.op = IR_STORE;
        store.align_B = 4;
        store.src[IR_DATA] = ir_get(b, g.vars[i]);
        ir_emit(b, store);
    }
    ir_builder_finish(b);
    return shader;
}

static void optimise(struct ir_shader *shader, MAYBE_UNUSED const void *argument)
{
    preprocess(shader);
    world_postprocess(shader);
}

static void run_batch(const void *argument)
{
    static const uint32_t switches[] = {
        COMPILER_NO_ACCESS,        COMPILER_NO_SCRATCH,    COMPILER_NO_SCRATCH_TO_VAR,
        COMPILER_NO_GLOBAL_ACCESS, COMPILER_NO_PREPROCESS, COMPILER_NO_POSTPROCESS,
    };
    uint64_t first = (uintptr_t)argument * PROGRAMS_IN_BATCH + 1;

    for (uint64_t seed = first; seed < first + PROGRAMS_IN_BATCH; seed++) {
        char name[32];
        snprintf(name, sizeof(name), "seed %u", (unsigned)seed);

        uint64_t off = seed % (3 * ARRAY_LENGTH(switches) + 1);
        struct world_case test = {
            .name = name,
            .plain = seed % 2 == 0,
            .debug = off < ARRAY_LENGTH(switches) ? switches[off] : 0,
            .robust = seed % 3 == 0,
            .make = generate,
            .transform = optimise,
            .argument = &seed,
        };
        free(world_compare(&test));
    }
}

TEST_LIST(add_batches)
{
    static char names[BATCHES][32];
    for (uintptr_t batch = 0; batch < BATCHES; batch++) {
        snprintf(names[batch], sizeof(names[batch]), "random_programs_%u", (unsigned)batch);
        check_add(names[batch], run_batch, (const void *)batch);
    }
}
