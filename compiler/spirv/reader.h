/* The reader's state, and what its files offer each other.
 *
 * module.c indexes the module and reads its declarations. analysis.c finds the blocks of the
 * functions that the entry point reaches, and how they use variables. control_flow.c then walks
 * the entry point once, through its calls, and hands each instruction to an spv_emit_ function.
 *
 * A value of any type is a flat list of IR scalars. Nothing in the module is trusted: operands are
 * read through the functions here, which check bounds, kinds and widths, and fail the compile. */
#ifndef COMPILER_SPIRV_READER_H
#define COMPILER_SPIRV_READER_H

#include "compiler/ir/builder.h"
#include "compiler/spirv/grammar.h"

#include <spirv/unified1/spirv.h>

#define SPV_MAX_COMPONENTS 4

/* What reading an instruction or handling a scalar costs, in the steps of compile_spend. */
#define SPV_STEPS_PER_WORK 16

/* Keeps a function's locals out of the frame of a caller that recurses. */
#define OWN_FRAME __attribute__((noinline))

/* Types. */

enum spv_type_kind {
    SPV_TYPE_OPAQUE, /* functions and all else that has no value here */
    SPV_TYPE_VOID,
    SPV_TYPE_SCALAR,
    SPV_TYPE_VECTOR,
    SPV_TYPE_MATRIX,
    SPV_TYPE_ARRAY,
    SPV_TYPE_STRUCT,
    SPV_TYPE_POINTER,
    SPV_TYPE_IMAGE,
    SPV_TYPE_SAMPLER,
    SPV_TYPE_SAMPLED_IMAGE,
};

enum spv_number {
    SPV_BOOL = 1 << 0,
    SPV_INT = 1 << 1,
    SPV_FLOAT = 1 << 2,
    SPV_ANY_NUMBER = SPV_BOOL | SPV_INT | SPV_FLOAT,
};

/* As a count of scalars or a size: the type has none, or it is too large. */
#define SPV_UNSIZED UINT32_MAX

struct spv_matrix_layout {
    uint32_t stride_B; /* 0 if it is not decorated */
    bool is_row_major;
};

struct spv_member {
    struct spv_type *type;
    uint32_t first_scalar;
    uint32_t natural_offset_B;
    uint32_t offset_B; /* as decorated */
    uint16_t flags;    /* enum ir_flag */
    struct spv_matrix_layout matrix;
};

/* The scalars of an image or a sampler. A sampled image has those of both. */
enum spv_handle_scalar {
    SPV_HANDLE_VARIABLE, /* its id */
    SPV_HANDLE_ELEMENT,
    SPV_HANDLE_SCALARS,
};

struct spv_image {
    struct spv_type *texel;
    uint32_t dim;
    bool is_array;
    bool is_multisampled;
    bool is_storage;
};

struct spv_type {
    uint8_t kind;   /* enum spv_type_kind */
    uint8_t number; /* of a scalar or a vector: enum spv_number; otherwise 0 */
    uint8_t bits;   /* of a scalar, or of those in a vector or a matrix */
    bool is_signed;
    bool is_block;
    bool is_buffer_block;
    uint32_t offset; /* of its declaration, in words */
    uint32_t depth;

    uint32_t length;          /* components, columns, elements or members; 0 for a runtime array */
    struct spv_type *element; /* for a pointer, the pointee; NULL while it is declared forward */
    const struct spv_type *without_arrays; /* itself, or an array's innermost element */
    struct spv_member *members;
    uint32_t storage;  /* of a pointer */
    uint32_t stride_B; /* of an array or a pointer, as decorated */

    struct spv_image image; /* of an image or a sampled image */

    uint32_t scalars;
    const uint8_t *widths; /* see spv_widths */

    /* The layout in memory that no decoration describes. */
    uint32_t natural_size_B;
    uint32_t natural_align_B;
    uint32_t scalar_align_B; /* the least that it can do with */
};

/* Values. */

/* The scalars may be out of scope: whoever computes with one calls ir_reach. */
struct spv_value {
    struct spv_type *type;
    const ir_value *scalars;
};

/* A scalar or a vector that is in scope. */
struct spv_vector {
    ir_value at[SPV_MAX_COMPONENTS];
    uint32_t count;
    uint32_t bits;
};

/* Ids. */

enum spv_id_kind {
    SPV_ID_NONE,
    SPV_ID_TYPE,
    SPV_ID_CONSTANT, /* becomes a value when it is first used */
    SPV_ID_VALUE,
    SPV_ID_VARIABLE, /* becomes a pointer when it is first used */
    SPV_ID_POINTER,
    SPV_ID_BLOCK,
    SPV_ID_FUNCTION,
    SPV_ID_GLSL,
    SPV_ID_NON_SEMANTIC,
};

/* What the entry point does with a variable, or a function with a parameter. */
enum spv_use {
    SPV_USED = 1 << 0,
    SPV_INDEXED = 1 << 1, /* by something other than a constant */
    SPV_WRITTEN = 1 << 2, /* other than whole, with the constant that `stored` names */
};

struct spv_id {
    uint8_t kind; /* enum spv_id_kind */
    uint8_t uses; /* enum spv_use */
    bool is_constant;
    bool is_exact;
    uint32_t offset;      /* of the instruction that defines it, in words */
    uint32_t decorations; /* the head of its list in the reader's array; 0 ends a list */
    uint32_t root;        /* the variable or parameter that it points into, or 0 */
    uint32_t stored;

    struct spv_type *type; /* of a value, or the type that it is */
    union {
        const ir_value *scalars;
        const struct spv_pointer *pointer;
        struct spv_block *block;
        struct spv_function *function;
    };
};

#define SPV_NO_MEMBER UINT32_MAX

struct spv_decoration {
    uint32_t kind;
    uint32_t value; /* its first operand, or 0 */
    uint32_t member;
    uint32_t next;
};

/* Functions. */

struct spv_function {
    uint32_t id;
    struct spv_type *return_type;
    ARRAY(uint32_t) parameters;
    uint32_t first_block;
    bool is_analysed;
};

/* The places in a block are word offsets. */
struct spv_block {
    const struct spv_function *function;
    uint32_t id;
    uint32_t begin; /* just after the label */
    uint32_t body;  /* just after the last phi */
    uint32_t merge; /* its merge instruction, or else its terminator */
    uint32_t terminator;

    /* The state of the walk, which starts afresh with each call of the function. */
    uint32_t call;
    struct spv_visit *visit;
};

/* One of the walk's open constructs, to which builder variables are confined. */
struct spv_scope {
    uint32_t depth; /* 0 for the whole shader */
    uint32_t serial;
};

/* The reader. */

struct spv_instruction {
    SpvOp opcode;
    uint32_t offset;
    uint32_t type;
    uint32_t result;
    const uint32_t *operands; /* those after the type and the result */
    uint32_t count;
};

struct spv_reader {
    struct compile *compile;
    struct arena *arena;
    struct ir_shader *shader;
    struct ir_builder *b;

    const uint32_t *words;
    uint32_t word_count;
    struct spv_id *ids;
    uint32_t id_count;
    ARRAY(struct spv_decoration) decorations;
    unsigned declared_access; /* the enum ir_flag of all of them together */

    struct spv_instruction instr; /* the one being read, which a failure names */

    bool has_vulkan_memory_model;
    bool has_workgroup_blocks; /* workgroup variables have explicit layouts, and overlap */
    bool observes_subgroups;
    bool has_derivative_groups; /* four lanes in a row of a compute shader are a quad */
    bool has_square_quads;      /* and their ids are those of a square */
    bool captures_outputs;      /* with transform feedback */
    bool has_invariant_output;
    ir_label exit;                           /* the block around the entry point */
    ARRAY(struct spv_io_variable *) outputs; /* those that wait in builder variables */

    ARRAY(uint32_t) globals; /* the ids of the variables outside functions */
    uint32_t shared_align_B;
    ARRAY(struct spv_table) tables;

    uint32_t call_count;
    uint32_t call_depth;
    ARRAY(struct spv_frame) frames;
    uint32_t frame_serial;
};

/* reader.c */

_Noreturn void spv_fail(struct spv_reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

/* Counts work against the limit that keeps a small module from expanding without end. */
static inline void spv_charge(struct spv_reader *r, uint64_t work)
{
    compile_spend(r->compile, work * SPV_STEPS_PER_WORK);
}

/* The instruction at an offset, whose length and opcode module.c has checked. */
static inline struct spv_instruction spv_decode(const struct spv_reader *r, uint32_t offset)
{
    const uint32_t *words = r->words + offset;
    struct spv_instruction instr = {.opcode = words[0] & SpvOpCodeMask, .offset = offset};

    unsigned facts = spv_opcode_facts[instr.opcode];
    unsigned used = 1;
    if (facts & SPV_HAS_TYPE)
        instr.type = words[used++];
    if (facts & SPV_HAS_RESULT)
        instr.result = words[used++];

    instr.operands = words + used;
    instr.count = (words[0] >> SpvWordCountShift) - used;
    return instr;
}

/* Makes the instruction at an offset the current one. Returns the offset of the next. */
static inline uint32_t spv_read(struct spv_reader *r, uint32_t offset)
{
    r->instr = spv_decode(r, offset);
    return offset + (r->words[offset] >> SpvWordCountShift);
}

/* An operand of the current instruction. */
static inline uint32_t spv_word(struct spv_reader *r, uint32_t operand)
{
    if (UNLIKELY(operand >= r->instr.count))
        spv_fail(r, "an operand is missing");
    return r->instr.operands[operand];
}

static inline struct spv_id *spv_id(struct spv_reader *r, uint32_t id)
{
    if (UNLIKELY(id >= r->id_count))
        spv_fail(r, "%%%u is beyond the module's bound", id);
    return &r->ids[id];
}

static inline struct spv_type *spv_type(struct spv_reader *r, uint32_t id)
{
    const struct spv_id *entry = spv_id(r, id);
    if (UNLIKELY(entry->kind != SPV_ID_TYPE))
        spv_fail(r, "%%%u is not a type", id);
    return entry->type;
}

static inline struct spv_type *spv_result_type(struct spv_reader *r)
{
    return spv_type(r, r->instr.type);
}

const char *spv_string(struct spv_reader *r, uint32_t operand);

struct spv_value spv_value(struct spv_reader *r, uint32_t id);

/* The scalars of a value, which must have the shape of `type`. */
const ir_value *spv_value_as(struct spv_reader *r, uint32_t id, struct spv_type *type);

/* A scalar or vector operand, of one of the kinds in `numbers`. The second form insists on a count
 * of components and, unless `bits` is 0, on a width. */
struct spv_vector spv_operand(struct spv_reader *r, uint32_t operand, unsigned numbers);
struct spv_vector spv_shaped_operand(struct spv_reader *r, uint32_t operand, unsigned numbers,
                                     uint32_t count, uint32_t bits);

/* A scalar integer operand of any width, as 32 bits. */
ir_value spv_word_operand(struct spv_reader *r, uint32_t operand);

/* An operand that must be an integer constant. */
uint64_t spv_constant_operand(struct spv_reader *r, uint32_t operand);

/* The result's type, which must be a scalar or vector of one of the kinds in `numbers`. */
const struct spv_type *spv_numeric_result(struct spv_reader *r, unsigned numbers);

/* Room for the scalars of a value. */
ir_value *spv_new_scalars(struct spv_reader *r, const struct spv_type *type);

/* These give the current instruction its result. spv_define keeps the scalars, which have the
 * shape of the result's type; the others check and copy theirs. */
void spv_define(struct spv_reader *r, const ir_value *scalars);
void spv_define_checked(struct spv_reader *r, const ir_value *scalars, uint32_t count);
void spv_define_scalar(struct spv_reader *r, ir_value scalar);

/* Builder variables for the scalars of a value. */
ir_var *spv_new_vars(struct spv_reader *r, struct spv_type *type);

/* decorations.c */

/* Takes in the current instruction, if it is an annotation. */
bool spv_read_annotation(struct spv_reader *r);

/* A decoration of the id itself, or NULL. */
const struct spv_decoration *spv_find_decoration(struct spv_reader *r, uint32_t id,
                                                 SpvDecoration kind);

/* The enum ir_flag that a decoration gives to accesses, or 0. */
unsigned spv_access_flag(SpvDecoration kind);

/* The same for all of a variable's decorations. Aliased cancels NonWritable. */
unsigned spv_access_flags(struct spv_reader *r, uint32_t id);

void spv_find_binding(struct spv_reader *r, uint32_t id, uint32_t *set, uint32_t *binding);

/* types.c */

bool spv_read_type(struct spv_reader *r);

/* The width of each of a value's scalars. Fails if the type has no values. */
const uint8_t *spv_widths(struct spv_reader *r, struct spv_type *type);

/* Fails unless the values of both types are the same list of scalars. */
void spv_check_shape(struct spv_reader *r, struct spv_type *actual, struct spv_type *expected);

/* The type of a member, element, column or component. Adds where its scalars start to `first`. */
struct spv_type *spv_part(struct spv_reader *r, const struct spv_type *type, uint32_t index,
                          uint32_t *first);

static inline uint32_t spv_type_id(const struct spv_reader *r, const struct spv_type *type)
{
    return spv_decode(r, type->offset).result;
}

/* A boolean takes a word in memory. */
static inline unsigned spv_stored_size_B(unsigned bits)
{
    return bits == 1 ? sizeof(uint32_t) : bits / 8;
}

/* constants.c */

bool spv_read_constant(struct spv_reader *r);

/* The bits of each scalar of a constant, which must have the shape of `type`. */
const uint64_t *spv_constant_bits(struct spv_reader *r, uint32_t id, struct spv_type *type);

/* Turns an SPV_ID_CONSTANT into a value. */
void spv_emit_constant(struct spv_reader *r, uint32_t id);

/* analysis.c */

/* Indexes a function and those that it calls, and notes how they use variables. */
struct spv_function *spv_analyse(struct spv_reader *r, uint32_t id);

/* control_flow.c */

/* Emits a function's body in line, and returns its result. Its parameters have been defined. */
const ir_value *spv_emit_function(struct spv_reader *r, const struct spv_function *function);

struct spv_scope spv_current_scope(const struct spv_reader *r);
bool spv_scope_is_open(const struct spv_reader *r, struct spv_scope scope);

/* stages.c */

/* Takes in an execution mode of the current instruction, if it is one of a graphics stage. */
bool spv_read_stage_mode(struct spv_reader *r, uint32_t mode);

/* Notes a derivative, which only some shaders can have. */
void spv_require_quads(struct spv_reader *r);

void spv_terminate(struct spv_reader *r);

/* instructions.c */

/* Emits the current instruction, which is no phi, merge or terminator. */
void spv_emit_instruction(struct spv_reader *r);

/* Each of these emits the current instruction and returns true, if it is one of its own. */

bool spv_emit_arithmetic(struct spv_reader *r);
bool spv_emit_composite(struct spv_reader *r);
bool spv_emit_image(struct spv_reader *r);
bool spv_emit_integer(struct spv_reader *r);
bool spv_emit_linear_algebra(struct spv_reader *r);
bool spv_emit_memory(struct spv_reader *r);
bool spv_emit_pointer(struct spv_reader *r);
bool spv_emit_stage(struct spv_reader *r);
bool spv_emit_subgroup(struct spv_reader *r);
bool spv_emit_synchronisation(struct spv_reader *r);

/* Emits an OpExtInst of GLSL.std.450. */
void spv_emit_glsl(struct spv_reader *r);

#endif
