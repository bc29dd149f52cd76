#include "tests/model/nv_macros.h"

enum {
    START = 5
};

static void put(uint32_t *words, struct mme_field field, unsigned slot, uint32_t value)
{
    for (unsigned i = 0; i < field.width; i++) {
        unsigned bit = field.bit + slot * field.stride + i;
        words[MME_INSTRUCTION_WORDS - 1 - bit / 32] |= (value >> i & 1) << bit % 32;
    }
}

static void load_step(struct nv_scene *scene, struct macro_step step, bool end_next)
{
    uint32_t words[MME_INSTRUCTION_WORDS] = {0};
    put(words, MME_END_NEXT, 0, end_next);
    put(words, MME_OPERATION, 0, step.operation);
    put(words, MME_DESTINATION, 0, step.destination);
    put(words, MME_SOURCE_0, 0, step.x);
    put(words, MME_SOURCE_1, 0, step.y);
    put(words, MME_IMMEDIATE, 0, step.immediate);
    put(words, MME_METHOD, 0, step.method);
    put(words, MME_EMIT, 0, step.emit);

    put(words, MME_DESTINATION, 1, MME_ZERO);
    put(words, MME_SOURCE_0, 1, MME_ZERO);
    put(words, MME_SOURCE_1, 1, MME_ZERO);
    PUSH_WITH(scene, NON_INC_METHOD, 3D, NVC5C0_LOAD_MME_INSTRUCTION_RAM, words[0], words[1],
              words[2]);
}

void load_macro(struct nv_scene *scene, const struct macro_step *steps, unsigned count)
{
    const struct macro_step nothing = ALU(ADD, MME_ZERO, MME_ZERO, MME_ZERO, 0);

    PUSH(scene, 3D, NVC5C0_LOAD_MME_START_ADDRESS_RAM_POINTER, 0, START);
    PUSH(scene, 3D, NVC5C0_LOAD_MME_INSTRUCTION_RAM_POINTER, START);
    for (unsigned i = 0; i < count; i++)
        load_step(scene, steps[i], false);
    load_step(scene, nothing, true);
    load_step(scene, nothing, false);
}

void load_copying_macro(struct nv_scene *scene)
{
    static const struct macro_step steps[] = {
        SELECT(NVC5C0_SET_MME_MEM_ADDRESS_A),
        SEND(MME_LOAD_0, 0),
        SEND(MME_LOAD_0, 0),
        SELECT(NVC5C0_SET_REPORT_SEMAPHORE_A),
        SEND(MME_LOAD_0, 0),
        SEND(MME_LOAD_0, 0),

        SELECT(NVC5C0_MME_DMA_READ_FIFOED),
        SEND(MME_IMM, 1),
        ALU(ADD, 0, MME_IMM, MME_ZERO, MME_WAIT_FOR_READ_1),
        ALU(EXTENDED, MME_ZERO, MME_IMM, 0, MME_WAIT_FOR_READ_0),

        ALU(SLL, 1, 0, MME_IMM, FIELD_SHIFT(NVC5C0_SET_REPORT_SEMAPHORE_D__STRUCTURE_SIZE)),
        SELECT(NVC5C0_SET_REPORT_SEMAPHORE_C),
        SEND(MME_LOAD_0, 0),
        SEND(1, 0),
    };
    load_macro(scene, steps, ARRAY_LENGTH(steps));
}
