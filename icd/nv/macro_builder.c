#include "icd/nv/macro_builder.h"

#include "hw/nv/classes/shared.h"

#include <string.h>

static uint32_t *instruction_at(const struct macro_builder *m, uint32_t position)
{
    return &m->words[(size_t)position * MME_INSTRUCTION_WORDS];
}

static void put(uint32_t *instruction, struct mme_field field, unsigned slot, uint32_t value)
{
    for (unsigned i = 0; i < field.width; i++) {
        unsigned bit = field.bit + slot * field.stride + i;
        uint32_t *word = &instruction[MME_INSTRUCTION_WORDS - 1 - bit / 32];

        *word = (*word & ~(1U << bit % 32)) | (value >> i & 1) << bit % 32;
    }
}

/* Appends one that does nothing. */
static uint32_t *append(struct macro_builder *m)
{
    uint32_t *instruction = instruction_at(m, m->instruction_count++);

    memset(instruction, 0, MME_INSTRUCTION_WORDS * sizeof(*instruction));
    put(instruction, MME_PREDICATE, 0, MME_ZERO);
    for (unsigned slot = 0; slot < MME_SLOTS; slot++) {
        put(instruction, MME_DESTINATION, slot, MME_ZERO);
        put(instruction, MME_SOURCE_0, slot, MME_ZERO);
        put(instruction, MME_SOURCE_1, slot, MME_ZERO);
    }
    return instruction;
}

/* A number in x takes the slot's own immediate, and one in y the other slot's. */
static void put_operation(uint32_t *instruction, unsigned slot, struct macro_value to,
                          enum mme_operation operation, struct macro_value x, struct macro_value y)
{
    put(instruction, MME_OPERATION, slot, operation);
    put(instruction, MME_DESTINATION, slot, to.source);
    put(instruction, MME_SOURCE_0, slot, x.source);
    put(instruction, MME_SOURCE_1, slot, y.source == MME_IMM ? MME_IMM_PAIR : y.source);

    if (x.source == MME_IMM)
        put(instruction, MME_IMMEDIATE, slot, x.number);
    if (y.source == MME_IMM)
        put(instruction, MME_IMMEDIATE, !slot, y.number);
}

static struct macro_value new_register(struct macro_builder *m)
{
    return (struct macro_value){.source = m->register_count++};
}

uint32_t macro_begin(struct macro_builder *m)
{
    m->register_count = 0;
    return m->instruction_count;
}

/* The first of the two gives a branch at the end something to land on. */
void macro_end(struct macro_builder *m)
{
    put(append(m), MME_END_NEXT, 0, true);
    append(m);
}

/* ---- Values ---- */

void macro_assign(struct macro_builder *m, struct macro_value to, enum mme_operation operation,
                  struct macro_value x, struct macro_value y)
{
    put_operation(append(m), 0, to, operation, x, y);
}

struct macro_value macro_compute(struct macro_builder *m, enum mme_operation operation,
                                 struct macro_value x, struct macro_value y)
{
    struct macro_value result = new_register(m);

    macro_assign(m, result, operation, x, y);
    return result;
}

struct macro_value macro_take(struct macro_builder *m)
{
    return macro_compute(m, MME_ADD, MACRO_PARAMETER, MACRO_ZERO);
}

struct macro_wide macro_take_address(struct macro_builder *m)
{
    struct macro_value high = macro_take(m);
    return (struct macro_wide){high, macro_take(m)};
}

struct macro_value macro_recall(struct macro_builder *m, uint32_t method)
{
    return macro_compute(m, MME_STATE, MACRO_NUMBER(method / 4), MACRO_ZERO);
}

/* A carry, or the upper half of a product, passes only from one slot to the other. */
struct macro_wide macro_multiply(struct macro_builder *m, struct macro_value x,
                                 struct macro_value y)
{
    struct macro_wide product = {.high = new_register(m)};
    uint32_t *instruction = append(m);

    product.low = new_register(m);
    put_operation(instruction, 0, product.low, MME_MULU, x, y);
    put_operation(instruction, 1, product.high, MME_MULH, MACRO_ZERO, MACRO_ZERO);
    return product;
}

void macro_add_wide(struct macro_builder *m, struct macro_wide to, struct macro_wide addend)
{
    uint32_t *instruction = append(m);

    put_operation(instruction, 0, to.low, MME_ADD, to.low, addend.low);
    put_operation(instruction, 1, to.high, MME_ADDC, to.high, addend.high);
}

/* ---- Methods ---- */

static uint32_t *emit(struct macro_builder *m, struct macro_value value)
{
    uint32_t *instruction = append(m);

    put_operation(instruction, 1, MACRO_ZERO, MME_ADD, value, MACRO_ZERO);
    put(instruction, MME_EMIT, 0, MME_OUT_ALU_1);
    return instruction;
}

void macro_send_at(struct macro_builder *m, uint32_t method, struct macro_value offset,
                   struct macro_value value)
{
    uint32_t *instruction = emit(m, value);
    uint32_t selection = FIELD(MME_SELECT__ADDRESS, method / 4) | FIELD(MME_SELECT__INCREMENT, 1);

    put_operation(instruction, 0, MACRO_ZERO, MME_ADD, MACRO_NUMBER(selection), offset);
    put(instruction, MME_METHOD, 0, MME_OUT_ALU_0);
}

void macro_send(struct macro_builder *m, uint32_t method, struct macro_value value)
{
    macro_send_at(m, method, MACRO_ZERO, value);
}

void macro_send_next(struct macro_builder *m, struct macro_value value)
{
    emit(m, value);
}

void macro_fetch(struct macro_builder *m, struct macro_wide address, unsigned word_count)
{
    macro_send(m, NVC5C0_SET_MME_MEM_ADDRESS_A, address.high);
    macro_send_next(m, address.low);
    macro_send(m, NVC5C0_MME_DMA_READ_FIFOED, MACRO_NUMBER(word_count));
    macro_assign(m, MACRO_ZERO, MME_EXTENDED, MACRO_NUMBER(MME_WAIT_FOR_READ_0),
                 MACRO_NUMBER(MME_WAIT_FOR_READ_1));
}

/* ---- Branches ---- */

static void aim(struct macro_builder *m, uint32_t branch, uint32_t target)
{
    struct mme_field offset = {MME_IMMEDIATE.bit, FIELD_WIDTH(MME_BRANCH__OFFSET), 0};

    put(instruction_at(m, branch), offset, 0, target - branch);
}

/* A branch past the code, for when the test fails. */
uint32_t macro_test(struct macro_builder *m, bool is_true, struct macro_value x,
                    enum mme_operation comparison, struct macro_value y)
{
    uint32_t *branch = append(m);

    put_operation(branch, 0, MACRO_ZERO, comparison, x, y);
    put(branch, MME_IMMEDIATE, 0, FIELD(MME_BRANCH__IF_TRUE, !is_true));
    return m->instruction_count - 1;
}

void macro_end_if(struct macro_builder *m, uint32_t test)
{
    aim(m, test, m->instruction_count);
}

void macro_end_while(struct macro_builder *m, uint32_t test)
{
    aim(m, macro_test(m, false, MACRO_ZERO, MME_BEQ, MACRO_ZERO), test);
    macro_end_if(m, test);
}
