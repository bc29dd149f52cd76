/* Fills stalls: where an instruction has to wait for a fixed latency, a later one that depends on
 * nothing in between goes first. */
#include "compiler/nv/timer.h"
#include "util/bitset.h"

#define WINDOW 16

/* What the instructions that a later one would pass read and write. */
struct passed {
    uint64_t read[BITSET_WORDS(NV_REG_COUNT)];
    uint64_t written[BITSET_WORDS(NV_REG_COUNT)];
    uint8_t reads;
    uint8_t writes;
};

/* Adds an instruction, and returns whether it depends on none of the others. */
static bool pass(struct passed *passed, const struct mach_instr *instr)
{
    uint32_t count = instr->def_count + instr->source_count;
    bool conflicts =
        (instr->writes & (passed->reads | passed->writes)) || (instr->reads & passed->writes);

    for (uint32_t i = 0; i < count; i++) {
        struct mach_operand operand = instr->operands[i];
        if (!mach_has_registers(operand))
            continue;

        uint64_t touched = passed->written[operand.reg / 64];
        if (i < instr->def_count)
            touched |= passed->read[operand.reg / 64];
        conflicts |= (touched & nv_register_bits(operand)) != 0;
    }

    for (uint32_t i = 0; i < count; i++) {
        struct mach_operand operand = instr->operands[i];
        uint64_t *set = i < instr->def_count ? passed->written : passed->read;
        if (mach_has_registers(operand))
            set[operand.reg / 64] |= nv_register_bits(operand);
    }

    passed->reads |= instr->reads;
    passed->writes |= instr->writes;
    return !conflicts;
}

/* The first use of a result of variable latency may wait for far longer than it would save. */
static bool may_wait(const struct nv_timer *t, const struct mach_instr *instr)
{
    for (uint32_t s = 0; s < instr->source_count; s++) {
        if (!nv_is_tracked(mach_sources(instr)[s]))
            continue;

        const struct nv_register_times *times = &t->regs[mach_sources(instr)[s].reg];
        if (nv_needs_scoreboard(t->sm, times->writer) && times->read_at <= times->written_at)
            return true;
    }
    return false;
}

/* The index of the instruction, from `first` on, that can issue soonest; `cycle` gets when. */
static uint32_t choose(const struct nv_timer *t, const struct mach_list *instrs, uint32_t first,
                       uint32_t *cycle)
{
    uint32_t now = *cycle;
    uint32_t best = first;
    uint32_t end = MIN(instrs->count, first + WINDOW);
    struct passed passed = {0};
    *cycle = nv_earliest_issue(t, instrs->at[first], now);

    for (uint32_t i = first; i < end && now < *cycle; i++) {
        const struct mach_instr *instr = instrs->at[i];
        if (instr->flags & MACH_IS_FIXED)
            break;
        if (!pass(&passed, instr) || i == first || may_wait(t, instr))
            continue;

        uint32_t earliest = nv_earliest_issue(t, instr, now);
        if (earliest < *cycle) {
            *cycle = earliest;
            best = i;
        }
    }
    return best;
}

void nv_fill_stalls(struct nv_program *program)
{
    struct nv_timer t = {.sm = program->sm};
    uint32_t cycle = NV_FIRST_CYCLE;

    for (uint32_t b = 0; b < program->mach.blocks.count; b++) {
        const struct mach_list *instrs = &program->mach.blocks.at[b]->instrs;

        for (uint32_t i = 0; i < instrs->count; i++) {
            uint32_t chosen = choose(&t, instrs, i, &cycle);
            struct mach_instr *instr = instrs->at[chosen];
            for (; chosen > i; chosen--)
                instrs->at[chosen] = instrs->at[chosen - 1];

            instrs->at[i] = instr;
            nv_issue(&t, instr, cycle++);
        }
    }
}
