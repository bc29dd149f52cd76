#include "model/shader/profile.h"

#include "model/kernel/stats.h"
#include "util/setting.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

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

static void add_tally(struct step_tally *sum, const struct step_tally *tally)
{
    sum->runs += tally->runs;
    sum->issue_cycles += tally->issue_cycles;
    sum->waiting_cycles += tally->waiting_cycles;
}

/* Leaves the sums of all workers in the array that it returns, or gives NULL if none ran. */
static struct step_tally *merge_tallies(const struct code *code)
{
    struct step_tally *sums = NULL;

    for (unsigned worker = 0; worker < POOL_MAX_WORKERS; worker++) {
        struct step_tally *tallies = code->tallies[worker];
        if (!tallies || !sums) {
            sums = sums ? sums : tallies;
            continue;
        }

        for (uint32_t i = 0; i < code->step_count; i++)
            add_tally(&sums[i], &tallies[i]);
        memset(tallies, 0, code->step_count * sizeof(*tallies));
    }
    return sums;
}

static void report_listing(const struct code_format *format, const struct code *code,
                           const struct step_tally *tallies)
{
    for (uint32_t i = 0; i < code->step_count; i++) {
        if (!tallies[i].runs)
            continue;

        struct step_summary step = format->summarise(code, i);
        char name[MAX_STEP_TEXT_B + 32];
        int length = snprintf(name, sizeof(name), "%s.%06" PRIx64, code->name,
                              step.address - code->start_address);
        stats_add("listing_issue", name, tallies[i].issue_cycles);
        stats_add("listing_waiting", name, tallies[i].waiting_cycles);

        name[length] = ' ';
        format->print(code, i, name + length + 1);
        stats_add("listing", name, tallies[i].runs * step.weight);
    }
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

static void report_instructions(const struct code_format *format, const struct code *code,
                                const struct step_tally *tallies, unsigned details)
{
    struct opcode_count *opcodes = calloc(format->opcode_count, sizeof(*opcodes));
    if (!opcodes)
        return;

    uint64_t total = 0;
    for (uint32_t i = 0; i < code->step_count; i++) {
        struct step_summary step = format->summarise(code, i);
        uint64_t count = tallies[i].runs * step.weight;

        opcodes[step.opcode].name = step.opcode_name;
        opcodes[step.opcode].count += count;
        total += count;
    }

    stats_add("shader", code->name, total);
    for (unsigned op = 0; op < format->opcode_count; op++) {
        if (opcodes[op].count)
            report_opcode(code, opcodes[op], details);
    }
    free(opcodes);
}

static uint64_t report_cycles(const struct code *code, const struct step_tally *tallies,
                              unsigned waves_per_core)
{
    struct step_tally sum = {0};
    for (uint32_t i = 0; i < code->step_count; i++)
        add_tally(&sum, &tallies[i]);

    uint64_t cycles = estimate_cycles(&sum, waves_per_core);
    stats_add("shader_cycles", code->name, cycles);
    stats_add("shader_issue", code->name, sum.issue_cycles);
    stats_add("shader_waiting", code->name, sum.waiting_cycles);
    stats_set("shader_waves_per_core", code->name, waves_per_core);
    return cycles;
}

uint64_t profile_report(const struct code_cache *cache, unsigned details, unsigned waves_per_core)
{
    uint64_t cycles = 0;

    for (const struct code *code = cache->used; code; code = code->next_in_command) {
        struct step_tally *tallies = merge_tallies(code);
        if (!tallies)
            continue;

        stats_set_once("shader_first_dispatch", code->name, cache->command - 1);
        stats_add("shader_dispatches", code->name, 1);
        report_instructions(cache->format, code, tallies, details);
        cycles += report_cycles(code, tallies, waves_per_core);
        if (details & PROFILE_LISTING)
            report_listing(cache->format, code, tallies);

        memset(tallies, 0, code->step_count * sizeof(*tallies));
    }
    return cycles;
}
