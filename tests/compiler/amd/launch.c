#include "tests/compiler/amd/launch.h"

#include "compiler/amd/target.h"
#include "compiler/ir/evaluate.h"
#include "compiler/opt/pipeline.h"
#include "hw/amd/pm4/descriptors.h"
#include "model/amd/shader/dispatch.h"
#include "tests/harness/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The input straddles a multiple of 4 GiB, so that its addresses need their carries. */
#define INPUT_ADDRESS (UINT64_C(0x300000000) - 1024)
#define OUTPUT_ADDRESS UINT64_C(0x400010000)
#define SET_ADDRESS UINT64_C(0x500004000)
#define ROOT_ADDRESS UINT64_C(0x500008000)
#define CODE_ADDRESS UINT64_C(0x600000000)
#define SCRATCH_ADDRESS (UINT64_C(0x800000000) - 4096)

#define SET_ADDRESS_OFFSET_B LAUNCH_PUSH_CONSTANTS_B
#define GROUP_COUNT_OFFSET_B (SET_ADDRESS_OFFSET_B + 4)
#define ROOT_B (GROUP_COUNT_OFFSET_B + 12)
#define SCRATCH_WAVES 16

static const struct compiler_binding bindings[] = {
    {COMPILER_BINDING_IN_SET, 1, 0, COMPILER_BUFFER_DESCRIPTOR_B},
    {COMPILER_BINDING_IN_SET, 1, COMPILER_BUFFER_DESCRIPTOR_B, COMPILER_BUFFER_DESCRIPTOR_B},
};

static const struct compiler_set set = {bindings, ARRAY_LENGTH(bindings), SET_ADDRESS_OFFSET_B};

static const struct compiler_layout layout = {
    .sets = &set,
    .set_count = 1,
    .address_high = SET_ADDRESS >> 32,
    .push_constants_B = LAUNCH_PUSH_CONSTANTS_B,
    .group_count_offset_B = GROUP_COUNT_OFFSET_B,
    .root_B = ROOT_B,
};

struct run {
    const struct launch *launch;
    uint32_t groups[3];

    uint32_t root[ROOT_B / 4];
    uint32_t descriptors[2][SQ_BUF_RSRC_WORDS];
    uint64_t input[LAUNCH_BUFFER_B / 8];
    uint64_t expected[LAUNCH_BUFFER_B / 8];
    uint64_t actual[LAUNCH_BUFFER_B / 8];

    struct compiler_output output;
};

static void fill_memory(struct run *run)
{
    const uint64_t addresses[] = {INPUT_ADDRESS, OUTPUT_ADDRESS};
    uint64_t seed = 1;

    for (size_t i = 0; i < ARRAY_LENGTH(run->input); i++) {
        run->input[i] = check_random(&seed);
        run->expected[i] = ~run->input[i];
        run->actual[i] = ~run->input[i];
    }

    memcpy(run->root, addresses, sizeof(addresses));
    for (uint32_t i = LAUNCH_NUMBERS / 4; i < LAUNCH_PUSH_CONSTANTS_B / 4; i++)
        run->root[i] = i < LAUNCH_RANDOM / 4 ? i - LAUNCH_NUMBERS / 4 : check_random(&seed);
    run->root[SET_ADDRESS_OFFSET_B / 4] = (uint32_t)SET_ADDRESS;
    memcpy(&run->root[GROUP_COUNT_OFFSET_B / 4], run->groups, sizeof(run->groups));

    for (size_t i = 0; i < ARRAY_LENGTH(addresses); i++) {
        memcpy(run->descriptors[i], &addresses[i], sizeof(addresses[i]));
        run->descriptors[i][2] = LAUNCH_BUFFER_B;
        run->descriptors[i][3] = FIELD(SQ_BUF_RSRC_WORD3__FORMAT, BUF_FMT_32_FLOAT) |
                                 FIELD(SQ_BUF_RSRC_WORD3__OOB_SELECT, SQ_OOB_COMPLETE) |
                                 FLAG(SQ_BUF_RSRC_WORD3__RESOURCE_LEVEL);
    }
}

static void evaluate_and_compile(struct compile *compile, void *context)
{
    struct run *run = context;
    const struct ir_region regions[] = {
        {INPUT_ADDRESS, run->input, LAUNCH_BUFFER_B, .is_bound = true, .binding = 0},
        {OUTPUT_ADDRESS, run->expected, LAUNCH_BUFFER_B, .is_bound = true, .binding = 1},
    };
    const struct ir_launch launch = {
        {run->groups[0], run->groups[1], run->groups[2]},
        run->root,
        ROOT_B,
        regions,
        ARRAY_LENGTH(regions),
    };

    struct ir_shader *shader = run->launch->make(compile, run->launch->argument);
    shader->subgroup_size = run->launch->wave_size;
    ir_after_pass(shader, "making the shader");
    ir_evaluate(shader, &launch);

    preprocess(shader);
    postprocess(shader);
    CHECK_EQUAL(shader->subgroup_size, run->launch->wave_size);
    compile->target->generate(shader, &run->output);
}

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
                     FIELD(COMPUTE_PGM_RSRC2__TIDIG_COMP_CNT, amd->local_id_count - 1) |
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

static void execute(struct run *run)
{
    const struct compiler_info *info = &run->output.info;
    size_t scratch_B = scratch_granules(info) * COMPUTE_SCRATCH_GRANULE_B * SCRATCH_WAVES + 4;
    uint8_t *scratch = malloc(scratch_B);

    /* Of the root, only what the code says that it reads is there. */
    const struct mapping mappings[] = {
        {INPUT_ADDRESS, LAUNCH_BUFFER_B, (uint8_t *)run->input, .rights = RIGHT_READ},
        {OUTPUT_ADDRESS, LAUNCH_BUFFER_B, (uint8_t *)run->actual,
         .rights = RIGHT_READ | RIGHT_WRITE},
        {SET_ADDRESS, sizeof(run->descriptors), (uint8_t *)run->descriptors, .rights = RIGHT_READ},
        {ROOT_ADDRESS, MAX(info->amd.root_read_B, 1), (uint8_t *)run->root, .rights = RIGHT_READ},
        {CODE_ADDRESS, run->output.code_B, run->output.code, .rights = RIGHT_READ | RIGHT_EXECUTE},
        {SCRATCH_ADDRESS, scratch_B, scratch, .rights = RIGHT_READ | RIGHT_WRITE},
    };
    const struct shader_core_options options = {.checks = true, .watchdog_instructions = 1 << 24};
    struct shader_core *core = shader_core_create(&options);
    struct memory *memory = memory_create(NULL);
    CHECK(scratch && core && memory);
    memory_set_mappings(memory, mappings, ARRAY_LENGTH(mappings));

    static const atomic_bool never;
    struct shader_dispatch dispatch = describe_dispatch(run);
    struct fault fault = {0};
    dispatch.cancel = &never;
    if (!shader_core_dispatch(core, &dispatch, memory, &fault))
        FAIL("%s: %s: %s", run->launch->name, fault.check, fault.text);

    memory_destroy(memory);
    shader_core_destroy(core);
    free(scratch);
}

char *launch_and_compare(const struct launch *launch)
{
    static struct run run;
    run = (struct run){.launch = launch, .groups = {1, 1, 1}};
    if (launch->several_groups) {
        run.groups[0] = LAUNCH_GROUPS_X;
        run.groups[1] = LAUNCH_GROUPS_Y;
    }
    fill_memory(&run);

    const struct compiler_input input = {
        .layout = &layout,
        .subgroup_size = launch->wave_size,
        .subgroup_size_required = true,
        .robust_buffer_access = launch->robust,
        .debug = launch->debug | COMPILER_VALIDATE | compiler_debug_from_environment(),
    };
    struct compile compile = {.input = &input, .target = &amd_gfx10_3_target};
    if (compile_run(&compile, evaluate_and_compile, &run) != COMPILER_SUCCESS)
        FAIL("%s: %s", launch->name, compile.error);

    char *assembly = compiler_disassemble(input.isa, &run.output.info, run.output.code);
    CHECK(assembly);
    if (input.debug & COMPILER_DUMP_ASSEMBLY)
        fputs(assembly, stderr);

    execute(&run);
    for (size_t i = 0; i < ARRAY_LENGTH(run.actual); i++) {
        if (run.actual[i] != run.expected[i])
            FAIL("%s: at byte %zu the code gives %016" PRIx64 ", and the evaluator %016" PRIx64,
                 launch->name, i * 8, run.actual[i], run.expected[i]);
    }

    free(run.output.code);
    return assembly;
}
