/* The driver's macros, for what only the GPU knows: arguments in memory, and the queue. */
#ifndef ICD_NV_MACROS_H
#define ICD_NV_MACROS_H

#include "hw/nv/mme.h"
#include "icd/nv/nv.h"

/* With their parameters. An address is two, its upper word first. */
enum nv_macro {
    NV_MACRO_SELECT_ROOT, /* one that is ignored. It selects the queue's root as constant buffer. */

    /* The address of the commands, their stride, the most draws, the address of a count or 0. */
    NV_MACRO_DRAW_INDIRECT,
    NV_MACRO_DRAW_INDEXED_INDIRECT,

    NV_MACRO_DRAW_FROM_FEEDBACK, /* the number of instances, the address of the byte count */
    NV_MACRO_LOAD_WRITE_POINTER, /* how many words its method is from buffer 0's, an address */

    /* The hardware does not count the invocations of compute shaders. This takes those of one
     * workgroup, the address of the grid's size, 1 if the condition is inverted, and its address or
     * 0. */
    NV_MACRO_COUNT_INVOCATIONS,
    NV_MACRO_REPORT_INVOCATIONS, /* the address for their 64-bit count */

    NV_MACRO_CLEAR_PRIVILEGED_BITS, /* for each write, a mask and the number of a register */
    NV_MACRO_COUNT,
};

#define NV_PRIVILEGED_WRITES 2

/* Words of SET_MME_SHADOW_SCRATCH. Those before these are the firmware's. */
enum nv_scratch {
    NV_SCRATCH_ROOT_HIGH = 128,
    NV_SCRATCH_ROOT_LOW,
    NV_SCRATCH_INVOCATIONS_HIGH,
    NV_SCRATCH_INVOCATIONS_LOW,
    NV_SCRATCH_WRITTEN_REGISTER,
};

#define NV_SCRATCH(index) (NVC5C0_SET_MME_SHADOW_SCRATCH + 4 * (index))

#define NV_MAX_MACRO_INSTRUCTIONS 256

struct nv_macros {
    uint32_t starts[NV_MACRO_COUNT];
    uint32_t word_count;
    uint32_t words[NV_MAX_MACRO_INSTRUCTIONS * MME_INSTRUCTION_WORDS];
};

void nv_build_macros(struct nv_macros *macros);

/* The first parameter goes to one method, and the others to the next. */
#define NV_CALL(words, macro, ...)                                                  \
    nv_send_as(words,                                                               \
               NV_HEADER(ONE_INC, NV_SUBCHANNEL_3D,                                 \
                         NVC5C0_CALL_MME_MACRO + (macro)*NV_MME_MACRO_STRIDE_B, 0), \
               NV_WORDS(__VA_ARGS__))

#endif
