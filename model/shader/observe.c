#include "model/shader/observe.h"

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

void trace_row(const char *file, unsigned number, const uint32_t *row, unsigned lanes)
{
    char text[64 * sizeof(" 01234567")];
    size_t length = 0;

    for (unsigned lane = 0; lane < lanes; lane++)
        length += snprintf(text + length, sizeof(text) - length, " %x", row[lane]);
    log_line("        %s%u =%s", file, number, text);
}

/* ---- The profile ---- */

unsigned profile_read_setting(void)
{
    static const struct setting_name details[] = {
        {"opcodes", "count each shader's opcodes in SCORIA_MODEL_STATS"},
        {"listing", "count each shader's instructions in SCORIA_MODEL_STATS"},
        {"state", "write the hardware's state for draws to SCORIA_MODEL_STATS"},
    };
    return setting_flags("SCORIA_MODEL_PROFILE", details, ARRAY_LENGTH(details));
}

void profile_descriptor(const char *kind, const uint32_t *words, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        char name[64];
        snprintf(name, sizeof(name), "descriptor.%s%u", kind, i);
        stats_set("state", name, words[i]);
    }
}

/* Leaves the sums of all workers in the array that it returns, or gives NULL if none ran. */
static uint64_t *merge_counts(const struct code *code)
{
    uint64_t *sums = NULL;

    for (unsigned worker = 0; worker < POOL_MAX_WORKERS; worker++) {
        uint64_t *counts = code->counts[worker];
        if (!counts || !sums) {
            sums = sums ? sums : counts;
            continue;
        }

        for (uint32_t i = 0; i < code->step_count; i++) {
            sums[i] += counts[i];
            counts[i] = 0;
        }
    }
    return sums;
}

static void report_line(const struct code_format *format, const struct code *code, uint32_t index,
                        uint64_t count)
{
    char text[MAX_STEP_TEXT_B];
    char name[MAX_STEP_TEXT_B + 32];

    format->print(code, index, text);
    snprintf(name, sizeof(name), "%s.%06" PRIx64 " %s", code->name,
             format->summarise(code, index).address - code->start_address, text);
    stats_add("listing", name, count);
}

struct opcode_count {
    const char *name;
    uint64_t count;
};

static void report_opcode(const struct code *code, struct opcode_count opcode, unsigned details)
{
    stats_add("opcode", opcode.name, opcode.count);

    if (details & PROFILE_OPCODES) {
        char name[MAX_STEP_TEXT_B];
        snprintf(name, sizeof(name), "%s.%s", code->name, opcode.name);
        stats_add("shader_opcode", name, opcode.count);
    }
}

static void report_code(const struct code_format *format, const struct code *code, unsigned details)
{
    uint64_t *counts = merge_counts(code);
    struct opcode_count *opcodes = counts ? calloc(format->opcode_count, sizeof(*opcodes)) : NULL;
    if (!opcodes)
        return;

    uint64_t total = 0;
    for (uint32_t i = 0; i < code->step_count; i++) {
        if (!counts[i])
            continue;

        struct step_summary step = format->summarise(code, i);
        uint64_t count = counts[i] * step.weight;
        counts[i] = 0;

        opcodes[step.opcode].name = step.opcode_name;
        opcodes[step.opcode].count += count;
        total += count;
        if (details & PROFILE_LISTING)
            report_line(format, code, i, count);
    }

    stats_add("shader", code->name, total);
    stats_add("shader_dispatches", code->name, 1);
    for (unsigned op = 0; op < format->opcode_count; op++) {
        if (opcodes[op].count)
            report_opcode(code, opcodes[op], details);
    }
    free(opcodes);
}

void profile_report(const struct code_cache *cache, unsigned details)
{
    for (const struct code *code = cache->used; code; code = code->next_in_command)
        report_code(cache->format, code, details);
}
