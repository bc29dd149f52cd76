/* A privileged process ignores every setting that would make it write a file or load code.
 *
 * Only root can make a program that gains rights. But all that a process knows of them is the
 * AT_SECURE that the kernel puts on its stack. So the test traces its own child, and sets that word
 * before the first instruction. The dynamic linker and libc then run as in a setuid program. */
#include "tests/harness/check.h"
#include "tests/harness/process.h"
#include "util/file.h"

#include <elf.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of /proc/PID/stat, counted from 1. It is the address of argc. */
#define START_OF_STACK_FIELD 28
#define MAX_LINE_B 1024

#define CAPTURE "VK_LAYER_SCORIA_capture"
#define TRACE "VK_LAYER_SCORIA_trace"
#define SETTINGS_FILE "vk_layer_settings.txt"

/* What an ordinary process does with one setting. Paths start at its current folder. */
struct effect {
    const char *name;
    const char *variable;
    const char *value;
    const char *layer;
    const char *settings_file; /* its text; the variable, if there is one, names it */

    const char *written;
    const char *printed;
};

static const struct effect effects[] = {
    {"the cache's folder", "SCORIA_CACHE", "chosen", .written = "chosen"},
    {"the folder of all caches", "XDG_CACHE_HOME", "caches", .written = "caches/scoria"},
    {"the home folder", "HOME", "home", .written = "home/.cache/scoria"},
    {"the model's statistics", "SCORIA_MODEL_STATS", "stats", .written = "stats"},
    {"the log of ioctls", "SCORIA_IOCTL_LOG", "log", .written = "log"},
    {"dumps", "SCORIA_DEBUG", "asm", .printed = "s_endpgm"},
    {"the choice of a model", "SCORIA_DEVICE", "ga104", .printed = "ga104"},
    {"the capture's folder", "VK_SCORIA_CAPTURE_FOLDER", "saved", CAPTURE, .written = "saved"},
    {"the trace's file", "VK_SCORIA_TRACE_FILE", "traced", TRACE, .written = "traced"},
    {"the capture's default", .layer = CAPTURE, .written = "scoria-capture"},
    {"the trace's default", .layer = TRACE, .written = "scoria-trace.json"},
    {"a settings file in the current folder", .layer = TRACE,
     .settings_file = "scoria_trace.file = traced", .written = "traced"},
    {"a settings file that is named", "VK_LAYER_SETTINGS_PATH", "named.txt", TRACE,
     .settings_file = "scoria_trace.file = traced", .written = "traced"},
};

static uintptr_t find_stack(pid_t process)
{
    char text[MAX_LINE_B];
    snprintf(text, sizeof(text), "/proc/%d/stat", process);
    FILE *file = fopen(text, "re");
    CHECK(file && fgets(text, sizeof(text), file));
    fclose(file);

    /* The program's name is the second field, and has no spaces. */
    char *rest = text;
    for (unsigned field = 1; field < START_OF_STACK_FIELD; field++)
        CHECK(strsep(&rest, " ") && rest);
    return strtoull(rest, NULL, 10);
}

static long peek(pid_t process, const long *address)
{
    errno = 0;
    long word = ptrace(PTRACE_PEEKDATA, process, address, NULL);
    CHECK_EQUAL(errno, 0);
    return word;
}

/* The stack has argc, the arguments and the environment, each ended by 0, and then pairs of a type
 * and a value. */
static void mark_as_privileged(pid_t process)
{
    long *word = (long *)find_stack(process);
    word += 1 + peek(process, word) + 1;
    while (peek(process, word++))
        continue;

    for (; peek(process, word) != AT_SECURE; word += 2)
        CHECK(peek(process, word) != AT_NULL);
    CHECK_EQUAL(ptrace(PTRACE_POKEDATA, process, word + 1, (void *)1), 0);
}

static _Noreturn void become_subject(const struct effect *effect)
{
    clearenv();
    setenv("VK_LAYER_PATH", LAYER_FOLDER, true);
    if (effect->layer)
        setenv("VK_INSTANCE_LAYERS", effect->layer, true);
    if (effect->variable)
        setenv(effect->variable, effect->value, true);

    CHECK_EQUAL(ptrace(PTRACE_TRACEME, 0, NULL, NULL), 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execl(SUBJECT, SUBJECT, NULL);
    FAIL("cannot run %s", SUBJECT);
}

/* Returns what it printed. */
static const char *run_subject(const struct effect *effect, bool is_privileged)
{
    check_begin_capture();
    pid_t process = fork();
    CHECK(process >= 0);
    if (!process)
        become_subject(effect);

    int status;
    CHECK(waitpid(process, &status, 0) == process && WIFSTOPPED(status));
    if (is_privileged)
        mark_as_privileged(process);
    CHECK_EQUAL(ptrace(PTRACE_DETACH, process, NULL, NULL), 0);
    CHECK(waitpid(process, &status, 0) == process && status == 0);

    const char *output = check_end_capture();
    CHECK_CONTAINS(output, is_privileged ? "privileged, " : "ordinary, ");
    CHECK_CONTAINS(output, effect->layer ? "layered" : "bare");
    return output;
}

static size_t count_files(void)
{
    glob_t found = {0};
    glob("*", 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void try_effect(const void *argument)
{
    const struct effect *effect = argument;
    const char *settings = effect->settings_file;
    const char *settings_path = effect->variable ? effect->value : SETTINGS_FILE;

    CHECK_EQUAL(chdir(process_folder()), 0);
    if (settings)
        CHECK_EQUAL(file_replace(settings_path, settings, strlen(settings), FILE_FOR_OWNER), 0);

    const char *output = run_subject(effect, true);
    CHECK(!effect->printed || !strstr(output, effect->printed));
    CHECK_EQUAL(count_files(), settings ? 1 : 0);

    output = run_subject(effect, false);
    CHECK(!effect->printed || strstr(output, effect->printed));
    CHECK(!effect->written || access(effect->written, F_OK) == 0);
}

TEST_LIST(add_effects)
{
    for (size_t i = 0; i < ARRAY_LENGTH(effects); i++) {
        char name[128];
        snprintf(name, sizeof(name), "a privileged process ignores %s", effects[i].name);
        check_add(name, try_effect, &effects[i]);
    }
}
