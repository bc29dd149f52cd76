/* Scoreboards, for the instructions whose latency varies.
 *
 * A scoreboard counts the instructions that have named it and are not done, and a wait is for zero.
 * So instructions may share one, at the price of waiting for each other. One scoreboard counts all
 * the reads of sources, which are soon over. The other five count results, and are dealt out so
 * that a short latency seldom has to share with a long one.
 *
 * Which registers each scoreboard guards flows along the edges until nothing changes. */
#include "compiler/nv/passes.h"
#include "util/bitset.h"

#define READS (NV_SCOREBOARD_COUNT - 1)
#define MAX_FOR_ONE_LATENCY 3
#define REG_WORDS BITSET_WORDS(NV_REG_BARRIER0)

struct guarded {
    uint64_t regs[NV_SCOREBOARD_COUNT][REG_WORDS];
    uint8_t busy; /* a bit for each scoreboard that guards any */
};

struct block_state {
    struct guarded *on_entry; /* NULL while there is nothing */
    bool is_stale;
};

struct keeper {
    struct nv_program *program;
    struct block_state *blocks;
    struct guarded now;

    /* What each scoreboard was last given to, and when. */
    uint8_t latencies[READS];
    uint32_t given_at[READS];
    uint32_t clock;
};

static unsigned scoreboards_to_wait_for(const struct keeper *k, const struct mach_instr *instr)
{
    unsigned mask = 0;

    for (uint32_t i = 0; i < instr->def_count + instr->source_count; i++) {
        struct mach_operand operand = instr->operands[i];
        if (!nv_is_tracked(operand))
            continue;

        uint64_t candidates = i < instr->def_count ? k->now.busy : k->now.busy & ~(1U << READS);
        while (candidates) {
            unsigned board = take_lowest_bit(&candidates);
            if (k->now.regs[board][operand.reg / 64] & nv_register_bits(operand))
                mask |= 1U << board;
        }
    }
    return mask;
}

/* An idle scoreboard, or else the one whose instructions will be done closest to this one. */
static unsigned choose_scoreboard(const struct keeper *k, enum mach_latency latency)
{
    unsigned idle = NV_NO_SCOREBOARD;
    unsigned closest = 0;
    uint64_t best_score = 0;
    unsigned alike_count = 0;

    for (unsigned board = READS; board-- > 0;) {
        if (!(k->now.busy >> board & 1)) {
            idle = board;
            continue;
        }

        bool is_alike = k->latencies[board] == latency;
        uint64_t score = (uint64_t)is_alike << 32 | k->given_at[board];
        alike_count += is_alike;
        if (score >= best_score) {
            closest = board;
            best_score = score;
        }
    }
    return idle != NV_NO_SCOREBOARD && alike_count < MAX_FOR_ONE_LATENCY ? idle : closest;
}

static void guard(struct keeper *k, unsigned board, struct mach_operand operand)
{
    k->now.regs[board][operand.reg / 64] |= nv_register_bits(operand);
    k->now.busy |= 1U << board;
}

/* A source that the instruction overwrites is guarded as its result. */
static bool is_overwritten(const struct mach_instr *instr, struct mach_operand source)
{
    struct mach_operand def = instr->operands[0];
    return instr->def_count && nv_is_tracked(def) && source.reg >= def.reg &&
           source.reg + source.words <= def.reg + def.words;
}

static void issue(struct keeper *k, const struct mach_instr *instr)
{
    struct nv_fields *fields = nv_fields(instr);
    struct nv_schedule *schedule = &fields->schedule;

    for (uint32_t d = 0; d < instr->def_count; d++) {
        if (!nv_is_tracked(mach_defs(instr)[d]))
            continue;

        if (schedule->write_scoreboard == NV_NO_SCOREBOARD)
            schedule->write_scoreboard = choose_scoreboard(k, instr->latency);
        k->latencies[schedule->write_scoreboard] = instr->latency;
        k->given_at[schedule->write_scoreboard] = ++k->clock;
        guard(k, schedule->write_scoreboard, mach_defs(instr)[d]);
    }

    /* The guard is read at issue. */
    uint32_t read_count = count_bits(fields->source_slots & low_bits(NV_SLOT_GUARD));
    for (uint32_t s = 0; s < read_count; s++) {
        struct mach_operand source = mach_sources(instr)[s];
        if (nv_is_tracked(source) && !is_overwritten(instr, source)) {
            schedule->read_scoreboard = READS;
            guard(k, READS, source);
        }
    }
}

static bool takes_scoreboards(unsigned sm, const struct mach_instr *instr)
{
    enum nv_pipe pipe = nv_instr_pipe(instr);
    if (pipe == NV_PIPE_BRANCH)
        return instr->op == NV_WARPSYNC;
    return nv_needs_scoreboard(sm, pipe);
}

static void visit_block(struct keeper *k, const struct mach_block *block)
{
    struct block_state *state = &k->blocks[block->index];
    k->now = state->on_entry ? *state->on_entry : (struct guarded){0};
    state->is_stale = false;

    for (uint32_t i = 0; i < block->instrs.count; i++) {
        const struct mach_instr *instr = block->instrs.at[i];
        struct nv_schedule *schedule = &nv_fields(instr)->schedule;

        if (k->now.busy)
            schedule->wait_mask |= scoreboards_to_wait_for(k, instr);
        for (uint64_t done = schedule->wait_mask & k->now.busy; done;)
            memset(k->now.regs[take_lowest_bit(&done)], 0, sizeof(k->now.regs[0]));
        k->now.busy &= ~schedule->wait_mask;

        if (takes_scoreboards(k->program->sm, instr))
            issue(k, instr);
    }
}

static void follow_edge(struct keeper *k, struct block_state *to)
{
    if (k->now.busy && !to->on_entry)
        to->on_entry = ARENA_NEW(k->program->mach.arena, struct guarded, 1);

    for (uint64_t busy = k->now.busy; busy;) {
        unsigned board = take_lowest_bit(&busy);
        to->is_stale |= bitset_unite(to->on_entry->regs[board], k->now.regs[board], REG_WORDS);
        to->on_entry->busy |= 1U << board;
    }
}

void nv_assign_scoreboards(struct nv_program *program)
{
    const struct mach_program *mach = &program->mach;
    struct keeper k = {
        .program = program,
        .blocks = ARENA_RAW(mach->arena, struct block_state, mach->blocks.count),
    };
    for (uint32_t b = 0; b < mach->blocks.count; b++)
        k.blocks[b] = (struct block_state){.is_stale = true};

    for (uint32_t next = 0; next < mach->blocks.count;) {
        const struct mach_block *block = mach->blocks.at[next++];
        if (!k.blocks[block->index].is_stale)
            continue;

        visit_block(&k, block);
        for (uint32_t i = 0; i < block->successors[MACH_LINEAR].count; i++) {
            uint32_t to = block->successors[MACH_LINEAR].at[i]->index;
            follow_edge(&k, &k.blocks[to]);
            if (k.blocks[to].is_stale)
                next = MIN(next, to);
        }
    }
}
