/* The inside of the reference. All lanes of a workgroup run in lockstep, so a barrier has nothing
 * to do, and of the blocks that lanes wait at, the first in the module runs next. */
#ifndef TESTS_RANDOM_REFERENCE_MACHINE_H
#define TESTS_RANDOM_REFERENCE_MACHINE_H

#include "tests/harness/check.h"
#include "tests/random/program.h"
#include "util/arena.h"

#define MAX_MEMBERS 4
#define MEMORY_ADDRESS UINT64_C(0x1ffffe000)

/* The components of a pointer. Those of a value are zero-extended. */
enum pointer_part {
    POINTER_START, /* on the host, of what it may reach */
    POINTER_SIZE_B,
    POINTER_OFFSET_B,

    /* Of the matrices that it points to or into. A stride of 0 is for those with no layout. */
    POINTER_MATRIX_STRIDE_B,
    POINTER_IS_ROW_MAJOR,
    POINTER_PARTS,
};

struct member {
    uint32_t offset_B;
    uint32_t matrix_stride_B;
    bool is_row_major;
};

/* What an id names. */
struct definition {
    const uint32_t *words; /* of its instruction */

    /* Of a type, or of a value's type. A boolean has 1 bit, and takes a byte. The components of
     * a composite are all its scalars in order, and its bits those of the first. */
    uint8_t bits;
    uint32_t count;
    uint32_t type;

    /* Of a type. */
    uint32_t length; /* in parts; 0 for a scalar */
    uint32_t size_B;
    uint32_t stride_B;
    struct member members[MAX_MEMBERS];
    bool has_offsets;
    bool is_block;

    /* Of a value. */
    uint64_t *components;
    uint32_t lane_step;  /* 0 if all lanes have the same */
    uint32_t decoration; /* its binding, built-in or specialisation */
};

struct lanes {
    uint32_t count;
    uint8_t at[PROGRAM_MAX_INVOCATIONS];
};

struct machine {
    struct arena arena;
    const struct program *program;
    const struct inputs *inputs;
    struct push_constants pushed;
    uint8_t *memory;

    struct definition *ids;
    uint32_t local_size[3];
    uint32_t subgroup_size;
    uint32_t group;
};

/* An instruction that has a result, with its operands after that. */
struct operation {
    uint32_t op; /* may be one of GLSL() */
    uint32_t result;
    const uint32_t *operands;
    uint32_t operand_count;
};

static inline SpvOp opcode_of(const uint32_t *words)
{
    return words[0] & SpvOpCodeMask;
}

static inline uint32_t length_of(const uint32_t *words)
{
    return words[0] >> SpvWordCountShift;
}

static inline uint64_t *value_in(const struct machine *m, uint32_t id, unsigned lane)
{
    return m->ids[id].components + (size_t)lane * m->ids[id].lane_step;
}

/* Returns the end of the copy. */
static inline uint64_t *copy_value(const struct machine *m, uint64_t *to, uint32_t from,
                                   unsigned lane)
{
    return mempcpy(to, value_in(m, from, lane), m->ids[from].count * sizeof(*to));
}

static inline const struct definition *part_of(const struct machine *m,
                                               const struct definition *type, uint64_t index)
{
    return &m->ids[type->words[opcode_of(type->words) == SpvOpTypeStruct ? 2 + index : 2]];
}

/* Of a scalar operation. `bits` is the width of the first source. The result may have stray high
 * bits. */
uint64_t reference_compute(uint32_t op, unsigned bits, unsigned result_bits,
                           const uint64_t *sources);

void reference_arithmetic(const struct machine *m, const struct operation *operation,
                          const struct lanes *lanes);
void reference_subgroup(const struct machine *m, const struct operation *operation,
                        const struct lanes *lanes);

/* For one lane. False unless it is a product of vectors or matrices, or a transposition. */
bool reference_multiply(const struct machine *m, const struct operation *operation, unsigned lane);

/* False if the operation is not about memory. */
bool reference_access(const struct machine *m, const struct operation *operation,
                      const struct lanes *lanes);
void reference_store(const struct machine *m, uint32_t pointer, uint32_t value,
                     const struct lanes *lanes);
void reference_copy(const struct machine *m, uint32_t to, uint32_t from, const struct lanes *lanes);

/* Gives a variable its memory, if it has none yet, and its first contents. */
void reference_start_variable(struct machine *m, uint32_t id, const struct lanes *lanes);

#endif
