/* The back end for Turing, Ampere, Ada and Hopper, as a list of passes. */
#include "compiler/nv/target.h"

#include "compiler/ir/ir.h"
#include "compiler/mach/passes.h"
#include "compiler/nv/graphics/graphics.h"
#include "compiler/nv/passes.h"
#include "hw/nv/occupancy.h"

#define WIDEST_TEMP 4
#define LOCAL_ALIGNMENT_B 16

/* The limits with COMPILER_FEW_REGISTERS. */
#define FEW_GPRS 12
#define FEW_PREDICATES 4

/* The scheduler leaves these free, so that the allocator seldom has to move values. */
#define SLACK_GPRS 2
#define SLACK_UGPRS 8

struct back_end {
    const struct ir_shader *shader;
    struct nv_program program;
    uint32_t limits[MACH_MAX_FILES];
};

static void select_instructions(struct back_end *be, enum nv_uniform_use uniform_use)
{
    static const uint8_t sms[] = {
        [COMPILER_ISA_SM75] = 75,
        [COMPILER_ISA_SM86] = 86,
        [COMPILER_ISA_SM89] = 89,
        [COMPILER_ISA_SM90] = 90,
    };
    struct compile *compile = be->shader->compile;

    nv_program_init(&be->program, compile, sms[compile->input->isa]);
    be->program.uniform_use = uniform_use;
    nv_select(&be->program, be->shader);
}

static uint32_t shared_size_B(const struct back_end *be)
{
    return be->shader->shared_B ? be->shader->shared_B + be->program.reserved_shared_B : 0;
}

/* The GPRs that a thread has besides those of temps. */
static uint32_t reserved_gprs(const struct nv_program *program)
{
    return NV_HARDWARE_GPRS + divide_round_up(program->mach.spill_words[NV_PREDS], 32);
}

/* The most GPRs that temps can have with this many warps on an SM. */
static uint32_t gprs_of_temps(const struct back_end *be, uint32_t warps)
{
    uint32_t least_warps = divide_round_up(ir_workgroup_lanes(be->shader), NV_WARP_LANES);
    uint32_t gprs = nv_gprs_for_warps(MAX(warps, least_warps));
    uint32_t reserved = reserved_gprs(&be->program);

    if (gprs < reserved + FEW_GPRS)
        compile_fail(be->shader->compile, "the shader keeps too many booleans at once");
    return align_down(gprs - reserved, WIDEST_TEMP);
}

static uint32_t warps_for_demand(const struct nv_program *program, uint32_t demand)
{
    return nv_warps_for_gprs(program->sm, align_up(demand, WIDEST_TEMP) + reserved_gprs(program));
}

/* The limits that cost no warps beyond what a demand for this many GPRs costs. Where the shader's
 * own workgroups cannot fill an SM, those of other launches can use the rest. */
static void choose_limits(struct back_end *be, uint32_t demand)
{
    const struct nv_program *program = &be->program;
    uint32_t least = align_up(MAX(program->output_gprs, FEW_GPRS), WIDEST_TEMP);
    uint32_t gprs = gprs_of_temps(be, warps_for_demand(program, MAX(demand, least)));
    bool few = compile_has_debug(program->mach.compile, COMPILER_FEW_REGISTERS);

    be->limits[NV_GPRS] = few ? least : gprs;
    be->limits[NV_UGPRS] = align_down(NV_SPARE_UGPR, WIDEST_TEMP);
    be->limits[NV_PREDS] = few ? FEW_PREDICATES : NV_PT;
    be->limits[NV_UPREDS] = NV_PT;
}

/* First for as many warps as can be, then for latency with as many as came of that. */
static void schedule(struct back_end *be)
{
    const struct nv_program *program = &be->program;
    struct mach_program *mach = &be->program.mach;

    choose_limits(be, 0);
    for (unsigned file = 0; file < NV_MACH_FILE_COUNT; file++)
        mach_sink(mach, file, be->limits);

    uint32_t warps = warps_for_demand(program, mach->demand[NV_GPRS]);
    if (warps < warps_for_demand(program, 0))
        mach_recompute(mach, NV_GPRS, gprs_of_temps(be, warps + 1));

    choose_limits(be, mach->demand[NV_GPRS]);
    be->limits[NV_GPRS] -= SLACK_GPRS;
    be->limits[NV_UGPRS] -= SLACK_UGPRS;
    mach_schedule(mach, be->limits);
    mach_after_pass(mach, "scheduling");
}

/* The spills follow the shader's variables. */
static uint32_t local_size_B(const struct back_end *be, uint32_t spill_words)
{
    uint32_t variables_B = align_up(be->shader->scratch_B, LOCAL_ALIGNMENT_B);
    return align_up(variables_B + 4 * spill_words, LOCAL_ALIGNMENT_B);
}

static void require_spill_words(const struct back_end *be, uint32_t words)
{
    compile_require_scratch(be->shader->compile, NV_WARP_LANES, local_size_B(be, words));
}

/* Returns false if the uniform temps do not fit. */
static bool fit_in_registers(struct back_end *be)
{
    struct mach_program *mach = &be->program.mach;

    mach_prepare(mach);
    require_spill_words(be, mach->stored_words[NV_GPRS]);
    if (!compile_has_debug(mach->compile, COMPILER_NO_SCHEDULE))
        schedule(be);

    choose_limits(be, mach->demand[NV_GPRS]);
    if (mach->demand[NV_UGPRS] > be->limits[NV_UGPRS] ||
        mach->demand[NV_UPREDS] > be->limits[NV_UPREDS])
        return false;

    require_spill_words(be, mach_least_spill_words(mach, NV_GPRS, be->limits[NV_GPRS]));

    /* Predicates go first, because they spill into GPRs. */
    mach_spill(mach, NV_PREDS, be->limits[NV_PREDS]);
    choose_limits(be, mach->demand[NV_GPRS]);
    mach_spill(mach, NV_GPRS, be->limits[NV_GPRS]);
    require_spill_words(be, mach->spill_words[NV_GPRS]);
    return true;
}

static void describe(const struct back_end *be, struct compiler_info *info)
{
    const struct mach_program *mach = &be->program.mach;

    memcpy(info->workgroup_size, be->shader->workgroup_size, sizeof(info->workgroup_size));
    info->stages = 1U << be->shader->stage;
    info->subgroup_size = be->shader->subgroup_size;
    info->shared_B = shared_size_B(be);
    info->scratch_B = local_size_B(be, mach->spill_words[NV_GPRS]);
    info->spilled_scalars = mach->spilled_temps[NV_PREDS];
    info->spilled_vectors = mach->spilled_temps[NV_GPRS];

    /* By the registers alone, as NVK counts them. */
    info->nv.gprs = MAX(mach->used[NV_GPRS], be->program.output_gprs) + reserved_gprs(&be->program);
    info->subgroups_per_core = nv_warps_for_gprs(be->program.sm, info->nv.gprs);
}

struct mach_list nv_finish_program(struct nv_program *program, struct nv_spill_areas areas)
{
    nv_lower(program, areas);
    nv_simplify_branches(program);
    if (!compile_has_debug(program->mach.compile, COMPILER_NO_SCHEDULE))
        nv_fill_stalls(program);
    nv_assign_scoreboards(program);
    mach_after_pass(&program->mach, "lowering");

    struct mach_list instrs = nv_lay_out(program);
    nv_assign_stalls(program, &instrs);
    return instrs;
}

/* Selects with as much in the uniform files as fits there. */
static void select_and_fit(struct back_end *be, struct ir_shader *shader)
{
    const struct nv_program *program = &be->program;
    bool few = compile_has_debug(shader->compile, COMPILER_FEW_REGISTERS);

    select_instructions(be, few ? NV_UNIFORM_NOTHING : NV_UNIFORM_DESCRIPTORS);
    if (program->lacks_barriers) {
        nv_cascade_breaks(shader);
        ir_after_pass(shader, "cascading breaks");
        select_instructions(be, program->uniform_use);
    }
    if (program->lacks_barriers)
        compile_fail(shader->compile, "divergent control flow needs more than %u barriers",
                     NV_BARRIER_COUNT);

    while (!fit_in_registers(be))
        select_instructions(be, program->uniform_use - 1);
}

/* Uniform buffers go to uniform registers only where that lets more warps fit. */
static void try_uniform_buffers(struct back_end *be)
{
    const struct nv_program *program = &be->program;
    if (!program->loads_uniform_data || program->uniform_use != NV_UNIFORM_DESCRIPTORS ||
        be->limits[NV_GPRS] <= gprs_of_temps(be, warps_for_demand(program, 0)))
        return;

    struct back_end other = {.shader = be->shader};
    select_instructions(&other, NV_UNIFORM_BUFFERS);
    if (fit_in_registers(&other) && other.limits[NV_GPRS] < be->limits[NV_GPRS])
        *be = other;
}

static void generate(struct ir_shader *shader, struct compiler_output *output)
{
    struct back_end be = {.shader = shader};
    struct nv_program *program = &be.program;

    require_spill_words(&be, 0);
    select_and_fit(&be, shader);
    try_uniform_buffers(&be);
    mach_assign_registers(&program->mach, be.limits);

    struct nv_spill_areas areas = {
        .first_gpr = NV_REG_GPR0 + program->mach.used[NV_GPRS],
        .local_B = local_size_B(&be, 0),
    };
    struct mach_list instrs = nv_finish_program(program, areas);
    describe(&be, &output->info);

    struct nv_sph *header = shader->back_end;
    if (header)
        nv_sph_set(header, NV_SPH_SHADER_LOCAL_MEMORY_LOW_SIZE, output->info.scratch_B);

    size_t data_B = program->reads_data_bank ? shader->data.count : 0;
    nv_emit_code(program, &instrs, header, shader->data.at, data_B, output);
}

static void print_schedule(const struct nv_schedule *schedule, FILE *stream)
{
    fprintf(stream, " ; stall=%u", schedule->stall);
    if (schedule->wait_mask)
        fprintf(stream, " wait=0x%x", schedule->wait_mask);
    if (schedule->write_scoreboard != NV_NO_SCOREBOARD)
        fprintf(stream, " write=%u", schedule->write_scoreboard);
    if (schedule->read_scoreboard != NV_NO_SCOREBOARD)
        fprintf(stream, " read=%u", schedule->read_scoreboard);
}

static void disassemble(const struct compiler_info *info, const void *code, FILE *stream)
{
    for (uint32_t address_B = 0; address_B < info->instructions_B; address_B += NV_INSTR_SIZE_B) {
        const uint32_t *words = (const uint32_t *)code + (info->nv.header_B + address_B) / 4;
        struct nv_instr instr;
        const char *reason;
        char line[NV_MAX_INSTR_TEXT_B];

        bool is_valid = nv_decode(words, info->nv.sm, &instr, &reason);
        if (is_valid)
            nv_print(&instr, info->nv.sm, address_B, line);

        fprintf(stream, "%-59s ; %08x %08x %08x %08x", is_valid ? line : reason, words[0], words[1],
                words[2], words[3]);
        if (is_valid)
            print_schedule(&instr.schedule, stream);
        fputc('\n', stream);
    }
}

#define EVERY_CHIP                                                                                \
    .generate = generate, .generate_graphics = nv_generate_graphics, .lower = nv_lower_instr,     \
    .disassemble = disassemble, .min_subgroup_size = 32,                                          \
    .max_workgroup_size = COMPILER_MAX_WORKGROUP_LANES, .max_shared_B = COMPILER_NV_MAX_SHARED_B, \
    .indexed_registers_B = 128, .min_global_offset_B = -(1 << 23),                                \
    .max_global_offset_B = (1 << 23) - 1, .buffer_align_B = 16, .descriptor_address_bits = 64,    \
    .needs_natural_alignment = true, .has_guarded_access = true, .has_float_pairs = true,         \
    .has_mixed_dot = true, .has_core_ids = true, .image_words = 2, .sampler_words = 1,            \
    .texel_buffer_words = 2

const struct target nv_turing_target = {EVERY_CHIP};
const struct target nv_ampere_target = {EVERY_CHIP, .has_half_min_max = true};
