#include "compiler/compiler.h"

#include "compiler/amd/target.h"
#include "compiler/nv/target.h"
#include "compiler/opt/pipeline.h"
#include "compiler/spirv/spirv.h"
#include "util/setting.h"

#include <stdio.h>
#include <stdlib.h>

static const struct target *const targets[] = {
    [COMPILER_ISA_GFX10_3] = &amd_gfx10_3_target, [COMPILER_ISA_SM75] = &nv_turing_target,
    [COMPILER_ISA_SM86] = &nv_ampere_target,      [COMPILER_ISA_SM89] = &nv_ampere_target,
    [COMPILER_ISA_SM90] = &nv_ampere_target,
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
    if (result != COMPILER_SUCCESS) {
        free(output->code);
        output->code = NULL;
        memcpy(output->error, compile.error, sizeof(output->error));
    }
    return result;
}

enum compiler_result compiler_compile_graphics(const struct compiler_input *stages,
                                               uint32_t stage_count,
                                               const struct compiler_graphics_state *state,
                                               struct compiler_graphics_output *output)
{
    (void)stages;
    (void)stage_count;
    (void)state;
    memset(output, 0, sizeof(*output));
    snprintf(output->error, sizeof(output->error), "the SPIR-V reader knows no graphics stage");
    return COMPILER_INVALID;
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
