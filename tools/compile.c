/* scoria-compile: compiles SPIR-V files without a device, and prints their statistics and the CPU
 * time that each took. SCORIA_DEBUG applies as it does in the driver. */
#include "tools/open_pipeline.h"
#include "util/clock.h"
#include "util/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_SPECIALISATIONS 64

/* A specialisable width defaults to 1, at which no application leaves it. */
#define WORKGROUP_WIDTH 64

static const char usage[] =
    "usage: scoria-compile [OPTION]... PIPELINE... [ID=VALUE]...\n"
    "  PIPELINE  a compute shader, FILE.spv; or graphics stages in their order, A.spv,B.spv\n"
    "  -b        compile for robust buffer access\n"
    "  -e NAME   the entry point (main)\n"
    "  -g STATE  draw with: points, multiview, 4-samples, sample-shading or dual-source\n"
    "  -m        also print the most memory that each compile holds\n"
    "  -r COUNT  compile each file this often, and print the shortest time\n"
    "  -s SIZE   require this subgroup size: 32 or 64\n"
    "  -t TARGET gfx10.3 (the default), sm_75, sm_86, sm_89 or sm_90\n"
    "  ID=VALUE  give a specialisation constant these bits, in every file\n";

struct options {
    struct compiler_input input;
    struct compiler_specialisation specialisations[MAX_SPECIALISATIONS + 1];
    struct compiler_graphics_state state;
    unsigned long repeats;
    bool prints_memory;
};

struct pipeline {
    struct compiler_input stages[COMPILER_STAGE_COUNT];
    uint32_t stage_count;
};

struct totals {
    uint64_t instructions;
    uint64_t code_B;
    double time_ms;
};

static _Noreturn void refuse(const char *argument)
{
    fprintf(stderr, "scoria-compile: cannot use '%s'\n%s", argument, usage);
    exit(2);
}

/* Reads a number that ends at `terminator`. */
static uint64_t parse_number(const char *text, char terminator, const char *argument)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 0);
    if (errno || end == text || *end != terminator)
        refuse(argument);
    return value;
}

static bool is_specialisation(const char *argument)
{
    size_t digits = strspn(argument, "0123456789");
    return digits && argument[digits] == '=';
}

static enum compiler_isa parse_target(const char *name)
{
    static const char *const names[] = {
        [COMPILER_ISA_GFX10_3] = "gfx10.3", [COMPILER_ISA_SM75] = "sm_75",
        [COMPILER_ISA_SM86] = "sm_86",      [COMPILER_ISA_SM89] = "sm_89",
        [COMPILER_ISA_SM90] = "sm_90",
    };

    for (unsigned isa = 0; isa < ARRAY_LENGTH(names); isa++) {
        if (!strcmp(name, names[isa]))
            return isa;
    }
    refuse(name);
}

static void parse_state(struct compiler_graphics_state *state, const char *name)
{
    if (!strcmp(name, "points"))
        state->topology = COMPILER_PRIMITIVE_POINTS;
    else if (!strcmp(name, "multiview"))
        state->is_multiview = true;
    else if (!strcmp(name, "4-samples"))
        state->samples = 4;
    else if (!strcmp(name, "sample-shading"))
        state->shades_samples = true;
    else if (!strcmp(name, "dual-source"))
        state->has_dual_source_blend = true;
    else
        refuse(name);
}

static void parse_options(struct options *options, int argc, char **argv)
{
    struct compiler_input *input = &options->input;
    for (int option; (option = getopt(argc, argv, "be:g:mr:s:t:h")) != -1;) {
        switch (option) {
        case 'b':
            input->robust_buffer_access = true;
            break;
        case 'e':
            input->entry_point = optarg;
            break;
        case 'g':
            parse_state(&options->state, optarg);
            break;
        case 'm':
            options->prints_memory = true;
            break;
        case 'r':
            options->repeats = parse_number(optarg, '\0', optarg);
            if (!options->repeats)
                refuse(optarg);
            break;
        case 's':
            input->subgroup_size = parse_number(optarg, '\0', optarg);
            input->subgroup_size_required = true;
            if (input->subgroup_size != 32 && input->subgroup_size != 64)
                refuse(optarg);
            break;
        case 't':
            input->isa = parse_target(optarg);
            break;
        default:
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? 0 : 2);
        }
    }

    if (input->isa != COMPILER_ISA_GFX10_3) {
        if (input->subgroup_size_required && input->subgroup_size != 32)
            refuse("-s 64");
        input->subgroup_size = 32;
    }

    for (int i = optind; i < argc; i++) {
        if (!is_specialisation(argv[i]))
            continue;
        if (input->specialisation_count == MAX_SPECIALISATIONS)
            refuse(argv[i]);
        options->specialisations[input->specialisation_count++] = (struct compiler_specialisation){
            .id = parse_number(argv[i], '=', argv[i]),
            .value = parse_number(strchr(argv[i], '=') + 1, '\0', argv[i]),
        };
    }
}

static double cpu_time_ms(void)
{
    return (double)read_clock_ns(CLOCK_THREAD_CPUTIME_ID) / NS_PER_MS;
}

static bool read_pipeline(const struct options *options, const char *argument,
                          struct pipeline *pipeline)
{
    for (const char *rest = argument; rest; pipeline->stage_count++) {
        char path[PATH_MAX];
        size_t length = strcspn(rest, ",");
        if (length >= sizeof(path) || pipeline->stage_count == COMPILER_STAGE_COUNT)
            refuse(argument);
        snprintf(path, sizeof(path), "%.*s", (int)length, rest);
        rest = rest[length] ? rest + length + 1 : NULL;

        struct compiler_input *input = &pipeline->stages[pipeline->stage_count];
        *input = options->input;
        size_t size_B = 0;
        input->spirv = file_read(path, SIZE_MAX, &size_B);
        input->spirv_words = size_B / sizeof(uint32_t);
        if (!input->spirv) {
            fprintf(stderr, "%s: %s\n", path, strerror(errno));
            return false;
        }
        input->stage = find_stage(input);
    }
    return true;
}

/* A compute shader's output is the first program. Only the infos are kept. */
static bool compile_once(const struct pipeline *pipeline,
                         const struct compiler_graphics_state *state, const char *name,
                         struct compiler_graphics_output *output)
{
    bool is_compute =
        pipeline->stage_count == 1 && pipeline->stages->stage == COMPILER_STAGE_COMPUTE;
    enum compiler_result result =
        is_compute
            ? compiler_compile(pipeline->stages, output->programs)
            : compiler_compile_graphics(pipeline->stages, pipeline->stage_count, state, output);

    for (unsigned i = 0; i < COMPILER_STAGE_COUNT; i++)
        free(output->programs[i].code);
    if (result != COMPILER_SUCCESS)
        fprintf(stderr, "%s: %s\n", name, is_compute ? output->programs->error : output->error);
    return result == COMPILER_SUCCESS;
}

static void print_program(enum compiler_isa isa, const struct compiler_info *info, double time_ms,
                          const char *name, struct totals *totals)
{
    bool is_amd = isa == COMPILER_ISA_GFX10_3;
    printf("%8.3f %7u %7u %5u %5u %6u %7u %6u %4u  %s\n", time_ms, info->instruction_count,
           info->instructions_B, is_amd ? info->amd.vgprs : info->nv.gprs,
           is_amd ? info->amd.sgprs : 0, info->spilled_scalars + info->spilled_vectors,
           info->scratch_B, info->shared_B, info->subgroup_size, name);
    totals->instructions += info->instruction_count;
    totals->code_B += info->instructions_B;
    totals->time_ms += time_ms;
}

/* Prints a line for each program. The first has the time of all. */
static bool measure(struct options *options, struct pipeline *pipeline, const char *name,
                    struct totals *totals)
{
    /* The first entry for an id counts, so the command line overrides this one. */
    uint32_t width_id;
    if (find_width_id(pipeline->stages, &width_id)) {
        options->specialisations[pipeline->stages->specialisation_count++] =
            (struct compiler_specialisation){width_id, WORKGROUP_WIDTH};
    }

    struct compiler_graphics_state state = options->state;
    if (pipeline->stages[1].stage == COMPILER_STAGE_TESS_CONTROL)
        state.topology = COMPILER_PRIMITIVE_PATCHES;

    struct compiler_graphics_output output = {0};
    double best_ms = 0;
    for (unsigned long i = 0; i < options->repeats; i++) {
        double start_ms = cpu_time_ms();
        if (!compile_once(pipeline, &state, name, &output))
            return false;
        double time_ms = cpu_time_ms() - start_ms;
        best_ms = i ? MIN(best_ms, time_ms) : time_ms;
    }

    for (unsigned i = 0; i < COMPILER_STAGE_COUNT; i++) {
        if (output.programs[i].code_B) {
            print_program(options->input.isa, &output.programs[i].info, best_ms, name, totals);
            best_ms = 0;
        }
    }
    if (options->prints_memory)
        printf("%8zu bytes of memory\n", output.programs->memory_B);
    return true;
}

static bool compile_pipeline(struct options *options, const char *argument, struct totals *totals)
{
    struct pipeline pipeline = {0};
    bool is_compiled = read_pipeline(options, argument, &pipeline) &&
                       measure(options, &pipeline, argument, totals);

    for (uint32_t i = 0; i < pipeline.stage_count; i++)
        free((void *)pipeline.stages[i].spirv);
    return is_compiled;
}

int main(int argc, char **argv)
{
    struct options options = {.state = open_state(), .repeats = 1};
    options.input = (struct compiler_input){
        .isa = COMPILER_ISA_GFX10_3,
        .stage = COMPILER_STAGE_COMPUTE,
        .entry_point = "main",
        .specialisations = options.specialisations,
        .subgroup_size = 64,
        .debug = compiler_debug_from_environment(),
    };
    parse_options(&options, argc, argv);
    options.input.layout = open_layout(options.input.isa == COMPILER_ISA_GFX10_3);

    unsigned files = argc - optind - options.input.specialisation_count;
    if (!files) {
        fputs(usage, stderr);
        return 2;
    }

    puts("  cpu_ms  instrs  code_B vgprs sgprs spills scratch shared wave  file");
    struct totals totals = {0};
    unsigned failures = 0;
    for (int i = optind; i < argc; i++) {
        if (!is_specialisation(argv[i]))
            failures += !compile_pipeline(&options, argv[i], &totals);
    }

    if (files > 1) {
        printf("%8.3f %7llu %7llu  in all: %u compiled, %u failed\n", totals.time_ms,
               (unsigned long long)totals.instructions, (unsigned long long)totals.code_B,
               files - failures, failures);
    }
    return failures ? 1 : 0;
}
