#include "tools/scoria/dumps.h"

#include "tools/scoria/tool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define MESSAGE_START "scoria: "

/* How the compiler starts a dump of the IR, and one of the machine IR. */
static const char *const headings[] = {"# After ", "; machine IR after "};

static int saved_stderr;

void dumps_begin(void)
{
    int memory = memfd_create("dumps", MFD_CLOEXEC);
    saved_stderr = dup(STDERR_FILENO);
    if (memory < 0 || saved_stderr < 0 || dup2(memory, STDERR_FILENO) < 0)
        fail(STATUS_FAILURE, "cannot keep the compiler's output: %s", strerror(errno));
    close(memory);
}

char *dumps_end(void)
{
    off_t size_B = lseek(STDERR_FILENO, 0, SEEK_END);
    char *text = calloc(MAX(size_B, 0) + 1, 1);
    bool is_read = text && pread(STDERR_FILENO, text, size_B, 0) == size_B;

    dup2(saved_stderr, STDERR_FILENO);
    close(saved_stderr);
    if (!is_read)
        fail(STATUS_FAILURE, "cannot read the compiler's output: %s", strerror(errno));
    return text;
}

const char *dumps_find_error(char *text)
{
    const char *error = NULL;

    for (const char *line; (line = strsep(&text, "\n"));) {
        if (!strncmp(line, MESSAGE_START, strlen(MESSAGE_START)))
            error = line + strlen(MESSAGE_START);
    }
    return error;
}

/* The name of the pass, if the line starts a dump. */
static const char *pass_of(const char *line)
{
    for (size_t i = 0; i < ARRAY_LENGTH(headings); i++) {
        if (!strncmp(line, headings[i], strlen(headings[i])))
            return line + strlen(headings[i]);
    }
    return NULL;
}

static bool is_wanted(const char *pass, const char *wanted)
{
    return !strcasecmp(pass, wanted) || !strcasecmp(wanted, "all");
}

void dumps_print_after(char *text, const char *wanted, json_object *passes)
{
    bool is_printing = false;

    for (const char *line; (line = strsep(&text, "\n"));) {
        const char *pass = pass_of(line);
        if (pass) {
            is_printing = is_wanted(pass, wanted);
            json_object_object_add(passes, pass, NULL);
        }
        if (is_printing)
            puts(line);
    }
}

void dumps_check_pass(const char *wanted, json_object *passes)
{
    char *names = format_text("all");
    bool has_run = false;
    json_object_iter pass;

    json_object_object_foreachC (passes, pass) {
        char *longer = format_text("%s, %s", names, pass.key);
        free(names);
        names = longer;
        has_run |= is_wanted(pass.key, wanted);
    }

    if (!has_run && json_object_object_length(passes))
        fail(STATUS_BAD_INPUT, "no pass '%s' ran; valid are %s", wanted, names);
    free(names);
}
