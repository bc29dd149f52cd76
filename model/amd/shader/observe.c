#include "model/amd/shader/observe.h"

#include "model/amd/shader/wave.h"
#include "model/kernel/stats.h"
#include "util/log.h"
#include "util/setting.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- The trace ---- */

struct trace_request trace_read_setting(void)
{
    const char *text = setting_text("SCORIA_MODEL_TRACE");
    if (!text)
        return (struct trace_request){0};

    uint64_t numbers[3] = {0};
    const char *rest = text;
    for (unsigned i = 0; i < ARRAY_LENGTH(numbers); i++) {
        rest += strspn(rest, " ");
        if (!isdigit((unsigned char)*rest))
            break;

        char *end;
        numbers[i] = strtoull(rest, &end, 10);
        rest = end + strspn(end, " ");
        if (*rest == '\0')
            return (struct trace_request){true, numbers[0], numbers[1], numbers[2]};
        if (*rest++ != ',')
            break;
    }

    log_line("SCORIA_MODEL_TRACE is \"%s\"; valid is DISPATCH[,WORKGROUP[,WAVE]], as numbers",
             text);
    return (struct trace_request){0};
}

static void trace_vgpr(const struct wave *wave, unsigned vgpr)
{
    char text[MAX_LANES * sizeof(" 01234567")];
    size_t length = 0;

    for (unsigned lane = 0; lane < wave->size; lane++)
        length += snprintf(text + length, sizeof(text) - length, " %x", wave->vgprs[vgpr][lane]);
    log_line("        v%u =%s", vgpr, text);
}

void trace_step(struct wave *wave, const struct step *step)
{
    char text[AMD_MAX_INSTR_TEXT_B];
    amd_print(&step->instr, wave->size, text);
    log_line("%5" PRIx64 "  %-60s exec %" PRIx64 " vcc %" PRIx64 " scc %u",
             step->address - wave->program->start_address, text, wave_exec(wave), wave_vcc(wave),
             wave->scalars[AMD_REG_SCC]);

    for (unsigned id = step->dst_id; id < step->dst_id + step->dst_dwords; id++) {
        if (id >= FIRST_VGPR_ID)
            trace_vgpr(wave, id - FIRST_VGPR_ID);
        else if (id < AMD_SGPR_COUNT)
            log_line("        s%u = %x", id, wave->scalars[id]);
    }
}

/* ---- The profile ---- */

unsigned profile_read_setting(void)
{
    static const struct setting_name details[] = {
        {"opcodes", "count each shader's opcodes in SCORIA_MODEL_STATS"},
        {"listing", "count each shader's instructions in SCORIA_MODEL_STATS"},
    };
    return setting_flags("SCORIA_MODEL_PROFILE", details, ARRAY_LENGTH(details));
}

uint64_t *profile_counts(struct wave *wave)
{
    struct program *program = wave->program;
    uint64_t **counts = &program->counts[wave->group->worker];

    if (!*counts)
        *counts = calloc(program->step_count, sizeof(uint64_t));
    if (!*counts)
        wave_fault(wave, "out-of-memory", "the host has no memory for a profile");
    return *counts;
}

/* Leaves the sums of all workers in the array that it returns, or gives NULL if none ran. */
static uint64_t *merge_counts(const struct program *program)
{
    uint64_t *sums = NULL;

    for (unsigned worker = 0; worker < POOL_MAX_WORKERS; worker++) {
        uint64_t *counts = program->counts[worker];
        if (!counts || !sums) {
            sums = sums ? sums : counts;
            continue;
        }

        for (uint32_t i = 0; i < program->step_count; i++) {
            sums[i] += counts[i];
            counts[i] = 0;
        }
    }
    return sums;
}

static void report_line(const struct program *program, const struct step *step, uint64_t count)
{
    char text[AMD_MAX_INSTR_TEXT_B];
    char name[AMD_MAX_INSTR_TEXT_B + 32];

    amd_print(&step->instr, program->shape.wave_size, text);
    snprintf(name, sizeof(name), "%s.%06" PRIx64 " %s", program->name,
             step->address - program->start_address, text);
    stats_add("listing", name, count);
}

static void report_opcode(const struct program *program, enum amd_op op, uint64_t count,
                          unsigned details)
{
    stats_add("opcode", amd_op_infos[op].name, count);

    if (details & PROFILE_OPCODES) {
        char name[AMD_MAX_INSTR_TEXT_B];
        snprintf(name, sizeof(name), "%s.%s", program->name, amd_op_infos[op].name);
        stats_add("shader_opcode", name, count);
    }
}

static void report_program(const struct program *program, unsigned details)
{
    uint64_t *counts = merge_counts(program);
    if (!counts)
        return;

    uint64_t by_opcode[AMD_OP_COUNT] = {0};
    uint64_t total = 0;
    for (uint32_t i = 0; i < program->step_count; i++) {
        const struct step *step = &program->steps[i];
        uint64_t count = counts[i] * step->weight;
        counts[i] = 0;

        by_opcode[step->instr.op] += count;
        total += count;
        if (count && details & PROFILE_LISTING)
            report_line(program, step, count);
    }

    stats_add("shader", program->name, total);
    stats_add("shader_dispatches", program->name, 1);
    for (unsigned op = 0; op < AMD_OP_COUNT; op++) {
        if (by_opcode[op])
            report_opcode(program, op, by_opcode[op], details);
    }
}

void profile_report(const struct program_cache *cache, unsigned details)
{
    for (const struct program *program = cache->used; program; program = program->next_in_command)
        report_program(program, details);
}
