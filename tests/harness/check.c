#include "tests/harness/check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_LIMIT_S 300

struct test {
    char *name;
    void (*run)(const void *argument);
    const void *argument;
};

static struct test *tests;
static size_t test_count;
static int real_stderr = -1;
static char captured[1 << 20];

void check_add(const char *name, void (*run)(const void *argument), const void *argument)
{
    struct test *grown = reallocarray(tests, test_count + 1, sizeof(*tests));
    CHECK(grown);
    tests = grown;
    tests[test_count++] = (struct test){strdup(name), run, argument};
}

void check_fail(const char *file, int line, const char *format, ...)
{
    if (real_stderr >= 0)
        fputs(check_end_capture(), stderr);

    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

void check_equal(const char *file, int line, const char *text, uint64_t actual, uint64_t expected)
{
    if (actual != expected)
        check_fail(file, line, "%s is %#" PRIx64 ", not %#" PRIx64, text, actual, expected);
}

void check_contains(const char *file, int line, const char *text, const char *part)
{
    if (!strstr(text, part))
        check_fail(file, line, "\"%s\" is missing from:\n%s", part, text);
}

void check_begin_capture(void)
{
    int file = memfd_create("stderr", 0);
    CHECK(file >= 0);
    real_stderr = dup(STDERR_FILENO);
    dup2(file, STDERR_FILENO);
    close(file);
}

const char *check_end_capture(void)
{
    ssize_t length = pread(STDERR_FILENO, captured, sizeof(captured) - 1, 0);
    captured[MAX(length, 0)] = '\0';
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    real_stderr = -1;
    return captured;
}

/* SplitMix64. */
uint64_t check_random(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15;
    uint64_t mixed = *state;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

static bool is_selected(const struct test *test, int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strstr(test->name, argv[i]))
            return true;
    }
    return argc == 1;
}

static bool passes(const struct test *test)
{
    fflush(stdout);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        /* Standard output carries the results alone. */
        dup2(STDERR_FILENO, STDOUT_FILENO);
        alarm(TIME_LIMIT_S);
        test->run(test->argument);
        exit(EXIT_SUCCESS);
    }

    int status;
    CHECK(waitpid(child, &status, 0) == child);
    if (WIFSIGNALED(status))
        fprintf(stderr, "%s: %s\n", test->name, strsignal(WTERMSIG(status)));
    return status == 0;
}

int main(int argc, char **argv)
{
    unsigned run = 0;
    unsigned failed = 0;
    for (size_t i = 0; i < test_count; i++) {
        if (!is_selected(&tests[i], argc, argv))
            continue;
        bool passed = passes(&tests[i]);
        failed += !passed;
        printf("%s %u - %s\n", passed ? "ok" : "not ok", ++run, tests[i].name);
    }
    printf("1..%u\n", run);
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
