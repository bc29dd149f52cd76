/* One lane's atomic. It is atomic on the host too, since workgroups run in parallel. */
#ifndef MODEL_SHADER_ATOMIC_H
#define MODEL_SHADER_ATOMIC_H

#include "util/macros.h"

enum atomic_operation {
    ATOMIC_SWAP,
    ATOMIC_SWAP_IF_EQUAL_TO_SECOND,
    ATOMIC_STORE_SECOND_IF_EQUAL,
    ATOMIC_ADD,
    ATOMIC_ADD_HALVES, /* A pair of f16 */
    ATOMIC_SUB,
    ATOMIC_SUB_FROM,
    ATOMIC_SUB_CLAMPED,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_CLEAR_AND_SET, /* Clears the bits of the data, and sets those of the second. */
    ATOMIC_INC,           /* These two wrap round between zero and the data. */
    ATOMIC_DEC,
};

struct atomic_update {
    enum atomic_operation operation;
    unsigned size_B; /* 4 or 8 */
    bool is_signed;
    bool is_float;
    bool flushes; /* f32 denormals */
    uint64_t data;
    uint64_t second_data;
};

/* Returns the old value. `host` is aligned, and for floats the host rounds to nearest. */
uint64_t atomic_apply(const struct atomic_update *update, void *host);

#endif
