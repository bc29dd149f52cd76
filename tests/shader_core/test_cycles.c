/* The estimate of cycles. The rig's waves have 32 VGPRs, so 16 of them fit on a SIMD. */
#include "tests/harness/check.h"
#include "tests/shader_core/rig.h"

#include <stdlib.h>

#define LOAD(reg) "global_load_dword " reg ", v0, s[2:3]\n"
#define WAIT "s_waitcnt vmcnt(0)\n"
#define END "s_endpgm\n"

static struct rig *create_profiled(unsigned wave_size)
{
    setenv("SCORIA_MODEL_STATS", "/dev/null", true);
    return rig_create((struct runner_options){.checks = true}, wave_size);
}

static uint64_t cycles_of(struct rig *rig, const char *source)
{
    uint64_t before = rig->core.cycles;

    rig_assemble(rig, source);
    CHECK(!*rig_run(rig));
    return rig->core.cycles - before;
}

/* Leaves room for only one wave on each SIMD, so that no waiting is hidden. */
static void take_all_lds(struct rig *rig)
{
    rig_set_field(&rig->dispatch.pgm_rsrc2, COMPUTE_PGM_RSRC2__LDS_SIZE,
                  65536 / COMPUTE_LDS_GRANULE_B);
}

TEST(loads_that_overlap_cost_less)
{
    struct rig *rig = create_profiled(32);

    CHECK_EQUAL(cycles_of(rig, LOAD("v1") WAIT LOAD("v2") WAIT END), 5 + 2 * 320 / 16);
    CHECK_EQUAL(cycles_of(rig, LOAD("v1") LOAD("v2") WAIT WAIT END), 5 + 320 / 16);
    rig_destroy(rig);
}

TEST(fewer_waves_hide_less)
{
    struct rig *rig = create_profiled(32);

    rig_set_field(&rig->dispatch.pgm_rsrc1, COMPUTE_PGM_RSRC1__VGPRS,
                  256 / COMPUTE_VGPR_GRANULE_WAVE32 - 1);
    CHECK_EQUAL(cycles_of(rig, LOAD("v1") WAIT END), 3 + 320 / 4);

    take_all_lds(rig);
    CHECK_EQUAL(cycles_of(rig, LOAD("v1") WAIT END), 3 + 320);
    rig_destroy(rig);
}

TEST(a_dependent_instruction_waits)
{
    struct rig *rig = create_profiled(32);
    take_all_lds(rig);

    CHECK_EQUAL(cycles_of(rig, "v_not_b32 v1, v0\n v_not_b32 v2, v0\n" END), 3);
    CHECK_EQUAL(cycles_of(rig, "v_not_b32 v1, v0\n v_not_b32 v2, v1\n" END), 3 + 4);
    rig_destroy(rig);
}

TEST(a_wave64_issues_vector_instructions_twice)
{
    struct rig *rig = create_profiled(64);

    CHECK_EQUAL(cycles_of(rig, "v_not_b32 v1, v0\n v_rcp_f32 v2, v0\n" END), 2 + 8 + 1);
    rig_destroy(rig);
}

TEST(waves_wait_for_each_other_at_a_barrier)
{
    static const char source[] = "v_readfirstlane_b32 s20, v0\n"
                                 "s_cmp_eq_u32 s20, 0\n"
                                 "s_cbranch_scc1 1f\n" LOAD("v1") WAIT "1: s_barrier\n" END;
    struct rig *rig = create_profiled(32);
    take_all_lds(rig);
    rig_set_threads(rig, 64);

    CHECK(cycles_of(rig, source) > UINT64_C(2) * 320);
    rig_destroy(rig);
}

TEST(nothing_is_estimated_unasked)
{
    unsetenv("SCORIA_MODEL_STATS");
    struct rig *rig = rig_create((struct runner_options){.checks = true}, 32);

    CHECK_EQUAL(cycles_of(rig, LOAD("v1") WAIT END), 0);
    rig_destroy(rig);
}
