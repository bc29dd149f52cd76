/* The report. Each part reaches the disk before the next step starts, so that it survives a step
 * that takes the machine down. */
#ifndef TOOLS_HWCHECK_RUNNER_REPORT_H
#define TOOLS_HWCHECK_RUNNER_REPORT_H

#include "tools/hwcheck/runner/process.h"

#include <stdio.h>

struct report {
    FILE *file;
    int kernel_log; /* -1 if it is not being read */
    unsigned failure_count;
};

struct report report_open(const char *path);
void report_close(struct report *report);

/* Writes to the report and to standard output. */
void report_say(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);

/* Describes the machine, and follows the kernel's messages from now on if the user may. */
void report_system(struct report *report);
void report_follow_kernel(struct report *report);

/* A step's line has its name, and then one of the other two. */
void report_name(struct report *report, const char *name);
void report_not_run(struct report *report, const char *reason);
void report_outcome(struct report *report, const struct outcome *outcome);

/* The rest of the first line of `text` that starts with `prefix`, up to the text's end, or NULL. */
const char *find_line(const char *text, const char *prefix);
int line_length(const char *line);

#endif
