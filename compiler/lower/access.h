/* Lowering of memory accesses, to those that opt/pipeline.h promises to a back end. */
#ifndef COMPILER_LOWER_ACCESS_H
#define COMPILER_LOWER_ACCESS_H

#include "compiler/ir/rewrite.h"

#define WORD_B 4
#define MAX_ACCESS_B (IR_MAX_COMPONENTS * 8)

/* Notes which channels each instruction on an image needs. Where the target asks for it, gives a
 * loop to those whose descriptors are divergent. */
void prepare_images(struct ir_shader *shader);

/* Turns private variables into values, and keeps each access to scratch inside its variable. Its
 * sweep also binds descriptors and lowers operations. */
void lower_variables(struct ir_shader *shader);

/* Turns buffer accesses whose descriptor is divergent into global ones, if the target has others.
 */
void lower_buffers(struct ir_shader *shader);

/* Merges neighbouring accesses, and cuts them to the ones that exist. */
void lower_access(struct ir_shader *shader);

/* Emits an access with any constant offset. What the instruction cannot hold goes into a source. */
ir_value emit_access_at(struct ir_builder *b, struct ir_instr access, int64_t offset_B);

/* Emits a buffer access as a global one. It checks the bound, if the input asks for that. */
ir_value emit_as_global(struct ir_builder *b, struct ir_instr access);

/* Accesses that are made together, as if they were one. All values are the shader's. */
struct access_run {
    const struct access_member *members;
    uint32_t member_count;
    uint32_t made_at; /* the first of its loads or the last of its stores */

    /* Members are placed from base + zero-extended (offset + addend), where that sum may wrap. */
    ir_value offset;
    uint32_t addend;

    /* The place `aligned_at_B` has an address that `align_B` divides. */
    int64_t aligned_at_B;
    uint32_t align_B;

    bool is_scalar; /* a load that the target makes once for the subgroup */
};

struct access_member {
    uint32_t at;
    uint32_t components; /* a mask of those that matter */
    int64_t place_B;     /* of component 0 */
};

/* For each load and store, its run; NULL for a store that is dead, or a load that stays as it is.
 * With COMPILER_NO_POSTPROCESS, each is alone in its run. A run spans at most MAX_ACCESS_B. */
const struct access_run **plan_access_runs(const struct ir_shader *shader);

/* Whether robust access must tell each word of this access that is inside from each that is not. */
static inline bool has_exact_bound(const struct ir_shader *shader, const struct ir_instr *access)
{
    return shader->compile->input->robust_buffer_access2 && access->space == IR_SPACE_BUFFER &&
           !(access->flags & IR_UNIFORM_DATA);
}

static inline bool is_variable_access(const struct ir_instr *instr)
{
    return ir_is_access(instr) &&
           (instr->space == IR_SPACE_PRIVATE || instr->space == IR_SPACE_SCRATCH);
}

/* The instruction whose width and components are those of the data of an access. */
static inline const struct ir_instr *access_data(const struct ir_shader *shader,
                                                 const struct ir_instr *access)
{
    return access->op == IR_STORE ? ir_at(shader, access->src[IR_DATA]) : access;
}

static inline unsigned access_size(const struct ir_shader *shader, const struct ir_instr *access)
{
    const struct ir_instr *data = access_data(shader, access);
    return data->bits / 8 * data->components;
}

/* The alignment of an address that is `distance_B` from one with an alignment of `align_B`. */
static inline uint32_t alignment_at(uint32_t align_B, int64_t distance_B)
{
    return 1u << lowest_bit((uint64_t)distance_B | align_B);
}

/* The largest power of two, up to 128, that is known to divide an offset, which may be IR_NONE. */
static inline uint32_t offset_alignment(const struct ir_range *ranges, ir_value offset)
{
    return 1u << (offset ? MIN(ranges[offset].low_zeros, 7) : 7);
}

#endif
