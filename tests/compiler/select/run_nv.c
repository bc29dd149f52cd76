#include "compiler/nv/target.h"
#include "model/nv/shader/dispatch.h"
#include "tests/compiler/select/run.h"
#include "tests/harness/check.h"

static bool dispatch(const struct run *run, struct memory *memory, struct fault *fault)
{
    static const atomic_bool never;
    const struct compiler_info *info = &run->output.info;
    const struct sass_core_options options = {
        .sm = info->nv.sm,
        .sm_count = 1,
        .warps_per_sm = 32,
        .runner = {.checks = true, .watchdog_instructions = WATCHDOG_INSTRUCTIONS},
    };
    struct sass_dispatch grid = {
        .program_address = CODE_ADDRESS,
        .register_count = info->nv.gprs,
        .barrier_count = info->nv.barriers,
        .shared_size_B = info->shared_B,
        .local_size_B = align_up(info->scratch_B, 16),
        .banks[0] = {.valid = info->nv.root_read_B > 0,
                     .address = ROOT_ADDRESS,
                     .size_B = align_up(info->nv.root_read_B, 16)},
        .banks[COMPILER_NV_DATA_BANK] = {.valid = info->nv.data_bank_B > 0,
                                         .address = CODE_ADDRESS + info->nv.data_offset_B,
                                         .size_B = info->nv.data_bank_B},
        .cancel = &never,
    };
    memcpy(grid.grid, run->groups, sizeof(grid.grid));
    memcpy(grid.block, info->workgroup_size, sizeof(grid.block));

    struct sass_core *core = sass_core_create(&options);
    CHECK(core);
    bool succeeded = sass_core_dispatch(core, &grid, memory, fault);
    sass_core_destroy(core);
    return succeeded;
}

static void execute(struct run *run)
{
    run_on_core(run, align_up(run->output.info.nv.root_read_B, 16), 0, dispatch);
}

const struct launch_chip launch_nv_chips[LAUNCH_NV_CHIPS] = {
    {"sm_75", COMPILER_ISA_SM75, 32, &nv_turing_target, execute},
    {"sm_89", COMPILER_ISA_SM89, 32, &nv_ampere_target, execute},
    {"sm_90", COMPILER_ISA_SM90, 32, &nv_ampere_target, execute},
    {"sm_86", COMPILER_ISA_SM86, 32, &nv_ampere_target, execute},
};
