/* Runs each file of cases/: IR, with comments that say what to do with it. Every case must also
 * leave the same memory before and after its passes (see world.h). Besides those of case_file.h:
 *
 *     # run: PASS...    the passes; without this line, preprocess and postprocess
 *     # needs: SWITCH   with this SCORIA_DEBUG switch, a pattern fails but the result is right
 *     # with: robust    or `plain` for the plain target, or `undefined` for a shader that cannot
 *                       run before its passes; `robust, exact` for robustBufferAccess2 */
#include "compiler/opt/passes.h"
#include "compiler/opt/pipeline.h"
#include "tests/compiler/case_file.h"
#include "tests/compiler/passes/world.h"
#include "tests/harness/check.h"

#include <stdlib.h>

static const struct {
    const char *name;
    void (*run)(struct ir_shader *shader);
} passes[] = {
    {"infer_access", infer_access},     {"simplify_control_flow", simplify_control_flow},
    {"unroll_loops", unroll_loops},     {"simplify_barriers", simplify_barriers},
    {"move_code", move_code},           {"preprocess", preprocess},
    {"postprocess", world_postprocess},
};

static void run_passes(struct ir_shader *shader, const void *source)
{
    const char *at = source;
    char names[MAX_LINE] = "preprocess postprocess";
    next_directive(&at, "run", names);

    for (const char *name = strtok(names, " "); name; name = strtok(NULL, " ")) {
        size_t i = 0;
        while (i < ARRAY_LENGTH(passes) && strcmp(passes[i].name, name) != 0)
            i++;
        if (i == ARRAY_LENGTH(passes))
            FAIL("no pass is called %s", name);

        passes[i].run(shader);
        ir_after_pass(shader, name);
    }
}

static void run_case(const void *path)
{
    char *source = read_file(path);
    struct world_case test = {
        .name = path,
        .plain = strstr(source, "# with: plain"),
        .robust = strstr(source, "# with: robust"),
        .exact = strstr(source, "# with: robust, exact"),
        .runs_only_after = strstr(source, "# with: undefined"),
        .make = parse_case,
        .transform = run_passes,
        .argument = source,
    };

    char argument[MAX_LINE];
    char *result = world_compare(&test);
    const char *unmet = find_unmet(source, result, argument);
    if (unmet) {
        fputs(result, stderr);
        FAIL("%s: %s", unmet, argument);
    }
    free(result);

    char name[MAX_LINE];
    for (const char *at = source; next_directive(&at, "needs", name);) {
        CHECK(setenv("SCORIA_DEBUG", name, true) == 0);
        result = world_compare(&test);
        if (!find_unmet(source, result, argument))
            FAIL("the case also passes with %s", name);
        free(result);
    }
    free(source);
}

TEST_LIST(add_cases)
{
    add_case_files(CASES_FOLDER "/*.ir", run_case);
}
