#include "icd/nv/graphics.h"
#include "icd/nv/macro_builder.h"

/* The firmware takes its arguments in the first scratch words, and answers in the very first. A
 * further one says whether it answers at all. */
enum {
    FIRMWARE_REPLY = 0,
    FIRMWARE_KIND = 26,
    FIRMWARE_KIND_THAT_REPLIES = 2,
    FIRMWARE_PATIENCE = 10,
};

static void select_root(struct macro_builder *m)
{
    macro_take(m);
    struct macro_value high = macro_recall(m, NV_SCRATCH(NV_SCRATCH_ROOT_HIGH));
    struct macro_value low = macro_recall(m, NV_SCRATCH(NV_SCRATCH_ROOT_LOW));

    macro_send(m, NVC597_SET_CONSTANT_BUFFER_SELECTOR_A, MACRO_NUMBER(COMPILER_MAX_ROOT_B));
    macro_send_next(m, high);
    macro_send_next(m, low);
}

static void increment(struct macro_builder *m, struct macro_value counter)
{
    macro_assign(m, counter, MME_ADD, counter, MACRO_NUMBER(1));
}

/* The code up to macro_end_if runs unless the address is 0. */
static uint32_t test_address(struct macro_builder *m, struct macro_wide address)
{
    struct macro_value any_bit = macro_compute(m, MME_OR, address.high, address.low);
    return macro_test(m, false, any_bit, MME_BEQ, MACRO_ZERO);
}

/* ---- Draws ---- */

/* Takes a VkDrawIndirectCommand or a VkDrawIndexedIndirectCommand. */
static void draw_one(struct macro_builder *m, bool is_indexed, struct macro_value draw_index)
{
    struct macro_value count = macro_take(m);
    struct macro_value instance_count = macro_take(m);
    struct macro_value first = macro_take(m);
    struct macro_value base_vertex = is_indexed ? macro_take(m) : first;
    struct macro_value base_instance = macro_take(m);
    struct macro_value index_bias = is_indexed ? base_vertex : MACRO_ZERO;

    macro_send(m, NVC597_LOAD_CONSTANT_BUFFER_OFFSET,
               MACRO_NUMBER(offsetof(struct root, base_vertex)));
    macro_send_next(m, base_vertex);
    macro_send_next(m, base_instance);
    macro_send_next(m, draw_index);

    macro_send(m, NVC597_SET_VERTEX_ID_BASE, index_bias);
    macro_send(m, NVC597_SET_GLOBAL_BASE_VERTEX_INDEX, index_bias);
    macro_send_next(m, base_instance);

    macro_send(m, NVC597_SET_DRAW_CONTROL_B, instance_count);
    macro_send(
        m, is_indexed ? NVC597_DRAW_INDEX_BUFFER_BEGIN_END_A : NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_A,
        first);
    macro_send_next(m, count);
}

static void limit_to_count(struct macro_builder *m, struct macro_value draw_count,
                           struct macro_wide address)
{
    uint32_t has_count = test_address(m, address);

    macro_fetch(m, address, 1);
    struct macro_value count = macro_take(m);
    uint32_t is_fewer = macro_test(m, true, count, MME_BLTU, draw_count);
    macro_assign(m, draw_count, MME_ADD, count, MACRO_ZERO);
    macro_end_if(m, is_fewer);

    macro_end_if(m, has_count);
}

static void draw_all(struct macro_builder *m, bool is_indexed)
{
    size_t command_B =
        is_indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
    struct macro_wide address = macro_take_address(m);
    struct macro_wide stride = {MACRO_ZERO, macro_take(m)};
    struct macro_value draw_count = macro_take(m);
    limit_to_count(m, draw_count, macro_take_address(m));

    struct macro_value draw_index = macro_compute(m, MME_ADD, MACRO_ZERO, MACRO_ZERO);
    uint32_t loop = macro_test(m, true, draw_index, MME_BLTU, draw_count);
    macro_fetch(m, address, command_B / sizeof(uint32_t));
    draw_one(m, is_indexed, draw_index);
    macro_add_wide(m, address, stride);
    increment(m, draw_index);
    macro_end_while(m, loop);
}

static void draw_indirect(struct macro_builder *m)
{
    draw_all(m, false);
}

static void draw_indexed_indirect(struct macro_builder *m)
{
    draw_all(m, true);
}

/* DRAW_AUTO has no form that repeats for instances. */
static void draw_from_feedback(struct macro_builder *m)
{
    struct macro_value instance_count = macro_take(m);
    macro_fetch(m, macro_take_address(m), 1);
    struct macro_value size_B = macro_take(m);

    struct macro_value instance = macro_compute(m, MME_ADD, MACRO_ZERO, MACRO_ZERO);
    struct macro_value begin = macro_compute(m, MME_ADD, MACRO_ZERO, MACRO_ZERO);
    uint32_t loop = macro_test(m, true, instance, MME_BLTU, instance_count);
    macro_send(m, NVC597_BEGIN, begin);
    macro_send(m, NVC597_DRAW_AUTO, size_B);
    macro_send(m, NVC597_END, MACRO_ZERO);

    macro_assign(m, begin, MME_SLL, MACRO_NUMBER(1),
                 MACRO_NUMBER(lowest_bit(NV_VALUE(NVC597_BEGIN__INSTANCE_ID, SUBSEQUENT))));
    increment(m, instance);
    macro_end_while(m, loop);
}

static void load_write_pointer(struct macro_builder *m)
{
    struct macro_value buffer = macro_take(m);

    macro_fetch(m, macro_take_address(m), 1);
    macro_send_at(m, NVC597_SET_STREAM_OUT_BUFFER_LOAD_WRITE_POINTER, buffer, macro_take(m));
}

/* ---- Statistics ---- */

static struct macro_wide recall_invocations(struct macro_builder *m)
{
    struct macro_value high = macro_recall(m, NV_SCRATCH(NV_SCRATCH_INVOCATIONS_HIGH));
    return (struct macro_wide){high, macro_recall(m, NV_SCRATCH(NV_SCRATCH_INVOCATIONS_LOW))};
}

/* Takes a condition, and zeroes the count if that skips the dispatch. */
static void heed_condition(struct macro_builder *m, struct macro_value count)
{
    struct macro_value is_inverted = macro_take(m);
    struct macro_wide address = macro_take_address(m);
    uint32_t has_condition = test_address(m, address);

    macro_fetch(m, address, 1);
    struct macro_value condition = macro_take(m);
    uint32_t is_set = macro_test(m, false, condition, MME_BEQ, MACRO_ZERO);
    macro_assign(m, condition, MME_ADD, MACRO_NUMBER(1), MACRO_ZERO);
    macro_end_if(m, is_set);

    uint32_t is_skipped = macro_test(m, true, condition, MME_BEQ, is_inverted);
    macro_assign(m, count, MME_ADD, MACRO_ZERO, MACRO_ZERO);
    macro_end_if(m, is_skipped);

    macro_end_if(m, has_condition);
}

static void count_invocations(struct macro_builder *m)
{
    struct macro_wide product = {MACRO_ZERO, macro_take(m)};
    struct macro_wide grid = macro_take_address(m);
    heed_condition(m, product.low);
    macro_fetch(m, grid, 3);

    for (unsigned axis = 0; axis < 3; axis++) {
        struct macro_value groups = macro_take(m);
        struct macro_value high = macro_compute(m, MME_MULU, product.high, groups);

        product = macro_multiply(m, product.low, groups);
        macro_assign(m, product.high, MME_ADD, product.high, high);
    }

    macro_add_wide(m, product, recall_invocations(m));
    macro_send(m, NV_SCRATCH(NV_SCRATCH_INVOCATIONS_HIGH), product.high);
    macro_send_next(m, product.low);
}

static void report_invocations(struct macro_builder *m)
{
    struct macro_wide address = macro_take_address(m);
    struct macro_wide count = recall_invocations(m);
    struct macro_value one_word =
        macro_compute(m, MME_SLL, MACRO_NUMBER(1),
                      MACRO_NUMBER(lowest_bit(
                          NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__STRUCTURE_SIZE, ONE_WORD))));

    for (unsigned half = 0; half < 2; half++) {
        macro_send(m, NVC5C0_SET_REPORT_SEMAPHORE_A, address.high);
        macro_send_next(m, address.low);
        macro_send_next(m, half ? count.high : count.low);
        macro_send_next(m, one_word);
        macro_assign(m, address.low, MME_ADD, address.low, MACRO_NUMBER(sizeof(uint32_t)));
    }
}

/* ---- The firmware ---- */

static void wait_for_firmware(struct macro_builder *m, struct macro_value kind)
{
    uint32_t replies = macro_test(m, true, kind, MME_BEQ, MACRO_NUMBER(FIRMWARE_KIND_THAT_REPLIES));
    struct macro_value reply = macro_compute(m, MME_ADD, MACRO_ZERO, MACRO_ZERO);
    uint32_t loop = macro_test(m, false, reply, MME_BEQ, MACRO_NUMBER(1));
    macro_assign(m, reply, MME_STATE, MACRO_NUMBER(NV_SCRATCH(FIRMWARE_REPLY) / 4), MACRO_ZERO);
    macro_send(m, NVC5C0_NO_OPERATION, MACRO_ZERO);
    macro_end_while(m, loop);
    macro_end_if(m, replies);

    for (unsigned i = 0; i < FIRMWARE_PATIENCE; i++)
        macro_send(m, NVC5C0_NO_OPERATION, MACRO_ZERO);
}

static void clear_register_bits(struct macro_builder *m, struct macro_value number,
                                struct macro_value mask)
{
    macro_send(m, NVC5C0_WAIT_FOR_IDLE, MACRO_ZERO);
    macro_send(m, NV_SCRATCH(FIRMWARE_REPLY), MACRO_ZERO);
    macro_send_next(m, MACRO_ZERO);
    macro_send_next(m, mask);

    struct macro_value kind = macro_compute(m, MME_AND, macro_recall(m, NV_SCRATCH(FIRMWARE_KIND)),
                                            MACRO_NUMBER(UINT8_MAX));
    macro_send(m, NVC597_SET_FALCON04, number);
    wait_for_firmware(m, kind);
}

/* The writes are slow and last as long as the channel, so they are done only once. */
static void clear_privileged_bits(struct macro_builder *m)
{
    struct macro_value masks[NV_PRIVILEGED_WRITES];
    struct macro_value numbers[NV_PRIVILEGED_WRITES];
    for (unsigned i = 0; i < NV_PRIVILEGED_WRITES; i++) {
        masks[i] = macro_take(m);
        numbers[i] = macro_take(m);
    }

    struct macro_value written = macro_recall(m, NV_SCRATCH(NV_SCRATCH_WRITTEN_REGISTER));
    uint32_t is_new = macro_test(m, false, written, MME_BEQ, numbers[0]);

    for (unsigned i = 0; i < NV_PRIVILEGED_WRITES; i++)
        clear_register_bits(m, numbers[i], masks[i]);
    macro_send(m, NV_SCRATCH(NV_SCRATCH_WRITTEN_REGISTER), numbers[0]);
    macro_end_if(m, is_new);
}

void nv_build_macros(struct nv_macros *macros)
{
    static void (*const builders[NV_MACRO_COUNT])(struct macro_builder * m) = {
        [NV_MACRO_SELECT_ROOT] = select_root,
        [NV_MACRO_DRAW_INDIRECT] = draw_indirect,
        [NV_MACRO_DRAW_INDEXED_INDIRECT] = draw_indexed_indirect,
        [NV_MACRO_DRAW_FROM_FEEDBACK] = draw_from_feedback,
        [NV_MACRO_LOAD_WRITE_POINTER] = load_write_pointer,
        [NV_MACRO_COUNT_INVOCATIONS] = count_invocations,
        [NV_MACRO_REPORT_INVOCATIONS] = report_invocations,
        [NV_MACRO_CLEAR_PRIVILEGED_BITS] = clear_privileged_bits,
    };
    struct macro_builder m = {.words = macros->words};

    for (unsigned macro = 0; macro < NV_MACRO_COUNT; macro++) {
        macros->starts[macro] = macro_begin(&m);
        builders[macro](&m);
        macro_end(&m);
    }
    macros->word_count = m.instruction_count * MME_INSTRUCTION_WORDS;
}
