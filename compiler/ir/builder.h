/* The builder, through which every instruction is made.
 *
 * As it emits, it folds constants, applies the rules of rules.txt, tracks ranges, and returns an
 * equal earlier value instead of a new one: pure instructions anywhere in scope, loads since the
 * last write that may reach them, subgroup operations under the same set of active lanes. A load
 * of what was just stored gives the stored value. So the result of emitting may be any value.
 *
 * It also makes all phis, from variables, and drops control flow that decides nothing: an `if` on a
 * constant, a block that nothing leaves early, a loop that never repeats. Code may be emitted where
 * it cannot be reached; it is dropped, and gives undefined values.
 *
 * Values made by the builder mean something only until ir_builder_finish, which removes dead code
 * and replaces the shader's instructions. Until then the shader is unchanged and can be read. */
#ifndef COMPILER_IR_BUILDER_H
#define COMPILER_IR_BUILDER_H

#include "compiler/ir/ir.h"

typedef uint32_t ir_label;
typedef uint32_t ir_var;

struct ir_builder {
    struct ir_shader *shader;
    ARRAY(struct ir_instr) instrs;
    ARRAY(struct ir_range) ranges;
    bool reachable;

    /* IR_EXACT or 0: a flag that ir_op1 and its kin give to float instructions. */
    uint16_t float_flags;

    /* If set, sees each instruction that is left after folding, and returns the value that replaces
     * it, or IR_NONE to keep it. What it emits comes through here too, so one sweep lowers
     * completely. For an instruction without a result that it replaces, it returns IR_REPLACED. */
    ir_value (*lower)(struct ir_builder *b, const struct ir_instr *instr);

    struct ir_builder_state *state;
};

struct ir_builder *ir_builder_begin(struct ir_shader *shader);
void ir_builder_finish(struct ir_builder *b);

/* Instructions. */

/* ir_emit, but it may change the caller's instruction, which saves copying it. */
ir_value ir_emit_in_place(struct ir_builder *b, struct ir_instr *instr);

/* Emits any instruction but control flow. `components` may be left 0 for a scalar, and `bits` too
 * unless the opcode's result is GIVEN. */
static inline ir_value ir_emit(struct ir_builder *b, struct ir_instr instr)
{
    return ir_emit_in_place(b, &instr);
}

ir_value ir_const(struct ir_builder *b, unsigned bits, uint64_t value); /* truncates the value */
ir_value ir_float(struct ir_builder *b, unsigned bits, double value);
ir_value ir_undef(struct ir_builder *b, unsigned bits);

/* Opcodes whose result follows from their sources. */
ir_value ir_op1(struct ir_builder *b, enum ir_op op, ir_value x);
ir_value ir_op2(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y);
ir_value ir_op3(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y, ir_value z);

/* `x op constant`, with a constant of the width that the opcode wants. */
ir_value ir_op_const(struct ir_builder *b, enum ir_op op, ir_value x, uint64_t constant);

/* A conversion. IR_ZEXT and IR_SEXT may be asked for any width: they truncate where needed. */
ir_value ir_convert(struct ir_builder *b, enum ir_op op, unsigned bits, ir_value x);

ir_value ir_pack(struct ir_builder *b, ir_value low, ir_value high);
ir_value ir_low(struct ir_builder *b, ir_value x);
ir_value ir_high(struct ir_builder *b, ir_value x);

/* These two treat a scalar as a vector of one component. */
ir_value ir_vector(struct ir_builder *b, const ir_value *components, unsigned count);
ir_value ir_extract(struct ir_builder *b, ir_value vector, unsigned index);

/* Any number of values, as one source; see IR_LIST. An empty list is IR_NONE. */
ir_value ir_list(struct ir_builder *b, const ir_value *items, unsigned count);

ir_value ir_system(struct ir_builder *b, enum ir_system_value value);
ir_value ir_ballot(struct ir_builder *b, ir_value condition);

/* Control flow. ir_end closes the innermost construct; ir_begin_else may be left out. */

ir_label ir_begin_block(struct ir_builder *b);
ir_label ir_begin_loop(struct ir_builder *b, unsigned flags);
void ir_begin_if(struct ir_builder *b, ir_value condition);
void ir_begin_else(struct ir_builder *b);
void ir_end(struct ir_builder *b);
void ir_break(struct ir_builder *b, ir_label label);

/* Variables hold scalars, and start undefined. A variable made inside a construct is not used
 * after that construct's end; making it as late as possible saves work at every merge. */

ir_var ir_new_var(struct ir_builder *b, unsigned bits);
ir_value ir_get(struct ir_builder *b, ir_var var);
void ir_set(struct ir_builder *b, ir_var var, ir_value value);

/* A variable for each component of a vector. With no components, its value is IR_NONE. */
struct ir_vector_var {
    ir_var first;
    unsigned components;
};

struct ir_vector_var ir_new_vector_var(struct ir_builder *b, unsigned bits, unsigned components);
ir_value ir_get_vector(struct ir_builder *b, struct ir_vector_var var);
void ir_set_vector(struct ir_builder *b, struct ir_vector_var var, ir_value vector);

/* A scalar that was defined in a construct that has since ended, brought out through phis; or the
 * value itself, if it is in scope. Its definition must dominate this point. */
ir_value ir_reach(struct ir_builder *b, ir_value value);

/* Looking at what was emitted. */

/* The pointer is good until the next instruction is emitted. */
static inline const struct ir_instr *ir_def(const struct ir_builder *b, ir_value value)
{
    return &b->instrs.at[value];
}

static inline unsigned ir_bits(const struct ir_builder *b, ir_value value)
{
    return b->instrs.at[value].bits;
}

static inline bool ir_is_const(const struct ir_builder *b, ir_value value)
{
    return b->instrs.at[value].op == IR_CONST;
}

static inline struct ir_range ir_range_of(const struct ir_builder *b, ir_value value)
{
    return b->ranges.at[value];
}

/* The largest unsigned value that the range allows. */
static inline uint64_t ir_max_of(const struct ir_builder *b, ir_value value)
{
    uint32_t max = ir_range_of(b, value).max;
    return max == UINT32_MAX ? low_bits(ir_bits(b, value)) : max;
}

static inline ir_value ir_u32(struct ir_builder *b, uint32_t value)
{
    return ir_const(b, 32, value);
}

/* `count` bits of a value, from bit `offset` on, as an unsigned number. */
static inline ir_value ir_bit_field(struct ir_builder *b, ir_value x, unsigned offset,
                                    unsigned count)
{
    return ir_op_const(b, IR_IAND, ir_op_const(b, IR_USHR, x, offset), low_bits(count));
}

static inline ir_value ir_select(struct ir_builder *b, ir_value condition, ir_value if_true,
                                 ir_value if_false)
{
    return ir_op3(b, IR_SELECT, condition, if_true, if_false);
}

#endif
