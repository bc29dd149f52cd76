#include "compiler/amd/target.h"
#include "model/amd/shader/dispatch.h"
#include "tests/compiler/select/run.h"
#include "tests/harness/check.h"

#define SCRATCH_WAVES 16

static uint32_t scratch_granules(const struct compiler_info *info)
{
    return divide_round_up(info->scratch_B * info->subgroup_size, COMPUTE_SCRATCH_GRANULE_B);
}

static struct shader_dispatch describe_dispatch(const struct run *run)
{
    const struct compiler_info *info = &run->output.info;
    const struct compiler_amd_info *amd = &info->amd;
    unsigned granule =
        info->subgroup_size == 32 ? COMPUTE_VGPR_GRANULE_WAVE32 : COMPUTE_VGPR_GRANULE_WAVE64;

    struct shader_dispatch dispatch = {
        .program_address = CODE_ADDRESS,
        .wave_size = info->subgroup_size,
        .pgm_rsrc1 = FIELD(COMPUTE_PGM_RSRC1__VGPRS, (amd->vgprs - 1) / granule) |
                     FIELD(COMPUTE_PGM_RSRC1__FLOAT_MODE, amd->float_mode) |
                     FIELD(COMPUTE_PGM_RSRC1__WGP_MODE, amd->wgp_mode) |
                     FLAG(COMPUTE_PGM_RSRC1__DX10_CLAMP) | FLAG(COMPUTE_PGM_RSRC1__MEM_ORDERED),
        .pgm_rsrc2 = FIELD(COMPUTE_PGM_RSRC2__SCRATCH_EN, info->scratch_B != 0) |
                     FIELD(COMPUTE_PGM_RSRC2__USER_SGPR, amd->user_sgpr_count) |
                     FIELD(COMPUTE_PGM_RSRC2__TGID_X_EN, amd->uses_workgroup_id[0]) |
                     FIELD(COMPUTE_PGM_RSRC2__TGID_Y_EN, amd->uses_workgroup_id[1]) |
                     FIELD(COMPUTE_PGM_RSRC2__TGID_Z_EN, amd->uses_workgroup_id[2]) |
                     FIELD(COMPUTE_PGM_RSRC2__TG_SIZE_EN, amd->uses_workgroup_info) |
                     FIELD(COMPUTE_PGM_RSRC2__TIDIG_COMP_CNT, highest_bit(amd->input_vgprs)) |
                     FIELD(COMPUTE_PGM_RSRC2__LDS_SIZE,
                           divide_round_up(info->shared_B, COMPUTE_LDS_GRANULE_B)),
        .pgm_rsrc3 = FIELD(COMPUTE_PGM_RSRC3__SHARED_VGPR_CNT,
                           amd->shared_vgprs / COMPUTE_SHARED_VGPR_GRANULE),
        .tmpring_size = FIELD(COMPUTE_TMPRING_SIZE__WAVES, SCRATCH_WAVES) |
                        FIELD(COMPUTE_TMPRING_SIZE__WAVESIZE, scratch_granules(info)),
    };
    memcpy(dispatch.end, run->groups, sizeof(dispatch.end));
    memcpy(dispatch.size, info->workgroup_size, sizeof(dispatch.size));
    memcpy(dispatch.last_size, info->workgroup_size, sizeof(dispatch.last_size));

    for (uint32_t i = 0; i < amd->user_sgpr_count; i++) {
        uint16_t word = amd->user_sgprs[i];
        dispatch.user_data[i] =
            word == COMPILER_AMD_ROOT_ADDRESS ? (uint32_t)ROOT_ADDRESS : run->root[word];
    }
    if (info->scratch_B)
        memcpy(dispatch.user_data, &(uint64_t){SCRATCH_ADDRESS}, sizeof(uint64_t));
    return dispatch;
}

static bool dispatch(const struct run *run, struct memory *memory, struct fault *fault)
{
    static const atomic_bool never;
    struct runner_options options = {.checks = true,
                                     .watchdog_instructions = WATCHDOG_INSTRUCTIONS};
    struct shader_dispatch described = describe_dispatch(run);
    struct runner core;

    CHECK(runner_init(&core, &amd_core_kind, options));
    described.cancel = &never;
    bool succeeded = shader_core_dispatch(&core, &described, memory, fault);
    runner_finish(&core);
    return succeeded;
}

static void execute(struct run *run)
{
    const struct compiler_info *info = &run->output.info;
    size_t scratch_B = scratch_granules(info) * COMPUTE_SCRATCH_GRANULE_B * SCRATCH_WAVES;
    run_on_core(run, info->amd.root_read_B, scratch_B, dispatch);
}

const struct launch_chip launch_amd_chips[LAUNCH_AMD_CHIPS] = {
    {"wave32", COMPILER_ISA_GFX10_3, 32, &amd_gfx10_3_target, execute},
    {"wave64", COMPILER_ISA_GFX10_3, 64, &amd_gfx10_3_target, execute},
};
