#include "compiler/nv/timer.h"

/* The longest that any instruction has to wait to read or write what this pipe wrote. */
static unsigned longest_latency(unsigned sm, enum nv_file file, enum nv_pipe writer)
{
    if (file == NV_FILE_GPR)
        return MAX(nv_read_after_write(sm, file, writer, NV_PIPE_ALU),
                   nv_read_after_write(sm, file, writer, NV_PIPE_DOUBLE));

    enum nv_pipe reader = file == NV_FILE_UGPR ? NV_PIPE_UNIFORM_LOAD : NV_PIPE_GUARD;
    return MAX(nv_read_after_write(sm, file, writer, reader),
               nv_write_after_write(sm, file, writer, NV_PIPE_VARIABLE));
}

/* Hopper's figures are not published. ptxas packs dependent instructions there as Ampere's allow,
 * but leaves 8 cycles between doubles. For the pairs that it was not seen to pack, this takes the
 * longest latency of the writer. */
static unsigned latency(unsigned sm, enum nv_file file, enum nv_pipe writer, enum nv_pipe reader)
{
    enum {
        BETWEEN_DOUBLES = 8
    };

    if (sm >= 90 && file == NV_FILE_GPR && writer == NV_PIPE_DOUBLE && reader == writer)
        return BETWEEN_DOUBLES;

    bool is_unseen = file == NV_FILE_UGPR || file == NV_FILE_UPRED || writer == NV_PIPE_CLOCK ||
                     (reader == writer && (writer == NV_PIPE_HALF || writer == NV_PIPE_DOUBLE)) ||
                     (writer == NV_PIPE_WIDE_LOW && reader != NV_PIPE_ALU) ||
                     reader == NV_PIPE_WIDE_HIGH;
    return sm >= 90 && is_unseen ? longest_latency(sm, file, writer)
                                 : nv_read_after_write(sm, file, writer, reader);
}

static uint32_t sources_ready_at(const struct nv_timer *t, const struct mach_instr *instr,
                                 enum nv_pipe pipe, uint32_t cycle)
{
    uint64_t slots = nv_fields(instr)->source_slots;

    for (uint32_t s = 0; s < instr->source_count; s++) {
        const struct mach_operand *source = &mach_sources(instr)[s];
        unsigned slot = slots ? take_lowest_bit(&slots) : 0;
        if (!nv_is_tracked(*source) || slot == NV_SLOT_OLD)
            continue;

        for (unsigned word = 0; word < source->words; word++) {
            const struct nv_register_times *times = &t->regs[source->reg + word];
            if (times->written_at + NV_MAX_LATENCY <= cycle)
                continue;

            enum nv_pipe reader =
                slot == NV_SLOT_GUARD ? NV_PIPE_GUARD : nv_source_pipe(pipe, slot, word);
            if (instr->op == NV_LDC && slot == 0)
                reader = NV_PIPE_UNIFORM_LOAD;

            uint32_t ready_at = times->written_at +
                                latency(t->sm, nv_file_of_reg(source->reg), times->writer, reader);
            cycle = MAX(cycle, ready_at);
        }
    }
    return cycle;
}

static uint32_t results_ready_at(const struct nv_timer *t, const struct mach_instr *instr,
                                 enum nv_pipe pipe, uint32_t cycle)
{
    for (uint32_t d = 0; d < instr->def_count; d++) {
        struct mach_operand def = mach_defs(instr)[d];

        for (unsigned word = 0; nv_is_tracked(def) && word < def.words; word++) {
            const struct nv_register_times *times = &t->regs[def.reg + word];
            enum nv_pipe writer = nv_dst_pipe(instr->op, pipe, word);

            uint32_t after_read = times->read_at + nv_write_after_read(t->sm, instr->op, writer);
            uint32_t after_write =
                times->written_at +
                nv_write_after_write(t->sm, nv_file_of_reg(def.reg), times->writer, writer);
            cycle = MAX(cycle, MAX(after_read, after_write));
        }
    }
    return cycle;
}

uint32_t nv_earliest_issue(const struct nv_timer *t, const struct mach_instr *instr, uint32_t cycle)
{
    enum nv_pipe pipe = nv_instr_pipe(instr);

    for (uint64_t mask = nv_fields(instr)->schedule.wait_mask; mask;) {
        uint32_t visible_at = t->counted_at[take_lowest_bit(&mask)] + NV_SCOREBOARD_DELAY;
        cycle = MAX(cycle, visible_at);
    }
    return results_ready_at(t, instr, pipe, sources_ready_at(t, instr, pipe, cycle));
}

void nv_issue(struct nv_timer *t, const struct mach_instr *instr, uint32_t cycle)
{
    enum nv_pipe pipe = nv_instr_pipe(instr);
    const struct nv_schedule *schedule = &nv_fields(instr)->schedule;
    if (schedule->write_scoreboard != NV_NO_SCOREBOARD)
        t->counted_at[schedule->write_scoreboard] = cycle;
    if (schedule->read_scoreboard != NV_NO_SCOREBOARD)
        t->counted_at[schedule->read_scoreboard] = cycle;

    for (uint32_t i = 0; i < instr->def_count + instr->source_count; i++) {
        struct mach_operand operand = instr->operands[i];

        for (unsigned word = 0; nv_is_tracked(operand) && word < operand.words; word++) {
            struct nv_register_times *times = &t->regs[operand.reg + word];
            if (i >= instr->def_count) {
                times->read_at = cycle;
                continue;
            }

            times->written_at = cycle;
            times->writer = nv_dst_pipe(instr->op, pipe, word);
            uint32_t ready_at =
                cycle + longest_latency(t->sm, nv_file_of_reg(operand.reg), times->writer);
            t->all_ready_at = MAX(t->all_ready_at, ready_at);
        }
    }
}
