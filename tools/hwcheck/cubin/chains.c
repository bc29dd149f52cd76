/* Dependent instructions, back to back, so that a stall count that is too short gives a stale
 * value.
 *
 * A link makes a word from a word with one kind of instruction, and changes it in many lanes, so
 * that a stale value shows. A kernel has one producer, and puts each consumer after it in turn. One
 * warp runs it, since other warps would fill the gaps, and the scheduler is off, which would do so
 * too. The pairs are in a loop, so that they also run from a warm instruction cache. */
#include "hw/nv/isa/isa.h"
#include "tools/hwcheck/cubin/kernels.h"

#define TRIPS 5

/* A word with these bits is a normal float, and so are its halves. */
#define VARYING_BITS 0x03ff03ff
#define FIXED_BITS 0x3c003c00
#define MIDDLE (FIXED_BITS + VARYING_BITS / 2)

/* A small number that the compiler cannot see. */
static ir_value hidden(struct ir_builder *b, unsigned number)
{
    return load_root(b, 32, LAUNCH_NUMBERS + 4 * number);
}

static ir_value link_add(struct ir_builder *b, ir_value x)
{
    return ir_op2(b, IR_IADD, x, hidden(b, 5));
}

static ir_value link_logic(struct ir_builder *b, ir_value x)
{
    return ir_op2(b, IR_IXOR, x, hidden(b, 7));
}

static ir_value link_shift(struct ir_builder *b, ir_value x)
{
    return ir_op2(b, IR_USHR, x, hidden(b, 1));
}

static ir_value link_permute(struct ir_builder *b, ir_value x)
{
    return ir_pack(b, ir_high(b, x), ir_low(b, x));
}

static ir_value link_minimum(struct ir_builder *b, ir_value x)
{
    return ir_op_const(b, IR_UMIN, x, MIDDLE);
}

static ir_value link_shift_add(struct ir_builder *b, ir_value x)
{
    return ir_op2(b, IR_IADD, ir_op_const(b, IR_ISHL, x, 31), x);
}

static ir_value link_multiply(struct ir_builder *b, ir_value x)
{
    return ir_op2(b, IR_IMUL, x, ir_op_const(b, IR_IOR, hidden(b, 1), 1U << 31));
}

static ir_value link_multiply_high(struct ir_builder *b, ir_value x)
{
    return ir_op2(b, IR_UMUL_HIGH, x, ir_op1(b, IR_INOT, hidden(b, 0)));
}

static ir_value link_multiply_wide(struct ir_builder *b, ir_value x)
{
    ir_value factor = ir_convert(b, IR_ZEXT, 64, ir_op1(b, IR_INOT, hidden(b, 2)));
    ir_value product = ir_op2(b, IR_IMUL, ir_convert(b, IR_ZEXT, 64, x), factor);
    return ir_high(b, ir_op2(b, IR_IADD, product, load_root(b, 64, LAUNCH_NUMBERS)));
}

/* The carry passes through a predicate. */
static ir_value link_add_wide(struct ir_builder *b, ir_value x)
{
    ir_value addend = ir_pack(b, ir_u32(b, -MIDDLE), hidden(b, 2));
    return ir_high(b, ir_op2(b, IR_IADD, ir_pack(b, x, x), addend));
}

static ir_value link_dot(struct ir_builder *b, ir_value x)
{
    return ir_op3(b, IR_UDOT4, x, hidden(b, 1), x);
}

static ir_value link_compare(struct ir_builder *b, ir_value x)
{
    ir_value is_less = ir_op_const(b, IR_ULT, x, MIDDLE);
    return ir_select(b, is_less, x, hidden(b, 6));
}

static ir_value link_float_multiply(struct ir_builder *b, ir_value x)
{
    return ir_op2(b, IR_FMUL, x, ir_float(b, 32, 4));
}

static ir_value link_float_fuse(struct ir_builder *b, ir_value x)
{
    return ir_op3(b, IR_FFMA, x, ir_float(b, 32, 4), hidden(b, 0));
}

static ir_value link_float_minimum(struct ir_builder *b, ir_value x)
{
    return ir_op2(b, IR_FMIN, x, ir_float(b, 32, 0.125));
}

static ir_value link_float_compare(struct ir_builder *b, ir_value x)
{
    return ir_select(b, ir_op2(b, IR_FLT, x, ir_float(b, 32, 0.125)), x, hidden(b, 4));
}

static ir_value link_halves(struct ir_builder *b, ir_value x)
{
    return ir_op3(b, IR_FFMA_PAIR, x, ir_u32(b, FIXED_BITS / 2), x);
}

static ir_value link_doubles(struct ir_builder *b, ir_value x)
{
    return ir_high(b, ir_op2(b, IR_FMUL, ir_pack(b, hidden(b, 0), x), ir_float(b, 64, 4)));
}

static ir_value link_count(struct ir_builder *b, ir_value x)
{
    return ir_op1(b, IR_BIT_COUNT, x);
}

static ir_value link_convert(struct ir_builder *b, ir_value x)
{
    return ir_convert(b, IR_U2F, 32, x);
}

static ir_value link_shuffle(struct ir_builder *b, ir_value x)
{
    return ir_emit(b, (struct ir_instr){.op = IR_SHUFFLE_XOR, .src = {x}, .index = 1});
}

static ir_value link_vote(struct ir_builder *b, ir_value x)
{
    return ir_ballot(b, ir_op_const(b, IR_ULT, x, MIDDLE));
}

/* The word decides a guard or a branch, and is the data of a store. */
static ir_value link_branch(struct ir_builder *b, ir_value x)
{
    ir_var result = ir_new_var(b, 32);

    ir_set(b, result, x);
    ir_begin_if(b, ir_op_const(b, IR_ULT, x, MIDDLE));
    store_slot(b, SLOTS - 1, x);
    ir_set(b, result, link_add(b, x));
    ir_end(b);
    return ir_get(b, result);
}

static const struct link {
    const char *name;
    ir_value (*emit)(struct ir_builder *b, ir_value x);
} links[] = {
    {"add", link_add},
    {"logic", link_logic},
    {"shift", link_shift},
    {"permute", link_permute},
    {"minimum", link_minimum},
    {"shift_add", link_shift_add},
    {"multiply", link_multiply},
    {"multiply_high", link_multiply_high},
    {"multiply_wide", link_multiply_wide},
    {"add_wide", link_add_wide},
    {"dot", link_dot},
    {"compare", link_compare},
    {"float_multiply", link_float_multiply},
    {"float_fuse", link_float_fuse},
    {"float_minimum", link_float_minimum},
    {"float_compare", link_float_compare},
    {"halves", link_halves},
    {"doubles", link_doubles},
    {"count", link_count},
    {"convert", link_convert},
    {"shuffle", link_shuffle},
    {"vote", link_vote},
    {"branch", link_branch},
};

_Static_assert(TRIPS *ARRAY_LENGTH(links) * NV_WARP_LANES <= BUFFER_WORDS - MAX_LANES,
               "the results leave the last slot to link_branch");
_Static_assert(ARRAY_LENGTH(links) <= LAUNCH_RANDOM_WORDS, "each consumer has a word of the root");

/* Results are stored in the order of time, so the first wrong one names the pair at fault. */
static void store_result(struct ir_builder *b, ir_value trip, unsigned consumer, ir_value result)
{
    ir_value row = ir_op_const(b, IR_IMUL, trip, ARRAY_LENGTH(links));
    ir_value word = ir_op2(b, IR_IADD, ir_op_const(b, IR_IMUL, row, NV_WARP_LANES), lane_index(b));
    struct ir_instr store = {.op = IR_STORE, .space = IR_SPACE_BUFFER, .align_B = 4};

    store.offset_B = (int32_t)(consumer * NV_WARP_LANES * SLOT_B);
    store.src[IR_BASE] = buffer_descriptor(b, 1);
    store.src[IR_OFFSET] = ir_op_const(b, IR_IMUL, word, SLOT_B);
    store.src[IR_DATA] = result;
    ir_emit(b, store);
}

/* The bits of a NaN's result are not defined, so floats follow only what cannot make one. */
static bool may_follow(const struct link *producer, const struct link *consumer)
{
    bool reads_floats =
        strncmp(consumer->name, "float", strlen("float")) == 0 || consumer->emit == link_doubles;

    if (producer->emit == link_vote)
        return !reads_floats && consumer->emit != link_halves;
    return producer->emit != link_convert || consumer->emit != link_halves;
}

static ir_value emit_pair(struct ir_builder *b, const struct link *producer, unsigned consumer,
                          ir_value x)
{
    if (!may_follow(producer, &links[consumer]))
        return x;

    x = ir_op_const(b, IR_IOR, ir_op_const(b, IR_IAND, x, VARYING_BITS), FIXED_BITS);
    return links[consumer].emit(b, producer->emit(b, x));
}

static struct ir_shader *make_chain(struct compile *compile, const void *producer)
{
    struct ir_builder *b = begin_shader(compile, compile->input->subgroup_size);
    ir_var sum = ir_new_var(b, 32);
    ir_var trip = ir_new_var(b, 32);

    b->float_flags = IR_EXACT;
    ir_set(b, sum, load_slot(b, 32, 0));
    ir_set(b, trip, ir_u32(b, 0));

    ir_label loop = ir_begin_loop(b, IR_DONT_UNROLL);
    for (unsigned consumer = 0; consumer < ARRAY_LENGTH(links); consumer++) {
        ir_value result = emit_pair(b, producer, consumer, ir_get(b, sum));

        store_result(b, ir_get(b, trip), consumer, result);
        ir_set(b, sum, ir_op2(b, IR_IADD, ir_op_const(b, IR_IMUL, ir_get(b, sum), 3), result));
    }

    ir_set(b, trip, ir_op_const(b, IR_IADD, ir_get(b, trip), 1));
    ir_begin_if(b, ir_op_const(b, IR_UGE, ir_get(b, trip), TRIPS));
    ir_break(b, loop);
    ir_end(b);
    ir_end(b);
    return finish_shader(b);
}

/* The pairs start from the root, so those links that can run on the uniform datapath do. */
static struct ir_shader *make_uniform_pairs(struct compile *compile, const void *producer)
{
    struct ir_builder *b = begin_shader(compile, compile->input->subgroup_size);

    b->float_flags = IR_EXACT;
    for (unsigned consumer = 0; consumer < ARRAY_LENGTH(links); consumer++) {
        ir_value x = load_root(b, 32, LAUNCH_RANDOM + 4 * consumer);
        store_result(b, ir_u32(b, 0), consumer, emit_pair(b, producer, consumer, x));
    }
    return finish_shader(b);
}

static void explain(const void *argument, size_t word, FILE *stream)
{
    const struct link *producer = argument;
    size_t row = word / NV_WARP_LANES;

    if (row < TRIPS * ARRAY_LENGTH(links))
        fprintf(stream, "trip %zu, %s then %s, lane %zu", row / ARRAY_LENGTH(links), producer->name,
                links[row % ARRAY_LENGTH(links)].name, word % NV_WARP_LANES);
    else
        fprintf(stream, "the store of a branch");
}

void list_chains(kernel_visitor *visit, void *context)
{
    for (size_t i = 0; i < 2 * ARRAY_LENGTH(links); i++) {
        bool is_uniform = i >= ARRAY_LENGTH(links);
        const struct link *producer = &links[i % ARRAY_LENGTH(links)];
        struct kernel kernel = {
            .make = is_uniform ? make_uniform_pairs : make_chain,
            .argument = producer,
            .debug = COMPILER_NO_SCHEDULE,
            .explain = explain,
        };

        snprintf(kernel.name, sizeof(kernel.name), "%s%s", producer->name,
                 is_uniform ? ".uniform" : "");
        visit(&kernel, context);
    }
}
