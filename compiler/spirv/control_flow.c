/* The walk over a function: from SPIR-V's blocks to the IR's constructs.
 *
 * The walk follows branches, so the order of blocks does not matter, and a block that is never
 * branched to, or only under a constant condition that is false, is never read. A stack of frames
 * holds the open constructs. A branch to the merge block or continue target of one of them ends the
 * path being walked; the innermost frame then says where to go on.
 *
 * A selection is a block around an if. A loop is a loop around a block for its body, followed by
 * its continue construct. A switch is a block around a row of ifs, one for each case. A phi is a
 * builder variable for each scalar, which each edge sets. */
#include "compiler/spirv/pointers.h"

/* Leaves room for the constructs that later passes add. */
#define MAX_FRAMES (IR_MAX_NESTING - 64)

/* One of the values that select a case. */
struct literal {
    uint64_t value;
    const struct literal *next;
};

/* What the walk knows of a block, in one call of its function. */
struct spv_visit {
    const struct spv_block *block; /* NULL for the function's return */

    ir_var **phi_vars;
    uint32_t phi_hint; /* where the next edge is likely to be among a phi's operands */

    bool is_reached;
    bool is_emitted;

    /* An open construct ends here, so a branch to it is a break. */
    bool is_exit;
    bool has_label;
    ir_label label;

    /* It starts a case that is yet to be emitted, of the switch that merges at `case_of`. */
    const struct spv_visit *case_of;
    const struct literal *literals;
    ir_var is_fallen_into;
};

/* An open switch. A case's condition is computed only when its turn comes, so that few are live. */
struct case_row {
    ir_value selector;
    ir_value has_matched; /* one of the literals that have been tested so far */
    const struct spv_visit *by_default;
    struct spv_visit **cases; /* those that are left; ends with NULL */
};

enum frame_kind {
    FRAME_EXIT, /* a block or loop, after which the walk goes on at `next` if that was reached */
    FRAME_BODY, /* the same, for the block around a loop's body */
    FRAME_THEN, /* `next` is the other side */
    FRAME_END,  /* a construct after which the path has ended */
    FRAME_CASE, /* the if of a case, or the start of a switch */
};

struct spv_frame {
    enum frame_kind kind;
    struct spv_visit *falls_to; /* where running off the frame's end leads */
    struct spv_visit *next;
    const struct spv_block *from;
    struct case_row *row;
    ir_label loop;
    uint32_t serial;
};

/* The walk over one call of a function. */
struct walk {
    struct spv_reader *r;
    const struct spv_function *function;
    uint32_t call;
    struct spv_visit returned;
    ir_var *result_vars;
};

static struct spv_visit *visit_of(struct walk *w, uint32_t id)
{
    const struct spv_id *entry = spv_id(w->r, id);
    if (entry->kind != SPV_ID_BLOCK || entry->block->function != w->function)
        spv_fail(w->r, "%%%u is not a block of this function", id);

    struct spv_block *block = entry->block;
    if (block->call != w->call) {
        if (!block->visit)
            block->visit = ARENA_RAW(w->r->arena, struct spv_visit, 1);
        block->call = w->call;
        *block->visit = (struct spv_visit){.block = block};
    }
    return block->visit;
}

static struct spv_visit *target_operand(struct walk *w, uint32_t operand)
{
    return visit_of(w, spv_word(w->r, operand));
}

static struct spv_visit *falls_to(const struct walk *w)
{
    return ARRAY_LAST(&w->r->frames).falls_to;
}

static void push_frame(struct walk *w, struct spv_frame frame)
{
    if (w->r->frames.count == MAX_FRAMES)
        spv_fail(w->r, "control flow is nested too deeply");
    frame.serial = ++w->r->frame_serial;
    *ARRAY_ADD(w->r->arena, &w->r->frames) = frame;
}

struct spv_scope spv_current_scope(const struct spv_reader *r)
{
    return (struct spv_scope){r->frames.count, r->frames.count ? ARRAY_LAST(&r->frames).serial : 0};
}

bool spv_scope_is_open(const struct spv_reader *r, struct spv_scope scope)
{
    return !scope.depth ||
           (scope.depth <= r->frames.count && r->frames.at[scope.depth - 1].serial == scope.serial);
}

/* Phis. */

/* Makes the next phi of a block the current instruction, if there is one at or after `at`. */
static bool next_phi(struct spv_reader *r, const struct spv_block *block, uint32_t *at)
{
    while (*at < block->body) {
        spv_charge(r, 1);
        *at = spv_read(r, *at);
        if (r->instr.opcode == SpvOpPhi)
            return true;
    }
    return false;
}

/* Makes a block's variables. They must be made outside every construct that holds an edge to it. */
static void prepare_phis(struct spv_reader *r, struct spv_visit *visit)
{
    const struct spv_block *block = visit->block;
    if (visit->phi_vars || block->begin == block->body)
        return;

    struct spv_instruction current = r->instr;
    ARRAY(ir_var *) vars = {0};
    for (uint32_t at = block->begin; next_phi(r, block, &at);)
        *ARRAY_ADD(r->arena, &vars) = spv_new_vars(r, spv_result_type(r));
    visit->phi_vars = vars.at;
    r->instr = current;
}

static void set_vars(struct spv_reader *r, const ir_var *vars, uint32_t id, struct spv_type *type)
{
    const ir_value *scalars = spv_value_as(r, id, type);
    spv_charge(r, type->scalars);
    for (uint32_t i = 0; i < type->scalars; i++)
        ir_set(r->b, vars[i], ir_reach(r->b, scalars[i]));
}

static const ir_value *get_vars(struct spv_reader *r, const ir_var *vars,
                                const struct spv_type *type)
{
    ir_value *scalars = spv_new_scalars(r, type);
    for (uint32_t i = 0; i < type->scalars; i++)
        scalars[i] = ir_get(r->b, vars[i]);
    return scalars;
}

/* The id that the current phi takes from a predecessor. */
static uint32_t phi_operand(struct spv_reader *r, struct spv_visit *visit, uint32_t predecessor)
{
    uint32_t edges = r->instr.count / 2;
    for (uint32_t tried = 0; tried < edges; tried++) {
        uint32_t edge = (visit->phi_hint + tried) % edges;
        if (r->instr.operands[2 * edge + 1] == predecessor) {
            spv_charge(r, tried);
            visit->phi_hint = edge;
            return r->instr.operands[2 * edge];
        }
    }
    spv_fail(r, "there is no operand for the predecessor %%%u", predecessor);
}

/* Does what happens on an edge, short of the jump. */
static void take_edge(struct spv_reader *r, const struct spv_block *from, struct spv_visit *to)
{
    to->is_reached = true;
    if (!to->block || to->block->begin == to->block->body)
        return;

    prepare_phis(r, to);
    struct spv_instruction current = r->instr;
    ir_var *const *vars = to->phi_vars;
    for (uint32_t at = to->block->begin; next_phi(r, to->block, &at);)
        set_vars(r, *vars++, phi_operand(r, to, from->id), spv_result_type(r));
    r->instr = current;
}

/* Branches. Each of these returns the block to emit next, or NULL if the path has ended. */

static struct spv_visit *branch(struct walk *w, const struct spv_block *from, struct spv_visit *to)
{
    struct spv_reader *r = w->r;
    bool is_structured = to->case_of   ? to->case_of == falls_to(w)
                         : to->is_exit ? to->has_label || to == falls_to(w)
                                       : !to->is_emitted;
    if (!is_structured)
        spv_fail(r, "the branch to %%%u is not structured", to->block->id);

    take_edge(r, from, to);
    if (to->case_of) {
        ir_set(r->b, to->is_fallen_into, ir_const(r->b, 1, true));
        return NULL;
    }
    if (!to->is_exit)
        return to;

    if (to != falls_to(w))
        ir_break(r->b, to->label);
    return NULL;
}

static bool is_break(const struct walk *w, const struct spv_visit *to)
{
    return to->is_exit && to != falls_to(w);
}

static struct spv_visit *branch_conditional(struct walk *w, const struct spv_block *from)
{
    struct ir_builder *b = w->r->b;
    ir_value condition = spv_shaped_operand(w->r, 0, SPV_BOOL, 1, 1).at[0];
    struct spv_visit *first = target_operand(w, 1);
    struct spv_visit *second = target_operand(w, 2);
    if (first == second || ir_def(b, condition)->op == IR_UNDEF)
        return branch(w, from, first);
    if (ir_is_const(b, condition))
        return branch(w, from, ir_def(b, condition)->constant ? first : second);

    /* A break comes first, and the other side needs no else; an empty side comes last. */
    if (!is_break(w, first) && (is_break(w, second) || first == falls_to(w))) {
        condition = ir_op1(b, IR_INOT, condition);
        struct spv_visit *other = first;
        first = second;
        second = other;
    }

    ir_begin_if(b, condition);
    if (is_break(w, first)) {
        branch(w, from, first);
        ir_end(b);
        return branch(w, from, second);
    }

    push_frame(w, (struct spv_frame){FRAME_THEN, falls_to(w), .next = second, .from = from});
    return branch(w, from, first);
}

static void make_exit(struct walk *w, struct spv_visit *exit)
{
    if (exit->is_exit || exit->is_emitted || exit->case_of)
        spv_fail(w->r, "%%%u cannot end this construct", exit->block->id);
    prepare_phis(w->r, exit);
    exit->is_exit = true;
    exit->has_label = true;
}

static void open_selection(struct walk *w)
{
    /* Old compilers let a selection merge at its loop's continue target. */
    struct spv_visit *merge = target_operand(w, 0);
    if (merge == falls_to(w))
        return;

    make_exit(w, merge);
    merge->label = ir_begin_block(w->r->b);
    push_frame(w, (struct spv_frame){FRAME_EXIT, merge, .next = merge});
}

/* Whether a block goes straight back to a loop's header, or else out of the loop. */
static bool is_back_edge(const struct spv_reader *r, const struct spv_block *block, uint32_t header)
{
    struct spv_instruction last = spv_decode(r, block->terminator);
    if (last.opcode == SpvOpBranch)
        return last.count && last.operands[0] == header;
    return last.opcode == SpvOpBranchConditional && last.count >= 3 &&
           (last.operands[1] == header || last.operands[2] == header);
}

static void open_loop(struct walk *w, struct spv_visit *header)
{
    struct spv_reader *r = w->r;
    struct spv_visit *merge = target_operand(w, 0);
    struct spv_visit *continuing = target_operand(w, 1);
    uint32_t control = spv_word(r, 2);
    unsigned flags = control & SpvLoopControlDontUnrollMask ? IR_DONT_UNROLL
                     : control & SpvLoopControlUnrollMask   ? IR_UNROLL
                                                            : 0;

    make_exit(w, merge);
    merge->label = ir_begin_loop(r->b, flags);
    push_frame(w, (struct spv_frame){FRAME_EXIT, header, .next = merge});

    header->is_exit = true;
    header->has_label = !is_back_edge(r, continuing->block, header->block->id);
    if (header->has_label) {
        header->label = ir_begin_block(r->b);
        push_frame(w, (struct spv_frame){.kind = FRAME_END, .falls_to = header});
    }

    if (continuing != header) {
        make_exit(w, continuing);
        continuing->label = ir_begin_block(r->b);
        push_frame(w, (struct spv_frame){FRAME_BODY, continuing, continuing, .loop = merge->label});
    }
}

/* Switches. */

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
        branch(w, from, target);
        ir_end(w->r->b);
    } else if (!target->is_reached) {
        take_edge(w->r, from, target);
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

    take_edge(w->r, from, target);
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
            visit = target_operand(w, 1);
            if (visit->is_exit)
                visit = target_operand(w, 2);
        } else if (r->instr.opcode == SpvOpBranch ||
                   visit->block->merge != visit->block->terminator) {
            visit = target_operand(w, 0);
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
        struct spv_visit *target = target_operand(w, at + literal_words);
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

static void open_switch(struct walk *w, const struct spv_block *from)
{
    struct spv_reader *r = w->r;
    if ((r->words[from->merge] & SpvOpCodeMask) != SpvOpSelectionMerge)
        spv_fail(r, "there is no OpSelectionMerge before it");
    spv_charge(r, r->instr.count);

    struct case_row *row = ARENA_NEW(r->arena, struct case_row, 1);
    row->selector = spv_shaped_operand(r, 0, SPV_INT, 1, 0).at[0];
    row->has_matched = ir_const(r->b, 1, false);
    row->cases = ARENA_NEW(r->arena, struct spv_visit *, r->instr.count);

    struct spv_visit *by_default = target_operand(w, 1);
    uint32_t count = read_cases(w, from, row);
    row->by_default = by_default;
    if (by_default->is_exit)
        leave_switch(w, from, by_default,
                     by_default == falls_to(w) ? IR_NONE : test_default(r, row));
    else if (add_case(w, from, by_default))
        place_default(w, row->cases, count, by_default);

    /* The frame of a case closes an if, so the row starts with an empty one. */
    ir_begin_if(r->b, ir_const(r->b, 1, true));
    push_frame(w, (struct spv_frame){FRAME_CASE, falls_to(w), .row = row});
}

static struct spv_visit *open_next_case(struct walk *w, struct spv_frame frame)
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
    push_frame(w, frame);
    return next;
}

/* Blocks. */

static void define_parameter(struct spv_reader *r, uint32_t parameter, uint32_t argument)
{
    struct spv_id *entry = &r->ids[parameter];
    if (entry->type->kind == SPV_TYPE_POINTER && spv_id(r, argument)->kind != SPV_ID_VALUE) {
        struct spv_pointer pointer = spv_pointer(r, argument);
        spv_define_pointer(r, parameter, entry->type, &pointer);
    } else {
        entry->scalars = spv_value_as(r, argument, entry->type);
        entry->kind = SPV_ID_VALUE;
    }
}

static void emit_call(struct spv_reader *r)
{
    const struct spv_function *callee = r->ids[spv_word(r, 0)].function;
    spv_check_shape(r, callee->return_type, spv_result_type(r));
    spv_charge(r, callee->parameters.count);
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        define_parameter(r, callee->parameters.at[i], spv_word(r, i + 1));

    struct spv_instruction call = r->instr;
    const ir_value *result = spv_emit_function(r, callee);
    r->instr = call;
    spv_define(r, result);
}

static void emit_instruction(struct spv_reader *r)
{
    r->b->float_flags = r->ids[r->instr.result].is_exact ? IR_EXACT : 0;
    if (spv_emit_arithmetic(r) || spv_emit_memory(r) || spv_emit_pointer(r) ||
        spv_emit_composite(r))
        return;

    switch (r->instr.opcode) {
    case SpvOpFunctionCall:
        emit_call(r);
        break;
    case SpvOpExtInst:
        if (spv_id(r, spv_word(r, 0))->kind != SPV_ID_NON_SEMANTIC)
            spv_emit_glsl(r);
        break;
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpNop:
        break;
    default:
        if (!spv_emit_linear_algebra(r) && !spv_emit_integer(r) && !spv_emit_subgroup(r) &&
            !spv_emit_synchronisation(r))
            spv_fail(r, "the instruction is not supported");
    }
}

static struct spv_visit *emit_terminator(struct walk *w, const struct spv_block *block)
{
    struct spv_reader *r = w->r;
    spv_read(r, block->terminator);
    switch (r->instr.opcode) {
    case SpvOpBranch:
        return branch(w, block, target_operand(w, 0));
    case SpvOpBranchConditional:
        return branch_conditional(w, block);
    case SpvOpSwitch:
        open_switch(w, block);
        return NULL;
    case SpvOpReturnValue:
        set_vars(r, w->result_vars, spv_word(r, 0), w->function->return_type);
        return branch(w, block, &w->returned);
    case SpvOpReturn:
        return branch(w, block, &w->returned);
    case SpvOpUnreachable:
        return NULL;
    default:
        spv_fail(r, "the instruction is not supported");
    }
}

static struct spv_visit *emit_block(struct walk *w, struct spv_visit *visit)
{
    struct spv_reader *r = w->r;
    const struct spv_block *block = visit->block;
    visit->is_emitted = true;
    spv_charge(r, 1);

    SpvOp merge = r->words[block->merge] & SpvOpCodeMask;
    if (merge == SpvOpLoopMerge) {
        spv_read(r, block->merge);
        open_loop(w, visit);
    }

    ir_var *const *vars = visit->phi_vars;
    for (uint32_t at = block->begin; next_phi(r, block, &at);) {
        if (!vars)
            spv_fail(r, "the block has no predecessor");
        spv_define(r, get_vars(r, *vars++, spv_result_type(r)));
    }

    for (uint32_t at = block->body; at < block->merge;) {
        spv_charge(r, 1);
        at = spv_read(r, at);
        emit_instruction(r);

        /* A call may never return. */
        if (!r->b->reachable)
            return NULL;
    }

    if (merge == SpvOpSelectionMerge) {
        spv_read(r, block->merge);
        open_selection(w);
    }
    return emit_terminator(w, block);
}

/* Goes on after a path has ended. */
static struct spv_visit *close_frame(struct walk *w)
{
    struct ir_builder *b = w->r->b;
    struct spv_frame frame = w->r->frames.at[--w->r->frames.count];
    if (frame.kind == FRAME_THEN) {
        ir_begin_else(b);
        push_frame(w, (struct spv_frame){.kind = FRAME_END, .falls_to = frame.falls_to});
        spv_read(w->r, frame.from->terminator);
        return branch(w, frame.from, frame.next);
    }

    ir_end(b);
    if (frame.kind == FRAME_END)
        return NULL;
    if (frame.kind == FRAME_CASE)
        return open_next_case(w, frame);

    frame.falls_to->is_exit = false;
    frame.next->is_exit = false;
    if (frame.next->is_reached)
        return frame.next;

    /* Only paths that cannot be taken lead here, and they must not make the loop repeat. */
    if (frame.kind == FRAME_BODY)
        ir_break(b, frame.loop);
    return NULL;
}

const ir_value *spv_emit_function(struct spv_reader *r, const struct spv_function *function)
{
    if (++r->call_depth > SPV_MAX_CALL_DEPTH)
        spv_fail(r, "calls are nested more than %u deep", SPV_MAX_CALL_DEPTH);

    struct walk w = {
        .r = r,
        .function = function,
        .call = ++r->call_count,
        .returned = {.is_exit = true, .has_label = true},
        .result_vars = spv_new_vars(r, function->return_type),
    };
    uint32_t outer_frames = r->frames.count;
    w.returned.label = ir_begin_block(r->b);
    push_frame(&w, (struct spv_frame){.kind = FRAME_END, .falls_to = &w.returned});

    struct spv_visit *next = visit_of(&w, function->first_block);
    while (r->frames.count > outer_frames)
        next = next && r->b->reachable ? emit_block(&w, next) : close_frame(&w);

    r->call_depth--;
    return get_vars(r, w.result_vars, function->return_type);
}
