#include "tools/hwcheck/cubin/results.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define HEADING "scoria-results 1"
#define MAX_LINE_B 256
#define MAX_FIELDS 4

/* Of the input too, so that it changes with whatever decides the results. */
static uint64_t digest(const struct trial *trial)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < 2 * BUFFER_WORDS; i++) {
        uint64_t state = sum ^ (i % 2 ? trial->expected : trial->job.input)[i / 2];
        sum = random_next(&state);
    }
    return sum;
}

void write_results_header(FILE *file, const char *source, unsigned sm)
{
    fprintf(file, HEADING "\nsource %s\nsm %u\n", source, sm);
}

void write_result(FILE *file, const char *step, const struct trial *trial, const uint64_t *output)
{
    fprintf(file, "kernel %s %s %016" PRIx64 "\n", step, trial->kernel->name, digest(trial));

    for (size_t i = 0; i < BUFFER_WORDS; i++) {
        if (output[i] != trial->expected[i])
            fprintf(file, "word %zu %016" PRIx64 "\n", i, output[i]);
    }
    fflush(file);
}

/* ---- Replaying ---- */

struct replay {
    const char *path;
    FILE *file;
    unsigned line_number;
    char line[MAX_LINE_B];
    char *fields[MAX_FIELDS + 1];
    unsigned field_count; /* 0 at the end of the file */

    unsigned sm;
    bool has_found_kernel;
    unsigned kernels;
    unsigned failures;
};

static bool refuse(struct replay *r, const char *reason)
{
    printf("%s:%u: %s\n", r->path, r->line_number, reason);
    r->failures++;
    return false;
}

static void next_line(struct replay *r)
{
    r->field_count = 0;

    while (!r->field_count && fgets(r->line, sizeof(r->line), r->file)) {
        char *rest;
        r->line_number++;

        for (char *field = strtok_r(r->line, " \r\n", &rest); field && r->field_count <= MAX_FIELDS;
             field = strtok_r(NULL, " \r\n", &rest))
            r->fields[r->field_count++] = field;
    }
}

static bool is_line(const struct replay *r, const char *keyword, unsigned field_count)
{
    return r->field_count == field_count && strcmp(r->fields[0], keyword) == 0;
}

static bool parse_number(const char *text, int base, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, base);
    return !errno && !*end;
}

/* Reads the lines after a kernel's into the trial, as what the GPU gave. */
static bool read_words(struct replay *r, struct trial *trial)
{
    memcpy(trial->gpu, trial->expected, LAUNCH_BUFFER_B);

    for (next_line(r); is_line(r, "word", 3); next_line(r)) {
        uint64_t index;
        if (!parse_number(r->fields[1], 10, &index) || index >= BUFFER_WORDS ||
            !parse_number(r->fields[2], 16, &trial->gpu[index]))
            return refuse(r, "expected `word INDEX VALUE`");
    }
    return true;
}

static void replay_kernel(const struct kernel *kernel, void *context)
{
    static struct trial trial;
    struct replay *r = context;
    struct fault fault = {0};
    uint64_t recorded;

    if (r->has_found_kernel || strcmp(kernel->name, r->fields[2]) != 0)
        return;
    r->has_found_kernel = true;
    r->kernels++;

    if (!trial_start(&trial, kernel, r->sm, &fault)) {
        refuse(r, fault.text);
    } else if (!parse_number(r->fields[3], 16, &recorded) || recorded != digest(&trial)) {
        refuse(r, "the kernel or its input has changed since this result");
    } else if (read_words(r, &trial) && count_differences(&trial, trial.gpu, trial.model)) {
        printf("%s: the model does not reproduce %s\n", r->path, kernel->name);
        print_differences(&trial, trial.gpu, trial.model, true);
        r->failures++;
    }
    trial_finish(&trial);
}

static bool read_header(struct replay *r)
{
    next_line(r);
    if (!is_line(r, "scoria-results", 2) || strcmp(r->fields[1], "1") != 0)
        return refuse(r, "expected `" HEADING "`");

    next_line(r);
    if (r->field_count < 2 || strcmp(r->fields[0], "source") != 0)
        return refuse(r, "expected `source` and where the results are from");

    uint64_t sm;
    next_line(r);
    if (!is_line(r, "sm", 2) || !parse_number(r->fields[1], 10, &sm) || sm > UINT8_MAX ||
        !isa_of_sm(sm, &(enum compiler_isa){0}))
        return refuse(r, "expected `sm` and 75, 86, 89 or 90");

    r->sm = sm;
    next_line(r);
    return true;
}

bool replay_results(const char *path)
{
    struct replay r = {.path = path, .file = fopen(path, "r")};
    if (!r.file)
        return refuse(&r, strerror(errno));

    if (read_header(&r) && !r.field_count)
        refuse(&r, "the file has no results");

    while (r.field_count && !r.failures) {
        const struct step *step = is_line(&r, "kernel", 4) ? find_step(r.fields[1]) : NULL;

        r.has_found_kernel = false;
        if (step)
            step->list(replay_kernel, &r);
        if (!r.has_found_kernel)
            refuse(&r, "expected `kernel STEP NAME DIGEST`, with a known step and name");
    }

    fclose(r.file);
    if (!r.failures)
        printf("%s: the model reproduces %u kernels\n", path, r.kernels);
    return !r.failures;
}
