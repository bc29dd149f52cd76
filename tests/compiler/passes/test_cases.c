/* Runs each file of cases/: IR, with comments that say what to do with it. Every case must also
 * leave the same memory before and after its passes (see world.h).
 *
 *     # run: PASS...          the passes; without this line, preprocess and postprocess
 *     # has: A ... B          the result matches these regular expressions, in this order
 *     # lacks: A ... B        it does not
 *     # count: N A            it has N lines that match
 *     # needs: SWITCH         with this SCORIA_DEBUG switch, the above fails but the result is
 * right # with: robust          or `plain` for the plain target, or `undefined` for a shader that
 *                             cannot run before its passes */
#include "compiler/ir/text.h"
#include "compiler/opt/passes.h"
#include "compiler/opt/pipeline.h"
#include "tests/compiler/passes/world.h"
#include "tests/harness/check.h"

#include <glob.h>
#include <regex.h>
#include <stdlib.h>

#define MAX_LINE 256
#define GAP " ... "

static const struct {
    const char *name;
    void (*run)(struct ir_shader *shader);
} passes[] = {
    {"infer_access", infer_access},     {"simplify_control_flow", simplify_control_flow},
    {"unroll_loops", unroll_loops},     {"simplify_barriers", simplify_barriers},
    {"move_code", move_code},           {"preprocess", preprocess},
    {"postprocess", world_postprocess},
};

/* Copies the argument of the next directive with this name, and moves past it. */
static bool next_directive(const char **text, const char *name, char *argument)
{
    char start[MAX_LINE];
    snprintf(start, sizeof(start), "# %s: ", name);

    const char *found = strstr(*text, start);
    if (!found)
        return false;

    *text = found + strlen(start);
    snprintf(argument, MAX_LINE, "%.*s", (int)strcspn(*text, "\n"), *text);
    return true;
}

/* The end of the first match, or NULL. */
static const char *find(const char *text, const char *pattern)
{
    regex_t regex;
    regmatch_t match;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE))
        FAIL("bad pattern: %s", pattern);

    bool found = regexec(&regex, text, 1, &match, 0) == 0;
    regfree(&regex);
    return found ? text + match.rm_eo : NULL;
}

static bool matches_in_order(const char *text, const char *patterns)
{
    while (text && *patterns) {
        const char *gap = strstr(patterns, GAP);
        int length = (int)(gap ? (size_t)(gap - patterns) : strlen(patterns));
        char pattern[MAX_LINE];
        snprintf(pattern, sizeof(pattern), "%.*s", length, patterns);

        text = find(text, pattern);
        patterns += length + (gap ? strlen(GAP) : 0);
    }
    return text;
}

static bool has_count(const char *text, const char *argument)
{
    char *pattern;
    long left = strtol(argument, &pattern, 10);
    while ((text = find(text, pattern + 1))) {
        text += strcspn(text, "\n");
        left--;
    }
    return left == 0;
}

/* Returns the name of a directive that does not hold, and leaves its argument; or NULL. */
static const char *find_unmet(const char *source, const char *result, char *argument)
{
    for (const char *at = source; next_directive(&at, "has", argument);) {
        if (!matches_in_order(result, argument))
            return "has";
    }
    for (const char *at = source; next_directive(&at, "lacks", argument);) {
        if (matches_in_order(result, argument))
            return "lacks";
    }
    for (const char *at = source; next_directive(&at, "count", argument);) {
        if (!has_count(result, argument))
            return "count";
    }
    return NULL;
}

static struct ir_shader *parse(struct compile *compile, const void *source)
{
    return ir_parse(compile, source);
}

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

static char *read_file(const char *path)
{
    char *text = NULL;
    size_t size_B = 0;
    FILE *file = fopen(path, "r");
    CHECK(file && getdelim(&text, &size_B, '\0', file) > 0);
    fclose(file);
    return text;
}

static void run_case(const void *path)
{
    char *source = read_file(path);
    struct world_case test = {
        .target = strstr(source, "# with: plain") ? &world_plain_target : &world_rich_target,
        .robust = strstr(source, "# with: robust"),
        .runs_only_after = strstr(source, "# with: undefined"),
        .make = parse,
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
    static glob_t files;
    if (glob(CASES_FOLDER "/*.ir", 0, NULL, &files))
        FAIL("no cases in %s", CASES_FOLDER);

    for (size_t i = 0; i < files.gl_pathc; i++)
        check_add(strrchr(files.gl_pathv[i], '/') + 1, run_case, files.gl_pathv[i]);
}
