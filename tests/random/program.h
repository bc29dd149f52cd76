/* A program is a compute shader, and all that is needed to run it: its memory, its push constants
 * and its specialisations follow from a few numbers, which the module itself carries in an
 * OpSourceExtension. So a module that was written to a file is a complete test. */
#ifndef TESTS_RANDOM_PROGRAM_H
#define TESTS_RANDOM_PROGRAM_H

#include "util/arena.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#define PROGRAM_MAX_WORDS (1 << 16)
#define PROGRAM_HEADER_WORDS 5
#define PROGRAM_BOUND_WORD 3
#define PROGRAM_MAX_INVOCATIONS 128 /* in all workgroups together */
#define PROGRAM_SPECIALISATIONS 4   /* of 32 bits each, with ids from 0 */

/* An opcode, or an instruction of GLSL.std.450, in one range of numbers. */
#define GLSL_OPCODES (1 << 16)
#define GLSL(name) (GLSL_OPCODES + GLSLstd450##name)

enum robustness {
    ROBUSTNESS_NONE,
    ROBUSTNESS_1, /* robustBufferAccess */
    ROBUSTNESS_2, /* and robustBufferAccess2 */
    ROBUSTNESS_COUNT,
};

/* What a program may use. Each has a random part of these, so that some are dense in a few. */
enum feature {
    FEATURE_8_BITS = 1 << 0,
    FEATURE_16_BITS = 1 << 1,
    FEATURE_64_BITS = 1 << 2,
    FEATURE_HALVES = 1 << 3,
    FEATURE_FLOATS = 1 << 4,
    FEATURE_DOUBLES = 1 << 5,
    FEATURE_VECTORS = 1 << 6,
    FEATURE_DIVISION = 1 << 7,
    FEATURE_ATOMICS = 1 << 8,
    FEATURE_ADDRESSES = 1 << 9,
    FEATURE_VARIABLE_POINTERS = 1 << 10,
    FEATURE_SUBGROUPS = 1 << 11,
    FEATURE_FULL_SUBGROUPS = 1 << 12, /* the results then depend on the subgroup's size */
    FEATURE_CLUSTERS = 1 << 13,
    FEATURE_DIVERGENT_DESCRIPTORS = 1 << 14,
    FEATURE_ALL_FLOATS = 1 << 15,  /* denormals, infinities and NaNs */
    FEATURE_COHERENT = 1 << 16,    /* invocations read each other's cells, after a barrier */
    FEATURE_WILD_ARRAYS = 1 << 17, /* indices outside private, shared and push constant arrays */
    FEATURE_AGGREGATES = 1 << 18,  /* structures, arrays and matrices as values */

    /* This one is not chosen, but noted: a subgroup operation in a loop where lanes may part. */
    FEATURE_SUBGROUPS_IN_LOOPS = 1 << 19,
};

struct launch {
    uint32_t inputs; /* the seed of the memory and the constants */
    uint32_t group_count;
    uint32_t group_size;
    uint32_t robustness; /* enum robustness */
    uint32_t trim_B;     /* how much shorter than usual the edge and the wild buffers are */
    uint32_t features;   /* enum feature */
};

#define LAUNCH_FORMAT "inputs %u, groups %u of %u, robustness %u, trim %u, features %x"

struct program {
    struct launch launch;
    uint32_t word_count;
    uint32_t words[PROGRAM_MAX_WORDS];
};

/* The bindings of set 0. All lie in one piece of memory, with secrets between them. */
enum binding {
    BINDING_INPUT,    /* two buffers that nothing writes */
    BINDING_UNIFORMS, /* a dynamic uniform buffer */
    BINDING_CELLS,    /* CELL_B for each invocation */
    BINDING_ALIAS,    /* the cells again, as a dynamic buffer */
    BINDING_COUNTERS, /* COUNTER_B for each atomic operation that commutes */
    BINDING_RESULTS,  /* a word for each invocation */
    BINDING_EDGE,     /* cells of which the last are cut off, for robustBufferAccess2 */

    /* These start with ordinary floats, however they are read. */
    BINDING_RECORDS, /* up to RECORD_B for each invocation */
    BINDING_RECORD_UNIFORMS,

    /* These are accessed with any index at all. What they hold in the end is not defined. */
    BINDING_WILD, /* two dynamic buffers */
    BINDING_WILD_UNIFORMS,
    BINDING_COUNT,
};

#define INPUT_B 1024
#define CELL_B 64
#define COUNTER_B 64
#define COUNTER_OPERATIONS 8
#define RECORD_B 256
#define UNIFORM_RECORDS 4
#define WILD_B 256
#define MAX_TRIM_B 128
#define MEMORY_B 61440

/* Any bits with these kept and these set are floats of any width that are neither zero, denormal,
 * infinite nor NaN. */
#define ORDINARY_FLOATS_KEPT UINT64_C(0x83ff83ff83ff83ff)
#define ORDINARY_FLOATS_SET UINT64_C(0x3c003c003c003c00)

/* Each byte between the buffers has this bit, and no byte of a wild buffer has. */
#define SECRET_BITS UINT64_C(0x8080808080808080)

struct binding_info {
    const char *name;
    uint32_t elements;
    uint32_t max_B;
    bool is_uniform;
    bool is_dynamic;
};

extern const struct binding_info binding_infos[BINDING_COUNT];

/* A part of the memory. */
struct region {
    uint32_t offset_B;
    uint32_t size_B;
};

struct region program_region(const struct launch *launch, enum binding binding, uint32_t element);

/* Values that the generator knows and the compiler does not. */
#define KNOWN_WORDS 4
extern const uint32_t known_words[KNOWN_WORDS];

#define PUSHED_WORDS 24

struct push_constants {
    uint64_t input_address;
    uint64_t cells_address;
    uint32_t known[KNOWN_WORDS];
    uint32_t random[PUSHED_WORDS];
};

struct inputs {
    struct push_constants pushed;
    uint32_t specialisations[PROGRAM_SPECIALISATIONS];
    uint8_t memory[MEMORY_B];
};

/* Leaves out the addresses. */
void program_inputs(const struct launch *launch, struct inputs *inputs);

/* The push constants of a run whose memory is at `address`. */
struct push_constants program_pushed(const struct launch *launch, const struct inputs *inputs,
                                     uint64_t address);

/* False if the memories agree wherever they are defined. Otherwise describes where they do not. */
bool program_find_difference(const struct launch *launch, const uint8_t *actual,
                             const uint8_t *expected, char *text, size_t text_B);

/* An arena that fails the process's check when memory runs out. */
void program_arena_init(struct arena *arena);

/* Of those in functions. */
uint32_t program_instruction_count(const struct program *program);

/* Reads a SPIR-V file. Returns NULL, or what is wrong. */
const char *program_read(struct program *program, const char *path);

#endif
