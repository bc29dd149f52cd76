/* Stall counts, for the instructions whose latency is fixed.
 *
 * One walk over the final code counts cycles, and delays each instruction until its registers are
 * ready by lengthening the stall of the one before. A control instruction stalls until everything
 * is ready, so a jump brings nothing to its target that the walk would have to know. */
#include "compiler/nv/timer.h"

/* What ptxas gives every branch. */
#define CONTROL_STALL 5

/* A warp offers its turn to others if it stalls for longer. */
#define LONGEST_STALL_IN_TURN 2

static void set_stall(const struct mach_instr *instr, uint32_t cycles)
{
    nv_fields(instr)->schedule.stall = cycles;
    nv_fields(instr)->schedule.yield_bit = cycles <= LONGEST_STALL_IN_TURN;
}

void nv_assign_stalls(const struct nv_program *program, const struct mach_list *instrs)
{
    struct nv_timer t = {.sm = program->sm};
    uint32_t issued_at = NV_FIRST_CYCLE;
    uint32_t next = issued_at;

    for (uint32_t i = 0; i < instrs->count; i++) {
        const struct mach_instr *instr = instrs->at[i];
        uint32_t cycle = nv_earliest_issue(&t, instr, next);
        if (i > 0)
            set_stall(instrs->at[i - 1], cycle - issued_at);
        nv_issue(&t, instr, cycle);
        issued_at = cycle;

        next = cycle + nv_issue_cycles(t.sm, instr->op);
        if (nv_op_has(instr->op, NV_OP_CONTROL) && instr->op != NV_BSSY)
            next = MAX(MAX(next, cycle + CONTROL_STALL), t.all_ready_at);
    }
    set_stall(ARRAY_LAST(instrs), next - issued_at);
}
