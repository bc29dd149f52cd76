/* Gives a kernel that ptxas made to the model's core.
 *
 *   run_sass check SM CODE         lists the instructions that the model would refuse
 *   run_sass weaken SM CODE        takes away each wait and each stall in turn, and prints for both
 *                                  how many there were and how many of the changes it noticed
 *   run_sass run SM CODE DATA      runs 2 workgroups of 128 threads, whose one parameter points to
 *                                  the file's bytes, and prints those as they end up */
#include "hw/nv/occupancy.h"
#include "model/nv/shader/step.h"
#include "tests/sass_core/rig.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    GROUPS = 2,
    THREADS = 128,
    SHARED_B = 4096,
    LOCAL_B = 2048,

    /* Where CUDA's conventions put things in constant bank 0. */
    BLOCK_SIZE_AT = 0,
    STACK_TOP_AT = 0x28,
    PARAMETERS_AT = 0x160,
    SM90_PARAMETERS_AT = 0x210,
};

static size_t read_file(const char *path, void *to, size_t capacity_B)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }

    size_t size_B = fread(to, 1, capacity_B, file);
    fclose(file);
    return size_B;
}

/* Looks at every instruction, whether a run would reach it or not. */
static unsigned count_refusals(struct sass_rig *rig, bool lists)
{
    struct code_cache cache;
    code_cache_init(&cache, &sass_code_format, true, false);
    code_cache_begin(&cache);

    struct code *code =
        code_cache_get(&cache, memory_port(rig->memory, 0), rig->dispatch.program_address,
                       sass_variant(rig->sm, NV_MAX_GPRS), &rig->fault);
    if (!code) {
        fprintf(stderr, "%s\n", rig->fault.text);
        exit(EXIT_FAILURE);
    }

    const struct sass_step *steps = code->steps;
    unsigned count = 0;
    for (uint32_t i = 0; i < code->step_count; i++) {
        count += steps[i].check != NULL;
        if (!steps[i].check || !lists)
            continue;

        char text[MAX_STEP_TEXT_B];
        sass_code_format.print(code, i, text);
        printf("%#x: %s: %s: %s\n", i * NV_INSTR_SIZE_B, text, steps[i].check, steps[i].reason);
    }

    code_cache_finish(&cache);
    return count;
}

static void weaken(struct sass_rig *rig, size_t code_B, bool stalls)
{
    unsigned tried = 0;
    unsigned noticed = 0;

    for (uint32_t *words = rig->code; words < rig->code + code_B / 4; words += NV_INSTR_DWORDS) {
        struct nv_instr instr;
        const char *reason;
        if (!nv_decode(words, rig->sm, &instr, &reason) ||
            (stalls ? instr.schedule.stall <= 1 : !instr.schedule.wait_mask))
            continue;

        uint32_t original[NV_INSTR_DWORDS];
        memcpy(original, words, sizeof(original));
        if (stalls)
            instr.schedule.stall = 1;
        else
            instr.schedule.wait_mask = 0;

        if (nv_encode(&instr, rig->sm, words, &reason)) {
            tried++;
            noticed += count_refusals(rig, false) != 0;
        }
        memcpy(words, original, sizeof(original));
    }
    printf("%u %u\n", tried, noticed);
}

static bool run(struct sass_rig *rig, const char *data_path)
{
    size_t data_B = read_file(data_path, rig->data, sizeof(rig->data));

    rig->constants[BLOCK_SIZE_AT / 4] = THREADS;
    rig->constants[STACK_TOP_AT / 4] = LOCAL_B;
    rig->constants[(rig->sm >= 90 ? SM90_PARAMETERS_AT : PARAMETERS_AT) / 4] =
        SASS_RIG_DATA_ADDRESS;
    rig->dispatch.grid[0] = GROUPS;
    rig->dispatch.block[0] = THREADS;
    rig->dispatch.register_count = NV_MAX_GPRS;
    rig->dispatch.shared_size_B = SHARED_B;
    rig->dispatch.local_size_B = LOCAL_B;

    if (*sass_rig_run(rig)) {
        fprintf(stderr, "%s: %s\n", rig->fault.check, rig->fault.text);
        return false;
    }

    for (size_t i = 0; i < data_B / 4; i++)
        printf("%u\n", rig->data[i]);
    return true;
}

int main(int argc, char **argv)
{
    bool runs = argc == 5 && strcmp(argv[1], "run") == 0;
    if (!runs && (argc != 4 || (strcmp(argv[1], "check") != 0 && strcmp(argv[1], "weaken") != 0))) {
        fputs("usage: run_sass check|weaken SM CODE, or run_sass run SM CODE DATA\n", stderr);
        return EXIT_FAILURE;
    }

    struct sass_rig *rig = sass_rig_create(strtoul(argv[2], NULL, 10), false);
    size_t code_B = read_file(argv[3], rig->code, sizeof(rig->code));
    bool succeeded = true;

    if (runs) {
        succeeded = run(rig, argv[4]);
    } else if (strcmp(argv[1], "check") == 0) {
        count_refusals(rig, true);
    } else {
        weaken(rig, code_B, false);
        weaken(rig, code_B, true);
    }

    sass_rig_destroy(rig);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
