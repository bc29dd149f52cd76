/* What the parts of instruction selection for RDNA 2 share.
 *
 * A divergent value is in VGPRs. A uniform one is wherever the instruction that made it left it,
 * and is copied to the other file where needed. Every boolean is a lane mask in SGPRs, in which
 * only the bits of the active lanes mean anything. */
#ifndef COMPILER_AMD_SELECT_SELECTION_H
#define COMPILER_AMD_SELECT_SELECTION_H

#include "compiler/amd/machine.h"
#include "compiler/amd/operations.h"
#include "compiler/mach/walk.h"

struct amd_value {
    struct mach_operand whole;
    struct mach_operand *words; /* of a value that has several; they may be in either file */
    struct mach_instr *maker;   /* the VALU instruction whose result it is, if it may be changed */

    const struct mach_instr *lane_move; /* the v_mov_b32 with DPP whose result it is */

    uint32_t exact_in; /* the `id` of the active lanes, if this mask is zero outside them */
    uint8_t upper;     /* enum mach_upper_bits */
};

/* What is known of the lanes that are active. */
struct amd_lanes {
    uint32_t id;              /* the same for the same lanes; never 0 */
    struct mach_operand copy; /* a temp or constant that equals EXEC, or undefined */
};

/* An operand's copy in another file. */
struct amd_copy {
    struct mach_operand operand;
    uint32_t usable_before; /* a position in the IR */
};

#define AMD_CACHED_CONSTANTS 8
#define AMD_CACHED_SUMS 8

struct amd_cached_constant {
    uint32_t bits;
    struct amd_copy copy;
};

/* A part of an address: a temp plus a constant that an instruction could not hold. */
struct amd_cached_sum {
    uint32_t temp;
    int32_t addend;
    struct amd_copy sum;
};

/* The registers that a wave starts with; undefined where the shader does not need them. */
struct amd_inputs {
    /* What a graphics program asks for. */
    uint32_t sgprs_read; /* a mask of enum amd_launch_sgpr */
    bool needs_helpers;

    struct mach_operand user_sgprs[COMPILER_AMD_MAX_USER_SGPRS];
    struct mach_operand root_address;
    struct mach_operand workgroup_id[3];
    struct mach_operand workgroup_info;
    struct mach_operand launched_lanes; /* EXEC, before the helpers were added */
    struct mach_operand launch_sgprs[AMD_SGPR_LAUNCH_COUNT];
    struct mach_operand launch_vgprs[AMD_VGPR_LAUNCH_COUNT]; /* in compute, the local ids */

    /* For each word of the root, one more than the number of the user SGPR that holds it, or 0. */
    uint8_t holders[COMPILER_MAX_ROOT_B / 4];
};

struct amd_selection {
    struct mach_walk walk;
    struct amd_program *program;
    struct amd_value *values;
    struct amd_inputs inputs;
    struct amd_control *control;

    uint32_t run_start; /* the last marker of control flow before the instruction at hand */
    struct amd_lanes lanes;
    ir_value in_scc; /* the boolean that SCC holds, if any */

    struct amd_copy data_address;
    struct amd_cached_sum sums[AMD_CACHED_SUMS];
    unsigned sum_count;            /* ever cached; the oldest is replaced */
    ARRAY(struct amd_copy) copies; /* for each temp */
    struct amd_cached_constant constants[AMD_FILE_COUNT][AMD_CACHED_CONSTANTS];
};

/* The opcode of a lane mask's width: AMD_MASK_OP(s, AMD_S_AND). */
#define AMD_MASK_OP(s, stem) ((s)->program->wave_size == 64 ? stem##_B64 : stem##_B32)

/* ---- Looking at the IR ---- */

static inline const struct ir_instr *amd_def(const struct amd_selection *s, ir_value value)
{
    return ir_at(s->walk.shader, value);
}

/* ---- operands.c: values, and instructions on operands of any file ---- */

static inline struct mach_operand amd_value(const struct amd_selection *s, ir_value value)
{
    return s->values[value].whole;
}

static inline bool amd_is_vgpr(const struct amd_selection *s, struct mach_operand operand)
{
    return mach_is_temp_of(s->walk.mach, operand, AMD_VGPR);
}

static inline bool amd_is_inline(struct mach_operand operand, enum amd_type type)
{
    return operand.kind == MACH_CONSTANT && operand.words == 1 &&
           amd_inline_constant(operand.value, type) != AMD_REG_LITERAL;
}

/* The second source of s_bfe has the width of its field from this bit on. */
#define AMD_BFE_WIDTH_SHIFT 16

static inline struct mach_operand amd_scalar_field(unsigned offset, unsigned count)
{
    return mach_constant(offset | count << AMD_BFE_WIDTH_SHIFT);
}

static inline struct mach_instr *amd_last(const struct amd_selection *s)
{
    return mach_last_emitted(&s->walk);
}

/* The carry out of the last instruction, as a source. */
static inline struct mach_operand amd_last_carry(const struct amd_selection *s)
{
    return mach_temp_operand(s->walk.mach, mach_defs(amd_last(s))[1].value);
}

void amd_define(struct amd_selection *s, ir_value value, struct mach_operand whole);
void amd_define_words(struct amd_selection *s, ir_value value, const struct mach_operand *words);
void amd_define_pair(struct amd_selection *s, ir_value value, struct mach_operand low,
                     struct mach_operand high);

struct mach_operand amd_word(const struct amd_selection *s, ir_value value, unsigned index);
struct mach_operand amd_mask_constant(struct amd_selection *s, bool value);

/* An operand in a file. Only a uniform one can be made scalar, and a constant already is. */
struct mach_operand amd_to_vgpr(struct amd_selection *s, struct mach_operand operand);
struct mach_operand amd_to_sgpr(struct amd_selection *s, struct mach_operand operand);
struct mach_operand amd_to_scalar(struct amd_selection *s, struct mach_operand operand);

/* The same for a value of any number of words. */
struct mach_operand amd_vgprs(struct amd_selection *s, ir_value value);
struct mach_operand amd_sgprs(struct amd_selection *s, ir_value value);
struct mach_operand amd_scalar(struct amd_selection *s, ir_value value);

/* Whether amd_scalar needs no instruction. */
bool amd_is_scalar(const struct amd_selection *s, ir_value value);

/* Appends an instruction as it is given. */
struct mach_instr *amd_emit(struct amd_selection *s, unsigned op, const struct mach_operand *defs,
                            unsigned def_count, const struct mach_operand *sources,
                            unsigned source_count);

/* These copy the sources that the instruction cannot read where they are, and return its result, if
 * it has one. The instruction is amd_last afterwards. */
struct mach_operand amd_salu(struct amd_selection *s, enum amd_op op,
                             const struct mach_operand *sources, unsigned count);
struct mach_operand amd_valu(struct amd_selection *s, enum amd_op op,
                             const struct mach_operand *sources, unsigned count);

/* ---- sources.c: folding signs and parts of registers into an instruction ---- */

/* A VALU instruction on IR values, which takes in their signs, and the bytes and halves that they
 * are of other registers. `negated` has a bit for each source. */
struct mach_operand amd_valu_of(struct amd_selection *s, enum amd_op op, const ir_value *sources,
                                unsigned count, unsigned negated);

#define AMD_VALUES(...) \
    (const ir_value[]){__VA_ARGS__}, sizeof((const ir_value[]){__VA_ARGS__}) / sizeof(ir_value)

/* ---- booleans.c ---- */

/* The lanes in which a boolean is true. */
struct amd_condition {
    struct mach_operand mask;
    bool is_negated; /* they are the zeros of the mask */
    bool is_exact;   /* it is not negated, and has no inactive lane */
};

struct amd_condition amd_condition(struct amd_selection *s, ir_value value, bool negate);

/* The same, as an exact mask. */
struct mach_operand amd_lanes_where(struct amd_selection *s, ir_value value, bool negate);

/* Makes SCC a uniform boolean. */
void amd_set_scc(struct amd_selection *s, ir_value value);

/* The same, or its inverse where that is cheaper. Returns whether it is the inverse. */
bool amd_set_scc_or_inverse(struct amd_selection *s, ir_value value);

/* ---- The selection of each kind of instruction, which is the one at s->walk.at ---- */

/* Whether the integer instruction belongs on the SALU. */
bool amd_prefers_salu(const struct amd_selection *s, const struct ir_instr *instr);
bool amd_is_scalar_load(const struct amd_selection *s, ir_value value);

void amd_select_system_value(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_comparison(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_boolean(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_choice(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_integer(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_wide_integer(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_packing(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_float(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_access(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_barrier(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_image(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_stage_operation(struct amd_selection *s, const struct ir_instr *instr);
void amd_select_subgroup(struct amd_selection *s, const struct ir_instr *instr);

/* Selects the instruction as a field of another value, if it is one. */
bool amd_select_field(struct amd_selection *s, const struct ir_instr *instr);

/* Selects the instruction as v_perm_b32, if it only moves bytes and that saves code. */
bool amd_select_permutation(struct amd_selection *s);

_Noreturn static inline void amd_reject(const struct amd_selection *s)
{
    mach_reject(&s->walk, "RDNA 2");
}

/* ---- abi.c ---- */

/* Decides what the wave starts with, fills in the program's info, and emits its first code. */
void amd_begin_abi(struct amd_selection *s);

struct mach_operand amd_lane_id(struct amd_selection *s);

/* ---- launch.c ---- */

/* Defines the inputs, once the user SGPRs are chosen. */
void amd_launch_wave(struct amd_selection *s);

/* ---- control_flow.c ---- */

void amd_begin_control(struct amd_selection *s);
void amd_finish_control(struct amd_selection *s);

/* EXEC, as a temp or a constant. */
struct mach_operand amd_active_lanes(struct amd_selection *s);

/* Switches on the rest of each quad, and returns what EXEC was. */
struct mach_operand amd_add_helper_lanes(struct amd_selection *s);

void amd_select_kept_lanes(struct amd_selection *s, const struct ir_instr *instr);

/* For mach_run_walk. */
uint32_t amd_select_control(struct mach_walk *walk, const struct ir_instr *instr);

/* ---- expand.c ---- */

enum amd_selected_op {
    /* Combine the source over lanes. The arguments are those of enum amd_reduction_argument. A
     * second definition is an SGPR to work in, and a third the VGPRs if all lanes are active;
     * otherwise they are the wave VGPRs. A reduction of the whole wave defines an SGPR. */
    AMD_REDUCE = AMD_FIRST_SELECTED_OP,
    AMD_INCLUSIVE_SCAN,
    AMD_EXCLUSIVE_SCAN,

    /* In wave64, reads source 0 in the other half of the wave: in the same lane of it, or, given a
     * second source, in the lane with that address for ds_bpermute_b32. */
    AMD_READ_OTHER_HALF,

    /* v_cvt_f16_f32 to nearest even. Argument 0 is the rounding mode to go back to. */
    AMD_CONVERT_TO_NEAREST,
};

enum amd_reduction_argument {
    AMD_REDUCTION_OP, /* enum ir_op */
    AMD_REDUCTION_CLUSTER,
    AMD_REDUCTION_ALL_ACTIVE,
};

#define AMD_SHARED_VGPR_GRANULE 8
#define AMD_ROW_LANES 16
#define AMD_HALF_WAVE_LANES 32

/* Gives an instruction the DPP form, for all rows and banks. */
void amd_set_dpp(struct mach_instr *instr, unsigned control);

/* The DPP control with which each lane of a quad reads lane `first ^ (lane & varying_bits)`. */
unsigned amd_quad_permutation(unsigned first, unsigned varying_bits);

/* The VALU opcode for a 32-bit operation of two sources. */
enum amd_op amd_combining_op(enum ir_op op);

#endif
