/* Draws on AMD's model: each pipeline, its counters, and each check on a stream that is correct but
 * for one place. */
#include "tests/model/amd_canvas.h"

enum {
    ALL_PIXELS = CANVAS_SIDE * CANVAS_SIDE,
    RENDER_BACKENDS = 16,
};

/* The second page of the data is free of rings. */
#define SPARE(canvas) ((canvas)->scene.data.address + PAGE_B)

static void run_correct(struct amd_canvas *canvas)
{
    const char *report = canvas_run(canvas);
    if (*report)
        FAIL("a correct stream faults: %s", report);
    CHECK_EQUAL(canvas_count_drawn(canvas), ALL_PIXELS);
}

static void write_counters(struct amd_canvas *canvas, enum pm4_event event, unsigned index)
{
    EMIT(&canvas->scene.stream, EVENT_WRITE, EVENT(event, index), ADDRESS(SPARE(canvas)));
}

static uint64_t counter(const struct amd_canvas *canvas, unsigned index)
{
    uint64_t value;
    memcpy(&value, scene_word(&canvas->scene, SPARE(canvas) + index * sizeof(value)),
           sizeof(value));
    return value;
}

/* ---- Correct streams ---- */

static void draw_and_count(struct amd_canvas *canvas, enum pipeline pipeline)
{
    canvas_begin(canvas, pipeline);
    canvas_event(canvas, PIPELINESTAT_START, EVENT_INDEX_OTHER);
    canvas_draw(canvas);
    write_counters(canvas, SAMPLE_PIPELINESTAT, EVENT_INDEX_SAMPLE_PIPELINESTAT);
    run_correct(canvas);

    CHECK_EQUAL(counter(canvas, PIPELINESTAT_IA_VERTICES), 3);
    CHECK_EQUAL(counter(canvas, PIPELINESTAT_IA_PRIMITIVES), 1);
    CHECK_EQUAL(counter(canvas, PIPELINESTAT_VS_INVOCATIONS), 3);
    CHECK_EQUAL(counter(canvas, PIPELINESTAT_PS_INVOCATIONS), ALL_PIXELS);
}

TEST(primitive_shader)
{
    struct amd_canvas canvas;
    draw_and_count(&canvas, NGG);
    CHECK_EQUAL(counter(&canvas, PIPELINESTAT_GS_INVOCATIONS), 0);
}

TEST(legacy_vertex_shader)
{
    struct amd_canvas canvas;
    draw_and_count(&canvas, LEGACY);
    CHECK_EQUAL(counter(&canvas, PIPELINESTAT_C_INVOCATIONS), 1);
}

TEST(legacy_geometry_shader)
{
    struct amd_canvas canvas;
    draw_and_count(&canvas, GEOMETRY);
    CHECK_EQUAL(counter(&canvas, PIPELINESTAT_GS_INVOCATIONS), 1);
    CHECK_EQUAL(counter(&canvas, PIPELINESTAT_GS_PRIMITIVES), 1);
}

TEST(tessellation)
{
    struct amd_canvas canvas;
    draw_and_count(&canvas, TESSELLATION);
    CHECK_EQUAL(counter(&canvas, PIPELINESTAT_HS_INVOCATIONS), 1);
    CHECK_EQUAL(counter(&canvas, PIPELINESTAT_DS_INVOCATIONS), 7);
    CHECK_EQUAL(counter(&canvas, PIPELINESTAT_C_INVOCATIONS), 6);
}

TEST(draws_share_a_factor_ring_without_barriers)
{
    struct amd_canvas canvas;
    canvas_begin(&canvas, TESSELLATION);
    canvas_draw(&canvas);
    canvas_draw(&canvas);
    run_correct(&canvas);
}

TEST(each_enabled_backend_counts_some_samples)
{
    struct amd_canvas canvas;
    canvas_begin(&canvas, NGG);
    canvas_draw(&canvas);
    canvas_set(&canvas, DB_COUNT_CONTROL, FIELD(DB_COUNT_CONTROL__ZPASS_ENABLE, 1));
    canvas_draw(&canvas);
    write_counters(&canvas, ZPASS_DONE, EVENT_INDEX_ZPASS_DONE);
    run_correct(&canvas);

    uint64_t sum = 0;
    unsigned written = 0;
    for (unsigned backend = 0; backend < RENDER_BACKENDS; backend++) {
        uint64_t count = counter(&canvas, backend * ZPASS_BACKEND_STRIDE_B / sizeof(count));
        written += count > EVENT_COUNT_VALID;
        sum += count & ~EVENT_COUNT_VALID;
    }

    /* This board has three of its four shader engines. */
    CHECK_EQUAL(written, RENDER_BACKENDS / 4 * 3);
    CHECK_EQUAL(sum, ALL_PIXELS);
}

TEST(indices_past_the_buffer_are_zero)
{
    struct amd_canvas canvas;
    canvas_begin(&canvas, NGG);
    memcpy(scene_word(&canvas.scene, SPARE(&canvas)), WORDS(1, 2, 2), 3 * WORD_B);
    EMIT(&canvas.scene.stream, DRAW_INDEX_2, 2, ADDRESS(SPARE(&canvas)), 3, DI_SRC_SEL_DMA);
    run_correct(&canvas);
}

TEST(an_opaque_draw_counts_in_bytes)
{
    struct amd_canvas canvas;
    canvas_begin(&canvas, NGG);
    canvas_set(&canvas, VGT_STRMOUT_DRAW_OPAQUE_BUFFER_FILLED_SIZE, 8 + 3 * 16);
    canvas_set(&canvas, VGT_STRMOUT_DRAW_OPAQUE_OFFSET, 8);
    canvas_set(&canvas, VGT_STRMOUT_DRAW_OPAQUE_VERTEX_STRIDE, 16);
    EMIT(&canvas.scene.stream, DRAW_INDEX_AUTO, 0,
         DI_SRC_SEL_AUTO_INDEX | FLAG(VGT_DRAW_INITIATOR__USE_OPAQUE));
    run_correct(&canvas);
}

static void begin_streamout(struct amd_canvas *canvas)
{
    canvas_begin(canvas, LEGACY);
    canvas_set(canvas, VGT_STRMOUT_CONFIG, FLAG(VGT_STRMOUT_CONFIG__STREAMOUT_0_EN));
    canvas_set(canvas, VGT_STRMOUT_BUFFER_CONFIG, 1);
    canvas_set(canvas, VGT_STRMOUT_VTX_STRIDE_0, 2);
    canvas_set(canvas, VGT_STRMOUT_BUFFER_SIZE_0, 13);
    EMIT(&canvas->scene.stream, STRMOUT_BUFFER_UPDATE,
         FIELD(STRMOUT_BUFFER_UPDATE__SOURCE_SELECT, STRMOUT_OFFSET_FROM_PACKET), 0, 0, 2, 0);
}

static void store_filled_size(struct amd_canvas *canvas)
{
    EMIT(&canvas->scene.stream, STRMOUT_BUFFER_UPDATE,
         FLAG(STRMOUT_BUFFER_UPDATE__UPDATE_MEMORY) |
             FIELD(STRMOUT_BUFFER_UPDATE__SOURCE_SELECT, STRMOUT_OFFSET_NONE) |
             FIELD(STRMOUT_BUFFER_UPDATE__DATA_TYPE, STRMOUT_DATA_BYTES),
         ADDRESS(canvas->scene.c), 0, 0);
}

TEST(streamout_takes_only_whole_primitives)
{
    struct amd_canvas canvas;
    begin_streamout(&canvas);
    canvas_draw(&canvas);
    canvas_draw(&canvas);
    canvas_event(&canvas, SO_VGTSTREAMOUT_FLUSH, EVENT_INDEX_OTHER);
    store_filled_size(&canvas);
    write_counters(&canvas, SAMPLE_STREAMOUTSTATS, EVENT_INDEX_SAMPLE_STREAMOUTSTATS);
    run_correct(&canvas);

    CHECK_EQUAL(*scene_word(&canvas.scene, canvas.scene.c), (2 + 3 * 2) * WORD_B);
    CHECK_EQUAL(counter(&canvas, STREAMOUTSTAT_PRIMITIVES_NEEDED), EVENT_COUNT_VALID | 2);
    CHECK_EQUAL(counter(&canvas, STREAMOUTSTAT_PRIMITIVES_WRITTEN), EVENT_COUNT_VALID | 1);
}

TEST(a_killed_pixel_is_not_drawn)
{
    struct amd_canvas canvas;
    canvas_begin(&canvas, NGG);
    canvas_set(&canvas, DB_SHADER_CONTROL, FLAG(DB_SHADER_CONTROL__KILL_ENABLE));
    canvas_edit(&canvas, PIXEL, "exp", "s_bitset0_b32 exec_lo, 0\nexp");
    canvas_draw(&canvas);

    CHECK_EQUAL(*canvas_run(&canvas), 0);
    CHECK_EQUAL(canvas_count_drawn(&canvas), ALL_PIXELS - 1);
}

/* Sends the geometry unit a message a million times, and goes on with GS_DONE's wait. */
#define REPEAT_MESSAGE(operation)                       \
    "s_mov_b32 s20, 1000000\n"                          \
    "again: s_sendmsg sendmsg(MSG_GS, " operation ")\n" \
    "s_sub_u32 s20, s20, 1\n"                           \
    "s_cbranch_scc0 again\n"                            \
    "s_waitcnt_vscnt"

TEST(a_geometry_shader_may_cut_any_number_of_empty_strips)
{
    struct amd_canvas canvas;
    canvas_begin(&canvas, GEOMETRY);
    canvas_edit(&canvas, MERGED, "s_waitcnt_vscnt", REPEAT_MESSAGE("GS_OP_CUT, 0"));
    canvas_draw(&canvas);
    run_correct(&canvas);
}

TEST(a_subgroups_threads_are_counted_without_overflow)
{
    struct amd_canvas canvas;
    canvas_begin(&canvas, NGG);
    canvas_set(&canvas, VGT_SHADER_STAGES_EN,
               FIELD(VGT_SHADER_STAGES_EN__ES_EN, ES_STAGE_REAL) |
                   FLAG(VGT_SHADER_STAGES_EN__GS_EN) | FLAG(VGT_SHADER_STAGES_EN__PRIMGEN_EN));
    canvas_set(&canvas, VGT_GS_ONCHIP_CNTL,
               FIELD(VGT_GS_ONCHIP_CNTL__ES_VERTS_PER_SUBGRP, 3) |
                   FIELD(VGT_GS_ONCHIP_CNTL__GS_PRIMS_PER_SUBGRP, 2028));

    /* The product is 2^32 + 56. */
    canvas_set(&canvas, VGT_GS_MAX_VERT_OUT, 2117834);
    canvas_draw(&canvas);

    CHECK_CONTAINS(canvas_run(&canvas), "[workgroup-size]");
}

/* ---- One wrong register or instruction, in a pipeline that the tests above run ---- */

struct mistake {
    const char *name;
    enum pipeline pipeline;
    const char *report;

    uint32_t address; /* 0 for none */
    uint32_t value;
    enum stage stage;
    const char *old; /* NULL for none */
    const char *new;
};

#define REGISTER(name, wrong) .address = (name), .value = (wrong)
#define EDIT(where, from, to) .stage = (where), .old = (from), .new = (to)

static const struct mistake mistakes[] = {
    {"unknown_graphics_register", NGG, "[unknown-register]", REGISTER(CB_DCC_CONTROL + WORD_B, 0)},
    {"unknown_graphics_bits", NGG, "[unknown-value]: CB_COLOR0_INFO", REGISTER(CB_COLOR0_INFO, 1)},
    {"patches_without_a_hull", NGG, "[unknown-value]: VGT_PRIMITIVE_TYPE__PRIM_TYPE is 9",
     REGISTER(VGT_PRIMITIVE_TYPE, DI_PT_PATCH)},
    {"clamped_indices", NGG, "[unknown-value]: GE_MAX_VTX_INDX is 0x1",
     REGISTER(GE_MAX_VTX_INDX, 1)},
    {"wrong_output_primitive", NGG, "[bad-state]: the primitives have 3 vertices",
     REGISTER(VGT_GS_OUT_PRIM_TYPE, OUTPRIM_TYPE_LINESTRIP)},
    {"undeclared_position", NGG, "[bad-state]: PA_CL_VS_OUT_CNTL takes 2 positions",
     REGISTER(PA_CL_VS_OUT_CNTL, FLAG(PA_CL_VS_OUT_CNTL__VS_OUT_MISC_VEC_ENA))},
    {"distance_without_its_vector", NGG, "uses a vector that it does not enable",
     REGISTER(PA_CL_VS_OUT_CNTL, FIELD(PA_CL_VS_OUT_CNTL__CLIP_DIST_ENA, 1))},
    {"input_without_a_vgpr", NGG, "[bad-state]: SPI_PS_INPUT_ENA has inputs",
     REGISTER(SPI_PS_INPUT_ADDR, 0)},
    {"no_weights", NGG, "[hang]: SPI_PS_INPUT_ENA", REGISTER(SPI_PS_INPUT_ENA, 0)},
    {"samples_differ", NGG, "[bad-state]: PA_SC_AA_CONFIG has 4 samples",
     REGISTER(PA_SC_AA_CONFIG, FIELD(PA_SC_AA_CONFIG__MSAA_NUM_SAMPLES, 2))},
    {"missing_level", NGG, "[bad-state]: a colour target has no level 1",
     REGISTER(CB_COLOR0_VIEW, FIELD(CB_COLOR0_VIEW__MIP_LEVEL, 1))},
    {"maximum_with_factors", NGG, "[unknown-value]: CB_BLEND0_CONTROL__COLOR_SRCBLEND is 0",
     REGISTER(CB_BLEND0_CONTROL, FIELD(CB_BLEND0_CONTROL__COLOR_COMB_FCN, COMB_MAX_DST_SRC))},
    {"empty_subgroup", NGG, "[workgroup-size]", REGISTER(VGT_GS_ONCHIP_CNTL, 0)},

    {"atomic_wider_than_its_window_of_gds", NGG,
     "[lds-limit]: lane 0 takes 4 bytes at GDS address 0",
     EDIT(PIXEL, "exp", "s_mov_b32 m0, 2\nv_mov_b32 v3, 0\nds_add_u32 v3, v3 gds\nexp")},

    {"export_before_allocation", NGG, "[bad-export]: the subgroup has not sent GS_ALLOC_REQ",
     EDIT(MERGED, "s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)", "")},
    {"no_allocation", NGG, "[missing-export]: the primitive shader has ended without",
     EDIT(MERGED, "s_sendmsg", "s_endpgm\ns_sendmsg")},
    {"second_allocation", NGG, "[bad-message]",
     EDIT(MERGED, "s_sendmsg", "s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)\ns_sendmsg")},
    {"allocation_beyond_the_threads", NGG, "[bad-message]: 64 threads cannot",
     EDIT(MERGED, "0x1003", "0x1041")},
    {"export_beyond_the_allocation", NGG, "[bad-export]: thread 2 exports",
     EDIT(MERGED, "0x1003", "0x1002")},
    {"vertex_not_exported", NGG, "thread 3 of 4 has ended without exporting its position",
     EDIT(MERGED, "0x1003", "0x1004")},
    {"primitive_not_exported", NGG, "thread 1 of 2 has ended without exporting its primitive",
     EDIT(MERGED, "0x1003", "0x2003")},
    {"vertex_outside_the_subgroup", NGG, "[bad-export]: primitive 0 has vertex 3",
     EDIT(MERGED, "exp prim", "v_mov_b32 v0, 3\nexp prim")},
    {"position_without_done", LEGACY, "[missing-export]", EDIT(VERTEX, "v4 done", "v4")},
    {"undeclared_parameter", LEGACY, "[bad-export]: SPI_VS_OUT_CONFIG declares 1",
     EDIT(VERTEX, "param0", "param1")},
    {"source_changes_before_its_export", LEGACY, "v1 is used before s_waitcnt expcnt(1)",
     EDIT(VERTEX, "s_endpgm", "v_mov_b32 v1, 0\ns_endpgm")},

    {"interpolation_without_m0", NGG, "[bad-interpolation]: M0", EDIT(PIXEL, "m0, s2", "m0, 0")},
    {"undeclared_attribute", NGG, "[bad-interpolation]: SPI_PS_IN_CONTROL",
     EDIT(PIXEL, "attr0", "attr1")},
    {"attribute_not_exported", NGG, "[bad-interpolation]: the attribute is parameter 1",
     REGISTER(SPI_PS_INPUT_CNTL_0, FIELD(SPI_PS_INPUT_CNTL_0__OFFSET, 1))},
    {"wrong_export_format", NGG, "[bad-export]: it does not suit the format 4",
     REGISTER(SPI_SHADER_COL_FORMAT, SPI_SHADER_FP16_ABGR)},
    {"colour_without_done", NGG, "[missing-export]: the wave's last export",
     EDIT(PIXEL, "done", "")},
    {"colour_not_exported", NGG, "without exporting mrt0", EDIT(PIXEL, "exp", "s_endpgm\nexp")},
    {"depth_not_exported", NGG, "without exporting mrtz",
     REGISTER(DB_SHADER_CONTROL, FLAG(DB_SHADER_CONTROL__Z_EXPORT_ENABLE))},
    {"undeclared_kill", NGG, "[bad-export]: it kills pixels without KILL_ENABLE",
     EDIT(PIXEL, "exp", "s_mov_b64 exec, 0\nexp")},

    {"emit_without_the_waves_id", GEOMETRY, "[bad-message]: M0",
     EDIT(MERGED, "s_bfe_u32 m0, s3, 0x80010", "s_mov_b32 m0, 9")},
    {"done_before_the_stores", GEOMETRY, "[missing-wait]: GS_DONE",
     EDIT(MERGED, "s_waitcnt_vscnt null, 0", "")},
    {"endless_emission", GEOMETRY, "[bad-message]: a thread has emitted more than",
     EDIT(MERGED, "s_waitcnt_vscnt", REPEAT_MESSAGE("GS_OP_EMIT, 0"))},
    {"never_done", GEOMETRY, "has ended without GS_DONE",
     EDIT(MERGED, "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)", "")},
    {"small_gsvs_ring", GEOMETRY, "[ring-size]", REGISTER(VGT_GSVS_RING_SIZE, 2)},
    {"streams_overlap", GEOMETRY, "[bad-state]: stream 0's part",
     REGISTER(VGT_GS_VERT_ITEMSIZE, 2)},
    {"tessellation_without_group_sizes", TESSELLATION, "[unknown-value]: VGT_GS_ONCHIP_CNTL is 0x0",
     REGISTER(VGT_GS_ONCHIP_CNTL, 0)},
    {"small_factor_ring", TESSELLATION, "[ring-size]", REGISTER(VGT_TF_RING_SIZE, 3)},
    {"empty_patch_group", TESSELLATION, "[workgroup-size]",
     REGISTER(VGT_LS_HS_CONFIG, FIELD(VGT_LS_HS_CONFIG__HS_NUM_INPUT_CP, 3) |
                                    FIELD(VGT_LS_HS_CONFIG__HS_NUM_OUTPUT_CP, 3))},
};

static void run_mistake(const void *argument)
{
    const struct mistake *mistake = argument;
    struct amd_canvas canvas;

    canvas_begin(&canvas, mistake->pipeline);
    if (mistake->address)
        canvas_set(&canvas, mistake->address, mistake->value);
    if (mistake->old)
        canvas_edit(&canvas, mistake->stage, mistake->old, mistake->new);
    canvas_draw(&canvas);

    CHECK_CONTAINS(canvas_run(&canvas), mistake->report);
    CHECK(gpu_is_lost(&canvas.scene.gpu));
}

/* ---- One missing packet ---- */

static void end_of_pipe(struct amd_canvas *canvas, enum pm4_event event)
{
    release(&canvas->scene, event, 0, SPARE(canvas));
    emit_wait_equal(&canvas->scene.stream, SPARE(canvas), 1);
}

static void colour_needs_a_flush(struct amd_canvas *canvas, bool broken)
{
    canvas_begin(canvas, NGG);
    canvas_draw(canvas);
    end_of_pipe(canvas, broken ? FLUSH_AND_INV_DB_DATA_TS : FLUSH_AND_INV_CB_DATA_TS);
    dispatch(&canvas->scene, COPY_COHERENT, canvas->target.address, canvas->scene.c);
}

static void depth_needs_a_flush(struct amd_canvas *canvas, bool broken)
{
    canvas_begin(canvas, NGG);
    canvas_add_depth(canvas);
    canvas_draw(canvas);
    end_of_pipe(canvas, broken ? BOTTOM_OF_PIPE_TS : CACHE_FLUSH_AND_INV_TS_EVENT);
    dispatch(&canvas->scene, COPY_COHERENT, canvas->depth.address, canvas->scene.c);
}

static void pixels_outlast_vertices(struct amd_canvas *canvas, bool broken)
{
    canvas_begin(canvas, NGG);
    canvas_edit(canvas, PIXEL, "s_endpgm", "s_load_dword s4, s[0:1]\ns_endpgm");
    canvas_draw(canvas);
    canvas_event(canvas, broken ? VS_PARTIAL_FLUSH : PS_PARTIAL_FLUSH, EVENT_INDEX_PARTIAL_FLUSH);
    emit_write(&canvas->scene.stream, canvas->scene.a, 0);
}

static void indices_are_read_until_the_flush(struct amd_canvas *canvas, bool broken)
{
    canvas_begin(canvas, NGG);
    memcpy(scene_word(&canvas->scene, SPARE(canvas)), WORDS(0, 1, 2), 3 * WORD_B);
    EMIT(&canvas->scene.stream, DRAW_INDEX_2, 3, ADDRESS(SPARE(canvas)), 3, DI_SRC_SEL_DMA);
    canvas_event(canvas, broken ? CS_PARTIAL_FLUSH : VS_PARTIAL_FLUSH, EVENT_INDEX_PARTIAL_FLUSH);
    emit_write(&canvas->scene.stream, SPARE(canvas), 0);
}

static void indices_are_prefetched(struct amd_canvas *canvas, bool broken)
{
    struct stream *stream = &canvas->scene.stream;

    canvas_begin(canvas, NGG);
    emit_write(stream, SPARE(canvas) + WORD_B, 1);
    emit_write(stream, SPARE(canvas) + 2 * WORD_B, 2);
    if (!broken)
        EMIT(stream, PFP_SYNC_ME, 0);
    EMIT(stream, DRAW_INDEX_2, 3, ADDRESS(SPARE(canvas)), 3, DI_SRC_SEL_DMA);
}

static void legacy_after_ngg(struct amd_canvas *canvas, bool broken)
{
    canvas_begin(canvas, NGG);
    canvas_draw(canvas);
    if (!broken)
        canvas_event(canvas, VGT_FLUSH, EVENT_INDEX_OTHER);
    canvas_bind(canvas, LEGACY);
    canvas_draw(canvas);
}

static void filled_size_needs_a_flush(struct amd_canvas *canvas, bool broken)
{
    begin_streamout(canvas);
    canvas_draw(canvas);
    if (!broken)
        canvas_event(canvas, SO_VGTSTREAMOUT_FLUSH, EVENT_INDEX_OTHER);
    store_filled_size(canvas);
}

static void indirect_draw_needs_a_base(struct amd_canvas *canvas, bool broken)
{
    struct stream *stream = &canvas->scene.stream;

    canvas_begin(canvas, NGG);
    memcpy(scene_word(&canvas->scene, SPARE(canvas)), WORDS(3, 1, 0, 0), 4 * WORD_B);
    EMIT_WITH(stream, SET_BASE, FIELD(PM4_HEADER__SHADER_TYPE, broken), BASE_INDEX_INDIRECT_DATA,
              ADDRESS(SPARE(canvas)));
    EMIT(stream, DRAW_INDIRECT, 0, SH_OFFSET(SPI_SHADER_USER_DATA_GS_0), 0, DI_SRC_SEL_AUTO_INDEX);
}

static void clear_state_adds_no_registers(struct amd_canvas *canvas, bool broken)
{
    uint32_t address = broken ? CB_DCC_CONTROL + WORD_B : CB_DCC_CONTROL;

    canvas_begin(canvas, NGG);
    EMIT(&canvas->scene.stream, COPY_DATA, FIELD(COPY_DATA__DST_SEL, DATA_DST_MEMORY),
         address / WORD_B, 0, ADDRESS(SPARE(canvas)));
    canvas_draw(canvas);
}

struct omission {
    const char *name;
    void (*build)(struct amd_canvas *canvas, bool broken);
    const char *report;
};

#define OMISSION(name) #name, name

static const struct omission omissions[] = {
    {OMISSION(colour_needs_a_flush), "(CB) was not written back"},
    {OMISSION(depth_needs_a_flush), "(DB) was not written back"},
    {OMISSION(pixels_outlast_vertices), "which draw 0 reads, and nothing has waited"},
    {OMISSION(indices_are_read_until_the_flush), "which draw 0 reads, and nothing has waited"},
    {OMISSION(indices_are_prefetched), "the prefetcher has not waited"},
    {OMISSION(legacy_after_ngg), "[missing-flush]: a legacy draw"},
    {OMISSION(filled_size_needs_a_flush), "[missing-flush]: no SO_VGTSTREAMOUT_FLUSH"},
    {OMISSION(indirect_draw_needs_a_base), "[unset-state]: the submission has no SET_BASE"},
    {OMISSION(clear_state_adds_no_registers), "[unknown-register]: it reads"},
};

static void run_omission(const void *argument)
{
    const struct omission *omission = argument;
    struct amd_canvas canvas;

    omission->build(&canvas, false);
    run_correct(&canvas);

    omission->build(&canvas, true);
    CHECK_CONTAINS(canvas_run(&canvas), omission->report);
}

TEST_LIST(add_cases)
{
    for (unsigned i = 0; i < ARRAY_LENGTH(mistakes); i++)
        check_add(mistakes[i].name, run_mistake, &mistakes[i]);
    for (unsigned i = 0; i < ARRAY_LENGTH(omissions); i++)
        check_add(omissions[i].name, run_omission, &omissions[i]);
}
