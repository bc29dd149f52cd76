/* Launching waves, the cache of programs, the counters and the debugging aids. */
#include "tests/harness/check.h"
#include "tests/shader_core/rig.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

static const struct runner_options checked = {.checks = true};

/* Adds one to output[0] for each thread. */
static const char count_threads[] = "v_mov_b32 v4, 0\n"
                                    "v_mov_b32 v5, 1\n"
                                    "global_atomic_add v4, v5, s[0:1]\n"
                                    "s_endpgm\n";

static struct rig *rig_with(const char *source, unsigned wave_size)
{
    struct rig *rig = rig_create(checked, wave_size);
    rig_assemble(rig, source);
    return rig;
}

static void run_without_fault(struct rig *rig)
{
    if (*rig_run(rig))
        FAIL("%s: %s", rig->fault.check, rig->fault.text);
}

TEST(every_thread_runs_once_on_several_workers)
{
    setenv("SCORIA_MODEL_THREADS", "4", 1);
    struct rig *rig = rig_with(count_threads, 64);
    rig_set_threads(rig, 100);
    rig->dispatch.last_size[0] = 7;
    rig->dispatch.start[0] = 5;
    rig->dispatch.end[0] = 505;
    rig->dispatch.end[2] = 3;

    run_without_fault(rig);
    CHECK_EQUAL(rig->output[0], (499 * 100 + 7) * 3);
    rig_destroy(rig);
}

TEST(an_empty_dispatch_runs_nothing)
{
    struct rig *rig = rig_with(count_threads, 32);
    rig->dispatch.end[1] = 0;

    run_without_fault(rig);
    CHECK_EQUAL(runner_instructions(&rig->core), 0);
    rig_destroy(rig);
}

TEST(thread_ids_count_x_first)
{
    /* Each thread stores x | y << 8 | z << 16 at its place in the workgroup. */
    struct rig *rig = rig_with("s_bfe_u32 s20, s11, 0x50014\n"
                               "v_mbcnt_lo_u32_b32 v3, -1, 0\n"
                               "v_lshl_add_u32 v3, s20, 5, v3\n"
                               "v_lshlrev_b32 v3, 2, v3\n"
                               "v_lshl_or_b32 v0, v1, 8, v0\n"
                               "v_lshl_or_b32 v0, v2, 16, v0\n"
                               "global_store_dword v3, v0, s[0:1]\n"
                               "s_endpgm\n",
                               32);
    static const uint32_t size[3] = {5, 3, 7};
    memcpy(rig->dispatch.size, size, sizeof(size));
    memcpy(rig->dispatch.last_size, size, sizeof(size));
    rig_set_field(&rig->dispatch.pgm_rsrc2, COMPUTE_PGM_RSRC2__TIDIG_COMP_CNT, 2);

    run_without_fault(rig);
    for (unsigned i = 0; i < 5 * 3 * 7; i++)
        CHECK_EQUAL(rig->output[i], i % 5 | i / 5 % 3 << 8 | i / 15 << 16);
    CHECK_EQUAL(rig->output[5 * 3 * 7], 0);
    rig_destroy(rig);
}

TEST(a_vector_instruction_of_a_wave64_counts_twice)
{
    for (unsigned wave_size = 32; wave_size <= 64; wave_size *= 2) {
        struct rig *rig = rig_with(count_threads, wave_size);

        run_without_fault(rig);
        CHECK_EQUAL(runner_instructions(&rig->core), 3 * wave_size / 32 + 1);
        rig_destroy(rig);
    }
}

TEST(new_code_at_an_old_address_is_decoded_again)
{
    struct rig *rig = rig_with(count_threads, 32);
    run_without_fault(rig);

    rig_assemble(rig, "v_mov_b32 v4, 0\nv_mov_b32 v5, 2\n"
                      "global_atomic_add v4, v5, s[0:1]\ns_endpgm\n");
    run_without_fault(rig);
    CHECK_EQUAL(rig->output[0], 32 + 64);
    rig_destroy(rig);
}

TEST(a_jump_within_a_program_decodes_nothing_again)
{
    /* Each jump skips an s_trap, to where a branch that is not taken leads as well. */
    struct rig *rig = rig_with(".rept 100\n"
                               "s_cbranch_execz 1f\n"
                               "s_getpc_b64 s[20:21]\n"
                               "s_add_u32 s20, s20, 12\n"
                               "s_setpc_b64 s[20:21]\n"
                               "s_trap 0\n"
                               "1:\n"
                               ".endr\n"
                               "s_endpgm\n",
                               32);

    run_without_fault(rig);
    CHECK_EQUAL(runner_instructions(&rig->core), 100 * 4 + 1);
    CHECK_EQUAL(rig->core.programs.step_count, 100 * 4 + 1);
    rig_destroy(rig);
}

static bool decode_as_huge(MAYBE_UNUSED const struct code_cache *cache, struct code *code,
                           struct memory_port *port, struct fault *fault)
{
    code->step_count = 1 << 20;
    return code_keep_bytes(code, port, code->entry_address, 4, fault);
}

TEST(one_command_cannot_fill_the_host_with_programs)
{
    static const struct code_format format = {sizeof(struct code), .decode = decode_as_huge};
    struct rig *rig = rig_create(checked, 32);
    struct memory_port *port = memory_port(rig->memory, 0);
    uint64_t address = rig->dispatch.program_address;

    struct code_cache cache;
    code_cache_init(&cache, &format, true, false);
    code_cache_begin(&cache);
    for (unsigned i = 0; i < 4; i++)
        CHECK(code_cache_get(&cache, port, address + 4 * i, 0, &rig->fault));

    CHECK(code_cache_get(&cache, port, address, 0, &rig->fault));
    CHECK(!code_cache_get(&cache, port, address + 16, 0, &rig->fault));
    CHECK_CONTAINS(rig->fault.check, "shader-size");

    code_cache_begin(&cache);
    CHECK(code_cache_get(&cache, port, address + 16, 0, &(struct fault){0}));
    code_cache_finish(&cache);
    rig_destroy(rig);
}

TEST(a_fault_names_the_instruction_and_leaves_the_core_usable)
{
    struct rig *rig = rig_with("global_load_dword v4, v0, s[2:3]\nv_mov_b32 v5, v4\ns_endpgm", 32);

    CHECK_CONTAINS(rig_run(rig), "missing-wait");
    CHECK_CONTAINS(rig->fault.text, "v4 is used before s_waitcnt vmcnt(0)");
    CHECK_CONTAINS(rig->fault.text, "`v_mov_b32_e32 v5, v4` at pc 0x100000008");
    CHECK_CONTAINS(rig->fault.text, "workgroup (0, 0, 0)");

    rig_assemble(rig, count_threads);
    run_without_fault(rig);
    CHECK_EQUAL(rig->output[0], 32);
    rig_destroy(rig);
}

TEST(without_checks_silicon_is_all_there_is)
{
    struct rig *rig = rig_create((struct runner_options){0}, 32);
    rig_assemble(rig, "v_mov_b32 v4, 0\n"
                      "v_mov_b32 v200, 7\n"
                      "ds_write_b32 v4, v200\n"
                      "ds_read_b32 v5, v4\n"
                      "v_add_nc_u32 v5, v5, v200\n"
                      "global_store_dword v4, v5, s[0:1]\n"
                      "s_endpgm\n");

    run_without_fault(rig);
    CHECK_EQUAL(rig->output[0], 7);
    rig_destroy(rig);
}

TEST(bad_launch_state_faults)
{
    struct rig *rig = rig_with(count_threads, 32);
    struct shader_dispatch *dispatch = &rig->dispatch;
    const struct shader_dispatch good = *dispatch;
    const struct {
        uint32_t *word;
        unsigned field;
        uint32_t value;
        const char *check;
    } cases[] = {
        {&dispatch->pgm_rsrc1, COMPUTE_PGM_RSRC1__IEEE_MODE, 1, "unknown-field"},
        {&dispatch->pgm_rsrc2, COMPUTE_PGM_RSRC2__TRAP_PRESENT, 1, "unknown-field"},
        {&dispatch->pgm_rsrc2, COMPUTE_PGM_RSRC2__USER_SGPR, 17, "unknown-field"},
        {&dispatch->pgm_rsrc1, COMPUTE_PGM_RSRC1__VGPRS, 32, "vgpr-limit"},
        {&dispatch->pgm_rsrc3, COMPUTE_PGM_RSRC3__SHARED_VGPR_CNT, 1, "vgpr-limit"},
        {&dispatch->pgm_rsrc2, COMPUTE_PGM_RSRC2__LDS_SIZE, 129, "lds-limit"},
        {&dispatch->pgm_rsrc2, COMPUTE_PGM_RSRC2__SCRATCH_EN, 1, "scratch-limit"},
        {&dispatch->size[1], COMPUTE_NUM_THREAD_X__NUM_THREAD_FULL, 33, "workgroup-size"},
        {&dispatch->last_size[0], COMPUTE_NUM_THREAD_X__NUM_THREAD_FULL, 0, "workgroup-size"},
    };

    for (unsigned i = 0; i < ARRAY_LENGTH(cases); i++) {
        rig_set_field(cases[i].word, cases[i].field, cases[i].value);
        CHECK_CONTAINS(rig_run(rig), cases[i].check);
        *dispatch = good;
    }

    run_without_fault(rig);
    dispatch->program_address += RIG_CODE_B;
    CHECK_CONTAINS(rig_run(rig), "unmapped-address");
    rig_destroy(rig);
}

TEST(the_lines_after_the_code_must_be_mapped)
{
    struct rig *rig = rig_create(checked, 32);
    size_t size_B = rig_assemble(rig, count_threads);

    rig->mappings[0].size_B = align_up(size_B, 64) + 3 * 64;
    run_without_fault(rig);

    rig->mappings[0].size_B -= 64;
    CHECK_CONTAINS(rig_run(rig), "unmapped-prefetch");
    rig_destroy(rig);
}

static void *cancel_once_running(void *argument)
{
    struct rig *rig = argument;

    while (!atomic_load((_Atomic uint32_t *)rig->output))
        sched_yield();
    atomic_store((atomic_bool *)rig->dispatch.cancel, true);
    return NULL;
}

TEST(an_endless_shader_can_be_cancelled)
{
    struct rig *rig = rig_with("v_mov_b32 v4, 0\n"
                               "v_mov_b32 v5, 1\n"
                               "global_atomic_add v4, v5, s[0:1]\n"
                               "again: s_branch again\n",
                               32);
    atomic_bool cancel = false;
    rig->dispatch.cancel = &cancel;

    pthread_t thread;
    CHECK_EQUAL(pthread_create(&thread, NULL, cancel_once_running, rig), 0);
    CHECK_CONTAINS(rig_run(rig), "cancelled");
    CHECK_CONTAINS(rig->fault.text, "s_branch");
    pthread_join(thread, NULL);
    rig_destroy(rig);
}

TEST(a_grid_of_short_workgroups_can_be_cancelled)
{
    struct rig *rig = rig_with(count_threads, 32);
    atomic_bool cancel = true;
    rig->dispatch.cancel = &cancel;
    rig->dispatch.end[0] = 1000;

    CHECK_CONTAINS(rig_run(rig), "cancelled");
    CHECK_EQUAL(rig->output[0], 0);
    rig_destroy(rig);
}

TEST(the_caller_keeps_its_rounding_mode)
{
    struct rig *rig = rig_with("s_round_mode 15\nv_add_f32 v0, 1.0, v0\ns_endpgm", 32);
    fesetround(FE_UPWARD);
    run_without_fault(rig);

    volatile float tiny = 0x1p-140F;
    CHECK(1 + tiny > 1);
    rig_destroy(rig);
}

TEST(the_trace_follows_one_wave)
{
    setenv("SCORIA_MODEL_TRACE", "1, 2, 1", 1);
    struct rig *rig = rig_with("s_add_u32 s20, s10, 16\nv_mov_b32 v1, v0\ns_endpgm", 32);
    rig_set_threads(rig, 64);
    rig->dispatch.end[0] = 4;

    check_begin_capture();
    run_without_fault(rig);
    CHECK_EQUAL(strlen(check_end_capture()), 0);

    check_begin_capture();
    run_without_fault(rig);
    const char *trace = check_end_capture();
    CHECK_CONTAINS(trace, "s_add_u32 s20, s10, 16");
    CHECK_CONTAINS(trace, "s20 = 12");
    CHECK_CONTAINS(trace, "v1 = 20 21 22");
    CHECK(!strstr(strstr(trace, "s_endpgm") + 1, "s_endpgm"));
    rig_destroy(rig);
}

TEST(bad_settings_get_a_line)
{
    setenv("SCORIA_MODEL_TRACE", "first", 1);
    setenv("SCORIA_MODEL_THREADS", "0", 1);

    check_begin_capture();
    struct rig *rig = rig_create(checked, 32);
    const char *text = check_end_capture();
    CHECK_CONTAINS(text, "DISPATCH[,WORKGROUP[,WAVE]]");
    CHECK_CONTAINS(text, "whole number from 1 to 64");
    rig_destroy(rig);
}
