/* Comparisons, choices, and logic on words and predicates, where one truth table stands for a whole
 * tree of up to three leaves. */
#include "compiler/nv/select/selection.h"

#define MAX_LEAVES 3
#define MAX_TREE_DEPTH 4

static const uint8_t leaf_luts[MAX_LEAVES] = {NV_LUT_A, NV_LUT_B, NV_LUT_C};

/* ---- Comparisons ---- */

static const uint8_t relations[IR_OP_COUNT] = {
    [IR_IEQ] = NV_EQUAL, [IR_INE] = NV_LESS | NV_GREATER,
    [IR_ULT] = NV_LESS,  [IR_UGE] = NV_GREATER | NV_EQUAL,
    [IR_ILT] = NV_LESS,  [IR_IGE] = NV_GREATER | NV_EQUAL,
    [IR_FEQ] = NV_EQUAL, [IR_FNE] = NV_LESS | NV_GREATER | NV_UNORDERED,
    [IR_FLT] = NV_LESS,  [IR_FGE] = NV_GREATER | NV_EQUAL,
};

/* The instruction for a comparison, after any that it depends on. */
static struct nv_template prepare_comparison(struct nv_selection *s, const struct ir_instr *instr)
{
    static const uint8_t float_ops[] = {NV_HSETP2, NV_FSETP, NV_DSETP};
    unsigned bits = nv_def(s, instr->src[0])->bits;
    struct nv_template test = {.op = NV_ISETP, .modifiers.compare = relations[instr->op]};

    if (ir_has(instr, IR_IS_FLOAT)) {
        test.op = float_ops[bits / 32];
        test.modifiers.flags = nv_flush_flag(s, bits);
        for (unsigned i = 0; i < 2; i++)
            test.src[i] = nv_float_source(s, instr->src[i], false);
        return test;
    }
    if (bits < 32)
        nv_reject(s);

    for (unsigned i = 0; i < 2; i++)
        test.src[i] = nv_word(s, instr->src[i], 0);

    if (bits == 64) {
        test.src[NV_SRC_P1] = nv_test(s, test);
        test.modifiers.flags = NV_EX;
        for (unsigned i = 0; i < 2; i++)
            test.src[i] = nv_word(s, instr->src[i], 1);
    }

    if (instr->op == IR_ILT || instr->op == IR_IGE)
        test.modifiers.type = NV_TYPE_S32;
    return test;
}

static struct nv_template prepare_logic(const struct nv_selection *s, ir_value value,
                                        unsigned word);

/* A vote, and logic on words, can also say whether their result is zero. */
static bool test_for_zero(struct nv_selection *s, const struct ir_instr *instr)
{
    const struct ir_instr *ballot = ir_foldable(&s->walk.ir, instr->src[0], IR_BALLOT);
    const struct ir_instr *masked = ir_foldable(&s->walk.ir, instr->src[0], IR_IAND);
    struct nv_input is_set;

    if ((instr->op != IR_IEQ && instr->op != IR_INE) ||
        !ir_is_constant_of(&s->walk.ir, instr->src[1], 0))
        return false;

    /* The vote has to be among the same threads, so it must come just before. */
    if (ballot && instr->src[0] + 1 == s->walk.at) {
        is_set = nv_test(s, nv_vote(nv_value(s, ballot->src[0])));
    } else if (masked && masked->bits == 32) {
        is_set = nv_test(s, prepare_logic(s, instr->src[0], 0));
    } else {
        return false;
    }

    nv_define_boolean(s, s->walk.at, instr->op == IR_INE ? is_set : nv_negated(is_set));
    return true;
}

void nv_select_comparison(struct nv_selection *s, const struct ir_instr *instr)
{
    if (!test_for_zero(s, instr))
        nv_define_boolean(s, s->walk.at, nv_test(s, prepare_comparison(s, instr)));
}

/* ---- Logic ---- */

struct tree {
    ir_value leaves[MAX_LEAVES];
    unsigned count;
};

static bool add_leaf(struct tree *tree, ir_value value, uint8_t *lut)
{
    unsigned index = 0;
    while (index < tree->count && tree->leaves[index] != value)
        index++;
    if (index == MAX_LEAVES)
        return false;

    tree->leaves[index] = value;
    tree->count = MAX(tree->count, index + 1);
    *lut = leaf_luts[index];
    return true;
}

static uint8_t apply(enum ir_op op, uint8_t first, uint8_t second)
{
    if (op == IR_INOT)
        return ~first;
    if (op == IR_IXOR)
        return first ^ second;
    return op == IR_IAND ? first & second : first | second;
}

/* Finds the truth table of a value. `depths` says how far to look into each of its sources. */
static bool grow(const struct nv_selection *s, struct tree *tree, ir_value value,
                 const unsigned depths[2], uint8_t *lut)
{
    const struct ir_instr *def = nv_def(s, value);
    uint8_t luts[2] = {0};

    for (unsigned i = 0; i < ir_ops[def->op].source_count; i++) {
        ir_value source = def->src[i];
        enum ir_op op = nv_def(s, source)->op;
        bool is_private = op >= IR_IAND && op <= IR_IXOR && ir_uses(&s->walk.ir, source) == 1 &&
                          s->walk.divergent[source] == s->walk.divergent[value];

        bool fits =
            depths[i] && (is_private || op == IR_INOT)
                ? grow(s, tree, source, (const unsigned[]){depths[i] - 1, depths[i] - 1}, &luts[i])
                : add_leaf(tree, source, &luts[i]);
        if (!fits)
            return false;
    }

    *lut = apply(def->op, luts[0], luts[1]);
    return true;
}

/* One instruction for a word of a value, which takes in as much of the logic before it as it can.
 */
static struct nv_template prepare_logic(const struct nv_selection *s, ir_value value, unsigned word)
{
    static const unsigned attempts[][2] = {
        {MAX_TREE_DEPTH, MAX_TREE_DEPTH}, {1, 1}, {1, 0}, {0, 1}, {0, 0},
    };

    struct nv_template logic = {.op = NV_LOP3};
    struct tree tree = {0};
    for (unsigned i = 0; !grow(s, &tree, value, attempts[i], &logic.modifiers.lut); i++)
        tree.count = 0;

    for (unsigned i = 0; i < tree.count; i++)
        logic.src[i] = nv_word(s, tree.leaves[i], word);
    return logic;
}

static struct nv_input combine_predicates(struct nv_selection *s, struct nv_template logic)
{
    logic.op = NV_PLOP3;
    logic.dst[NV_DST_P0] = mach_new_temp(s->walk.mach, NV_PREDS, 1);
    nv_emit(s, &logic);
    return nv_plain(logic.dst[NV_DST_P0]);
}

struct nv_input nv_combine(struct nv_selection *s, uint8_t lut, struct nv_input a,
                           struct nv_input b)
{
    return combine_predicates(s, (struct nv_template){.src = {a, b}, .modifiers.lut = lut});
}

/* A comparison can combine its result with another predicate. */
static bool combine_with_comparison(struct nv_selection *s, const struct ir_instr *instr)
{
    ir_value later = MAX(instr->src[0], instr->src[1]);
    const struct ir_instr *comparison = nv_def(s, later);

    if (!relations[comparison->op] || ir_uses(&s->walk.ir, later) > 1 ||
        ir_foldable(&s->walk.ir, comparison->src[0], IR_IAND) ||
        ir_foldable(&s->walk.ir, comparison->src[0], IR_BALLOT))
        return false;

    struct nv_template test = prepare_comparison(s, comparison);
    test.modifiers.combine = NV_COMBINE_AND + (instr->op - IR_IAND);
    test.src[NV_SRC_P0] = nv_value(s, MIN(instr->src[0], instr->src[1]));
    nv_define_boolean(s, s->walk.at, nv_test(s, test));
    return true;
}

static void select_boolean(struct nv_selection *s, const struct ir_instr *instr)
{
    if (instr->op == IR_INOT)
        nv_define_boolean(s, s->walk.at, nv_negated(nv_value(s, instr->src[0])));
    else if (!combine_with_comparison(s, instr))
        nv_define_boolean(s, s->walk.at, combine_predicates(s, prepare_logic(s, s->walk.at, 0)));
}

/* An `or` of a shifted value with one that fits below it is a sum, which LEA does with the shift.
 */
static bool shift_and_insert(struct nv_selection *s, ir_value shifted, ir_value low)
{
    const struct ir_instr *shift = ir_foldable(&s->walk.ir, shifted, IR_ISHL);
    if (!shift || !ir_is_constant(&s->walk.ir, shift->src[1]))
        return false;

    unsigned count = nv_def(s, shift->src[1])->constant % 32;
    if (s->walk.shader->ranges.at[low].max >> count || ir_foldable(&s->walk.ir, low, IR_IAND))
        return false;

    struct nv_template sum = {.op = NV_LEA, .src = {nv_value(s, shift->src[0]), nv_value(s, low)}};
    sum.modifiers.shift = count;
    nv_define(s, s->walk.at, nv_compute(s, sum));
    return true;
}

static bool select_other_than_logic(struct nv_selection *s, const struct ir_instr *instr)
{
    if (instr->op == IR_IAND)
        return nv_select_field(s, instr);

    return instr->op == IR_IOR &&
           (nv_select_permutation(s, 1) ||
            (instr->bits == 32 && (shift_and_insert(s, instr->src[0], instr->src[1]) ||
                                   shift_and_insert(s, instr->src[1], instr->src[0]))));
}

void nv_select_logic(struct nv_selection *s, const struct ir_instr *instr)
{
    struct mach_operand words[2];

    if (instr->bits == 1) {
        select_boolean(s, instr);
    } else if (instr->bits == 64 || !select_other_than_logic(s, instr)) {
        for (unsigned i = 0; i < ir_word_count(instr); i++)
            words[i] = nv_compute(s, prepare_logic(s, s->walk.at, i));
        nv_define_words(s, s->walk.at, words);
    }
}

/* ---- Choices ---- */

/* The condition as a uniform predicate, if the choice is uniform and can make its own. */
static struct nv_input choice_condition(struct nv_selection *s, ir_value condition)
{
    const struct ir_instr *def = nv_def(s, condition);

    if (s->wants_uniform && relations[def->op] && !ir_has(def, IR_IS_FLOAT) &&
        nv_def(s, def->src[0])->bits == 32 && ir_uses(&s->walk.ir, condition) == 1)
        return nv_test(s, prepare_comparison(s, def));
    return nv_value(s, condition);
}

void nv_select_choice(struct nv_selection *s, ir_value condition, ir_value if_true,
                      ir_value if_false)
{
    const struct ir_instr *result = nv_def(s, s->walk.at);

    if (result->bits == 1) {
        struct nv_template logic = {
            .src = {nv_value(s, condition), nv_value(s, if_true), nv_value(s, if_false)},
            .modifiers.lut = (NV_LUT_A & NV_LUT_B) | (~NV_LUT_A & NV_LUT_C),
        };
        nv_define_boolean(s, s->walk.at, combine_predicates(s, logic));
        return;
    }

    struct nv_template choice = {.op = NV_SEL};
    struct mach_operand words[2];
    choice.src[NV_SRC_P0] = choice_condition(s, condition);

    if (ir_is_increment(&s->walk.ir, if_true, if_false)) {
        struct nv_template sum = {.op = NV_IADD3, .modifiers.flags = NV_X};
        sum.src[1] = nv_value(s, if_false);
        sum.src[NV_SRC_P0] = choice.src[NV_SRC_P0];
        nv_define(s, s->walk.at, nv_compute(s, sum));
        return;
    }

    for (unsigned i = 0; i < ir_word_count(result); i++) {
        choice.src[0] = nv_word(s, if_true, i);
        choice.src[1] = nv_word(s, if_false, i);
        words[i] = nv_compute(s, choice);
    }
    nv_define_words(s, s->walk.at, words);
}
