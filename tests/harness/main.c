/* Runs the tests of a program, each in a process of its own. */
#include "tests/harness/check.h"

#include <stdio.h>
#include <stdlib.h>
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

void check_add(const char *name, void (*run)(const void *argument), const void *argument)
{
    struct test *grown = reallocarray(tests, test_count + 1, sizeof(*tests));
    CHECK(grown);
    tests = grown;
    tests[test_count++] = (struct test){strdup(name), run, argument};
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
