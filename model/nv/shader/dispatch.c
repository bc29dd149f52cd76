/* The launch of a grid. */
#include "model/nv/shader/dispatch.h"

#include "hw/nv/chips.h"
#include "hw/nv/occupancy.h"
#include "model/nv/shader/warp.h"

#include <stdlib.h>

enum {
    MAX_BARRIERS = 16,
    MAX_LOCAL_B = 512 * 1024,
};

struct job {
    struct grid grid;
    const struct sass_core *core;
    const struct sass_dispatch *dispatch;
};

struct sass_core *sass_core_create(const struct sass_core_options *options)
{
    static const struct core_kind kind = {&sass_code_format, sizeof(struct block), block_free};
    struct sass_core *core = malloc(sizeof(*core));

    if (!core || !runner_init(&core->runner, &kind, options->runner)) {
        free(core);
        return NULL;
    }

    core->options = *options;
    return core;
}

void sass_core_destroy(struct sass_core *core)
{
    if (!core)
        return;

    runner_finish(&core->runner);
    free(core);
}

uint64_t sass_core_instructions(const struct sass_core *core)
{
    return runner_instructions(&core->runner);
}

uint64_t sass_core_cycles(const struct sass_core *core)
{
    return core->runner.cycles;
}

static uint64_t product(const uint32_t sizes[3])
{
    uint64_t result;
    return __builtin_mul_overflow((uint64_t)sizes[0] * sizes[1], sizes[2], &result) ? UINT64_MAX
                                                                                    : result;
}

void block_begin(struct block *block, const struct sass_core *core,
                 const struct sass_dispatch *dispatch, const struct grid *grid)
{
    block->options = &core->options;
    block->dispatch = dispatch;
    block->program = CONTAINER_OF(grid->program, struct sass_program, code);
    block->stage = NULL;
    block->copied_banks = 0;
}

static void begin(const struct grid *grid, struct worker *worker)
{
    const struct job *job = CONTAINER_OF(grid, struct job, grid);
    block_begin(block_of(worker), job->core, job->dispatch, grid);
}

static bool run_group(MAYBE_UNUSED const struct grid *grid, struct worker *worker, uint64_t number,
                      uint64_t traced_warp)
{
    struct block *block = block_of(worker);
    const uint32_t *size = block->dispatch->grid;

    block->number = number;
    block->id[0] = number % size[0];
    block->id[1] = number / size[0] % size[1];
    block->id[2] = number / size[0] / size[1];
    if (!block_reset(block, product(block->dispatch->block)))
        return false;

    for (unsigned i = 0; i < block->warp_count; i++)
        block->warps[i]->traced = i == traced_warp;
    if (block_run(block))
        return true;

    fault_add_place(&worker->fault, "workgroup (%u, %u, %u)", block->id[0], block->id[1],
                    block->id[2]);
    return false;
}

static bool check_limits(const struct sass_dispatch *dispatch, struct fault *fault)
{
    const uint32_t *size = dispatch->block;
    uint64_t threads = product(size);

    if (threads == 0 || threads > MAX_BLOCK_THREADS || size[2] > NV_MAX_BLOCK_DEPTH)
        return fault_set(fault, "workgroup-size", "a workgroup cannot be %u x %u x %u", size[0],
                         size[1], size[2]);

    uint64_t registers =
        align_up(threads, MAX_LANES) * align_up(dispatch->register_count, NV_GPR_GRANULE);
    if (dispatch->register_count > NV_MAX_GPRS || registers > NV_GPRS_PER_SM)
        return fault_set(fault, "register-limit", "%u threads cannot have %u registers each",
                         (unsigned)threads, dispatch->register_count);

    if (dispatch->shared_size_B > MAX_SHARED_B)
        return fault_set(fault, "shared-limit", "a workgroup cannot have %u bytes of shared memory",
                         dispatch->shared_size_B);
    if (dispatch->local_size_B > MAX_LOCAL_B)
        return fault_set(fault, "local-limit", "a thread cannot have %u bytes of local memory",
                         dispatch->local_size_B);
    if (dispatch->barrier_count > MAX_BARRIERS)
        return fault_set(fault, "barrier-limit", "a workgroup cannot have %u barriers",
                         dispatch->barrier_count);
    return true;
}

static unsigned warps_per_core(unsigned sm, const struct sass_dispatch *dispatch)
{
    unsigned threads = product(dispatch->block);
    unsigned by_registers = nv_warps_for_gprs(sm, dispatch->register_count);
    unsigned by_workgroups = nv_warps_for_workgroups(sm, threads, dispatch->shared_size_B);

    return whole_groups_of(MIN(by_registers, by_workgroups), divide_round_up(threads, MAX_LANES));
}

bool sass_core_dispatch(struct sass_core *core, const struct sass_dispatch *dispatch,
                        struct memory *memory, struct fault *fault)
{
    if (!check_limits(dispatch, fault))
        return false;

    struct job job = {.core = core, .dispatch = dispatch};
    job.grid = (struct grid){
        .memory = memory,
        .cancel = dispatch->cancel,
        .program_address = dispatch->program_address,
        .program_variant = sass_variant(core->options.sm, dispatch->register_count),
        .group_count = product(dispatch->grid),
        .max_workers = POOL_MAX_WORKERS,
        .waves_per_core = warps_per_core(core->options.sm, dispatch),
        .begin = begin,
        .run_group = run_group,
    };

    return runner_run(&core->runner, &job.grid, fault);
}
