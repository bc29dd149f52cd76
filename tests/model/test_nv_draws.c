/* The 3D engine. Each check has a stream that is run twice: correct, when it must leave SEED in
 * word c, and broken in one place, when the check must fire. */
#include "tests/model/nv_draw_scene.h"

#include <errno.h>
#include <stdlib.h>

struct check_case {
    const char *name;
    void (*build)(struct draw_scene *scene, bool broken);
    const char *check;
    const char *text;
};

#define REPORT(name)                                                   \
    (NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__OPERATION, REPORT_ONLY) | \
     NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__REPORT, name) | ONE_WORD)

static void finish(struct draw_scene *scene)
{
    draw_scene_draw(scene);
    draw_scene_read_pixel(scene, scene->target.address, TARGET_SIDE - 1, TARGET_SIDE - 1);
}

/* Methods and state */

static void unset_state(struct draw_scene *scene, bool broken)
{
    if (broken)
        draw_scene_begin(scene, "ga104", NVC597_SET_BLEND);
    finish(scene);
}

static void unknown_method(struct draw_scene *scene, bool broken)
{
    PUSH_3D(scene, NVC597_SET_SCISSOR_VERTICAL + (broken ? sizeof(uint32_t) : 0), 0);
    finish(scene);
}

static void unknown_value(struct draw_scene *scene, bool broken)
{
    PUSH_3D(scene, NVC597_SET_ALPHA_TEST, broken);
    finish(scene);
}

static void method_of_a_later_class(struct draw_scene *scene, bool broken)
{
    PUSH_3D(scene, broken ? NVC5C0_SET_TEXTURE_HEADER_VERSION : NVC597_SET_ROOT_TABLE_PREFETCH, 1);
    finish(scene);
}

static void draw_without_begin(struct draw_scene *scene, bool broken)
{
    if (!broken)
        PUSH_3D(scene, NVC597_BEGIN, NV_VALUE(NVC597_BEGIN__OP, TRIANGLES));
    PUSH_3D(scene, NVC597_SET_VERTEX_ARRAY_START, 0, 3);
    PUSH_3D(scene, NVC597_END, 0);
    draw_scene_read_pixel(scene, scene->target.address, 0, 0);
}

static void hidden_root_table(struct draw_scene *scene, bool broken)
{
    PUSH_3D(scene, NV_AT(NVC597_SET_ROOT_TABLE_VISIBILITY, 1),
            FIELD(NVC597_SET_ROOT_TABLE_VISIBILITY__BINDING_GROUP0_ENABLE, broken ? 0 : 3));
    PUSH_WITH(&scene->nv, ONE_INC, 3D, NVC597_SET_ROOT_TABLE_SELECTOR,
              FIELD(NVC597_SET_ROOT_TABLE_SELECTOR__ROOT_TABLE, 1) |
                  FIELD(NVC597_SET_ROOT_TABLE_SELECTOR__OFFSET, 4),
              0, SEED);
    SET_PROGRAM(scene, PIXEL,
                {OP(LDC, .dst = {R(0, )}, .src = {C(NV_FIRST_ROOT_TABLE_BANK + 1, 8)})});
    finish(scene);
}

static void too_little_local_memory(struct draw_scene *scene, bool broken)
{
    const struct nv_chip *chip = scene->nv.chip;
    uint32_t warp_B = NV_LOCAL_MEMORY_GRANULE_B * NV_WARP_LANES;
    uint64_t size_B = (uint64_t)warp_B * chip->warps_per_sm * NV_SMS_PER_TPC * chip->tpc_count;

    nv_sph_set(scene->headers[NV_SHADER_PIXEL], NV_SPH_SHADER_LOCAL_MEMORY_LOW_SIZE,
               NV_LOCAL_MEMORY_GRANULE_B);
    PUSH_3D(scene, NVC597_SET_SHADER_LOCAL_MEMORY_WINDOW, 0);
    PUSH_3D(scene, NVC5C0_SET_SHADER_LOCAL_MEMORY_A,
            UPPER_LOWER(nv_buffer(&scene->nv, size_B).address));
    PUSH_3D(scene, NVC597_SET_SHADER_LOCAL_MEMORY_C, UPPER_LOWER(size_B - broken), warp_B);
    finish(scene);
}

/* Targets */

static void depth_in_plain_pages(struct draw_scene *scene, bool broken)
{
    draw_scene_add_zeta(scene, broken ? NV_MMU_PTE_KIND_GENERIC_MEMORY : NV_MMU_PTE_KIND_Z16);
    finish(scene);
}

static void color_in_depth_pages(struct draw_scene *scene, bool broken)
{
    scene->target = nv_buffer_of_kind(
        &scene->nv, PAGE_B, broken ? NV_MMU_PTE_KIND_Z16 : NV_MMU_PTE_KIND_GENERIC_MEMORY);
    draw_scene_set_target(scene, scene->target.address);
    finish(scene);
}

static void pitch_beside_depth(struct draw_scene *scene, bool broken)
{
    if (broken)
        draw_scene_add_zeta(scene, NV_MMU_PTE_KIND_Z16);
    PUSH_3D(scene, NVC597_SET_COLOR_TARGET_WIDTH, PAGE_B / TARGET_SIDE);
    PUSH_3D(scene, NVC597_SET_COLOR_TARGET_MEMORY,
            NV_VALUE(NVC597_SET_COLOR_TARGET_MEMORY__LAYOUT, PITCH));
    draw_scene_draw(scene);
    draw_scene_read_pixel(scene, scene->target.address, 0, 0);
}

static void copy_leaves_its_surface(struct draw_scene *scene, bool broken)
{
    draw_scene_draw(scene);
    draw_scene_read_pixel(scene, scene->target.address, 0, TARGET_SIDE - !broken);
}

/* Textures, barriers and caches */

enum step {
    WAIT = 1 << 0,
    INVALIDATE_DATA = 1 << 1,
    INVALIDATE_HEADERS = 1 << 2,
    SET_POOL = 1 << 3,
    ALL_STEPS = (1 << 4) - 1,
};

/* Draws the target's first pixel, as a texture, to another target. */
static void draw_from_texture(struct draw_scene *scene, unsigned steps, uint32_t handle)
{
    struct gpu_buffer second = nv_buffer(&scene->nv, PAGE_B);

    if (steps & WAIT)
        PUSH_3D(scene, NVC5C0_WAIT_FOR_IDLE, 0);
    if (steps & INVALIDATE_DATA)
        PUSH_3D(scene, NVC5C0_INVALIDATE_TEXTURE_DATA_CACHE_NO_WFI, 0);
    if (steps & INVALIDATE_HEADERS)
        PUSH_3D(scene, NVC597_INVALIDATE_TEXTURE_HEADER_CACHE_NO_WFI, 0);
    if (steps & SET_POOL)
        PUSH_3D(scene, NVC5C0_SET_TEX_HEADER_POOL_A, UPPER_LOWER(scene->pools.address), 0);

    SET_PROGRAM(scene, PIXEL, {SET(2, 0)}, {SET(3, 0)}, {SET(4, handle)},
                {OP(TLD, .dst = {R(0, )}, .src = {R(2, ), R(4, )},
                    WITH(.dimension = NV_DIMENSION_2D, .function = NV_LOD_ZERO, .mask = 1))});
    draw_scene_set_target(scene, second.address);
    draw_scene_draw(scene);
    draw_scene_read_pixel(scene, second.address, 1, 1);
}

#define LACKS_STEP(name, step)                                           \
    static void name(struct draw_scene *scene, bool broken)              \
    {                                                                    \
        draw_scene_draw(scene);                                          \
        draw_from_texture(scene, ALL_STEPS & ~(broken ? (step) : 0), 0); \
    }

LACKS_STEP(texture_before_the_draw_ends, WAIT)
LACKS_STEP(stale_texture, INVALIDATE_DATA)
LACKS_STEP(stale_texture_header, INVALIDATE_HEADERS)
LACKS_STEP(no_pool, SET_POOL)

static void handle_beyond_the_pool(struct draw_scene *scene, bool broken)
{
    draw_scene_draw(scene);
    draw_from_texture(scene, ALL_STEPS, broken);
}

static void release_too_early_in_the_pipeline(struct draw_scene *scene, bool broken)
{
    uint32_t location =
        broken ? NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION, VERTEX_SHADER)
               : NV_VALUE(NVC5C0_SET_REPORT_SEMAPHORE_D__PIPELINE_LOCATION, ALL);
    uint64_t flag = scene->nv.data.address + PAGE_B;

    draw_scene_draw(scene);
    PUSH_3D(scene, NVC5C0_SET_REPORT_SEMAPHORE_A, UPPER_LOWER(flag), 1, ONE_WORD | location);
    PUSH_3D(scene, NVC56F_SEMAPHOREA, UPPER_LOWER(flag), 1,
            NV_VALUE(NVC56F_SEMAPHORED__OPERATION, ACQUIRE));
    draw_from_texture(scene, ALL_STEPS & ~WAIT, 0);
}

/* Programs */

static void header_of_another_stage(struct draw_scene *scene, bool broken)
{
    nv_sph_set(scene->headers[NV_SHADER_VERTEX], NV_SPH_SHADER_TYPE,
               broken ? NV_SHADER_GEOMETRY : NV_SHADER_VERTEX);
    finish(scene);
}

static void undeclared_output(struct draw_scene *scene, bool broken)
{
    SET_PROGRAM(scene, VERTEX, {LOAD_ATTRIBUTE(0, NV_ATTRIBUTE_GENERIC, RZ, .type = NV_TYPE_B128)},
                {STORE_ATTRIBUTE(0, NV_ATTRIBUTE_POSITION, RZ, .type = NV_TYPE_B128)},
                {SET(4, SEED)},
                {STORE_ATTRIBUTE(4, NV_ATTRIBUTE_GENERIC + (broken ? 4 : 0), RZ, )});
    finish(scene);
}

static void undeclared_input(struct draw_scene *scene, bool broken)
{
    nv_sph_set_input(scene->headers[NV_SHADER_PIXEL], NV_ATTRIBUTE_GENERIC,
                     broken ? NV_IMAP_UNUSED : NV_IMAP_CONSTANT);
    finish(scene);
}

static void input_of_another_mode(struct draw_scene *scene, bool broken)
{
    nv_sph_set_input(scene->headers[NV_SHADER_PIXEL], NV_ATTRIBUTE_GENERIC,
                     broken ? NV_IMAP_PERSPECTIVE : NV_IMAP_CONSTANT);
    finish(scene);
}

static void undeclared_kill(struct draw_scene *scene, bool broken)
{
    nv_sph_set(scene->headers[NV_SHADER_PIXEL], NV_SPH_KILLS_PIXELS, !broken);
    SET_PROGRAM(scene, PIXEL, {SET(0, SEED)}, {OP(KILL, .guard = NOT_P(NV_PT))});
    finish(scene);
}

static void undeclared_store(struct draw_scene *scene, bool broken)
{
    uint64_t address = scene->nv.c;

    nv_sph_set(scene->headers[NV_SHADER_PIXEL], NV_SPH_DOES_LOAD_OR_STORE, true);
    nv_sph_set(scene->headers[NV_SHADER_PIXEL], NV_SPH_DOES_GLOBAL_STORE, !broken);
    SET_PROGRAM(scene, PIXEL, {SET(0, SEED)}, {SET(2, (uint32_t)address)}, {SET(3, address >> 32)},
                {OP(STG, .src = {R(2, ), R(0, )}, WITH(.flags = NV_WIDE))});
    draw_scene_draw(scene);
}

static void instruction_of_another_stage(struct draw_scene *scene, bool broken)
{
    if (broken)
        SET_PROGRAM(scene, VERTEX, {READ_FLAT(0, NV_ATTRIBUTE_GENERIC)});
    finish(scene);
}

static void interpolation_needs_a_wait(struct draw_scene *scene, bool broken)
{
    SET_PROGRAM(scene, PIXEL, {READ_FLAT(1, NV_ATTRIBUTE_GENERIC)},
                {OP(MOV, .dst = {R(0, )}, .src = {R(1, )}), .stall = broken});
    finish(scene);
}

/* A geometry shader that draws the triangle's first corner as a point, which is at pixel (0, 0). */
static void draw_geometry(struct draw_scene *scene, struct line vertex, struct line last)
{
    struct nv_sph *header = scene->headers[NV_SHADER_GEOMETRY];
    nv_sph_set(header, NV_SPH_THREADS_PER_INPUT_PRIMITIVE, 1);
    nv_sph_set(header, NV_SPH_MAX_OUTPUT_VERTEX_COUNT, 1);
    nv_sph_set(header, NV_SPH_OUTPUT_TOPOLOGY, NV_SPH_OUTPUT_TOPOLOGY_POINTLIST);

    SET_PROGRAM(scene, GEOMETRY, vertex,
                {LOAD_ATTRIBUTE(0, NV_ATTRIBUTE_POSITION, R(5, ), .type = NV_TYPE_B128)},
                {LOAD_ATTRIBUTE(4, NV_ATTRIBUTE_GENERIC, R(5, ), )},
                {STORE_ATTRIBUTE(0, NV_ATTRIBUTE_POSITION, RZ, .type = NV_TYPE_B128)},
                {STORE_ATTRIBUTE(4, NV_ATTRIBUTE_GENERIC, RZ, )},
                {OP(OUT, .dst = {R(6, )}, .src = {RZ, RZ}, WITH(.function = NV_OUTPUT_EMIT))},
                last);
    PUSH_3D(scene, NVC597_SET_POINT_SIZE, float_to_bits(2));
    draw_scene_draw(scene);
    draw_scene_read_pixel(scene, scene->target.address, 0, 0);
}

static const struct line first_vertex = {
    OP(ISBERD, .dst = {R(5, )}, .src = {RZ}, WITH(.type = NV_TYPE_U8))};
static const struct line final = {OP(OUT, .src = {R(6, )}, WITH(.function = NV_OUTPUT_FINAL))};

static void vertex_without_the_map(struct draw_scene *scene, bool broken)
{
    draw_geometry(scene, broken ? (struct line){SET(5, 0)} : first_vertex, final);
}

static void geometry_without_an_end(struct draw_scene *scene, bool broken)
{
    draw_geometry(scene, first_vertex, broken ? (struct line){SET(5, 0)} : final);
}

#define CASE(build, check, text)           \
    {                                      \
#build, build, "[" check "]", text \
    }

static const struct check_case cases[] = {
    CASE(unset_state, "unset-state", "NVC597_SET_BLEND(0)"),
    CASE(unknown_method, "unknown-method", "0x0e0c"),
    CASE(unknown_value, "unknown-value", "NVC597_SET_ALPHA_TEST"),
    CASE(method_of_a_later_class, "unknown-method", "class c797"),
    CASE(draw_without_begin, "malformed-packet", "no BEGIN"),
    CASE(hidden_root_table, "unbound-constants", "bank 25"),
    CASE(too_little_local_memory, "local-memory", "in slot 5"),
    CASE(depth_in_plain_pages, "page-kind", "kind 6, and needs kind 1"),
    CASE(color_in_depth_pages, "page-kind", "kind 1, and needs kind 6"),
    CASE(pitch_beside_depth, "unknown-value", "pitch layout"),
    CASE(copy_leaves_its_surface, "unknown-value", "leaves a surface"),
    CASE(texture_before_the_draw_ends, "missing-barrier", "draw 0 draws to"),
    CASE(stale_texture, "stale-cache", "the data cache"),
    CASE(stale_texture_header, "stale-cache", "cache of texture headers"),
    CASE(no_pool, "unset-state", "pool of texture headers"),
    CASE(handle_beyond_the_pool, "pool-limit", "texture header 1"),
    CASE(release_too_early_in_the_pipeline, "missing-barrier", "draw 0 draws to"),
    CASE(header_of_another_stage, "program-header", "in slot 1"),
    CASE(undeclared_output, "program-header", "attribute at 0x84"),
    CASE(undeclared_input, "program-header", "does not declare"),
    CASE(input_of_another_mode, "program-header", "another mode"),
    CASE(undeclared_kill, "program-header", "KILLS_PIXELS"),
    CASE(undeclared_store, "program-header", "DOES_GLOBAL_STORE"),
    CASE(instruction_of_another_stage, "wrong-stage", "a vertex shader"),
    CASE(interpolation_needs_a_wait, "missing-wait", "IPA"),
    CASE(vertex_without_the_map, "attribute-address", "ISBERD"),
    CASE(geometry_without_an_end, "geometry-output", "OUT.FINAL"),
};

static struct draw_scene drawn;

static uint32_t word(uint64_t address)
{
    return *nv_word(&drawn.nv, address);
}

static void run_case(const void *argument)
{
    const struct check_case *test = argument;
    unsetenv("SCORIA_MODEL");

    draw_scene_begin(&drawn, "ga104", 0);
    test->build(&drawn, false);
    nv_run_correct(&drawn.nv);
    CHECK_EQUAL(word(drawn.nv.c), SEED);

    draw_scene_begin(&drawn, "ga104", 0);
    test->build(&drawn, true);
    const char *report = nv_run(&drawn.nv);
    CHECK_CONTAINS(report, test->check);
    CHECK_CONTAINS(report, test->text);
    CHECK_EQUAL(nv_submit(&drawn.nv, (struct sync_points){0}), ENODEV);
}

TEST_LIST(add_cases)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(cases); i++)
        check_add(cases[i].name, run_case, &cases[i]);
}

/* Correct streams */

TEST(hopper_needs_the_version_of_its_texture_headers)
{
    for (unsigned version = 0; version < 2; version++) {
        draw_scene_begin(&drawn, "gh100", 0);
        PUSH_3D(&drawn, NVC5C0_SET_TEXTURE_HEADER_VERSION, version);
        draw_scene_draw(&drawn);
        draw_from_texture(&drawn, ALL_STEPS, 0);

        if (version)
            nv_run_correct(&drawn.nv);
        else
            CHECK_CONTAINS(nv_run(&drawn.nv), "[unset-state]");
        CHECK_EQUAL(word(drawn.nv.c), version ? SEED : 0);
    }
}

TEST(a_clear_keeps_to_its_rectangle_and_its_condition)
{
    uint32_t first_two = FIELD(NVC597_SET_CLEAR_RECT_HORIZONTAL__XMAX, 2);
    draw_scene_begin(&drawn, "tu102", 0);
    PUSH_3D(&drawn, NVC597_SET_CLEAR_SURFACE_CONTROL,
            FLAG(NVC597_SET_CLEAR_SURFACE_CONTROL__USE_CLEAR_RECT));
    PUSH_3D(&drawn, NVC597_SET_CLEAR_RECT_HORIZONTAL, first_two, first_two);
    PUSH_3D(&drawn, NVC597_SET_COLOR_CLEAR_VALUE, SEED, 0, 0, 0);
    PUSH_3D(&drawn, NVC597_CLEAR_SURFACE, FLAG(NVC597_CLEAR_SURFACE__R_ENABLE));

    PUSH(&drawn.nv, COMPUTE, NVC5C0_SET_GLOBAL_RENDER_ENABLE_C,
         NVC5C0_SET_GLOBAL_RENDER_ENABLE_C__MODE_FALSE);
    PUSH_3D(&drawn, NVC597_SET_CLEAR_SURFACE_CONTROL, 0);
    PUSH_3D(&drawn, NVC597_CLEAR_SURFACE, FLAG(NVC597_CLEAR_SURFACE__R_ENABLE));
    nv_run_correct(&drawn.nv);

    unsigned cleared = 0;
    for (unsigned i = 0; i < PAGE_B / sizeof(uint32_t); i++)
        cleared += drawn.target.words[i] == SEED;
    CHECK_EQUAL(cleared, 4);
}

TEST(stream_output_takes_whole_primitives_and_counts_the_rest)
{
    draw_scene_begin(&drawn, "ad102", 0);
    uint64_t buffer = drawn.nv.data.address + PAGE_B;

    PUSH_3D(&drawn, NVC597_SET_STREAM_OUT_BUFFER_ENABLE, true, UPPER_LOWER(buffer),
            5 * sizeof(uint32_t), 0);
    PUSH_3D(&drawn, NVC597_SET_STREAM_OUT_CONTROL_STREAM, 0, 1, sizeof(uint32_t));
    for (unsigned i = 1; i < NV_STREAM_OUT_BUFFERS; i++)
        PUSH_3D(&drawn, NV_AT(NVC597_SET_STREAM_OUT_CONTROL_COMPONENT_COUNT, i), 0);
    PUSH_3D(&drawn, NVC597_SET_STREAM_OUT_LAYOUT_SELECT, NV_ATTRIBUTE_GENERIC / sizeof(uint32_t));
    PUSH_3D(&drawn, NVC597_SET_STREAM_OUTPUT, true);
    PUSH_3D(&drawn, NVC597_SET_ZPASS_PIXEL_COUNT, true);

    draw_scene_draw(&drawn);
    draw_scene_draw(&drawn);
    PUSH_3D(&drawn, NVC5C0_SET_REPORT_SEMAPHORE_A, UPPER_LOWER(drawn.nv.a), 0,
            REPORT(STREAMING_PRIMITIVES_NEEDED));
    PUSH_3D(&drawn, NVC5C0_SET_REPORT_SEMAPHORE_A, UPPER_LOWER(drawn.nv.b), 0,
            REPORT(STREAMING_BYTE_COUNT));
    PUSH_3D(&drawn, NVC5C0_SET_REPORT_SEMAPHORE_A, UPPER_LOWER(drawn.nv.c), 0,
            REPORT(ZPASS_PIXEL_CNT64));
    nv_run_correct(&drawn.nv);

    CHECK_EQUAL(word(buffer + 2 * sizeof(uint32_t)), SEED);
    CHECK_EQUAL(word(buffer + 3 * sizeof(uint32_t)), 0);
    CHECK_EQUAL(word(drawn.nv.a), 2);
    CHECK_EQUAL(word(drawn.nv.b), 3 * sizeof(uint32_t));
    CHECK_EQUAL(word(drawn.nv.c), 2 * TARGET_SIDE * TARGET_SIDE);
}

/* The even lanes name the target, and the odd ones the null header after it. */
TEST(each_lane_reads_its_own_texture)
{
    draw_scene_begin(&drawn, "ga104", 0);
    struct gpu_buffer second = nv_buffer(&drawn.nv, PAGE_B);
    drawn.target.words[0] = SEED;

    PUSH_3D(&drawn, NVC597_INVALIDATE_TEXTURE_HEADER_CACHE_NO_WFI, 0);
    PUSH_3D(&drawn, NVC5C0_SET_TEX_HEADER_POOL_A, UPPER_LOWER(drawn.pools.address), 1);
    SET_PROGRAM(
        &drawn, PIXEL, {SET(2, 0)}, {SET(3, 0)},
        {OP(S2R, .dst = {R(4, )}, WITH(.function = NV_SR_LANEID))},
        {OP(LOP3, .dst = {R(4, )}, .src = {R(4, ), IMM(1), RZ}, WITH(.lut = NV_LUT_A & NV_LUT_B))},
        {OP(SULD, .dst = {R(0, )}, .src = {R(2, ), [NV_SRC_HANDLE] = R(4, )},
            WITH(.dimension = NV_DIMENSION_2D, .mask = 1))});
    draw_scene_set_target(&drawn, second.address);
    draw_scene_draw(&drawn);
    nv_run_correct(&drawn.nv);

    CHECK_EQUAL(second.words[0], SEED);
    CHECK_EQUAL(second.words[1], 0);
}
