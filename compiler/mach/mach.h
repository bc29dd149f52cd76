/* The machine IR, which every back end selects into and which the passes of passes.h work on.
 *
 * Blocks are in program order and form two graphs. A linear edge is a way that the program counter
 * can go. A logical edge is a way that one lane can go. They differ where lanes part: the hardware
 * runs both sides of a divergent branch in turn, and a lane only one. Each register file follows
 * one graph: values with a copy for each lane the logical one, values of the whole subgroup the
 * linear one. Where the hardware keeps track of lanes itself, the two graphs are the same.
 *
 * Instruction selection promises:
 *
 *   - Each temp has one definition, which dominates its uses in the graph of its file.
 *   - Block 0 is the entry. An edge goes to a later block, or back to the first block of a loop.
 *     The blocks of a loop are consecutive, and it is entered only through the first.
 *   - No logical edge leads from a block with several logical successors to one with several
 *     logical predecessors: an if always has an else. Linear edges may, and are split later.
 *   - A block with two linear successors ends in a MACH_IS_BRANCH instruction, which is taken to
 *     the first of them. A block with one has no instruction for the jump.
 *   - A block that no logical edge touches, other than the entry, names no temp of a logical file.
 *
 * The passes insert copies and spill code between any two instructions, but for a logical file
 * only between MACH_LOGICAL_START and MACH_LOGICAL_END. That code leaves the target's state (flags,
 * the mask of active lanes) alone. Everything lives in the compile's arena. */
#ifndef COMPILER_MACH_MACH_H
#define COMPILER_MACH_MACH_H

#include "compiler/compile.h"

#include <stdio.h>

#define MACH_MAX_FILES 4
#define MACH_MAX_WORDS 16      /* of a temp */
#define MACH_MAX_REGISTERS 512 /* all files share one numbering, which the target chooses */
#define MACH_NO_REGISTER UINT16_MAX

enum mach_graph {
    MACH_LOGICAL,
    MACH_LINEAR,
    MACH_GRAPH_COUNT,
};

/* ---- Operands ---- */

enum mach_operand_kind {
    MACH_UNDEFINED, /* any value will do; also a source that the instruction lacks */
    MACH_TEMP,
    MACH_CONSTANT,
    MACH_REGISTER, /* before allocation, only one that is never allocated */
    MACH_BANK, /* at byte `value` of the read-only memory numbered `reg`, where a GPU has that */
};

enum mach_operand_flag {
    /* A source, which is a temp, in the registers of definition 0, whose file and size it has. The
     * allocator copies it if it lives on. */
    MACH_TIED = 1 << 0,
    /* A source whose registers definition 0 would best take over. */
    MACH_REUSE = 1 << 1,
    /* A definition that is written before all sources are read, so shares no register with them. */
    MACH_EARLY = 1 << 2,
    /* An operand that is cheaper in the favoured registers of its file. */
    MACH_FAVOURED = 1 << 3,

    /* Liveness sets these two. */
    MACH_LAST_USE = 1 << 4, /* on one source for each temp that dies; on an unused definition */
    MACH_DIES = 1 << 5,     /* on every source that names such a temp */
};

struct mach_operand {
    uint32_t value;    /* the temp; a constant of one word; the index of a constant of two */
    uint16_t reg;      /* the first register; of a temp, once it is allocated */
    uint8_t words : 5; /* how many registers it covers */
    uint8_t kind : 3;  /* enum mach_operand_kind */
    uint8_t flags;     /* enum mach_operand_flag */
};

/* A value in 1 to MACH_MAX_WORDS consecutive registers. A narrower one takes a whole register. */
struct mach_temp {
    uint8_t file;
    uint8_t words;
    uint8_t footprint; /* its words, rounded up to its alignment */
    uint8_t alignment;
};

/* ---- Instructions ---- */

/* The opcodes of every target. Its own come below these. */
enum mach_op {
    MACH_FIRST_OP = 0x8000,

    /* The first instruction of the program. Its definitions already have their `reg`. */
    MACH_INPUT = MACH_FIRST_OP,
    /* Phis start a block. The sources, in the order of the predecessors in the graph of the
     * result's file, are temps of that file, constants, in a bank or undefined. */
    MACH_PHI,
    /* These three move words without looking at them. A source may be a constant, undefined, or of
     * a file that the target can copy from. Most of them cost nothing after allocation. */
    MACH_COPY,    /* each source to the definition with its index, all at once */
    MACH_COLLECT, /* the sources, in order, make up the definition */
    MACH_SPLIT,   /* the definitions, in order, make up the source */

    /* Between these two, exactly the lanes that logically run the block are active. A block needs
     * them only if it changes the active lanes at its start, or before its branch or its end. */
    MACH_LOGICAL_START,
    MACH_LOGICAL_END,

    /* From the spiller. The last source is a constant: the first word of the slot,
     * which has the temp's alignment and footprint. */
    MACH_SPILL,
    MACH_RELOAD,
};

/* What an instruction reads or writes besides its operands; the order of two instructions is kept
 * if one writes what the other touches. A volatile access also writes what it reads. */
enum mach_state {
    MACH_GLOBAL_MEMORY = 1 << 0,
    MACH_SHARED_MEMORY = 1 << 1,
    MACH_SCRATCH_MEMORY = 1 << 2,
    MACH_ALL_MEMORY = MACH_GLOBAL_MEMORY | MACH_SHARED_MEMORY | MACH_SCRATCH_MEMORY,

    MACH_FLAGS = 1 << 3,        /* condition codes; never live from one block to the next */
    MACH_ACTIVE_LANES = 1 << 4, /* nothing moves across a write */
    MACH_OTHER_STATE = 1 << 5,  /* modes and registers that are never allocated */
};

enum mach_instr_flag {
    MACH_IS_BRANCH = 1 << 0,
    MACH_IS_FIXED = 1 << 1,         /* is never removed, and nothing moves across it */
    MACH_IS_REORDERABLE = 1 << 2,   /* a load that may move up past stores and barriers */
    MACH_FLAGS_ARE_UNREAD = 1 << 3, /* the removal of dead code found that of those it writes */

    /* Its sources are words that would best be in the first registers of file 0, in order. */
    MACH_WANTS_FIRST_REGISTERS = 1 << 4,

    MACH_READS_OTHER_LANES = 1 << 5, /* so it cannot be repeated where fewer are active */
};

/* How long a result takes, as far as the scheduler cares. */
enum mach_latency {
    MACH_LATENCY_ARITHMETIC,
    MACH_LATENCY_SHARED,
    MACH_LATENCY_CONSTANT,
    MACH_LATENCY_MEMORY,
};

/* An instruction that writes only unused temps and unread flags is removed. */
struct mach_instr {
    uint16_t op;
    uint8_t flags;   /* enum mach_instr_flag */
    uint8_t latency; /* enum mach_latency */
    uint8_t reads;   /* enum mach_state */
    uint8_t writes;
    uint16_t def_count;
    uint32_t source_count;
    uint32_t origin;                /* see lines.h */
    struct mach_operand operands[]; /* the definitions, then the sources */
};

struct mach_list {
    struct mach_instr **at;
    uint32_t count;
    uint32_t capacity;
};

/* ---- Blocks and programs ---- */

struct mach_edges {
    struct mach_block **at;
    uint32_t count;
    uint32_t capacity;
};

struct mach_block {
    uint32_t index; /* in the program's order */
    uint32_t loop_depth;
    struct mach_list instrs;
    struct mach_edges predecessors[MACH_GRAPH_COUNT];
    struct mach_edges successors[MACH_GRAPH_COUNT];

    /* Filled in by the passes. */
    uint32_t phi_source[MACH_GRAPH_COUNT]; /* which predecessor it is to its only successor */
    uint32_t loop_end; /* in the first block of a loop, one past the index of its last; else 0 */
    ARRAY(uint32_t) live_in;         /* temps; not the results of its phis */
    uint32_t demand[MACH_MAX_FILES]; /* the most registers in use at once */
    bool is_reordered; /* so that its last uses and its demand have to be found again */
};

struct mach_file {
    const char *prefix; /* of the names of its registers */
    uint8_t graph;      /* enum mach_graph */
    uint8_t alignment;  /* a temp is aligned to its size as a power of two, up to this */
    uint16_t first;     /* the number of its first register */

    /* Registers beyond those that are allocated, which one temp of just this size may take. */
    uint16_t favoured;
    uint8_t favoured_words;
};

struct mach_program;

/* In cycles of one wave, from the start of an instruction. */
struct mach_timing {
    uint16_t issue_cycles; /* until the next can start */
    uint16_t result_cycles;
};

/* What the shared passes know of a GPU. */
struct mach_target {
    struct mach_file files[MACH_MAX_FILES];
    uint32_t file_count;

    /* The size of the target's own fields, which lie just before each of its instructions. */
    uint32_t fields_B;

    /* Prints the name of one of the target's opcodes, and those fields. */
    void (*print_op)(const struct mach_instr *instr, FILE *stream);

    /* Of one of the target's opcodes. NULL if the target fills stalls itself. */
    struct mach_timing (*timing)(const struct mach_program *program,
                                 const struct mach_instr *instr);
};

struct mach_program {
    struct compile *compile;
    struct arena *arena;
    const struct mach_target *target;

    ARRAY(struct mach_block *) blocks;
    ARRAY(struct mach_temp) temps;
    ARRAY(uint64_t) wide_constants;

    /* Filled in by the passes: for each temp that selection made, then for each file. */
    uint32_t *use_counts;
    uint32_t demand[MACH_MAX_FILES];
    uint32_t stored_words[MACH_MAX_FILES];  /* the most of its long ranges in memory at once */
    uint32_t spill_words[MACH_MAX_FILES];   /* the size of its spill area */
    uint32_t spilled_temps[MACH_MAX_FILES]; /* how many went there */
    uint32_t used[MACH_MAX_FILES];          /* registers, from its first */
    uint8_t files_to_spill; /* a bit for each that has spill code, but no slots yet */
    bool has_spilled;       /* so that temps may have several definitions */
    bool is_allocated;
    bool is_lowered; /* to the hardware's instructions: only registers matter from here on */
};

void mach_program_init(struct mach_program *program, struct compile *compile,
                       const struct mach_target *target);

/* A block may be linked, and filled, before it is placed at the end of the program. */
struct mach_block *mach_block_create(struct mach_program *program);
void mach_block_place(struct mach_program *program, struct mach_block *block, uint32_t loop_depth);
void mach_link(struct mach_program *program, enum mach_graph graph, struct mach_block *from,
               struct mach_block *to);

/* An instruction that is in no block yet. Its operands are undefined and its fields zero. */
struct mach_instr *mach_instr_create(struct mach_program *program, unsigned op, unsigned def_count,
                                     unsigned source_count);

struct mach_instr *mach_instr_clone(struct mach_program *program, const struct mach_instr *instr);

/* Appends an instruction with one of the opcodes that every target has. */
void mach_append_op(struct mach_program *program, struct mach_list *list, enum mach_op op,
                    const struct mach_operand *defs, unsigned def_count,
                    const struct mach_operand *sources, unsigned source_count);

/* A new temp, as an operand. */
struct mach_operand mach_new_temp(struct mach_program *program, unsigned file, unsigned words);

/* A constant of two words. */
struct mach_operand mach_constant64(struct mach_program *program, uint64_t bits);

static inline struct mach_operand mach_constant(uint32_t bits)
{
    return (struct mach_operand){.kind = MACH_CONSTANT, .value = bits, .words = 1};
}

static inline struct mach_operand mach_undefined(unsigned words)
{
    return (struct mach_operand){.kind = MACH_UNDEFINED, .words = words};
}

static inline struct mach_operand mach_register(unsigned reg, unsigned words)
{
    return (struct mach_operand){.kind = MACH_REGISTER, .reg = reg, .words = words};
}

static inline struct mach_operand mach_bank(unsigned bank, uint32_t offset_B, unsigned words)
{
    return (struct mach_operand){.kind = MACH_BANK, .reg = bank, .value = offset_B, .words = words};
}

static inline struct mach_operand mach_temp_operand(const struct mach_program *program,
                                                    uint32_t temp)
{
    return (struct mach_operand){
        .kind = MACH_TEMP,
        .value = temp,
        .reg = MACH_NO_REGISTER,
        .words = program->temps.at[temp].words,
    };
}

static inline struct mach_operand mach_with(struct mach_operand operand, unsigned flags)
{
    operand.flags |= flags;
    return operand;
}

/* Whether an operand of an allocated program names registers. */
static inline bool mach_has_registers(struct mach_operand operand)
{
    return operand.kind == MACH_TEMP || operand.kind == MACH_REGISTER;
}

static inline bool mach_overlap(struct mach_operand a, struct mach_operand b)
{
    return mach_has_registers(a) && mach_has_registers(b) && a.reg < b.reg + b.words &&
           b.reg < a.reg + a.words;
}

static inline uint64_t mach_constant_bits(const struct mach_program *program,
                                          struct mach_operand constant)
{
    return constant.words == 2 ? program->wide_constants.at[constant.value] : constant.value;
}

static inline unsigned mach_file_of(const struct mach_program *program, struct mach_operand temp)
{
    return program->temps.at[temp.value].file;
}

static inline bool mach_is_temp_of(const struct mach_program *program, struct mach_operand operand,
                                   unsigned file)
{
    return operand.kind == MACH_TEMP && mach_file_of(program, operand) == file;
}

static inline struct mach_operand *mach_defs(const struct mach_instr *instr)
{
    return (struct mach_operand *)instr->operands;
}

static inline struct mach_operand *mach_sources(const struct mach_instr *instr)
{
    return (struct mach_operand *)instr->operands + instr->def_count;
}

static inline bool mach_is_move(const struct mach_instr *instr)
{
    return instr->op == MACH_COPY || instr->op == MACH_COLLECT || instr->op == MACH_SPLIT;
}

static inline bool mach_is_load(const struct mach_instr *instr)
{
    return instr->latency != MACH_LATENCY_ARITHMETIC && instr->def_count;
}

static inline void mach_append(struct mach_program *program, struct mach_list *list,
                               struct mach_instr *instr)
{
    *ARRAY_ADD(program->arena, list) = instr;
}

static inline void mach_list_drop_front(struct mach_list *list, uint32_t count)
{
    if (count)
        *list = (struct mach_list){list->at + count, list->count - count, list->capacity - count};
}

#endif
