/* hwcheck-cubin: Scoria's compiler alone on an NVIDIA GPU. See docs/hwcheck-nvidia.md. */
#include "hw/nv/isa/isa.h"
#include "tools/hwcheck/cubin/results.h"
#include "tools/hwcheck/step.h"
#include "util/log.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2,

    /* Later failures get less, to keep the report small. */
    FAILURES_WITH_CODE = 2,
    FAILURES_WITH_WORDS = 20,
};

static const char usage[] =
    "usage: hwcheck-cubin [--model SM] [--results FILE] [--keep FOLDER] STEP...\n"
    "       hwcheck-cubin --list\n"
    "       hwcheck-cubin --replay FILE...\n";

struct check {
    unsigned sm;
    struct gpu *gpu; /* NULL to stop at the model */
    FILE *results;
    const char *folder;

    const struct step *step;
    unsigned passed;
    unsigned failed;
    bool has_lost_gpu;
    bool has_run[NV_OP_COUNT][2]; /* by whether it is the uniform form */
};

static FILE *create_file(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file) {
        log_line("cannot write %s: %s", path, strerror(errno));
        exit(EXIT_FAILURE);
    }
    return file;
}

static void close_file(FILE *file)
{
    bool has_failed = ferror(file);
    if (fclose(file) || has_failed) {
        log_line("cannot write a file: %s", strerror(errno));
        exit(EXIT_FAILURE);
    }
}

static void keep_files(const char *folder, const struct trial *trial)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s/%s.cubin", folder, trial->kernel->name);
    FILE *file = create_file(path);
    fwrite(trial->job.cubin.bytes, 1, trial->job.cubin.size_B, file);
    close_file(file);

    snprintf(path, sizeof(path), "%s/%s.sass", folder, trial->kernel->name);
    file = create_file(path);
    print_code(trial, file);
    close_file(file);
}

static void note_opcodes(struct check *check, const struct cubin_kernel *code)
{
    for (uint32_t at_B = 0; at_B < code->code_B; at_B += NV_INSTR_SIZE_B) {
        struct nv_instr instr;
        const char *reason;

        if (nv_decode((const uint32_t *)code->code + at_B / 4, code->sm, &instr, &reason))
            check->has_run[instr.op][instr.uniform] = true;
    }
}

static void print_opcodes(const struct check *check)
{
    for (unsigned uniform = 0; uniform < 2; uniform++) {
        printf(uniform ? "uniform opcodes:" : "opcodes:");
        for (unsigned op = 0; op < NV_OP_COUNT; op++) {
            if (check->has_run[op][uniform])
                printf(" %s", nv_op_infos[op].name);
        }
        printf("\n");
    }
}

/* `output` is the wrong one, or NULL after a fault. */
static void report_failure(struct check *check, const struct trial *trial, const char *place,
                           const uint64_t *output, const struct fault *fault)
{
    printf("FAILED %s %s on %s: ", check->step->name, trial->kernel->name, place);
    if (output)
        printf("%zu words are wrong\n", count_differences(trial, trial->expected, output));
    else
        printf("%s: %s\n", fault->check, fault->text);

    if (output && check->failed < FAILURES_WITH_WORDS)
        print_differences(trial, trial->expected, output, output == trial->gpu);
    if (trial->code.code && (check->failed < FAILURES_WITH_CODE || check->has_lost_gpu))
        print_code(trial, stdout);
    check->failed++;
}

/* Only code that is right on the model, and ends there, gets to the GPU. */
static void judge(struct check *check, struct trial *trial, struct fault *fault)
{
    const uint64_t *output = trial->model;

    if (check->gpu && !count_differences(trial, trial->expected, output)) {
        output = trial->gpu;
        check->has_lost_gpu = !launch_on_gpu(check->gpu, &trial->job, trial->gpu, fault);
        if (check->has_lost_gpu) {
            report_failure(check, trial, "the GPU", NULL, fault);
            return;
        }
    }

    if (check->results && (!check->gpu || output == trial->gpu))
        write_result(check->results, check->step->name, trial, output);

    if (count_differences(trial, trial->expected, output)) {
        report_failure(check, trial, output == trial->gpu ? "the GPU" : "the model", output, fault);
    } else {
        note_opcodes(check, &trial->code);
        check->passed++;
    }
}

static void check_kernel(const struct kernel *kernel, void *context)
{
    static struct trial trial;
    struct check *check = context;
    struct fault fault = {0};

    if (check->has_lost_gpu)
        return;

    if (trial_start(&trial, kernel, check->sm, &fault))
        judge(check, &trial, &fault);
    else
        report_failure(check, &trial, "the model", NULL, &fault);

    if (check->folder && trial.code.code)
        keep_files(check->folder, &trial);
    trial_finish(&trial);
}

static int run_steps(struct check check, char **names, const char *results_path)
{
    struct gpu gpu = {.description = "model"};

    if (!check.sm) {
        struct fault fault = {0};
        enum gpu_status status = open_gpu(&gpu, &fault);
        if (status != GPU_OPEN) {
            printf("%s: %s\n", fault.check, fault.text);
            return status == GPU_ABSENT ? STEP_ABSENT : EXIT_FAILURE;
        }
        check.gpu = &gpu;
        check.sm = gpu.sm;
    }

    printf("%s, sm_%u\n", gpu.description, check.sm);
    if (results_path) {
        check.results = create_file(results_path);
        write_results_header(check.results, gpu.description, check.sm);
    }

    for (; *names; names++) {
        check.step = find_step(*names);
        check.step->list(check_kernel, &check);
    }

    if (check.results)
        close_file(check.results);
    print_opcodes(&check);
    printf("%u passed, %u failed\n", check.passed, check.failed);

    /* libcuda's handlers at exit could wait for the kernel. */
    if (gpu.is_hung)
        _exit(STEP_HUNG);
    return check.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int replay_files(char **paths)
{
    bool reproduces = true;
    for (; *paths; paths++)
        reproduces &= replay_results(*paths);
    return reproduces ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool parse_sm(const char *text, unsigned *sm)
{
    char *end;
    *sm = MIN(strtoul(text, &end, 10), UINT8_MAX);
    if (!*end && isa_of_sm(*sm, &(enum compiler_isa){0}))
        return true;

    log_line("--model is \"%s\"; valid are 75, 86, 89 and 90", text);
    return false;
}

static bool are_steps(char **names)
{
    for (; *names; names++) {
        if (!find_step(*names)) {
            log_line("there is no step \"%s\"; --list names them", *names);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"list", no_argument, NULL, 'l'},        {"replay", no_argument, NULL, 'p'},
        {"model", required_argument, NULL, 'm'}, {"results", required_argument, NULL, 'r'},
        {"keep", required_argument, NULL, 'k'},  {0},
    };
    struct check check = {0};
    const char *results_path = NULL;
    bool replays = false;
    bool is_valid = true;

    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'l') {
            for (size_t i = 0; i < STEP_COUNT; i++)
                puts(steps[i].name);
            return EXIT_SUCCESS;
        }

        if (option == 'p')
            replays = true;
        else if (option == 'r')
            results_path = optarg;
        else if (option == 'k')
            check.folder = optarg;
        else
            is_valid &= option == 'm' && parse_sm(optarg, &check.sm);
    }

    char **operands = argv + optind;
    if (!is_valid || !*operands || (!replays && !are_steps(operands))) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    return replays ? replay_files(operands) : run_steps(check, operands, results_path);
}
