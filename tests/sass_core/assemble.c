#include "tests/sass_core/assemble.h"

#include "hw/nv/latency.h"

static struct nv_schedule schedule_of(const struct line *line, unsigned sm)
{
    const struct nv_instr *instr = &line->instr;
    enum nv_pipe pipe = nv_pipe_of(instr->op, instr->uniform, &instr->modifiers);
    bool is_variable = nv_needs_scoreboard(sm, pipe) && pipe != NV_PIPE_BRANCH;
    bool has_result = instr->dst[NV_DST].file || instr->dst[NV_DST_P0].file;

    if (line->stall) {
        return (struct nv_schedule){
            .stall = line->stall,
            .wait_mask = line->waits,
            .write_scoreboard = line->writes ? line->writes - 1 : NV_NO_SCOREBOARD,
            .read_scoreboard = line->reads ? line->reads - 1 : NV_NO_SCOREBOARD,
        };
    }

    return (struct nv_schedule){
        .stall = NV_MAX_STALL,
        .wait_mask = low_bits(NV_SCOREBOARD_COUNT),
        .write_scoreboard = is_variable && has_result ? 0 : NV_NO_SCOREBOARD,
        .read_scoreboard = is_variable && !has_result ? 0 : NV_NO_SCOREBOARD,
    };
}

static uint32_t *emit(const struct sass_rig *rig, uint32_t *words, const struct line *lines,
                      size_t count)
{
    for (size_t i = 0; i < count; i++, words += NV_INSTR_DWORDS) {
        struct nv_instr instr = lines[i].instr;
        const char *reason;

        instr.schedule = schedule_of(&lines[i], rig->sm);
        if (!nv_encode(&instr, rig->sm, words, &reason))
            FAIL("line %zu, %s: %s", i, nv_op_infos[instr.op].name, reason);
    }
    return words;
}

void assemble(struct sass_rig *rig, const struct line *lines, size_t count)
{
    static const struct line before[] = {
        {OP(S2R, .dst = {R(0, )}, WITH(.function = NV_SR_TID_X))},
        {OP(IMAD, .dst = {R(1, )}, .src = {R(0, ), IMM(4), RZ})},
    };
    static const struct line after = {OP(EXIT, )};

    uint32_t *words = emit(rig, rig->code, before, ARRAY_LENGTH(before));
    emit(rig, emit(rig, words, lines, count), &after, 1);
}

void run_correct(struct sass_rig *rig)
{
    if (*sass_rig_run(rig))
        FAIL("%s: %s", rig->fault.check, rig->fault.text);
}
