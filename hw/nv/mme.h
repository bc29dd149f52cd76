/* The instructions of the macro engine (MME) of Turing and later.
 *
 * An instruction has 96 bits, in three words of which the first is the most significant. It runs
 * two ALU operations and then two outputs, each of which may select a method and send it a word. */
#ifndef HW_NV_MME_H
#define HW_NV_MME_H

#include "hw/field.h"

enum {
    MME_INSTRUCTION_WORDS = 3,
    MME_SLOTS = 2,
    MME_MACRO_COUNT = 128,
    MME_DATA_RAM_WORDS = 0xc00,
};

/* Where a field is: {lowest bit, width, distance in bits to the second slot's}. */
struct mme_field {
    uint8_t bit;
    uint8_t width;
    uint8_t stride;
};

#define MME_END_NEXT ((struct mme_field){0, 1, 0}) /* The next instruction is the last. */
#define MME_PREDICATE_MODE ((struct mme_field){1, 4, 0})
#define MME_PREDICATE ((struct mme_field){5, 5, 0}) /* A register */
#define MME_OPERATION ((struct mme_field){10, 5, 36})
#define MME_DESTINATION ((struct mme_field){15, 5, 36})
#define MME_SOURCE_0 ((struct mme_field){20, 5, 36})
#define MME_SOURCE_1 ((struct mme_field){25, 5, 36})
#define MME_IMMEDIATE ((struct mme_field){30, 16, 36})
#define MME_METHOD ((struct mme_field){82, 3, 7})
#define MME_EMIT ((struct mme_field){85, 4, 7})

/* Sources and destinations. The lower numbers are the general registers. */
enum mme_register {
    MME_ZERO = 24,
    MME_IMM,      /* The slot's own immediate, sign-extended */
    MME_IMM_PAIR, /* The other slot's */
    MME_IMM_32,   /* Both, with the first slot's on top */
    MME_LOAD_0,   /* The next parameter */
    MME_LOAD_1,   /* The one after that */
};

enum mme_operation {
    MME_ADD,
    MME_ADDC,
    MME_SUB,
    MME_SUBB,
    MME_MUL,
    MME_MULH,
    MME_MULU,
    MME_EXTENDED,
    MME_CLZ,
    MME_SLL,
    MME_SRL,
    MME_SRA,
    MME_AND,
    MME_NAND,
    MME_OR,
    MME_XOR,
    MME_MERGE,
    MME_SLT,
    MME_SLTU,
    MME_SLE,
    MME_SLEU,
    MME_SEQ,
    MME_STATE,
    MME_LOOP,
    MME_JAL,
    MME_BLT,
    MME_BLTU,
    MME_BLE,
    MME_BLEU,
    MME_BEQ,
    MME_DREAD,
    MME_DWRITE,
};

enum mme_output {
    MME_OUT_NONE,
    MME_OUT_ALU_0,
    MME_OUT_ALU_1,
    MME_OUT_LOAD_0,
    MME_OUT_LOAD_1,
    MME_OUT_IMM_0,
    MME_OUT_IMM_1,
    MME_OUT_IMM_HIGH_0 = 8, /* The top four bits of the immediate */
    MME_OUT_IMM_HIGH_1,
    MME_OUT_IMM_32,
};

/* The fields of immediates, and of the word that selects a method. See hw/field.h. */
#define MME_WORD_FIELDS(X)        \
    X(MME_MERGE, FROM, 0, 5)      \
    X(MME_MERGE, WIDTH, 5, 5)     \
    X(MME_MERGE, TO, 10, 6)       \
    X(MME_JAL, OFFSET, 0, 15)     \
    X(MME_BRANCH, OFFSET, 0, 13)  \
    X(MME_BRANCH, IF_TRUE, 15, 1) \
    X(MME_SELECT, ADDRESS, 0, 12) \
    X(MME_SELECT, INCREMENT, 12, 4)

enum {
    MME_WORD_FIELDS(FIELD_ENUMERATOR)
};

enum {
    MME_BRANCH_EXIT = 0x1000, /* As an offset, it ends the macro. */

    /* The sources of the one known EXTENDED, which waits for MME_DMA_READ_FIFOED. */
    MME_WAIT_FOR_READ_0 = 0x1000,
    MME_WAIT_FOR_READ_1 = 1,
};

#endif
