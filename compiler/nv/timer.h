/* Follows straight code cycle by cycle, and says when fixed latencies let an instruction issue. */
#ifndef COMPILER_NV_TIMER_H
#define COMPILER_NV_TIMER_H

#include "compiler/nv/passes.h"

/* Counting starts here, so that registers with no history are ready. */
#define NV_FIRST_CYCLE NV_MAX_LATENCY

struct nv_register_times {
    uint32_t written_at;
    uint32_t read_at;
    enum nv_pipe writer;
};

/* Start with all but `sm` zero. */
struct nv_timer {
    unsigned sm;
    struct nv_register_times regs[NV_REG_BARRIER0];
    uint32_t counted_at[NV_SCOREBOARD_COUNT];
    uint32_t all_ready_at; /* when every fixed latency is over */
};

/* The first cycle, from `cycle` on, in which an instruction may issue. */
uint32_t nv_earliest_issue(const struct nv_timer *t, const struct mach_instr *instr,
                           uint32_t cycle);

void nv_issue(struct nv_timer *t, const struct mach_instr *instr, uint32_t cycle);

#endif
