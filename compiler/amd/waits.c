/* Waits for memory.
 *
 * Vector loads return in order and are counted by vmcnt; so are LDS accesses, by lgkmcnt. For each
 * we know how many younger ones there are at least, which is the count to wait for. Scalar loads
 * share lgkmcnt but return in any order, so only a count of zero says that one is done. Stores are
 * counted by vscnt, and only barriers wait for them. An export reads its VGPRs and EXEC late, so a
 * write of either waits for expcnt to be zero.
 *
 * What is outstanding flows along linear edges until nothing changes. A load that is outstanding
 * only for other lanes, those of the other side of an if, does not stop a write of its VGPR; which
 * ones concern the active lanes flows along logical edges.
 *
 * gfx10.3 needs nothing else between instructions: it has none of the hazards of gfx10.1. */
#include "compiler/amd/passes.h"
#include "compiler/ir/ir.h"
#include "util/bitset.h"

enum queue {
    VECTOR_LOADS,
    LDS_ACCESSES,
    QUEUE_COUNT,
};

/* What can be waited for in a queue: the write of a VGPR, by its number, or one of these. */
enum {
    LAST_ACCESS = AMD_VGPR_COUNT, /* that a barrier of its memory orders */
    LAST_COHERENT_ACCESS,         /* through which another wave's release may have been seen */
    EVENT_COUNT,
};

#define EVENT_WORDS BITSET_WORDS(EVENT_COUNT)
#define NO_WAIT AMD_MAX_VMCNT
#define LOOK_AHEAD 4

struct outstanding {
    uint64_t events[QUEUE_COUNT][EVENT_WORDS];
    uint64_t sgprs[BITSET_WORDS(AMD_REG_INT_0)];
    uint64_t exported[BITSET_WORDS(AMD_VGPR_COUNT)];
    bool has_stores;
    bool has_exports;
};

struct block_state {
    struct outstanding outstanding;
    uint8_t (*younger)[EVENT_COUNT]; /* for each queue; NULL while no event is outstanding */
    uint64_t for_active_lanes[BITSET_WORDS(AMD_VGPR_COUNT)];
    bool is_reached;
    bool is_stale;
    struct mach_list instrs; /* with the waits of the last visit */
};

struct wait {
    uint8_t counts[QUEUE_COUNT];
    bool for_stores;
    bool for_exports;
};

struct waiter {
    struct amd_program *program;
    struct block_state *blocks;

    struct outstanding now;
    uint64_t for_active_lanes[BITSET_WORDS(AMD_VGPR_COUNT)];
    uint32_t issued[QUEUE_COUNT];
    uint32_t issued_at[QUEUE_COUNT][EVENT_COUNT];
};

static const struct wait no_wait = {.counts = {NO_WAIT, NO_WAIT}};

static inline unsigned younger_than(const struct waiter *w, enum queue queue, unsigned event)
{
    return MIN(w->issued[queue] - w->issued_at[queue][event], NO_WAIT - 1);
}

#define FOR_EACH_EVENT(event, set)                                               \
    for (unsigned event = bitset_next(set, 0, EVENT_COUNT); event < EVENT_COUNT; \
         event = bitset_next(set, event + 1, EVENT_COUNT))

/* ---- One instruction ---- */

static inline void await(const struct waiter *w, enum queue queue, unsigned event,
                         struct wait *wait)
{
    if (bitset_has(w->now.events[queue], event))
        wait->counts[queue] = MIN(wait->counts[queue], younger_than(w, queue, event));
}

static inline enum queue queue_of(const struct mach_instr *instr)
{
    return instr->latency == MACH_LATENCY_MEMORY   ? VECTOR_LOADS
           : instr->latency == MACH_LATENCY_SHARED ? LDS_ACCESSES
                                                   : QUEUE_COUNT;
}

static inline struct wait wait_for_operands(const struct waiter *w, const struct mach_instr *instr)
{
    struct wait wait = no_wait;

    for (uint32_t i = 0; i < instr->def_count + instr->source_count; i++) {
        struct mach_operand operand = instr->operands[i];
        bool is_def = i < instr->def_count;
        if (!mach_has_registers(operand))
            continue;

        for (unsigned reg = operand.reg, end = reg + operand.words; reg < end; reg++) {
            if (amd_reg_is_scalar(reg) && bitset_has(w->now.sgprs, reg))
                wait.counts[LDS_ACCESSES] = 0;

            unsigned vgpr = reg - AMD_REG_VGPR0;
            if (!amd_reg_is_vgpr(reg) || (is_def && !bitset_has(w->for_active_lanes, vgpr)))
                continue;

            /* A load may overwrite what an older one of its own queue is yet to write, but those
             * with a sampler and those without do not write in order. */
            for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
                if (!is_def || queue != queue_of(instr) || w->program->has_samplers)
                    await(w, queue, vgpr, &wait);
            }
        }
    }
    return wait;
}

static bool disturbs_exports(const struct waiter *w, const struct mach_instr *instr)
{
    if (instr->writes & MACH_ACTIVE_LANES)
        return true;

    /* v_swap_b32 writes its first source too. */
    uint32_t written = instr->def_count + (instr->op == AMD_V_SWAP_B32);
    for (uint32_t d = 0; d < written; d++) {
        struct mach_operand def = instr->operands[d];
        for (unsigned reg = def.reg, end = reg + def.words; amd_reg_is_vgpr(reg) && reg < end;
             reg++) {
            if (bitset_has(w->now.exported, reg - AMD_REG_VGPR0))
                return true;
        }
    }
    return false;
}

static void note_export(struct waiter *w, const struct mach_instr *export)
{
    w->now.has_exports = true;
    for (uint32_t s = 0; s < export->source_count; s++) {
        if (mach_has_registers(mach_sources(export)[s]))
            bitset_add(w->now.exported, mach_sources(export)[s].reg - AMD_REG_VGPR0);
    }
}

static inline bool waits_for_counters(struct wait wait)
{
    return wait.counts[VECTOR_LOADS] != NO_WAIT || wait.counts[LDS_ACCESSES] != NO_WAIT ||
           wait.for_exports;
}

/* Makes a wait serve the next few instructions as well, since the loads that they need return just
 * after its own. It does not start to wait for another queue. */
static void look_ahead(const struct waiter *w, const struct mach_list *instrs, uint32_t index,
                       struct wait *wait)
{
    uint32_t end = MIN(instrs->count, index + 1 + LOOK_AHEAD);

    for (uint32_t i = index; i + 1 < end && !mach_is_load(instrs->at[i]); i++) {
        struct wait next = wait_for_operands(w, instrs->at[i + 1]);
        for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
            if (wait->counts[queue] != NO_WAIT)
                wait->counts[queue] = MIN(wait->counts[queue], next.counts[queue]);
        }
    }
}

static void insert_wait(struct waiter *w, struct amd_builder *b, struct wait wait)
{
    if (wait.for_stores) {
        amd_build(b, AMD_S_WAITCNT_VSCNT, AMD_NO_OPERANDS, AMD_LIST(amd_null()));
        w->now.has_stores = false;
    }
    if (!waits_for_counters(wait))
        return;

    struct mach_instr *instr = amd_build(b, AMD_S_WAITCNT, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
    amd_fields(instr)->immediate = amd_waitcnt_pack((struct amd_waitcnt){
        .vmcnt = wait.counts[VECTOR_LOADS],
        .expcnt = wait.for_exports ? 0 : AMD_MAX_EXPCNT,
        .lgkmcnt = wait.counts[LDS_ACCESSES],
    });

    if (wait.for_exports) {
        w->now.has_exports = false;
        memset(w->now.exported, 0, sizeof(w->now.exported));
    }
    if (wait.counts[LDS_ACCESSES] == 0)
        memset(w->now.sgprs, 0, sizeof(w->now.sgprs));

    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
        if (wait.counts[queue] == NO_WAIT)
            continue;

        FOR_EACH_EVENT (event, w->now.events[queue]) {
            if (younger_than(w, queue, event) >= wait.counts[queue])
                bitset_remove(w->now.events[queue], event);
        }
    }
}

static void note_event(struct waiter *w, enum queue queue, unsigned event)
{
    bitset_add(w->now.events[queue], event);
    w->issued_at[queue][event] = w->issued[queue];
}

static void issue(struct waiter *w, const struct mach_instr *instr)
{
    enum queue queue = queue_of(instr);
    struct mach_operand def = instr->def_count ? mach_defs(instr)[0] : mach_undefined(0);

    if (queue == QUEUE_COUNT) {
        for (unsigned word = 0; word < def.words; word++)
            bitset_add(w->now.sgprs, def.reg + word);
        return;
    }
    if (queue == VECTOR_LOADS && !def.words) {
        w->now.has_stores |= (instr->writes & MACH_GLOBAL_MEMORY) != 0;
        return;
    }

    w->issued[queue]++;
    for (unsigned word = 0; word < def.words; word++) {
        note_event(w, queue, def.reg + word - AMD_REG_VGPR0);
        bitset_add(w->for_active_lanes, def.reg + word - AMD_REG_VGPR0);
    }

    unsigned visible = MACH_GLOBAL_MEMORY | MACH_SHARED_MEMORY;
    if (((instr->reads | instr->writes) & visible) && !(instr->flags & MACH_IS_REORDERABLE))
        note_event(w, queue, LAST_ACCESS);
    if (instr->reads & instr->writes & visible)
        note_event(w, queue, LAST_COHERENT_ACCESS);
}

/* One wave's accesses to a memory happen in order, so only a wider scope has to wait. A workgroup
 * shares the L0 cache unless it spans both compute units of a WGP. */
static void replace_barrier(struct waiter *w, struct amd_builder *b, struct amd_barrier barrier)
{
    bool is_wide = barrier.scope > IR_SCOPE_SUBGROUP;
    bool orders_global = is_wide && (barrier.memory & MACH_GLOBAL_MEMORY);
    bool orders_shared = is_wide && (barrier.memory & MACH_SHARED_MEMORY);
    struct wait wait = no_wait;

    if (orders_global) {
        await(w, VECTOR_LOADS, LAST_ACCESS, &wait);
        wait.for_stores = w->now.has_stores;
    }
    if (orders_shared)
        await(w, LDS_ACCESSES, LAST_ACCESS, &wait);
    for (unsigned queue = 0; is_wide && barrier.acquire && queue < QUEUE_COUNT; queue++)
        await(w, queue, LAST_COHERENT_ACCESS, &wait);
    insert_wait(w, b, wait);

    if (barrier.control)
        amd_build(b, AMD_S_BARRIER, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
    if (!orders_global || !barrier.acquire)
        return;

    if (barrier.scope == IR_SCOPE_DEVICE)
        amd_build(b, AMD_BUFFER_GL1_INV, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
    if (barrier.scope == IR_SCOPE_DEVICE || w->program->info.wgp_mode)
        amd_build(b, AMD_BUFFER_GL0_INV, AMD_NO_OPERANDS, AMD_NO_OPERANDS);
}

/* ---- Blocks and edges ---- */

static void follow_linear_edge(struct waiter *w, struct block_state *to)
{
    struct outstanding *there = &to->outstanding;

    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
        FOR_EACH_EVENT (event, w->now.events[queue]) {
            unsigned younger = younger_than(w, queue, event);
            if (bitset_has(there->events[queue], event) && to->younger[queue][event] <= younger)
                continue;

            if (!to->younger)
                to->younger = arena_alloc(w->program->mach.arena, QUEUE_COUNT * EVENT_COUNT);
            bitset_add(there->events[queue], event);
            to->younger[queue][event] = younger;
            to->is_stale = true;
        }
    }

    to->is_stale |= bitset_unite(there->sgprs, w->now.sgprs, ARRAY_LENGTH(there->sgprs));
    to->is_stale |= !to->is_reached || (w->now.has_stores && !there->has_stores);
    if (w->now.has_exports) {
        to->is_stale |=
            bitset_unite(there->exported, w->now.exported, ARRAY_LENGTH(there->exported));
        there->has_exports = true;
    }
    there->has_stores |= w->now.has_stores;
    to->is_reached = true;
}

/* Returns the earliest block that has to be visited next. */
static uint32_t leave_block(struct waiter *w, const struct mach_block *block)
{
    uint32_t next = block->index + 1;

    for (unsigned word = 0; word < ARRAY_LENGTH(w->for_active_lanes); word++)
        w->for_active_lanes[word] &=
            w->now.events[VECTOR_LOADS][word] | w->now.events[LDS_ACCESSES][word];

    for (unsigned graph = 0; graph < MACH_GRAPH_COUNT; graph++) {
        for (uint32_t i = 0; i < block->successors[graph].count; i++) {
            uint32_t index = block->successors[graph].at[i]->index;
            struct block_state *to = &w->blocks[index];

            if (graph == MACH_LINEAR)
                follow_linear_edge(w, to);
            else
                to->is_stale |= bitset_unite(to->for_active_lanes, w->for_active_lanes,
                                             ARRAY_LENGTH(to->for_active_lanes));
            if (to->is_stale)
                next = MIN(next, index);
        }
    }
    return next;
}

static void visit_block(struct waiter *w, const struct mach_block *block)
{
    enum {
        ROOM_FOR_WAITS = 2
    };
    struct block_state *state = &w->blocks[block->index];
    struct amd_builder b = {w->program, &state->instrs};

    state->is_stale = false;
    state->instrs.count = 0;
    if (block->instrs.count)
        ARRAY_RESERVE(w->program->mach.arena, &state->instrs,
                      block->instrs.count + block->instrs.count / 4 + ROOM_FOR_WAITS);

    w->now = state->outstanding;
    memcpy(w->for_active_lanes, state->for_active_lanes, sizeof(w->for_active_lanes));
    for (unsigned queue = 0; state->younger && queue < QUEUE_COUNT; queue++) {
        FOR_EACH_EVENT (event, w->now.events[queue])
            w->issued_at[queue][event] = w->issued[queue] - state->younger[queue][event];
    }

    for (uint32_t i = 0; i < block->instrs.count; i++) {
        struct mach_instr *instr = block->instrs.at[i];
        if (instr->op == AMD_BARRIER) {
            replace_barrier(w, &b, amd_fields(instr)->barrier);
            continue;
        }

        struct wait wait = wait_for_operands(w, instr);
        wait.for_exports = w->now.has_exports && disturbs_exports(w, instr);
        if (waits_for_counters(wait)) {
            look_ahead(w, &block->instrs, i, &wait);
            insert_wait(w, &b, wait);
        }

        mach_append(&w->program->mach, &state->instrs, instr);
        if (instr->latency != MACH_LATENCY_ARITHMETIC)
            issue(w, instr);
        else if (instr->op == AMD_EXP)
            note_export(w, instr);
    }
}

void amd_insert_waits(struct amd_program *program)
{
    struct mach_program *mach = &program->mach;
    struct waiter w = {
        .program = program,
        .blocks = ARENA_NEW(mach->arena, struct block_state, mach->blocks.count),
    };

    w.blocks[0].is_stale = true;
    for (uint32_t b = 0; b < mach->blocks.count;) {
        if (w.blocks[b].is_stale) {
            visit_block(&w, mach->blocks.at[b]);
            b = leave_block(&w, mach->blocks.at[b]);
        } else {
            b++;
        }
    }

    /* Blocks that nothing reaches come out empty, and are removed later. */
    for (uint32_t b = 0; b < mach->blocks.count; b++) {
        struct mach_block *block = mach->blocks.at[b];
        block->instrs = w.blocks[b].instrs;
        if (!block->instrs.count && block->successors[MACH_LINEAR].count == 2)
            block->successors[MACH_LINEAR].count = 0;
    }
}
