/* The rules of rules.txt, from which generate_rules.py makes a matcher, and the words that their
 * conditions use. */
#ifndef COMPILER_IR_RULES_H
#define COMPILER_IR_RULES_H

#include "compiler/ir/builder.h"
#include "compiler/ir/fold.h"

#include <math.h>

/* The replacement that the first matching rule emits, or IR_NONE. */
ir_value ir_apply_rules(struct ir_builder *b, const struct ir_instr *instr);

static inline uint64_t rule_value(const struct ir_builder *b, ir_value constant)
{
    return ir_def(b, constant)->constant;
}

static inline unsigned rule_bits(const struct ir_builder *b, ir_value x)
{
    return ir_bits(b, x);
}

/* The largest unsigned value that `x` can have. */
static inline uint64_t rule_max(const struct ir_builder *b, ir_value x)
{
    return ir_is_const(b, x) ? rule_value(b, x) : ir_max_of(b, x);
}

/* The bits that may be set in `x`. */
static inline uint64_t rule_mask(const struct ir_builder *b, ir_value x)
{
    uint64_t max = rule_max(b, x);
    if (ir_is_const(b, x) || !max)
        return max;
    return low_bits(highest_bit(max) + 1) & ~low_bits(ir_range_of(b, x).low_zeros);
}

/* Whether a constant masks several bytes alike, so that one `and` serves whoever takes them apart.
 */
static inline bool rule_masks_each_byte(const struct ir_builder *b, ir_value k)
{
    uint64_t byte = rule_value(b, k) & UINT8_MAX;
    return ir_bits(b, k) == 32 && rule_value(b, k) == byte * 0x01010101;
}

static inline bool rule_not_negative(const struct ir_builder *b, ir_value x)
{
    return rule_max(b, x) <= low_bits(ir_bits(b, x) - 1);
}

static inline bool rule_undefined(const struct ir_builder *b, ir_value x)
{
    return ir_def(b, x)->op == IR_UNDEF;
}

/* Whether an operation that would only flush a denormal `x` may be left out. */
static inline bool rule_need_not_flush(const struct ir_builder *b, ir_value x)
{
    return !(ir_float_mode(b->shader, ir_bits(b, x)) & IR_FLOAT_FLUSH_DENORMALS);
}

/* Whether the sign of zero, infinities and NaNs may be ignored in floats as wide as `x`. */
static inline bool rule_no_specials(const struct ir_builder *b, ir_value x)
{
    return !(ir_float_mode(b->shader, ir_bits(b, x)) & IR_FLOAT_KEEP_SPECIALS);
}

/* Whether the product of two such 32-bit constants neither overflows nor underflows. */
static inline bool rule_is_moderate(const struct ir_builder *b, ir_value constant)
{
    double size = fabs(ir_float_value(32, rule_value(b, constant)));
    return size > 0x1p-16 && size < 0x1p16;
}

/* Whether the product of two 32-bit constants is a normal float that needs no rounding. */
static inline bool rule_has_exact_product(const struct ir_builder *b, ir_value j, ir_value k)
{
    double product = ir_float_value(32, rule_value(b, j)) * ir_float_value(32, rule_value(b, k));
    return rule_is_moderate(b, j) && rule_is_moderate(b, k) && (float)product == product;
}

#endif
