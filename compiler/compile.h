/* The state of one compile, which every part of the compiler shares, and the targets. */
#ifndef COMPILER_COMPILE_H
#define COMPILER_COMPILE_H

#include "compiler/compiler.h"
#include "util/arena.h"

#include <setjmp.h>
#include <stdio.h>

struct ir_builder;
struct ir_instr;
struct ir_pipeline;
struct ir_shader;

/* A back end, and the description of its GPU that steers the shared passes. */
struct target {
    /* Fills in the output from a shader that has been through postprocess. */
    void (*generate)(struct ir_shader *shader, struct compiler_output *output);

    /* Fills in the programs from linked stages that have been through preprocess. It lowers and
     * merges them as it needs, and calls postprocess for each program. See opt/pipeline.h. */
    void (*generate_graphics)(struct ir_pipeline *pipeline,
                              struct compiler_graphics_output *output);

    /* May be NULL. A builder's `lower` hook for the first sweep of postprocess, which shows it each
     * IR_SYSTEM and each instruction that is IR_IS_IMAGE or IR_IS_STAGE, before any shared
     * lowering. Descriptors are bound by then, and what it emits is lowered in turn. */
    uint32_t (*lower)(struct ir_builder *b, const struct ir_instr *instr);

    void (*disassemble)(const struct compiler_info *info, const void *code, FILE *stream);

    uint32_t min_subgroup_size;
    uint32_t max_workgroup_size;
    uint32_t max_shared_B;

    /* The largest private variable that stays in registers although it is indexed dynamically. */
    uint32_t indexed_registers_B;

    /* The range of the constant offset of a global access. */
    int32_t min_global_offset_B;
    int32_t max_global_offset_B;

    /* What divides the address of every buffer (see compiler.h), and how many bits of it the
     * descriptor holds. The rest are copies of the top one. */
    uint32_t buffer_align_B;
    uint32_t descriptor_address_bits;

    /* Accesses; opt/pipeline.h has the details. */
    bool needs_natural_alignment;
    bool has_buffer_access;  /* loads and stores through a uniform descriptor, with its bounds */
    bool has_guarded_access; /* IR_GUARD */
    bool has_scalar_loads;   /* uniform, reorderable loads of up to 16 aligned words */
    bool has_wide_shared_atomics;

    /* Operations; lower/lower.h has the details. */
    bool has_16_bit_integers;
    bool has_saturating_add;
    bool has_bit_fields;
    bool has_wide_bit_scans;
    bool has_mixed_dot;
    bool has_float_parts;
    bool has_float_pairs;
    bool has_half_min_max;
    bool has_half_functions;
    bool has_double_functions;
    bool has_lane_operations;
    bool has_reductions;

    /* Images: the words of each kind of descriptor. */
    uint32_t image_words;
    uint32_t sampler_words;
    uint32_t texel_buffer_words;
    bool needs_uniform_descriptors; /* of images and samplers; else a loop takes each in turn */

    /* Also for 3D images, with a comparison, and with a least level. Without this those gradients
     * become an explicit level of detail, as a cube's always do. */
    bool has_all_gradients;

    bool has_core_ids; /* IR_SYSTEM_CORE_ID and its kin */
};

struct source_line {
    const char *file;
    uint32_t line;
};

struct line_mark {
    uint32_t offset_B;
    uint32_t origin;
};

struct compile {
    struct arena arena;                             /* holds all the memory of the compile */
    const struct compiler_input *input;             /* of any one of a pipeline's stages */
    const struct compiler_graphics_state *graphics; /* NULL for compute */
    const struct target *target;

    uint32_t indexed_root_B; /* 0 until compile_indexed_root_size has been called */

    /* See lines.h. */
    uint32_t origin;
    ARRAY(struct source_line) origins; /* from origin 1 on */
    ARRAY(struct line_mark) marks;

    int64_t steps_left; /* see compile_spend */
    jmp_buf on_failure;
    enum compiler_result result;
    char error[sizeof(((struct compiler_output *)0)->error)];
};

/* Calls `work`, and frees the arena after it. A failure inside it ends it at once, and leaves the
 * reason in compile->error. The caller has set `input` and `target`. */
enum compiler_result compile_run(struct compile *compile,
                                 void (*work)(struct compile *compile, void *context),
                                 void *context);

/* Ends the compile with COMPILER_INVALID and one line that names the cause. */
_Noreturn void compile_fail(struct compile *compile, const char *format, ...) PRINTF_LIKE(2, 3);

_Noreturn void compile_fail_no_memory(struct compile *compile);
_Noreturn void compile_fail_too_many_steps(struct compile *compile);

/* Fails unless each lane can have this much scratch memory. A back end calls it whenever it learns
 * of more, so that a refusal need not wait for the end of a long compile. */
void compile_require_scratch(struct compile *compile, uint32_t subgroup_size, uint32_t lane_B);

/* Counts work that the size of the module and of the IR do not bound: inlining, and any loop that
 * is not linear. A step takes a nanosecond or two. Past LIMIT_STEPS, the compile fails. */
static inline void compile_spend(struct compile *compile, uint64_t steps)
{
    compile->steps_left -= (int64_t)steps;
    if (UNLIKELY(compile->steps_left < 0))
        compile_fail_too_many_steps(compile);
}

/* How much of the root, from its start, an index in bounds can reach. Only push constants and
 * descriptors are indexed. The driver copies all of that whenever the root changes. */
uint32_t compile_indexed_root_size(struct compile *compile);

/* Whether a valid shader may access a buffer that lacks the bytes, and must then get zero. */
static inline bool compile_may_miss_buffers(const struct compile *compile)
{
    return compile->input->robust_buffer_access || compile->input->null_descriptors;
}

static inline bool compile_has_debug(const struct compile *compile, enum compiler_debug flag)
{
    return compile->input->debug & flag;
}

#endif
