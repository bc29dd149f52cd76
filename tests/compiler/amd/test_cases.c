/* Compiles each file of cases/, which is IR with the directives of case_file.h, and matches its
 * wave64 assembly. The code must also agree with the evaluator at both wave sizes (see launch.h).
 *
 *     # with: robust         robust buffer access
 *     # with: unoptimised    the optimisations of preprocess and postprocess are off
 *     # with: groups         several workgroups run
 *     # with: wave64         the shader has a meaning only at this size */
#include "compiler/ir/text.h"
#include "tests/compiler/amd/launch.h"
#include "tests/compiler/case_file.h"
#include "tests/harness/check.h"

#include <stdlib.h>

static struct ir_shader *parse(struct compile *compile, const void *source)
{
    return ir_parse(compile, source);
}

static void run_case(const void *path)
{
    char *source = read_file(path);
    struct launch launch = {
        .make = parse,
        .argument = source,
        .name = "wave32",
        .wave_size = 32,
        .robust = strstr(source, "# with: robust"),
        .several_groups = strstr(source, "# with: groups"),
    };
    if (strstr(source, "# with: unoptimised"))
        launch.debug = COMPILER_NO_PREPROCESS | COMPILER_NO_POSTPROCESS;
    if (!strstr(source, "# with: wave64"))
        free(launch_and_compare(&launch));

    launch.name = "wave64";
    launch.wave_size = 64;
    char *assembly = launch_and_compare(&launch);

    char argument[MAX_LINE];
    const char *unmet = find_unmet(source, assembly, argument);
    if (unmet) {
        fputs(assembly, stderr);
        FAIL("%s: %s", unmet, argument);
    }

    free(assembly);
    free(source);
}

TEST_LIST(add_cases)
{
    add_case_files(CASES_FOLDER "/*.ir", run_case);
}
