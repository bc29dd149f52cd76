/* What the runner and the program of a step agree on.
 *
 * A step starts in the folder of the check. Its standard output and error go to one file. */
#ifndef TOOLS_HWCHECK_STEP_H
#define TOOLS_HWCHECK_STEP_H

#include "util/clock.h"
#include "util/setting.h"

/* Exit statuses, besides 0 for a pass. Any other is a failure. */
#define STEP_HUNG 124  /* the driver gave up on the GPU before the runner's limit */
#define STEP_ABSENT 77 /* something that it needs is not here; its last line says what */

/* A line that starts with this is in the report even if the step passes. */
#define STEP_NOTE "note: "

/* The rest of a line that starts with this is the last argument of a step that asks for it. */
#define STEP_RESULT "result: "

static inline double now_s(void)
{
    return (double)read_clock_ns(CLOCK_MONOTONIC) / NS_PER_S;
}

/* A preloaded model looks like a GPU to every driver. */
static inline bool is_model_preloaded(void)
{
    const char *preloaded = setting_text("LD_PRELOAD");
    return preloaded && strstr(preloaded, "scoria_model");
}

static inline bool is_model_run(void)
{
    return setting_text("SCORIA_DEVICE") || is_model_preloaded();
}

#endif
