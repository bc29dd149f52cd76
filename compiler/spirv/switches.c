/* A switch is a row of ifs, one for each case, inside the block of its selection. A case that falls
 * through sets a flag, which lets the lane into the next. So nesting does not grow with the number
 * of cases, and lanes that fall into a case meet those that start there. */
#include "compiler/spirv/walk.h"

/* One of the values that select a case. */
struct literal {
    uint64_t value;
    const struct literal *next;
};

/* An open switch. A case's condition is computed only when its turn comes, so that few are live. */
struct case_row {
    ir_value selector;
    ir_value has_matched; /* one of the literals that have been tested so far */
    const struct spv_visit *by_default;
    struct spv_visit **cases; /* those that are left; ends with NULL */
};

static ir_value test_literals(struct spv_reader *r, struct case_row *row,
                              const struct literal *literals)
{
    struct ir_builder *b = r->b;
    ir_value matches = ir_const(b, 1, false);
    for (const struct literal *literal = literals; literal; literal = literal->next)
        matches = ir_op2(b, IR_IOR, matches, ir_op_const(b, IR_IEQ, row->selector, literal->value));

    row->has_matched = ir_op2(b, IR_IOR, row->has_matched, matches);
    return matches;
}

static ir_value test_default(struct spv_reader *r, struct case_row *row)
{
    for (struct spv_visit **left = row->cases; *left; left++)
        test_literals(r, row, (*left)->literals);
    return ir_op1(r->b, IR_INOT, row->has_matched);
}

/* A target of a switch that is no case, but its merge block or the way out of an outer construct.
 */
static void leave_switch(struct walk *w, const struct spv_block *from, struct spv_visit *target,
                         ir_value condition)
{
    if (target != falls_to(w)) {
        ir_begin_if(w->r->b, condition);
        spv_branch(w, from, target);
        ir_end(w->r->b);
    } else if (!target->is_reached) {
        spv_take_edge(w->r, from, target);
    }
}

/* Returns whether the case was not yet known. */
static bool add_case(struct walk *w, const struct spv_block *from, struct spv_visit *target)
{
    struct ir_builder *b = w->r->b;
    if (target->case_of == falls_to(w))
        return false;
    if (target->is_emitted || target->case_of)
        spv_fail(w->r, "the branch to %%%u is not structured", target->block->id);

    spv_take_edge(w->r, from, target);
    target->case_of = falls_to(w);
    target->is_fallen_into = ir_new_var(b, 1);
    ir_set(b, target->is_fallen_into, ir_const(b, 1, false));
    return true;
}

/* The case that a case falls through to, or NULL. */
static struct spv_visit *find_fall_through(struct walk *w, struct spv_visit *first)
{
    struct spv_reader *r = w->r;
    for (struct spv_visit *visit = first; !visit->is_exit;) {
        spv_charge(r, 1);
        spv_read(r, visit->block->merge);
        if (r->instr.opcode == SpvOpBranchConditional) {
            visit = spv_target_operand(w, 1);
            if (visit->is_exit)
                visit = spv_target_operand(w, 2);
        } else if (r->instr.opcode == SpvOpBranch ||
                   visit->block->merge != visit->block->terminator) {
            visit = spv_target_operand(w, 0);
        } else {
            break;
        }

        if (visit->case_of)
            return visit;
    }
    return NULL;
}

/* The operands list each case before the one that it falls through to, but say nothing of the
 * default. */
static void place_default(struct walk *w, struct spv_visit **cases, uint32_t count,
                          struct spv_visit *by_default)
{
    const struct spv_visit *successor = count ? find_fall_through(w, by_default) : NULL;
    uint32_t place = 0;
    while (place < count && cases[place] != successor)
        place++;

    memmove(cases + place + 1, cases + place, (count - place) * sizeof(*cases));
    cases[place] = by_default;
}

/* Reads the literals and targets of the current switch. Returns how many cases they make. */
static uint32_t read_cases(struct walk *w, const struct spv_block *from, struct case_row *row)
{
    struct spv_reader *r = w->r;
    uint32_t literal_words = divide_round_up(ir_bits(r->b, row->selector), 32);
    uint32_t count = 0;

    for (uint32_t at = 2; at < r->instr.count; at += literal_words + 1) {
        struct spv_visit *target = spv_target_operand(w, at + literal_words);
        struct literal *literal = ARENA_NEW(r->arena, struct literal, 1);
        literal->value = spv_word(r, at);
        if (literal_words > 1)
            literal->value |= (uint64_t)spv_word(r, at + 1) << 32;

        if (target->is_exit) {
            leave_switch(w, from, target, test_literals(r, row, literal));
            continue;
        }

        if (add_case(w, from, target))
            row->cases[count++] = target;
        literal->next = target->literals;
        target->literals = literal;
    }
    return count;
}

void spv_open_switch(struct walk *w, const struct spv_block *from)
{
    struct spv_reader *r = w->r;
    if ((r->words[from->merge] & SpvOpCodeMask) != SpvOpSelectionMerge)
        spv_fail(r, "there is no OpSelectionMerge before it");
    spv_charge(r, r->instr.count);

    struct case_row *row = ARENA_NEW(r->arena, struct case_row, 1);
    row->selector = spv_shaped_operand(r, 0, SPV_INT, 1, 0).at[0];
    row->has_matched = ir_const(r->b, 1, false);
    row->cases = ARENA_NEW(r->arena, struct spv_visit *, r->instr.count);

    struct spv_visit *by_default = spv_target_operand(w, 1);
    uint32_t count = read_cases(w, from, row);
    row->by_default = by_default;
    if (by_default->is_exit)
        leave_switch(w, from, by_default,
                     by_default == falls_to(w) ? IR_NONE : test_default(r, row));
    else if (add_case(w, from, by_default))
        place_default(w, row->cases, count, by_default);

    /* The frame of a case closes an if, so the row starts with an empty one. */
    ir_begin_if(r->b, ir_const(r->b, 1, true));
    spv_push_frame(w, (struct spv_frame){FRAME_CASE, falls_to(w), .row = row});
}

struct spv_visit *spv_open_next_case(struct walk *w, struct spv_frame frame)
{
    struct ir_builder *b = w->r->b;
    struct spv_visit *next = *frame.row->cases++;
    if (!next)
        return NULL;

    ir_value enters = test_literals(w->r, frame.row, next->literals);
    if (next == frame.row->by_default)
        enters = ir_op2(b, IR_IOR, enters, test_default(w->r, frame.row));

    next->case_of = NULL;
    ir_begin_if(b, ir_op2(b, IR_IOR, enters, ir_get(b, next->is_fallen_into)));
    spv_push_frame(w, frame);
    return next;
}
