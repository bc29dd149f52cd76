/* Instructions for the macro engine, and the methods that load them. */
#ifndef TESTS_MODEL_NV_MACROS_H
#define TESTS_MODEL_NV_MACROS_H

#include "hw/nv/mme.h"
#include "tests/model/nv_scene.h"

/* An instruction that uses only its first slot. */
struct macro_step {
    enum mme_operation operation;
    unsigned destination;
    unsigned x;
    unsigned y;
    uint32_t immediate;
    enum mme_output method;
    enum mme_output emit;
};

#define ALU(operation, destination, x, y, immediate)                              \
    {                                                                             \
        MME_##operation, destination, x, y, immediate, MME_OUT_NONE, MME_OUT_NONE \
    }
#define SELECT(method)                                                                  \
    {                                                                                   \
        MME_ADD, MME_ZERO, MME_ZERO, MME_ZERO,                                          \
            FIELD(MME_SELECT__ADDRESS, (method) / 4) | FIELD(MME_SELECT__INCREMENT, 1), \
            MME_OUT_IMM_0, MME_OUT_NONE                                                 \
    }
#define SEND(x, immediate)                                                     \
    {                                                                          \
        MME_ADD, MME_ZERO, x, MME_ZERO, immediate, MME_OUT_NONE, MME_OUT_ALU_0 \
    }

/* Loads macro 0, which ends after the steps. */
void load_macro(struct nv_scene *scene, const struct macro_step *steps, unsigned count);

/* Loads macro 0, which copies a word by a DMA read and a semaphore. It takes both addresses. */
void load_copying_macro(struct nv_scene *scene);

#endif
