#include "model/shader/runner.h"

#include "model/kernel/stats.h"
#include "util/setting.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* About what a workgroup could issue on silicon in a second. */
#define DEFAULT_WATCHDOG_INSTRUCTIONS (UINT64_C(1) << 31)

enum {
    HOST_LINE_B = 64
};

_Static_assert((int)POOL_MAX_WORKERS <= (int)MEMORY_MAX_PORTS, "each worker needs a port");

/* A dispatch, as its workers share it. */
struct progress_of_grid {
    struct runner *runner;
    const struct grid *grid;
    atomic_uint_fast64_t next_group;
    atomic_bool failed; /* Whoever sets it owns `fault`. */
    struct fault *fault;
};

void *allocate_aligned(size_t size_B)
{
    void *memory = aligned_alloc(HOST_LINE_B, align_up(size_B, HOST_LINE_B));
    return memory ? memset(memory, 0, size_B) : NULL;
}

void fill_with_poison(void *memory, size_t size_B)
{
    static const uint32_t line[] = {POISON, POISON, POISON, POISON, POISON, POISON, POISON, POISON,
                                    POISON, POISON, POISON, POISON, POISON, POISON, POISON, POISON};
    uint8_t *bytes = memory;

    for (; size_B >= sizeof(line); size_B -= sizeof(line), bytes += sizeof(line))
        memcpy(bytes, line, sizeof(line));
    memcpy(bytes, line, size_B);
}

/* ---- Workers ---- */

void worker_set_fault(struct worker *worker, const char *check, const char *format,
                      va_list arguments)
{
    char text[sizeof(worker->fault.text)];

    vsnprintf(text, sizeof(text), format, arguments);
    fault_set(&worker->fault, check, "%s", text);
}

void worker_add_step(struct worker *worker, const struct code *code, uint32_t index)
{
    const struct code_format *format = worker->programs->format;
    uint64_t address = format->summarise(code, index).address;
    char text[MAX_STEP_TEXT_B];

    worker->fault.place.pc = address;
    format->print(code, index, text);
    fault_add_place(&worker->fault,
                    "instruction `%s` at pc 0x%" PRIx64 " (shader %s + %#" PRIx64 ")", text,
                    address, code->name, address - code->start_address);
}

static bool check_cancellation(struct worker *worker)
{
    if (worker->cancel && atomic_load_explicit(worker->cancel, memory_order_relaxed))
        return fault_set(&worker->fault, "cancelled", "the device was closed while the shader ran");
    return true;
}

bool worker_may_continue(struct worker *worker, uint64_t first_instruction, bool barrier_waits)
{
    uint64_t limit = worker->watchdog_instructions;

    if (!check_cancellation(worker))
        return false;
    if (worker->instructions - first_instruction <= limit)
        return true;

    if (barrier_waits)
        return fault_set(&worker->fault, "stuck-barrier",
                         "others wait at a barrier that these threads have not reached in %" PRIu64
                         " instructions",
                         limit);
    return fault_set(&worker->fault, "hang",
                     "the workgroup has not ended after %" PRIu64 " instructions", limit);
}

struct step_tally *worker_tallies(struct worker *worker, struct code *code)
{
    struct step_tally **tallies = &code->tallies[worker->index];

    if (!*tallies)
        *tallies = calloc(code->step_count, sizeof(**tallies));
    if (!*tallies)
        fault_set(&worker->fault, "out-of-memory", "the host has no memory for a profile");
    return *tallies;
}

static struct worker *create_worker(struct runner *runner, unsigned index)
{
    struct worker *worker = allocate_aligned(runner->kind->workgroup_B);
    if (!worker)
        return NULL;

    worker->programs = &runner->programs;
    worker->index = index;
    worker->checks = runner->programs.checks;
    worker->profiled = runner->programs.profiled;
    worker->records_state = runner->profile_details & PROFILE_STATE;
    worker->watchdog_instructions = runner->watchdog_instructions;
    return worker;
}

/* NULL if the host is out of memory. */
static struct worker *prepare_worker(struct runner *runner, const struct grid *grid, unsigned index)
{
    if (!runner->workers[index])
        runner->workers[index] = create_worker(runner, index);

    struct worker *worker = runner->workers[index];
    if (!worker)
        return NULL;

    worker->port = memory_port(grid->memory, index);
    worker->cancel = grid->cancel;
    worker->fault.check = NULL;
    return worker->port ? worker : NULL;
}

static bool run_group(const struct progress_of_grid *progress, struct worker *worker,
                      uint64_t number)
{
    const struct trace_request *trace = &progress->runner->trace;
    uint64_t dispatch = progress->runner->dispatch_count;
    bool traced = trace->wanted && trace->dispatch == dispatch && trace->group == number;

    /* A workgroup that ends within one slice never asks whether it may continue. */
    if (!check_cancellation(worker))
        return false;

    if (progress->grid->run_group(progress->grid, worker, number,
                                  traced ? trace->wave : UINT64_MAX))
        return true;

    fault_add_place(&worker->fault,
                    "SCORIA_MODEL_TRACE=%" PRIu64 ",%" PRIu64 " follows the workgroup", dispatch,
                    number);
    return false;
}

static void work(void *argument, unsigned index)
{
    struct progress_of_grid *progress = argument;
    const struct grid *grid = progress->grid;

    /* Worker 0 is known to exist, and can do all the work alone. */
    struct worker *worker = prepare_worker(progress->runner, grid, index);
    if (!worker)
        return;
    grid->begin(grid, worker);

    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);

    while (!atomic_load_explicit(&progress->failed, memory_order_relaxed)) {
        uint64_t number = atomic_fetch_add_explicit(&progress->next_group, 1, memory_order_relaxed);
        if (number >= grid->group_count)
            break;

        if (!run_group(progress, worker, number) && !atomic_exchange(&progress->failed, true))
            *progress->fault = worker->fault;
    }

    fesetenv(&environment);
}

/* ---- The runner ---- */

bool runner_init(struct runner *runner, const struct core_kind *kind, struct runner_options options)
{
    *runner = (struct runner){
        .kind = kind,
        .pool = pool_create(),
        .watchdog_instructions =
            options.watchdog_instructions
                ? options.watchdog_instructions
                : setting_number("SCORIA_MODEL_LIMIT", DEFAULT_WATCHDOG_INSTRUCTIONS, INT64_MAX),
        .trace = trace_read_setting(),
        .profile_details = profile_read_setting(),
    };
    if (!runner->pool)
        return false;

    code_cache_init(&runner->programs, kind->format, options.checks, options.portable);
    return true;
}

void runner_finish(struct runner *runner)
{
    pool_destroy(runner->pool);

    for (unsigned i = 0; i < POOL_MAX_WORKERS; i++) {
        if (runner->workers[i] && runner->kind->free_workgroup)
            runner->kind->free_workgroup(runner->workers[i]);
        free(runner->workers[i]);
    }
    code_cache_finish(&runner->programs);
}

uint64_t runner_instructions(const struct runner *runner)
{
    uint64_t total = 0;

    for (unsigned i = 0; i < POOL_MAX_WORKERS; i++)
        total += runner->workers[i] ? runner->workers[i]->instructions : 0;
    return total;
}

static bool run_grid(struct runner *runner, struct grid *grid, struct fault *fault)
{
    if (grid->group_count == 0)
        return true;

    struct worker *first = prepare_worker(runner, grid, 0);
    if (!first)
        return fault_set(fault, "out-of-memory", "the host has no memory for a workgroup");

    grid->program = code_cache_get(&runner->programs, first->port, grid->program_address,
                                   grid->program_variant, fault);
    if (!grid->program)
        return false;

    struct progress_of_grid progress = {.runner = runner, .grid = grid, .fault = fault};
    pool_run(runner->pool, MIN(grid->group_count, grid->max_workers), work, &progress);
    return !progress.failed;
}

bool runner_run(struct runner *runner, struct grid *grid, struct fault *fault)
{
    uint64_t instructions_before = runner_instructions(runner);

    code_cache_begin(&runner->programs);
    bool ran = run_grid(runner, grid, fault);
    runner->dispatch_count++;

    if (runner->programs.profiled) {
        uint64_t cycles =
            profile_report(&runner->programs, runner->profile_details, grid->waves_per_core);

        runner->cycles += cycles;
        stats_add(NULL, "cycles", cycles);
        stats_add(NULL, "instructions", runner_instructions(runner) - instructions_before);
    }
    return ran;
}
