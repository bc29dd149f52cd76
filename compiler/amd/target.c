/* The back end for RDNA 2, as a list of passes. */
#include "compiler/amd/target.h"

#include "compiler/amd/passes.h"
#include "compiler/amd/stages/stages.h"
#include "compiler/mach/passes.h"
#include "compiler/opt/pipeline.h"
#include "hw/amd/occupancy.h"

/* The limits with COMPILER_FEW_REGISTERS. They leave room for the inputs, and for the widest scalar
 * load with its address. */
#define FEW_SGPRS 24
#define FEW_VGPRS 12

/* Graphics stages have more inputs, and an image instruction more operands. */
#define FEW_GRAPHICS_SGPRS 32
#define FEW_GRAPHICS_VGPRS 24

/* The scheduler leaves these free, so that the allocator seldom has to move values. */
#define SLACK_SGPRS 16
#define SLACK_VGPRS 2

struct back_end {
    const struct ir_shader *shader;
    struct amd_workgroup group;
    struct amd_program program;
    uint32_t limits[MACH_MAX_FILES];
};

static void require_spill_words(const struct back_end *be, uint32_t words)
{
    const struct ir_shader *shader = be->shader;
    compile_require_scratch(shader->compile, shader->subgroup_size, shader->scratch_B + 4 * words);
}

static void select_instructions(struct back_end *be, bool uses_scratch)
{
    require_spill_words(be, 0);
    amd_program_init(&be->program, be->shader->compile, be->shader->subgroup_size);
    be->program.uses_scratch = uses_scratch;
    amd_select(&be->program, be->shader);

    mach_prepare(&be->program.mach);
    require_spill_words(be, be->program.mach.stored_words[AMD_VGPR]);
}

static uint32_t spill_vgpr_count(const struct amd_program *program)
{
    return divide_round_up(program->mach.spill_words[AMD_SGPR], program->wave_size);
}

/* The VGPRs that a wave has besides those of temps. */
static uint32_t reserved_vgprs(const struct amd_program *program)
{
    return program->wave_vgpr_count + spill_vgpr_count(program) + program->info.shared_vgprs;
}

/* The limits that cost no waves beyond what the present demand costs. */
static void choose_limits(struct back_end *be)
{
    const struct amd_program *program = &be->program;
    uint32_t reserved = reserved_vgprs(program);
    uint32_t needed = MAX(program->mach.demand[AMD_VGPR], FEW_VGPRS) + reserved;

    uint32_t vgprs =
        amd_vgprs_for_waves(program->wave_size, amd_waves_per_simd(&be->group, needed));
    vgprs = MIN(vgprs, amd_max_vgprs(&be->group, needed > amd_max_vgprs(&be->group, false)));
    if (vgprs < reserved + FEW_VGPRS)
        compile_fail(program->mach.compile, "the shader keeps too many uniform values at once");

    bool few = compile_has_debug(program->mach.compile, COMPILER_FEW_REGISTERS);
    bool is_wide = program->info.stage != COMPILER_AMD_CS || program->has_samplers;
    be->limits[AMD_SGPR] = !few ? AMD_SPARE_SGPRS : is_wide ? FEW_GRAPHICS_SGPRS : FEW_SGPRS;
    be->limits[AMD_VGPR] = !few ? vgprs - reserved : is_wide ? FEW_GRAPHICS_VGPRS : FEW_VGPRS;
}

/* The VGPRs that temps can have with this many waves on a SIMD. */
static uint32_t vgprs_of_temps(const struct back_end *be, uint32_t waves)
{
    uint32_t vgprs = amd_vgprs_for_waves(be->program.wave_size, waves);
    return vgprs - MIN(vgprs, reserved_vgprs(&be->program));
}

/* First for as many waves as the shared memory allows, then for latency with as many as came of
 * that. */
static void schedule(struct back_end *be)
{
    struct mach_program *mach = &be->program.mach;
    uint32_t most_waves = amd_waves_per_simd(&be->group, 0);
    uint32_t goals[MACH_MAX_FILES] = {
        [AMD_SGPR] = be->limits[AMD_SGPR],
        [AMD_VGPR] = MIN(be->limits[AMD_VGPR], vgprs_of_temps(be, most_waves)),
    };
    mach_sink(mach, AMD_VGPR, goals);

    uint32_t waves =
        amd_waves_per_simd(&be->group, mach->demand[AMD_VGPR] + reserved_vgprs(&be->program));
    if (waves < most_waves)
        mach_recompute(mach, AMD_VGPR, vgprs_of_temps(be, waves + 1));
    mach_sink(mach, AMD_SGPR, goals);
    choose_limits(be);

    uint32_t limits[MACH_MAX_FILES] = {
        [AMD_SGPR] = be->limits[AMD_SGPR] - SLACK_SGPRS,
        [AMD_VGPR] = be->limits[AMD_VGPR] - SLACK_VGPRS,
    };
    mach_schedule(mach, limits);
    mach_after_pass(mach, "scheduling");
}

/* Returns false if VGPRs have to spill, and the code has not set up scratch memory. */
static bool fit_in_registers(struct back_end *be)
{
    struct mach_program *mach = &be->program.mach;
    if ((mach->files_to_spill >> AMD_VGPR & 1) && !be->program.uses_scratch)
        return false;

    choose_limits(be);
    if (!compile_has_debug(mach->compile, COMPILER_NO_SCHEDULE))
        schedule(be);
    require_spill_words(be, mach_least_spill_words(mach, AMD_VGPR, be->limits[AMD_VGPR]));

    /* SGPRs go first, because they spill into VGPRs. */
    mach_spill(mach, AMD_SGPR, be->limits[AMD_SGPR]);
    choose_limits(be);
    if (mach->demand[AMD_VGPR] > be->limits[AMD_VGPR] && !be->program.uses_scratch)
        return false;

    mach_spill(mach, AMD_VGPR, be->limits[AMD_VGPR]);
    require_spill_words(be, mach->spill_words[AMD_VGPR]);
    return true;
}

/* The reserved VGPRs follow those of the temps. */
static struct amd_spill_areas allocate(struct back_end *be)
{
    struct amd_program *program = &be->program;
    struct mach_program *mach = &program->mach;

    mach_assign_registers(mach, be->limits);

    uint32_t used = MAX(mach->used[AMD_VGPR], program->input_vgpr_count);
    program->first_wave_vgpr = AMD_REG_VGPR0 + used;
    used += program->wave_vgpr_count + spill_vgpr_count(program);

    program->info.vgprs = amd_allocated_vgprs(program->wave_size, used);
    program->info.sgprs = AMD_REG_VCC_HI + 1; /* every wave gets them all */
    program->info.wgp_mode =
        program->info.vgprs + program->info.shared_vgprs > amd_max_vgprs(&be->group, false);

    return (struct amd_spill_areas){
        .first_vgpr = program->first_wave_vgpr + program->wave_vgpr_count,
        .scratch_B = align_up(be->shader->scratch_B, 4),
    };
}

static void describe(const struct back_end *be, struct amd_spill_areas areas,
                     struct compiler_info *info)
{
    const struct amd_program *program = &be->program;

    memcpy(&info->amd, &program->info, sizeof(info->amd));
    memcpy(info->workgroup_size, be->shader->workgroup_size, sizeof(info->workgroup_size));
    info->stages = 1u << be->shader->stage;
    info->subgroup_size = program->wave_size;
    info->shared_B = be->shader->shared_B;
    info->spilled_scalars = program->mach.spilled_temps[AMD_SGPR];
    info->spilled_vectors = program->mach.spilled_temps[AMD_VGPR];

    /* The size tells the driver that the first user SGPRs are for scratch, so it is never zero if
     * the code expects that, even if all that spilled could be computed again. */
    info->scratch_B = areas.scratch_B + 4 * program->mach.spill_words[AMD_VGPR];
    if (program->uses_scratch)
        info->scratch_B = MAX(info->scratch_B, 4);

    /* In subgroups of 32 lanes, as RADV counts them. */
    uint32_t vgprs = program->info.vgprs + program->info.shared_vgprs / 2;
    info->subgroups_per_core = amd_waves_per_simd(&be->group, vgprs) * amd_mask_words(program);
}

void amd_finish_program(struct amd_program *program, struct amd_spill_areas areas)
{
    amd_lower(program, areas);
    amd_drop_short_skips(program);
    amd_simplify_exec(program);
    amd_insert_waits(program);
    amd_form_clauses(program);
    mach_remove_empty_blocks(&program->mach);
    amd_move_exits_aside(program);
    mach_after_pass(&program->mach, "lowering");
}

static void generate(struct ir_shader *shader, struct compiler_output *output)
{
    struct back_end be = {
        .shader = shader,
        .group = {shader->subgroup_size, ir_workgroup_lanes(shader), shader->shared_B},
    };
    struct amd_program *program = &be.program;

    struct arena_mark before_selection = arena_mark(&shader->compile->arena);
    select_instructions(&be, shader->scratch_B > 0);
    while (!fit_in_registers(&be)) {
        arena_rewind(&shader->compile->arena, before_selection);
        select_instructions(&be, true);
    }
    struct amd_spill_areas areas = allocate(&be);

    amd_finish_program(program, areas);
    amd_emit_code(program, shader->data.at, shader->data.count, output);
    describe(&be, areas, &output->info);
}

static void generate_graphics(struct ir_pipeline *pipeline, struct compiler_graphics_output *output)
{
    struct ir_shader *programs[COMPILER_STAGE_COUNT] = {NULL};

    amd_lower_stages(pipeline, programs);
    for (unsigned i = 0; i < COMPILER_STAGE_COUNT; i++) {
        if (!programs[i])
            continue;

        postprocess(programs[i]);
        generate(programs[i], &output->programs[i]);
        output->programs[i].info.stages =
            ((const struct amd_launch *)programs[i]->back_end)->stages;
    }
}

static void disassemble(const struct compiler_info *info, const void *code, FILE *stream)
{
    const uint32_t *words = code;
    const uint32_t *end = words + info->instructions_B / 4;
    while (words < end) {
        struct amd_instr instr;
        const char *reason;
        char line[AMD_MAX_INSTR_TEXT_B];
        unsigned count = amd_decode(words, end - words, info->subgroup_size, &instr, &reason);
        if (count)
            amd_print(&instr, info->subgroup_size, line);

        fprintf(stream, "%-59s ;", count ? line : reason);
        for (unsigned i = 0; i < MAX(count, 1); i++)
            fprintf(stream, " %08x", *words++);
        fputc('\n', stream);
    }
}

const struct target amd_gfx10_3_target = {
    .generate = generate,
    .generate_graphics = generate_graphics,
    .lower = amd_lower_queries,
    .disassemble = disassemble,

    .min_subgroup_size = 32,
    .max_workgroup_size = COMPILER_MAX_WORKGROUP_LANES,
    .max_shared_B = COMPILER_AMD_MAX_SHARED_B,
    .indexed_registers_B = 256,
    .min_global_offset_B = AMD_MIN_FLAT_OFFSET_B,
    .max_global_offset_B = AMD_MAX_FLAT_OFFSET_B,
    .buffer_align_B = 4,
    .descriptor_address_bits = 48,

    .image_words = 8,
    .sampler_words = 4,
    .texel_buffer_words = 4,
    .needs_uniform_descriptors = true,
    .has_all_gradients = true,

    .has_16_bit_integers = true,
    .has_buffer_access = true,
    .has_scalar_loads = true,
    .has_wide_shared_atomics = true,
    .has_saturating_add = true,
    .has_bit_fields = true,
    .has_wide_bit_scans = true,
    .has_float_parts = true,
    .has_half_functions = true,
    .has_double_functions = true,
    .has_lane_operations = true,
    .has_reductions = true,
    .has_float_pairs = true,
};
