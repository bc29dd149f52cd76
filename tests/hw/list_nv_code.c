/* Lists NVIDIA instructions as `text ; dwords`, for ./dev bench to compare with NVIDIA's tools. The
 * dwords are always our encoder's.
 *
 *   list_nv_code SM          samples of every opcode in every form
 *   list_nv_code SM FILE     the machine code in a file, decoded and encoded again */
#include "tests/hw/nv_samples.h"

#include <stdio.h>
#include <stdlib.h>

static uint32_t address_B;

static void list(const struct nv_instr *instr, unsigned sm)
{
    char text[NV_MAX_INSTR_TEXT_B];
    uint32_t words[NV_INSTR_DWORDS] = {0};
    const char *reason;

    nv_print(instr, sm, address_B, text);
    nv_encode(instr, sm, words, &reason);
    printf("%s ; %08x %08x %08x %08x\n", text, words[0], words[1], words[2], words[3]);
    address_B += NV_INSTR_SIZE_B;
}

/* nvdisasm judges whether a schedule suits its opcode, so samples get one that suits all. */
static void list_sample(const struct nv_instr *instr, unsigned sm)
{
    struct nv_instr plain = *instr;

    plain.schedule = (struct nv_schedule){1, true, NV_NO_SCOREBOARD, NV_NO_SCOREBOARD, 0, 0};
    list(&plain, sm);
}

static int list_file(const char *path, unsigned sm)
{
    uint32_t words[NV_INSTR_DWORDS];
    FILE *file = fopen(path, "rb");

    if (!file) {
        perror(path);
        return EXIT_FAILURE;
    }

    while (fread(words, sizeof(words), 1, file) == 1) {
        struct nv_instr instr;
        const char *reason;

        /* What does not decode is listed as zeros. */
        nv_decode(words, sm, &instr, &reason);
        list(&instr, sm);
    }

    fclose(file);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("usage: list_nv_code SM [FILE]\n", stderr);
        return EXIT_FAILURE;
    }

    unsigned sm = strtoul(argv[1], NULL, 10);
    if (argc == 3)
        return list_file(argv[2], sm);

    enum nv_op missing = nv_visit_samples(sm, list_sample);
    if (missing)
        fprintf(stderr, "there is no sample of a form of %s\n", nv_op_infos[missing].name);

    return missing ? EXIT_FAILURE : EXIT_SUCCESS;
}
