/* Global access: each 64-bit address becomes a uniform base, a zero-extended 32-bit offset and a
 * constant, whose sum is the same address for every input.
 *
 * A term of the address joins the offset only if its range proves that it has 32 bits and that the
 * 32-bit sum cannot wrap. A constant comes out of the offset under the same condition. */
#include "compiler/ir/divergence.h"
#include "compiler/lower/access.h"
#include "compiler/lower/lower.h"
#include "compiler/opt/passes.h"

#define MAX_TERMS 8

/* In the shader's values. */
struct terms {
    ir_value at[MAX_TERMS];
    unsigned count;
    uint64_t constant;
};

/* Whether an offset is a sum with a constant that is known not to wrap. */
static bool has_constant_term(const struct ir_instr *instrs, const struct ir_instr *offset)
{
    return offset->op == IR_IADD && offset->flags & IR_NO_WRAP &&
           instrs[offset->src[1]].op == IR_CONST;
}

static bool is_candidate(const struct ir_shader *shader, const struct ir_instr *instr)
{
    return ir_is_access(instr) && instr->space == IR_SPACE_GLOBAL &&
           (ir_at(shader, instr->src[IR_BASE])->op == IR_IADD ||
            has_constant_term(shader->instrs.at, ir_at(shader, instr->src[IR_OFFSET])));
}

static struct terms find_terms(const struct ir_shader *shader, ir_value address)
{
    struct terms terms = {.at = {address}, .count = 1};
    unsigned steps = 0;

    for (unsigned i = 0; i < terms.count;) {
        const struct ir_instr *term = ir_at(shader, terms.at[i]);
        if (term->op != IR_IADD || terms.count == MAX_TERMS || steps++ == 2 * MAX_TERMS) {
            i++;
            continue;
        }

        const struct ir_instr *second = ir_at(shader, term->src[1]);
        terms.at[i] = term->src[0];
        if (second->op == IR_CONST)
            terms.constant += second->constant;
        else
            terms.at[terms.count++] = term->src[1];
    }
    return terms;
}

/* The largest value of a 64-bit term; anything above 32 bits if it is not known. */
static uint64_t term_max(const struct ir_shader *shader, ir_value term)
{
    const struct ir_instr *instr = ir_at(shader, term);
    if (instr->op == IR_ZEXT)
        return shader->ranges.at[instr->src[0]].max;

    uint32_t max = shader->ranges.at[term].max;
    return max == UINT32_MAX ? UINT64_C(1) << 32 : max;
}

/* The low word of a term, without computing the high one. */
static ir_value narrow(struct ir_builder *b, ir_value term)
{
    struct ir_instr instr = *ir_def(b, term);
    if (instr.op == IR_ISHL && ir_range_of(b, instr.src[1]).max < 32)
        return ir_op2(b, IR_ISHL, ir_low(b, instr.src[0]), instr.src[1]);
    return ir_low(b, term);
}

static ir_value add(struct ir_builder *b, ir_value sum, ir_value term)
{
    return sum ? ir_op2(b, IR_IADD, sum, term) : term;
}

/* Whether the divergent terms can all go into the offset, and leave a base. */
static bool can_have_uniform_base(const struct ir_shader *shader, const bool *divergent,
                                  const struct terms *terms, ir_value offset)
{
    uint64_t max = offset ? shader->ranges.at[offset].max : 0;
    bool has_base = false;

    for (unsigned i = 0; i < terms->count; i++) {
        if (divergent[terms->at[i]])
            max += term_max(shader, terms->at[i]);
        else
            has_base = true;
    }
    return has_base && max <= UINT32_MAX;
}

static ir_value emit_split(struct ir_rewriter *rw, const bool *divergent, uint32_t at)
{
    struct ir_builder *b = rw->b;
    const struct ir_instr *original = ir_at(rw->from, at);
    struct terms terms = find_terms(rw->from, original->src[IR_BASE]);
    struct ir_instr access = ir_rewrite_sources(rw, at);

    ir_value base = IR_NONE;
    for (unsigned i = 0; i < terms.count; i++) {
        if (!divergent[terms.at[i]])
            base = add(b, base, rw->map[terms.at[i]]);
    }

    bool use_offset = can_have_uniform_base(rw->from, divergent, &terms, original->src[IR_OFFSET]);
    for (unsigned i = 0; i < terms.count; i++) {
        ir_value term = rw->map[terms.at[i]];
        if (divergent[terms.at[i]] && use_offset)
            access.src[IR_OFFSET] = add(b, access.src[IR_OFFSET], narrow(b, term));
        else if (divergent[terms.at[i]])
            base = add(b, base, term);
    }

    uint64_t constant = terms.constant + (uint64_t)(int64_t)access.offset_B;
    const struct ir_instr *sum = ir_def(b, access.src[IR_OFFSET]);
    if (has_constant_term(b->instrs.at, sum)) {
        constant += ir_def(b, sum->src[1])->constant;
        access.src[IR_OFFSET] = sum->src[0];
    }

    access.src[IR_BASE] = base;
    return emit_access_at(b, access, (int64_t)constant);
}

void split_global_addresses(struct ir_shader *shader)
{
    uint32_t first = 1;
    while (first < shader->instrs.count && !is_candidate(shader, ir_at(shader, first)))
        first++;
    if (first == shader->instrs.count)
        return;

    const bool *divergent = ir_analyse_divergence(shader);
    struct ir_rewriter rw = ir_rewrite_begin(shader);
    rw.b->lower = lower_operations;

    for (uint32_t at = 1; at < shader->instrs.count;) {
        if (is_candidate(shader, ir_at(shader, at))) {
            rw.map[at] = emit_split(&rw, divergent, at);
            at++;
        } else {
            at = ir_rewrite_copy(&rw, at);
        }
    }
    ir_rewrite_finish(&rw);
}
