#include "tools/hwcheck/runner/report.h"

#include "tools/hwcheck/step.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <gnu/libc-version.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#define NAME_COLUMNS 58

/* How much of a text is kept. Later failures mostly repeat the first, and get less. */
#define FULL_FAILURES 3
#define FULL_EXCERPT_B 32768
#define SHORT_EXCERPT_B 2048

#define KERNEL_RECORD_B 8192
#define MAX_KERNEL_LINES 20

static const struct system_fact {
    const char *pattern; /* of files */
    const char *prefix;  /* of the line that is wanted from each */
} system_facts[] = {
    {"build.txt", "Scoria: "},
    {"build.txt", "Needs: "},
    {"/etc/os-release", "PRETTY_NAME="},
    {"/proc/cpuinfo", "model name\t: "},
    {"/proc/meminfo", "MemTotal:"},
    {"/proc/driver/nvidia/version", "NVRM version: "},
    {"/proc/driver/nvidia/gpus/*/information", "Model:"},
    {"/proc/driver/nvidia/gpus/*/information", "GPU Firmware:"},
    {"/sys/class/drm/renderD*/device/uevent", "DRIVER="},
    {"/sys/class/drm/renderD*/device/uevent", "PCI_ID="},
};

static const char *const node_patterns[] = {"/dev/nvidia*", "/dev/dri/renderD*"};
static const char *const setting_prefixes[] = {
    "SCORIA_DEVICE=", "SCORIA_DEBUG=",        "SCORIA_MODEL", "VK_",
    "LD_PRELOAD=",    "CUDA_VISIBLE_DEVICES="};
static const char *const kernel_drivers[] = {"NVRM", "nvidia", "nouveau", "amdgpu", "[drm"};

int line_length(const char *line)
{
    return (int)strcspn(line, "\n");
}

static const char *next_line(const char *text)
{
    const char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}

const char *find_line(const char *text, const char *prefix)
{
    for (const char *line = text; *line; line = next_line(line)) {
        if (!strncmp(line, prefix, strlen(prefix)))
            return line + strlen(prefix);
    }
    return NULL;
}

struct report report_open(const char *path)
{
    struct report report = {.file = fopen(path, "we"), .kernel_log = -1};
    if (!report.file)
        give_up("write the report (--report names another file)");
    return report;
}

void report_close(struct report *report)
{
    if (report->kernel_log >= 0)
        close(report->kernel_log);
    if (ferror(report->file) || fclose(report->file))
        give_up("write the report");
}

void report_say(struct report *report, const char *format, ...)
{
    FILE *const files[] = {report->file, stdout};
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        va_list arguments;
        va_start(arguments, format);
        vfprintf(files[i], format, arguments);
        va_end(arguments);
        fflush(files[i]);
    }
}

static void report_fact(struct report *report, const struct system_fact *fact)
{
    glob_t files = {0};
    glob(fact->pattern, 0, NULL, &files);

    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *text = read_text(files.gl_pathv[i]);
        const char *value = find_line(text, fact->prefix);
        if (value)
            fprintf(report->file, "%s: %s%.*s\n", files.gl_pathv[i], fact->prefix,
                    line_length(value), value);
        free(text);
    }
    globfree(&files);
}

static void report_nodes(struct report *report, const char *pattern)
{
    glob_t nodes = {0};
    if (glob(pattern, 0, NULL, &nodes))
        fprintf(report->file, "%s: none\n", pattern);

    for (size_t i = 0; i < nodes.gl_pathc; i++)
        fprintf(report->file, "%s: %s\n", nodes.gl_pathv[i],
                access(nodes.gl_pathv[i], R_OK | W_OK) ? strerror(errno) : "may be opened");
    globfree(&nodes);
}

void report_system(struct report *report)
{
    struct utsname system;
    uname(&system);
    fprintf(report->file, "%s %s on %s, glibc %s, user %u\n", system.sysname, system.release,
            system.machine, gnu_get_libc_version(), geteuid());

    for (size_t i = 0; i < ARRAY_LENGTH(system_facts); i++)
        report_fact(report, &system_facts[i]);
    for (size_t i = 0; i < ARRAY_LENGTH(node_patterns); i++)
        report_nodes(report, node_patterns[i]);

    for (char **variable = environ; *variable; variable++) {
        for (size_t i = 0; i < ARRAY_LENGTH(setting_prefixes); i++) {
            if (find_line(*variable, setting_prefixes[i]))
                fprintf(report->file, "%s\n", *variable);
        }
    }
}

void report_follow_kernel(struct report *report)
{
    report->kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (report->kernel_log >= 0)
        lseek(report->kernel_log, 0, SEEK_END);
    else
        fprintf(report->file, "/dev/kmsg: %s\n", strerror(errno));
}

static bool is_from_gpu_driver(const char *record)
{
    for (size_t i = 0; i < ARRAY_LENGTH(kernel_drivers); i++) {
        if (strstr(record, kernel_drivers[i]))
            return true;
    }
    return false;
}

static void report_kernel_messages(struct report *report)
{
    unsigned count = 0;
    while (report->kernel_log >= 0) {
        char record[KERNEL_RECORD_B];
        ssize_t length = read(report->kernel_log, record, sizeof(record) - 1);
        if (length <= 0)
            return;

        record[length] = '\0';
        if (is_from_gpu_driver(record) && count++ < MAX_KERNEL_LINES)
            fprintf(report->file, "    kernel: %.*s\n", line_length(record), record);
    }
}

static void write_lines(FILE *file, const char *start, const char *end)
{
    for (const char *line = start; line < end; line = next_line(line))
        fprintf(file, "    | %.*s\n", (int)MIN(line_length(line), end - line), line);
}

/* Keeps a long text's start, which shows the setting up, and its end, which shows the failure. */
static void write_excerpt(FILE *file, const char *title, const char *text, size_t limit_B)
{
    size_t size_B = strlen(text);
    const char *rest = text;
    fprintf(file, "    %s:%s\n", title, size_B ? "" : " none");

    if (size_B > limit_B) {
        write_lines(file, text, text + limit_B / 2);
        fprintf(file, "    (%zu bytes are left out)\n", size_B - limit_B);
        rest = text + size_B - limit_B / 2;
    }
    write_lines(file, rest, text + size_B);
}

static const char *last_line(const char *text)
{
    while (*next_line(text))
        text = next_line(text);
    return text;
}

void report_name(struct report *report, const char *name)
{
    report_say(report, "%-*s ", NAME_COLUMNS, name);
    fsync(fileno(report->file));
}

void report_not_run(struct report *report, const char *reason)
{
    report_say(report, "not run: %.*s\n", line_length(reason), reason);
}

void report_outcome(struct report *report, const struct outcome *outcome)
{
    if (outcome->verdict == VERDICT_NOT_RUN) {
        report_not_run(report, last_line(outcome->output));
        return;
    }

    if (outcome->verdict == VERDICT_PASSED) {
        report_say(report, "passed %6.2f s\n", outcome->time_s);
        for (const char *note = find_line(outcome->output, STEP_NOTE); note;
             note = find_line(next_line(note), STEP_NOTE))
            report_say(report, "    %.*s\n", line_length(note), note);
    } else {
        report_say(report, "%s %6.2f s, %s\n",
                   outcome->verdict == VERDICT_HUNG ? "HUNG  " : "FAILED", outcome->time_s,
                   outcome->ending);

        bool is_full = report->failure_count++ < FULL_FAILURES || outcome->verdict == VERDICT_HUNG;
        size_t limit_B = is_full ? FULL_EXCERPT_B : SHORT_EXCERPT_B;
        write_excerpt(report->file, "output", outcome->output, limit_B);
        write_excerpt(report->file, "ioctls", outcome->ioctls, limit_B);
    }

    report_kernel_messages(report);
}
