/* Control flow: blocks, branches and the mask of active lanes, EXEC.
 *
 * A uniform branch is a branch. At a divergent one, the lanes that go another way are taken out of
 * EXEC, and come back at a place of resumption: the second side of an if, or the end of a
 * construct. A construct that all its lanes stay in restores the EXEC with which it began. One that
 * some lanes escape from, by a break to an outer construct, instead gathers those that reach its
 * end in a variable. Lanes that have nothing more to do are just dropped.
 *
 * Whenever EXEC may have become empty, a branch skips to the next place of resumption. That ends
 * loops, and keeps scalar loads from addresses that no lane asked for. */
#include "compiler/amd/select/control.h"

/* So few IR instructions are not worth a block of their own. */
#define MAX_UNSKIPPED 3

static struct amd_frame *innermost(const struct amd_selection *s)
{
    return &s->control->frames[s->walk.innermost];
}

static void mark(struct amd_selection *s, unsigned op)
{
    amd_emit(s, op, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
}

/* ---- The active lanes ---- */

static void change_lanes(struct amd_selection *s, struct mach_operand copy)
{
    s->lanes = (struct amd_lanes){++s->control->lane_set_count, copy};
}

static void forget_lanes(struct amd_selection *s)
{
    change_lanes(s, mach_undefined(1));
}

struct mach_operand amd_active_lanes(struct amd_selection *s)
{
    if (s->lanes.copy.kind == MACH_UNDEFINED)
        s->lanes.copy = amd_salu(s, AMD_MASK_OP(s, AMD_S_MOV), AMD_LIST(amd_exec(s->program)));
    return s->lanes.copy;
}

static void set_exec(struct amd_selection *s, struct mach_operand lanes)
{
    amd_emit(s, AMD_MASK_OP(s, AMD_S_MOV), AMD_LIST(amd_exec(s->program)), AMD_LIST(lanes));
    forget_lanes(s);
}

static void compute_exec(struct amd_selection *s, enum amd_op op, struct mach_operand first,
                         struct mach_operand second)
{
    amd_emit(s, op, AMD_LIST(amd_exec(s->program)), AMD_LIST(first, second));
    forget_lanes(s);
}

static void keep_lanes(struct amd_selection *s, struct amd_condition condition)
{
    enum amd_op op = condition.is_negated ? AMD_MASK_OP(s, AMD_S_ANDN2) : AMD_MASK_OP(s, AMD_S_AND);

    if (condition.is_exact)
        set_exec(s, amd_to_sgpr(s, condition.mask));
    else
        compute_exec(s, op, amd_exec(s->program), amd_to_sgpr(s, condition.mask));
}

/* The same, and returns what EXEC was. */
static struct mach_operand save_and_keep_lanes(struct amd_selection *s,
                                               struct amd_condition condition)
{
    struct mach_operand saved = s->lanes.copy;

    if (saved.kind != MACH_UNDEFINED || condition.is_exact) {
        saved = amd_active_lanes(s);
        keep_lanes(s, condition);
        return saved;
    }

    enum amd_op op = condition.is_negated ? AMD_MASK_OP(s, AMD_S_ANDN1_SAVEEXEC)
                                          : AMD_MASK_OP(s, AMD_S_AND_SAVEEXEC);
    saved = amd_salu(s, op, AMD_LIST(amd_to_sgpr(s, condition.mask)));
    forget_lanes(s);
    return saved;
}

struct mach_operand amd_add_helper_lanes(struct amd_selection *s)
{
    struct mach_operand exec = amd_exec(s->program);
    struct mach_operand launched = amd_active_lanes(s);

    amd_emit(s, AMD_MASK_OP(s, AMD_S_WQM), AMD_LIST(exec), AMD_LIST(exec));
    forget_lanes(s);
    return launched;
}

void amd_select_kept_lanes(struct amd_selection *s, const struct ir_instr *instr)
{
    if (amd_def(s, instr->src[0])->op == IR_AMD_WHOLE_QUADS) {
        set_exec(s, amd_value(s, instr->src[0]));
        s->lanes.copy = amd_value(s, instr->src[0]);
    } else {
        keep_lanes(s, amd_condition(s, instr->src[0], false));
    }
    s->run_start = s->walk.at;
}

/* ---- Jumps and skips ---- */

static struct amd_label *next_resumption(const struct amd_selection *s)
{
    for (uint32_t open = s->walk.innermost; open; open = mach_extent(&s->walk, open)->parent) {
        struct amd_frame *frame = &s->control->frames[open];

        if (frame->is_divergent && frame->in_first_side)
            return &frame->second_side;
        if (frame->has_waiting && !frame->is_last)
            return &frame->end;
    }
    return &s->control->exit;
}

static void jump(struct amd_selection *s, struct amd_label *label)
{
    amd_link_to_label(s, label);
    s->walk.block = NULL;
}

static void enter_next_block(struct amd_selection *s)
{
    struct mach_block *next = mach_block_create(s->walk.mach);

    mach_link(s->walk.mach, MACH_LOGICAL, s->walk.block, next);
    mach_link(s->walk.mach, MACH_LINEAR, s->walk.block, next);
    amd_enter_block(s, next);
}

/* Ends the block with a branch past the code from `from` on, unless that is too little to skip. */
static bool branch_if_empty(struct amd_selection *s, uint32_t from)
{
    const uint32_t *unsafe_before = s->control->unsafe_before;
    struct amd_label *target = next_resumption(s);
    bool is_needed = unsafe_before[target->position] != unsafe_before[from];

    if (!is_needed && target->position - from <= MAX_UNSKIPPED)
        return false;

    struct mach_instr *branch = amd_emit(s, AMD_S_CBRANCH_EXECZ, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
    amd_fields(branch)->is_optional = !is_needed;
    amd_link_to_label(s, target);
    return true;
}

static void skip_if_empty(struct amd_selection *s, uint32_t from)
{
    if (branch_if_empty(s, from))
        enter_next_block(s);
}

static bool must_not_run_empty(const struct amd_selection *s, uint32_t at)
{
    const struct ir_instr *instr = amd_def(s, at);

    switch (instr->op) {
    case IR_LOOP:
    case IR_BARRIER:
    case IR_AMD_EXPORT:
    case IR_AMD_MESSAGE:
        return true;
    case IR_END:
        return amd_def(s, ir_construct_of(s->walk.shader, at)->begin)->op == IR_LOOP;
    case IR_LOAD:
        return amd_is_scalar_load(s, at) &&
               (instr->space != IR_SPACE_ROOT || instr->src[IR_OFFSET]);
    default:
        return false;
    }
}

/* ---- Opening and closing constructs ---- */

static struct amd_frame *open_construct(struct amd_selection *s)
{
    const struct amd_frame *outer = innermost(s);
    uint32_t construct = mach_open_construct(&s->walk);
    struct amd_frame *frame = innermost(s);

    frame->first_variable = s->control->variables.count;
    frame->entry_lanes = s->lanes;
    frame->is_divergent = s->walk.divergent[s->walk.at];
    frame->is_last = ir_is_last(s->walk.shader, construct, outer->is_last, outer->is_divergent);

    amd_begin_merge(s, frame, construct);
    if (frame->is_divergent && s->walk.partings[construct].first_escape)
        frame->waiting = amd_add_variable(s, amd_mask_constant(s, false));
    frame->end = amd_make_label(s, mach_extent(&s->walk, construct)->end + 1);
    return frame;
}

/* Goes to the end of a construct with all the lanes that are still running in it. */
static void arrive_active(struct amd_selection *s, struct amd_frame *frame, uint32_t edge)
{
    if (frame->is_last) {
        jump(s, &s->control->exit);
        return;
    }

    amd_take_edge(s, frame, edge);
    frame->has_active_arrival = true;
    jump(s, &frame->end);
}

static void add_waiting_lanes(struct amd_selection *s, struct amd_frame *frame)
{
    struct mach_operand waiting = s->control->variables.at[frame->waiting];
    struct mach_operand exec = amd_exec(s->program);

    if (waiting.kind == MACH_CONSTANT)
        waiting = amd_salu(s, AMD_MASK_OP(s, AMD_S_MOV), AMD_LIST(exec));
    else
        waiting = amd_salu(s, AMD_MASK_OP(s, AMD_S_OR), AMD_LIST(waiting, exec));
    s->control->variables.at[frame->waiting] = waiting;
}

/* Sets EXEC at the end of a construct. Returns whether it may have become empty. */
static bool resume_at_end(struct amd_selection *s, struct amd_frame *frame, bool lanes_escape)
{
    if (frame->has_waiting && frame->restored.kind != MACH_UNDEFINED) {
        set_exec(s, frame->restored);
    } else if (frame->has_waiting) {
        struct mach_operand waiting = s->control->variables.at[frame->waiting];
        if (frame->has_active_arrival)
            compute_exec(s, AMD_MASK_OP(s, AMD_S_OR), amd_exec(s->program), waiting);
        else
            set_exec(s, waiting);
    }

    if (frame->has_waiting)
        mark(s, MACH_LOGICAL_START);
    if (lanes_escape)
        forget_lanes(s);
    else
        s->lanes = frame->entry_lanes;
    return frame->has_waiting && lanes_escape;
}

static uint32_t close_construct(struct amd_selection *s)
{
    struct amd_frame *frame = innermost(s);
    bool lanes_escape = s->walk.partings[s->walk.innermost].first_escape;
    uint32_t next = frame->merge.first + frame->merge.count;
    bool may_be_empty = false;

    mach_close_construct(&s->walk);
    amd_enter_label(s, &frame->end);
    if (s->walk.block) {
        amd_finish_merge(s, frame);
        may_be_empty = resume_at_end(s, frame, lanes_escape);
        amd_define_phis(s, &frame->merge);
    }

    s->control->variables.count = frame->first_variable;
    if (may_be_empty)
        skip_if_empty(s, next);
    return next;
}

/* ---- Blocks, loops and breaks ---- */

static uint32_t begin_block_or_loop(struct amd_selection *s)
{
    struct amd_frame *frame = open_construct(s);
    bool lanes_escape = s->walk.partings[s->walk.innermost].first_escape;

    if (frame->is_divergent && !lanes_escape && !frame->is_last) {
        frame->restored = amd_active_lanes(s);
        frame->entry_lanes = s->lanes;
    }

    if (amd_def(s, s->walk.at)->op == IR_LOOP) {
        amd_enter_loop(s, frame);
        if (frame->is_divergent || lanes_escape)
            forget_lanes(s);
    }

    s->walk.scope_end = mach_extent(&s->walk, s->walk.innermost)->end;
    return ir_skip_phis(s->walk.shader, s->walk.at);
}

static void select_break(struct amd_selection *s, const struct ir_instr *instr)
{
    struct amd_frame *target = &s->control->frames[instr->index];

    if (!s->walk.divergent[s->walk.at]) {
        arrive_active(s, target, instr->edge);
        return;
    }

    if (!target->is_last) {
        amd_take_edge(s, target, instr->edge);
        if (target->restored.kind == MACH_UNDEFINED)
            add_waiting_lanes(s, target);
        target->has_waiting = true;
    }

    mark(s, MACH_LOGICAL_END);
    set_exec(s, amd_mask_constant(s, false));
    jump(s, next_resumption(s));
}

/* ---- Ifs ---- */

static bool lanes_escape_from(const struct amd_selection *s, bool is_else)
{
    uint32_t middle = mach_extent(&s->walk, s->walk.innermost)->middle;
    const struct ir_parting *parting = &s->walk.partings[s->walk.innermost];

    if (is_else)
        return parting->last_escape > middle;
    return parting->first_escape && parting->first_escape < middle;
}

static bool ends_its_lanes(const struct amd_selection *s, struct mach_side side)
{
    const struct ir_instr *lone_break = mach_lone_break(&s->walk, side);

    if (side.first == side.end)
        return innermost(s)->is_last;
    return lone_break && s->control->frames[lone_break->index].is_last;
}

/* A copy that is made in a side of an if is of no use in the other, whichever comes first. */
static uint32_t begin_side(struct amd_selection *s, struct mach_side side)
{
    s->walk.scope_end =
        innermost(s)->else_is_first && mach_lone_break(&s->walk, side) ? 0 : side.end;
    return side.first;
}

static void begin_uniform_if(struct amd_selection *s, struct amd_frame *frame, ir_value condition)
{
    bool is_negated = amd_set_scc_or_inverse(s, condition);
    mark(s, is_negated ? AMD_S_CBRANCH_SCC1 : AMD_S_CBRANCH_SCC0);

    frame->in_first_side = true;
    frame->second_side = amd_make_label(s, 0);
    amd_link_to_label(s, &frame->second_side);
}

static void begin_divergent_if(struct amd_selection *s, struct amd_frame *frame, ir_value condition)
{
    struct mach_side first = mach_side_of(&s->walk, frame->else_is_first);
    struct mach_side second = mach_side_of(&s->walk, !frame->else_is_first);
    const struct ir_instr *lone_break = mach_lone_break(&s->walk, first);

    if (lone_break)
        amd_prepare_edge(s, &s->control->frames[lone_break->index], lone_break->edge);
    else if (second.first == second.end)
        amd_prepare_edge(s, frame, !frame->else_is_first);

    if (lanes_escape_from(s, frame->else_is_first)) {
        frame->second_lanes = amd_lanes_where(s, condition, !frame->else_is_first);
        mark(s, MACH_LOGICAL_END);
        compute_exec(s, AMD_MASK_OP(s, AMD_S_ANDN2), amd_exec(s->program), frame->second_lanes);
    } else {
        struct amd_condition taken = amd_condition(s, condition, frame->else_is_first);
        mark(s, MACH_LOGICAL_END);
        frame->restored = save_and_keep_lanes(s, taken);
        frame->entry_lanes.copy = frame->restored;
    }

    frame->in_first_side = true;
    frame->second_side = amd_make_label(s, first.end);
    branch_if_empty(s, first.first);
}

/* Runs one side alone, because the lanes of the other have finished. */
static uint32_t run_only(struct amd_selection *s, struct amd_frame *frame, ir_value condition,
                         bool is_else)
{
    struct mach_side side = mach_side_of(&s->walk, is_else);

    frame->else_is_first = !is_else;
    keep_lanes(s, amd_condition(s, condition, is_else));
    skip_if_empty(s, side.first);
    return begin_side(s, side);
}

static uint32_t begin_if(struct amd_selection *s, ir_value condition)
{
    struct amd_frame *frame = open_construct(s);
    struct mach_side then_side = mach_side_of(&s->walk, false);
    struct mach_side else_side = mach_side_of(&s->walk, true);

    if (!frame->is_divergent) {
        begin_uniform_if(s, frame, condition);
    } else if (ends_its_lanes(s, then_side) || ends_its_lanes(s, else_side)) {
        return run_only(s, frame, condition, ends_its_lanes(s, then_side));
    } else {
        /* A break goes first, because then no lanes wait in the if. An empty side goes last. */
        frame->else_is_first =
            !mach_lone_break(&s->walk, then_side) &&
            (mach_lone_break(&s->walk, else_side) || then_side.first == then_side.end);
        begin_divergent_if(s, frame, condition);
    }

    struct mach_block *head = s->walk.block;
    enter_next_block(s);
    mach_link(s->walk.mach, MACH_LOGICAL, head, frame->second_side.block);
    return begin_side(s, mach_side_of(&s->walk, frame->else_is_first));
}

/* EXEC holds the lanes that have come through the first side, and is to hold the second's. */
static void switch_lanes(struct amd_selection *s, struct amd_frame *frame)
{
    struct mach_operand exec = amd_exec(s->program);
    bool first_has_escapes = frame->second_lanes.kind != MACH_UNDEFINED;
    struct mach_operand entered = frame->restored;

    if (frame->has_waiting && lanes_escape_from(s, !frame->else_is_first)) {
        add_waiting_lanes(s, frame);
        frame->restored = mach_undefined(1);
    } else if (frame->has_waiting && first_has_escapes) {
        frame->restored =
            amd_salu(s, AMD_MASK_OP(s, AMD_S_OR), AMD_LIST(exec, frame->second_lanes));
    }

    if (first_has_escapes)
        set_exec(s, frame->second_lanes);
    else
        compute_exec(s, AMD_MASK_OP(s, AMD_S_ANDN2), entered, exec);
    mark(s, MACH_LOGICAL_START);
}

static uint32_t begin_second_side(struct amd_selection *s, struct amd_frame *frame)
{
    struct mach_side second = mach_side_of(&s->walk, !frame->else_is_first);

    if (s->walk.block && frame->is_divergent) {
        if (!frame->is_last) {
            amd_take_edge(s, frame, frame->else_is_first);
            frame->has_waiting = true;
        }
        jump(s, &frame->second_side);
    } else if (s->walk.block) {
        arrive_active(s, frame, 0);
    }

    frame->in_first_side = false;
    amd_enter_label(s, &frame->second_side);

    if (frame->is_divergent) {
        switch_lanes(s, frame);
        skip_if_empty(s, second.first == second.end ? frame->end.position - 1 : second.first);
    } else {
        s->lanes = frame->entry_lanes;
    }
    return begin_side(s, second);
}

/* At an `else` or an `end`. */
static uint32_t finish_scope(struct amd_selection *s)
{
    struct amd_frame *frame = innermost(s);
    const struct ir_construct *extent = mach_extent(&s->walk, s->walk.innermost);
    enum ir_op kind = amd_def(s, extent->begin)->op;

    /* The code of an edge counts as part of its scope's last instruction. A side that is empty, and
     * runs second, is placed after the other so as not to use its copies. */
    bool is_late = frame->else_is_first && s->walk.at == extent->begin + 1;
    s->walk.at = is_late ? extent->end : s->walk.at - 1;

    if (frame->in_first_side)
        return begin_second_side(s, frame);

    if (kind == IR_LOOP)
        amd_close_loop(s, frame);
    else if (s->walk.block)
        arrive_active(s, frame, kind == IR_IF ? !frame->else_is_first : extent->break_count);
    return close_construct(s);
}

uint32_t amd_select_control(struct mach_walk *walk, const struct ir_instr *instr)
{
    struct amd_selection *s = CONTAINER_OF(walk, struct amd_selection, walk);
    uint32_t next = s->walk.at + 1;

    if (instr->op == IR_BREAK)
        select_break(s, instr);
    else if (instr->op == IR_IF)
        next = begin_if(s, instr->src[0]);
    else if (instr->op == IR_BLOCK || instr->op == IR_LOOP)
        next = begin_block_or_loop(s);
    else
        next = finish_scope(s);

    s->run_start = next - 1;
    return next;
}

void amd_begin_control(struct amd_selection *s)
{
    uint32_t count = s->walk.shader->instrs.count;
    struct amd_control *control = ARENA_NEW(s->walk.mach->arena, struct amd_control, 1);

    s->control = control;
    control->frames =
        ARENA_NEW(s->walk.mach->arena, struct amd_frame, s->walk.shader->constructs.count);
    control->exit = amd_make_label(s, count);

    control->unsafe_before = ARENA_RAW(s->walk.mach->arena, uint32_t, count + 1);
    control->unsafe_before[0] = 0;
    for (uint32_t at = 0; at < count; at++)
        control->unsafe_before[at + 1] = control->unsafe_before[at] + must_not_run_empty(s, at);

    const struct amd_launch *launch = s->walk.shader->back_end;
    bool is_full = launch ? amd_is_merged(launch->info.stage)
                          : ir_workgroup_lanes(s->walk.shader) % s->program->wave_size == 0;
    change_lanes(s, is_full ? amd_mask_constant(s, true) : mach_undefined(1));
}

void amd_finish_control(struct amd_selection *s)
{
    if (s->walk.block)
        jump(s, &s->control->exit);

    amd_enter_label(s, &s->control->exit);
    if (s->walk.block)
        amd_emit(s, AMD_S_ENDPGM, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
}
