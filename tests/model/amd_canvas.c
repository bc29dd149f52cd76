#include "tests/model/amd_canvas.h"

#include "hw/amd/layout.h"
#include "tests/shader_core/assemble.h"

#include <stdio.h>

enum {
    STAGE_CODE_B = 512,
    DEPTH_B = 65536,
    USER_SGPRS = 2,
    VGPR_GRANULES = 4,
};

/* From a vertex's index in v5 to its corner of the triangle in v1 and v2. */
#define CORNER_OF_INDEX         \
    "v_and_b32 v1, 1, v5\n"     \
    "v_lshrrev_b32 v2, 1, v5\n" \
    "v_cvt_f32_u32 v1, v1\n"    \
    "v_cvt_f32_u32 v2, v2\n"

#define EXPORT_CORNER                \
    "v_fma_f32 v1, v1, 4.0, -1.0\n"  \
    "v_fma_f32 v2, v2, 4.0, -1.0\n"  \
    "v_mov_b32 v3, 0.5\n"            \
    "v_mov_b32 v4, 1.0\n"            \
    "v_mov_b32 v6, 0x12345678\n"     \
    "exp pos0 v1, v2, v3, v4 done\n" \
    "exp param0 v6, off, off, off\n" \
    "s_endpgm\n"

static const char primitive_shader[] = "s_mov_b32 m0, 0x1003\n"
                                       "s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)\n"
                                       "s_mov_b64 exec, 1\n"
                                       "exp prim v0, off, off, off done\n"
                                       "s_mov_b64 exec, 7\n" CORNER_OF_INDEX EXPORT_CORNER;

static const char vertex_shader[] = "v_mov_b32 v5, v0\n" CORNER_OF_INDEX EXPORT_CORNER;

static const char geometry_shader[] = "s_mov_b64 exec, 1\n"
                                      "s_bfe_u32 m0, s3, 0x80010\n"
                                      "v_mov_b32 v1, s2\n"
                                      ".irp index, 0, 1, 2\n"
                                      "v_mov_b32 v2, \\index\n"
                                      "global_store_dword v1, v2, s[0:1] offset:\\index*64\n"
                                      "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)\n"
                                      ".endr\n"
                                      "s_waitcnt_vscnt null, 0\n"
                                      "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)\n"
                                      "s_endpgm\n";

static const char copy_shader[] = "v_lshlrev_b32 v0, 2, v0\n"
                                  "global_load_dword v5, v0, s[0:1] glc dlc\n"
                                  "s_waitcnt vmcnt(0)\n" CORNER_OF_INDEX EXPORT_CORNER;

static const char hull_shader[] = "s_mov_b64 exec, 1\n"
                                  "v_mov_b32 v0, s4\n"
                                  "v_mov_b32 v1, 2.0\n"
                                  ".irp factor, 0, 1, 2, 3\n"
                                  "global_store_dword v0, v1, s[0:1] offset:\\factor*4\n"
                                  ".endr\n"
                                  "s_endpgm\n";

static const char domain_shader[] = "v_mov_b32 v2, v1\n"
                                    "v_mov_b32 v1, v0\n" EXPORT_CORNER;

static const char pixel_shader[] = "s_mov_b32 m0, s2\n"
                                   "v_interp_mov_f32 v2, p0, attr0.x\n"
                                   "exp mrt0 v2, off, off, off done vm\n"
                                   "s_endpgm\n";

#define STAGES(field, value) FIELD(VGT_SHADER_STAGES_EN__##field, value)

static const struct {
    uint32_t stages;
    const char *sources[STAGE_COUNT];
} pipelines[] = {
    [NGG] = {STAGES(ES_EN, ES_STAGE_REAL) | STAGES(PRIMGEN_EN, 1) | STAGES(PRIMGEN_PASSTHRU_EN, 1),
             {[MERGED] = primitive_shader}},
    [LEGACY] = {0, {[VERTEX] = vertex_shader}},
    [GEOMETRY] = {STAGES(ES_EN, ES_STAGE_REAL) | STAGES(GS_EN, 1) |
                      STAGES(VS_EN, VS_STAGE_COPY_SHADER),
                  {[MERGED] = geometry_shader, [VERTEX] = copy_shader}},
    [TESSELLATION] = {STAGES(LS_EN, LS_STAGE_ON) | STAGES(HS_EN, 1) | STAGES(VS_EN, VS_STAGE_DS),
                      {[HULL] = hull_shader, [VERTEX] = domain_shader}},
};

/* Those that do not depend on an address or on the pipeline. */
static const uint32_t fixed_state[][2] = {
    {GE_MIN_VTX_INDX, 0},
    {GE_MAX_VTX_INDX, UINT32_MAX},
    {GE_INDX_OFFSET, 0},
    {GE_CNTL, 0},
    {GE_STEREO_CNTL, 0},
    {GE_USER_VGPR_EN, 0},
    {GE_MULTI_PRIM_IB_RESET_EN, 0},
    {VGT_INSTANCE_BASE_ID, 0},
    {VGT_NUM_INSTANCES, 1},
    {VGT_INDEX_TYPE, VGT_INDEX_32},

    {VGT_LS_HS_CONFIG, FIELD(VGT_LS_HS_CONFIG__NUM_PATCHES, 1) |
                           FIELD(VGT_LS_HS_CONFIG__HS_NUM_INPUT_CP, 3) |
                           FIELD(VGT_LS_HS_CONFIG__HS_NUM_OUTPUT_CP, 3)},
    {VGT_TF_PARAM,
     FIELD(VGT_TF_PARAM__TYPE, TESS_TRIANGLE) | FIELD(VGT_TF_PARAM__TOPOLOGY, OUTPUT_TRIANGLE_CW)},
    {VGT_TF_RING_SIZE, 4},
    {VGT_HS_OFFCHIP_PARAM, 0},

    {VGT_GS_OUT_PRIM_TYPE, OUTPRIM_TYPE_TRISTRIP},
    {VGT_GS_MAX_VERT_OUT, 3},
    {VGT_GS_VERT_ITEMSIZE, 1},
    {REGISTER_AT(VGT_GSVS_RING_OFFSET_1, 0), 3},
    {REGISTER_AT(VGT_GSVS_RING_OFFSET_1, 1), 3},
    {REGISTER_AT(VGT_GSVS_RING_OFFSET_1, 2), 3},
    {VGT_GSVS_RING_ITEMSIZE, 3},
    {VGT_GSVS_RING_SIZE, 3},
    {SPI_SHADER_IDX_FORMAT, SPI_SHADER_1COMP},
    {SPI_SHADER_POS_FORMAT, SPI_SHADER_4COMP},

    {PA_CL_CLIP_CNTL, FLAG(PA_CL_CLIP_CNTL__DX_CLIP_SPACE_DEF)},
    {PA_CL_VTE_CNTL,
     FLAG(PA_CL_VTE_CNTL__VPORT_X_SCALE_ENA) | FLAG(PA_CL_VTE_CNTL__VPORT_X_OFFSET_ENA) |
         FLAG(PA_CL_VTE_CNTL__VPORT_Y_SCALE_ENA) | FLAG(PA_CL_VTE_CNTL__VPORT_Y_OFFSET_ENA) |
         FLAG(PA_CL_VTE_CNTL__VTX_W0_FMT)},
    {PA_SU_VTX_CNTL, FLAG(PA_SU_VTX_CNTL__PIX_CENTER) |
                         FIELD(PA_SU_VTX_CNTL__ROUND_MODE, X_ROUND_TO_EVEN) |
                         FIELD(PA_SU_VTX_CNTL__QUANT_MODE, X_16_8_FIXED_POINT_1_256TH)},
    {PA_SC_WINDOW_SCISSOR_BR, FIELD(PA_SC_WINDOW_SCISSOR_BR__BR_X, CANVAS_SIDE) |
                                  FIELD(PA_SC_WINDOW_SCISSOR_BR__BR_Y, CANVAS_SIDE)},

    {SPI_PS_INPUT_ENA, FLAG(SPI_PS_INPUT_ENA__PERSP_CENTER_ENA)},
    {SPI_PS_INPUT_ADDR, FLAG(SPI_PS_INPUT_ENA__PERSP_CENTER_ENA)},
    {SPI_PS_IN_CONTROL, FIELD(SPI_PS_IN_CONTROL__NUM_INTERP, 1)},
    {SPI_PS_INPUT_CNTL_0, FLAG(SPI_PS_INPUT_CNTL_0__FLAT_SHADE)},
    {SPI_INTERP_CONTROL_0, FLAG(SPI_INTERP_CONTROL_0__FLAT_SHADE_ENA)},
    {SPI_SHADER_COL_FORMAT, SPI_SHADER_32_R},

    {CB_COLOR_CONTROL,
     FIELD(CB_COLOR_CONTROL__MODE, CB_NORMAL) | FIELD(CB_COLOR_CONTROL__ROP3, ROP3_COPY)},
    {CB_SHADER_MASK, 1},
    {CB_COLOR0_INFO,
     FIELD(CB_COLOR0_INFO__FORMAT, COLOR_32) | FIELD(CB_COLOR0_INFO__NUMBER_TYPE, NUMBER_UINT)},
    {CB_COLOR0_ATTRIB2, FIELD(CB_COLOR0_ATTRIB2__MIP0_WIDTH, CANVAS_ROW_WORDS - 1) |
                            FIELD(CB_COLOR0_ATTRIB2__MIP0_HEIGHT, CANVAS_SIDE - 1)},
    {CB_COLOR0_ATTRIB3, FIELD(CB_COLOR0_ATTRIB3__RESOURCE_TYPE, CB_RESOURCE_2D)},
};

void canvas_set(struct amd_canvas *canvas, uint32_t address, uint32_t value)
{
    struct stream *stream = &canvas->scene.stream;

    if (address >= UCONFIG_SPACE_START)
        EMIT(stream, SET_UCONFIG_REG, (address - UCONFIG_SPACE_START) / sizeof(value), value);
    else if (address >= CONTEXT_SPACE_START)
        EMIT(stream, SET_CONTEXT_REG, (address - CONTEXT_SPACE_START) / sizeof(value), value);
    else
        SET_SH(stream, address, value);
}

static void set_address(struct amd_canvas *canvas, uint32_t low, uint32_t high, uint64_t address)
{
    canvas_set(canvas, low, address >> SURFACE_ADDRESS_SHIFT);
    canvas_set(canvas, high, address >> SURFACE_ADDRESS_SHIFT >> 32);
}

static void set_programs(struct amd_canvas *canvas)
{
    static const struct {
        uint32_t address;
        uint32_t rsrc1;
        uint32_t first_sgprs;
    } stages[STAGE_COUNT] = {
        [HULL] = {SPI_SHADER_PGM_LO_LS, SPI_SHADER_PGM_RSRC1_HS, SPI_SHADER_USER_DATA_ADDR_LO_HS},
        [MERGED] = {SPI_SHADER_PGM_LO_ES, SPI_SHADER_PGM_RSRC1_GS, SPI_SHADER_USER_DATA_ADDR_LO_GS},
        [VERTEX] = {SPI_SHADER_PGM_LO_VS, SPI_SHADER_PGM_RSRC1_VS, SPI_SHADER_USER_DATA_VS_0},
        [PIXEL] = {SPI_SHADER_PGM_LO_PS, SPI_SHADER_PGM_RSRC1_PS, SPI_SHADER_USER_DATA_PS_0},
    };
    struct stream *stream = &canvas->scene.stream;

    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        uint64_t program = canvas->code.address + stage * STAGE_CODE_B;
        SET_SH(stream, stages[stage].address, ADDRESS(program >> SPI_PGM_ADDRESS_SHIFT));
        SET_SH(stream, stages[stage].first_sgprs, ADDRESS(canvas->scene.data.address));
        SET_SH(stream, stages[stage].rsrc1,
               FIELD(SPI_SHADER_PGM_RSRC1_PS__VGPRS, VGPR_GRANULES - 1) |
                   FIELD(SPI_SHADER_PGM_RSRC1_VS__VGPR_COMP_CNT, stage == VERTEX),
               FIELD(SPI_SHADER_PGM_RSRC2_PS__USER_SGPR, USER_SGPRS));
    }
}

static uint32_t subgroup_sizes(unsigned vertices, unsigned primitives)
{
    return FIELD(VGT_GS_ONCHIP_CNTL__ES_VERTS_PER_SUBGRP, vertices) |
           FIELD(VGT_GS_ONCHIP_CNTL__GS_PRIMS_PER_SUBGRP, primitives) |
           FIELD(VGT_GS_ONCHIP_CNTL__GS_INST_PRIMS_IN_SUBGRP, primitives);
}

void canvas_bind(struct amd_canvas *canvas, enum pipeline pipeline)
{
    canvas_set(canvas, VGT_SHADER_STAGES_EN, pipelines[pipeline].stages);
    canvas_set(canvas, VGT_GS_MODE, pipeline == GEOMETRY ? GS_SCENARIO_G : GS_OFF);
    canvas_set(canvas, VGT_PRIMITIVE_TYPE, pipeline == TESSELLATION ? DI_PT_PATCH : DI_PT_TRILIST);
    canvas_set(canvas, VGT_GS_ONCHIP_CNTL,
               pipeline == TESSELLATION ? subgroup_sizes(250, 126) : subgroup_sizes(3, 1));

    for (unsigned stage = 0; stage < STAGE_COUNT; stage++) {
        if (pipelines[pipeline].sources[stage])
            snprintf(canvas->sources[stage], MAX_SOURCE_B, "%s",
                     pipelines[pipeline].sources[stage]);
    }
}

void canvas_begin(struct amd_canvas *canvas, enum pipeline pipeline)
{
    struct scene *scene = &canvas->scene;

    *canvas = (struct amd_canvas){0};
    scene_begin(scene, AMDGPU_HW_IP_GFX, GCR_ALL);
    canvas->code = gpu_buffer(&scene->gpu, PAGE_B);
    canvas->target = gpu_buffer(&scene->gpu, PAGE_B);
    snprintf(canvas->sources[PIXEL], MAX_SOURCE_B, "%s", pixel_shader);

    EMIT(&scene->stream, CLEAR_STATE, 0);
    for (unsigned i = 0; i < ARRAY_LENGTH(fixed_state); i++)
        canvas_set(canvas, fixed_state[i][0], fixed_state[i][1]);
    for (uint32_t address = PA_CL_VPORT_XSCALE; address <= PA_CL_VPORT_YOFFSET; address += 4)
        canvas_set(canvas, address, float_to_bits(CANVAS_SIDE / 2.0F));

    canvas_set(canvas, VGT_HOS_MAX_TESS_LEVEL, float_to_bits(64));
    set_address(canvas, VGT_TF_MEMORY_BASE, VGT_TF_MEMORY_BASE_HI, scene->data.address);
    set_address(canvas, CB_COLOR0_BASE, CB_COLOR0_BASE_EXT, canvas->target.address);
    set_programs(canvas);
    canvas_bind(canvas, pipeline);
}

void canvas_edit(struct amd_canvas *canvas, enum stage stage, const char *old, const char *new)
{
    char *source = canvas->sources[stage];
    char *place = strstr(source, old);
    CHECK(place && strlen(source) + strlen(new) < MAX_SOURCE_B);

    char rest[MAX_SOURCE_B];
    snprintf(rest, sizeof(rest), "%s", place + strlen(old));
    stpcpy(stpcpy(place, new), rest);
}

void canvas_add_depth(struct amd_canvas *canvas)
{
    struct gpu *gpu = &canvas->scene.gpu;

    gpu->next_address = align_up(gpu->next_address, DEPTH_B);
    canvas->depth = gpu_buffer(gpu, DEPTH_B);
    set_address(canvas, DB_Z_READ_BASE, DB_Z_READ_BASE_HI, canvas->depth.address);
    set_address(canvas, DB_Z_WRITE_BASE, DB_Z_WRITE_BASE_HI, canvas->depth.address);

    canvas_set(canvas, DB_Z_INFO,
               FIELD(DB_Z_INFO__FORMAT, Z_32_FLOAT) | FIELD(DB_Z_INFO__SW_MODE, SW_64KB_Z_X));
    canvas_set(canvas, DB_DEPTH_SIZE_XY,
               FIELD(DB_DEPTH_SIZE_XY__X_MAX, CANVAS_SIDE - 1) |
                   FIELD(DB_DEPTH_SIZE_XY__Y_MAX, CANVAS_SIDE - 1));
    canvas_set(canvas, DB_DEPTH_CONTROL,
               FLAG(DB_DEPTH_CONTROL__Z_ENABLE) | FLAG(DB_DEPTH_CONTROL__Z_WRITE_ENABLE) |
                   FIELD(DB_DEPTH_CONTROL__ZFUNC, FRAG_ALWAYS));
}

void canvas_draw(struct amd_canvas *canvas)
{
    EMIT(&canvas->scene.stream, DRAW_INDEX_AUTO, 3, DI_SRC_SEL_AUTO_INDEX);
}

void canvas_event(struct amd_canvas *canvas, enum pm4_event event, unsigned index)
{
    EMIT(&canvas->scene.stream, EVENT_WRITE, EVENT(event, index));
}

const char *canvas_run(struct amd_canvas *canvas)
{
    char source[(STAGE_COUNT + 1) * MAX_SOURCE_B];
    size_t length = 0;

    for (unsigned stage = 0; stage < STAGE_COUNT; stage++)
        length += snprintf(source + length, sizeof(source) - length, ".org %u\n%ss_code_end\n",
                           stage * STAGE_CODE_B, canvas->sources[stage]);

    assemble(source, 64, canvas->code.words, PAGE_B);
    return stream_run(&canvas->scene.stream);
}

unsigned canvas_count_drawn(const struct amd_canvas *canvas)
{
    unsigned count = 0;

    for (unsigned i = 0; i < PAGE_B / sizeof(uint32_t); i++)
        count += canvas->target.words[i] == SEED;
    return count;
}
