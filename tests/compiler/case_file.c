#include "tests/compiler/case_file.h"

#include "compiler/ir/text.h"
#include "tests/harness/check.h"
#include "util/file.h"

#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_CASE_B (1 << 20)
#define GAP " ... "

bool next_directive(const char **text, const char *name, char *argument)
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

const char *find_unmet(const char *source, const char *result, char *argument)
{
    CHECK(strstr(source, "# has: ") || strstr(source, "# lacks: ") || strstr(source, "# count: "));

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

struct ir_shader *parse_case(struct compile *compile, const void *source)
{
    return ir_parse(compile, source);
}

char *read_file(const char *path)
{
    size_t size_B;
    char *text = file_read(path, MAX_CASE_B, &size_B);
    CHECK(text && size_B);
    return text;
}

void add_case_files(const char *pattern, void (*run)(const void *path))
{
    static glob_t files;
    if (glob(pattern, 0, NULL, &files))
        FAIL("no file matches %s", pattern);

    for (size_t i = 0; i < files.gl_pathc; i++)
        check_add(strrchr(files.gl_pathv[i], '/') + 1, run, files.gl_pathv[i]);
}
