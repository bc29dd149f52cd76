/* Control flow: blocks, branches, phis and reconvergence.
 *
 * Each thread has its own program counter, so a branch is a branch. Threads that part in a
 * construct are brought together at its end by a convergence barrier: BSSY enters it, BSYNC waits
 * at it, and a thread that breaks out past it leaves it with BREAK. One that exits needs nothing. A
 * short if has no branch: both sides run, with their accesses guarded. */
#include "compiler/nv/select/selection.h"

/* The most IR instructions, phis included, in an if that has no branch. */
#define MAX_DIVERGENT_GUARDED 16
#define MAX_UNIFORM_GUARDED 5

/* With COMPILER_FEW_REGISTERS. */
#define FEW_BARRIERS 2

enum meeting {
    NO_MEETING,
    AT_BARRIER,
    BY_MASK,   /* WARPSYNC, with the threads that entered */
    AT_PARENT, /* its parent ends next, and they meet there */
};

/* An open construct. */
struct frame {
    struct mach_block *end;
    ARRAY(struct mach_operand) sources; /* of all the phis at its end, for each edge */
    ir_value *sole_operands;            /* for each of those phis, once an edge has arrived */
    bool was_converged;
    bool is_last; /* the shader ends when it does */

    uint8_t meeting;             /* enum meeting */
    struct mach_operand barrier; /* or the mask */
    uint32_t barrier_holder;     /* the innermost construct with a barrier, from this one out */

    /* Of an if. */
    struct mach_block *else_block;
    bool is_guarded;
    bool has_one_side; /* the threads of the other have exited */

    struct mach_block *header; /* of a loop */
};

struct nv_control {
    struct frame *frames; /* for each construct */
    unsigned open_barriers;
    unsigned barrier_count;
    const uint32_t *group_operations_before; /* each instruction, once that has been needed */
};

static void emit(struct nv_selection *s, struct nv_template instr)
{
    nv_emit(s, &instr);
}

static void jump(struct nv_selection *s, struct mach_block *to)
{
    mach_link(s->walk.mach, MACH_LINEAR, s->walk.block, to);
    s->walk.block = NULL;
}

static void exit_all(struct nv_selection *s)
{
    emit(s, (struct nv_template){.op = NV_EXIT});
    s->walk.block = NULL;
}

/* ---- Phis ---- */

static struct mach_operand phi_source(struct nv_selection *s, ir_value phi, uint32_t edge)
{
    ir_value value = mach_phi_operand(&s->walk, phi, edge);
    struct nv_input source = nv_value(s, value);

    if (nv_def(s, value)->op == IR_UNDEF)
        return mach_undefined(source.value.words);
    if (source.value.kind == MACH_CONSTANT)
        return source.neg ? mach_constant(!source.value.value) : source.value;
    if (nv_def(s, value)->bits != 1)
        return source.value.kind == MACH_BANK ? source.value : nv_gprs(s, value);
    return source.neg ? nv_combine(s, NV_LUT_A, source, nv_number(true)).value : source.value;
}

static struct mach_instr *emit_phi(struct nv_selection *s, ir_value value, uint32_t edges)
{
    const struct ir_instr *def = nv_def(s, value);
    struct mach_instr *phi =
        mach_emit_phi(&s->walk, def->bits == 1 ? NV_PREDS : NV_GPRS, ir_word_count(def), edges);

    s->values[value].whole = mach_defs(phi)[0];
    return phi;
}

/* The value that a phi stands for, if it needs no code: it has one edge, or one earlier value. */
static ir_value sole_operand(const struct nv_selection *s, ir_value phi, uint32_t construct)
{
    struct ir_sources operands = ir_sources(s->walk.shader, nv_def(s, phi));
    ir_value only = operands.at[0];

    for (uint32_t i = 1; i < operands.count; i++) {
        if (nv_def(s, only)->op == IR_UNDEF)
            only = operands.at[i];
        else if (operands.at[i] != only && nv_def(s, operands.at[i])->op != IR_UNDEF)
            return IR_NONE;
    }

    /* A thread that has left a loop keeps its last values, since in a loop where threads part none
     * is in a uniform register. */
    bool is_sole_edge =
        s->walk.partings[construct].arrivals == 1 || s->control->frames[construct].is_guarded;
    return only < mach_extent(&s->walk, construct)->begin || is_sole_edge ? only : IR_NONE;
}

static void alias(struct nv_selection *s, ir_value phi, ir_value value)
{
    s->values[phi] = s->values[value];
    s->values[phi].maker = NULL;
}

/* Leaves a construct, with operand `edge` of its phis. */
static void arrive(struct nv_selection *s, uint32_t construct, uint32_t edge)
{
    struct frame *frame = &s->control->frames[construct];
    uint32_t end = mach_extent(&s->walk, construct)->end;
    uint32_t count = mach_phis_after(&s->walk, end);

    if (frame->is_last) {
        exit_all(s);
        return;
    }

    if (!frame->sole_operands) {
        frame->sole_operands = ARENA_RAW(s->walk.mach->arena, ir_value, count);
        for (uint32_t i = 0; i < count; i++)
            frame->sole_operands[i] = sole_operand(s, end + 1 + i, construct);
    }

    for (uint32_t i = 0; i < count; i++) {
        struct mach_operand source =
            frame->sole_operands[i] ? mach_undefined(1) : phi_source(s, end + 1 + i, edge);
        *ARRAY_ADD(s->walk.mach->arena, &frame->sources) = source;
    }
    jump(s, frame->end);
}

static void emit_end_phis(struct nv_selection *s, uint32_t construct)
{
    const struct frame *frame = &s->control->frames[construct];
    uint32_t end = mach_extent(&s->walk, construct)->end;
    uint32_t count = mach_phis_after(&s->walk, end);
    uint32_t edges = s->walk.block->predecessors[MACH_LINEAR].count;

    for (uint32_t i = 0; i < count; i++) {
        if (frame->sole_operands[i]) {
            alias(s, end + 1 + i, frame->sole_operands[i]);
            continue;
        }

        struct mach_instr *phi = emit_phi(s, end + 1 + i, edges);
        for (uint32_t edge = 0; edge < edges; edge++)
            mach_sources(phi)[edge] = frame->sources.at[edge * count + i];
    }
}

/* Splits the wide phis after a marker, once all phis are there. */
static uint32_t define_phis(struct nv_selection *s, uint32_t marker)
{
    uint32_t next = ir_skip_phis(s->walk.shader, marker);

    for (ir_value phi = marker + 1; phi < next; phi++) {
        if (!s->values[phi].words)
            nv_define(s, phi, s->values[phi].whole);
    }
    return next;
}

/* ---- Reconvergence ---- */

/* Whether the threads of a divergent construct that go on after it can be apart at its end. In a
 * converged warp they must also wait for those that exit, which may still read uniform registers.
 */
static bool needs_meeting(const struct nv_selection *s, uint32_t construct)
{
    const struct ir_parting *parting = &s->walk.partings[construct];

    if (s->control->frames[construct].is_last || !parting->arrivals)
        return false;
    return nv_def(s, s->walk.at)->op != IR_IF || parting->arrivals > 1 || s->is_converged;
}

static const uint32_t *count_group_operations(const struct nv_selection *s)
{
    uint32_t *counts = ARENA_NEW(s->walk.mach->arena, uint32_t, s->walk.shader->instrs.count + 1);

    for (uint32_t at = 0; at < s->walk.shader->instrs.count; at++)
        counts[at + 1] = counts[at] + ir_has(nv_def(s, at), IR_IS_CONVERGENT | IR_NEEDS_QUAD);
    return counts;
}

/* Whether anything can tell that threads stay apart from a construct's end to the next barrier. */
static bool must_be_together(struct nv_selection *s, uint32_t construct)
{
    struct nv_control *control = s->control;
    const struct ir_construct *outer =
        mach_extent(&s->walk, control->frames[construct].barrier_holder);

    if (!control->group_operations_before)
        control->group_operations_before = count_group_operations(s);
    return control->group_operations_before[outer->end] >
           control->group_operations_before[outer->begin];
}

static void plan_meeting(struct nv_selection *s, uint32_t construct)
{
    struct nv_control *control = s->control;
    const struct ir_construct *extent = mach_extent(&s->walk, construct);
    const struct ir_construct *outer = mach_extent(&s->walk, extent->parent);
    struct frame *frame = &control->frames[construct];
    uint32_t next = ir_skip_phis(s->walk.shader, extent->end);

    /* Half of the barriers are kept for the constructs that threads escape from. */
    bool is_deep = control->open_barriers >= control->barrier_count / 2;
    bool threads_escape = s->walk.partings[construct].first_escape;

    if (control->frames[extent->parent].meeting && nv_def(s, outer->begin)->op != IR_LOOP &&
        (next == outer->end || next == outer->middle)) {
        frame->meeting = AT_PARENT;
    } else if (!is_deep || (threads_escape && control->open_barriers < control->barrier_count)) {
        frame->meeting = AT_BARRIER;
        frame->barrier_holder = construct;
        frame->barrier = nv_barrier(control->open_barriers++);
        emit(s, (struct nv_template){.op = NV_BSSY, .dst = {frame->barrier}, .target = frame->end});
    } else if (!threads_escape) {
        frame->meeting = BY_MASK;
        frame->barrier = nv_compute(s, nv_vote(nv_number(true)));
    } else if (must_be_together(s, construct)) {
        s->program->lacks_barriers = true;
    }
}

static void meet(struct nv_selection *s, const struct frame *frame)
{
    if (frame->meeting == AT_BARRIER || frame->meeting == BY_MASK)
        emit(s, (struct nv_template){.op = frame->meeting == AT_BARRIER ? NV_BSYNC : NV_WARPSYNC,
                                     .src = {nv_plain(frame->barrier)}});
}

static void leave_barriers(struct nv_selection *s, uint32_t target, struct nv_input guard)
{
    for (uint32_t open = s->walk.innermost; open != target;
         open = mach_extent(&s->walk, open)->parent) {
        const struct frame *frame = &s->control->frames[open];
        if (frame->meeting == AT_BARRIER)
            emit(s, (struct nv_template){
                        .op = NV_BREAK, .src = {nv_plain(frame->barrier)}, .guard = guard});
    }
}

/* ---- Constructs ---- */

static struct frame *open_construct(struct nv_selection *s)
{
    const struct frame *outer = &s->control->frames[s->walk.innermost];
    uint32_t construct = mach_open_construct(&s->walk);
    struct frame *frame = &s->control->frames[construct];

    frame->is_last = ir_is_last(s->walk.shader, construct, outer->is_last, false);
    frame->barrier_holder = outer->barrier_holder;
    frame->was_converged = s->is_converged;
    frame->end = mach_block_create(s->walk.mach);
    return frame;
}

static void let_threads_part(struct nv_selection *s)
{
    if (nv_may_define_uniform(s))
        nv_hoist_descriptors(s, mach_extent(&s->walk, s->walk.innermost));
    if (needs_meeting(s, s->walk.innermost))
        plan_meeting(s, s->walk.innermost);
    s->is_converged = false;
}

static uint32_t close_construct(struct nv_selection *s)
{
    struct nv_control *control = s->control;
    uint32_t construct = s->walk.innermost;
    const struct frame *frame = &control->frames[construct];
    const struct ir_construct *extent = mach_extent(&s->walk, construct);

    mach_close_construct(&s->walk);
    control->open_barriers -= frame->meeting == AT_BARRIER;
    s->is_converged = frame->was_converged;
    s->walk.at = extent->end;

    if (!frame->end->predecessors[MACH_LINEAR].count)
        return ir_skip_phis(s->walk.shader, extent->end);

    mach_enter_block(&s->walk, frame->end);
    emit_end_phis(s, construct);
    meet(s, frame);
    return define_phis(s, extent->end);
}

static uint32_t begin_block_or_loop(struct nv_selection *s)
{
    struct frame *frame = open_construct(s);
    uint32_t count = mach_phis_after(&s->walk, s->walk.at);

    /* Threads that leave the last construct exit, so the others are still together. */
    if (s->walk.divergent[s->walk.at] && !frame->is_last)
        let_threads_part(s);

    if (nv_def(s, s->walk.at)->op == IR_LOOP) {
        struct mach_operand *entries = ARENA_RAW(s->walk.mach->arena, struct mach_operand, count);
        for (uint32_t i = 0; i < count; i++)
            entries[i] = phi_source(s, s->walk.at + 1 + i, 0);

        frame->header = mach_block_create(s->walk.mach);
        jump(s, frame->header);
        s->walk.loop_depth++;
        mach_enter_block(&s->walk, frame->header);
        for (uint32_t i = 0; i < count; i++)
            mach_sources(emit_phi(s, s->walk.at + 1 + i, 2))[0] = entries[i];
    }

    s->walk.scope_end = mach_extent(&s->walk, s->walk.innermost)->end;
    return define_phis(s, s->walk.at);
}

static void close_loop(struct nv_selection *s, struct frame *frame, uint32_t begin)
{
    uint32_t count = mach_phis_after(&s->walk, begin);

    for (uint32_t i = 0; i < count; i++) {
        struct mach_instr *phi = frame->header->instrs.at[i];
        if (s->walk.block)
            mach_sources(phi)[1] = phi_source(s, begin + 1 + i, 1);
        else
            phi->source_count = 1;
    }

    if (s->walk.block)
        jump(s, frame->header);
    s->walk.loop_depth--;
}

/* ---- Ifs ---- */

static bool is_exit(const struct nv_selection *s, const struct ir_instr *instr)
{
    return instr && instr->op == IR_BREAK && s->control->frames[instr->index].is_last;
}

static bool only_exits(const struct nv_selection *s, const struct frame *frame, bool is_else)
{
    struct mach_side side = mach_side_of(&s->walk, is_else);
    return side.first == side.end ? frame->is_last : is_exit(s, mach_lone_break(&s->walk, side));
}

static bool can_be_guarded(const struct nv_selection *s, const struct ir_construct *extent)
{
    uint32_t limit = s->walk.divergent[extent->begin] ? MAX_DIVERGENT_GUARDED : MAX_UNIFORM_GUARDED;

    if (!s->walk.partings[s->walk.innermost].arrivals ||
        extent->end - extent->begin - 2 + mach_phis_after(&s->walk, extent->end) > limit)
        return false;

    for (uint32_t at = extent->begin + 1; at < extent->end; at++) {
        const struct ir_instr *instr = nv_def(s, at);
        if (at != extent->middle && !is_exit(s, instr) &&
            ir_has(instr, IR_IS_CONTROL | IR_IS_CONVERGENT | IR_HAS_EFFECT))
            return false;
    }
    return true;
}

static uint32_t finish_guarded_if(struct nv_selection *s, const struct ir_construct *extent)
{
    uint32_t next = ir_skip_phis(s->walk.shader, extent->end);

    s->guard = (struct nv_input){0};
    for (s->walk.at = extent->end + 1; s->walk.at < next; s->walk.at++) {
        const ir_value *operands = ir_sources(s->walk.shader, nv_def(s, s->walk.at)).at;
        ir_value only = sole_operand(s, s->walk.at, s->walk.innermost);

        if (only)
            alias(s, s->walk.at, only);
        else
            nv_select_choice(s, nv_def(s, extent->begin)->src[0], operands[0], operands[1]);
    }

    s->has_partial_values = false;
    mach_close_construct(&s->walk);
    return next;
}

static void branch(struct nv_selection *s, struct frame *frame, struct nv_input condition)
{
    struct mach_side then_side = mach_side_of(&s->walk, false);
    const struct ir_instr *then_break = mach_lone_break(&s->walk, then_side);
    const struct ir_instr *else_break = mach_lone_break(&s->walk, mach_side_of(&s->walk, true));
    struct mach_block *then_block = mach_block_create(s->walk.mach);

    /* With its BREAKs here, the side of a lone break is empty, and the branch goes straight out. */
    if (s->walk.divergent[s->walk.at])
        let_threads_part(s);
    if (then_break)
        leave_barriers(s, then_break->index, condition);
    if (else_break)
        leave_barriers(s, else_break->index, nv_negated(condition));

    frame->else_block = mach_block_create(s->walk.mach);
    emit(s, (struct nv_template){.op = NV_BRA, .guard = nv_negated(condition)});
    mach_link(s->walk.mach, MACH_LINEAR, s->walk.block, frame->else_block);
    jump(s, then_block);
    mach_enter_block(&s->walk, then_block);
    s->walk.scope_end = then_side.end;
}

static uint32_t begin_if(struct nv_selection *s, struct nv_input condition)
{
    struct frame *frame = open_construct(s);
    const struct ir_construct *extent = mach_extent(&s->walk, s->walk.innermost);

    if (only_exits(s, frame, false)) {
        frame->has_one_side = true;
        emit(s, (struct nv_template){.op = NV_EXIT, .guard = condition});
        return extent->middle + 1;
    }

    if (only_exits(s, frame, true)) {
        frame->has_one_side = true;
        emit(s, (struct nv_template){.op = NV_EXIT, .guard = nv_negated(condition)});
    } else if (can_be_guarded(s, extent)) {
        frame->is_guarded = true;
        s->guard = condition;
    } else {
        branch(s, frame, condition);
    }
    return s->walk.at + 1;
}

static void select_break(struct nv_selection *s, const struct ir_instr *instr)
{
    const struct frame *open = &s->control->frames[s->walk.innermost];
    enum ir_op before = nv_def(s, s->walk.at - 1)->op;
    bool has_left_barriers = open->else_block && (before == IR_IF || before == IR_ELSE);

    if (open->is_guarded) {
        emit(s, (struct nv_template){.op = NV_EXIT, .guard = s->guard});
        return;
    }

    if (!has_left_barriers && !is_exit(s, instr))
        leave_barriers(s, instr->index, (struct nv_input){0});
    arrive(s, instr->index, instr->edge);
}

/* At an `else` or an `end`. */
static uint32_t finish_scope(struct nv_selection *s)
{
    uint32_t construct = s->walk.innermost;
    const struct ir_construct *extent = mach_extent(&s->walk, construct);
    struct frame *frame = &s->control->frames[construct];
    bool is_else = s->walk.at != extent->end;

    if (frame->is_guarded && !is_else)
        return finish_guarded_if(s, extent);
    if (frame->is_guarded) {
        s->guard = nv_negated(s->guard);
        return s->walk.at + 1;
    }

    /* The code of an edge counts as part of its scope's last instruction. */
    s->walk.at--;
    if (frame->header)
        close_loop(s, frame, extent->begin);
    else if (s->walk.block)
        arrive(s, construct,
               nv_def(s, extent->begin)->op == IR_IF ? !is_else : extent->break_count);

    if (!is_else || frame->has_one_side)
        return close_construct(s);

    mach_enter_block(&s->walk, frame->else_block);
    s->walk.scope_end = extent->end;
    return extent->middle + 1;
}

uint32_t nv_select_control(struct mach_walk *walk, const struct ir_instr *instr)
{
    struct nv_selection *s = CONTAINER_OF(walk, struct nv_selection, walk);

    switch (instr->op) {
    case IR_BREAK:
        select_break(s, instr);
        return s->walk.at + 1;
    case IR_IF:
        return begin_if(s, nv_value(s, instr->src[0]));
    case IR_BLOCK:
    case IR_LOOP:
        return begin_block_or_loop(s);
    default:
        return finish_scope(s);
    }
}

void nv_begin_control(struct nv_selection *s)
{
    s->control = ARENA_NEW(s->walk.mach->arena, struct nv_control, 1);
    s->control->frames =
        ARENA_NEW(s->walk.mach->arena, struct frame, s->walk.shader->constructs.count);
    s->control->barrier_count = compile_has_debug(s->walk.shader->compile, COMPILER_FEW_REGISTERS)
                                    ? FEW_BARRIERS
                                    : NV_BARRIER_COUNT;
}

void nv_finish_control(struct nv_selection *s)
{
    if (s->walk.block)
        nv_build_exit(&(struct nv_builder){s->program, &s->walk.block->instrs}, s->pixel_outputs,
                      s->program->output_gprs);
}
