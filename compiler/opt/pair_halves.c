/* Pairing: two 16-bit float operations become one on a word, and each half keeps its exact value.
 *
 * Pairs grow backward through their sources, from a word that is packed of two results and from
 * neighbouring phis of a loop, as in Larsen and Amarasinghe's superword-level parallelism. A pair
 * is made where its later member was, so nothing before that may need the earlier one. Sources that
 * are no pair must be packed, and a tree is kept only if it saves more than that costs. */
#include "compiler/lower/lower.h"
#include "compiler/opt/passes.h"

/* In the shader's values. */
struct halves {
    ir_value low;
    ir_value high;
};

struct use {
    uint32_t first;
    uint32_t count;
    uint32_t stretch; /* the marker or break before the value */
};

struct pairer {
    const struct ir_shader *shader;
    struct arena *arena;
    struct use *uses;

    ir_value *high_of; /* for the low member of a pair */
    ir_value *low_of;
    ir_value *packed_with; /* the high half that a value was last packed with */

    /* The trees that are grown from one group of seeds. */
    ARRAY(struct halves) grown;
    int32_t gain;
    bool any_kept;
};

static enum ir_op paired_opcode(enum ir_op op)
{
    switch (op) {
    case IR_FADD:
        return IR_FADD_PAIR;
    case IR_FMUL:
        return IR_FMUL_PAIR;
    case IR_FFMA:
        return IR_FFMA_PAIR;
    default:
        return IR_NOP;
    }
}

static bool is_half_operation(const struct ir_instr *instr)
{
    return instr->bits == 16 && paired_opcode(instr->op) != IR_NOP;
}

static struct use *find_uses(const struct ir_shader *shader)
{
    struct use *uses = ARENA_NEW(&shader->compile->arena, struct use, shader->instrs.count);
    uint32_t stretch = 0;

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        if (ir_has(instr, IR_IS_CONTROL) && instr->op != IR_PHI)
            stretch = at;
        uses[at].stretch = stretch;

        /* A phi uses its operand on an edge, which is after all of the operand's stretch. */
        struct ir_sources sources = ir_sources(shader, instr);
        for (uint32_t i = 0; i < sources.count; i++) {
            struct use *use = &uses[sources.at[i]];
            use->count++;
            if (!use->first && instr->op != IR_PHI)
                use->first = at;
        }
    }
    return uses;
}

static bool can_pair(const struct pairer *p, struct halves pair)
{
    const struct ir_instr *low = ir_at(p->shader, pair.low);
    if (pair.low == pair.high || low->op != ir_at(p->shader, pair.high)->op ||
        p->uses[pair.low].stretch != p->uses[pair.high].stretch)
        return false;
    if (p->high_of[pair.low] || p->low_of[pair.low] || p->high_of[pair.high] ||
        p->low_of[pair.high])
        return false;
    if (!is_half_operation(low))
        return low->op == IR_PHI;

    /* A single use is by the pair that this one grows from, which comes after both. */
    const struct use *use = &p->uses[MIN(pair.low, pair.high)];
    return use->count == 1 || !use->first || use->first > MAX(pair.low, pair.high);
}

static ir_value word_around(const struct ir_shader *shader, ir_value half)
{
    const struct ir_instr *instr = ir_at(shader, half);
    return instr->op == IR_TRUNC || instr->op == IR_HIGH ? instr->src[0] : half;
}

/* An instruction on pairs can take its halves from anywhere in one word. */
static bool needs_packing(const struct pairer *p, struct halves pair)
{
    if (ir_at(p->shader, pair.low)->op == IR_CONST && ir_at(p->shader, pair.high)->op == IR_CONST)
        return false;
    return word_around(p->shader, pair.low) != word_around(p->shader, pair.high) &&
           p->packed_with[pair.low] != pair.high;
}

static void visit(struct pairer *p, struct halves pair)
{
    if (p->high_of[pair.low] == pair.high)
        return;

    if (can_pair(p, pair)) {
        p->high_of[pair.low] = pair.high;
        p->low_of[pair.high] = pair.low;
        p->gain += ir_at(p->shader, pair.low)->op != IR_PHI;
        *ARRAY_ADD(p->arena, &p->grown) = pair;
    } else if (needs_packing(p, pair)) {
        p->packed_with[pair.low] = pair.high;
        p->gain--;
    }
}

/* The sources of the high member, in the order that suits those of the low one. */
static void match_sources(const struct ir_shader *shader, struct halves pair, ir_value *matched)
{
    const ir_value *low = ir_at(shader, pair.low)->src;
    const ir_value *high = ir_at(shader, pair.high)->src;
    bool crosses = word_around(shader, low[0]) == word_around(shader, high[1]) ||
                   word_around(shader, low[1]) == word_around(shader, high[0]);

    matched[0] = high[crosses];
    matched[1] = high[!crosses];
    matched[2] = high[2];
}

/* Grows the seeds that were visited, and keeps the result if it gains. */
static void grow(struct pairer *p)
{
    for (uint32_t i = 0; i < p->grown.count; i++) {
        struct halves pair = p->grown.at[i];
        struct ir_sources low = ir_sources(p->shader, ir_at(p->shader, pair.low));
        struct ir_sources high = ir_sources(p->shader, ir_at(p->shader, pair.high));

        ir_value matched[3];
        if (ir_at(p->shader, pair.low)->op != IR_PHI) {
            match_sources(p->shader, pair, matched);
            high.at = matched;
        }
        for (uint32_t source = 0; source < low.count; source++)
            visit(p, (struct halves){low.at[source], high.at[source]});
    }

    /* What was tried in vain stays marked as a high half, so that no tree is grown twice. */
    for (uint32_t i = 0; i < p->grown.count && p->gain <= 0; i++) {
        struct halves pair = p->grown.at[i];
        p->high_of[pair.low] = IR_NONE;
        p->low_of[pair.low] = pair.low;
        p->low_of[pair.high] = pair.high;
    }

    p->any_kept |= p->grown.count && p->gain > 0;
    p->grown.count = 0;
    p->gain = 0;
}

static void grow_from_loop(struct pairer *p, uint32_t loop)
{
    ir_value waiting = IR_NONE;
    for (uint32_t phi = loop + 1; ir_at(p->shader, phi)->op == IR_PHI; phi++) {
        if (ir_at(p->shader, phi)->bits != 16 || p->high_of[phi] || p->low_of[phi])
            continue;

        if (waiting)
            visit(p, (struct halves){waiting, phi});
        waiting = waiting ? IR_NONE : phi;
    }
    grow(p);
}

static void grow_from_pack(struct pairer *p, const struct ir_instr *pack)
{
    struct halves pair = {pack->src[0], pack->src[1]};
    if (is_half_operation(ir_at(p->shader, pair.low)) && can_pair(p, pair)) {
        p->gain = 1; /* the pack itself */
        visit(p, pair);
        grow(p);
    }
}

static void emit_pair(struct ir_rewriter *rw, struct halves pair)
{
    const struct ir_instr *low = ir_at(rw->from, pair.low);
    struct ir_instr both = {
        .op = paired_opcode(low->op),
        .flags = low->flags | ir_at(rw->from, pair.high)->flags,
    };

    ir_value matched[3];
    match_sources(rw->from, pair, matched);
    for (unsigned i = 0; i < ir_ops[low->op].source_count; i++)
        both.src[i] = ir_pack(rw->b, rw->map[low->src[i]], rw->map[matched[i]]);

    ir_value word = ir_emit(rw->b, both);
    rw->map[pair.low] = ir_low(rw->b, word);
    rw->map[pair.high] = ir_high(rw->b, word);
}

static void emit_pairs(struct ir_shader *shader, const struct pairer *p)
{
    struct ir_rewriter rw = ir_rewrite_begin(shader);
    rw.b->lower = lower_operations;
    rw.high_phis = p->high_of;

    for (uint32_t at = 1; at < shader->instrs.count;) {
        ir_value low = p->high_of[at] ? at : p->low_of[at];
        if (!p->high_of[low]) {
            at = ir_rewrite_copy(&rw, at);
            continue;
        }

        if (at == MAX(low, p->high_of[low]))
            emit_pair(&rw, (struct halves){low, p->high_of[low]});
        at++;
    }
    ir_rewrite_finish(&rw);
}

void pair_halves(struct ir_shader *shader)
{
    uint32_t first = 1;
    while (first < shader->instrs.count && !is_half_operation(ir_at(shader, first)))
        first++;
    if (first == shader->instrs.count || !shader->compile->target->has_float_pairs)
        return;

    struct arena *arena = &shader->compile->arena;
    struct pairer p = {
        .shader = shader,
        .arena = arena,
        .uses = find_uses(shader),
        .high_of = ARENA_NEW(arena, ir_value, shader->instrs.count),
        .low_of = ARENA_NEW(arena, ir_value, shader->instrs.count),
        .packed_with = ARENA_NEW(arena, ir_value, shader->instrs.count),
    };

    for (uint32_t at = 1; at < shader->instrs.count; at++) {
        const struct ir_instr *instr = ir_at(shader, at);
        if (instr->op == IR_LOOP)
            grow_from_loop(&p, at);
        else if (instr->op == IR_PACK)
            grow_from_pack(&p, instr);
    }

    if (p.any_kept)
        emit_pairs(shader, &p);
}
