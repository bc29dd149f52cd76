/* The checks of stall counts and scoreboards.
 *
 * The model finishes each instruction at once, so neither would change a result. They depend only
 * on the path that a thread takes, and so are checked once, when a shader is decoded: from each
 * instruction, a walk follows every path until its registers are safe. An instruction that touches
 * them earlier faults when a thread reaches it. */
#include "model/nv/shader/step.h"

#include "hw/nv/latency.h"

#include <stdlib.h>

enum {
    GUARD_SOURCE = NV_MAX_SOURCES,
    MAX_USES = NV_MAX_SOURCES + 1 + NV_MAX_DSTS,

    /* Not a scoreboard: in a set of them, it says that something is still outstanding. */
    OUTSTANDING = 1 << 7,
};

/* Registers that an instruction reads or writes. */
struct use {
    uint16_t row;
    uint8_t rows;
    uint8_t file;   /* enum nv_file */
    uint8_t source; /* Its index, or GUARD_SOURCE */
    bool writes;
};

/* What a walk knows as it reaches an instruction. Where paths meet, the worse of each counts. */
struct flow {
    uint8_t cycles;           /* Since the origin issued */
    uint8_t unchanged_rows;   /* A bit for each row of the result that still holds it. */
    uint8_t results;          /* The scoreboards of which any one covers the results. */
    uint8_t sources;          /* The same for the reading of the sources. */
    uint8_t later_increments; /* Of the origin's write scoreboard */
    bool same_guard;          /* The origin's guard has not been written since. */
};

struct node {
    struct use uses[MAX_USES];
    unsigned use_count;
    enum nv_pipe pipe;

    uint32_t walk; /* The last one that came by. */
    bool queued;
    struct flow flow;
};

struct checker {
    struct sass_program *program;
    struct node *nodes;
    uint32_t *stack;
    uint32_t depth;
    uint32_t walk;

    const struct sass_step *origin;
    const struct use *result; /* Of a walk that checks stalls */
};

/* Checks one instruction and updates the flow. Returns whether the walk goes on behind it. */
typedef bool visitor(struct checker *checker, struct sass_step *step, struct flow *flow);

static const uint16_t first_rows[] = {
    [NV_FILE_GPR] = ROW_GPR,
    [NV_FILE_UGPR] = ROW_UGPR,
    [NV_FILE_PRED] = ROW_PRED,
    [NV_FILE_UPRED] = ROW_UPRED,
};

/* ---- Registers ---- */

/* The hardware tracks barriers by itself. */
static void add_use(struct node *node, struct nv_operand operand, unsigned rows, unsigned source,
                    bool writes)
{
    if (operand.file == NV_FILE_BINDLESS) {
        operand.file = NV_FILE_UGPR;
        rows = 2;
    }

    unsigned row = sass_register_row(operand);
    if (row < ROW_BARRIER)
        node->uses[node->use_count++] = (struct use){row, rows, operand.file, source, writes};
}

static void describe(struct node *node, const struct nv_instr *instr)
{
    node->pipe = nv_pipe_of(instr->op, instr->uniform, &instr->modifiers);

    add_use(node, instr->guard, 1, GUARD_SOURCE, false);
    for (unsigned i = 0; i < NV_MAX_SOURCES; i++)
        add_use(node, instr->src[i], nv_source_dwords(instr, i), i, false);
    for (unsigned i = 0; i < NV_MAX_DSTS; i++)
        add_use(node, instr->dst[i], nv_dst_dwords(instr, i), 0, true);

    struct nv_operand first_predicate = nv_register(NV_FILE_PRED, 0);
    bool has_mask = instr->src[1].file == NV_FILE_IMMEDIATE;
    uint64_t mask = (has_mask ? instr->src[1].value : UINT32_MAX) & low_bits(NV_PT);

    /* These two name their predicates in a mask; a run of them is one use. */
    while (mask && (instr->op == NV_P2R || instr->op == NV_R2P) && node->use_count < MAX_USES) {
        first_predicate.reg = lowest_bit(mask);
        unsigned rows = lowest_bit(~(mask >> first_predicate.reg));
        add_use(node, first_predicate, rows, NV_SRC_P0, instr->op == NV_R2P);
        mask &= ~(low_bits(rows) << first_predicate.reg);
    }
}

static bool overlap(const struct use *a, const struct use *b)
{
    return a->row < b->row + b->rows && b->row < a->row + a->rows;
}

/* A bit for each row of `a` that is also one of `b`, which overlaps it. */
static unsigned common_rows(const struct use *a, const struct use *b)
{
    return low_bits(b->row + b->rows - a->row) & ~low_bits(MAX(a->row, b->row) - a->row);
}

static unsigned first_common_register(const struct use *a, const struct use *b)
{
    return MAX(a->row, b->row) - first_rows[a->file];
}

/* Whether the guards of the origin and of a step let no thread execute both. */
static bool is_exclusive(const struct checker *checker, const struct sass_step *step,
                         const struct flow *flow)
{
    const struct sass_step *origin = checker->origin;

    return flow->same_guard && step->guard_row == origin->guard_row &&
           step->guard_flip != origin->guard_flip;
}

/* ---- Walks ---- */

static struct flow worse(struct flow a, struct flow b)
{
    /* Something that is no longer outstanding is covered by everything. */
    uint8_t results = (a.results ? a.results : UINT8_MAX) & (b.results ? b.results : UINT8_MAX);
    uint8_t sources = (a.sources ? a.sources : UINT8_MAX) & (b.sources ? b.sources : UINT8_MAX);

    return (struct flow){
        .cycles = MIN(a.cycles, b.cycles),
        .unchanged_rows = a.unchanged_rows | b.unchanged_rows,
        .results = a.results | b.results ? results : 0,
        .sources = a.sources | b.sources ? sources : 0,
        .later_increments = MIN(a.later_increments, b.later_increments),
        .same_guard = a.same_guard && b.same_guard,
    };
}

static void reach(struct checker *checker, int64_t index, struct flow flow)
{
    if (index < 0 || index >= checker->program->code.step_count)
        return;

    struct node *node = &checker->nodes[index];
    if (node->walk == checker->walk) {
        flow = worse(flow, node->flow);
        if (memcmp(&flow, &node->flow, sizeof(flow)) == 0)
            return;
    }

    node->walk = checker->walk;
    node->flow = flow;
    if (!node->queued)
        checker->stack[checker->depth++] = index;
    node->queued = true;
}

/* A walk enters a function, but does not come back from it. */
static void leave(struct checker *checker, const struct sass_step *step, struct flow flow)
{
    const struct nv_instr *instr = &step->instr;
    const struct node *node = &checker->nodes[step->index];
    struct use guard = {.row = checker->origin->guard_row, .rows = 1};

    flow.cycles = MIN(flow.cycles + MAX(instr->schedule.stall, 1), NV_MAX_LATENCY);
    for (unsigned i = 0; i < node->use_count; i++)
        flow.same_guard &= !node->uses[i].writes || !overlap(&node->uses[i], &guard);

    if (instr->op == NV_BRA || instr->op == NV_CALL)
        reach(checker, sass_target(step), flow);
    if (sass_falls_through(instr) && instr->op != NV_CALL)
        reach(checker, step->index + 1, flow);
}

static void walk(struct checker *checker, struct flow flow, visitor *visit)
{
    checker->walk++;
    flow.same_guard = true;
    leave(checker, checker->origin, flow);

    while (checker->depth) {
        uint32_t index = checker->stack[--checker->depth];
        struct sass_step *step = &checker->program->steps[index];
        checker->nodes[index].queued = false;

        flow = checker->nodes[index].flow;
        if (visit(checker, step, &flow))
            leave(checker, step, flow);
    }
}

/* ---- Stall counts ---- */

static enum nv_pipe reading_pipe(const struct sass_step *step, enum nv_pipe pipe,
                                 const struct use *use, unsigned word)
{
    if (use->source == GUARD_SOURCE)
        return NV_PIPE_GUARD;
    if (step->instr.src[use->source].file == NV_FILE_BINDLESS)
        return NV_PIPE_UNIFORM_LOAD;
    return nv_source_pipe(pipe, use->source, word);
}

static void check_read(struct checker *checker, struct sass_step *step, const struct use *use,
                       const struct flow *flow)
{
    const struct sass_step *origin = checker->origin;
    const struct use *result = checker->result;

    for (unsigned word = 0; word < result->rows; word++) {
        unsigned read_word = result->row + word - use->row;
        if (read_word >= use->rows || !(flow->unchanged_rows >> word & 1))
            continue;

        enum nv_pipe writer =
            nv_dst_pipe(origin->instr.op, checker->nodes[origin->index].pipe, word);
        enum nv_pipe reader = reading_pipe(step, checker->nodes[step->index].pipe, use, read_word);
        unsigned needed = nv_read_after_write(checker->program->sm, use->file, writer, reader);
        if (flow->cycles < needed)
            sass_refuse(step, "missing-stall",
                        "%s%u is read %u cycles after the %s at 0x%x, which needs %u",
                        nv_file_names[use->file], result->row + word - first_rows[use->file],
                        flow->cycles, nv_op_infos[origin->instr.op].name,
                        origin->index * NV_INSTR_SIZE_B, needed);
    }
}

static bool visit_for_stalls(struct checker *checker, struct sass_step *step, struct flow *flow)
{
    const struct node *node = &checker->nodes[step->index];
    const struct use *result = checker->result;

    for (unsigned i = 0; i < node->use_count; i++) {
        const struct use *use = &node->uses[i];
        if (!overlap(use, result) || is_exclusive(checker, step, flow))
            continue;

        if (!use->writes)
            check_read(checker, step, use, flow);
        else if (step->guard_row == ROW_TRUE)
            flow->unchanged_rows &= ~common_rows(result, use);
    }
    return flow->unchanged_rows && flow->cycles < NV_MAX_LATENCY;
}

/* ---- Scoreboards ---- */

static uint8_t awaited_scoreboards(const struct checker *checker, const struct nv_instr *instr,
                                   const struct flow *flow)
{
    if (instr->op != NV_DEPBAR)
        return instr->schedule.wait_mask;

    /* A count above zero covers only what enough later instructions have followed. */
    const struct nv_modifiers *modifiers = &instr->modifiers;
    bool is_own = modifiers->function == checker->origin->instr.schedule.write_scoreboard;
    bool covers = modifiers->shift <= (is_own ? flow->later_increments : 0);

    return instr->schedule.wait_mask | modifiers->lut |
           (covers ? sass_scoreboard_bit(modifiers->function) : 0);
}

static bool is_in_shared_unit(enum nv_op op)
{
    return op == NV_SHFL || nv_op_has(op, NV_OP_SHARED);
}

/* Whether two instructions go through one queue, so that the later one reads its sources later. */
static bool read_in_order(const struct checker *checker, const struct sass_step *later)
{
    enum nv_pipe pipe = checker->nodes[checker->origin->index].pipe;
    return pipe == checker->nodes[later->index].pipe;
}

static bool write_in_order(const struct checker *checker, const struct sass_step *later)
{
    enum nv_op first = checker->origin->instr.op;

    if (!read_in_order(checker, later))
        return false;
    if (is_in_shared_unit(first))
        return is_in_shared_unit(later->instr.op);
    return checker->nodes[later->index].pipe == NV_PIPE_DOUBLE ||
           (first == later->instr.op && !nv_op_has(first, NV_OP_GLOBAL));
}

static void report_scoreboard(const struct checker *checker, struct sass_step *step,
                              const struct use *use, const struct use *outstanding)
{
    const struct sass_step *origin = checker->origin;

    sass_refuse(step, "missing-wait", "%s%u is %s with no wait for the %s at 0x%x, which %s it",
                nv_file_names[use->file], first_common_register(use, outstanding),
                use->writes ? "written" : "read", nv_op_infos[origin->instr.op].name,
                origin->index * NV_INSTR_SIZE_B, outstanding->writes ? "writes" : "reads");
}

static bool conflicts(const struct checker *checker, const struct sass_step *step,
                      const struct flow *flow, const struct use *use, const struct use *outstanding)
{
    if (outstanding->writes)
        return flow->results &&
               !(write_in_order(checker, step) &&
                 (use->writes || checker->nodes[step->index].pipe == NV_PIPE_DOUBLE));

    /* Only GPRs are read late. */
    return flow->sources && use->writes && outstanding->file == NV_FILE_GPR &&
           !read_in_order(checker, step);
}

static void apply_waits(struct checker *checker, struct sass_step *step, struct flow *flow)
{
    const struct nv_schedule *own = &checker->origin->instr.schedule;
    uint8_t awaited = awaited_scoreboards(checker, &step->instr, flow);

    /* A scoreboard does not show the origin yet. */
    if (flow->cycles < NV_SCOREBOARD_DELAY)
        awaited &= ~(sass_scoreboard_bit(own->write_scoreboard) |
                     sass_scoreboard_bit(own->read_scoreboard));

    if (flow->results & awaited)
        flow->results = flow->sources = 0;
    if (flow->sources & awaited)
        flow->sources = 0;
}

static bool visit_for_scoreboards(struct checker *checker, struct sass_step *step,
                                  struct flow *flow)
{
    const struct node *node = &checker->nodes[step->index];
    const struct node *origin = &checker->nodes[checker->origin->index];
    const struct nv_schedule *schedule = &step->instr.schedule;

    apply_waits(checker, step, flow);
    if (!flow->results && !flow->sources)
        return false;

    for (unsigned i = 0; i < node->use_count && !is_exclusive(checker, step, flow); i++) {
        for (unsigned j = 0; j < origin->use_count; j++) {
            if (overlap(&node->uses[i], &origin->uses[j]) &&
                conflicts(checker, step, flow, &node->uses[i], &origin->uses[j]))
                report_scoreboard(checker, step, &node->uses[i], &origin->uses[j]);
        }
    }

    uint8_t written = sass_scoreboard_bit(schedule->write_scoreboard);
    if (flow->results && write_in_order(checker, step))
        flow->results |= written;
    if (flow->sources && read_in_order(checker, step))
        flow->sources |= written | sass_scoreboard_bit(schedule->read_scoreboard);
    if (written && schedule->write_scoreboard == checker->origin->instr.schedule.write_scoreboard)
        flow->later_increments = MIN(flow->later_increments + 1, UINT8_MAX);
    return true;
}

static void check_scoreboards(struct checker *checker, const struct node *node)
{
    const struct nv_schedule *schedule = &checker->origin->instr.schedule;
    uint8_t written = sass_scoreboard_bit(schedule->write_scoreboard);
    struct flow flow = {0};

    for (unsigned i = 0; i < node->use_count; i++) {
        if (node->uses[i].writes)
            flow.results = OUTSTANDING | written;
        else if (node->uses[i].file == NV_FILE_GPR)
            flow.sources = OUTSTANDING | written | sass_scoreboard_bit(schedule->read_scoreboard);
    }

    if (flow.results || flow.sources)
        walk(checker, flow, visit_for_scoreboards);
}

/* ---- The whole program ---- */

static void check_step(struct checker *checker, const struct sass_step *step)
{
    const struct node *node = &checker->nodes[step->index];
    bool has_scoreboard = nv_needs_scoreboard(checker->program->sm, node->pipe);

    checker->origin = step;
    if (has_scoreboard && node->pipe != NV_PIPE_BRANCH)
        check_scoreboards(checker, node);

    for (unsigned i = 0; i < node->use_count; i++) {
        checker->result = &node->uses[i];
        if (checker->result->writes && (!has_scoreboard || node->pipe == NV_PIPE_DOUBLE))
            walk(checker, (struct flow){.unchanged_rows = low_bits(checker->result->rows)},
                 visit_for_stalls);
    }
}

bool sass_check_timing(struct sass_program *program)
{
    uint32_t count = program->code.step_count;
    struct checker checker = {
        .program = program,
        .nodes = calloc(count, sizeof(struct node)),
        .stack = calloc(count, sizeof(uint32_t)),
    };
    bool allocated = checker.nodes && checker.stack;

    for (uint32_t i = 0; allocated && i < count; i++)
        describe(&checker.nodes[i], &program->steps[i].instr);
    for (uint32_t i = 0; allocated && i < count; i++)
        check_step(&checker, &program->steps[i]);

    free(checker.nodes);
    free(checker.stack);
    return allocated;
}
