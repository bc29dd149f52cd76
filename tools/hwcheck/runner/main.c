/* Climbs the ladder and writes the report. This process never opens a GPU, so it outlives whatever
 * a step does to one. */
#include "tools/hwcheck/runner/report.h"
#include "tools/hwcheck/step.h"

#include <getopt.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* No step starts that could end after this. With the wait for a killed one, it is under 8 min. */
#define TOTAL_LIMIT_S 465
#define DEFAULT_MODEL "navi21"
#define USAGE_STATUS 2

struct options {
    const char *report_path;
    unsigned step_limit_s; /* 0 for each step's own */
};

struct climb {
    struct report report;
    const char *report_folder;
    double deadline_s;
    bool is_model_asked_for;
    const char *stop_reason; /* NULL while it goes on */
    unsigned counts[VERDICT_NOT_RUN + 1];

    /* For each row of the ladder: NULL unless it passed, and then its result, which may be empty.
     */
    char **results;
};

static _Noreturn void print_usage(FILE *file, int status)
{
    fputs("usage: hwcheck [--report FILE] [--step-limit SECONDS]\n"
          "Checks Scoria on this machine's GPU, or on the model that SCORIA_DEVICE names.\n"
          "  --report FILE         by default hwcheck-report.txt\n"
          "  --step-limit SECONDS  replaces each step's own time limit; 1 to 400\n",
          file);
    exit(status);
}

static unsigned parse_limit(const char *text)
{
    const long longest_s = 400;
    char *end;
    long limit_s = strtol(text, &end, 10);
    if (*end || limit_s < 1 || limit_s > longest_s)
        print_usage(stderr, USAGE_STATUS);
    return limit_s;
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"report", required_argument, NULL, 'r'},
        {"step-limit", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct options options = {.report_path = "hwcheck-report.txt"};

    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (letter == 'r')
            options.report_path = optarg;
        else if (letter == 's')
            options.step_limit_s = parse_limit(optarg);
        else if (letter == 'h')
            print_usage(stdout, EXIT_SUCCESS);
        else
            print_usage(stderr, USAGE_STATUS);
    }

    if (optind < argc)
        print_usage(stderr, USAGE_STATUS);
    return options;
}

static void enter_own_folder(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program || chdir(dirname(program)))
        give_up("enter the folder of the check");
    free(program);
}

static bool machine_has_gpu(void)
{
    glob_t nodes = {0};
    bool found = !glob("/dev/{nvidiactl,dri/renderD*}", GLOB_BRACE, NULL, &nodes);
    globfree(&nodes);
    return found;
}

static const char *result_of(const struct climb *climb, const char *name)
{
    for (size_t i = 0; i < ladder_length; i++) {
        if (ladder[i].name && !strcmp(ladder[i].name, name))
            return climb->results[i];
    }
    return NULL;
}

/* Reports a step as not run if something stands in its way. */
static bool may_start(struct climb *climb, const struct step *step)
{
    if (!climb->stop_reason && now_s() + step->limit_s > climb->deadline_s)
        climb->stop_reason = "the time is up";

    char reason[128];
    if (climb->stop_reason)
        snprintf(reason, sizeof(reason), "%s", climb->stop_reason);
    else if (step->uses_vendor && climb->is_model_asked_for)
        snprintf(reason, sizeof(reason), "needs a GPU and its vendor's software");
    else if (step->needs && !result_of(climb, step->needs))
        snprintf(reason, sizeof(reason), "needs %s", step->needs);
    else
        return true;

    report_not_run(&climb->report, reason);
    climb->counts[VERDICT_NOT_RUN]++;
    return false;
}

static void record(struct climb *climb, const struct outcome *outcome)
{
    report_outcome(&climb->report, outcome);
    climb->counts[outcome->verdict]++;
    if (outcome->verdict == VERDICT_HUNG)
        climb->stop_reason = "a step hung";
}

static struct outcome start_step(const struct climb *climb, const struct step *step)
{
    const char *given = step->takes_result ? result_of(climb, step->needs) : NULL;
    if (!step->results_prefix)
        return process_run(step, (const char *[]){step->program, step->name, given, NULL});

    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%s%s.txt", climb->report_folder, step->results_prefix,
             step->name);
    return process_run(step,
                       (const char *[]){step->program, "--results", path, step->name, given, NULL});
}

/* Returns what `results` holds for the step. */
static char *run_step(struct climb *climb, const struct step *step)
{
    char title[256];
    snprintf(title, sizeof(title), "%s%s", step->results_prefix ? step->results_prefix : "",
             step->name);
    report_name(&climb->report, title);
    if (!may_start(climb, step))
        return NULL;

    struct outcome outcome = start_step(climb, step);
    record(climb, &outcome);

    char *result = NULL;
    if (outcome.verdict == VERDICT_PASSED) {
        const char *line = find_line(outcome.output, STEP_RESULT);
        result = line ? strndup(line, line_length(line)) : strdup("");
    }

    outcome_free(&outcome);
    return result;
}

static void run_listed_steps(struct climb *climb, struct step step)
{
    struct outcome list = process_run(&step, (const char *[]){step.program, "--list", NULL});
    if (list.verdict == VERDICT_PASSED) {
        char *rest;
        for (step.name = strtok_r(list.output, "\n", &rest); step.name;
             step.name = strtok_r(NULL, "\n", &rest))
            free(run_step(climb, &step));
    } else {
        report_name(&climb->report, step.program);
        record(climb, &list);
    }
    outcome_free(&list);
}

static void run_ladder(struct climb *climb, unsigned step_limit_s)
{
    climb->results = calloc(ladder_length, sizeof(*climb->results));
    if (!climb->results)
        give_up("allocate memory");

    for (size_t i = 0; i < ladder_length; i++) {
        struct step step = ladder[i];
        if (step_limit_s)
            step.limit_s = step_limit_s;

        if (step.name)
            climb->results[i] = run_step(climb, &step);
        else
            run_listed_steps(climb, step);
    }

    for (size_t i = 0; i < ladder_length; i++)
        free(climb->results[i]);
    free(climb->results);
}

static void report_subject(struct report *report)
{
    const char *model = setting_text("SCORIA_DEVICE");
    if (is_model_run())
        report_say(report, "This run is on a MODEL (%s). No result or time is a hardware result.\n",
                   model ? model : "preloaded");
    else
        report_say(report, "This run is on the machine's own GPU.\n");
}

static void begin(struct climb *climb)
{
    report_say(&climb->report, "Scoria's hardware check\n");
    if (!is_model_run() && !machine_has_gpu()) {
        report_say(&climb->report, "There is no /dev/nvidiactl and no /dev/dri/renderD*.\n");
        setenv("SCORIA_DEVICE", DEFAULT_MODEL, true);
    }

    report_subject(&climb->report);
    report_system(&climb->report);
    if (!is_model_run())
        report_follow_kernel(&climb->report);
    report_say(&climb->report, "\n");

    setenv("SCORIA_CACHE", "off", true);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    struct climb climb = {
        .report = report_open(options.report_path),
        .deadline_s = now_s() + TOTAL_LIMIT_S,
        .is_model_asked_for = setting_text("SCORIA_DEVICE") != NULL,
    };

    char report_path[PATH_MAX];
    if (!realpath(options.report_path, report_path))
        give_up("find the report's folder");
    climb.report_folder = dirname(report_path);
    enter_own_folder();

    begin(&climb);
    run_ladder(&climb, options.step_limit_s);

    /* Running out of time is a failure of its own. */
    unsigned passed = climb.counts[VERDICT_PASSED];
    unsigned failed = climb.counts[VERDICT_FAILED] + (climb.stop_reason != NULL);

    report_say(&climb.report, "\n");
    report_subject(&climb.report);
    if (climb.stop_reason)
        report_say(&climb.report, "It stopped early: %s.\n", climb.stop_reason);
    printf("The report is %s\n", options.report_path);
    report_say(&climb.report, "%u not run\n%u passed, %u failed\n", climb.counts[VERDICT_NOT_RUN],
               passed, failed);

    report_close(&climb.report);
    return passed && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
