#include "compiler/compiler.h"

#include "compiler/amd/target.h"
#include "compiler/nv/target.h"
#include "compiler/opt/link.h"
#include "compiler/opt/pipeline.h"
#include "compiler/spirv/spirv.h"
#include "util/built.h"
#include "util/setting.h"

#include <stdio.h>
#include <stdlib.h>

static const struct target *const targets[] = {
#if BUILT_WITH_AMD
    [COMPILER_ISA_GFX10_3] = &amd_gfx10_3_target,
#endif
#if BUILT_WITH_NVIDIA
    [COMPILER_ISA_SM75] = &nv_turing_target,      [COMPILER_ISA_SM86] = &nv_ampere_target,
    [COMPILER_ISA_SM89] = &nv_ampere_target,      [COMPILER_ISA_SM90] = &nv_ampere_target,
#endif
};

/* In the order of the bits of enum compiler_debug. */
static const struct setting_name debug_names[] = {
    {"ir", "print the IR after each pass"},
    {"mach", "print the machine IR after each pass"},
    {"asm", "print the assembly"},
    {"validate", "check the IR after each pass, and the register allocation"},
    {"few-registers", "allocate from a small budget, to force spills"},
    {"no-access", "switch off access inference"},
    {"no-scratch", "keep dynamically indexed private variables in registers"},
    {"no-scratch-to-var", "leave private variables in scratch memory"},
    {"no-global-access", "do not split the addresses of global accesses"},
    {"no-preprocess", "switch off the optimisations of preprocess"},
    {"no-postprocess", "switch off the optimisations of postprocess"},
    {"no-schedule", "do not reorder machine instructions"},
    {"binary", "offer the machine code among a pipeline's internal representations"},
};

uint32_t compiler_debug_from_environment(void)
{
    return (uint32_t)setting_flags("SCORIA_DEBUG", debug_names, ARRAY_LENGTH(debug_names));
}

static void run_stages(struct compile *compile, void *context)
{
    struct compiler_output *output = context;
    struct ir_shader *shader = spirv_to_ir(compile);
    ir_after_pass(shader, "reading SPIR-V");

    preprocess(shader);
    postprocess(shader);
    compile->target->generate(shader, output);

    if (compile_has_debug(compile, COMPILER_DUMP_ASSEMBLY))
        compile->target->disassemble(&output->info, output->code, stderr);
}

enum compiler_result compiler_compile(const struct compiler_input *input,
                                      struct compiler_output *output)
{
    /* The padding is cleared too, because caches store and compare the bytes. */
    memset(output, 0, sizeof(*output));

    struct compile compile = {.input = input, .target = targets[input->isa]};
    enum compiler_result result = compile_run(&compile, run_stages, output);
    output->memory_B = compile.arena.peak_B;
    if (result != COMPILER_SUCCESS) {
        free(output->code);
        output->code = NULL;
        memcpy(output->error, compile.error, sizeof(output->error));
    }
    return result;
}

struct graphics_job {
    const struct compiler_input *stages;
    uint32_t stage_count;
    struct compiler_graphics_output *output;
};

static enum compiler_stage check_stages(struct compile *compile, const struct graphics_job *job)
{
    enum compiler_stage last_geometry_stage = COMPILER_STAGE_VERTEX;
    uint32_t seen = 1u << COMPILER_STAGE_COMPUTE;

    for (uint32_t i = 0; i < job->stage_count; i++) {
        enum compiler_stage stage = job->stages[i].stage;
        if (stage >= COMPILER_STAGE_COUNT || seen >> stage)
            compile_fail(compile, "the pipeline's stages are not graphics stages in their order");
        seen |= 1u << stage;
        if (stage != COMPILER_STAGE_FRAGMENT)
            last_geometry_stage = stage;
    }

    if (!(seen >> COMPILER_STAGE_VERTEX & 1))
        compile_fail(compile, "the pipeline has no vertex stage");
    if ((seen >> COMPILER_STAGE_TESS_CONTROL ^ seen >> COMPILER_STAGE_TESS_EVALUATION) & 1)
        compile_fail(compile, "the pipeline has only one of the two tessellation stages");
    return last_geometry_stage;
}

/* Fills in the modes that a module may leave out, and refuses one that lacks others. */
static void complete_modes(struct ir_pipeline *pipeline)
{
    struct compiler_graphics_info *info = pipeline->info;
    if (pipeline->stages[COMPILER_STAGE_GEOMETRY])
        info->geometry.invocations = MAX(info->geometry.invocations, 1);
    if (!pipeline->stages[COMPILER_STAGE_TESS_CONTROL])
        return;

    uint32_t patch_vertices = pipeline->compile->graphics->patch_vertices;
    if (!patch_vertices || patch_vertices > COMPILER_MAX_PATCH_VERTICES)
        compile_fail(pipeline->compile, "a patch cannot have %u vertices", patch_vertices);
    if (!info->tess.domain || !info->tess.output_vertices)
        compile_fail(pipeline->compile, "the tessellation stages name no domain or no patch size");
    if (!info->tess.spacing)
        info->tess.spacing = COMPILER_SPACING_EQUAL;
}

static void run_graphics_stages(struct compile *compile, void *context)
{
    const struct graphics_job *job = context;
    struct ir_pipeline pipeline = {
        .compile = compile,
        .last_geometry_stage = check_stages(compile, job),
        .info = &job->output->info,
    };

    for (uint32_t i = 0; i < job->stage_count; i++) {
        compile->input = &job->stages[i];
        struct ir_shader *shader = spirv_stage_to_ir(&pipeline);
        ir_after_pass(shader, "reading SPIR-V");
        preprocess(shader);
        pipeline.stages[shader->stage] = shader;
    }

    complete_modes(&pipeline);
    link_stages(&pipeline);
    for (uint32_t i = 0; i < job->stage_count; i++)
        ir_after_pass(pipeline.stages[job->stages[i].stage], "linking");

    compile->target->generate_graphics(&pipeline, job->output);

    for (unsigned stage = 0; stage < COMPILER_STAGE_COUNT; stage++) {
        const struct compiler_output *program = &job->output->programs[stage];
        if (program->code && compile_has_debug(compile, COMPILER_DUMP_ASSEMBLY))
            compile->target->disassemble(&program->info, program->code, stderr);
    }
}

enum compiler_result compiler_compile_graphics(const struct compiler_input *stages,
                                               uint32_t stage_count,
                                               const struct compiler_graphics_state *state,
                                               struct compiler_graphics_output *output)
{
    memset(output, 0, sizeof(*output));

    struct graphics_job job = {stages, stage_count, output};
    struct compile compile = {
        .input = stages,
        .graphics = state,
        .target = stage_count ? targets[stages->isa] : NULL,
    };
    enum compiler_result result = compile_run(&compile, run_graphics_stages, &job);
    for (unsigned stage = 0; stage < COMPILER_STAGE_COUNT; stage++)
        output->programs[stage].memory_B = compile.arena.peak_B;
    if (result != COMPILER_SUCCESS) {
        for (unsigned stage = 0; stage < COMPILER_STAGE_COUNT; stage++) {
            free(output->programs[stage].code);
            output->programs[stage].code = NULL;
        }
        memcpy(output->error, compile.error, sizeof(output->error));
    }
    return result;
}

char *compiler_disassemble(enum compiler_isa isa, const struct compiler_info *info,
                           const void *code)
{
    char *text = NULL;
    size_t text_B;
    FILE *stream = open_memstream(&text, &text_B);
    if (!stream)
        return NULL;

    targets[isa]->disassemble(info, code, stream);
    bool failed = ferror(stream);
    if (fclose(stream) || failed) {
        free(text);
        return NULL;
    }
    return text;
}
