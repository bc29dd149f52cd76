/* Each file of cases/ is IR, whose code must agree with the evaluator on every chip (see launch.h).
 * After a line `# on CHIP`, the directives of case_file.h are matched with that chip's assembly.
 *
 *     # with: robust    robust buffer access
 *     # with: groups    several workgroups run
 *     # only: CHIP...   the shader has a meaning only on these */
#include "compiler/ir/text.h"
#include "tests/compiler/case_file.h"
#include "tests/compiler/select/launch.h"
#include "tests/harness/check.h"

#include <stdio.h>
#include <stdlib.h>

static struct ir_shader *parse(struct compile *compile, const void *source)
{
    return ir_parse(compile, source);
}

static void match_assembly(const char *source, const char *chip, const char *assembly)
{
    char heading[MAX_LINE];
    snprintf(heading, sizeof(heading), "# on %s\n", chip);

    const char *start = strstr(source, heading);
    if (!start)
        return;

    const char *end = strstr(start + 1, "# on ");
    char *directives = end ? strndup(start, end - start) : strdup(start);
    char argument[MAX_LINE];
    const char *unmet = find_unmet(directives, assembly, argument);

    if (unmet) {
        fputs(assembly, stderr);
        FAIL("%s: %s: %s", chip, unmet, argument);
    }
    free(directives);
}

static void run_on_chips(const char *source, const struct launch_chip *chips, unsigned count)
{
    const char *at = source;
    char only[MAX_LINE];
    bool is_limited = next_directive(&at, "only", only);

    for (const struct launch_chip *chip = chips; chip < chips + count; chip++) {
        if (is_limited && !strstr(only, chip->name))
            continue;

        char *assembly = launch_and_compare(&(struct launch){
            .make = parse,
            .argument = source,
            .name = "the case",
            .chip = chip,
            .robust = strstr(source, "# with: robust"),
            .several_groups = strstr(source, "# with: groups"),
        });
        match_assembly(source, chip->name, assembly);
        free(assembly);
    }
}

static void run_case(const void *path)
{
    char *source = read_file(path);

    run_on_chips(source, launch_amd_chips, LAUNCH_AMD_CHIPS);
    run_on_chips(source, launch_nv_chips, LAUNCH_NV_CHIPS);
    free(source);
}

TEST_LIST(add_cases)
{
    add_case_files(CASES_FOLDER "/*.ir", run_case);
}
