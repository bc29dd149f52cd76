/* Pointers and variables.
 *
 * The reader follows a pointer from its variable through access chains and calls, so it knows the
 * space, layout and alignment of each access. Only a pointer that is selected, stored, returned or
 * compared is flattened to scalars. */
#ifndef COMPILER_SPIRV_POINTERS_H
#define COMPILER_SPIRV_POINTERS_H

#include "compiler/spirv/reader.h"

#define SPV_MAX_ALIGN_B 16

enum spv_place {
    SPV_IN_MEMORY,
    SPV_IN_DESCRIPTORS, /* an array of buffers, of which no element has been chosen */
    SPV_IN_HANDLES,     /* an image or a sampler, or an array of them */
    SPV_IN_TEXEL,
    SPV_IN_VERTICES,  /* an input or output with an element for each vertex, of which none is chosen
                       */
    SPV_IN_REGISTERS, /* here and below, offsets count scalars and not bytes */
    SPV_IN_INTERFACE,
};

/* A variable that is a builder variable for each scalar. */
struct spv_registers {
    const struct spv_type *type;
    const ir_var *vars;
    struct spv_scope scope;
};

/* Its values may be out of scope, like those of a struct spv_value. */
struct spv_pointer {
    struct spv_type *pointee;
    uint8_t place;    /* enum spv_place */
    uint8_t space;    /* enum ir_space */
    uint8_t align_B;  /* of the address without `constant` */
    bool is_explicit; /* decorations give the layout */
    bool is_aliased;  /* another variable may write what NonWritable members hold */
    uint16_t flags;   /* enum ir_flag */

    /* A device address, the index of a descriptor in its binding, or a vertex. */
    ir_value base;

    /* The offset is the sum of these two. `dynamic` may be IR_NONE. */
    ir_value dynamic;
    uint32_t constant;

    struct spv_matrix_layout matrix;

    const ir_value *descriptor; /* its words, or all of theirs, if the binding is not known */
    union {
        struct {
            uint32_t set;
            uint32_t binding;
        };
        const struct spv_registers *registers;
        uint32_t variable; /* its number in IR_SPACE_PRIVATE; the id of an image's or sampler's */
        const struct spv_lookup *texel;
        struct {
            const struct spv_io_variable *io;
            const struct spv_io_choice *choice;
        };
    };
};

/* pointers.c */

struct spv_pointer spv_pointer(struct spv_reader *r, uint32_t id);

void spv_define_pointer(struct spv_reader *r, uint32_t id, struct spv_type *type,
                        const struct spv_pointer *pointer);

/* Whether a pointer type points to an array of buffers. */
static inline bool spv_points_to_buffers(const struct spv_type *type)
{
    return type->storage == SpvStorageClassStorageBuffer && type->element->kind == SPV_TYPE_ARRAY &&
           type->element->element->is_block;
}

/* The scalars of a pointer, as a value of `type`: a device address; the descriptor of a buffer, or
 * of each in an array, and an offset; or one more than an offset in workgroup memory. So a null
 * pointer is all zeros. */
const ir_value *spv_flatten_pointer(struct spv_reader *r, const struct spv_pointer *pointer,
                                    struct spv_type *type);

/* Moves a pointer to a member, element, column or component of its pointee. */
void spv_select_part(struct spv_reader *r, struct spv_pointer *pointer, uint32_t index);

/* Moves a pointer to an array of buffers to one of its elements. */
void spv_select_descriptor(struct spv_reader *r, struct spv_pointer *pointer, ir_value index);

/* Takes the module's word for the alignment of a device address. */
void spv_assume_aligned(struct spv_reader *r, struct spv_pointer *pointer, uint32_t align_B);

/* The bytes from one element, column or component of the pointee to the next. */
uint32_t spv_part_stride(struct spv_reader *r, const struct spv_pointer *pointer);

/* A load, store or atomic of `bits`-wide scalars at a pointer into memory, without its data. */
struct ir_instr spv_access(struct spv_reader *r, const struct spv_pointer *pointer, enum ir_op op,
                           unsigned bits);

/* memory.c */

const ir_value *spv_load(struct spv_reader *r, const struct spv_pointer *pointer);
void spv_store(struct spv_reader *r, const struct spv_pointer *pointer, const ir_value *scalars);

/* images.c */

/* Makes a load, store or atomic, of which only the place is missing, on a texel. */
ir_value spv_access_texel(struct spv_reader *r, const struct spv_pointer *pointer,
                          const struct ir_instr *access);

/* variables.c */

/* Takes in the current instruction, an OpVariable, but gives it no storage yet. */
void spv_declare_variable(struct spv_reader *r);

/* Turns an SPV_ID_VARIABLE into a pointer, if its storage can be made at any time. */
void spv_place_variable(struct spv_reader *r, uint32_t id);

/* Gives storage to the current instruction, a variable of a function or a private one, and
 * initialises it. */
void spv_emit_variable(struct spv_reader *r);

/* Whether a variable only ever holds one constant, and so lives in the shader's data. */
bool spv_is_table(const struct spv_id *variable);

/* What the analysis says of the variables outside functions, before anything is emitted. */
void spv_survey_globals(struct spv_reader *r);

/* Emits what must run before the entry point. */
void spv_initialise_globals(struct spv_reader *r);

/* built_ins.c */

/* How many components a built-in that is a system value has; 0 if it is not supported. */
uint32_t spv_built_in_components(const struct spv_reader *r, uint32_t built_in);

bool spv_built_in_observes_subgroups(uint32_t built_in);
ir_value spv_load_built_in(struct spv_reader *r, uint32_t built_in, uint32_t component);

/* subgroups.c */

bool spv_is_subgroup_operation(SpvOp opcode);

/* Word `index` of the four that hold a mask of lanes. */
ir_value spv_mask_word(struct ir_builder *b, ir_value mask, uint32_t index);

#endif
