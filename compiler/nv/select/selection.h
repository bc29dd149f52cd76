/* What the parts of instruction selection for NVIDIA share.
 *
 * A word is a constant, a word of a constant bank, a uniform register or a GPR, and moves towards
 * the last of these only when an instruction cannot read it where it is. A boolean is a predicate
 * or its negation. */
#ifndef COMPILER_NV_SELECT_SELECTION_H
#define COMPILER_NV_SELECT_SELECTION_H

#include "compiler/mach/walk.h"
#include "compiler/nv/machine.h"

#define NV_CACHED_COPIES 16

#define NV_BANK_B 0x10000
#define NV_MAX_LDC_OFFSET_B 0x7fff /* beside a register */

struct nv_value {
    struct mach_operand whole;
    struct mach_operand *words;       /* of a value that has several */
    struct mach_operand uniform_pair; /* a 64-bit value in uniform registers too, or undefined */
    struct mach_instr *maker;         /* the float instruction whose result it is, if any */

    bool is_negated; /* the boolean is the opposite of `whole` */
    uint8_t upper;   /* enum mach_upper_bits */
    bool is_hoisted; /* it was selected ahead of the divergent construct that it is in */
};

struct nv_copy {
    struct mach_operand from;
    struct mach_operand to;
    uint32_t usable_before; /* a position in the IR */
};

/* The sum of a 64-bit base and an offset. */
struct nv_address {
    ir_value base;
    ir_value offset;
    uint32_t usable_before;
    struct mach_operand sum;
};

/* A buffer as a bindless constant bank, which starts a little before it. */
struct nv_bindless_bank {
    struct mach_operand handle;
    struct mach_operand start_B; /* of the buffer in the bank */
    uint32_t usable_before;
};

/* How a shader deals with its helper lanes; see helpers.c. */
enum nv_helper_plan {
    NV_HELPERS_LOAD, /* as other lanes do, or there are none */
    NV_HELPERS_EXIT,
    NV_HELPERS_ARE_SERVED,
};

struct nv_selection {
    struct mach_walk walk;
    struct nv_program *program;
    struct nv_value *values;
    struct nv_control *control;

    bool is_converged;  /* all the warp's threads that have not exited run this together */
    bool wants_uniform; /* the instruction is for the uniform datapath, as far as that can be */

    /* In an if that has no branch: the condition for accesses, and whether a load has left a result
     * in only some of the threads. */
    struct nv_input guard;
    bool has_partial_values;

    struct nv_address last_address;
    struct nv_copy copies[NV_CACHED_COPIES];
    unsigned copy_count; /* ever made; the oldest is replaced */

    enum nv_helper_plan helper_plan;
    uint32_t has_no_helpers_before;          /* a position in the IR */
    struct nv_bindless_bank *bindless_banks; /* for each base, once one has been needed */
    const bool *matters_in_helpers;          /* for each value, likewise */

    const uint8_t *used_components; /* a mask for each vector, once a texture has needed it */

    /* The words that wait for the rest of their AST, and what a fragment shader leaves at exit. */
    struct mach_operand stored[4];
    unsigned stored_count;
    struct mach_operand pixel_outputs[NV_MAX_OUTPUT_GPRS];
};

static inline const struct ir_instr *nv_def(const struct nv_selection *s, ir_value value)
{
    return ir_at(s->walk.shader, value);
}

/* ---- operands.c: values, and instructions on operands of any kind ---- */

static inline struct nv_input nv_negated(struct nv_input input)
{
    input.neg = !input.neg;
    return input;
}

static inline struct nv_input nv_value(const struct nv_selection *s, ir_value value)
{
    return (struct nv_input){.value = s->values[value].whole, .neg = s->values[value].is_negated};
}

static inline bool nv_is_in(const struct nv_selection *s, struct mach_operand operand,
                            enum nv_mach_file file)
{
    return mach_is_temp_of(s->walk.mach, operand, file);
}

static inline bool nv_may_define_uniform(const struct nv_selection *s)
{
    return s->program->uniform_use != NV_UNIFORM_NOTHING && s->is_converged;
}

/* Hopper's arithmetic reads no constant bank. */
static inline bool nv_has_bank_operands(const struct nv_selection *s)
{
    return s->program->sm < 90;
}

/* Appends an instruction as it is given. */
static inline struct mach_instr *nv_emit(struct nv_selection *s, const struct nv_template *instr)
{
    return nv_build(&(struct nv_builder){s->program, &s->walk.block->instrs}, instr);
}

void nv_define(struct nv_selection *s, ir_value value, struct mach_operand whole);
void nv_define_words(struct nv_selection *s, ir_value value, const struct mach_operand *words);
void nv_define_pair(struct nv_selection *s, struct mach_operand low, struct mach_operand high);
void nv_define_boolean(struct nv_selection *s, ir_value value, struct nv_input predicate);

struct nv_input nv_word(const struct nv_selection *s, ir_value value, unsigned index);

/* Zero stays as it is, because it is RZ. */
struct mach_operand nv_to_gpr(struct nv_selection *s, struct mach_operand operand);

/* Only where nv_may_define_uniform. */
struct mach_operand nv_to_uniform(struct nv_selection *s, struct mach_operand operand);

/* A value of any number of words in a temp, or RZ. */
struct mach_operand nv_gprs(struct nv_selection *s, ir_value value);

/* Whether nv_to_uniform needs an instruction to load this from a bank. */
bool nv_needs_uniform_load(const struct nv_selection *s, struct mach_operand operand);

/* ---- arithmetic.c: emitting any arithmetic instruction ---- */

/* These pick the datapath, exchange or copy the sources that the instruction cannot read where they
 * are, and give it results: a register, a predicate, or a register and a carry. */
struct mach_operand nv_compute(struct nv_selection *s, struct nv_template instr);
struct nv_input nv_test(struct nv_selection *s, struct nv_template instr);
struct mach_operand nv_compute_with_carry(struct nv_selection *s, struct nv_template instr,
                                          struct nv_input *carry);

/* Shorthands for common instructions. */
struct mach_operand nv_add(struct nv_selection *s, struct nv_input x, struct nv_input y);
struct mach_operand nv_mask(struct nv_selection *s, struct nv_input x, uint32_t mask);
struct mach_operand nv_shift(struct nv_selection *s, enum ir_op op, struct nv_input x,
                             struct nv_input count);

/* x * y + addend, from two words to 64 bits. */
struct mach_operand nv_multiply_wide(struct nv_selection *s, bool is_signed, struct nv_input x,
                                     struct nv_input y, struct mach_operand addend);

/* ---- The selection of each kind of instruction, which is the one at s->walk.at ---- */

void nv_select_instr(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_comparison(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_logic(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_integer(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_wide_integer(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_packing(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_float(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_access(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_barrier(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_system_value(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_clock(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_subgroup(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_texture(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_layer(struct nv_selection *s, const struct ir_instr *instr);
void nv_select_surface(struct nv_selection *s, const struct ir_instr *instr);

/* Selects the instruction, if it is one of a graphics stage, or a derivative. */
bool nv_select_stage(struct nv_selection *s, const struct ir_instr *instr);

/* Selects a load, if it is from a constant bank. */
bool nv_select_bank_load(struct nv_selection *s, const struct ir_instr *instr);

/* Moves the uniform data that has just been loaded out of its GPRs, if the program asks for it. */
void nv_offer_uniform_registers(struct nv_selection *s, const struct ir_instr *load);

/* Selects the loads of descriptors in a construct here at its start, where the warp is together. */
void nv_hoist_descriptors(struct nv_selection *s, const struct ir_construct *extent);

/* Selects a load as LDG, LDS or LDL. */
void nv_select_plain_load(struct nv_selection *s, const struct ir_instr *instr);

/* The sum of a global access's base and offset, in GPRs. It lacks `offset_B`. */
struct mach_operand nv_global_address(struct nv_selection *s, const struct ir_instr *access);

/* Repeats a global load with another such sum. It gives 0 where the condition does not hold. */
struct mach_operand nv_load_elsewhere(struct nv_selection *s, const struct ir_instr *instr,
                                      struct mach_operand address, struct nv_input condition);

/* Whether both hold. The guard may be undefined, and then holds everywhere. */
struct nv_input nv_under_guard(struct nv_selection *s, struct nv_input condition,
                               struct nv_input guard);

/* Its own guard, and that of the if without a branch that it is in. */
struct nv_input nv_access_guard(struct nv_selection *s, const struct ir_instr *access);

/* Gives a load of a byte or a half the extension that its last user wants. */
enum nv_type nv_load_type(struct nv_selection *s, const struct ir_instr *instr);

/* Sets the function and the type. */
void nv_describe_atomic(enum ir_atomic atomic, unsigned bits, struct nv_modifiers *modifiers);

/* These select the instruction, if it is a field of another value, or only moves bytes. */
bool nv_select_field(struct nv_selection *s, const struct ir_instr *instr);
bool nv_select_permutation(struct nv_selection *s, unsigned least_replaced);

/* Defines the value at s->walk.at as one of two others. */
void nv_select_choice(struct nv_selection *s, ir_value condition, ir_value if_true,
                      ir_value if_false);

/* A float source with its signs, and for 16 bits its half, as modifiers. */
struct nv_input nv_float_source(struct nv_selection *s, ir_value value, bool negate);

/* NV_FTZ, if floats of this width must be flushed. */
uint32_t nv_flush_flag(const struct nv_selection *s, unsigned bits);

/* A predicate that is a function of two others. */
struct nv_input nv_combine(struct nv_selection *s, uint8_t lut, struct nv_input a,
                           struct nv_input b);

_Noreturn static inline void nv_reject(const struct nv_selection *s)
{
    mach_reject(&s->walk, "NVIDIA");
}

/* ---- warp.c ---- */

struct nv_input nv_read_special(struct nv_selection *s, enum nv_special special);

/* As a register it gives the lanes in which the condition holds, as a predicate whether any does.
 */
struct nv_template nv_vote(struct nv_input condition);

/* A SHFL across the whole warp, with a new temp for its result. */
struct nv_template nv_shuffle(struct nv_selection *s, enum nv_shuffle mode,
                              struct mach_operand data, struct mach_operand lane);

/* ---- helpers.c ---- */

enum nv_helper_plan nv_plan_helpers(const struct ir_shader *shader);
struct nv_input nv_is_helper(struct nv_selection *s);
void nv_select_demotion(struct nv_selection *s, const struct ir_instr *instr);

/* Selects a global load, where the plan is not NV_HELPERS_LOAD. */
void nv_select_load_for_helpers(struct nv_selection *s, const struct ir_instr *instr);

/* ---- control_flow.c ---- */

void nv_begin_control(struct nv_selection *s);
void nv_finish_control(struct nv_selection *s);

/* For mach_run_walk. */
uint32_t nv_select_control(struct mach_walk *walk, const struct ir_instr *instr);

#endif
