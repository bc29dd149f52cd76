/* Runs the programs of programs/, on the portable lane code and on the host's own.
 *
 * A file is a list of tests. Each is one program, in these lines:
 *
 *   test NAME SETTING...     wave=64, threads=N, lds=BYTES, scratch=BYTES, shared=VGPRS, wgp=0
 *   CODE                     instructions, with ";" between them
 *   GIVEN | CODE | EXPECTED  sets registers, runs the code, and compares registers
 *   - CODE                   only in the correct program
 *   + CODE                   only in the broken one
 *   fault CHECK              what the broken program must fail
 *
 * A register is given as v1=HEX, s20=HEX or v[2:3]=HEX. An expected VGPR holds that in every lane
 * of every wave, or as v1@33=HEX in the lane of that thread. rig.h lists what a wave starts with.
 * v30, v31 and the SGPRs from s96 on are taken. */
#include "tests/harness/check.h"
#include "tests/shader_core/rig.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_THREADS = 256,
    MAX_EXPECTED = RIG_OUTPUT_B / 4 / MAX_THREADS,
    ALL_THREADS = -1,
    WATCHDOG_INSTRUCTIONS = 200000,
    SCRATCH_SLOTS = 8,
};

struct test {
    char *path;
    unsigned line;
    char *settings;
    char *body;
};

struct expected {
    unsigned line;
    char name[24];
    int thread;
    uint32_t value;
};

struct program {
    FILE *source;
    bool broken;
    unsigned line;
    char fault[32];
    unsigned expected_count;
    struct expected expected[MAX_EXPECTED];
};

static unsigned setting(const struct test *test, const char *name, unsigned otherwise)
{
    const char *found = strstr(test->settings, name);
    return found ? strtoul(found + strlen(name), NULL, 0) : otherwise;
}

/* ---- From a test to assembly ---- */

static void give(struct program *program, const char *name, MAYBE_UNUSED int thread, uint32_t value)
{
    bool is_vgpr = name[0] == 'v' && name[1] != 'c';

    if (strcmp(name, "scc") == 0)
        fprintf(program->source, "s_cmp_lg_u32 %u, 0\n", value);
    else
        fprintf(program->source, "%c_mov_b32 %s, 0x%x\n", is_vgpr ? 'v' : 's', name, value);
}

/* Stores a register of all lanes, active or not, and leaves EXEC and SCC as they were. */
static void expect(struct program *program, const char *name, int thread, uint32_t value)
{
    CHECK(program->expected_count < MAX_EXPECTED);
    unsigned index = program->expected_count++;
    struct expected *expected = &program->expected[index];
    *expected = (struct expected){.line = program->line, .thread = thread, .value = value};
    snprintf(expected->name, sizeof(expected->name), "%s", name);

    if (strncmp(name, "exec_", strlen("exec_")) == 0)
        name = strcmp(name, "exec_lo") == 0 ? "s96" : "s97";

    fprintf(program->source,
            "s_mov_b64 s[96:97], exec\n"
            "s_mov_b64 exec, -1\n"
            "v_mov_b32 v30, %s\n"
            "s_mov_b32 s98, %u\n"
            "global_store_dword v31, v30, s[98:99]\n"
            "s_mov_b64 exec, s[96:97]\n",
            name, index * MAX_THREADS * 4);
}

static void for_each_register(struct program *program, char *list,
                              void (*act)(struct program *, const char *, int, uint32_t))
{
    for (char *item; (item = strtok_r(list, " ", &list));) {
        char *name = strsep(&item, "=");
        CHECK(item);
        uint64_t value = strtoull(item, NULL, 16);

        char *lane = name;
        strsep(&lane, "@");
        int thread = lane ? (int)strtol(lane, NULL, 10) : ALL_THREADS;
        if (name[1] != '[') {
            act(program, name, thread, value);
            continue;
        }

        for (unsigned i = 0; i < 2; i++) {
            char half[16];
            snprintf(half, sizeof(half), "%c%lu", name[0], strtoul(name + 2, NULL, 10) + i);
            act(program, half, thread, value >> 32 * i);
        }
    }
}

static void add_code(struct program *program, char *code)
{
    while (code)
        fprintf(program->source, "%s\n", strsep(&code, ";"));
}

static void add_line(struct program *program, char *line)
{
    if (line[0] == '#' || sscanf(line, "fault %31s", program->fault) == 1)
        return;

    if (line[0] == '+' || line[0] == '-') {
        if (program->broken == (line[0] == '+'))
            add_code(program, line + 1);
    } else if (!strchr(line, '|')) {
        add_code(program, line);
    } else {
        for_each_register(program, strsep(&line, "|"), give);
        add_code(program, strsep(&line, "|"));
        CHECK(line);
        for_each_register(program, line, expect);
    }
}

static void build(struct program *program, const struct test *test, struct rig *rig)
{
    char *source;
    size_t source_B;
    program->source = open_memstream(&source, &source_B);
    program->line = test->line;

    /* v31 is the thread's offset in a row of the output. */
    fputs("v_lshlrev_b32 v31, 2, v0\ns_mov_b32 s99, s1\n", program->source);

    char *body = strdup(test->body);
    for (char *rest = body; rest;) {
        program->line++;
        add_line(program, strsep(&rest, "\n"));
    }
    fputs("s_endpgm\n", program->source);
    fclose(program->source);

    rig_assemble(rig, source);
    free(source);
    free(body);
}

/* ---- Running ---- */

static struct rig *create_rig(const struct test *test, bool portable)
{
    struct runner_options options = {true, portable, WATCHDOG_INSTRUCTIONS};
    unsigned wave_size = setting(test, " wave=", 32);
    unsigned scratch_B = setting(test, " scratch=", 0);
    struct rig *rig = rig_create(options, wave_size);
    struct shader_dispatch *dispatch = &rig->dispatch;

    rig_set_threads(rig, setting(test, " threads=", wave_size));
    rig_set_field(&dispatch->pgm_rsrc1, COMPUTE_PGM_RSRC1__WGP_MODE, setting(test, " wgp=", 1));
    rig_set_field(&dispatch->pgm_rsrc2, COMPUTE_PGM_RSRC2__LDS_SIZE,
                  setting(test, " lds=", 0) / COMPUTE_LDS_GRANULE_B);
    rig_set_field(&dispatch->pgm_rsrc2, COMPUTE_PGM_RSRC2__SCRATCH_EN, scratch_B != 0);
    rig_set_field(&dispatch->pgm_rsrc3, COMPUTE_PGM_RSRC3__SHARED_VGPR_CNT,
                  setting(test, " shared=", 0) / COMPUTE_SHARED_VGPR_GRANULE);
    dispatch->tmpring_size =
        FIELD(COMPUTE_TMPRING_SIZE__WAVES, SCRATCH_SLOTS) |
        FIELD(COMPUTE_TMPRING_SIZE__WAVESIZE, scratch_B / COMPUTE_SCRATCH_GRANULE_B);
    return rig;
}

static unsigned count_wrong_results(const struct test *test, const struct program *program,
                                    struct rig *rig, const char *variant)
{
    if (*rig_run(rig))
        FAIL("%s:%u: %s: %s", test->path, test->line, rig->fault.check, rig->fault.text);

    unsigned wrong = 0;
    for (unsigned i = 0; i < program->expected_count; i++) {
        const struct expected *expected = &program->expected[i];

        for (int thread = 0; thread < (int)rig->dispatch.size[0]; thread++) {
            uint32_t actual = rig->output[i * MAX_THREADS + thread];
            if (actual == expected->value ||
                (expected->thread != ALL_THREADS && expected->thread != thread))
                continue;

            fprintf(stderr, "%s:%u: %s: %s is %x in thread %d, not %x\n", test->path,
                    expected->line, variant, expected->name, actual, thread, expected->value);
            wrong++;
            break;
        }
    }
    return wrong;
}

static void run_test(const void *argument)
{
    const struct test *test = argument;
    struct rig *native = create_rig(test, false);
    struct rig *portable = create_rig(test, true);
    static struct program correct;
    static struct program broken = {.broken = true};

    build(&correct, test, native);
    CHECK(correct.expected_count || correct.fault[0]);
    memcpy(portable->code, native->code, sizeof(native->code));
    CHECK_EQUAL(count_wrong_results(test, &correct, native, "native") +
                    count_wrong_results(test, &correct, portable, "portable"),
                0);

    if (correct.fault[0]) {
        build(&broken, test, native);
        CHECK_CONTAINS(rig_run(native), correct.fault);
    }

    rig_destroy(native);
    rig_destroy(portable);
}

/* ---- Finding the tests ---- */

static unsigned count_lines(const char *text, const char *end)
{
    unsigned count = 1;

    for (; text < end; text++)
        count += *text == '\n';
    return count;
}

static void add_tests(char *path)
{
    char *text = NULL;
    size_t size_B;
    FILE *file = fopen(path, "r");
    CHECK(file && getdelim(&text, &size_B, '\0', file) > 0);
    fclose(file);

    for (const char *start = strstr(text, "\ntest "); start;) {
        const char *name = start + strlen("\ntest ");
        const char *body = strchr(name, '\n') + 1;
        start = strstr(body, "\ntest ");

        struct test *test = malloc(sizeof(*test));
        CHECK(test);
        *test = (struct test){
            .path = strdup(path),
            .line = count_lines(text, name),
            .settings = strndup(name, body - name),
            .body = start ? strndup(body, start - body) : strdup(body),
        };
        char *first_word = strndup(name, strcspn(name, " \n"));
        check_add(first_word, run_test, test);
        free(first_word);
    }
    free(text);
}

TEST_LIST(add_programs)
{
    glob_t paths;
    CHECK_EQUAL(glob(PROGRAMS_FOLDER "/*.txt", 0, NULL, &paths), 0);

    for (size_t i = 0; i < paths.gl_pathc; i++)
        add_tests(paths.gl_pathv[i]);
    globfree(&paths);
}
