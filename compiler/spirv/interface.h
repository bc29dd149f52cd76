/* Input and output variables.
 *
 * Each scalar of such a variable is described once: it is a system value, or words of a slot. An
 * output is a builder variable until the shader ends or emits a vertex, except in a tessellation
 * control stage, whose outputs other lanes can read. A dynamic index chooses among the scalars that
 * it can reach, so that linking is free to move every word. */
#ifndef COMPILER_SPIRV_INTERFACE_H
#define COMPILER_SPIRV_INTERFACE_H

#include "compiler/spirv/pointers.h"

enum spv_io_kind {
    SPV_IO_WORDS,
    SPV_IO_SYSTEM,
    SPV_IO_NOWHERE, /* an output that the pipeline's state has no place for */
};

struct spv_io_scalar {
    uint8_t kind;   /* enum spv_io_kind */
    uint8_t number; /* enum spv_number */
    uint8_t bits;
    bool is_signed;
    bool is_flat;
    bool is_linear;
    uint8_t at; /* enum ir_interpolation */
    uint8_t stream;
    uint32_t built_in; /* of a system value */
    uint32_t word;     /* 4 * slot + component; of a system value, its component */
};

struct spv_io_variable {
    struct spv_type *type; /* without the array of vertices */
    bool is_output;
    bool has_vertices;
    struct spv_io_scalar *scalars;
    const ir_var *vars; /* NULL unless it is an output that waits in builder variables */
};

/* An index that is not a constant, and those before it in the access chain. */
struct spv_io_choice {
    uint32_t count;
    uint32_t stride; /* in scalars */
    const struct spv_io_choice *outer;
};

/* interface_layout.c */

/* Describes an input or output, and enters it in the table of transform feedback. */
struct spv_io_variable *spv_lay_out_interface(struct spv_reader *r, uint32_t id);

/* interface.c */

void spv_place_in_interface(struct spv_reader *r, uint32_t id, struct spv_pointer *pointer);

/* Moves a pointer that is SPV_IN_VERTICES to one vertex. */
void spv_select_vertex(struct spv_pointer *pointer, ir_value vertex);

void spv_load_interface(struct spv_reader *r, const struct spv_pointer *pointer, ir_value *scalars);
void spv_store_interface(struct spv_reader *r, const struct spv_pointer *pointer,
                         const ir_value *scalars);

/* Stores the outputs of one stream that wait in builder variables. */
void spv_flush_outputs(struct spv_reader *r, uint32_t stream);

/* Emits one of GLSL.std.450's InterpolateAt functions. */
void spv_emit_interpolation(struct spv_reader *r, uint32_t function);

/* built_ins.c */

/* The word of the first scalar of a built-in that stages hand on, and how many it may have; 0 for
 * one that is a system value. */
uint32_t spv_built_in_words(const struct spv_reader *r, uint32_t built_in, bool is_output,
                            uint32_t *first);

/* Where a sample is along an axis of its pixel, from 0 to 1. */
ir_value spv_sample_position(struct spv_reader *r, ir_value sample, unsigned axis);

#endif
