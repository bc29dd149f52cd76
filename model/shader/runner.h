/* What both vendors' shader cores do alike: keep programs, spread a dispatch's workgroups over
 * threads, stop a shader that hangs, and count what was executed. */
#ifndef MODEL_SHADER_RUNNER_H
#define MODEL_SHADER_RUNNER_H

#include "model/shader/profile.h"
#include "model/shader/trace.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

enum {
    /* What uninitialised registers and memory hold: a NaN as f16, f32 and f64, a large integer and
     * no mapped address. */
    POISON = 0x7ffa7ead,

    /* A wave gives way after this many instructions, so that one it may be spinning on can run. */
    SLICE_INSTRUCTIONS = 8192,
};

/* One thread's state. A vendor's workgroup begins with it. */
struct worker {
    struct code_cache *programs;
    struct memory_port *port;
    const atomic_bool *cancel;
    unsigned index;
    bool checks;
    bool profiled;
    bool records_state;

    uint64_t watchdog_instructions;
    uint64_t instructions; /* Of all the workgroups that have run here. */

    struct fault fault;
    jmp_buf on_fault;
};

/* What a vendor's core brings to a runner. */
struct core_kind {
    const struct code_format *format;
    size_t workgroup_B; /* Of the vendor's structure, which starts as zeros */

    /* Optional: frees what that structure points to. */
    void (*free_workgroup)(struct worker *worker);
};

struct runner_options {
    bool checks;   /* Waits, declared sizes and poison. The rest faults in either case. */
    bool portable; /* Do without the host's optional vector instructions. */

    /* How many instructions one workgroup may take before it counts as hung; 0 for the default. */
    uint64_t watchdog_instructions;
};

/* It keeps decoded programs and its workers' registers between dispatches. It belongs to one queue,
 * which runs one dispatch at a time; different runners may run at once. */
struct runner {
    const struct core_kind *kind;
    struct code_cache programs;
    struct pool *pool;
    struct worker *workers[POOL_MAX_WORKERS];

    uint64_t watchdog_instructions;
    uint64_t dispatch_count;
    uint64_t cycles; /* As estimated, if someone wants the statistics. */
    struct trace_request trace;
    unsigned profile_details;
};

/* One dispatch. A vendor's job begins with it. */
struct grid {
    struct memory *memory;
    const atomic_bool *cancel;
    uint64_t program_address;
    uint64_t program_variant;
    uint64_t group_count;
    unsigned max_workers;
    unsigned waves_per_core; /* How many fit at once, for the estimate of cycles. */

    /* Readies a worker for this dispatch. */
    void (*begin)(const struct grid *grid, struct worker *worker);

    /* Runs one workgroup, and traces that wave of it, if it has one of that number. False means a
     * fault, in the worker. It may leave the floating-point environment changed. */
    bool (*run_group)(const struct grid *grid, struct worker *worker, uint64_t number,
                      uint64_t traced_wave);

    struct code *program; /* Set by runner_run. */
};

/* False if the host is out of memory; there is then nothing to finish. `kind` must outlive it. */
bool runner_init(struct runner *runner, const struct core_kind *kind,
                 struct runner_options options);
void runner_finish(struct runner *runner);

/* Starts the workgroups in order, and returns when all have ended or one has faulted. */
bool runner_run(struct runner *runner, struct grid *grid, struct fault *fault);

/* All that it has executed. */
uint64_t runner_instructions(const struct runner *runner);

/* Records a fault in a worker, unless it has one. */
void worker_set_fault(struct worker *worker, const char *check, const char *format,
                      va_list arguments);

/* Adds the instruction to the places of a worker's fault. */
void worker_add_step(struct worker *worker, const struct code *code, uint32_t index);

/* Whether a workgroup may go on, which began when the worker's count was `first_instruction`. If
 * not, the worker has a fault. */
bool worker_may_continue(struct worker *worker, uint64_t first_instruction, bool barrier_waits);

/* This worker's tallies for the steps of a program; NULL, and a fault, if it is out of memory. */
struct step_tally *worker_tallies(struct worker *worker, struct code *code);

/* Zeroed memory that is aligned for the lane code, or NULL. */
void *allocate_aligned(size_t size_B);

void fill_with_poison(void *memory, size_t size_B);

#endif
