/* What the methods do on correct streams. */
#include "tests/model/nv_macros.h"

#define REMAP(field, value) FIELD(NVC5B5_SET_REMAP_COMPONENTS__##field, value)
#define SELECTOR(name) NVC5B5_SET_REMAP_COMPONENTS__DST_X_##name

static struct nv_scene scene;

static uint32_t word(uint64_t address)
{
    return *nv_word(&scene, address);
}

TEST(every_chip_launches_its_own_qmd)
{
    for (unsigned i = 0; i < NV_CHIP_COUNT; i++) {
        nv_scene_begin(&scene, nv_chips[i].name);
        nv_dispatch(&scene, NV_COPY_CONSTANT, scene.a, scene.c);
        nv_run_correct(&scene);
        CHECK_EQUAL(word(scene.c), SEED);
    }
}

TEST(render_enable_skips_launches)
{
    nv_scene_begin(&scene, "ga104");
    PUSH(&scene, COMPUTE, NVC5C0_SET_RENDER_ENABLE_A, UPPER_LOWER(scene.a),
         NV_VALUE(NVC5C0_SET_RENDER_ENABLE_C__MODE, RENDER_IF_EQUAL));
    nv_dispatch(&scene, NV_COPY_GLOBAL, scene.a, scene.b);
    PUSH(&scene, COMPUTE, NVC5C0_SET_RENDER_ENABLE_C,
         NV_VALUE(NVC5C0_SET_RENDER_ENABLE_C__MODE, RENDER_IF_NOT_EQUAL));
    nv_dispatch(&scene, NV_COPY_GLOBAL, scene.a, scene.c);

    nv_run_correct(&scene);
    CHECK_EQUAL(word(scene.b), 0);
    CHECK_EQUAL(word(scene.c), SEED);
}

TEST(copies_take_lines_with_pitches)
{
    nv_scene_begin(&scene, "tu102");
    PUSH(&scene, COPY, NVC5B5_PITCH_IN, 2, 4, 0, 2);
    nv_copy(&scene, scene.a, scene.b, 1,
            TRANSFER(PIPELINED) | FLAG(NVC5B5_LAUNCH_DMA__MULTI_LINE_ENABLE));

    nv_run_correct(&scene);
    CHECK_EQUAL(word(scene.b), 0x78);
    CHECK_EQUAL(word(scene.b + 4), 0x34);
}

TEST(remaps_fill_and_swizzle)
{
    uint32_t launch = TRANSFER(PIPELINED) | FLAG(NVC5B5_LAUNCH_DMA__REMAP_ENABLE);
    nv_scene_begin(&scene, "ga104");
    uint64_t filled = scene.data.address + PAGE_B;
    *nv_word(&scene, scene.c) = UINT32_MAX;

    PUSH(&scene, COPY, NVC5B5_SET_REMAP_CONST_A, 0xaabbccdd, 0x99,
         REMAP(DST_X, SELECTOR(CONST_A)) | REMAP(COMPONENT_SIZE, 3));
    nv_copy(&scene, 0, filled, 1000, launch);

    PUSH(&scene, COPY, NVC5B5_SET_REMAP_COMPONENTS,
         REMAP(DST_X, SELECTOR(SRC_Y)) | REMAP(DST_Y, SELECTOR(NO_WRITE)) |
             REMAP(DST_Z, SELECTOR(CONST_B)) | REMAP(DST_W, SELECTOR(SRC_X)) |
             REMAP(NUM_SRC_COMPONENTS, 1) | REMAP(NUM_DST_COMPONENTS, 3));
    nv_copy(&scene, scene.a, scene.c, 2, launch);

    nv_run_correct(&scene);
    CHECK_EQUAL(word(filled + 999 * 4), 0xaabbccdd);
    CHECK_EQUAL(word(filled + 1000 * 4), 0);
    CHECK_EQUAL(word(scene.c), 0x7899ff56);
    CHECK_EQUAL(word(scene.c + 4), 0x34990012);
}

TEST(each_inline_line_starts_with_a_word)
{
    nv_scene_begin(&scene, "gh100");
    PUSH(&scene, COMPUTE, NVC5C0_LINE_LENGTH_IN, 3, 2, UPPER_LOWER(scene.b), 5);
    PUSH_WITH(&scene, ONE_INC, COMPUTE, NVC5C0_LAUNCH_DMA,
              NV_VALUE(NVC5C0_LAUNCH_DMA__DST_MEMORY_LAYOUT, PITCH), 0x44332211, 0x88776655);

    nv_run_correct(&scene);
    CHECK_EQUAL(word(scene.b), 0x332211);
    CHECK_EQUAL(word(scene.b + 4), 0x77665500);
}

static uint64_t read_clock(void)
{
    struct drm_nouveau_getparam request = {.param = NOUVEAU_GETPARAM_PTIMER_TIME};
    CHECK_EQUAL(NOUVEAU(&scene, GETPARAM, &request), 0);
    return request.value;
}

TEST(semaphores_of_four_words_hold_the_time)
{
    nv_scene_begin(&scene, "ga104");
    PUSH(&scene, COMPUTE, NVC5C0_SET_REPORT_SEMAPHORE_A, UPPER_LOWER(scene.b), 7, 0);
    PUSH(&scene, COPY, NVC56F_SEM_ADDR_LO, ADDRESS(scene.c), 8, 9,
         NV_VALUE(NVC56F_SEM_EXECUTE__OPERATION, RELEASE) |
             NV_VALUE(NVC56F_SEM_EXECUTE__PAYLOAD_SIZE, 64BIT) |
             FLAG(NVC56F_SEM_EXECUTE__RELEASE_TIMESTAMP));

    uint64_t before = read_clock();
    nv_run_correct(&scene);

    const uint64_t *first = (const uint64_t *)nv_word(&scene, scene.b);
    const uint64_t *second = (const uint64_t *)nv_word(&scene, scene.c);
    CHECK_EQUAL(first[0], 7);
    CHECK_EQUAL(second[0], UINT64_C(9) << 32 | 8);
    CHECK(before <= first[1] && first[1] <= second[1] && second[1] <= read_clock());
}

TEST(macros_loop_branch_and_read_state)
{
    static const struct macro_step steps[] = {
        ALU(STATE, 0, MME_IMM, MME_ZERO, NVC5C0_SET_MME_SHADOW_SCRATCH / 4 + 3),
        ALU(LOOP, MME_ZERO, MME_LOAD_0, MME_ZERO, 3),
        ALU(MUL, 0, 0, MME_IMM, 10),
        ALU(ADD, 0, 0, MME_LOAD_0, 0),
        ALU(BLTU, MME_ZERO, MME_ZERO, 0, FLAG(MME_BRANCH__IF_TRUE) | 2),
        ALU(ADD, 0, MME_ZERO, MME_ZERO, 0),
        ALU(DWRITE, MME_ZERO, MME_IMM, 0, 9),
        SELECT(NVC5C0_SET_MME_DATA_RAM_ADDRESS),
        SEND(MME_IMM, 9),
        SELECT(NVC5C0_MME_DMA_WRITE),
        SEND(MME_IMM, 1),
    };

    nv_scene_begin(&scene, "tu102");
    load_macro(&scene, steps, ARRAY_LENGTH(steps));
    PUSH(&scene, COMPUTE, NVC5C0_SET_MME_SHADOW_SCRATCH + 3 * 4, 4);
    PUSH(&scene, 3D, NVC5C0_SET_MME_MEM_ADDRESS_A, UPPER_LOWER(scene.c));
    PUSH_WITH(&scene, ONE_INC, 3D, NVC5C0_CALL_MME_MACRO, 3, 7, 8, 9);

    nv_run_correct(&scene);
    CHECK_EQUAL(word(scene.c), 4789);
}

/* Its loop takes more instructions than a macro may run without a draw. */
static const char *run_long_macro(uint32_t method)
{
    const struct macro_step steps[] = {
        ALU(LOOP, MME_ZERO, MME_LOAD_0, MME_ZERO, 5),
        SELECT(method),
        SEND(MME_ZERO, 0),
        ALU(ADD, MME_ZERO, MME_ZERO, MME_ZERO, 0),
        ALU(ADD, MME_ZERO, MME_ZERO, MME_ZERO, 0),
    };

    nv_scene_begin(&scene, "ga104");
    load_macro(&scene, steps, ARRAY_LENGTH(steps));
    PUSH(&scene, 3D, NVC5C0_CALL_MME_MACRO, (1 << 22) + 1);
    return nv_run(&scene);
}

TEST(a_long_macro_hangs_unless_it_draws)
{
    CHECK_EQUAL(*run_long_macro(NVC597_DRAW_VERTEX_ARRAY_BEGIN_END_INSTANCE_FIRST), '\0');
    CHECK_CONTAINS(run_long_macro(NVC5C0_NO_OPERATION), "model fault [hang]");
}
